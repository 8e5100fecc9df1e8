//! What the platform, the project's users and unreadable code do with the objects that they get.

use purity_ir::{Birth, Exposure, Field, Name, Party, Receiver, Role};

use super::calls::Call;
use super::{Flow, Object, ObjectId, Place, SUBJECT, SlotId};
use crate::domain::budget;
use crate::domain::node::{Node, digest};
use crate::state::Cell;

impl Flow<'_> {
    pub(super) fn add_stranger(&mut self, slot: SlotId, party: Party) {
        let stranger = self.object(Object::Stranger(party, slot), Receiver::Declared(None));
        self.add(slot, stranger, slot);
    }

    /// What an object is after a cast. A stranger keeps the type, so that a send to it does not go to every class.
    pub(super) fn narrowed(&mut self, object: ObjectId, ty: Name) -> ObjectId {
        let whole = self.whole(object);
        if !matches!(self.objects[whole as usize].object, Object::Stranger(..)) {
            return object;
        }
        let known = self.objects.len();
        let narrowed = self.object(Object::Narrowed(whole, ty), Receiver::Declared(Some(ty)));
        if narrowed as usize == known {
            self.objects[whole as usize].narrowings.push(narrowed);
            self.objects[narrowed as usize].is_followed = self.is_followed(whole);
        }
        narrowed
    }

    pub(super) fn whole(&self, object: ObjectId) -> ObjectId {
        match self.objects[object as usize].object {
            Object::Narrowed(whole, _) | Object::Called(whole) => whole,
            _ => object,
        }
    }

    /// A call that a party makes, on these receivers if any, with objects of its own for arguments.
    pub(super) fn call_by(&mut self, party: Party, is_own: bool, receivers: Option<SlotId>) -> Call {
        let source = if party == Party::Users { party } else { Party::Unknown };
        let theirs = self.once(digest((source, self.slots.len())), |flow, slot| flow.add_stranger(slot, source));
        let given = matches!(party, Party::Users | Party::Unknown).then(|| self.slot(Place::Given(party, is_own)));
        Call { fixed: receivers.map(Some).into_iter().collect(), spread: Some(theirs), result: given, thrown: given }
    }

    pub(super) fn give(&mut self, slot: SlotId, object: ObjectId, party: Party, is_own: bool) {
        let record = &mut self.objects[object as usize];
        if record.fields.given_to.contains(&(party, is_own)) {
            return;
        }
        record.fields.given_to.push((party, is_own));
        for field in record.fields.reached.clone() {
            self.give_field(object, field, party, is_own);
        }
        let exposure = match self.birth(object).zip(self.type_of(object)) {
            Some((birth, ty)) if party == Party::Users => self.world.queries.program.exposure(ty, birth),
            _ => Exposure::Called,
        };
        if exposure >= Exposure::Called {
            self.call_all(slot, object, party, is_own);
        }
        if exposure == Exposure::HandedBack {
            self.set_at_large(object);
        }
        if party == Party::Unknown && !self.is_frozen(object) {
            for field in self.objects[object as usize]
                .fields
                .wanted
                .clone()
                .into_iter()
                .filter(|it| !matches!(it, Field::Capture(_)))
            {
                let loaded = self.slot(Place::Loaded(object, field));
                self.add_stranger(loaded, party);
            }
        }
        if object == SUBJECT {
            self.fate.is_exposed |= party == Party::Users && is_own;
            if party == Party::Unknown && self.fate.leak.is_none() {
                self.fate.leak = Some(self.route(slot).into());
                // The proof has failed, and goes on only to look for a write that would say more.
                self.most_steps = self.most_steps.min(self.steps + self.most_steps / budget::SHARE_AFTER_LEAK);
            }
        }
    }

    fn birth(&self, object: ObjectId) -> Option<Birth> {
        match self.objects[object as usize].object {
            Object::Initial(Node::Shared { owner, object }) => {
                let holders = &self.world.jobs.heap(owner)?.object(object.key)?.holders;
                let is_variable =
                    holders.iter().any(|&(holder, field)| Cell::of(holder, field).is_some_and(Cell::is_variable));
                Some(if is_variable { Birth::Variable } else { Birth::Part })
            }
            Object::Made(frame, _) if matches!(self.code(frame).body.role, Role::Initialiser(_)) => {
                Some(Birth::Variable)
            }
            Object::Made(..) => Some(Birth::Call),
            _ => None,
        }
    }

    /// Whoever has an object has what it holds, but for what a closure captures. The platform only calls it.
    pub(super) fn give_field(&mut self, object: ObjectId, field: Field, party: Party, is_own: bool) {
        if matches!(party, Party::Users | Party::Unknown) && !matches!(field, Field::Capture(_)) {
            self.copy(Place::Stored(object, field), Place::Given(party, is_own));
        }
    }

    fn call_all(&mut self, from: SlotId, object: ObjectId, party: Party, is_own: bool) {
        let Some(function) = self.type_of(object).and_then(|ty| self.world.queries.program.call_all(ty, party)) else {
            return;
        };
        let receivers = self.once(digest((function, party, is_own)), |flow, receivers| {
            let call = flow.call_by(party, is_own, Some(receivers));
            flow.enter(function, call, None);
        });
        self.add(receivers, object, from);
    }

    /// Only a closure's own code loads what it captures, so for one in a heap that code is entered at once. Where
    /// the closure goes matters only if something passes between that code and its callers.
    pub(super) fn call_closure(&mut self, closure: ObjectId) -> bool {
        let record = &self.objects[closure as usize];
        let (Object::Initial(_), Receiver::Exact(ty)) = (record.object, record.receiver) else { return false };
        let Some(function) = self.world.queries.program.call_all(ty, Party::Later) else { return false };
        self.once(digest((closure, function)), |flow, receivers| {
            let (called, callers) =
                (flow.object(Object::Called(closure), Receiver::Exact(ty)), flow.slot(Place::Callers(closure)));
            let fixed = [Some(receivers)].into_iter().collect();
            flow.enter(
                function,
                Call { fixed, spread: Some(callers), result: Some(callers), thrown: Some(callers) },
                None,
            );
            flow.follow(called);
            flow.add(receivers, called, receivers);
        });
        true
    }

    /// A framework may hand an object that it is given to any other part of the project.
    fn set_at_large(&mut self, object: ObjectId) {
        let near = match self.objects[object as usize].object {
            Object::Made(frame, _) => Some(self.frames[frame as usize].function),
            _ => self.world.queries.program.initialiser(self.owner),
        };
        let fields = &mut self.objects[object as usize].fields;
        if fields.at_large.is_some() {
            return;
        }
        fields.at_large = near;
        let (reached, wanted) = (fields.reached.clone(), fields.wanted.clone());
        for field in reached {
            self.find_by_name(object, field, false);
        }
        for field in wanted {
            self.find_by_name(object, field, true);
        }
        self.fate.is_at_large |= object == SUBJECT;
    }
}
