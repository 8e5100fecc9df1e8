//! The names that functions go by.

use oxc::ast::ast::Expression;
use oxc::span::GetSpan;
use purity_ir::Name;

use super::Reader;
use crate::ListedKind;
use crate::tree::{BindingId, Function, FunctionId, Key, Label, Node, NodeId, Wrapped};

impl<'a> Reader<'a> {
    pub(super) fn qualify(&self, name: &str) -> Name {
        self.scope.prefix.map_or_else(|| Name::new(name), |prefix| format!("{prefix}.{name}").into())
    }

    pub(super) fn label(&self, name: &str, anchor: u32) -> Label {
        let is_private = name.starts_with('#');
        Label {
            name: Name::new(name),
            qualified: self.qualify(name),
            kind: ListedKind::Function,
            anchor,
            is_private,
            is_borrowed: false,
        }
    }

    /// The name that an assignment gives its value.
    pub(super) fn label_for_target(&self, target: NodeId, value: &Expression<'_>) -> Option<Label> {
        if !self.may_need_label(value) {
            return None;
        }
        let own_name = match value {
            Expression::FunctionExpression(function) => function.id.as_ref(),
            Expression::ClassExpression(class) => class.id.as_ref(),
            _ => None,
        };
        let spelling = self.tree.spelling(target)?;
        if spelling == "module.exports" {
            return Some(match value {
                Expression::ObjectExpression(_) => return None,
                _ => self.label(own_name.map_or("default", |own| &own.name), self.offset),
            });
        }
        let plain = ["module.exports.", "exports.", "this."].iter().find_map(|prefix| spelling.strip_prefix(prefix));
        let path = plain.unwrap_or(&spelling).replace(".prototype", "");
        let name = self.tree.named_member(target).map_or(Name::new(&path), |(_, name)| name);
        let is_method = spelling.contains(".prototype.") || spelling.starts_with("this.");
        let kind = if is_method { ListedKind::Method } else { ListedKind::Function };
        Some(Label { name, kind, ..self.label(&path, self.offset) })
    }

    fn may_need_label(&self, value: &Expression<'_>) -> bool {
        match value.get_inner_expression() {
            Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_)
            | Expression::ObjectExpression(_) => true,
            Expression::CallExpression(_) | Expression::ConditionalExpression(_) | Expression::LogicalExpression(_) => {
                self.function() == FunctionId::TOP
            }
            _ => false,
        }
    }

    /// Reads the value of a property.
    pub(super) fn keyed(&mut self, value: &'a Expression<'a>, key: Key, kind: ListedKind, anchor: u32) -> NodeId {
        let label = self.may_need_label(value).then(|| self.key_label(key, kind, anchor)).flatten();
        match label {
            Some(label) => self.labelled(value, label, None),
            None => self.expression(value),
        }
    }

    pub(super) fn key_label(&self, key: Key, kind: ListedKind, anchor: u32) -> Option<Label> {
        let name = match key {
            Key::Named(name) | Key::Getter(name) | Key::Setter(name) => match name.strip_prefix("@@") {
                Some(symbol) if !symbol.contains('/') => format!("[Symbol.{symbol}]"),
                _ => name.to_string(),
            },
            Key::Computed(key) => format!("[{}]", self.tree.spelling(key)?),
            Key::Index(index) => index.to_string(),
            Key::Base => return None,
        };
        Some(Label { kind, ..self.label(&name, anchor) })
    }

    /// Reads a value that is being given a name. `holder` is the variable that gets it, if any.
    pub(super) fn labelled(&mut self, value: &'a Expression<'a>, label: Label, holder: Option<BindingId>) -> NodeId {
        let inner = value.get_inner_expression();
        match inner {
            _ if !self.may_need_label(value) => self.expression(value),
            Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_) => {
                self.nested(inner.span().start, |reader| reader.function_expression(inner, Some(label)))
            }
            Expression::ClassExpression(class) => {
                self.nested(class.span.start, |reader| reader.class(class, Some(label.name), label.anchor))
            }
            Expression::ObjectExpression(_) => {
                let outer = self.scope.prefix;
                if &*label.name != "default" {
                    self.scope.prefix = Some(label.qualified);
                }
                let object = self.expression(value);
                self.scope.prefix = outer;
                object
            }
            _ => self.wrapped(value, label, holder),
        }
    }

    fn wrapped(&mut self, expression: &'a Expression<'a>, label: Label, holder: Option<BindingId>) -> NodeId {
        let (first, first_function) = (self.next_node(), self.tree.functions.len());
        let value = self.expression(expression);
        if !matches!(self.tree[value], Node::Call { .. } | Node::If { .. } | Node::Or(..) | Node::Block(_)) {
            return value;
        }
        if let Node::Call { .. } = self.tree[value] {
            // In `add = curry(function add() {})` the name stands for the result, and the function only borrows it.
            let is_borrower = |function: &&mut Function| {
                let is_namesake = function.label.as_ref().is_none_or(|inner| inner.qualified == label.qualified);
                is_namesake && function.parent == Some(FunctionId::TOP) && !function.is_class
            };
            for function in self.tree.functions[first_function..].iter_mut().filter(is_borrower) {
                function.label = Some(Label { is_borrowed: true, ..label.clone() });
            }
        }
        let span = expression.span().start..expression.span().end;
        let kept = holder.unwrap_or_else(|| self.temporary());
        self.tree.wrapped.push(Wrapped { label, span, holder: kept, first, value, is_public: false });
        if holder.is_some() { value } else { self.assign_var(kept, value) }
    }
}
