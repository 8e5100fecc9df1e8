//! From solved jobs to what users are told.

mod chokepoints;
mod judge;
mod repeats;
mod spelling;
mod trails;
mod verdict;
mod witness;

pub use chokepoints::Chokepoint;
pub(crate) use judge::{Judged, judge};
pub use repeats::Path;
pub(crate) use spelling::spell_cell;
pub(crate) use trails::Trails;
pub use verdict::{Condition, Facts, Verdict};
pub use witness::{Cause, Link, Witness};
