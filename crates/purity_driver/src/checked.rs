//! Holding a project to its claims and rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use purity_check::{Code, Demand, Finding, Obligation, Obligations, Ruling, Severity};
use purity_engine::Detail;
use purity_frontend::{Allowances, Entry, Trust};
use purity_ir::{Name, Program};
use rustc_hash::FxHashSet;

use crate::claimed::{Baselines, Claimed, Files, Part, Rules, unmatched_known};
use crate::{Driver, Selection};

#[derive(Default)]
pub struct Checking {
    pub trust: Trust,
    /// The baseline to use, in place of those beside each `purity.toml`.
    pub baseline: Option<PathBuf>,
    pub writes_baseline: bool,
}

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
}

impl Driver {
    pub fn check(self, selection: &Selection, checking: &Checking) -> Result<(Report, Claimed)> {
        let (project, trust) = (self.project, checking.trust);
        let baselines = Baselines::read(checking.baseline.as_deref(), project, checking.writes_baseline)?;
        let claimed = Claimed::new(project, trust)?;
        selection.ensure_found(&claimed.entries())?;
        let (rules, mut report) = (Rules::new(project.config())?, Report::default());
        let unselected = selection.unselected(&claimed.entries());
        for part in &claimed.parts {
            self.check_part(part, &unselected, trust, &mut report);
            self.check_rules(part, &rules, selection, &mut report);
        }
        report.findings.extend(rules.unmatched(&claimed.parts, |scope| project.covers(&scope.root)));
        let (files, unchecked) = claimed.account();
        report.files = files;
        report
            .findings
            .extend([claimed.findings.clone(), unchecked, claimed.unmatched(), unmatched_known(project)].concat());
        let skipped = self.warn_of_gaps();
        ensure!(claimed.entries().next().is_some() || skipped.is_empty(), "nothing could be read");

        report.findings.retain(|finding| !unselected.contains(finding.function.as_str()));
        let obligations = claimed.parts.iter().flat_map(|part| &part.obligations);
        report.claims =
            Obligations::count(obligations.filter(|obligation| !unselected.contains(obligation.id.as_str())));

        let saw_everything =
            selection.is_everything() && report.findings.iter().all(|finding| finding.code != Code::Unchecked);
        let is_checked = |entry: &&Entry| !unselected.contains(entry.id.as_str());
        baselines.apply(&mut report, &claimed.entries().filter(is_checked), saw_everything, self.listener)?;
        report.findings = purity_check::merge(report.findings);

        let lost = report.findings.iter().filter(|finding| finding.code == Code::LostTrail);
        self.warn_of_missing(|| lost.clone().map(|finding| finding.witnesses().cloned().collect()));
        Ok((report, claimed))
    }

    fn check_part(self, part: &Part, unselected: &FxHashSet<&str>, trust: Trust, report: &mut Report) {
        let Part { place, frontend, obligations, .. } = part;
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
            let analysis = self.analyse(program, &functions, Detail::Classes);
            report.findings.extend(purity_check::judge(obligations, analysis, *frontend));
            report
                .assumes
                .extend(obligations.iter().flat_map(|obligation| analysis.facts(obligation.function).assumes));
        };
        if let Some(trusting) = trusting {
            judge(&*Box::leak(trusting), &trusted);
        }
        judge(*frontend, &plain);
        let analysis =
            self.analyse(*frontend, &discarded.iter().map(|call| call.call).collect::<Vec<_>>(), Detail::Verdict);
        report.findings.extend(discarded.iter().filter_map(|call| purity_check::discarded(call, analysis)));
    }

    fn check_rules(self, part: &Part, rules: &Rules, selection: &Selection, report: &mut Report) {
        let files: FxHashSet<_> =
            part.entries.iter().filter(|entry| selection.includes(entry)).map(|entry| entry.file).collect();
        let is_wanted = |ruling: &Ruling| {
            selection.is_everything()
                || files.contains(&ruling.subject.place.file)
                || selection.names_file(ruling.subject.place.file)
        };
        let mut by_rule = rules.rulings(part).into_iter().peekable();
        while let Some(mut rulings) = by_rule.next() {
            // Rules that allow the same share an analysis.
            let allowances = &*Box::leak(Box::new(rulings[0].rule.allowances()));
            rulings.extend(by_rule.next_if(|next| next[0].rule.allowances() == *allowances).into_iter().flatten());
            let allowing = (*allowances != Allowances::default()).then(|| part.frontend.allowing(allowances)).flatten();
            let program = allowing.map_or(part.frontend as &dyn Program, |program| Box::leak(program));
            let wanted: Vec<_> = rulings.iter().filter(|ruling| is_wanted(ruling)).collect();
            let functions: Vec<_> = wanted.iter().filter_map(|ruling| ruling.judged()).collect();
            let findings =
                purity_check::judge_rules(&wanted, &rulings, self.analyse(program, &functions, Detail::Classes));
            report.findings.extend(findings);
            for ruling in wanted {
                *report.ruled.entry(ruling.rule.name.clone()).or_default() += 1;
            }
        }
    }
}
