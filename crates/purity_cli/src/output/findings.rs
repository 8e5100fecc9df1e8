//! The lines that sum up what `check` found.

use purity_check::Severity;
use purity_driver::words::count;
use purity_driver::{Files, Report};

use super::{Plain, hang};

pub fn summary(report: &Report) -> String {
    let (errors, warnings) =
        (count(report.count(Severity::Error), "error"), count(report.count(Severity::Warning), "warning"));
    let baselined =
        if report.baselined > 0 { format!(", {} in the baseline", report.baselined) } else { String::new() };
    let rules: Vec<_> =
        report.ruled.iter().map(|(rule, &held)| format!("{} on {}", Plain(rule), count(held, "function"))).collect();
    let rules = if rules.is_empty() { String::new() } else { format!("rules: {}\n", rules.join(", ")) };
    let hint = if report.claims == 0 {
        "\nnothing is claimed pure yet: `purity suggest` lists the claims that would hold"
    } else {
        ""
    };
    format!(
        "{}\n{rules}checked {}: {errors}, {warnings}{baselined}{hint}",
        hang(&account(&report.files), 7),
        count(report.claims, "claim")
    )
}

fn account(Files { checked, left_out, unchecked }: &Files) -> String {
    let reasons: Vec<_> = left_out.iter().map(|(reason, files)| format!("{reason}: {}", files.len())).collect();
    let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", ")) };
    let total: usize = left_out.values().map(Vec::len).sum();
    format!("files: {checked} checked, {total} left out{reasons}, {unchecked} that could not be checked")
}
