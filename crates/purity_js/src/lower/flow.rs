//! Control flow: which assignments reach a use, and what a test tells about a variable.

use std::ops::RangeInclusive;

use purity_ir::{Field, Meeting, RecentStores, Region, Var, Ways};

use super::repeats::Repeatable;
use super::{Lowerer, Values};
use crate::link::{Facts, Type};
use crate::runtime::{Filter, NOT_AN_OBJECT, emit};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId};

pub(super) struct Flow {
    state: State,
    /// For each variable, the sets that collect whatever is assigned to it from here on.
    watchers: Vec<Vec<Var>>,
    /// What the tests around this point have shown.
    facts: Facts,
}

#[derive(Clone)]
struct State {
    /// The values of the variables that are assigned more than once.
    values: Vec<Values>,
    /// What has just been stored in objects that only this function has.
    stored: Stored,
    is_reachable: bool,
}

/// By the variable that holds the object, and the one that a computed key is.
type Stored = RecentStores<(BindingId, Option<BindingId>)>;

impl Flow {
    pub fn new(variables: usize) -> Self {
        let state = State { values: vec![None; variables], stored: Stored::default(), is_reachable: true };
        Self { state, watchers: vec![Vec::new(); variables], facts: Vec::new() }
    }

    pub fn current(&self, slot: usize) -> Values {
        self.state.values[slot]
    }

    pub fn stored(&mut self) -> &mut Stored {
        &mut self.state.stored
    }
}

