//! Giving instructions their edges, as the flow gets to them.

use purity_ir::{Field, Op, Party, Receiver, Role, Var};

use super::{Edge, Flow, FrameId, Object, ObjectId, Place, SUBJECT, SlotId};

impl Flow<'_> {
    pub(super) fn variable(&mut self, frame: FrameId, var: Var) -> SlotId {
        self.slot(Place::Variable(frame, var))
    }

    /// The variable holds something that is followed.
    pub(super) fn use_variable(&mut self, frame: FrameId, var: Var) {
        let (code, slot) = (self.code(frame), self.variable(frame, var));
        let here = Place::Variable(frame, var);
        for &index in code.uses().readers(var) {
            match code.body.instructions[index as usize].op {
                Op::Copy { to, .. } => self.copy(here, Place::Variable(frame, to)),
                Op::Cast { to, ty, .. } => {
                    let to = self.variable(frame, to);
                    self.connect(slot, Edge::Cast(to, ty));
                }
                Op::New { ref object, .. } => {
                    let made = self.allocate(frame, index);
                    for &(field, _) in object.fields.iter().filter(|&&(_, value)| value == var) {
                        self.copy(here, Place::Stored(made, field));
                    }
                }
                Op::Store { value, .. } if value == var => self.find_operand(frame, index),
                Op::Send { ref arguments, .. } if arguments.all().any(|it| it == var) => {
                    self.find_targets(frame, index);
                }
                Op::Load { .. } | Op::Store { .. } | Op::Send { .. } => self.connect(slot, Edge::Operand(frame, index)),
                Op::Call { .. } => self.find_targets(frame, index),
                Op::Return(_) => self.copy(here, Place::Returned(frame)),
                Op::Throw(_) => self.copy(here, Place::Thrown(frame)),
                // The body shows the call too, which is enough unless it counts as part of an initialiser.
                Op::Give { party: Party::Later, .. } if !self.may_be_early(frame) => {}
                Op::Give { party, .. } => self.copy(here, Place::Given(party, self.frames[frame as usize].is_own)),
                _ => unreachable!("no other instruction has operands"),
            }
        }
    }

    /// The variable is wanted.
    pub(super) fn define_variable(&mut self, frame: FrameId, var: Var) {
        let (code, slot) = (self.code(frame), self.variable(frame, var));
        for &index in code.uses().writers(var) {
            match code.body.instructions[index as usize].op {
                Op::Param { .. } | Op::Rest { .. } if matches!(code.body.role, Role::Initialiser(_)) => {
                    self.add_stranger(slot, Party::Unknown);
                }
                Op::Param { .. } | Op::Rest { .. } => self.find_callers(frame),
                Op::Const { .. } | Op::New { .. } => _ = self.allocate(frame, index),
                Op::Opaque { .. } => self.add_stranger(slot, Party::Unknown),
                Op::Copy { from, .. } => self.copy(Place::Variable(frame, from), Place::Variable(frame, var)),
                Op::Cast { from, ty, .. } => {
                    let from = self.variable(frame, from);
                    self.connect(from, Edge::Cast(slot, ty));
                }
                Op::Load { .. } => self.find_operand(frame, index),
                Op::Call { .. } | Op::Send { .. } => self.find_targets(frame, index),
                Op::Catch { .. } => self.copy(Place::Thrown(frame), Place::Variable(frame, var)),
                _ => {}
            }
        }
    }

    pub(super) fn define_result(&mut self, frame: FrameId) {
        for op in self.exits(frame) {
            if let Op::Return(value) = op {
                self.copy(Place::Variable(frame, value), Place::Returned(frame));
            }
        }
    }

    pub(super) fn define_thrown(&mut self, frame: FrameId) {
        for op in self.exits(frame) {
            if let Op::Throw(value) = op {
                self.copy(Place::Variable(frame, value), Place::Thrown(frame));
            }
        }
        self.code(frame).uses().calls.iter().for_each(|&index| self.find_targets(frame, index));
    }

    pub(super) fn catch_in(&mut self, frame: FrameId) {
        for op in self.exits(frame) {
            if let Op::Catch { to } = op {
                self.copy(Place::Thrown(frame), Place::Variable(frame, to));
            }
        }
    }

    fn exits(&self, frame: FrameId) -> Vec<Op> {
        let code = self.code(frame);
        code.uses().exits.iter().map(|&index| code.body.instructions[index as usize].op.clone()).collect()
    }

    /// The object of a `New` or a `Const`.
    pub(super) fn allocate(&mut self, frame: FrameId, index: u32) -> ObjectId {
        let (to, object, ty) = match self.code(frame).body.instructions[index as usize].op {
            Op::New { to, ref object } => (to, Object::Made(frame, index), object.ty),
            Op::Const { to, ty } => (to, Object::Constant(ty), ty),
            _ => unreachable!("no other instruction makes an object"),
        };
        let (slot, object) = (self.variable(frame, to), self.object(object, Receiver::Exact(ty)));
        self.add(slot, object, slot);
        object
    }

    /// Runs a load or a store on every object that it can be on.
    fn find_operand(&mut self, frame: FrameId, index: u32) {
        let code = self.code(frame);
        let (Op::Load { object, .. } | Op::Store { object, .. }) = code.body.instructions[index as usize].op else {
            return;
        };
        if let Some(name) = code.uses().global(&code.body, object) {
            let global = self.global(name);
            return self.access(frame, index, global);
        }
        let slot = self.variable(frame, object);
        self.connect(slot, Edge::Operand(frame, index));
        self.want(slot);
    }

    /// An object has got to a load, a store or a send.
    pub(super) fn operate(&mut self, frame: FrameId, index: u32, slot: SlotId, object: ObjectId) {
        let code = self.code(frame);
        let (var, field, stored) = match code.body.instructions[index as usize].op {
            Op::Load { object, field, .. } => (object, field, None),
            Op::Store { object, field, value } => (object, field, Some(value)),
            _ => return self.dispatch(frame, index, slot, object),
        };
        let receiver = self.receiver_of(object, frame, var);
        if !self.run_accessor(frame, index, (slot, object), receiver, field, stored) {
            self.access(frame, index, object);
        }
    }

    /// What is known of an object's type where a variable holds it.
    pub(super) fn receiver_of(&self, object: ObjectId, frame: FrameId, var: Var) -> Receiver {
        let code = self.code(frame);
        match (self.objects[object as usize].receiver, code.uses().receiver(&code.body, var)) {
            (known @ Receiver::Declared(_), Receiver::Declared(Some(cast))) => {
                Receiver::Declared(self.world.queries.narrow(known, cast))
            }
            (known, _) => known,
        }
    }

    /// Runs a load, a store or a send on one object.
    pub(super) fn access(&mut self, frame: FrameId, index: u32, object: ObjectId) {
        let code = self.code(frame);
        match code.body.instructions[index as usize].op {
            Op::Load { to, field, .. } if code.ignores(to, field) => {}
            Op::Load { to, object: var, field: Field::Deep } => {
                let to_slot = self.variable(frame, to);
                self.copy(Place::Variable(frame, var), Place::Variable(frame, to));
                self.connect(to_slot, Edge::Open);
            }
            Op::Load { to, object: var, field } => {
                let (to, receiver) = (self.variable(frame, to), self.receiver_of(object, frame, var));
                self.load(object, field, to, receiver, Some(frame));
            }
            Op::Store { object: var, field, value } => {
                let slot = self.variable(frame, var);
                if object == SUBJECT && self.held.contains(&(slot, object)) {
                    self.note_write(frame, index, slot, field);
                }
                self.store(object, field, Place::Variable(frame, value), self.receiver_of(object, frame, var), frame);
            }
            Op::Send { receiver, .. } => {
                let slot = self.variable(frame, receiver);
                self.dispatch(frame, index, slot, object);
            }
            _ => unreachable!("no other instruction is an access"),
        }
    }
}
