//! Going through the project to fill the index.

use std::cell::LazyCell;
use std::ops::RangeInclusive;

use purity_ir::Name;
use rayon::prelude::*;

use super::{In, Linker, Module, Root, Type, Value};
use crate::tree::{Annotation, BindingId, FunctionId, Key, Node, NodeId, ShapeId, ShapeKind};

enum Fact {
    Subtype(In<ShapeId>, In<ShapeId>),
    /// An object is passed where an interface is asked for.
    Passed(In<ShapeId>, In<ShapeId>),
    /// A built-in, or something that cannot be read, is passed where this interface is asked for.
    PassedForeign(In<ShapeId>),
    Made(In<FunctionId>),
    Extended(Root),
    Patched(Name),
    PatchedMethod(Option<In<ShapeId>>, Name),
    Exposed {
        shape: In<ShapeId>,
        is_at_home: bool,
    },
    Assigned(Name),
    Reclassed(In<ShapeId>),
}

impl Linker {
    pub(super) fn complete_index(&mut self) {
        let facts: Vec<_> = self.project.par_iter().flat_map_iter(|&module| self.survey(module)).collect();
        let (mut passed, mut foreign) = (Vec::new(), Vec::new());
        for fact in facts {
            match fact {
                Fact::Passed(interface, shape) => passed.push((interface, shape)),
                Fact::PassedForeign(interface) => foreign.push(interface),
                Fact::Subtype(parent, child) => self.index.subtypes.entry(parent).or_default().push(child),
                Fact::Made(class) => _ = self.index.made.insert(class),
                Fact::Extended(root) => _ = self.index.extended.insert(root),
                Fact::Patched(path) => _ = self.index.patched.insert(path),
                Fact::PatchedMethod(shape, name) => _ = self.index.patched_methods.insert((shape, name)),
                Fact::Exposed { shape, is_at_home } => {
                    self.index.exposed.insert(shape);
                    self.index.exposed_elsewhere.extend((!is_at_home).then_some(shape));
                }
                Fact::Assigned(name) => _ = self.index.assigned.insert(name),
                Fact::Reclassed(class) => _ = self.index.reclassed.insert(class),
            }
        }
        // An interface that nothing declares to implement stays a condition.
        for (interface, shape) in passed {
            self.index.subtypes.entry(interface).and_modify(|subtypes| subtypes.push(shape));
        }
        foreign.retain(|interface| self.index.subtypes.contains_key(interface));
        self.index.extended_unseen.extend(foreign);
    }

    fn survey(&self, module: Module) -> Vec<Fact> {
        let tree = module.tree();
        let mut facts = Vec::new();
        for (id, shape) in tree.shapes.iter().enumerate() {
            let child = module.at(ShapeId::new(id));
            if shape.parent.is_some() {
                let lineage = self.lineage(child);
                facts.extend(lineage.shapes.windows(2).map(|pair| Fact::Subtype(pair[1], pair[0])));
                facts.push(Fact::Extended(lineage.root));
            }

            shape.implements.iter().for_each(|interface| self.implementation(module.at(interface), child, &mut facts));
        }
        let dead = LazyCell::new(|| self.dead_code(module));
        for node in tree.node_ids() {
            let exposure = |shape: In<ShapeId>| Fact::Exposed { shape, is_at_home: shape.module == module };
            facts.extend(self.exposed(module, node).into_iter().map(exposure));
            facts.extend(copied_names(module, node).into_iter().map(Fact::Assigned));
            facts.extend(self.names_to_store(module, node).into_iter().map(Fact::Assigned));
            facts.extend(self.passed(module, node));
            facts.extend(self.reclassed(module, node).map(Fact::Reclassed));
            let (value, declared) = match &tree[node] {
                Node::New { callee, .. } if tree.owner(node) != FunctionId::TOP => {
                    if let Value::Function(class) = self.value(module, *callee) {
                        facts.push(Fact::Made(class));
                    }
                    continue;
                }
                Node::Typed(value, declared) => (*value, Some(&**declared)),
                Node::Return(value) => (*value, tree[tree.owner(node)].result.as_ref()),
                &Node::Assign { target, value, .. } => {
                    if let Node::Var(binding) = tree[target] {
                        (value, tree[binding].declared.as_ref())
                    } else {
                        let is_live = |fact: &Fact| {
                            !matches!(fact, Fact::Patched(_)) || !dead.iter().any(|range| range.contains(&node))
                        };
                        facts.extend(self.patch(module, target, value).filter(is_live));
                        continue;
                    }
                }
                _ => continue,
            };
            let Some(declared) = declared else { continue };
            let shape = match tree[value] {
                Node::Object(shape, _) => module.at(shape),
                Node::New { .. } if let Type::Shape(shape) = self.type_of(module, value) => shape,
                _ => continue,
            };
            self.implementation(module.at(declared), shape, &mut facts);
        }
        facts
    }

