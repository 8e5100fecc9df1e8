//! What the models cannot tell for themselves about an unpredictable order: that of a hash table, or of threads.

use purity_ir::{KnownValue, Name};

use super::Modeller;
use crate::classfile::{Member, MethodRef};
use crate::functions::{object_method, pseudo};
use crate::lower::zero;
use crate::names::{ENUM, OBJECT};
use crate::types::Type;

impl Modeller<'_> {
    /// Whether `<place>` or `<races>` applies to an object of exactly this type.
    pub(crate) fn needs_hook(&self, ty: Type, hook: &Member) -> bool {
        if &*hook.name == "<place>" { self.hashes_by_identity(ty) } else { ty.tag.is_some() || self.keeps_state(ty) }
    }

    pub(crate) fn hashes_by_identity(&self, ty: Type) -> bool {
        let found = self.jvm.classes.resolve(ty.class, object_method("hashCode", "()I").member);
        found.is_none_or(|found| [*OBJECT, *ENUM].contains(&found.class.name))
    }

    /// Whether calling a function object changes it, or what it has captured.
    fn keeps_state(&self, ty: Type) -> bool {
        if ty.site.is_some() {
            return self
                .jvm
                .dispatcher()
                .implementation(ty, pseudo("<call>"))
                .is_some_and(|body| self.jvm.facts().changes_its_receiver(body));
        }
        let interfaces = self.jvm.classes.lineage(ty.class).filter(|class| self.jvm.dispatcher().is_functional(class));
        let methods = interfaces.filter_map(|class| self.jvm.dispatcher().functional_method(class.name));
        methods
            .filter_map(|it| self.jvm.dispatcher().implementation(ty, it.reference()))
            .any(|body| self.jvm.facts().changes_its_receiver(body))
    }

    /// The model of a method that makes a parallel stream unless its last argument is `false`.
    pub(crate) fn parallel_model(&self, method: MethodRef, known_values: &[KnownValue]) -> Option<Name> {
        if &*method.class != "java.util.stream.StreamSupport" {
            return None;
        }
        self.tagged_model(method, "parallel", true).filter(|_| known_values.last() != Some(&zero()))
    }
}
