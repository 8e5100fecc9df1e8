//! What names and types mean across files.

mod annotations;
mod caches;
mod exports;
mod exposure;
mod features;
mod index;
mod lineage;
mod modules;
mod narrowing;
mod results;
mod survey;
mod types;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use purity_ir::{Known, Memo, Name};
use rayon::prelude::*;

pub(crate) use exports::Export;
pub(crate) use exposure::is_shared_name;
use lineage::Lineage;
pub(crate) use lineage::Root;
use modules::Modules;
pub(crate) use modules::{In, Module};
pub(crate) use narrowing::Facts;
pub(crate) use types::Type;
pub(crate) use values::Value;

use crate::Host;
use crate::runtime::{Builtins, Symbol, Symbols};
use crate::tree::ShapeId;

pub(crate) struct Linker {
    pub host: Box<dyn Host>,
    pub modules: Modules,
    /// The project's files that could be read.
    pub project: Vec<Module>,
    pub builtins: Builtins,
    pub symbols: Symbols,
    pub index: index::Index,
    exports: Memo<(Module, Name), Option<Export>>,
    caches: Memo<(In<ShapeId>, Name), bool>,
    lineages: Memo<In<ShapeId>, Arc<Lineage>>,
}

impl Linker {
    pub fn new(host: Box<dyn Host>, files: &[PathBuf], known: BTreeMap<String, Known>) -> Self {
        let modules = Modules::new(files);
        let (project, builtins) = rayon::join(
            || files.par_iter().with_max_len(1).filter_map(|file| modules.load(&*host, file)).collect::<Vec<_>>(),
            || Builtins::new(known),
        );
        let index = index::Index::of_names(&project);
        let (symbols, exports, caches, lineages) = Default::default();
        let mut linker = Self { host, modules, project, builtins, symbols, index, exports, caches, lineages };
        linker.complete_index();
        linker
    }

    pub fn name(&self, symbol: Symbol) -> Name {
        self.symbols.name(symbol)
    }
}
