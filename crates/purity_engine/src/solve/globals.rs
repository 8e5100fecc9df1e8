//! Reading what initialisers made: the values that they left, and the proof that nothing has changed them since.

use purity_ir::{BodyKind, Class, Field, Mode, Name, Receiver, Role};

use super::Solver;
use super::heap::View;
use super::needs::Errand;
use crate::domain::budget::{self, Effort};
use crate::domain::effects::Effects;
use crate::domain::node::{Node, NodeId};
use crate::schedule::{Job, Origin};
use crate::state::{Cell, Finding};

#[derive(Clone, Copy)]
pub struct SharedRead {
    object: NodeId,
    cell: Cell,
    line: u32,
    /// Whether anything uses the value.
    is_used: bool,
}

impl Solver<'_> {
    /// Notes a read of an object that may belong to a global.
    pub(super) fn read_shared(&mut self, value: NodeId, field: Field, is_used: bool, line: u32) {
        let node = self.nodes[value].node;
        let Some(cell) = Cell::of(node, field) else { return };
        let is_final = match node.receiver() {
            _ if matches!(field, Field::Capture(_)) => true,
            Receiver::Exact(ty) | Receiver::Declared(Some(ty)) => self.answers.is_final(self.world.queries, ty, field),
            Receiver::Declared(None) => false,
        };
        // The object's base or prototype may be state too.
        if matches!(node, Node::Shared { .. }) && !cell.is_variable() && !is_used {
            self.view(value, field, line);
        }
        if is_final
            || node.is_frozen()
            || self.job.is_for_values() && !is_used
            || !self.heap.noted.insert((value, field, 2 * line + u32::from(is_used)))
        {
            return;
        }
        if let Node::Opaque { is_lost: true, .. } = node {
            self.leaf(Class::Unknown, Mode::Both, line, Origin::ReadsLost(cell.owner));
            // No proof can make it a constant, but one may show a write.
            if !self.job.is_for_values() && self.world.queries.program.is_own(cell.owner) {
                self.found.unproved.push(SharedRead { object: value, cell, line, is_used });
            }
            return;
        }
        self.found.unproved.push(SharedRead { object: value, cell, line, is_used });
    }

    /// Gives a view what the initialiser left in a field.
    pub(super) fn show_initial(&mut self, object: NodeId, cell: Cell, view: View) {
        if self.initialises() == Some(cell.owner) {
            return;
        }
        if self.does_without(cell.owner, view.line) {
            return;
        }
        let Some(id) = self.need(Job::heap(cell.owner), || Errand::Show(object, cell, view)) else { return };
        self.needs.is_provisional |= !self.world.jobs.is_settled(id);
        let Some(solution) = self.world.jobs.latest(id) else { return };
        let Some(heap) = &solution.heap else {
            return self.give(view.var, Node::Opaque { ty: None, holder: Some(cell.owner), is_lost: true });
        };
        for value in heap.values(cell) {
            self.graph.spend(1);
            self.give(view.var, value);
            if matches!(value.receiver(), Receiver::Exact(ty) if self.answers.breaks_contract(self.world.queries, ty)) {
                self.mark(Effects::BREAKS_CONTRACT, 0, Origin::Body);
            }
        }
        for link in heap.links(cell) {
            let inherited = self.view(object, link, view.line);
            self.show(object, link, inherited, view);
        }
    }

    /// A dependency's global can lead through all of it, which is not worth while for code that cannot be pure anyway.
    fn does_without(&mut self, global: Name, line: u32) -> bool {
        let is_left = self.found.is_spoiled && self.job.stops_early() && !self.world.queries.program.is_own(global);
        if is_left {
            self.keep_earlier_effects();
            self.mark(Effects::CUT_SHORT, line, Origin::OverBudget);
        }
        is_left
    }

    /// Deals with the reads that have been noted, and says whether there were any.
    pub(super) fn prove_read(&mut self) -> bool {
        let reads = std::mem::take(&mut self.found.unproved);
        for &read in &reads {
            if self.halt.is_some()
                || self.initialises() == Some(read.cell.owner)
                || self.does_without(read.cell.owner, read.line)
            {
                continue;
            }
            match self.need(Job::heap(read.cell.owner), || Errand::Nothing) {
                Some(id) if self.world.jobs.is_settled(id) => self.prove(read),
                // Nothing can have come after an initialiser that is still running.
                Some(_) => self.needs.is_provisional = true,
                None => self.found.unproved.push(read),
            }
        }
        !reads.is_empty()
    }

    fn prove(&mut self, SharedRead { object, cell, line, is_used }: SharedRead) {
        let is_minor = if self.job.is_for_values() {
            !self.body.is_own && (self.body.kind == BodyKind::Source || !self.world.queries.program.is_own(cell.owner))
        } else {
            self.found.is_spoiled && self.job.stops_early()
        };
        let effort = match self.found.failed_proofs {
            0 if !is_minor => Effort::Full,
            ..budget::FAILED_PROOFS => Effort::Slight,
            _ => Effort::None,
        };
        let origin = Origin::Reads(cell, effort);
        match self.world.proofs.of(self.world, cell, effort) {
            Finding::Constant(assumption) => return self.found.assumes.extend(assumption),
            Finding::Written(write) => {
                self.found.failed_proofs += usize::from(write.is_beyond_budget);
                self.leaf(Class::MutableState, Mode::Observes, line, origin);
            }
            Finding::Leaked(_) => self.leaf(Class::Unknown, Mode::Both, line, origin),
            Finding::TooComplex(_) => {
                self.found.failed_proofs += 1;
                self.mark(Effects::CUT_SHORT, line, origin);
            }
        }
        if is_used && matches!(self.nodes[object].node, Node::Shared { .. }) {
            let view = self.view(object, cell.field, line);
            self.give(view, Node::LOST);
        }
    }

    /// Also true while the initialiser is solved for a verdict of its own.
    pub(super) fn is_initialiser_of(&self, global: Name) -> bool {
        self.body.role == Role::Initialiser(global)
    }

    /// Whether a write to this global goes in the summary, for callers to answer for.
    pub(super) fn passes_on_writes(&self, global: Name) -> bool {
        self.job.is_for_values()
            || self.body.kind != BodyKind::Source
            || self.job.task.function().is_some_and(|function| {
                self.world.proofs.serves(self.world, self.world.queries.whole(function)) == Some(global)
            })
    }
}
