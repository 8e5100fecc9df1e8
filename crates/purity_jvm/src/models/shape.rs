//! Most calls into the JDK only compute, or work on an object that the caller has just made. They need no IR.

use purity_ir::{Body, Name, Op, Var};

use crate::Jvm;
use crate::functions::Function;
use crate::lower::Detail;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// It touches no object that is followed.
    Empty,
    /// It reads and changes its receiver, and neither puts an object there nor takes one out.
    UsesReceiver {
        returns_it: bool,
    },
    /// It has an effect of its own.
    Effectful,
    Other,
}

impl Jvm {
    pub(crate) fn shape(&self, function: Name) -> Shape {
        self.memos.shapes.get(function, || match self.functions.get(function) {
            Some(Function::Model(model)) => Shape::of(&self.model_body(model, Detail::Plain)),
            _ => Shape::Other,
        })
    }
}

impl Shape {
    fn of(body: &Body) -> Self {
        let ops = || body.instructions.iter().map(|instruction| &instruction.op);
        if ops().any(|op| matches!(op, Op::Effect { .. })) {
            return Self::Effectful;
        }
        let mut receivers: Vec<Var> = Vec::new();
        let mut returns_it = false;
        for op in ops() {
            match *op {
                Op::Param { to, index: 0 } => receivers.push(to),
                Op::Copy { to, from } if receivers.contains(&from) => receivers.push(to),
                Op::Load { object, .. } if receivers.contains(&object) => {}
                Op::Store { object, value, .. }
                    if receivers.contains(&object) && ops().all(|op| op.target() != Some(value)) => {}
                Op::Return(value) if receivers.contains(&value) => returns_it = true,
                _ => return Self::Other,
            }
        }
        if receivers.is_empty() { Self::Empty } else { Self::UsesReceiver { returns_it } }
    }
}
