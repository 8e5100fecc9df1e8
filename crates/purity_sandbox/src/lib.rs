//! Runs JavaScript functions and watches them.
//!
//! Source is first [instrumented](instrument) with calls to the hooks of `runtime/watch`. [`test`] then runs it in an
//! embedded engine, on inputs that it makes up, and [`observe`] has Node run it, on the inputs of a project's own tests.

mod edits;
mod inputs;
mod instrument;
mod isolate;
mod observe;
mod outcome;
mod runtime;
mod syntax;

pub use isolate::{Chosen, Settings, test};
pub use observe::{Observation, observe, observed_source};
pub use outcome::{Effect, Evidence, Location, Outcome};
