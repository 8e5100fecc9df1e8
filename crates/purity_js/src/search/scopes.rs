//! Which code can name the things in a module.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Search;
use super::index::Index;

use crate::link::{Module, Value};
use crate::tree::{ImportId, Node};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Module(Module),
    Project,
    /// What the project loads of a package, and of the packages that depend on it.
    Package(Option<PathBuf>),
}

impl Search<'_> {
    /// `is_shared` says whether other modules can name the thing at all.
    pub(super) fn indexes(&self, module: Module, is_shared: bool) -> Vec<Arc<Index>> {
        let scopes = match (is_shared, module.is_project) {
            (false, _) => vec![Scope::Module(module)],
            (true, true) => vec![Scope::Project],
            (true, false) => vec![Scope::Project, Scope::Package(self.linker.host.package(&module.path))],
        };
        let mut indexes: Vec<_> = scopes.into_iter().map(|scope| self.index(scope)).collect();
        // A facade's files are reached with no import.
        if is_shared && !indexes.iter().any(|index| index.modules.contains(&module)) {
            indexes.push(self.index(Scope::Module(module)));
        }
        indexes
    }

    fn index(&self, scope: Scope) -> Arc<Index> {
        self.searches.indexes.get(scope.clone(), || {
            let modules = match scope {
                Scope::Module(module) => vec![module],
                Scope::Project => self.linker.project.clone(),
                Scope::Package(package) => self.importers(package.as_deref()),
            };
            Arc::new(Index::new(self.linker, &modules))
        })
    }

    /// The modules outside the project that it loads, less those of packages that cannot lead to this one.
    fn importers(&self, wanted: Option<&Path>) -> Vec<Module> {
        let host = &*self.linker.host;
        let leads_there = |package: &Option<PathBuf>| match (package, wanted) {
            (Some(package), Some(wanted)) => package == wanted || host.depends_on(package, wanted),
            (package, _) => package.is_none(),
        };
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut imports =
            self.searches.project_imports.get((), || Arc::new(self.imports(&self.linker.project))).to_vec();
        while !imports.is_empty() {
            imports.retain(|import| seen.insert(import.file.clone()));
            let load = |import: &Imported| match leads_there(&import.package)
                .then(|| self.linker.import(import.by, import.id))?
            {
                Value::Module { module, .. } if !module.is_project => Some(module),
                _ => None,
            };
            let mut modules: Vec<_> = imports.par_iter().filter_map(load).collect();
            let picked: Vec<_> =
                modules.par_iter().flat_map_iter(|&module| self.picked_by_computed_names(module)).collect();
            modules.extend(picked.into_iter().filter(|module| seen.insert(module.path.clone())));
            imports = self.imports(&modules);
            found.extend(modules);
        }
        found
    }

    fn picked_by_computed_names(&self, by: Module) -> impl Iterator<Item = Module> {
        let folder = |node: &Node| if let Node::ComputedImport(folder, _) = *node { Some(folder) } else { None };
        by.tree().nodes.iter().filter_map(folder).flat_map(move |folder| self.linker.modules_below(by, folder))
    }

    fn imports(&self, modules: &[Module]) -> Vec<Imported> {
        let of_module = |&by: &Module| {
            let host = &*self.linker.host;
            self.searches.imports.get(by, || {
                by.imported_files(host)
                    .map(|(id, file)| Imported { by, id, package: host.package(&file), file })
                    .collect()
            })
        };
        modules.par_iter().flat_map_iter(of_module).collect()
    }
}

/// An import that has been resolved, and perhaps not read.
#[derive(Clone)]
pub(super) struct Imported {
    by: Module,
    id: ImportId,
    file: PathBuf,
    package: Option<PathBuf>,
}
