//! Following the values in a field back to where they are made.
//!
//! A question is an expression and a path below its value. Reading a property adds a step to the path, and a literal
//! or a store takes one off. All calls of a function count together.

mod calls;
mod fields;
mod owners;
mod untraced;

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::{Memo, Name};
use rustc_hash::FxBuildHasher;

use super::collaborators::Step;
use super::stores::{Place, Store, Stores};
use super::{Export, Foreign, Held, In, Linker, Module, Type, Value};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId, ShapeId, ShapeKind};

/// How many questions one field may lead to.
const MOST_QUESTIONS: usize = 600;
/// Likewise for finding out whose field a store is to.
const MOST_QUESTIONS_ASIDE: usize = 100;
/// A longer path goes round a structure that holds its own kind.
const LONGEST_PATH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Node(In<NodeId>),
    Variable(In<BindingId>),
    Object(In<ShapeId>),
    /// The values of the stores whose objects could not be traced.
    Untraced(Place),
}

/// What all walks share. A walk aside gets rougher answers, which the `bool` keeps apart.
#[derive(Default)]
pub(super) struct Shared {
    fields: Memo<(In<ShapeId>, Step, bool), Sources>,
    places: Memo<(Place, bool), Arc<owners::ByOwner>>,
    too_wide: Memo<Place, bool>,
    answers: Memo<(Start, Vec<Step>), Arc<Answer>>,
    copies: Memo<Vec<Step>, Arc<Answer>>,
    types: Memo<In<NodeId>, Type>,
    calls: Memo<(In<FunctionId>, bool), Arc<[Store]>>,
    untraced: Memo<(), Arc<untraced::Untraced>>,
}

type Sources = Arc<[(fields::Source, In<NodeId>)]>;

/// What a path starts from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Start {
    /// Its first step is a field. A class's own methods are left out, since dispatch finds those.
    Fields(In<ShapeId>),
    Variable(In<BindingId>),
    Argument(In<FunctionId>, usize),
}

pub(super) struct Answer {
    pub held: IndexSet<Held>,
    is_cut_short: bool,
}

impl Linker {
    /// What the project puts at a path.
    pub(super) fn held_at(&self, start: Start, path: &[Step]) -> Arc<Answer> {
        self.flows.answers.get((start, path.to_vec()), || {
            let mut flows = Flows::new(self);
            let shorter =
                if let [owner @ .., Step::Named(_)] = path { Some(owner).filter(|it| !it.is_empty()) } else { None };
            match start {
                // A property of something that is out of reach is so too.
                _ if shorter.is_some_and(|it| self.held_at(start, it).is_cut_short) => flows.is_cut_short = true,
                Start::Fields(shape) => flows.field(shape, path, false),
                Start::Variable(binding) => flows.ask(Subject::Variable(binding), path),
                Start::Argument(function, position) => flows.arguments(function, position, path),
            }
            flows.walk();
            if flows.is_cut_short {
                flows.lose_track();
            }
            Arc::new(Answer { held: flows.found, is_cut_short: flows.is_cut_short })
        })
    }
}

pub(super) struct Flows<'a> {
    linker: &'a Linker,
    stores: Arc<Stores>,
    /// The questions in the order asked, each with the index of its path.
    asked: IndexSet<(Subject, usize), FxBuildHasher>,
    paths: IndexSet<Rc<[Step]>, FxBuildHasher>,
    last_path: usize,
    found: IndexSet<Held>,
    /// The expressions that make the values asked for.
    origins: Vec<In<NodeId>>,
    /// It goes by types alone to tell whose field a store is to, since another walk may be asking it just that.
    is_aside: bool,
    /// It follows what is copied onto objects that could not be traced.
    is_in_copies: bool,
    most_questions: usize,
    /// It met one of its bounds, so there may be more to find.
    is_cut_short: bool,
}

impl<'a> Flows<'a> {
    pub fn new(linker: &'a Linker) -> Self {
        let (asked, paths, last_path, found, origins) = Default::default();
        Self {
            linker,
            stores: linker.stores(),
            asked,
            paths,
            last_path,
            found,
            origins,
            is_aside: false,
            is_in_copies: false,
            most_questions: MOST_QUESTIONS,
            is_cut_short: false,
        }
    }

