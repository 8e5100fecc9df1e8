//! What Babel, `tsc`, SWC and esbuild emit, turned back into what it stands for.

use oxc::ast::ast::{
    Argument, CallExpression, Expression, LogicalExpression, LogicalOperator, MemberExpression, ObjectExpression,
    ObjectProperty, ObjectPropertyKind, Statement,
};
use oxc::span::GetSpan;
use purity_ir::Name;

use super::Reader;
use super::expressions::accessor_name;
use super::functions::Callable;
use super::idioms::required;
use crate::tree::{Assignment, BindingId, FunctionId, Key, Node, NodeId};
use crate::{ListedKind, Style};

impl<'a> Reader<'a> {
    /// `this && this.__assign`, with which `tsc` looks for a shared copy of a helper before it defines its own,
    /// or `0 && (module.exports = { ... })`, with which esbuild tells Node the names of the exports.
    pub(super) fn is_compiler_aside(&self, logical: &LogicalExpression<'_>) -> bool {
        let helper = logical.right.as_member_expression().and_then(MemberExpression::static_property_name);
        let is_lookup =
            matches!(logical.left, Expression::ThisExpression(_)) && helper.is_some_and(|name| name.starts_with("__"));
        logical.operator == LogicalOperator::And
            && self.function() == FunctionId::TOP
            && (is_lookup || logical.left.is_number_0())
    }

