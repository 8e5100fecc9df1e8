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
mod outside;
mod read;
mod runtime;
mod search;
mod tree;
mod wrappers;

use std::collections::BTreeMap;
use std::path::PathBuf;

use purity_frontend::{
    Allowances, Change, Claims, Discarded, Entry, Frontend, Hints, Holds, Known, Missing, Rewritten, Ruled, Skipped,
    Subjects, Suggestion, Trust,
};
use purity_ir::{
    Access, Birth, Body, Callers, Class, Dispatch, Exposure, Field, Mention, Name, Op, Part, Party, Program, Receiver,
    Target,
};

pub use host::{Host, Resolution, Standing, Style, split_specifier};
use link::Linker;
pub use listing::{Listed, ListedKind};
pub use read::{DocTag, doc_tags, is_readable, replaces_itself, source_type, with_doc_type, with_stack_for};
use runtime::{Selector, Symbol};

/// A project's files, and the packages that they import.
pub struct JavaScript {
    linker: Linker,
    listed: Vec<Listed>,
    searches: search::Searches,
}

impl JavaScript {
    /// Reads the project's files. Others are read as calls lead into them.
    pub fn new(host: Box<dyn Host>, files: &[PathBuf], known: BTreeMap<String, Known>) -> Self {
        let linker = Linker::new(host, files, known);
        let listed = listing::list(&linker);
        Self { linker, listed, searches: search::Searches::default() }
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

    fn collaborators(&self, part: Part<'_>, selector: Name) -> Vec<Target> {
        runtime::collaborators(&self.linker, part, selector, |class| self.searches.on(&self.linker).heirs(class))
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

    fn only_adds(&self, accessor: Name) -> bool {
        runtime::only_adds(&self.linker, accessor)
    }

    fn field_type(&self, owner: Name, field: Field) -> Option<Name> {
        runtime::field_type(&self.linker, owner, field)
    }

    fn initialiser(&self, global: Name) -> Option<Name> {
        Some(self.linker.name(match self.linker.symbols.find(global)? {
            Symbol::Global(module) => Symbol::Function(module.at(tree::FunctionId::TOP)),
            Symbol::Part(value) => Symbol::PartInitialiser(value),
            _ => return None,
        }))
    }

    fn is_own(&self, global: Name) -> bool {
        self.linker.symbols.find(global).and_then(Symbol::module).is_some_and(|module| module.is_project)
    }

    fn is_final(&self, owner: Name, field: Field) -> bool {
        match self.linker.symbols.find(owner) {
            Some(Symbol::Global(module)) => {
                module.binding(field).is_none_or(|binding| module.tree()[binding].is_settled_on_loading())
            }
            Some(Symbol::Part(_)) => true,
            _ => runtime::is_hidden_call(owner, field),
        }
    }

    fn search(&self, mention: Mention) -> Option<Vec<Name>> {
        Some(self.searches.on(&self.linker).mentions(mention))
    }

    fn callers(&self, function: Name) -> Option<Callers> {
        Some(self.searches.on(&self.linker).callers(function))
    }

    fn called_field(&self, selector: Name) -> Option<Name> {
        if let Selector::Method(name, _) = Selector::parse(&selector)? { Some(name) } else { None }
    }

    fn may_call(&self, op: &Op, receiver: Receiver, function: Name) -> bool {
        self.searches.on(&self.linker).may_call(op, receiver, function)
    }

    fn call_all(&self, ty: Name, party: Party) -> Option<Name> {
        runtime::call_all(&self.linker, ty, party)
    }

    fn exposure(&self, ty: Name, birth: Birth) -> Exposure {
        runtime::exposure(&self.linker, ty, birth)
    }

    fn display(&self, name: Name) -> String {
        runtime::display(&self.linker, name)
    }
}

impl Frontend for JavaScript {
    fn entries(&self) -> Vec<Entry> {
        self.listed.iter().map(|listed| listed.entry.clone()).collect()
    }

    fn files(&self) -> Vec<Name> {
        self.linker.named.iter().map(|module| module.name).collect()
    }

    fn offered(&self) -> Vec<Entry> {
        claims::offered(&self.linker)
    }

    fn outside(&self, id: &str) -> Vec<Entry> {
        outside::entry(&self.linker, id).into_iter().collect()
    }

    fn can_describe(&self, id: &str) -> bool {
        self.linker.can_describe(id)
    }

    fn set_waivers(&self, text: &str, classes: &[String]) -> Option<(std::ops::Range<usize>, String)> {
        read::set_waivers(text, classes)
    }

    fn is_harmless(&self, change: &Change<'_>) -> bool {
        claims::is_harmless(change)
    }

    fn skipped(&self) -> Vec<Skipped> {
        self.linker.modules.skipped()
    }

    fn warnings(&self) -> Vec<String> {
        self.linker.host.warnings()
    }

    fn missing(&self) -> Missing {
        self.linker.modules.missing()
    }

    fn advice(&self, class: Class, origin: &str) -> Option<String> {
        let cure = match (class, origin.split_once('#')) {
            (Class::Unknown, Some((specifier, _))) if specifier.starts_with("./") || specifier.starts_with("../") => {
                format!("make `{specifier}` readable")
            }
            (Class::Unknown, Some((specifier, _))) if self.linker.modules.is_not_found(specifier) => {
                format!("install `{specifier}`")
            }
            (Class::Unknown, _) if origin.ends_with("that nothing implements") => {
                return Some("implement its type in the project, or take it as an argument".to_owned());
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

    fn ruled(&self, subjects: &Subjects, packages: &[String]) -> Vec<Ruled> {
        claims::ruled(&self.linker, subjects, packages)
    }

    fn allowing<'a>(&'a self, allowances: &'a Allowances) -> Option<Box<dyn Program + 'a>> {
        Some(Box::new(Rewritten::new(self, |function| runtime::body_for_rules(&self.linker, function, allowances))))
    }

    fn bundler_hints(&self) -> Hints {
        claims::hints(self)
    }

    fn discarded(&self) -> Vec<Discarded> {
        claims::discarded(self)
    }

    fn suggest(&self, facts: &[Holds]) -> Vec<Suggestion> {
        claims::suggest(self, facts)
    }
}
