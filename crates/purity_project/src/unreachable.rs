//! Parts of a project that no search can get into.

use std::path::Path;

use ignore::{DirEntry, Error, WalkBuilder};
use purity_ir::Skipped;

use crate::display_path;

const CODE: [&str; 13] = ["beam", "ez", "class", "jar", "war", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];

/// Folders that cannot be listed, and links to code that is not there. Each ecosystem's own search
/// passes over these, so they are named here, once.
pub(crate) fn below(root: &Path) -> Vec<Skipped> {
    let mut walk = WalkBuilder::new(root);
    walk.require_git(false).git_global(false).ignore(false);
    walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules");
    walk.build().filter_map(|found| found.map_or_else(|error| unlistable(&error), |entry| dangling(&entry))).collect()
}

fn unlistable(error: &Error) -> Option<Skipped> {
    match error {
        Error::WithDepth { err, .. } => unlistable(err),
        Error::WithPath { path, err } => {
            Some(Skipped { file: display_path(path), reason: err.io_error()?.kind().to_string() })
        }
        _ => None,
    }
}

fn dangling(entry: &DirEntry) -> Option<Skipped> {
    let is_code = entry.path().extension().is_some_and(|extension| CODE.iter().any(|known| extension == *known));
    let is_dangling = is_code && entry.path_is_symlink() && !entry.path().exists();
    is_dangling.then(|| Skipped { file: display_path(entry.path()), reason: "is a link that leads nowhere".to_owned() })
}
