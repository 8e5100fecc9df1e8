//! What a part of a parameter may hold, when no caller shows it.
//!
//! Types lead the way along the path. From the first field of a class on, so does all that the project stores there.

use std::sync::Arc;

use purity_ir::{Field, Name};
use rustc_hash::FxHashSet;

use super::flows::Flows;
use super::{Foreign, In, Linker, Module, Root, Type};
use crate::tree::{FunctionId, ShapeId, ShapeKind, Storage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Held {
    Object(In<ShapeId>),
    Function(In<FunctionId>),
    /// A built-in function or namespace.
    Builtin(Name),
    /// An object of a built-in type.
    Instance(Name),
    Foreign(Foreign),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Named(Name),
    /// An item of a collection, or what a promise gives.
    Item,
    /// One or more steps.
    Deep,
}

pub(super) type FieldQuestion = (In<ShapeId>, Vec<Step>);

#[derive(Default)]
pub(crate) struct Holdings {
    /// What its type says it is.
    pub declared: Vec<Held>,
    /// What the project puts there.
    pub stored: Vec<Held>,
    /// The path passes through a field of a class.
    pub is_field: bool,
}

impl Linker {
    /// With `member`, it is about that property of the part.
    pub fn holdings(&self, function: In<FunctionId>, parameter: u16, path: &[Field], member: Option<Name>) -> Holdings {
        let (module, code) = (function.module, function.get());
        let tree = module.tree();
        let this = u16::from(!code.captures.is_empty());
        let mut path = path;
        let mut walk = Walk { linker: self, module, found: Holdings::default(), seen: FxHashSet::default(), own: None };
        let ty = self.typer(module, |typer| match (parameter.checked_sub(this), path) {
            (None, [Field::Capture(slot), rest @ ..]) => {
                let binding = *code.captures.iter().find(|&&it| tree[it].storage == Storage::Captured(*slot))?;
                // A variable that closures assign lies in a cell.
                path = rest.get(usize::from(tree[binding].written_elsewhere)..)?;
                Some(typer.binding(binding))
            }
            (None, _) => None,
            (Some(0), _) => {
                walk.own = code.home.map(|home| module.at(home));
                code.this.map(|this| typer.binding(this)).or(walk.own.map(Type::Shape))
            }
            (Some(position), _) => code.typed_parameters.get(usize::from(position) - 1).map(|&node| typer.of(node)),
        });
        let steps: Vec<_> = path.iter().filter_map(|&field| step(field)).chain(member.map(Step::Named)).collect();
        ty.inspect(|ty| walk.along(ty, &steps));
        walk.found
    }

    /// What the project stores at a path, which starts with a field of the shape.
    fn stored_in(&self, shape: In<ShapeId>, path: &[Step]) -> Arc<[Held]> {
        self.fields.get((shape, path.to_vec()), || Flows::new(self).in_field(shape, path).into())
    }
}

fn step(field: Field) -> Option<Step> {
    match field {
        Field::Named(name) => Some(Step::Named(name)),
        Field::Deep => Some(Step::Deep),
        Field::Base | Field::Prototype => None,
        Field::Element | Field::Any | Field::Hidden(_) | Field::Capture(_) => Some(Step::Item),
    }
}

struct Walk<'a> {
    linker: &'a Linker,
    module: Module,
    found: Holdings,
    /// The shapes that have been searched in depth.
    seen: FxHashSet<In<ShapeId>>,
    /// The shape of `this`, if the path starts there.
    own: Option<In<ShapeId>>,
}

/// Shapes that are searched below a path that was cut short.
const MOST_SHAPES: usize = 200;

impl Walk<'_> {
    fn along(&mut self, ty: &Type, path: &[Step]) {
        for ty in ty.options() {
            match (ty, path) {
                (Type::Foreign(foreign), _) => self.found.declared.push(Held::Foreign(*foreign)),
                (Type::Builtin(name, _), []) => self.found.declared.push(Held::Instance(*name)),
                (_, []) => {
                    if let Type::Shape(shape) = self.linker.when_running(ty.clone()) {
                        self.found.declared.push(Held::Object(shape));
                    }
                }
                (Type::Builtin(_, parts), [Step::Deep, ..]) => {
                    parts.iter().for_each(|part| self.along(part, &[Step::Deep]))
                }
                (Type::Builtin(..), [Step::Item, rest @ ..]) => {
                    self.along(&if ty.is("Map") { ty.argument(1) } else { ty.element() }, rest);
                }
                (Type::Builtin(class, _), [Step::Named(name), rest @ ..]) => match self.member(ty, *name) {
                    Type::Unknown if !self.linker.builtins.is_standard(*class) && !ty.is("Record") => {
                        self.found.declared.push(Held::Foreign(Foreign::data(format!("{class}.{name}").into())));
                    }
                    member => self.along(&member, rest),
                },
                _ if let Some((shape, _)) = ty.shape() => self.through_shape(ty, shape, path),
                _ => {}
            }
        }
    }

    fn member(&self, ty: &Type, name: Name) -> Type {
        self.linker.typer(self.module, |typer| typer.member(ty, name))
    }

    fn through_shape(&mut self, ty: &Type, shape: In<ShapeId>, path: &[Step]) {
        let (linker, rest) = (self.linker, &path[1..]);
        let lineage = linker.lineage(shape);
        let package = lineage.shapes.iter().find(|it| linker.is_from_package(it.module));
        let inside_package = package.map(|it| linker.package_name(it.module)).or(match lineage.root {
            Root::Missing(parent) => Some(parent),
            _ => None,
        });
        let is_class = shape.get().kind != ShapeKind::Interface && shape.get().kind != ShapeKind::Literal;
        self.found.is_field |= is_class || self.own == Some(shape);

        let Step::Named(name) = path[0] else {
            self.found.declared.extend(inside_package.map(|it| Held::Foreign(Foreign::data(it))));
            if path[0] == Step::Item {
                self.along(&linker.typer(self.module, |typer| typer.indexed(ty)), rest);
            } else if inside_package.is_none() && self.seen.len() < MOST_SHAPES && self.seen.insert(shape) {
                for (name, _) in lineage.shapes.iter().flat_map(|it| it.get().sorted_members()) {
                    self.along(&self.member(ty, name), &[Step::Deep]);
                }
            }
            return;
        };
        let member = self.member(ty, name);
        // What a package's code keeps in its own objects is neither ordinary data nor a caller's callback.
        if member == Type::Unknown && !lineage.members(name).any(|(owner, _)| owner.module.is_project) {
            self.found
                .declared
                .extend(inside_package.map(|it| Held::Foreign(Foreign::data(format!("{it}#{name}").into()))));
        }
        self.along(&member, rest);
        if is_class || self.own == Some(shape) {
            self.found.stored.extend(linker.stored_in(shape, path).iter());
        }
        // The path may come from an implementation, and pass through a field that only it has.
        for heir in linker.index.descendants(shape) {
            if linker.lineage(heir).members(name).next().is_some()
                && lineage.members(name).next().is_none()
                && heir.get().kind != ShapeKind::Interface
            {
                self.found.is_field = true;
                self.along(&self.member(&Type::Shape(heir), name), rest);
                self.found.stored.extend(linker.stored_in(heir, path).iter());
            }
        }
    }
}
