//! The ways out of a function.

use purity_ir::Name;

use super::{Lowerer, Values};
use crate::runtime::{Symbol, emit};
use crate::tree::{Node, NodeId};

impl Lowerer<'_> {
    pub(super) fn returned(&mut self, node: NodeId, value: NodeId) -> Values {
        let values = match &self.tree[value] {
            Node::Array(items) if self.tree.returns_pairs(self.function) => Some(self.pair(items)),
            _ => self.lower(value),
        };
        match (values, self.outcome) {
            (Some(values), Some(outcome)) => {
                let values = emit::awaited(self.at(node), values);
                self.builder.copy(outcome, values);
            }
            (Some(values), None) => self.at(node).ret(values),
            (None, _) => {}
        }
        self.leave()
    }

    pub(super) fn thrown(&mut self, node: NodeId, value: NodeId) -> Values {
        match self.tree[value] {
            // Every `catch` allows for such an error, so callers are spared the object.
            Node::New { callee, ref arguments }
                if let [message] = arguments[..]
                    && matches!(self.tree[callee], Node::Global(_))
                    && self.value(callee).is_builtin("Error") =>
            {
                emit::mention(self.linker, &mut self.builder, Name::new("Error"));
                self.lower(message);
            }
            _ => {
                let value = self.var(value);
                self.at(node).throw(value);
            }
        }
        self.leave()
    }

    pub(super) fn yielded(&mut self, value: NodeId) -> Values {
        let value = self.var(value);
        self.builder.copy(self.outcome?, value);
        // Compilers turn `await` into `yield`, in a generator that has no name.
        if self.tree[self.function].label.as_ref().is_none_or(|label| label.is_borrowed) {
            return Some(emit::awaited(&mut self.builder, value));
        }
        Some(self.builder.opaque(None))
    }

    /// An async function is still running when its call has returned, which counts as a later call with the same arguments.
    pub(super) fn go_on_later(&mut self) {
        let function = self.module.at(self.function);
        let closure = match self.this_index {
            0 => self.builder.constant(self.linker.name(Symbol::Function(function))),
            _ => self.own_closure(),
        };
        let (this, arguments) = (self.builder.param(self.this_index), self.builder.rest(self.this_index + 1));
        emit::pending(&mut self.builder, [closure, this, arguments]);
    }
}
