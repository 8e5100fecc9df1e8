//! Following the values in a field back to where they are made.
//!
//! A question is an expression and a path below its value. Reading a property adds a step to the path, and a literal
//! or a store takes one off. All calls of a function count together.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::{Memo, Name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::collaborators::Step;
use super::stores::{Place, Store, Stores};
use super::{Export, Foreign, Held, In, Linker, Module, Type, Value};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId, ShapeId, ShapeKind};

/// How many questions one field may lead to.
const MOST_QUESTIONS: usize = 1500;
/// Likewise where the answer is known but for look-alikes, or only says whose field a store is to.
const FEW_QUESTIONS: usize = 100;
/// A longer path goes round a structure that holds its own kind.
const LONGEST_PATH: usize = 8;

type Path = SmallVec<[Step; LONGEST_PATH]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Node(In<NodeId>, Path),
    Variable(In<BindingId>, Path),
    Object(In<ShapeId>, Path),
}

/// How an expression bears on a field.
#[derive(Clone, Copy)]
enum Source {
    Value,
    Method,
    /// It is put in the collection that the field holds.
    Item,
    /// Its properties are copied or inherited.
    Copy,
    /// A parent class that is computed.
    Parent,
}

/// What all walks share. A walk aside gets rougher answers, which the `bool` keeps apart.
#[derive(Default)]
pub(super) struct Shared {
    fields: Memo<(In<ShapeId>, Step, bool), Sources>,
    places: Memo<(Place, bool), TypedStores>,
    types: Memo<In<NodeId>, Type>,
    calls: Memo<(In<FunctionId>, bool), Arc<[Store]>>,
}

type Sources = Arc<[(Source, In<NodeId>)]>;
type TypedStores = Arc<[(Store, Vec<In<ShapeId>>)]>;

pub(super) struct Flows<'a> {
    linker: &'a Linker,
    stores: Arc<Stores>,
    asked: FxHashSet<Question>,
    pending: VecDeque<Question>,
    most: usize,
    found: IndexSet<Held>,
    /// It only finds out which objects another walk's store is to.
    is_aside: bool,
}

impl<'a> Flows<'a> {
    pub fn new(linker: &'a Linker) -> Self {
        let (asked, pending, found) = Default::default();
        Self { linker, stores: linker.stores(), asked, pending, found, most: MOST_QUESTIONS, is_aside: false }
    }

    pub fn briefly(self) -> Self {
        Self { most: FEW_QUESTIONS, ..self }
    }

    /// A class's own methods are left out, since dispatch finds those.
    pub fn in_field(mut self, shape: In<ShapeId>, path: &[Step]) -> IndexSet<Held> {
        self.field(shape, path, false);
        self.finish()
    }

    pub fn in_variable(mut self, binding: In<BindingId>, path: &[Step]) -> IndexSet<Held> {
        self.ask(Question::Variable(binding, path.into()));
        self.finish()
    }

    pub fn in_argument(mut self, function: In<FunctionId>, position: usize, path: &[Step]) -> IndexSet<Held> {
        self.arguments(function, position, path);
        self.finish()
    }

    fn finish(mut self) -> IndexSet<Held> {
        while let Some(question) = self.pending.pop_front() {
            if self.asked.len() > self.most {
                if self.most == MOST_QUESTIONS {
                    self.find(Held::Foreign(Foreign::data(Name::new("a field that too much flows into"))));
                }
                break;
            }
            match question {
                Question::Node(node, path) => self.node(node, &path),
                Question::Variable(binding, path) => self.variable(binding, &path),
                Question::Object(shape, path) if path.is_empty() => self.find(Held::Object(shape)),
                Question::Object(shape, path) => self.field(shape, &path, true),
            }
        }
        self.found
    }

    fn ask(&mut self, question: Question) {
        let (Question::Node(_, path) | Question::Variable(_, path) | Question::Object(_, path)) = &question;
        if path.len() <= LONGEST_PATH && self.asked.insert(question.clone()) {
            self.pending.push_back(question);
        }
    }

