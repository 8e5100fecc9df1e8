//! Stack traces. One tells who called, so a function that looks at it, or lets it out, is not pure.
//! Handing it back to the runtime, in order to raise an error again, is harmless.

use purity_ir::{Field, Name};

use super::Lowering;
use super::graph::{Action, Node, Site, Value};
use crate::format::Operand::{self, Atom, Label, Unsigned, X};
use crate::format::opcode::Opcode as Op;
use crate::names::Mfa;
use crate::types::COMMON;

/// What a value has to do with a stack trace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Taint {
    /// What `catch` gives, which may be `{'EXIT', {Reason, Trace}}`.
    Exit,
    /// `{Reason, Trace}`.
    Pair,
    Trace,
    /// The first frame. It is the call that failed, so its parts tell nothing of the callers.
    Top,
    /// `{current_stacktrace, Frames}`.
    Info,
    /// The running function's own stack, or a tail of it.
    Frames,
    /// Any part of it may be, or come from, a trace.
    Mixed,
}

impl Taint {
    fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::Mixed }
    }

    fn part(self, field: Field) -> Option<Self> {
        let may_be_second = field == COMMON.position(2) || field == Field::Any;
        match self {
            Self::Exit => may_be_second.then_some(Self::Pair),
            Self::Pair => may_be_second.then_some(Self::Trace),
            Self::Trace => Some(Self::Top),
            Self::Top => None,
            Self::Info => may_be_second.then_some(Self::Frames),
            Self::Frames | Self::Mixed => Some(Self::Mixed),
        }
    }
}

/// How many helpers a trace may pass through on its way to being raised again.
pub(super) const HELPERS: u32 = 3;

