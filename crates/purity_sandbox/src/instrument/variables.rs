//! Reports each use of a variable that was declared outside the function that uses it.

use oxc::ast::AstKind;
use oxc::ast::ast::{Expression, IdentifierReference};
use oxc::semantic::{AstNode, NodeId, SymbolFlags, SymbolId};
use oxc::span::{GetSpan, Span};
use purity_js::replaces_itself;

use super::{Rewriter, birth_of};
use crate::edits::Layer;
use crate::syntax::quoted;

/// These have no state, or mean something else when they are wrapped.
const LEFT_ALONE: &[&str] = &["undefined", "NaN", "Infinity", "arguments", "eval", "require"];

struct Outer {
    /// `name@where`, or a global's bare name.
    variable: String,
    /// The function that declares it.
    owner: Option<NodeId>,
}

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn report_variable(&mut self, node: &AstNode<'a>) {
        match node.kind() {
            AstKind::IdentifierReference(name) => self.report_name(node.id(), name),
            AstKind::ThisExpression(_) => self.report_this(node.id()),
            _ => {}
        }
    }

    fn report_name(&mut self, node: NodeId, name: &IdentifierReference<'a>) {
        let reference = self.syntax.semantic.scoping().get_reference(name.reference_id());
        let flags = reference.flags();
        if !flags.is_value() || flags.is_value_as_type() || LEFT_ALONE.contains(&name.name.as_str()) {
            return;
        }
        let Some(outer) = self.outer(node, name, reference.symbol_id()) else { return };
        if self.is_compilers_helper(name) {
            return;
        }
        if flags.is_write() {
            self.report_assignment(node, &outer);
        } else if self.may_see_state(node, reference.symbol_id()) {
            self.report_read(node, &outer);
        }
    }

    /// Babel's `_typeof` and its like pick an implementation on their first call, which changes nothing that shows.
    fn is_compilers_helper(&self, name: &IdentifierReference<'a>) -> bool {
        let body = self.syntax.declaration(name).and_then(|node| node.kind().as_function()?.body.as_ref());
        body.is_some_and(|body| replaces_itself(&name.name, &body.statements))
    }

    /// An arrow takes `this` from the function around it, like any variable.
    fn report_this(&mut self, node: NodeId) {
        let Some(owner) = self.syntax.receiver_owner(node) else { return };
        let is_in_tag = matches!(
            self.syntax.user(node).0.kind(),
            AstKind::JSXMemberExpression(_) | AstKind::JSXOpeningElement(_) | AstKind::JSXClosingElement(_)
        );
        if self.syntax.enclosing(node).next() != Some(owner) && self.is_in_body(node, owner) && !is_in_tag {
            self.report_read(node, &Outer { variable: "this".to_owned(), owner: Some(owner) });
        }
    }

    fn outer(&self, node: NodeId, name: &IdentifierReference<'a>, symbol: Option<SymbolId>) -> Option<Outer> {
        let Some(symbol) = symbol else { return Some(Outer { variable: name.name.to_string(), owner: None }) };
        let owner = self.syntax.enclosing_function(self.syntax.semantic.scoping().symbol_declaration(symbol));
        let is_outer =
            owner.is_none_or(|owner| self.syntax.enclosing(node).next() != Some(owner) && self.is_in_body(node, owner));
        is_outer.then(|| Outer { variable: format!("{}@{}.{}", name.name, self.file, symbol.index()), owner })
    }

    /// A parameter's default value cannot see what the body declares.
    fn is_in_body(&self, node: NodeId, function: NodeId) -> bool {
        let start = self.syntax.kind(node).span().start;
        self.syntax.callable(function).is_some_and(|callable| start >= callable.parameters.span.end)
    }

    fn may_see_state(&self, node: NodeId, symbol: Option<SymbolId>) -> bool {
        let (user, span) = self.syntax.user(node);
        let is_called = match user.kind() {
            AstKind::JSXOpeningElement(_)
            | AstKind::JSXClosingElement(_)
            | AstKind::JSXMemberExpression(_)
            | AstKind::TSQualifiedName(_)
            | AstKind::TSTypeQuery(_)
            | AstKind::ExportSpecifier(_) => return false,
            // `typeof` takes a name that is not declared, which a hook does not.
            AstKind::UnaryExpression(unary) if unary.operator.is_delete() => return false,
            AstKind::UnaryExpression(unary) if unary.operator.is_typeof() && symbol.is_none() => return false,
            kind => is_callee(kind, span),
        };
        let Some(symbol) = symbol else {
            let (next, span) = self.syntax.user(user.id());
            let is_built_in = self.syntax.text(self.syntax.kind(node).span()).starts_with(char::is_uppercase);
            let calls_member =
                matches!(user.kind(), AstKind::StaticMemberExpression(_)) && is_callee(next.kind(), span);
            return !(is_built_in && (is_called || calls_member));
        };
        let scoping = self.syntax.semantic.scoping();
        let is_primitive = matches!(
            self.syntax.semantic.symbol_declaration(symbol).kind(),
            AstKind::VariableDeclarator(declarator) if matches!(
                declarator.init,
                Some(Expression::NumericLiteral(_) | Expression::StringLiteral(_) | Expression::BooleanLiteral(_))
            )
        );
        let is_inlined = scoping.symbol_flags(symbol).intersects(SymbolFlags::ConstEnum | SymbolFlags::EnumMember);
        !is_inlined && (scoping.symbol_is_mutated(symbol) || !(is_called || is_primitive))
    }

    fn report_read(&mut self, node: NodeId, outer: &Outer) {
        let span = self.syntax.kind(node).span();
        let (user, whole) = self.syntax.user(node);
        match user.kind() {
            AstKind::ObjectProperty(property) if property.shorthand => {
                self.edits.wrap(Layer::Statement, span, format!("{}: ", self.syntax.text(span)), "");
            }
            _ if !self.make_room_for_call(node) => return,
            _ => {}
        }
        let key = match user.kind() {
            AstKind::StaticMemberExpression(member) => Some(member.property.name.as_str()),
            AstKind::ComputedMemberExpression(member) if member.object.span() == whole => {
                Some(member.static_property_name().map_or("", |name| name.as_str()))
            }
            AstKind::SpreadElement(_) | AstKind::ForOfStatement(_) | AstKind::ForInStatement(_) => Some(""),
            _ => None,
        };
        let key = key.map(|key| format!(", {}", quoted(key))).unwrap_or_default();
        let arguments = self.describe(outer);
        self.hook(span, "read", &(arguments + &key));
    }

    /// `new a.B()` needs parentheses if `a` is to become a call, and in a decorator nothing will do.
    fn make_room_for_call(&mut self, node: NodeId) -> bool {
        let span = self.syntax.kind(node).span();
        for ancestor in self.syntax.semantic.nodes().ancestor_kinds(node) {
            match ancestor {
                AstKind::Decorator(_) => return false,
                AstKind::NewExpression(new) if new.callee.span().start == span.start => {
                    self.edits.wrap(Layer::Expression, span, "(", ")");
                    break;
                }
                _ if ancestor.span().start != span.start => break,
                _ => {}
            }
        }
        true
    }

    fn report_assignment(&mut self, node: NodeId, outer: &Outer) {
        let span = self.syntax.semantic.nodes().ancestor_kinds(node).find_map(|ancestor| match ancestor {
            // `x ??= y` assigns only if it gets as far as `y`.
            AstKind::AssignmentExpression(assignment) if assignment.operator.is_logical() => {
                Some(assignment.right.span())
            }
            AstKind::AssignmentExpression(_) | AstKind::UpdateExpression(_) => Some(ancestor.span()),
            AstKind::ForInStatement(each) => Some(each.right.span()),
            AstKind::ForOfStatement(each) => Some(each.right.span()),
            _ => None,
        });
        if let Some(span) = span {
            let arguments = self.describe(outer);
            self.edits.wrap(Layer::Statement, span, "$purity.assigned((", format!("){arguments})"));
        }
    }

    fn describe(&mut self, outer: &Outer) -> String {
        self.captured.extend(outer.owner);
        format!(", {}, {}", quoted(&outer.variable), outer.owner.map_or_else(|| "0".to_owned(), birth_of))
    }
}

fn is_callee(user: AstKind<'_>, span: Span) -> bool {
    match user {
        AstKind::CallExpression(call) => call.callee.span() == span,
        AstKind::NewExpression(new) => new.callee.span() == span,
        AstKind::TaggedTemplateExpression(template) => template.tag.span() == span,
        _ => false,
    }
}
