//! Hands each function to the sandbox as it is made, which reaches the unexported and the nested ones too.

use oxc::ast::AstKind;
use oxc::ast::ast::{Function, PropertyKey};
use oxc::semantic::NodeId;
use oxc::span::GetSpan;
use purity_js::ListedKind;

use super::{Rewriter, Subject};
use crate::edits::Layer;

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn register_subjects(&mut self) {
        for (&node, &subject) in self.subjects {
            self.register(node, subject);
        }
        for node in self.syntax.nodes() {
            if let AstKind::Class(class) = node.kind() {
                self.run_in_class(class, "$purity.defineClass(this)");
            }
        }
    }

    fn register(&mut self, node: NodeId, subject @ Subject { id, listed }: Subject<'_>) {
        let (user, _) = self.syntax.user(node);
        let holder = self.syntax.semantic.nodes().parent_id(user.id());
        let uses_this = || self.syntax.uses_of_this(node).next().is_some();
        match (self.syntax.kind(node), user.kind()) {
            (AstKind::Class(class), _) => self.run_in_class(class, &format!("$purity.define(this, {id})")),
            (_, AstKind::MethodDefinition(_)) if listed.kind == ListedKind::Constructor => {
                self.run_in_class_of(holder, &format!("$purity.define(this, {id})"));
            }
            (_, AstKind::MethodDefinition(method)) => {
                self.register_in_class(holder, subject, &method.key, method.computed, method.r#static);
            }
            (_, AstKind::PropertyDefinition(field)) => {
                self.register_in_class(holder, subject, &field.key, field.computed, field.r#static);
            }
            (_, AstKind::ObjectProperty(property)) if property.method || property.kind.is_accessor() || uses_this() => {
                let invoke = self.invoker(subject, &property.key, property.computed);
                self.hook(self.syntax.kind(holder).span(), "member", &format!(", {id}, {invoke}"));
            }
            (AstKind::Function(function), _) if function.is_declaration() => self.register_declared(node, function, id),
            (kind, _) => self.hook(kind.span(), "define", &format!(", {id}")),
        }
    }

    fn register_in_class(
        &mut self,
        body: NodeId,
        subject: Subject<'_>,
        key: &PropertyKey<'a>,
        computed: bool,
        is_static: bool,
    ) {
        let holder = if is_static { "this" } else { "this.prototype" };
        let invoke = self.invoker(subject, key, computed);
        self.run_in_class_of(body, &format!("$purity.member({holder}, {}, {invoke})", subject.id));
    }

    fn run_in_class_of(&mut self, body: NodeId, code: &str) {
        if let AstKind::Class(class) = self.syntax.semantic.nodes().parent_kind(body) {
            self.run_in_class(class, code);
        }
    }

    /// A function that uses a member, from where even a private one is in sight.
    fn invoker(&self, subject: Subject<'_>, key: &PropertyKey<'a>, computed: bool) -> String {
        let text = self.syntax.text(key.span()).replace('\n', " ");
        let is_name = !computed && (key.is_identifier() || key.is_private_identifier());
        let member = if is_name { format!("$self.{text}") } else { format!("$self[{text}]") };
        let action = match subject.listed.kind {
            ListedKind::Getter => "",
            ListedKind::Setter => " = $args[0]",
            _ => "(...$args)",
        };
        format!("($self, $args) => {member}{action}")
    }

    /// A declaration is hoisted, so it is registered at the top of its block.
    fn register_declared(&mut self, node: NodeId, function: &Function<'a>, id: usize) {
        let Some(name) = &function.id else {
            self.edits.wrap(Layer::Expression, function.span, "$purity.define(", format!(", {id});"));
            return;
        };
        let statements = self.syntax.semantic.nodes().ancestor_kinds(node).find_map(|ancestor| match ancestor {
            AstKind::Program(program) => Some(&program.body),
            AstKind::FunctionBody(body) => Some(&body.statements),
            AstKind::BlockStatement(block) => Some(&block.body),
            AstKind::StaticBlock(block) => Some(&block.body),
            AstKind::SwitchCase(case) => Some(&case.consequent),
            AstKind::TSModuleBlock(block) => Some(&block.body),
            _ => None,
        });
        if let Some(statements) = statements {
            self.run_before(statements, format!(";$purity.define({}, {id}); ", name.name));
        }
    }
}
