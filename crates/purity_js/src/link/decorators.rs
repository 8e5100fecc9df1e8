//! Telling the decorators that only take notes from those that may change what they are put on.
//!
//! Most only record a route or a column. Following each through its framework would cost more than all the rest, and
//! would lose the class in the framework's tables. Any that is not seen to be of that kind is followed.

use std::sync::Arc;

use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exports::common_member;
use super::{Export, In, Linker, Module, Type, Value};
use crate::tree::{BindingId, Decorator, FunctionId, Key, Node, NodeId, Property, ShapeId, ShapeKind, Slot};

/// How many nodes are looked at for one decorator.
const FUEL: u32 = 60_000;
/// The methods with which a table takes an object, or is asked about one.
const TABLES_METHODS: [&str; 8] = ["add", "delete", "get", "has", "includes", "indexOf", "push", "set"];
/// The built-ins that change their first argument, or call it.
const CHANGERS: [&str; 7] =
    ["assign", "defineProperties", "defineProperty", "deleteProperty", "set", "setPrototypeOf", "apply"];

impl Linker {
    /// The decorators of a class that may change it.
    pub fn altering(&self, class: In<FunctionId>) -> Arc<[&'static Decorator]> {
        self.memos.altering.get(class, || {
            class
                .get()
                .decorators
                .iter()
                .filter(|it| Inspection::new(self).only_notes(class.module.at(it.value)).is_none())
                .collect()
        })
    }

    fn altering_shape(&self, shape: In<ShapeId>) -> Option<(In<FunctionId>, Arc<[&'static Decorator]>)> {
        let (ShapeKind::Instance(class) | ShapeKind::Statics(class)) = shape.get().kind else { return None };
        let class = shape.module.at(class);
        (!class.get().decorators.is_empty()).then(|| (class, self.altering(class)))
    }

    pub fn is_altered(&self, shape: In<ShapeId>) -> bool {
        self.altering_shape(shape).is_some_and(|(_, all)| !all.is_empty())
    }

    /// Whether a decorator of the whole class may change any of its members.
    pub fn is_replaced(&self, shape: In<ShapeId>) -> bool {
        self.altering_shape(shape).is_some_and(|(_, all)| all.iter().any(|it| it.member.is_none()))
    }

    /// The class and the slot of a field that a decorator may have made an accessor.
    pub fn decorated_field(&self, shape: In<ShapeId>, name: Name) -> Option<(In<FunctionId>, Slot)> {
        let slot = Slot { key: Key::Named(name), is_static: matches!(shape.get().kind, ShapeKind::Statics(_)) };
        let (ShapeKind::Instance(class) | ShapeKind::Statics(class)) = shape.get().kind else { return None };
        let (class, tree) = (shape.module.at(class), shape.module.tree());
        let is_on_it = |decorator: &Decorator| decorator.member == Some(slot) && slot != Slot::constructor();
        let is_method = || {
            shape
                .get()
                .members
                .get(&name)
                .is_some_and(|it| it.values.iter().any(|&value| tree.function_at(value).is_some()))
        };
        (class.get().decorators.iter().any(is_on_it)
            && !is_method()
            && self.altering(class).iter().any(|it| is_on_it(it)))
        .then_some((class, slot))
    }
}

/// What a value has to do with the thing that is decorated.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    #[default]
    None,
    /// A record that mentions it, or the decorator's context.
    Note,
    /// The class, its prototype, the member or its descriptor.
    Subject,
}

/// Each method gives `None` where the decorator may change something, or cannot be followed.
struct Inspection<'a> {
    linker: &'a Linker,
    /// The calls of each function that have been met.
    calls: FxHashMap<In<FunctionId>, Vec<In<&'static [NodeId]>>>,
    /// The functions that are given the subject or a note, and as which arguments.
    entered: Vec<(In<FunctionId>, Vec<Bearing>)>,
    /// The properties under which notes hold the subject.
    noted: FxHashSet<Name>,
    has_grown: bool,
    /// The expressions that are being worked out.
    open: Vec<In<NodeId>>,
    fuel: u32,
}

impl<'a> Inspection<'a> {
    fn new(linker: &'a Linker) -> Self {
        let (calls, entered, noted, open) = Default::default();
        Self { linker, calls, entered, noted, has_grown: true, open, fuel: FUEL }
    }

