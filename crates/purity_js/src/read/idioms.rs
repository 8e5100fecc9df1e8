//! Calls that are really syntax: `require`, `eval`, and wrappers that run on the spot.

use oxc::ast::ast::{
    Argument, BindingIdentifier, CallExpression, Expression, ObjectProperty, PropertyKind, VariableDeclarator,
};
use oxc::semantic::SymbolFlags;
use oxc::syntax::identifier::is_identifier_part;
use purity_ir::{Class, Name};
use rustc_hash::FxHashSet;

use super::functions::Callable;
use super::{Reader, Scope};
use crate::Style;
use crate::tree::{BindingId, FunctionId, Node, NodeId};

impl<'a> Reader<'a> {
    pub(super) fn idiom(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        if call.arguments.iter().any(Argument::is_spread) {
            return None;
        }
        if let Some(specifier) = required(call) {
            return Some(self.import_node(specifier, Style::Require, false));
        }
        self.direct_eval(call)
            .or_else(|| self.immediate_call(call))
            .or_else(|| self.factory_call(call))
            .or_else(|| self.compiler_helper(call))
    }

    /// `require`, under any name that `createRequire` has given it.
    pub(super) fn is_require(&self, callee: &Expression<'_>) -> bool {
        let symbol = callee.get_identifier_reference().and_then(|name| self.symbol(name));
        callee.is_specific_id("require") || symbol.is_some_and(|it| self.requirers.contains(&it))
    }

    pub(super) fn note_requirer(&mut self, declarator: &VariableDeclarator<'_>) {
        if let Some(Expression::CallExpression(call)) = &declarator.init
            && call.callee_name() == Some("createRequire")
        {
            self.requirers.extend(declarator.id.get_binding_identifier().map(BindingIdentifier::symbol_id));
        }
    }

    /// `eval` is given the variables that are in sight, and may assign them. A literal uses those that it names.
    fn direct_eval(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let callee = call.callee.get_identifier_reference().filter(|_| self.is_global(&call.callee, "eval"))?;
        let scoping = self.scoping;
        let scopes = scoping.scope_ancestors(scoping.get_reference(callee.reference_id.get()?).scope_id());
        let mut symbols: Vec<_> = scopes.flat_map(|scope| scoping.iter_bindings_in(scope)).collect();
        if let Argument::StringLiteral(code) = call.arguments.first()? {
            let words: FxHashSet<_> = code.value.split(|it| !is_identifier_part(it)).collect();
            symbols.retain(|&symbol| words.contains(scoping.symbol_name(symbol)));
        }
        symbols.sort_unstable();
        let (mut arguments, mut parts) = (self.arguments(&call.arguments).into_vec(), Vec::new());
        for symbol in symbols {
            let flags = scoping.symbol_flags(symbol);
            if flags.intersects(SymbolFlags::Variable | SymbolFlags::Import) && !flags.contains(SymbolFlags::Ambient) {
                arguments.push(self.reference(symbol, Node::Var));
                if !flags.intersects(SymbolFlags::ConstVariable | SymbolFlags::Import) {
                    let value = self.add(Node::Lost(Class::DynamicCall, Name::new("eval")));
                    parts.push(self.assign_var(BindingId::new(symbol.index()), value));
                }
            }
        }
        let callee = self.identifier(callee);
        parts.push(self.add(Node::Call { callee, this: None, arguments: arguments.into() }));
        Some(self.block(parts))
    }

    /// `(function () {})()` and `(function () {}).call(this)`.
    fn immediate_call(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let (callee, this, arguments) = match call.callee.as_member_expression() {
            Some(member) if member.static_property_name() == Some("call") => {
                (member.object(), call.arguments.first()?.as_expression(), &call.arguments[1..])
            }
            _ => (&call.callee, None, &call.arguments[..]),
        };
        let callable = self.inlinable(callee)?;
        Some(self.inline(callable, this, arguments))
    }

