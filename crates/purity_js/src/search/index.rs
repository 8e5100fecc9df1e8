//! What each function of some modules mentions.

use std::hash::Hash;

use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::link::{Export, In, Linker, Module, Value};
use crate::runtime::{Glue, Symbol};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId, ShapeId, ShapeKind, Storage};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Variable(In<BindingId>),
    /// A call of it, or `new`.
    Function(In<FunctionId>),
    /// Its namespace object.
    Namespace(Module),
    Property(Name),
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Node(In<NodeId>),
    Glue(Glue),
}

/// A class, and the name under which it has a function.
pub(super) type Method = (In<ShapeId>, Name);

#[derive(Default)]
pub(super) struct Index {
    pub modules: FxHashSet<Module>,
    places: FxHashMap<Topic, Vec<Place>>,
    /// The classes that have each function for a method, a getter or a setter.
    methods: FxHashMap<In<FunctionId>, Vec<Method>>,
    /// The classes that directly extend each.
    heirs: FxHashMap<In<ShapeId>, Vec<In<ShapeId>>>,
}

#[derive(Default)]
struct Survey {
    places: Vec<(Topic, Place)>,
    methods: Vec<(In<FunctionId>, Method)>,
    heirs: Vec<(In<ShapeId>, In<ShapeId>)>,
}

impl Index {
    pub fn new(linker: &Linker, modules: &[Module]) -> Self {
        let mut index = Self { modules: modules.iter().copied().collect(), ..Self::default() };
        for survey in modules.par_iter().map(|&module| Survey::new(linker, module)).collect::<Vec<_>>() {
            gather(&mut index.places, survey.places);
            gather(&mut index.methods, survey.methods);
            gather(&mut index.heirs, survey.heirs);
        }
        index
    }

    pub fn places(&self, topic: Topic) -> &[Place] {
        self.places.get(&topic).map_or(&[], Vec::as_slice)
    }

    pub fn methods(&self, function: In<FunctionId>) -> &[Method] {
        self.methods.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn heirs(&self, class: In<ShapeId>) -> &[In<ShapeId>] {
        self.heirs.get(&class).map_or(&[], Vec::as_slice)
    }
}

fn gather<K: Hash + Eq, V>(all: &mut FxHashMap<K, Vec<V>>, more: Vec<(K, V)>) {
    for (key, value) in more {
        all.entry(key).or_default().push(value);
    }
}

impl Survey {
    fn new(linker: &Linker, module: Module) -> Self {
        let (mut survey, tree) = (Self::default(), module.tree());
        // A namespace that is only named, or asked for one export, goes nowhere.
        let mut stays = vec![false; tree.nodes.len()];
        for node in &tree.nodes {
            match *node {
                Node::Member(object, Key::Named(_)) => stays[object.index()] = true,
                Node::Assign { target, value, .. } if matches!(tree[target], Node::Var(_)) => {
                    (stays[target.index()], stays[value.index()]) = (true, true);
                }
                _ => {}
            }
        }
        let mut opened = FxHashSet::default();
        for node in tree.node_ids() {
            survey.note(linker, module.at(node), &mut opened);
            if matches!(tree[node], Node::Import(_) | Node::Var(_) | Node::Member(..))
                && !stays[node.index()]
                && let Value::Module { module, .. } = linker.value(module, node)
            {
                survey.open(linker, module, &mut opened);
            }
        }
        (0..tree.shapes.len()).for_each(|shape| survey.note_class(linker, module.at(ShapeId::new(shape))));
        survey
    }

