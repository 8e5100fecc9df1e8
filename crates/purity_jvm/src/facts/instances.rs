//! Enums and singletons, all of whose objects are static state.

use noak::AccessFlags;
use purity_ir::Name;

use crate::Jvm;
use crate::classfile::{Class, Definition, Field, Nesting, Origin, Step};

impl Jvm {
    /// If the type is an enum or a singleton whose objects can change, its class and the statics that hold them all.
    pub(crate) fn only_instances(&self, ty: Name) -> Option<(Name, Vec<Name>)> {
        let class = self.classes.get(ty).filter(|class| class.origin != Origin::Platform)?;
        let of_constant = class.superclass.filter(|_| class.is_enum() && class.nesting == Nesting::Anonymous);
        let class = of_constant.and_then(|parent| self.classes.get(parent)).unwrap_or(class);
        let constants = self.memos.facts.only_instances.get(class.name, || {
            let is_constant = |field: &&Field| field.is_static() && field.ty == class.name;
            let constants: Vec<_> = class.fields.iter().filter(is_constant).map(|field| field.name).collect();
            let has_state =
                || self.classes.family(class.name).any(|class| !class.is_interface() && !self.is_stateless(class.name));
            (!constants.is_empty() && self.has_fixed_instances(class) && has_state()).then_some(constants)
        });
        Some((class.name, constants?))
    }

    fn has_fixed_instances(&self, class: &'static Class) -> bool {
        let is_hidden = |method: Definition| {
            !method.member().is_constructor() || method.is(AccessFlags::PRIVATE | AccessFlags::SYNTHETIC)
        };
        let makes_one_later =
            |method: &Definition| !method.member().is_initialiser() && method.steps().contains(&Step::New(class.name));
        class.is_enum()
            || class.definitions().all(is_hidden)
                && !self.classes.has_heirs(class.name)
                && !self.nest_methods(class).iter().any(makes_one_later)
    }

    /// Whatever a method does to an enum's or a singleton's object, it does to static state, however it came by it.
    pub(super) fn users_of_instances(&self, class: &'static Class) -> Vec<Definition> {
        if self.only_instances(class.name).is_none_or(|(owner, _)| owner != class.name) {
            return Vec::new();
        }
        let is_own = |name: Name| self.classes.is_subtype(name, class.name);
        let reaches_state = |step: &Step| match step {
            Step::PutField(field) => is_own(field.class),
            Step::GetField(field) => self.can_change_through(field.ty) && is_own(field.class),
            Step::Invoke(_, method) => is_own(method.class),
            _ => false,
        };
        let nest = self.nest_methods(class);
        let others = self.classes.project_users(class.name).iter().flat_map(|user| user.definitions());
        let all = nest.iter().copied().chain(others);
        all.filter(|method| !(method.member().is_constructor() && is_own(method.class.name)))
            .filter(|method| method.steps().iter().any(reaches_state))
            .collect()
    }
}
