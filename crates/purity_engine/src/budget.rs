//! Every bound on the analysis. Going past one loses precision or the trail, never an effect.

use crate::job::{Aspect, Job, Task};

/// Fields in an access path, before the rest becomes "anything further down".
const PATH_DEPTH: u8 = 5;

/// Likewise with immutable data, where a long path seldom ends in anything that is called.
const IMMUTABLE_PATH_DEPTH: u8 = 3;

/// Links shown of one chain in a report. Deep call graphs would otherwise make reports quadratic.
pub const CHAIN_LINKS: usize = 40;

/// Targets of a send past which it is *wide*: it is sketched from their verdicts, if the arguments allow.
pub const NARROW_TARGETS: usize = 8;

/// Targets of a send that are called one by one, without a join.
pub const DIRECT_TARGETS: usize = 2;

/// Fields of one object that a flat summary lists as written or held, before it says "any".
pub const FLAT_FIELDS: usize = 8;

/// Fields of one object that a summary with this many reads lists, before it says "all".
pub fn reads_per_object(reads: usize) -> usize {
    match reads {
        0..=32 => 32,
        33..=96 => 12,
        _ => 4,
    }
}

/// Facts in a flat summary, before the job is abandoned.
pub const MOST_FACTS: usize = 400;

/// Facts in a sketch, before it is only an outline.
pub const SKETCH_FACTS: usize = 200;

/// Likewise in a sketch of targets that are known to be impure.
pub const CONDEMNED_SKETCH_FACTS: usize = 24;

/// Facts in a summary that an initialiser still takes in at its last attempt.
pub const PLAIN_FACTS: usize = 48;

/// Changes to the summary of a job that is known to be impure, before it is abandoned.
pub const CONDEMNED_CHANGES: u16 = 2;

/// Sends that the outline of abandoned code keeps.
pub const OUTLINE_SENDS: usize = 24;

/// Values that it keeps of its result, and of each argument of a send.
pub const OUTLINE_VALUES: usize = 8;

/// Further steps that it may take for each fact about a function that it calls directly.
pub const OUTLINE_STEPS_PER_FACT: usize = 4;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Paths of two or more fields from one parameter, before that parameter's paths get shorter.
    pub long_paths: u16,
    /// Fresh objects in a summary, before those of one type are merged.
    pub fresh_objects: usize,
    /// Facts in a summary, before it is widened.
    pub facts: usize,
    /// Steps of propagation in one body, before the job is solved again more coarsely.
    pub steps: Steps,
    /// Changes to a summary in the fixpoint, likewise.
    pub changes: u16,
}

/// A number for any body, and a further number for each instruction.
#[derive(Clone, Copy)]
pub struct Steps(usize, usize);

impl Steps {
    /// For the sends that an outline leaves until last.
    pub const POSTPONED: Self = Self(1000, 5);

    pub fn extend(&mut self, steps: usize) {
        self.0 += steps;
    }

    pub fn allowed(self, instructions: usize) -> usize {
        self.0 + self.1 * instructions
    }
}

impl Limits {
    /// Immutable data gets far less: forgetting it costs little, as most of it is never called.
    pub fn new(job: Job, level: Level) -> Self {
        let (long_paths, fresh_objects, facts, steps, changes) = match (job.aspect, level) {
            (_, Level::Abandoned) if job.has_outline() => (0, 0, 0, Steps(2500, 40), u16::MAX),
            (Aspect::Whole, Level::Abandoned) => (0, 0, 0, Steps(2000, 20), u16::MAX),
            _ if matches!(job.task, Task::Initialise(_)) => (0, 0, 0, Steps(40_000, 200), 0),
            (Aspect::Result, _) => (12, 12, 48, Steps(600, 8), 4),
            (Aspect::Actions, Level::Fine) => (12, 12, 48, Steps(1500, 12), 5),
            (Aspect::Actions, Level::Shallow) => (0, 0, 48, Steps(2000, 20), 5),
            (Aspect::Whole, Level::Fine) => (32, 40, 200, Steps(12_000, 40), 12),
            (Aspect::Whole, Level::Shallow) => (0, 0, 128, Steps(12_000, 40), 6),
            (Aspect::Whole, Level::Flat) => (0, 0, 128, Steps(40_000, 100), 100),
            (_, Level::Flat | Level::Abandoned) => (0, 0, 64, Steps(20_000, 100), 100),
        };
        Self { long_paths, fresh_objects, facts, steps, changes }
    }

    /// For mutable code that is known to be impure, before it is only outlined.
    pub fn condemned(self) -> Self {
        Self { fresh_objects: self.fresh_objects.min(20), facts: self.facts.min(96), steps: Steps(500, 6), ..self }
    }
}

/// How finely a job is solved. It only ever gets coarser, so that the fixpoint ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// By parameter. The last serves all later parameters, and fresh objects.
    depths: [u8; 8],
    pub widening: Widening,
    pub level: Level,
    /// The summary says only what is written, and loses the trail.
    pub is_outline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Fine,
    /// Paths have one field, and the calls that one instruction leads to share their arguments.
    /// With immutable data, results are forgotten, and only open sends on bare parameters wait.
    Shallow,
    /// Paths have no fields. With immutable data, the arguments of deferred sends are forgotten.
    Flat,
    /// The job keeps what it has found, and loses the trail. A function is outlined, a join is sketched,
    /// and a result is just forgotten.
    Abandoned,
}

/// What is done to a summary once it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widening {
    None,
    /// Fresh objects of one type become one.
    Merged,
    /// Paths have one field, too.
    Shallow,
    /// Paths have no fields, values lose their declared types, and classes merge into their supertypes.
    Flat,
}

impl Widening {
    pub fn depth(self) -> u8 {
        match self {
            Self::None | Self::Merged => PATH_DEPTH,
            Self::Shallow => 1,
            Self::Flat => 0,
        }
    }

    pub fn wider(self) -> Self {
        match self {
            Self::None => Self::Merged,
            Self::Merged => Self::Shallow,
            Self::Shallow | Self::Flat => Self::Flat,
        }
    }
}

impl Precision {
    pub fn finest(job: Job) -> Self {
        let depth = if job.aspect == Aspect::Whole { PATH_DEPTH } else { IMMUTABLE_PATH_DEPTH };
        Self { depths: [depth; 8], widening: Widening::None, level: Level::Fine, is_outline: false }
    }

    pub fn slot(parameter: Option<u16>) -> usize {
        parameter.map_or(7, |index| usize::from(index).min(7))
    }

    pub fn depth(self, slot: usize) -> u8 {
        self.depths[slot]
    }

    pub fn shorten(&mut self, slot: usize) {
        self.depths[slot] -= 1;
    }

    pub fn abandoned(self) -> Self {
        Self { level: Level::Abandoned, depths: [0; 8], ..self }
    }

    pub fn coarser(self, job: Job) -> Self {
        let (level, depth) = match self.level {
            _ if job.aspect == Aspect::Result || job.can_be_sketched() => (Level::Abandoned, 0),
            Level::Fine => (Level::Shallow, 1),
            Level::Shallow => (Level::Flat, 0),
            Level::Flat | Level::Abandoned => (Level::Abandoned, 0),
        };
        let widening = if depth == 0 { Widening::Flat } else { self.widening.max(Widening::Shallow) };
        Self { depths: [depth; 8], widening, level, ..self }
    }
}
