//! The regions of a function, the tests of parameters that lead to them, and the literals that calls pass.
//!
//! A literal is an atom, `[]`, or one name for every other term.

use purity_ir::{Builder, Name, Region, Test, Tested, Told};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::graph::{Node, Value};
use super::literal::Shape;
use crate::format::Operand::{self, Label};
use crate::types::COMMON;

/// Regions are numbered from 0, where the function starts.
#[derive(Default)]
pub(super) struct Regions {
    pub current: usize,
    last: usize,
    branches: Vec<(usize, usize, Option<Test>)>,
    at_labels: FxHashMap<u32, Arrival>,
    pub has_tests: bool,
}

#[derive(Clone, Copy)]
enum Arrival {
    /// So far only this region leads to the label, and with no test, so the label can be part of it.
    From(usize),
    Own(usize),
}

impl Regions {
    fn fresh(&mut self) -> usize {
        self.last += 1;
        self.last
    }

    /// Control may go to `label` from here, if it passes the test.
    pub fn branch(&mut self, label: u32, test: Option<Test>) {
        match (self.at_labels.get(&label), &test) {
            (None, None) => drop(self.at_labels.insert(label, Arrival::From(self.current))),
            (Some(&Arrival::From(region)), _) if region == self.current => {}
            _ => {
                let to = self.own(label);
                self.has_tests |= test.is_some();
                self.branches.push((self.current, to, test));
            }
        }
    }

    fn own(&mut self, label: u32) -> usize {
        let before = match self.at_labels.get(&label) {
            Some(&Arrival::Own(region)) => return region,
            Some(&Arrival::From(region)) => Some(region),
            None => None,
        };
        let region = self.fresh();
        self.branches.extend(before.map(|from| (from, region, None)));
        self.at_labels.insert(label, Arrival::Own(region));
        region
    }

    /// Control goes on to the next instruction, if it passes the test.
    pub fn proceed(&mut self, test: Option<Test>) {
        if test.is_some() {
            let to = self.fresh();
            self.has_tests = true;
            self.branches.push((std::mem::replace(&mut self.current, to), to, test));
        }
    }

    /// The head of a loop has a region of its own, since not all the ways to it are known yet.
    pub fn enter(&mut self, label: u32, falls_through: bool, is_loop: bool) {
        if falls_through {
            self.branch(label, None);
        }
        if is_loop {
            self.own(label);
        }
        if let Some(&(Arrival::From(region) | Arrival::Own(region))) = self.at_labels.get(&label) {
            self.current = region;
        }
    }

    /// The IR's region for each, or none where nothing can be ruled out.
    pub fn emit(&self, builder: &mut Builder) -> Vec<Region> {
        if !self.has_tests {
            return Vec::new();
        }
        let regions: Vec<_> =
            std::iter::once(Region::default()).chain((0..self.last).map(|_| builder.new_region())).collect();
        for (from, to, test) in &self.branches {
            builder.branch(regions[*from], regions[*to], test.iter().cloned().collect());
        }
        regions
    }
}

impl Lowering<'_> {
    fn parameter_in(&self, value: Value) -> Option<u16> {
        if let Node::Param(index) = *self.graph.node(self.graph.uncast(value)) { Some(index) } else { None }
    }

    fn literal_in(&self, value: Value) -> Option<Name> {
        match *self.graph.node(value) {
            _ if value == Value::NIL => Some(COMMON.nil),
            _ if value == Value::INTEGER => Some(COMMON.other),
            Node::Atom(index) => Some(self.unit.atom_name(index)).filter(|&it| it != COMMON.nil && it != COMMON.other),
            Node::Position(_) | Node::Cons(..) | Node::Tuple(_) | Node::Object(..) => Some(COMMON.other),
            Node::Literal(index) => match self.literal(index).shape {
                Shape::Object(..) => Some(COMMON.other),
                Shape::Constant(ty) => (ty == COMMON.binary || ty.starts_with('&')).then_some(COMMON.other),
                Shape::Opaque => None,
            },
            _ => None,
        }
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

    pub(super) fn tell(&self, value: Value) -> Told {
        match self.parameter_in(value) {
            Some(index) => Told::Parameter(index),
            None => self.literal_in(value).map_or(Told::Nothing, Told::Literal),
        }
    }

    /// What a call can tell of its arguments, if anything.
    pub(super) fn tell_all(&self, arguments: &[Value]) -> Option<Box<[Told]>> {
        let last = arguments.iter().rposition(|&value| self.tell(value) != Told::Nothing)?;
        Some(arguments[..=last].iter().map(|&value| self.tell(value)).collect())
    }
}
