//! Listing what lies below a path. Sources follow `.gitignore`, which hides exactly what a compiler makes, so
//! there is one walk for each kind. Every ecosystem shares them.

mod git;
mod tracked;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxHashSet;

pub(crate) use self::tracked::{Tracked, tracked};
use crate::has_extension;

/// Every file but the hidden ones, sorted. A folder that links lead to is entered once, unless it holds the root.
pub(crate) fn files_below(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let real_root = dunce::canonicalize(root).unwrap_or_default();
    let entered = Mutex::new(FxHashSet::default());
    let is_new = move |link: &DirEntry| {
        let is_new =
            |target| !real_root.starts_with(&target) && entered.lock().expect("no holder panics").insert(target);
        is_file(link) || dunce::canonicalize(link.path()).is_ok_and(is_new)
    };
    let mut walk = unfiltered(root);
    walk.follow_links(true)
        .filter_entry(move |entry| is_searched(entry) && (!entry.path_is_symlink() || is_new(entry)));
    walk.build().flatten().filter(is_file).map(DirEntry::into_path)
}

/// The files with these extensions. A build may link back to the sources, so links to folders are not followed.
pub(crate) fn sources_below(root: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let found = unfiltered(root).filter_entry(is_searched).build().flatten().map(DirEntry::into_path);
    found.filter(|file| has_extension(file, extensions) && file.is_file()).collect()
}

fn unfiltered(root: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).sort_by_file_name(OsStr::cmp);
    walk
}

fn is_searched(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !matches!(entry.file_name().to_str(), Some("node_modules" | ".git"))
}

fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file())
}
