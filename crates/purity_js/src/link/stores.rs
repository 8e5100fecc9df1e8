//! Where the project's code puts values: in properties, in collections and in arguments.

use std::sync::Arc;

use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Export, In, Linker, Module, Type, Value};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId, Property, Tree};

/// The methods that put their arguments in a collection.
const ADDERS: [&str; 5] = ["add", "push", "set", "splice", "unshift"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Property(Name),
    /// Those of all names together.
    EveryProperty,
    /// A property whose name is computed.
    AnyProperty,
    /// An item of the collection in a property of this name.
    ItemOfProperty(Name),
    ItemOfVariable(In<BindingId>),
    /// An item of whatever collection the object is.
    Item,
    /// Each property of the value is copied to the object.
    Overlay,
    /// The value is a call of this function.
    CallOf(In<FunctionId>),
    /// The value is a call of some method of this name.
    CallOfMethod(Name),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Store {
    pub module: Module,
    /// What has the property or the method.
    pub object: NodeId,
    pub value: NodeId,
}

#[derive(Default)]
pub(super) struct Stores(FxHashMap<Place, Vec<Store>>);

impl Stores {
    pub fn at(&self, place: Place) -> &[Store] {
        self.0.get(&place).map_or(&[], Vec::as_slice)
    }
}

impl Linker {
    pub(super) fn stores(&self) -> Arc<Stores> {
        self.memos.stores.get((), || {
            let all: Vec<_> = self.project.par_iter().map(|&module| self.stores_in(module)).collect();
            let mut stores = Stores::default();
            for (place, store) in all.into_iter().flatten() {
                stores.0.entry(place).or_default().push(store);
            }
            Arc::new(stores)
        })
    }

    fn stores_in(&self, module: Module) -> Vec<(Place, Store)> {
        let (tree, mut found) = (module.tree(), Vec::new());
        let mut add = |place, object, value| found.push((place, Store { module, object, value }));
        let named = |name| [Place::Property(name), Place::EveryProperty].into_iter();
        let named_place = |collection| match tree[collection] {
            Node::Member(from, Key::Named(name))
                if let Value::Module { module: other, is_namespace } = self.project_value(module, from)
                    && let Export::Binding(binding) = self.export(other, is_namespace, name) =>
            {
                Some((Place::ItemOfVariable(binding), collection))
            }
            Node::Member(object, Key::Named(name)) => Some((Place::ItemOfProperty(name), object)),
            Node::Var(binding) => Some((Place::ItemOfVariable(module.at(binding)), collection)),
            _ => None,
        };
        let items_of = |collection| named_place(collection).into_iter().chain([(Place::Item, collection)]);
        for node in tree.node_ids() {
            for (base, overlay) in overlays(tree, node) {
                match &tree[overlay] {
                    Node::Object(_, properties) => {
                        for property in properties {
                            match *property {
                                Property::Keyed(Key::Named(name), value) if overlay == node => {
                                    add(Place::Property(name), base, value);
                                }
                                Property::Keyed(Key::Named(name), value) => {
                                    named(name).for_each(|it| add(it, base, value));
                                }
                                Property::Keyed(Key::Computed(_), value) if overlay != node => {
                                    add(Place::AnyProperty, base, value);
                                }
                                Property::Spread(more) if overlay != node => add(Place::Overlay, base, more),
                                _ => {}
                            }
                        }
                    }
                    _ => add(Place::Overlay, base, overlay),
                }
            }
            if let Some([object, key, value]) = computed_store(tree, node)
                && self.type_of(module, key) != Type::Number
                && !matches!(self.type_of(module, value), Type::Number | Type::Text)
            {
                let (place, value) = computed(tree, key, value);
                add(place, object, value);
            }
            match tree[node] {
                Node::Assign { target, value, .. } if let Node::Member(object, key) = tree[target] => match key {
                    Key::Named(name) => named(name).for_each(|it| add(it, object, value)),
                    _ => items_of(object).for_each(|(place, owner)| add(place, owner, value)),
                },
                Node::Call { callee, ref arguments, .. } | Node::New { callee, ref arguments }
                    if !arguments.is_empty() =>
                {
                    match (self.project_value(module, callee), tree.named_member(callee)) {
                        (set, _)
                            if set.is_builtin("Reflect.set")
                                && let [object, key, value] = arguments[..] =>
                        {
                            match tree[key] {
                                Node::Text(Some(name)) => named(name).for_each(|it| add(it, object, value)),
                                _ => items_of(object).for_each(|(place, owner)| add(place, owner, value)),
                            }
                        }
                        (Value::Function(function), _) => {
                            add(Place::CallOf(function), callee, node);
                            for name in self.names_to_store(module, node) {
                                arguments[1..]
                                    .iter()
                                    .for_each(|&value| add(Place::Property(name), arguments[0], value));
                            }
                        }
                        (_, Some((object, name))) => {
                            add(Place::CallOfMethod(name), object, node);
                            for (place, owner) in items_of(object).filter(|_| ADDERS.contains(&&*name)) {
                                arguments.iter().for_each(|&item| add(place, owner, item));
                            }
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// Like `value`, but no package is read for it.
    fn project_value(&self, module: Module, node: NodeId) -> Value {
        let tree = module.tree();
        let mut root = node;
        while let Some((object, _)) = tree.named_member(root) {
            root = object;
        }
        match tree[root] {
            Node::Import(import) if !self.is_import_of_project(module.at(import)) => Value::Unknown,
            _ => self.value(module, node),
        }
    }
}

/// What `object[key] = value` does to the object's named properties.
fn computed(tree: &Tree, key: NodeId, value: NodeId) -> (Place, NodeId) {
    let is_key = |other: NodeId| matches!(tree[key], Node::Var(binding) if tree.is_var(other, binding));
    match tree[tree.origin(value)] {
        Node::Member(source, Key::Computed(other)) if is_key(other) => (Place::Overlay, source),
        _ => (Place::AnyProperty, value),
    }
}

/// The object, the key and the value, if a node stores under a key that is not written out.
fn computed_store(tree: &Tree, node: NodeId) -> Option<[NodeId; 3]> {
    let (object, key, value) = match &tree[node] {
        &Node::Assign { target, value, .. } if let Node::Member(object, Key::Computed(key)) = tree[target] => {
            (object, key, value)
        }
        Node::Call { callee, arguments, .. } if let [object, key, value] = arguments[..] => {
            match &tree[tree.origin(value)] {
                _ if tree.is_builtin(*callee, "Reflect", "set") => (object, key, value),
                Node::Object(_, descriptor)
                    if ["Object", "Reflect"].iter().any(|it| tree.is_builtin(*callee, it, "defineProperty")) =>
                {
                    let held = |it: &Property| {
                        if let Property::Keyed(Key::Named(name), value) = *it {
                            (&*name == "value").then_some(value)
                        } else {
                            None
                        }
                    };
                    (object, key, descriptor.iter().find_map(held)?)
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    (!matches!(tree[key], Node::Text(Some(_)))).then_some([object, key, value])
}

/// Each object that a node copies or inherits from, with what it puts on top.
fn overlays(tree: &Tree, node: NodeId) -> Vec<(NodeId, NodeId)> {
    match &tree[node] {
        Node::Object(_, properties) => {
            let base = |it: &Property| {
                if let Property::Spread(base) | Property::Keyed(Key::Base, base) = *it {
                    Some((base, node))
                } else {
                    None
                }
            };
            properties.iter().filter_map(base).collect()
        }
        Node::Call { callee, arguments, .. }
            if tree.is_builtin(*callee, "Object", "assign") && arguments.len() < 20 =>
        {
            let onto = |(at, &overlay): (usize, &NodeId)| arguments[..at].iter().map(move |&base| (base, overlay));
            arguments.iter().enumerate().flat_map(onto).collect()
        }
        Node::Call { callee, arguments, .. }
            if tree.is_builtin(*callee, "Object", "setPrototypeOf")
                && let [heir, base] = arguments[..] =>
        {
            vec![(base, heir)]
        }
        _ => Vec::new(),
    }
}
