//! JavaScript and TypeScript projects.

mod disk;
mod left_out;
mod packages;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::Result;
use purity_js::{JavaScript, ProjectFile};
use rayon::prelude::*;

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
    let named = Some(sources(tracked)).filter(|files| !files.is_empty())?;
    let paths: Vec<_> = options.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let roots = workspace::roots_around(&paths);
    let all = sources(&[&named[..], &walk::tracked(&roots).unwrap_or_default().files].concat());
    let describe = |path: &PathBuf| {
        let below = |folders: &[PathBuf]| {
            folders.iter().filter_map(|it| path.strip_prefix(it).ok()).min_by_key(|it| it.as_os_str().len())
        };
        let is_optional =
            below(&paths).or_else(|| below(&roots)).is_some_and(|below| left_out::is_left_out(path, below));
        ProjectFile { path: path.clone(), is_named: named.binary_search(path).is_ok(), is_optional }
    };
    let mut files: Vec<_> = all.par_iter().map(describe).collect();
    // A package that ships only built code is that code.
    if files.iter().all(|file| file.is_optional || !file.is_named)
        && named.iter().all(|file| packages::folder_of(file).is_some())
    {
        for file in &mut files {
            file.is_optional &= !file.is_named;
        }
    }
    let has_code = files.iter().any(|file| file.is_named && !file.is_optional);
    has_code.then(|| JavaScript::new(Box::new(disk::Disk::new(options, &all)), &files, options.known.clone()))
}

fn sources(tracked: &[PathBuf]) -> Vec<PathBuf> {
    let mut files: Vec<_> = tracked.iter().filter(|file| is_source(file)).cloned().collect();
    files.sort();
    files.dedup();
    files
}

fn is_source(path: &Path) -> bool {
    has_extension(path, EXTENSIONS) && !purity_js::source_type(path).is_typescript_definition()
}
