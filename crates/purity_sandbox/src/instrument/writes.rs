//! Reports each object just before it may be written, so that the runtime can take a snapshot and note the line.

use oxc::ast::AstKind;
use oxc::ast::ast::{CallExpression, Expression};
use oxc::semantic::{AstNode, NodeId};
use oxc::span::GetSpan;

use super::Rewriter;

/// Built-in methods that change their receiver, besides those named `set...`.
const MUTATORS: &[&str] = &[
    "add",
    "append",
    "clear",
    "copyWithin",
    "delete",
    "exec",
    "fill",
    "pop",
    "push",
    "reverse",
    "shift",
    "sort",
    "splice",
    "test",
    "unshift",
];

/// Functions of `Object` and `Reflect` that change their first argument.
const STATIC_MUTATORS: &[&str] = &[
    "assign",
    "defineProperties",
    "defineProperty",
    "deleteProperty",
    "freeze",
    "preventExtensions",
    "seal",
    "set",
    "setPrototypeOf",
];

/// Methods that libraries borrow all the time, and that change nothing.
const READERS: &[&str] = &["hasOwnProperty", "toString", "ToString", "slice"];

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn report_write(&mut self, node: &AstNode<'a>) {
        let found = match node.kind() {
            AstKind::StaticMemberExpression(member) => self.assigned(node.id(), &member.object),
            AstKind::ComputedMemberExpression(member) => self.assigned(node.id(), &member.object),
            AstKind::PrivateFieldExpression(member) => self.assigned(node.id(), &member.object),
            AstKind::CallExpression(call) => self.changed_by(call),
            _ => None,
        };
        if let Some((object, hook)) = found
            && can_wrap(object)
            && !self.is_local_literal(node.id(), object)
        {
            self.hook(object.span(), hook, "");
        }
    }

    fn assigned(&self, member: NodeId, object: &'a Expression<'a>) -> Option<(&'a Expression<'a>, &'static str)> {
        let (user, span) = self.syntax.user(member);
        let is_certain = match user.kind() {
            AstKind::AssignmentExpression(assignment) if assignment.left.span().contains_inclusive(span) => {
                !assignment.operator.is_logical()
            }
            AstKind::UpdateExpression(_) | AstKind::ArrayAssignmentTarget(_) | AstKind::AssignmentTargetRest(_) => true,
            AstKind::AssignmentTargetWithDefault(target) if target.binding.span() == span => true,
            AstKind::AssignmentTargetPropertyProperty(target) if target.binding.span() == span => true,
            AstKind::UnaryExpression(unary) if unary.operator.is_delete() => false,
            _ => return None,
        };
        // A method may be filling a private cache, which only a snapshot can tell.
        Some((object, if is_certain && !matches!(object, Expression::ThisExpression(_)) { "assign" } else { "mutate" }))
    }

    fn changed_by(&self, call: &'a CallExpression<'a>) -> Option<(&'a Expression<'a>, &'static str)> {
        let Expression::StaticMemberExpression(callee) = call.callee.get_inner_expression() else { return None };
        let (object, method) = (self.syntax.text(callee.object.span()), callee.property.name.as_str());
        let lends = match method {
            "call" | "apply" => !READERS.iter().any(|reader| object.ends_with(reader)),
            _ => matches!(object, "Object" | "Reflect") && STATIC_MUTATORS.contains(&method),
        };
        if lends {
            return Some((call.arguments.first()?.as_expression()?, "lend"));
        }
        (MUTATORS.contains(&method) || method.starts_with("set")).then_some((&callee.object, "mutate"))
    }

    /// Most writes fill an array or object that the same function made, and need no hook.
    fn is_local_literal(&self, node: NodeId, object: &Expression<'a>) -> bool {
        let Expression::Identifier(name) = object else { return false };
        let Some(symbol) = self.syntax.symbol(name) else { return false };
        let declaration = self.syntax.semantic.symbol_declaration(symbol);
        let AstKind::VariableDeclarator(declarator) = declaration.kind() else { return false };
        declarator.id.is_binding_identifier()
            && matches!(declarator.init, Some(Expression::ArrayExpression(_) | Expression::ObjectExpression(_)))
            && !self.syntax.semantic.scoping().symbol_is_mutated(symbol)
            && self.syntax.enclosing(declaration.id()).next() == self.syntax.enclosing(node).next()
    }
}

/// `super` is no value, and wrapping part of an optional chain would cut the chain short.
fn can_wrap(mut object: &Expression<'_>) -> bool {
    if object.is_super() {
        return false;
    }
    loop {
        let (is_optional, next) = match (object, object.as_member_expression()) {
            (_, Some(member)) => (member.optional(), member.object()),
            (Expression::CallExpression(call), _) => (call.optional, &call.callee),
            (Expression::TSNonNullExpression(asserted), _) => (false, &asserted.expression),
            _ => return true,
        };
        if is_optional {
            return false;
        }
        object = next;
    }
}