    fn inlinable(&self, callee: &'a Expression<'a>) -> Option<Callable<'a>> {
        let callable =
            Callable::of(callee).filter(|it| !it.is_async && !it.is_generator && it.parameters.rest.is_none())?;
        let is_named = matches!(callee, Expression::FunctionExpression(function) if function.id.is_some());
        let is_recursive = matches!(callee, Expression::FunctionExpression(function)
            if function.id.as_ref().is_some_and(|own| !self.scoping.symbol_is_unused(own.symbol_id())));
        let is_wrapper = self.function() == FunctionId::TOP && !is_recursive;
        (!is_named || is_wrapper).then_some(callable)
    }

    fn inline(
        &mut self,
        callable: Callable<'a>,
        this: Option<&'a Expression<'a>>,
        arguments: &'a [Argument<'a>],
    ) -> NodeId {
        let first = self.next_node();
        let mut parts = Vec::new();
        let is_umd = self.function() == FunctionId::TOP && self.factory.is_none() && self.looks_like_umd(callable);
        let mut values = Vec::new();
        for (index, argument) in arguments.iter().map(Argument::to_expression).enumerate() {
            let parameter = callable.parameters.items.get(index).and_then(|it| it.pattern.get_binding_identifier());
            if let Some(parameter) = parameter.filter(|_| self.stands_for_module(argument)) {
                self.module_aliases.push(BindingId::new(parameter.symbol_id().index()));
                let nothing = self.add(Node::Nullish);
                values.push(self.keep(nothing, &mut parts));
                continue;
            }
            let value = match parameter.filter(|_| is_umd && self.inlinable(argument).is_some()) {
                Some(parameter) => {
                    self.factory = Some((BindingId::new(parameter.symbol_id().index()), Some(argument)));
                    self.add(Node::Nullish)
                }
                None => self.expression(argument),
            };
            if self.is_module(argument) {
                self.module_aliases.extend(parameter.map(|parameter| BindingId::new(parameter.symbol_id().index())));
            }
            values.push(self.keep(value, &mut parts));
        }
        let result = self.temporary();
        self.tree[result].may_be_unset = true;
        let mut scope = Scope { inline_result: Some(result), hoisted: Vec::new(), ..self.scope.clone() };
        if !callable.is_arrow {
            let this = match this {
                Some(this) => self.expression(this),
                None => self.add(Node::Global(Name::new("globalThis"))),
            };
            scope.this = Some(self.keep(this, &mut parts));
            let all = values.iter().map(|&value| self.var(value)).collect();
            let all = self.add(Node::Array(all));
            scope.arguments = Some(self.keep(all, &mut parts));
            scope.receiver_owner = scope.receiver_owner.or(Some(FunctionId::TOP));
        }
        let outer = std::mem::replace(&mut self.scope, scope);
        for (index, parameter) in callable.parameters.items.iter().enumerate() {
            let value = self.add(values.get(index).map_or(Node::Nullish, |&value| Node::Var(value)));
            let value = self.or_default(value, parameter.initializer.as_deref());
            parts.push(self.bind(&parameter.pattern, value));
        }
        let body = self.body(callable);
        parts.extend(std::mem::replace(&mut self.scope, outer).hoisted);
        parts.push(self.region(first, [body]));
        if is_umd && let Some((_, Some(uncalled))) = self.factory.take() {
            parts.extend(self.inlinable(uncalled).map(|factory| self.inline(factory, None, &[])));
        }
        parts.push(self.var(result));
        self.block(parts)
    }

    /// Whether it is an object whose setter of `exports` passes them on to the real `module`.
    fn stands_for_module(&self, argument: &Expression<'_>) -> bool {
        let Expression::ObjectExpression(object) = argument else { return false };
        let passes_on = |property: &ObjectProperty<'_>| {
            property.kind == PropertyKind::Set
                && property.key.is_specific_static_name("exports")
                && property.span.source_text(self.source).contains("module.exports")
        };
        self.function() == FunctionId::TOP && object.properties.iter().filter_map(|it| it.as_property()).any(passes_on)
    }

    fn looks_like_umd(&self, wrapper: Callable<'_>) -> bool {
        const LONGEST_WRAPPER: u32 = 2000;
        let text = wrapper.span.source_text(self.source);
        wrapper.span.size() < LONGEST_WRAPPER && text.contains("typeof") && text.contains("exports")
    }

    /// A UMD wrapper calls its factory in one of several ways, of which the first is for `CommonJS`.
    fn factory_call(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let symbol = self.symbol(call.callee.get_identifier_reference()?)?;
        let is_top_level = self.function() == FunctionId::TOP;
        let (_, factory) = self.factory.as_mut().filter(|(binding, _)| binding.index() == symbol.index())?;
        Some(match factory.take_if(|_| is_top_level).and_then(Callable::of) {
            Some(factory) => self.inline(factory, None, &call.arguments),
            None => self.add(Node::Nullish),
        })
    }
}

/// An ES module may make its own `require`, and a wrapper may be handed one.
pub(super) fn required<'a>(call: &'a CallExpression<'a>) -> Option<&'a str> {
    let is_module = |object: &Expression<'_>| object.is_specific_id("module") || object.is_specific_id("freeModule");
    let is_require = call.callee_name() == Some("require")
        && call.callee.as_member_expression().is_none_or(|member| is_module(member.object()));
    match &call.arguments[..] {
        [Argument::StringLiteral(specifier)] if is_require => Some(&specifier.value),
        _ => None,
    }
}
