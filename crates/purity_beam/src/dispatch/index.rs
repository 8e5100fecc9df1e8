//! What the project and its dependencies export, declare and call.

use std::collections::BTreeSet;

use purity_ir::{Name, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Beam;
use crate::format::{Interface, Operand, Term};
use crate::library::Tier;
use crate::names::Mfa;
use crate::unit::Callback;

#[derive(Default)]
pub(crate) struct Index {
    pub(super) modules: Vec<Exporter>,
    /// For each name, the arity and the index of the module.
    exports: FxHashMap<Box<str>, Vec<(u32, usize)>>,
    /// Any of these might implement anything.
    pub(super) unreadable: Vec<Name>,
    /// The functions that change a library's setting, and that code outside that library calls.
    called_setters: FxHashSet<Name>,
    /// Some code decodes terms or makes atoms from text, and so can get at a module that it never names.
    makes_names: bool,
}

pub(super) struct Exporter {
    pub name: Name,
    pub tier: Tier,
    pub is_struct: bool,
    pub declares: Vec<Name>,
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

    pub(super) fn exporters(&self, name: &str, arity: Option<u32>) -> impl Iterator<Item = (u32, usize)> {
        let exporters = self.exports.get(name).into_iter().flatten().copied();
        exporters.filter(move |export| arity.is_none_or(|arity| arity == export.0))
    }

    fn has(&self, module: usize, name: &str, arity: u32) -> bool {
        let Some(exporters) = self.exports.get(name) else { return false };
        let from = exporters.partition_point(|export| export.1 < module);
        exporters[from..].iter().take_while(|export| export.1 == module).any(|export| export.0 == arity)
    }

    pub(crate) fn is_called(&self, setter: Name) -> bool {
        self.called_setters.contains(&setter)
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
    pub(super) fn fits(&self, module: usize, callbacks: &[Callback]) -> bool {
        callbacks.iter().all(|callback| callback.optional || self.has(module, &callback.name, callback.arity))
    }
}

fn makes_name(function: Mfa) -> bool {
    matches!(
        (function.module, function.name),
        ("erlang", "binary_to_term" | "binary_to_atom" | "list_to_atom")
            | ("Elixir.String" | "Elixir.List", "to_atom")
            | ("Elixir.Module", "concat")
    )
}

impl Beam {
    pub(crate) fn index(&self) -> &Index {
        // Not in parallel: a worker that waited here could be handed a task that needs the index too.
        self.index.get_or_init(|| {
            let mut index = Index::default();
            let folder_of = |module| self.library.listing(module).map(|listing| listing.folder);
            let (elixir, setters) = (folder_of("Elixir.Kernel"), self.knowledge.all_setters());
            let setters: Vec<_> = setters.iter().filter_map(|setter| Mfa::parse(setter.as_str())).collect();
            for (beam, listing) in self.library.select(|listing| listing.tier != Tier::Platform) {
                let tier = if Some(listing.folder) == elixir { Tier::Platform } else { listing.tier };
                let add = |interface: &Interface| {
                    index.add(interface, tier);
                    index.makes_names |= tier != Tier::Platform && interface.imports().any(makes_name);
                    let called = interface.imports().filter(|import| setters.contains(import));
                    let foreign = called.map(Mfa::intern).filter(|setter| {
                        Mfa::parse(setter.as_str()).is_some_and(|it| folder_of(it.module) != Some(listing.folder))
                    });
                    index.called_setters.extend(foreign);
                };
                if self.library.peek(beam, add).is_none() {
                    index.unreadable.push(listing.module.as_str().into());
                }
            }
            index
        })
    }

    /// The modules that the project uses as values, and so may call by a variable.
    pub(super) fn module_values(&self) -> &BTreeSet<Name> {
        self.module_values.get_or_init(|| {
            let mut modules = BTreeSet::new();
            let mut note = |atom: &str| {
                if self.library.contains(atom) {
                    modules.insert(Name::new(atom));
                }
            };
            for unit in self.library.own() {
                let mut is_used = vec![false; unit.module.interface.atom_count()];
                let is_about_itself = |name| matches!(unit.module.atom(name), "module_info" | "__info__");
                for function in unit.module.functions.iter().filter(|function| !is_about_itself(function.name)) {
                    unit.module.scan(function, |opcode, operands| {
                        for &operand in operands.iter().filter(|_| opcode.can_keep_operands()) {
                            if let Operand::Atom(atom) = operand
                                && !std::mem::replace(&mut is_used[atom as usize], true)
                            {
                                note(unit.module.atom(atom));
                            }
                        }
                    });
                }
                unit.module.for_each_literal_part(|term| term.atom().into_iter().for_each(&mut note));
            }
            modules
        })
    }

    /// Those of them that belong to dependencies and the platform.
    pub(super) fn borrowed_modules(&self) -> impl Iterator<Item = Name> {
        let is_borrowed = |module: &Name| self.library.listing(module).is_some_and(|it| it.tier > Tier::Sibling);
        self.module_values().iter().copied().filter(is_borrowed)
    }

    /// The names of their functions that take no arguments.
    pub(super) fn borrowed_nullary(&self) -> &FxHashSet<String> {
        let beams = || self.borrowed_modules().filter_map(|module| self.library.position(&module));
        self.borrowed_nullary.get_or_init(|| self.nullary(beams()))
    }

    /// Whether a module that is decoded, or whose name is made from text, can have this function of no arguments.
    pub(super) fn is_nameable(&self, name: &str) -> bool {
        let platform = || self.library.select(|listing| listing.tier == Tier::Platform).map(|it| it.0);
        self.index().makes_names
            && (self.index().is_exported(name, Some(0))
                || self.nameable_nullary.get_or_init(|| self.nullary(platform())).contains(name))
    }

    fn nullary(&self, beams: impl Iterator<Item = usize>) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        for beam in beams {
            self.library.peek(beam, |interface| {
                names.extend(interface.exports().filter(|export| export.1 == 0).map(|(name, _)| name.to_owned()));
            });
        }
        names
    }
}
