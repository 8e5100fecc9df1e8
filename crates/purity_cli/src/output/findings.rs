//! What `check` found, and the lines that sum it up.

use std::collections::{BTreeMap, BTreeSet};

use purity_check::{Finding, Severity};
use purity_ir::Name;

use super::wording::count;
use super::{Plain, hang};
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
            hang(&self.account(), 7),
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
