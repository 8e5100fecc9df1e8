//! `replace(text, false)` does not run what `replace` does only when told `true`. So a method that
//! branches on a boolean parameter is lowered again for each literal that it is given.

use purity_ir::Name;

use super::Lowering;
use crate::Jvm;
use crate::classfile::{Code, Condition, Constant, Definition, Origin, Step, slots};
use crate::functions::Function;

/// Booleans of known value, each by its place among a method's locals, or on a stack.
pub(crate) type Flags = Vec<(usize, bool)>;

impl Jvm {
    /// The function to call in place of this one, given flags by their places in the callee's locals.
    pub(super) fn told(&self, function: Name, flags: &[(usize, bool)]) -> Name {
        if flags.is_empty() {
            return function;
        }
        let Some(Function::Method(method)) = self.functions.get(function) else { return function };
        let heeded: Flags = flags.iter().copied().filter(|&(local, _)| heeds(method, local)).collect();
        if heeded.is_empty() || method.class.origin == Origin::Platform {
            return function;
        }
        self.functions.add(format!("{function} told {heeded:?}"), Function::Told(method, heeded))
    }
}

/// Whether a parameter keeps its value, and is used for more than being stored.
fn heeds(method: Definition, parameter: usize) -> bool {
    let uses = |pair: &[Step]| {
        matches!(pair[0], Step::Load { local, .. } if local == parameter) && !matches!(pair[1], Step::PutField(_))
    };
    let assigns = |step: &Step| matches!(*step, Step::Store { local, .. } if local == parameter);
    method.steps().windows(2).any(uses) && !method.steps().iter().any(assigns)
}

/// Where a block that ends by testing a flag goes on.
pub(super) fn only_successor(code: &Code, block: std::ops::Range<usize>, flags: &[(usize, bool)]) -> Option<usize> {
    let [.., Step::Load { local, .. }, Step::Branch { takes: 1, when, target }] = code.steps[block.clone()] else {
        return None;
    };
    let &(_, value) = flags.iter().find(|&&(place, _)| place == local)?;
    match (when, value) {
        (Condition::Equal, false) | (Condition::Unequal, true) => Some(target),
        (Condition::Equal, true) | (Condition::Unequal, false) => Some(block.end),
        (Condition::Ordered, _) => None,
    }
}

impl Lowering<'_> {
    /// Call it after each step. A flag is followed on the stack only while nothing moves it, within one block.
    pub(super) fn note_flag(&mut self, at: usize) {
        let height = self.frame.stack.len();
        let pushed = match self.code.steps[at] {
            Step::Constant(Constant::Integer(value @ (0 | 1))) => Some(value == 1),
            Step::Load { local, .. } => self.told.iter().find(|&&(place, _)| place == local).map(|&(_, value)| value),
            Step::Duplicate { .. } | Step::Swap => return self.stacked_flags.clear(),
            _ => None,
        };
        self.stacked_flags.extend(pushed.map(|value| (height - 1, value)));
    }

    /// The flags among the arguments on the stack, by their places in the callee's locals.
    pub(super) fn flags_for(&self, params: &[Name], has_receiver: bool) -> Flags {
        let size = usize::from(has_receiver) + params.iter().map(|ty| slots(ty)).sum::<usize>();
        let Some(base) = self.frame.stack.len().checked_sub(size).filter(|_| !self.stacked_flags.is_empty()) else {
            return Flags::new();
        };
        let (mut flags, mut local) = (Flags::new(), usize::from(has_receiver));
        for ty in params {
            let known = self.stacked_flags.iter().find(|&&(place, _)| place == base + local && &**ty == "boolean");
            flags.extend(known.map(|&(_, value)| (local, value)));
            local += slots(ty);
        }
        flags
    }
}
