//! The way in.

use std::fmt::Write;
use std::sync::atomic::{AtomicU32, Ordering};

use purity_ir::{Class, Mode, Name, Program};

use crate::fixpoint::{Fixpoint, Jobs};
use crate::job::{JobId, Task};
use crate::queries::Queries;
use crate::shared::SharedHeap;
use crate::trails::Trails;

/// The answers for the functions that were given to [`analyse`]. Asking about any other panics.
pub struct Analysis<'p> {
    pub(crate) queries: Queries<'p>,
    pub(crate) jobs: Jobs,
    pub(crate) shared: SharedHeap,
    pub(crate) trails: Trails,
}

/// Only what `functions` reach is loaded. A global counts as a constant unless they, or the
/// program's writers for it, write to it: so give all of a project's functions.
///
/// Code that is both complex and plainly impure is not followed to the end: it loses the trail, and
/// may lack some of its effects. Effects that are `tolerated`, as by a waiver, never cause that.
pub fn analyse<'p>(
    program: &'p dyn Program,
    functions: &[Name],
    tolerated: &[(Class, Mode)],
    progress: &Progress,
) -> Analysis<'p> {
    // On a worker, a small round runs where it is, without waking another thread and waiting.
    let Fixpoint { queries, jobs, shared, .. } =
        rayon::scope(|_| Fixpoint::reach(Queries::new(program, tolerated), functions, progress));
    let trails = Trails::new(&jobs);
    Analysis { queries, jobs, shared, trails }
}

impl Analysis<'_> {
    /// The job that holds a function's verdict.
    pub(crate) fn judged(&self, function: Name) -> JobId {
        let find = |task| self.jobs.find(self.queries.job(task));
        find(Task::Close(function))
            .or_else(|| find(Task::Summarise(function)))
            .expect("the function was given to `analyse`")
    }

    /// The IR and summary of each job whose name holds `text`, for people who work on `purity`.
    pub fn dump(&self, text: &str) -> String {
        let mut dump = String::new();
        for id in 0..self.jobs.len() {
            let (job, solution) = (self.jobs[id].job, self.jobs.solution(id));
            let title = format!("{:?}", job.task);
            if title.contains(text) || self.jobs.body(id).label.contains(text) {
                let calls: Vec<_> = self.jobs[id].calls.iter().map(|&(callee, _)| self.jobs[callee].job.task).collect();
                let effects: Vec<_> = self.trails.effects(id).classes().collect();
                let (body, summary, precision) = (self.jobs.body(id), &solution.summary, solution.precision);
                let _ = writeln!(
                    dump,
                    "{title}\n{body}summary, {precision:?}\n{summary}  calls {calls:?}\n  effects {effects:?}\n"
                );
            }
        }
        dump
    }
}

/// How far an analysis has come, for another thread to show.
#[derive(Default)]
pub struct Progress {
    done: AtomicU32,
    total: AtomicU32,
}

impl Progress {
    /// Bodies solved, and bodies found so far.
    pub fn read(&self) -> (u32, u32) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }

    pub(crate) fn set_total(&self, total: u32) {
        self.total.store(total, Ordering::Relaxed);
    }

    pub(crate) fn advance(&self, is_first_solve: bool) {
        self.done.fetch_add(u32::from(is_first_solve), Ordering::Relaxed);
    }
}
