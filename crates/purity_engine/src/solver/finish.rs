//! From a solved graph to a solution, and to what it says about globals.

use purity_ir::{Class, Field, Mode, Op, Role, Var};
use rustc_hash::FxHashSet;

use super::export::Exporter;
use super::heap::OldWrite;
use super::{Evidence, Solver};
use crate::budget::{self, Level, Widening};
use crate::fixpoint::Needs;
use crate::job::{Aspect, Origin, Solution};
use crate::node::{Node, Nodes};
use crate::outline::outline;
use crate::shared::{Cell, Stored};
use crate::summary::{Summary, Values};
use crate::widen::{Part, widen};

impl Solver<'_> {
    /// None when no widening brings it within the budget.
    pub(super) fn summarise(&mut self) -> Option<Summary> {
        if self.initialises().is_some() || self.job.aspect == Aspect::Actions && self.sends.waiting.is_empty() {
            return Some(Summary::default());
        }
        let (exact, fresh_objects) = Exporter::new(self).export();
        // A flat summary costs callers much, which is not worth it for impure or immutable code.
        let widest = match self.job.aspect {
            Aspect::Whole if self.is_condemned => Widening::Shallow,
            Aspect::Whole => Widening::Flat,
            Aspect::Actions | Aspect::Result => Widening::Merged,
        };
        let limits = self.limits();
        let widening = &mut self.precision.widening;
        if *widening == Widening::None {
            if fresh_objects <= limits.fresh_objects && exact.size() <= limits.facts {
                return Some(exact);
            }
            *widening = Widening::Merged;
        }
        loop {
            let summary = widen([Part::of(&exact)], *widening, self.world.queries);
            if summary.size() <= if *widening == Widening::Flat { budget::MOST_FACTS } else { limits.facts } {
                return Some(summary);
            }
            if *widening >= widest {
                return None;
            }
            *widening = widening.wider();
        }
    }

    /// Keeps the effects and writes found so far. The lost trail stands for the rest.
    pub(super) fn abandon(mut self, evidence: Evidence) -> (Solution, Needs) {
        self.precision.level = Level::Abandoned;
        if self.job.aspect == Aspect::Result {
            let mut nodes = Nodes::default();
            let returns = Values::from_slice(&[nodes.intern(Node::OPAQUE)]);
            return self.finish(Summary { returns, ..Summary::default() }.seal(nodes));
        }
        self.precision.is_outline = self.job.aspect == Aspect::Whole;
        let last = self.world.jobs.latest(self.id);
        self.leaves.extend(evidence.leaves.iter().chain(last.iter().flat_map(|last| &last.leaves)));
        self.needs.calls.extend(evidence.needs.calls.iter().chain(&self.world.jobs[self.id].calls));
        self.needs.missing.extend(evidence.needs.missing);
        let line =
            self.body.instructions.iter().map(|instruction| instruction.line).find(|&line| line > 0).unwrap_or(0);
        self.leaf(Class::Unknown, Mode::Both, line, Origin::OverBudget);
        let mut seen = FxHashSet::default();
        self.leaves.retain(|leaf| seen.insert((leaf.effects, leaf.line)));
        // Taking in the last outline means that it only grows, and so soon settles.
        let last = last.filter(|last| last.precision.level == Level::Abandoned);
        let found = Exporter::new(&self).export_outline();
        let summary =
            outline(last.map(|last| &last.summary).into_iter().chain([&found]).map(Part::of), self.world.queries);
        self.finish(summary)
    }

    pub(super) fn finish(mut self, summary: Summary) -> (Solution, Needs) {
        if self.job.aspect == Aspect::Result {
            self.leaves.clear();
        }
        self.publish_initial_heap();
        self.publish_late_writes();

        // A summary may be too large for callers although the body itself can be judged.
        let is_open = self.precision.level == Level::Abandoned && !self.is_condemned
            || !summary.deferred.is_empty()
            || summary.writes.iter().any(|write| !matches!(summary.root(write.object), Node::Param(_) | Node::Rest(_)))
            || matches!(self.body.role, Role::Constructor { .. });
        let solution = Solution {
            precision: self.precision,
            fresh_result: self.fresh_result(),
            summary,
            leaves: self.leaves,
            assumes: self.assumes,
            is_open,
        };
        (solution, self.needs)
    }

    fn fresh_result(&self) -> Option<u32> {
        let has_fresh = |var| self.graph.values(var).any(|value| matches!(self.nodes[value].node, Node::Fresh { .. }));
        if !has_fresh(self.returned) {
            return None;
        }
        self.body
            .instructions
            .iter()
            .find(|instruction| matches!(instruction.op, Op::Return(var) if has_fresh(var)))
            .map(|instruction| instruction.line)
    }

    fn publish_initial_heap(&mut self) {
        let Some(global) = self.initialises() else { return };
        for id in 0..self.nodes.len() {
            if let Node::Shared { owner, object } = self.nodes[id].node
                && owner == global
            {
                for (field, var) in self.heap.cells_of(id) {
                    let cell = Cell { owner, object: object.key, field };
                    // A write to an opaque value must count against those who reach it from here.
                    let hold = |value| match value {
                        Node::Opaque { ty, holder: None } => Node::Opaque { ty, holder: Some(owner) },
                        value => value,
                    };
                    self.needs.stores.push(Stored { cell, values: self.lasting(var).map(hold).collect(), late: None });
                }
            }
        }
    }

    fn publish_late_writes(&mut self) {
        if self.passes_on_writes() {
            return;
        }
        for index in 0..self.heap.writes.len() {
            let OldWrite { object, field, cell: var, provenance } = self.heap.writes[index];
            if let Node::Shared { owner, object } = self.nodes[object].node {
                let cell = Cell { owner, object: object.key, field };
                // Readers of state get an opaque value anyway. What blurred code seems to store is
                // mostly false, and would spread to all of them.
                let is_blurred = field == Field::Deep || self.is_outlining && provenance.distance > 0;
                let kept = |value: &Node| !is_blurred && !matches!(value, Node::Opaque { holder: None, .. });
                let values = self.lasting(var).filter(kept).collect();
                self.needs.stores.push(Stored { cell, values, late: Some(provenance.line) });
                self.leaf(Class::MutableState, Mode::Changes, provenance.line, Origin::WritesState(cell, provenance));
            }
        }
    }

    /// The values that mean the same in every body.
    fn lasting(&self, var: Var) -> impl Iterator<Item = Node> {
        let nodes = self.graph.values(var).map(|value| self.nodes[value].node);
        let lasting = |node| match node {
            Node::Const(_) | Node::Opaque { .. } | Node::Shared { .. } => Some(node),
            Node::Untracked => Some(Node::OPAQUE),
            _ => None,
        };
        nodes.filter_map(lasting)
    }
}
