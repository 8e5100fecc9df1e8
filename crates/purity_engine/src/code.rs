//! A body, with what can be told of it without solving.

use purity_ir::{Body, Field, Name, Op, Program, Var};

pub struct Code {
    pub body: Body,
    /// By variable.
    uses: Vec<Use>,
    pub has_sends: bool,
    pub loses_trail: bool,
    /// It makes a value that does not keep its contract.
    pub breaks_contract: bool,
}

#[derive(Clone, Copy, Default)]
struct Use {
    is_read: bool,
    is_global: bool,
}

impl Code {
    pub fn new(mut body: Body, program: &dyn Program) -> Self {
        body.instructions.shrink_to_fit();
        let mut uses = vec![Use::default(); body.variables as usize];
        let (mut has_sends, mut loses_trail, mut breaks_contract) = (false, false, false);
        for instruction in &body.instructions {
            instruction.op.for_each_operand(|var| uses[var.0 as usize].is_read = true);
            match instruction.op {
                Op::Global { to, .. } => uses[to.0 as usize].is_global = true,
                Op::Send { .. } => has_sends = true,
                Op::Effect { class, .. } => loses_trail |= class.is_lost_trail(),
                Op::Const { ty, .. } => breaks_contract |= program.breaks_contract(ty),
                Op::New { ref object, .. } => breaks_contract |= program.breaks_contract(object.ty),
                _ => {}
            }
        }
        Self { body, uses, has_sends, loses_trail, breaks_contract }
    }

    /// Whether only the read of a load matters, and not what it gives.
    pub fn ignores(&self, loaded: Var, field: Field) -> bool {
        field != Field::Deep && !self.uses[loaded.0 as usize].is_read
    }

    pub fn is_global(&self, var: Var) -> bool {
        self.uses[var.0 as usize].is_global
    }

    /// The functions whose results it returns, whole or in part.
    pub fn returned_calls(&self) -> Vec<Name> {
        let mut is_returned = vec![false; self.uses.len()];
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
