//! JavaScript and TypeScript projects.

mod disk;

use std::path::{Path, PathBuf};

use anyhow::Result;
use purity_js::JavaScript;

use crate::paths::has_extension;
use crate::{Found, Options, walk};

pub(crate) const EXTENSIONS: &[&str] = &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];

pub(crate) fn load(options: &Options, tracked: &[PathBuf]) -> Found {
    program(options, tracked).map_or(Found::Nothing, |program| Found::Code(Box::new(program)))
}

/// The JavaScript and TypeScript at the paths, if there is any.
pub fn js_program(options: &Options) -> Result<Option<JavaScript>> {
    Ok(program(options, &walk::tracked(&options.paths)?.files))
}

fn program(options: &Options, tracked: &[PathBuf]) -> Option<JavaScript> {
    let mut files: Vec<_> = tracked.iter().filter(|file| is_source(file)).cloned().collect();
    files.sort();
    files.dedup();
    let host = || Box::new(disk::Disk::new(options, &files));
    (!files.is_empty()).then(|| JavaScript::new(host(), &files, options.known.clone()))
}

fn is_source(path: &Path) -> bool {
    has_extension(path, EXTENSIONS) && !purity_js::source_type(path).is_typescript_definition()
}
