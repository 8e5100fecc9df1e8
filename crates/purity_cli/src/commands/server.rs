//! `purity server`: a language server.

use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::editor;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Some editors always pass this
    #[arg(long, hide = true)]
    stdio: bool,
    /// Answer one question of the server's
    #[arg(long, hide = true)]
    analyst: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if args.analyst {
        editor::answer(&args.input, serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?)?;
    } else {
        let program = std::env::current_exe()?;
        purity_server::serve(&|| {
            let mut command = Command::new(&program);
            command.args(["server", "--analyst"]).args(std::env::args_os().skip(2));
            command
        })?;
    }
    Ok(ExitCode::SUCCESS)
}
