//! Reports when each call begins, pauses, resumes and ends, so that events are charged to the calls in progress.

use oxc::ast::AstKind;
use oxc::ast::ast::{BindingPattern, Expression, Statement};
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, Span};
use purity_js::ListedKind;

use super::{Rewriter, Subject, after_directives};
use crate::edits::Layer;
use crate::syntax::{Body, Callable};

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn report_calls(&mut self) {
        self.report_loading();
        for (&node, &subject) in self.subjects {
            let node = self.function_within(node);
            if let Some(callable) = self.syntax.callable(node)
                && !self.brackets.contains_key(&node)
                && self.fits_in_a_block(callable)
            {
                self.report_entry(node, subject, callable);
                self.report_defaults(subject.id, callable);
            }
        }
        for node in self.syntax.nodes() {
            let function = self.syntax.enclosing(node.id()).next();
            if function.is_some_and(|function| self.brackets.contains_key(&function)) {
                self.report_pause(node.kind());
            }
        }
    }

    fn report_loading(&mut self) {
        let program = self.syntax.program();
        let Some(first) = program.body.first() else { return };
        let span = Span::new(after_directives(&program.directives, first.span().start), program.span.end);
        self.edits.wrap(
            Layer::Body,
            span,
            ";var $importer = $purity.loading(globalThis); ",
            "\n;$purity.loaded($importer);\n",
        );
    }

    /// For `curry(function (a, b) {})`, the calls that can be seen are those of the function inside.
    fn function_within(&self, node: NodeId) -> NodeId {
        let AstKind::CallExpression(call) = self.syntax.kind(node) else { return node };
        let inner = call.arguments.iter().find_map(|argument| match argument.as_expression()? {
            Expression::FunctionExpression(function) => Some(function.node_id.get()),
            Expression::ArrowFunctionExpression(arrow) => Some(arrow.node_id.get()),
            _ => None,
        });
        inner.unwrap_or(node)
    }

    /// A body may declare one name as a function and again in another way, which a `try` block may not.
    fn fits_in_a_block(&self, callable: Callable<'a>) -> bool {
        let Body::Block(body) = callable.body else { return true };
        let scoping = self.syntax.semantic.scoping();
        body.statements.iter().all(|statement| match statement {
            Statement::FunctionDeclaration(function) if function.body.is_some() => {
                function.id.as_ref().is_none_or(|name| scoping.symbol_redeclarations(name.symbol_id()).is_empty())
            }
            _ => true,
        })
    }

    fn report_entry(&mut self, node: NodeId, Subject { id, listed }: Subject<'_>, callable: Callable<'a>) {
        let is_arrow = self.syntax.is_arrow(node);
        let receiver = match self.syntax.uses_of_this(node).next() {
            // An object that is being constructed is the call's own.
            Some(_) if listed.kind == ListedKind::Constructor => "undefined",
            Some(_) if is_arrow || listed.kind != ListedKind::Function => "this",
            Some(_) => "new.target ? undefined : this",
            None => "undefined",
        };
        let arguments = if is_arrow { arguments_of_arrow(callable) } else { "arguments".to_owned() };
        let before = format!("const $call = $purity.enter({id}, {receiver}, {arguments}); try {{ ");
        self.brackets.insert(node, (before, " } finally { $purity.exit($call); } ".to_owned()));
    }

    /// Default values are worked out before the body begins.
    fn report_defaults(&mut self, id: usize, callable: Callable<'a>) {
        for default in callable.parameters.items.iter().filter_map(|parameter| parameter.initializer.as_deref()) {
            if !default.is_literal() && !default.is_anonymous_function_definition() {
                self.edits.wrap(Layer::Body, default.span(), format!("$purity.beforeEntering({id}, () => ("), "))");
            }
        }
    }

    fn report_pause(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::AwaitExpression(pause) => self.pause(pause.span, Some(&pause.argument)),
            AstKind::YieldExpression(pause) => self.pause(pause.span, pause.argument.as_ref()),
            // A rejected promise resumes a function at its handler.
            AstKind::CatchClause(clause) => self.run_before(&clause.body.body, "$purity.resume(0, $call); ".to_owned()),
            // This loop pauses where no hook can go, so the rest of the call is not watched.
            AstKind::ForOfStatement(each) if each.r#await => self.outer_hook(each.right.span(), "abandon"),
            AstKind::VariableDeclaration(declaration) if declaration.kind.is_await() => {
                for value in declaration.declarations.iter().filter_map(|declarator| declarator.init.as_ref()) {
                    self.outer_hook(value.span(), "abandon");
                }
            }
            _ => {}
        }
    }

    fn pause(&mut self, whole: Span, value: Option<&Expression<'a>>) {
        match value {
            Some(value) => {
                self.outer_hook(whole, "resume");
                self.outer_hook(value.span(), "pause");
            }
            None => {
                self.edits.wrap(Layer::Statement, whole, "$purity.resume(", " $purity.pause(undefined, $call), $call)");
            }
        }
    }

    fn outer_hook(&mut self, span: Span, hook: &str) {
        self.edits.wrap(Layer::Statement, span, format!("$purity.{hook}("), ", $call)");
    }
}

/// An arrow has no `arguments`. A pattern is put together again from the names that it binds.
fn arguments_of_arrow(callable: Callable<'_>) -> String {
    let parameters = callable.parameters;
    let patterns = (parameters.items.iter().map(|parameter| ("", &parameter.pattern)))
        .chain(parameters.rest.iter().map(|rest| ("...", &rest.rest.argument)));
    let values: Vec<_> = patterns
        .map(|(spread, pattern)| {
            let names: Vec<_> = pattern.get_binding_identifiers().iter().map(|name| name.name.as_str()).collect();
            match pattern {
                _ if pattern.is_binding_identifier() => format!("{spread}{}", names.join("")),
                BindingPattern::ArrayPattern(_) => format!("{spread}[{}]", names.join(", ")),
                _ => format!("{{ {} }}", names.join(", ")),
            }
        })
        .collect();
    format!("[{}]", values.join(", "))
}
