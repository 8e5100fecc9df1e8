//! What a front end comes across while it lowers, to tell the user afterwards.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Mutex;

/// How many things a warning names.
const NAMED: usize = 6;

/// A set that threads add to in any order.
pub struct Notes<T>(Mutex<BTreeSet<T>>);

impl<T: Ord + Clone> Notes<T> {
    pub fn add(&self, note: T) {
        self.0.lock().expect("no holder panics").insert(note);
    }

    pub fn contains(&self, note: &T) -> bool {
        self.0.lock().expect("no holder panics").contains(note)
    }

    pub fn sorted(&self) -> Vec<T> {
        self.0.lock().expect("no holder panics").iter().cloned().collect()
    }
}

impl<T> Default for Notes<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// "`a`, `b` and 3 more", unless there are none.
pub fn first_few(names: &[impl Display]) -> Option<String> {
    let named: Vec<_> = names.iter().take(NAMED).map(|name| format!("`{name}`")).collect();
    match names.len() - named.len() {
        _ if names.is_empty() => None,
        0 => Some(named.join(", ")),
        more => Some(format!("{} and {more} more", named.join(", "))),
    }
}
