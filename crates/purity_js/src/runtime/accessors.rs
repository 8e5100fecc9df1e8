//! What touching a property runs: getters and setters, and the members of built-ins and modules.

use purity_ir::{Access, Field, Name, Receiver};

use super::definitions::{Definition, class_of, definitions, prototype_field};
use super::{A_PROTOTYPE, Arity, Glue, NOT_AN_OBJECT, Symbol};
use crate::link::{In, Linker, Root};
use crate::tree::{FunctionId, Key, ShapeId, ShapeKind};

pub(crate) fn accessor(linker: &Linker, receiver: Receiver, field: Field, access: Access) -> Option<Name> {
    let (Receiver::Exact(ty) | Receiver::Declared(Some(ty))) = receiver else { return None };
    let field = field.unplaced();
    if matches!(field, Field::Capture(_)) || matches!(&*ty, "Object" | "Cell") && field != Field::named("constructor") {
        return None;
    }
    let (is_exact, is_named) = (matches!(receiver, Receiver::Exact(_)), matches!(field, Field::Named(_)));
    let glue = match (linker.symbols.find(ty), access) {
        (Some(Symbol::Shape(shape)), _) => return of_shape(linker, shape, is_exact, field, access),
        (Some(Symbol::Function(_)), Access::Get) if field == Field::named("constructor") => {
            Glue::Builtin(Name::new("Function"))
        }
        (Some(Symbol::Function(function)), Access::Get)
            if function.get().statics.is_none() && is_probe(linker, field) =>
        {
            Glue::Nothing
        }
        (Some(Symbol::Function(function)), _) => {
            return of_shape(linker, function.module.at(function.get().statics?), true, field, access);
        }
        (Some(Symbol::Prototype(shape)), Access::Get) => Glue::Method(linker.sealed_method(shape, key(field)?)?),
        (Some(Symbol::Link(class)), Access::Get) if let Field::Named(name) = field => {
            let shape = class.module.at(class.get().instance?);
            match prototype_field(linker, shape, name) {
                field if field != Field::Named(name) && linker.extended_elsewhere(shape).is_some() => Glue::Nothing,
                field => Glue::FromPrototype(class, field),
            }
        }
        (Some(Symbol::Namespace(module)), Access::Get) => match field {
            Field::Named(name) => Glue::Export(module, Some(name)),
            Field::Any | Field::Deep => Glue::Export(module, None),
            _ => Glue::Nothing,
        },
        (Some(Symbol::Namespace(module)), Access::Set) => Glue::Patch(module.name),
        (Some(Symbol::Missing(origin)), _) => Glue::Lost(origin),
        (Some(Symbol::Method(method)), Access::Set) if is_named => Glue::Patch(method.label()),
        (Some(Symbol::Link(_) | Symbol::Method(_) | Symbol::AnyMethod(_) | Symbol::BuiltinMethods(_)), _) => {
            Glue::Nothing
        }
        (Some(_), _) => return None,
        (None, Access::Set) if &*ty == A_PROTOTYPE && is_named => Glue::Patch(Name::new("a prototype")),
        (None, _) if &*ty == NOT_AN_OBJECT => Glue::Nothing,
        (None, Access::Get) if ty.ends_with(".*") && ty.starts_with('&') => Glue::Nothing,
        (None, _) => {
            return match ty.strip_prefix('&') {
                Some(path) => of_namespace(linker, Name::new(path), field, access),
                None => of_builtin_object(linker, ty, is_exact, field, access),
            };
        }
    };
    Some(linker.name(Symbol::Glue(glue)))
}

/// What an object holds in the place of its class's method is no callback of the caller's.
pub(crate) fn field_type(linker: &Linker, owner: Name, field: Field) -> Option<Name> {
    let (Some(Symbol::Shape(shape)), Field::Named(name)) = (linker.symbols.find(owner), field) else { return None };
    is_method(linker, shape, name).then(|| Name::new("Function"))
}

/// Whether generic code reads this of whatever it is given: a length, or the mark of a protocol that nothing assigns.
fn is_probe(linker: &Linker, field: Field) -> bool {
    match field {
        Field::Named(name) => &*name == "length" || linker.is_unassigned_mark(name),
        _ => field == Field::Element,
    }
}

fn key(field: Field) -> Option<Key> {
    let Field::Named(name) = field else { return None };
    Some(name.strip_prefix("get ").map_or(Key::Named(name), |name| Key::Getter(Name::new(name))))
}

