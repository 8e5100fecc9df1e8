//! Stores, and the escapes that they cause.

use purity_ir::{Class, Field, Mode, Name, Var};

use super::graph::Edge;
use super::heap::{Escape, OldWrite, Record, Store};
use super::{Closing, Solver};
use crate::job::{Origin, Task};
use crate::node::{Node, NodeId, next_id};
use crate::shared::{Cell, Stored};
use crate::summary::Provenance;

impl Solver<'_> {
    pub(super) fn store(&mut self, object: Var, field: Field, value: Var, provenance: Provenance) {
        self.graph.connect(object, Edge::Store(next_id(&self.heap.stores)));
        self.heap.stores.push(Store { field, value, provenance });
    }

    pub(super) fn store_to(&mut self, target: NodeId, store: u32) {
        let Store { field, value, provenance } = self.heap.stores[store as usize];
        if self.call_accessor(target, field, Some(value), self.ignored, provenance.line) {
            return;
        }
        let object = self.without_cast(target);
        let escape = match self.nodes[object].node {
            Node::Const(_) | Node::Untracked => return,
            Node::Fresh { object, .. } | Node::Shared { object, .. } if object.frozen => return,
            Node::Opaque { holder, .. } => {
                if let Some(owner) = holder.filter(|&owner| !self.is_initialiser_of(owner)) {
                    self.needs.stores.push(Stored {
                        cell: Cell::opaque(owner, field),
                        values: Vec::new(),
                        late: Some(provenance.line),
                    });
                }
                self.leaf(Class::MutableState, Mode::Changes, provenance.line, Origin::WritesOpaque(field, provenance));
                return self.let_escape(value, Escape::World);
            }
            Node::Fresh { .. } => None,
            Node::Shared { owner, .. } if self.is_initialiser_of(owner) => None,
            Node::Shared { .. } if !self.passes_on_writes() => Some(Escape::World),
            _ => Some(Escape::Caller),
        };
        let cell = self.cell(object, field);
        self.graph.copy(cell, value);
        let Some(escape) = escape else { return };
        if let Some(&index) = self.heap.write_indexes.get(&cell) {
            let known = &mut self.heap.writes[index].provenance;
            *known = known.or_nearer(provenance);
        } else {
            self.heap.write_indexes.insert(cell, self.heap.writes.len());
            self.heap.writes.push(OldWrite { object, field, cell, provenance });
            self.let_escape(cell, escape);
            if escape == Escape::World {
                self.graph.want(cell);
            }
        }
    }

    /// Also true while the initialiser is solved for a verdict of its own.
    fn is_initialiser_of(&self, global: Name) -> bool {
        match self.job.task {
            Task::Initialise(own) => own == global,
            Task::Summarise(function) | Task::Close(function) => {
                self.world.queries.initialiser(global) == Some(function)
            }
            Task::Join(_) | Task::Sketch(_) => false,
        }
    }

    /// This also makes all that the values hold wanted, as a summary needs it to be.
    pub(super) fn let_escape(&mut self, values: Var, escape: Escape) {
        if !self.is_outlining && (escape == Escape::World || self.closing != Closing::Everything) {
            self.graph.connect(values, Edge::Escape(escape));
        }
    }

    pub(super) fn escape(&mut self, object: NodeId, escape: Escape) {
        if !matches!(self.nodes[object].node, Node::Fresh { .. }) || self.heap.record(object).escape >= Some(escape) {
            return;
        }
        self.heap.record(object).escape = Some(escape);
        let Record { mut cells, mut views, .. } = *self.heap.record(object);
        while let Some((_, cell)) = self.heap.all_cells.pop(&mut cells) {
            self.graph.connect(cell, Edge::Escape(escape));
        }
        while let Some(view) = self.heap.all_views.pop(&mut views) {
            self.show_escape(object, view);
        }
    }

    /// A lost trail in an initialiser is not charged to anyone, so what it may have stored must show.
    pub(super) fn scramble(&mut self, object: NodeId) {
        if matches!(self.nodes[object].node, Node::Shared { owner, object } if Some(owner) == self.initialises() && !object.frozen)
        {
            let cell = self.cell(object, Field::Any);
            self.give(cell, Node::OPAQUE);
        }
    }
}
