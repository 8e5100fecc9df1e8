//! Expressions.

use oxc::ast::ast::{
    Argument, ArrayExpressionElement, AssignmentExpression, AssignmentOperator, BinaryExpression, BinaryOperator,
    CallExpression, ChainElement, Expression, IdentifierReference, LogicalOperator, MemberExpression, ObjectExpression,
    ObjectPropertyKind, PropertyKey, PropertyKind, TSType, TaggedTemplateExpression, UnaryExpression, UnaryOperator,
};
use oxc::semantic::{SymbolFlags, SymbolId};
use oxc::span::GetSpan;
use purity_ir::{Class, Name};

use super::Reader;
use crate::ListedKind;
use crate::tree::{
    Annotation, Assignment, BindingId, BundledCall, FunctionId, Key, List, Literal, Node, NodeId, Operator, Property,
    ShapeKind, regexp_type,
};

/// Longer strings are data, and not worth keeping.
const LONGEST_KEY: usize = 48;

impl<'a> Reader<'a> {
    pub(super) fn optional(&mut self, expression: Option<&'a Expression<'a>>) -> NodeId {
        match expression {
            Some(expression) => self.expression(expression),
            None => self.add(Node::Nullish),
        }
    }

    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> NodeId {
        self.nested(expression.span().start, |reader| {
            let node = match reader.simple_expression(expression) {
                Some(node) => reader.add(node),
                None => reader.compound_expression(expression),
            };
            match expression {
                Expression::CallExpression(call) => reader.note_bundled_call(node, call.span.start, call.pure),
                Expression::NewExpression(new) => reader.note_bundled_call(node, new.span.start, new.pure),
                _ => {}
            }
            node
        })
    }

    /// What stands in a `try` may be there to throw.
    fn note_bundled_call(&mut self, node: NodeId, start: u32, is_marked: bool) {
        // An annotation speaks of the outermost call that starts after it.
        let calls = &mut self.tree.bundled_calls;
        let inner =
            calls.iter().rev().take_while(|it| it.start >= start).position(|it| it.start == start && !it.is_marked);
        if let Some(back) = inner {
            calls.remove(calls.len() - 1 - back);
        }
        let node = if let Node::Typed(made, _) = self.tree[node] { made } else { node };
        let is_candidate = self.function() == FunctionId::TOP && !self.scope.is_in_try;
        if (is_marked || is_candidate) && matches!(self.tree[node], Node::Call { .. } | Node::New { .. }) {
            self.tree.bundled_calls.push(BundledCall { node, start, is_marked });
        }
    }