fn of_namespace(linker: &Linker, path: Name, field: Field, access: Access) -> Option<Name> {
    let name = match field {
        Field::Named(name) => name,
        Field::Any | Field::Deep | Field::Element => Name::new("*"),
        _ if access == Access::Set => Name::new("__proto__"),
        _ => return Some(linker.name(Symbol::Glue(Glue::Nothing))),
    };
    let builtins = &linker.builtins;
    let full = Name::from(format!("{path}.{name}"));
    let is_global = &*path == "globalThis";
    let model =
        || is_global.then(|| builtins.accessor(&name, access)).flatten().or_else(|| builtins.accessor(&full, access));
    let glue = match (access, builtins.member(path, name).filter(|_| &*name != "*")) {
        (Access::Get, Some(member)) => Glue::Builtin(member),
        _ if let Some(model) = model() => return Some(model),
        (Access::Set, _) => Glue::Patch(full),
        _ if linker.index.patched.contains(&full) => Glue::Patched(full),
        _ if matches!(field, Field::Any | Field::Deep) => {
            // The namespace stands for its members, unless calling it means something of its own.
            (builtins.is_callable(&path) && builtins.has_members(path)).then_some(Glue::AnyMember(path))?
        }
        _ if matches!(field, Field::Element) || matches!(&*name, "name" | "length") => Glue::Nothing,
        _ if let Some(inherited) =
            ["Function", "Object"].iter().find_map(|ty| builtins.method(ty, name, Arity::ANY)) =>
        {
            Glue::Builtin(inherited)
        }
        _ if builtins.lacks(path, name) => Glue::Nothing,
        // Generic code probes prototypes and the language's classes. What else no model names may be the host's state.
        _ if builtins.is_standard(path) || name.starts_with(['@', '_']) || full.contains(".prototype") => {
            Glue::Absent(full)
        }
        _ => Glue::Lost(full),
    };
    Some(linker.name(Symbol::Glue(glue)))
}

fn of_builtin_object(linker: &Linker, ty: Name, is_exact: bool, field: Field, access: Access) -> Option<Name> {
    let builtins = &linker.builtins;
    let name = match field {
        Field::Named(name) => name,
        Field::Hidden(name) if access == Access::Get => {
            return builtins.own_getter(format!("{ty}.prototype.#{name}").into());
        }
        Field::Element => {
            return builtins.own_accessor(&format!("{ty}.prototype.[]"), access);
        }
        Field::Any => Name::new("*"),
        _ => return None,
    };
    let path = format!("{ty}.prototype.{name}");
    let method = match (&*name, access) {
        ("constructor", Access::Get) if is_exact => builtins.global(ty),
        (_, Access::Get) if builtins.is_callable(&path) && &*name != "*" && !ty.starts_with("made:") => {
            Some(Name::new(&path))
        }
        _ => None,
    };
    method.map(|method| linker.name(Symbol::Glue(Glue::Builtin(method)))).or_else(|| builtins.accessor(&path, access))
}

fn of_shape(linker: &Linker, shape: In<ShapeId>, is_exact: bool, field: Field, access: Access) -> Option<Name> {
    let lineage = linker.lineage(shape);
    let glue = match (field, access) {
        (Field::Named(name), _)
            if let Some((class, slot)) = lineage.shapes.iter().find_map(|&it| linker.decorated_field(it, name)) =>
        {
            Glue::Decorated(class, slot, access)
        }
        // An error's constructor gives it its own prototype, where a compiler has not.
        (Field::Prototype, Access::Set)
            if matches!(shape.get().kind, ShapeKind::Instance(_))
                && lineage.root == Root::Builtin(Name::new("Object")) =>
        {
            Glue::Lost(Name::new(super::RECLASSED))
        }
        (Field::Named(name), _) if let Some((_, only)) = accessors(linker, shape, Some(name), access).next() => {
            let is_overridden =
                || linker.index.descendants(shape).iter().any(|it| it.get().members.contains_key(&name));
            if only.get().captures.is_empty() && (is_exact || !is_overridden()) {
                return Some(linker.name(Symbol::Function(only)));
            }
            Glue::Accessors { shape, is_exact, name: Some(name), access }
        }
        (Field::Any, _) | (Field::Deep, Access::Get)
            if is_exact && accessors(linker, shape, None, access).next().is_some() =>
        {
            Glue::Accessors { shape, is_exact, name: None, access }
        }
        (Field::Named(name), Access::Get)
            if &*name == "constructor" && matches!(shape.get().kind, ShapeKind::Instance(_)) =>
        {
            Glue::Class(class_of(shape).filter(|_| is_exact || linker.index.descendants(shape).is_empty())?)
        }
        (Field::Hidden(name), Access::Get)
            if &*name == "methods" && matches!(shape.get().kind, ShapeKind::Instance(_)) =>
        {
            Glue::AnyMethod(shape)
        }
        (Field::Named(name), Access::Get) if is_method(linker, shape, name) => Glue::Methods { shape, is_exact, name },
        (_, Access::Get) if let Some(protocol) = protocol(linker, shape, is_exact, field) => {
            return Some(Name::new(protocol));
        }
        _ => match lineage.root {
            Root::Builtin(class)
                if &*class != "Object"
                    && !matches!(field, Field::Named(name) if lineage.members(name).next().is_some()) =>
            {
                return of_builtin_object(linker, class, false, field, access);
            }
            _ => return None,
        },
    };
    Some(linker.name(Symbol::Glue(glue)))
}

