//! Enums and singletons, all of whose objects are static state.

use noak::AccessFlags;
use purity_ir::Name;

use crate::Jvm;
use crate::classfile::{Class, Definition, Origin, Step};

impl Jvm {
    /// If the type is an enum or a singleton whose objects can change, the statics that hold them all,
    /// each as a class and a field.
    pub(crate) fn only_instances(&self, ty: Name) -> Vec<(Name, Name)> {
        let Some(class) = self.classes.get(ty).filter(|class| class.origin != Origin::Platform) else {
            return Vec::new();
        };
        let of_constant = class.superclass.filter(|_| class.is_enum() && class.is_closure());
        let class = of_constant.and_then(|parent| self.classes.get(parent)).unwrap_or(class);
        self.memos.facts.only_instances.get(class.name, || {
            let has_state =
                || self.classes.family(class.name).any(|class| !class.is_interface() && !self.is_stateless(class.name));
            if !self.has_fixed_instances(class) || !has_state() {
                return Vec::new();
            }
            let held = |holder: &'static Class| {
                let constants = holder.fields.iter().filter(|field| field.is_static() && field.ty == class.name);
                constants.map(|field| (holder.name, field.name))
            };
            self.classes.nest(class).into_iter().flat_map(held).collect()
        })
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
                && !self.classes.has_heirs(class.name)
                && !self.nest_methods(class).iter().any(makes_one_later)
    }

    /// Whatever a method does to such an object in one of the holder's statics, it does to static
    /// state, however it came by the object.
    pub(super) fn users_of_instances(&self, holder: &'static Class) -> Vec<Definition> {
        let mut types: Vec<_> = holder.fields.iter().filter(|field| field.is_static()).map(|field| field.ty).collect();
        types.sort();
        types.dedup();
        types.retain(|&ty| {
            self.can_change_through(ty) && self.only_instances(ty).iter().any(|&(owner, _)| owner == holder.name)
        });
        types.into_iter().filter_map(|ty| self.classes.get(ty)).flat_map(|class| self.users_of(class)).collect()
    }

    fn users_of(&self, class: &'static Class) -> Vec<Definition> {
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
