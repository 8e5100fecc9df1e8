//! A harmless cache is lowered as if its getter made the object anew each time. But there is only one, and code may go on
//! to change it. So each constructor puts a stand-in there, which belongs to whoever owns the cache, and takes those changes.

use purity_ir::{Field, Name};

use super::{Detail, Lowering, Value};
use crate::classfile::{self, Class, Definition, Origin, Step, generic_field, generic_method};
use crate::names::OBJECT;
use crate::types::{element_of, roughly, split_arguments};

/// How many objects, one inside the other, a stand-in has.
const MAX_DEPTH: u32 = 4;

impl Lowering<'_> {
    pub(super) fn fill_caches(&mut self) {
        let (jvm, class) = (self.emitter.jvm, self.definition.class);
        let applies =
            self.definition.member().is_constructor() && matches!(self.emitter.detail, Detail::Lean | Detail::Identity);
        let Some(this) = self.this.filter(|_| applies) else { return };
        for field in class.fields.iter().filter(|field| jvm.caches_own_object(class, field.name)) {
            if let Some(object) = self.stand_in(type_of(field), MAX_DEPTH) {
                self.emitter.builder.store(this, Field::Named(field.name), object);
            }
        }
        for getter in class.definitions().filter(|_| class.fields.iter().any(is_cell)) {
            let [_, Step::GetField(field), ..] = *getter.steps() else { continue };
            let lazy = jvm.lazy_recipe(getter).map(|_| Field::hidden("value"));
            let Some(slot) = lazy.or_else(|| jvm.fills_atomic_cache(getter).then_some(Field::Element)) else {
                continue;
            };
            if let Some(object) = self.stand_in(result_of(getter), MAX_DEPTH) {
                let cell = self.emitter.builder.load(this, Field::Named(field.name));
                self.emitter.builder.store(cell, slot, object);
            }
        }
    }

    fn stand_in(&mut self, generic: Name, depth: u32) -> Value {
        let jvm = self.emitter.jvm;
        let ty = jvm.ty(if &*generic == "?" { *OBJECT } else { generic });
        let is_fixed = |class: &'static Class| class.is_enum() || jvm.is_functional(class);
        if depth == 0 || !jvm.can_change_through(ty.class) || jvm.classes.get(ty.class).is_some_and(is_fixed) {
            return None;
        }
        let own = jvm.classes.lineage(ty.class).filter(|class| class.origin != Origin::Platform);
        let named = own.flat_map(|class| &class.fields).filter(|field| !field.is_static() && field.ty != ty.class);
        let mut parts: Vec<_> = named.map(|field| (Field::Named(field.name), type_of(field))).collect();
        let slots = [Field::Element, Field::hidden("keys")];
        let arguments = ty.arguments.into_iter().flat_map(|all| split_arguments(all).into_iter().rev()).map(Name::new);
        parts.extend(slots.into_iter().zip(arguments.chain(element_of(&ty.class))));
        // What is only declared as an `Object` was most likely given, and not made for the cache.
        parts.retain(|(_, part)| &**part != "?" && *part != *OBJECT);
        let fields =
            parts.into_iter().filter_map(|(slot, part)| Some((slot, self.stand_in(part, depth - 1)?))).collect();
        Some(self.emitter.builder.new_object(if ty.is_array() { ty.class } else { roughly(&ty.class) }, fields))
    }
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