    /// What is surely there: no store counts whose object is in doubt, and a walk that is cut short has strayed too far.
    pub fn surely_in(mut self, node: In<NodeId>, path: &[Step]) -> IndexSet<Held> {
        self.is_aside = true;
        self.follow(node.module, node.id, path);
        self.walk();
        if self.is_cut_short { IndexSet::new() } else { self.found }
    }

    /// A finished walk aside, from the object of a store.
    fn aside(&self, module: Module, object: NodeId, most_questions: usize) -> Self {
        let mut aside = Self { is_aside: true, most_questions, ..Self::new(self.linker) };
        aside.follow(module, object, &[]);
        aside.walk();
        aside
    }

    fn walk(&mut self) {
        for next in 0.. {
            let Some(&(subject, path)) = self.asked.get_index(next).filter(|_| !self.is_cut_short) else { break };
            let path = Rc::clone(&self.paths[path]);
            match subject {
                Subject::Node(node) => self.node(node, &path),
                Subject::Variable(binding) => self.variable(binding, &path),
                Subject::Object(shape) if path.is_empty() => self.find(Held::Object(shape)),
                Subject::Object(shape) => self.field(shape, &path, true),
                Subject::Untraced(place) => self.untraced_stores(place, &path),
            }
        }
    }

    fn ask(&mut self, subject: Subject, path: &[Step]) {
        if self.is_cut_short {
            return;
        }
        // Questions come in runs that share a path.
        if self.paths.get_index(self.last_path).is_none_or(|last| **last != *path) {
            self.last_path = self.paths.get_index_of(path).unwrap_or_else(|| self.paths.insert_full(path.into()).0);
        }
        self.asked.insert((subject, self.last_path));
        self.is_cut_short = path.len() > LONGEST_PATH || self.asked.len() > self.most_questions;
    }

    fn follow(&mut self, module: Module, node: NodeId, path: &[Step]) {
        if !self.is_cut_short && !is_plain_data(&module.tree()[node]) {
            self.ask(Subject::Node(module.at(node)), path);
            if let [Step::Deep, rest @ ..] = path {
                self.ask(Subject::Node(module.at(node)), rest);
            }
        }
    }

    fn follow_part(&mut self, module: Module, node: NodeId, step: Step, path: &[Step]) {
        self.follow(module, node, &[&[step], path].concat());
    }

    fn find(&mut self, held: Held) {
        self.found.insert(held);
    }

    fn lose_track(&mut self) {
        self.find(Held::Foreign(Foreign::data(Name::new("a stored value of unknown origin"))));
    }

    fn find_in_package(&mut self, module: Module) {
        self.find(Held::Foreign(Foreign::data(self.linker.package_name(module))));
    }

