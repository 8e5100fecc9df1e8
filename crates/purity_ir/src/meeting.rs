//! Joining the values of locals, where several ways through a function lead to one place.

use crate::{Builder, Region, Var};

/// How a front end makes one value stand for several.
pub trait Joins {
    type Value: Copy + PartialEq;

    /// Whether a value already stands for another.
    fn covers(&self, wide: Self::Value, narrow: Self::Value) -> bool;

    /// A new value, which so far stands for what has arrived earlier.
    fn start(&mut self, earlier: Self::Value) -> Self::Value;

    fn take_in(&mut self, join: Self::Value, arriving: Self::Value);
}

/// What each local holds at one such place.
pub struct Meeting<V> {
    pub values: Vec<V>,
    /// Whether the value is a join that was made for that local here, and so can take in more.
    is_join: Vec<bool>,
}

impl<V: Copy + PartialEq> Meeting<V> {
    /// `values` have come the first way.
    pub fn new(values: Vec<V>) -> Self {
        Self { values, is_join: Vec::new() }
    }

    pub fn arrive(&mut self, values: impl IntoIterator<Item = V>, joins: &mut impl Joins<Value = V>) {
        for (local, value) in (0..self.values.len()).zip(values) {
            self.meet(local, value, joins);
        }
    }

    pub fn meet(&mut self, local: usize, arriving: V, joins: &mut impl Joins<Value = V>) {
        let earlier = self.values[local];
        if earlier == arriving {
            return;
        }
        if self.is_join.get(local) != Some(&true) {
            if joins.covers(earlier, arriving) {
                return;
            }
            if joins.covers(arriving, earlier) {
                self.values[local] = arriving;
                return;
            }
            self.open(local, joins);
        }
        joins.take_in(self.values[local], arriving);
    }

    /// Gives a local its join now, as the head of a loop must: its values are used before all have arrived.
    pub fn open(&mut self, local: usize, joins: &mut impl Joins<Value = V>) {
        self.is_join.resize(self.values.len(), false);
        self.is_join[local] = true;
        self.values[local] = joins.start(self.values[local]);
    }
}

/// Joins for a front end whose values are variables, or else no object at all. Those that arrive come from the
/// builder's present region.
pub struct Ways<'b> {
    pub builder: &'b mut Builder,
    /// Where the earlier values have come from, if a call may rule out one way and not the other.
    pub earlier: Option<Region>,
}

impl Joins for Ways<'_> {
    type Value = Option<Var>;

    /// A value that comes only one way must still be dropped with that way.
    fn covers(&self, _wide: Option<Var>, narrow: Option<Var>) -> bool {
        narrow.is_none() && self.earlier.is_none()
    }

    fn start(&mut self, earlier: Option<Var>) -> Option<Var> {
        let join = if self.earlier.is_some() { self.builder.choice() } else { self.builder.variable() };
        earlier.inspect(|&values| self.builder.copy_in(self.earlier.unwrap_or(self.builder.region), join, values));
        Some(join)
    }

    fn take_in(&mut self, join: Option<Var>, arriving: Option<Var>) {
        join.zip(arriving).inspect(|&(join, values)| self.builder.copy(join, values));
    }
}
