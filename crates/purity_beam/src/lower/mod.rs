//! Bytecode to IR.
//!
//! One pass over a function tracks which value each register holds, and notes what the function
//! does. Then only the values that those actions need are written out.

mod callee;
mod calls;
mod dots;
mod emit;
mod fun_sources;
mod graph;
mod guards;
mod holders;
mod instructions;
mod kept_funs;
mod literal;
mod own_stack;
mod reducers;
mod regions;
mod terms;
mod traces;
mod variants;

use purity_ir::{Body, BodyKind, Builder, Class, Field, Mode, Name};
use rustc_hash::FxHashMap;

pub(crate) use callee::Callee;
use graph::{Action, Graph, Node, Registers, Site, Value};
pub(crate) use holders::Holders;
pub(crate) use kept_funs::KeptFuns;
pub(crate) use literal::Literal;
use regions::Regions;

use crate::Beam;
use crate::format::opcode::Opcode;
use crate::format::{Function, Location, Operand};
use crate::types::COMMON;
use crate::unit::Unit;

/// The most labels times registers that one function may have. The largest in OTP has under a hundredth of it.
const MAX_REGISTER_STATES: usize = 1 << 25;

struct Lowering<'a> {
    beam: &'a Beam,
    unit: &'a Unit,
    function: &'a Function,
    graph: Graph,
    registers: Registers,
    regions: Regions,
    /// One value for each atom and literal.
    constants: FxHashMap<(bool, u32), Value>,
    /// The latest one.
    label: u32,
    line: u32,
    /// Overrides `line` for the next action.
    found_line: Option<u32>,
    /// Where the function first gets a stack trace.
    trace_line: Option<u32>,
    /// The results of `self()` that are given to `process_info` in order to read the stack.
    stack_owners: Vec<Value>,
}

/// The body of a function. With `captures`, it takes a closure first, and the last arguments come from that.
pub(crate) fn lower(beam: &Beam, unit: &Unit, function: &Function, captures: u32) -> Body {
    let label = unit.label(function);
    let Some(lowering) = Lowering::run(beam, unit, function, captures) else {
        beam.library.skip(unit.beam, format!("has code for {label} that is malformed or too large"));
        return Body::unreadable(label);
    };
    let mut builder = Builder::new(label, BodyKind::Source);
    builder.body.instructions.reserve(lowering.graph.nodes.len() + lowering.graph.actions.len());
    builder.body.file = Some(unit.source_of(function, &beam.library));
    builder.body.is_own = unit.tier <= crate::Tier::Sibling;
    builder.line = unit.line_of(function, &beam.library);
    // Native code may take the place of the body, or fail to load and leave it to run.
    if function.native || unit.has_undeclared_nifs {
        let result = builder.lose(Class::Unknown, Some(label));
        builder.ret(result);
    }
    if let Some(line) = lowering.line_of_used_trace() {
        let head = std::mem::replace(&mut builder.line, line);
        builder.effect(Class::CodeLoading, Mode::Observes, Some("the stack trace".into()));
        builder.line = head;
    }
    if !lowering.stack_owners.is_empty() {
        builder.assume(own_stack::IS_DEEP_ENOUGH.into());
    }
    emit::emit(&lowering, builder)
}

/// A body that makes only the function's call of `callee` at a line, if it has one.
pub(crate) fn lower_statement(beam: &Beam, unit: &Unit, function: &Function, callee: Name, line: u32) -> Option<Body> {
    let mut lowering = Lowering::run(beam, unit, function, 0)?;
    let Graph { nodes, actions, .. } = &mut lowering.graph;
    actions.retain(|(at, action)| at.line == line && matches!(*action, Action::Call(_, called, _) if called == callee));
    for node in nodes.iter_mut().filter(|node| matches!(node, Node::Result)) {
        *node = Node::Opaque;
    }
    (!actions.is_empty()).then(|| emit::emit(&lowering, Builder::new(unit.label(function), BodyKind::Glue)))
}

