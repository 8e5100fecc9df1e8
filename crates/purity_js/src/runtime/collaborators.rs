//! Calls on what an object keeps, or on a package's value, when no caller shows what that is.

use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::{Certainty, Dispatch, Field, Name, Part, Receiver, Target};

use super::methods::Lookup;
use super::{Arity, Glue, Selector, Symbol, dispatch};
use crate::link::{Foreign, Held, Holdings, In, Linker};
use crate::tree::{FunctionId, ShapeId, ShapeKind};

const UNTRACED: &str =
    "a computed key that the project never writes as a text or a key names no method or collaborator";

/// `heirs` gives the classes that extend a package's class.
pub(crate) fn collaborators(
    linker: &Linker,
    part: Part<'_>,
    selector: Name,
    heirs: impl Fn(In<ShapeId>) -> Vec<In<ShapeId>>,
) -> Vec<Target> {
    let (function, part) = match (linker.symbols.find(part.function), part.path) {
        (Some(Symbol::Function(function) | Symbol::Detached(function)), _) => (function, part),
        (Some(Symbol::Glue(Glue::Closure(function, field, _))), [first, path @ ..]) if *first == field => {
            (function, Part { path, ..part })
        }
        _ => return Vec::new(),
    };
    let Some(parsed) = Selector::parse(&selector).filter(|_| function.module.is_project) else { return Vec::new() };
    if super::builtins::hook(&selector).is_some() {
        return Vec::new();
    }
    let declared = part.declared.filter(|ty| super::Filter::parse(ty).is_none() && &**ty != "Function");
    let shape =
        declared.and_then(|ty| if let Symbol::Shape(shape) = linker.symbols.find(ty)? { Some(shape) } else { None });
    // Below a path that was cut short, a class of the project says all that can be told.
    let is_cut = part.path.contains(&Field::Deep);
    let is_class = shape.is_some_and(|it| it.module.is_project && it.get().kind != ShapeKind::Interface);
    if declared.is_some() && shape.is_none() || is_cut && is_class {
        return Vec::new();
    }
    let usual = remembered(linker, Receiver::Declared(declared), selector);
    let is_callback = usual.certainty == Certainty::Callback;
    let Holdings { declared: typed, mut stored, is_field } = linker.holdings(function, part.parameter, part.path, None);
    // A factory's arguments are the fields of its closures. What is passed for an interface implements it.
    let is_captured = part.path.iter().any(|field| matches!(field, Field::Capture(_)));
    let is_implemented = |held: &Held| matches!(*held, Held::Object(it) if it.get().kind == ShapeKind::Interface && !linker.index.descendants(it).is_empty());
    let borrowed = borrowed(linker, function, part, parsed);
    let is_given = !is_field
        && (is_captured
            || borrowed.is_some()
            || shape.is_some() && typed.is_empty()
            || shape.map(Held::Object).iter().chain(&typed).any(is_implemented));
    let given =
        |member| if is_given { linker.given(function, part.parameter, part.path, member) } else { IndexSet::new() };
    stored.extend(given(None));

    let is_of_roots_type = |shape: In<ShapeId>| {
        shape.get().kind == ShapeKind::Interface
            && linker.holdings(function, part.parameter, &[], None).declared.contains(&Held::Object(shape))
    };
    let (mut targets, mut is_trusting) = (Vec::new(), stored.contains(&Held::Untraced));
    // The type matters only where a helper has dropped it, or where it leads nowhere.
    let typed = typed
        .iter()
        .filter(|held| if matches!(held, Held::Foreign(_)) { is_callback } else { shape.is_none() && !is_cut });
    let stored = stored.into_iter().filter(|&held| is_unforeseen(linker, held, shape));
    for held in typed.map(|&it| (it, false)).chain(stored.map(|it| (it, true))) {
        targets.extend(on(linker, held, parsed, selector));
    }
    targets.extend(borrowed);
    if let Selector::Method(name, arity) = parsed {
        let Holdings { declared: typed, stored: members, .. } =
            linker.holdings(function, part.parameter, part.path, Some(name));
        // A package's object may be a function too, as an HTTP client often is.
        let is_client = |held: &Held| matches!(*held, Held::Object(it) if linker.package_of(it).is_some());
        let call = |held| on(linker, (held, false), Selector::Run, Selector::Run.name());
        targets.extend(typed.into_iter().filter(is_client).flat_map(call));
        is_trusting |= members.contains(&Held::Untraced);
        targets.extend(
            members.into_iter().chain(given(Some(name))).filter_map(|held| as_method(linker, held, name, arity)),
        );

        let package = shape.and_then(|shape| linker.package_of(shape));
        for heir in package.and(shape).into_iter().flat_map(heirs).filter(|heir| heir.get().members.contains_key(&name))
        {
            targets.extend(Lookup::new(linker, name, arity).declared(heir).targets);
        }
        let lost = match shape {
            _ if !is_callback => None,
            _ if let Some(package) = package => Some(format!("{package}#{name}")),
            // An argument's own wrappers leave it a condition.
            _ if is_field
                && targets.iter().all(|it| usual.targets.contains(it))
                && !shape.is_some_and(is_of_roots_type)
                && needs_implementation(linker, shape, name, arity, &usual.targets) =>
            {
                Some(format!(".{name}() of a collaborator that nothing implements"))
            }
            _ => None,
        };
        targets.extend(lost.map(|origin| glue(linker, Glue::Lost(origin.into()))));
    }
    targets.extend(is_trusting.then(|| glue(linker, Glue::Assume(Name::new(UNTRACED)))));
    let mut seen = rustc_hash::FxHashSet::default();
    targets.retain(|&target| seen.insert(target));
    targets
}

