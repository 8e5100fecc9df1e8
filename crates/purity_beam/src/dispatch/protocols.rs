//! Elixir's protocols. An implementation is found by its name, which is `PROTOCOL.TYPE`.

use std::sync::Arc;

use purity_ir::{Certainty, Dispatch, Name, Receiver, Target};

use super::Glue;
use crate::Beam;
use crate::library::Tier;
use crate::names::{Mfa, module_label};
use crate::types::{COMMON, Sorts};

const ENUMERABLE: &str = "Elixir.Enumerable";

/// Dependencies' implementations of these count by contract, or one database stream would taint every loop.
pub(super) const COLLECTIONS: [&str; 2] = [ENUMERABLE, "Elixir.Collectable"];

pub(crate) struct Implementation {
    module: Name,
    sorts: Sorts,
    /// `Platform` for those that come with one of Elixir's own protocols, even when Elixir is the project.
    tier: Tier,
}

impl Beam {
    pub(crate) fn is_protocol_function(&self, function: Mfa) -> bool {
        if !function.module.starts_with("Elixir.") || function.arity == 0 {
            return false;
        }
        self.contract(function).is_some()
            || self.library.unit(function.module).is_some_and(|unit| {
                let declared = unit.is_protocol().then(|| unit.callbacks());
                declared.is_some_and(|callbacks| {
                    function.name.starts_with("impl_for")
                        || callbacks.iter().any(|it| it.name == function.name && it.arity == function.arity)
                })
            })
    }

    fn contract(&self, function: Mfa) -> Option<Name> {
        self.knowledge.helper("contract", &function.to_string())
    }

    fn implementations(&self, protocol: &str) -> Arc<[Implementation]> {
        self.protocols.get(protocol.into(), || {
            let prefix = format!("{protocol}.");
            let is_elixirs = self.knowledge.helper("contract", protocol).is_some();
            let home = self.library.listing(protocol).map(|listing| listing.folder).filter(|_| is_elixirs);
            let named = self.library.select(|listing| listing.module.starts_with(&prefix));
            let found = named.filter_map(|(beam, listing)| {
                let tier = if Some(listing.folder) == home { Tier::Platform } else { listing.tier };
                // A file that cannot be read stays in, and makes the dispatch unknown.
                let is_other = || self.library.peek(beam, |it| !it.has_export("__impl__", 1)) == Some(true);
                let sorts = sorts_of(&listing.module[prefix.len()..]);
                let module = listing.module.as_str().into();
                (is_elixirs && tier == Tier::Platform || !is_other()).then_some(Implementation { module, sorts, tier })
            });
            found.collect()
        })
    }

    /// Whether numbers, binaries and plain atoms are worth following: only a protocol can tell them apart,
    /// and Elixir's own implementations for them do nothing.
    pub(crate) fn follows_scalars(&self) -> bool {
        *self.follows_scalars.get_or_init(|| {
            let elixir = self.library.listing("Elixir.Kernel").map(|listing| listing.folder);
            let mut outside =
                self.library.select(|listing| listing.tier != Tier::Platform && Some(listing.folder) != elixir);
            outside.any(|(_, listing)| {
                listing.module.rsplit_once('.').is_some_and(|(_, ty)| sorts_of(ty).meets(Sorts::SCALAR))
            })
        })
    }

    /// Whether running through a value of this type, or filling it, may do more than the contract says.
    pub(crate) fn may_act_as_collection(&self, ty: Name) -> bool {
        let Some(module) = ty.strip_prefix('%').map(module_label) else {
            return ty.starts_with("stream") || &*ty == "fun.captured";
        };
        let is_dependencys = |protocol: &&str| {
            self.library
                .listing(&format!("{protocol}.{module}"))
                .is_some_and(|listing| listing.tier == Tier::Dependency)
        };
        module.ends_with("Stream") || COLLECTIONS.iter().any(is_dependencys)
    }

