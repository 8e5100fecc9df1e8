//! Takes out of a body the instructions that cannot matter, so that the engine has less to solve.

use purity_ir::{Body, Op, Var};

/// Work on variables that stay empty. One model serves many overloads, so it has much of that.
pub(crate) fn idle_work(body: &mut Body) {
    let mut filled = vec![false; body.variables as usize];
    let is_idle = |op: &Op, filled: &[bool]| match *op {
        Op::Copy { from: Var(var), .. }
        | Op::Cast { from: Var(var), .. }
        | Op::Load { object: Var(var), .. }
        | Op::Store { object: Var(var), .. }
        | Op::Send { receiver: Var(var), .. }
        | Op::Give { value: Var(var), .. }
        | Op::Return(Var(var)) => !filled[var as usize],
        _ => false,
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for op in body.instructions.iter().map(|instruction| &instruction.op) {
            if let Some(to) = op.target().filter(|_| !is_idle(op, &filled)) {
                changed |= !std::mem::replace(&mut filled[to.0 as usize], true);
            }
        }
    }
    body.instructions.retain(|instruction| !is_idle(&instruction.op, &filled));
}
