//! End-to-end tests. They share one binary, because each costs a link.

mod beam;
mod check;
mod edits;
mod gate;
mod hostile;
mod js;
mod jvm;
mod output;
mod report;
mod resolving;
mod rules;
mod sandbox;
mod server;
mod usage;
mod whole;

use purity_test::Workspace;

fn workspace() -> Workspace {
    Workspace::new(env!("CARGO_BIN_EXE_purity"))
}
