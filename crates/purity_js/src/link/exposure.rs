//! Objects whose methods may change a module's state, although the project is never seen to call them.

use purity_ir::Name;

use super::{In, Linker, Module, Type, Value};
use crate::tree::{FunctionId, Key, Node, NodeId, Property, ShapeId, ShapeKind, Storage};

impl Linker {
    /// What users can call or assign on the exported object that a node makes, if the project's methods are there to
    /// change that very object. Those of a class whose objects are made all the time are not.
    pub fn singleton_members(&self, In { module, id }: In<NodeId>) -> Vec<Key> {
        let is_exposed = module.is_project && module.tree().exposed.binary_search(&id).is_ok();
        match is_exposed.then(|| self.type_of(module, id)) {
            Some(Type::Shape(shape)) => match shape.get().kind {
                ShapeKind::Literal => self.changing_members(shape),
                ShapeKind::Instance(class) if !self.is_made_by_functions(shape.module.at(class), module) => {
                    self.changing_members(shape)
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// What users can call or assign on what a public class or factory makes, if that may keep one of a module's objects.
    pub fn members_near_state(&self, maker: In<FunctionId>) -> Option<Vec<Key>> {
        let (module, tree, code) = (maker.module, maker.module.tree(), maker.get());
        let keeps = |&value: &NodeId| {
            let parts = match &tree[value] {
                Node::Object(_, properties) => {
                    properties.iter().map(|&(Property::Spread(it) | Property::Keyed(_, it))| it).collect()
                }
                Node::Call { arguments, .. } | Node::New { arguments, .. } if code.instance.is_none() => {
                    arguments.to_vec()
                }
                _ => vec![value],
            };
            parts.into_iter().any(|part| self.shared_source(module, part).is_some())
        };
        match code.instance {
            _ if !code.is_public || !maker.is_top_level() => None,
            Some(shape) => {
                let is_near = tree[shape].members.values().flat_map(|member| &member.own_values).any(keeps);
                is_near.then(|| self.changing_members(module.at(shape)))
            }
            None => match self.type_of(module, *code.returns.iter().find(|result| keeps(result))?) {
                Type::Shape(shape) => Some(self.changing_members(shape)).filter(|members| !members.is_empty()),
                Type::Code(_) | Type::Function(_) => Some(Vec::new()),
                _ => None,
            },
        }
    }

    /// The module's object, or part of one, that a node may get its value from.
    pub fn shared_source(&self, module: Module, node: NodeId) -> Option<NodeId> {
        let is_object = |node| {
            self.value(module, node) == Value::Unknown
                && !matches!(self.type_of(module, node), Type::Number | Type::Text)
        };
        module.tree().sources(node).into_iter().find(|&source| is_shared_name(module, source) && is_object(source))
    }

    fn is_made_by_functions(&self, class: In<FunctionId>, user: Module) -> bool {
        [class.module, user].into_iter().any(|module| self.index.made.contains(&(class, module)))
    }

    /// The methods and setters that are not private, and that could change their object or what they capture.
    fn changing_members(&self, shape: In<ShapeId>) -> Vec<Key> {
        let mut keys = Vec::new();
        for owner in &self.lineage(shape).shapes {
            let tree = owner.module.tree();
            let can_change = |function: FunctionId| {
                let code = &tree[function];
                (code.this.is_some() || !code.captures.is_empty())
                    && code.label.as_ref().is_none_or(|it| !it.is_private)
            };
            for (name, member) in owner.get().sorted_members() {
                let mut methods = member.values.iter().chain(&member.own_values).filter_map(|&it| tree.function_at(it));
                keys.extend((name != Name::new("constructor") && methods.any(can_change)).then_some(Key::Named(name)));
                keys.extend(member.setter.is_some_and(can_change).then_some(Key::Setter(name)));
            }
        }
        keys
    }
}

/// Whether it is a module's variable or an import, or a chain of properties on one.
pub(crate) fn is_shared_name(module: Module, node: NodeId) -> bool {
    match module.tree()[node] {
        Node::Member(object, Key::Named(_)) => is_shared_name(module, object),
        Node::Var(binding) => module.tree()[binding].storage == Storage::Shared,
        Node::Import(_) => true,
        _ => false,
    }
}
