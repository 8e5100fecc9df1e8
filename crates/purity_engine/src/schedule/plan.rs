//! The order of work: callees before callers, and cycles until they settle.
//!
//! Dependencies turn up as jobs are attempted. A job that gains one waits for it. When all are waiting, those that wait
//! for each other are merged into one group. A group works in batches, whose solutions all count from the same moment.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{JobId, Jobs, Solution, cycles};
use crate::domain::node::{digest, next_id};

/// The most members of one cycle to solve side by side. More would see staler summaries.
const BATCH: usize = 256;

type List = SmallVec<[JobId; 2]>;

/// What is kept for a job until it settles.
#[derive(Default)]
struct Member {
    dependencies: List,
    dependents: List,
    is_stale: bool,
    /// Its place in its group's `turns`.
    turn: Option<u32>,
    /// Its solution, while the rest of its batch is not done.
    held: Option<Box<Solution>>,
}

/// Named by its leader, which is one of its members.
#[derive(Default)]
struct Group {
    /// The members that have been put in order, and the rest.
    turns: List,
    newcomers: List,
    stale: BTreeSet<u32>,
    cursor: u32,
    batch: List,
    /// Members of other groups, one for each edge. `waits_for` counts those not yet settled.
    awaited: List,
    waits_for: u32,
    waiters: List,
}

#[derive(Default)]
pub struct Plan {
    members: Vec<Member>,
    groups: Vec<Option<Box<Group>>>,
    /// Groups that may be able to go on.
    ready: Vec<JobId>,
    /// Jobs that have begun to wait since cycles were last looked for.
    suspects: Vec<JobId>,
    edges: FxHashSet<(JobId, JobId)>,
}

impl Plan {
    pub fn len(&self) -> JobId {
        next_id(&self.members)
    }

    pub fn add(&mut self, id: JobId) {
        self.members.push(Member { is_stale: true, ..Member::default() });
        self.groups.push(Some(Box::new(Group { newcomers: List::from_slice(&[id]), ..Group::default() })));
        self.ready.push(id);
    }

    fn group(&mut self, leader: JobId) -> &mut Group {
        self.groups[leader as usize].as_mut().expect("a leader has a group")
    }

    pub fn depend(&mut self, jobs: &Jobs, id: JobId, needed: JobId) {
        let (Some(own), Some(other)) = (jobs[id].group, jobs[needed].group) else { return };
        if !self.edges.insert((id, needed)) {
            return;
        }
        self.members[id as usize].dependencies.push(needed);
        self.members[needed as usize].dependents.push(id);
        if own != other {
            self.group(own).awaited.push(needed);
            self.group(own).waits_for += 1;
            self.group(other).waiters.push(id);
            self.suspects.push(id);
        }
    }

    pub fn hold(&mut self, id: JobId, solution: Box<Solution>) {
        self.members[id as usize].held = Some(solution);
    }

    /// The jobs to attempt next, side by side. There are none when all have settled.
    pub fn next_round(&mut self, jobs: &mut Jobs) -> Vec<JobId> {
        let (mut round, mut busy) = (Vec::new(), FxHashSet::default());
        let mut still_ready = Vec::new();
        loop {
            while let Some(leader) = self.ready.pop() {
                if self.groups[leader as usize].as_ref().is_none_or(|group| group.waits_for > 0)
                    || busy.contains(&leader)
                {
                    continue;
                }
                let before = round.len();
                self.advance(jobs, leader, &mut round);
                if round.len() > before {
                    busy.insert(leader);
                    still_ready.push(leader);
                } else {
                    self.settle(jobs, leader);
                }
            }
            if !round.is_empty() || self.suspects.is_empty() {
                self.ready = still_ready;
                return round;
            }
            self.merge_cycles(jobs);
        }
    }

    /// Adds to `round` what is left of a group's batch, or else its next batch.
    fn advance(&mut self, jobs: &mut Jobs, leader: JobId, round: &mut Vec<JobId>) {
        let mut group = self.groups[leader as usize].take().expect("a leader has a group");
        if group.batch.iter().all(|&id| self.members[id as usize].held.is_some()) {
            self.commit(jobs, leader, &mut group);
            self.order_newcomers(jobs, &mut group);
            if group.stale.range(group.cursor..).next().is_none() {
                group.cursor = 0;
            }
            for turn in group.stale.extract_if(group.cursor.., |_| true).take((group.turns.len() / 4).clamp(2, BATCH)) {
                let id = group.turns[turn as usize];
                self.members[id as usize].is_stale = false;
                group.batch.push(id);
                group.cursor = turn + 1;
            }
        }
        round.extend(group.batch.iter().filter(|&&id| self.members[id as usize].held.is_none()));
        self.groups[leader as usize] = Some(group);
    }