impl Lowerer<'_> {
    pub(super) fn update(&mut self, slot: usize, values: Values) {
        self.flow.state.values[slot] = values;
        for &watcher in self.flow.watchers[slot].iter().filter(|_| values.is_some()) {
            self.builder.copy(watcher, values.unwrap_or(self.nothing));
        }
    }

    /// The values that a variable has now, and all that it is given later.
    pub(super) fn watch(&mut self, slot: usize) -> Var {
        let watcher = self.builder.join(self.flow.current(slot));
        self.flow.watchers[slot].push(watcher);
        watcher
    }

    pub(super) fn leave(&mut self) -> Values {
        self.flow.state.is_reachable = false;
        None
    }

    pub(super) fn block(&mut self, parts: &[NodeId]) -> Values {
        let facts = self.flow.facts.len();
        let (mut last, mut previous) = (None, None);
        for &part in parts {
            self.originals.forwarded = previous.and_then(|store| self.step_into_copy(store, part)).zip(last);
            last = self.flow.state.is_reachable.then(|| self.lower(part)).flatten();
            previous = Some(part);
        }
        self.flow.facts.truncate(facts);
        last
    }

    pub(super) fn region(&mut self, nodes: RangeInclusive<NodeId>, parts: &[NodeId]) -> Values {
        let mut joined = self.flow.state.clone();
        joined.stored.clear();
        let (mut opened, start) = (Vec::new(), self.builder.region);
        for (slot, &binding) in self.tree[self.function].reassigned.iter().enumerate() {
            if self.tree[binding].writes.iter().any(|write| nodes.contains(write)) {
                let watcher = self.watch(slot);
                joined.values[slot] = Some(watcher);
                opened.push((slot, watcher));
            }
        }
        for &part in parts {
            self.flow.state.clone_from(&joined);
            self.block(&[part]);
            self.builder.region = start;
        }
        self.flow.state = joined;
        for (slot, watcher) in opened {
            self.flow.watchers[slot].retain(|&other| other != watcher);
        }
        None
    }

    /// Lowers something that may not run.
    pub(super) fn perhaps(&mut self, node: NodeId) -> Values {
        let (skipped, start) = (self.flow.state.clone(), self.builder.region);
        let values = self.block(&[node]);
        self.merge(skipped, start);
        values
    }

    /// Goes on from here, or from another state and its region.
    fn merge(&mut self, other: State, region: Region) {
        if !self.flow.state.is_reachable {
            (self.flow.state, self.builder.region) = (other, region);
        } else if other.is_reachable {
            let here = std::mem::take(&mut self.flow.state.values);
            self.flow.state.values = self.meet(&here, other.values, region);
            self.flow.state.stored.keep_common(&other.stored);
            self.builder.region = self.builder.either(self.builder.region, region);
        }
    }

    /// The values from here, or the others if control comes through their region.
    fn meet(&mut self, here: &[Values], others: Vec<Values>, region: Region) -> Vec<Values> {
        let mut meeting = Meeting::new(others);
        let mut ways =
            Ways { earlier: Some(region).filter(|&it| it != self.builder.region), builder: &mut self.builder };
        for (slot, &values) in here.iter().enumerate() {
            // Lowering goes by whether an expression is text.
            match (meeting.values[slot], values) {
                (Some(only), None) | (None, Some(only)) if only == self.text => meeting.values[slot] = Some(only),
                _ => meeting.meet(slot, values, &mut ways),
            }
        }
        meeting.values
    }

    /// An `if`, `||` or `&&`.
    pub(super) fn choice(&mut self, node: NodeId) -> Values {
        let (test, then, otherwise) = match self.tree[node] {
            Node::If { test, then, otherwise } => (test, Some(then), Some(otherwise)),
            Node::Or(left, right) => (left, None, Some(right)),
            Node::And(left, right) => (left, Some(right), None),
            _ => return None,
        };
        let tested = self.lower(test);
        if self.function == FunctionId::TOP && otherwise.is_some() && self.value(node).is_builtin("globalThis") {
            return Some(emit::global_object(self.linker, &mut self.builder));
        }
        // The left side of `&&` is the result only when it is falsy, and so no object.
        let passed_on = tested.filter(|&tested| then.is_none() || tested == self.text);
        // What is false need not be `null`, so `??` may still pass it on.
        let is_decided = |&outcome: &bool| outcome || then.is_some();
        if let Some(outcome) =
            self.linker.truth(self.module, test).or_else(|| self.constant_truth(test).filter(is_decided))
        {
            return (if outcome { then } else { otherwise }).map_or(passed_on, |branch| self.lower(branch));
        }
        let [if_true, if_false] = self.tests(test);
        let regions =
            [if then.is_some() { if_true } else { Vec::new() }, if_false].map(|tests| self.builder.guarded(tests));
        let before = self.flow.state.clone();
        self.builder.region = regions[0];
        let first = then.map_or(passed_on, |then| self.branch(test, true, then));
        let after_first = std::mem::replace(&mut self.flow.state, before);
        let end_of_first = std::mem::replace(&mut self.builder.region, regions[1]);
        let second = otherwise.map_or(passed_on, |otherwise| self.branch(test, false, otherwise));
        // What follows `if (test) return` knows that the test failed.
        if after_first.is_reachable != self.flow.state.is_reachable {
            self.learn(test, after_first.is_reachable);
        }
        let values = self.meet(&[second], vec![first], end_of_first)[0];
        self.merge(after_first, end_of_first);
        values
    }

    fn branch(&mut self, test: NodeId, outcome: bool, body: NodeId) -> Values {
        let facts = self.flow.facts.len();
        self.learn(test, outcome);
        self.rule_out_original(test, outcome);
        let values = self.lower(body);
        self.flow.facts.truncate(facts);
        values
    }

    fn learn(&mut self, test: NodeId, outcome: bool) {
        let facts = self.linker.facts(self.module, test, outcome);
        let is_constant =
            |binding: BindingId| self.tree[binding].writes.len() == 1 && !self.tree[binding].written_elsewhere;
        self.flow.facts.extend(facts.into_iter().filter(|(binding, _)| is_constant(*binding)));
    }

    fn fact(&self, binding: BindingId) -> Option<&Type> {
        self.flow.facts.iter().rev().find(|(known, _)| *known == binding).map(|(_, ty)| ty)
    }

    /// The values of a variable that have passed the tests around this point.
    pub(super) fn narrowed(&mut self, binding: BindingId, values: Var) -> Var {
        match self.fact(binding) {
            Some(Type::Text) => self.text,
            Some(Type::Number) => self.nothing,
            Some(&Type::Shape(class)) => self.cast(values, &Type::Shape(class)),
            Some(&Type::Builtin(name, _)) if &*name == NOT_AN_OBJECT || Filter::parse(&name).is_some() => {
                self.once(Repeatable::Cast(values, name))
            }
            _ => values,
        }
    }

    /// Lowers the object of an access. What `typeof` does not call an object may be a function, with properties.
    pub(super) fn accessed(&mut self, object: NodeId) -> Values {
        match self.tree[object] {
            Node::Var(binding) if self.fact(binding).is_some_and(|ty| ty.is(NOT_AN_OBJECT)) => {
                self.stored(object, binding)
            }
            _ => self.as_object(object),
        }
    }

    /// Lowers something whose properties are used. A `length` is taken for a number, but not such a one.
    pub(super) fn as_object(&mut self, node: NodeId) -> Values {
        match self.tree[node] {
            Node::Member(owner, Key::Named(name)) if &*name == "length" && self.type_of(node) == Type::Unknown => {
                let owner = self.accessed(owner)?;
                self.load_at(node, owner, Field::Element);
                Some(self.load(owner, Field::Named(name)))
            }
            _ => self.lower(node),
        }
    }

    pub(super) fn type_of(&self, node: NodeId) -> Type {
        let ty = match self.tree[node] {
            Node::Var(binding)
                if let Some(ty) = self
                    .fact(binding)
                    .filter(|ty| !matches!(ty, Type::Builtin(name, _) if &**name == NOT_AN_OBJECT || Filter::parse(name).is_some())) =>
            {
                ty.clone()
            }
            _ => self.linker.type_of(self.module, node),
        };
        let is_class = ty.options().iter().any(|it| matches!(it, Type::Shape(_)));
        if is_class && self.is_from_own_container(node) && !self.is_annotated(node) { Type::Unknown } else { ty }
    }
}
