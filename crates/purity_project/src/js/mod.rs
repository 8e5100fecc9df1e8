//! JavaScript and TypeScript projects.

mod disk;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use purity_js::JavaScript;

use crate::{Found, Options};

const EXTENSIONS: [&str; 8] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];

pub(crate) fn load(options: &Options) -> Result<Found> {
    Ok(js_program(options)?.map_or(Found::Nothing, |program| Found::Code(Box::new(program))))
}

/// The JavaScript and TypeScript at the paths, if there is any.
pub fn js_program(options: &Options) -> Result<Option<JavaScript>> {
    let mut files = Vec::new();
    for path in &options.paths {
        let root = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        files.extend(sources(&root));
    }
    files.sort();
    files.dedup();
    if files.is_empty() {
        return Ok(None);
    }
    let host = disk::Disk::new(options, &files);
    Ok(Some(JavaScript::new(Box::new(host), &files, options.known.clone())))
}

fn sources(root: &Path) -> impl Iterator<Item = PathBuf> {
    // What is ignored above a named path does not count, so that a package in `node_modules` can be named.
    let is_installed = root.components().any(|part| part.as_os_str() == "node_modules");
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).require_git(false).git_global(false).ignore(false).parents(!is_installed);
    walk.filter_entry(|entry| {
        entry.depth() == 0 || !matches!(entry.file_name().to_str(), Some("node_modules" | ".git"))
    });
    let entries = walk.build().filter_map(Result::ok).filter(|entry| is_source(entry.path()));
    entries.filter_map(|entry| match entry.file_type()? {
        kind if kind.is_symlink() => entry.path().canonicalize().ok().filter(|target| target.is_file()),
        kind => kind.is_file().then(|| entry.into_path()),
    })
}

fn is_source(path: &Path) -> bool {
    let is_code = path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known));
    is_code && !purity_js::source_type(path).is_typescript_definition()
}