    pub(super) fn has_own_implementations(&self, protocol: &str) -> bool {
        self.implementations(protocol).iter().any(|it| it.tier != Tier::Platform)
    }

    pub(super) fn protocol(&self, receiver: Receiver, selector: Name, function: Mfa, own: bool) -> Dispatch {
        let (Receiver::Exact(ty) | Receiver::Declared(Some(ty))) = receiver else {
            return self.any_implementation(Sorts::ANY, function, own);
        };
        let sorts = Sorts::of(&ty);
        let is_exact = matches!(receiver, Receiver::Exact(_));
        let mut chosen = match ty.strip_prefix('%') {
            Some(module) => self.implementation_for(module_label(module), function),
            None if !is_exact && sorts.meets(Sorts::STRUCT) => return self.any_implementation(sorts, function, own),
            None if !is_exact && function.module == ENUMERABLE && !own => {
                return self.any_implementation(sorts, function, own);
            }
            None if ty.starts_with("stream") && function.module == ENUMERABLE => {
                return Dispatch::settled(self.contract(function).filter(|_| !own).map(Target::method));
            }
            None => {
                let types = Sorts::BUILT_IN.iter().filter(|(_, sort)| sorts.meets(*sort)).map(|(name, _)| *name);
                let types = types.chain(ty.starts_with("stream").then_some("Stream"));
                types.flat_map(|ty| self.implementation_for(ty, function)).collect()
            }
        };
        if own {
            let implementations = self.implementations(function.module);
            let is_own =
                |module: Name| implementations.iter().any(|it| it.module == module && it.tier != Tier::Platform);
            chosen.retain(|&module| is_own(module));
        }
        chosen.sort();
        chosen.dedup();
        let mut targets: Vec<_> = chosen.into_iter().filter_map(|module| self.target_in(module, function)).collect();
        let further: &[_] = match ty.as_str() {
            "struct" => &[Glue::Untag(&selector)],
            "map+" => &[Glue::Untag(&selector), Glue::Retag(&selector)],
            "list+" => &[Glue::Tail(&format!("tail~{selector}"))],
            _ => &[],
        };
        targets.extend(further.iter().map(|glue| Target::method(glue.name())));
        Dispatch::settled(targets)
    }

    /// The module that serves a type. It may be missing, where the protocol or the struct is.
    fn implementation_for(&self, ty: &str, function: Mfa) -> Vec<Name> {
        let module = format!("{}.{ty}", function.module);
        let is_built_in = Sorts::BUILT_IN.iter().any(|(name, _)| *name == ty);
        let is_missing = !self.library.contains(function.module)
            || !is_built_in && !self.library.contains(&format!("Elixir.{ty}")) && !self.library.contains(ty);
        if is_missing || self.library.contains(&module) {
            return vec![module.into()];
        }
        let attributes = self.library.unit(function.module).and_then(|unit| unit.module.interface.attributes());
        let setting = attributes.as_ref().and_then(|it| it.get("__protocol__")?.get("fallback_to_any")?.atom());
        let any = format!("{}.Any", function.module);
        Vec::from_iter((setting != Some("false") && self.library.contains(&any)).then(|| any.into()))
    }

    /// A derived implementation may leave its functions to the one for `Any`.
    fn target_in(&self, module: Name, function: Mfa) -> Option<Target> {
        if function.name.starts_with("impl_for") {
            let callback = self.library.unit(function.module).and_then(|unit| unit.callbacks().first());
            let served =
                callback.and_then(|it| self.target_in(module, Mfa { name: &it.name, arity: it.arity, ..function }));
            let module = served.and_then(|it| Mfa::parse(it.function.as_str())).map_or(module.as_str(), |it| it.module);
            return Some(Target::method(Glue::Module(module).name()));
        }
        let Mfa { name, arity, .. } = function;
        let exports = |module| self.library.unit(module).map(|unit| unit.module.interface.has_export(name, arity));
        let any = format!("{}.Any", function.module);
        let module = if exports(&module) == Some(false) { exports(&any)?.then_some(&*any)? } else { &module };
        Some(Target::method(Mfa { module, name, arity }.intern()))
    }

