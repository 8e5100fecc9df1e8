//! Every job that has been asked for, with its latest solution.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use purity_ir::{Body, Name};
use rustc_hash::FxHashMap;

use super::{Aspect, Job, JobId, Solution};
use crate::code::Code;
use crate::domain::effects::Effects;
use crate::domain::node::{digest, next_id};
use crate::state::InitialHeap;

pub struct Record {
    pub job: Job,
    /// Loaded before the job is first solved.
    pub code: Option<Arc<Code>>,
    pub solution: Option<Box<Solution>>,
    /// Its own and its callees'. They are all there once it has settled.
    pub effects: Effects,
    /// To its summary, at its present level.
    pub changes: usize,
    /// The leader of the jobs that it is solved together with, or `None` once it has settled.
    pub(super) group: Option<JobId>,
}

#[derive(Default)]
pub struct Jobs {
    records: Vec<Record>,
    /// By digest.
    ids: FxHashMap<u64, JobId>,
}

impl Jobs {
    pub fn len(&self) -> JobId {
        next_id(&self.records)
    }

    pub fn find(&self, job: Job) -> Option<JobId> {
        self.ids.get(&digest(job)).copied()
    }

    pub(super) fn request(&mut self, job: Job) -> JobId {
        *self.ids.entry(digest(job)).or_insert_with(|| {
            let id = next_id(&self.records);
            self.records.push(Record {
                job,
                code: None,
                solution: None,
                effects: Effects::default(),
                changes: 0,
                group: Some(id),
            });
            id
        })
    }

    pub fn is_settled(&self, id: JobId) -> bool {
        self[id].group.is_none()
    }

    /// A job may look only at those that have settled, and at those in its own cycle.
    pub fn visible(&self, job: Job, from: JobId) -> Option<JobId> {
        self.find(job).filter(|&id| self.is_settled(id) || self[id].group == self[from].group)
    }

    /// Takes a new solution, and says whether callers will see a difference.
    pub(super) fn update(&mut self, id: JobId, solution: Box<Solution>) -> bool {
        let effects = self.effects_of(&solution, |_| true);
        let record = &mut self[id];
        let old = record.solution.as_deref();
        let has_changed = old.map_or((0, 0, false), Solution::digest) != solution.digest();
        let is_same_level = old.is_some_and(|old| old.precision.level == solution.precision.level);
        record.changes = if is_same_level { record.changes + usize::from(has_changed) } else { 0 };
        let turns_impure = record.job.stops_early()
            && record.job.aspect == Aspect::Whole
            && effects.is_impure()
            && !record.effects.is_impure();
        (record.solution, record.effects) = (Some(solution), effects);
        has_changed || turns_impure
    }

    /// A solution's own effects, and those of the callees that count.
    fn effects_of(&self, solution: &Solution, counts: impl Fn(JobId) -> bool) -> Effects {
        let own = solution.leaves.iter().map(|leaf| leaf.effects);
        let called =
            solution.calls.iter().filter(|&&(callee, _)| counts(callee)).map(|&(callee, _)| self[callee].effects);
        own.chain(called).fold(Effects::default(), |all, more| all | more)
    }

    /// Gives each member of a cycle the effects of all that it calls. It starts afresh, so that each has a chain.
    pub(super) fn spread_effects(&mut self, members: &[JobId]) {
        let mut callers = FxHashMap::<JobId, Vec<JobId>>::default();
        for &member in members {
            self[member].effects = self.effects_of(self.solution(member), |callee| self.is_settled(callee));
            let calls = self.solution(member).calls.iter().filter(|&&(callee, _)| !self.is_settled(callee));
            calls.for_each(|&(callee, _)| callers.entry(callee).or_default().push(member));
        }
        let mut changed = members.to_vec();
        while let Some(callee) = changed.pop() {
            for &caller in callers.get(&callee).into_iter().flatten() {
                let joined = self[caller].effects | self[callee].effects;
                changed.extend((std::mem::replace(&mut self[caller].effects, joined) != joined).then_some(caller));
            }
        }
    }

    pub fn code(&self, id: JobId) -> &Code {
        self[id].code.as_ref().expect("a job is loaded before all else")
    }

    pub fn body(&self, id: JobId) -> &Body {
        &self.code(id).body
    }

    pub fn latest(&self, id: JobId) -> Option<&Solution> {
        self[id].solution.as_deref()
    }

    /// For a job that has been solved, as all have that have settled.
    pub fn solution(&self, id: JobId) -> &Solution {
        self.latest(id).expect("the job has been solved")
    }

    /// For a global whose objects a solved job has got hold of.
    pub fn heap(&self, global: Name) -> Option<&InitialHeap> {
        self.latest(self.find(Job::heap(global))?)?.heap.as_deref()
    }
}

impl Index<JobId> for Jobs {
    type Output = Record;

    fn index(&self, id: JobId) -> &Record {
        &self.records[id as usize]
    }
}

impl IndexMut<JobId> for Jobs {
    fn index_mut(&mut self, id: JobId) -> &mut Record {
        &mut self.records[id as usize]
    }
}
