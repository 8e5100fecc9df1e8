//! Deep copies. A model makes them of plain data, and only the declared type tells which parts are something else.

use purity_ir::{Field, Name, Var};

use super::Lowerer;
use crate::link::{In, Type};
use crate::tree::{NodeId, ShapeId, ShapeKind};

/// How far into a type its parts are looked for.
const DEEPEST: usize = 5;

/// The way to a part, and its type.
type Part = (Vec<Field>, Type);

impl Lowerer<'_> {
    /// A clone, with a new date wherever the original's type has one.
    pub(super) fn with_dates(&mut self, clone: Var, ty: &Type) -> Var {
        let mut copies = vec![clone];
        for (path, _) in self.parts_that(ty, &|part| part.is("Date")) {
            let date = self.builder.new_object(Name::new("Date"), Vec::new());
            copies.push(self.nested(&path, date));
        }
        self.builder.join(copies)
    }

    /// Objects that lead to the parts that a library's copy of plain data cannot stand in for, if the type has any.
    pub(super) fn uncopied(&mut self, original: Var, ty: &Type) -> Option<Var> {
        let mut ways = Vec::new();
        for (path, part) in self.parts_that(ty, &|part| !is_plain(part)) {
            let value = if part.is("Date") {
                self.builder.new_object(Name::new("Date"), Vec::new())
            } else {
                let value = path.iter().fold(original, |object, &field| self.load(object, field));
                self.cast(value, &part)
            };
            ways.push(self.nested(&path, value));
        }
        (!ways.is_empty()).then(|| self.builder.join(ways))
    }

    /// Whether its type has a part that is an object of a class.
    pub(super) fn holds_instances(&self, whole: NodeId) -> bool {
        !self.parts_that(&self.type_of(whole), &|part| matches!(part, Type::Shape(_)) && !is_plain(part)).is_empty()
    }

    /// Whether its type has a part that is neither an array nor a plain object.
    pub(super) fn has_unmerged(&self, source: NodeId) -> bool {
        let is_unmerged = |part: &Type| !is_plain(part) || part.is("Map") || part.is("Set");
        !self.parts_that(&self.type_of(source), &is_unmerged).is_empty()
    }

    /// New objects that lead to a value.
    fn nested(&mut self, path: &[Field], value: Var) -> Var {
        path.iter().rfold(value, |inner, &field| self.builder.new_object(Name::new("Data"), vec![(field, inner)]))
    }

    fn parts_that(&self, whole: &Type, fits: &dyn Fn(&Type) -> bool) -> Vec<Part> {
        let mut found = Vec::new();
        let mut pending: Vec<(Part, Vec<In<ShapeId>>)> = vec![((Vec::new(), whole.clone()), Vec::new())];
        while let Some(((path, ty), around)) = pending.pop() {
            for option in ty.options() {
                let shape = if let Type::Shape(shape) = *option { Some(shape) } else { None };
                if fits(option) {
                    found.push((path.clone(), option.clone()));
                } else if path.len() < DEEPEST && shape.is_none_or(|shape| !around.contains(&shape)) {
                    let around: Vec<_> = around.iter().copied().chain(shape).collect();
                    let within = |(field, ty)| (([&path[..], &[field]].concat(), ty), around.clone());
                    pending.extend(self.fields_of(option).into_iter().map(within));
                }
            }
        }
        found
    }

    fn fields_of(&self, ty: &Type) -> Vec<(Field, Type)> {
        match *ty {
            Type::Builtin(..) if ty.is("Map") => vec![(Field::hidden("value"), ty.item())],
            Type::Builtin(..) if ty.is("Record") => vec![(Field::Any, ty.element())],
            Type::Builtin(..) if ty.is("Array") || ty.is("Set") => vec![(Field::Element, ty.element())],
            Type::Shape(shape) if shape.module.is_project => {
                let mut shapes = self.linker.lineage(shape).shapes.clone();
                let parents = shape.get().implements.iter().filter(|_| shape.get().kind == ShapeKind::Interface);
                for parent in parents.map(|parent| self.linker.annotated(shape.module, parent)) {
                    shapes.extend(if let Type::Shape(parent) = parent { Some(parent) } else { None });
                }
                let names = shapes.iter().flat_map(|shape| shape.get().sorted_members()).map(|(name, _)| name);
                names.map(|name| (Field::Named(name), self.linker.member_type(self.module, ty, name))).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn is_plain(ty: &Type) -> bool {
    match ty {
        Type::Shape(shape) => !matches!(shape.get().kind, ShapeKind::Instance(_)) && shape.get().declares.is_none(),
        Type::Builtin(..) => ["Array", "Entry", "Map", "Record", "Set"].iter().any(|name| ty.is(name)),
        _ => true,
    }
}
