//! The members of classes, prototypes and object literals, gathered from wherever the file defines them.

use purity_ir::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Annotation, Assignment, FunctionId, Key, Node, NodeId, Property, ShapeId, Tree};

/// The methods that leave a prototype as it is, when they are given one.
const ONLY_LOOK_AT_PROTOTYPES: [&str; 8] = [
    "call",
    "create",
    "getOwnPropertyDescriptor",
    "getOwnPropertyNames",
    "getPrototypeOf",
    "isPrototypeOf",
    "keys",
    "setPrototypeOf",
];

pub(crate) struct Shape {
    pub kind: ShapeKind,
    /// The function that makes it.
    pub owner: FunctionId,
    pub members: FxHashMap<Name, Member>,
    /// For instances and statics, the parent class. For a literal, its prototype.
    pub parent: Option<NodeId>,
    /// The parent class as a type, with its arguments.
    pub extends: Option<Annotation>,
    /// The name of the class that an interface in a `.d.ts` file stands for.
    pub declares: Option<Name>,
    /// The interfaces that it implements or extends.
    pub implements: Vec<Annotation>,
    /// The objects that are spread into it.
    pub spreads: Vec<NodeId>,
    /// What it is given under computed keys.
    pub computed: Vec<NodeId>,
    /// The type under any key.
    pub indexed: Option<Annotation>,
    /// Its code copies another object onto `this`, so what a field starts as says nothing of its type.
    pub is_overlaid: bool,
    /// It may have members that are not listed here.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShapeKind {
    Literal,
    Interface,
    /// What `new` makes of this function, and its prototype.
    Instance(FunctionId),
    /// The function's own properties.
    Statics(FunctionId),
}

#[derive(Default)]
pub(crate) struct Member {
    /// What the shape's maker defines it as.
    pub values: SmallVec<[NodeId; 1]>,
    /// What methods assign to it through `this`.
    pub own_values: SmallVec<[NodeId; 1]>,
    /// Some other function assigns it.
    pub is_patched: bool,
    pub is_private: bool,
    /// It is declared as a method, and not as a property that holds a function.
    pub is_method: bool,
    pub getter: Option<FunctionId>,
    pub setter: Option<FunctionId>,
    pub declared: Option<Annotation>,
}

impl Shape {
    pub fn new(kind: ShapeKind, owner: FunctionId) -> Self {
        let members = FxHashMap::default();
        Self {
            kind,
            owner,
            members,
            parent: None,
            extends: None,
            declares: None,
            implements: Vec::new(),
            spreads: Vec::new(),
            computed: Vec::new(),
            indexed: None,
            is_overlaid: false,
            is_open: false,
        }
    }

    pub fn sorted_members(&self) -> Vec<(Name, &Member)> {
        let mut members: Vec<_> = self.members.iter().map(|(name, member)| (*name, member)).collect();
        members.sort_unstable_by_key(|(name, _)| *name);
        members
    }
}

impl Member {
    pub fn is_accessor(&self) -> bool {
        self.getter.or(self.setter).is_some()
    }

    /// Whether its type is written down.
    pub fn is_typed(&self, tree: &Tree) -> bool {
        self.declared.is_some() || self.own_values.iter().any(|&value| matches!(tree[value], Node::Typed(..)))
    }

    /// Its value, if it has only ever one.
    pub fn only_value(&self) -> Option<NodeId> {
        match self.values[..] {
            [value] if !self.is_patched && self.own_values.is_empty() => Some(value),
            _ => None,
        }
    }
}

impl Tree {
    pub fn add_shape(&mut self, kind: ShapeKind, owner: FunctionId) -> ShapeId {
        self.shapes.push(Shape::new(kind, owner));
        ShapeId::new(self.shapes.len() - 1)
    }

    pub fn instance_of(&mut self, function: FunctionId) -> ShapeId {
        if let Some(shape) = self[function].instance {
            return shape;
        }
        let shape = self.add_shape(ShapeKind::Instance(function), self[function].parent.unwrap_or(FunctionId::TOP));
        self[function].home = Some(shape);
        *self[function].instance.insert(shape)
    }

    fn statics_of(&mut self, function: FunctionId) -> ShapeId {
        if let Some(shape) = self[function].statics {
            return shape;
        }
        let shape = self.add_shape(ShapeKind::Statics(function), self[function].parent.unwrap_or(FunctionId::TOP));
        *self[function].statics.insert(shape)
    }

