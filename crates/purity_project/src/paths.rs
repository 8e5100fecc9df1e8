//! Paths as users see them.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

static WORKING_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| dunce::canonicalize(".").unwrap_or_default());

/// Relative to the working directory where it lies below it, and with forward slashes.
pub fn display_path(path: &Path) -> String {
    let shown = path.strip_prefix(&*WORKING_DIRECTORY).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    shown.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The whole path of a file that reports show in this way.
pub(crate) fn full_path(shown: &str) -> PathBuf {
    let path = WORKING_DIRECTORY.join(shown);
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if climbs { dunce::canonicalize(&path).unwrap_or(path) } else { path }
}

/// The folders from this one up to the top of its repository, or of the disk.
pub(crate) fn up_to_repository(path: &Path) -> impl Iterator<Item = &Path> + Clone {
    let depth = path.ancestors().position(|folder| folder.join(".git").exists());
    path.ancestors().take(depth.map_or(usize::MAX, |at| at + 1))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