    /// The objects that a call, a default or an assignment puts where an interface is declared.
    fn passed(&self, module: Module, node: NodeId) -> Vec<Fact> {
        let tree = module.tree();
        let places = match tree[node] {
            _ if !module.tree().is_typescript && tree.typedefs.is_empty() => return Vec::new(),
            Node::Call { callee, ref arguments, .. } | Node::New { callee, ref arguments } => {
                let Type::Code(function) = self.type_of(module, callee) else { return Vec::new() };
                let parameters = function.get().parameters.iter().zip(arguments);
                parameters.filter_map(|(&parameter, &value)| Some((function.module.at(parameter?), value))).collect()
            }
            Node::Assign { target, value, .. } if let Node::Var(binding) = tree[target] => {
                vec![(module.at(binding), if let Node::Or(_, default) = tree[value] { default } else { value })]
            }
            _ => Vec::new(),
        };
        let fact = |(place, value): (In<BindingId>, NodeId)| {
            let declared = self.annotated(place.module, place.module.tree()[place.id].declared.as_ref()?);
            let Type::Shape(interface) = declared else { return None };
            if matches!(self.value(module, value), Value::Builtin(_) | Value::Missing(_)) {
                return (interface.get().kind == ShapeKind::Interface).then_some(Fact::PassedForeign(interface));
            }
            let Type::Shape(shape) = self.type_of(module, value) else { return None };
            let is_interface = |shape: In<ShapeId>| shape.get().kind == ShapeKind::Interface;
            (is_interface(interface) && !is_interface(shape)).then_some(Fact::Passed(interface, shape))
        };
        places.into_iter().filter_map(fact).collect()
    }

    /// The class of an object that is given another prototype. A constructor only gives `this` its own.
    fn reclassed(&self, module: Module, node: NodeId) -> Option<In<ShapeId>> {
        let tree = module.tree();
        let object = match tree[node] {
            Node::Call { callee, ref arguments, .. }
                if tree.named_member(callee).is_some_and(|(_, name)| &*name == "setPrototypeOf") =>
            {
                arguments.first().copied()
            }
            Node::Assign { target, .. } if let Node::Member(object, Key::Base) = tree[target] => Some(object),
            _ => None,
        };
        let origin = object.map(|it| tree.origin(it)).filter(|&it| !matches!(tree[it], Node::This | Node::Or(..)))?;
        match self.type_of(module, origin) {
            Type::Shape(shape) if matches!(shape.get().kind, ShapeKind::Instance(_)) => Some(shape),
            _ => None,
        }
    }

