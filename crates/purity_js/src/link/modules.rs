//! Files that have been read.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use purity_frontend::{Missing, Notes, Skipped};
use purity_ir::{Field, Memo, Name};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Type, Value};
use crate::tree::{BindingId, Function, FunctionId, ImportId, NodeId, Shape, ShapeId, Storage, Tree};
use crate::{Host, Resolution, Standing, read};

/// Modules last as long as the process, as names do, so that they can be passed around by copy.
#[derive(Clone, Copy)]
pub(crate) struct Module(&'static Loaded);

pub(crate) struct Loaded {
    tree: Tree,
    pub path: PathBuf,
    /// The path as users spell it.
    pub name: Name,
    pub is_project: bool,

    /// The field of the module's global that holds each shared binding.
    fields: FxHashMap<BindingId, Name>,
    bindings: FxHashMap<Name, BindingId>,
    /// The subtrees of [`Tree::separable`], in order.
    parts: Vec<RangeInclusive<NodeId>>,
    pub(super) values: Vec<OnceLock<Value>>,
    pub(super) types: Vec<OnceLock<Type>>,
    pub(super) targets: Vec<OnceLock<Value>>,
}

/// Something in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct In<T> {
    pub module: Module,
    pub id: T,
}

#[derive(Default)]
pub(crate) struct Modules {
    project: FxHashSet<PathBuf>,

    loaded: Memo<PathBuf, Arc<OnceLock<Option<Module>>>>,
    skipped: Notes<Skipped>,
    /// The project's files that could not be read.
    pub unread: Vec<Unread>,
    not_installed: Notes<Name>,
}

pub(crate) struct Unread {
    pub path: PathBuf,
    pub skipped: Skipped,
    pub is_named: bool,
    pub text: Option<String>,
}

impl Modules {
    /// Reads these files, and the project's others that they import. Gives those that could be read, sorted.
    pub fn load_project(&mut self, host: &dyn Host, files: &[PathBuf]) -> Vec<Module> {
        let (mut project, mut next) = (Vec::new(), files.to_vec());
        while !next.is_empty() {
            next.retain(|file| self.project.insert(file.clone()));
            let loaded: Vec<_> = next.par_iter().with_max_len(1).filter_map(|file| self.load(host, file)).collect();
            let imported = loaded.par_iter().flat_map_iter(|module| module.imported_files(host).map(|(_, file)| file));
            next = imported
                .filter(|file| !self.project.contains(file) && host.standing(file) != Standing::Foreign)
                .collect();
            project.extend(loaded);
        }
        let mut faults: FxHashMap<_, _> = self.skipped().into_iter().map(|it| (it.file.clone(), it)).collect();
        let unread = self.project.iter().filter_map(|path| {
            let (skipped, is_named) = (faults.remove(&host.display(path))?, host.standing(path) == Standing::Named);
            Some(Unread { path: path.clone(), skipped, is_named, text: host.read(path).ok() })
        });
        self.unread = unread.collect();
        self.unread.sort_by(|a, b| a.path.cmp(&b.path));
        project.sort_by(|a, b| a.path.cmp(&b.path));
        project
    }

    pub fn load(&self, host: &dyn Host, path: &Path) -> Option<Module> {
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        self.load_with(host, path, || {
            if !is_json {
                return read::read(path, &host.read(path)?);
            }
            // A dependency's data can be large, and is seldom worth telling apart.
            read::read_json(host.package(path).is_none().then(|| host.read(path).ok()).flatten().as_deref())
        })
    }

    /// A bundle whose exports are found in the files beside it, unless it is part of the project.
    pub fn load_facade(&self, host: &dyn Host, path: &Path) -> Option<Module> {
        if self.project.contains(path) { self.load(host, path) } else { self.load_with(host, path, read::read_facade) }
    }

    fn load_with(&self, host: &dyn Host, path: &Path, read: impl FnOnce() -> Result<Tree, String>) -> Option<Module> {
        *self.loaded.get(path.to_owned(), Arc::default).get_or_init(|| {
            let file = host.display(path);
            match read() {
                Ok(tree) => Some(Module::new(tree, path, &file, self.project.contains(path))),
                Err(reason) => {
                    self.skipped.add(Skipped { file, reason });
                    None
                }
            }
        })
    }

