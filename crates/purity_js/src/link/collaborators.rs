//! What a part of a parameter may hold, when no caller shows it.
//!
//! Types lead the way along the path. From the first field of a class on, so does all that the project stores there.

use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::{Field, Name};
use rustc_hash::FxHashSet;

use super::flows::{self, Flows};
use super::{Foreign, In, Linker, Root, Type};
use crate::runtime::COMPUTED_NAME;
use crate::tree::{BindingId, FunctionId, NodeId, ShapeId, ShapeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Held {
    Object(In<ShapeId>),
    Function(In<FunctionId>),
    /// A built-in function or namespace.
    Builtin(Name),
    /// An object of a built-in type.
    Instance(Name),
    Foreign(Foreign),
    /// What an object that could not be traced gets under a name that the project never writes. It is trusted to be nothing.
    Untraced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Named(Name),
    /// An item of a collection, or what a promise gives.
    Item,
    /// What calling it gives.
    Result,
    /// A variable that a closure has captured.
    Capture(u16),
    /// One or more steps.
    Deep,
}

/// A shape, a path below it, and whether its properties count as fields.
pub(super) type Question = (In<ShapeId>, Vec<Step>, bool);

#[derive(Default)]
pub(crate) struct Holdings {
    /// What its type says it is.
    pub declared: IndexSet<Held>,
    /// What the project puts there.
    pub stored: IndexSet<Held>,
    /// The path passes through a field of a class.
    pub is_field: bool,
}

impl Holdings {
    fn add(&mut self, more: &Self) {
        self.declared.extend(&more.declared);
        self.stored.extend(&more.stored);
        self.is_field |= more.is_field;
    }

    fn add_foreign(&mut self, origin: Option<impl Into<Name>>) {
        self.declared.extend(origin.map(|origin| Held::Foreign(Foreign::data(origin.into()))));
    }
}

/// Shapes that are searched below a path that was cut short.
const MOST_SHAPES: usize = 200;

impl Linker {
    /// With `member`, it is about that property of the part.
    pub fn holdings(&self, function: In<FunctionId>, parameter: u16, path: &[Field], member: Option<Name>) -> Holdings {
        let (mut found, code) = (Holdings::default(), function.get());
        let Some((start, steps)) = locate(function, parameter, path, member) else { return found };
        let ty = self.typer(function.module, |typer| match start {
            Start::Captured(binding) => Some(typer.binding(binding)),
            Start::This => code.this.map(|this| typer.binding(this)),
            Start::Argument(position) => code.typed_parameters.get(position).map(|&node| typer.of(node)),
        });
        match (start, ty) {
            (Start::This, Some(Type::Shape(this))) if !steps.is_empty() => {
                found.add(&self.below_shape(this, &steps, true));
            }
            (_, ty) => self.along(&ty.unwrap_or(Type::Unknown), &steps, &mut found),
        }
        found
    }

    /// What the project gives a function for a part of an argument or of a captured variable.
    pub fn given(
        &self,
        function: In<FunctionId>,
        parameter: u16,
        path: &[Field],
        member: Option<Name>,
    ) -> IndexSet<Held> {
        match locate(function, parameter, path, member) {
            Some((Start::Captured(binding), steps)) => {
                self.held_at(flows::Start::Variable(function.module.at(binding)), &steps).held.clone()
            }
            Some((Start::Argument(position), steps)) => {
                self.held_at(flows::Start::Argument(function, position), &steps).held.clone()
            }
            _ => IndexSet::new(),
        }
    }

    /// The functions that lie at a path such as `reducers.*`, below an expression.
    pub fn functions_at(&self, node: In<NodeId>, path: &str) -> Vec<In<FunctionId>> {
        let step = |name| if name == "*" { Step::Item } else { Step::Named(Name::new(name)) };
        let path: Vec<_> = path.split_terminator('.').map(step).collect();
        let function = |held| if let Held::Function(function) = held { Some(function) } else { None };
        Flows::new(self).surely_in(node, &path).into_iter().filter_map(function).collect()
    }

    fn along(&self, ty: &Type, path: &[Step], found: &mut Holdings) {
        for ty in ty.options() {
            match (ty, path) {
                (Type::Foreign(foreign), _) => _ = found.declared.insert(Held::Foreign(*foreign)),
                (Type::Builtin(name, _), []) => _ = found.declared.insert(Held::Instance(*name)),
                (_, []) => found.declared.extend(self.when_running(ty.clone()).shape().map(|it| Held::Object(it.0))),
                (Type::Builtin(_, parts), [Step::Deep, ..]) => {
                    parts.iter().for_each(|part| self.along(part, &[Step::Deep], found));
                }
                (Type::Builtin(..), [Step::Item, rest @ ..]) => self.along(&ty.item(), rest, found),
                (Type::Builtin(class, _), [Step::Named(name), rest @ ..]) => match self.typed_member(ty, *name) {
                    Type::Unknown if !self.builtins.is_standard(*class) && !ty.is("Record") => {
                        found.add_foreign(Some(format!("{class}.{name}")));
                    }
                    member => self.along(&member, rest, found),
                },
                (Type::Shape(shape), _) => found.add(&self.below_shape(*shape, path, is_class(*shape))),
                (Type::Generic(shape, _), _) => found.add(&self.through(ty, *shape, path, is_class(*shape))),
                _ => {}
            }
        }
    }

    /// Unlike `member_type`, it keeps type arguments and declarations.
    fn typed_member(&self, ty: &Type, name: Name) -> Type {
        self.typer(self.project[0], |typer| typer.member(ty, name))
    }

    fn below_shape(&self, shape: In<ShapeId>, path: &[Step], has_fields: bool) -> Arc<Holdings> {
        self.memos.holdings.get((shape, path.to_vec(), has_fields), || {
            Arc::new(self.through(&Type::Shape(shape), shape, path, has_fields))
        })
    }

    fn through(&self, ty: &Type, shape: In<ShapeId>, path: &[Step], has_fields: bool) -> Holdings {
        let mut found = Holdings { is_field: has_fields, ..Holdings::default() };
        let (package, rest) = (self.package_behind(shape), &path[1..]);
        let name = match path[0] {
            Step::Named(name) => name,
            Step::Item | Step::Result | Step::Capture(_) => {
                found.add_foreign(package);
                self.along(&self.typer(self.project[0], |typer| typer.indexed(ty)), rest, &mut found);
                return found;
            }
            Step::Deep => {
                found.add_foreign(self.package_below(ty));
                if has_fields {
                    found.stored.extend(&self.held_at(flows::Start::Fields(shape), path).held);
                }
                return found;
            }
        };
        let (member, lineage) = (self.typed_member(ty, name), self.lineage(shape));
        // What a package's code keeps in its own objects is neither ordinary data nor a caller's callback.
        if member == Type::Unknown && !lineage.members(name).any(|(owner, _)| owner.module.is_project) {
            found.add_foreign(package.map(|package| format!("{package}#{name}")));
        }
        self.along(&member, rest, &mut found);
        // Below a field that is declared with a class, that class's own fields take over.
        let has_class = member.options().iter().all(|ty| matches!(ty, Type::Shape(it) if is_class(*it)));
        let has_class = has_class && lineage.members(name).any(|it| it.1.is_typed(it.0.module.tree()));
        if has_fields && (!has_class || rest.is_empty()) {
            found.stored.extend(&self.held_at(flows::Start::Fields(shape), path).held);
        }
        // The path may come from an implementation, and pass through a field that only it has.
        if lineage.members(name).next().is_none() {
            for heir in self.index.descendants(shape) {
                let owners = if has_fields { vec![heir] } else { self.lineage(heir).shapes.clone() };
                for owner in owners
                    .into_iter()
                    .filter(|it| it.get().kind != ShapeKind::Interface && it.get().members.contains_key(&name))
                {
                    found.add(&self.below_shape(owner, path, true));
                }
            }
        }
        found
    }

    /// The package that a shape, or one of its ancestors, is from.
    fn package_behind(&self, shape: In<ShapeId>) -> Option<Name> {
        let lineage = self.lineage(shape);
        let missing = if let Root::Missing(parent) = lineage.root { Some(parent) } else { None };
        lineage.shapes.iter().find_map(|&it| self.package_of(it)).or(missing)
    }

    /// Some package's type that lies below this one.
    fn package_below(&self, ty: &Type) -> Option<Name> {
        let (mut pending, mut seen) = (vec![ty.clone()], FxHashSet::default());
        while let Some(ty) = pending.pop().filter(|_| seen.len() < MOST_SHAPES) {
            match (&ty, ty.shape()) {
                (Type::Foreign(foreign), _) => return Some(foreign.origin),
                (Type::Builtin(_, parts) | Type::Union(parts), _) => pending.extend(parts.iter().cloned()),
                (_, Some((shape, _))) if let Some(package) = self.package_behind(shape) => return Some(package),
                (_, Some((shape, _))) if seen.insert(shape) => {
                    let lineage = self.lineage(shape);
                    let members = lineage
                        .shapes
                        .iter()
                        .flat_map(|it| it.get().sorted_members())
                        .filter(|it| it.1.values.is_empty());
                    pending.extend(members.map(|(name, _)| self.typed_member(&ty, name)));
                }
                _ => {}
            }
        }
        None
    }
}

#[derive(Clone, Copy)]
enum Start {
    Captured(BindingId),
    This,
    Argument(usize),
}

/// A part of a parameter, in the source's terms.
fn locate(
    function: In<FunctionId>,
    parameter: u16,
    path: &[Field],
    member: Option<Name>,
) -> Option<(Start, Vec<Step>)> {
    let (code, tree) = (function.get(), function.module.tree());
    let (start, path) = match (parameter.checked_sub(u16::from(!code.captures.is_empty())), path) {
        (None, [Field::Capture(slot), rest @ ..]) => {
            let binding = function.captured(*slot)?;
            // A variable that closures assign lies in a cell.
            (Start::Captured(binding), rest.get(usize::from(tree[binding].written_elsewhere)..)?)
        }
        (None, _) => return None,
        (Some(0), _) => (Start::This, path),
        (Some(position), _) => (Start::Argument(usize::from(position) - 1), path),
    };
    Some((
        start,
        path.iter()
            .filter_map(|&field| step(field))
            .chain(
                member.map(|name| if matches!(&*name, "*" | COMPUTED_NAME) { Step::Item } else { Step::Named(name) }),
            )
            .collect(),
    ))
}

fn is_class(shape: In<ShapeId>) -> bool {
    matches!(shape.get().kind, ShapeKind::Instance(_) | ShapeKind::Statics(_))
}

fn step(field: Field) -> Option<Step> {
    match field {
        Field::Named(name) => Some(Step::Named(name)),
        Field::Deep => Some(Step::Deep),
        Field::Base | Field::Prototype => None,
        Field::Capture(slot) => Some(Step::Capture(slot)),
        Field::Element | Field::Position(_) | Field::Any | Field::Hidden(_) => Some(Step::Item),
    }
}
