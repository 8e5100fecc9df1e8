//! The functions that are written where Redux Toolkit takes a reducer, and so get a draft of their state.

use purity_ir::Name;

use super::{In, Linker, Module, Type, Value};
use crate::tree::{FunctionId, Key, Node, NodeId, Property, Tree};

/// Where a value is written in a call that makes a reducer.
struct Position {
    is_slice: bool,
    /// The keys of the literals around it, from the inside out.
    keys: Vec<Option<&'static str>>,
    initial_state: Option<NodeId>,
}

impl Linker {
    /// The type of a reducer's state.
    pub fn drafted_state(&self, function: In<FunctionId>) -> Option<Type> {
        let (module, node) = (function.module, function.get().node?);
        let is_case = |it: &Position| match it.keys[..] {
            [_, Some("reducers" | "extraReducers")] | [Some("reducer"), _, Some("reducers")] => it.is_slice,
            [_] => !it.is_slice,
            _ => false,
        };
        let added = || self.adding_case(module, *module.tree().contexts.get(&node)?).filter(|it| it.0 == node);
        let position = self.position(module, node).filter(is_case).or_else(|| Some(added()?.1))?;
        let declared = function.get().typed_parameters.first().map(|&state| self.type_of(module, state));
        let inferred = || position.initial_state.map_or(Type::Unknown, |initial| self.type_of(module, initial));
        Some(declared.filter(|ty| *ty != Type::Unknown).unwrap_or_else(inferred))
    }

    /// The reducer in a call such as `builder.addCase(action, reducer)`.
    pub fn added_case(&self, module: Module, call: NodeId) -> Option<NodeId> {
        Some(self.adding_case(module, call)?.0)
    }

    /// Likewise, with the position of the function that is given the builder.
    fn adding_case(&self, module: Module, call: NodeId) -> Option<(NodeId, Position)> {
        let tree = module.tree();
        let Node::Call { callee, ref arguments, .. } = tree[call] else { return None };
        tree.named_member(callee).filter(|(_, name)| matches!(&**name, "addCase" | "addMatcher" | "addDefaultCase"))?;
        let position = self.position(module, tree[tree.owner(call)].node?)?;
        let is_builder =
            if position.is_slice { position.keys == [Some("extraReducers")] } else { position.keys.is_empty() };
        is_builder.then_some((*arguments.last()?, position))
    }

    fn position(&self, module: Module, mut inner: NodeId) -> Option<Position> {
        let (tree, mut keys) = (module.tree(), Vec::new());
        while let Node::Object(_, properties) = &tree[*tree.contexts.get(&inner)?] {
            keys.push(key_of(properties, inner)?.name().map(Name::as_str));
            inner = tree.contexts[&inner];
        }
        let Node::Call { callee, ref arguments, .. } = tree[tree.contexts[&inner]] else { return None };
        let Value::Builtin(path) = self.value(module, callee) else { return None };
        match (&*path, &arguments[..]) {
            ("lib:redux-toolkit.createSlice", &[options]) => {
                Some(Position { is_slice: true, keys, initial_state: literal_member(tree, options, "initialState") })
            }
            ("lib:redux-toolkit.createReducer", &[initial, cases, ..]) if cases == inner => {
                Some(Position { is_slice: false, keys, initial_state: Some(initial) })
            }
            _ => None,
        }
    }
}

fn key_of(properties: &[Property], value: NodeId) -> Option<Key> {
    properties.iter().find_map(|property| match *property {
        Property::Keyed(key, it) if it == value => Some(key),
        _ => None,
    })
}

fn literal_member(tree: &Tree, literal: NodeId, name: &str) -> Option<NodeId> {
    let Node::Object(shape, _) = tree[literal] else { return None };
    tree[shape].members.get(&Name::new(name))?.only_value()
}
