//! Takes out of a body the values that nothing uses, so that the engine has less to solve.

use crate::{Body, Op};

impl Body {
    /// Loads, calls and sends always stay, since they may have effects. So does what is `kept`.
    pub fn drop_unused(&mut self, kept: impl Fn(&Op) -> bool) {
        let only_gives = |op: &Op| {
            op.target().filter(|_| !matches!(op, Op::Load { .. } | Op::Call { .. } | Op::Send { .. }) && !kept(op))
        };
        let (mut sources, mut pending) = (Vec::new(), Vec::new());
        for op in self.instructions.iter().map(|instruction| &instruction.op) {
            match only_gives(op) {
                Some(to) => op.for_each_operand(|from| sources.push((to, from))),
                None => op.for_each_operand(|from| pending.push(from)),
            }
        }
        sources.sort_unstable();
        let mut is_used = vec![false; self.variables as usize];
        while let Some(var) = pending.pop() {
            if !std::mem::replace(&mut is_used[var.0 as usize], true) {
                let own = &sources[sources.partition_point(|&(to, _)| to < var)..];
                pending.extend(own.iter().take_while(|&&(to, _)| to == var).map(|&(_, from)| from));
            }
        }
        self.instructions.retain(|instruction| only_gives(&instruction.op).is_none_or(|to| is_used[to.0 as usize]));
    }
}
