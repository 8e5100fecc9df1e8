//! `purity observe`: watches JavaScript functions while the project's own tests call them.

use std::ffi::OsString;
use std::io;
use std::process::{Command, ExitCode};

use anyhow::Result;
use purity_driver::Candidates;
use purity_sandbox::Observation;

use crate::input::Focus;
use crate::interrupt::{INTERRUPTED, Interrupt};
use crate::output::outcomes::{self, Run};
use crate::output::{self, Format};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    focus: Focus,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
    /// What runs the tests, such as `npm test`
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let candidates = Candidates::new(&args.focus.input.options(), &args.focus.selection(), &Terminal)?;
    // On Windows, `npm` is a batch file, which only a search of the path finds.
    let program = &args.command[0];
    let mut command = Command::new(which::which(program).map_or_else(|_| program.clone(), Into::into));
    command.args(&args.command[1..]);
    if matches!(args.format, Format::Json) {
        command.stdout(io::stderr());
    }

    // Ctrl-C reaches the command too. Waiting for it keeps what was seen, and removes the scratch folder.
    let interrupt = Interrupt::defer()?;
    let Observation { status, evidence } =
        purity_sandbox::observe(candidates.program, &candidates.runnable, &candidates.chosen, command)?;
    if evidence.iter().all(|evidence| evidence.calls == 0) {
        output::warning("no call was seen: does the command run these files in Node, rather than a build of them?");
    }
    let verdict = outcomes::report(&candidates.judge(evidence), Run { seed: None, strict: false }, args.format)?;
    if interrupt.has_come() {
        output::warning("the command was interrupted, so these are the calls up to then");
        return Ok(ExitCode::from(INTERRUPTED));
    }
    if status.success() {
        return Ok(verdict);
    }
    output::warning(&format!("the command failed ({status})"));
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
