//! Which code can name the things in a module.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Search;
use super::index::Index;

use crate::link::{Module, Type, Value};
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
    /// An import of types loads nothing. It counts only if the project holds objects of a class that is not loaded otherwise.
    fn importers(&self, wanted: Option<&Path>) -> Vec<Module> {
        let host = &*self.linker.host;
        let all = self.searches.project_imports.get((), || Arc::new(self.imports(&self.linker.project)));
        let is_dropped = |import: &&Imported| {
            import
                .by
                .tree()
                .type_imports
                .get(&import.id)
                .is_some_and(|&says_type| says_type || host.drops_type_imports(&import.by.path))
        };
        let all: Vec<_> =
            all.iter().filter(|import| self.depends_on(import.package.as_deref(), wanted)).cloned().collect();
        let kept: Vec<_> = all.iter().filter(|import| !is_dropped(import)).cloned().collect();
        if kept.len() < all.len() {
            let loaded = self.loaded_by(kept, wanted);
            let is_left_out =
                |home: &Module| !loaded.contains(home) && self.depends_on(host.package(&home.path).as_deref(), wanted);
            if !loaded.is_empty() && !self.homes_of_held_classes().iter().any(is_left_out) {
                return loaded;
            }
        }
        self.loaded_by(all, wanted)
    }

    /// The packages' modules that have a class which is the type of one of the project's values.
    fn homes_of_held_classes(&self) -> Arc<[Module]> {
        fn add_homes(ty: &Type, homes: &mut Vec<Module>) {
            match ty {
                Type::Shape(shape)
                    if !shape.module.is_project
                        && !shape.module.tree().is_declaration
                        && !homes.contains(&shape.module) =>
                {
                    homes.push(shape.module);
                }
                Type::Builtin(_, parts) | Type::Union(parts) | Type::Function(parts) => {
                    parts.iter().for_each(|it| add_homes(it, homes));
                }
                _ => {}
            }
        }
        let of_module = |&module: &Module| {
            let (mut homes, tree) = (Vec::new(), module.tree());
            for node in
                tree.node_ids().filter(|&it| matches!(tree[it], Node::Var(_) | Node::Member(..) | Node::Call { .. }))
            {
                add_homes(&self.linker.type_of(module, node), &mut homes);
            }
            homes
        };
        self.searches.held_classes.get((), || self.linker.project.par_iter().flat_map_iter(of_module).collect())
    }

    fn depends_on(&self, package: Option<&Path>, wanted: Option<&Path>) -> bool {
        match (package, wanted) {
            (Some(package), Some(wanted)) => package == wanted || self.linker.host.depends_on(package, wanted),
            (package, _) => package.is_none(),
        }
    }

    fn loaded_by(&self, mut imports: Vec<Imported>, wanted: Option<&Path>) -> Vec<Module> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());

        while !imports.is_empty() {
            imports.retain(|import| seen.insert(import.file.clone()));
            let load = |import: &Imported| match self
                .depends_on(import.package.as_deref(), wanted)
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
