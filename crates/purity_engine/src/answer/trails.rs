//! The shortest way from each job to each effect, and the assumptions that it inherits.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroU32;
use std::sync::Arc;

use purity_ir::{BodyKind, Memo, Name};

use crate::domain::effects::Effects;
use crate::domain::node::next_id;
use crate::schedule::Jobs;
use crate::schedule::{JobId, Leaf};

/// The first step from a job towards an effect.
#[derive(Clone, Copy)]
pub struct Hop {
    pub line: u32,
    /// None where the job has the effect itself.
    pub callee: Option<JobId>,
    /// How many links the chain from here shows.
    pub links: u32,
    /// The job at the end, and which of its leaves.
    pub end: (JobId, u32),
    /// What the last link calls: the outermost model after it, or else the job at the end.
    pub origin: JobId,
}

/// The start of each job's shortest way to an effect. Most jobs have none.
pub struct Hops {
    /// By job.
    places: Vec<Option<NonZeroU32>>,
    hops: Vec<Hop>,
}

impl Hops {
    pub fn get(&self, job: JobId) -> Option<Hop> {
        self.places[job as usize].map(|place| self.hops[place.get() as usize - 1])
    }

    fn set(&mut self, job: JobId, hop: Hop) {
        self.hops.push(hop);
        self.places[job as usize] = NonZeroU32::new(next_id(&self.hops));
    }
}

pub struct Trails {
    /// By job: who calls it, and on which line.
    callers: Vec<Vec<(JobId, u32)>>,
    kinds: Vec<BodyKind>,
    assumes: Vec<Vec<Name>>,
    hops: Memo<Effects, Arc<Hops>>,
}

impl Trails {
    pub fn new(jobs: &Jobs) -> Self {
        let mut callers = vec![Vec::new(); jobs.len() as usize];
        for caller in (0..jobs.len()).filter(|&job| !jobs[job].job.is_for_values()) {
            for &(callee, line) in &jobs.solution(caller).calls {
                callers[callee as usize].push((caller, line));
            }
        }
        let assumes = spread_assumptions(jobs, &callers);
        let kinds = (0..jobs.len()).map(|job| jobs.body(job).kind).collect();
        Self { callers, kinds, assumes, hops: Memo::default() }
    }

    pub fn assumes(&self, job: JobId) -> &[Name] {
        &self.assumes[job as usize]
    }

    /// The ways to any of `wanted`.
    pub fn hops(&self, jobs: &Jobs, wanted: Effects) -> Arc<Hops> {
        self.hops.get(wanted, || Arc::new(self.search(jobs, wanted)))
    }

    /// Breadth first from the leaves. Bodies that a chain does not show cost nothing.
    fn search(&self, jobs: &Jobs, wanted: Effects) -> Hops {
        let mut hops = Hops { places: vec![None; self.kinds.len()], hops: Vec::with_capacity(self.kinds.len()) };
        let mut queue = VecDeque::new();
        let mut offer = |queue: &mut VecDeque<_>, job: JobId, hop: Hop| {
            if hops.get(job).is_none_or(|known| hop.links < known.links) {
                hops.set(job, hop);
                if self.kinds[job as usize] == BodyKind::Source {
                    queue.push_back((job, hop));
                } else {
                    queue.push_front((job, hop));
                }
            }
        };
        for job in (0..jobs.len()).filter(|&job| jobs[job].effects.meets(wanted) && !jobs[job].job.is_for_values()) {
            let leaves = (0..).zip(&jobs.solution(job).leaves).filter(|(_, leaf)| leaf.effects.meets(wanted));
            if let Some((index, leaf)) = leaves.min_by_key(|(_, leaf)| leaf.line) {
                offer(&mut queue, job, self.hop_at(job, index, leaf));
            }
        }
        while let Some((callee, hop)) = queue.pop_front() {
            for &(caller, line) in &self.callers[callee as usize] {
                offer(&mut queue, caller, self.hop_to(hop, caller, callee, line));
            }
        }
        hops
    }

    pub fn hop_at(&self, job: JobId, index: u32, leaf: &Leaf) -> Hop {
        let links = u32::from(self.kinds[job as usize] == BodyKind::Source);
        Hop { line: leaf.line, callee: None, links, end: (job, index), origin: job }
    }

    /// The hop that `caller` makes to reach `next`, which is `callee`'s.
    pub fn hop_to(&self, next: Hop, caller: JobId, callee: JobId, line: u32) -> Hop {
        let kind = self.kinds[caller as usize];
        let origin = if kind == BodyKind::Model && next.links == 0 { caller } else { next.origin };
        Hop {
            line,
            callee: Some(callee),
            links: next.links + u32::from(kind == BodyKind::Source),
            end: next.end,
            origin,
        }
    }
}

fn spread_assumptions(jobs: &Jobs, callers: &[Vec<(JobId, u32)>]) -> Vec<Vec<Name>> {
    let mut makers = BTreeMap::<Name, Vec<JobId>>::new();
    for job in 0..jobs.len() {
        for &sentence in &jobs.solution(job).assumes {
            makers.entry(sentence).or_default().push(job);
        }
    }
    let mut assumes = vec![Vec::new(); callers.len()];
    for (sentence, mut unvisited) in makers {
        while let Some(job) = unvisited.pop() {
            if assumes[job as usize].last() != Some(&sentence) {
                assumes[job as usize].push(sentence);
                unvisited.extend(callers[job as usize].iter().map(|&(caller, _)| caller));
            }
        }
    }
    assumes
}
