//! The command line.

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{check, explain, instrument, observe, report, server, suggest, test};

/// Tells which functions are pure, and shows the call that makes the rest not.
#[derive(Parser)]
#[command(name = "purity", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    report: report::Args,
}

#[derive(Subcommand)]
pub enum Command {
    /// Give a verdict for each function (the default)
    Report(report::Args),
    /// Show the shortest chain to each effect of a function
    Explain(explain::Args),
    /// Fail when a claim of purity is not kept
    Check(check::Args),
    /// List claims that would hold and are not yet written
    Suggest(suggest::Args),
    /// Show verdicts and findings in an editor: a language server, on standard input and output
    Server(server::Args),
    /// Run JavaScript functions in isolation, and try to catch them out
    ///
    /// A function that is refuted fails the run if it is claimed pure, or if `--only` names it.
    Test(test::Args),
    /// Watch JavaScript functions while the project's own tests run
    ///
    /// A function that is refuted fails the run if it is claimed pure, or if `--only` names it.
    Observe(observe::Args),
    /// Print a file as `observe` gives it to Node
    Instrument(instrument::Args),
    /// Print the JSON schema of purity.toml
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn into_command(self) -> Command {
        self.command.unwrap_or(Command::Report(self.report))
    }
}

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
