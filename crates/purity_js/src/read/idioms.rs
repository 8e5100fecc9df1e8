//! Calls that are really syntax: `require`, wrappers that run once, and what compilers emit for modules and classes.

use oxc::ast::ast::{
    Argument, CallExpression, Expression, LogicalExpression, LogicalOperator, ObjectExpression, ObjectProperty,
    ObjectPropertyKind,
};
use purity_ir::Name;

use super::expressions::accessor_name;
use super::functions::Callable;
use super::{Reader, Scope};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId};
use crate::{ListedKind, Style};

impl<'a> Reader<'a> {
    pub(super) fn idiom(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        if call.arguments.iter().any(Argument::is_spread) {
            return None;
        }
        if let Some(specifier) = required(call) {
            return Some(self.import_node(specifier, Style::Require, false));
        }
        self.immediate_call(call).or_else(|| self.factory_call(call)).or_else(|| self.compiler_helper(call))
    }

    /// `this && this.__assign`, with which `tsc` looks for a shared copy of a helper before it defines its own.
    pub(super) fn is_helper_lookup(&self, logical: &LogicalExpression<'_>) -> bool {
        let helper = logical.right.as_member_expression().and_then(|member| member.static_property_name());
        logical.operator == LogicalOperator::And
            && self.function() == FunctionId::TOP
            && matches!(logical.left, Expression::ThisExpression(_))
            && helper.is_some_and(|name| name.starts_with("__"))
    }

    fn compiler_helper(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let name = call.callee_name()?;
        let argument = |index: usize| call.arguments.get(index).and_then(Argument::as_expression);
        let required = match argument(0) {
            Some(Expression::CallExpression(inner)) => required(inner),
            _ => None,
        };
        let is_of_object = call.callee.as_member_expression().is_some_and(|it| self.is_global(it.object(), "Object"));
        match (name, required, argument(1)) {
            (
                "_interopRequireDefault"
                | "_interopRequireWildcard"
                | "_interop_require_default"
                | "_interop_require_wildcard"
                | "__importDefault"
                | "__importStar"
                | "__toESM"
                | "_interopNamespace",
                Some(specifier),
                _,
            ) => Some(self.import_node(specifier, Style::Require, true)),
            ("__exportStar" | "__export" | "_export_star", Some(specifier), _) => {
                let import = self.import(specifier, Style::Require, true);
                self.tree.stars.push(import);
                Some(self.module_exports())
            }
            ("__toCommonJS", ..) => {
                self.tree.was_es_module = true;
                Some(self.expression(argument(0)?))
            }
            ("__export" | "_export", None, Some(Expression::ObjectExpression(getters))) => {
                Some(self.define_on(argument(0)?, |reader, object| reader.export_getters(object, getters)))
            }
            ("_createClass", None, _) => Some(self.define_on(argument(0)?, |reader, class| {
                let mut parts = reader.babel_members(class, argument(1), true);
                parts.extend(reader.babel_members(class, argument(2), false));
                parts
            })),
            ("defineProperty", _, Some(key)) if is_of_object => {
                let Expression::ObjectExpression(descriptor) = argument(2)? else { return None };
                self.tree.was_es_module |= key.is_specific_string_literal("__esModule");
                Some(self.define_on(argument(0)?, |reader, object| {
                    let key = reader.computed_key(key);
                    reader.descriptor(object, key, descriptor)
                }))
            }
            ("defineProperties", _, Some(Expression::ObjectExpression(all))) if is_of_object => {
                let literal = |it: &'a ObjectPropertyKind<'a>| match &it.as_property()?.value {
                    Expression::ObjectExpression(descriptor) => Some((&it.as_property()?.key, &**descriptor)),
                    _ => None,
                };
                let descriptors: Vec<_> = all.properties.iter().map(literal).collect::<Option<_>>()?;
                Some(self.define_on(argument(0)?, |reader, object| {
                    let mut parts = Vec::new();
                    for (key, descriptor) in descriptors {
                        let key = reader.property_key(key);
                        parts.extend(reader.descriptor(object, key, descriptor));
                    }
                    parts
                }))
            }
            ("forEach", ..) => self.babel_star(call),
            _ => None,
        }
    }

    /// Runs the definitions on an object, and gives the object.
    fn define_on(
        &mut self,
        object: &'a Expression<'a>,
        define: impl FnOnce(&mut Self, BindingId) -> Vec<NodeId>,
    ) -> NodeId {
        let mut parts = Vec::new();
        let object = self.expression(object);
        let spelling =
            self.tree.spelling(object).filter(|spelling| !spelling.ends_with("exports") && spelling != "this");
        let object = self.keep(object, &mut parts);
        let outer = self.scope.prefix;
        self.scope.prefix = spelling.map(|spelling| self.qualify(spelling.trim_end_matches(".prototype"))).or(outer);
        parts.extend(define(self, object));
        self.scope.prefix = outer;
        parts.push(self.var(object));
        self.block(parts)
    }

