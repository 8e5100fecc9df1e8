//! `copy = super.clone(); copy.items = items.clone();` gives a copy that shares no items.
//!
//! The engine's heap has no order, so it would see both values in the field. A field that is replaced
//! before anything else can see the copy goes into the allocation instead, where it hides the original's.

use purity_ir::{Field, Name, Op, Var};

use super::{Lowering, Value};

/// A shallow copy that only the current block has seen.
#[derive(Clone, Copy)]
pub(super) struct Unfinished {
    copy: Var,
    original: Var,
    /// The index of the instruction that allocates it.
    allocation: usize,
}

impl Lowering<'_> {
    /// Call it just after the copy is emitted.
    pub(super) fn begin_clone(&mut self, copy: Value, original: Value) {
        let allocation = self.emitter.builder.body.instructions.len().saturating_sub(1);
        self.unfinished_clone = copy.zip(original).map(|(copy, original)| Unfinished { copy, original, allocation });
    }

    /// Follows the copy through a cast, unless a variable keeps it under its old name.
    pub(super) fn rename_clone(&mut self, old: Value, new: Value) {
        if let Some(clone) = self.unfinished_clone.filter(|clone| Some(clone.copy) == old && old != new) {
            let is_kept = self.frame.locals.iter().chain(&self.frame.stack).any(|&value| value == old);
            self.unfinished_clone = new.filter(|_| !is_kept).map(|copy| Unfinished { copy, ..clone });
        }
    }

    /// Call it with values that other code gets to see.
    pub(super) fn finish_clone_among(&mut self, values: &[Value]) {
        self.unfinished_clone.take_if(|clone| values.contains(&Some(clone.copy)));
    }

    /// The object to load a field from: until the field is replaced, it is the original's.
    pub(super) fn holder_of(&mut self, object: Var, field: Name) -> Var {
        let Some(clone) = self.unfinished_clone.filter(|clone| clone.copy == object) else { return object };
        let is_replaced =
            self.fields_of(clone).is_some_and(|fields| fields.iter().any(|&(own, _)| own == Field::Named(field)));
        if is_replaced { object } else { clone.original }
    }

    /// Whether the store became part of the allocation.
    pub(super) fn replace_in_clone(&mut self, object: Value, field: Name, value: Value) -> bool {
        self.finish_clone_among(&[value]);
        let Some(clone) = self.unfinished_clone.filter(|clone| Some(clone.copy) == object) else { return false };
        let value = self.emitter.or_nothing(value);
        self.fields_of(clone).map(|fields| fields.push((Field::Named(field), value))).is_some()
    }

    fn fields_of(&mut self, clone: Unfinished) -> Option<&mut Vec<(Field, Var)>> {
        match &mut self.emitter.builder.body.instructions.get_mut(clone.allocation)?.op {
            Op::New { object, .. } => Some(&mut object.fields),
            _ => None,
        }
    }
}
