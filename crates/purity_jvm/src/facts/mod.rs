//! What only a look at a whole class can tell about its fields and private methods.

mod caches;
mod fills;
mod writers;

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use writers::StaticUse;

use crate::Jvm;
use crate::classfile::{Class, Code, Definition, Field, Invoke, Step};
use crate::models::Trait;
use crate::types::{exactly, lambda_type};

#[derive(Default)]
pub(crate) struct Facts {
    /// Final fields that are only ever given a new object of one class, or one lambda.
    exact_fields: FxHashMap<Name, Name>,
    caches: FxHashSet<Name>,
    /// The keys of the private methods that run only while the class is initialised.
    initialising: FxHashSet<Name>,
}

/// A method, decoded.
pub(crate) struct Listing {
    definition: Definition,
    code: Code,
}

fn listings(class: &'static Class) -> impl Iterator<Item = Listing> {
    class.definitions().filter_map(|definition| Some(Listing { definition, code: definition.code()?.ok()? }))
}

impl Jvm {
    fn facts(&self, class: &'static Class) -> Arc<Facts> {
        self.memos.facts.get(class.name, || {
            let host = class.nest_host.unwrap_or(class.name);
            let nest = self
                .memos
                .nests
                .get(host, || Arc::new(self.classes.nest(class).into_iter().flat_map(listings).collect()));
            Arc::new(Facts {
                exact_fields: self.exact_fields(class, &nest),
                caches: caches::find(self, class, &nest),
                initialising: self.initialising(class, &nest),
            })
        })
    }

    pub(crate) fn exact_field_type(&self, class: &'static Class, field: &Field) -> Option<Name> {
        let is_candidate = field.flags.contains(AccessFlags::FINAL) && !field.flags.contains(AccessFlags::SYNTHETIC);
        is_candidate.then(|| self.facts(class).exact_fields.get(&field.name).copied())?
    }

    pub(crate) fn is_harmless_cache(&self, class: &'static Class, field: Name) -> bool {
        class.field(field).is_some_and(caches::is_candidate) && self.facts(class).caches.contains(&field)
    }

    pub(crate) fn only_initialises(&self, definition: Definition) -> bool {
        definition.is(AccessFlags::PRIVATE)
            && definition.class.methods.iter().any(|method| method.member.is_initialiser())
            && self.facts(definition.class).initialising.contains(&definition.member().key)
    }

    /// Whether code in `caller`'s nest, or the map's own class, makes a map whose `get` reorders it.
    pub(crate) fn orders_by_access(&self, caller: &'static Class, map: Name) -> bool {
        let makes_one = |class: &Class| class.pool.refers_to("java.util.LinkedHashMap", "<init>", "(IFZ)V");
        self.classes.nest(caller).into_iter().any(makes_one)
            || !self.classes.is_platform(map) && self.classes.lineage(map).any(makes_one)
    }

    fn exact_fields(&self, class: &'static Class, nest: &[Listing]) -> FxHashMap<Name, Name> {
        let mut types: FxHashMap<Name, Option<Name>> = FxHashMap::default();
        for Listing { code, .. } in nest.iter().filter(|listing| listing.definition.class.name == class.name) {
            let jump_targets = code.jump_targets();
            for (pair, &is_joined) in code.steps.windows(2).zip(&jump_targets[1..]) {
                let Step::PutField(field) = pair[1] else { continue };
                let made = match pair[0] {
                    _ if is_joined => None,
                    Step::Invoke(Invoke::Special, method) if method.member.is_constructor() => {
                        Some(exactly(method.class))
                    }
                    Step::InvokeDynamic(site) => {
                        self.lambda_at(class.name, site).map(|_| lambda_type(class.name, site))
                    }
                    _ => None,
                };
                let known = types.entry(field.name).or_insert(made);
                *known = known.filter(|&known| Some(known) == made && !self.is_value(self.ty(known).class));
            }
        }
        types.into_iter().filter_map(|(field, ty)| Some((field, ty?))).collect()
    }

    fn initialising(&self, class: &'static Class, nest: &[Listing]) -> FxHashSet<Name> {
        // `None` stands for a caller that may run at any time.
        let mut callers: FxHashMap<Name, Vec<Option<Name>>> = FxHashMap::default();
        for Listing { definition, code } in nest {
            let caller = (definition.class.name == class.name).then_some(definition.member().key);
            for (at, step) in code.steps.iter().enumerate() {
                let (target, caller) = match *step {
                    Step::Invoke(_, target) => (target, caller),
                    Step::InvokeDynamic(site) if let Some(lambda) = self.lambda_at(definition.class.name, site) => {
                        (lambda.target, caller.filter(|_| self.runs_at_once(code.steps.get(at + 1))))
                    }
                    _ => continue,
                };
                if target.class == class.name {
                    callers.entry(target.member.key).or_default().push(caller);
                }
            }
        }
        let private = class.definitions().filter(|definition| definition.is(AccessFlags::PRIVATE));
        let mut keys: FxHashSet<Name> =
            private.map(|definition| definition.member().key).filter(|key| callers.contains_key(key)).collect();
        loop {
            let is_early =
                |caller: &Option<Name>| caller.is_some_and(|key| key.starts_with("<clinit>") || keys.contains(&key));
            let kept: FxHashSet<Name> = keys.iter().copied().filter(|key| callers[key].iter().all(is_early)).collect();
            if kept.len() == keys.len() {
                return kept;
            }
            keys = kept;
        }
    }

    /// Whether this step calls the lambda that was just made, and keeps no hold of it.
    fn runs_at_once(&self, step: Option<&Step>) -> bool {
        matches!(step, Some(Step::Invoke(_, method))
            if method.class.starts_with("java.") && self.library.has_trait(method.member.name, Trait::RunsAtOnce))
    }
}
