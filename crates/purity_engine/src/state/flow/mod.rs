//! Following one object through the program.
//!
//! Objects flow along edges between *slots*, as in any analysis of pointers, but an instruction gets its edges only on
//! demand, of which there are two kinds:
//!
//! - An object is *followed* forwards, to every slot that it reaches. The subject is, and so is all that holds
//!   something which is followed.
//! - A slot is *wanted*, and is then traced backwards to every object that can be in it. That finds the object in which
//!   a followed one is stored, and the function to which it is passed.

mod calls;
mod fields;
mod instructions;
mod parties;
mod routes;

use std::collections::VecDeque;
use std::sync::Arc;

use purity_ir::{Field, Name, Party, Receiver, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::calls::{Calls, Frame};
use self::fields::Fields;
use super::{Cell, Write};
use crate::Link;
use crate::domain::budget::Effort;
use crate::domain::node::{Node, next_id};
use crate::solve::World;

/// All that happens to an object after its initialiser has run.
#[derive(Default)]
pub struct Fate {
    pub ty: Option<Name>,
    /// The nearest for each field.
    pub writes: Vec<Write>,
    /// The way to code that cannot be read.
    pub leak: Option<Arc<[Link]>>,
    /// The way that it had come when the budget ran out.
    pub cut_short: Option<Arc<[Link]>>,
    /// The project's users get hold of it.
    pub is_exposed: bool,
    /// Any code that names one of its fields may have it.
    pub is_at_large: bool,
}

impl Fate {
    /// The way to where the object was lost, if it was.
    pub fn route(&self) -> &[Link] {
        self.leak.as_deref().or(self.cut_short.as_deref()).unwrap_or_default()
    }
}

type SlotId = u32;
type ObjectId = u32;
type FrameId = u32;

const SUBJECT: ObjectId = 0;

/// One real object may go by several of these. That does no harm, since each is followed in full.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Object {
    /// One of a heap, which stands for all that its initialiser did with it.
    Initial(Node),
    Global(Name),
    /// What a `New` makes.
    Made(FrameId, u32),
    Constant(Name),
    /// Whatever a party puts in this slot, and all that it holds.
    Stranger(Party, SlotId),
    /// A stranger that has passed a cast. It has the stranger's fields.
    Narrowed(ObjectId, Name),
    /// A closure, in a call that stands for all of its calls. It has the closure's fields.
    Called(ObjectId),
    /// Any object of this type that is out of sight. All code that names one of its fields may have it.
    Anyone {
        ty: Option<Name>,
        near: Name,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Variable(FrameId, Var),
    Returned(FrameId),
    Thrown(FrameId),
    /// Those of a send's receivers that go to one function, or the object on which one accessor runs.
    Receivers(u32),
    /// What is stored in one field, and what a load of one sees.
    Stored(ObjectId, Field),
    Loaded(ObjectId, Field),
    /// The arguments and results of such a call.
    Callers(ObjectId),
    /// With whether it is the project's own code that gives it.
    Given(Party, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Edge {
    Copy(SlotId),
    /// A copy that only a want can draw objects along.
    Draw(SlotId),
    Cast(SlotId, Name),
    /// The slot is the object of this load or store, or the receiver of this send.
    Operand(FrameId, u32),
    /// The slot is this object's `Base` or `Prototype`.
    Link(ObjectId, Field),
    /// The slot is the result of a `Deep` load.
    Open,
}

struct Slot {
    place: Place,
    /// Each with the slot that it came from.
    objects: SmallVec<[(ObjectId, SlotId); 2]>,
    edges: SmallVec<[Edge; 2]>,
    /// The edges that lead here, with their starts.
    sources: SmallVec<[(SlotId, Edge); 1]>,
    is_wanted: bool,
    /// It holds an object that is followed.
    is_reached: bool,
}

struct Record {
    object: Object,
    receiver: Receiver,
    is_followed: bool,
    slots: Vec<SlotId>,
    narrowings: Vec<ObjectId>,
    fields: Fields,
}

#[derive(Clone, Copy)]
enum Step {
    Arrive(SlotId, ObjectId),
    Cross(SlotId, Edge, ObjectId),
    Want(SlotId),
    Follow(ObjectId),
    Call(FrameId, u32),
}

struct Flow<'w> {
    world: World<'w>,
    /// The subject's global.
    owner: Name,
    slots: Vec<Slot>,
    slot_ids: FxHashMap<Place, SlotId>,
    objects: Vec<Record>,
    object_ids: FxHashMap<Object, ObjectId>,
    frames: Vec<Frame>,
    calls: Calls,
    held: FxHashSet<(SlotId, ObjectId)>,
    joined: FxHashSet<(SlotId, Edge)>,
    queue: VecDeque<Step>,
    steps: usize,
    most_steps: usize,
    fate: Fate,
}

pub fn follow(world: World<'_>, cell: Cell, effort: Effort) -> Fate {
    let Some(made) = world.jobs.heap(cell.owner).and_then(|heap| heap.object(cell.object)) else {
        return Fate { cut_short: Some([].into()), ..Fate::default() };
    };
    let (slots, slot_ids, objects, object_ids, frames, calls, held, joined, queue, steps, fate) = Default::default();
    let mut flow = Flow {
        world,
        owner: cell.owner,
        slots,
        slot_ids,
        objects,
        object_ids,
        frames,
        calls,
        held,
        joined,
        queue,
        steps,
        most_steps: world.queries.budget.proof_steps(effort, world.queries.program.is_own(cell.owner)),
        fate,
    };
    let subject = flow.initial(made.node);
    flow.follow(subject);
    flow.fate.ty = flow.type_of(subject);
    while let Some(step) = flow.queue.pop_front() {
        flow.steps += 1;
        if flow.steps > flow.most_steps {
            flow.give_up();
            break;
        }
        flow.take(step);
    }
    flow.fate
}

impl Flow<'_> {
    fn take(&mut self, step: Step) {
        match step {
            Step::Arrive(slot, object) => {
                if self.is_followed(object) {
                    self.reach(slot, object);
                }
                for index in 0..self.slots[slot as usize].edges.len() {
                    self.cross(slot, self.slots[slot as usize].edges[index], object);
                }
            }
            Step::Cross(slot, edge, object) => self.cross(slot, edge, object),
            Step::Want(slot) => self.trace(slot),
            Step::Call(frame, index) => self.find_targets(frame, index),
            Step::Follow(object) => {
                self.queue.extend(self.objects[object as usize].slots.iter().map(|&slot| Step::Arrive(slot, object)));
                self.find_holders(object);
                for narrowed in self.objects[object as usize].narrowings.clone() {
                    self.follow(narrowed);
                }
            }
        }
    }

    /// Gives a slot that holds something followed its edges forwards.
    fn reach(&mut self, slot: SlotId, object: ObjectId) {
        let is_first = !std::mem::replace(&mut self.slots[slot as usize].is_reached, true);
        match self.slots[slot as usize].place {
            Place::Given(party, is_own) => {
                self.follow(self.whole(object));
                self.give(slot, self.whole(object), party, is_own);
            }
            Place::Callers(closure) => self.follow(closure),
            _ if !is_first => {}
            Place::Variable(frame, var) => self.use_variable(frame, var),
            Place::Returned(frame) => self.find_callers(frame),
            Place::Thrown(frame) => {
                self.find_callers(frame);
                self.catch_in(frame);
            }
            Place::Stored(holder, field) => self.hold(holder, field),
            Place::Receivers(_) | Place::Loaded(..) => {}
        }
    }

    /// Gives a wanted slot its edges backwards.
    fn trace(&mut self, slot: SlotId) {
        for (from, edge) in self.slots[slot as usize].sources.clone() {
            self.want(from);
            self.replay(from, edge);
        }
        match self.slots[slot as usize].place {
            Place::Variable(frame, var) => self.define_variable(frame, var),
            Place::Returned(frame) => self.define_result(frame),
            Place::Thrown(frame) => self.define_thrown(frame),
            Place::Loaded(object, field) => self.fill(object, field),
            Place::Callers(closure) => self.follow(closure),
            Place::Receivers(_) | Place::Stored(..) | Place::Given(..) => {}
        }
    }

    fn cross(&mut self, from: SlotId, edge: Edge, object: ObjectId) {
        self.steps += 1;
        match edge {
            Edge::Copy(to) | Edge::Cast(to, _) if !self.is_followed(object) && !self.slots[to as usize].is_wanted => {}
            Edge::Draw(to) if !self.slots[to as usize].is_wanted => {}
            Edge::Copy(to) | Edge::Draw(to) => self.add(to, object, from),
            Edge::Cast(to, ty) => {
                if let Some(ty) = self.world.queries.narrow(self.objects[object as usize].receiver, ty) {
                    let object = self.narrowed(object, ty);
                    self.add(to, object, from);
                }
            }
            Edge::Operand(frame, index) => self.operate(frame, index, from, object),
            Edge::Link(heir, link) => self.inherit(heir, link, self.whole(object)),
            Edge::Open => {
                self.run_getter(object, Field::Deep, from);
                self.load(object, Field::Deep, from, Receiver::Declared(None), None);
            }
        }
    }

    fn slot(&mut self, place: Place) -> SlotId {
        if let Some(&known) = self.slot_ids.get(&place) {
            return known;
        }
        let (id, (objects, edges, sources)) = (next_id(&self.slots), Default::default());
        self.slot_ids.insert(place, id);
        self.slots.push(Slot { place, objects, edges, sources, is_wanted: false, is_reached: false });
        self.join_fields(id, place);
        id
    }

    fn object(&mut self, object: Object, receiver: Receiver) -> ObjectId {
        *self.object_ids.entry(object).or_insert_with(|| {
            self.objects.push(Record {
                object,
                receiver,
                is_followed: false,
                slots: Vec::new(),
                narrowings: Vec::new(),
                fields: Fields::default(),
            });
            next_id(&self.objects) - 1
        })
    }

    fn type_of(&self, object: ObjectId) -> Option<Name> {
        match self.objects[object as usize].receiver {
            Receiver::Exact(ty) => Some(ty),
            Receiver::Declared(ty) => ty,
        }
    }

    fn is_followed(&self, object: ObjectId) -> bool {
        self.objects[object as usize].is_followed
    }

    fn follow(&mut self, object: ObjectId) {
        if !std::mem::replace(&mut self.objects[object as usize].is_followed, true) {
            self.queue.push_back(Step::Follow(object));
        }
    }

    fn want(&mut self, slot: SlotId) {
        if !std::mem::replace(&mut self.slots[slot as usize].is_wanted, true) {
            self.queue.push_back(Step::Want(slot));
        }
    }

    fn add(&mut self, slot: SlotId, object: ObjectId, from: SlotId) {
        if !self.is_in_heap_already(slot, object) && self.held.insert((slot, object)) {
            self.slots[slot as usize].objects.push((object, from));
            self.objects[object as usize].slots.push(slot);
            self.queue.push_back(Step::Arrive(slot, object));
        }
    }

    fn connect(&mut self, from: SlotId, edge: Edge) {
        self.steps += 1;
        if !self.joined.insert((from, edge)) {
            return;
        }
        self.slots[from as usize].edges.push(edge);
        self.replay(from, edge);
        if let Edge::Copy(to) | Edge::Draw(to) | Edge::Cast(to, _) = edge {
            self.slots[to as usize].sources.push((from, edge));
            if self.slots[to as usize].is_wanted {
                self.want(from);
            }
        }
    }

    fn copy(&mut self, from: Place, to: Place) {
        let (from, to) = (self.slot(from), self.slot(to));
        self.connect(from, Edge::Copy(to));
    }

    fn replay(&mut self, from: SlotId, edge: Edge) {
        self.queue.extend(self.slots[from as usize].objects.iter().map(|&(object, _)| Step::Cross(from, edge, object)));
    }

    /// Ends the proof without an answer. The writes that it has found still stand.
    fn give_up(&mut self) {
        let furthest = self.objects[SUBJECT as usize].slots.last().copied();
        self.fate.cut_short = Some(furthest.map(|slot| self.route(slot)).unwrap_or_default().into());
        self.steps = usize::MAX / 2;
    }
}
