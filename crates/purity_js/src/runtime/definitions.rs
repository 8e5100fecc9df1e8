//! Where a class's objects get a method from. Calling one and reading it as a value both start here.

use purity_ir::{Field, Name};

use crate::link::{In, Linker, Root, Value};
use crate::tree::{FunctionId, NodeId, ShapeId, ShapeKind};

/// A property that nothing defines by name. Reading it gives what was stored under computed names.
pub(super) const UNNAMED: &str = "?";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Definition {
    Code(In<FunctionId>),
    /// Whatever this shape's prototype holds when the program runs.
    OnPrototype(In<ShapeId>, Field),
    /// A getter gives it.
    Got,
    /// A decorator may have made the field an accessor.
    Decorated,
    /// Some object of the class is given another prototype.
    Reclassed,
}

#[derive(Default)]
pub(super) struct Definitions {
    pub all: Vec<Definition>,
    /// The class or an ancestor writes the member down.
    pub is_written: bool,
}

/// The nearest definition of a name, and all that may stand in its place.
pub(super) fn definitions(linker: &Linker, shape: In<ShapeId>, name: Name) -> Definitions {
    let mut all = Vec::new();
    for &ancestor in &linker.lineage(shape).shapes {
        let member = ancestor.get().members.get(&name);
        all.extend(linker.index.reclassed.contains(&ancestor).then_some(Definition::Reclassed));
        if member.is_some_and(|member| member.is_patched)
            || linker.index.is_patched(ancestor, name)
            // A method that the class writes runs its decorators itself.
            || member.is_none() && linker.is_replaced(ancestor)
        {
            all.push(Definition::OnPrototype(ancestor, Field::Named(name)));
        }
        all.extend(member.and_then(|member| member.getter).map(|_| Definition::Got));
        all.extend(linker.decorated_field(ancestor, name).map(|_| Definition::Decorated));
        if let Some(member) = member.filter(|member| !member.values.is_empty()) {
            all.extend(member.values.iter().filter_map(|&value| written(linker, ancestor, name, value)));
            all.extend(exposed_field(linker, ancestor, name).map(|field| Definition::OnPrototype(ancestor, field)));
            return Definitions { all, is_written: true };
        }
    }
    Definitions { all, is_written: false }
}

/// What a member's value stands for, unless it is plain data.
pub(super) fn written(linker: &Linker, shape: In<ShapeId>, name: Name, value: NodeId) -> Option<Definition> {
    match linker.value(shape.module, value) {
        Value::Function(function) => Some(Definition::Code(function)),
        Value::Nullish | Value::Number | Value::Text(_) => None,
        _ => Some(Definition::OnPrototype(shape, Field::Named(name))),
    }
}

/// The class that a shape belongs to, if its module keeps that class.
pub(super) fn class_of(shape: In<ShapeId>) -> Option<In<FunctionId>> {
    match shape.get().kind {
        ShapeKind::Instance(class) | ShapeKind::Statics(class) => {
            Some(shape.module.at(class)).filter(|it| it.is_top_level())
        }
        ShapeKind::Literal | ShapeKind::Interface => None,
    }
}

/// Where a method's replacement would be, if other code can reach the prototype that defines it.
fn exposed_field(linker: &Linker, shape: In<ShapeId>, name: Name) -> Option<Field> {
    let is_exposed = shape.get().is_open || linker.index.exposed.contains(&shape);
    (is_exposed && linker.extended_elsewhere(shape).is_none())
        .then(|| if linker.index.assigned.contains(&name) { Field::Named(name) } else { Field::named(UNNAMED) })
}

/// The field to look for on a prototype. All the names that nothing defines there share one answer.
pub(super) fn prototype_field(linker: &Linker, shape: In<ShapeId>, name: Name) -> Field {
    let lineage = linker.lineage(shape);
    let is_named = |&ancestor: &In<ShapeId>| {
        ancestor.get().members.get(&name).is_some_and(|member| !member.values.is_empty())
            || linker.index.is_patched(ancestor, name)
            || !ancestor.module.is_project
    };
    let is_listed =
        lineage.root == Root::Dynamic || lineage.shapes.iter().any(is_named) || linker.index.assigned.contains(&name);
    if is_listed { Field::Named(name) } else { Field::named(UNNAMED) }
}
