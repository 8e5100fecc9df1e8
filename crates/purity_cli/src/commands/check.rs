//! `purity check`: fails when a claim is not kept.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use purity_check::Severity;
use purity_driver::{Checking, Report};
use purity_frontend::Trust;

use crate::input::Focus;
use crate::output::names::Names;
use crate::output::{self, diagnostics, github, json, markdown, sarif};

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "independent command-line switches")]
pub struct Args {
    #[command(flatten)]
    focus: Focus,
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
    let checking =
        Checking { trust: args.trust(), baseline: args.baseline.clone(), writes_baseline: args.write_baseline };
    let (mut report, claimed) = args.focus.input.open()?.check(&args.focus.selection(), &checking)?;
    purity_check::fold_common_causes(&mut report.findings);

    let has_failed = report.count(Severity::Error) > 0;
    // A reader that stops early must not turn a failure into a pass.
    match write(&report, args.format, || Names::new(claimed.entries())) {
        Err(error) if !output::is_closed_pipe(&error) => Err(error),
        _ => Ok(ExitCode::from(u8::from(has_failed))),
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