    /// An expression that is one node around its operands.
    fn simple_expression(&mut self, expression: &'a Expression<'a>) -> Option<Node> {
        Some(match expression {
            Expression::Super(_) => Node::Nullish,
            Expression::NumericLiteral(_) | Expression::BigIntLiteral(_) => Node::Number,
            Expression::StringLiteral(literal) => text(&literal.value),
            Expression::RegExpLiteral(literal) => {
                Node::RegExp(regexp_type(literal.regex.flags.to_inline_string().as_str()))
            }
            Expression::TemplateLiteral(template) if let Some(only) = template.single_quasi() => text(&only),
            Expression::TemplateLiteral(template) => {
                let mut parts = self.expressions(&template.expressions).into_vec();
                // Of the text, only an outline of the end is kept, which tells whether a date names its zone.
                let last = &template.quasis[template.quasis.len().saturating_sub(4)..];
                let outline = last.iter().map(|piece| piece.value.raw.as_str()).collect::<Vec<_>>().join("_");
                parts.push(self.add(text(&outline)));
                Node::Operation(Operator::Template, parts.into())
            }
            Expression::ArrayExpression(array) => {
                Node::Array(array.elements.iter().map(|element| self.element(element)).collect())
            }
            Expression::AwaitExpression(awaited) => Node::Await(self.expression(&awaited.argument)),
            Expression::ConditionalExpression(choice) => Node::If {
                test: self.expression(&choice.test),
                then: self.expression(&choice.consequent),
                otherwise: self.expression(&choice.alternate),
            },
            Expression::LogicalExpression(logical) if self.is_compiler_aside(logical) => Node::Nullish,
            Expression::LogicalExpression(logical) => {
                let (left, right) = (self.expression(&logical.left), self.expression(&logical.right));
                if logical.operator == LogicalOperator::And { Node::And(left, right) } else { Node::Or(left, right) }
            }
            Expression::NewExpression(new) => {
                let callee = self.expression(&new.callee);
                let made = Node::New { callee, arguments: self.arguments(&new.arguments) };
                let Some(generics) =
                    new.type_arguments.as_ref().filter(|_| matches!(self.tree[callee], Node::Global(_)))
                else {
                    return Some(made);
                };
                let arguments = generics.params.iter().map(|argument| self.annotation(argument)).collect();
                Node::Typed(self.add(made), Box::new(Annotation::Named(callee, arguments)))
            }
            Expression::SequenceExpression(sequence) => Node::Block(self.expressions(&sequence.expressions)),
            Expression::UpdateExpression(update) => Node::Assign {
                target: self.simple_target(&update.argument),
                value: self.add(Node::Number),
                how: Assignment::Arithmetic,
            },
            Expression::YieldExpression(yielded) => {
                let value = self.optional(yielded.argument.as_ref());
                Node::Yield(if yielded.delegate { self.add(Node::Elements(value)) } else { value })
            }
            Expression::PrivateInExpression(test) => {
                Node::Operation(Operator::Arithmetic, [self.expression(&test.right)].into())
            }

            Expression::TSSatisfiesExpression(checked) => {
                Node::Typed(self.expression(&checked.expression), Box::new(self.annotation(&checked.type_annotation)))
            }
            Expression::ImportMeta(_) => Node::Global(Name::new("import.meta")),
            Expression::V8IntrinsicExpression(call) => Node::Lost(Class::Unknown, Name::new(&call.name.name)),
            _ => return None,
        })
    }

