//! What the source says about the inputs of each function, for `runtime/isolate/inputs.js` to make some from.

mod docs;
mod input_type;
mod usage;

use std::collections::BTreeMap;

use oxc::ast::AstKind;
use oxc::ast::ast::{BindingPattern, Expression, Function, TSTypeAnnotation};
use oxc::semantic::NodeId;
use oxc::span::GetSpan;
use purity_js::{Listed, ListedKind};
use serde::Serialize;
use serde_json::Value;

use self::docs::Docs;
use self::input_type::InputType;
use self::usage::{Tracer, Usage, literal};
use crate::instrument::{Subject, Subjects};
use crate::syntax::{Callable, Syntax};

/// How much of a body, and of each constant that it names, is searched for literals.
const MOST_NODES_SEARCHED: usize = 1000;
const MOST_LITERALS: usize = 40;

#[derive(Default, Serialize)]
pub struct Description {
    sites: Vec<Site>,
    /// The types that the file declares, by name.
    types: BTreeMap<String, InputType>,
}

#[derive(Serialize)]
struct Site {
    id: usize,
    name: String,
    form: &'static str,
    holder: String,
    parameters: Option<Vec<Parameter>>,
    receiver: Option<Usage>,
    locals: Usage,
    literals: Vec<Value>,
    internal: bool,
}

#[derive(Default, Serialize)]
struct Parameter {
    name: String,
    shape: InputType,
    usage: Usage,
    examples: Vec<Value>,
    optional: bool,
    rest: bool,
}

pub fn describe(syntax: &Syntax<'_>, subjects: &Subjects<'_>) -> Description {
    let docs = Docs::of(syntax);
    let mut types = input_type::declared_types(syntax);
    types.extend(docs.typedefs());
    Description { sites: subjects.iter().map(|(&node, &subject)| site(syntax, &docs, node, subject)).collect(), types }
}

fn site(syntax: &Syntax<'_>, docs: &Docs<'_>, node: NodeId, Subject { id, listed }: Subject<'_>) -> Site {
    let form = match listed.kind {
        ListedKind::Constructor => "constructor",
        ListedKind::Getter => "getter",
        ListedKind::Setter => "setter",
        _ => "function",
    };
    let doc = docs.on(syntax, node);
    let mut parameters = parameters(syntax, docs::parameters(doc), node, &listed.entry.name);
    for (position, value) in docs::examples(doc, &listed.entry.name) {
        if let Some(parameter) = parameters.as_mut().and_then(|all| all.get_mut(position)) {
            parameter.examples.push(value);
        }
    }
    Site {
        id,
        name: listed.entry.name.clone(),
        form,
        holder: listed.qualified.rsplit('.').nth(1).unwrap_or("object").to_owned(),
        parameters,
        receiver: Tracer::new(syntax).usage_of_this(node),
        locals: Tracer::new(syntax).usage_of_locals(syntax.within(node).take(MOST_NODES_SEARCHED)),
        literals: literals(syntax, node),
        internal: is_internal(syntax, node, listed),
    }
}

fn parameters(syntax: &Syntax<'_>, documented: Vec<Parameter>, node: NodeId, name: &str) -> Option<Vec<Parameter>> {
    let Some(callable) = syntax.callable(node) else {
        // What a wrapper makes takes what its comment says, or else what the function inside it takes.
        let inner = syntax.within(node).find_map(|inner| Some((inner.kind(), syntax.callable(inner.id())?)));
        let is_class = matches!(syntax.kind(node), AstKind::Class(_));
        // As in `add = curry(function add(a, b) {})`.
        let is_namesake =
            |inner: AstKind<'_>| inner.as_function().and_then(Function::name).is_some_and(|it| it == name);
        return match inner {
            Some((kind, inner)) if !is_class && (documented.is_empty() || is_namesake(kind)) => {
                Some(merge(declared(syntax, inner), documented))
            }
            _ => (!documented.is_empty()).then_some(documented),
        };
    };
    let mut parameters = merge(declared(syntax, callable), documented);
    let reads_arguments = syntax.within(node).take(MOST_NODES_SEARCHED).any(|inner| {
        matches!(inner.kind(), AstKind::IdentifierReference(name) if name.name == "arguments")
            && syntax.receiver_owner(inner.id()) == Some(node)
    });
    if reads_arguments && parameters.is_empty() {
        parameters.push(Parameter { rest: true, ..Parameter::default() });
    }
    Some(parameters)
}

