//! Writing out a function's actions, and the values that they need.

use purity_ir::{Allocation, Arguments, Body, Builder, Class, Field, Mode, Name, Op, Region, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Lowering;
use super::graph::{Action, Node, Parts, Value};
use super::holders::{Holders, Place};
use super::literal::Contents;
use crate::library::Tier;
use crate::types::{COMMON, function_name_type, is_scalar};

pub(super) struct Emitter<'a> {
    pub lowering: &'a Lowering<'a>,
    pub builder: Builder,
    /// Only for the project's own Elixir.
    pub holders: Option<&'a Holders>,
    /// Stands for every value that is not worth following.
    nothing: Var,
    variables: Vec<Option<Var>>,
    /// Values that have a variable and no instruction yet. A list, since chains of them can be long.
    pending: Vec<(Value, Var)>,
    constants: FxHashMap<Name, Var>,
    /// Clauses take the same arguments apart again and again.
    parts: FxHashMap<(Var, Step), Var>,
    literal_vars: FxHashMap<&'a Contents, Var>,
    /// A region may be ruled out, so these are said once in each.
    returned: FxHashSet<(Region, Var)>,
    pub assumes_fields: FxHashSet<Region>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Load(Field),
    Cast(Name),
}

pub(super) fn emit(lowering: &Lowering, mut builder: Builder) -> Body {
    let Lowering { beam, unit, .. } = *lowering;
    let mut emitter = Emitter {
        holders: (unit.is_elixir && unit.tier <= Tier::Sibling)
            .then(|| beam.holders.get_or_init(|| Holders::new(beam))),
        nothing: builder.variable(),
        lowering,
        builder,
        variables: vec![None; lowering.graph.nodes.len()],
        pending: Vec::new(),
        constants: FxHashMap::default(),
        parts: FxHashMap::default(),
        literal_vars: FxHashMap::default(),
        returned: FxHashSet::default(),
        assumes_fields: FxHashSet::default(),
    };
    let regions = lowering.regions.emit(&mut emitter.builder);
    for (site, action) in &lowering.graph.actions {
        emitter.builder.line = site.line;
        emitter.builder.region = regions.get(site.region).copied().unwrap_or_default();
        emitter.action(action);
        while let Some((value, to)) = emitter.pending.pop() {
            emitter.define(value, to);
        }
    }
    // The platform's Erlang makes no enumerables, and its collectors only add to what they are given.
    if unit.tier != Tier::Platform || unit.is_elixir && !unit.name.starts_with("Elixir.Collectable.") {
        beam.mark_kept_reducers(&mut emitter.builder);
    }
    emitter.builder.body.instructions.shrink_to_fit();
    emitter.builder.finish()
}

impl<'a> Emitter<'a> {
    fn action(&mut self, action: &Action) {
        match *action {
            Action::Call(result, function, ref parts) => {
                let (to, arguments) = (self.variable(result), self.sequence(parts.clone()).into());
                match self.lowering.looked_up(function, &self.lowering.graph.parts[parts.clone()]) {
                    Some(key) => {
                        let value = self.builder.variable();
                        self.builder.push(Op::Call { to: value, function, arguments });
                        let from = self.held(value, Place::Key(key));
                        self.builder.copy(to, from);
                    }
                    None => self.builder.push(Op::Call { to, function, arguments }),
                }
                if let Some(known_values) = self.lowering.known_values(&self.lowering.graph.parts[parts.clone()]) {
                    self.builder.note_known_values(known_values);
                }
            }
            Action::Send(result, selector, ref parts) => {
                let values = self.sequence(parts.clone());
                if let Some((&receiver, arguments)) = values.split_first() {
                    self.send(result, selector, receiver, arguments);
                }
            }
            Action::Apply(result, ref parts) => self.apply(result, parts),
            Action::Dot { result, module, name } => self.dot(result, module, name),
            Action::Effect(class, origin) => {
                let mode = if class == Class::Message { Mode::Changes } else { Mode::Both };
                self.builder.effect(class, mode, Some(origin.into()));
            }
            Action::Return(value) => {
                let value = self.variable(value);
                if value != self.nothing && self.returned.insert((self.builder.region, value)) {
                    self.builder.ret(value);
                }
            }
            Action::Throw(value) => {
                let value = self.variable(value);
                self.builder.throw(value);
            }
        }
    }

    pub fn send(&mut self, result: Value, selector: Name, receiver: Var, arguments: &[Var]) {
        let (to, arguments) = (self.variable(result), Arguments::from(arguments.iter().copied()));
        self.builder.push(Op::Send { to, selector, receiver, arguments });
    }

    /// Arguments or elements. An atom that follows a module may be the name of its function, so it keeps that name.
    pub fn sequence(&mut self, parts: Parts) -> SmallVec<[Var; 8]> {
        let lowering = self.lowering;
        let mut follows_module = false;
        let variable = |&value: &Value| {
            let Node::Atom(index) = *lowering.graph.node(value) else {
                follows_module = false;
                return self.variable(value);
            };
            let ty = lowering.type_of_atom(index);
            let is_name = std::mem::replace(&mut follows_module, ty.starts_with(':')) && ty == COMMON.name;
            self.constant(if is_name { function_name_type(lowering.unit.module.atom(index)) } else { ty })
        };
        lowering.graph.parts[parts].iter().map(variable).collect()
    }

