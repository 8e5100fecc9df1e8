//! The fields of objects.
//!
//! Each field of an object has a *cell*, the variable that stores go to, and a *view*, the variable
//! that loads come from. A view joins the cells that overlap it, the base object's field, and
//! whatever code outside this body may have put there.

use std::collections::hash_map::Entry;

use purity_ir::{Field, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Edge;
use super::lists::{List, Lists};
use super::{Halt, Solver};
use crate::domain::budget::Precision;
use crate::domain::fields::{SPECIAL, is_special};

use crate::domain::node::{Node, NodeId};
use crate::domain::summary::Provenance;
use crate::state::Cell;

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
#[derive(Clone, Copy)]
pub struct OldWrite {
    pub object: NodeId,
    pub field: Field,
    pub cell: Var,
    pub provenance: Provenance,
}

#[derive(Clone, Copy, Default)]
pub struct Record {
    pub cells: List,
    pub views: List,
    /// Whether a cell or a view bears on other fields than its own.
    has_special_cell: bool,
    has_special_view: bool,
    pub escape: Option<Escape>,
}

#[derive(Clone, Copy)]
pub struct View {
    field: Field,
    pub var: Var,
    pub line: u32,
}

#[derive(Default)]
pub struct Heap {
    records: Vec<Record>,
    pub all_cells: Lists<(Field, Var)>,
    pub all_views: Lists<View>,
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
            self.records.resize(object as usize + 32, Record::default());
        }
        &mut self.records[object as usize]
    }

    pub fn cells_of(&self, object: NodeId) -> impl Iterator<Item = (Field, Var)> {
        self.all_cells.iter(self.records.get(object as usize).map(|record| record.cells).unwrap_or_default())
    }

    pub fn clear(&mut self) {
        self.records.clear();
        self.all_cells.clear();
        self.all_views.clear();
        self.cells.clear();
        self.views.clear();
        self.deep_entrances.clear();
        self.reads.clear();
        self.noted.clear();
        self.unexposed.clear();
        self.stores.clear();
        self.writes.clear();
        self.write_indexes.clear();
        self.long_paths = [0; 8];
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
        let is_cut = field == Field::Deep || parent.depth >= self.precision.depth(slot) && !parent.node.captures(field);
        let known = self.nodes.len();
        let path = self.nodes.intern(Node::Load(object, if is_cut { Field::Deep } else { field }));
        if path == known && parent.depth > 0 && !is_cut {
            self.heap.long_paths[slot] += 1;
            if self.heap.long_paths[slot] > self.limits.long_paths {
                self.halt.get_or_insert(Halt::Paths { slot });
            }
        }
        path
    }

    pub(super) fn view(&mut self, object: NodeId, field: Field, line: u32) -> Var {
        let view = match self.heap.views.entry((object, field)) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(vacant) => View { field, var: *vacant.insert(self.graph.variable()), line },
        };
        let mut record = *self.heap.record(object);
        self.heap.all_views.push(&mut record.views, view);
        record.has_special_view |= is_special(field);
        *self.heap.record(object) = record;
        self.graph.want(view.var);

        if is_special(field) {
            while let Some((stored, cell)) = self.heap.all_cells.pop(&mut record.cells) {
                self.show(object, stored, cell, view);
            }
        } else if !record.cells.is_empty() {
            for &stored in [field].iter().chain(if record.has_special_cell { &SPECIAL[..] } else { &[] }) {
                if let Some(&cell) = self.heap.cells.get(&(object, stored)) {
                    self.show(object, stored, cell, view);
                }
            }
        }

        match self.nodes[object].node {
            Node::Fresh { .. } => self.show_escape(object, view),
            Node::Shared { owner, object: made } => {
                self.show_escape(object, view);
                self.show_initial(object, Cell { owner, object: made.key, field }, view);
            }
            _ => {
                let path = self.path(object, field);
                self.graph.add(view.var, path);
            }
        }
        view.var
    }

    /// Lets a view see a cell of the same object, if it should.
    pub(super) fn show(&mut self, object: NodeId, stored: Field, cell: Var, view: View) {
        self.graph.spend(1);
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
        let is_frozen = self.nodes[object].node.is_frozen();
        if is_frozen || self.world.queries.is_immutable || matches!(view.field, Field::Capture(_)) {
            return;
        }
        match self.heap.record(object).escape {
            None => {}
            Some(Escape::Caller) => self.heap.unexposed.push((object, view)),
            Some(Escape::World) => self.give(view.var, Node::LOST),
        }
    }

    /// Gives a path to each field of an escaped object that a deferred send, or a write through an
    /// alias, may have filled. Says whether there were any.
    pub(super) fn show_escapes(&mut self) -> bool {
        if self.heap.unexposed.is_empty() {
            return false;
        }
        let links = self.heap.writes.iter().filter(|write| !self.graph.is_empty(write.cell));
        let filled: Vec<_> = links.map(|write| write.field).collect();
        let is_filled = |field: Field| filled.iter().any(|filled| filled.overlaps(field) || filled.passes_on(field));
        self.graph.spend(filled.len() * self.heap.unexposed.len() / 16);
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

    pub(super) fn cell(&mut self, object: NodeId, field: Field) -> Var {
        let cell = match self.heap.cells.entry((object, field)) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(vacant) => *vacant.insert(self.graph.variable()),
        };
        let mut record = *self.heap.record(object);
        self.heap.all_cells.push(&mut record.cells, (field, cell));
        record.has_special_cell |= is_special(field);
        *self.heap.record(object) = record;

        if is_special(field) {
            while let Some(view) = self.heap.all_views.pop(&mut record.views) {
                self.show(object, field, cell, view);
            }
        } else if !record.views.is_empty() {
            for &viewed in [field].iter().chain(if record.has_special_view { &SPECIAL[..] } else { &[] }) {
                if let Some(&view) = self.heap.views.get(&(object, viewed)).filter(|_| viewed.overlaps(field)) {
                    self.graph.copy(view, cell);
                }
            }
        }
        if let Some(escape) = record.escape {
            self.escape_through(field, cell, escape);
        }
        cell
    }
}
