//! Whether a method that fills a field gives the same result whether or not it was filled before.

use crate::classfile::{Code, Condition, FieldRef, Invoke, Step};

/// One method's use of one field.
pub(super) struct Fill<'a> {
    code: &'a Code,
    field: FieldRef,
    /// The steps that assign the field.
    stores: Vec<usize>,
    /// Local variables that the field is read into.
    copies: Vec<usize>,
}

impl<'a> Fill<'a> {
    pub fn new(code: &'a Code, field: FieldRef) -> Self {
        let stores = (0..code.steps.len()).filter(|&at| code.steps[at] == Step::PutField(field)).collect();
        let mut fill = Self { code, field, stores, copies: Vec::new() };
        let copies = code.steps.iter().enumerate().filter_map(|(at, step)| match step {
            Step::Store { local, .. } if fill.leaves_field(at) => Some(*local),
            _ => None,
        });
        fill.copies = copies.collect();
        fill
    }

    /// Whether the field starts full and is only ever emptied, as the recipe of a lazy value is.
    pub fn is_dropped(&self) -> bool {
        !self.stores.is_empty() && self.stores.iter().all(|&at| matches!(self.code.steps[..at], [.., Step::Null]))
    }

    /// `guard` is the field whose emptiness is tested: this one, or a flag that is set along with it.
    pub fn is_invisible(&self, guard: &Self, has_parameters: bool) -> bool {
        let filling = guard.steps_run_only_when_empty();
        let is_guarded = |fill: &Self| !fill.stores.is_empty() && fill.stores.iter().all(|&at| filling[at]);
        is_guarded(self)
            && is_guarded(guard)
            && (self.is_a_prelude(guard, &filling)
                || !has_parameters && self.field == guard.field && self.returns_field(&filling))
    }

    /// `if (field == null) field = ...;` comes first, and shares nothing but the field with the rest.
    fn is_a_prelude(&self, guard: &Self, filling: &[bool]) -> bool {
        let steps = &self.code.steps;
        let (Some(start), Some(last)) = (filling.iter().position(|&is| is), filling.iter().rposition(|&is| is)) else {
            return false;
        };
        let (inside, after) = (&steps[start..=last], &steps[last + 1..]);
        let assigns =
            |local: usize| inside.iter().any(|step| matches!(*step, Step::Store { local: to, .. } if to == local));
        let is_private = |step: &Step| match *step {
            Step::Load { local, .. } => local == 0 || assigns(local),
            Step::Return { .. } => false,
            _ => *step != Step::GetField(self.field) || self.is_dropped(),
        };
        let first_use = |local: usize| {
            after.iter().find(|step| matches!(**step, Step::Load { local: used, .. } | Step::Store { local: used, .. } if used == local))
        };
        let leaks = |step: &Step| matches!(*step, Step::Store { local, .. } if matches!(first_use(local), Some(Step::Load { .. })));
        steps[..start].iter().all(|step| !matches!(step, Step::Store { .. }))
            && (0..start).all(|at| steps[at].targets().is_empty() || guard.tests_field(at))
            && matches!(steps[last], Step::PutField(_))
            && inside.iter().all(|step| is_private(step) && !leaks(step))
    }

    fn returns_field(&self, filling: &[bool]) -> bool {
        let steps = &self.code.steps;
        let has_field = |end: usize| match steps[..end] {
            [.., Step::Load { local, .. }] => self.is_current(local, end, filling),
            _ => self.leaves_field(end),
        };
        let always_has_field = |at: usize| {
            let mut jumps = (0..steps.len()).filter(|&from| steps[from].targets().contains(&at));
            (has_field(at) || at > 0 && !steps[at - 1].falls_through())
                && jumps.all(|from| steps[from] == Step::Goto(at) && has_field(from))
        };
        (0..steps.len()).filter(|&at| matches!(steps[at], Step::Return { .. })).all(always_has_field)
    }

    /// Whether a local holds the field's value as it is at `at`, and not as it was before the fill.
    fn is_current(&self, local: usize, at: usize, filling: &[bool]) -> bool {
        let steps = &self.code.steps;
        let is_stored =
            |&store: &usize| matches!(steps[..store], [.., Step::Load { local: from, .. }] if from == local);
        let is_refreshed = |step: usize| {
            matches!(steps[step], Step::Store { local: to, .. } if to == local)
                && (filling[step] || step > self.stores[0])
        };
        self.stores.iter().any(is_stored)
            || self.copies.contains(&local) && (!self.follows_a_store(at - 1) || (0..at).any(is_refreshed))
    }

