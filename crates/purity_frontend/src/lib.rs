//! What a language gives the commands: a project's functions, its claims, and what could not be read.
//!
//! Each language implements [`Frontend`]. The engine needs none of this.

mod claim;
mod frontend;
mod known;
mod notes;
mod rewritten;
mod rule;

pub use claim::{
    Claim, Claims, Discarded, Hint, Hints, Holds, Insertion, Loading, MayChange, Promise, Subject, Suggestion, Trust,
    Unchecked,
};
pub use frontend::{Change, Entry, Frontend, Language, Missing, Skipped};
pub use known::Known;
pub use notes::{Notes, first_few};
pub use rewritten::Rewritten;
pub use rule::{Allowances, Ids, Passed, Ruled, Subjects};