    fn descriptor(&mut self, object: BindingId, key: Key, descriptor: &'a ObjectExpression<'a>) -> Vec<NodeId> {
        let mut parts = Vec::new();
        for property in properties(descriptor) {
            let (key, kind) = match property.key.static_name().as_deref() {
                Some("value") => (key, ListedKind::Method),
                Some("get") => (Key::Getter(accessor_name(key)), ListedKind::Getter),
                Some("set") => (Key::Setter(accessor_name(key)), ListedKind::Setter),
                _ => {
                    parts.push(self.expression(&property.value));
                    continue;
                }
            };
            let value = match Callable::of(&property.value) {
                // The getter of a re-export is the compiler's, and gets no entry.
                Some(getter)
                    if kind == ListedKind::Getter && self.tree.was_es_module && self.scope.prefix.is_none() =>
                {
                    let id = self.read_function(getter, None);
                    self.add(Node::Function(id))
                }
                _ => self.keyed(&property.value, key, kind, descriptor.span.start),
            };
            let object = self.var(object);
            parts.push(self.assign_member(object, key, value));
        }
        // Whatever else it does, it changes the object.
        let (object, nothing) = (self.var(object), self.add(Node::Nullish));
        parts.push(self.assign_member(object, key, nothing));
        parts
    }

    fn export_getters(&mut self, object: BindingId, getters: &'a ObjectExpression<'a>) -> Vec<NodeId> {
        let mut parts = Vec::new();
        for property in properties(getters) {
            let key = Key::Getter(accessor_name(self.property_key(&property.key)));
            let (object, getter) = (self.var(object), self.expression(&property.value));
            parts.push(self.assign_member(object, key, getter));
        }
        parts
    }

    /// One of the lists in `_createClass(Cart, [{ key: "total", value: function () {} }], statics)`.
    fn babel_members(&mut self, class: BindingId, list: Option<&'a Expression<'a>>, on_prototype: bool) -> Vec<NodeId> {
        let Some(Expression::ArrayExpression(list)) = list else { return vec![self.optional(list)] };
        let mut parts = Vec::new();
        let class = self.var(class);
        let holder = if on_prototype { self.member(class, "prototype") } else { class };
        let holder = self.keep(holder, &mut parts);
        for element in &list.elements {
            let Some(Expression::ObjectExpression(descriptor)) = element.as_expression() else { continue };
            let Some(key) = properties(descriptor).find(|it| it.key.is_specific_static_name("key")) else { continue };
            let key = self.computed_key(&key.value);
            parts.extend(self.descriptor(holder, key, descriptor));
        }
        parts
    }

    /// `Object.keys(_other).forEach(function (key) { ... exports ... })` is Babel's `export *`.
    fn babel_star(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let Expression::CallExpression(keys) = call.callee.as_member_expression()?.object() else { return None };
        let [Argument::Identifier(source)] = &keys.arguments[..] else { return None };
        let text = call.span.source_text(self.source);
        if self.function() != FunctionId::TOP || !keys.callee.is_specific_member_access("Object", "keys") {
            return None;
        }
        if !text.contains("\"__esModule\"") || !text.contains("exports") {
            return None;
        }
        let binding = BindingId::new(self.symbol(source)?.index());
        let import = self.tree.nodes.iter().rev().find_map(|node| match *node {
            Node::Assign { target, value, .. } if self.tree.is_var(target, binding) => Some(value),
            _ => None,
        });
        let Node::Import(import) = self.tree[import?] else { return None };
        self.tree.stars.push(import);
        Some(self.module_exports())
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
            let value = match parameter.filter(|_| is_umd && self.inlinable(argument).is_some()) {
                Some(parameter) => {
                    self.factory = Some((BindingId::new(parameter.symbol_id().index()), Some(argument)));
                    self.add(Node::Nullish)
                }
                None => self.expression(argument),
            };
            values.push(self.keep(value, &mut parts));
        }
        let result = self.temporary();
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

fn properties<'a>(object: &'a ObjectExpression<'a>) -> impl Iterator<Item = &'a ObjectProperty<'a>> {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property)
}

/// An ES module may make its own `require`, and a wrapper may be handed one.
fn required<'a>(call: &'a CallExpression<'a>) -> Option<&'a str> {
    match &call.arguments[..] {
        [Argument::StringLiteral(specifier)] if call.callee.is_specific_id("require") => Some(&specifier.value),
        _ => None,
    }
}
