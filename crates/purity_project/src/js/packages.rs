//! Installed packages, and which of them need which.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use purity_ir::Memo;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::read_text;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    dependencies: Map<String, Value>,
    #[serde(rename = "peerDependencies")]
    peers: Map<String, Value>,
    #[serde(rename = "optionalDependencies")]
    optional: Map<String, Value>,
}

/// `None` stands for any package, where a manifest cannot be read.
#[derive(Default)]
pub(super) struct Packages {
    direct: Memo<PathBuf, Option<Arc<[PathBuf]>>>,
    all: Memo<PathBuf, Option<Arc<FxHashSet<PathBuf>>>>,
}

/// The folder of the package that a file is in, if it lies in `node_modules`.
pub(super) fn folder_of(file: &Path) -> Option<&Path> {
    let is_scope = |folder: &Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"));
    let holds_packages = |folder: &Path| {
        folder.ends_with("node_modules")
            || is_scope(folder) && folder.parent().is_some_and(|it| it.ends_with("node_modules"))
    };
    file.ancestors().find(|folder| !is_scope(folder) && folder.parent().is_some_and(holds_packages))
}

/// A package's name and version.
pub(super) fn release(package: &Path) -> Option<(String, String)> {
    let manifest: Value = serde_json::from_str(&read_text(&package.join("package.json")).ok()?).ok()?;
    Some((manifest["name"].as_str()?.to_owned(), manifest["version"].as_str()?.to_owned()))
}

impl Packages {
    pub fn depends_on(&self, package: &Path, other: &Path) -> bool {
        let all = self.all.get(package.to_owned(), || {
            let (mut found, mut unvisited) = (FxHashSet::default(), vec![package.to_owned()]);
            while let Some(package) = unvisited.pop() {
                unvisited.extend(self.direct(&package)?.iter().filter(|&it| found.insert(it.clone())).cloned());
            }
            Some(Arc::new(found))
        });
        all.is_none_or(|all| all.contains(other))
    }

    fn direct(&self, package: &Path) -> Option<Arc<[PathBuf]>> {
        self.direct.get(package.to_owned(), || {
            let manifest: Manifest = serde_json::from_str(&read_text(&package.join("package.json")).ok()?).ok()?;
            let installed = |name: &String| {
                let mut places = package.ancestors().map(|folder| folder.join("node_modules").join(name));
                dunce::canonicalize(places.find(|place| place.exists())?).ok()
            };
            let names = manifest.dependencies.keys().chain(manifest.peers.keys()).chain(manifest.optional.keys());
            Some(names.filter_map(installed).collect())
        })
    }
}