fn declared<'a>(syntax: &Syntax<'a>, callable: Callable<'a>) -> Vec<Parameter> {
    let parameter = |pattern: &BindingPattern<'a>, annotation: Option<&TSTypeAnnotation<'a>>| Parameter {
        name: pattern.get_identifier_name().map(|name| name.to_string()).unwrap_or_default(),
        shape: input_type::of_annotation(Some(syntax), annotation),
        usage: Tracer::new(syntax).usage_of_pattern(pattern),
        ..Parameter::default()
    };
    let mut parameters = Vec::new();
    for item in &callable.parameters.items {
        let mut next = parameter(&item.pattern, item.type_annotation.as_deref());
        next.optional = item.optional || item.initializer.is_some();
        next.usage.note_example(item.initializer.as_deref());
        parameters.push(next);
    }
    if let Some(rest) = &callable.parameters.rest {
        let Parameter { name, shape, usage, .. } = parameter(&rest.rest.argument, rest.type_annotation.as_deref());
        let name = name.trim_end_matches('s').to_owned();
        parameters.push(Parameter {
            name,
            shape: shape.element(),
            usage: usage.into_element(),
            rest: true,
            ..Parameter::default()
        });
    }
    parameters
}

/// Adds what a comment says to what the code does. A comment may list more parameters, for code that reads `arguments`.
fn merge(mut declared: Vec<Parameter>, documented: Vec<Parameter>) -> Vec<Parameter> {
    let is_complete = documented.len() >= declared.len();
    for (position, comment) in documented.into_iter().enumerate() {
        let named = declared.iter().position(|parameter| parameter.name == comment.name);
        match named.or(is_complete.then_some(position)).and_then(|index| declared.get_mut(index)) {
            Some(parameter) if matches!(parameter.shape, InputType::Any) => {
                parameter.shape = if parameter.rest && !comment.rest { comment.shape.element() } else { comment.shape };
                parameter.optional |= comment.optional;
            }
            None if is_complete => declared.push(comment),
            _ => {}
        }
    }
    declared
}

/// The numbers and strings in a body, and in the tables that it looks things up in.
fn literals(syntax: &Syntax<'_>, function: NodeId) -> Vec<Value> {
    let nodes = |root| syntax.within(root).take(MOST_NODES_SEARCHED);
    let span = syntax.kind(function).span();
    let tables = nodes(function).filter_map(|node| {
        let declaration = syntax.declaration(node.kind().as_identifier_reference()?)?;
        let value = declaration.kind().as_variable_declarator()?.init.as_ref()?;
        let is_outer_data = !span.contains_inclusive(value.span()) && !value.is_function();
        (is_outer_data && !matches!(value, Expression::CallExpression(_))).then(|| declaration.id())
    });
    let mut found = Vec::new();
    for node in nodes(function).chain(tables.take(MOST_LITERALS).flat_map(nodes)) {
        let value = match node.kind() {
            AstKind::NumericLiteral(number) => literal::number(number.value),
            AstKind::StringLiteral(text) => literal::text(&text.value),
            AstKind::ObjectProperty(property) => property.key.static_name().and_then(|key| literal::text(&key)),
            _ => None,
        };
        found.extend(value.filter(|value| !found.contains(value)));
        if found.len() == MOST_LITERALS {
            break;
        }
    }
    found
}

/// Whether a function is out of reach once its module has loaded: it is nested, or serves to set the module up.
fn is_internal(syntax: &Syntax<'_>, node: NodeId, listed: &Listed) -> bool {
    if listed.entry.public {
        return false;
    }
    let name = match (syntax.kind(node), syntax.user(node).0.kind()) {
        (_, AstKind::VariableDeclarator(declarator)) => declarator.id.get_binding_identifier(),
        (AstKind::Function(function), _) => function.id.as_ref(),
        _ => None,
    };
    let home = syntax.enclosing_function(node);
    let sets_up = name.is_some_and(|name| {
        syntax.semantic.symbol_references(name.symbol_id()).any(|reference| {
            let (user, span) = syntax.user(reference.node_id());
            let is_called = matches!(user.kind(), AstKind::CallExpression(call) if call.callee.span() == span);
            is_called && syntax.enclosing_function(reference.node_id()) == home
        })
    });
    listed.nested || sets_up
}
