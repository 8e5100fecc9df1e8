//! Giving the engine no more instructions than it needs.
//!
//! The heap has no order, so a second load or cast of the same values could only give what the first did.

use purity_ir::{Body, Field, Name, Op, Var};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::link::Module;
use crate::runtime::emit;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Repeatable {
    Load(Var, Field),
    Cast(Var, Name),
    Constant(Name),
    Export(Module, bool, Name),
}

pub(super) type Emitted = FxHashMap<Repeatable, Var>;

impl Lowerer<'_> {
    pub(super) fn once(&mut self, instruction: Repeatable) -> Var {
        let builder = &mut self.builder;
        *self.emitted.entry(instruction).or_insert_with(|| match instruction {
            Repeatable::Load(object, field) => builder.load(object, field),
            Repeatable::Cast(values, ty) => builder.cast(values, ty),
            Repeatable::Constant(ty) => builder.constant(ty),
            Repeatable::Export(module, is_namespace, name) => {
                emit::export(self.linker, builder, module, is_namespace, name)
            }
        })
    }

    pub(super) fn load(&mut self, object: Var, field: Field) -> Var {
        if object == self.nothing { object } else { self.once(Repeatable::Load(object, field)) }
    }
}

/// Drops the instructions that only make values, where nothing uses those.
pub(super) fn without_unused(mut body: Body) -> Body {
    let unless_used =
        |op: &Op| op.target().filter(|_| !matches!(op, Op::Load { .. } | Op::Call { .. } | Op::Send { .. }));
    let mut is_used = vec![false; body.variables as usize];
    let mut definitions = Vec::new();
    let mut pending = Vec::new();
    for instruction in &body.instructions {
        match unless_used(&instruction.op) {
            Some(target) => definitions.push((target, &instruction.op)),
            None => instruction.op.for_each_operand(|operand| pending.push(operand)),
        }
    }
    definitions.sort_unstable_by_key(|(target, _)| *target);
    while let Some(var) = pending.pop() {
        if !std::mem::replace(&mut is_used[var.0 as usize], true) {
            let own = definitions[definitions.partition_point(|it| it.0 < var)..].iter().take_while(|it| it.0 == var);
            own.for_each(|(_, op)| op.for_each_operand(|operand| pending.push(operand)));
        }
    }
    body.instructions
        .retain(|instruction| unless_used(&instruction.op).is_none_or(|target| is_used[target.0 as usize]));
    body
}
