//! The folders and the class path of a Maven module.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use purity_ir::Memo;

use super::pom::Key;
use super::repository::Repository;
use super::resolve::{Choice, Resolved};

#[derive(Clone)]
pub(super) struct Layout {
    pub classes: PathBuf,
    pub sources: PathBuf,
}

pub(super) fn layout(module: &Path) -> Layout {
    static KNOWN: LazyLock<Memo<PathBuf, Layout>> = LazyLock::new(Memo::default);
    KNOWN.get(module.to_owned(), || {
        let real = dunce::canonicalize(module).unwrap_or_default();
        let pom = Repository::local(&real).pom(&module.join("pom.xml")).unwrap_or_default();
        let folder = |name| module.join(pom.folder(name)).components().collect();
        Layout { classes: folder("outputDirectory"), sources: folder("sourceDirectory") }
    })
}

pub(super) fn class_path(repository: &mut Repository, module: &Path) -> Resolved {
    let Some(pom) = repository.pom(&module.join("pom.xml")) else { return Resolved::default() };
    let (direct, managed) = (repository.direct_dependencies(&pom), repository.managed(&pom));
    let reactor = reactor(repository, module);
    repository.resolve(&direct, &managed, Choice::Nearest, &reactor)
}

/// The modules that are built together with this one, so that a sibling's fresh classes win over its jar.
fn reactor(repository: &mut Repository, module: &Path) -> BTreeMap<Key, PathBuf> {
    let mut pending = Vec::from_iter(super::build::root_of(module).map(Path::to_owned));
    let mut reactor = BTreeMap::new();
    while let Some(module) = pending.pop() {
        if let Some(pom) = repository.pom(&module.join("pom.xml")).filter(|pom| !reactor.contains_key(&pom.key)) {
            pending.extend(pom.modules.iter().filter_map(|child| dunce::canonicalize(module.join(child)).ok()));
            reactor.insert(pom.key.clone(), module);
        }
    }
    reactor
}
