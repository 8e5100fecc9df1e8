//! Functions, their parameters, `this` and `arguments`.

use oxc::ast::ast::{self, BindingPattern, Expression, FormalParameters, Statement, TSTypeAnnotation};
use oxc::ast::ast::{TSThisParameter, TSTypeParameterDeclaration};
use oxc::semantic::ScopeId;
use oxc::span::Span;
use purity_ir::Name;

use super::{Reader, Scope, helpers};
use crate::tree::{Annotation, BindingId, Function, FunctionId, Label, Node, NodeId};

/// What functions and arrows have in common.
#[derive(Clone, Copy)]
pub(super) struct Callable<'a> {
    pub span: Span,
    pub parameters: &'a FormalParameters<'a>,
    pub statements: &'a [Statement<'a>],
    /// The body of `x => x + 1`.
    pub result: Option<&'a Expression<'a>>,
    pub is_arrow: bool,
    pub is_async: bool,
    pub is_generator: bool,
    scope: ScopeId,
    generics: Option<&'a TSTypeParameterDeclaration<'a>>,
    this_type: Option<&'a TSThisParameter<'a>>,
    result_type: Option<&'a TSTypeAnnotation<'a>>,
}

impl<'a> Callable<'a> {
    pub fn of_function(function: &'a ast::Function<'a>) -> Self {
        Self {
            span: function.span,
            parameters: &function.params,
            statements: function.body.as_ref().map_or(&[], |body| &body.statements),
            result: None,
            is_arrow: false,
            is_async: function.r#async,
            is_generator: function.generator,
            scope: function.scope_id(),
            generics: function.type_parameters.as_deref(),
            this_type: function.this_param.as_deref(),
            result_type: function.return_type.as_deref(),
        }
    }

