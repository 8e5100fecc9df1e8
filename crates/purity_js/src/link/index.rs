//! Facts about the project as a whole: who extends what, and what gets patched.

use std::ops::RangeInclusive;

use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{In, Linker, Module, Root, Type, Value};
use crate::tree::{Annotation, BindingId, FunctionId, Key, Node, NodeId, Shape, ShapeId, ShapeKind, Storage};

#[derive(Default)]
pub(crate) struct Index {
    /// Classes by name. Comments often mention one without importing it.
    classes: FxHashMap<Name, Vec<In<ShapeId>>>,
    /// What scripts declare at their top level, where other scripts can see it.
    script_globals: FxHashMap<Name, Option<In<BindingId>>>,
    /// What directly extends or implements each shape.
    subtypes: FxHashMap<In<ShapeId>, Vec<In<ShapeId>>>,
    /// The built-in classes that the project extends.
    pub extended: FxHashSet<Root>,
    /// Paths of built-ins, and names of globals, that the project assigns.
    pub patched: FxHashSet<Name>,
    /// Methods that another file than their class's assigns.
    pub patched_methods: FxHashSet<(In<ShapeId>, Name)>,
    /// Classes whose prototypes some code goes through, as mixins do.
    pub exposed: FxHashSet<In<ShapeId>>,
    /// Those of them that another file goes through.
    pub exposed_elsewhere: FxHashSet<In<ShapeId>>,
    /// Properties that are given a function on some object or other.
    pub assigned: FxHashSet<Name>,
    /// Some object says how it is turned into a number, so any arithmetic may call that.
    pub has_conversions: bool,
    /// The [`crate::tree::Tree::loose_accessors`] of all files.
    pub loose_accessors: FxHashSet<Name>,
}

enum Fact {
    Subtype(In<ShapeId>, In<ShapeId>),
    /// An object is passed where an interface is asked for.
    Passed(In<ShapeId>, In<ShapeId>),
    Extended(Root),
    Patched(Name),
    PatchedMethod(In<ShapeId>, Name),
    Exposed {
        shape: In<ShapeId>,
        is_at_home: bool,
    },
    Assigned(Name),
}

impl Index {
    /// The part that the rest is worked out with.
    pub fn of_names(project: &[Module]) -> Self {
        let (mut index, conversions) = (Self::default(), ["valueOf", "@@toPrimitive"].map(Name::new));
        for &module in project {
            let tree = module.tree();
            for function in &tree.functions {
                let (Some(shape), Some(label)) = (function.instance, &function.label) else { continue };
                let path = label.qualified.strip_suffix(".constructor").unwrap_or(&label.qualified);
                index.classes.entry(path.rsplit('.').next().unwrap_or(path).into()).or_default().push(module.at(shape));
            }
            let converts = |shape: &Shape| conversions.iter().any(|name| shape.members.contains_key(name));
            index.loose_accessors.extend(&tree.loose_accessors);
            index.has_conversions |= tree.shapes.iter().any(converts);
            for (id, binding) in tree.bindings.iter().enumerate().filter(|_| tree.is_script()) {
                let Some(name) = binding.name.filter(|_| binding.storage == Storage::Shared) else { continue };
                let only = Some(module.at(BindingId::new(id)));
                index.script_globals.entry(name).and_modify(|ambiguous| *ambiguous = None).or_insert(only);
            }
        }
        index
    }

    pub fn script_global(&self, name: Name) -> Option<In<BindingId>> {
        *self.script_globals.get(&name)?
    }

    /// The class of this name that lies closest to a module.
    pub fn nearest_class(&self, name: Name, from: Module) -> Option<In<ShapeId>> {
        let shared =
            |class: &In<ShapeId>| class.module.name.bytes().zip(from.name.bytes()).take_while(|(a, b)| a == b).count();
        self.classes.get(&name).filter(|_| from.is_project)?.iter().copied().max_by_key(shared)
    }

    /// Everything in the project that extends or implements a shape, however indirectly.
    pub fn descendants(&self, shape: In<ShapeId>) -> Vec<In<ShapeId>> {
        let (mut found, mut seen, mut next) = (vec![shape], FxHashSet::from_iter([shape]), 0);
        while let Some(parent) = found.get(next) {
            let children = self.subtypes.get(parent).into_iter().flatten();
            found.extend(children.filter(|&&child| seen.insert(child)));
            next += 1;
        }
        found.split_off(1)
    }
}

