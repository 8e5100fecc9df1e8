//! Holds claims against verdicts. It serves every language: front ends only find the claims.

mod advice;
mod baseline;
mod finding;
mod judge;
mod obligation;
mod pattern;
mod suggest;

pub use advice::advice;
pub use baseline::{Baseline, BaselineError};
pub use finding::{Code, Finding, Severity, merge};
pub use judge::{discarded, judge};
pub use obligation::{Demand, Obligation, Obligations, Region, Waivers};
pub use pattern::{Pattern, Patterns};
pub use suggest::holds;
