//! Calls. Each gets a *frame* of its own, so that what goes in at one call site comes out only there.
//!
//! A function that is found by a search gets its *root* frame, which stands for all its calls. Its callers are looked
//! for only when something followed leaves it, or one of its parameters is wanted.

use std::sync::Arc;

use purity_ir::{Access, Arguments, BodyKind, Certainty, Field, Name, Op, Party, Receiver, Target, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Edge, Flow, FrameId, Object, ObjectId, Place, SlotId, Step};
use crate::code::Code;
use crate::domain::budget;
use crate::domain::node::{digest, next_id};
use crate::state::Cell;

pub struct Frame {
    pub function: Name,
    code: Arc<Code>,
    /// The frame and the instruction that first called it.
    pub caller: Option<(FrameId, u32)>,
    /// The function of the root that it runs under, if all its calls do.
    origin: Option<Name>,
    /// It is a root whose callers have yet to be looked for.
    lacks_callers: bool,
    /// It is the project's own code, or a built-in that the project calls.
    pub is_own: bool,
}

/// One place that calls a function.
#[derive(Clone)]
pub struct Call {
    pub fixed: SmallVec<[Option<SlotId>; 4]>,
    pub spread: Option<SlotId>,
    pub result: Option<SlotId>,
    pub thrown: Option<SlotId>,
}

#[derive(Default)]
struct Callee {
    root: Option<FrameId>,
    frames: u32,
    /// For the calls that there is no room to keep apart.
    shared: Option<FrameId>,
    calls: Vec<Call>,
}

#[derive(Default)]
pub struct Calls {
    callees: FxHashMap<Name, Callee>,
    /// By the digest of a call and its target.
    receivers: FxHashMap<u64, SlotId>,
    /// The calls and sends whose every target is being looked for.
    open: FxHashSet<(FrameId, u32)>,
}

