//! Solves jobs until no summary changes.
//!
//! Jobs of one round run in parallel and see only earlier rounds. Their results are then taken in a
//! fixed order, so the number of threads cannot change anything.

mod jobs;
mod needs;
mod plan;

use std::sync::{Arc, Mutex};

use purity_ir::{Name, Op};
use rayon::prelude::*;

pub use self::jobs::Jobs;
pub use self::needs::Needs;
use self::plan::Plan;
use crate::Progress;
use crate::code::Code;
use crate::job::{Aspect, Job, JobId, Solution, Task};
use crate::queries::Queries;
use crate::shared::SharedHeap;
use crate::solver::{Workspace, World, solve};

pub struct Fixpoint<'p> {
    pub queries: Queries<'p>,
    pub jobs: Jobs,
    pub shared: SharedHeap,
    /// Functions that run with no caller in sight, and have no [`Task::Close`] yet.
    roots: Vec<Name>,
    /// Jobs from here on have not had their direct calls looked up.
    explored: JobId,
    round: u32,
    /// Until then, outlines wait: no verdict needs anything of them but their writes to globals.
    is_catching_up: bool,
    /// By thread.
    workspaces: Vec<Mutex<Workspace>>,
}

/// What a job's code shows before it is solved.
struct Explored {
    code: Arc<Code>,
    /// What it surely depends on: the jobs that exist, and those that are missing.
    dependencies: Vec<Result<JobId, Job>>,
    /// For an initialiser, the global's writers.
    writers: Vec<Name>,
}

impl<'p> Fixpoint<'p> {
    pub fn reach(queries: Queries<'p>, functions: &[Name], progress: &Progress) -> Self {
        let mut fixpoint = Self {
            queries,
            jobs: Jobs::for_functions(functions.len()),
            shared: SharedHeap::default(),
            roots: Vec::new(),
            explored: 0,
            round: 0,
            is_catching_up: false,
            workspaces: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
        };
        fixpoint.add_roots(functions);
        fixpoint.add_roots(&fixpoint.queries.program.unlisted());
        loop {
            fixpoint.explore();
            let stale: Vec<_> = (0..fixpoint.jobs.len()).filter(|&id| fixpoint.jobs[id].is_stale).collect();
            if !stale.is_empty() {
                fixpoint.pass(&stale, progress);
            } else if !fixpoint.close_roots() && !fixpoint.catch_up() {
                fixpoint.complete_outlines();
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
        self.is_catching_up = true;
        let mut any = false;
        for id in 0..self.jobs.len() {
            let state = &mut self.jobs[id];
            state.is_stale = std::mem::take(&mut state.is_behind);
            any |= state.is_stale;
        }
        any
    }

    /// An outline passes over most reads, but a closed function has all the effects of its open self.
    fn complete_outlines(&mut self) {
        for id in 0..self.jobs.len() {
            if let Some(open) = self.jobs.open_self_of_outline(id) {
                let (leaves, calls) = (self.jobs.solution(open).leaves.clone(), self.jobs[open].calls.clone());
                let state = &mut self.jobs[id];
                state.solution.iter_mut().for_each(|solution| solution.leaves.extend(&leaves));
                state.calls.extend(calls);
            }
        }
    }

    /// Loads all that new jobs call directly, so that most dependencies are known before solving.
    fn explore(&mut self) {
        while self.explored < self.jobs.len() {
            let new = self.explored..self.jobs.len();
            self.explored = new.end;
            let found: Vec<_> =
                new.clone().into_par_iter().with_max_len(8).map(|id| self.look_into(self.jobs[id].job)).collect();
            for (id, Explored { code, dependencies, writers }) in new.zip(found) {
                self.jobs[id].code = Some(code);
                self.jobs[id].dependencies.reserve(dependencies.len());
                for dependency in dependencies {
                    let dependency = dependency.unwrap_or_else(|missing| self.jobs.request(missing));
                    self.jobs.depend(id, dependency);
                }
                self.add_roots(&writers);
            }
        }
    }

    fn look_into(&self, job: Job) -> Explored {
        let code = self.queries.code(job.task);
        let mut tasks = Vec::new();
        for instruction in &code.body.instructions {
            match instruction.op {
                Op::Call { function, .. } if job.aspect != Aspect::Result => tasks.push(Task::Summarise(function)),
                Op::Global { name, .. } => tasks.push(Task::Initialise(name)),
                _ => {}
            }
        }
        if let Task::Sketch(route) = job.task {
            tasks.extend(route.targets.iter().map(|target| Task::Summarise(target.function)));
        }
        let returned = if job.aspect == Aspect::Result { code.returned_calls() } else { Vec::new() };
        let results = returned.into_iter().map(|function| Job { task: Task::Summarise(function), ..job });
        let needed = tasks.into_iter().map(|task| self.queries.job(task)).chain(results);
        let dependencies =
            needed.filter(|&needed| needed != job).map(|needed| self.jobs.find(needed).ok_or(needed)).collect();
        let writers =
            if let Task::Initialise(global) = job.task { self.queries.program.writers(global) } else { Vec::new() };
        Explored { code, dependencies, writers }
    }

    fn pass(&mut self, stale: &[JobId], progress: &Progress) {
        let mut plan = Plan::new(&self.jobs);
        plan.add(&self.jobs, stale.iter().copied());
        loop {
            progress.set_total(self.jobs.len());
            let round = plan.next_round();
            if round.is_empty() {
                return;
            }
            self.round += 1;
            let mut solved: Vec<_> = round.par_iter().with_max_len(2).map(|&id| self.solve(id)).collect();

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
                if state.update(solution, self.round) {
                    stale.extend(&state.dependents);
                }
                for stored in needs.stores {
                    self.shared.store(stored, id, &mut stale);
                }
            }
            for id in stale {
                self.make_stale(id, &mut plan);
            }
        }
    }

    fn solve(&self, id: JobId) -> (Box<Solution>, Needs) {
        let world = World { queries: &self.queries, jobs: &self.jobs, shared: &self.shared };
        // A front end that waits for rayon may have this thread start a second job inside the first.
        let (solution, mut needs) = match self.workspaces[rayon::current_thread_index().unwrap_or(0)].try_lock() {
            Ok(mut workspace) => solve(world, id, &mut workspace),
            Err(_) => solve(world, id, &mut Workspace::default()),
        };
        needs.sift(id, &self.jobs, &self.shared);
        (Box::new(solution), needs)
    }

    fn record_needs(&mut self, id: JobId, needs: &mut Needs, new_edges: &mut Vec<(JobId, JobId)>) {
        for &(job, line) in &needs.missing {
            let callee = self.jobs.request(job);
            needs.calls.push((callee, line));
            needs.dependencies.push(callee);
        }
        for &dependency in &needs.dependencies {
            if self.jobs.depend(id, dependency) {
                new_edges.push((id, dependency));
            }
        }
        for &cell in &needs.reads {
            self.shared.watch(cell, id);
        }
        self.jobs[id].calls = std::mem::take(&mut needs.calls);
        self.jobs[id].is_stale = false;
    }

    fn make_stale(&mut self, id: JobId, plan: &mut Plan) {
        let state = &mut self.jobs[id];
        if state.is_stale || state.is_abandoned() && state.job.aspect != Aspect::Whole {
            return;
        }
        if state.is_abandoned() && state.job.has_outline() && !self.is_catching_up {
            state.is_behind = true;
        } else {
            state.is_stale = true;
            plan.note_stale(id);
        }
    }
}
