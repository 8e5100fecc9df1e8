//! Calls on a computed module, which are traced by the name of the callback.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use purity_ir::{Name, Target};
use rustc_hash::FxHashMap;

use super::Glue;
use crate::Beam;
use crate::format::{Interface, Term};
use crate::library::Tier;
use crate::names::{Mfa, module_label};
use crate::unit::{Callback, Unit};

/// Elixir's behaviours that come with one implementation, which most programs never replace.
const STANDARD: [(&str, &str); 2] = [
    ("Elixir.Calendar", "Elixir.Calendar.ISO"),
    ("Elixir.Calendar.TimeZoneDatabase", "Elixir.Calendar.UTCOnlyTimeZoneDatabase"),
];

/// What the project and its dependencies export.
#[derive(Default)]
pub(crate) struct Index {
    modules: Vec<Exporter>,
    /// For each name, the arity and the index of the module.
    exports: FxHashMap<Box<str>, Vec<(u32, usize)>>,
    /// Any of these might implement anything.
    unreadable: Vec<Name>,
    behaviours: OnceLock<Vec<Name>>,
}

struct Exporter {
    name: Name,
    tier: Tier,
    is_struct: bool,
    declares: Vec<Name>,
}

impl Index {
    fn add(&mut self, interface: &Interface, tier: Tier) {
        for (name, arity) in interface.exports() {
            let export = (arity, self.modules.len());
            match self.exports.get_mut(name) {
                Some(exporters) => exporters.push(export),
                None => drop(self.exports.insert(name.into(), vec![export])),
            }
        }
        let attributes = interface.attributes();
        let lists = attributes.iter().flat_map(|it| it.values("behaviour").chain(it.values("behavior")));
        let declares = lists.flat_map(Term::list).filter_map(Term::atom).map(Name::new).collect();
        let is_struct = interface.has_export("__struct__", 0);
        self.modules.push(Exporter { name: interface.name().into(), tier, is_struct, declares });
    }

    fn exporters(&self, name: &str, arity: Option<u32>) -> impl Iterator<Item = (u32, usize)> {
        let exporters = self.exports.get(name).into_iter().flatten().copied();
        exporters.filter(move |export| arity.is_none_or(|arity| arity == export.0))
    }

    fn has(&self, module: usize, name: &str, arity: u32) -> bool {
        let Some(exporters) = self.exports.get(name) else { return false };
        let from = exporters.partition_point(|export| export.1 < module);
        exporters[from..].iter().take_while(|export| export.1 == module).any(|export| export.0 == arity)
    }

    pub(super) fn is_exported(&self, name: &str, arity: Option<u32>) -> bool {
        self.exporters(name, arity).next().is_some()
    }

    /// `Access` and `Exception` call the module of a struct. Dependencies' structs count by contract.
    pub(super) fn struct_callbacks(&self, name: &str, arity: Option<u32>) -> Vec<Target> {
        let sibling = if name == "message" { ("exception", 1) } else { ("get_and_update", 3) };
        let target = |(arity, index): (u32, usize)| {
            let module = &self.modules[index];
            let implements = self.has(index, sibling.0, sibling.1) || module.declares.contains(&"Elixir.Access".into());
            (module.is_struct && implements && module.tier <= Tier::Sibling)
                .then(|| Target::function(Mfa { module: &module.name, name, arity }.intern()))
        };
        self.exporters(name, arity).filter_map(target).collect()
    }

    /// A module needs no declaration to implement a behaviour, and a stripped file has none.
    fn fits(&self, module: usize, callbacks: &[Callback]) -> bool {
        callbacks.iter().all(|callback| callback.optional || self.has(module, &callback.name, callback.arity))
    }
}

impl Beam {
    pub(super) fn index(&self) -> &Index {
        // Not in parallel: a worker that waited here could be handed a task that needs the index too.
        self.index.get_or_init(|| {
            let mut index = Index::default();
            let elixir = self.library.listing("Elixir.Kernel").map(|listing| listing.folder);
            for (beam, listing) in self.library.select(|listing| listing.tier != Tier::Platform) {
                let tier = if Some(listing.folder) == elixir { Tier::Platform } else { listing.tier };
                if self.library.peek(beam, |interface| index.add(interface, tier)).is_none() {
                    index.unreadable.push(listing.module.as_str().into());
                }
            }
            index
        })
    }

    fn behaviours(&self) -> impl Iterator<Item = &Unit> {
        let index = self.index();
        let names = index.behaviours.get_or_init(|| {
            let defined = index.exporters("behaviour_info", Some(1)).map(|(_, module)| index.modules[module].name);
            let declared = index.modules.iter().flat_map(|module| module.declares.iter().copied());
            let has_elixir = index.is_exported("__info__", Some(1));
            let standard = STANDARD.iter().filter(|_| has_elixir).map(|(behaviour, _)| Name::new(behaviour));
            Vec::from_iter(defined.chain(declared).chain(standard).collect::<BTreeSet<_>>())
        });
        names.iter().filter_map(|name| self.library.unit(name))
    }

    /// Everything that `Module:name(...)` can reach, when nothing is known of `Module`.
    pub(super) fn callbacks_named(&self, name: &str, arity: Option<u32>) -> Vec<Target> {
        let index = self.index();
        let subject = arity.map_or_else(|| name.to_owned(), |arity| format!("{name}/{arity}"));
        let contract = self.knowledge.helper("anyone", &subject);
        let (mut functions, mut notes) = (BTreeSet::new(), Vec::new());
        let mut is_open = false;
        for behaviour in self.behaviours() {
            let named = |it: &&Callback| it.name == name && arity.is_none_or(|arity| arity == it.arity);
            for &Callback { arity, .. } in behaviour.callbacks().iter().filter(named) {
                let standard = STANDARD.iter().find(|it| it.0 == &*behaviour.name).map(|it| Name::new(it.1));
                let is_platforms = behaviour.tier == Tier::Platform;
                let implementers = index.exporters(name, Some(arity)).filter_map(|(_, at)| {
                    let module = &index.modules[at];
                    let fits =
                        || !is_platforms && module.name != behaviour.name && index.fits(at, behaviour.callbacks());
                    let is_contracted = module.tier == Tier::Platform && contract.is_some();
                    (!is_contracted && (module.declares.contains(&behaviour.name) || fits())).then_some(module.name)
                });
                let modules = implementers.chain(standard).chain(index.unreadable.iter().copied());
                functions.extend(modules.map(|module| Mfa { module: &module, name, arity }.intern()));
                let label = module_label(&behaviour.name);
                let sentence = format!("a computed module is one of the implementations of `{label}` that were found");
                notes.push(Glue::Assume(&sentence).target());
                // The platform has implementations too, and they are not searched for.
                is_open |= is_platforms && standard.is_none();
            }
        }
        if let Some(contract) = contract {
            notes = vec![Target::method(contract)];
        } else if is_open || functions.is_empty() {
            notes = vec![Glue::Lost(&format!("<module>:{subject}")).target()];
        } else {
            // The name is all that ties the call to a behaviour, so any of the project's modules that has it may be meant.
            let own = index
                .exporters(name, arity)
                .map(|(arity, at)| (arity, &index.modules[at]))
                .filter(|(_, it)| it.tier <= Tier::Sibling);
            functions.extend(own.map(|(arity, module)| Mfa { module: &module.name, name, arity }.intern()));
        }
        functions.into_iter().map(Target::function).chain(notes).collect()
    }
}
