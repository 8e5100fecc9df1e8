//! Summaries, the fixpoint, verdicts and their witnesses. It knows no language and does no I/O.
//!
//! [`analyse`] works in two stages. First the *shapes* of functions (what they write, link, return
//! and leave for callers to dispatch) are solved to a fixpoint, which settles who really calls whom.
//! Effects then simply flow backwards along those calls, and the same search gives the shortest chains.

mod analysis;
mod budget;
mod chokepoints;
mod code;
mod effects;
mod fields;
mod fixpoint;
mod job;
mod node;
mod order;
mod outline;
mod queries;
mod shared;
mod solver;
mod summary;
mod trails;
mod verdict;
mod widen;
mod witness;

pub use analysis::{Analysis, Progress, analyse};
pub use chokepoints::Chokepoint;
pub use verdict::{Condition, Facts, Verdict};
pub use witness::{Cause, Link, Witness};