    /// The texts that a call gives to a function which stores under computed keys, as in `install(target, 'run', f)`.
    pub(super) fn names_to_store(&self, module: Module, node: NodeId) -> Vec<Name> {
        let tree = module.tree();
        let Node::Call { callee, ref arguments, .. } = tree[node] else { return Vec::new() };
        let items = |argument: &'static NodeId| {
            if let Node::Array(items) = &tree[*argument] { &items[..] } else { std::slice::from_ref(argument) }
        };
        let text = |&item: &NodeId| if let Node::Text(text) = tree[item] { text } else { None };
        let names: Vec<_> = arguments.iter().skip(1).flat_map(items).filter_map(text).collect();
        let stores = |function: In<FunctionId>| {
            let tree = function.module.tree();
            tree.nodes_in(function.id).any(|it| matches!(tree[it], Node::Assign { target, .. } if matches!(tree[target], Node::Member(_, Key::Computed(_)))))
        };
        let is_stored =
            !names.is_empty() && matches!(self.value(module, callee), Value::Function(function) if stores(function));
        if is_stored { names } else { Vec::new() }
    }

    fn exposed(&self, module: Module, node: NodeId) -> Vec<In<ShapeId>> {
        let tree = module.tree();
        let prototype = |&node: &NodeId| {
            let is_spelt_out = tree.named_member(node).is_some_and(|(_, name)| &*name == "prototype");
            if is_spelt_out && let Value::Prototype(shape) = self.value(module, node) { Some(shape) } else { None }
        };
        let class = |&node: &NodeId| match self.value(module, node) {
            Value::Function(class) => Some(class.module.at(class.get().instance?)),
            _ => None,
        };
        match &tree[node] {
            Node::Member(object, Key::Computed(_)) => prototype(object).into_iter().collect(),
            Node::Call { callee, arguments, .. } => {
                let mut found: Vec<_> = arguments.iter().filter_map(prototype).collect();
                let is_mixer =
                    |callee| matches!(self.value(module, callee), Value::Function(it) if it.get().uses_prototypes);
                if tree.owner(node) == FunctionId::TOP && is_mixer(*callee) {
                    let listed = |argument: &'static NodeId| {
                        if let Node::Array(classes) = &tree[*argument] {
                            &classes[..]
                        } else {
                            std::slice::from_ref(argument)
                        }
                    };
                    found.extend(arguments.iter().flat_map(listed).filter_map(class));
                }
                found
            }
            _ => Vec::new(),
        }
    }

    fn implementation(&self, interface: In<&Annotation>, child: In<ShapeId>, facts: &mut Vec<Fact>) {
        if let Type::Shape(parent) = self.annotated(interface.module, interface.id) {
            let is_abstract = |parent: In<ShapeId>| !matches!(parent.get().kind, ShapeKind::Literal);
            facts.extend((parent != child && is_abstract(parent)).then_some(Fact::Subtype(parent, child)));
        }
    }

    /// Polyfills: code that runs only where a standard feature is lacking.
    fn dead_code(&self, module: Module) -> Vec<RangeInclusive<NodeId>> {
        let tree = module.tree();
        let after = |node: NodeId| NodeId(node.0 + 1);
        let dead = |node| match tree[node] {
            Node::If { test, then, otherwise } => {
                Some(if self.truth(module, test)? { after(then)..=otherwise } else { after(test)..=then })
            }
            Node::Or(left, right) => self.truth(module, left)?.then_some(after(left)..=right),
            _ => None,
        };
        tree.node_ids().filter_map(dead).collect()
    }

    fn patch(&self, module: Module, target: NodeId, value: NodeId) -> Option<Fact> {
        let tree = module.tree();
        let (object, name) = match tree[target] {
            Node::Global(name) => return Some(Fact::Patched(name)),
            Node::Member(object, Key::Named(name)) => (object, name),
            Node::Member(_, Key::Computed(key)) if let Value::Text(Some(name)) = self.value(module, key) => {
                return Some(Fact::Assigned(name));
            }
            _ => return None,
        };
        if matches!(tree[tree.origin(object)], Node::This) {
            return None;
        }
        let is_polyfill = matches!(tree[value], Node::Or(first, _) if self.truth(module, first) == Some(true));

        match self.value(module, object) {
            Value::Builtin(_) if is_polyfill => None,
            Value::Builtin(path) if &*path == "globalThis" => Some(Fact::Patched(name)),
            Value::Builtin(path) => Some(Fact::Patched(format!("{path}.{name}").into())),
            Value::Module { module, .. }
                if let Some(super::Export::Value(Value::Builtin(path))) = self.modelled_export(module, name) =>
            {
                Some(Fact::Patched(path))
            }
            Value::Module { module, .. } if module.tree().is_facade => Some(Fact::Patched(module.member(name))),
            Value::Prototype(shape) => (shape.module != module).then_some(Fact::PatchedMethod(Some(shape), name)),
            Value::Unknown
                if tree
                    .named_member(tree.origin(object))
                    .is_some_and(|(class, it)| &*it == "prototype" && tree.function_at(class).is_none()) =>
            {
                Some(Fact::PatchedMethod(None, name))
            }
            _ => tree[value].may_be_function().then_some(Fact::Assigned(name)),
        }
    }
}

/// The names under which a call may put a function on an object, as `Object.assign` and `Reflect.set` do.
fn copied_names(module: Module, node: NodeId) -> Vec<Name> {
    let tree = module.tree();
    let (Node::Call { callee, arguments, .. } | Node::New { callee, arguments }) = &tree[node] else {
        return Vec::new();
    };
    if let (true, &[_, key, _]) = (
        tree.is_builtin(*callee, "Reflect", "set") || tree.is_builtin(*callee, "Reflect", "defineProperty"),
        &arguments[..],
    ) && let Node::Text(name) = tree[key]
    {
        return Vec::from_iter(name);
    }
    let literals = arguments
        .iter()
        .filter_map(|&it| if let Node::Object(shape, _) = tree[tree.origin(it)] { Some(shape) } else { None });
    let members = literals.flat_map(|shape| tree[shape].sorted_members());
    members
        .filter(|(_, member)| member.values.iter().any(|&it| tree[it].may_be_function()))
        .map(|(name, _)| name)
        .collect()
}
