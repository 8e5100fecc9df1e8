//! One module for each command.

pub mod check;
pub mod explain;
pub mod instrument;
pub mod observe;
pub mod report;
pub mod server;
pub mod suggest;
pub mod test;

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;

use clap::CommandFactory;

use crate::args::{Cli, Command};

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Report(args) => report::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Suggest(args) => suggest::run(&args),
        Command::Server(args) => server::run(&args),
        Command::Test(args) => test::run(args),
        Command::Observe(args) => observe::run(&args),
        Command::Instrument(args) => instrument::run(&args),
        Command::Schema => print(purity_project::Config::schema().as_bytes()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "purity", &mut script);
            print(&script)
        }
    }
}

fn print(text: &[u8]) -> Result<ExitCode> {
    stdout().write_all(text)?;
    Ok(ExitCode::SUCCESS)
}
