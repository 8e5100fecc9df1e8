//! One module for each command.

pub mod check;
pub mod explain;
pub mod instrument;
pub mod observe;
pub mod report;
pub mod server;
pub mod suggest;
pub mod test;
