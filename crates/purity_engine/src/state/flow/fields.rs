//! The fields of objects: what is stored in them, and who loads it.

use purity_ir::{Access, Field, Mention, Name, Op, Party, Receiver};

use super::{Edge, Flow, FrameId, Object, ObjectId, Place, SlotId};
use crate::domain::node::Node;
use crate::state::Cell;

#[derive(Default)]
pub struct Fields {
    stored: Vec<Field>,
    loaded: Vec<Field>,
    /// Those that hold something followed.
    pub reached: Vec<Field>,
    /// Those whose loads are wanted.
    pub wanted: Vec<Field>,
    /// The objects that have this one for their `Base` or `Prototype`, and those that it has.
    heirs: Vec<(ObjectId, Field)>,
    bases: Vec<(ObjectId, Field)>,
    /// Who has it, each with whether the project's own code gave it.
    pub given_to: Vec<(Party, bool)>,
    /// It is out of sight since this function, so that any code that names one of its fields may have it.
    pub at_large: Option<Name>,
}

/// What a copy inherits is put in its own fields, so a `Deep` load need not give the original.
fn sees(loaded: Field, stored: Field) -> bool {
    stored.overlaps(loaded) && (stored != Field::Base || loaded == Field::Base)
}

impl Flow<'_> {
    pub(super) fn global(&mut self, name: Name) -> ObjectId {
        self.object(Object::Global(name), Receiver::Exact(name))
    }

    /// The object for a value of a heap.
    pub(super) fn initial(&mut self, node: Node) -> ObjectId {
        match node {
            Node::Const(ty) => self.object(Object::Constant(ty), node.receiver()),
            Node::Shared { owner, .. } if Cell::of(node, Field::Deep).is_some_and(Cell::is_variable) => {
                self.global(owner)
            }
            Node::Opaque { holder, .. } => self
                .object(Object::Initial(Node::Opaque { ty: None, holder, is_lost: false }), Receiver::Declared(None)),
            _ => self.object(Object::Initial(node), node.receiver()),
        }
    }

    /// Joins a new slot to the others of its object.
    pub(super) fn join_fields(&mut self, slot: SlotId, place: Place) {
        let (Place::Stored(object, field) | Place::Loaded(object, field)) = place else { return };
        let Fields { stored, loaded, .. } = &mut self.objects[object as usize].fields;
        self.steps += (stored.len() + loaded.len()) / 16;
        if let Place::Loaded(..) = place {
            loaded.push(field);
            let seen: Vec<_> = stored.iter().copied().filter(|&stored| sees(field, stored)).collect();
            return seen.into_iter().for_each(|stored| self.copy(Place::Stored(object, stored), place));
        }
        stored.push(field);
        let seeing: Vec<_> = loaded.iter().copied().filter(|&loaded| sees(loaded, field)).collect();
        for loaded in seeing {
            self.copy(place, Place::Loaded(object, loaded));
        }
        if matches!(field, Field::Base | Field::Prototype) {
            self.connect(slot, Edge::Link(object, field));
        }
    }

    pub(super) fn load(
        &mut self,
        object: ObjectId,
        field: Field,
        to: SlotId,
        receiver: Receiver,
        frame: Option<FrameId>,
    ) {
        let object = self.whole(object);
        match self.objects[object as usize].object {
            Object::Constant(ty) if self.world.queries.program.has_parts(ty) => self.add(to, object, to),
            Object::Constant(_) => {}
            _ => {
                let declared = match receiver {
                    Receiver::Declared(Some(owner)) => self.world.queries.program.field_type(owner, field),
                    _ => None,
                };
                for holder in [Some(object), frame.and_then(|frame| self.anyone(object, field, receiver, frame))]
                    .into_iter()
                    .flatten()
                {
                    let loaded = self.slot(Place::Loaded(holder, field));
                    self.connect(loaded, declared.map_or(Edge::Copy(to), |ty| Edge::Cast(to, ty)));
                }
            }
        }
    }

    pub(super) fn store(&mut self, object: ObjectId, field: Field, value: Place, receiver: Receiver, frame: FrameId) {
        let object = self.whole(object);
        if self.is_frozen(object) {
            return;
        }
        if let Object::Stranger(party, _) = self.objects[object as usize].object {
            self.copy(value, Place::Given(party, self.frames[frame as usize].is_own));
        }
        let holder = self.anyone(object, field, receiver, frame).unwrap_or(object);
        self.copy(value, Place::Stored(holder, field));
    }

    /// Nobody knows where else an object from the project's users goes, so its named fields go by name.
    fn anyone(&mut self, object: ObjectId, field: Field, receiver: Receiver, frame: FrameId) -> Option<ObjectId> {
        let (Object::Stranger(Party::Users, _), Field::Named(_), Receiver::Declared(ty)) =
            (self.objects[object as usize].object, field, receiver)
        else {
            return None;
        };
        let near = self.frames[frame as usize].function;
        let anyone = self.object(Object::Anyone { ty, near }, receiver);
        self.objects[anyone as usize].fields.at_large = Some(near);
        Some(anyone)
    }

    pub(super) fn is_frozen(&self, object: ObjectId) -> bool {
        match self.objects[object as usize].object {
            Object::Constant(_) => true,
            Object::Initial(Node::Shared { object, .. }) => object.frozen,
            Object::Made(frame, index) => {
                let code = self.code(frame);
                matches!(&code.body.instructions[index as usize].op, Op::New { object, .. } if object.frozen)
            }
            _ => false,
        }
    }

    /// Puts an object of a heap, which is now followed, wherever its initialiser left it.
    pub(super) fn find_holders(&mut self, object: ObjectId) {
        let Object::Initial(node) = self.objects[object as usize].object else { return };
        let jobs = self.world.jobs;
        let Some(made) = Cell::of(node, Field::Deep).and_then(|cell| jobs.heap(cell.owner)?.object(cell.object)) else {
            return;
        };
        let itself = matches!(node, Node::Opaque { .. }).then_some((node, Field::Deep));
        for (holder, field) in made.holders.iter().copied().chain(itself) {
            self.steps += 1;
            let holder = self.initial(holder);
            let slot = self.slot(Place::Stored(holder, field));
            self.add(slot, object, slot);
        }
        for &party in &made.given_to {
            let slot = self.slot(Place::Given(party, false));
            self.add(slot, object, slot);
        }
    }

    /// A field holds something that is followed, so every load of it must be found.
    pub(super) fn hold(&mut self, object: ObjectId, field: Field) {
        if field == Field::Base {
            return;
        }
        self.objects[object as usize].fields.reached.push(field);
        if self.is_followed(object) || !matches!(field, Field::Capture(_)) || !self.call_closure(object) {
            self.follow(object);
        }
        self.find_by_name(object, field, false);
        for (heir, link) in self.objects[object as usize].fields.heirs.clone() {
            self.pass_down(object, field, heir, link);
        }
        for (party, is_own) in self.objects[object as usize].fields.given_to.clone() {
            self.give_field(object, field, party, is_own);
        }
    }

    /// A load is wanted, so every store to the field must be found.
    pub(super) fn fill(&mut self, object: ObjectId, field: Field) {
        let slot = self.slot(Place::Loaded(object, field));
        self.objects[object as usize].fields.wanted.push(field);
        match self.objects[object as usize].object {
            Object::Initial(Node::Opaque { .. }) => self.add_stranger(slot, Party::Unknown),
            Object::Initial(node) => self.fill_from_heap(object, node, field),
            Object::Global(name) if name == self.owner => {
                self.fill_from_heap(
                    object,
                    Node::Shared { owner: name, object: crate::domain::node::Object::global(name) },
                    field,
                );
            }
            Object::Made(frame, index) => {
                let code = self.code(frame);
                let Op::New { object: allocation, .. } = &code.body.instructions[index as usize].op else { return };
                for &(stored, value) in
                    allocation.fields.iter().filter(|(stored, _)| sees(field, *stored) || stored.passes_on(field))
                {
                    self.copy(Place::Variable(frame, value), Place::Stored(object, stored));
                }
            }
            Object::Stranger(..) => self.add(slot, object, slot),
            Object::Global(_)
            | Object::Constant(_)
            | Object::Narrowed(..)
            | Object::Called(_)
            | Object::Anyone { .. } => {}
        }
        if !self.is_frozen(object)
            && !matches!(field, Field::Capture(_))
            && !matches!(self.objects[object as usize].object, Object::Stranger(..))
        {
            self.follow(object);
            self.find_by_name(object, field, true);
            if self.objects[object as usize].fields.given_to.iter().any(|&(party, _)| party == Party::Unknown) {
                self.add_stranger(slot, Party::Unknown);
            }
        }
        for link in [Field::Base, Field::Prototype].into_iter().filter(|link| link.passes_on(field)) {
            let link = self.slot(Place::Stored(object, link));
            self.want(link);
        }
        for (base, link) in self.objects[object as usize].fields.bases.clone() {
            self.look_through(object, field, base, link);
        }
    }

    fn fill_from_heap(&mut self, object: ObjectId, node: Node, field: Field) {
        let Some(cell) = Cell::of(node, field) else { return };
        let loaded = self.slot(Place::Loaded(object, field));
        let Some(heap) = self.world.jobs.heap(cell.owner) else { return self.add_stranger(loaded, Party::Unknown) };
        let links = heap.links(cell).map(|link| (self.slot(Place::Stored(object, link)), link)).collect::<Vec<_>>();
        for (slot, field) in links.into_iter().chain([(loaded, field)]) {
            for value in heap.values(Cell { field, ..cell }) {
                self.steps += 1;
                if let Node::Opaque { .. } = value {
                    self.add_stranger(slot, Party::Unknown);
                } else {
                    let value = self.initial(value);
                    self.add(slot, value, slot);
                }
            }
        }
    }

    /// Finds the loads, or the stores, of a field whose object they can have without its flowing there.
    pub(super) fn find_by_name(&mut self, object: ObjectId, field: Field, wants_stores: bool) {
        let mention = match (self.objects[object as usize].object, field, self.objects[object as usize].fields.at_large)
        {
            (Object::Global(global), ..) => Mention::Global(global, field),
            (_, Field::Named(name), Some(near)) => Mention::Field { name, owner: self.type_of(object), near },
            // No name leads to what a prototype holds under a computed key.
            (_, Field::Any, Some(_))
                if !wants_stores
                    && self.objects[object as usize].fields.bases.iter().any(|&(_, link)| link == Field::Prototype) =>
            {
                return self.give_up();
            }
            _ => return,
        };
        let Some(accesses) = self.world.proofs.sites.accesses(self.world.queries, mention) else {
            return self.give_up();
        };
        let is_own_variable = matches!(mention, Mention::Global(global, _) if global == self.owner);
        for site in if wants_stores { &accesses.stores } else { &accesses.loads } {
            let is_in_heap =
                wants_stores && is_own_variable && self.world.proofs.is_early(self.world, site.function, self.owner);
            if !is_in_heap {
                let frame = self.root(site.function);
                self.access(frame, site.index, object);
            }
        }
    }

    pub(super) fn inherit(&mut self, heir: ObjectId, link: Field, base: ObjectId) {
        if self.objects[heir as usize].fields.bases.contains(&(base, link)) {
            return;
        }
        self.objects[heir as usize].fields.bases.push((base, link));
        self.objects[base as usize].fields.heirs.push((heir, link));
        // A copy holds what the getters of its original gave.
        if link == Field::Base
            && self.world.queries.accessor(self.objects[base as usize].receiver, Field::Any, Access::Get).is_some()
        {
            let copied = self.slot(Place::Stored(heir, Field::Any));
            self.run_getter(base, Field::Any, copied);
        }
        for field in self.objects[base as usize].fields.reached.clone() {
            self.pass_down(base, field, heir, link);
        }
        for field in self.objects[heir as usize].fields.wanted.clone() {
            self.look_through(heir, field, base, link);
        }
    }

    fn pass_down(&mut self, base: ObjectId, field: Field, heir: ObjectId, link: Field) {
        if (link.passes_on(field) || matches!(field, Field::Any | Field::Deep)) && !self.hides(heir, field) {
            self.copy(Place::Stored(base, field), Place::Stored(heir, field));
        }
    }

    fn look_through(&mut self, heir: ObjectId, field: Field, base: ObjectId, link: Field) {
        if link.passes_on(field) && !self.hides(heir, field) {
            let (to, receiver) = (self.slot(Place::Loaded(heir, field)), self.objects[base as usize].receiver);
            if !self.run_getter(base, field, to) {
                self.load(base, field, to, receiver, None);
            }
        }
    }

    /// Whether a copy has a field of its own in place of its base's.
    fn hides(&self, copy: ObjectId, field: Field) -> bool {
        match self.objects[copy as usize].object {
            Object::Initial(Node::Shared { object, .. }) => object.own_fields.contains(&field),
            Object::Made(frame, index) => {
                matches!(&self.code(frame).body.instructions[index as usize].op, Op::New { object, .. }
                if matches!(field, Field::Named(_)) && object.fields.iter().any(|&(own, _)| own == field))
            }
            _ => false,
        }
    }
}
