//! Files that have been read.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use purity_ir::{Field, Memo, Name, Notes, Skipped, first_few};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Type, Value};
use crate::tree::{BindingId, Function, FunctionId, Shape, ShapeId, Storage, Tree};
use crate::{Host, read};

/// Modules last as long as the process, as names do, so that they can be passed around by copy.
#[derive(Clone, Copy)]
pub(crate) struct Module(&'static Loaded);

pub(crate) struct Loaded {
    tree: Tree,
    pub path: PathBuf,
    /// The path as users spell it.
    pub name: Name,
    pub is_project: bool,
    pub is_typescript: bool,
    /// The field of the module's global that holds each shared binding.
    fields: FxHashMap<BindingId, Name>,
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
    skipped: Notes<(Skipped, PathBuf)>,
    not_installed: Notes<Name>,
}

impl Modules {
    pub fn new(project: &[PathBuf]) -> Self {
        Self { project: project.iter().cloned().collect(), ..Self::default() }
    }

    pub fn load(&self, host: &dyn Host, path: &Path) -> Option<Module> {
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        self.load_with(host, path, || if is_json { read::read_json() } else { read::read(path, &host.read(path)?) })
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
                    self.skipped.add((Skipped { file, reason }, path.to_owned()));
                    None
                }
            }
        })
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        self.skipped.sorted().into_iter().map(|(skipped, _)| skipped).collect()
    }

    pub fn unreadable_project_files(&self) -> Vec<(Skipped, PathBuf)> {
        self.skipped.sorted().into_iter().filter(|(_, path)| self.project.contains(path)).collect()
    }

    pub fn note_not_found(&self, specifier: Name) {
        self.not_installed.add(specifier);
    }

    pub fn is_not_found(&self, specifier: &str) -> bool {
        self.not_installed.contains(&Name::new(specifier))
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |list| format!("cannot find these imports, so code that uses them is unknown: {list}");
        first_few(&self.not_installed.sorted()).map(warning).into_iter().collect()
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
        Self(Box::leak(Box::new(Loaded {
            path: path.to_owned(),
            name: Name::new(name),
            is_project,
            is_typescript: read::source_type(path).is_typescript(),
            fields: fields.collect(),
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