    fn follow(&mut self, module: Module, node: NodeId, path: &[Step]) {
        if !is_plain_data(&module.tree()[node]) {
            self.ask(Question::Node(module.at(node), path.into()));
            if let [Step::Deep, rest @ ..] = path {
                self.ask(Question::Node(module.at(node), rest.into()));
            }
        }
    }

    fn follow_part(&mut self, module: Module, node: NodeId, step: Step, path: &[Step]) {
        self.follow(module, node, &[&[step], path].concat());
    }

    fn find(&mut self, held: Held) {
        self.found.insert(held);
    }

    fn find_in_package(&mut self, module: Module) {
        self.find(Held::Foreign(Foreign::data(self.linker.package_name(module))));
    }

    fn node(&mut self, In { module, id }: In<NodeId>, path: &[Step]) {
        let tree = module.tree();
        match (&tree[id], self.named_value(module, id)) {
            (_, value @ (Value::Builtin(_) | Value::Missing(_) | Value::Function(_) | Value::Module { .. })) => {
                self.value(value, path)
            }
            (Node::Var(binding), _) => self.ask(Question::Variable(module.at(*binding), path.into())),
            (Node::Rest(from), _) if let [Step::Item, rest @ ..] = path => {
                (*from..from + 4).for_each(|index| self.arguments(module.at(tree.owner(id)), usize::from(index), rest));
            }
            (Node::Param(index), _) => self.arguments(module.at(tree.owner(id)), usize::from(*index), path),
            (Node::This, _) => tree[tree.owner(id)]
                .home
                .into_iter()
                .for_each(|it| self.ask(Question::Object(module.at(it), path.into()))),
            (Node::Object(shape, _), _) => self.ask(Question::Object(module.at(*shape), path.into())),
            (Node::Member(object, Key::Named(name)), _) => self.follow_part(module, *object, Step::Named(*name), path),
            (Node::Member(object, _) | Node::Elements(object) | Node::Spread(object), _) => {
                self.follow_part(module, *object, Step::Item, path)
            }
            (Node::Array(items), _) => match path {
                // The pairs that a map is made from count as their items.
                [Step::Item, rest @ ..] => items.iter().for_each(|&item| self.follow(module, item, rest)),
                [Step::Deep, ..] => items.iter().for_each(|&item| self.follow(module, item, path)),
                [] => self.find(Held::Instance(Name::new("Array"))),
                _ => {}
            },
            (Node::New { callee, arguments }, _) => self.made(module, *callee, arguments, path),
            (Node::Call { callee, arguments, .. }, _) => self.result(module.at(id), *callee, arguments, path),
            (Node::Typed(value, declared), _) => {
                self.of_type(&self.linker.annotated(module, declared), path);
                self.follow(module, *value, path);
            }
            (Node::Assign { value, .. } | Node::Await(value) | Node::And(_, value), _) => {
                self.follow(module, *value, path)
            }
            (Node::Block(parts), _) => parts.last().into_iter().for_each(|&last| self.follow(module, last, path)),
            (Node::If { then: left, otherwise: right, .. } | Node::Or(left, right), _) => {
                self.follow(module, *left, path);
                self.follow(module, *right, path);
            }
            _ => {}
        }
    }

    /// What a name, or a chain of properties on one, is known to be.
    fn named_value(&self, module: Module, node: NodeId) -> Value {
        let tree = module.tree();
        let root = std::iter::successors(Some(node), |&it| Some(tree.named_member(it)?.0)).last().unwrap_or(node);
        match tree[root] {
            Node::Var(_) if root != node && self.linker.value(module, root) == Value::Unknown => Value::Unknown,
            Node::Var(_) | Node::Global(_) | Node::Import(_) | Node::Function(_) => self.linker.value(module, node),
            _ => Value::Unknown,
        }
    }

    fn type_of(&self, module: Module, node: NodeId) -> Type {
        self.linker.flows.types.get(module.at(node), || self.linker.type_of(module, node))
    }

