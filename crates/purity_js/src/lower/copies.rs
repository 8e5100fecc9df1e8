//! Deep copies. A model makes them of plain data, and only the declared type tells which parts are something else.

use purity_ir::{Field, Name, Var};

use super::Lowerer;
use crate::link::{In, Type};
use crate::tree::{ShapeId, ShapeKind};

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
            copies.push(self.nested("Data", &path, date));
        }
        self.builder.join(copies)
    }

    /// New objects that lead to a value.
    fn nested(&mut self, ty: &str, path: &[Field], value: Var) -> Var {
        path.iter().rfold(value, |inner, &field| self.builder.new_object(Name::new(ty), vec![(field, inner)]))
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
