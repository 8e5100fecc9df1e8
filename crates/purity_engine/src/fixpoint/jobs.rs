//! Every job that has been asked for, with its latest solution.

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{self, Level, Limits, Precision};
use crate::job::{Aspect, Job, JobId, Solution, Task};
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
    /// Stale but abandoned. It is solved again only when all else has settled, to find its last writes.
    pub is_behind: bool,
    /// It has, or calls something that has, an effect that settles its callers' verdicts.
    pub is_condemned: bool,
    /// Of its summary, at the present coarseness.
    pub changes: u16,
}

impl State {
    /// Joins and sketches never are: they go on in outline.
    pub fn is_abandoned(&self) -> bool {
        !matches!((self.job.task, self.job.aspect), (Task::Join(_) | Task::Sketch(_), Aspect::Whole))
            && self.solution.as_ref().is_some_and(|solution| solution.precision.level == Level::Abandoned)
    }

    pub fn next_precision(&self) -> Precision {
        let Some(Solution { precision, .. }) = self.solution.as_deref() else { return Precision::FINE };
        if self.is_condemned && self.changes > budget::CONDEMNED_CHANGES {
            precision.abandoned()
        } else if self.changes > Limits::new(self.job, precision.level, 0).changes {
            precision.coarser(self.job)
        } else {
            *precision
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
                is_behind: false,
                is_condemned: false,
                changes: 0,
            });
            next_id(&self.states) - 1
        })
    }

    /// Says whether the edge is new.
    pub fn depend(&mut self, dependent: JobId, dependency: JobId) -> bool {
        if !self.edges.insert((dependent, dependency)) {
            return false;
        }
        self[dependent].dependencies.push(dependency);
        self[dependency].dependents.push(dependent);
        if self[dependency].is_condemned {
            self.condemn(dependent);
        }
        true
    }

    pub fn latest(&self, job: Job) -> Option<(JobId, &Solution)> {
        let id = self.find(job)?;
        Some((id, self[id].solution.as_ref()?))
    }

    pub fn is_condemned(&self, job: Job) -> bool {
        self.find(job).is_some_and(|id| self[id].is_condemned)
    }

    /// Condemns a job and all that depend on it. An initialiser is charged to nobody.
    pub fn condemn(&mut self, id: JobId) {
        let mut unvisited = vec![id];
        while let Some(id) = unvisited.pop() {
            let state = &mut self[id];
            if !matches!(state.job.task, Task::Initialise(_)) && !std::mem::replace(&mut state.is_condemned, true) {
                unvisited.extend(&state.dependents);
            }
        }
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