    fn value(&mut self, value: Value, path: &[Step]) {
        match (value, path) {
            (Value::Missing(origin), _) => self.find(Held::Foreign(Foreign { origin, may_be_data: false })),
            (Value::Builtin(name), []) => self.find(Held::Builtin(name)),
            (Value::Builtin(_), [Step::Named(name), rest @ ..]) => {
                self.value(self.linker.member_of_foreign(value, *name), rest)
            }
            (Value::Function(function), []) => self.find(Held::Function(function)),
            (Value::Function(function), [Step::Result, ..]) if !function.module.is_project => {
                self.find_in_package(function.module)
            }
            (Value::Function(function), [Step::Result, rest @ ..]) => {
                function.get().returns.iter().for_each(|&it| self.follow(function.module, it, rest));
                function
                    .get()
                    .instance
                    .into_iter()
                    .for_each(|it| self.ask(Question::Object(function.module.at(it), rest.into())));
            }
            (Value::Builtin(origin), [Step::Result, ..]) if !self.linker.builtins.is_standard(origin) => {
                self.find(Held::Foreign(Foreign::data(origin)))
            }
            (Value::Function(function), [Step::Deep, rest @ ..]) if function.get().statics.is_none() => {
                for &binding in &function.get().captures {
                    [path, rest]
                        .into_iter()
                        .for_each(|path| self.ask(Question::Variable(function.module.at(binding), path.into())));
                }
            }
            (Value::Function(function), [Step::Capture(slot), rest @ ..]) => {
                if let Some(binding) = function.captured(*slot) {
                    let in_cell = usize::from(function.module.tree()[binding].written_elsewhere).min(rest.len());
                    self.ask(Question::Variable(function.module.at(binding), rest[in_cell..].into()));
                }
            }
            (Value::Function(function), _) => {
                function
                    .get()
                    .statics
                    .into_iter()
                    .for_each(|it| self.ask(Question::Object(function.module.at(it), path.into())));
            }
            (Value::Module { module, is_namespace }, [Step::Named(name), rest @ ..]) => {
                match (self.linker.export_value(module, *name), self.linker.export(module, is_namespace, *name)) {
                    (
                        value @ (Value::Function(_) | Value::Builtin(_) | Value::Missing(_) | Value::Module { .. }),
                        _,
                    ) => self.value(value, rest),
                    _ if !module.is_project => self.find_in_package(module),
                    (_, Export::Binding(binding)) => self.ask(Question::Variable(binding, rest.into())),
                    (_, Export::Property(whole, _)) => self.ask(Question::Variable(whole, path.into())),
                    (_, Export::Value(_)) => {}
                }
            }
            (Value::Module { module, .. }, _) if !module.is_project => self.find_in_package(module),
            (Value::Module { module, .. }, _) => {
                module
                    .tree()
                    .common_exports
                    .into_iter()
                    .for_each(|whole| self.ask(Question::Variable(module.at(whole), path.into())));
            }
            _ => {}
        }
    }

    fn of_type(&mut self, ty: &Type, path: &[Step]) {
        for ty in ty.options() {
            match (ty, path) {
                (Type::Foreign(foreign), _) => self.find(Held::Foreign(*foreign)),
                (Type::Shape(shape), _) => self.ask(Question::Object(*shape, path.into())),
                (Type::Builtin(name, _), []) => self.find(Held::Instance(*name)),
                (Type::Builtin(..), [Step::Item, rest @ ..]) => self.of_type(&ty.item(), rest),
                _ => {}
            }
        }
    }

