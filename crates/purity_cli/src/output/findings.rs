//! Findings as rustc would show them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use annotate_snippets::Level;
use purity_check::{Finding, Severity};
use purity_ir::Name;

use super::excerpt::Excerpts;
use super::wording::count;
use super::{Plain, help, render};
use crate::claimed::Files;

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub claims: usize,
    /// How many functions each rule holds.
    pub ruled: BTreeMap<String, usize>,
    pub files: Files,
    /// Findings that the baseline holds.
    pub baselined: usize,
    pub assumes: BTreeSet<Name>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let excerpts = Excerpts::default();
        for finding in &self.findings {
            writeln!(out, "{}\n", text(finding, &excerpts))?;
        }
        writeln!(out, "{}", self.summary())
    }

    pub fn summary(&self) -> String {
        let (errors, warnings) =
            (count(self.count(Severity::Error), "error"), count(self.count(Severity::Warning), "warning"));
        let baselined =
            if self.baselined > 0 { format!(", {} in the baseline", self.baselined) } else { String::new() };
        let rules: Vec<_> =
            self.ruled.iter().map(|(rule, &held)| format!("{} on {}", Plain(rule), count(held, "function"))).collect();
        let rules = if rules.is_empty() { String::new() } else { format!("rules: {}\n", rules.join(", ")) };
        let hint = if self.claims == 0 {
            "\nnothing is claimed pure yet: `purity suggest` lists the claims that would hold"
        } else {
            ""
        };
        format!(
            "{}\n{rules}checked {}: {errors}, {warnings}{baselined}{hint}",
            self.account(),
            count(self.claims, "claim")
        )
    }

    fn account(&self) -> String {
        let Files { checked, left_out, unchecked } = &self.files;
        let reasons: Vec<_> = left_out.iter().map(|(reason, files)| format!("{reason}: {}", files.len())).collect();
        let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", ")) };
        let total: usize = left_out.values().map(Vec::len).sum();
        format!("files: {checked} checked, {total} left out{reasons}, {unchecked} that could not be checked")
    }
}

fn text(finding: &Finding, excerpts: &Excerpts) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut elements = match &finding.witness {
        Some(witness) => excerpts.chain(witness),
        None => finding.place.file.iter().map(|&file| excerpts.at(Some(file), finding.place.line, "here")).collect(),
    };
    let claim = finding.claim.filter(|&claim| claim != finding.place && claim.file.is_some());
    elements.extend(claim.map(|claim| excerpts.at(claim.file, claim.line, "the claim")));
    let title = level
        .primary_title(Plain(&finding.message).to_string())
        .id(finding.rule.as_deref().map_or(finding.code.name().to_owned(), |rule| Plain(rule).to_string()));
    render(&[title.elements(elements).elements(finding.help.iter().map(help))])
}
