//! What the server and its analyst tell each other, as JSON. Lines count from 1, and 0 is none.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The analyst's standard input.
#[derive(Serialize, Deserialize)]
pub struct Question {
    /// The one that was changed last comes first.
    pub documents: Vec<Draft>,
}

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub path: PathBuf,
    pub text: String,
    /// An older text that could be read, to stand in if this one cannot.
    pub fallback: Option<String>,
}

/// One line of its standard output.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// An index into the question's documents.
    pub document: usize,
    pub news: News,
}

/// They come in this order, the quickest first.
#[derive(Serialize, Deserialize)]
pub enum News {
    Verdicts { basis: Basis, verdicts: Vec<Verdict> },
    Calls(Vec<Call>),
    Findings(Vec<Finding>),
    Fixes(Vec<Fix>),
}

/// The text that a document's lines refer to.
#[derive(Serialize, Deserialize)]
pub enum Basis {
    /// The draft, or the saved file that the build was made from.
    Text(String),
    /// An earlier one: the draft cannot be read, or the build is behind its source.
    Earlier,
}

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub line: u32,
    pub name: String,
    /// A word or two.
    pub hint: String,
    pub title: String,
    pub chains: Vec<Chain>,
}

/// A call through which an effect comes in.
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub line: u32,
    pub chain: Chain,
}

#[derive(Serialize, Deserialize)]
pub struct Chain {
    pub title: String,
    pub steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub label: String,
    /// The name on its line that it is about.
    pub word: String,
    pub file: Option<PathBuf>,
    pub line: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub line: u32,
    pub is_error: bool,
    pub code: String,
    pub message: String,
    pub steps: Vec<Step>,
}

/// A change that is offered on some lines.
#[derive(Serialize, Deserialize)]
pub struct Fix {
    pub lines: Vec<u32>,
    pub title: String,
    /// It mends a finding.
    pub is_quick_fix: bool,
    /// Bytes of the basis.
    pub replaced: Range<usize>,
    pub text: String,
}
