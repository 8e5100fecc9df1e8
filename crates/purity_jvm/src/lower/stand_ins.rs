//! A harmless cache is lowered as if its getter made the object anew each time. But there is only one, and code may go on
//! to change it. So each constructor puts a stand-in there, which belongs to whoever owns the cache, and takes those changes.

use purity_ir::{Field, Name, Var};

use super::{Fidelity, Lowering, Value};
use crate::Jvm;
use crate::classfile::{self, Class, Definition, Origin, Step, generic_field, generic_method};
use crate::models::Trait;
use crate::names::OBJECT;
use crate::types::{element_of, roughly, split_arguments};

/// How many types get an object of their own in one stand-in. One object stands for all the rest.
const MAX_TYPES: usize = 24;

impl Lowering<'_> {
    pub(super) fn fill_caches(&mut self) {
        let (jvm, class) = (self.emitter.jvm, self.definition.class);
        let applies = self.definition.member().is_constructor()
            && matches!(self.emitter.fidelity, Fidelity::Lean | Fidelity::Identity);
        let Some(this) = self.this.filter(|_| applies) else { return };
        for field in class.fields.iter().filter(|field| jvm.facts().caches_own_object(class, field.name)) {
            if let Some(object) = self.stand_in(type_of(field)) {
                self.emitter.builder.store(this, Field::Named(field.name), object);
            }
        }
        for getter in class.definitions().filter(|_| class.fields.iter().any(is_cell)) {
            let [_, Step::GetField(field), ..] = *getter.steps() else { continue };
            let lazy = jvm.facts().lazy_recipe(getter).map(|_| Field::hidden("value"));
            let Some(slot) = lazy.or_else(|| jvm.facts().fills_atomic_cache(getter).then_some(Field::Element)) else {
                continue;
            };
            if let Some(object) = self.stand_in(result_of(getter)) {
                let cell = self.emitter.builder.load(this, Field::Named(field.name));
                self.emitter.builder.store(cell, slot, object);
            }
        }
    }

    /// One object for each type that the value can reach, so that it is as deep as the real one.
    fn stand_in(&mut self, generic: Name) -> Value {
        let mut objects = Vec::new();
        let whole = self.object_for(generic, &mut objects)?;
        let mut next = 0;
        while let Some(&(ty, object)) = objects.get(next) {
            next += 1;
            for (slot, part) in parts_of(self.emitter.jvm, ty) {
                if let Some(part) = self.object_for(part, &mut objects) {
                    self.emitter.builder.store(object, slot, part);
                }
            }
        }
        Some(whole)
    }

    fn object_for(&mut self, generic: Name, objects: &mut Vec<(Name, Var)>) -> Value {
        let jvm = self.emitter.jvm;
        let generic = if &*generic == "?" { *OBJECT } else { generic };
        let class = jvm.types().ty(generic).class;
        let is_fixed = |class: &'static Class| class.is_enum() || jvm.dispatcher().is_functional(class);
        if !jvm.facts().can_change_through(class) || jvm.classes.get(class).is_some_and(is_fixed) {
            return None;
        }
        if let Some(&(_, object)) = objects.iter().find(|made| made.0 == generic) {
            return Some(object);
        }
        if objects.len() >= MAX_TYPES && generic != *OBJECT {
            return self.object_for(*OBJECT, objects);
        }
        let ty = if jvm.types().ty(generic).is_array() { class } else { roughly(&class) };
        let object = self.emitter.builder.new_object(ty, Vec::new());
        objects.push((generic, object));
        Some(object)
    }
}

/// The types of what an object of this type, or of a subclass, holds.
fn parts_of(jvm: &Jvm, generic: Name) -> Vec<(Field, Name)> {
    if generic == *OBJECT {
        return vec![(Field::Any, generic)];
    }
    let ty = jvm.types().ty(generic);
    let arguments: Vec<_> =
        ty.arguments.into_iter().flat_map(|all| split_arguments(all).into_iter().rev()).map(Name::new).collect();
    let slots = [Field::Element, Field::hidden("keys")];
    let mut parts: Vec<_> = slots.into_iter().zip(arguments.iter().copied().chain(element_of(&ty.class))).collect();
    let is_own = |class: &&Class| class.origin != Origin::Platform;
    let heirs = jvm.classes.get(ty.class).filter(is_own).into_iter().flat_map(|it| jvm.classes.descendants(it.name));
    let heirs = heirs.filter(|&heir| heir != ty.class).filter_map(|heir| jvm.classes.get(heir));
    let fields = jvm.classes.lineage(ty.class).chain(heirs).filter(is_own).flat_map(|class| &class.fields);
    for field in fields.filter(|field| !field.is_static()) {
        let is_variable = field.signature.is_some_and(|signature| signature.starts_with('T'));
        let types = if is_variable && !arguments.is_empty() { &arguments[..] } else { &[type_of(field)] };
        parts.extend(types.iter().map(|&part| (Field::Named(field.name), part)));
    }
    if parts.is_empty() && jvm.facts().inherits_trait(ty.class, Trait::Container) {
        parts.extend(slots.map(|slot| (slot, *OBJECT)));
    }
    parts
}

fn is_cell(field: &classfile::Field) -> bool {
    !field.is_static() && matches!(&*field.ty, "kotlin.Lazy" | crate::facts::ATOMIC_REFERENCE)
}

fn type_of(field: &classfile::Field) -> Name {
    field.signature.and_then(generic_field).map_or(field.ty, Name::from)
}

fn result_of(getter: Definition) -> Name {
    getter.method.signature.and_then(generic_method).map_or(getter.member().result, |(_, result)| result.into())
}
