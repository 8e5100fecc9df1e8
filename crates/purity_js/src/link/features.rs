//! Tests for a feature that every engine has, or for a module system, whose outcome is known.

use purity_ir::Name;

use super::Value;
use super::values::Evaluator;
use crate::tree::{FunctionId, Node, NodeId, Operator};

impl Evaluator<'_> {
    pub(super) fn truth(&self, node: NodeId) -> Option<bool> {
        let tree = self.module.tree();
        match &tree[node] {
            _ if !self.burn() => None,
            _ if let Some(outcome) = self.linker.in_production(self.module, node) => Some(outcome),
            Node::Operation(Operator::Not, operands) => self.truth(operands[0]).map(|outcome| !outcome),
            Node::Operation(operator @ (Operator::Equal | Operator::NotEqual), operands) => {
                let is_same =
                    self.is_type(operands[0], operands[1]).or_else(|| self.is_type(operands[1], operands[0]))?;
                Some(is_same == (*operator == Operator::Equal))
            }
            Node::And(left, right) => {
                self.truth(*left).and_then(|first| if first { self.truth(*right) } else { Some(false) })
            }
            Node::Or(left, right) => {
                self.truth(*left).and_then(|first| if first { Some(true) } else { self.truth(*right) })
            }
            Node::Var(binding) if Some(*binding) == tree.common_exports => Some(true),
            _ => self.standard(node).map(|_| true),
        }
    }

    /// The built-in that a plain name is, if every engine has it.
    fn standard(&self, node: NodeId) -> Option<Name> {
        let tree = self.module.tree();
        let mut root = node;
        while let Some((object, _)) = tree.named_member(root) {
            root = object;
        }
        let is_plain = match tree[root] {
            Node::Global(name) => self.linker.builtins.is_standard(name),
            Node::Var(binding) => {
                let is_certain = |value| !matches!(tree[value], Node::If { .. } | Node::And(..));
                tree[binding].owner == Some(FunctionId::TOP)
                    && tree[binding].writes.len() == 1
                    && tree.only_value(binding).is_some_and(is_certain)
            }
            Node::Import(_) => root != node,
            _ => false,
        };
        match is_plain.then(|| self.value(node))? {
            Value::Builtin(path) if self.linker.builtins.is_standard(path) => Some(path),
            _ => None,
        }
    }

    /// Whether `typeof x` is this text.
    fn is_type(&self, test: NodeId, name: NodeId) -> Option<bool> {
        let tree = self.module.tree();
        let (Node::Operation(Operator::TypeOf, operands), Node::Text(Some(wanted))) = (&tree[test], &tree[name]) else {
            return None;
        };
        let is_top_level = tree.owner(test) == FunctionId::TOP;
        let actual = match (&tree[operands[0]], tree.spelling(operands[0]).as_deref()) {
            (Node::Global(_), Some("define" | "exports")) if is_top_level => "undefined",
            (_, Some("module" | "exports" | "module.exports")) if is_top_level && !tree.is_es_module => "object",
            _ if self.linker.builtins.is_callable(&self.standard(operands[0])?) => "function",
            _ => "object",
        };
        Some(&**wanted == actual)
    }
}
