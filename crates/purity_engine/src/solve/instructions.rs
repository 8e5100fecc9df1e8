//! Turns a body's instructions into edges.

use purity_ir::{Allocation, Arguments, Field, Instruction, Op, Party, Role, Var};
use smallvec::SmallVec;

use super::calls::Site;
use super::graph::{Edge, Thunk};
use super::heap::Escape;
use super::{Halt, Solver};
use crate::domain::effects::Effects;
use crate::domain::node::{Node, NodeId, Object, digest};
use crate::domain::summary::Provenance;
use crate::schedule::{Aspect, Origin, Task};

impl Solver<'_> {
    /// Notes what needs no values: the body's own effects, and the functions that it names. Says whether values matter.
    /// Most immutable code sends nothing and calls nothing that does.
    pub(super) fn enter_effects(&mut self) -> bool {
        if self.job.aspect == Aspect::Result {
            return true;
        }
        if self.code.breaks_contract {
            self.mark(Effects::BREAKS_CONTRACT, 0, Origin::Body);
        }
        let mut callees = SmallVec::<[_; 16]>::new();
        for &Instruction { line, ref op, .. } in &self.body.instructions {
            match *op {
                Op::Effect { class, mode, origin } => {
                    self.leaf(class, mode, line, origin.map_or(Origin::Body, Origin::Named));
                }
                Op::Assume(sentence) => self.found.assumes.push(sentence),
                Op::Catch { .. } if self.job.aspect == Aspect::Whole => self.mark(Effects::CATCHES, line, Origin::Body),
                Op::Call { function, .. } if !self.is_own(function) => {
                    callees.push((self.job.callee(Task::Summarise(function)), line));
                }
                _ => {}
            }
        }
        let (mut has_values, mut rest, mut size) =
            (self.job.aspect == Aspect::Whole || self.code.has_sends, &callees[..], 1);
        while !rest.is_empty() && self.halt.is_none() {
            let (batch, later) =
                rest.split_at(if self.code.stops_when_impure(self.job) { size.min(rest.len()) } else { rest.len() });
            let mut missing = Vec::new();
            for &(job, line) in batch {
                let Some(callee) = self.look_at(job) else {
                    missing.push(job);
                    continue;
                };
                self.note_call(callee, line);
                has_values |= self.world.jobs.latest(callee).is_some_and(|it| !it.summary.nodes.is_empty());
            }
            if !missing.is_empty() {
                self.halt = Some(Halt::Needs(missing));
            }
            (rest, size) = (later, 2 * size);
        }
        has_values
    }

    pub(super) fn enter_values(&mut self) {
        if self.job.aspect == Aspect::Result {
            self.let_escape(self.returned, Escape::Caller);
        } else if self.job.is_for_values() {
            self.let_escape(self.given_to(Party::Unknown), Escape::World);
        }
        self.graph.copy(self.caught, self.thrown);
        for (index, &Instruction { line, ref op, .. }) in (0..).zip(&self.body.instructions) {
            let site = Site::instruction(index, line);
            match *op {
                Op::Effect { .. } | Op::Assume(_) => {}
                Op::Copy { to, from } => self.graph.copy(to, from),
                Op::Return(value) => self.graph.copy(self.returned, value),
                Op::Throw(value) => self.graph.copy(self.thrown, value),
                Op::Give { value, party } => self.hand_over(value, party),
                Op::Store { object, field, value } => {
                    self.store(object, field, value, Provenance { line, via: None, distance: 0 });
                }
                Op::Call { to, function, ref arguments } if self.is_own(function) => self.jump(arguments, to),
                Op::Call { to, function, ref arguments } => self.call_by_name(function, arguments.clone(), to, site),
                Op::Send { to, selector, receiver, ref arguments } => {
                    self.send(selector, receiver, arguments.clone(), to, site);
                }
                Op::Load { to, object, field } if self.job.aspect == Aspect::Whole && self.code.ignores(to, field) => {
                    self.graph.connect(object, Edge::Read { field, line });
                }
                Op::Param { to, .. }
                | Op::Rest { to, .. }
                | Op::Const { to, .. }
                | Op::Opaque { to, .. }
                | Op::Global { to, .. }
                | Op::Cast { to, .. }
                | Op::New { to, .. }
                | Op::Load { to, .. }
                | Op::Catch { to } => self.graph.define(to, Thunk::Instruction(index)),
            }
        }
        self.pass_jump_arguments();
    }

    fn is_own(&self, function: purity_ir::Name) -> bool {
        self.job.task.function() == Some(function)
    }

    /// A function that calls itself is solved as a loop, which needs no fixpoint of its own.
    fn jump(&mut self, arguments: &Arguments, to: Var) {
        self.calls.jumps.push(arguments.clone());
        self.graph.copy(to, self.returned);
    }

    fn pass_jump_arguments(&mut self) {
        let jumps = std::mem::take(&mut self.calls.jumps);
        if jumps.is_empty() {
            return;
        }
        for instruction in &self.body.instructions {
            let (to, parameter) = match instruction.op {
                Op::Param { to, index } => (to, Node::Param(index)),
                Op::Rest { to, from } => (to, Node::Rest(from)),
                _ => continue,
            };
            self.graph.spend(jumps.len());
            for arguments in &jumps {
                self.pass(arguments, parameter, to);
            }
        }
    }

    pub(super) fn evaluate_instruction(&mut self, index: u32) {
        let Instruction { line, ref op, .. } = self.body.instructions[index as usize];
        match *op {
            Op::Param { to, index } => {
                let value = self.parameter(index);
                self.graph.add(to, value);
            }
            Op::Rest { to, .. } if self.initialises().is_some() => self.give(to, Node::OPAQUE),
            Op::Rest { to, from } => self.give(to, Node::Rest(from)),
            Op::Const { to, ty } => self.give(to, Node::Const(ty)),
            Op::Opaque { to, ty } => self.give(to, Node::Opaque { ty, holder: None, is_lost: self.code.loses_trail }),
            Op::Global { to, name } => self.give(to, Node::Shared { owner: name, object: Object::global(name) }),
            Op::Cast { to, from, ty } => self.graph.connect(from, Edge::Cast(to, ty)),
            Op::New { to, ref object } => self.new_object(to, object, index),
            Op::Load { to, object, field } => {
                self.load(object, field, to, line);
                if field == Field::Deep && self.job.aspect == Aspect::Whole {
                    self.read(to, field, Some(to), line);
                }
            }
            Op::Catch { to } => {
                // Following every throw would need the result of every callee.
                if self.world.queries.is_immutable {
                    self.give(to, Node::OPAQUE);
                }
                self.graph.copy(to, self.caught);
            }
            _ => unreachable!("`enter_values` handles the instructions that are not values"),
        }
    }

    fn parameter(&mut self, index: u16) -> NodeId {
        match (self.job.task, self.body.role) {
            (Task::Close(..), Role::Constructor { this, ty }) if this == index => {
                self.allocate(0, Object::global(ty).merged())
            }
            (Task::Initialise(_), _) => self.nodes.intern(Node::OPAQUE),
            _ => self.nodes.intern(Node::Param(index)),
        }
    }

    pub(super) fn give(&mut self, to: Var, node: Node) {
        let value = self.nodes.intern(node);
        self.graph.add(to, value);
    }

    fn new_object(&mut self, to: Var, allocation: &Allocation, index: u32) {
        let fields = || allocation.fields.iter().map(|&(field, _)| field);
        let own_fields = if fields().any(|field| field == Field::Base) {
            self.world.queries.intern_fields(fields().filter(|field| matches!(field, Field::Named(_))).collect())
        } else {
            &[]
        };
        let owner = self.job.task.function().map_or_else(|| digest(self.job.task), digest);
        let object = self.allocate(
            0,
            Object {
                key: digest((owner, index)),
                ty: allocation.ty,
                is_exact: true,
                frozen: allocation.frozen,
                own_fields,
            },
        );
        self.graph.add(to, object);
        for &(field, value) in &allocation.fields {
            let cell = self.cell(object, field);
            self.graph.copy(cell, value);
        }
    }

    pub(super) fn allocate(&mut self, context: u64, object: Object) -> NodeId {
        self.nodes.intern(match self.initialises() {
            Some(owner) => {
                Node::Shared { owner, object: Object { key: digest((owner, context, object.key)), ..object } }
            }
            None => Node::Fresh { context, object },
        })
    }

    pub(super) fn cast(&mut self, value: NodeId, ty: purity_ir::Name, to: Var) {
        let node = self.nodes[value].node;
        let Some(narrowed) = self.answers.narrow(self.world.queries, node.receiver(), ty) else { return };
        match node {
            Node::Const(_) | Node::Fresh { .. } | Node::Shared { .. } => self.graph.add(to, value),
            Node::Opaque { holder, is_lost, .. } => self.give(to, Node::Opaque { ty: Some(narrowed), holder, is_lost }),
            _ => self.give(to, Node::Cast(self.without_cast(value), narrowed)),
        }
    }

    pub(super) fn without_cast(&self, value: NodeId) -> NodeId {
        match self.nodes[value].node {
            Node::Cast(inner, _) => inner,
            _ => value,
        }
    }
}
