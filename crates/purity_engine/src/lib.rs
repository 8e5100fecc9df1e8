//! Summaries, the fixpoint, verdicts and their witnesses. It knows no language and does no I/O.
//!
//! Whatever the analysis loses track of counts against purity. `solve` works out one body from the summaries of its
//! callees, which `domain` defines, and `schedule` does so on demand until all have settled. A body that reads a global
//! asks `state` for a proof that nothing writes it. `answer` turns the result into verdicts and chains of calls.

mod analysis;
mod answer;
mod code;
mod domain;
mod literals;
mod queries;
mod schedule;
mod solve;
mod state;

pub use analysis::{Analysis, Detail, Progress, analyse};
pub use answer::{Cause, Chokepoint, Condition, Facts, Link, Path, Verdict, Witness};
pub use domain::budget::Budget;
