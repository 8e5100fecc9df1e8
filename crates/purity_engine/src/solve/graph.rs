//! Variables, the edges between them, and the work still to do.

use std::collections::VecDeque;

use purity_ir::{Field, Name, Var};

use super::heap::Escape;
use super::lists::{List, Lists};
use crate::domain::node::{NodeId, next_id};

const SCANS_PER_STEP: usize = 16;
const SCANS_BETWEEN_PAUSES: usize = 4096;

/// What happens to each value that arrives in a variable, apart from being copied.
#[derive(Clone, Copy)]
pub enum Edge {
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
    /// Gives `seen` what each value holds.
    Below {
        seen: Var,
        line: u32,
    },
    Store(u32),
    Send(u32),
    Escape(Escape),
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
    /// Values went along copies, and there are more to go.
    Copied,
    Flow(Edge, Batch),
    Evaluate(Var, Thunk),
}

/// Some of the 64 nodes from `first`. Most of the work is copying, and a batch is copied at once.
pub struct Batch {
    first: NodeId,
    bits: u64,
}

impl Iterator for Batch {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        let lowest = std::num::NonZeroU64::new(self.bits)?.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(self.first + lowest)
    }
}

#[derive(Clone, Copy)]
struct Held {
    var: Var,
    first: NodeId,
    bits: u64,
    /// Those that have yet to go along the variable's copies and edges.
    unsent: u64,
}

impl Held {
    fn batch(self, bits: u64) -> Batch {
        Batch { first: self.first, bits }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    values: List,
    copies: List,
    edges: List,
    thunks: List,
    is_wanted: bool,
}

enum Queued {
    Flow(u32, Batch),
    Evaluate(Var, Thunk),
}

#[derive(Default)]
pub struct Graph {
    slots: Vec<Slot>,
    values: Lists<Held>,
    copies: Lists<Var>,
    edges: Lists<Edge>,
    thunks: Lists<Thunk>,
    /// Places in `values`.
    unsent: VecDeque<u32>,
    queue: VecDeque<Queued>,
    is_sending: bool,
    pub wants_everything: bool,
    steps: usize,
    /// Batches looked at while copying, which is far cheaper than a step.
    scanned: usize,
}

impl Graph {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.values.clear();
        self.copies.clear();
        self.edges.clear();
        self.thunks.clear();
        self.unsent.clear();
        self.queue.clear();
        self.is_sending = false;
        (self.steps, self.scanned) = (0, 0);
    }

    pub fn variable(&mut self) -> Var {
        self.variables(1)
    }

    /// The first of `count` new variables in a row.
    pub fn variables(&mut self, count: usize) -> Var {
        let first = Var(next_id(&self.slots));
        self.slots.resize(self.slots.len() + count, Slot::default());
        first
    }

    pub fn values(&self, var: Var) -> impl Iterator<Item = NodeId> {
        self.values.iter(self.slots[var.0 as usize].values).flat_map(|held| held.batch(held.bits))
    }

    pub fn is_empty(&self, var: Var) -> bool {
        self.slots[var.0 as usize].values.is_empty()
    }

    pub fn add(&mut self, var: Var, value: NodeId) {
        self.add_batch(var, Batch { first: value & !63, bits: 1 << (value & 63) });
    }

    fn add_batch(&mut self, var: Var, Batch { first, bits }: Batch) {
        let list = &mut self.slots[var.0 as usize].values;
        let mut rest = *list;
        while let Some(place) = self.values.advance(&mut rest) {
            self.scanned += 1;
            let held = &mut self.values[place];
            if held.first == first {
                let new = bits & !held.bits;
                if new != 0 && held.unsent == 0 {
                    self.unsent.push_back(place);
                }
                held.bits |= new;
                held.unsent |= new;
                return;
            }
        }
        self.unsent.push_back(self.values.push(list, Held { var, first, bits, unsent: bits }));
    }

    pub fn connect(&mut self, from: Var, edge: Edge) {
        self.want(from);
        let slot = &mut self.slots[from.0 as usize];
        let place = self.edges.push(&mut slot.edges, edge);
        let mut rest = slot.values;
        while let Some(held) = self.values.pop(&mut rest) {
            self.queue_flow(place, held.batch(held.bits & !held.unsent));
        }
    }

    pub fn copy(&mut self, to: Var, from: Var) {
        if !self.is_wanted(to) {
            return self.define(to, Thunk::Copy(from));
        }
        self.want(from);
        let slot = &mut self.slots[from.0 as usize];
        self.copies.push(&mut slot.copies, to);
        let mut rest = slot.values;
        while let Some(held) = self.values.pop(&mut rest) {
            self.add_batch(to, held.batch(held.bits));
        }
    }

    pub fn define(&mut self, var: Var, thunk: Thunk) {
        if self.is_wanted(var) {
            self.queue.push_back(Queued::Evaluate(var, thunk));
        } else {
            self.thunks.push(&mut self.slots[var.0 as usize].thunks, thunk);
        }
    }

    pub fn is_wanted(&self, var: Var) -> bool {
        self.wants_everything || self.slots[var.0 as usize].is_wanted
    }

    pub fn want(&mut self, var: Var) {
        let slot = &mut self.slots[var.0 as usize];
        slot.is_wanted = true;
        while let Some(thunk) = self.thunks.pop(&mut slot.thunks) {
            self.queue.push_back(Queued::Evaluate(var, thunk));
        }
    }

    /// Values are sent on only when nothing else is left to do, so that they gather into batches.
    pub fn next_step(&mut self) -> Option<Step> {
        if self.queue.is_empty() || self.is_sending {
            self.is_sending = self.send_values();
            if self.is_sending {
                return Some(Step::Copied);
            }
        }
        self.steps += 1;
        Some(match self.queue.pop_front()? {
            Queued::Flow(edge, batch) => Step::Flow(self.edges[edge], batch),
            Queued::Evaluate(var, thunk) => Step::Evaluate(var, thunk),
        })
    }

    /// Stops now and then, so that the budget can be looked at, and says whether there is more to do.
    fn send_values(&mut self) -> bool {
        let pause_at = self.scanned + SCANS_BETWEEN_PAUSES;
        while self.scanned < pause_at
            && let Some(place) = self.unsent.pop_front()
        {
            let held = self.values[place];
            self.values[place].unsent = 0;
            let Slot { mut copies, mut edges, .. } = self.slots[held.var.0 as usize];
            while let Some(to) = self.copies.pop(&mut copies) {
                self.add_batch(to, held.batch(held.unsent));
            }
            while let Some(edge) = self.edges.advance(&mut edges) {
                self.queue_flow(edge, held.batch(held.unsent));
            }
        }
        !self.unsent.is_empty()
    }

    fn queue_flow(&mut self, edge: u32, batch: Batch) {
        if batch.bits != 0 {
            self.steps += batch.bits.count_ones() as usize - 1;
            self.queue.push_back(Queued::Flow(edge, batch));
        }
    }

    /// Counts work that is done outside the graph.
    pub fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }

    /// Values that have gone, or will go, along edges, and thunks that were evaluated.
    pub fn steps(&self) -> usize {
        self.steps + self.scanned / SCANS_PER_STEP
    }
}
