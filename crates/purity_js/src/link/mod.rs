//! What names and types mean across files.

mod annotations;
mod caches;
mod collaborators;
mod declarations;
mod decorators;
mod exports;

mod features;
mod flows;
mod index;
mod known;
mod libraries;
mod lineage;
mod modules;
mod narrowing;
mod reducers;
mod results;
mod stores;
mod survey;
mod types;
mod unseen;
mod values;
mod words;

use std::collections::BTreeMap;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use purity_frontend::Known;
use purity_ir::{Dispatch, Memo, Name, Receiver};
use rustc_hash::FxHashSet;

pub(crate) use collaborators::{Held, Holdings};
pub(crate) use exports::Export;

use lineage::Lineage;
pub(crate) use lineage::Root;
use modules::Modules;
pub(crate) use modules::{In, Module};
pub(crate) use narrowing::Facts;
pub(crate) use types::{Foreign, Type};
pub(crate) use values::Value;

use crate::runtime::{Builtins, Symbol, Symbols};
use crate::tree::{Decorator, FunctionId, ImportId, ShapeId};
use crate::{Host, Standing};

pub(crate) struct Linker {
    pub host: Box<dyn Host>,
    pub modules: Modules,
    /// The project's files that could be read.
    pub project: Vec<Module>,
    /// Those of them that are listed and checked.
    pub named: Vec<Module>,
    pub builtins: Builtins,
    pub symbols: Symbols,
    pub index: index::Index,
    /// Where sends go on the things that fields hold.
    pub sends: Memo<(Receiver, Name), Arc<Dispatch>>,
    /// Whether a file can import a package.
    pub dependencies: Memo<(Module, Name), bool>,
    flows: flows::Shared,
    memos: Memos,
}

/// Answers that are worth keeping.
#[derive(Default)]
struct Memos {
    exports: Memo<(Module, Name), Option<Export>>,
    libraries: Memo<PathBuf, Arc<libraries::Library>>,
    entries: Memo<Module, Option<Name>>,
    /// The JSON files that the project imports.
    data_files: Memo<(), Arc<[Module]>>,
    packages: Memo<In<ShapeId>, Option<Name>>,
    caches: Memo<(In<ShapeId>, Name), bool>,
    lineages: Memo<In<ShapeId>, Arc<Lineage>>,
    families: Memo<In<ShapeId>, Arc<IndexSet<In<ShapeId>>>>,
    describable: OnceLock<FxHashSet<String>>,
    resolved_in_project: Memo<In<ImportId>, bool>,
    declarations: Memo<In<ImportId>, Option<declarations::Declared>>,
    declared: Memo<(Module, Name), Option<declarations::Declared>>,
    code: Memo<In<ShapeId>, Option<In<ShapeId>>>,
    altering: Memo<In<FunctionId>, Arc<[&'static Decorator]>>,
    stores: Memo<(), Arc<stores::Stores>>,
    holdings: Memo<collaborators::Question, Arc<Holdings>>,
}

impl Linker {
    pub fn new(host: Box<dyn Host>, files: &[PathBuf], known: BTreeMap<String, Known>) -> Self {
        let mut modules = Modules::default();
        let (project, builtins) = rayon::join(|| modules.load_project(&*host, files), || Builtins::new(known));
        let index = index::Index::of_names(&project);
        let (symbols, sends, dependencies, flows, memos) = Default::default();
        let named = project.iter().copied().filter(|module| host.standing(&module.path) == Standing::Named).collect();
        let mut linker =
            Self { host, modules, project, named, builtins, symbols, index, sends, dependencies, flows, memos };
        linker.complete_index();
        linker.note_unseen_code();
        linker
    }

    pub fn name(&self, symbol: Symbol) -> Name {
        self.symbols.name(symbol)
    }
}