    fn follows_a_store(&self, at: usize) -> bool {
        !unreached(self.code, self.stores.clone(), |_| None)[at]
    }

    /// Whether the steps just before `at` leave the field's value on the stack.
    fn leaves_field(&self, at: usize) -> bool {
        match &self.code.steps[..at] {
            [.., Step::GetField(field)]
            | [.., Step::GetField(field), Step::Duplicate { under: 0, .. }]
            | [.., Step::Duplicate { under: 1, .. }, Step::PutField(field)] => *field == self.field,
            [.., Step::Load { local, .. }] => self.copies.contains(local),
            [.., Step::Load { .. }, Step::Monitor] | [.., Step::Duplicate { under: 0, .. }, Step::Store { .. }] => {
                self.leaves_field(at - 2)
            }
            _ => false,
        }
    }

    /// For each step, whether it can be reached only by finding the field equal to its empty value.
    fn steps_run_only_when_empty(&self) -> Vec<bool> {
        unreached(self.code, vec![0], |at| self.way_when_filled(at))
    }

    /// Where a test of the field goes on when the field is not empty.
    fn way_when_filled(&self, at: usize) -> Option<usize> {
        let Step::Branch { when, target, takes } = self.code.steps[at] else { return None };
        let jumps_when_filled = match when {
            _ if !self.tests_field(at) => return None,
            Condition::Equal => self.asks_if_nan(at),
            Condition::Unequal => !self.asks_if_nan(at),
            // A whole range of values is empty, so the fill must not depend on which it found.
            Condition::Ordered if takes == 1 && !self.fill_reads_field(at) => {
                (at..target).contains(self.stores.first()?)
            }
            Condition::Ordered => return None,
        };
        Some(if jumps_when_filled == self.is_dropped() { at + 1 } else { target })
    }

    fn asks_if_nan(&self, branch: usize) -> bool {
        matches!(self.code.steps[..branch], [.., Step::Invoke(Invoke::Static, method)]
            if method.class.starts_with("java.lang.") && &*method.member.name == "isNaN")
    }

    /// Whether the old value is used between a test and the last store, other than to return it.
    fn fill_reads_field(&self, branch: usize) -> bool {
        let mut stale = self.copies.clone();
        let Some(steps) = self.stores.last().and_then(|&last| self.code.steps.get(branch..=last)) else { return true };
        steps.windows(2).any(|pair| match pair {
            [_, Step::Return { .. }] => false,
            [Step::Store { local, .. }, _] => {
                stale.retain(|copy| copy != local);
                false
            }
            [Step::Load { local, .. }, _] => stale.contains(local),
            _ => pair[0] == Step::GetField(self.field),
        })
    }

    fn tests_field(&self, branch: usize) -> bool {
        let is_fixed = |step: &Step| {
            matches!(step, Step::Constant(_) | Step::Null | Step::Compute { takes: 0, .. } | Step::GetStatic(_))
        };
        match &self.code.steps[..=branch] {
            _ if self.asks_if_nan(branch) => self.leaves_field(branch - 1),
            [.., empty, Step::CompareWide { .. }, _] => is_fixed(empty) && self.leaves_field(branch - 2),
            [.., empty, Step::Branch { takes: 2, .. }] => is_fixed(empty) && self.leaves_field(branch - 1),
            _ => self.leaves_field(branch),
        }
    }
}

/// For each step, whether no way leads there from the `pending` ones. A branch may have an `only_way`.
pub(super) fn unreached(code: &Code, mut pending: Vec<usize>, only_way: impl Fn(usize) -> Option<usize>) -> Vec<bool> {
    let mut unreached = vec![true; code.steps.len()];
    while let Some(at) = pending.pop() {
        if !unreached.get_mut(at).is_some_and(std::mem::take) {
            continue;
        }
        let step = &code.steps[at];
        match only_way(at) {
            Some(next) => pending.push(next),
            None => pending.extend(step.targets().iter().copied().chain(step.falls_through().then_some(at + 1))),
        }
        let handlers = code.handlers.iter().filter(|handler| handler.covers.contains(&at));
        pending.extend(handlers.map(|handler| handler.target));
    }
    unreached
}
