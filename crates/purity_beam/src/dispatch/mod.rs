//! Where calls go that a value picks: funs, computed modules and protocols.

mod behaviours;
mod forwarding;
mod glue;
mod index;
mod indirect;
mod protocols;
mod selector;
mod tables;

use purity_ir::{Dispatch, Name, Part, Receiver, Target};

use behaviours::Tie;
pub(crate) use glue::Glue;
pub(crate) use index::Index;
pub(crate) use protocols::Implementation;
use selector::{Doubt, Selector};
pub(crate) use selector::{omission, spell_selector};

use crate::Beam;
use crate::library::Tier;
use crate::names::{Mfa, split_captures};
use crate::types::{COMMON, Sorts, is_plain_atom, is_unknown_name, maybe_modules, named_module};

pub(crate) const DOT_READS_A_FIELD: &str = "`value.name` without parentheses reads a field, and calls no module";
const STRUCT_GIVES_DEFAULTS: &str = "`__struct__` of a computed module has no effects";
const DATA_HOLDS_NO_FUN: &str = "a generator's state, and other data that could hold funs, holds none with effects";

impl Beam {
    pub(crate) fn resolve(&self, receiver: Receiver, selector: Name) -> Dispatch {
        match (Selector::parse(selector.as_str()), receiver) {
            (None, _) => Dispatch::settled([Glue::Lost(&selector).target()]),
            (Some(selector), Receiver::Exact(ty))
                if ty == COMMON.unseen && !matches!(selector, Selector::Remote { .. }) =>
            {
                Dispatch::settled([])
            }
            (Some(Selector::Call { .. } | Selector::Remote { .. }), Receiver::Exact(ty)) if ty == COMMON.any_list => {
                Dispatch::settled([Target::method(Glue::Tail(&selector).name())])
            }
            (Some(Selector::Call { arity, .. }), Receiver::Exact(ty)) => Dispatch::settled(self.call(ty, arity)),
            (Some(Selector::Call { weak, .. }), Receiver::Declared(bound)) => {
                if bound.is_some_and(|bound| !Sorts::of(&bound).meets(Sorts::FUN)) {
                    Dispatch::settled([])
                } else if weak && bound != Some(COMMON.fun) {
                    Dispatch::open([Glue::Assume(DATA_HOLDS_NO_FUN).target()])
                } else {
                    Dispatch::callback([])
                }
            }
            (Some(Selector::Apply { .. }), Receiver::Exact(ty)) if let Some(name) = ty.strip_prefix(':') => {
                Dispatch::settled([Glue::Apply(name.strip_prefix('/').unwrap_or(name)).target()])
            }
            (Some(Selector::Apply { .. }), Receiver::Exact(ty)) if !Sorts::of(&ty).meets(Sorts::ATOM) => {
                Dispatch::settled([])
            }
            (Some(Selector::Apply { weak: true }), Receiver::Declared(_)) => {
                Dispatch::open([Glue::Assume(DATA_HOLDS_NO_FUN).target()])
            }
            (Some(Selector::Apply { .. }), _) => Dispatch::open([Glue::Lost("erlang:apply/3").target()]),
            (Some(Selector::ApplyPlain), _) => self.apply_plain(receiver),
            (Some(Selector::Remote { name, arity, doubt }), _) => self.remote(receiver, name, arity, doubt),
            (Some(Selector::Option(key)), _) => self.option(receiver, key),
            (Some(Selector::Entry(table)), _) => Self::entry(receiver, table),
            (Some(Selector::Collect), _) => self.collect(receiver),
            (Some(Selector::Each), _) => self.each(receiver),
            (Some(Selector::Protocol { function, own }), _) => self.protocol(receiver, selector, function, own),
            (Some(Selector::Tagged(inner)), _) => self.tagged(receiver, inner),
            (Some(Selector::Retagged(inner)), _) => self.retagged(receiver, inner),
            (Some(Selector::Improper(inner)), _) => self.improper(receiver, selector, inner),
        }
    }

