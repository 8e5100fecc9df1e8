//! A function may read its own stack in order to raise an error with fewer frames. That is a stack trace like any other,
//! so only a caller that catches the error and uses its trace is charged.

use super::Lowering;
use super::graph::{Action, Node, Value};
use super::traces::{HELPERS, Taint};
use crate::format::Operand::{Atom, Label, Unsigned};
use crate::format::opcode::Opcode as Op;

pub(super) const IS_DEEP_ENOUGH: &str = "a stack has the frames that a pattern drops from it";

impl Lowering<'_> {
    /// What `process_info(Pid, current_stacktrace)` gives, if the process is seen to be `self()`.
    pub(super) fn read_own_stack(&mut self, pid: Value) -> Option<Value> {
        let is_self =
            |action: &Action| matches!(*action, Action::Call(it, name, _) if it == pid && &*name == "erlang:self/0");
        self.graph.actions.iter().rfind(|(_, action)| is_self(action))?;
        self.stack_owners.push(pid);
        self.trace_line.get_or_insert(self.line);
        Some(self.graph.add(Node::Traced(Value::OPAQUE, Taint::Info)))
    }

    /// Drops each call of `self()` that serves for nothing else.
    pub(super) fn excuse_stack_owners(&mut self) {
        for &pid in &self.stack_owners {
            if !self.uses_trace(Some((pid, Taint::Mixed)), HELPERS) {
                self.graph.actions.retain(|(_, action)| !matches!(*action, Action::Call(result, ..) if result == pid));
            }
        }
    }

    /// Whether a function that has read its stack fails a match at this label, and only for want of frames.
    pub(super) fn lacks_frames_at(&self, label: u32) -> bool {
        if self.stack_owners.is_empty() {
            return false;
        }
        let (mut has_arrived, mut first, mut has_other_cause) = (false, None, false);
        self.unit.module.scan(self.function, |opcode, operands| {
            let is_tag = |atom| self.unit.module.atom(atom) == "current_stacktrace";
            match (opcode, operands) {
                (Op::Label, &[Unsigned(here)]) => has_arrived |= here == label,
                (Op::Line | Op::Move, _) => {}
                _ if has_arrived => first = first.or(Some(opcode)),
                (Op::IsNonemptyList | Op::IsTuple, _) | (Op::TestArity, [.., Unsigned(2)]) => {}
                (Op::IsTaggedTuple, &[.., Unsigned(2), Atom(tag)]) | (Op::IsEqExact, &[.., Atom(tag)])
                    if is_tag(tag) => {}
                _ => has_other_cause |= operands.iter().any(|operand| matches!(*operand, Label(to) if to == label)),
            }
        });
        first == Some(Op::Badmatch) && !has_other_cause
    }
}
