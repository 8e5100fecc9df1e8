//! What a body does with a value: the properties that it reads, the calls that it makes, the tests that it applies.

use std::collections::{BTreeMap, BTreeSet};

use oxc::ast::AstKind;
use oxc::ast::ast::{BinaryExpression, BinaryOperator, BindingPattern, CallExpression, Expression, ForStatementLeft};
use oxc::ast::ast::{FormalParameters, StaticMemberExpression};
use oxc::semantic::{AstNode, NodeId, SymbolId};
use oxc::span::{GetSpan, Span};
use serde::Serialize;
use serde_json::Value;

use crate::syntax::Syntax;

/// How many uses of one value, and of what it holds, are looked at.
const MOST_USES: u32 = 300;

/// Array methods whose callback is given an element first.
const VISITORS: &[&str] =
    &["every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "some", "sort", "toSorted"];
/// Array methods that give an array of the same elements, and those that give one element.
const SELECTORS: &[&str] = &["concat", "filter", "reverse", "slice", "sort", "toReversed", "toSorted", "values"];
const PICKERS: &[&str] = &["at", "find", "findLast", "pop", "shift"];

#[derive(Default, Serialize)]
pub struct Usage {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<String, Usage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<Box<Usage>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Box<Usage>>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    hints: BTreeSet<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    literals: Vec<Value>,
}

impl Usage {
    pub fn into_element(self) -> Self {
        self.element.map(|element| *element).unwrap_or_default()
    }

    /// A default value shows the type of what may be given instead.
    pub fn note_example(&mut self, example: Option<&Expression<'_>>) {
        match example {
            Some(Expression::NumericLiteral(_)) => self.hint("number"),
            Some(Expression::StringLiteral(_)) => self.hint("string"),
            Some(Expression::BooleanLiteral(_)) => self.hint("boolean"),
            Some(Expression::ArrayExpression(_)) => self.hint("Array"),
            Some(Expression::ObjectExpression(_)) => self.hint("object"),
            Some(example) if example.is_function() => self.hint("Function"),
            _ => {}
        }
    }

    fn hint(&mut self, ty: &str) {
        self.hints.insert(ty.to_owned());
    }

    fn field(&mut self, name: &str) -> &mut Self {
        self.fields.entry(name.to_owned()).or_default()
    }

    fn element(&mut self) -> &mut Self {
        self.element.get_or_insert_default()
    }
}

/// Follows a value through variables, patterns, callbacks and the functions of its own file.
pub struct Tracer<'t, 'a> {
    syntax: &'t Syntax<'a>,
    uses_left: u32,
    /// The variables being followed, which recursion would come back to.
    open: Vec<SymbolId>,
}

impl<'t, 'a> Tracer<'t, 'a> {
    pub fn new(syntax: &'t Syntax<'a>) -> Self {
        Self { syntax, uses_left: MOST_USES, open: Vec::new() }
    }

    pub fn usage_of_pattern(mut self, pattern: &BindingPattern<'a>) -> Usage {
        let mut usage = Usage::default();
        self.bind(pattern, &mut usage);
        usage
    }

    pub fn usage_of_this(mut self, function: NodeId) -> Option<Usage> {
        let mut usage = None;
        for node in self.syntax.uses_of_this(function) {
            self.follow(node, usage.get_or_insert_default());
        }
        usage
    }

    /// What is done with the variables and callbacks' parameters among `nodes`, all taken as one.
    pub fn usage_of_locals<'n>(mut self, nodes: impl Iterator<Item = &'n AstNode<'a>>) -> Usage
    where
        'a: 'n,
    {
        let mut usage = Usage::default();
        for name in nodes.filter_map(|node| node.kind().as_binding_identifier()) {
            self.follow_variable(name.symbol_id(), &mut usage);
        }
        // Methods belong to some built-in type, and an object that is made up to fit should hold data.
        usage.fields.retain(|name, field| field.result.is_none() && name != "length");
        Usage { fields: usage.fields, ..Usage::default() }
    }

    fn follow_variable(&mut self, variable: SymbolId, usage: &mut Usage) {
        if !self.open.contains(&variable) {
            self.open.push(variable);
            for reference in self.syntax.semantic.symbol_references(variable) {
                self.follow(reference.node_id(), usage);
            }
            self.open.pop();
        }
    }

    fn bind(&mut self, pattern: &BindingPattern<'a>, usage: &mut Usage) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.follow_variable(name.symbol_id(), usage),
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    if let Some(name) = property.key.static_name() {
                        self.bind(&property.value, usage.field(&name));
                    }
                }
                object.rest.iter().for_each(|rest| self.bind(&rest.argument, usage));
            }
            BindingPattern::ArrayPattern(array) => {
                array.elements.iter().flatten().for_each(|element| self.bind(element, usage.element()));
            }
            BindingPattern::AssignmentPattern(default) => {
                usage.note_example(Some(&default.right));
                self.bind(&default.left, usage);
            }
        }
    }

    /// Adds what happens to the value of the expression `node`.
    fn follow(&mut self, node: NodeId, usage: &mut Usage) {
        let Some(left) = self.uses_left.checked_sub(1) else { return };
        self.uses_left = left;
        let (user, span) = self.syntax.user(node);
        match user.kind() {
            AstKind::StaticMemberExpression(member) => self.member(user.id(), member, usage),
            AstKind::ComputedMemberExpression(member) if member.object.span() == span => {
                match member.static_property_name() {
                    Some(name) => self.follow(user.id(), usage.field(&name)),
                    None => self.follow(user.id(), usage.element()),
                }
            }
            AstKind::ComputedMemberExpression(_) => usage.hint("PropertyKey"),
            AstKind::CallExpression(call) if call.callee.span() == span => {
                self.follow(user.id(), usage.result.get_or_insert_default());
            }
            AstKind::CallExpression(call) => self.argument(user.id(), call, span, usage),
            AstKind::NewExpression(new) => match self.syntax.text(new.callee.span()) {
                _ if new.callee.span() == span => usage.hint("Function"),
                "Date" if new.arguments.len() == 1 => usage.hint("Date"),
                "URL" => usage.literals.push("https://example.com/a?b=1".into()),
                "Set" => self.follow_elements_of(user.id(), usage),
                _ => {}
            },
            AstKind::VariableDeclarator(declarator) => self.bind(&declarator.id, usage),
            AstKind::ForOfStatement(each) => {
                if let ForStatementLeft::VariableDeclaration(variable) = &each.left {
                    variable.declarations.iter().for_each(|declarator| self.bind(&declarator.id, usage.element()));
                }
            }
            AstKind::ForInStatement(_) => usage.hint("object"),
            AstKind::SpreadElement(_) => match self.syntax.user(user.id()).0 {
                copy if matches!(copy.kind(), AstKind::ObjectExpression(_)) => {
                    usage.hint("object");
                    self.follow(copy.id(), usage);
                }
                copy if matches!(copy.kind(), AstKind::ArrayExpression(_)) => self.follow_elements_of(copy.id(), usage),
                _ => usage.hint("Array"),
            },
            AstKind::LogicalExpression(either) => {
                usage.note_example(Some(&either.right).filter(|_| !either.operator.is_and()));
                self.follow(user.id(), usage);
            }
            AstKind::ConditionalExpression(choice) if choice.test.span() != span => self.follow(user.id(), usage),
            AstKind::AwaitExpression(_) => self.follow(user.id(), usage),
            AstKind::BinaryExpression(binary) => self.operand(binary, span, usage),
            AstKind::UnaryExpression(unary) if unary.operator.is_typeof() => self.type_test(user.id(), usage),
            AstKind::UpdateExpression(_) => usage.hint("number"),
            AstKind::AssignmentExpression(assignment)
                if !assignment.operator.is_assign() && !assignment.operator.is_logical() =>
            {
                usage.hint("number");
            }
            AstKind::SwitchStatement(switch) => {
                usage.literals.extend(switch.cases.iter().filter_map(|case| literal::of(case.test.as_ref()?)));
            }
            _ => {}
        }
    }

    fn follow_elements_of(&mut self, copy: NodeId, usage: &mut Usage) {
        let mut of_copy = Usage { element: Some(usage.element.take().unwrap_or_default()), ..Usage::default() };
        self.follow(copy, &mut of_copy);
        usage.element = of_copy.element;
    }

    fn member(&mut self, node: NodeId, member: &StaticMemberExpression<'a>, usage: &mut Usage) {
        let name = member.property.name.as_str();
        self.follow(node, usage.field(name));
        let (user, span) = self.syntax.user(node);
        let Some(call) = user.kind().as_call_expression().filter(|call| call.callee.span() == span) else { return };
        let callback = call.arguments.first().and_then(|argument| self.parameters_of(argument.as_expression()?));
        let position = if name.starts_with("reduce") { Some(1) } else { VISITORS.contains(&name).then_some(0) };
        if let Some(parameter) = callback.zip(position).and_then(|(callback, position)| callback.items.get(position)) {
            self.bind(&parameter.pattern, usage.element());
        }
        if SELECTORS.contains(&name) {
            self.follow_elements_of(user.id(), usage);
        } else if PICKERS.contains(&name) {
            self.follow(user.id(), usage.element());
        }
    }

    fn argument(&mut self, node: NodeId, call: &CallExpression<'a>, span: Span, usage: &mut Usage) {
        let Some(position) = call.arguments.iter().position(|argument| argument.span() == span) else { return };
        if let Some(parameter) = self.parameters_of(&call.callee).and_then(|parameters| parameters.items.get(position))
        {
            self.bind(&parameter.pattern, usage);
            return;
        }
        let callee = self.syntax.text(call.callee.span());
        let method = callee.rsplit('.').next().unwrap_or(callee);
        match callee {
            "Array.from" if position == 0 => self.follow_elements_of(node, usage),
            "Object.values" => {
                usage.hint("object");
                self.follow_elements_of(node, usage);
            }
            "JSON.stringify" => {
                let (parsed, _) = self.syntax.user(node);
                if parsed
                    .kind()
                    .as_call_expression()
                    .is_some_and(|call| self.syntax.text(call.callee.span()) == "JSON.parse")
                {
                    self.follow(parsed.id(), usage);
                }
            }
            "structuredClone" | "Object.create" | "Object.assign" | "Object.freeze" => {
                usage.hint("object");
                self.follow(node, usage);
            }
            "JSON.parse" => usage.literals.extend([r#"{"a":1,"b":[2]}"#.into(), "[3,1,2]".into()]),
            "parseInt" | "parseFloat" | "encodeURIComponent" | "Buffer.from" => usage.hint("string"),
            _ if callee.starts_with("Array.") => usage.hint("Array"),
            _ if callee.starts_with("Object.") || callee.starts_with("Reflect.") => usage.hint("object"),
            _ if callee.starts_with("Math.") => usage.hint("number"),
            _ if position == 0
                && (VISITORS.contains(&method) || matches!(method, "reduce" | "then"))
                && method != callee =>
            {
                usage.hint("Function");
            }
            _ => {}
        }
    }

    fn parameters_of(&self, function: &Expression<'a>) -> Option<&'a FormalParameters<'a>> {
        let inline = |function: &Expression<'a>| match function.get_inner_expression() {
            Expression::FunctionExpression(function) => Some(function.node_id.get()),
            Expression::ArrowFunctionExpression(arrow) => Some(arrow.node_id.get()),
            _ => None,
        };
        let node = inline(function).or_else(|| {
            let declaration = self.syntax.declaration(function.get_identifier_reference()?)?;
            match declaration.kind() {
                AstKind::VariableDeclarator(declarator) => inline(declarator.init.as_ref()?),
                _ => Some(declaration.id()),
            }
        })?;
        Some(self.syntax.callable(node)?.parameters)
    }

    fn operand(&self, binary: &BinaryExpression<'a>, span: Span, usage: &mut Usage) {
        let is_left = binary.left.span() == span;
        let other = if is_left { &binary.right } else { &binary.left };
        match binary.operator {
            BinaryOperator::Instanceof if is_left => usage.hint(self.syntax.text(other.span())),
            BinaryOperator::Instanceof => usage.hint("Function"),
            BinaryOperator::In => usage.hint(if is_left { "PropertyKey" } else { "object" }),
            BinaryOperator::Addition => usage.note_example(Some(other)),
            operator if operator.is_equality() => usage.literals.extend(literal::of(other)),
            operator => {
                usage.hint("number");
                if let Expression::NumericLiteral(bound) = other
                    && operator.is_compare()
                {
                    usage
                        .literals
                        .extend([bound.value - 1.0, bound.value + 1.0].into_iter().filter_map(literal::number));
                }
            }
        }
    }

    fn type_test(&self, type_of: NodeId, usage: &mut Usage) {
        if let AstKind::BinaryExpression(test) = self.syntax.user(type_of).0.kind()
            && let Expression::StringLiteral(ty) = &test.right
        {
            usage.hint(&ty.value);
        }
    }
}

/// Literals that make safe inputs.
pub mod literal {
    use oxc::ast::ast::Expression;
    use serde_json::Value;

    /// A larger number, taken as a length, would only run into a limit.
    const LARGEST: f64 = 1e6;
    const LONGEST: usize = 30;
    /// As keys, these lead to the built-in prototypes.
    const HAZARDS: &[&str] = &["__proto__", "constructor", "prototype"];

    pub fn of(expression: &Expression<'_>) -> Option<Value> {
        match expression {
            Expression::NumericLiteral(it) => number(it.value),
            Expression::StringLiteral(it) => text(&it.value),
            Expression::BooleanLiteral(it) => Some(it.value.into()),
            _ => None,
        }
    }

    pub fn number(value: f64) -> Option<Value> {
        (value <= LARGEST).then(|| value.into())
    }

    pub fn text(value: &str) -> Option<Value> {
        (value.len() <= LONGEST && !HAZARDS.contains(&value)).then(|| value.into())
    }
}
