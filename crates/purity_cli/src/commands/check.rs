//! `purity check`: fails when a claim is not kept.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use purity_check::{Code, Demand, Finding, Obligation, Obligations, Ruling, Severity};
use purity_engine::Detail;
use purity_ir::{Allowances, Program, Trust};
use rustc_hash::FxHashSet;

use crate::analysed::{analyse, load};
use crate::claimed::{Baselines, Claimed, Part, Rules, unmatched_known};
use crate::gaps::{warn_of_gaps, warn_of_missing};
use crate::output::findings::Report;
use crate::output::names::Names;
use crate::output::{self, diagnostics, github, json, markdown, sarif};
use crate::selection::Selection;

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "independent command-line switches")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
    /// Record today's findings, so that later runs fail only on new ones
    #[arg(long)]
    write_baseline: bool,
    /// The baseline to use [default: purity-baseline.json, beside purity.toml]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Believe that every called method is side-effect-free
    #[arg(long, help_heading = "Java's annotations")]
    assume_side_effect_free: bool,
    /// Believe that every called method is deterministic
    #[arg(long, help_heading = "Java's annotations")]
    assume_deterministic: bool,
    /// Believe both
    #[arg(long, help_heading = "Java's annotations")]
    assume_pure: bool,
    /// Believe both of every called getter
    #[arg(long, help_heading = "Java's annotations")]
    assume_pure_getters: bool,
    /// Check code that suppresses warnings too
    #[arg(long, help_heading = "Java's annotations")]
    ignore_suppressions: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

impl Args {
    fn trust(&self) -> Trust {
        Trust {
            side_effect_free: self.assume_side_effect_free || self.assume_pure,
            deterministic: self.assume_deterministic || self.assume_pure,
            pure_getters: self.assume_pure_getters,
            ignore_suppressions: self.ignore_suppressions,
        }
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let project = load(&args.selection.input)?;
    let baselines = Baselines::read(args.baseline.as_deref(), project, args.write_baseline)?;
    let claimed = Claimed::new(project, args.trust())?;
    let rules = Rules::new(project.config())?;
    let entries = || claimed.entries();
    args.selection.ensure_found(&entries())?;

    let mut report = Report::default();
    let unselected = args.selection.unselected(&entries());
    for part in &claimed.parts {
        check_part(part, &unselected, args.trust(), &mut report);
        check_rules(part, &rules, &mut report);
    }
    report.findings.extend(rules.unmatched(&claimed.parts, |scope| project.covers(&scope.root)));
    let (files, unchecked) = claimed.account();
    report.files = files;
    report
        .findings
        .extend([claimed.findings.clone(), unchecked, claimed.unmatched(), unmatched_known(project)].concat());
    let skipped = warn_of_gaps(project);
    ensure!(entries().next().is_some() || skipped.is_empty(), "nothing could be read");

    report.findings.retain(|finding| !unselected.contains(finding.function.as_str()));
    let obligations = claimed.parts.iter().flat_map(|part| &part.obligations);
    report.claims = Obligations::count(obligations.filter(|obligation| !unselected.contains(obligation.id.as_str())));

    let saw_everything =
        args.selection.is_everything() && report.findings.iter().all(|finding| finding.code != Code::Unchecked);
    let checked = entries().filter(|entry| !unselected.contains(entry.id.as_str()));
    baselines.apply(&mut report, &checked, saw_everything)?;
    report.findings = purity_check::merge(report.findings);
    purity_check::fold_common_causes(&mut report.findings);

    let lost = report.findings.iter().filter(|finding| finding.code == Code::LostTrail);
    warn_of_missing(project, lost.map(|finding| finding.witnesses().cloned().collect()));

    let has_failed = report.findings.iter().any(|finding: &Finding| finding.severity == Severity::Error);
    // A reader that stops early must not turn a failure into a pass.
    match write(&report, args.format, || Names::new(entries())) {
        Err(error) if !output::is_closed_pipe(&error) => Err(error),
        _ => Ok(ExitCode::from(u8::from(has_failed))),
    }
}

fn check_part(
    Part { place, frontend, obligations, .. }: &Part,
    unselected: &FxHashSet<&str>,
    trust: Trust,
    report: &mut Report,
) {
    // Whether a waiver is needless depends on all that its claim covers.
    let selected = || obligations.iter().filter(|obligation| !unselected.contains(obligation.id.as_str()));
    let waiving: FxHashSet<_> = selected().flat_map(Obligation::waiving_claims).collect();
    let is_needed = |it: &&Obligation| {
        !unselected.contains(it.id.as_str()) || it.waiving_claims().any(|claim| waiving.contains(&claim))
    };
    let obligations: Vec<_> = obligations.iter().filter(is_needed).collect();
    let is_promise = |obligation: &&Obligation| matches!(obligation.demand, Demand::Facts { .. });
    let trusting = obligations.iter().any(is_promise).then(|| frontend.trusting(trust)).flatten();
    let (trusted, plain): (Vec<_>, Vec<_>) =
        obligations.into_iter().partition(|obligation| trusting.is_some() && is_promise(obligation));
    let mut discarded = frontend.discarded();
    discarded.retain(|call| place.answers_for(call.place.file) && !unselected.contains(call.id.as_str()));

    let mut judge = |program, obligations: &[&Obligation]| {
        let functions: Vec<_> = obligations.iter().map(|obligation| obligation.function).collect();
        let analysis = analyse(program, &functions, Detail::Classes);
        report.findings.extend(purity_check::judge(obligations, analysis, *frontend));
        report.assumes.extend(obligations.iter().flat_map(|obligation| analysis.facts(obligation.function).assumes));
    };
    if let Some(trusting) = trusting {
        judge(&*Box::leak(trusting), &trusted);
    }
    judge(*frontend, &plain);
    let analysis = analyse(*frontend, &discarded.iter().map(|call| call.call).collect::<Vec<_>>(), Detail::Verdict);
    report.findings.extend(discarded.iter().filter_map(|call| purity_check::discarded(call, analysis)));
}

fn check_rules(part: &Part, rules: &Rules, report: &mut Report) {
    let mut by_rule = rules.rulings(part).into_iter().peekable();
    while let Some(mut rulings) = by_rule.next() {
        // Rules that allow the same share an analysis.
        let allowances = &*Box::leak(Box::new(rulings[0].rule.allowances()));
        rulings.extend(by_rule.next_if(|next| next[0].rule.allowances() == *allowances).into_iter().flatten());
        let allowing = (*allowances != Allowances::default()).then(|| part.frontend.allowing(allowances)).flatten();
        let program = allowing.map_or(part.frontend as &dyn Program, |program| Box::leak(program));
        let functions: Vec<_> = rulings.iter().filter_map(Ruling::judged).collect();
        report.findings.extend(purity_check::judge_rules(&rulings, analyse(program, &functions, Detail::Classes)));
        for ruling in rulings {
            *report.ruled.entry(ruling.rule.name.clone()).or_default() += 1;
        }
    }
}

fn write(report: &Report, format: Format, names: impl Fn() -> Names) -> Result<()> {
    let mut out = output::stdout();
    match format {
        Format::Text => diagnostics::write(&mut out, report, &names())?,
        Format::Markdown => markdown::write_findings(&mut out, report, &names())?,
        Format::Json => writeln!(out, "{:#}", json::findings(report))?,
        Format::Sarif => writeln!(out, "{:#}", sarif::log(report))?,
        Format::Github => github::write(&mut out, report)?,
    }
    Ok(out.flush()?)
}