    fn node(&mut self, In { module, id }: In<NodeId>, path: &[Step]) {
        let tree = module.tree();
        if matches!(tree[id], Node::Array(_) | Node::Object(..) | Node::New { .. } | Node::Call { .. }) {
            self.origin(module.at(id), path);
        }
        match (&tree[id], self.named_value(module, id)) {
            (_, value @ (Value::Builtin(_) | Value::Missing(_) | Value::Function(_) | Value::Module { .. })) => {
                self.value(value, path);
            }
            (Node::Var(binding), _) => self.ask(Subject::Variable(module.at(*binding)), path),
            (Node::Rest(from), _) if let [Step::Item, rest @ ..] = path => {
                (*from..from + 4).for_each(|index| self.arguments(module.at(tree.owner(id)), usize::from(index), rest));
            }
            (Node::Param(index), _) => self.arguments(module.at(tree.owner(id)), usize::from(*index), path),
            (Node::This, _) => {
                tree[tree.owner(id)].home.into_iter().for_each(|it| self.ask(Subject::Object(module.at(it)), path));
            }
            (Node::Object(shape, _), _) => self.ask(Subject::Object(module.at(*shape)), path),
            (Node::Member(object, Key::Named(name)), _) => self.follow_part(module, *object, Step::Named(*name), path),
            (Node::Member(object, _) | Node::Elements(object) | Node::Spread(object), _) => {
                self.follow_part(module, *object, Step::Item, path);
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
            (Node::Caught | Node::Yield(_), _) => self.lose_track(),
            (Node::Typed(value, declared), _) => {
                self.of_type(&self.linker.annotated(module, declared), path);
                self.follow(module, *value, path);
            }
            (Node::Assign { value, .. } | Node::Await(value) | Node::And(_, value), _) => {
                self.follow(module, *value, path);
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
                self.value(self.linker.member_of_foreign(value, *name), rest);
            }
            (Value::Function(function), []) => self.find(Held::Function(function)),
            (Value::Function(function), [Step::Result, ..]) if !function.module.is_project => {
                self.find_in_package(function.module);
            }
            (Value::Function(function), [Step::Result, step, rest @ ..]) if function.get().is_generator => {
                let (tree, path) = (function.module.tree(), if *step == Step::Deep { &path[1..] } else { rest });
                for node in tree.nodes_in(function.id).filter(|&it| tree.owner(it) == function.id) {
                    if let Node::Yield(value) = tree[node] {
                        self.follow(function.module, value, path);
                    }
                }
            }
            (Value::Function(function), [Step::Result, rest @ ..]) => {
                function.get().returns.iter().for_each(|&it| self.follow(function.module, it, rest));
                function
                    .get()
                    .instance
                    .into_iter()
                    .for_each(|it| self.ask(Subject::Object(function.module.at(it)), rest));
            }
            (Value::Builtin(origin), [Step::Result, ..]) if !self.linker.builtins.is_standard(origin) => {
                self.find(Held::Foreign(Foreign::data(origin)));
            }
            (Value::Function(function), [Step::Deep, rest @ ..]) if function.get().statics.is_none() => {
                for &binding in &function.get().captures {
                    for path in [path, rest] {
                        self.ask(Subject::Variable(function.module.at(binding)), path);
                    }
                }
            }
            (Value::Function(function), [Step::Capture(slot), rest @ ..]) => {
                if let Some(binding) = function.captured(*slot) {
                    let in_cell = usize::from(function.module.tree()[binding].written_elsewhere).min(rest.len());
                    self.ask(Subject::Variable(function.module.at(binding)), &rest[in_cell..]);
                }
            }
            (Value::Function(class), [Step::Named(name), rest @ ..]) if &**name == "prototype" => {
                class.get().instance.into_iter().for_each(|it| self.ask(Subject::Object(class.module.at(it)), rest));
            }
            (Value::Function(function), _) => {
                function
                    .get()
                    .statics
                    .into_iter()
                    .for_each(|it| self.ask(Subject::Object(function.module.at(it)), path));
            }
            (Value::Module { module, is_namespace }, [Step::Named(name), rest @ ..]) => {
                match (self.linker.export_value(module, *name), self.linker.export(module, is_namespace, *name)) {
                    (
                        value @ (Value::Function(_) | Value::Builtin(_) | Value::Missing(_) | Value::Module { .. }),
                        _,
                    ) => self.value(value, rest),
                    _ if !module.is_project => self.find_in_package(module),
                    (_, Export::Binding(binding)) => self.ask(Subject::Variable(binding), rest),
                    (_, Export::Property(whole, _)) => self.ask(Subject::Variable(whole), path),
                    (_, Export::Value(_)) => {}
                }
            }
            (Value::Module { module, .. }, _) if !module.is_project => self.find_in_package(module),
            (Value::Module { module, .. }, _) => {
                module
                    .tree()
                    .common_exports
                    .into_iter()
                    .for_each(|whole| self.ask(Subject::Variable(module.at(whole)), path));
            }
            _ => {}
        }
    }

    fn of_type(&mut self, ty: &Type, path: &[Step]) {
        for ty in ty.options() {
            match (ty, path) {
                (Type::Foreign(foreign), _) => self.find(Held::Foreign(*foreign)),
                (Type::Shape(shape), _) => self.ask(Subject::Object(*shape), path),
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
            let is_enough = |ty: &Type| match ty {
                Type::Shape(shape) => shape.get().kind != ShapeKind::Interface && !path.is_empty(),
                _ => matches!(ty, Type::Number | Type::Text),
            };
            if ty.options().iter().all(is_enough) {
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
}

fn is_plain_data(node: &Node) -> bool {
    matches!(node, Node::Nullish | Node::Number | Node::Text(_) | Node::Operation(..))
}
