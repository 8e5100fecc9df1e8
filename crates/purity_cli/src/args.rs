//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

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

/// What to analyse.
#[derive(Args, Clone, Default)]
pub struct Input {
    /// Project roots, folders, jars or single files
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// More code to follow: a folder, an archive or a class path (repeatable)
    #[arg(long, value_name = "PATH")]
    pub deps: Vec<PathBuf>,
    /// Follow no dependencies
    #[arg(long, conflicts_with = "deps")]
    pub no_deps: bool,
    /// Where the sources of compiled code are (repeatable)
    #[arg(long, value_name = "DIR")]
    pub sources: Vec<PathBuf>,
    /// More configuration, laid over purity.toml (repeatable)
    #[arg(long, value_name = "FILE")]
    pub config: Vec<PathBuf>,
}
