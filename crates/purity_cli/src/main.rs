//! The `purity` binary: arguments and reports.

mod args;
mod commands;
mod editor;
mod input;
mod interrupt;
mod output;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Parsers and lowering recurse, up to their stated limits of nesting. Untouched stack costs nothing.
const STACK_BYTES: usize = 256 << 20;

const COULD_NOT_RUN: u8 = 2;

fn main() -> ExitCode {
    let command = args::Cli::parse().into_command();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    match pool.map_err(Into::into).and_then(|pool| pool.install(|| args::run(command))) {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&format!("{error:#}"));
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}