    fn any_implementation(&self, sorts: Sorts, function: Mfa, own: bool) -> Dispatch {
        let contract = self.contract(function);
        let last_tier = match contract {
            None if !own => Tier::Platform,
            _ if COLLECTIONS.contains(&function.module) || function.module == "Elixir.Inspect" => Tier::Sibling,
            _ => Tier::Dependency,
        };
        let implementations = self.implementations(function.module);
        let reached = implementations.iter().filter(|it| it.tier <= last_tier && it.sorts.meets(sorts));
        let mut targets: Vec<_> = reached.filter_map(|it| self.target_in(it.module, function)).collect();
        if !own {
            let mut functions = implementations.iter().filter_map(|it| self.target_in(it.module, function));
            let mut only_forward = || functions.all(|it| self.forwards_in_protocol(it.function, function.module));
            let lost = || only_forward().then(|| Glue::Lost(&function.label()).name());
            targets.extend(contract.or_else(lost).map(Target::method));
        }
        // Elixir's own ways of making text count by contract, so only other implementations are worth waiting for.
        let is_settled =
            function.module.ends_with(".Chars") && contract.is_some() && !self.has_own_implementations(function.module);
        Dispatch {
            targets,
            heirs: Vec::new(),
            certainty: if is_settled { Certainty::Settled } else { Certainty::Open },
        }
    }

    /// Going by contract in one step spares callers a collector, which they could take for a fun of their own caller's.
    pub(super) fn collect(&self, receiver: Receiver) -> Dispatch {
        let helper = |owner| self.knowledge.helper(owner, "collect").map(Target::method);
        match receiver {
            Receiver::Declared(bound) if bound.is_none_or(|ty| !ty.starts_with('%')) => {
                Dispatch::open(helper("contract"))
            }
            _ => Dispatch::settled(helper("collector")),
        }
    }

    pub(super) fn each(&self, receiver: Receiver) -> Dispatch {
        let helper = |owner: &str| self.knowledge.helper(owner, "each").map(Target::method);
        let implementations = self.implementations(ENUMERABLE);
        let is_served =
            |sorts: Sorts, last_tier| implementations.iter().any(|it| it.tier <= last_tier && it.sorts.meets(sorts));
        match receiver {
            Receiver::Declared(Some(ty)) if ty == COMMON.list => Dispatch::settled(helper(&ty)),
            Receiver::Exact(ty) | Receiver::Declared(Some(ty)) if ty.starts_with('%') => {
                Dispatch::settled(helper(&ty).or_else(|| helper("reducing")))
            }
            Receiver::Declared(Some(ty)) if ty == COMMON.fun => Dispatch::open(helper("contract")),
            Receiver::Declared(bound) => {
                let sorts = bound.map_or(Sorts::ANY, |bound| Sorts::of(&bound));
                let own = helper("reducing").filter(|_| is_served(sorts, Tier::Sibling));
                Dispatch::open(helper("contract").into_iter().chain(own))
            }
            Receiver::Exact(ty) => {
                let (sorts, modelled) = (Sorts::of(&ty), helper(&ty));
                let reduces = match modelled {
                    Some(_) => (ty == COMMON.data || ty == COMMON.names) && is_served(sorts, Tier::Dependency),
                    None => sorts.meets(Sorts::FUN) || is_served(sorts, Tier::Dependency),
                };
                Dispatch::settled(modelled.into_iter().chain(helper("reducing").filter(|_| reduces)))
            }
        }
    }
}

/// What the last part of an implementation's name says that it serves.
fn sorts_of(ty: &str) -> Sorts {
    let built_in = Sorts::BUILT_IN.iter().find(|(name, _)| *name == ty).map(|&(_, sorts)| sorts);
    built_in.unwrap_or(if ty == "Any" { Sorts::ANY } else { Sorts::STRUCT })
}
