//! Looking into folders, in a fixed order.

use std::fs;
use std::path::{Path, PathBuf};

/// `consolidated` repeats the protocols that lie in `ebin`.
pub(super) fn is_searched(folder: &str) -> bool {
    !folder.starts_with('.') && folder != "node_modules" && folder != "consolidated"
}

pub(super) fn entries(folder: &Path) -> Vec<(String, fs::FileType)> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        listed.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?))).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries
}

/// Sorted, and empty for a folder that is not there.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().map(|(name, _)| folder.join(name)).collect()
}

/// The folders worth searching in this one, links to folders included.
pub(super) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let searched = entries(folder).into_iter().filter(|(name, kind)| !kind.is_file() && is_searched(name));
    searched.map(|(name, _)| folder.join(name)).filter(|path| path.is_dir()).collect()
}
