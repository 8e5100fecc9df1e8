//! The units of work in the fixpoint, and what solving one finds.

use purity_ir::{Field, Name};

use crate::budget::Precision;
use crate::effects::Effects;
use crate::queries::Route;
use crate::shared::Cell;
use crate::summary::{Provenance, Summary};

pub type JobId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Job {
    pub task: Task,
    pub aspect: Aspect,
}

/// With immutable data, what a function does and what it returns can be solved apart. Few callers
/// need the second, and it is by far the dearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Whole,
    Actions,
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// A function, as its callers see it.
    Summarise(Name),
    /// A function with no caller to ask, so that every send goes to all that it could reach.
    Close(Name),
    /// The heap of this global.
    Initialise(Name),
    /// All the targets of a send, summarised once for every place that makes it.
    Join(Join),
    /// A rough outline of what all the targets of a send do to arguments of which nothing is known.
    Sketch(&'static Route),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Join {
    pub route: &'static Route,
    /// The receiver's declared type.
    pub bound: Option<Name>,
    pub arity: u16,
    pub spread: bool,
}

impl Job {
    /// Whether callers get an outline of its writes once it is abandoned.
    pub fn has_outline(self) -> bool {
        self.aspect == Aspect::Whole && matches!(self.task, Task::Summarise(_) | Task::Close(_))
    }

    pub fn can_be_sketched(self) -> bool {
        self.aspect == Aspect::Whole && matches!(self.task, Task::Join(_))
    }
}

/// All that is kept of a solved job.
pub struct Solution {
    pub precision: Precision,
    pub summary: Summary,
    pub leaves: Vec<Leaf>,
    pub assumes: Vec<Name>,
    /// A line that returns an object made during the call.
    pub fresh_result: Option<u32>,
    /// Whether its verdict needs a [`Task::Close`].
    pub is_open: bool,
}

/// An effect of the body itself.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub effects: Effects,
    pub line: u32,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    /// The body that holds it.
    Body,
    Named(Name),
    ReadsState(Cell),
    WritesState(Cell, Provenance),
    WritesOpaque(Field, Provenance),
    /// A send with this selector to an opaque value.
    Callback(Name),
    /// A send with this selector, by contract, to a value that was not followed.
    Forgotten(Name),
    OverBudget,
}
