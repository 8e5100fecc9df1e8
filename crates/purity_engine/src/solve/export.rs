//! From a solved graph to a summary: keeps what callers can see, and forgets the rest.

use purity_ir::{Party, Var};

use super::Solver;
use super::heap::OldWrite;
use crate::domain::node::{Node, NodeId, Nodes};
use crate::domain::summary::{Content, Deferred, Read, Summary, Values, Write};
use crate::schedule::Aspect;

pub(super) struct Exporter<'s, 'a> {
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
    pub fn new(solver: &'s Solver<'a>) -> Self {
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
    pub fn export(mut self) -> (Summary, usize) {
        let solver = self.solver;
        let mut summary = Summary { writes: self.writes(), deferred: self.deferred(), ..Summary::default() };
        if solver.job.aspect != Aspect::Actions {
            summary.returns = self.values(solver.returned);
        }
        summary.given = Party::ALL.map(|party| self.values(solver.given_to(party)));
        self.open_objects();
        let fresh_objects =
            (0..self.nodes.len()).filter(|&id| matches!(self.nodes[id].node, Node::Fresh { .. })).count();

        if solver.job.aspect == Aspect::Whole {
            // Exceptions are many, and rarely more than passed along.
            self.merges_fresh = true;
            summary.throws = self.values(solver.thrown);
            self.open_objects();
            summary.reads = self.reads();
        }
        summary.contents = self.contents;
        (summary.seal(self.nodes), fresh_objects)
    }

    /// Just what the top summary keeps.
    pub fn export_mutations(mut self) -> Summary {
        let solver = self.solver;
        let mutations = solver.heap.writes.iter().filter(|write| solver.nodes[write.object].node.is_symbolic());
        let export = |&OldWrite { object, field, provenance, .. }| Write {
            object: self.node(object),
            field,
            values: Values::new(),
            id: 0,
            provenance,
        };
        let writes = mutations.map(export).collect();
        Summary { writes, reads: self.reads(), ..Summary::default() }.seal(self.nodes)
    }

    fn writes(&mut self) -> Vec<Write> {
        let solver = self.solver;
        let kept = solver.heap.writes.iter().filter(|write| match solver.nodes[write.object].node {
            _ if solver.job.is_for_values() => !solver.graph.is_empty(write.cell),
            Node::Shared { owner, .. } => solver.passes_on_writes(owner),
            _ => true,
        });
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
