//! Helpers for the other crates' tests.

mod expectations;
mod workspace;

pub use workspace::{Output, Workspace};
