//! Operators, and the conversions to text and numbers that they make.

use purity_ir::{Field, Name, Var};

use super::{Lowerer, Values};
use crate::link::{Export, Type, Value};
use crate::tree::{Node, NodeId, Operator};

/// What an object is turned into. A load of the slot of that name stands for the conversion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    Text,
    Number,
}

impl Lowerer<'_> {
    pub(super) fn operation(&mut self, node: NodeId, operator: Operator, operands: &[NodeId]) -> Values {
        if self.linker.in_production(self.module, node).is_some() {
            self.builder.assume(Name::new("dependencies run as they do in production"));
            return None;
        }
        let makes_text = operator == Operator::Template
            || operator == Operator::Add && operands.iter().any(|&operand| self.is_written_as_text(operand));
        let mut has_values = false;
        for &operand in operands {
            if matches!(operator, Operator::TypeOf | Operator::InstanceOf) && self.is_harmless_name(operand) {
                continue;
            }
            let Some(values) = self.lower(operand) else { continue };
            has_values = true;
            self.at(node);
            match operator {
                _ if makes_text => self.convert(operand, values, Hint::Text),
                Operator::Add => self.convert_if_object(operand, values, Hint::Text),
                Operator::Arithmetic => self.convert_if_object(operand, values, Hint::Number),
                _ => {}
            }
        }
        if let (Operator::Arithmetic, &[tested]) = (operator, operands) {
            self.note_host_test(tested);
        }
        if let (Operator::InstanceOf, &[subject, class]) = (operator, operands) {
            self.own_instance_test(node, subject, class);
        }
        (makes_text || operator == Operator::TypeOf || operator == Operator::Add && has_values).then_some(self.text)
    }

    /// A literal or a template, or a sum with one in it.
    pub(super) fn is_written_as_text(&self, node: NodeId) -> bool {
        match &self.tree[node] {
            Node::Text(_) | Node::Operation(Operator::Template, _) => true,
            Node::Operation(Operator::Add, terms) => terms.iter().any(|&term| self.is_written_as_text(term)),
            _ => false,
        }
    }

    pub(super) fn convert(&mut self, node: NodeId, values: Var, hint: Hint) {
        if values != self.text {
            self.convert_as(&self.type_of(node), values, hint);
        }
    }

    pub(super) fn convert_as(&mut self, ty: &Type, values: Var, hint: Hint) {
        let hint = if hint == Hint::Text && ty.is("Date") && self.words_error("a date") { Hint::Number } else { hint };
        let values = self.cast(values, ty);
        self.load(values, Field::hidden(if hint == Hint::Text { "text" } else { "number" }));
        if ty.is("Array") && is_object(&ty.element()) {
            let elements = self.load(values, Field::Element);
            self.convert_as(&ty.element(), elements, hint);
        }
    }

    /// Nearly all operands are numbers, and following each in case it is not would slow everything down.
    pub(super) fn convert_if_object(&mut self, node: NodeId, values: Var, hint: Hint) {
        let is_candidate = || {
            self.linker.index.has_conversions
                || self.tree.is_shared_name(node)
                || matches!(self.tree[self.tree.origin(node)], Node::Object(..) | Node::New { .. })
        };
        if values != self.text && (is_candidate() || is_object(&self.type_of(node))) {
            self.convert(node, values, hint);
        }
    }

    /// `instanceof` calls a class's own `Symbol.hasInstance`.
    fn own_instance_test(&mut self, node: NodeId, subject: NodeId, class: NodeId) {
        let name = Name::new("@@hasInstance");
        let has_test = |node| self.linker.member_type(self.module, &self.type_of(node), name) != Type::Unknown;
        if has_test(class) || has_test(self.tree.origin(class)) {
            let (class, subject) = (self.var(class), self.var(subject));
            self.at(node);
            self.send_method(class, &Type::Unknown, Field::Named(name), [subject].into());
        }
    }

    /// Asking what a global, a class or a constant import is does not use it.
    fn is_harmless_name(&self, node: NodeId) -> bool {
        match (&self.tree[node], self.tree.named_member(node)) {
            (Node::Global(name), _) => !self.linker.index.patched.contains(name),
            (_, Some((object, name)))
                if let Node::Import(_) = self.tree[object]
                    && let Value::Module { module, is_namespace } = self.value(object) =>
            {
                match self.linker.export(module, is_namespace, name) {
                    Export::Binding(binding) => !binding.module.tree()[binding.id].written_elsewhere,
                    _ => true,
                }
            }
            _ => {
                self.is_name(node)
                    && matches!(self.value(node), Value::Builtin(_) | Value::Missing(_) | Value::Function(_))
            }
        }
    }
}

/// Whether converting a value of this type may run code or depend on the time zone.
pub(super) fn is_object(ty: &Type) -> bool {
    ty.options().iter().any(|ty| matches!(ty, Type::Shape(_)) || ty.is("Date") || ty.is("Array"))
}
