//! Solves the jobs that are asked for, and those that they turn out to need, until no summary changes.
//!
//! A job's solution depends on the program alone: not on the number of threads, nor on what else was asked. An attempt
//! counts only if all that it looked at had settled or lay in the job's own cycle, and the members of a cycle take
//! their turns in an order that their names decide.

mod cycles;
mod job;
mod jobs;
mod plan;

use std::sync::{Arc, Mutex};

use purity_ir::Op;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use self::job::{Aspect, Goal, Heirs, Job, JobId, Join, Leaf, Origin, Solution, Task};
pub use self::jobs::Jobs;
use self::plan::Plan;
use crate::Progress;
use crate::code::Code;
use crate::queries::Queries;
use crate::solve::{Attempt, Paused, Workspace, World, solve};
use crate::state::Proofs;

pub struct Schedule<'p> {
    pub queries: Queries<'p>,
    pub jobs: Jobs,
    pub proofs: Proofs,
    plan: Plan,
    paused: FxHashMap<JobId, Box<Paused>>,
    /// By thread.
    workspaces: Vec<Mutex<Workspace>>,
}

impl<'p> Schedule<'p> {
    pub fn new(queries: Queries<'p>) -> Self {
        let workspaces = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let (jobs, proofs, plan, paused) = Default::default();
        Self { queries, jobs, proofs, plan, paused, workspaces }
    }

    pub fn world(&self) -> World<'_> {
        World { queries: &self.queries, jobs: &self.jobs, proofs: &self.proofs }
    }

    /// Solves these jobs to the end, and gives their ids.
    pub fn settle(&mut self, wanted: impl IntoIterator<Item = Job>, progress: &Progress) -> Vec<JobId> {
        let ids = wanted.into_iter().map(|job| self.jobs.request(job)).collect();
        self.load_new_jobs();
        loop {
            progress.set_total(self.jobs.len());
            let round = self.plan.next_round(&mut self.jobs);
            if round.is_empty() {
                return ids;
            }
            let starts: Vec<_> = round.iter().map(|&id| (id, self.paused.remove(&id))).collect();
            let attempts: Vec<_> =
                starts.into_par_iter().with_max_len(2).map(|(id, it)| self.attempt(id, it)).collect();
            let mut needs = Vec::new();
            for (&id, attempt) in round.iter().zip(attempts) {
                match attempt {
                    Attempt::Needs(jobs, paused) => {
                        needs.extend(jobs.into_iter().map(|job| (id, self.jobs.request(job))));
                        self.paused.extend(paused.map(|it| (id, it)));
                    }
                    Attempt::Solved(solution, unsettled) => {
                        progress.advance(self.jobs.latest(id).is_none());
                        needs.extend(unsettled.into_iter().map(|other| (id, other)));
                        self.plan.hold(id, solution);
                    }
                }
            }
            self.load_new_jobs();
            for (id, needed) in needs {
                self.plan.depend(&self.jobs, id, needed);
            }
        }
    }

    /// Loads all that new jobs call directly, so that most dependencies are known before solving.
    fn load_new_jobs(&mut self) {
        let mut edges = Vec::new();
        while self.plan.len() < self.jobs.len() {
            let new = self.plan.len()..self.jobs.len();
            let loaded: Vec<_> =
                new.clone().into_par_iter().with_max_len(8).map(|id| self.load(self.jobs[id].job)).collect();
            for (id, (code, needs)) in new.zip(loaded) {
                self.jobs[id].code = Some(code);
                self.plan.add(id);
                edges.extend(needs.into_iter().map(|job| (id, self.jobs.request(job))));
            }
        }
        for (id, needed) in edges {
            self.plan.depend(&self.jobs, id, needed);
        }
    }

    /// A job's code, and the unsettled jobs that it surely needs.
    fn load(&self, job: Job) -> (Arc<Code>, Vec<Job>) {
        let code = self.queries.code(job);
        let functions = match job.task {
            Task::Sketch(route) => route.targets.iter().map(|target| target.function).collect(),
            _ if job.aspect == Aspect::Result => code.returned_calls(),
            _ if code.stops_when_impure(job) => Vec::new(),
            _ => {
                let ops = code.body.instructions.iter().map(|instruction| &instruction.op);
                ops.filter_map(|op| if let Op::Call { function, .. } = *op { Some(function) } else { None }).collect()
            }
        };
        let needs = functions.into_iter().map(|function| job.callee(Task::Summarise(function)));
        let is_unsettled = |needed: &Job| self.jobs.find(*needed).is_none_or(|id| !self.jobs.is_settled(id));
        let needs: Vec<_> = needs.filter(|&needed| needed != job).filter(is_unsettled).collect();
        (code, needs)
    }

    fn attempt(&self, id: JobId, paused: Option<Box<Paused>>) -> Attempt {
        // A front end that waits for rayon may have this thread start a second job inside the first.
        match self.workspaces[rayon::current_thread_index().unwrap_or(0)].try_lock() {
            Ok(mut workspace) => solve(self.world(), id, paused, &mut workspace),
            Err(_) => solve(self.world(), id, paused, &mut Workspace::default()),
        }
    }
}
