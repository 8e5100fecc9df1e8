//! Lowers JavaScript and TypeScript to the IR.
//!
//! `read` turns each file into a small `tree`. `link` works out what names and types mean across
//! files. `lower` writes the IR of one function, and `runtime` answers the engine's questions about
//! objects: where a call goes, and what touching a property runs.

mod claims;
mod host;
mod link;
mod listing;
mod lower;
mod read;
mod runtime;
mod tree;

use std::collections::BTreeMap;
use std::path::PathBuf;

use purity_ir::{
    Access, Body, Claims, Class, Discarded, Dispatch, Entry, Field, Frontend, Holds, Known, Name, Program, Receiver,
    Skipped, Suggestion, Trust,
};

pub use host::{Host, Resolution, Style};
use link::Linker;
pub use listing::{Listed, ListedKind};
pub use read::{DocTag, doc_tags, replaces_itself, source_type, with_stack_for};
use runtime::Symbol;

/// A project's files, and the packages that they import.
pub struct JavaScript {
    linker: Linker,
    listed: Vec<Listed>,
}

impl JavaScript {
    /// Reads `files`, which are spelt as the host resolves them. Other files are read as calls lead into them.
    pub fn new(host: Box<dyn Host>, files: &[PathBuf], known: BTreeMap<String, Known>) -> Self {
        let linker = Linker::new(host, files, known);
        let listed = listing::list(&linker);
        Self { linker, listed }
    }

    /// The project's functions, in source order.
    pub fn functions(&self) -> &[Listed] {
        &self.listed
    }

    pub fn host(&self) -> &dyn Host {
        &*self.linker.host
    }
}

impl Program for JavaScript {
    fn body(&self, function: Name) -> Body {
        runtime::body(&self.linker, function)
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        runtime::dispatch(&self.linker, receiver, selector)
    }

    fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        runtime::narrow(&self.linker, value, to)
    }

    fn supertype(&self, exact: Name) -> Option<Name> {
        runtime::supertype(&self.linker, exact)
    }

    fn has_parts(&self, constant: Name) -> bool {
        !matches!(&*constant, runtime::A_PROTOTYPE | runtime::A_TRACE)
    }

    fn accessor(&self, receiver: Receiver, field: Field, access: Access) -> Option<Name> {
        runtime::accessor(&self.linker, receiver, field, access)
    }

    fn initialiser(&self, global: Name) -> Option<Name> {
        Some(self.linker.name(match self.linker.symbols.find(global)? {
            Symbol::Global(module) => Symbol::Function(module.at(tree::FunctionId::TOP)),
            Symbol::Part(value) => Symbol::PartInitialiser(value),
            _ => return None,
        }))
    }

    fn writers(&self, global: Name) -> Vec<Name> {
        match self.linker.symbols.find(global) {
            Some(Symbol::Global(module)) => listing::writers(&self.linker, module),
            _ => Vec::new(),
        }
    }

    fn unlisted(&self) -> Vec<Name> {
        listing::unlisted(&self.linker)
    }

    fn display(&self, name: Name) -> String {
        runtime::display(&self.linker, name)
    }
}

impl Frontend for JavaScript {
    fn entries(&self) -> Vec<Entry> {
        self.listed.iter().map(|listed| listed.entry.clone()).collect()
    }

    fn skipped(&self) -> Vec<Skipped> {
        self.linker.modules.skipped()
    }

    fn warnings(&self) -> Vec<String> {
        self.linker.modules.warnings()
    }

    fn advice(&self, class: Class, origin: &str) -> Option<String> {
        let cure = match (class, origin.split_once('#')) {
            (Class::Unknown, Some((specifier, _))) if specifier.starts_with("./") || specifier.starts_with("../") => {
                format!("make `{specifier}` readable")
            }
            (Class::Unknown, Some((specifier, _))) if self.linker.modules.is_not_found(specifier) => {
                format!("install `{specifier}`")
            }
            (Class::HigherOrder, _) if origin.starts_with('@') => {
                return Some(
                    "a decorator may replace the method: describe it under `[known]` in purity.toml".to_owned(),
                );
            }
            _ => return None,
        };
        Some(format!("{cure}, or describe `{origin}` under `[known]` in purity.toml"))
    }

    fn claims(&self, _trust: Trust) -> Claims {
        claims::claims(self)
    }

    fn discarded(&self) -> Vec<Discarded> {
        claims::discarded(self)
    }

    fn suggest(&self, facts: &[Holds]) -> Vec<Suggestion> {
        claims::suggest(self, facts)
    }
}
