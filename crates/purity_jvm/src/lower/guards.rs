//! `replace(text, false)` does not run what `replace` does only when told `true`. This finds the branches that test a
//! parameter, and what each call is known to pass.

use noak::AccessFlags;
use purity_ir::{KnownValue, Name, Test, Tested};

use super::{Fidelity, Lowering};
use crate::classfile::{Condition, Constant, FieldRef, Member, Origin, Step, is_primitive, slots};

/// The literal of `false` and of `null`, which the JVM tests alike.
pub(crate) fn zero() -> KnownValue {
    KnownValue::Literal(ZERO.into())
}

const ZERO: &str = "zero";

/// The literal of `true` and of every object.
fn not_zero() -> KnownValue {
    KnownValue::Literal("not zero".into())
}

fn can_be_tested(ty: Name) -> bool {
    &*ty == "boolean" || !is_primitive(&ty)
}

#[derive(Default)]
pub(super) struct Known {
    /// By local, for the parameters that nothing assigns.
    locals: Vec<(usize, KnownValue)>,
    /// By place on the stack. A value is followed only while nothing moves it, within one block.
    stack: Vec<(usize, KnownValue)>,
}

impl Known {
    pub fn forget_stack_from(&mut self, start: usize) {
        self.stack.retain(|&(place, _)| place < start);
    }

    fn in_local(&self, local: usize) -> Option<KnownValue> {
        self.locals.iter().find(|known| known.0 == local).map(|known| known.1.clone())
    }

    fn on_stack(&self, place: usize) -> Option<KnownValue> {
        self.stack.iter().find(|known| known.0 == place).map(|known| known.1.clone())
    }
}

impl Lowering<'_> {
    pub(super) fn find_steady_parameters(&mut self) {
        let definition = self.definition;
        if definition.class.origin == Origin::Platform
            || matches!(self.emitter.fidelity, Fidelity::Plain | Fidelity::Listed)
        {
            return;
        }
        let receivers = u16::from(!definition.is_static());
        let (locals, mut local) = (&mut self.known.locals, usize::from(receivers));
        locals.extend((receivers == 1).then(|| (0, not_zero())));
        for (&ty, index) in definition.member().params.iter().zip(receivers..) {
            locals.extend(can_be_tested(ty).then_some((local, KnownValue::Parameter(index))));
            local += slots(&ty);
        }
        for step in &self.code.steps[..] {
            if let Step::Store { local, .. } = *step {
                locals.retain(|known| known.0 != local);
            }
        }
    }

    /// Whether the method may branch on such a parameter, and so needs regions.
    pub(super) fn has_guards(&self) -> bool {
        let tests = |steps: &[Step]| match *steps {
            [Step::Load { local, .. }, Step::Branch { takes: 1, .. }, _]
            | [Step::Load { local, .. }, Step::Duplicate { .. }, Step::Branch { takes: 1, .. }] => {
                self.known.in_local(local).is_some()
            }
            _ => false,
        };
        self.code.steps.windows(3).any(tests)
    }

    /// Call it before a step. If that is a branch on a parameter, gives the tests for jumping and for going on.
    pub(super) fn tests_at(&self, at: usize) -> Vec<Test> {
        let Step::Branch { takes: 1, when, target } = self.code.steps[at] else { return Vec::new() };
        let top = self.frame.stack.len().checked_sub(1).and_then(|place| self.known.on_stack(place));
        let Some(KnownValue::Parameter(index)) = top else { return Vec::new() };
        // Ruling out a mere check for null would gain nothing, and cost a version of each of its callers.
        let params = &self.definition.member().params;
        let is_flag = &*params[usize::from(index) - usize::from(!self.definition.is_static())] == "boolean";
        if !is_flag && (self.only_throws(at + 1) || self.only_throws(target)) {
            return Vec::new();
        }
        let tested = Tested::whole(index);
        let (is_zero, is_not) = (Test::Only(tested, vec![ZERO.into()]), Test::Unless(tested, vec![ZERO.into()]));
        match when {
            Condition::Equal => vec![is_zero, is_not],
            Condition::Unequal => vec![is_not, is_zero],
            Condition::Ordered => Vec::new(),
        }
    }

    fn only_throws(&self, start: usize) -> bool {
        let mut steps = self.code.steps.iter().skip(start);
        steps.find(|step| !step.falls_through() || !step.targets().is_empty()) == Some(&Step::Throw)
    }

    /// Call it after each step.
    pub(super) fn note_pushed(&mut self, at: usize) {
        let top = self.frame.stack.len().saturating_sub(1);
        let pushed = match self.code.steps[at] {
            Step::Null | Step::Constant(Constant::Integer(0)) => Some(zero()),
            Step::Constant(Constant::Integer(1) | Constant::Text(_) | Constant::Class(_))
            | Step::New(_)
            | Step::NewArray { .. } => Some(not_zero()),
            Step::GetStatic(field) if self.is_never_null(field) => Some(not_zero()),
            Step::Load { local, size: 1, .. } => self.known.in_local(local),
            Step::Duplicate { size: 1, under: 0 } => self.known.on_stack(top - 1),
            Step::Duplicate { .. } => return self.known.forget_stack_from(0),
            _ => None,
        };
        self.known.stack.extend(pushed.map(|known_values| (top, known_values)));
    }

    /// An enum's constant, or one of the JDK's such as `Locale.ROOT`.
    fn is_never_null(&self, field: FieldRef) -> bool {
        let jvm = self.emitter.jvm;
        jvm.classes.field(field).is_some_and(|(class, declared)| {
            let is_constant = || declared.is_final() && (field.ty == class.name || jvm.facts().is_value(field.ty));
            declared.flags.contains(AccessFlags::ENUM)
                || class.origin == Origin::Platform && !is_primitive(&field.ty) && is_constant()
        })
    }

    /// What is known of each argument on the stack. It is empty if nothing is.
    pub(super) fn known_values_for(&self, member: &Member, has_receiver: bool) -> Vec<KnownValue> {
        let size = member.params.iter().map(|ty| slots(ty)).sum();
        let Some(mut place) = self.frame.stack.len().checked_sub(size) else { return Vec::new() };
        if self.known.stack.iter().all(|known| known.0 < place) {
            return Vec::new();
        }
        let mut known_values = Vec::from_iter(has_receiver.then_some(KnownValue::Nothing));
        for &ty in &member.params[..] {
            known_values.push(self.known.on_stack(place).filter(|_| can_be_tested(ty)).unwrap_or(KnownValue::Nothing));
            place += slots(&ty);
        }
        known_values
    }
}
