//! A language server with no analysis of its own.
//!
//! After each change it starts an *analyst*: a child process that is sent the open documents, and prints its
//! [answers](exchange::Answer) as it finds them. So a newer edit cancels older work by killing it, and neither a crash
//! nor the analysis's memory outlives one question.

mod analyst;
mod document;
pub mod exchange;
mod features;
mod server;
mod text;
mod uris;
mod watch;

use std::process::Command;

use anyhow::Result;
use lsp_server::Connection;

/// Serves one editor on standard input and output. `analyst` gives the command that answers a question.
pub fn serve(analyst: &dyn Fn() -> Command) -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let settings = serde_json::from_value(connection.initialize(serde_json::to_value(features::capabilities())?)?)?;
    server::Server::new(&connection, &settings, analyst)?.run()?;
    drop(connection);
    Ok(threads.join()?)
}
