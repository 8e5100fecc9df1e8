//! Reading and writing fields.

use noak::AccessFlags;
use purity_ir::{Field, Name, Var};

use super::{Fidelity, Lowering, Value};
use crate::classfile::{self, Class, Decoded, FieldRef, Member, MethodRef, Origin, generic_field, slots};
use crate::models::Trait;
use crate::types::Holder;

impl Lowering<'_> {
    pub(super) fn get_static(&mut self, field: FieldRef) {
        self.doubt_twin(field.class);
        let value = self.static_value(field);
        self.push_slots(value, slots(&field.ty));
    }

    fn static_value(&mut self, field: FieldRef) -> Value {
        let jvm = self.emitter.jvm;
        let found = jvm.classes.field(field);
        let owner = found.map_or(field.class, |(class, _)| class.name);
        let is_final = found.is_some_and(|(_, declared)| declared.is_final());
        if is_final && !jvm.facts().can_change_through(field.ty) {
            return self.emitter.typed_constant(field.ty);
        }
        if is_compilers_table(field.name) {
            return None;
        }
        if let Some(model) = jvm.modeller().field_model(owner, field.name) {
            let value = self.emitter.builder.call(model, []);
            return self.emitter.typed(value, field.ty);
        }
        let Some((class, declared)) = found else {
            let value = self.missing_static(field);
            return self.emitter.typed(value, field.ty);
        };
        let statics = self.emitter.builder.global(class.name);
        let mut value = self.emitter.builder.load(statics, Field::Named(field.name));
        if class.origin == Origin::Project && jvm.facts().uses_reflection() {
            self.emitter.builder.assume(
                "reflection reaches a static field only if a string or a class literal names it or its class".into(),
            );
        }
        if jvm.facts().is_set_from_outside(class, declared) {
            let given = self.emitter.builder.opaque(None);
            value = self.emitter.builder.join([value, given]);
        }
        self.declared(value, class, declared)
    }

    pub(super) fn put_static(&mut self, field: FieldRef) -> Decoded<()> {
        let value = self.pop_slots(slots(&field.ty))?;
        if !is_compilers_table(field.name) {
            let owner = self.emitter.jvm.classes.field(field).map_or(field.class, |(class, _)| class.name);
            let statics = self.emitter.builder.global(owner);
            self.store(Some(statics), Field::Named(field.name), value);
        }
        Ok(())
    }

    fn missing_static(&mut self, field: FieldRef) -> Var {
        let jvm = self.emitter.jvm;
        let missing = jvm.classes.ancestry(field.class).missing.unwrap_or(field.class);
        self.emitter.builder.call(
            jvm.functions.missing(MethodRef { class: field.class, member: Member::of_field(field.name) }, missing),
            [],
        )
    }

    pub(super) fn get_field(&mut self, field: FieldRef) -> Decoded<()> {
        let value = self.pop()?.and_then(|object| self.field_value(object, field));
        self.push_slots(value, slots(&field.ty));
        Ok(())
    }

    pub(super) fn field_value(&mut self, object: Var, field: FieldRef) -> Value {
        if let Some(stored) = self.recent_stores.value_of(&(object, field), Field::Named(field.name)) {
            return Some(stored);
        }
        let (jvm, object) = (self.emitter.jvm, self.holder_of(object, field.name));
        let Some((class, declared)) = jvm.classes.field(field) else {
            let value = self.emitter.builder.load(object, Field::Named(field.name));
            return self.emitter.typed(value, field.ty);
        };
        // A final field never changes, so only an object that it holds is worth a load.
        if declared.is_final() && !self.emitter.follows(field.ty) {
            return self.emitter.typed_constant(field.ty);
        }
        let mut value = self.emitter.builder.load(object, Field::Named(field.name));
        if self.is_cache(class, field.name) && !jvm.facts().is_value(field.ty) {
            let cached = self.cached_in(field.name);
            value = self.emitter.builder.join([value, cached]);
        } else if jvm.modeller().is_modelled(class.name) && !declared.flags.intersects(AccessFlags::PROTECTED) {
            let unmodelled = self.emitter.builder.opaque(None);
            value = self.emitter.builder.join([value, unmodelled]);
        }

        let value = self.declared(value, class, declared)?;
        match jvm.facts().narrower_type(class, declared) {
            Some(narrower) => self.emitter.typed(value, narrower),
            None => Some(value),
        }
    }

    pub(super) fn put_field(&mut self, field: FieldRef) -> Decoded<()> {
        let (value, object) = (self.pop_slots(slots(&field.ty))?, self.pop()?);
        let found = self.emitter.jvm.classes.field(field);
        let value = value.filter(|_| self.emitter.follows(field.ty));
        if found.is_some_and(|(class, _)| self.is_cache(class, field.name))
            && !self.definition.member().is_constructor()
        {
            let cached = self.cached_in(field.name);
            self.emitter.assign(cached, value);
            return Ok(());
        }
        // Only a constructor sets a final field, and nothing loads this one.
        let is_unseen = value.is_none() && found.is_some_and(|(_, declared)| declared.is_final());
        if !is_unseen && !self.replace_in_clone(object, field.name, value) {
            self.store(object, Field::Named(field.name), value);
        }
        self.recent_stores.forget(Field::Named(field.name), |_| true);
        if let Some((object, value)) = object.zip(value) {
            self.recent_stores.note((object, field), Field::Named(field.name), value);
        }
        Ok(())
    }

    fn declared(&mut self, value: Var, class: &'static Class, field: &'static classfile::Field) -> Value {
        let jvm = self.emitter.jvm;
        let ty = jvm.types().declared_type(field.ty, field.signature.and_then(generic_field).as_deref());
        // What one of the JDK's functions holds is a part of that function.
        let is_marked = class.origin != Origin::Platform
            && jvm.facts().can_change_through(field.ty)
            && (self.emitter.fidelity == Fidelity::Listed
                || jvm.types().holds_functions(ty)
                || !field.is_static() && !jvm.facts().stored_in(class, field).types.is_empty());
        let holder = Holder { class: class.name, field: Some(field.name) };
        self.emitter.cast(value, if is_marked { holder.mark(ty) } else { ty })
    }

    fn is_cache(&self, class: &'static Class, field: Name) -> bool {
        let jvm = self.emitter.jvm;
        class.origin == Origin::Platform && jvm.library.member_has_trait(class.name, &field, Trait::Cache)
            || !matches!(self.emitter.fidelity, Fidelity::Plain | Fidelity::Listed)
                && jvm.facts().is_harmless_cache(class, field)
    }

    fn cached_in(&mut self, field: Name) -> Var {
        *self.cached.entry(field).or_insert_with(|| self.emitter.builder.variable())
    }
}

/// The tables behind a `switch` on an enum, and the counters that coverage tools add.
fn is_compilers_table(field: Name) -> bool {
    ["$SwitchMap$", "$EnumSwitchMapping$", "$SWITCH_TABLE$", "$jacocoData"]
        .iter()
        .any(|prefix| field.starts_with(prefix))
}