    /// The funs that the project keeps in a field, where that is called.
    pub(crate) fn kept_in(&self, part: Part<'_>, selector: Name) -> Vec<Target> {
        let (Some(Selector::Call { arity, weak }), Some(function)) =
            (Selector::parse(selector.as_str()), Mfa::parse(split_captures(part.function.as_str()).0))
        else {
            return Vec::new();
        };
        let Some(unit) = self.library.unit(function.module).filter(|it| it.tier <= Tier::Sibling) else {
            return Vec::new();
        };
        let kept = self.kept_funs(unit, function.intern(), part.path);
        if !kept.is_cut_short {
            return kept.funs.iter().filter_map(|&ty| self.call(ty, arity)).collect();
        }
        // A search that wide has mixed unrelated funs, so it names none of them.
        let is_data = weak || kept.is_nested && kept.funs.is_empty();
        let rest = if is_data {
            Glue::Assume(DATA_HOLDS_NO_FUN)
        } else {
            Glue::Lost("a fun in a field that is filled from too many places")
        };
        vec![rest.target()]
    }

    /// Whether a send in a model can reach anything at all. Leaving out the rest saves following their receivers.
    pub(crate) fn can_reach(&self, selector: Name) -> bool {
        match Selector::parse(selector.as_str()) {
            Some(Selector::Protocol { function, own: true }) => self.has_own_implementations(function.module),
            Some(Selector::Remote { name, arity, doubt: Doubt::Struct }) => self.index().is_exported(name, arity),
            _ => true,
        }
    }

    /// Whether `value.name`, in code of this tier, could call a function of any module that can be a value.
    pub(crate) fn may_be_called_by_dot(&self, name: &str, tier: Tier) -> bool {
        self.index().is_exported(name, Some(0))
            || self.borrowed_nullary().contains(name)
            || tier != Tier::Platform && self.is_nameable(name)
    }

    fn apply_plain(&self, module: Receiver) -> Dispatch {
        let lost = Glue::Lost("erlang:apply/3").target();
        let Receiver::Exact(ty) = module else { return Dispatch::open([lost]) };
        let Some(unit) = named_module(ty).and_then(|module| self.library.unit(module)) else {
            return Dispatch::settled((is_unknown_name(ty) || named_module(ty).is_some()).then_some(lost));
        };
        let plain = unit.module.interface.exports().filter(|(name, _)| is_plain_atom(name));
        Dispatch::settled(plain.map(|(name, arity)| Target::function(Mfa { module: &unit.name, name, arity }.intern())))
    }

    /// An item of a list of options gives its value, unless it is seen to have another key.
    fn option(&self, item: Receiver, key: &str) -> Dispatch {
        let value = self.knowledge.helper("pair", "value").map(Target::method);
        match item {
            Receiver::Exact(ty) => Dispatch::settled(value.filter(|_| ty == COMMON.tuple || ty == self.pair_type(key))),
            Receiver::Declared(_) => Dispatch::open(value),
        }
    }

    /// The type of `{key, value}` in a list. Keys that no model asks for share one.
    pub(crate) fn pair_type(&self, key: &str) -> Name {
        if self.knowledge.is_option(key) { format!("pair.{key}").into() } else { COMMON.pair }
    }

    fn call(&self, ty: Name, arity: Option<u32>) -> Option<Target> {
        let Some(entry) = ty.strip_prefix('&') else {
            let owner = if ty.starts_with("stream") { "stream" } else { &ty };
            return self.knowledge.helper(owner, "call").map(Target::method);
        };
        let (function, captures) = split_captures(entry);
        let passed = Mfa::parse(function).and_then(|function| function.arity.checked_sub(captures));
        let fits = arity.is_none() || passed.is_none() || arity == passed;
        fits.then(|| Target { function: entry.into(), takes_receiver: captures > 0 })
    }

