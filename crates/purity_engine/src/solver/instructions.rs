//! Turns a body's instructions into edges.

use purity_ir::{Allocation, Arguments, Field, Instruction, Op, Role, Var};

use super::Solver;
use super::calls::Site;
use super::graph::{Edge, Thunk};
use super::heap::Escape;
use crate::effects::Effects;
use crate::job::{Aspect, Leaf, Origin, Task};
use crate::node::{Node, NodeId, Object, digest};
use crate::summary::Provenance;

impl Solver<'_> {
    /// Most immutable code sends nothing and calls nothing that does, so no value of it matters.
    fn needs_no_values(&self) -> bool {
        let defers = |function| {
            let latest = self.world.jobs.latest(self.world.queries.job(Task::Summarise(function)));
            latest.is_some_and(|(_, callee)| !callee.summary.nodes.is_empty())
        };
        self.job.aspect == Aspect::Actions
            && self.body.instructions.iter().all(|instruction| match instruction.op {
                Op::Send { .. } => false,
                Op::Call { function, .. } => !defers(function),
                _ => true,
            })
    }

    fn enter_without_values(&mut self) {
        for &Instruction { line, ref op } in &self.body.instructions {
            match *op {
                Op::Call { function, .. } if !self.is_own(function) => {
                    self.needs.calls.push((self.world.queries.job(Task::Summarise(function)), line));
                }
                Op::Effect { class, mode, origin } => {
                    self.leaf(class, mode, line, origin.map_or(Origin::Body, Origin::Named));
                }
                Op::Assume(sentence) => self.assumes.push(sentence),
                _ => {}
            }
        }
        self.note_contract_breakers();
    }

    pub(super) fn enter_body(&mut self) {
        if self.needs_no_values() {
            return self.enter_without_values();
        }
        if self.job.aspect == Aspect::Result {
            self.let_escape(self.returned, Escape::Caller);
        }
        self.graph.copy(self.caught, self.thrown);
        let mut is_used = vec![self.job.aspect != Aspect::Whole; self.body.variables as usize];
        if self.job.aspect == Aspect::Whole {
            self.body
                .instructions
                .iter()
                .for_each(|instruction| instruction.op.for_each_operand(|var| is_used[var.0 as usize] = true));
        }
        for (index, Instruction { line, op }) in (0..).zip(&self.body.instructions) {
            let (line, site) = (*line, Site::instruction(index, *line));
            match *op {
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
                Op::Effect { class, mode, origin } => {
                    self.leaf(class, mode, line, origin.map_or(Origin::Body, Origin::Named));
                }
                Op::Assume(sentence) => self.assumes.push(sentence),
                Op::Load { to, object, field } if field != Field::Deep && !is_used[to.0 as usize] => {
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
        if self.job.aspect != Aspect::Result {
            self.note_contract_breakers();
        }
    }

    fn note_contract_breakers(&mut self) {
        let mut made = self.body.instructions.iter().filter_map(|instruction| match &instruction.op {
            Op::Const { ty, .. } => Some(*ty),
            Op::New { object, .. } => Some(object.ty),
            _ => None,
        });
        if made.any(|ty| self.world.queries.program.breaks_contract(ty)) {
            self.leaves.push(Leaf { effects: Effects::BREAKS_CONTRACT, line: 0, origin: Origin::Body });
        }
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
            Op::Opaque { to, ty } => self.give(to, Node::Opaque(ty)),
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
                    self.give(to, Node::Opaque(None));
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
            (Task::Initialise(_), _) => self.nodes.intern(Node::Opaque(None)),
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
        let Some(narrowed) = self.world.queries.narrow(node.receiver(), ty) else { return };
        match node {
            Node::Const(_) | Node::Untracked | Node::Fresh { .. } | Node::Shared { .. } => self.graph.add(to, value),
            Node::Opaque(_) => self.give(to, Node::Opaque(Some(narrowed))),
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
