//! What a solved job tells the fixpoint.

use super::Jobs;
use crate::job::{Job, JobId};
use crate::shared::{Cell, SharedHeap, Stored};

#[derive(Default)]
pub struct Needs {
    /// The jobs whose effects are this one's too, with the lines that call them.
    pub calls: Vec<(JobId, u32)>,
    /// Likewise, but nobody has asked for these jobs yet.
    pub missing: Vec<(Job, u32)>,
    /// Further jobs to wait for: the initialisers of the heaps that it looked at.
    pub dependencies: Vec<JobId>,
    pub reads: Vec<Cell>,
    pub stores: Vec<Stored>,
}

impl Needs {
    /// Notes a call, and gives its job unless that is missing.
    pub fn call(&mut self, jobs: &Jobs, job: Job, line: u32) -> Option<JobId> {
        let id = jobs.find(job);
        match id {
            Some(id) => self.calls.push((id, line)),
            None => self.missing.push((job, line)),
        }
        id
    }

    /// Leaves only news, and makes `dependencies` take in the calls. This part can run in parallel.
    pub fn sift(&mut self, id: JobId, jobs: &Jobs, shared: &SharedHeap) {
        self.calls.sort_unstable();
        self.calls.dedup();
        self.calls.shrink_to_fit();
        let is_new = |dependency: &JobId| jobs[id].dependencies.binary_search(dependency).is_err();
        self.dependencies.retain(is_new);
        self.dependencies.extend(self.calls.iter().map(|&(callee, _)| callee).filter(is_new));
        self.reads.retain(|&cell| !shared.is_watched(cell, id));
        self.stores.retain(|stored| shared.is_news(stored));
    }
}
