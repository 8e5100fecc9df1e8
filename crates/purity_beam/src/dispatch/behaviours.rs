//! Calls on a computed module, which are traced by the name of the callback.

use std::collections::BTreeSet;

use purity_ir::{Name, Target};

use super::index::Exporter;
use super::{Doubt, Glue, Selector};
use crate::Beam;
use crate::library::Tier;
use crate::names::{Mfa, module_label};
use crate::unit::Unit;

/// Elixir's behaviours that come with one implementation, which most programs never replace.
const STANDARD: [(&str, &str); 2] = [
    ("Elixir.Calendar", "Elixir.Calendar.ISO"),
    ("Elixir.Calendar.TimeZoneDatabase", "Elixir.Calendar.UTCOnlyTimeZoneDatabase"),
];

const STRUCTS_ARE_KNOWN: &str = "a struct whose module is called is one of those that the project defines";

fn standard_of(behaviour: &Unit) -> Option<Name> {
    STANDARD.iter().find(|it| it.0 == &*behaviour.name).map(|it| Name::new(it.1))
}

/// What ties a call on a computed module to a behaviour, beside the name of the callback.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    /// The project makes the call, so its own behaviours may be meant.
    Project,
    /// A library makes it, so those of libraries may be.
    Library,
    /// The module's name was made from text, or was not followed. It may be any module at all.
    None,
}

impl Tie {
    fn holds_for(self, behaviour: &Unit) -> bool {
        match self {
            Self::Project => behaviour.tier <= Tier::Sibling,
            Self::Library => behaviour.tier == Tier::Dependency || standard_of(behaviour).is_some(),
            Self::None => false,
        }
    }
}

impl Beam {
    /// Each behaviour that has such a callback, with the callback's arity.
    fn behaviours_with(&self, name: &str, arity: Option<u32>) -> Vec<(&Unit, u32)> {
        let index = self.index();
        let names = self.behaviours.get_or_init(|| {
            let defined = index.exporters("behaviour_info", Some(1)).map(|(_, module)| index.modules[module].name);
            let declared = index.modules.iter().flat_map(|module| module.declares.iter().copied());
            let has_elixir = index.is_exported("__info__", Some(1));
            let standard = STANDARD.iter().filter(|_| has_elixir).map(|(behaviour, _)| Name::new(behaviour));
            defined.chain(declared).chain(standard).collect()
        });
        let behaviours = names.iter().filter_map(|name| self.library.unit(name));
        let callbacks = behaviours.flat_map(|unit| unit.callbacks().iter().map(move |callback| (unit, callback)));
        let named = callbacks.filter(|(_, it)| it.name == name && arity.is_none_or(|arity| arity == it.arity));
        named.map(|(unit, callback)| (unit, callback.arity)).collect()
    }

    /// The modules, up to a tier, that implement one callback of a behaviour.
    fn implementers(&self, behaviour: &Unit, name: &str, arity: u32, last_tier: Tier) -> Vec<Name> {
        let index = self.index();
        let found = index.exporters(name, Some(arity)).filter_map(|(_, at)| {
            let module = &index.modules[at];
            let fits = || {
                behaviour.tier != Tier::Platform
                    && module.name != behaviour.name
                    && index.fits(at, behaviour.callbacks())
            };
            let implements = || {
                module.declares.contains(&behaviour.name) || fits() || self.may_stand_in(module.name, &behaviour.name)
            };
            (module.tier <= last_tier && implements()).then_some(module.name)
        });
        found.chain(standard_of(behaviour)).chain(index.unreadable.iter().copied()).collect()
    }

    /// Elixir takes any module for a calendar, however few of the callbacks it has.
    pub(super) fn may_stand_in(&self, module: Name, behaviour: &str) -> bool {
        STANDARD.iter().any(|it| it.0 == behaviour) && self.module_values().contains(&module)
    }

    /// The implementations of the project's behaviours that `module.name` can call.
    pub(crate) fn implementers_by_dot(&self, name: &str) -> Vec<Name> {
        let own = self.behaviours_with(name, Some(0)).into_iter().filter(|(unit, _)| unit.tier <= Tier::Sibling);
        own.flat_map(|(behaviour, _)| self.implementers(behaviour, name, 0, Tier::Dependency)).collect()
    }

