//! The order of work: callees before callers, and cycles until they settle.
//!
//! Dependencies turn up as jobs are solved. A job that gains one waits for it; when all are waiting,
//! those that wait for each other are merged into one group.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::Jobs;
use crate::job::JobId;
use crate::node::next_id;
use crate::order;

/// The most members of one cycle to solve side by side. More would see staler summaries.
const BATCH: usize = 256;

/// Named by its leader, which is one of its members.
#[derive(Default)]
struct Group {
    members: SmallVec<[JobId; 1]>,
    /// Positions in `members`.
    stale: BTreeSet<u32>,
    cursor: u32,
    /// Members of other groups, one for each edge. `waits_for` counts those not yet settled.
    awaited: SmallVec<[JobId; 4]>,
    waits_for: u32,
    waiters: SmallVec<[JobId; 4]>,
    is_running: bool,
}

#[derive(Clone, Copy)]
struct Place {
    leader: JobId,
    position: u32,
}

#[derive(Default)]
pub struct Plan {
    /// By job. None once it has settled.
    places: Vec<Option<Place>>,
    groups: Vec<Group>,
    running: Vec<JobId>,
    /// Jobs that have begun to wait since cycles were last looked for.
    suspects: Vec<JobId>,
}

impl Plan {
    pub fn new(jobs: &Jobs) -> Self {
        Self { groups: Vec::with_capacity(2 * jobs.len() as usize), ..Self::default() }
    }

    /// Takes in stale jobs, and all that they could make stale.
    pub fn add(&mut self, jobs: &Jobs, stale: impl IntoIterator<Item = JobId>) {
        self.places.resize(jobs.len() as usize, None);
        self.groups.resize_with(jobs.len() as usize, Group::default);
        let mut unvisited: Vec<_> = stale.into_iter().collect();
        let mut added = Vec::new();
        while let Some(id) = unvisited.pop() {
            if self.places[id as usize].is_none() {
                self.places[id as usize] = Some(Place { leader: id, position: 0 });
                let stale = jobs[id].is_stale.then_some(0).into_iter().collect();
                self.groups[id as usize] = Group { members: [id].into(), stale, ..Group::default() };
                added.push(id);
                unvisited.extend(&jobs[id].dependents);
            }
        }
        for &id in &added {
            jobs[id].dependencies.iter().for_each(|&dependency| self.wait(id, dependency));
            self.start_if_free(id);
        }
    }

    fn leader(&self, id: JobId) -> Option<JobId> {
        self.places[id as usize].map(|place| place.leader)
    }

    /// Holds back a job's group until the dependency has settled.
    pub fn wait(&mut self, id: JobId, dependency: JobId) {
        if let (Some(own), Some(other)) = (self.leader(id), self.leader(dependency))
            && own != other
        {
            self.groups[own as usize].awaited.push(dependency);
            self.groups[own as usize].waits_for += 1;
            self.groups[other as usize].waiters.push(id);
            self.suspects.push(id);
        }
    }

    fn start_if_free(&mut self, leader: JobId) {
        let group = &mut self.groups[leader as usize];
        if group.waits_for == 0 && !std::mem::replace(&mut group.is_running, true) {
            self.running.push(leader);
        }
    }

    /// A job that has settled is left for the next [`Self::add`].
    pub fn note_stale(&mut self, id: JobId) {
        if let Some(Place { leader, position }) = self.places[id as usize] {
            self.groups[leader as usize].stale.insert(position);
        }
    }

    /// The jobs to solve next, side by side. There are none when all have settled.
    pub fn next_round(&mut self) -> Vec<JobId> {
        let (mut round, mut busy) = (Vec::new(), Vec::new());
        loop {
            while let Some(leader) = self.running.pop() {
                let group = &mut self.groups[leader as usize];
                group.is_running = group.take_batch(&mut round);
                if group.is_running {
                    busy.push(leader);
                } else if group.waits_for == 0 {
                    self.settle(leader);
                }
            }
            if !round.is_empty() || self.suspects.is_empty() {
                self.running = busy;
                return round;
            }
            self.merge_cycles();
        }
    }

    fn settle(&mut self, leader: JobId) {
        let Group { members, waiters, .. } = std::mem::take(&mut self.groups[leader as usize]);
        members.into_iter().for_each(|member| self.places[member as usize] = None);
        for waiter in waiters {
            if let Some(other) = self.leader(waiter) {
                self.groups[other as usize].waits_for -= 1;
                self.start_if_free(other);
            }
        }
    }

    fn merge_cycles(&mut self) {
        let suspects = std::mem::take(&mut self.suspects);
        let awaited = |leader: JobId| self.groups[leader as usize].awaited.iter().filter_map(|&id| self.leader(id));
        for cycle in order::cycles(suspects.iter().filter_map(|&id| self.leader(id)), awaited) {
            self.merge(&cycle);
        }
    }

    fn merge(&mut self, leaders: &[JobId]) {
        let size = |leader: &&JobId| self.groups[**leader as usize].members.len();
        let leader = *leaders.iter().min_by_key(|leader| std::cmp::Reverse(size(leader))).expect("a cycle has members");
        let mut whole = std::mem::take(&mut self.groups[leader as usize]);
        for &other in leaders.iter().filter(|&&other| other != leader) {
            let Group { members, stale, awaited, waiters, .. } = std::mem::take(&mut self.groups[other as usize]);
            let offset = next_id(&whole.members);
            for (position, &member) in (offset..).zip(&members) {
                self.places[member as usize] = Some(Place { leader, position });
            }
            whole.stale.extend(stale.into_iter().map(|position| position + offset));
            whole.members.extend(members);
            whole.awaited.extend(awaited);
            whole.waiters.extend(waiters);
        }
        let is_outside = |id: &mut JobId| self.leader(*id).is_some_and(|other| other != leader);
        whole.awaited.retain(is_outside);
        whole.waiters.retain(is_outside);
        whole.waits_for = next_id(&whole.awaited);
        self.groups[leader as usize] = whole;
        self.start_if_free(leader);
    }
}

impl Group {
    /// Adds the next stale members to `round`, and says whether there were any. A group that has
    /// begun to wait finishes its sweep, which finds all that it will wait for, but starts no other.
    fn take_batch(&mut self, round: &mut Vec<JobId>) -> bool {
        if self.waits_for == 0 && self.stale.range(self.cursor..).next().is_none() {
            self.cursor = 0;
        }
        let before = round.len();
        for position in self.stale.extract_if(self.cursor.., |_| true).take((self.members.len() / 4).clamp(2, BATCH)) {
            round.push(self.members[position as usize]);
            self.cursor = position + 1;
        }
        round.len() > before
    }
}
