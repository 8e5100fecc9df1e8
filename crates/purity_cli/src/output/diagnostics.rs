//! Findings as rustc would show them, with each cause shown once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use annotate_snippets::Level;
use purity_check::{Code, Finding, Severity};
use purity_driver::Report;
use purity_driver::words::{count, list, list_first};
use purity_engine::Witness;
use purity_ir::{Class, Place};

use super::excerpt::{Remark, Sources, steps};
use super::findings::summary;
use super::names::Names;
use super::wording::message;
use super::{Plain, help, render, wrap};

/// How many of the findings that share a cause are named.
const MOST_NAMED: usize = 12;

/// Findings that are mended together.
pub struct Diagnostic<'f> {
    /// The nearest to the cause.
    pub lead: &'f Finding,
    /// The other findings with its cause.
    pub echoes: Vec<&'f Finding>,
    /// The lead's function's other findings, whose causes break nothing else.
    pub siblings: Vec<&'f Finding>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'f> {
    Effect((Option<&'f str>, Class, Place)),
    /// Wherever it is lost, the same thing settles it.
    Lost(&'f str),
    /// The same trouble with many files.
    Unchecked(Option<&'f str>),
    Alone(usize),
}

pub fn by_cause(findings: &[Finding]) -> Vec<Diagnostic<'_>> {
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for (index, finding) in findings.iter().enumerate() {
        let cause = match finding.cause() {
            Some(_) if let Some(lost) = finding.witness.as_ref().filter(|it| it.class.is_lost_trail()) => {
                Cause::Lost(lost.origin.as_str())
            }
            Some(cause) => Cause::Effect(cause),
            None if finding.code == Code::Unchecked => Cause::Unchecked(finding.detail.as_deref()),
            None => Cause::Alone(index),
        };
        causes.entry((finding.severity, finding.code, cause)).or_default().push(finding);
    }
    let diagnostic = |mut echoes: Vec<_>| {
        echoes.sort_by_key(|finding: &&Finding| finding.witness.as_ref().map(|witness| witness.chain.len()));
        Diagnostic { lead: echoes.remove(0), echoes, siblings: Vec::new() }
    };
    let mut all: Vec<_> = causes.into_values().map(diagnostic).collect();
    all.sort_by_key(|it| (it.lead.witness.as_ref().map(Witness::rank), it.lead.place));
    let (mut joined, mut by_function) = (Vec::<Diagnostic>::new(), BTreeMap::new());
    for diagnostic @ Diagnostic { lead, .. } in all {
        let first = *by_function.entry((&lead.function, lead.severity, lead.code)).or_insert(joined.len());
        // Each finding of a rule has advice of its own.
        if first < joined.len()
            && diagnostic.echoes.is_empty()
            && lead.witness.is_some()
            && joined[first].lead.witness.is_some()
            && lead.rule.is_none()
        {
            joined[first].siblings.push(lead);
        } else {
            joined.push(diagnostic);
        }
    }
    joined.sort_by_key(|it| (it.lead.place, it.lead.code));
    joined
}

pub fn write(out: &mut impl Write, report: &Report, names: &Names) -> io::Result<()> {
    let mut classes = BTreeMap::<_, BTreeSet<_>>::new();
    for finding in report.findings.iter().filter(|it| it.rule.is_none()) {
        classes.entry(&finding.function).or_default().extend(finding.witnesses().map(|witness| witness.class.name()));
    }
    let sources = Sources::default();
    for diagnostic in by_cause(&report.findings) {
        let classes = classes.get(&diagnostic.lead.function).into_iter().flatten().map(|class| format!("`{class}`"));
        writeln!(out, "{}\n", diagnostic.text(&classes.collect::<Vec<_>>(), &sources, names))?;
    }
    writeln!(out, "{}", summary(report))
}

impl Diagnostic<'_> {
    /// `classes` are all that the function's claim would have to waive.
    fn text(&self, classes: &[String], sources: &Sources, names: &Names) -> String {
        let lead = self.lead;
        let level = if lead.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let id = Plain(lead.rule.as_deref().unwrap_or(lead.code.name())).to_string();
        let title = wrap(&Plain(&message(lead, names)).to_string(), "warning[]: ".len() + id.len());
        let note = |text: String| Level::NOTE.message(wrap(&Plain(&text).to_string(), 14));
        let advice = lead.help.as_ref().map(|text| match &lead.witness {
            Some(witness) if classes.len() > 1 && lead.code == Code::BrokenClaim => {
                text.replace(&format!("`{}`", witness.class), &list(classes))
            }
            _ => text.clone(),
        });
        let far_claim = lead.claim.filter(|claim| claim.file.is_some() && claim.file != lead.place.file);
        let far_claim = far_claim.map(|claim| format!("the claim is at {claim}"));
        let others = other_effects(lead).map(|other| format!("this line also {}", names.shorten(&other.to_string())));
        let group = level.primary_title(title).id(id).elements(sources.show(&self.remarks(names)));
        render(&[group
            .elements(others.chain(self.echo_note(names)).chain(far_claim).map(note))
            .elements(advice.map(help))])
    }

    fn remarks(&self, names: &Names) -> Vec<Remark> {
        let lead = self.lead;
        let mut remarks = match &lead.witness {
            // A dependency's insides are not the user's to mend. `explain` has them.
            Some(it) => {
                steps(it, it.chain.iter().rposition(|link| link.is_own).map_or(usize::MAX, |last| last + 1), names)
            }
            None => lead.place.file.map(|_| Remark::new(lead.place, "here")).into_iter().collect(),
        };
        let also = |sibling: &&Finding| {
            let effect = names.shorten(&sibling.witness.as_ref().map(Witness::to_string).unwrap_or_default());
            Remark::new(sibling.place, format!("also {effect}{}", other_classes(sibling, ", and ", "")))
        };
        let mut more: Vec<_> = self.siblings.iter().map(also).collect();
        let claim = lead.claim.filter(|&claim| claim != lead.place && claim.file == lead.place.file);
        more.extend(claim.map(|claim| Remark::new(claim, "the claim")));
        let in_first_file = remarks.iter().take_while(|remark| remark.place.file == lead.place.file).count();
        remarks.splice(in_first_file..in_first_file, more);
        remarks
    }

    fn echo_note(&self, names: &Names) -> Option<String> {
        let named = |finding: &&Finding| match finding.code {
            Code::Unchecked => finding.function.clone(),
            _ if finding.function == self.lead.function => format!("its line {}", finding.place.line),
            _ => format!("`{}`{}", names.shorten(&finding.function), other_classes(finding, " (also ", ")")),
        };
        let mut seen = BTreeSet::new();
        let echoes: Vec<_> = self.echoes.iter().map(named).filter(|name| seen.insert(name.clone())).collect();
        let (number, named) = (count(self.echoes.len(), "more finding"), list_first(MOST_NAMED, &echoes));
        (!echoes.is_empty()).then(|| format!("the same cause gives {number}: {named}"))
    }
}

/// Beside an effect, a lost trail adds nothing.
fn other_effects(finding: &Finding) -> impl Iterator<Item = &Witness> {
    finding.others.iter().filter(|other| !other.class.is_lost_trail())
}

fn other_classes(finding: &Finding, before: &str, after: &str) -> String {
    let classes: Vec<_> = other_effects(finding).map(|other| other.class.name()).collect();
    if classes.is_empty() { String::new() } else { format!("{before}{}{after}", classes.join(", ")) }
}
