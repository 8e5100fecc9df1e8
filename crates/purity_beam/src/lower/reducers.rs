//! A fun of two arguments is an enumerable too, so one that is kept in data counts as a stream.

use purity_ir::{Body, Builder, Name, Op, Var};
use rustc_hash::FxHashSet;

use crate::Beam;
use crate::names::{Mfa, split_captures};

impl Beam {
    pub(super) fn mark_kept_reducers(&self, builder: &mut Builder) {
        let made = |op: &Op| match *op {
            Op::Const { to, ty } => takes_two(ty).then_some(to),
            Op::New { to, ref object } => takes_two(object.ty).then_some(to),
            _ => None,
        };
        let reducers: FxHashSet<_> = builder.body.instructions.iter().filter_map(|it| made(&it.op)).collect();
        if !reducers.is_empty() && self.keeps(&builder.body, reducers) {
            builder.region = purity_ir::Region::default();
            builder.constant("stream".into());
        }
    }

    /// Whether a body does more with any of these funs than call it.
    fn keeps(&self, body: &Body, mut funs: FxHashSet<Var>) -> bool {
        let ops = || body.instructions.iter().map(|instruction| &instruction.op);
        for op in ops() {
            if let Op::Cast { to, from, .. } = *op
                && funs.contains(&from)
            {
                funs.insert(to);
            }
        }
        ops().any(|op| match *op {
            Op::Load { .. } => false,
            Op::Cast { to, from, .. } => funs.contains(&from) && !funs.contains(&to),
            Op::Send { ref arguments, .. } => arguments.all().any(|it| funs.contains(&it)),
            Op::Call { function, ref arguments, .. } => {
                (0..).zip(arguments.all()).any(|(index, it)| funs.contains(&it) && !self.only_calls(function, index))
            }
            _ => {
                let mut is_used = false;
                op.for_each_operand(|it| is_used |= funs.contains(&it));
                is_used
            }
        })
    }

    /// Whether a function's model says that it does nothing with an argument but call it.
    fn only_calls(&self, function: Name, argument: u16) -> bool {
        self.callers_of_arguments.get((function, argument), || {
            let Some(model) = Mfa::parse(&function).and_then(|it| self.knowledge.body(it, || true)) else {
                return false;
            };
            let taken = model.instructions.iter().filter_map(|instruction| match instruction.op {
                Op::Param { to, index } => (index == argument).then_some(to),
                Op::Rest { to, from } => (from <= argument).then_some(to),
                _ => None,
            });
            !self.keeps(&model, taken.collect())
        })
    }
}

fn takes_two(ty: Name) -> bool {
    let entry = ty.strip_prefix('&').map(split_captures);
    entry.is_some_and(|(function, captures)| {
        Mfa::parse(function).is_none_or(|it| it.arity.checked_sub(captures) == Some(2))
    })
}
