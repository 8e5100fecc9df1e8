//! Variables, the edges between them, and the work still to do.

use std::collections::VecDeque;

use purity_ir::{Field, Name, Var};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::heap::Escape;
use crate::node::{NodeId, next_id};

/// Sets up to this size are searched; larger ones are hashed.
const SMALL_SET: usize = 16;

/// What happens to each value that arrives in a variable.
#[derive(Clone, Copy)]
pub enum Edge {
    Copy(Var),
    Cast(Var, Name),
    Load {
        to: Var,
        field: Field,
        line: u32,
    },
    /// A load whose value nothing uses.
    Read {
        field: Field,
        line: u32,
    },
    /// A read of a field that a `Deep` load covers. `seen` is that load's.
    Look {
        seen: Var,
        field: Field,
        line: u32,
    },
    /// The variable is an argument of this wide send.
    Argument(u32),
    /// Sits on `seen`, and adds to it whatever each value holds.
    Reach {
        seen: Var,
        to: Var,
        line: u32,
    },
    Store(u32),
    Send(u32),
    Escape(Escape),
    /// Unknown code may have filled it.
    Scramble,
}

/// A source of values for a variable, not looked at until the variable is wanted.
#[derive(Clone, Copy)]
pub enum Thunk {
    Copy(Var),
    Instruction(u32),
    Import { instance: u32, node: NodeId },
    Result(u32),
    Send(u32),
}

pub enum Step {
    Flow(Edge, NodeId),
    Evaluate(Var, Thunk),
}

#[derive(Clone, Default)]
struct Slot {
    values: SmallVec<[NodeId; 4]>,
    /// The last of a list in `Graph::edges`.
    edges: Option<u32>,
    /// The last of a list in `Graph::thunks`.
    thunks: Option<u32>,
    is_wanted: bool,
}

pub struct Graph {
    slots: Vec<Slot>,
    edges: Vec<(Edge, Option<u32>)>,
    thunks: Vec<(Thunk, Option<u32>)>,
    large_sets: FxHashSet<(Var, NodeId)>,
    queue: VecDeque<Step>,
    wants_everything: bool,
    steps_done: usize,
}

impl Graph {
    pub fn new(variables: u32, wants_everything: bool) -> Self {
        Self {
            slots: vec![Slot::default(); variables as usize],
            edges: Vec::new(),
            thunks: Vec::new(),
            large_sets: FxHashSet::default(),
            queue: VecDeque::new(),
            wants_everything,
            steps_done: 0,
        }
    }

    pub fn variable(&mut self) -> Var {
        self.variables(1)
    }

    /// The first of `count` new variables in a row.
    pub fn variables(&mut self, count: usize) -> Var {
        let first = Var(next_id(&self.slots));
        self.slots.resize_with(self.slots.len() + count, Slot::default);
        first
    }

    pub fn values(&self, var: Var) -> &[NodeId] {
        &self.slots[var.0 as usize].values
    }

    pub fn add(&mut self, var: Var, value: NodeId) {
        let slot = &mut self.slots[var.0 as usize];
        let is_new = if slot.values.len() < SMALL_SET {
            !slot.values.contains(&value)
        } else {
            self.large_sets.insert((var, value))
        };
        if !is_new {
            return;
        }
        slot.values.push(value);
        if slot.values.len() == SMALL_SET {
            self.large_sets.extend(slot.values.iter().map(|&value| (var, value)));
        }
        let mut next = slot.edges;
        while let Some(index) = next {
            let edge;
            (edge, next) = self.edges[index as usize];
            self.queue.push_back(Step::Flow(edge, value));
        }
    }

    pub fn connect(&mut self, from: Var, edge: Edge) {
        self.want(from);
        let slot = &mut self.slots[from.0 as usize];
        let previous = slot.edges.replace(next_id(&self.edges));
        self.edges.push((edge, previous));
        self.queue.extend(slot.values.iter().map(|&value| Step::Flow(edge, value)));
    }

    pub fn copy(&mut self, to: Var, from: Var) {
        if self.is_wanted(to) { self.connect(from, Edge::Copy(to)) } else { self.define(to, Thunk::Copy(from)) }
    }

    pub fn define(&mut self, var: Var, thunk: Thunk) {
        if self.is_wanted(var) {
            self.queue.push_back(Step::Evaluate(var, thunk));
        } else {
            let previous = self.slots[var.0 as usize].thunks.replace(next_id(&self.thunks));
            self.thunks.push((thunk, previous));
        }
    }

    pub fn is_wanted(&self, var: Var) -> bool {
        self.wants_everything || self.slots[var.0 as usize].is_wanted
    }

    pub fn want(&mut self, var: Var) {
        let slot = &mut self.slots[var.0 as usize];
        slot.is_wanted = true;
        let mut next = slot.thunks.take();
        while let Some(index) = next {
            let thunk;
            (thunk, next) = self.thunks[index as usize];
            self.queue.push_back(Step::Evaluate(var, thunk));
        }
    }

    pub fn next_step(&mut self) -> Option<Step> {
        self.steps_done += 1;
        self.queue.pop_front()
    }

    /// Done and queued.
    pub fn steps(&self) -> usize {
        self.steps_done + self.queue.len()
    }
}
