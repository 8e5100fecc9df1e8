//! Holds claims against verdicts. It serves every language: front ends only find the claims.

mod advice;
mod baseline;
mod finding;
mod judge;
mod obligation;
mod pattern;
mod rule;
mod ruling;
mod suggest;

pub use advice::advice;
pub use baseline::{Baseline, BaselineError};
pub use finding::{Code, Finding, Severity, fold_common_causes, merge};
pub use judge::{discarded, judge};
pub use obligation::{Demand, Obligation, Obligations, Region, Waivers};
pub use pattern::{Pattern, Patterns};
pub use rule::{Duty, Rule};
pub use ruling::{Ruling, judge_rules};
pub use suggest::holds;
