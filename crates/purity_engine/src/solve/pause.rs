//! A solver that has come far, and then needs other jobs, goes on from where it was.
//!
//! That ends as starting afresh would: no summary that it has looked at can change before its own solution is in.

use std::mem::{swap, take};

use super::needs::Needs;
use super::workspace::Tables;
use super::{Found, Solver};
use crate::domain::budget::{Limits, Precision};

/// With fewer steps, starting afresh costs less than keeping the tables.
const STEPS_WORTH_KEEPING: usize = 400;

pub struct Paused {
    pub(super) precision: Precision,
    /// The steps of earlier tries.
    pub(super) spent: usize,
    limits: Limits,
    tables: Tables,
    needs: Needs,
    found: Found,
}

impl Solver<'_> {
    pub(super) fn pause(mut self, spent: usize) -> Option<Box<Paused>> {
        (self.graph.steps() >= STEPS_WORTH_KEEPING).then(|| {
            let mut tables = Tables::default();
            self.swap_tables(&mut tables);
            let (needs, found) = (take(&mut self.needs), take(&mut self.found));
            Box::new(Paused { precision: self.precision, spent, limits: self.limits, tables, needs, found })
        })
    }

    pub(super) fn resume(&mut self, mut paused: Paused) {
        self.swap_tables(&mut paused.tables);
        (self.limits, self.needs, self.found) = (paused.limits, paused.needs, paused.found);
    }

    fn swap_tables(&mut self, Tables { nodes, graph, heap, calls, sends }: &mut Tables) {
        swap(self.nodes, nodes);
        swap(self.graph, graph);
        swap(self.heap, heap);
        swap(self.calls, calls);
        swap(self.sends, sends);
    }
}