/// `object.method.call(object)`, however the two steps lie apart, is a call of that method.
fn borrowed(linker: &Linker, function: In<FunctionId>, part: Part<'_>, selector: Selector) -> Option<Target> {
    let [owner @ .., Field::Named(name) | Field::Hidden(name)] = part.path else { return None };
    if selector != Selector::Call && !matches!(selector, Selector::Method(how, _) if &*how == "call") {
        return None;
    }
    let Holdings { declared, stored, .. } = linker.holdings(function, part.parameter, owner, None);
    if part.path.last() == Some(&Field::hidden("methods")) {
        let is_captured = owner.iter().any(|field| matches!(field, Field::Capture(_)));
        let given = if is_captured { linker.given(function, part.parameter, owner, None) } else { IndexSet::new() };
        let has_methods = declared.iter().chain(&stored).chain(&given).any(
            |it| matches!(it, Held::Object(it) if it.get().kind != ShapeKind::Literal && it.get().indexed.is_none()),
        );
        return has_methods.then(|| glue(linker, Glue::Lost(Name::new(super::PICKED))));
    }
    let has_method = |held: &Held| match *held {
        Held::Object(shape) if shape.get().is_open && matches!(shape.get().kind, ShapeKind::Instance(_)) => true,
        Held::Object(shape) => linker.declaration_of(shape, *name).is_some_and(|it| {
            it.is_method || !it.values.is_empty() && matches!(shape.get().kind, ShapeKind::Instance(_))
        }),
        _ => false,
    };
    declared.iter().chain(&stored).any(has_method).then(|| glue(linker, Glue::Borrowed(*name)))
}

fn remembered(linker: &Linker, receiver: Receiver, selector: Name) -> Arc<Dispatch> {
    linker.sends.get((receiver, selector), || Arc::new(dispatch(linker, receiver, selector)))
}

fn glue(linker: &Linker, glue: Glue) -> Target {
    Target::method(linker.name(Symbol::Glue(glue)))
}

/// Whether the receiver's class leaves room for it. A class of the same family is either counted already or ruled out.
fn is_unforeseen(linker: &Linker, held: Held, receiver: Option<In<ShapeId>>) -> bool {
    let root = |shape| linker.lineage(shape).shapes.last().copied();
    match (held, receiver.filter(|it| it.get().kind != ShapeKind::Interface)) {
        (Held::Object(shape), Some(class)) => root(shape) != root(class) || !shape.module.is_project && shape != class,
        (Held::Foreign(foreign), Some(_)) => !foreign.may_be_data,
        _ => true,
    }
}