    /// The `F` of `F.prototype`.
    fn prototype_owner(&self, node: NodeId) -> Option<NodeId> {
        self.named_member(self.origin(node)).filter(|(_, name)| &**name == "prototype").map(|(object, _)| object)
    }

    fn shape_at(&mut self, node: NodeId) -> Option<ShapeId> {
        match self[self.origin(node)] {
            Node::Object(shape, _) => Some(shape),
            Node::Function(function) => Some(self.statics_of(function)),
            _ => self.function_at(self.prototype_owner(node)?).map(|function| self.instance_of(function)),
        }
    }

    pub(super) fn collect_members(&mut self) {
        for node in self.node_ids() {
            match &self[node] {
                Node::Object(shape, properties) => self.define_all(*shape, &properties.clone(), node),
                &Node::Assign { target, value, how } => {
                    let Node::Member(object, key) = self[target] else { continue };
                    let shape = self.shape_at(object);
                    if let (None, Key::Named(name), true) = (shape, key, self[value].may_be_function())
                        && !matches!(self[self.origin(object)], Node::This)
                    {
                        self.replaced_methods.insert(name);
                    }
                    if let Key::Getter(name) | Key::Setter(name) = key
                        && (shape.is_none() || &*name == "*")
                    {
                        self.added_accessors.insert(name);
                    }
                    let Some(shape) = shape else { continue };
                    self.define(
                        shape,
                        key,
                        if matches!(how, Assignment::Plain | Assignment::Delete) { value } else { node },
                        node,
                    );
                }
                Node::Call { callee, arguments, .. } => self.collect_from_call(*callee, &arguments.clone(), node),
                Node::Member(_, Key::Named(name)) if &**name == "prototype" => {
                    let mut user = Some(self.owner(node));
                    while let Some(function) = user {
                        self[function].uses_prototypes = true;
                        user = self[function].parent;
                    }
                }
                Node::New { callee, .. } => {
                    if let Some(function) = self.function_at(*callee) {
                        self.instance_of(function);
                    }
                }
                _ => {}
            }
        }
        self.collect_own_values();
    }

    fn define_all(&mut self, shape: ShapeId, properties: &[Property], at: NodeId) {
        for property in properties {
            match *property {
                Property::Keyed(key, value) => self.define(shape, key, value, at),
                Property::Spread(source) => {
                    self[shape].spreads.push(source);
                    self.open_up(shape);
                }
            }
        }
    }

    /// Something with unknown keys is copied in, which may replace what is there.
    fn open_up(&mut self, shape: ShapeId) {
        self[shape].is_open = true;
        if self[shape].kind == ShapeKind::Literal {
            self[shape].members.values_mut().for_each(|member| member.is_patched = true);
        }
    }

    fn define(&mut self, shape: ShapeId, key: Key, value: NodeId, at: NodeId) {
        let is_by_maker = self.owner(at) == self[shape].owner;
        let function = self.function_at(value);
        if let Some(function) = function.filter(|&function| self[function].home.is_none()) {
            self[function].home = Some(shape);
        }
        match (key, self[shape].kind) {
            (Key::Named(name), ShapeKind::Statics(class)) if &*name == "prototype" => self.set_prototype(class, value),
            // Compilers start with `exports.a = exports.b = void 0`.
            (Key::Named(_), _) if is_by_maker && self.is_nullish(value) => {}
            (Key::Named(name), _) => {
                let member = self[shape].members.entry(name).or_default();
                member.values.push(value);
                member.is_patched |= !is_by_maker;
            }
            (Key::Getter(name), _) => self[shape].members.entry(name).or_default().getter = function,
            (Key::Setter(name), _) => self[shape].members.entry(name).or_default().setter = function,
            (Key::Base, ShapeKind::Instance(_)) => self[shape].parent = self.prototype_owner(value),
            (Key::Base, _) => self[shape].parent = Some(value),
            (Key::Computed(_) | Key::Index(_), _) => {
                self[shape].is_open |= matches!(key, Key::Computed(_));
                self[shape].computed.push(value);
            }
        }
    }

