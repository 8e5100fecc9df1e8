//! Lowers BEAM bytecode to the IR. One lowering serves Erlang, Elixir and Gleam.

mod claims;
mod discarded;
mod dispatch;
mod format;
mod frontend;
mod knowledge;
mod library;
mod lines;
mod lower;
mod names;
mod rules;
mod source;
mod suggest;
mod types;
mod unit;
mod warnings;

pub use format::{Damage, MAX_BYTES, Term, files_compiled, unpack};
pub use frontend::Beam;
pub use knowledge::{Knowledge, PRESETS, Preset};
pub use library::{Files, Listing, Tier};
