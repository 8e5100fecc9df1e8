//! Every bound on the analysis. Going past one loses precision or the trail, never an effect.

/// Fields in an access path, before the rest becomes "anything further down".
const PATH_DEPTH: u8 = 3;

/// Paths of two or more fields from one parameter, before that parameter's paths get shorter.
pub const PATHS_PER_ROOT: u16 = 64;

/// Fresh objects in a summary, before those of one type are merged.
pub const FRESH_OBJECTS: usize = 24;

/// Facts in a summary, before the function is solved again more coarsely.
pub const SUMMARY_FACTS: usize = 600;

/// Links shown of one chain in a report. Deep call graphs would otherwise make reports quadratic.
pub const CHAIN_LINKS: usize = 40;

/// Steps of propagation in one body, before it is solved again more coarsely.
pub fn steps(instructions: usize) -> usize {
    150_000 + 200 * instructions
}

/// Changes to a summary at one coarseness. Only a fixpoint that will not settle needs more.
pub fn changes(level: Level) -> u16 {
    if level == Level::Flat { 200 } else { 24 }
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
    Shallow,
    /// Paths have no fields.
    Flat,
    /// The job keeps what it has found, and loses the trail.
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

    pub fn coarser(self) -> Self {
        let (level, depth) = match self.level {
            Level::Fine => (Level::Shallow, 1),
            Level::Shallow => (Level::Flat, 0),
            Level::Flat | Level::Abandoned => (Level::Abandoned, 0),
        };
        Self { depths: [depth; 8], merges_fresh: true, level }
    }
}
