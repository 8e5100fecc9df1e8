//! Bodies that stand for what code outside the analysis does with the objects that it is given.

use purity_ir::{Arguments, Birth, Body, BodyKind, Builder, Exposure, Field, Name, Party};

use super::casts::SOURCE_FUNCTION;
use super::{Arity, Selector, Symbol, emit};
use crate::link::{In, Linker, Root};
use crate::tree::{BindingId, FunctionId, ShapeKind};

pub(super) fn exported(linker: &Linker, binding: In<BindingId>) -> Body {
    let unseen = linker.index.given_away.get(&binding).copied();
    let label = unseen.unwrap_or_else(|| format!("a user of {}", binding.module.name).into());
    let mut builder = Builder::new(label, BodyKind::Glue);
    builder.body.is_own = true;
    let value = emit::shared(linker, &mut builder, binding);
    builder.give(value, Party::Users);
    if unseen.is_some() {
        builder.give(value, Party::Unknown);
    }
    builder.finish()
}

/// A real object holds neither its class nor its prototype, so that making one reads no module.
pub(super) fn instance(linker: &Linker, class: In<FunctionId>) -> Body {
    let mut builder = Builder::new(class.label(), BodyKind::Glue);
    let constructor = emit::class(linker, &mut builder, class);
    let prototype = builder.load(constructor, Field::named("prototype"));
    let fields = vec![(Field::named("constructor"), constructor), (Field::Prototype, prototype)];
    let object = builder.new_frozen(linker.name(Symbol::Instance(class)), fields);
    builder.give(object, Party::Users);
    builder.finish()
}

/// An object that is exported on its own is all that its class's methods are there for, unless functions make others.
pub(crate) fn exposure(linker: &Linker, ty: Name, birth: Birth) -> Exposure {
    match linker.symbols.find(ty) {
        Some(Symbol::Shape(shape)) if let ShapeKind::Instance(class) = shape.get().kind => {
            let is_only = shape.module.is_project && !linker.index.made.contains(&shape.module.at(class));
            match birth {
                Birth::Call if linker.lineage(shape).root == Root::Builtin("Error".into()) => Exposure::Called,
                Birth::Call => Exposure::HandedBack,
                Birth::Variable if is_only => Exposure::HandedBack,
                Birth::Variable | Birth::Part => Exposure::Trusted,
            }
        }
        Some(Symbol::Shape(_) | Symbol::Instance(_)) if birth == Birth::Call => Exposure::HandedBack,
        None if birth == Birth::Call && &*ty == "Object" => Exposure::HandedBack,
        _ => Exposure::Called,
    }
}

pub(crate) fn call_all(linker: &Linker, ty: Name, party: Party) -> Option<Name> {
    let has_code = match linker.symbols.find(ty) {
        Some(symbol) => matches!(symbol, Symbol::Function(_) | Symbol::Method(_) | Symbol::Shape(_)),
        None => &*ty == "Object" || linker.builtins.own_call(ty).is_some(),
    };
    has_code.then(|| linker.name(Symbol::CallAll { ty, has_parts: party != Party::Later }))
}

pub(super) fn calling_all(linker: &Linker, ty: Name, has_parts: bool) -> Body {
    let mut builder = Builder::new(ty, BodyKind::Glue);
    let (object, given) = (builder.param(0), builder.param(1));
    let arguments = |this: Option<_>| Arguments { fixed: this.into_iter().collect(), spread: Some(given) };
    // If users call unreadable code on the object, that is their own doing.
    let held =
        has_parts.then(|| builder.load(object, Field::Any)).map(|held| builder.cast(held, Name::new(SOURCE_FUNCTION)));
    let mut results =
        Vec::from_iter(held.map(|held| builder.send(Selector::Call.name(), held, arguments(Some(object)))));
    match linker.symbols.find(ty) {
        Some(Symbol::Function(class)) if class.get().instance.is_some() => {
            results.push(builder.send(Selector::New(Arity::ANY).name(), object, arguments(None)));
            results
                .extend((!class.get().is_class).then(|| builder.send(Selector::Call.name(), object, arguments(None))));
        }
        Some(Symbol::Shape(shape)) => {
            let lineage = linker.lineage(shape);
            for (name, member) in
                lineage.shapes.iter().flat_map(|shape| shape.get().sorted_members()).filter(|(_, it)| !it.is_private)
            {
                if !member.values.is_empty() && &*name != "constructor" {
                    results.push(builder.send(Selector::Method(name, Arity::ANY).name(), object, arguments(None)));
                }
                results.extend(member.getter.map(|_| builder.load(object, Field::Named(name))));
                member.setter.inspect(|_| builder.store(object, Field::Named(name), given));
            }
        }
        _ => results.push(builder.send(Selector::Call.name(), object, arguments(None))),
    }
    for result in results {
        builder.ret(result);
    }
    builder.finish()
}
