//! Findings as GitHub Actions workflow commands.

use std::fmt::Write as _;
use std::io::{self, Write};

use purity_check::Finding;
use purity_driver::Report;

use super::Plain;
use super::findings::summary;

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for finding in &report.findings {
        let mut properties = format!("title=purity {}", finding.code.name());
        if let Some(file) = finding.place.file {
            let file = escape(&Plain(&in_repository(&file)).to_string()).replace(':', "%3A").replace(',', "%2C");
            properties = format!("file={file},line={},{properties}", finding.place.line.max(1));
        }
        writeln!(out, "::{} {properties}::{}", finding.severity.name(), escape(&message(finding)))?;
    }
    writeln!(out, "{}", summary(report))
}

/// GitHub places annotations by their paths from the top of the checkout, wherever a step runs.
fn in_repository(file: &str) -> String {
    let from_top = || {
        Some(purity_project::display_path(
            std::path::absolute(file).ok()?.strip_prefix(std::env::var_os("GITHUB_WORKSPACE")?).ok()?,
        ))
    };
    from_top().unwrap_or_else(|| file.to_owned())
}

fn message(finding: &Finding) -> String {
    let mut message = Plain(&finding.message).to_string();
    for link in finding.witness.iter().flat_map(|witness| &witness.chain) {
        let _ = write!(message, "\n  {} ({})", Plain(&link.function), Plain(&link.place().to_string()));
    }
    finding.help.iter().fold(message, |message, help| format!("{message}\nhelp: {}", Plain(help)))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
