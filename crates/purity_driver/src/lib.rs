//! Answers each question about a project with one call. The command line and the language server only present the
//! answers.

mod analysed;
mod bundler;
mod checked;
mod claimed;
mod counts;
mod executed;
mod gaps;
mod selection;
mod suggested;
pub mod words;

use anyhow::Result;
use purity_engine::{Analysis, Budget, Detail, Progress};
use purity_ir::{Name, Program};
use purity_project::{Options, Project};

pub use analysed::{Analysed, Function, chokepoints, prepare_witnesses};
pub use bundler::Obstacle;
pub use checked::{Checking, Report};
pub use claimed::{Claimed, Files, Part};
pub use counts::Counts;
pub use executed::{Candidates, Executed};
pub use selection::Selection;
pub use suggested::Suggested;

/// Hears what goes on during a call.
pub trait Listener: Sync {
    fn warning(&self, text: &str);

    fn note(&self, text: &str);

    /// Runs an analysis, which may take long.
    fn attend(&self, progress: &Progress, analyse: &dyn Fn() -> Analysis<'static>) -> Analysis<'static>;
}

/// A project that has been loaded. It and its analyses last until the process ends, which is the quickest way to free
/// them.
#[derive(Clone, Copy)]
pub struct Driver {
    pub project: &'static Project,
    listener: &'static dyn Listener,
}

impl Driver {
    pub fn open(options: &Options, listener: &'static dyn Listener) -> Result<Self> {
        Ok(Self { project: Box::leak(Box::new(purity_project::load(options)?)), listener })
    }

    fn analyse(self, program: &'static dyn Program, functions: &[Name], detail: Detail) -> &'static Analysis<'static> {
        let progress = &Progress::default();
        let analyse = || purity_engine::analyse(program, functions, detail, Budget::default(), progress);
        Box::leak(Box::new(self.listener.attend(progress, &analyse)))
    }
}
