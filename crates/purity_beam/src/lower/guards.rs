//! The tests that a function makes of its parameters, and the literals that calls pass.
//!
//! A literal is an atom, `[]`, or one name for every other term. Lists, tuples and maps are not told: they are
//! mostly accumulators and states, which would make many versions of a function and rule out little.

use purity_ir::{KnownValue, Name, Test, Tested};

use super::Lowering;
use super::graph::{Action, Graph, Node, Value};
use super::literal::Contents;
use crate::format::Operand::{self, Label};
use crate::types::COMMON;

impl Lowering<'_> {
    fn parameter_in(&self, value: Value) -> Option<u16> {
        if let Node::Param(index) = *self.graph.node(self.graph.uncast(value)) { Some(index) } else { None }
    }

    fn literal_in(&self, value: Value) -> Option<Name> {
        match *self.graph.node(value) {
            _ if value == Value::NIL => Some(COMMON.nil),
            _ if value == Value::INTEGER => Some(COMMON.other),
            Node::Atom(index) => Some(self.unit.atom_name(index)).filter(|&it| it != COMMON.nil && it != COMMON.other),
            Node::Position(_) => Some(COMMON.other),
            Node::Literal(index) if let Contents::Constant(ty) = self.literal(index).contents => {
                (ty == COMMON.binary || ty.starts_with('&')).then_some(COMMON.other)
            }
            _ => None,
        }
    }

    /// A branch is worth ruling out if it returns a module or a fun, or makes a call that can lead out of the function.
    pub(super) fn drop_idle_tests(&mut self) {
        let mut regions = std::mem::take(&mut self.regions);
        let own = self.unit.module.functions.element_offset(self.function).map(|at| self.unit.function_names[at]);
        let Graph { actions, nodes, .. } = &self.graph;
        let is_elsewhere = |action: &Action| match *action {
            Action::Call(_, function, _) => Some(function) != own,
            Action::Return(value) => match nodes[value.0] {
                Node::Atom(index) => self.type_of_atom(index).starts_with(':'),
                Node::Constant(ty) | Node::Object(ty, _) => ty.starts_with('&'),
                Node::Literal(index) => {
                    matches!(self.literal(index).contents, Contents::Constant(ty) if ty.starts_with('&'))
                }
                _ => false,
            },
            _ => true,
        };
        let does_more = actions.iter().any(|(_, action)| is_elsewhere(action));
        regions.keep_useful_tests(actions, |it| does_more && (matches!(it, Action::Call(..)) || is_elsewhere(it)));
        self.regions = regions;
    }

    fn tested(&mut self, subject: Operand) -> Option<Tested> {
        let value = self.get(subject);
        self.parameter_in(value).map(Tested::whole)
    }

    fn literal_of(&mut self, constant: Operand) -> Option<Name> {
        let value = self.get(constant);
        self.literal_in(value)
    }

    /// What follows for a parameter if `subject` equals `constant`.
    pub(super) fn is_equal(&mut self, subject: Operand, constant: Operand) -> Option<Test> {
        Some(Test::Only(self.tested(subject)?, vec![self.literal_of(constant)?]))
    }

    /// What follows for a parameter if `subject` equals none of the constants.
    pub(super) fn differs(&mut self, subject: Operand, constants: impl IntoIterator<Item = Operand>) -> Option<Test> {
        let tested = self.tested(subject)?;
        let literals = constants.into_iter().filter_map(|constant| self.literal_of(constant));
        let literals: Vec<_> = literals.filter(|&literal| literal != COMMON.other).collect();
        (!literals.is_empty()).then_some(Test::Unless(tested, literals))
    }

    /// What follows for a parameter if `subject` is seen to be neither an atom nor `[]`.
    pub(super) fn is_other(&mut self, subject: Operand) -> Option<Test> {
        Some(Test::Only(self.tested(subject)?, vec![COMMON.other]))
    }

    pub(super) fn branch_if(&mut self, target: Operand, test: Option<Test>) {
        if let Label(label @ 1..) = target {
            self.registers.branch(label, &mut self.graph);
            self.regions.branch(label, test);
        }
    }

    fn known_value(&self, value: Value) -> KnownValue {
        match self.parameter_in(value) {
            Some(index) => KnownValue::Parameter(index),
            None => self.literal_in(value).map_or(KnownValue::Nothing, KnownValue::Literal),
        }
    }

    /// What a call can tell of its arguments, if anything.
    pub(super) fn known_values(&self, arguments: &[Value]) -> Option<Box<[KnownValue]>> {
        let last = arguments.iter().rposition(|&value| self.known_value(value) != KnownValue::Nothing)?;
        Some(arguments[..=last].iter().map(|&value| self.known_value(value)).collect())
    }
}
