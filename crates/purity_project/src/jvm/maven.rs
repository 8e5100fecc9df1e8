//! The class path of a Maven build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::pom::{Key, Repository};

pub(super) fn class_path<'a>(repository: &mut Repository, modules: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let modules: Vec<_> = modules.filter_map(|module| module.canonicalize().ok()).collect();
    let reactor = reactor(repository, &modules);
    let mut paths = Vec::new();
    for module in &modules {
        let Some(pom) = repository.pom(&module.join("pom.xml")) else { continue };
        let (direct, managed) = (repository.direct_dependencies(&pom), repository.managed(&pom));
        paths.extend(repository.resolve(direct, &managed, &reactor));
    }
    paths.retain(|path| !modules.iter().any(|module| *path == module.join("target/classes")));
    paths
}

/// The modules that are built together with these, so that a sibling's fresh classes win over its jar.
fn reactor(repository: &mut Repository, modules: &[PathBuf]) -> BTreeMap<Key, PathBuf> {
    let above =
        modules.iter().flat_map(|module| module.ancestors().take_while(|folder| folder.join("pom.xml").is_file()));
    let mut pending: Vec<PathBuf> = above.map(Path::to_owned).collect();
    let mut reactor = BTreeMap::new();
    while let Some(module) = pending.pop() {
        if let Some(pom) = repository.pom(&module.join("pom.xml")).filter(|pom| !reactor.contains_key(&pom.key)) {
            pending.extend(pom.modules.iter().filter_map(|child| module.join(child).canonicalize().ok()));
            reactor.insert(pom.key.clone(), module);
        }
    }
    reactor
}
