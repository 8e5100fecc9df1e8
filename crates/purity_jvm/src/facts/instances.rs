//! Enums and singletons, all of whose objects are static state.

use noak::AccessFlags;
use purity_ir::Name;

use super::Facts;
use crate::classfile::{Class, Definition, Origin, Step};

impl Facts<'_> {
    /// Whether the type is an enum or a singleton, so that whatever is done to an object of it is done to a static.
    pub(crate) fn has_only_static_instances(&self, ty: Name) -> bool {
        let Some(class) = self.jvm.classes.get(ty).filter(|class| class.origin != Origin::Platform) else {
            return false;
        };
        let of_constant = class.superclass.filter(|_| class.is_enum() && class.is_closure());
        let class = of_constant.and_then(|parent| self.jvm.classes.get(parent)).unwrap_or(class);
        self.jvm.memos.facts.only_static_instances.get(class.name, || self.has_fixed_instances(class))
    }

    fn has_fixed_instances(&self, class: &'static Class) -> bool {
        let is_hidden = |method: Definition| {
            !method.member().is_constructor() || method.is(AccessFlags::PRIVATE | AccessFlags::SYNTHETIC)
        };
        let makes_one_later =
            |method: &Definition| !method.member().is_initialiser() && method.steps().contains(&Step::New(class.name));
        class.is_enum()
            || !class.is_abstract()
                && class.definitions().all(is_hidden)
                && !self.jvm.classes.has_heirs(class.name)
                && !self.nest_methods(class).iter().any(makes_one_later)
    }
}
