//! One module for each command.

pub mod explain;
pub mod report;

use std::process::ExitCode;

use anyhow::Result;

use crate::args::Command;

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Report(args) => report::run(&args),
        Command::Explain(args) => explain::run(&args),
    }
}
