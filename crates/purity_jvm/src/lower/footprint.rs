//! Most calls only compute, check an argument, or work on an object that the caller has just made.
//! They need no IR.

use purity_ir::{Body, Name, Op, Var};

use super::Fidelity;
use crate::Jvm;
use crate::classfile::{Definition, Field, Origin, Step};
use crate::functions::Function;

/// Longer methods are seldom so simple.
const MAX_STEPS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub work: Work,
    /// It returns its first argument, and nothing else.
    pub returns_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Work {
    /// It touches no object that is followed.
    None,
    /// It reads and changes its first argument, and neither puts an object there nor takes one out.
    OnFirst,
    Other,
    /// It has an effect of its own.
    Effect,
}

impl Jvm {
    pub(crate) fn footprint(&self, function: Name) -> Footprint {
        self.memos.footprints.get(function, || match self.functions.get(function) {
            Some(Function::Model(model)) => Footprint::of(&self.modeller().model_body(model, Fidelity::Plain)),
            Some(Function::Method(method)) if self.is_small_leaf(method) => {
                Footprint::of(&super::method(self, method, Fidelity::Plain))
            }
            _ => Footprint::UNKNOWN,
        })
    }

    /// It calls only the JDK, which no method of the JDK may do here, so that footprints never wait for each other.
    fn is_small_leaf(&self, method: Definition) -> bool {
        let is_simple = |step: &Step| match step {
            Step::Invoke(_, callee) => self.classes.is_platform(callee.class),
            _ => !matches!(step, Step::InvokeDynamic(_) | Step::GetField(_) | Step::PutField(_)),
        };
        let may_be_cache = |field: &Field| !field.is_static() && self.facts().can_change_through(field.ty);
        method.class.origin != Origin::Platform
            && !(method.member().is_constructor() && method.class.fields.iter().any(may_be_cache))
            && method.steps().len() <= MAX_STEPS
            && method.steps().iter().all(is_simple)
    }
}

impl Footprint {
    pub const UNKNOWN: Self = Self { work: Work::Other, returns_first: false };

    fn of(body: &Body) -> Self {
        let ops = || body.instructions.iter().map(|instruction| &instruction.op);
        let sources = |var: Var| ops().filter(|op| op.target() == Some(var)).count();
        let (mut firsts, mut work) = (Vec::new(), Work::None);
        let (mut returns_first, mut returns_other) = (false, false);
        for op in ops() {
            match *op {
                Op::Param { to, index: 0 } if sources(to) == 1 => firsts.push(to),
                Op::Copy { to, from } | Op::Cast { to, from, .. } if firsts.contains(&from) && sources(to) == 1 => {
                    firsts.push(to);
                }
                Op::Load { object, .. } if firsts.contains(&object) => work = work.max(Work::OnFirst),
                Op::Store { object, value, .. } if firsts.contains(&object) && sources(value) == 0 => {
                    work = work.max(Work::OnFirst);
                }
                Op::Return(value) if firsts.contains(&value) => returns_first = true,
                Op::Effect { .. } => work = Work::Effect,
                _ => {
                    returns_other |= matches!(op, Op::Return(_));
                    work = work.max(Work::Other);
                }
            }
        }
        Self { work, returns_first: returns_first && !returns_other }
    }
}