/// Whether the field holds nothing on such an object, and is only loaded to run an accessor, if there is one.
pub(crate) fn is_hidden_call(ty: Name, field: Field) -> bool {
    let Field::Hidden(name) = field else { return false };
    matches!(
        &*name,
        "boundary"
            | "copy"
            | "json"
            | "match"
            | "methods"
            | "pattern"
            | "present"
            | "promise"
            | "spread"
            | "tag"
            | "take"
            | "text"
    ) || &*name == "number" && matches!(&*ty, "Array" | "Object")
        || (&*ty, &*name) == ("RegExp", "position")
}

/// The model for a load that stands for a hidden call, if the object has the methods for it.
fn protocol(linker: &Linker, shape: In<ShapeId>, is_exact: bool, field: Field) -> Option<&'static str> {
    let (model, methods): (_, &[_]) = match field {
        Field::Element => ("protocol:iterate", &["@@iterator", "@@asyncIterator"]),
        Field::Hidden(name) if matches!(&*name, "number" | "text") => {
            ("protocol:convert", &["toString", "valueOf", "@@toPrimitive"])
        }
        Field::Hidden(name) if matches!(&*name, "match" | "pattern") => {
            ("protocol:match", &["@@match", "@@matchAll", "@@replace", "@@search", "@@split"])
        }
        Field::Hidden(name) if &*name == "tag" => ("protocol:tag", &["@@toStringTag"]),
        Field::Hidden(name) if &*name == "spread" => ("protocol:spread", &["@@isConcatSpreadable"]),
        Field::Hidden(name) if &*name == "json" => ("protocol:serialise", &["toJSON"]),
        Field::Hidden(name) if &*name == "resolved" => ("protocol:await", &["then"]),
        _ => return None,
    };
    let follows = |&shape: &In<ShapeId>| methods.iter().any(|name| linker.lineage(shape).defines(name));
    (follows(&shape) || !is_exact && linker.index.descendants(shape).iter().any(follows)).then_some(model)
}

/// The nearest getter or setter of a property, or with no name, all of them.
pub(super) fn accessors(
    linker: &Linker,
    shape: In<ShapeId>,
    name: Option<Name>,
    access: Access,
) -> impl Iterator<Item = (Name, In<FunctionId>)> {
    let mut found = Vec::new();
    for &ancestor in &linker.lineage(shape).shapes {
        let members = match name {
            Some(name) => ancestor.get().members.get(&name).map(|member| (name, member)).into_iter().collect(),
            None => ancestor.get().sorted_members(),
        };
        for (name, member) in members {
            let accessor = if access == Access::Get { member.getter } else { member.setter };
            found.extend(accessor.map(|function| (name, ancestor.module.at(function))));
        }
        if name.is_some() && !found.is_empty() {
            break;
        }
    }
    found.into_iter()
}

/// Whether reading the property gives a method of the class, whose objects do not link to their prototype.
fn is_method(linker: &Linker, shape: In<ShapeId>, name: Name) -> bool {
    let is_code = |it: &Definition| match it {
        Definition::Code(function) => function.get().captures.is_empty(),
        _ => *it == Definition::Reclassed,
    };
    matches!(shape.get().kind, ShapeKind::Instance(_))
        && linker.lineage(shape).members(name).next().is_none_or(|(_, member)| member.own_values.is_empty())
        && definitions(linker, shape, name).all.iter().any(is_code)
}

/// Whether the object itself may hold something else under a method's name, so that the load is still needed.
pub(crate) fn only_adds(linker: &Linker, accessor: Name) -> bool {
    matches!(linker.symbols.find(accessor), Some(Symbol::Glue(Glue::Methods { .. })))
}