impl Flow<'_> {
    pub(super) fn code(&self, frame: FrameId) -> Arc<Code> {
        self.frames[frame as usize].code.clone()
    }

    fn callee(&mut self, function: Name) -> &mut Callee {
        self.calls.callees.entry(function).or_default()
    }

    fn new_frame(&mut self, function: Name, caller: Option<(FrameId, u32)>, origin: Option<Name>) -> FrameId {
        let code = self.world.queries.function(function);
        let is_own = code.body.is_own
            || code.body.kind != BodyKind::Source && caller.is_some_and(|(it, _)| self.frames[it as usize].is_own);
        self.steps += 8;
        self.frames.push(Frame { function, code, caller, origin, lacks_callers: false, is_own });
        next_id(&self.frames) - 1
    }

    pub(super) fn root(&mut self, function: Name) -> FrameId {
        self.callee(function).root.unwrap_or_else(|| {
            let root = self.new_frame(function, None, Some(function));
            self.frames[root as usize].lacks_callers = true;
            *self.callee(function).root.insert(root)
        })
    }

    pub(super) fn may_be_early(&self, frame: FrameId) -> bool {
        self.frames[frame as usize].origin.is_some_and(|origin| self.world.proofs.serves(self.world, origin).is_some())
    }

    /// Whether the slot is part of the very initialiser whose heap the object is from.
    pub(super) fn is_in_heap_already(&self, slot: SlotId, object: ObjectId) -> bool {
        let (Place::Variable(frame, _), Object::Initial(node)) =
            (self.slots[slot as usize].place, self.objects[object as usize].object)
        else {
            return false;
        };
        let (Some(origin), Some(cell)) = (self.frames[frame as usize].origin, Cell::of(node, Field::Deep)) else {
            return false;
        };
        self.world.proofs.is_early(self.world, origin, cell.owner)
    }

    pub(super) fn find_callers(&mut self, root: FrameId) {
        if !std::mem::take(&mut self.frames[root as usize].lacks_callers) {
            return;
        }
        let (function, code) = (self.frames[root as usize].function, self.code(root));
        let Some(starts) = self.world.proofs.sites.starts(self.world.queries, function) else { return self.give_up() };
        if starts.has_users {
            let call = self.call_by(Party::Users, code.body.is_own, None);
            self.attach(root, &call, Edge::Draw);
        }
        for site in &starts.by_name {
            let frame = self.root(site.function);
            let call = self.call_at(frame, site.index, code.body.receivers.len().saturating_sub(1));
            self.attach(root, &call, Edge::Draw);
        }
        for &(site, _) in &starts.by_value {
            let frame = self.root(site.function);
            let carrier = self.allocate(frame, site.index);
            self.follow(carrier);
        }
        for call in self.callee(function).calls.clone() {
            self.attach(root, &call, Edge::Draw);
        }
    }

    /// The call that an instruction makes. Unless it names its function, `skipped` parameters come before its receiver.
    fn call_at(&mut self, frame: FrameId, index: u32, skipped: usize) -> Call {
        let code = self.code(frame);
        let op = &code.body.instructions[index as usize].op;
        let (receiver, arguments) = match *op {
            Op::Call { ref arguments, .. } => (None, arguments.clone()),
            Op::Send { receiver, ref arguments, .. } => (Some(receiver), arguments.clone()),
            Op::Load { object, .. } => (Some(object), Arguments::default()),
            Op::Store { object, value, .. } => (Some(object), [value].into()),
            _ => unreachable!("no other instruction calls anything"),
        };
        let mut slot = |var: Var| self.variable(frame, var);
        let mut fixed: SmallVec<_> = std::iter::repeat_n(None, if receiver.is_some() { skipped } else { 0 }).collect();
        fixed.extend(receiver.into_iter().chain(arguments.fixed).map(|var| Some(slot(var))));
        let (spread, result) = (arguments.spread.map(&mut slot), op.target().map(slot));
        Call { fixed, spread, result, thrown: Some(self.slot(Place::Thrown(frame))) }
    }

    /// Joins a frame to one of its calls. Arguments go in along the kind of edge given.
    fn attach(&mut self, frame: FrameId, call: &Call, edge: fn(SlotId) -> Edge) {
        let code = self.code(frame);
        for &index in &code.uses().parameters {
            let (to, arguments): (_, SmallVec<[_; 4]>) = match code.body.instructions[index as usize].op {
                Op::Param { to, index } => {
                    (to, call.fixed.get(usize::from(index)).copied().unwrap_or(call.spread).into_iter().collect())
                }
                Op::Rest { to, from } => {
                    (to, call.fixed.iter().skip(from.into()).flatten().copied().chain(call.spread).collect())
                }
                _ => continue,
            };
            let to = self.variable(frame, to);
            arguments.into_iter().for_each(|argument| self.connect(argument, edge(to)));
        }
        for (from, to) in [(Place::Returned(frame), call.result), (Place::Thrown(frame), call.thrown)] {
            let from = self.slot(from);
            if let Some(to) = to {
                self.connect(from, Edge::Copy(to));
            }
        }
    }

    /// Makes a call, from an instruction or else from outside the program.
    pub(super) fn enter(&mut self, function: Name, call: Call, caller: Option<(FrameId, u32)>) {
        let callers = std::iter::successors(caller.map(|(it, _)| it), |&it| Some(self.frames[it as usize].caller?.0));
        // A model that is reached again through somebody's code is no recursion, and keeps its objects apart.
        let is_source = self.world.queries.function(function).body.kind == BodyKind::Source;
        let callers = callers.map(|it| (it, &self.frames[it as usize])).take(budget::CHAIN_LINKS);
        let mut callers =
            callers.take_while(|(_, it)| it.caller.is_some() && (is_source || it.code.body.kind != BodyKind::Source));
        let recursive = callers.find(|(_, it)| it.function == function).map(|(id, _)| id);
        let origin = caller.and_then(|(it, _)| self.frames[it as usize].origin);
        let frame = match (recursive, self.callee(function).shared) {
            (Some(frame), _) | (_, Some(frame)) => frame,
            _ => self.new_frame(function, caller, origin),
        };
        if recursive.is_none() && is_source {
            self.callee(function).frames += 1;
            if self.callee(function).frames == budget::FRAMES_PER_FUNCTION {
                (self.callee(function).shared, self.frames[frame as usize].origin) = (Some(frame), None);
            }
        }
        self.attach(frame, &call, Edge::Copy);
        if let Some(root) = self.callee(function).root.filter(|&root| !self.frames[root as usize].lacks_callers) {
            self.attach(root, &call, Edge::Draw);
        }
        self.callee(function).calls.push(call);
        // Glue may call a function that is looking for its callers, without passing it anything.
        let code = self.code(frame);
        for &index in code.uses().calls.iter().filter(|_| code.body.kind == BodyKind::Glue) {
            if matches!(code.body.instructions[index as usize].op, Op::Call { .. }) {
                self.queue.push_back(Step::Call(frame, index));
            }
        }
    }

    /// Enters every function that a call or a send can go to.
    pub(super) fn find_targets(&mut self, frame: FrameId, index: u32) {
        if !self.calls.open.insert((frame, index)) {
            return;
        }
        let code = self.code(frame);
        match code.body.instructions[index as usize].op {
            Op::Call { function, .. } => {
                let call = self.call_at(frame, index, 0);
                self.enter(function, call, Some((frame, index)));
            }
            Op::Send { selector, receiver, .. } => {
                let (slot, edge) = (self.variable(frame, receiver), Edge::Operand(frame, index));
                let declared = Some(code.uses().receiver(&code.body, receiver))
                    .filter(|it| matches!(it, Receiver::Declared(Some(_))));
                let route = declared.map(|declared| self.world.queries.route(declared, selector));
                self.connect(slot, edge);
                if let Some(route) = route.filter(|route| route.certainty == Certainty::Settled) {
                    for &target in &route.targets {
                        let receivers = self.receivers(frame, index, target);
                        self.connect(slot, Edge::Copy(receivers));
                    }
                } else {
                    self.replay(slot, edge);
                    self.want(slot);
                }
            }
            _ => unreachable!("no other instruction has targets"),
        }
    }

    pub(super) fn dispatch(&mut self, frame: FrameId, index: u32, slot: SlotId, object: ObjectId) {
        let code = self.code(frame);
        let Op::Send { to, selector, receiver, ref arguments } = code.body.instructions[index as usize].op else {
            return;
        };
        if !self.is_followed(object) && !self.calls.open.contains(&(frame, index)) {
            return;
        }
        let receiver = self.receiver_of(object, frame, receiver);
        let route = self.world.queries.route(receiver, selector);
        for &target in &route.targets {
            let receivers = self.receivers(frame, index, target);
            self.add(receivers, object, slot);
        }
        if route.certainty == Certainty::Callback && matches!(receiver, Receiver::Declared(_)) {
            let whole = self.objects[self.whole(object) as usize].object;
            let party = if let Object::Stranger(Party::Users, _) = whole { Party::Users } else { Party::Unknown };
            let given = Place::Given(party, self.frames[frame as usize].is_own);
            arguments.all().for_each(|argument| self.copy(Place::Variable(frame, argument), given));
            if !matches!(whole, Object::Stranger(..)) {
                let given = self.slot(given);
                self.add(given, object, slot);
            }
            let to = self.variable(frame, to);
            self.add_stranger(to, party);
        }
    }

    /// The slot for the receivers that an instruction sends to one target, which is entered the first time.
    fn receivers(&mut self, frame: FrameId, index: u32, target: Target) -> SlotId {
        self.steps += 1;
        self.once(digest((frame, index, target)), |flow, receivers| {
            let mut call = flow.call_at(frame, index, 0);
            if target.takes_receiver {
                call.fixed[0] = Some(receivers);
            } else {
                call.fixed.remove(0);
            }
            flow.enter(target.function, call, Some((frame, index)));
        })
    }

    /// A slot for each key, which is handed to `first` when it is made.
    pub(super) fn once(&mut self, key: u64, first: impl FnOnce(&mut Self, SlotId)) -> SlotId {
        self.calls.receivers.get(&key).copied().unwrap_or_else(|| {
            let slot = self.slot(Place::Receivers(next_id(&self.slots)));
            self.calls.receivers.insert(key, slot);
            first(self, slot);
            slot
        })
    }

    /// Says whether an accessor takes the place of the load or store.
    pub(super) fn run_accessor(
        &mut self,
        frame: FrameId,
        index: u32,
        (slot, object): (SlotId, ObjectId),
        receiver: Receiver,
        field: Field,
        stored: Option<Var>,
    ) -> bool {
        let access = if stored.is_some() { Access::Set } else { Access::Get };
        let Some(accessor) = self.world.queries.accessor(receiver, field, access) else { return false };
        let receivers = self.receivers(frame, index, Target::method(accessor));
        self.add(receivers, object, slot);
        self.world.queries.replaces(accessor, field)
    }

    /// Likewise for a load that no instruction makes, as of an object's base.
    pub(super) fn run_getter(&mut self, base: ObjectId, field: Field, to: SlotId) -> bool {
        let Some(getter) = self.world.queries.accessor(self.objects[base as usize].receiver, field, Access::Get) else {
            return false;
        };
        let receivers = self.once(digest((to, getter)), |flow, receivers| {
            flow.enter(
                getter,
                Call { fixed: [Some(receivers)].into_iter().collect(), spread: None, result: Some(to), thrown: None },
                None,
            );
        });
        self.add(receivers, base, to);
        self.world.queries.replaces(getter, field)
    }
}
