//! Every job that has been asked for, with its latest solution.

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Level, Limits, Precision};
use crate::job::{Job, JobId, Solution};
use crate::node::next_id;

pub struct State {
    pub job: Job,
    pub solution: Option<Box<Solution>>,
    /// What the latest solution calls, with lines.
    pub calls: Vec<(JobId, u32)>,
    /// All that it has ever waited for.
    pub dependencies: Vec<JobId>,
    pub dependents: Vec<JobId>,
    pub is_stale: bool,
    /// Of its summary, at the present coarseness.
    pub changes: u16,
}

impl State {
    /// An abandoned join is not: it goes on as a sketch.
    pub fn is_abandoned(&self) -> bool {
        !self.job.can_be_sketched()
            && self.solution.as_ref().is_some_and(|solution| solution.precision.level == Level::Abandoned)
    }

    pub fn next_precision(&self) -> Precision {
        match &self.solution {
            None => Precision::FINE,
            Some(solution) if self.changes > Limits::new(self.job, solution.precision.level, 0).changes => {
                solution.precision.coarser(self.job)
            }
            Some(solution) => solution.precision,
        }
    }

    /// Takes a new solution, and says whether callers will see a difference.
    pub fn update(&mut self, solution: Box<Solution>) -> bool {
        let (digest, level) =
            self.solution.as_ref().map_or((0, Level::Fine), |old| (old.summary.digest, old.precision.level));
        let has_changed = digest != solution.summary.digest;
        self.changes =
            if level == solution.precision.level { self.changes.saturating_add(has_changed.into()) } else { 0 };
        self.solution = Some(solution);
        has_changed
    }
}

#[derive(Default)]
pub struct Jobs {
    states: Vec<State>,
    ids: FxHashMap<Job, JobId>,
    edges: FxHashSet<(JobId, JobId)>,
}

impl Jobs {
    pub fn len(&self) -> JobId {
        next_id(&self.states)
    }

    pub fn find(&self, job: Job) -> Option<JobId> {
        self.ids.get(&job).copied()
    }

    /// A job that is new starts stale.
    pub fn request(&mut self, job: Job) -> JobId {
        *self.ids.entry(job).or_insert_with(|| {
            let (calls, dependencies, dependents) = Default::default();
            self.states.push(State {
                job,
                solution: None,
                calls,
                dependencies,
                dependents,
                is_stale: true,
                changes: 0,
            });
            next_id(&self.states) - 1
        })
    }

    pub fn depend(&mut self, dependent: JobId, dependency: JobId) {
        if self.edges.insert((dependent, dependency)) {
            self[dependent].dependencies.push(dependency);
            self[dependency].dependents.push(dependent);
        }
    }

    pub fn latest(&self, job: Job) -> Option<(JobId, &Solution)> {
        let id = self.find(job)?;
        Some((id, self[id].solution.as_ref()?))
    }

    pub fn is_abandoned(&self, job: Job) -> bool {
        self.find(job).is_some_and(|id| self[id].is_abandoned())
    }

    /// For use once the fixpoint is reached.
    pub fn solution(&self, id: JobId) -> &Solution {
        self[id].solution.as_ref().expect("the fixpoint solves every job")
    }
}

impl Index<JobId> for Jobs {
    type Output = State;

    fn index(&self, id: JobId) -> &State {
        &self.states[id as usize]
    }
}

impl IndexMut<JobId> for Jobs {
    fn index_mut(&mut self, id: JobId) -> &mut State {
        &mut self.states[id as usize]
    }
}
