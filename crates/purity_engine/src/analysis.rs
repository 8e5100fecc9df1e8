//! The way in.

use std::fmt::Write;
use std::sync::atomic::{AtomicU32, Ordering};

use purity_ir::{Name, Program};
use rustc_hash::FxHashMap;

use crate::Budget;
use crate::answer::{Judged, Trails, judge};
use crate::queries::Queries;
use crate::schedule::{Jobs, Schedule};
use crate::solve::World;
use crate::state::Proofs;

/// The answers for the functions that were given to [`analyse`]. Asking about any other panics.
pub struct Analysis<'p> {
    pub(crate) queries: Queries<'p>,
    pub(crate) jobs: Jobs,
    proofs: Proofs,
    judged: FxHashMap<Name, Judged>,
    pub(crate) trails: Trails,
}

/// How much is wanted of an impure function. It changes no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The effects that are cheap to find.
    Verdict,
    /// All of them.
    Classes,
}

/// Only what `functions` need is loaded, and each gets the same verdict whichever others are asked about.
pub fn analyse<'p>(
    program: &'p dyn Program,
    functions: &[Name],
    detail: Detail,
    budget: Budget,
    progress: &Progress,
) -> Analysis<'p> {
    let mut schedule = Schedule::new(Queries::new(program, budget));
    // On a worker, a small round runs where it is, without waking another thread and waiting.
    let judged = rayon::scope(|_| judge(&mut schedule, functions, detail, progress));
    let Schedule { queries, jobs, proofs, .. } = schedule;
    let trails = Trails::new(&jobs);
    Analysis { queries, jobs, proofs, judged: functions.iter().copied().zip(judged).collect(), trails }
}

impl Analysis<'_> {
    pub(crate) fn judged(&self, function: Name) -> &Judged {
        self.judged.get(&function).expect("the function was given to `analyse`")
    }

    pub(crate) fn world(&self) -> World<'_> {
        World { queries: &self.queries, jobs: &self.jobs, proofs: &self.proofs }
    }

    /// The IR and summary of each job whose name holds `text`, for people who work on `purity`.
    pub fn dump(&self, text: &str) -> String {
        let mut dump = String::new();
        for id in 0..self.jobs.len() {
            let (job, solution) = (self.jobs[id].job, self.jobs.solution(id));
            let title = format!("{:?} for {:?}, {:?}", job.task, job.goal, job.aspect);
            if title.contains(text) || self.jobs.body(id).label.contains(text) {
                let calls: Vec<_> = solution.calls.iter().map(|&(callee, _)| self.jobs[callee].job.task).collect();
                let effects: Vec<_> = self.jobs[id].effects.classes().collect();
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