    pub(super) fn compiler_helper(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let name = match &call.callee {
            // `(0, tslib.__assign)(...)`
            Expression::SequenceExpression(sequence) => {
                sequence.expressions.last()?.as_member_expression()?.static_property_name()?
            }
            _ => call.callee_name()?,
        };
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
            (
                "__assign" | "_extends" | "_objectSpread" | "_objectSpread2" | "_object_spread" | "__spreadValues"
                | "__spreadProps",
                ..,
            ) => {
                let object = self.add(Node::Global(Name::new("Object")));
                let (callee, arguments) = (self.member(object, "assign"), self.arguments(&call.arguments));
                Some(self.add(Node::Call { callee, this: None, arguments }))
            }
            ("_toConsumableArray" | "_slicedToArray" | "_to_consumable_array" | "_sliced_to_array" | "__read", ..) => {
                let iterable = self.expression(argument(0)?);
                let elements = self.add(Node::Spread(iterable));
                Some(self.add(Node::Array([elements].into())))
            }
            ("_defineProperty" | "_define_property" | "__publicField", _, Some(key)) => {
                let value = argument(2)?;
                Some(self.define_on(argument(0)?, |reader, object| {
                    let (object, key) = (reader.var(object), reader.computed_key(key));
                    let value = reader.keyed(value, key, ListedKind::Method, call.span.start);
                    vec![reader.assign_member(object, key, value)]
                }))
            }
            ("forEach", ..) => self.copied_exports(call),
            ("apply", _, Some(list)) => self.assign_of_list(call, list),
            _ => None,
        }
    }

    /// `Object.assign.apply(Object, [{}].concat(parts))`, which is how compilers spread `parts`.
    fn assign_of_list(&mut self, call: &'a CallExpression<'a>, list: &'a Expression<'a>) -> Option<NodeId> {
        let function = call.callee.as_member_expression()?.object();
        let Expression::CallExpression(concat) = list else { return None };
        let Expression::ArrayExpression(first) = concat.callee.as_member_expression()?.object() else { return None };
        let ([target], [parts]) = (&first.elements[..], &concat.arguments[..]) else { return None };
        let (target, parts) = (target.as_expression()?, parts.as_expression()?);
        let is_plain =
            |it: &Argument<'_>| it.as_expression().is_some_and(|it| it.is_literal() || it.is_identifier_reference());
        if !function.is_specific_member_access("Object", "assign")
            || concat.callee_name() != Some("concat")
            || !is_plain(&call.arguments[0])
        {
            return None;
        }
        let (callee, target, parts) = (self.expression(function), self.expression(target), self.expression(parts));
        // `concat` also takes what is no list.
        let mut steps = Vec::new();
        let parts = self.keep(parts, &mut steps);
        let (whole, list) = (self.var(parts), self.var(parts));
        let items = self.add(Node::Spread(list));
        steps.push(self.add(Node::Call { callee, this: None, arguments: [target, whole, items].into() }));
        Some(self.block(steps))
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
                None if kind != ListedKind::Method => self.accessor_calling(&property.value, &mut parts),
                _ => self.keyed(&property.value, key, kind, descriptor.span.start),
            };
            let object = self.var(object);
            parts.push(self.assign_member(object, key, value));
        }
        // Whatever else it does, it changes the object.
        let (object, nothing) = (self.var(object), self.add(Node::Nullish));
        let target = self.add(Node::Member(object, key));
        parts.push(self.add(Node::Assign { target, value: nothing, how: Assignment::Delete }));
        parts
    }

    /// An accessor that calls a function which is not written in place, as in `get: Date.now`.
    fn accessor_calling(&mut self, function: &'a Expression<'a>, parts: &mut Vec<NodeId>) -> NodeId {
        let value = self.expression(function);
        let kept = self.keep(value, parts);
        let id = self.add_function(function.span(), None);
        self.inside(id, false, |reader| {
            let (callee, this, argument) = (reader.var(kept), reader.this(), reader.add(Node::Param(0)));
            let result = reader.add(Node::Call { callee, this: Some(this), arguments: [argument].into() });
            vec![reader.return_value(result)]
        });
        self.add(Node::Function(id))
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

    /// `Object.keys(_other).forEach(function (key) { ... exports ... })` is how Babel and Rollup write `export *`.
    fn copied_exports(&mut self, call: &'a CallExpression<'a>) -> Option<NodeId> {
        let Expression::CallExpression(keys) = call.callee.as_member_expression()?.object() else { return None };
        let [Argument::Identifier(source)] = &keys.arguments[..] else { return None };
        let text = call.span.source_text(self.source);
        if self.function() != FunctionId::TOP || !keys.callee.is_specific_member_access("Object", "keys") {
            return None;
        }
        let key = Callable::of(call.arguments.first()?.as_expression()?)?
            .parameters
            .items
            .first()?
            .pattern
            .get_identifier_name()?;
        let text: String = text.split_whitespace().collect();
        let copies = [format!("exports[{key}]={}[{key}]", source.name), format!("return{}[{key}]", source.name)];
        if !copies.iter().any(|copy| text.split(copy).nth(1).is_some_and(|rest| rest.starts_with([';', '}', ')'])))
            || !text.contains("exports")
        {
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
}

fn properties<'a>(object: &'a ObjectExpression<'a>) -> impl Iterator<Item = &'a ObjectProperty<'a>> {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property)
}

/// `function f(x) { return f = supported ? native : fallback, f(x) }` does the same on every call.
pub fn replaces_itself(name: &str, body: &[Statement<'_>]) -> bool {
    if matches!(name, "_typeof" | "_extends" | "_getPrototypeOf" | "_setPrototypeOf" | "_isNativeReflectConstruct") {
        return true;
    }
    // Babel makes an async function's generator on the first call.
    if let [Statement::ExpressionStatement(first), Statement::ReturnStatement(_)] = body
        && let Expression::AssignmentExpression(first) = &first.expression
        && let Expression::CallExpression(made) = &first.right
    {
        return first.left.get_identifier_name() == Some(name) && made.callee_name() == Some("_asyncToGenerator");
    }
    let [Statement::ReturnStatement(only)] = body else { return false };
    let (choice, is_called) = match &only.argument {
        Some(Expression::SequenceExpression(steps))
            if let [choice, Expression::CallExpression(call)] = &steps.expressions[..] =>
        {
            (
                choice,
                call.callee.as_member_expression().map_or(&call.callee, |apply| apply.object()).is_specific_id(name),
            )
        }
        // Minified, it is `return (f = ...)(x)`.
        Some(Expression::CallExpression(call)) => (&call.callee, true),
        _ => return false,
    };
    let Expression::AssignmentExpression(choice) = choice else { return false };
    let is_plain = |option: &Expression<'_>| match option {
        Expression::CallExpression(call) => call.callee_name() == Some("bind"),
        _ => option.is_function() || option.is_member_expression(),
    };
    choice.left.get_identifier_name() == Some(name)
        && is_called
        && matches!(&choice.right, Expression::ConditionalExpression(it) if is_plain(&it.consequent) && is_plain(&it.alternate))
}
