//! The engine's heap has no order. So a front end that sees a load follow a store gives it the stored value itself.

use crate::{Field, Var};

/// `O` tells objects apart, with whatever else must be equal for a load to find the same place.
#[derive(Clone)]
pub struct RecentStores<O>(Vec<(O, Field, Var)>);

impl<O: PartialEq> RecentStores<O> {
    pub fn note(&mut self, object: O, field: Field, value: Var) {
        self.0.push((object, field, value));
    }

    pub fn value_of(&self, object: &O, field: Field) -> Option<Var> {
        self.0.iter().find(|it| it.0 == *object && it.1 == field).map(|it| it.2)
    }

    /// For a store to this field, of any object that passes the test.
    pub fn forget(&mut self, field: Field, may_be_written: impl Fn(&O) -> bool) {
        self.0.retain(|(object, stored, _)| !(stored.overlaps(field) && may_be_written(object)));
    }

    /// For where another way joins this one.
    pub fn keep_common(&mut self, other: &Self) {
        self.0.retain(|store| other.0.contains(store));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<O> Default for RecentStores<O> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