    pub fn variable(&mut self, value: Value) -> Var {
        if let Some(known) = self.variables[value.0] {
            return known;
        }
        let variable = match *self.lowering.graph.node(value) {
            Node::None => self.nothing,
            Node::Load(..) | Node::Cast(..) => return self.path(value),
            Node::Param(index) => self.parameter(index),
            Node::Constant(ty) => self.constant(ty),
            // An action that is ruled out gives nothing to the places where its result would have met others.
            Node::Result if self.lowering.regions.has_tests => self.builder.choice(),
            // Any other source may lead back to a loop's own join.
            Node::Join(ref sources)
                if let [only] = sources[..]
                    && matches!(self.lowering.graph.node(only), Node::Param(_) | Node::Cons(..) | Node::Literal(_)) =>
            {
                self.variable(only)
            }
            Node::Position(_) => self.constant(COMMON.integer),
            Node::Atom(index) => self.constant(self.lowering.type_of_atom(index)),
            Node::Literal(index) => self.contents(&self.lowering.literal(index).contents),
            _ => {
                let to = self.builder.variable();
                self.pending.push((value, to));
                to
            }
        };
        *self.variables[value.0].insert(variable)
    }

    fn parameter(&mut self, index: u16) -> Var {
        let (value, Lowering { unit, function, .. }) = (self.builder.param(index), self.lowering);
        // A closure's parameters are numbered otherwise, and nothing calls one by its name.
        match self.holders.and_then(|_| unit.module.functions.element_offset(function)) {
            Some(at) => self.held(value, Place::Parameter(unit.function_names[at], index)),
            None => value,
        }
    }

    /// A chain of loads and casts, which may be too long to recurse over.
    fn path(&mut self, mut value: Value) -> Var {
        let mut steps = SmallVec::<[(Value, Step); 4]>::new();
        while self.variables[value.0].is_none() {
            let (from, step) = match *self.lowering.graph.node(value) {
                Node::Load(from, field) => (from, Step::Load(field)),
                Node::Cast(from, ty) => (from, Step::Cast(ty)),
                _ => break,
            };
            steps.push((std::mem::replace(&mut value, from), step));
        }
        let mut variable = self.variable(value);
        for (value, step) in steps.into_iter().rev() {
            if variable != self.nothing {
                let part = self.parts.get(&(variable, step)).copied().unwrap_or_else(|| match step {
                    Step::Load(field) => self.load(variable, field),
                    Step::Cast(ty) => self.builder.cast(variable, ty),
                });
                self.parts.insert((variable, step), part);
                variable = part;
            }
            self.variables[value.0] = Some(variable);
        }
        variable
    }

    pub fn constant(&mut self, ty: Name) -> Var {
        if is_scalar(ty) && !self.lowering.beam.follows_scalars() {
            return self.nothing;
        }
        *self.constants.entry(ty).or_insert_with(|| self.builder.constant(ty))
    }

    fn contents(&mut self, contents: &'a Contents) -> Var {
        match contents {
            Contents::Constant(ty) => self.constant(*ty),
            Contents::Opaque => self.variable(Value::OPAQUE),
            Contents::Object(..) if let Some(&known) = self.literal_vars.get(contents) => known,
            Contents::Object(ty, fields) => {
                let fields = fields.iter().map(|(field, part)| (*field, self.contents(part))).collect();
                let object = self.builder.variable();
                self.builder.push(self.frozen(object, *ty, fields));
                self.literal_vars.insert(contents, object);
                object
            }
        }
    }

    fn define(&mut self, value: Value, to: Var) {
        let op = match *self.lowering.graph.node(value) {
            ref node @ (Node::Opaque | Node::Caught) => {
                if matches!(node, Node::Caught) {
                    self.builder.push(Op::Catch { to });
                }
                // A module in it is any module, and no mere implementation of a behaviour.
                self.builder.push(Op::Const { to, ty: COMMON.unseen });
                Op::Opaque { to, ty: None }
            }
            Node::Join(ref sources) => {
                let mut sources: SmallVec<[Var; 8]> = sources.iter().map(|&source| self.variable(source)).collect();
                sources.sort_unstable();
                sources.dedup();
                sources.retain(|from| *from != self.nothing && *from != to);
                return sources.into_iter().for_each(|from| self.builder.copy(to, from));
            }
            Node::Traced(value, _) => Op::Copy { to, from: self.variable(value) },
            Node::Cons(..) => {
                let fields = self.cells(value);
                let is_open = fields.last().is_some_and(|&(field, _)| field == Field::Base);
                self.frozen(to, if is_open { COMMON.any_list } else { COMMON.list }, fields)
            }
            Node::Tuple(ref parts) => {
                let fields =
                    (1..).map(|position| COMMON.position(position)).zip(self.sequence(parts.clone())).collect();
                self.frozen(to, COMMON.tuple, fields)
            }
            Node::Object(ty, ref fields) => {
                let fields = fields.iter().map(|&(field, part)| (field, self.variable(part))).collect();
                self.frozen(to, ty, fields)
            }
            _ => return,
        };
        self.builder.push(op);
    }

    /// A run of cons cells is one object.
    fn cells(&mut self, mut list: Value) -> Vec<(Field, Var)> {
        let mut fields = Vec::new();
        while let Node::Cons(head, tail) = *self.lowering.graph.node(list)
            && fields.len() < 32
        {
            fields.push((Field::Element, self.variable(head)));
            list = tail;
        }
        if list != Value::NIL {
            fields.push((Field::Base, self.variable(list)));
        }
        fields
    }

    /// An empty field is worth keeping only to hide the base's.
    fn frozen(&self, to: Var, ty: Name, mut fields: Vec<(Field, Var)>) -> Op {
        let has_base = fields.iter().any(|&(field, _)| field == Field::Base);
        fields.retain(|&(field, value)| value != self.nothing || has_base && matches!(field, Field::Named(_)));
        if fields.is_empty() {
            return Op::Const { to, ty };
        }
        Op::New { to, object: Box::new(Allocation { ty, frozen: true, fields }) }
    }
}
