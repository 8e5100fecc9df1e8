//! What a shape inherits from.

use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::Name;

use super::{In, Linker, Value};
use crate::tree::{FunctionId, Key, Member, Node, ShapeId, ShapeKind};

const MAX_ANCESTORS: usize = 64;

pub(crate) struct Lineage {
    /// The shape itself, and then its ancestors.
    pub shapes: Vec<In<ShapeId>>,
    pub root: Root,
    /// Not everything that it inherits is listed, so its objects need a link to their prototype.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// A built-in class.
    Builtin(Name),
    Missing(Name),
    /// A parent that is computed.
    Dynamic,
}

impl Lineage {
    /// Each definition of a name, nearest first.
    pub fn members(&self, name: Name) -> impl Iterator<Item = (In<ShapeId>, &'static Member)> {
        self.shapes.iter().filter_map(move |&shape| Some((shape, shape.get().members.get(&name)?)))
    }

    pub fn has_accessor(&self, name: Name) -> bool {
        self.members(name).any(|(_, member)| member.is_accessor())
    }

    pub fn has_setters(&self) -> bool {
        self.shapes.iter().any(|shape| shape.get().members.values().any(|member| member.setter.is_some()))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.members(Name::new(name)).any(|(_, member)| !member.values.is_empty() || member.getter.is_some())
    }
}

impl Linker {
    pub fn lineage(&self, shape: In<ShapeId>) -> Arc<Lineage> {
        self.memos.lineages.get(shape, || {
            let mut shapes = vec![shape];
            let root = loop {
                match self.parent(shapes[shapes.len() - 1]) {
                    Ok(parent) if shapes.len() < MAX_ANCESTORS => shapes.push(parent),
                    Ok(_) => break Root::Dynamic,
                    Err(root) => break root,
                }
            };
            let is_open = root == Root::Dynamic || shapes.iter().any(|&shape| self.holds_more_than_methods(shape));
            Arc::new(Lineage { shapes, root, is_open })
        })
    }

    /// Whether an object of a class may have another function under this name than the class gives it.
    pub fn is_assigned(&self, shape: In<ShapeId>, name: Name) -> bool {
        self.index.assigned.contains(&name)
            || self.lineage(shape).shapes.iter().any(|it| it.module.tree().replaced_methods.contains(&name))
    }

    /// A shape, its ancestors and its descendants.
    pub fn family(&self, shape: In<ShapeId>) -> Arc<IndexSet<In<ShapeId>>> {
        self.memos.families.get(shape, || {
            Arc::new(self.lineage(shape).shapes.iter().copied().chain(self.index.descendants(shape)).collect())
        })
    }

    /// Whether a class's constructor, or one that it calls through `super`, returns another object than `this`.
    pub fn replaces_instance(&self, class: In<FunctionId>) -> bool {
        let returns_other = |shape: &In<ShapeId>| {
            let (tree, ShapeKind::Instance(constructor)) = (shape.module.tree(), shape.get().kind) else {
                return false;
            };
            tree[constructor]
                .returns
                .iter()
                .any(|&result| !matches!(tree[tree.origin(result)], Node::This | Node::Nullish))
        };
        class.get().instance.is_some_and(|shape| self.lineage(class.module.at(shape)).shapes.iter().any(returns_other))
    }

    /// The nearest member of this name, in a shape, its ancestors or the interfaces that those build on.
    pub fn declaration_of(&self, shape: In<ShapeId>, name: Name) -> Option<&'static Member> {
        let (mut shapes, mut next) = (self.lineage(shape).shapes.clone(), 0);
        while let Some(&shape) = shapes.get(next).filter(|_| next < MAX_ANCESTORS) {
            if let Some(member) = shape.get().members.get(&name) {
                return Some(member);
            }
            let parents = shape.get().implements.iter().map(|parent| self.annotated(shape.module, parent));
            shapes.extend(
                parents.filter_map(|parent| Some(parent.shape()?.0)).flat_map(|it| self.lineage(it).shapes.clone()),
            );
            next += 1;
        }
        None
    }

    /// Whether nothing looks through a class's prototype, so that its methods need not be put there.
    pub fn is_sealed(&self, shape: In<ShapeId>) -> bool {
        let is_class = matches!(shape.get().kind, ShapeKind::Instance(class) if shape.module.tree()[class].is_class);
        is_class
            && shape.module.is_project
            && shape.get().owner == FunctionId::TOP
            && !shape.get().is_open
            && !self.index.exposed.contains(&shape)
            && !self.is_altered(shape)
    }

    /// The nearest class, from this one up, whose prototype another file has had its hands on.
    pub fn extended_elsewhere(&self, shape: In<ShapeId>) -> Option<In<ShapeId>> {
        self.lineage(shape).shapes.iter().copied().find(|ancestor| self.index.exposed_elsewhere.contains(ancestor))
    }

    /// The function that a sealed class defines for a key, and that nothing replaces.
    pub fn sealed_method(&self, shape: In<ShapeId>, key: Key) -> Option<In<FunctionId>> {
        let name = key.name()?;
        let member = shape.get().members.get(&name).filter(|_| self.is_sealed(shape))?;
        let function = match (key, &member.values[..]) {
            (Key::Getter(_), _) => member.getter?,
            (Key::Setter(_), _) => member.setter?,
            (_, &[value]) if let Node::Function(function) = shape.module.tree()[value] => function,
            _ => return None,
        };
        let is_patched = member.is_patched || self.index.is_patched(shape, name);
        (!is_patched).then_some(shape.module.at(function))
    }

    fn parent(&self, shape: In<ShapeId>) -> Result<In<ShapeId>, Root> {
        let object = Root::Builtin(Name::new("Object"));
        let parent = shape.get().parent.ok_or(object)?;
        match (self.value(shape.module, parent), shape.get().kind) {
            (Value::Function(class), ShapeKind::Instance(_)) => {
                class.get().instance.map(|shape| class.module.at(shape)).ok_or(Root::Dynamic)
            }
            (Value::Function(class), _) => class.get().statics.map(|shape| class.module.at(shape)).ok_or(object),
            (Value::Builtin(class), ShapeKind::Instance(_)) => Err(Root::Builtin(self.builtins.instance_type(class))),
            (Value::Missing(name), _) => Err(Root::Missing(name)),
            (Value::Nullish, _) => Err(object),
            _ => Err(Root::Dynamic),
        }
    }

    fn holds_more_than_methods(&self, shape: In<ShapeId>) -> bool {
        let tree = shape.module.tree();
        let is_simple = |&value| {
            matches!(tree[value], Node::Function(_) | Node::Number)
                || matches!(self.value(shape.module, value), Value::Function(function) if function.is_top_level())
        };
        let shape = shape.get();
        shape.is_open
            || shape.owner != FunctionId::TOP
            || !shape.members.values().flat_map(|it| &it.values).all(is_simple)
    }
}
