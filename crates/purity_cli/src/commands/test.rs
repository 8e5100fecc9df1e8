//! `purity test`: runs JavaScript functions in isolation, and tries to catch them out.

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use purity_driver::Candidates;
use purity_sandbox::Settings;

use crate::input::Focus;
use crate::output::Format;
use crate::output::outcomes::{self, Run};
use crate::terminal::{Terminal, with_bar};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    focus: Focus,
    /// Run each function alone, in strict mode, where any outer name fails
    #[arg(long)]
    strict: bool,
    /// Let functions use this global (repeatable)
    #[arg(long, value_name = "NAME")]
    allow: Vec<String>,
    /// The same seed gives the same calls
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// How many sets of inputs each function gets
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

pub fn run(Args { focus, strict, allow, seed, runs, format }: Args) -> Result<ExitCode> {
    let candidates = Candidates::new(&focus.input.options(), &focus.selection(), &Terminal)?;
    let (chosen, tested) = (candidates.with_expectations(), AtomicUsize::new(0));
    let settings = Settings { seed, runs, strict, allow };
    let evidence = with_bar(
        "Testing",
        || (tested.load(Ordering::Relaxed) as u64, chosen.len() as u64),
        || purity_sandbox::test(candidates.program, &chosen, &settings, &tested),
    );
    outcomes::report(&candidates.judge(evidence), Run { seed: Some(seed), strict }, format)
}
