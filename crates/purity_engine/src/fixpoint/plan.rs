//! The order of one pass over the stale jobs: callees before callers, cycles until they settle.
//!
//! A resolved send adds a dependency that the plan did not know. What rests on it is then put off to
//! the next pass, rather than solved from a summary that is about to change.

use std::collections::BTreeSet;

use super::Jobs;
use crate::job::JobId;
use crate::order;

/// The most members of one cycle to solve side by side. More would see staler summaries.
const BATCH: usize = 64;

struct Component {
    members: Vec<JobId>,
    /// Positions in `members`.
    stale: BTreeSet<u32>,
    cursor: u32,
    /// Edges to components that this pass has not yet left.
    waits_for: u32,
    /// It rests on a component that is put off, so only first solves are made.
    is_blocked: bool,
    /// It will be in the next pass, so this one gives it a single sweep.
    is_put_off: bool,
    is_left: bool,
}

pub struct Plan {
    components: Vec<Component>,
    /// By job: its component, and its position there.
    places: Vec<Option<(u32, u32)>>,
    ready: Vec<u32>,
}

impl Plan {
    /// Covers the stale jobs and all that they could make stale.
    pub fn new(jobs: &Jobs, stale: &[JobId]) -> Self {
        let mut is_member = vec![false; jobs.len() as usize];
        let mut members = Vec::new();
        let mut unvisited = stale.to_vec();
        while let Some(id) = unvisited.pop() {
            if !std::mem::replace(&mut is_member[id as usize], true) {
                members.push(id);
                unvisited.extend(&jobs[id].dependents);
            }
        }
        let groups = order::components(is_member.len(), &members, |id| &jobs[id].dependencies);

        let mut plan = Self {
            components: Vec::with_capacity(groups.len()),
            places: vec![None; is_member.len()],
            ready: Vec::new(),
        };
        for (index, members) in (0..).zip(groups) {
            for (position, &id) in (0..).zip(&members) {
                plan.places[id as usize] = Some((index, position));
            }
            let dependencies = members.iter().flat_map(|&id| &jobs[id].dependencies);
            let waits_for =
                dependencies.filter(|&&id| plan.component_of(id).is_some_and(|other| other != index)).map(|_| 1).sum();
            if waits_for == 0 {
                plan.ready.push(index);
            }
            let stale =
                (0..).zip(&members).filter(|&(_, &id)| jobs[id].is_stale).map(|(position, _)| position).collect();
            plan.components.push(Component {
                members,
                stale,
                cursor: 0,
                waits_for,
                is_blocked: false,
                is_put_off: false,
                is_left: false,
            });
        }
        plan
    }

    fn component_of(&self, id: JobId) -> Option<u32> {
        self.places.get(id as usize).copied().flatten().map(|(component, _)| component)
    }

    /// The jobs to solve next, side by side. None are left when the pass is over.
    pub fn next_round(&mut self, jobs: &Jobs) -> Vec<JobId> {
        let mut round = Vec::new();
        let mut busy = Vec::new();
        while let Some(index) = self.ready.pop() {
            if self.components[index as usize].take_batch(jobs, &mut round) {
                busy.push(index)
            } else {
                self.leave(index, jobs)
            }
        }
        self.ready = busy;
        round
    }

    fn leave(&mut self, index: u32, jobs: &Jobs) {
        let component = &mut self.components[index as usize];
        component.is_left = true;
        let is_put_off = component.is_put_off;
        for id in std::mem::take(&mut component.members) {
            for &dependent in &jobs[id].dependents {
                let Some(other) = self.component_of(dependent) else { continue };
                let waiting = &mut self.components[other as usize];
                // Only a component that has started can have gained an edge since the plan was made.
                if waiting.waits_for > 0 {
                    waiting.is_blocked |= is_put_off;
                    waiting.is_put_off |= is_put_off;
                    waiting.waits_for -= 1;
                    if waiting.waits_for == 0 {
                        self.ready.push(other);
                    }
                }
            }
        }
    }

    pub fn note_stale(&mut self, id: JobId) {
        if let Some(Some((component, position))) = self.places.get(id as usize) {
            self.components[*component as usize].stale.insert(*position);
        }
    }

    /// Notes that `id` has just been solved from what `dependency` says at present.
    pub fn note_use(&mut self, id: JobId, dependency: JobId, jobs: &Jobs) {
        let (own, other) = (self.component_of(id), self.component_of(dependency));
        let is_unsettled = |other: u32| {
            let other = &self.components[other as usize];
            other.is_put_off || !other.is_left
        };
        if let Some(own) = own
            && Some(own) != other
            && (jobs[dependency].is_stale || other.is_some_and(is_unsettled))
        {
            self.components[own as usize].is_put_off = true;
        }
    }
}

impl Component {
    /// Adds the next stale members to `round`, and says whether there were any.
    fn take_batch(&mut self, jobs: &Jobs, round: &mut Vec<JobId>) -> bool {
        let (before, batch) = (round.len(), (self.members.len() / 16).clamp(1, BATCH));
        while round.len() - before < batch {
            let Some(&position) = self.stale.range(self.cursor..).next() else {
                if self.is_put_off || self.stale.is_empty() || round.len() > before {
                    break;
                }
                self.cursor = 0;
                continue;
            };
            self.stale.remove(&position);
            self.cursor = position + 1;
            // A first solve is never put off: it finds the dependencies that the next pass needs.
            let id = self.members[position as usize];
            if !self.is_blocked || jobs[id].solution.is_none() {
                round.push(id);
            }
        }
        round.len() > before
    }
}
