//! From a solved graph to a summary: keeps what callers can see, and forgets the rest.

use purity_ir::{Class, Field, Mode, Op, Role, Var};
use rustc_hash::FxHashSet;

use super::heap::OldWrite;
use super::{Evidence, Solver};
use crate::budget::{self, Level, Widening};
use crate::fixpoint::Needs;
use crate::job::{Aspect, Origin, Solution};
use crate::node::{Node, NodeId, Nodes};
use crate::outline::outline;
use crate::shared::{Cell, Stored};
use crate::summary::{Content, Deferred, Read, Summary, Values, Write};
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
        let widening = &mut self.precision.widening;
        if *widening == Widening::None {
            if fresh_objects <= self.limits.fresh_objects && exact.size() <= self.limits.facts {
                return Some(exact);
            }
            *widening = Widening::Merged;
        }
        loop {
            let summary = widen([Part::of(&exact)], *widening, self.world.queries);
            if summary.size() <= if *widening == Widening::Flat { budget::MOST_FACTS } else { self.limits.facts } {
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
                        Node::Opaque { ty, holder: None } => {
                            Node::Opaque { ty, holder: Some(self.world.queries.intern_cell(cell)) }
                        }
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

struct Exporter<'s, 'a> {
    solver: &'s Solver<'a>,
    merges_fresh: bool,
    nodes: Nodes,
    /// By the solver's id.
    exported: Vec<Option<NodeId>>,
    /// Fresh objects whose contents have yet to be exported.
    unopened: Vec<NodeId>,
    contents: Vec<Content>,
}

impl<'s, 'a> Exporter<'s, 'a> {
    fn new(solver: &'s Solver<'a>) -> Self {
        let exported = vec![None; solver.nodes.len() as usize];
        Self {
            solver,
            merges_fresh: false,
            nodes: Nodes::with_capacity(solver.nodes.len().min(28) as usize),
            exported,
            unopened: Vec::new(),
            contents: Vec::new(),
        }
    }

    /// The summary, and how many fresh objects it tells apart.
    fn export(mut self) -> (Summary, usize) {
        let solver = self.solver;
        let mut summary = Summary { writes: self.writes(), deferred: self.deferred(), ..Summary::default() };
        if solver.job.aspect != Aspect::Actions {
            summary.returns = self.values(solver.returned);
        }
        self.open_objects();
        let fresh_objects =
            (0..self.nodes.len()).filter(|&id| matches!(self.nodes[id].node, Node::Fresh { .. })).count();

        if solver.job.aspect == Aspect::Whole {
            // Exceptions are many, and rarely more than passed along.
            self.merges_fresh = true;
            summary.throws = self.values(solver.thrown);
            self.open_objects();
            summary.reads = self.reads();
            summary.is_lost = solver.code.loses_trail;
        }
        summary.contents = self.contents;
        (summary.seal(self.nodes), fresh_objects)
    }

    /// Just what [`outline`] looks at.
    fn export_outline(mut self) -> Summary {
        let (writes, deferred, returns) = (self.writes(), self.deferred(), self.values(self.solver.returned));
        let summary = Summary { writes, deferred, returns, ..Summary::default() };
        summary.seal(self.nodes)
    }

    fn writes(&mut self) -> Vec<Write> {
        let solver = self.solver;
        let kept = solver
            .heap
            .writes
            .iter()
            .filter(|write| solver.passes_on_writes() || solver.nodes[write.object].node.is_symbolic());
        let export = |&OldWrite { object, field, cell, provenance }| Write {
            object: self.node(object),
            field,
            values: self.values(cell),
            id: 0,
            provenance,
        };
        kept.map(export).collect()
    }

    fn deferred(&mut self) -> Vec<Deferred> {
        let sends = self.solver.sends.waiting.iter().map(|send| Deferred {
            selector: send.selector,
            receiver: self.node(send.receiver),
            arguments: send.arguments.fixed.iter().map(|&var| self.values(var)).collect(),
            spread: send.arguments.spread.map(|var| self.values(var)),
            result: None,
            id: 0,
            line: send.line,
        });
        sends.collect()
    }

    fn reads(&mut self) -> Vec<Read> {
        let nodes = &self.solver.nodes;
        let mut reads = Vec::new();
        for &(object, field) in &self.solver.heap.reads {
            if nodes.root(object).is_symbolic() || self.exported[nodes[object].root as usize].is_some() {
                reads.push(Read { object: self.node(object), field, into: None });
            }
        }
        reads
    }

    fn open_objects(&mut self) {
        while let Some(id) = self.unopened.pop() {
            let object = self.node(id);
            for (field, cell) in self.solver.heap.cells_of(id) {
                let values = self.values(cell);
                if !values.is_empty() {
                    self.contents.push(Content { object, field, values });
                }
            }
        }
    }

    fn values(&mut self, var: Var) -> Values {
        self.solver.graph.values(var).map(|value| self.node(value)).collect()
    }

    fn node(&mut self, id: NodeId) -> NodeId {
        if let Some(exported) = self.exported[id as usize] {
            return exported;
        }
        let node = match self.solver.nodes[id].node {
            Node::Fresh { object, .. } => {
                self.unopened.push(id);
                let is_bare = object.frozen && self.solver.heap.cells_of(id).next().is_none();
                Node::Fresh { context: 0, object: if self.merges_fresh || is_bare { object.merged() } else { object } }
            }
            node => node.parent().map_or(node, |parent| node.with_parent(self.node(parent))),
        };
        let exported = self.nodes.intern(node);
        self.exported[id as usize] = Some(exported);
        exported
    }
}
