//! A cache in an `AtomicReference`, as people write it and as Lombok's lazy getters do.

use super::Facts;
use super::fills::unreached;
use crate::classfile::{Code, Condition, Definition, FieldRef, Invoke, Step};

pub(crate) const ATOMIC_REFERENCE: &str = "java.util.concurrent.atomic.AtomicReference";

impl Facts<'_> {
    /// Whether the method only fills such a cache of its object, and returns what is in it.
    pub(crate) fn fills_atomic_cache(&self, getter: Definition) -> bool {
        let (class, Some(code)) = (getter.class, getter.code()) else { return false };
        let [Step::Load { local: 0, .. }, Step::GetField(field), ..] = code.steps[..] else { return false };
        let is_hidden = |it: &crate::classfile::Field| it.is_final() && it.flags.contains(noak::AccessFlags::PRIVATE);
        let reads_it = |method: &&Definition| method.steps().contains(&Step::GetField(field));
        &*field.ty == ATOMIC_REFERENCE
            && getter.member().params.is_empty()
            && field.class == class.name
            && class.field(field.name).is_some_and(is_hidden)
            && self.nest_methods(class).iter().filter(reads_it).count() == 1
            && class.definitions().all(|method| starts_empty(method.steps(), field))
            && is_invisible(code, field)
            && self.methods_reading_fixed_state(class, getter, &[field]).is_some()
    }
}

fn calls(step: &Step, name: &str) -> bool {
    matches!(step, Step::Invoke(_, method) if method.is(ATOMIC_REFERENCE, name))
}

fn starts_empty(steps: &[Step], field: FieldRef) -> bool {
    let is_new = |step: &Step| matches!(step, Step::Invoke(Invoke::Special, it) if it.member.params.is_empty());
    steps.windows(2).all(|pair| pair[1] != Step::PutField(field) || calls(&pair[0], "<init>") && is_new(&pair[0]))
}

/// One variable gets the cache's content, is tested, is what fills the cache, and is all that the result is made of.
fn is_invisible(code: &Code, field: FieldRef) -> bool {
    let steps = &code.steps;
    let stored = |step: &Step| if let Step::Store { local, .. } = *step { Some(local) } else { None };
    let Some(value) = steps.iter().find_map(stored) else { return false };
    let loads_value = |step: &Step| matches!(*step, Step::Load { local, .. } if local == value);
    let when_filled = |at: usize| match steps[..=at] {
        [.., ref load, Step::Branch { takes: 1, when, target }] if loads_value(load) => {
            Some(if when == Condition::Unequal { target } else { at + 1 })
        }
        _ => None,
    };
    let filling = unreached(code, vec![0], when_filled);
    let Some(set) = steps.iter().position(|step| calls(step, "set")).filter(|&at| filling[at]) else { return false };
    let is_filling = |at: usize| match &steps[at] {
        Step::Return { .. } => false,
        step if calls(step, "set") => {
            at == set && loads_value(&steps[at - 1]) && steps[at - 2] == Step::GetField(field)
        }
        // The value that is set is the last that it gets.
        step if stored(step) == Some(value) => at < set,
        Step::Invoke(_, method) => &*method.class != ATOMIC_REFERENCE || calls(&steps[at], "get"),
        _ => true,
    };
    let only_passes_on = |at: usize| match &steps[at] {
        Step::Load { local, .. } => *local == 0 || *local == value,
        Step::GetField(read) => *read == field,
        Step::Invoke(_, method) => calls(&steps[at], "get") || method.class.starts_with("java.lang."),
        step => !matches!(step, Step::PutField(_) | Step::PutStatic(_) | Step::InvokeDynamic(_)),
    };
    (0..steps.len()).all(|at| if filling[at] { is_filling(at) } else { only_passes_on(at) })
}
