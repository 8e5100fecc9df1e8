//! `purity instrument`: shows a file as `purity observe` gives it to Node.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use purity_frontend::{Frontend, Skipped};
use purity_project::Options;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A JavaScript or TypeScript file
    file: PathBuf,
}

pub fn run(Args { file }: &Args) -> Result<ExitCode> {
    ensure!(file.is_file(), "{} is not a file", file.display());
    let program = purity_project::load_js(&Options { paths: vec![file.clone()], ..Options::default() })?;
    let (_, program) = program.with_context(|| format!("{} is not JavaScript or TypeScript", file.display()))?;
    let path = dunce::canonicalize(file)?;
    if let Some(Skipped { file, reason }) = program.skipped().iter().find(|it| it.file == program.host().display(&path))
    {
        bail!("cannot read {file}: {reason}");
    }
    let mut out = output::stdout();
    out.write_all(purity_sandbox::observed_source(&program, &path)?.as_bytes())?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
