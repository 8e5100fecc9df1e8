//! How many functions have each verdict.

use std::fmt;
use std::ops::{AddAssign, SubAssign};

use purity_engine::Verdict;
use serde::Serialize;

use crate::analysed::Function;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub pure: usize,
    pub conditional: usize,
    pub impure: usize,
    pub unknown: usize,
}

impl Counts {
    pub fn total(&self) -> usize {
        self.in_core() + self.impure + self.unknown
    }

    /// Those that would keep a claim.
    pub fn in_core(&self) -> usize {
        self.pure + self.conditional
    }

    /// Rounded down, so that 100 means all.
    pub fn core_percent(&self) -> usize {
        self.in_core() * 100 / self.total().max(1)
    }

    fn combine(&mut self, other: Self, how: fn(usize, usize) -> usize) {
        self.pure = how(self.pure, other.pure);
        self.conditional = how(self.conditional, other.conditional);
        self.impure = how(self.impure, other.impure);
        self.unknown = how(self.unknown, other.unknown);
    }
}

impl<'f> FromIterator<&'f Function> for Counts {
    fn from_iter<I: IntoIterator<Item = &'f Function>>(functions: I) -> Self {
        let mut counts = Self::default();
        for function in functions {
            *match function.facts.verdict {
                Verdict::Pure => &mut counts.pure,
                Verdict::Conditional => &mut counts.conditional,
                Verdict::Impure => &mut counts.impure,
                Verdict::Unknown => &mut counts.unknown,
            } += 1;
        }
        counts
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.combine(other, |a, b| a + b);
    }
}

impl SubAssign for Counts {
    fn sub_assign(&mut self, other: Self) {
        self.combine(other, |a, b| a - b);
    }
}

/// The last line of a report.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pure, conditional, impure, unknown } = self;
        write!(
            f,
            "{pure} pure, {conditional} conditional, {impure} impure, {unknown} unknown ({} functions)",
            self.total()
        )
    }
}
