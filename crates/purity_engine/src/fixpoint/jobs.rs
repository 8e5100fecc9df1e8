//! Every job that has been asked for, with its latest solution.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use purity_ir::Body;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::budget::{self, Level, Limits, Precision};
use crate::code::Code;
use crate::job::{Job, JobId, Solution, Task};
use crate::node::{digest, next_id};

pub struct State {
    pub job: Job,
    /// Loaded before the job is first solved.
    pub code: Option<Arc<Code>>,
    pub solution: Option<Box<Solution>>,
    /// What the latest solution calls, with lines.
    pub calls: Vec<(JobId, u32)>,
    /// All that it has ever waited for, sorted.
    pub dependencies: Vec<JobId>,
    pub dependents: Vec<JobId>,
    pub is_stale: bool,
    /// Stale but abandoned, so that it can wait until all else has settled.
    pub is_behind: bool,
    /// It has, or calls something that has, an effect that settles its callers' verdicts.
    pub is_condemned: bool,
    /// Of its summary, at the present coarseness.
    changes: u16,
    /// The rounds in which it was last solved, and in which its summary last changed.
    pub solved_in: u32,
    pub changed_in: u32,
}

impl State {
    pub fn is_abandoned(&self) -> bool {
        self.solution.as_ref().is_some_and(|solution| solution.precision.level == Level::Abandoned)
    }

    pub fn next_precision(&self) -> Precision {
        let Some(Solution { precision, .. }) = self.solution.as_deref() else { return Precision::finest(self.job) };
        if self.is_condemned && self.changes > budget::CONDEMNED_CHANGES {
            precision.abandoned()
        } else if self.changes > Limits::new(self.job, precision.level).changes {
            precision.coarser(self.job)
        } else {
            *precision
        }
    }

    /// Takes a new solution, and says whether callers will see a difference.
    pub fn update(&mut self, solution: Box<Solution>, round: u32) -> bool {
        let (digest, level) =
            self.solution.as_ref().map_or((0, Level::Fine), |old| (old.summary.digest, old.precision.level));
        let has_changed = digest != solution.summary.digest;
        self.changes =
            if level == solution.precision.level { self.changes.saturating_add(has_changed.into()) } else { 0 };
        self.solution = Some(solution);
        self.solved_in = round;
        if has_changed {
            self.changed_in = round;
        }
        has_changed
    }
}

pub struct Jobs {
    states: Vec<State>,
    /// By digest.
    ids: FxHashMap<u64, JobId>,
}

impl Jobs {
    /// With room for what so many functions usually lead to. Growing later would hold up every thread.
    pub fn for_functions(functions: usize) -> Self {
        let ids = FxHashMap::with_capacity_and_hasher(2 * functions, FxBuildHasher);
        Self { states: Vec::with_capacity(4 * functions), ids }
    }

    pub fn len(&self) -> JobId {
        next_id(&self.states)
    }

    pub fn find(&self, job: Job) -> Option<JobId> {
        self.ids.get(&digest(job)).copied()
    }

    /// A job that is new starts stale.
    pub fn request(&mut self, job: Job) -> JobId {
        *self.ids.entry(digest(job)).or_insert_with(|| {
            self.states.push(State {
                job,
                code: None,
                solution: None,
                calls: Vec::new(),
                dependencies: Vec::new(),
                dependents: Vec::new(),
                is_stale: true,
                is_behind: false,
                is_condemned: false,
                changes: 0,
                solved_in: 0,
                changed_in: 0,
            });
            next_id(&self.states) - 1
        })
    }

    /// Says whether the edge is new.
    pub fn depend(&mut self, dependent: JobId, dependency: JobId) -> bool {
        let Err(place) = self[dependent].dependencies.binary_search(&dependency) else { return false };
        self[dependent].dependencies.insert(place, dependency);
        self[dependency].dependents.push(dependent);
        if self[dependency].is_condemned {
            self.condemn(dependent);
        }
        true
    }

    /// Condemns a job and all that depend on it. An initialiser is charged to nobody.
    pub fn condemn(&mut self, id: JobId) {
        let mut unvisited = Vec::new();
        let mut next = Some(id);
        while let Some(id) = next {
            let state = &mut self[id];
            if !matches!(state.job.task, Task::Initialise(_)) && !std::mem::replace(&mut state.is_condemned, true) {
                unvisited.extend(&state.dependents);
            }
            next = unvisited.pop();
        }
    }

    /// For a [`Task::Close`] that was outlined, the job that summarises the same function.
    pub fn open_self_of_outline(&self, id: JobId) -> Option<JobId> {
        match self[id].job {
            job @ Job { task: Task::Close(function), .. } if self.solution(id).precision.is_outline => {
                self.find(Job { task: Task::Summarise(function), ..job })
            }
            _ => None,
        }
    }

    pub fn code(&self, id: JobId) -> &Code {
        self[id].code.as_ref().expect("a job is explored before all else")
    }

    pub fn body(&self, id: JobId) -> &Body {
        &self.code(id).body
    }

    pub fn latest(&self, id: JobId) -> Option<&Solution> {
        self[id].solution.as_deref()
    }

    /// For a job that has been solved, as all have once the fixpoint is reached.
    pub fn solution(&self, id: JobId) -> &Solution {
        self.latest(id).expect("the job has been solved")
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
