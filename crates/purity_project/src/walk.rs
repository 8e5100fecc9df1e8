//! Listing what lies below a path. Sources follow `.gitignore`, which hides exactly what a compiler makes, so
//! there is one walk for each kind. Every ecosystem shares them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use ignore::{DirEntry, Error, WalkBuilder};
use purity_ir::Skipped;
use rustc_hash::FxHashSet;

use crate::paths::{display_path, has_extension};

/// The files that `.gitignore` leaves in.
#[derive(Default)]
pub(crate) struct Tracked {
    /// With links resolved.
    pub files: Vec<PathBuf>,
    pub unlistable: Vec<Skipped>,
    /// Links that lead nowhere.
    pub dangling: Vec<PathBuf>,
}

pub(crate) fn tracked(paths: &[PathBuf]) -> Result<Tracked> {
    let mut tracked = Tracked::default();
    for path in paths {
        let root = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        // What is ignored above a named path does not count, so that a package in `node_modules` can be named.
        let is_installed = root.components().any(|part| part.as_os_str() == "node_modules");
        let mut walk = WalkBuilder::new(root);
        walk.hidden(false).require_git(false).git_global(false).ignore(false).parents(!is_installed);
        for found in walk.filter_entry(is_searched).build() {
            match found {
                Ok(entry) => tracked.add(entry),
                Err(error) => tracked.unlistable.extend(unlistable(&error)),
            }
        }
    }
    Ok(tracked)
}

impl Tracked {
    fn add(&mut self, entry: DirEntry) {
        if !entry.path_is_symlink() {
            return self.files.extend(is_file(&entry).then(|| entry.into_path()));
        }
        match entry.path().canonicalize() {
            Ok(target) => self.files.extend(target.is_file().then_some(target)),
            // Emacs locks a file with a hidden link to nowhere.
            Err(_) if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
            Err(_) => self.dangling.push(entry.into_path()),
        }
    }
}

/// Every file but the hidden ones, sorted. A folder that links lead to is entered once, unless it holds the root.
pub(crate) fn files_below(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let real_root = root.canonicalize().unwrap_or_default();
    let entered = Mutex::new(FxHashSet::default());
    let is_new = move |link: &DirEntry| {
        let is_new =
            |target| !real_root.starts_with(&target) && entered.lock().expect("no holder panics").insert(target);
        is_file(link) || link.path().canonicalize().is_ok_and(is_new)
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

fn unlistable(error: &Error) -> Option<Skipped> {
    match error {
        Error::WithDepth { err, .. } => unlistable(err),
        Error::WithPath { path, err } => {
            Some(Skipped { file: display_path(path), reason: err.io_error()?.kind().to_string() })
        }
        _ => None,
    }
}
