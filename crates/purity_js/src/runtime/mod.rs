//! How JavaScript's objects behave, in the engine's terms.
//!
//! A function's parameters are `this` and then its arguments. One that captures variables has its
//! closure in front of those. Numbers and booleans are no values at all, and every string is the
//! constant `String`. A built-in function or namespace is a constant whose type is `&` and its path.

mod accessors;
mod builtins;
mod casts;
mod collaborators;
mod definitions;
mod dispatch;
mod glue;
mod methods;
mod symbols;
mod users;

use purity_frontend::Allowances;
use purity_ir::{Body, BodyKind, Builder, Field, Name, Op};

pub(crate) use accessors::{accessor, field_type, is_hidden_call, only_adds};
pub(crate) use builtins::Builtins;
pub(crate) use casts::{Filter, NOT_AN_OBJECT, narrow};
pub(crate) use collaborators::collaborators;
pub(crate) use dispatch::dispatch;
pub(crate) use glue::{Glue, emit};
pub(crate) use symbols::{Arity, Selector, Symbol, Symbols};
pub(crate) use users::{call_all, exposure};

use crate::link::{In, Linker};
use crate::lower;
use crate::tree::{FunctionId, ShapeKind, Slot};

/// The name of a method that is picked by a computed name. One that may be picked by an index is `*`.
pub(crate) const COMPUTED_NAME: &str = "[name]";

/// The type of a constant that stands for any prototype, so that writing to one is noticed.
pub(crate) const A_PROTOTYPE: &str = "Prototype";

/// Where the trail ends for an object whose methods are no longer those of its class.
const RECLASSED: &str = "an object that is given another prototype";
/// Likewise for a method that is picked by name, where not all of an object's methods can be listed.
const PICKED: &str = "an object.*";
/// The type of the text in an error's `stack`.
pub(crate) const A_TRACE: &str = "Trace";

pub(crate) fn body(linker: &Linker, name: Name) -> Body {
    if let Some(library) = name.strip_prefix("setting:") {
        let state = if linker.may_change_settings(Name::new(library)) { "changed" } else { "unchanged" };
        return linker.builtins.body(format!("{state}:{library}").into());
    }
    let Some(symbol) = linker.symbols.find(name) else { return linker.builtins.body(name) };
    match symbol {
        Symbol::Function(function) | Symbol::Detached(function) if let Some(body) = described(linker, function) => body,
        Symbol::Function(function) | Symbol::Original(function) => lower::function(linker, function),
        Symbol::Detached(function) => lower::detached(linker, function),
        Symbol::Wrapped(holder) => lower::wrapped(linker, holder),
        Symbol::Offered(offer) => lower::offered(linker, offer),
        Symbol::Exported(binding) => users::exported(linker, binding),
        Symbol::Instance(class) => users::instance(linker, class),
        Symbol::CallAll { ty, has_parts } => users::calling_all(linker, ty, has_parts),
        Symbol::PartInitialiser(value) => lower::part(linker, value),
        Symbol::BareCall(call) => lower::bare_call(linker, call),
        Symbol::LoneCall { call, has_arguments } => lower::lone_call(linker, call, has_arguments),
        Symbol::Glue(glue) => glue.body(linker),
        _ => Body::unreadable(name),
    }
}

/// A body as React and Redux see it: a hook is no effect, and gives what may not be changed.
pub(crate) fn body_for_rules(linker: &Linker, name: Name, allowances: &Allowances) -> Body {
    let mut body = match linker.symbols.find(name) {
        Some(Symbol::Function(function)) if described(linker, function).is_none() => lower::for_rules(linker, function),
        None if allowances.trusted.contains(&name) => Builder::new(name, BodyKind::Model).finish(),
        _ => body(linker, name),
    };
    // What is trusted stays so where the project has wrapped it.
    body.instructions
        .retain(|it| !matches!(it.op, Op::Effect { origin: Some(origin), .. } if allowances.trusted.contains(&origin)));
    body
}

