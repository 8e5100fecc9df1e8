//! Solves jobs until no summary changes.
//!
//! Jobs of one round run in parallel and see only earlier rounds. Their results are then taken in a
//! fixed order, so the number of threads cannot change anything.

mod jobs;
mod plan;

use purity_ir::{Name, Op};
use rayon::prelude::*;

pub use self::jobs::Jobs;
use self::plan::Plan;
use crate::Progress;
use crate::job::{Aspect, Job, JobId, Needs, Task};
use crate::queries::Queries;
use crate::shared::SharedHeap;
use crate::solver::{World, solve};

pub struct Fixpoint<'p> {
    pub queries: Queries<'p>,
    pub jobs: Jobs,
    pub shared: SharedHeap,
    /// Functions that run with no caller in sight, and have no [`Task::Close`] yet.
    roots: Vec<Name>,
    /// Jobs from here on have not had their direct calls looked up.
    explored: JobId,
}

impl<'p> Fixpoint<'p> {
    pub fn reach(queries: Queries<'p>, functions: &[Name], progress: &Progress) -> Self {
        let mut fixpoint =
            Self { queries, jobs: Jobs::default(), shared: SharedHeap::default(), roots: Vec::new(), explored: 0 };
        fixpoint.add_roots(functions);
        fixpoint.add_roots(&fixpoint.queries.program.unlisted());
        loop {
            fixpoint.explore();
            let stale: Vec<_> = (0..fixpoint.jobs.len()).filter(|&id| fixpoint.jobs[id].is_stale).collect();
            if !stale.is_empty() {
                fixpoint.pass(&stale, progress);
            } else if !fixpoint.close_roots() && !fixpoint.catch_up() {
                return fixpoint;
            }
        }
    }

    fn add_roots(&mut self, functions: &[Name]) {
        for &function in functions {
            self.jobs.request(self.queries.job(Task::Summarise(function)));
        }
        self.roots.extend(functions);
    }

    /// Asks for a closed solution of each root that needs one, and says whether any did.
    fn close_roots(&mut self) -> bool {
        let before = self.jobs.len();
        self.roots.retain(|&function| {
            let open = self.jobs.request(self.queries.job(Task::Summarise(function)));
            let is_open = self.jobs.solution(open).is_open;
            if is_open {
                self.jobs.request(self.queries.job(Task::Close(function)));
            }
            !is_open
        });
        self.jobs.len() > before
    }

    /// Makes stale the jobs that are behind, and says whether any were.
    fn catch_up(&mut self) -> bool {
        let mut any = false;
        for id in 0..self.jobs.len() {
            let state = &mut self.jobs[id];
            state.is_stale = std::mem::take(&mut state.is_behind);
            any |= state.is_stale;
        }
        any
    }

    /// Loads all that new jobs call directly, so that most dependencies are known before solving.
    fn explore(&mut self) {
        while self.explored < self.jobs.len() {
            let new = self.explored..self.jobs.len();
            self.explored = new.end;
            let found: Vec<_> = new.clone().into_par_iter().map(|id| self.direct_needs(self.jobs[id].job)).collect();
            for (id, (dependencies, writers)) in new.zip(found) {
                for job in dependencies {
                    let dependency = self.jobs.request(job);
                    self.jobs.depend(id, dependency);
                }
                self.add_roots(&writers);
            }
        }
    }

    /// The jobs that `job` surely depends on and, for an initialiser, the global's writers.
    fn direct_needs(&self, job: Job) -> (Vec<Job>, Vec<Name>) {
        if job.aspect == Aspect::Result {
            return (Vec::new(), Vec::new());
        }
        if let Task::Sketch(route) = job.task {
            return (
                route.targets.iter().map(|target| self.queries.job(Task::Summarise(target.function))).collect(),
                Vec::new(),
            );
        }
        let body = self.queries.body(job.task);
        let tasks = body.instructions.iter().filter_map(|instruction| match instruction.op {
            Op::Call { function, .. } => Some(Task::Summarise(function)),
            Op::Global { name, .. } => Some(Task::Initialise(name)),
            _ => None,
        });
        let dependencies = tasks.filter(|&task| task != job.task).map(|task| self.queries.job(task)).collect();
        let writers =
            if let Task::Initialise(global) = job.task { self.queries.program.writers(global) } else { Vec::new() };
        (dependencies, writers)
    }

    fn pass(&mut self, stale: &[JobId], progress: &Progress) {
        let mut plan = Plan::default();
        plan.add(&self.jobs, stale.iter().copied());
        loop {
            progress.set_total(self.jobs.len());
            let round = plan.next_round();
            if round.is_empty() {
                return;
            }
            let world = World { queries: &self.queries, jobs: &self.jobs, shared: &self.shared };
            let solve = |&id: &JobId| {
                let (solution, needs) = solve(world, world.jobs[id].job, world.jobs[id].next_precision());
                (Box::new(solution), needs)
            };
            let mut solved: Vec<_> = round.par_iter().map(solve).collect();

            // All reads of the round must be on record before any of its changes.
            let known = self.jobs.len();
            let mut new_edges = Vec::new();
            for (&id, (_, needs)) in round.iter().zip(&mut solved) {
                progress.advance(self.jobs[id].solution.is_none());
                self.record_needs(id, needs, &mut new_edges);
            }
            self.explore();
            plan.add(&self.jobs, known..self.jobs.len());
            for (id, dependency) in new_edges {
                plan.wait(id, dependency);
            }

            let mut stale = Vec::new();
            for (&id, (solution, needs)) in round.iter().zip(solved) {
                if solution.leaves.iter().any(|leaf| leaf.effects.meets(self.queries.condemning)) {
                    self.jobs.condemn(id);
                }
                let state = &mut self.jobs[id];
                if state.update(solution) {
                    stale.extend(&state.dependents);
                }
                for stored in needs.stores {
                    self.shared.store(stored, id, &mut stale);
                }
            }
            for id in stale {
                let state = &mut self.jobs[id];
                if state.is_abandoned() {
                    state.is_behind |= state.job.aspect == Aspect::Whole;
                } else if !std::mem::replace(&mut state.is_stale, true) {
                    plan.note_stale(id);
                }
            }
        }
    }

    fn record_needs(&mut self, id: JobId, needs: &mut Needs, new_edges: &mut Vec<(JobId, JobId)>) {
        self.jobs[id].is_stale = false;
        let mut calls: Vec<_> = needs.calls.drain(..).map(|(job, line)| (self.jobs.request(job), line)).collect();
        calls.sort_unstable();
        calls.dedup();
        let initialisers: Vec<_> =
            needs.globals.iter().map(|&global| self.jobs.request(self.queries.job(Task::Initialise(global)))).collect();
        for dependency in calls.iter().map(|&(callee, _)| callee).chain(initialisers) {
            if self.jobs.depend(id, dependency) {
                new_edges.push((id, dependency));
            }
        }
        self.jobs[id].calls = calls;
        for &cell in &needs.reads {
            self.shared.watch(cell, id);
        }
    }
}
