//! Every bound on the analysis. Going past one loses precision or the trail, never an effect.

use crate::job::Aspect;

/// Fields in an access path, before the rest becomes "anything further down".
const PATH_DEPTH: u8 = 3;

/// Links shown of one chain in a report. Deep call graphs would otherwise make reports quadratic.
pub const CHAIN_LINKS: usize = 40;

pub struct Limits {
    /// Paths of two or more fields from one parameter, before that parameter's paths get shorter.
    pub long_paths: u16,
    /// Fresh objects in a summary, before those of one type are merged.
    pub fresh_objects: usize,
    /// Facts in a summary, before the job is solved again more coarsely.
    pub facts: usize,
    /// Steps of propagation in one body, likewise.
    pub steps: usize,
    /// Changes to a summary in the fixpoint, likewise.
    pub changes: u16,
}

impl Limits {
    /// Immutable data gets far less: forgetting it costs little, as most of it is never called.
    pub fn new(aspect: Aspect, level: Level, instructions: usize) -> Self {
        let (long_paths, fresh_objects, facts, steps, steps_each, changes) = match (aspect, level) {
            (Aspect::Result, _) => (12, 12, 48, 600, 8, 4),
            (Aspect::Actions, Level::Fine) => (12, 12, 48, 1500, 12, 5),
            (Aspect::Actions, Level::Shallow) => (0, 0, 48, 2000, 20, 5),
            (Aspect::Whole, Level::Fine | Level::Shallow) => (64, 24, 600, 150_000, 200, 24),
            (_, Level::Flat | Level::Abandoned) => (0, 0, 600, 150_000, 200, 200),
        };
        Self { long_paths, fresh_objects, facts, steps: steps + steps_each * instructions, changes }
    }
}

/// How finely a job is solved. It only ever gets coarser, so that the fixpoint ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// By parameter. The last serves all later parameters, and fresh objects.
    depths: [u8; 8],
    pub merges_fresh: bool,
    pub level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Fine,
    /// Paths have one field, and the calls that one instruction leads to share their arguments.
    /// With immutable data, results are forgotten, and only open sends on bare parameters wait.
    Shallow,
    /// Paths have no fields. With immutable data, the arguments of deferred sends are forgotten.
    Flat,
    /// The job keeps what it has found, and loses the trail. A result is just forgotten.
    Abandoned,
}

impl Precision {
    pub const FINE: Self = Self { depths: [PATH_DEPTH; 8], merges_fresh: false, level: Level::Fine };

    pub fn slot(parameter: Option<u16>) -> usize {
        parameter.map_or(7, |index| usize::from(index).min(7))
    }

    pub fn depth(self, slot: usize) -> u8 {
        self.depths[slot]
    }

    pub fn shorten(&mut self, slot: usize) {
        self.depths[slot] -= 1;
    }

    pub fn coarser(self, aspect: Aspect) -> Self {
        let (level, depth) = match self.level {
            _ if aspect == Aspect::Result => (Level::Abandoned, 0),
            Level::Fine => (Level::Shallow, 1),
            Level::Shallow => (Level::Flat, 0),
            Level::Flat | Level::Abandoned => (Level::Abandoned, 0),
        };
        Self { depths: [depth; 8], merges_fresh: true, level }
    }
}