/// Whether the call is no callback, and no method of ordinary data, and yet has nowhere to go.
fn needs_implementation(
    linker: &Linker,
    shape: Option<In<ShapeId>>,
    name: Name,
    arity: Arity,
    found: &[Target],
) -> bool {
    match shape.and_then(|shape| Some((shape, linker.declaration_of(shape, name)?))) {
        Some((shape, member)) => member.is_method && !Lookup::new(linker, name, arity).is_implemented(shape),
        None => found.is_empty() && !is_computed(name) && &*name != "call",
    }
}

fn on(linker: &Linker, (held, is_stored): (Held, bool), parsed: Selector, selector: Name) -> Vec<Target> {
    let receiver = match (held, parsed) {
        // Anything that the project gives such an object, under any name, may be meant.
        (Held::Object(shape), Selector::Method(name, _))
            if is_computed(name) && is_stored && matches!(shape.get().kind, ShapeKind::Instance(_)) =>
        {
            return vec![glue(linker, Glue::Lost(Name::new(super::PICKED)))];
        }
        (Held::Object(shape), Selector::Method(name, _)) if lacks(linker, shape, name) => return Vec::new(),
        (Held::Object(shape), _) if matches!(parsed, Selector::Method(..)) || linker.package_of(shape).is_some() => {
            Receiver::Declared(Some(linker.name(Symbol::Shape(shape))))
        }
        (Held::Instance(ty), Selector::Method(name, arity)) if linker.builtins.method(&ty, name, arity).is_some() => {
            Receiver::Declared(Some(ty))
        }
        (Held::Object(_) | Held::Instance(_) | Held::Untraced, _) => return Vec::new(),
        (Held::Function(function), Selector::Method(name, _)) if !matches!(&*name, "call" | "apply") => {
            let Some(statics) = function.get().statics else { return Vec::new() };
            return on(linker, (Held::Object(function.module.at(statics)), is_stored), parsed, selector);
        }
        (Held::Function(function), _) => Receiver::Exact(linker.name(Symbol::Function(function))),
        (Held::Builtin(path), _) => Receiver::Exact(format!("&{path}").into()),
        // What is called is no data.
        (Held::Foreign(Foreign { origin, .. }), _)
            if is_stored && !matches!(parsed, Selector::Method(name, _) if !matches!(&*name, "call" | "apply")) =>
        {
            let modelled = linker.builtins.call_of_result(origin).map(Target::function);
            return modelled.into_iter().chain([glue(linker, Glue::Lost(origin))]).collect();
        }
        (Held::Foreign(foreign), _) => Receiver::Declared(Some(linker.name(Symbol::Foreign(foreign)))),
    };
    remembered(linker, receiver, selector).targets.clone()
}

/// Whether the project's own object surely has no such method.
fn lacks(linker: &Linker, shape: In<ShapeId>, name: Name) -> bool {
    let is_plain = shape.module.is_project && shape.get().parent.is_none() && !shape.get().is_open;
    is_plain && !is_computed(name) && linker.declaration_of(shape, name).is_none()
}

fn is_computed(name: Name) -> bool {
    matches!(&*name, "*" | super::COMPUTED_NAME)
}

/// Calls what the receiver holds under a name.
fn as_method(linker: &Linker, held: Held, name: Name, arity: Arity) -> Option<Target> {
    Some(match held {
        Held::Function(function) if function.get().captures.is_empty() => {
            Target::method(linker.name(Symbol::Function(function)))
        }
        Held::Function(function) => glue(linker, Glue::Closure(function, Field::Named(name), arity)),
        Held::Builtin(path) => {
            linker.builtins.function(&path, Some(arity)).map_or_else(|| glue(linker, Glue::Lost(path)), Target::method)
        }
        // Dispatch on the owner has dealt with the methods of data.
        Held::Foreign(foreign) if !foreign.may_be_data || linker.builtins.untyped_methods(name, arity).is_empty() => {
            glue(linker, Glue::Lost(foreign.origin))
        }
        _ => return None,
    })
}
