//! How JavaScript's objects behave, in the engine's terms.
//!
//! A function's parameters are `this` and then its arguments. One that captures variables has its
//! closure in front of those. Numbers and booleans are no values at all, and every string is the
//! constant `String`. A built-in function or namespace is a constant whose type is `&` and its path.

mod accessors;
mod builtins;
mod dispatch;
mod glue;
mod methods;
mod symbols;

use purity_ir::{Body, Field, Name, Receiver};

pub(crate) use accessors::accessor;
pub(crate) use builtins::Builtins;
pub(crate) use dispatch::dispatch;
pub(crate) use glue::{Glue, emit};
pub(crate) use symbols::{Arity, Selector, Symbol, Symbols};

use crate::link::{In, Linker};
use crate::lower;
use crate::tree::{FunctionId, ShapeKind};

/// The declared type of a value that `typeof` has shown not to be an object.
pub(crate) const NOT_AN_OBJECT: &str = "primitive";

/// The declared type of a value that `Array.isArray` has turned down.
pub(crate) const NOT_AN_ARRAY: &str = "non-array";

/// The declared type of a value that `typeof` has shown to be an object.
pub(crate) const NOT_A_FUNCTION: &str = "non-function";

/// Whether a type only rules some objects out, and says nothing about the rest.
pub(crate) fn is_filter(ty: &str) -> bool {
    matches!(ty, NOT_AN_ARRAY | NOT_A_FUNCTION)
}

/// The name of a method that is picked by a computed name. One that may be picked by an index is `*`.
pub(crate) const COMPUTED_NAME: &str = "[name]";

pub(crate) fn body(linker: &Linker, name: Name) -> Body {
    let Some(symbol) = linker.symbols.find(name) else { return linker.builtins.body(name) };
    match symbol {
        Symbol::Function(function) | Symbol::Detached(function) if let Some(body) = described(linker, function) => body,
        Symbol::Function(function) => lower::function(linker, function),
        Symbol::Detached(function) => lower::detached(linker, function),
        Symbol::Wrapped(holder) => lower::wrapped(linker, holder),
        Symbol::Singleton(holder) => lower::singleton(linker, holder),
        Symbol::PartInitialiser(value) => lower::part(linker, value),
        Symbol::BareCall(call) => lower::bare_call(linker, call),
        Symbol::Glue(glue) => glue.body(linker, name),
        _ => Body::unreadable(name),
    }
}

/// The body that the configuration, or a model of a well-known package, gives a function.
fn described(linker: &Linker, function: In<FunctionId>) -> Option<Body> {
    let (name, label) = (function.get().label.as_ref()?.name, function.label());
    let receivers = receivers(function);
    let mut body = match linker.builtins.known(&label) {
        Some(known) => builtins::described(known, label, u16::from(receivers.len() > 1) + 1),
        None if receivers.len() == 1 => linker.builtins.package_function(&function.module.path, name, label)?,
        None => return None,
    };
    body.receivers = receivers;
    Some(body)
}

pub(crate) fn receivers(function: In<FunctionId>) -> &'static [&'static str] {
    if function.get().captures.is_empty() { &["this"] } else { &["a captured variable", "this"] }
}

/// Where a module keeps a top-level class, whatever it is assigned to.
pub(crate) fn class_field(class: FunctionId) -> Field {
    Field::hidden(&format!("class {}", class.0))
}

pub(crate) fn accessor_field(kind: &str, name: Name) -> Field {
    Field::named(&format!("{kind} {name}"))
}

/// Annotations can be wrong, so they never rule an object out.
pub(crate) fn narrow(linker: &Linker, value: Receiver, to: Name) -> Option<Name> {
    let shape = |name| if let Some(Symbol::Shape(shape)) = linker.symbols.find(name) { Some(shape) } else { None };
    match value {
        Receiver::Exact(ty) if &*to == NOT_AN_OBJECT => {
            let is_object = shape(ty).is_some() || matches!(&*ty, "Object" | "Array" | "Map" | "Set" | "Date");
            (!is_object).then_some(to)
        }
        Receiver::Exact(ty) if &*to == NOT_AN_ARRAY => (&*ty != "Array").then_some(to),
        Receiver::Exact(ty) if &*to == NOT_A_FUNCTION => {
            let is_function = matches!(linker.symbols.find(ty), Some(Symbol::Function(_) | Symbol::Method(_)));
            (!is_function && &*ty != "String").then_some(to)
        }
        Receiver::Declared(Some(known)) if is_filter(&to) => Some(known),
        Receiver::Declared(Some(known)) if &*known == NOT_AN_OBJECT => Some(known),
        Receiver::Declared(Some(known)) => match shape(known).zip(shape(to)) {
            Some((inner, outer))
                if outer.get().kind == ShapeKind::Interface || linker.lineage(inner).shapes.contains(&outer) =>
            {
                Some(known)
            }
            _ => Some(to),
        },
        _ => Some(to),
    }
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
        (Some(Symbol::Function(function) | Symbol::Detached(function) | Symbol::Method(function)), _) => {
            function.label().to_string()
        }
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
        (_, Some(Selector::Call)) => "a call".to_owned(),
        (_, Some(Selector::New(_) | Selector::Renew(_))) => "new".to_owned(),
        _ => builtins::label(name.trim_start_matches('&').split('~').next().unwrap_or_default()),
    }
}
