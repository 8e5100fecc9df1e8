//! Telling the engine the types that the source gives.

use purity_ir::{Field, Name, Var};

use super::Lowerer;
use super::repeats::Repeatable;
use crate::link::{In, Type};
use crate::runtime::Symbol;
use crate::tree::{FunctionId, Key, Member, Node, NodeId, ShapeId};

/// Variables may be defined by each other.
const LONGEST_WAY: usize = 32;

impl Lowerer<'_> {
    /// Tells the engine the type that the source gives a value.
    pub(super) fn with_type(&mut self, values: Var, node: NodeId) -> Var {
        let ty = self.type_of(node);
        self.cast(values, &ty)
    }

    pub(super) fn cast(&mut self, values: Var, ty: &Type) -> Var {
        let name = |ty: &Type| match ty {
            Type::Text => Some(Name::new("String")),
            Type::Number => Some(Name::new("Number")),
            _ if ty.is("Entry") => Some(Name::new("Array")),
            Type::Builtin(name, _) => (!ty.is("Record") && !ty.is("Iterable")).then_some(*name),
            Type::Shape(shape) => Some(self.linker.name(Symbol::Shape(*shape))),
            Type::Foreign(foreign) => Some(self.linker.name(Symbol::Foreign(*foreign))),
            _ => None,
        };
        let Some(mut names) = ty.options().iter().map(name).collect::<Option<Vec<_>>>() else { return values };
        names.dedup();
        let casts: Vec<_> = names.into_iter().map(|name| self.once(Repeatable::Cast(values, name))).collect();
        if let [only] = casts[..] { only } else { self.builder.join(casts) }
    }

    /// Casts only where the type could change what an access does.
    pub(super) fn for_access(&mut self, values: Var, ty: &Type, field: Field) -> Var {
        let matters = |ty: &Type| match (ty, field) {
            (Type::Shape(shape), Field::Named(name)) => {
                let lineage = self.linker.lineage(*shape);
                let is_code = |(owner, member): (In<ShapeId>, &Member)| {
                    let is_data = |&value| matches!(owner.module.tree()[value], Node::Number | Node::Text(_));
                    !member.values.iter().all(is_data) || member.is_accessor()
                };
                &*name == "constructor"
                    || lineage.shapes.iter().any(|&it| self.linker.decorated_field(it, name).is_some())
                    || lineage.members(name).any(is_code)
            }
            (Type::Builtin(..), Field::Named(_)) => true,
            (&Type::Builtin(name, _), Field::Element | Field::Any) => self.linker.builtins.is_passed(name),
            _ => false,
        };
        let values = if ty.options().iter().any(matters) { self.cast(values, ty) } else { values };
        // What is a plain property here may be an accessor in a class that extends or implements this one.
        match (ty, field) {
            (&Type::Shape(shape), Field::Named(name)) if !self.linker.lineage(shape).has_accessor(name) => {
                let heirs = self.linker.index.heirs_with_accessor(shape, name).into_iter().map(Type::Shape);
                let casts: Vec<_> = heirs.map(|heir| self.cast(values, &heir)).collect();
                if casts.is_empty() { values } else { self.builder.join(casts.into_iter().chain([values])) }
            }
            _ => values,
        }
    }

    /// Whether a value is taken out of something that this function made, where no compiler keeps other types out. An
    /// argument may have been put there since, and must not pass for what was there first.
    pub(super) fn is_from_own_container(&self, node: NodeId) -> bool {
        let tree = self.tree;
        let container = |&part: &NodeId| match tree[part] {
            Node::Member(object, _) | Node::Elements(object) | Node::Call { callee: object, .. } => {
                Some(tree.origin(object))
            }
            // A callback's arguments come from the call that it is written in.
            Node::Param(_) => tree.contexts.get(&tree[tree.owner(part)].node?).copied(),
            _ => None,
        };
        let way = std::iter::successors(Some(tree.origin(node)), container).take(LONGEST_WAY);
        let is_own = |(steps, root): (usize, NodeId)| match tree[root] {
            Node::Object(..) | Node::Array(_) | Node::New { .. } => steps > 0 && tree.owner(root) != FunctionId::TOP,
            // The first step is the call that gave the container.
            Node::Function(_) => steps > 1,
            _ => false,
        };
        !tree.is_typescript && way.enumerate().last().is_some_and(is_own)
    }

    /// Whether the type of a value is written down. One that is inferred says only what was put there first.
    pub(super) fn is_annotated(&self, node: NodeId) -> bool {
        match self.tree[node] {
            Node::Var(binding) if self.tree[binding].declared.is_some() => true,
            Node::Var(binding) => {
                self.tree.only_value(binding).is_some_and(|value| value < node && self.is_annotated(value))
            }
            Node::Member(object, Key::Named(name)) => {
                let Type::Shape(shape) = self.type_of(object) else { return false };
                self.linker.lineage(shape).members(name).any(|(owner, member)| member.is_typed(owner.module.tree()))
            }
            Node::Member(list, _) => self.is_annotated(list),
            _ => false,
        }
    }
}
