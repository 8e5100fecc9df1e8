//! Stores, and the escapes that they cause.

use purity_ir::{Class, Field, Mode, Party, Var};

use super::graph::Edge;
use super::heap::{Escape, OldWrite, Record, Store};
use super::{Closing, Solver};
use crate::domain::node::{Node, NodeId, next_id};
use crate::schedule::Origin;

use crate::domain::summary::Provenance;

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
            Node::Const(_) => return,
            node if node.is_frozen() => return,
            Node::Opaque { holder, is_lost, .. } => {
                self.hand_over(value, Party::Unknown);
                // What code that was not followed gave may well be new.
                let class = if is_lost && holder.is_none() { Class::Unknown } else { Class::MutableState };
                self.leaf(class, Mode::Changes, provenance.line, Origin::WritesOpaque(field, provenance));
                return self.let_escape(value, Escape::World);
            }
            Node::Fresh { .. } => None,
            Node::Shared { owner, .. } if self.is_initialiser_of(owner) => None,
            Node::Shared { owner, .. } if !self.passes_on_writes(owner) => Some(Escape::World),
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

    /// Only initialisers need to know who else has a value. For all other code, a proof finds out.
    pub(super) fn hand_over(&mut self, value: Var, party: Party) {
        if self.job.is_for_values() {
            self.graph.copy(self.given_to(party), value);
        }
    }

    pub(super) fn given_to(&self, party: Party) -> Var {
        Var(self.given.0 + party as u32)
    }

    /// This also makes all that the values hold wanted, as a summary needs it to be.
    pub(super) fn let_escape(&mut self, values: Var, escape: Escape) {
        if escape == Escape::World || self.closing != Closing::Everything {
            self.graph.connect(values, Edge::Escape(escape));
        }
    }

    pub(super) fn escape(&mut self, object: NodeId, escape: Escape) {
        let is_new = match self.nodes[object].node {
            Node::Shared { owner, .. } => self.initialises() == Some(owner),
            node => matches!(node, Node::Fresh { .. }),
        };
        if !is_new || self.heap.record(object).escape >= Some(escape) {
            return;
        }
        self.heap.record(object).escape = Some(escape);
        let Record { mut cells, mut views, .. } = *self.heap.record(object);
        while let Some((field, cell)) = self.heap.all_cells.pop(&mut cells) {
            self.escape_through(field, cell, escape);
        }
        while let Some(view) = self.heap.all_views.pop(&mut views) {
            self.show_escape(object, view);
        }
    }

    /// Code that is not followed can call a closure, but cannot take it apart.
    pub(super) fn escape_through(&mut self, field: Field, cell: Var, escape: Escape) {
        if !(self.job.is_for_values()
            && escape == Escape::World
            && matches!(field, Field::Capture(_) | Field::Prototype))
        {
            self.graph.connect(cell, Edge::Escape(escape));
        }
    }
}
