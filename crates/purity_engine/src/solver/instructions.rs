//! Turns a body's instructions into edges.

use purity_ir::{Allocation, Arguments, Field, Instruction, Op, Role, Var};

use super::calls::Site;
use super::graph::{Edge, Thunk};
use super::heap::Escape;
use super::{Solver, World};
use crate::effects::Effects;
use crate::job::{Aspect, Leaf, Origin, Task};
use crate::node::{Node, NodeId, Object, digest};
use crate::summary::Provenance;

impl Solver<'_> {
    pub(super) fn enter_body(&mut self) {
        let has_values = self.job.aspect != Aspect::Actions || self.code.has_sends || self.calls_deferring_code();
        if self.job.aspect == Aspect::Result {
            self.let_escape(self.returned, Escape::Caller);
        } else if self.code.breaks_contract {
            self.leaves.push(Leaf { effects: Effects::BREAKS_CONTRACT, line: 0, origin: Origin::Body });
        }
        if self.is_outlining {
            self.graph.want(self.returned);
        }
        self.graph.copy(self.caught, self.thrown);
        for (index, Instruction { line, op }) in (0..).zip(&self.body.instructions) {
            let (line, site) = (*line, Site::instruction(index, *line));
            match *op {
                Op::Effect { class, mode, origin } => {
                    self.leaf(class, mode, line, origin.map_or(Origin::Body, Origin::Named));
                }
                Op::Assume(sentence) => self.assumes.push(sentence),
                _ if !has_values => {}
                Op::Copy { to, from } => self.graph.copy(to, from),
                Op::Return(value) => self.graph.copy(self.returned, value),
                Op::Throw(value) => self.graph.copy(self.thrown, value),
                Op::Store { object, field, value } => {
                    self.store(object, field, value, Provenance { line, via: None, distance: 0 });
                }
                Op::Call { to, function, ref arguments } if self.is_own(function) => self.jump(arguments, to),
                Op::Call { to, function, ref arguments } => {
                    self.call(Task::Summarise(function), arguments.clone(), to, site);
                }
                Op::Send { to, selector, receiver, ref arguments } => {
                    self.send(selector, receiver, arguments.clone(), to, site);
                }
                Op::Load { to, object, field } if self.is_outlining => {
                    if field != Field::Deep && self.code.is_global(object) {
                        self.graph.connect(object, Edge::Read { field, line });
                    }
                    self.graph.define(to, Thunk::Instruction(index));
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

    /// Most immutable code sends nothing and calls nothing that does, so no value of it matters.
    /// Its calls are then on record, and need no second look.
    fn calls_deferring_code(&mut self) -> bool {
        let World { queries, jobs, .. } = self.world;
        self.body.instructions.iter().any(|instruction| match instruction.op {
            Op::Call { function, .. } if !self.is_own(function) => {
                let callee = self.needs.call(jobs, queries.job(Task::Summarise(function)), instruction.line);
                callee.and_then(|id| jobs.latest(id)).is_some_and(|callee| !callee.summary.nodes.is_empty())
            }
            _ => false,
        })
    }

    fn is_own(&self, function: purity_ir::Name) -> bool {
        matches!(self.job.task, Task::Summarise(own) | Task::Close(own) if own == function)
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
            for arguments in &jumps {
                self.pass(arguments, parameter, to);
            }
        }
    }

    pub(super) fn evaluate_instruction(&mut self, index: u32) {
        let Instruction { line, ref op } = self.body.instructions[index as usize];
        match *op {
            Op::Param { to, index } => {
                let value = self.parameter(index);
                self.graph.add(to, value);
            }
            Op::Rest { to, from } => self.give(to, Node::Rest(from)),
            Op::Const { to, ty } => self.give(to, Node::Const(ty)),
            Op::Opaque { to, ty } => self.give(to, Node::Opaque { ty, holder: None }),
            Op::Global { to, name } => self.give(to, Node::Shared { owner: name, object: Object::global(name) }),
            Op::Cast { to, from, ty } => self.graph.connect(from, Edge::Cast(to, ty)),
            Op::New { to, ref object } => self.new_object(to, object, index),
            Op::Load { to, object, field } => {
                self.load(object, field, to, line);
                if field == Field::Deep && self.job.aspect == Aspect::Whole && !self.is_outlining {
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
            _ => unreachable!("`enter_body` handles the instructions that are not values"),
        }
    }

    fn parameter(&mut self, index: u16) -> NodeId {
        match (self.job.task, self.body.role) {
            (Task::Close(_), Role::Constructor { this, ty }) if this == index => {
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
        let owner = match self.job.task {
            Task::Summarise(function) | Task::Close(function) => digest(function),
            task => digest(task),
        };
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
            Node::Const(_) | Node::Untracked | Node::Fresh { .. } | Node::Shared { .. } => self.graph.add(to, value),
            Node::Opaque { holder, .. } => self.give(to, Node::Opaque { ty: Some(narrowed), holder }),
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
