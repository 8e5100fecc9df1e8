//! From a solved graph to a summary: keeps what callers can see, and forgets the rest.

use purity_ir::{Class, Field, Mode, Op, Role, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heap::OldWrite;
use super::{Closing, Solver};
use crate::budget::Level;
use crate::job::{Aspect, Needs, Origin, Solution};
use crate::node::{Node, NodeId, Nodes, digest};
use crate::shared::{Cell, Stored};
use crate::summary::{Content, Deferred, Summary, Values, Write};

impl Solver<'_> {
    pub(super) fn summarise(&mut self, fresh_objects_allowed: usize) -> Summary {
        if self.initialises().is_some() {
            return Summary::default();
        }
        let exporter = Exporter::new(self, self.precision.merges_fresh);
        let (summary, fresh_objects) = exporter.export();
        if fresh_objects <= fresh_objects_allowed || self.precision.merges_fresh {
            return summary;
        }
        self.precision.merges_fresh = true;
        self.summarise(fresh_objects_allowed)
    }

    /// Keeps the effects and writes found so far. The lost trail stands for the rest.
    pub(super) fn abandon(mut self) -> (Solution, Needs) {
        self.precision.level = Level::Abandoned;
        let line =
            self.body.instructions.iter().map(|instruction| instruction.line).find(|&line| line > 0).unwrap_or(0);
        if self.job.aspect != Aspect::Result {
            self.leaf(Class::Unknown, Mode::Both, line, Origin::OverBudget);
        }

        let mut nodes = Nodes::default();
        let opaque = Values::from_slice(&[nodes.intern(Node::Opaque(None))]);
        let mut writes: Vec<Write> = Vec::new();
        for write in &self.heap.writes {
            if let root @ (Node::Param(_) | Node::Rest(_)) = self.nodes[write.object].node
                && let object = nodes.intern(root)
                && writes.iter().all(|known| known.object != object)
            {
                writes.push(Write {
                    object,
                    field: Field::Any,
                    values: opaque.clone(),
                    id: digest(root),
                    provenance: write.provenance,
                });
            }
        }
        let returns = if self.job.aspect == Aspect::Actions { Values::new() } else { opaque.clone() };
        let summary = Summary { returns, throws: opaque, writes, is_lost: true, ..Summary::default() };
        self.finish(seal(summary, nodes))
    }

    pub(super) fn finish(mut self, summary: Summary) -> (Solution, Needs) {
        if self.job.aspect == Aspect::Result {
            self.leaves.clear();
        }
        self.publish_initial_heap();
        self.publish_late_writes();
        self.needs.globals.sort_unstable();
        self.needs.globals.dedup();
        let is_open = !summary.deferred.is_empty()
            || summary.writes.iter().any(|write| !matches!(summary.root(write.object), Node::Param(_) | Node::Rest(_)))
            || matches!(self.body.role, Role::Constructor { .. });
        let solution = Solution {
            label: self.body.label,
            file: self.body.file,
            kind: self.body.kind,
            receivers: self.body.receivers,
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
        let has_fresh =
            |var| self.graph.values(var).iter().any(|&value| matches!(self.nodes[value].node, Node::Fresh { .. }));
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
                for &(field, var) in self.heap.cells_of(id) {
                    self.needs.stores.push(Stored {
                        cell: Cell { owner, object: object.key, field },
                        values: self.lasting(var),
                        late: None,
                    });
                }
            }
        }
    }

    fn publish_late_writes(&mut self) {
        if self.passes_on_writes() {
            return;
        }
        for OldWrite { object, field, cell: var, provenance } in std::mem::take(&mut self.heap.writes) {
            if let Node::Shared { owner, object } = self.nodes[object].node {
                let cell = Cell { owner, object: object.key, field };
                self.needs.stores.push(Stored { cell, values: self.lasting(var), late: Some(provenance.line) });
                self.leaf(Class::MutableState, Mode::Changes, provenance.line, Origin::WritesState(cell, provenance));
            }
        }
    }

    /// The values that mean the same in every body.
    fn lasting(&self, var: Var) -> Vec<Node> {
        let nodes = self.graph.values(var).iter().map(|&value| self.nodes[value].node);
        nodes.filter(|node| matches!(node, Node::Const(_) | Node::Opaque(_) | Node::Shared { .. })).collect()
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
    contents: FxHashMap<(NodeId, Field), Values>,
}

impl<'s, 'a> Exporter<'s, 'a> {
    fn new(solver: &'s Solver<'a>, merges_fresh: bool) -> Self {
        let exported = vec![None; solver.nodes.len() as usize];
        Self {
            solver,
            merges_fresh,
            nodes: Nodes::default(),
            exported,
            unopened: Vec::new(),
            contents: FxHashMap::default(),
        }
    }

