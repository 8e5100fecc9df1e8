//! Calls of hooks, as the rule for React sees them.

use purity_ir::{Name, Var};

use super::Lowerer;
use super::arguments::Given;
use crate::claims::{called_name, is_hook_name};
use crate::link::Value;
use crate::tree::{Node, NodeId};

impl Lowerer<'_> {
    /// The project's own hooks are followed. Any other is known by its name.
    pub(super) fn hook_model(&self, callee: NodeId) -> Option<Name> {
        let is_named_so = called_name(self.tree, callee).is_some_and(|name| is_hook_name(&name));
        let is_on_global =
            self.tree.named_member(callee).is_some_and(|(object, _)| matches!(self.tree[object], Node::Global(_)));
        match self.value(callee) {
            Value::Builtin(path) if let Some(model) = self.linker.builtins.for_rules(&path) => Some(model),
            _ if is_on_global => self.linker.builtins.for_rules(&self.tree.spelling(callee)?),
            Value::Function(hook) if hook.module.is_project => None,
            _ => is_named_so.then(|| Name::new("rule:hook")),
        }
    }

    pub(super) fn call_hook(&mut self, node: NodeId, model: Name, arguments: &[NodeId]) -> Var {
        let mut arguments = self.arguments(Given::Listed(arguments));
        arguments.fixed.insert(0, self.nothing);
        self.at(node).call(model, arguments)
    }
}
