//! Holds claims against verdicts.

mod pattern;

pub use pattern::Pattern;
mod advice;
pub use advice::advice;
