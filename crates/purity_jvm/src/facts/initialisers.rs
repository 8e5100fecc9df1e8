//! Private methods that run only while their class is initialised. What they store in statics is constant.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Jvm;
use crate::classfile::{Class, Definition, Step};
use crate::models::Trait;

impl Jvm {
    pub(crate) fn only_initialises(&self, definition: Definition) -> bool {
        let class = definition.class;
        definition.is(AccessFlags::PRIVATE)
            && class.initialiser().is_some()
            && self
                .memos
                .facts
                .initialising
                .get(class.name, || Arc::new(self.initialising(class)))
                .contains(&definition.member().key)
    }

    /// The keys of all such methods.
    fn initialising(&self, class: &'static Class) -> FxHashSet<Name> {
        // `None` stands for a caller that may run at any time.
        let mut callers: FxHashMap<Name, Vec<Option<Name>>> = FxHashMap::default();
        for definition in self.nest_methods(class).iter() {
            let is_constant_body = class.is_enum()
                && definition.member().is_constructor()
                && definition.class.superclass == Some(class.name);
            let caller = if is_constant_body {
                Some("<clinit>".into())
            } else {
                (definition.class.name == class.name).then_some(definition.member().key)
            };
            for (at, step) in definition.steps().iter().enumerate() {
                let (target, caller) = match *step {
                    Step::Invoke(_, target) => (target, caller),
                    Step::InvokeDynamic(site) if let Some(lambda) = self.lambda_at(definition.class.name, site) => {
                        (lambda.target, caller.filter(|_| self.runs_at_once(definition.steps().get(at + 1))))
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
    pub(super) fn runs_at_once(&self, step: Option<&Step>) -> bool {
        matches!(step, Some(Step::Invoke(_, method))
            if method.class.starts_with("java.") && self.library.has_trait(method.member.name, Trait::RunsAtOnce))
    }
}
