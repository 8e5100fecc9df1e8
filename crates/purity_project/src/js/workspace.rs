//! The project round a path. All of it counts for writers and implementations, whichever part is named.

use std::path::{Path, PathBuf};

use super::packages;
use crate::paths::up_to_repository;
use crate::read_text;

const PROJECT_FILES: [&str; 4] = ["package.json", "tsconfig.json", "jsconfig.json", "purity.toml"];

/// The roots that lie above these paths, which are canonical.
pub(super) fn roots_around(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut roots: Vec<_> = paths.iter().filter_map(|path| root_of(path)).map(Path::to_owned).collect();
    roots.retain(|root| !paths.contains(root));
    roots.sort();
    roots.dedup();
    roots
}

/// The outermost workspace in the repository, or else the nearest package. An installed package has nothing round it.
pub(crate) fn root_of(path: &Path) -> Option<&Path> {
    if packages::folder_of(path).is_some() {
        return None;
    }
    let folders = || up_to_repository(path);
    let workspace = folders().filter(|folder| is_workspace(folder)).last();
    let package = || folders().find(|folder| folder.join("package.json").is_file() && !is_only_a_marker(folder));
    workspace
        .or_else(package)
        .or_else(|| folders().find(|folder| PROJECT_FILES.iter().any(|file| folder.join(file).is_file())))
}

pub(super) fn manifest(folder: &Path) -> Option<serde_json::Value> {
    serde_json::from_str(&read_text(&folder.join("package.json")).ok()?).ok()
}

fn is_workspace(folder: &Path) -> bool {
    ["pnpm-workspace.yaml", "lerna.json"].iter().any(|file| folder.join(file).is_file())
        || manifest(folder).is_some_and(|manifest| manifest.get("workspaces").is_some())
}

/// A folder within a package may have a `package.json` just to say which kind of module it holds.
fn is_only_a_marker(folder: &Path) -> bool {
    manifest(folder).as_ref().and_then(serde_json::Value::as_object).is_some_and(|keys| keys.keys().eq(["type"]))
}