    fn commit(&mut self, jobs: &mut Jobs, leader: JobId, group: &mut Group) {
        let mut batch = std::mem::take(&mut group.batch);
        // Effects spread a little as the solutions are taken, so their order must not depend on how groups met.
        batch.sort_by_cached_key(|&id| digest(jobs[id].job));
        batch.retain(|&mut id| jobs.update(id, self.members[id as usize].held.take().expect("the batch is done")));
        for changed in batch {
            for index in 0..self.members[changed as usize].dependents.len() {
                let id = self.members[changed as usize].dependents[index];
                if jobs[id].group == Some(leader) && jobs.latest(id).is_none_or(|last| !last.summary.is_top) {
                    let member = &mut self.members[id as usize];
                    member.is_stale = true;
                    group.stale.extend(member.turn);
                }
            }
        }
    }

    /// Gives them their turns, each after what it depends on as far as a cycle allows.
    fn order_newcomers(&mut self, jobs: &Jobs, group: &mut Group) {
        let by_name = |mut ids: List| {
            ids.sort_by_cached_key(|&id| digest(jobs[id].job));
            ids.into_iter().map(|id| (id, false))
        };
        let mut unvisited: FxHashSet<_> = group.newcomers.iter().copied().collect();
        let mut stack: Vec<_> = by_name(std::mem::take(&mut group.newcomers)).collect();
        while let Some((id, is_finished)) = stack.pop() {
            let member = &mut self.members[id as usize];
            if is_finished {
                member.turn = Some(next_id(&group.turns));
                group.stale.extend(member.turn.filter(|_| member.is_stale));
                group.turns.push(id);
            } else if unvisited.remove(&id) {
                stack.push((id, true));
                stack
                    .extend(by_name(member.dependencies.iter().copied().filter(|it| unvisited.contains(it)).collect()));
            }
        }
    }

    fn settle(&mut self, jobs: &mut Jobs, leader: JobId) {
        let Group { turns, waiters, .. } = *self.groups[leader as usize].take().expect("a leader has a group");
        jobs.spread_effects(&turns);
        for id in turns {
            jobs[id].group = None;
            for needed in std::mem::take(&mut self.members[id as usize]).dependencies {
                self.edges.remove(&(id, needed));
            }
        }
        for other in waiters.into_iter().filter_map(|waiter| jobs[waiter].group) {
            self.group(other).waits_for -= 1;
            self.ready.push(other);
        }
    }

    fn merge_cycles(&mut self, jobs: &mut Jobs) {
        let suspects = std::mem::take(&mut self.suspects);
        let awaited = |leader: JobId| {
            self.groups[leader as usize].iter().flat_map(|group| &group.awaited).filter_map(|&id| jobs[id].group)
        };
        for cycle in cycles::cycles(suspects.iter().filter_map(|&id| jobs[id].group), awaited) {
            self.merge(jobs, &cycle);
        }
    }

    fn merge(&mut self, jobs: &mut Jobs, leaders: &[JobId]) {
        let mut parts: Vec<_> = leaders.iter().filter_map(|&id| Some((id, self.groups[id as usize].take()?))).collect();
        for (_, lone) in parts.iter_mut().filter(|(_, group)| group.turns.len() == 1 && group.newcomers.is_empty()) {
            // Whether a job had begun on its own says nothing about the cycle.
            let id = lone.turns.remove(0);
            (self.members[id as usize].turn, self.members[id as usize].is_stale) = (None, true);
            (lone.newcomers, lone.batch, lone.stale, lone.cursor) =
                (List::from_slice(&[id]), List::new(), BTreeSet::new(), 0);
        }
        // The part that has got furthest keeps its order.
        parts.sort_by_key(|(_, group)| {
            (group.turns.len(), group.turns.first().map(|&id| digest(jobs[id].job)), group.newcomers.len())
        });
        let (leader, mut whole) = parts.pop().expect("a cycle has members");
        for (_, part) in parts {
            for id in part.turns.into_iter().chain(part.newcomers) {
                (jobs[id].group, self.members[id as usize].turn) = (Some(leader), None);
                whole.newcomers.push(id);
            }
            whole.batch.extend(part.batch);
            whole.awaited.extend(part.awaited);
            whole.waiters.extend(part.waiters);
        }
        let is_outside = |id: &mut JobId| jobs[*id].group.is_some_and(|other| other != leader);
        whole.awaited.retain(is_outside);
        whole.waiters.retain(is_outside);
        whole.waits_for = next_id(&whole.awaited);
        self.groups[leader as usize] = Some(whole);
        self.ready.push(leader);
    }
}
