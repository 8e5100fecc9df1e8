//! Loads, stores and escapes.
//!
//! Each field of an object has a *cell*, the variable that stores go to, and a *view*, the variable
//! that loads come from. A view joins the cells that overlap it, the base object's field, and
//! whatever code outside this body may have put there.

use purity_ir::{Access, Class, Field, Mode, Name, Receiver, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Site;
use super::graph::Edge;

use super::{Closing, Overrun, Solver};
use crate::budget::Precision;
use crate::job::{Aspect, Origin, Task};
use crate::node::{Node, NodeId, next_id};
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
struct Store {
    field: Field,
    value: Var,
    provenance: Provenance,
}

/// A store to an object that is older than the call.
pub struct OldWrite {
    pub object: NodeId,
    pub field: Field,
    pub cell: Var,
    pub provenance: Provenance,
}

#[derive(Clone, Default)]
struct Record {
    cells: Vec<(Field, Var)>,
    views: Vec<View>,
    escape: Option<Escape>,
}

#[derive(Clone, Copy)]
struct View {
    field: Field,
    var: Var,
    line: u32,
}

#[derive(Default)]
pub struct Heap {
    records: Vec<Record>,
    cells: FxHashMap<(NodeId, Field), Var>,
    views: FxHashMap<(NodeId, Field), Var>,
    deep_entrances: FxHashMap<Var, Var>,
    /// Of symbolic objects.
    pub reads: Vec<(NodeId, Field)>,
    /// The reads that have been dealt with, and on which lines.
    noted: FxHashSet<(NodeId, Field, u32)>,
    /// Views of escaped objects that nothing outside is yet known to change.
    unexposed: Vec<(NodeId, View)>,
    stores: Vec<Store>,
    pub writes: Vec<OldWrite>,
    write_indexes: FxHashMap<Var, usize>,
    long_paths: [u16; 8],
}

impl Heap {
    fn record(&mut self, object: NodeId) -> &mut Record {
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
    /// A `Deep` load gives values and reads nothing: [`Self::read`] says which fields were read.
    pub(super) fn load(&mut self, object: Var, field: Field, to: Var, line: u32) {
        if field == Field::Deep {
            let seen = self.deep_entrance(to, line);
            self.graph.copy(seen, object);
        } else {
            self.graph.connect(object, Edge::Load { to, field, line });
        }
    }

    /// A variable whose values, and all that they reach, flow to `to`.
    fn deep_entrance(&mut self, to: Var, line: u32) -> Var {
        *self.heap.deep_entrances.entry(to).or_insert_with(|| {
            let seen = self.graph.variable();
            self.graph.connect(seen, Edge::Reach { seen, to, line });
            seen
        })
    }

    /// Getters and prototypes may give what a `Deep` load does not reach, so that goes `into` it.
    pub(super) fn read(&mut self, object: Var, field: Field, into: Option<Var>, line: u32) {
        let edge = into.map_or(Edge::Read { field, line }, |into| Edge::Look {
            seen: self.deep_entrance(into, line),
            field,
            line,
        });
        self.graph.connect(object, edge);
    }

    pub(super) fn look(&mut self, value: NodeId, field: Field, seen: Var, line: u32) {
        let is_symbolic = self.nodes[value].node.is_symbolic();
        self.load_from(value, field, (!is_symbolic).then_some(seen), line);
    }

    pub(super) fn reach(&mut self, value: NodeId, seen: Var, to: Var, line: u32) {
        if self.nodes[value].node.is_symbolic() {
            self.fetch(value, Field::Deep, to, line);
        } else {
            self.graph.add(to, value);
            self.fetch(value, Field::Deep, seen, line);
        }
    }

    pub(super) fn load_from(&mut self, value: NodeId, field: Field, to: Option<Var>, line: u32) {
        if self.call_accessor(value, field, None, to.unwrap_or(self.ignored), line) {
            return;
        }
        let object = self.without_cast(value);
        match self.nodes[value].node {
            Node::Const(_) | Node::Opaque(_) | Node::Untracked => {}
            Node::Fresh { .. } if to.is_none() => drop(self.view(object, field, line)),
            Node::Fresh { .. } => {}
            Node::Shared { owner, object: made } => {
                self.read_shared(object, Cell { owner, object: made.key, field }, line)
            }
            _ => self.note_read(object, field),
        }
        if let Some(to) = to {
            self.fetch(value, field, to, line);
        }
    }

    fn note_read(&mut self, object: NodeId, field: Field) {
        if self.job.aspect == Aspect::Whole && self.heap.noted.insert((object, field, 0)) {
            self.heap.reads.push((object, field));
        }
    }

    fn read_shared(&mut self, object: NodeId, cell: Cell, line: u32) {
        if !self.heap.noted.insert((object, cell.field, line)) {
            return;
        }
        self.view(object, cell.field, line);
        if let Some((&field, _)) = self.world.shared.visible(cell).find(|(_, contents)| contents.writer.is_some()) {
            self.leaf(Class::MutableState, Mode::Observes, line, Origin::ReadsState(Cell { field, ..cell }));
        }
    }

    /// Gives `to` what a field holds. For an object that is not symbolic, `Deep` is all its own fields.
    fn fetch(&mut self, value: NodeId, field: Field, to: Var, line: u32) {
        let object = self.without_cast(value);
        let to = self.typed_entrance(value, field, to);
        match self.nodes[value].node {
            Node::Const(ty) if !self.world.queries.program.has_parts(ty) => {}
            Node::Const(_) => self.graph.add(to, value),
            Node::Untracked => self.graph.add(to, value),
            Node::Opaque(_) => self.give(to, Node::Opaque(None)),
            node if node.is_symbolic() && self.world.queries.is_immutable => {
                let path = self.path(object, field);
                self.graph.add(to, path);
            }
            _ => {
                let view = self.view(object, field, line);
                self.graph.copy(to, view);
            }
        }
    }

    /// The way into `to` for a field's values: through a cast, if the owner's declared type gives one.
    fn typed_entrance(&mut self, owner: NodeId, field: Field, to: Var) -> Var {
        let Receiver::Declared(Some(declared)) = self.nodes[owner].node.receiver() else { return to };
        let Some(ty) = self.world.queries.program.field_type(declared, field) else { return to };
        let entrance = self.graph.variable();
        self.graph.connect(entrance, Edge::Cast(to, ty));
        entrance
    }

    /// Whether an accessor takes the place of the access.
    fn call_accessor(&mut self, object: NodeId, field: Field, stored: Option<Var>, to: Var, line: u32) -> bool {
        let access = if stored.is_some() { Access::Set } else { Access::Get };
        let asked = if (field, access) == (Field::Deep, Access::Set) { Field::Any } else { field };
        let Some(function) = self.world.queries.program.accessor(self.nodes[object].node.receiver(), asked, access)
        else {
            return false;
        };
        let this = self.graph.variable();
        self.graph.add(this, object);
        self.call(Task::Summarise(function), std::iter::once(this).chain(stored).into(), to, Site::accessor(line));
        !matches!(field, Field::Any | Field::Deep)
    }

    /// The symbolic value of a field.
    fn path(&mut self, object: NodeId, field: Field) -> NodeId {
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

    fn view(&mut self, object: NodeId, field: Field, line: u32) -> Var {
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
                self.show_shared(object, Cell { owner, object: made.key, field }, view)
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

    fn show_escape(&mut self, object: NodeId, view: View) {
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
            Node::Opaque(_) => {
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
        if escape == Escape::World || self.closing != Closing::Everything {
            self.graph.connect(values, Edge::Escape(escape));
        }
    }

    pub(super) fn escape(&mut self, object: NodeId, escape: Escape) {
        if !matches!(self.nodes[object].node, Node::Fresh { .. }) || self.heap.record(object).escape >= Some(escape) {
            return;
        }
        self.heap.record(object).escape = Some(escape);
        let Record { cells, views, .. } = self.heap.record(object).clone();
        for (_, cell) in cells {
            self.graph.connect(cell, Edge::Escape(escape));
        }
        for view in views {
            self.show_escape(object, view);
        }
    }

    /// A lost trail in an initialiser is not charged to anyone, so what it may have stored must show.
    pub(super) fn scramble(&mut self, object: NodeId) {
        if matches!(self.nodes[object].node, Node::Shared { owner, object } if Some(owner) == self.initialises() && !object.frozen)
        {
            let cell = self.cell(object, Field::Any);
            self.give(cell, Node::Opaque(None));
        }
    }
}
