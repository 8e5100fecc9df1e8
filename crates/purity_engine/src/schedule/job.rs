//! The units of work in the fixpoint, and what solving one finds.

use purity_ir::{Field, Name};

use crate::domain::budget::{Effort, Precision};
use crate::domain::effects::Effects;
use crate::domain::summary::{Provenance, Summary};
use crate::queries::Route;
use crate::state::{Cell, InitialHeap};

/// It depends on what was asked first, so no result may depend on it.
pub type JobId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Job {
    pub task: Task,
    pub aspect: Aspect,
    pub goal: Goal,
}

/// With immutable data, what a function does and what it returns can be solved apart. Few callers
/// need the second, and it is by far the dearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Whole,
    Actions,
    Result,
}

/// What a job is solved for. Its callees are solved for the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// It may stop once it is known to be impure.
    Verdict,
    /// It goes on, to find every class of effect.
    Classes,
    /// For an initialiser, which needs values and no effects. A job that reads a heap while that is being built serves
    /// only the initialisers of its cycle. Others get the same job in the next pass.
    Values { pass: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// A function, as its callers see it.
    Summarise(Name),
    /// A function with no caller to ask, so that every send goes to all that it could reach.
    Close(Name, Heirs),
    /// The heap of this global.
    Initialise(Name),
    /// All the targets of a send, summarised once for every place that makes it.
    Join(Join),
    /// Roughly what all the targets of a send do to arguments of which nothing is known.
    Sketch(&'static Route),
}

/// The parameters on which a send by contract also goes to its [`purity_ir::Dispatch::heirs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heirs {
    None,
    Of(u16),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Join {
    pub route: &'static Route,
    /// The receiver's declared type.
    pub bound: Option<Name>,
    pub arity: u16,
    pub spread: bool,
}

impl Task {
    pub fn function(self) -> Option<Name> {
        match self {
            Self::Summarise(function) | Self::Close(function, _) => Some(function),
            _ => None,
        }
    }
}

impl Job {
    pub fn heap(global: Name) -> Self {
        Self { task: Task::Initialise(global), aspect: Aspect::Whole, goal: Goal::Values { pass: 0 } }
    }

    /// The job that this one needs for a call.
    pub fn callee(self, task: Task) -> Self {
        Self { task, goal: if self.is_for_values() { Goal::Values { pass: 0 } } else { self.goal }, ..self }
    }

    pub fn stops_early(self) -> bool {
        self.goal == Goal::Verdict && self.aspect != Aspect::Result
    }

    pub fn is_for_values(self) -> bool {
        matches!(self.goal, Goal::Values { .. })
    }
}

/// All that is kept of a solved job.
pub struct Solution {
    pub precision: Precision,
    pub summary: Summary,
    /// The jobs whose effects are this one's too, with the lines that call them.
    pub calls: Vec<(JobId, u32)>,
    pub leaves: Vec<Leaf>,
    pub assumes: Vec<Name>,
    /// A line that returns an object made during the call.
    pub fresh_result: Option<u32>,
    pub heap: Option<Box<InitialHeap>>,
    /// It rests on a heap that was still being built.
    pub is_provisional: bool,
}

impl Solution {
    pub fn of(precision: Precision, summary: Summary) -> Self {
        let (calls, leaves, assumes) = Default::default();
        Self { precision, summary, calls, leaves, assumes, fresh_result: None, heap: None, is_provisional: false }
    }

    /// Equal for solutions in which callers see no difference.
    pub fn digest(&self) -> (u64, u64, bool) {
        (self.summary.digest, self.heap.as_ref().map_or(0, |heap| heap.digest), self.is_provisional)
    }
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
    /// A read of a cell that is not proved constant.
    Reads(Cell, Effort),
    /// A read of something in this global that code which was not followed has made.
    ReadsLost(Name),
    WritesState(Cell, Provenance),
    WritesOpaque(Field, Provenance),
    /// A send with this selector to an opaque value.
    Callback(Name),
    /// A send with this selector to a value that was not followed.
    Forgotten(Name),
    OverBudget,
}