    /// The summary, and how many fresh objects it tells apart.
    fn export(mut self) -> (Summary, usize) {
        let solver = self.solver;
        let is_lost =
            solver.body.instructions.iter().any(|i| matches!(i.op, Op::Effect { class, .. } if class.is_lost_trail()));
        let mut summary = Summary { is_lost: is_lost && !solver.world.queries.is_immutable, ..Summary::default() };
        summary.writes = self.writes();
        summary.deferred = self.deferred();
        if solver.job.aspect != Aspect::Actions {
            summary.returns = self.values(solver.returned);
        }
        self.open_objects();
        let fresh_objects =
            (0..self.nodes.len()).filter(|&id| matches!(self.nodes[id].node, Node::Fresh { .. })).count();

        if !solver.world.queries.is_immutable {
            // Exceptions are many, and rarely more than passed along.
            self.merges_fresh = true;
            summary.throws = self.values(solver.thrown);
            self.open_objects();
            self.reads();
        }
        self.link_results(&mut summary.deferred);
        summary.contents =
            self.contents.into_iter().map(|((object, field), values)| Content { object, field, values }).collect();
        summary.contents.sort_by_key(|content| content.object);
        (seal(summary, self.nodes), fresh_objects)
    }

    fn writes(&mut self) -> Vec<Write> {
        let solver = self.solver;
        let is_kept = |write: &&OldWrite| solver.passes_on_writes() || solver.nodes[write.object].node.is_symbolic();
        let writes = solver.heap.writes.iter().filter(is_kept).map(|write| {
            let object = self.node(write.object);
            let id = digest((self.nodes[object].digest, write.field));
            Write { object, field: write.field, values: self.values(write.cell), id, provenance: write.provenance }
        });
        writes.collect()
    }

    fn deferred(&mut self) -> Vec<Deferred> {
        let sends = self.solver.calls.waiting.iter().map(|send| {
            let receiver = self.node(send.receiver);
            Deferred {
                selector: send.selector,
                receiver,
                arguments: send.arguments.fixed.iter().map(|&var| self.values(var)).collect(),
                spread: send.arguments.spread.map(|var| self.values(var)),
                result: None,
                id: digest((self.nodes[receiver].digest, send.selector, send.arguments.fixed.len())),
                line: send.line,
            }
        });
        sends.collect()
    }

    fn link_results(&self, deferred: &mut [Deferred]) {
        for (exported, waiting) in deferred.iter_mut().zip(&self.solver.calls.waiting) {
            exported.result = self.nodes.find(self.solver.result_of(waiting.receiver, waiting.selector));
        }
    }

    fn reads(&mut self) {
        let nodes = &self.solver.nodes;
        for id in (0..nodes.len()).filter(|&id| matches!(nodes[id].node, Node::Load(..))) {
            if nodes.root(id).is_symbolic() || self.exported[nodes[id].root as usize].is_some() {
                self.node(id);
            }
        }
    }

    fn open_objects(&mut self) {
        while let Some(id) = self.unopened.pop() {
            let object = self.node(id);
            for &(field, cell) in self.solver.heap.cells_of(id) {
                let values = self.values(cell);
                if !values.is_empty() {
                    let known = self.contents.entry((object, field)).or_default();
                    known.extend(values);
                    known.sort_unstable();
                    known.dedup();
                }
            }
        }
    }

    fn values(&mut self, var: Var) -> Values {
        // No caller will look at a closed body's values.
        if self.solver.closing == Closing::Everything {
            return Values::new();
        }
        let mut values: Values = self.solver.graph.values(var).iter().map(|&value| self.node(value)).collect();
        values.sort_unstable();
        values.dedup();
        values
    }

    fn node(&mut self, id: NodeId) -> NodeId {
        if let Some(exported) = self.exported[id as usize] {
            return exported;
        }
        let node = match self.solver.nodes[id].node {
            Node::Fresh { object, .. } => {
                self.unopened.push(id);
                let is_bare = object.frozen && self.solver.heap.cells_of(id).is_empty();
                Node::Fresh { context: 0, object: if self.merges_fresh || is_bare { object.merged() } else { object } }
            }
            node => node.parent().map_or(node, |parent| node.with_parent(self.node(parent))),
        };
        let exported = self.nodes.intern(node);
        self.exported[id as usize] = Some(exported);
        exported
    }
}

/// Gives a summary its nodes and its digest.
fn seal(mut summary: Summary, nodes: Nodes) -> Summary {
    let mut facts = FxHashSet::default();
    let mut note =
        |owner: u64, values: &[NodeId]| facts.extend(values.iter().map(|&value| digest((owner, nodes[value].digest))));
    note(0, &(0..nodes.len()).collect::<Vec<_>>());
    note(1, &summary.returns);
    note(2, &summary.throws);
    for content in &summary.contents {
        note(digest((3, nodes[content.object].digest, content.field)), &content.values);
    }
    for write in &summary.writes {
        note(digest((4, write.id)), &[write.object]);
        note(digest((5, write.id)), &write.values);
    }
    for send in &summary.deferred {
        note(digest((6, send.id, send.spread.is_some())), &[send.receiver]);
        for (position, values) in send.arguments.iter().chain(&send.spread).enumerate() {
            note(digest((7, send.id, position)), values);
        }
    }
    summary.digest = facts.into_iter().fold(u64::from(summary.is_lost), u64::wrapping_add);
    summary.nodes = nodes.into_vec();
    summary
}
