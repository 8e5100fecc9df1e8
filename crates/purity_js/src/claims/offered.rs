//! What other code can call through a module: whatever its exports lead to, and what it hands over while it loads.

use purity_frontend::Entry;
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loading::{ITERATING, Stores, is_one_of, run_while_loading, stores, stores_in_own_object};
use crate::link::{Export, In, Linker, Module, Value};
use crate::listing::{language, symbol_of};
use crate::runtime::Symbol;
use crate::tree::{BindingId, FunctionId, Key, MarkerKind, Node, NodeId, Property, ShapeId};
use crate::wrappers::is_computed_function;

/// How many properties may be picked from one value, one within another.
const MOST_PICKS: usize = 8;

/// A call that other code can make, of something that has no entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Offer {
    pub module: Module,
    pub name: Name,
    pub line: u32,
    pub callee: Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    /// A built-in, or code that cannot be read.
    Foreign(Value),
    /// An export whose value only running its module can tell.
    Property(In<BindingId>, Name),
    /// What a package exports under a name.
    Export(Module, Name),
    /// A closure, and the variable that holds it within so many objects.
    Held { function: In<FunctionId>, holder: In<BindingId>, depth: u8 },
}

/// How a value is being looked at.
#[derive(Clone)]
struct Way {
    /// The export, or the function that is handed the value.
    name: Name,
    line: u32,
    /// It is an argument, so only this module's own functions count.
    is_handed: bool,
    /// The properties that are taken from the value, last first. `None` is any.
    picks: Vec<Option<Name>>,
    holder: Option<(In<BindingId>, u8)>,
}

struct Walk<'a> {
    linker: &'a Linker,
    home: Module,
    /// The lines that `@impure` stands in front of.
    exempt: FxHashSet<u32>,
    pending: Vec<(In<NodeId>, Way)>,
    seen: FxHashSet<(In<NodeId>, Vec<Option<Name>>, bool)>,
    namespaces: FxHashSet<Module>,
    /// For each module: its stores, and the holder of each computed function.
    surveys: FxHashMap<Module, (Stores, FxHashMap<NodeId, BindingId>)>,
    found: Vec<Entry>,
}

pub(crate) fn offered(linker: &Linker) -> Vec<Entry> {
    linker.named.par_iter().flat_map_iter(|&module| in_module(linker, module)).collect()
}

pub(super) fn in_module(linker: &Linker, home: Module) -> Vec<Entry> {
    let tree = home.tree();
    let exempt =
        tree.markers.iter().filter(|it| it.kind == MarkerKind::Impure).map(|it| tree.line_at(it.target)).collect();
    let (pending, seen, namespaces, surveys, found) = Default::default();
    let mut walk = Walk { linker, home, exempt, pending, seen, namespaces, surveys, found };
    walk.exports();
    walk.handed();
    while let Some((node, way)) = walk.pending.pop() {
        walk.visit(node, &way);
    }
    walk.found
}

impl Way {
    fn new(name: Name, line: u32) -> Self {
        Self { name, line, is_handed: false, picks: Vec::new(), holder: None }
    }

    /// The way to a part of the value, unless another part is picked.
    fn within(&self, key: Option<Name>) -> Option<Self> {
        let mut way = self.clone();
        match way.picks.pop() {
            Some(picked) => picked.zip(key).is_none_or(|(picked, key)| picked == key).then_some(way),
            None => Some(Self { holder: way.holder.map(|(holder, depth)| (holder, depth.saturating_add(1))), ..way }),
        }
    }
}