impl Linker {
    pub(super) fn complete_index(&mut self) {
        let facts: Vec<_> = self.project.par_iter().flat_map_iter(|&module| self.survey(module)).collect();
        let mut passed = Vec::new();
        for fact in facts {
            match fact {
                Fact::Passed(interface, shape) => passed.push((interface, shape)),
                Fact::Subtype(parent, child) => self.index.subtypes.entry(parent).or_default().push(child),
                Fact::Extended(root) => _ = self.index.extended.insert(root),
                Fact::Patched(path) => _ = self.index.patched.insert(path),
                Fact::PatchedMethod(shape, name) => _ = self.index.patched_methods.insert((shape, name)),
                Fact::Exposed { shape, is_at_home } => {
                    self.index.exposed.insert(shape);
                    self.index.exposed_elsewhere.extend((!is_at_home).then_some(shape));
                }
                Fact::Assigned(name) => _ = self.index.assigned.insert(name),
            }
        }
        // An interface that nothing declares to implement stays a condition.
        for (interface, shape) in passed {
            self.index.subtypes.entry(interface).and_modify(|subtypes| subtypes.push(shape));
        }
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
        let dead = self.dead_code(module);
        for node in tree.node_ids() {
            let exposure = |shape: In<ShapeId>| Fact::Exposed { shape, is_at_home: shape.module == module };
            facts.extend(self.exposed(module, node).into_iter().map(exposure));
            facts.extend(copied_names(module, node).map(Fact::Assigned));
            facts.extend(self.passed(module, node));
            let (value, declared) = match &tree[node] {
                Node::Typed(value, declared) => (*value, Some(&**declared)),
                Node::Return(value) => (*value, tree[tree.owner(node)].result.as_ref()),
                &Node::Assign { target, value, .. } => match tree[target] {
                    Node::Var(binding) => (value, tree[binding].declared.as_ref()),
                    _ if dead.iter().any(|range| range.contains(&node)) => continue,
                    _ => {
                        facts.extend(self.patch(module, target, value));
                        continue;
                    }
                },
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
            _ if !module.is_typescript && tree.typedefs.is_empty() => return Vec::new(),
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
            let Type::Shape(shape) = self.type_of(module, value) else { return None };
            let is_interface = |shape: In<ShapeId>| shape.get().kind == ShapeKind::Interface;
            (is_interface(interface) && !is_interface(shape)).then_some(Fact::Passed(interface, shape))
        };
        places.into_iter().filter_map(fact).collect()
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

    /// Polyfills: top-level code that runs only where a standard feature is lacking.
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
        tree.node_ids().filter(|&node| tree.owner(node) == FunctionId::TOP).filter_map(dead).collect()
    }

    fn patch(&self, module: Module, target: NodeId, value: NodeId) -> Option<Fact> {
        let tree = module.tree();
        let (object, name) = match tree[target] {
            Node::Global(name) => return Some(Fact::Patched(name)),
            Node::Member(object, Key::Named(name)) => (object, name),
            _ => return None,
        };
        if matches!(tree[tree.origin(object)], Node::This) {
            return None;
        }
        let is_polyfill = matches!(tree[value], Node::Or(first, _) if self.truth(module, first) == Some(true));
        let may_be_function = matches!(
            tree[value],
            Node::Function(_) | Node::Var(_) | Node::Call { .. } | Node::Member(..) | Node::Assign { .. }
        );
        match self.value(module, object) {
            Value::Builtin(_) if is_polyfill => None,
            Value::Builtin(path) if &*path == "globalThis" => Some(Fact::Patched(name)),
            Value::Builtin(path) => Some(Fact::Patched(format!("{path}.{name}").into())),
            Value::Module { module, .. } if module.tree().is_facade => Some(Fact::Patched(module.member(name))),
            Value::Prototype(shape) => (shape.module != module).then_some(Fact::PatchedMethod(shape, name)),
            _ => may_be_function.then_some(Fact::Assigned(name)),
        }
    }
}

/// The keys of the literals in `Object.assign(target, { ... })`.
fn copied_names(module: Module, node: NodeId) -> impl Iterator<Item = Name> {
    let tree = module.tree();
    let sources = match &tree[node] {
        Node::Call { callee, arguments, .. } if tree.is_builtin(*callee, "Object", "assign") => {
            arguments.get(1..).unwrap_or_default()
        }
        _ => &[],
    };
    let literals =
        sources.iter().filter_map(|&source| if let Node::Object(shape, _) = tree[source] { Some(shape) } else { None });
    literals.flat_map(|shape| tree[shape].sorted_members()).map(|(name, _)| name)
}