    fn only_notes(mut self, decorator: In<NodeId>) -> Option<()> {
        while std::mem::take(&mut self.has_grown) {
            for function in self.functions(decorator.module, decorator.id).filter(|all| !all.is_empty())? {
                self.enter(function, &[Bearing::Subject, Bearing::Note, Bearing::Subject]);
                function.get().returns.iter().try_for_each(|&it| self.is_no_replacement(function.module, it))?;
            }
            for at in 0..self.entered.len() {
                let function = self.entered[at].0;
                function
                    .module
                    .tree()
                    .nodes_in(function.id)
                    .try_for_each(|node| self.inspect(function.module, node))?;
            }
        }
        Some(())
    }

    fn burn(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    fn enter(&mut self, function: In<FunctionId>, given: &[Bearing]) {
        let at = self.entered.iter().position(|it| it.0 == function).unwrap_or_else(|| {
            self.entered.push((function, Vec::new()));
            self.entered.len() - 1
        });
        let known = &mut self.entered[at].1;
        known.resize(known.len().max(given.len()), Bearing::None);
        for (known, &given) in known.iter_mut().zip(given).filter(|(known, given)| **known < **given) {
            (*known, self.has_grown) = (given, true);
        }
    }

    fn inspect(&mut self, module: Module, node: NodeId) -> Option<()> {
        self.burn()?;
        let tree = module.tree();
        match &tree[node] {
            Node::Member(_, Key::Named(name)) if &**name == "addInitializer" => None,
            Node::Array(items) => {
                items.iter().try_for_each(|&it| (self.bearing(module, it)? < Bearing::Subject).then_some(()))
            }
            &Node::Assign { target, value, .. } if let Node::Member(object, key) = tree[target] => {
                self.note(key, module, value)?;
                (self.bearing(module, object)? < Bearing::Subject).then_some(())
            }
            Node::Object(_, properties) => properties.iter().try_for_each(|it| match *it {
                Property::Keyed(key, value) => self.note(key, module, value),
                Property::Spread(_) => Some(()),
            }),
            Node::Call { callee, arguments, .. } | Node::New { callee, arguments } => {
                self.inspect_call(module, *callee, arguments)
            }
            _ => Some(()),
        }
    }

    fn note(&mut self, key: Key, module: Module, value: NodeId) -> Option<()> {
        if let (Some(name), Bearing::Subject) = (key.name(), self.bearing(module, value)?) {
            self.has_grown |= self.noted.insert(name);
        }
        Some(())
    }

    fn inspect_call(&mut self, module: Module, callee: NodeId, arguments: &'static [NodeId]) -> Option<()> {
        let tree = module.tree();
        let mut given = Vec::new();
        for &argument in arguments {
            let bearing = self.bearing(module, argument)?;
            given.extend(std::iter::repeat_n(bearing, if matches!(tree[argument], Node::Spread(_)) { 3 } else { 1 }));
        }
        let Some(strongest) = given.iter().copied().max().filter(|&it| it > Bearing::None) else { return Some(()) };
        let name = tree.named_member(callee).map_or("", |(_, name)| name.as_str());
        if let Value::Builtin(_) = self.linker.value(module, callee) {
            return (given[0] < Bearing::Subject || !CHANGERS.contains(&name)).then_some(());
        }
        match self.callees(module, callee, arguments) {
            Some(functions) if !functions.is_empty() => functions.into_iter().for_each(|it| self.enter(it, &given)),
            _ if self.is_taking_notes(module, callee) => {}
            // One of the class's own static methods is asked for more notes.
            _ if name == "call" && given.len() == 1 && self.bearing(module, callee)? == Bearing::Subject => {}
            _ => (strongest < Bearing::Subject && !matches!(self.linker.value(module, callee), Value::Missing(_)))
                .then_some(())?,
        }
        Some(())
    }

    fn is_taking_notes(&self, module: Module, callee: NodeId) -> bool {
        module.tree().named_member(callee).is_some_and(|(object, name)| {
            TABLES_METHODS.contains(&&*name)
                || name.contains("etadata") && self.linker.value(module, object).is_builtin("Reflect")
        })
    }

    /// Whether a decorator's result leaves the subject in its place.
    fn is_no_replacement(&mut self, module: Module, node: NodeId) -> Option<()> {
        // The result is open while its bearing is found, so its `return` stands for it.
        self.within(module.at(NodeId(node.0 + 1)), |it| it.check_result(module, node))
    }

    fn check_result(&mut self, module: Module, node: NodeId) -> Option<()> {
        let tree = module.tree();
        tree.sources(node).into_iter().try_for_each(|source| match tree[source] {
            Node::Nullish | Node::Number | Node::Operation(..) => Some(()),
            Node::Block(ref parts) => self.is_no_replacement(module, *parts.last()?),
            Node::And(_, value) => self.is_no_replacement(module, value),
            Node::Call { callee, .. }
                if self.is_taking_notes(module, callee) && !tree.spelling(callee)?.contains("get") =>
            {
                Some(())
            }
            Node::Call { callee, ref arguments, .. } => {
                let functions = self.callees(module, callee, arguments).filter(|all| !all.is_empty())?;
                functions.into_iter().try_for_each(|it| {
                    it.get().returns.iter().try_for_each(|&result| self.is_no_replacement(it.module, result))
                })
            }
            _ => (self.bearing(module, source)? == Bearing::Subject).then_some(()),
        })
    }

    fn strongest(&mut self, module: Module, nodes: impl IntoIterator<Item = NodeId>) -> Option<Bearing> {
        nodes.into_iter().try_fold(Bearing::None, |most, node| Some(most.max(self.bearing(module, node)?)))
    }

    /// Runs `find` for an expression, unless that is being done already.
    fn within<T: Default>(&mut self, node: In<NodeId>, find: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        const DEEPEST: usize = 100;
        self.burn()?;
        if self.open.contains(&node) {
            return Some(T::default());
        }
        (self.open.len() < DEEPEST).then_some(())?;
        self.open.push(node);
        let found = find(self);
        self.open.pop();
        found
    }

    fn bearing(&mut self, module: Module, node: NodeId) -> Option<Bearing> {
        self.within(module.at(node), |it| it.find_bearing(module, node))
    }

    fn find_bearing(&mut self, module: Module, node: NodeId) -> Option<Bearing> {
        let tree = module.tree();
        let given = |it: &Self| {
            it.entered.iter().find(|it| it.0 == module.at(tree.owner(node))).map(|it| it.1.clone()).unwrap_or_default()
        };
        Some(match &tree[node] {
            Node::Param(index) => given(self).get(usize::from(*index)).copied().unwrap_or_default(),
            Node::Rest(_) => given(self).into_iter().max().unwrap_or_default(),
            Node::Var(binding) => self.strongest(module, tree.values(*binding))?,
            Node::Member(object, key) => match (self.bearing(module, *object)?, key.name()) {
                (Bearing::Subject, Some(name)) if matches!(&*name, "name" | "length") => Bearing::None,
                (Bearing::Note, Some(name)) if self.noted.contains(&name) => Bearing::Subject,
                (bearing, _) => bearing,
            },
            Node::Object(_, properties) => {
                let values = properties.iter().map(|&(Property::Keyed(_, value) | Property::Spread(value))| value);
                self.strongest(module, values)?.min(Bearing::Note)
            }
            Node::New { arguments, .. } => self.strongest(module, arguments.iter().copied())?.min(Bearing::Note),
            Node::Call { callee, arguments, .. } => match self.linker.value(module, *callee) {
                Value::Builtin(path) if path.contains("PrototypeOf") || path.contains("Descriptor") => {
                    self.strongest(module, arguments.first().copied())?
                }
                Value::Function(function) if self.entered.iter().any(|it| it.0 == function) => {
                    self.strongest(function.module, function.get().returns.iter().copied())?
                }
                _ => Bearing::None,
            },
            Node::Spread(inner)
            | Node::Elements(inner)
            | Node::Typed(inner, _)
            | Node::And(_, inner)
            | Node::Assign { value: inner, .. } => self.bearing(module, *inner)?,
            Node::Block(parts) => self.strongest(module, parts.last().copied())?,
            Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => {
                self.strongest(module, [*left, *right])?
            }
            _ => Bearing::None,
        })
    }

    fn callees(&mut self, module: Module, callee: NodeId, arguments: &'static [NodeId]) -> Option<Vec<In<FunctionId>>> {
        let functions = self.functions(module, callee)?;
        for &function in &functions {
            let calls = self.calls.entry(function).or_default();
            if !calls.contains(&module.at(arguments)) {
                calls.push(module.at(arguments));
                self.has_grown = true;
            }
        }
        Some(functions)
    }

    fn functions_of_all(&mut self, nodes: impl IntoIterator<Item = In<NodeId>>) -> Option<Vec<In<FunctionId>>> {
        let found: Option<Vec<_>> = nodes.into_iter().map(|node| self.functions(node.module, node.id)).collect();
        Some(found?.concat())
    }

    fn functions_in(&mut self, binding: In<BindingId>) -> Option<Vec<In<FunctionId>>> {
        let values = binding.module.tree().values(binding.id).map(|value| binding.module.at(value));
        self.functions_of_all(values)
    }

    /// The functions that an expression, or a list of them, may be.
    fn functions(&mut self, module: Module, node: NodeId) -> Option<Vec<In<FunctionId>>> {
        self.within(module.at(node), |it| it.find_functions(module, node))
    }

    fn find_functions(&mut self, module: Module, node: NodeId) -> Option<Vec<In<FunctionId>>> {
        let (linker, tree) = (self.linker, module.tree());
        let here = |nodes: &'static [NodeId]| nodes.iter().map(move |&node| module.at(node));
        match &tree[node] {
            Node::Function(function) => Some(vec![module.at(*function)]),
            Node::Nullish => Some(Vec::new()),
            Node::Var(binding) => self.functions_in(module.at(*binding)),
            Node::Param(index) | Node::Rest(index) => {
                let count = if matches!(tree[node], Node::Rest(_)) { usize::MAX } else { 1 };
                let calls = self.calls.get(&module.at(tree.owner(node)))?.iter();
                let given = calls.flat_map(|call| {
                    call.id.iter().skip(usize::from(*index)).take(count).map(|&it| call.module.at(it))
                });
                self.functions_of_all(given.collect::<Vec<_>>())
            }
            Node::Call { callee, arguments, .. } => {
                let makers = self.callees(module, *callee, arguments)?;
                self.functions_of_all(
                    makers.into_iter().flat_map(|it| it.get().returns.iter().map(move |&result| it.module.at(result))),
                )
            }
            Node::Member(object, Key::Named(name)) => {
                match (linker.value(module, *object), &tree[tree.origin(*object)]) {
                    (Value::Module { module, is_namespace }, _) => match linker.export(module, is_namespace, *name) {
                        Export::Binding(binding) => self.functions_in(binding),
                        Export::Property(whole, name) => self.functions_of_all(
                            common_member(whole.module, name)?.values.iter().map(|&it| whole.module.at(it)),
                        ),
                        Export::Value(_) => None,
                    },
                    (_, Node::Object(shape, _)) if let Some(member) = tree[*shape].members.get(name) => {
                        self.functions_of_all(here(&member.values))
                    }
                    // A table that is filled in a loop.
                    (_, Node::Object(shape, _)) if tree[*shape].is_open && tree[*shape].spreads.is_empty() => {
                        let table = tree.origin(*object);
                        let stored = tree.nodes.iter().filter_map(|it| match *it {
                            Node::Assign { target, value, .. }
                                if let Node::Member(owner, Key::Computed(_)) = tree[target] =>
                            {
                                (tree.origin(owner) == table).then(|| module.at(value))
                            }
                            _ => None,
                        });
                        self.functions_of_all(stored).filter(|all| !all.is_empty())
                    }
                    _ => {
                        if let Type::Code(method) = linker.type_of(module, node) {
                            Some(vec![method])
                        } else {
                            None
                        }
                    }
                }
            }
            Node::Import(_) => {
                if let Value::Function(function) = linker.value(module, node) {
                    Some(vec![function])
                } else {
                    None
                }
            }
            Node::Array(items) => self.functions_of_all(here(items)),
            Node::Member(inner, _)
            | Node::Spread(inner)
            | Node::Elements(inner)
            | Node::Typed(inner, _)
            | Node::And(_, inner)
            | Node::Assign { value: inner, .. } => self.functions(module, *inner),
            Node::Block(parts) => self.functions(module, *parts.last()?),
            Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => {
                self.functions_of_all([module.at(*left), module.at(*right)])
            }
            _ => None,
        }
    }
}
