//! Helpers for the other crates' tests.

mod console;
mod expectations;
mod workspace;

pub use workspace::{Output, Workspace};
