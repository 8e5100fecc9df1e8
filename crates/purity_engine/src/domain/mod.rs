//! Values, effects and summaries, with the order among summaries and every bound on their size.

pub mod budget;
pub mod effects;
pub mod fields;
pub mod node;
pub mod summary;
pub mod widen;