    fn variable(&mut self, binding: In<BindingId>, path: &[Step]) {
        let (module, tree) = (binding.module, binding.module.tree());
        if !module.is_project {
            return self.find_in_package(module);
        }
        if let Some(declared) = &tree[binding.id].declared {
            let ty = self.linker.annotated(module, declared);
            self.of_type(&ty, path);
            // The class says what its fields hold. Whether the object itself only looks like one is still of interest.
            let is_told = |ty: &Type| match ty {
                Type::Shape(shape) => shape.get().kind != ShapeKind::Interface && !path.is_empty(),
                _ => matches!(ty, Type::Number | Type::Text),
            };
            if ty.options().iter().all(is_told) {
                return;
            }
        }
        tree.values(binding.id).for_each(|value| self.follow(module, value, path));
        let stores = Arc::clone(&self.stores);
        let Some((&step, rest)) = path.split_first() else { return };
        let rest = if step == Step::Deep { path } else { rest };
        let named = match step {
            Step::Named(name) if tree[binding.id].has_assigned_parts => stores.at(Place::Property(name)),
            Step::Item | Step::Deep => &[],
            _ => return,
        };
        let own = named.iter().filter(|it| it.module == module && tree.is_var(it.object, binding.id));
        for store in own.chain(stores.at(Place::ItemOfVariable(binding))) {
            self.follow(store.module, store.value, rest);
        }
    }

    fn field(&mut self, shape: In<ShapeId>, path: &[Step], has_methods: bool) {
        let (linker, rest) = (self.linker, &path[1..]);
        if path[0] == Step::Deep {
            let names: BTreeSet<_> =
                linker.lineage(shape).shapes.iter().flat_map(|it| it.get().members.keys().copied()).collect();
            let steps = names.into_iter().map(Step::Named).chain([Step::Item]);
            return steps.for_each(|step| self.field(shape, &[&[step], path].concat(), false));
        }
        if has_methods && !rest.is_empty() && linker.is_from_package(shape.module) {
            self.find_in_package(shape.module);
        }
        let sources = linker.flows.fields.get((shape, path[0], self.is_aside), || self.sources(shape, path[0]).into());
        for &(source, In { module, id }) in sources.iter() {
            match (source, rest) {
                (Source::Method, _) if !has_methods => {}
                (Source::Method, _) if !module.is_project => self.value(linker.value(module, id), rest),
                (Source::Method | Source::Value, _) => self.follow(module, id, rest),
                (Source::Item, [Step::Item, below @ ..]) => self.follow(module, id, below),
                (Source::Item, [Step::Deep, ..]) => self.follow(module, id, rest),
                (Source::Item, _) => {}
                (Source::Copy, _) => self.follow(module, id, path),
                (Source::Parent, _) => self.follow_part(module, id, Step::Result, path),
            }
        }
    }

    /// The expressions that fill one field of a shape, or of its family.
    fn sources(&self, shape: In<ShapeId>, step: Step) -> Vec<(Source, In<NodeId>)> {
        let (family, mut found) = (self.linker.family(shape), Vec::new());
        let name = if let Step::Named(name) = step { Some(name) } else { None };
        for &owner in family.iter() {
            let (module, kind) = (owner.module, owner.get().kind);
            let members = match name {
                Some(name) => owner.get().members.get(&name).into_iter().collect(),
                None if kind == ShapeKind::Literal && step == Step::Item => {
                    owner.get().sorted_members().into_iter().map(|it| it.1).collect()
                }
                None => Vec::new(),
            };
            let defined = if module.is_project && !matches!(kind, ShapeKind::Instance(_)) {
                Source::Value
            } else {
                Source::Method
            };
            for member in members {
                found.extend(member.values.iter().map(|&value| (defined, module.at(value))));
                let got = member.getter.iter().flat_map(|&getter| &module.tree()[getter].returns);
                found.extend(
                    member
                        .own_values
                        .iter()
                        .chain(got)
                        .filter(|_| module.is_project)
                        .map(|&it| (Source::Value, module.at(it))),
                );
            }
            if module.is_project && step != Step::Result {
                found.extend(owner.get().computed.iter().map(|&value| (Source::Value, module.at(value))));
            }
            if module.is_project && kind != ShapeKind::Literal && self.linker.lineage(owner).shapes.len() == 1 {
                found.extend(
                    owner
                        .get()
                        .parent
                        .filter(|&it| self.linker.value(module, it) == Value::Unknown)
                        .map(|it| (Source::Parent, module.at(it))),
                );
            }
            if module.is_project && kind == ShapeKind::Literal {
                found.extend(
                    owner.get().spreads.iter().chain(&owner.get().parent).map(|&base| (Source::Copy, module.at(base))),
                );
            }
        }
        let places = name
            .into_iter()
            .flat_map(|it| [(Place::Property(it), Source::Value), (Place::ItemOfProperty(it), Source::Item)]);
        for (place, source) in places.chain([(Place::Overlay, Source::Copy)]) {
            found
                .extend(self.stores_to(place, &family).into_iter().map(|store| (source, store.module.at(store.value))));
        }
        found
    }