impl<'a> Lowering<'a> {
    fn run(beam: &'a Beam, unit: &'a Unit, function: &'a Function, captures: u32) -> Option<Self> {
        // Calls and `try` use the first registers without naming them.
        let x_count = usize::from(function.x_registers).max(function.arity as usize).max(3);
        let y_count = usize::from(function.y_registers);
        if function.labels.saturating_mul(x_count + y_count) > MAX_REGISTER_STATES {
            return None;
        }
        let mut nodes = Vec::with_capacity(64);
        nodes.push(Node::None);
        nodes.extend([COMMON.nil, COMMON.integer, COMMON.float, COMMON.binary].map(Node::Constant));
        nodes.push(Node::Opaque);
        let mut lowering = Self {
            beam,
            unit,
            function,
            graph: Graph { nodes, ..Graph::default() },
            registers: Registers::new(x_count, y_count),
            regions: Regions::default(),
            constants: FxHashMap::default(),
            label: 0,
            found_line: None,
            trace_line: None,
            stack_owners: Vec::new(),
            line: unit.line_of(function, &beam.library),
        };
        lowering.receive_arguments(u16::try_from(captures).ok()?)?;
        if lowering.is_in_yecc("parse_and_scan", 1) {
            let tokenizer = lowering.get(Operand::X(0));
            lowering.call("yecc~scan".into(), &[tokenizer]);
        }
        let mut instructions = unit.module.instructions(function);
        loop {
            match (instructions.advance().ok()?, &instructions.operands[..]) {
                (Opcode::IntCodeEnd, _) => {
                    lowering.excuse_stack_owners();
                    lowering.drop_idle_tests();
                    return Some(lowering);
                }
                (Opcode::Label, &[Operand::Unsigned(label)]) => lowering.enter(label),
                (Opcode::Line, &[Operand::Unsigned(index)]) => {
                    lowering.line = lowering.line_at(unit.module.lines.get(index));
                }
                _ if !lowering.registers.reachable => {}
                (opcode, operands) if lowering.trace_line.is_some() => lowering.step_past_exit(opcode, operands)?,
                (opcode, operands) => lowering.step(opcode, operands)?,
            }
        }
    }

    fn receive_arguments(&mut self, captures: u16) -> Option<()> {
        let passed = u16::try_from(self.function.arity).ok()?.checked_sub(captures)?;
        let closure = self.graph.add(Node::Param(0));
        for index in 0..passed + captures {
            let node = match index.checked_sub(passed) {
                Some(capture) => Node::Load(closure, Field::Capture(capture)),
                None => Node::Param(index + u16::from(captures > 0)),
            };
            self.registers.x()[usize::from(index)] = self.graph.add(node);
        }
        Some(())
    }

    fn enter(&mut self, label: u32) {
        self.label = label;
        let is_loop = self.function.loops.binary_search(&label).is_ok();
        self.regions.enter(label, self.registers.reachable, is_loop);
        self.registers.enter(label, &mut self.graph);
        if is_loop {
            self.registers.open_loop(label, &mut self.graph);
        }
    }

    /// A body has one file, so code that a macro brought from another keeps the line before it.
    fn line_at(&self, location: Option<Location>) -> u32 {
        match (location, self.function.location) {
            (Some(here), Some(head)) if here.file == head.file && !self.unit.is_from_gleam => here.line,
            _ => self.line,
        }
    }

    fn get(&mut self, operand: Operand) -> Value {
        let (key, node) = match operand {
            Operand::X(index) => return self.registers.x()[usize::from(index)],
            Operand::Y(index) => return self.registers.y()[usize::from(index)],
            Operand::Nil => return Value::NIL,
            Operand::Integer(position @ 1..128) => return self.graph.add(Node::Position(position)),
            Operand::Integer(_) | Operand::Unsigned(_) => return Value::INTEGER,
            Operand::Other | Operand::Label(_) => return Value::FLOAT,
            Operand::Atom(index) => ((true, index), Node::Atom(index)),
            Operand::Literal(index) => ((false, index), Node::Literal(index)),
        };
        *self.constants.entry(key).or_insert_with(|| self.graph.add(node))
    }

    fn set(&mut self, register: Operand, value: Value) {
        self.registers.set(register, value, &mut self.graph);
    }

    fn branch(&mut self, target: Operand) {
        self.branch_if(target, None);
    }

    /// The line table skips what cannot fail: local tail calls, `receive`, and built-ins such as `self()`.
    fn seek_line(&mut self, word: &str, followers: &[&str]) {
        if self.beam.library.files.wants_exact_lines() {
            let text = self.unit.text_of(self.function, &self.beam.library);
            self.found_line = text.and_then(|text| text.seek(self.line, word, followers));
        }
    }

    fn act(&mut self, action: Action) {
        let site = Site { line: self.found_line.take().unwrap_or(self.line), region: self.regions.current };
        self.graph.actions.push((site, action));
    }

    fn atom(&self, value: Value) -> Option<&'a str> {
        if let Node::Atom(index) = *self.graph.node(value) { Some(self.unit.module.atom(index)) } else { None }
    }

    fn literal(&self, index: u32) -> &'a Literal {
        let read = || Box::new(Literal::new(self.unit.module.literal(index).as_ref(), &self.beam.library));
        self.unit.literals.get(index, read)
    }

    fn type_of_atom(&self, index: u32) -> Name {
        *self.unit.atom_types.get(index, || literal::type_of_atom(self.unit.module.atom(index), &self.beam.library))
    }
}
