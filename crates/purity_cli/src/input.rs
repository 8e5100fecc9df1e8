//! The flags that say what to analyse.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use purity_check::Pattern;
use purity_driver::{Driver, Selection};
use purity_project::Options;

use crate::terminal::Terminal;

/// What to analyse.
#[derive(Args, Clone)]
pub struct Input {
    /// Project roots, folders, jars or single files
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// More code to follow: a folder, an archive or a class path (repeatable)
    #[arg(long, value_name = "PATH")]
    deps: Vec<PathBuf>,
    /// Follow no dependencies
    #[arg(long, conflicts_with = "deps")]
    no_deps: bool,
    /// Where the sources of compiled code are (repeatable)
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// More configuration, laid over purity.toml (repeatable)
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
}

/// What to analyse, and the part of it that the user asks about.
#[derive(Args)]
pub struct Focus {
    #[command(flatten)]
    pub input: Input,
    /// Just this module, class, file or function; globs are allowed (repeatable)
    #[arg(long, value_name = "PATTERN")]
    only: Vec<Pattern>,
}

impl Input {
    pub fn options(&self) -> Options {
        let Self { paths, deps, no_deps, sources, config } = self.clone();
        Options { paths, deps, no_deps, sources, configs: config, ..Options::default() }
    }

    pub fn open(&self) -> Result<Driver> {
        Driver::open(&self.options(), &Terminal)
    }
}

impl Focus {
    pub fn selection(&self) -> Selection {
        Selection::matching(self.only.clone())
    }
}