    fn note(&mut self, linker: &Linker, at: In<NodeId>, opened: &mut FxHashSet<Module>) {
        let (module, tree, place) = (at.module, at.module.tree(), Place::Node(at));
        match tree[at.id] {
            Node::Var(binding) if tree[binding].storage == Storage::Shared => {
                self.note_export(linker, Export::Binding(module.at(binding)), place);
            }
            Node::Global(name) => {
                self.places.extend(linker.index.script_global(name).map(|it| (Topic::Variable(it), place)));
            }
            Node::Import(import) => self.note_export(linker, Export::Value(linker.import(module, import)), place),
            Node::ComputedImport(folder, is_namespace) => {
                for module in linker.modules_below(module, folder) {
                    self.note_export(linker, Export::Value(Value::Module { module, is_namespace }), place);
                    self.open(linker, module, opened);
                }
            }
            Node::Member(_, Key::Base) => self.places.push((Topic::Property(Name::new("constructor")), place)),
            Node::Call { callee, .. }
                if tree.named_member(callee).is_some_and(|(_, name)| &*name == "getPrototypeOf") =>
            {
                self.places.push((Topic::Property(Name::new("constructor")), place));
            }
            Node::Member(object, key) => {
                let name = match key {
                    Key::Named(name) => name,
                    Key::Computed(key) if let Value::Text(Some(name)) = linker.value(module, key) => name,
                    _ => return,
                };
                self.places.push((Topic::Property(name), place));
                if let Value::Module { module, is_namespace } = linker.value(module, object) {
                    self.note_export(linker, linker.export(module, is_namespace, name), place);
                }
            }
            Node::Call { callee, .. } | Node::New { callee, .. } => {
                let applied = tree.named_member(callee).filter(|(_, name)| matches!(&**name, "call" | "apply"));
                for callee in applied.map(|(function, _)| function).into_iter().chain([callee]) {
                    if let Value::Function(function) = linker.value(module, callee) {
                        self.places.push((Topic::Function(function), place));
                    }
                }
            }
            _ => {}
        }
    }

    fn note_export(&mut self, linker: &Linker, export: Export, place: Place) {
        match export {
            Export::Binding(binding) if let Some(aliased) = linker.aliased(binding) => {
                self.note_export(linker, aliased, place);
            }
            Export::Binding(binding) | Export::Property(binding, _) => {
                self.places.push((Topic::Variable(binding), place));
            }
            Export::Value(Value::Module { module, .. }) => {
                self.places.push((Topic::Namespace(module), place));
                self.places
                    .extend(module.tree().common_exports.map(|whole| (Topic::Variable(module.at(whole)), place)));
            }
            Export::Value(_) => {}
        }
    }

    /// Notes that any export of a module may be loaded from its namespace object.
    fn open(&mut self, linker: &Linker, module: Module, opened: &mut FxHashSet<Module>) {
        let mut unopened = vec![module];
        while let Some(module) = unopened.pop() {
            let names =
                opened.insert(module).then(|| [linker.export_names(module), vec![Name::new("default")]].concat());
            for name in names.into_iter().flatten() {
                let export = linker.export(module, true, name);
                for glue in [Glue::Export(module, Some(name)), Glue::Export(module, None)] {
                    self.note_export(linker, export, Place::Glue(glue));
                }
                if let Export::Value(Value::Module { module, .. }) = export {
                    unopened.push(module);
                }
            }
        }
    }

    fn note_class(&mut self, linker: &Linker, class: In<ShapeId>) {
        if !matches!(class.get().kind, ShapeKind::Instance(_)) {
            return;
        }
        self.heirs.extend(linker.lineage(class).shapes.get(1).map(|&parent| (parent, class)));
        for (name, member) in class.get().sorted_members() {
            let values = member.values.iter().chain(&member.own_values).map(|&value| linker.value(class.module, value));
            let methods =
                values.filter_map(|value| if let Value::Function(function) = value { Some(function) } else { None });
            let accessors = member.getter.into_iter().chain(member.setter).map(|function| class.module.at(function));
            self.methods.extend(methods.chain(accessors).map(|function| (function, (class, name))));
        }
    }
}

fn is_part(linker: &Linker, In { module, id }: In<NodeId>) -> bool {
    module
        .tree()
        .wrapped
        .iter()
        .any(|wrapped| wrapped.value == id && crate::wrappers::is_computed_function(linker, module, wrapped))
}

impl Place {
    /// The bodies that it may be lowered into.
    pub fn bodies(self, linker: &Linker) -> impl Iterator<Item = Symbol> {
        let (first, second) = match self {
            Self::Glue(glue) => (Symbol::Glue(glue), None),
            Self::Node(In { module, id }) => {
                let owner = module.at(module.tree().owner(id));
                let part = (owner.id == FunctionId::TOP)
                    .then(|| module.part_with(id))
                    .flatten()
                    .filter(|&value| is_part(linker, module.at(value)));
                let original = crate::runtime::is_described(linker, owner).then_some(Symbol::Original(owner));
                (Symbol::Function(owner), part.map(|value| Symbol::PartInitialiser(module.at(value))).or(original))
            }
        };
        std::iter::once(first).chain(second)
    }
}