    fn compound_expression(&mut self, expression: &'a Expression<'a>) -> NodeId {
        match expression {
            Expression::Identifier(identifier) => self.identifier(identifier),
            Expression::ThisExpression(_) => self.this(),
            Expression::TSAsExpression(cast) if matches!(cast.type_annotation, TSType::TSTypeReference(_)) => {
                let (asserted, value) = (self.annotation(&cast.type_annotation), self.expression(&cast.expression));
                self.tree.assertions.insert(value, asserted);
                value
            }
            Expression::NullLiteral(_) => self.literal(Literal::Null),
            Expression::BooleanLiteral(boolean) => self.literal(Literal::Boolean(boolean.value)),
            Expression::NewTarget(_) => {
                self.note_check_for_new();
                let this = self.this();
                self.member(this, "constructor")
            }
            Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_) => {
                self.function_expression(expression, None)
            }
            Expression::ClassExpression(class) => self.class(class, None, self.offset),
            Expression::ObjectExpression(object) => self.object_literal(object),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::UnaryExpression(unary) => self.unary(unary),
            Expression::CallExpression(call) => self.call(call),
            Expression::TaggedTemplateExpression(tagged) => self.tagged_template(tagged),
            Expression::ImportExpression(import) => self.dynamic_import(&import.source),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(inner) => self.expression(&inner.expression),
                member => self.member_expression(member.to_member_expression()),
            },
            Expression::JSXElement(element) => self.jsx_element(element),
            Expression::JSXFragment(fragment) => self.jsx_fragment(fragment),
            _ => match expression.as_member_expression() {
                Some(member) => self.member_expression(member),
                // What is left are casts, which are never trusted.
                None => self.expression(expression.get_inner_expression()),
            },
        }
    }

    fn expressions(&mut self, expressions: &'a [Expression<'a>]) -> List {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn spread(&mut self, iterable: &'a Expression<'a>) -> NodeId {
        let iterable = self.expression(iterable);
        self.add(Node::Spread(iterable))
    }

    fn element(&mut self, element: &'a ArrayExpressionElement<'a>) -> NodeId {
        match element {
            ArrayExpressionElement::SpreadElement(spread) => self.spread(&spread.argument),
            other => self.optional(other.as_expression()),
        }
    }

    pub(super) fn arguments(&mut self, arguments: &'a [Argument<'a>]) -> List {
        let read = |argument: &'a Argument<'a>| match argument {
            Argument::SpreadElement(spread) => self.spread(&spread.argument),
            other => self.expression(other.to_expression()),
        };
        arguments.iter().map(read).collect()
    }

    pub(super) fn identifier(&mut self, identifier: &IdentifierReference<'_>) -> NodeId {
        match self.symbol(identifier) {
            Some(symbol) if let Some((_, local)) = self.replaced.filter(|replaced| replaced.0 == symbol) => {
                self.var(local)
            }
            Some(symbol) if let Some(&namespace) = self.namespaced.get(&symbol) => {
                let namespace = self.var(namespace);
                self.member(namespace, &identifier.name)
            }
            Some(symbol) if !self.is_ambient(symbol) => self.reference(symbol, Node::Var),
            _ => match identifier.name.as_str() {
                "undefined" => self.literal(Literal::Undefined),
                "NaN" | "Infinity" => self.add(Node::Number),
                "arguments" if self.scope.receiver_owner.is_some() => self.arguments_object(),
                "exports" if !self.tree.is_es_module => self.exports_alias(),
                name if let Some(namespace) = self.namespace_with(name) => {
                    let namespace = self.var(namespace);
                    self.member(namespace, name)
                }
                name => self.add(Node::Global(Name::new(name))),
            },
        }
    }

    /// The namespace round this code that has exported a name in an earlier block.
    fn namespace_with(&self, name: &str) -> Option<BindingId> {
        self.open_namespaces.iter().rev().copied().find(|&it| self.tree.namespaces.contains_key(&(it, Name::new(name))))
    }

    /// `declare const x` promises a global.
    fn is_ambient(&self, symbol: SymbolId) -> bool {
        !self.tree.is_declaration && self.scoping.symbol_flags(symbol).contains(SymbolFlags::Ambient)
    }

    pub(super) fn reference(&mut self, symbol: SymbolId, local: fn(BindingId) -> Node) -> NodeId {
        let Some(&(import, name)) = self.imported.get(&symbol) else {
            return self.add(local(BindingId::new(symbol.index())));
        };
        let module = self.add(Node::Import(import));
        name.map_or(module, |name| self.add(Node::Member(module, Key::Named(name))))
    }

    pub(super) fn member_expression(&mut self, member: &'a MemberExpression<'a>) -> NodeId {
        if member.static_property_name() == Some("exports") && self.is_module(member.object()) {
            return self.module_exports();
        }
        if member.static_property_name() == Some("callee") && self.is_global(member.object(), "arguments") {
            return self.add(Node::Lost(Class::DynamicCall, Name::new("arguments.callee")));
        }
        if member.object().is_super() {
            return self.super_property(member);
        }
        let object = self.expression(member.object());
        let key = self.member_key(member);
        // In a chain that runs over several lines, each link belongs to its own.
        self.nested(member.span().end.saturating_sub(1), |reader| reader.add(Node::Member(object, key)))
    }

    pub(super) fn member_key(&mut self, member: &'a MemberExpression<'a>) -> Key {
        match member {
            MemberExpression::StaticMemberExpression(member) => named(&member.property.name),
            MemberExpression::PrivateFieldExpression(member) => named(&format!("#{}", member.field.name)),
            MemberExpression::ComputedMemberExpression(member) => self.computed_key(&member.expression),
        }
    }

    pub(super) fn property_key(&mut self, key: &'a PropertyKey<'a>) -> Key {
        match key {
            PropertyKey::StaticIdentifier(identifier) => named(&identifier.name),
            PropertyKey::PrivateIdentifier(identifier) => named(&format!("#{}", identifier.name)),
            computed => self.computed_key(computed.to_expression()),
        }
    }

    pub(super) fn computed_key(&mut self, key: &'a Expression<'a>) -> Key {
        match key {
            Expression::StringLiteral(literal) => {
                literal.value.parse().map_or_else(|_| named(&literal.value), Key::Index)
            }
            Expression::NumericLiteral(literal) => {
                Key::Index(literal.raw.and_then(|raw| raw.parse().ok()).unwrap_or(u16::MAX))
            }
            Expression::StaticMemberExpression(member) if self.is_global(&member.object, "Symbol") => {
                named(&format!("@@{}", member.property.name))
            }
            _ => Key::Computed(self.expression(key)),
        }
    }

    pub(super) fn object(&mut self, properties: Vec<Property>) -> NodeId {
        let shape = self.tree.add_shape(ShapeKind::Literal, self.function());
        self.add(Node::Object(shape, properties.into()))
    }

    fn object_literal(&mut self, object: &'a ObjectExpression<'a>) -> NodeId {
        let mut properties = Vec::with_capacity(object.properties.len());
        for property in &object.properties {
            let property = match property {
                ObjectPropertyKind::ObjectProperty(property) => property,
                ObjectPropertyKind::SpreadProperty(spread) => {
                    properties.push(Property::Spread(self.expression(&spread.argument)));
                    continue;
                }
            };
            let key = self.property_key(&property.key);
            let (key, kind) = match property.kind {
                PropertyKind::Init => (key, ListedKind::Method),
                PropertyKind::Get => (Key::Getter(accessor_name(key)), ListedKind::Getter),
                PropertyKind::Set => (Key::Setter(accessor_name(key)), ListedKind::Setter),
            };
            properties.push(Property::Keyed(key, self.keyed(&property.value, key, kind, property.span.start)));
        }
        self.object(properties)
    }

    fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>) -> NodeId {
        let Some(target) = assignment.left.as_simple_assignment_target() else {
            let value = self.expression(&assignment.right);
            return self.assign_to(&assignment.left, value);
        };
        let how = match assignment.operator {
            AssignmentOperator::Assign => Assignment::Plain,
            AssignmentOperator::Addition => Assignment::Add,
            operator if operator.is_logical() => Assignment::Logical,
            _ => Assignment::Arithmetic,
        };
        let target = self.simple_target(target);
        let value = match self.label_for_target(target, &assignment.right).filter(|_| how != Assignment::Add) {
            Some(label) => self.labelled(&assignment.right, label, None),
            None => self.expression(&assignment.right),
        };
        let declared = self.documented_type(assignment.span.start);
        let value = self.typed(value, declared);
        self.add(Node::Assign { target, value, how })
    }

    fn binary(&mut self, binary: &'a BinaryExpression<'a>) -> NodeId {
        if binary.operator == BinaryOperator::In {
            let key = self.computed_key(&binary.left);
            let object = self.expression(&binary.right);
            let read = self.add(Node::Member(object, key));
            return self.operation(Operator::Arithmetic, [read]);
        }
        let is_loose = matches!(binary.operator, BinaryOperator::Equality | BinaryOperator::Inequality);
        let operator = match binary.operator {
            BinaryOperator::Addition => Operator::Add,
            // `==` converts what it compares with a number or a string.
            _ if is_loose && binary.right.is_number_literal() => Operator::Arithmetic,
            _ if is_loose && binary.right.is_string_literal() && binary.left.is_identifier_reference() => {
                let operands = [self.expression(&binary.left), self.expression(&binary.right)];
                let converted = self.operation(Operator::Add, operands);
                return self.operation(Operator::Not, [converted]);
            }
            BinaryOperator::Equality | BinaryOperator::StrictEquality => Operator::Equal,
            BinaryOperator::Inequality | BinaryOperator::StrictInequality => Operator::NotEqual,
            BinaryOperator::Instanceof => Operator::InstanceOf,
            _ => Operator::Arithmetic,
        };
        if operator == Operator::InstanceOf && matches!(binary.left, Expression::ThisExpression(_)) {
            self.note_check_for_new();
        }
        // Generated code adds up thousands of terms, which must not count as nesting.
        let (mut left, mut rights) = (&binary.left, vec![&binary.right]);
        while let Expression::BinaryExpression(inner) = left
            && inner.operator == binary.operator
            && matches!(operator, Operator::Add | Operator::Arithmetic)
        {
            left = &inner.left;
            rights.push(&inner.right);
        }
        let operands: List =
            std::iter::once(left).chain(rights.into_iter().rev()).map(|it| self.expression(it)).collect();
        for &operand in operands.iter().filter(|_| is_loose) {
            if matches!(self.tree[operand], Node::Nullish) {
                self.tree.literals.insert(operand, Literal::Nullish);
            }
        }
        if is_loose && !operands.iter().any(|&it| matches!(self.tree[it], Node::Nullish)) {
            self.tree.loose_comparisons.insert(self.next_node());
        }
        self.operation(operator, operands)
    }

    fn unary(&mut self, unary: &'a UnaryExpression<'a>) -> NodeId {
        let operand = self.expression(&unary.argument);
        match unary.operator {
            UnaryOperator::LogicalNot => self.operation(Operator::Not, [operand]),
            UnaryOperator::Typeof => self.operation(Operator::TypeOf, [operand]),
            UnaryOperator::Void if unary.argument.is_literal() => self.literal(Literal::Undefined),
            UnaryOperator::Delete if matches!(self.tree[operand], Node::Member(..) | Node::Global(_)) => {
                let value = self.add(Node::Nullish);
                self.add(Node::Assign { target: operand, value, how: Assignment::Delete })
            }
            _ => self.operation(Operator::Arithmetic, [operand]),
        }
    }

    fn call(&mut self, call: &'a CallExpression<'a>) -> NodeId {
        if let Some(node) = self.idiom(call).or_else(|| self.super_call(call)) {
            return node;
        }
        // `(0, module.f)()` is how compilers call an import.
        let callee = match &call.callee {
            Expression::SequenceExpression(sequence) => match &sequence.expressions[..] {
                [Expression::NumericLiteral(_), callee] => callee,
                _ => &call.callee,
            },
            callee => callee,
        };
        let callee = self.expression(callee);
        let arguments = self.arguments(&call.arguments);
        let result = self.nested(self.tree.sites[callee.index()].0, |reader| {
            reader.add(Node::Call { callee, this: None, arguments })
        });
        match call.arguments.first().and_then(Argument::as_expression) {
            Some(specifier) if self.is_require(&call.callee) => self.or_some_module(result, specifier, false),
            _ => result,
        }
    }

    fn tagged_template(&mut self, tagged: &'a TaggedTemplateExpression<'a>) -> NodeId {
        let callee = self.expression(&tagged.tag);
        let [piece, raw_piece] = [(); 2].map(|()| self.add(Node::Text(None)));
        let (pieces, raw) = (self.add(Node::Array([piece].into())), self.add(Node::Array([raw_piece].into())));
        let mut parts = Vec::new();
        let kept = self.keep(pieces, &mut parts);
        let object = self.var(kept);
        parts.extend([self.assign_member(object, named("raw"), raw), self.var(kept)]);
        let mut arguments = vec![self.block(parts)];
        arguments.extend(self.expressions(&tagged.quasi.expressions));
        self.add(Node::Call { callee, this: None, arguments: arguments.into() })
    }
}

fn text(value: &str) -> Node {
    Node::Text((value.len() <= LONGEST_KEY).then(|| Name::new(value)))
}

pub(super) fn named(name: &str) -> Key {
    if name == "__proto__" { Key::Base } else { Key::Named(Name::new(name)) }
}

/// An accessor with a computed key may be the one for any property.
pub(super) fn accessor_name(key: Key) -> Name {
    if let Key::Named(name) = key { name } else { Name::new("*") }
}
