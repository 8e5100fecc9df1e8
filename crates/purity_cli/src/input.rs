//! The flags that say what to analyse.

use std::path::PathBuf;

use clap::Args;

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