/// The body that the configuration, or a model of a well-known package, gives a function.
fn described(linker: &Linker, function: In<FunctionId>) -> Option<Body> {
    let (name, label) = (function.get().label.as_ref()?.name, function.label());
    let receivers = receivers(function);
    let mut body = match linker.builtins.known(&label) {
        Some(known) => builtins::described(known, label, u16::from(receivers.len() > 1) + 1),
        None if receivers.len() == 1 => {
            let public = || linker.builtins.library_function(linker.library_of(function.module)?, name, label);
            linker.builtins.package_function(&function.module.path, name, label).or_else(public)?
        }
        None => return None,
    };
    for instruction in &mut body.instructions {
        if let Op::Send { selector, .. } = &mut instruction.op
            && &**selector == "original"
        {
            *selector = linker.name(Symbol::Original(function));
        }
    }
    body.receivers = receivers;
    Some(body)
}

pub(crate) fn is_described(linker: &Linker, function: In<FunctionId>) -> bool {
    !function.module.is_project
        && function.get().label.as_ref().is_some_and(|label| {
            linker.builtins.package_function(&function.module.path, label.name, label.name).is_some()
        })
}

pub(crate) fn receivers(function: In<FunctionId>) -> &'static [&'static str] {
    if function.get().captures.is_empty() { &["this"] } else { &["a captured variable", "this"] }
}

/// Where a module keeps a top-level class, whatever it is assigned to.
pub(crate) fn class_field(class: FunctionId) -> Field {
    Field::hidden(&format!("class {}", class.0))
}

pub(crate) fn class_of_field(field: Field) -> Option<FunctionId> {
    if let Field::Hidden(name) = field { name.strip_prefix("class ")?.parse().ok().map(FunctionId) } else { None }
}

/// Where a module keeps the functions that decorators have put in the place of a member.
pub(crate) fn decorated_field(class: FunctionId, slot: Slot) -> Field {
    Field::hidden(&format!("decorated {} {slot:?}", class.0))
}

pub(crate) fn class_of_decorated_field(field: Field) -> Option<FunctionId> {
    let Field::Hidden(name) = field else { return None };
    name.strip_prefix("decorated ")?.split(' ').next()?.parse().ok().map(FunctionId)
}

/// Where an object keeps a getter or a setter. Loads see through a prototype only to named fields.
pub(crate) fn accessor_field(kind: &str, name: Name) -> Field {
    if &*name == "*" { Field::hidden(kind) } else { Field::named(&format!("{kind} {name}")) }
}

/// The root of the hierarchy that a class of the project is in.
pub(crate) fn supertype(linker: &Linker, exact: Name) -> Option<Name> {
    let Symbol::Shape(shape) = linker.symbols.find(exact)? else { return None };
    let root = *linker.lineage(shape).shapes.last()?;
    let is_class = matches!(shape.get().kind, ShapeKind::Instance(_));
    (is_class && shape.module.is_project).then(|| linker.name(Symbol::Shape(root)))
}

pub(crate) fn display(linker: &Linker, name: Name) -> String {
    match (linker.symbols.find(name), Selector::parse(&name)) {
        (
            Some(
                Symbol::Function(function)
                | Symbol::Original(function)
                | Symbol::Detached(function)
                | Symbol::Method(function),
            ),
            _,
        ) => function.label().to_string(),
        (Some(Symbol::Global(module) | Symbol::Namespace(module)), _) => module.name.to_string(),
        (Some(Symbol::Shape(shape) | Symbol::AnyMethod(shape)), _) => match shape.get().kind {
            ShapeKind::Instance(class) | ShapeKind::Statics(class) => {
                shape.module.at(class).label().trim_end_matches(".constructor").to_owned()
            }
            ShapeKind::Literal | ShapeKind::Interface => "Object".to_owned(),
        },
        (Some(Symbol::Part(value)), _) => value.module.name.to_string(),
        (Some(Symbol::Missing(origin)), _) => origin.to_string(),
        (_, Some(Selector::Method(name, _))) => format!(".{name}()"),
        (_, Some(Selector::Call | Selector::Run)) => "a function value".to_owned(),
        (_, Some(Selector::New(_) | Selector::Renew(_))) => "new".to_owned(),
        _ => builtins::label(name.trim_start_matches('&').split('~').next().unwrap_or_default()),
    }
}
