//! The files that git tracks or does not ignore.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use ignore::{DirEntry, Error, WalkBuilder};
use purity_frontend::Skipped;
use rustc_hash::FxHashSet;

use super::{git, is_file, is_searched};
use crate::display_path;

#[derive(Default)]
pub(crate) struct Tracked {
    /// With links resolved, and sorted.
    pub files: Vec<PathBuf>,
    /// Each link, and the file or folder that it leads to.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// Links that lead nowhere.
    pub dangling: Vec<PathBuf>,
    pub unlistable: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// The roots are canonical.
pub(crate) fn tracked(roots: &[PathBuf]) -> Tracked {
    let mut tracked = Tracked::default();
    let (mut pending, mut entered) = (roots.to_vec(), roots.iter().cloned().collect::<FxHashSet<_>>());
    while let Some(root) = pending.pop() {
        let known = tracked.links.len();
        tracked.walk(&root);
        let is_apart = |folder: &Path| roots.iter().all(|root| !root.starts_with(folder) && !folder.starts_with(root));
        let targets = tracked.links[known..].iter().map(|(_, target)| target.clone());
        pending.extend(targets.filter(|target| target.is_dir() && is_apart(target) && entered.insert(target.clone())));
    }
    tracked.files.sort();
    tracked.files.dedup();
    tracked
}

impl Tracked {
    fn walk(&mut self, root: &Path) {
        // What is ignored above an installed package does not count, so that one can be named.
        let is_installed = root.iter().any(|part| part == "node_modules");
        let top = root.ancestors().find(|folder| folder.join(".git").exists()).filter(|_| !is_installed);
        let above = if top.is_some() || is_installed { Vec::new() } else { ignored_in_project(root) };
        let is_kept = move |entry: &DirEntry| {
            is_searched(entry) && !above.iter().any(|rules| rules.matched(entry.path(), !is_file(entry)).is_ignore())
        };
        let mut walk = WalkBuilder::new(root);
        walk.hidden(false).git_global(false).ignore(false).require_git(top.is_some()).parents(top.is_some());
        let mut seen = FxHashSet::default();
        for found in walk.filter_entry(is_kept).build() {
            match found {
                Ok(entry) if entry.path_is_symlink() => self.add_link(entry.into_path()),
                Ok(entry) if is_file(&entry) => _ = seen.insert(entry.into_path()),
                Ok(_) => {}
                Err(error) => self.unlistable.extend(unlistable(&error)),
            }
        }
        if let Some(top) = top.filter(|_| root.is_dir()) {
            self.add_ignored(top, root, &seen);
        }
        self.files.extend(seen);
    }

    /// A file that has been committed counts, whatever `.gitignore` says.
    fn add_ignored(&mut self, top: &Path, root: &Path, seen: &FxHashSet<PathBuf>) {
        let files = git::tracked_below(top, root).unwrap_or_else(|error| {
            self.warnings.push(format!("cannot run git ({error}), so files that .gitignore names are not read"));
            Vec::new()
        });
        for file in files.into_iter().filter(|it| !seen.contains(it) && !it.iter().any(|part| part == "node_modules")) {
            if file.is_symlink() {
                self.add_link(file);
            } else if file.is_file() {
                self.files.push(file);
            }
        }
    }

    fn add_link(&mut self, link: PathBuf) {
        match dunce::canonicalize(&link) {
            Ok(target) => {
                self.files.extend(target.is_file().then(|| target.clone()));
                self.links.push((link, target));
            }
            // Emacs locks a file with a hidden link to nowhere.
            Err(_) if link.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) => {}
            Err(_) => self.dangling.push(link),
        }
    }
}

/// Outside a repository, the `.gitignore` files above a path count up to its project's root.
fn ignored_in_project(path: &Path) -> Vec<Gitignore> {
    let Some(root) = crate::js::root_of(path) else { return Vec::new() };
    let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    folders.map(|folder| Gitignore::new(folder.join(".gitignore")).0).collect()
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