    fn remote(&self, receiver: Receiver, name: &str, arity: Option<u32>, doubt: Doubt) -> Dispatch {
        match receiver {
            Receiver::Exact(ty) if let Some(module) = named_module(ty) => {
                Dispatch::settled(self.functions_of(module, name, arity, doubt))
            }
            Receiver::Exact(ty) if !is_unknown_name(ty) => Dispatch::settled([]),
            // The opaque value beside it goes by the same contract, and guards can narrow that one.
            Receiver::Exact(ty) if ty == COMMON.unseen && self.contract_for(name, arity).is_some() => {
                Dispatch::settled([])
            }
            Receiver::Declared(Some(bound)) if !Sorts::of(&bound).meets(Sorts::ATOM) => Dispatch::settled([]),
            Receiver::Declared(_) if doubt == Doubt::Callback => Dispatch::callback([]),
            Receiver::Declared(Some(tag))
                if tag == COMMON.module
                    && matches!(doubt, Doubt::Search(_) | Doubt::Field)
                    && let Some(targets) = self.struct_functions(name, arity) =>
            {
                Dispatch::open(targets)
            }
            _ => Dispatch::open(match (doubt, receiver) {
                (Doubt::Field, _) => self.dot(receiver, name),
                (Doubt::Struct, _) => self.index().struct_callbacks(name, arity),
                (Doubt::Search(tie), Receiver::Declared(_)) => self.callbacks_named(name, arity, tie),
                (Doubt::Search(tie), Receiver::Exact(ty))
                    if (ty == COMMON.name || ty == COMMON.names) && self.takes_no_plain_name(name, arity, tie) =>
                {
                    self.callbacks_named(name, arity, tie)
                }
                _ => self.callbacks_named(name, arity, Tie::None),
            }),
        }
    }

    /// `value.name`, where the value is not one known module.
    fn dot(&self, value: Receiver, name: &str) -> Vec<Target> {
        let mut targets = match value {
            Receiver::Exact(ty) if ty == COMMON.module => return self.callbacks_named(name, Some(0), Tie::None),
            _ if name == "__struct__" => return vec![Glue::Assume(STRUCT_GIVES_DEFAULTS).target()],
            Receiver::Declared(Some(ty)) if ty == COMMON.module => {
                return self.callbacks_named(name, Some(0), Tie::Project);
            }
            Receiver::Exact(ty) if ty == COMMON.unseen => {
                let lost = self.is_nameable(name).then(|| Glue::Lost(&format!("<module>:{name}/0")).target());
                self.namesakes(name, Some(0)).into_iter().chain(lost).collect()
            }
            Receiver::Declared(Some(ty)) if ty == COMMON.atom => self.namesakes(name, Some(0)),
            Receiver::Declared(Some(ty)) => {
                maybe_modules(ty).flat_map(|module| self.functions_of(module, name, Some(0), Doubt::Field)).collect()
            }
            _ => Vec::new(),
        };
        targets.push(Glue::Assume(DOT_READS_A_FIELD).target());
        targets
    }

    /// A function that a readable module lacks cannot run, and one of a missing module is unknown.
    fn functions_of(&self, module: &str, name: &str, arity: Option<u32>, doubt: Doubt) -> Vec<Target> {
        let target = |arity| Target::function(Mfa { module, name, arity }.intern());
        match (self.library.unit(module), arity) {
            (Some(unit), _) if doubt == Doubt::Struct && !unit.module.interface.has_export("__struct__", 0) => {
                Vec::new()
            }
            (Some(unit), _) => {
                let exports = unit.module.interface.exports();
                let matching = exports.filter(|export| export.0 == name && arity.is_none_or(|arity| arity == export.1));
                matching.map(|(_, arity)| target(arity)).collect()
            }
            (None, _) if doubt == Doubt::Field && !module.starts_with("Elixir.") => Vec::new(),
            (None, Some(arity)) => vec![target(arity)],
            (None, None) => vec![Glue::Lost(&format!("{module}:{name}")).target()],
        }
    }
}