    pub fn is_in_project(&self, file: &Path) -> bool {
        self.project.contains(file)
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        self.skipped.sorted()
    }

    pub fn note_not_found(&self, specifier: Name) {
        self.not_installed.add(specifier);
    }

    pub fn is_not_found(&self, specifier: &str) -> bool {
        self.not_installed.contains(&Name::new(specifier))
    }

    pub fn missing(&self) -> Missing {
        let package = |it: &str| if it.starts_with(['.', '/']) { it } else { crate::split_specifier(it).0 }.to_owned();
        let packages = self.not_installed.sorted().into_iter().map(|it| (it, package(&it))).collect();
        Missing {
            packages,
            are_imported: true,
            cure: "install the project's dependencies, and run whatever generates its code",
        }
    }
}

impl Module {
    fn new(tree: Tree, path: &Path, name: &str, is_project: bool) -> Self {
        let mut taken = FxHashSet::default();
        let shared = tree.bindings.iter().enumerate().filter(|(_, binding)| binding.storage == Storage::Shared);
        let fields = shared.map(|(index, binding)| {
            let name = binding.name.unwrap_or_else(|| Name::new("value"));
            (BindingId::new(index), if taken.insert(name) { name } else { format!("{name}~{index}").into() })
        });
        let fields: Vec<_> = fields.collect();
        Self(Box::leak(Box::new(Loaded {
            path: path.to_owned(),
            name: Name::new(name),
            is_project,

            bindings: fields.iter().map(|&(binding, name)| (name, binding)).collect(),
            fields: fields.into_iter().collect(),
            parts: tree.separable().map(|wrapped| wrapped.first..=wrapped.value).collect(),
            values: vec![OnceLock::new(); tree.bindings.len()],
            types: vec![OnceLock::new(); tree.bindings.len()],
            targets: vec![OnceLock::new(); tree.imports.len()],
            tree,
        })))
    }

    pub fn at<T>(self, id: T) -> In<T> {
        In { module: self, id }
    }

    pub fn tree(self) -> &'static Tree {
        &self.0.tree
    }

    /// How users spell an export.
    pub fn member(self, name: Name) -> Name {
        format!("{}#{name}", self.name).into()
    }

    /// The value that may be worked out apart from the rest of the top level, and has this node in it.
    pub fn part_with(self, node: NodeId) -> Option<NodeId> {
        let part = self.parts.get(self.parts.partition_point(|part| *part.end() < node))?;
        part.contains(&node).then_some(*part.end())
    }

    /// The files that its imports name, which have not been read for this.
    pub fn imported_files(self, host: &dyn Host) -> impl Iterator<Item = (ImportId, PathBuf)> {
        self.tree().imports.iter().enumerate().filter_map(move |(id, import)| {
            match host.resolve(&self.path, &import.specifier, import.style) {
                Resolution::File(file) => Some((ImportId::new(id), file)),
                _ => None,
            }
        })
    }

    pub fn binding(self, field: Field) -> Option<BindingId> {
        if let Field::Named(name) = field { self.bindings.get(&name).copied() } else { None }
    }

    pub fn is_shared(self, binding: BindingId) -> bool {
        self.fields.contains_key(&binding)
    }

    pub fn field(self, binding: BindingId) -> Field {
        Field::Named(self.fields[&binding])
    }
}

impl Deref for Module {
    type Target = Loaded;

    fn deref(&self) -> &Loaded {
        self.0
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Module {}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl In<FunctionId> {
    pub fn get(self) -> &'static Function {
        &self.module.tree()[self.id]
    }

    pub fn captured(self, slot: u16) -> Option<BindingId> {
        self.get().captures.iter().copied().find(|&it| self.module.tree()[it].storage == Storage::Captured(slot))
    }

    /// Made once, when its module is loaded.
    pub fn is_top_level(self) -> bool {
        self.get().parent == Some(FunctionId::TOP)
    }

    /// `src/cart.ts#Cart.total`. A function with no name borrows that of the one around it.
    pub fn label(self) -> Name {
        let qualified = self.module.tree().named_ancestor(self.id).map_or("<module>", |label| &label.qualified);
        format!("{}#{qualified}", self.module.name).into()
    }
}

impl In<ShapeId> {
    pub fn get(self) -> &'static Shape {
        &self.module.tree()[self.id]
    }
}
