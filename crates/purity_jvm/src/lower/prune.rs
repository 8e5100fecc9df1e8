//! Takes out of a body the instructions that cannot matter, so that the engine has less to solve.

use purity_ir::{Body, Op, Var};

/// Values that nothing uses, unless they are `kept`.
pub(super) fn unused_values(body: &mut Body, kept: impl Fn(&Op) -> bool) {
    let is_inert = |op: &Op| {
        matches!(
            op,
            Op::Const { .. }
                | Op::Param { .. }
                | Op::Copy { .. }
                | Op::Cast { .. }
                | Op::Catch { .. }
                | Op::New { .. }
                | Op::Opaque { .. }
        ) && !kept(op)
    };
    let (mut sources, mut pending) = (Vec::new(), Vec::new());
    for op in body.instructions.iter().map(|instruction| &instruction.op) {
        match op.target().filter(|_| is_inert(op)) {
            Some(to) => op.for_each_operand(|from| sources.push((to, from))),
            None => op.for_each_operand(|from| pending.push(from)),
        }
    }
    sources.sort_unstable();
    let mut used = vec![false; body.variables as usize];
    while let Some(var) = pending.pop() {
        if !std::mem::replace(&mut used[var.0 as usize], true) {
            let own = &sources[sources.partition_point(|&(to, _)| to < var)..];
            pending.extend(own.iter().take_while(|&&(to, _)| to == var).map(|&(_, from)| from));
        }
    }
    body.instructions.retain(|instruction| {
        !is_inert(&instruction.op) || instruction.op.target().is_some_and(|to| used[to.0 as usize])
    });
}

/// Work on variables that stay empty. One model serves many overloads, so it has much of that.
pub(crate) fn idle_work(body: &mut Body) {
    let mut filled = vec![false; body.variables as usize];
    let is_idle = |op: &Op, filled: &[bool]| match *op {
        Op::Copy { from: Var(var), .. }
        | Op::Cast { from: Var(var), .. }
        | Op::Load { object: Var(var), .. }
        | Op::Store { object: Var(var), .. }
        | Op::Send { receiver: Var(var), .. }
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
