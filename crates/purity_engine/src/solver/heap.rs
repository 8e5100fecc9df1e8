//! The fields of objects.
//!
//! Each field of an object has a *cell*, the variable that stores go to, and a *view*, the variable
//! that loads come from. A view joins the cells that overlap it, the base object's field, and
//! whatever code outside this body may have put there.

use purity_ir::{Field, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Edge;

use super::{Overrun, Solver};
use crate::budget::Precision;
use crate::job::Task;
use crate::node::{Node, NodeId};
use crate::shared::Cell;
use crate::summary::Provenance;

/// Who else can change a fresh object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Escape {
    /// A deferred send or an alias of a parameter. The caller will see what they do.
    Caller,
    /// Anybody.
    World,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub field: Field,
    pub value: Var,
    pub provenance: Provenance,
}

/// A store to an object that is older than the call.
pub struct OldWrite {
    pub object: NodeId,
    pub field: Field,
    pub cell: Var,
    pub provenance: Provenance,
}

#[derive(Clone, Default)]
pub struct Record {
    pub cells: Vec<(Field, Var)>,
    pub views: Vec<View>,
    pub escape: Option<Escape>,
}

#[derive(Clone, Copy)]
pub struct View {
    field: Field,
    var: Var,
    line: u32,
}

#[derive(Default)]
pub struct Heap {
    records: Vec<Record>,
    cells: FxHashMap<(NodeId, Field), Var>,
    views: FxHashMap<(NodeId, Field), Var>,
    pub deep_entrances: FxHashMap<Var, Var>,
    /// Of symbolic objects.
    pub reads: Vec<(NodeId, Field)>,
    /// The reads that have been dealt with, and on which lines.
    pub noted: FxHashSet<(NodeId, Field, u32)>,
    /// Views of escaped objects that nothing outside is yet known to change.
    unexposed: Vec<(NodeId, View)>,
    pub stores: Vec<Store>,
    pub writes: Vec<OldWrite>,
    pub write_indexes: FxHashMap<Var, usize>,
    long_paths: [u16; 8],
}

impl Heap {
    pub(super) fn record(&mut self, object: NodeId) -> &mut Record {
        if self.records.len() <= object as usize {
            self.records.resize_with(object as usize + 1, Record::default);
        }
        &mut self.records[object as usize]
    }

    pub fn cells_of(&self, object: NodeId) -> &[(Field, Var)] {
        self.records.get(object as usize).map_or(&[], |record| &record.cells)
    }
}

