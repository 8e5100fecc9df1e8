//! A body, with what can be told of it without solving.

use std::sync::OnceLock;

use purity_ir::{Body, BodyKind, Builder, Class, Field, Mode, Name, Op, Party, Program, Var};

use crate::schedule::{Aspect, Job};
use crate::state::Uses;

pub struct Code {
    pub body: Body,
    /// By variable.
    is_read: Vec<bool>,
    pub has_sends: bool,

    pub loses_trail: bool,
    /// It makes a value that does not keep its contract.
    pub breaks_contract: bool,
    uses: OnceLock<Uses>,
}

impl Code {
    pub fn new(mut body: Body, program: &dyn Program) -> Self {
        let has = |wanted: fn(Class) -> bool| {
            body.instructions
                .iter()
                .any(|it| matches!(it.op, Op::Effect { class, mode, .. } if wanted(class) && mode != Mode::Words))
        };
        let (has_effect, loses_trail) = (has(|class| !class.is_lost_trail()), has(Class::is_lost_trail));
        if (has_effect || loses_trail) && body.kind != BodyKind::Source && !program.is_immutable() {
            body = leak_unmentioned(body);
        }
        body.instructions.shrink_to_fit();
        let mut is_read = vec![false; body.variables as usize];
        let (mut has_sends, mut breaks_contract) = (false, false);
        for instruction in &body.instructions {
            instruction.op.for_each_operand(|var| is_read[var.0 as usize] = true);
            match instruction.op {
                Op::Send { .. } => has_sends = true,
                Op::Const { ty, .. } => breaks_contract |= program.breaks_contract(ty),
                Op::New { ref object, .. } => breaks_contract |= program.breaks_contract(object.ty),
                _ => {}
            }
        }
        Self { body, is_read, has_sends, loses_trail, breaks_contract, uses: OnceLock::new() }
    }

    /// Whether only the read of a load matters, and not what it gives.
    pub fn ignores(&self, loaded: Var, field: Field) -> bool {
        field != Field::Deep && !self.is_read[loaded.0 as usize]
    }

    /// Nobody is shown the verdict of a dependency's function, so one effect is enough. Its callees are then asked for
    /// a few at a time.
    pub fn stops_when_impure(&self, job: Job) -> bool {
        job.aspect == Aspect::Whole && self.body.kind == BodyKind::Source && !self.body.is_own
    }

    pub fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Uses::new(&self.body))
    }

    /// The functions whose results it returns, whole or in part.
    pub fn returned_calls(&self) -> Vec<Name> {
        let mut is_returned = vec![false; self.is_read.len()];
        let mut functions = Vec::new();
        // Front ends mostly assign a variable before they use it. Solving finds what this misses.
        for instruction in self.body.instructions.iter().rev() {
            match instruction.op {
                Op::Return(var) => is_returned[var.0 as usize] = true,
                ref op if !op.target().is_some_and(|to| is_returned[to.0 as usize]) => {}
                Op::Call { function, .. } => functions.push(function),
                Op::Send { receiver, .. } => is_returned[receiver.0 as usize] = true,
                ref op => op.for_each_operand(|var| is_returned[var.0 as usize] = true),
            }
        }
        functions
    }
}

/// Where the model of something impure does not say what becomes of an argument, anything may.
fn leak_unmentioned(body: Body) -> Body {
    let ops = || body.instructions.iter().map(|instruction| &instruction.op);
    let named: Vec<_> =
        ops().filter_map(|op| if let Op::Param { index, .. } = *op { Some(index) } else { None }).collect();
    let rest = ops().filter_map(|op| if let Op::Rest { from, .. } = *op { Some(from) } else { None }).min();
    let end = rest.unwrap_or_else(|| named.iter().max().map_or(0, |last| last + 1));
    let mut builder = Builder { body, line: 0, region: purity_ir::Region::default() };
    let mut unmentioned: Vec<_> =
        (0..end).filter(|index| !named.contains(index)).map(|index| builder.param(index)).collect();
    unmentioned.extend(rest.is_none().then(|| builder.rest(end)));
    for argument in unmentioned {
        builder.give(argument, Party::Unknown);
    }
    builder.finish()
}