    pub fn of(expression: &'a Expression<'a>) -> Option<Self> {
        match expression {
            Expression::FunctionExpression(function) => Some(Self::of_function(function)),
            Expression::ArrowFunctionExpression(arrow) => Some(Self {
                span: arrow.span,
                parameters: &arrow.params,
                statements: arrow.body.as_function_body().map_or(&[], |body| &body.statements),
                result: arrow.body.as_expression(),
                is_arrow: true,
                is_async: arrow.r#async,
                is_generator: false,
                scope: arrow.scope_id(),
                generics: arrow.type_parameters.as_deref(),
                this_type: None,
                result_type: arrow.return_type.as_deref(),
            }),
            _ => None,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn function_declaration(&mut self, function: &'a ast::Function<'a>, anchor: u32) {
        let Some(identifier) = function.id.as_ref().filter(|_| !function.declare) else { return };
        if function.body.is_none() {
            self.scope.overloads.get_or_insert(anchor);
            return;
        }
        let anchor = self.scope.overloads.take().unwrap_or(anchor);
        let binding = self.declare(identifier);
        let callable = Callable::of_function(function);
        let outer = self.replaced;
        if helpers::replaces_itself(&identifier.name, callable.statements) {
            let local = self.binding_in(FunctionId::new(self.tree.functions.len()), None);
            self.replaced = Some((identifier.symbol_id(), local));
        }
        let id = self.read_function(callable, Some(self.label(&identifier.name, anchor)));
        self.replaced = outer;
        let value = self.add(Node::Function(id));
        let assignment = self.assign_var(binding, value);
        self.scope.hoisted.push(assignment);
    }

    pub(super) fn function_expression(&mut self, expression: &'a Expression<'a>, label: Option<Label>) -> NodeId {
        let Some(callable) = Callable::of(expression) else { return self.expression(expression) };
        let own_name =
            if let Expression::FunctionExpression(function) = expression { function.id.as_ref() } else { None };
        let label = label.or_else(|| own_name.map(|own| self.label(&own.name, self.offset)));
        let own_binding =
            own_name.filter(|own| !self.scoping.symbol_is_unused(own.symbol_id())).map(|own| self.declare(own));
        let id = self.read_function(callable, label);
        let value = self.add(Node::Function(id));
        let Some(binding) = own_binding else { return value };
        self.tree[binding].escapes = true;
        self.assign_var(binding, value)
    }

    pub(super) fn read_function(&mut self, callable: Callable<'a>, label: Option<Label>) -> FunctionId {
        let id = self.add_function(callable.span, label);
        self.tree[id].is_plain = !callable.is_arrow && !callable.is_async && !callable.is_generator;
        self.tree[id].is_sloppy = !callable.is_arrow && !self.scoping.scope_flags(callable.scope).is_strict_mode();
        self.inside(id, callable.is_arrow, |reader| reader.signature_and_body(callable, Vec::new()));
        id
    }

    pub(super) fn add_function(&mut self, span: Span, label: Option<Label>) -> FunctionId {
        let parent = Some(self.function());
        self.tree.functions.push(Function { parent, label, span: span.start..span.end, ..Function::default() });
        FunctionId::new(self.tree.functions.len() - 1)
    }

    /// Makes what `read` gives the body of a function.
    pub(super) fn inside(&mut self, id: FunctionId, is_arrow: bool, read: impl FnOnce(&mut Self) -> Vec<NodeId>) {
        let prefix = self.tree[id].label.as_ref().map(|label| label.qualified).or(self.scope.prefix);
        let Scope { receiver_owner, this, arguments, parent_class, .. } = self.scope;
        let mut scope =
            Scope { function: Some(id), receiver_owner: Some(id), parent_class, prefix, ..Scope::default() };
        if is_arrow {
            scope = Scope { receiver_owner, this, arguments, ..scope };
        } else {
            scope.arguments = Some(self.binding_in(id, None));
        }
        let outer = std::mem::replace(&mut self.scope, scope);
        let statements = read(self);
        let mut parts = Vec::new();
        if let Some(this) = self.tree[id].this {
            let value = self.add(Node::This);
            parts.push(self.assign_var(this, value));
        }
        if let Some(arguments) = self.scope.arguments.filter(|&found| !is_arrow && self.tree[found].name.is_some()) {
            self.tree[id].arguments = Some(arguments);
            let value = self.add(Node::Rest(0));
            parts.push(self.assign_var(arguments, value));
        }
        parts.extend(statements);
        self.tree[id].body = Some(self.block(parts));
        self.scope = outer;
    }

    /// `before` runs between the parameters and the body.
    pub(super) fn signature_and_body(&mut self, callable: Callable<'a>, before: Vec<NodeId>) -> Vec<NodeId> {
        let id = self.function();
        let anchor = self.tree[id].label.as_ref().map_or(callable.span.start, |label| label.anchor);
        let doc = self.docs.get(&anchor).copied().unwrap_or_default();
        self.generics(callable.generics);
        self.tree[id].is_async = callable.is_async;
        self.tree[id].is_generator = callable.is_generator;
        self.tree[id].result = match callable.result_type {
            Some(result) => Some(self.annotation(&result.type_annotation)),
            None => self.documented_result(doc),
        };
        if let Some(annotation) = callable.this_type.and_then(|this| this.type_annotation.as_ref()) {
            let this = self.this_binding(id);
            self.tree[this].declared = Some(self.annotation(&annotation.type_annotation));
        }
        let mut parts = self.parameters(callable.parameters, doc);
        let body = self.body(callable);
        parts.append(&mut self.scope.hoisted);
        parts.extend(before);
        parts.push(body);
        parts
    }

    pub(super) fn body(&mut self, callable: Callable<'a>) -> NodeId {
        let Some(result) = callable.result else { return self.statements(callable.statements) };
        let value = self.expression(result);
        self.return_value(value)
    }

    fn parameters(&mut self, parameters: &'a FormalParameters<'a>, doc: &'a str) -> Vec<NodeId> {
        let documented = self.documented_parameters(doc);
        let mut parts = Vec::new();
        for (index, parameter) in (0..u16::MAX / 2).zip(&parameters.items) {
            let declared = match (&parameter.type_annotation, parameter.pattern.get_identifier_name()) {
                (Some(annotation), _) => {
                    Some(self.annotation(&annotation.type_annotation).or_undefined_if(parameter.optional))
                }
                _ if let Some(inline) = self.documented_type(parameter.span.start) => Some(inline),
                (None, Some(name)) => documented.iter().find(|found| name == found.0).map(|found| found.1.clone()),
                (None, None) => documented.get(usize::from(index)).map(|found| found.1.clone()),
            };
            let (function, plain) = (self.function(), parameter.pattern.get_binding_identifier());
            self.tree[function].parameters.push(plain.map(|plain| BindingId::new(plain.symbol_id().index())));
            parts.push(self.nested(parameter.span.start, |reader| {
                let argument = reader.add(Node::Param(index));
                let value = reader.or_default(argument, parameter.initializer.as_deref());
                reader.bind_typed(&parameter.pattern, value, declared)
            }));
        }
        if let Some(rest) = &parameters.rest {
            let declared = rest.type_annotation.as_ref().map(|found| self.annotation(&found.type_annotation));
            let value = self.add(Node::Rest(u16::try_from(parts.len()).unwrap_or_default()));
            parts.push(self.bind_typed(&rest.rest.argument, value, declared));
        }
        parts
    }

    fn bind_typed(&mut self, pattern: &'a BindingPattern<'a>, value: NodeId, declared: Option<Annotation>) -> NodeId {
        let function = self.function();
        let Some(identifier) = pattern.get_binding_identifier() else {
            let value = self.typed(value, declared);
            self.tree[function].typed_parameters.push(value);
            return self.bind(pattern, value);
        };
        let binding = self.declare(identifier);
        self.tree[binding].declared = declared;
        let target = self.var(binding);
        self.tree[function].typed_parameters.push(target);
        self.assign(target, value)
    }

    pub(super) fn typed(&mut self, value: NodeId, declared: Option<Annotation>) -> NodeId {
        declared.map_or(value, |declared| self.add(Node::Typed(value, Box::new(declared))))
    }

    fn this_binding(&mut self, function: FunctionId) -> BindingId {
        let binding = self.tree[function].this.unwrap_or_else(|| self.binding_in(function, Some("this")));
        *self.tree[function].this.insert(binding)
    }

    pub(super) fn this(&mut self) -> NodeId {
        match self.scope.this.or_else(|| Some(self.this_binding(self.scope.receiver_owner?))) {
            Some(binding) => self.var(binding),
            None if self.tree.is_es_module => self.add(Node::Nullish),
            None => self.add(Node::Global(Name::new("globalThis"))),
        }
    }

    pub(super) fn note_check_for_new(&mut self) {
        if let Some(function) = self.scope.receiver_owner {
            self.tree[function].checks_new = true;
        }
    }

    pub(super) fn arguments_object(&mut self) -> NodeId {
        let Some(binding) = self.scope.arguments else { return self.add(Node::Nullish) };
        self.tree[binding].name = Some(Name::new("arguments"));
        self.var(binding)
    }
}