impl Solver<'_> {
    /// The symbolic value of a field.
    pub(super) fn path(&mut self, object: NodeId, field: Field) -> NodeId {
        let parent = self.nodes[object];
        if matches!(parent.node, Node::Load(_, Field::Deep)) {
            return object;
        }
        let slot = Precision::slot(self.nodes.root(object).parameter());
        let is_cut = field == Field::Deep || parent.depth >= self.precision.depth(slot);
        let known = self.nodes.len();
        let path = self.nodes.intern(Node::Load(object, if is_cut { Field::Deep } else { field }));
        if path == known && parent.depth > 0 && !is_cut {
            self.heap.long_paths[slot] += 1;
            if self.heap.long_paths[slot] > self.limits.long_paths {
                self.overrun = Some(Overrun::Paths { slot });
            }
        }
        path
    }

    pub(super) fn view(&mut self, object: NodeId, field: Field, line: u32) -> Var {
        if let Some(&var) = self.heap.views.get(&(object, field)) {
            return var;
        }
        let view = View { field, var: self.graph.variable(), line };
        self.heap.views.insert((object, field), view.var);
        self.heap.record(object).views.push(view);
        self.graph.want(view.var);

        if matches!(field, Field::Any | Field::Deep) {
            for index in 0..self.heap.cells_of(object).len() {
                let (stored, cell) = self.heap.cells_of(object)[index];
                self.show(object, stored, cell, view);
            }
        } else if !self.heap.cells_of(object).is_empty() {
            for stored in [field, Field::Any, Field::Deep, Field::Base, Field::Prototype] {
                if let Some(&cell) = self.heap.cells.get(&(object, stored)) {
                    self.show(object, stored, cell, view);
                }
            }
        }

        match self.nodes[object].node {
            Node::Fresh { .. } => self.show_escape(object, view),
            Node::Shared { owner, object: made } => {
                self.show_shared(object, Cell { owner, object: made.key, field }, view);
            }
            _ => {
                let path = self.path(object, field);
                self.graph.add(view.var, path);
            }
        }
        view.var
    }

    /// Lets a view see a cell of the same object, if it should.
    fn show(&mut self, object: NodeId, stored: Field, cell: Var, view: View) {
        if stored.overlaps(view.field) {
            self.graph.copy(view.var, cell);
        } else if stored.passes_on(view.field) && !self.is_own_field(object, view.field) {
            self.graph.connect(cell, Edge::Load { to: view.var, field: view.field, line: view.line });
        }
    }

    fn is_own_field(&self, object: NodeId, field: Field) -> bool {
        match self.nodes[object].node {
            Node::Fresh { object, .. } | Node::Shared { object, .. } => object.own_fields.contains(&field),
            _ => false,
        }
    }

    pub(super) fn show_escape(&mut self, object: NodeId, view: View) {
        let is_frozen = matches!(self.nodes[object].node, Node::Fresh { object, .. } if object.frozen);
        if is_frozen || self.world.queries.is_immutable || matches!(view.field, Field::Capture(_)) {
            return;
        }
        match self.heap.record(object).escape {
            None => {}
            Some(Escape::Caller) => self.heap.unexposed.push((object, view)),
            Some(Escape::World) => self.give(view.var, Node::Opaque(None)),
        }
    }

    /// Gives a path to each field of an escaped object that a deferred send, or a write through an
    /// alias, may have filled. Says whether there were any.
    pub(super) fn show_escapes(&mut self) -> bool {
        if self.heap.unexposed.is_empty() {
            return false;
        }
        let links = self.heap.writes.iter().filter(|write| !self.graph.values(write.cell).is_empty());
        let filled: Vec<_> = links.map(|write| write.field).collect();
        let is_filled = |field: Field| filled.iter().any(|filled| filled.overlaps(field) || filled.passes_on(field));
        let has_deferred = !self.sends.waiting.is_empty();
        let exposed: Vec<_> =
            self.heap.unexposed.extract_if(.., |(_, view)| has_deferred || is_filled(view.field)).collect();
        for &(object, view) in &exposed {
            let path = self.path(object, view.field);
            self.graph.add(view.var, path);
            self.note_read(object, view.field);
        }
        !exposed.is_empty()
    }

    fn show_shared(&mut self, object: NodeId, cell: Cell, view: View) {
        self.needs.reads.push(cell);
        self.needs.globals.push(cell.owner);
        if self.world.jobs.is_abandoned(self.world.queries.job(Task::Initialise(cell.owner))) {
            self.give(view.var, Node::Opaque(None));
        }
        for (_, contents) in self.world.shared.visible(cell) {
            for &value in &contents.values {
                self.give(view.var, value);
            }
            if contents.writer.is_some() {
                self.give(view.var, Node::Opaque(None));
            }
        }
        for link in [Field::Base, Field::Prototype] {
            if link.passes_on(view.field) && self.world.shared.visible(Cell { field: link, ..cell }).next().is_some() {
                let inherited = self.view(object, link, view.line);
                self.show(object, link, inherited, view);
            }
        }
    }

    pub(super) fn cell(&mut self, object: NodeId, field: Field) -> Var {
        if let Some(&cell) = self.heap.cells.get(&(object, field)) {
            return cell;
        }
        let cell = self.graph.variable();
        self.heap.cells.insert((object, field), cell);
        let record = self.heap.record(object);
        record.cells.push((field, cell));
        let (views, escape) = (record.views.len(), record.escape);
        if matches!(field, Field::Any | Field::Deep | Field::Base | Field::Prototype) || views < 8 {
            for index in 0..views {
                let view = self.heap.record(object).views[index];
                self.show(object, field, cell, view);
            }
        } else {
            for viewed in [field, Field::Any, Field::Deep].into_iter().filter(|viewed| viewed.overlaps(field)) {
                if let Some(&view) = self.heap.views.get(&(object, viewed)) {
                    self.graph.copy(view, cell);
                }
            }
        }
        if let Some(escape) = escape {
            self.graph.connect(cell, Edge::Escape(escape));
        }
        cell
    }
}