impl Walk<'_> {
    fn exports(&mut self) {
        let (home, tree) = (self.home, self.home.tree());
        self.namespaces.insert(home);
        for name in self.linker.export_names(home).into_iter().filter(|name| !tree.exported_types.contains(name)) {
            let line = tree.exports.get(&name).map_or(1, |&node| tree.line(node));
            if !self.exempt.contains(&line) {
                self.export(self.linker.export(home, false, name), &Way::new(name, line));
            }
        }
        for &star in &tree.stars {
            if let foreign @ (Value::Builtin(_) | Value::Missing(_)) = self.linker.import(home, star) {
                self.value(foreign, &Way::new(Name::new("*"), 1));
            }
        }
        if let Some(whole) = tree.common_exports {
            self.variable(home.at(whole), &Way::new(Name::new("exports"), 1));
        }
        // A component's template can call all that its script declares.
        for function in tree.function_ids().map(|id| home.at(id)).filter(|it| tree.is_component && it.is_top_level()) {
            if let Some(label) = &function.get().label {
                self.function(function, &Way::new(label.name, 1));
            }
        }
    }

    fn handed(&mut self) {
        let (home, tree) = (self.home, self.home.tree());
        let computed = tree.wrapped.iter().filter(|wrapped| is_computed_function(self.linker, home, wrapped));
        let wrapping: FxHashSet<_> = computed.flat_map(|wrapped| wrapped.first.0..=wrapped.value.0).collect();
        for case in tree.node_ids().filter_map(|node| self.linker.added_case(home, node)) {
            let way = Way { is_handed: true, ..Way::new(Name::new("addCase()"), tree.line(case)) };
            self.pending.push((home.at(case), way));
        }
        let loading = run_while_loading(tree);
        for node in tree.node_ids().filter(|&node| loading.contains(&tree.owner(node)) && !wrapping.contains(&node.0)) {
            let (Node::Call { callee, arguments, .. } | Node::New { callee, arguments }) = &tree[node] else {
                continue;
            };
            let keeps = match self.linker.value(home, *callee) {
                Value::Builtin(path) => self.linker.builtins.known(&path).is_some() || path.starts_with("lib:"),
                Value::Function(function) => function.module != home,
                _ => !is_one_of(tree, *callee, &ITERATING) && !stores_in_own_object(tree, *callee),
            };
            let keeps = keeps && !self.exempt.contains(&tree.line(node));
            let name = tree.spelling(*callee).map_or(Name::new("<module>"), |name| format!("{name}()").into());
            let way = Way { is_handed: true, ..Way::new(name, tree.line(node)) };
            self.pending.extend(arguments.iter().filter(|_| keeps).map(|&argument| (home.at(argument), way.clone())));
        }
    }

    fn export(&mut self, export: Export, way: &Way) {
        match export {
            Export::Binding(binding) => self.variable(binding, way),
            Export::Property(whole, name) if whole.module.is_project => {
                self.variable(whole, &Way { picks: [&way.picks[..], &[Some(name)]].concat(), ..way.clone() });
            }
            Export::Property(whole, name) => self.add_call(Callee::Property(whole, name), way),
            Export::Value(value) => self.value(value, way),
        }
    }

    fn value(&mut self, value: Value, way: &Way) {
        match value {
            Value::Module { module, is_namespace } if let Some(&Some(name)) = way.picks.last() => {
                self.export(
                    self.linker.export(module, is_namespace, name),
                    &way.within(None).unwrap_or_else(|| way.clone()),
                );
            }
            Value::Module { module, is_namespace } if self.namespaces.insert(module) => {
                for name in self.linker.export_names(module) {
                    self.export(self.linker.export(module, is_namespace, name), &Way::new(way.name, way.line));
                }
                if let Some(whole) = module.tree().common_exports.filter(|_| module.is_project) {
                    self.variable(module.at(whole), way);
                }
            }
            Value::Builtin(_) if let Some(&Some(name)) = way.picks.last() => {
                self.value(
                    self.linker.member_of_foreign(value, name),
                    &way.within(None).unwrap_or_else(|| way.clone()),
                );
            }
            Value::Builtin(path) if self.linker.builtins.is_function(&path) => {
                self.add_call(Callee::Foreign(value), way);
            }
            Value::Builtin(path) => {
                for function in self.linker.builtins.functions_in(path) {
                    self.add_call(Callee::Foreign(Value::Builtin(function)), way);
                }
            }
            // What a file that was read does not export is a type.
            Value::Missing(origin)
                if origin.split_once('#').is_some_and(|it| self.linker.modules.is_not_found(it.0)) =>
            {
                self.add_call(Callee::Foreign(value), way);
            }
            _ => {}
        }
    }

    fn variable(&mut self, binding: In<BindingId>, way: &Way) {
        let (module, tree) = (binding.module, binding.module.tree());
        let is_holder = way.holder.is_none() && module.is_shared(binding.id);
        let way = Way { holder: if is_holder { Some((binding, 0)) } else { way.holder }, ..way.clone() };
        self.pending.extend(tree.values(binding.id).map(|value| (module.at(value), way.clone())));
        self.stored(module, Err(binding.id), &way);
    }

    fn survey(&mut self, module: Module) -> &(Stores, FxHashMap<NodeId, BindingId>) {
        self.surveys.entry(module).or_insert_with(|| {
            let computed = module.tree().wrapped.iter().filter(|it| is_computed_function(self.linker, module, it));
            (stores(module.tree()), computed.map(|wrapped| (wrapped.value, wrapped.holder)).collect())
        })
    }

    fn stored(&mut self, module: Module, object: Result<NodeId, BindingId>, way: &Way) {
        for store in self.survey(module).0.get(&object).cloned().unwrap_or_default() {
            match module.tree()[store] {
                Node::Assign { target, value, .. } => {
                    self.part(module.at(value), module.tree().named_member(target).map(|it| it.1), way);
                }
                Node::Call { ref arguments, .. } => {
                    arguments.iter().for_each(|&it| self.part(module.at(it), None, way));
                }
                _ => {}
            }
        }
    }

    fn part(&mut self, node: In<NodeId>, key: Option<Name>, way: &Way) {
        self.pending.extend(way.within(key).map(|way| (node, way)));
    }

    fn visit(&mut self, at: In<NodeId>, way: &Way) {
        let (module, tree) = (at.module, at.module.tree());
        let is_exempt = module == self.home && self.exempt.contains(&tree.line(at.id));
        if is_exempt || way.picks.len() > MOST_PICKS || !self.seen.insert((at, way.picks.clone(), way.is_handed)) {
            return;
        }
        if let Some(&holder) = self.survey(module).1.get(&at.id).filter(|_| way.picks.is_empty()) {
            return self.add(Symbol::Wrapped(module.at(holder)), way.name, way.line);
        }
        self.stored(module, Ok(at.id), way);
        let picking = |pick| Way { picks: [&way.picks[..], &[pick]].concat(), ..way.clone() };
        let next = match tree[at.id] {
            Node::Function(function) => return self.function(module.at(function), way),
            Node::Var(binding) => return self.variable(module.at(binding), way),
            Node::Import(_) | Node::Global(_) if !way.is_handed => {
                return self.value(self.linker.value(module, at.id), way);
            }
            Node::Member(object, key) => return self.pending.push((module.at(object), picking(name_of(key)))),
            Node::Elements(list) | Node::Spread(list) => return self.pending.push((module.at(list), picking(None))),
            Node::Array(ref items) => return items.iter().for_each(|&item| self.part(module.at(item), None, way)),
            Node::Object(_, ref properties) => return properties.iter().for_each(|&it| self.property(module, it, way)),
            Node::Call { callee, ref arguments, .. } | Node::New { callee, ref arguments } => {
                return self.result(module.at(callee), arguments, way);
            }
            Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => vec![left, right],
            Node::Assign { value, .. }
            | Node::Typed(value, _)
            | Node::And(_, value)
            | Node::Await(value)
            | Node::Promise(value) => {
                vec![value]
            }
            Node::Block(ref parts) => Vec::from_iter(parts.last().copied()),
            _ => return,
        };
        self.pending.extend(next.into_iter().map(|node| (module.at(node), way.clone())));
    }

    fn property(&mut self, module: Module, property: Property, way: &Way) {
        match property {
            Property::Keyed(key, value) => self.part(module.at(value), name_of(key), way),
            Property::Spread(source) => self.pending.push((module.at(source), way.clone())),
        }
    }

    /// What the project's own functions and the built-ins put into their results.
    fn result(&mut self, In { module, id: callee }: In<NodeId>, arguments: &[NodeId], way: &Way) {
        let tree = module.tree();
        let is_iterating = is_one_of(tree, callee, &ITERATING);
        match self.linker.value(module, callee) {
            Value::Function(function) if function.module.is_project && !way.is_handed => {
                let results = function.get().returns.iter().map(|&result| function.module.at(result));
                self.pending.extend(results.map(|result| (result, way.clone())));
                self.methods(function, function.get().instance, way);
            }
            callee if is_iterating || matches!(callee, Value::Builtin(_)) => {
                for &argument in arguments {
                    match tree.function_at(argument).filter(|_| is_iterating) {
                        Some(step) => tree[step].returns.iter().for_each(|&it| self.part(module.at(it), None, way)),
                        None if is_iterating && self.linker.value(module, argument) != Value::Unknown => {}
                        None => self.pending.push((module.at(argument), way.clone())),
                    }
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, function: In<FunctionId>, way: &Way) {
        let code = function.get();
        if !way.picks.is_empty() || code.label.as_ref().is_some_and(|label| label.is_private) {
            return;
        }
        let own_name = code.label.as_ref().filter(|_| function.module == self.home).map(|label| label.qualified);
        match way.holder {
            // Compilers export a binding as a getter that returns it.
            _ if code.label.is_none()
                && function.module.tree().was_es_module
                && code.parameters.is_empty()
                && code.home.is_some() =>
            {
                return self.pending.extend(code.returns.iter().map(|&it| (function.module.at(it), way.clone())));
            }
            Some((holder, depth)) if !code.captures.is_empty() => {
                self.add_call(Callee::Held { function, holder, depth }, way);
            }
            _ => self.add(symbol_of(self.linker, function), own_name.unwrap_or(way.name), way.line),
        }
        self.methods(function, code.instance, way);
    }

    fn methods(&mut self, class: In<FunctionId>, instance: Option<ShapeId>, way: &Way) {
        let Some(instance) = instance else { return };
        let lineage = self.linker.lineage(class.module.at(instance));
        for shape in lineage.shapes.iter().filter(|shape| shape.module == class.module || shape.module.is_project) {
            let tree = shape.module.tree();
            for (name, member) in shape.get().sorted_members().into_iter().filter(|(_, member)| !member.is_private) {
                for &value in &member.own_values {
                    if let builtin @ Value::Builtin(_) = self.linker.value(shape.module, value) {
                        self.value(builtin, &Way::new(format!("{}.{name}", way.name).into(), way.line));
                    }
                }
                let functions =
                    member.values.iter().chain(&member.own_values).filter_map(|&value| tree.function_at(value));
                let functions = functions.chain(member.getter).chain(member.setter).map(|id| shape.module.at(id));
                for method in functions.filter(|it| it.get().label.as_ref().is_some_and(|label| !label.is_private)) {
                    if way.within(Some(name)).is_some() {
                        self.add(symbol_of(self.linker, method), format!("{}.{name}", way.name).into(), way.line);
                    }
                }
            }
        }
    }

    fn add_call(&mut self, callee: Callee, &Way { name, line, .. }: &Way) {
        self.add(Symbol::Offered(Offer { module: self.home, name, line, callee }), name, line);
    }

    fn add(&mut self, symbol: Symbol, name: Name, line: u32) {
        self.found.push(Entry {
            function: self.linker.name(symbol),
            id: self.home.member(name).to_string(),
            name: name.rsplit('.').next().unwrap_or(&name).to_owned(),
            module: self.home.name,
            language: language(self.home),
            public: true,
            file: Some(self.home.name),
            line,
        });
    }
}

fn name_of(key: Key) -> Option<Name> {
    if let Key::Named(name) | Key::Getter(name) | Key::Setter(name) = key { Some(name) } else { None }
}