    /// The stores at a place whose object may be of one of these shapes.
    fn stores_to(&self, place: Place, family: &IndexSet<In<ShapeId>>) -> Vec<Store> {
        let all = self.linker.flows.places.get((place, self.is_aside), || {
            let stores = self.stores.at(place).iter().filter(|store| !is_plain_data(&store.module.tree()[store.value]));
            stores
                .map(|&store| (store, self.shapes(store.module.at(store.object))))
                .filter(|it| !it.1.is_empty())
                .collect()
        });
        all.iter().filter(|(_, shapes)| shapes.iter().any(|shape| family.contains(shape))).map(|it| it.0).collect()
    }

    fn shapes(&self, In { module, id }: In<NodeId>) -> Vec<In<ShapeId>> {
        match self.linker.type_of(module, id) {
            Type::Unknown if !self.is_aside => {
                let mut aside = Self { is_aside: true, ..Self::new(self.linker).briefly() };
                aside.follow(module, id, &[]);
                aside
                    .finish()
                    .into_iter()
                    .filter_map(|held| if let Held::Object(it) = held { Some(it) } else { None })
                    .collect()
            }
            ty => ty.options().iter().flat_map(|ty| shapes_of(self.linker, ty)).collect(),
        }
    }

    /// What the project's calls of a function pass at a position.
    fn arguments(&mut self, function: In<FunctionId>, position: usize, path: &[Step]) {
        let (linker, code) = (self.linker, function.get());
        let calls = linker.flows.calls.get((function, self.is_aside), || {
            let method = code.home.zip(code.label.as_ref()).filter(|_| !code.is_class);
            let by_name = method.map(|(home, label)| {
                self.stores_to(Place::CallOfMethod(label.name), &linker.family(function.module.at(home)))
            });
            self.stores.at(Place::CallOf(function)).iter().copied().chain(by_name.into_iter().flatten()).collect()
        });
        for &Store { module, value, .. } in calls.iter() {
            let tree = module.tree();
            let (Node::Call { arguments, .. } | Node::New { arguments, .. }) = &tree[value] else { continue };
            match arguments.iter().take(position + 1).position(|&it| matches!(tree[it], Node::Spread(_))) {
                // A constructor that is not written passes its arguments on as they are.
                Some(0)
                    if tree[tree.owner(value)].is_class
                        && tree[tree.owner(value)].parameters.is_empty()
                        && module.at(tree.owner(value)) != function =>
                {
                    self.arguments(module.at(tree.owner(value)), position, path);
                }
                Some(spread) => arguments[spread..].iter().for_each(|&argument| self.follow(module, argument, path)),
                None => arguments.get(position).into_iter().for_each(|&argument| self.follow(module, argument, path)),
            }
        }
    }

    fn made(&mut self, module: Module, class: NodeId, arguments: &[NodeId], path: &[Step]) {
        match self.linker.value(module, class) {
            Value::Builtin(origin) if &*origin == "Proxy" => {
                self.find(Held::Foreign(Foreign { origin, may_be_data: false }))
            }
            Value::Function(class) => {
                class
                    .get()
                    .returns
                    .iter()
                    .filter(|_| class.module.is_project)
                    .for_each(|&it| self.follow(class.module, it, path));
                class
                    .get()
                    .instance
                    .into_iter()
                    .for_each(|it| self.ask(Question::Object(class.module.at(it), path.into())));
            }
            Value::Builtin(class)
                if &*class == "WeakRef"
                    && let [Step::Item, rest @ ..] = path =>
            {
                arguments.iter().for_each(|&it| self.follow(module, it, rest))
            }
            Value::Builtin(class) if path.is_empty() => {
                self.find(Held::Instance(self.linker.builtins.instance_type(class)))
            }
            Value::Builtin(class) => {
                let pairs = if class.ends_with("Map") && path[0] != Step::Deep { &[Step::Item][..] } else { &[] };
                arguments.iter().for_each(|&source| self.follow(module, source, &[pairs, path].concat()));
            }
            _ => self.follow_part(module, class, Step::Result, path),
        }
    }

