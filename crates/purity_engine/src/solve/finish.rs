//! From a solved graph to a solution.

use purity_ir::{Class, Mode, Op, Party, Var};
use rustc_hash::FxHashSet;

use super::export::Exporter;
use super::heap::OldWrite;
use super::{Attempt, Halt, Solver};
use crate::domain::budget::Level;
use crate::domain::effects::Effects;
use crate::domain::node::{Node, Nodes};
use crate::domain::summary::{Summary, Values};
use crate::domain::widen::{Part, widen};
use crate::schedule::{Aspect, Origin, Solution};
use crate::state::{Cell, InitialHeap};

impl Solver<'_> {
    /// It lies above the job's last summary, and is widened until it fits the budget.
    pub(super) fn summarise(&mut self) -> Result<Summary, Halt> {
        let (queries, last) = (self.world.queries, self.world.jobs.latest(self.id).map(|last| &last.summary));
        let last = last.filter(|last| last.size() > 0);
        if self.initialises().is_some()
            || self.job.aspect == Aspect::Actions && self.sends.waiting.is_empty() && last.is_none()
        {
            return Ok(Summary::default());
        }
        let (exact, fresh_objects) = Exporter::new(self).export();
        if self.precision.level == Level::Exact {
            if fresh_objects > self.limits.fresh_objects || exact.size() > self.limits.facts {
                self.precision.level = Level::Merged;
            } else if last.is_none_or(|last| last.is_below(&exact, Level::Exact, queries)) {
                return Ok(exact);
            }
        }
        loop {
            let summary = widen(last.into_iter().chain([&exact]).map(Part::of), self.precision.level, queries);
            if summary.size() <= self.limits.facts {
                return Ok(summary);
            }
            let wider = self.precision.level.wider();
            if wider == Level::Top || self.found.is_impure && wider == Level::Flat {
                return Err(Halt::OverBudget);
            }
            self.precision.level = wider;
            if !self.found.is_impure {
                self.limits = queries.budget.limits(self.job, wider, self.body.instructions.len());
            }
        }
    }

    /// For a solve that leaves something out. What made the job impure last time may lie there.
    pub(super) fn keep_earlier_effects(&mut self) {
        if let (Some(last), false) =
            (self.world.jobs.latest(self.id), std::mem::replace(&mut self.found.has_earlier_effects, true))
        {
            self.found.leaves.extend(&last.leaves);
            self.needs.calls.extend(&last.calls);
        }
    }

    /// Gives the job the top summary, with the effects and mutations found so far.
    pub(super) fn give_up(mut self) -> Attempt {
        self.precision.level = Level::Top;
        if self.job.aspect == Aspect::Result {
            let mut nodes = Nodes::default();
            let returns = Values::from_slice(&[nodes.intern(Node::LOST)]);
            return self.finish(Summary { returns, is_top: true, ..Summary::default() }.seal(nodes));
        }
        let last = self.world.jobs.latest(self.id);
        self.keep_earlier_effects();
        let line =
            self.body.instructions.iter().map(|instruction| instruction.line).find(|&line| line > 0).unwrap_or(0);
        self.mark(Effects::CUT_SHORT, line, Origin::OverBudget);
        let mut seen = FxHashSet::default();
        self.found.leaves.retain(|leaf| seen.insert((leaf.effects, leaf.line)));
        let found = Exporter::new(&self).export_mutations();
        let parts = last.map(|last| &last.summary).into_iter().chain([&found]).map(Part::of);
        let top = widen(parts, Level::Top, self.world.queries);
        self.finish(top)
    }

    pub(super) fn finish(mut self, summary: Summary) -> Attempt {
        for index in 0..self.heap.writes.len() {
            let OldWrite { object, field, provenance, .. } = self.heap.writes[index];
            if let Some(cell) =
                Cell::of(self.nodes[object].node, field).filter(|cell| !self.passes_on_writes(cell.owner))
            {
                self.leaf(Class::MutableState, Mode::Changes, provenance.line, Origin::WritesState(cell, provenance));
            }
        }
        if self.job.aspect == Aspect::Result {
            self.found.leaves.clear();
        }
        self.needs.calls.sort_unstable();
        self.needs.calls.dedup();
        self.needs.calls.shrink_to_fit();
        self.found.assumes.sort_unstable();
        self.found.assumes.dedup();
        let solution = Solution {
            fresh_result: self.fresh_result(),
            heap: self.initial_heap().filter(|_| !summary.is_top).map(Box::new),
            precision: self.precision,
            summary,
            calls: self.needs.calls,
            leaves: self.found.leaves,
            assumes: self.found.assumes,
            is_provisional: self.needs.is_provisional,
        };
        Attempt::Solved(Box::new(solution), self.needs.unsettled)
    }

    fn fresh_result(&self) -> Option<u32> {
        let has_fresh = |var| self.nodes_in(var).any(|node| matches!(node, Node::Fresh { .. }));
        if !has_fresh(self.returned) {
            return None;
        }
        let mut instructions = self.body.instructions.iter();
        instructions.find(|it| matches!(it.op, Op::Return(var) if has_fresh(var))).map(|instruction| instruction.line)
    }

    fn initial_heap(&self) -> Option<InitialHeap> {
        let global = self.initialises()?;
        let given =
            Party::ALL.into_iter().flat_map(|party| self.nodes_in(self.given_to(party)).map(move |node| (node, party)));
        let written = self.heap.writes.iter().flat_map(|write| {
            self.nodes_in(write.cell).map(|value| (self.nodes[write.object].node, write.field, value))
        });
        let fields = |object| {
            let cells = self.nodes.find(object).into_iter().flat_map(|id| self.heap.cells_of(id));
            cells.flat_map(|(field, var)| self.nodes_in(var).map(move |value| (field, value))).collect()
        };
        Some(InitialHeap::new(global, given.collect(), written.collect(), fields, self.calls.passed_over.clone()))
    }

    fn nodes_in(&self, var: Var) -> impl Iterator<Item = Node> {
        self.graph.values(var).map(|value| self.nodes[value].node)
    }
}
