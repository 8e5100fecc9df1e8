//! Which function answers a call on a known class: its own code, a model, or nothing that can be read.

use noak::AccessFlags;
use purity_ir::Name;

use super::Dispatcher;
use crate::classfile::{Class, Definition, Invoke, Member, MethodRef, Origin, Step};
use crate::functions::{Function, full_name};
use crate::models::Trait;
use crate::names::OBJECT;
use crate::types::{Precision, Type, lambda_type};

impl Dispatcher<'_> {
    /// The function that runs when an object of this type gets the call.
    pub(crate) fn implementation(&self, ty: Type, method: MethodRef) -> Option<Name> {
        let member = method.member;
        if let Some((owner, site)) = ty.site
            && (member.calls_a_function()
                || self.jvm.lambda_at(owner, site).is_some_and(|lambda| lambda.answers(member)))
        {
            return Some(self.jvm.functions.add(lambda_type(owner, site), Function::Lambda(owner, site)));
        }
        if member.is_pseudo() {
            return self.hook(ty, method);
        }
        let class = if ty.is_array() { *OBJECT } else { ty.class };
        let method = MethodRef { class, member };
        let definition = self.jvm.classes.resolve(class, member);
        if self.jvm.classes.is_platform(class) && ty.site.is_none() {
            return Some(self.platform_method(Type { class, ..ty }, member, definition, false));
        }
        let overridable = |found: &Definition| found.class.name == *OBJECT || found.class.is_interface();
        match (definition, self.jvm.classes.ancestry(class).missing) {
            (found, Some(missing)) if found.as_ref().is_none_or(overridable) => {
                let method = MethodRef { class: missing, member };
                self.described(method, false).or_else(|| Some(self.jvm.functions.missing(method, missing)))
            }
            (Some(found), _) if self.jvm.modeller().is_modelled(found.class.name) => {
                // A subclass in between may have hooks of its own.
                let nearest = self
                    .jvm
                    .classes
                    .lineage(class)
                    .find(|class| class.origin == Origin::Platform && !class.is_interface())?;
                Some(self.with_overrides(
                    self.platform_method(Type::of(nearest.name), member, definition, false),
                    class,
                    found,
                ))
            }
            (Some(found), _) => Some(self.inherited(self.past_bridge(class, found).unwrap_or(found))),
            (None, _) => Some(self.described(method, false).unwrap_or_else(|| self.jvm.functions.unreadable(method))),
        }
    }

    /// The method that a compiler's bridge leads to, for an object of this class, if the bridge adds nothing.
    fn past_bridge(&self, class: Name, bridge: Definition) -> Option<Definition> {
        let steps = bridge.is(AccessFlags::BRIDGE).then(|| bridge.steps())?;
        let [passing @ .., Step::Invoke(Invoke::Virtual, real), Step::Return { .. }] = steps else { return None };
        let (own, other) = (bridge.member(), real.member);
        let only_passes = passing.iter().all(|step| matches!(step, Step::Load { .. } | Step::Cast(_)))
            && own.name == other.name
            && own.params.len() == other.params.len()
            && (own.result == other.result || self.jvm.facts().can_change_through(other.result));
        let found = self.jvm.classes.resolve(class, other).filter(|_| only_passes)?;
        Some(found).filter(|found| found.has_code() && found.class.origin != Origin::Platform)
    }

    /// The function for a call that does not depend on the receiver.
    pub(crate) fn direct(&self, method: MethodRef, is_static: bool) -> Name {
        let definition = self.jvm.classes.resolve(method.class, method.member);
        if let Some(described) = self.known(method, is_static) {
            return described;
        }
        match definition {
            Some(found) if !found.is_virtual() => self.inherited(found),
            _ if !is_static && let Some(function) = self.super_method(method, definition) => function,
            _ => self.described(method, is_static).unwrap_or_else(|| {
                match self.jvm.classes.ancestry(method.class).missing {
                    Some(missing) => self.jvm.functions.missing(method, missing),
                    None => self.jvm.functions.unreadable(method),
                }
            }),
        }
    }

    fn super_method(&self, method: MethodRef, definition: Option<Definition>) -> Option<Name> {
        match definition {
            Some(found) if self.is_skeleton(found.class) => Some(self.inherited(found)),
            // A bridge calls a subclass's method, which only its own code shows.
            Some(found) if found.is(AccessFlags::BRIDGE) && found.class.origin != Origin::Platform => {
                Some(self.inherited(found))
            }
            _ => self.implementation(Type::of(method.class), method),
        }
    }

    /// The function for a method as it is declared, when it runs on an object outside the JDK.
    pub(crate) fn inherited(&self, definition: Definition) -> Name {
        *definition.method.function.get_or_init(|| self.function_for(definition))
    }

    fn function_for(&self, definition: Definition) -> Name {
        if definition.class.origin != Origin::Platform {
            let described = self.described(definition.reference(), definition.is_static());
            return described.unwrap_or_else(|| self.followed(definition));
        }
        let calls_back = !definition.is_static() && self.is_skeleton(definition.class);
        if definition.has_code() && (calls_back || definition.is(AccessFlags::PRIVATE)) {
            return self.followed(definition);
        }
        self.platform_method(
            Type::of(definition.class.name),
            definition.member(),
            Some(definition),
            definition.is_static(),
        )
    }

    /// The methods of these classes work by calling a subclass's, so no model can stand for them.
    pub(crate) fn is_skeleton(&self, class: &Class) -> bool {
        class.is_interface() || self.jvm.library.has_trait(class.name, Trait::Skeleton)
    }

    fn platform_method(&self, ty: Type, member: &'static Member, found: Option<Definition>, is_static: bool) -> Name {
        let method = MethodRef { class: ty.class, member };
        let real = ty.precision != Precision::Roughly;
        if let Some(known) = self.known(method, is_static) {
            return known;
        }
        if real && found.is_some_and(|found| found.class.name == *OBJECT) && !self.jvm.facts().is_value(ty.class) {
            let own = self.jvm.modeller().inherited_model(Type::of(*OBJECT).tagged("own"), member, is_static);
            return own.unwrap_or_else(|| self.jvm.functions.unreadable(method));
        }
        let abstracted = self.jvm.modeller().is_modelled(ty.class)
            || found.is_none_or(|found| !found.has_code())
            || !real && self.jvm.classes.get(ty.class).is_some_and(Class::is_abstract)
            || !real && found.is_some_and(|found| found.class.name == *OBJECT);
        let model = if abstracted {
            self.jvm.modeller().inherited_model(ty, member, is_static)
        } else {
            self.jvm.modeller().own_model(ty, member, is_static)
        };
        match (model, found) {
            (Some(model), _) => model,
            (None, Some(found)) if found.class.name != ty.class => self.inherited(found),
            // A model's objects lack the fields that the real methods would use.
            (None, Some(found)) if is_static || !self.jvm.modeller().is_modelled(ty.class) => self.followed(found),
            _ => self.jvm.functions.unreadable(method),
        }
    }

    fn followed(&self, definition: Definition) -> Name {
        let internal = definition.class.origin == Origin::Platform && !definition.class.name.starts_with("java");
        if definition.has_code() && !internal
            || definition.class.origin != Origin::Platform && definition.is(AccessFlags::NATIVE)
        {
            self.jvm.functions.method(definition)
        } else if definition.class.flags.contains(AccessFlags::ANNOTATION) {
            let element = Type::of("java.lang.annotation.Annotation".into());
            self.jvm
                .modeller()
                .own_model(element, definition.member(), false)
                .unwrap_or_else(|| self.jvm.functions.unreadable(definition.reference()))
        } else {
            self.jvm.functions.unreadable(definition.reference())
        }
    }

    /// What the configuration or a bundled model says about a method outside the JDK.
    pub(super) fn described(&self, method: MethodRef, is_static: bool) -> Option<Name> {
        self.known(method, is_static)
            .or_else(|| self.jvm.modeller().own_model(Type::of(method.class), method.member, is_static))
    }

    fn known(&self, method: MethodRef, is_static: bool) -> Option<Name> {
        if self.jvm.known.is_empty() {
            return None;
        }
        let keys = [method.id(), format!("{}.{}", method.class, method.member.name), format!("{}.*", method.class)];
        let known = keys.iter().find_map(|key| self.jvm.known.get(key))?.clone();
        Some(
            self.jvm
                .functions
                .add(format!("known {}", full_name(method)), Function::Known { method, is_static, known }),
        )
    }
}
