//! What names and types mean across files.

mod annotations;
mod caches;
mod exports;

mod features;
mod index;
mod known;
mod lineage;
mod modules;
mod narrowing;
mod results;
mod survey;
mod types;
mod unseen;
mod values;

use std::collections::BTreeMap;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use purity_ir::{Known, Memo, Name};
use rustc_hash::FxHashSet;

pub(crate) use exports::Export;

use lineage::Lineage;
pub(crate) use lineage::Root;
use modules::Modules;
pub(crate) use modules::{In, Module};
pub(crate) use narrowing::Facts;
pub(crate) use types::Type;
pub(crate) use values::Value;

use crate::runtime::{Builtins, Symbol, Symbols};
use crate::tree::ShapeId;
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
    exports: Memo<(Module, Name), Option<Export>>,
    caches: Memo<(In<ShapeId>, Name), bool>,
    lineages: Memo<In<ShapeId>, Arc<Lineage>>,
    describable: OnceLock<FxHashSet<String>>,
}

impl Linker {
    pub fn new(host: Box<dyn Host>, files: &[PathBuf], known: BTreeMap<String, Known>) -> Self {
        let mut modules = Modules::default();
        let (project, builtins) = rayon::join(|| modules.load_project(&*host, files), || Builtins::new(known));
        let index = index::Index::of_names(&project);
        let (symbols, exports, caches, lineages, describable) = Default::default();
        let named = project.iter().copied().filter(|module| host.standing(&module.path) == Standing::Named).collect();
        let mut linker =
            Self { host, modules, project, named, builtins, symbols, index, exports, caches, lineages, describable };
        linker.complete_index();
        linker.note_unseen_code();
        linker
    }

    pub fn name(&self, symbol: Symbol) -> Name {
        self.symbols.name(symbol)
    }
}