    /// The functions of that name in the modules that the project has, or uses as values.
    pub(super) fn namesakes(&self, name: &str, arity: Option<u32>) -> Vec<Target> {
        let index = self.index();
        let exporters = index.exporters(name, arity).map(|(_, at)| &index.modules[at]);
        let own = exporters.filter(|module| module.tier <= Tier::Sibling).map(|module| module.name);
        let modules = own.chain(self.borrowed_modules());
        modules.flat_map(|module| self.functions_of(&module, name, arity, Doubt::Field)).collect()
    }

    /// Everything that `Module:name(...)` can reach, when nothing shows which module it is.
    pub(super) fn callbacks_named(&self, name: &str, arity: Option<u32>, tie: Tie) -> Vec<Target> {
        let contract = self.contract_for(name, arity);
        let last_tier = if contract.is_some() { Tier::Sibling } else { Tier::Platform };
        let (mut functions, mut notes) = (BTreeSet::new(), Vec::new());
        for (behaviour, arity) in self.behaviours_with(name, arity) {
            let modules = self.implementers(behaviour, name, arity, last_tier);
            let implementations: Vec<_> = modules.iter().map(|module| Mfa { module, name, arity }.intern()).collect();
            let is_callback = |selector: Selector| {
                matches!(selector, Selector::Remote { name, doubt: Doubt::Search(_), .. }
                    if behaviour.callbacks().iter().any(|callback| callback.name == name))
            };
            if tie.holds_for(behaviour) && !implementations.iter().all(|&it| self.forwards(it, is_callback)) {
                let label = module_label(&behaviour.name);
                let sentence = format!("a computed module is one of the implementations of `{label}` that were found");
                notes.push(Glue::Assume(&sentence).target());
            }
            functions.extend(implementations);
        }
        if contract.is_none() && !functions.is_empty() && !self.is_calendars(name, arity, tie) {
            // The name is all that ties the call to a behaviour, so any module that has it may be meant.
            functions.extend(self.namesakes(name, arity).into_iter().map(|target| target.function));
        }
        if let Some(contract) = contract {
            notes = vec![Target::method(contract)];
        } else if notes.is_empty() || self.has_unlisted_implementations(name, arity) {
            let subject = arity.map_or_else(|| name.to_owned(), |arity| format!("{name}/{arity}"));
            notes = vec![Glue::Lost(&format!("<module>:{subject}")).target()];
        }
        functions.into_iter().map(Target::function).chain(notes).collect()
    }

    /// What a call on the module of a struct reaches, if only structs have such a function.
    pub(super) fn struct_functions(&self, name: &str, arity: Option<u32>) -> Option<Vec<Target>> {
        let index = self.index();
        let exporters: Vec<_> = index.exporters(name, arity).map(|(arity, at)| (&index.modules[at], arity)).collect();
        let is_closed = !exporters.is_empty()
            && index.unreadable.is_empty()
            && !name.starts_with("__struct__")
            && self.contract_for(name, arity).is_none()
            && exporters.iter().all(|(module, _)| module.is_struct && module.tier <= Tier::Sibling);
        let target =
            |&(module, arity): &(&Exporter, u32)| Target::function(Mfa { module: &module.name, name, arity }.intern());
        is_closed.then(|| exporters.iter().map(target).chain([Glue::Assume(STRUCTS_ARE_KNOWN).target()]).collect())
    }

    /// The model for a function of this name in a module that is not known.
    pub(super) fn contract_for(&self, name: &str, arity: Option<u32>) -> Option<Name> {
        self.knowledge.helper("anyone", &format!("{name}/{}", arity?))
    }

    /// Elixir calls only a calendar by the name of a calendar's callback.
    fn is_calendars(&self, name: &str, arity: Option<u32>, tie: Tie) -> bool {
        self.behaviours_with(name, arity).iter().all(|(unit, _)| standard_of(unit).is_some() && tie.holds_for(unit))
    }

    /// A calendar, or the implementation of a protocol, is never an atom such as `:plain`.
    pub(super) fn takes_no_plain_name(&self, name: &str, arity: Option<u32>, tie: Tie) -> bool {
        let is_protocols = || self.behaviours_with(name, arity).iter().all(|(unit, _)| unit.is_protocol());
        self.is_calendars(name, arity, tie) || tie == Tie::Library && is_protocols()
    }

    /// The platform has implementations of its own behaviours, and they are not searched for.
    fn has_unlisted_implementations(&self, name: &str, arity: Option<u32>) -> bool {
        let behaviours = self.behaviours_with(name, arity);
        behaviours.iter().any(|(unit, _)| unit.tier == Tier::Platform && standard_of(unit).is_none())
    }
}
