//! Short summaries for a pull request, or for the page of a CI job.

use std::io::{self, Write};

use purity_driver::words::count;
use purity_driver::{Counts, Report};
use purity_engine::Chokepoint;

use super::Plain;
use super::diagnostics::{Diagnostic, by_cause};
use super::findings::summary;
use super::names::Names;
use super::overview::{Group, Overview};
use super::wording::message;

/// A comment on a pull request has a limit of size.
const MOST_CAUSES: usize = 25;

pub fn write_overview(out: &mut impl Write, overview: &Overview, all: Counts, names: &Names) -> io::Result<()> {
    writeln!(out, "### purity\n\n{all}\n")?;
    writeln!(
        out,
        "| Where | Pure | Conditional | Impure | Unknown | Pure or conditional |\n| --- | --: | --: | --: | --: | --: |"
    )?;
    for Group { name, counts } in &overview.groups {
        let Counts { pure, conditional, impure, unknown } = counts;
        writeln!(
            out,
            "| {} | {pure} | {conditional} | {impure} | {unknown} | {}% |",
            code(name).replace('|', r"\|"),
            counts.core_percent()
        )?;
    }
    for (title, modules) in overview.rankings(names) {
        writeln!(out, "\n**{title}:** {}", modules.iter().map(|module| code(module)).collect::<Vec<_>>().join(", "))?;
    }
    if !overview.chokepoints.is_empty() {
        writeln!(out, "\n**The lines that alone keep the most functions from being pure:**\n")?;
    }
    for Chokepoint { link, frees } in &overview.chokepoints {
        let (place, function) = (code(&link.place().to_string()), code(&names.shorten(&link.function)));
        writeln!(out, "- {}: {place}, in {function}", count(frees.len(), "function"))?;
    }
    Ok(())
}

pub fn write_findings(out: &mut impl Write, report: &Report, names: &Names) -> io::Result<()> {
    writeln!(out, "### purity check\n")?;
    let mut causes = by_cause(&report.findings);
    causes.sort_by_key(|cause| cause.lead.severity);
    for Diagnostic { lead, echoes, siblings } in causes.iter().take(MOST_CAUSES) {
        let place = lead.place.file.map(|_| format!(" at {}", code(&lead.place.to_string()))).unwrap_or_default();
        let more =
            Some(echoes.len() + siblings.len()).filter(|&more| more > 0).map(|more| format!(", and {more} more"));
        let message = code(&message(lead, names).replace('`', ""));
        writeln!(out, "- **{}**{place}{}: {message}", lead.severity.name(), more.unwrap_or_default())?;
    }
    if causes.len() > MOST_CAUSES {
        writeln!(out, "- and {}", count(causes.len() - MOST_CAUSES, "more cause"))?;
    }
    let summary = summary(report);
    writeln!(out, "{}{}", if causes.is_empty() { "" } else { "\n---\n\n" }, textwrap::indent(&summary, "    "))
}

/// Users' text, where nothing in it is a link, a mention or markup.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", Plain(text))
}