impl Lowering<'_> {
    pub(super) fn build_trace(&mut self) {
        self.mark_trace(Value::OPAQUE, Taint::Trace);
    }

    pub(super) fn end_catch(&mut self) {
        let result = self.get(X(0));
        self.mark_trace(result, Taint::Exit);
    }

    fn mark_trace(&mut self, value: Value, taint: Taint) {
        let traced = self.graph.add(Node::Traced(value, taint));
        self.set(X(0), traced);
        self.trace_line.get_or_insert(self.line);
    }

    /// Like `step`, but after a test of what `catch` gave, only the way that an exit takes still holds a trace.
    pub(super) fn step_past_exit(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        let Some((traced, way)) = self.way_of_exit(opcode, operands) else { return self.step(opcode, operands) };
        let Node::Traced(plain, _) = *self.graph.node(traced) else { return None };
        way.inspect(|&label| self.branch(label));
        let before = way.is_none().then(|| self.registers.save());
        self.registers.replace(traced, plain, &self.graph);
        self.step(opcode, operands)?;
        if let Some(before) = before {
            self.registers.restore(before);
        }
        Some(())
    }

    /// The result of `catch` that an instruction tests, and the label that `{'EXIT', _}` jumps to, if it does.
    fn way_of_exit(&mut self, opcode: Op, operands: &[Operand]) -> Option<(Value, Option<Operand>)> {
        let (&[Label(fail), subject] | &[subject, Label(fail)], rest) = operands.split_first_chunk()? else {
            return None;
        };
        let subject = self.get(subject);
        let (traced, is_tag) = match *self.graph.node(self.graph.uncast(subject)) {
            Node::Load(tuple, field) if field == COMMON.position(1) => (tuple, true),
            // An exit that holds a trace has a pair as its reason.
            Node::Load(tuple, field)
                if field == COMMON.position(2)
                    && matches!((opcode, rest), (Op::IsTuple, []) | (Op::TestArity, [Unsigned(2)])) =>
            {
                (tuple, false)
            }
            _ => (subject, false),
        };
        if !matches!(self.graph.node(traced), Node::Traced(_, Taint::Exit)) {
            return None;
        }
        let is_exit = |operand: Operand| matches!(operand, Atom(atom) if self.unit.module.atom(atom) == "EXIT");
        let equals = |constant| is_tag && is_exit(constant);
        let select = |matches: &dyn Fn(Operand) -> bool| {
            let case = rest.as_chunks().0.iter().find(|&&[constant, _]| matches(constant));
            Some((traced, Some(case.map_or(Label(fail), |&[_, label]| label))))
        };
        let passes = match (opcode, rest) {
            (Op::SelectVal, _) => return select(&equals),
            (Op::IsEqExact | Op::IsEq, &[constant @ Atom(_)]) => equals(constant),
            (Op::IsNeExact | Op::IsNe, &[constant @ Atom(_)]) => !equals(constant),
            _ if is_tag => return None,
            (Op::SelectTupleArity, _) => return select(&|arity| matches!(arity, Unsigned(2))),
            (Op::IsTuple, []) => true,
            (Op::TestArity, &[Unsigned(arity)]) => arity == 2,
            (Op::IsTaggedTuple, &[Unsigned(arity), tag]) => arity == 2 && is_exit(tag),
            (_, []) if opcode.tests_for_other_than_tuple() => false,
            _ => return None,
        };
        Some((traced, (!passes).then_some(Label(fail))))
    }

    /// The line at which the function gets a trace that may bear on its result.
    pub(super) fn line_of_used_trace(&self) -> Option<u32> {
        // A generated parser looks only at the frame that failed, to tell a syntax error from any other.
        self.trace_line.filter(|_| !self.is_in_yecc("yeccpars0", 5) && self.uses_trace(None, HELPERS))
    }

    /// `given` is one more value that holds a trace.
    pub(super) fn uses_trace(&self, given: Option<(Value, Taint)>, helpers: u32) -> bool {
        let taints = self.taints(given);
        let holds = |value: Value| taints[value.0].is_some();
        let is_used_by = |(_, action): &(Site, Action)| match *action {
            Action::Call(_, function, ref parts) => (0..).zip(&self.graph.parts[parts.clone()]).any(|(index, part)| {
                taints[part.0].is_some_and(|taint| !self.only_raises(function, (index, taint), helpers))
            }),
            Action::Send(_, _, ref parts) | Action::Apply(_, ref parts) => {
                self.graph.parts[parts.clone()].iter().copied().any(holds)
            }
            Action::Return(value) | Action::Throw(value) => holds(value),
            Action::Dot { .. } | Action::Effect(..) => false,
        };
        self.graph.actions.iter().any(is_used_by)
            || self.graph.looked_at.iter().copied().any(holds)
            || self.graph.tested.iter().any(|value| matches!(taints[value.0], Some(Taint::Mixed | Taint::Frames)))
            || self.graph.mismatched.iter().any(|&(value, label)| match taints[value.0] {
                Some(Taint::Info | Taint::Frames) => !self.lacks_frames_at(label),
                taint => taint.is_some(),
            })
    }

    fn only_raises(&self, function: Name, (position, taint): (u16, Taint), helpers: u32) -> bool {
        let helper = || {
            let mfa = Mfa::parse(&function).filter(|&mfa| helpers > 0 && !self.beam.knowledge.describes(mfa))?;
            let unit = self.beam.library.unit(mfa.module)?;
            Lowering::run(self.beam, unit, unit.function(function)?, 0)
        };
        let without_variant = function.split('~').next().unwrap_or_default();
        let is_last = Mfa::parse(without_variant).is_some_and(|it| it.arity == u32::from(position) + 1);
        is_last && self.beam.knowledge.helper("raising", without_variant).is_some()
            || helper().is_some_and(|helper| {
                let parameter =
                    helper.graph.nodes.iter().rposition(|it| matches!(*it, Node::Param(at) if at == position));
                parameter.is_some_and(|at| !helper.uses_trace(Some((Value(at), taint)), helpers - 1))
            })
    }

    /// By value.
    fn taints(&self, given: Option<(Value, Taint)>) -> Vec<Option<Taint>> {
        let mut taints = vec![None; self.graph.nodes.len()];
        if let Some((value, taint)) = given {
            taints[value.0] = Some(taint);
        }
        loop {
            let mut has_changed = false;
            for (index, node) in self.graph.nodes.iter().enumerate() {
                let taint = self.taint(node, &taints).into_iter().chain(taints[index]).reduce(Taint::join);
                has_changed |= std::mem::replace(&mut taints[index], taint) != taint;
            }
            if !has_changed {
                return taints;
            }
        }
    }

    fn taint(&self, node: &Node, taints: &[Option<Taint>]) -> Option<Taint> {
        let mixed = |part: Value| taints[part.0].map(|_| Taint::Mixed);
        match *node {
            Node::Traced(value, taint) => Some(mixed(value).unwrap_or(taint)),
            Node::Cast(list, ty) if ty == COMMON.tail && taints[list.0] != Some(Taint::Frames) => {
                taints[list.0].filter(|&it| it == Taint::Trace || it == Taint::Mixed).and(mixed(list))
            }
            Node::Cast(value, _) => taints[value.0],
            Node::Join(ref sources) => sources.iter().filter_map(|source| taints[source.0]).reduce(Taint::join),
            Node::Load(from, field) => taints[from.0]?.part(field),
            Node::Cons(head, tail) => mixed(head).or(mixed(tail)),
            Node::Tuple(ref parts) => self.graph.parts[parts.clone()].iter().copied().find_map(mixed),
            Node::Object(_, ref fields) => fields.iter().find_map(|&(_, part)| mixed(part)),
            _ => None,
        }
    }
}