    fn result(&mut self, call: In<NodeId>, callee: NodeId, arguments: &[NodeId], path: &[Step]) {
        let (module, ty) = (call.module, self.type_of(call.module, call.id));
        self.of_type(&ty, path);
        let method = module.tree().named_member(callee).map(|(object, name)| (object, name.as_str()));
        match (self.named_value(module, callee), method, arguments, path) {
            (Value::Function(function), ..)
                if !function.module.is_project
                    && matches!(ty, Type::Shape(it) if it.get().kind != ShapeKind::Literal) => {}
            (Value::Builtin(name), _, [pairs], [_, rest @ ..]) if &*name == "Object.fromEntries" => {
                self.follow(module, *pairs, &[&[Step::Item; 2], rest].concat());
            }
            (Value::Builtin(name), _, [base, descriptors], [step, rest @ ..])
                if matches!(&*name, "Object.create" | "Object.defineProperties") =>
            {
                self.follow(module, *base, path);
                self.follow(module, *descriptors, &[&[*step, Step::Named(Name::new("value"))], rest].concat());
            }
            // A built-in may give back an argument, or a part of one.
            (Value::Builtin(name), ..)
                if self.linker.builtins.is_standard(name) && !matches!(ty, Type::Number | Type::Text) =>
            {
                for &argument in arguments {
                    self.follow(module, argument, path);
                    if name.starts_with("Reflect.") {
                        self.follow_part(module, argument, Step::Item, path);
                    }
                }
            }
            (Value::Unknown, Some((object, name)), ..) => {
                match (name, arguments, path) {
                    // What a method goes on to do with another object than the field's owner is not followed.
                    ("bind", [this, ..], [])
                        if !matches!(module.tree()[module.tree().origin(*this)], Node::This | Node::Nullish)
                            && !matches!(self.named_value(module, object), Value::Builtin(_)) =>
                    {
                        self.follow(module, object, path);
                        self.find(Held::Foreign(Foreign { origin: Name::new("a bound method"), may_be_data: false }));
                    }
                    ("bind" | "concat" | "filter" | "slice" | "sort" | "values", ..) => {
                        self.follow(module, object, path)
                    }
                    ("at" | "deref" | "find" | "get" | "pop" | "shift", ..) => {
                        self.follow_part(module, object, Step::Item, path)
                    }
                    ("call" | "apply", ..) => self.follow_part(module, object, Step::Result, path),
                    ("map", [step, ..], [Step::Item, rest @ ..]) => self.follow_part(module, *step, Step::Result, rest),
                    ("then", [step, ..], _) => self.follow_part(module, *step, Step::Result, path),
                    _ => {}
                }
                self.follow_part(module, callee, Step::Result, path);
            }
            _ => self.follow_part(module, callee, Step::Result, path),
        }
    }
}

fn shapes_of(linker: &Linker, ty: &Type) -> Vec<In<ShapeId>> {
    match *ty {
        Type::Shape(shape) if shape.get().kind == ShapeKind::Interface => {
            [vec![shape], linker.index.descendants(shape)].concat()
        }
        Type::Shape(shape) => vec![shape],
        Type::Code(class) => Vec::from_iter(class.get().statics.map(|it| class.module.at(it))),
        _ => Vec::new(),
    }
}

fn is_plain_data(node: &Node) -> bool {
    matches!(node, Node::Nullish | Node::Number | Node::Text(_) | Node::Operation(..))
}
