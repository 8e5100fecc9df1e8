//! Every bound on the analysis. Going past one loses precision or the trail, and never makes a function pure.

use crate::schedule::{Aspect, Job, Task};

/// Fields in an access path, before the rest becomes "anything further down".
const PATH_DEPTH: u8 = 5;
/// Likewise with immutable data, where a long path seldom ends in anything that is called.
const IMMUTABLE_PATH_DEPTH: u8 = 3;
/// Links shown of one chain in a report. Deep call graphs would otherwise make reports quadratic.
pub const CHAIN_LINKS: usize = 40;
/// Calls through which a literal is followed to the branch that it rules out.
pub const LITERAL_CALLS: u8 = 2;
/// Parameters, and fields of them, whose literals tell the versions of one function apart.
pub const LITERALS: usize = 6;
/// Targets of a send past which it is *wide*: it is sketched from their verdicts, if the arguments allow.
pub const NARROW_TARGETS: usize = 8;
/// Targets of a send that are called one by one, without a join.
pub const DIRECT_TARGETS: usize = 2;
/// Targets of a send that an initialiser follows.
pub const INITIAL_TARGETS: usize = 4;
/// Fields of one object that a flat summary lists as written or held, before it says "any".
pub const FLAT_FIELDS: usize = 8;
/// Facts in a summary that an initialiser still takes in at its last attempt.
pub const PLAIN_FACTS: usize = 48;
/// Writes that the top summary keeps, as evidence of mutation.
pub const TOP_WRITES: usize = 8;
/// Times that a function is solved for initialisers, each time with more of their heaps settled.
pub const INITIAL_PASSES: u8 = 3;
/// Calls of one function that a proof keeps apart.
pub const FRAMES_PER_FUNCTION: u32 = 24;
/// A proof whose object has reached unreadable code takes one in this many more of its steps.
pub const SHARE_AFTER_LEAK: usize = 40;
/// Proofs that may run out of steps for one function, before it asks for no more.
pub const FAILED_PROOFS: usize = 8;
/// Functions that are looked at to show that one runs only while a global is initialised.
pub const EARLY_CALLERS: usize = 200;

/// Fields of one object that a summary with this many reads lists, before it says "all".
pub fn reads_per_object(reads: usize) -> usize {
    match reads {
        0..=32 => 32,
        33..=96 => 12,
        _ => 4,
    }
}

/// How much work is allowed, as a share of the usual.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub per_mille: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { per_mille: 1000 }
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// Paths of two or more fields from one parameter, before that parameter's paths get shorter.
    pub long_paths: u16,
    /// Fresh objects in a summary, before those of one type are merged.
    pub fresh_objects: usize,
    /// Facts in a summary, before it is widened.
    pub facts: usize,
    /// Steps of propagation in one body, before the job is solved again more coarsely.
    pub steps: usize,
    /// Changes to a summary in a cycle, likewise.
    pub changes: usize,
}

impl Budget {
    fn share(self, usual: usize) -> usize {
        usual.saturating_mul(self.per_mille) / 1000
    }

    /// Immutable data gets far less, as most of it is never called.
    pub(crate) fn limits(self, job: Job, level: Level, instructions: usize) -> Limits {
        let steps = |any_body: usize, each: usize| any_body + each * instructions;
        let coarse = Limits { long_paths: 0, fresh_objects: 0, facts: 0, steps: 0, changes: 0 };
        let usual = match (job.aspect, level) {
            _ if matches!(job.task, Task::Initialise(_)) => Limits { steps: steps(80_000, 100), changes: 24, ..coarse },
            (Aspect::Whole, Level::Exact | Level::Merged) => {
                Limits { long_paths: 32, fresh_objects: 40, facts: 200, steps: steps(24_000, 80), changes: 12 }
            }
            (Aspect::Whole, Level::Shallow) => Limits { facts: 128, steps: steps(24_000, 80), changes: 6, ..coarse },
            (Aspect::Whole, _) => Limits { facts: 400, steps: steps(24_000, 120), changes: 40, ..coarse },
            (_, Level::Exact | Level::Merged) => {
                Limits { long_paths: 12, fresh_objects: 24, facts: 96, steps: steps(4000, 24), changes: 5 }
            }
            (_, Level::Shallow) => Limits { facts: 48, steps: steps(4000, 40), changes: 5, ..coarse },
            (_, _) => Limits { facts: 64, steps: steps(8000, 40), changes: 12, ..coarse },
        };
        self.scale(usual)
    }

    /// For the project's code that is known to be impure. Only the list of its effects can gain from more.
    pub(crate) fn limits_when_impure(self, instructions: usize) -> Limits {
        self.scale(Limits { long_paths: 32, fresh_objects: 20, facts: 96, steps: 1000 + 12 * instructions, changes: 2 })
    }

    fn scale(self, usual: Limits) -> Limits {
        Limits {
            facts: self.share(usual.facts),
            steps: self.share(usual.steps),
            changes: self.share(usual.changes),
            ..usual
        }
    }

    /// Facts in the sketch of a wide send.
    pub(crate) fn sketch_facts(self) -> usize {
        self.share(200)
    }

    /// Bodies that are lowered to answer one search.
    pub(crate) fn searched_bodies(self) -> usize {
        self.share(4000)
    }

    /// Steps in following one object of a global.
    pub(crate) fn proof_steps(self, effort: Effort, is_own: bool) -> usize {
        self.share(match effort {
            Effort::Full if is_own => 150_000,
            Effort::Full => 30_000,
            Effort::Slight => 2500,
            Effort::None => 0,
        })
    }
}

/// How hard a proof tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// For a function whose other proofs keep running out of steps.
    None,
    /// For a function that cannot be pure anyway.
    Slight,
    Full,
}

/// The ladder of widening. A job only ever goes up it, so the fixpoint ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Exact,
    /// Fresh objects of one type become one.
    Merged,
    /// Paths have one field, and the calls that one instruction leads to share their arguments.
    Shallow,
    /// Paths have no fields, values lose their declared types, and classes merge into their supertypes.
    Flat,
    /// Anything may happen. The job keeps the effects that it has found, and is never solved again.
    Top,
}

impl Level {
    pub fn depth(self) -> u8 {
        match self {
            Self::Exact | Self::Merged => PATH_DEPTH,
            Self::Shallow => 1,
            Self::Flat | Self::Top => 0,
        }
    }

    pub fn wider(self) -> Self {
        match self {
            Self::Exact => Self::Merged,
            Self::Merged => Self::Shallow,
            Self::Shallow => Self::Flat,
            Self::Flat | Self::Top => Self::Top,
        }
    }

    /// The next level at which solving takes less work.
    pub fn cheaper(self) -> Self {
        self.max(Self::Merged).wider()
    }
}

/// How finely a job is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    pub level: Level,
    /// The longest paths, by parameter. The last serves all later parameters, and fresh objects.
    depths: [u8; 8],
}

impl Precision {
    pub fn finest(job: Job) -> Self {
        let depth = if job.aspect == Aspect::Whole { PATH_DEPTH } else { IMMUTABLE_PATH_DEPTH };
        Self { level: Level::Exact, depths: [depth; 8] }
    }

    pub fn slot(parameter: Option<u16>) -> usize {
        parameter.map_or(7, |index| usize::from(index).min(7))
    }

    pub fn depth(self, slot: usize) -> u8 {
        self.depths[slot].min(self.level.depth())
    }

    pub fn shorten(&mut self, slot: usize) {
        self.depths[slot] = self.depth(slot) - 1;
    }
}