    fn is_nullish(&self, node: NodeId) -> bool {
        let assigned = |&node: &NodeId| {
            if let Node::Assign { value, how: Assignment::Plain, .. } = self[node] { Some(value) } else { None }
        };
        std::iter::successors(Some(node), assigned).any(|it| matches!(self[it], Node::Nullish))
    }

    fn set_prototype(&mut self, class: FunctionId, value: NodeId) {
        let instance = self.instance_of(class);
        self[instance].is_open = true;
        match &self[self.origin(value)] {
            Node::Object(literal, properties) => self.adopt(instance, *literal, &properties.clone(), value),
            Node::New { callee, .. } => self[instance].parent = Some(*callee),
            Node::Call { arguments, .. } => {
                self[instance].parent = arguments.first().and_then(|&base| self.prototype_owner(base));
            }
            _ => {}
        }
    }

    /// Moves the methods of an object literal to the shape that they are copied to.
    fn adopt(&mut self, shape: ShapeId, literal: ShapeId, properties: &[Property], at: NodeId) {
        for property in properties {
            let Property::Keyed(_, value) = *property else { continue };
            if let Some(function) = self.function_at(value).filter(|&function| self[function].home == Some(literal)) {
                self[function].home = None;
            }
        }
        self.define_all(shape, properties, at);
    }

    fn collect_from_call(&mut self, callee: NodeId, arguments: &[NodeId], at: NodeId) {
        let &[first, second, ..] = arguments else { return self.expose_prototypes(callee, arguments) };
        if self.named_member(callee).is_some_and(|(_, name)| matches!(&*name, "defineProperty" | "defineProperties")) {
            self.added_accessors.insert(Name::new("*"));
        }
        if self.is_builtin(callee, "Object", "assign") {
            if let Node::This = self[self.origin(first)]
                && let Some(home) = self[self.owner(self.origin(first))].home
            {
                self[home].is_overlaid |= arguments[1..].iter().any(|&it| !matches!(self[it], Node::Object(..)));
            }
            let Some(shape) = self.shape_at(first) else {
                let literals = arguments[1..]
                    .iter()
                    .filter_map(|&it| if let Node::Object(_, all) = &self[it] { Some(all.iter()) } else { None });
                let names = literals.flatten().filter_map(|it| match *it {
                    Property::Keyed(Key::Named(name), value) => self.function_at(value).map(|_| name),
                    _ => None,
                });
                return self.replaced_methods.extend(names.collect::<Vec<_>>());
            };
            for &source in &arguments[1..] {
                match &self[source] {
                    Node::Object(literal, properties) => self.adopt(shape, *literal, &properties.clone(), at),
                    _ => self.open_up(shape),
                }
            }
        } else if self.spelling(callee).is_some_and(|name| name.ends_with("inherits") || name.ends_with("__extends")) {
            if let Some(class) = self.function_at(first) {
                let instance = self.instance_of(class);
                self[instance].parent = Some(second);
                self[instance].is_open = true;
            }
        } else {
            self.expose_prototypes(callee, arguments);
        }
    }

    /// A function that is given a prototype may put anything on it, as a compiled decorator does.
    fn expose_prototypes(&mut self, callee: NodeId, arguments: &[NodeId]) {
        let method = self.named_member(callee).map_or("", |(_, name)| name.as_str());
        if ONLY_LOOK_AT_PROTOTYPES.contains(&method) {
            return;
        }
        for &argument in arguments {
            if let Some(class) = self.prototype_owner(argument).and_then(|class| self.function_at(class)) {
                let instance = self.instance_of(class);
                self[instance].is_open = true;
            }
        }
    }

    /// Finds each `this.name = value`.
    fn collect_own_values(&mut self) {
        for node in self.node_ids() {
            let Node::Assign { target, value, how } = self[node] else { continue };
            let Some((object, name)) = self.named_member(target) else { continue };
            let source = self.origin(object);
            if !matches!(self[source], Node::This) {
                continue;
            }
            let method = self.owner(source);
            let is_capitalised = |name: Name| name.starts_with(char::is_uppercase);
            if self[method].is_plain && self[method].label.as_ref().is_some_and(|label| is_capitalised(label.name)) {
                self.instance_of(method);
            }
            let Some(shape) = self[method].home else { continue };
            let value = if matches!(how, Assignment::Add | Assignment::Arithmetic) { node } else { value };
            self[shape].members.entry(name).or_default().own_values.push(value);
        }
    }
}
