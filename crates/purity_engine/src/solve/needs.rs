//! The jobs that a solver turns out to need.
//!
//! It puts off each until it has nothing else to do, even one that has settled. So it takes the same steps, and comes
//! to the same end, whichever jobs happened to be solved before.

use rustc_hash::FxHashSet;

use super::calls::Call;
use super::heap::View;
use super::{Halt, Solver};
use crate::domain::node::{NodeId, digest};
use crate::schedule::{Job, JobId};
use crate::state::Cell;

/// What is to be done with a job.
pub enum Errand {
    Call(Call),
    Show(NodeId, Cell, View),
    Nothing,
}

#[derive(Default)]
pub struct Needs {
    put_off: Vec<(Job, Errand)>,
    /// By digest.
    met: FxHashSet<u64>,
    /// The jobs whose effects are this one's too, with the lines that call them.
    pub calls: Vec<(JobId, u32)>,
    /// The members of its cycle that it has looked at.
    pub unsettled: Vec<JobId>,
    pub is_provisional: bool,
}

impl Solver<'_> {
    /// Gives the job if it may be looked at now. Otherwise the errand is run later.
    pub(super) fn need(&mut self, job: Job, errand: impl FnOnce() -> Errand) -> Option<JobId> {
        if self.needs.met.contains(&digest(job)) {
            return self.look_at(job);
        }
        self.needs.put_off.push((job, errand()));
        None
    }

    /// For a job that the schedule has waited for.
    pub(super) fn look_at(&mut self, job: Job) -> Option<JobId> {
        let id = self.world.jobs.visible(job, self.id)?;
        self.needs.unsettled.extend((!self.world.jobs.is_settled(id)).then_some(id));
        Some(id)
    }

    /// Says whether there were any.
    pub(super) fn meet_needs(&mut self) -> bool {
        let put_off = std::mem::take(&mut self.needs.put_off);
        let new = put_off.iter().map(|&(job, _)| job).filter(|&job| self.needs.met.insert(digest(job)));
        let missing: Vec<_> = new.filter(|&job| self.world.jobs.visible(job, self.id).is_none()).collect();
        if !missing.is_empty() {
            (self.halt, self.needs.put_off) = (Some(Halt::Needs(missing)), put_off);
            return true;
        }
        let any = !put_off.is_empty();
        for (job, errand) in put_off {
            match errand {
                Errand::Call(call) => self.bind(&call, job),
                Errand::Show(object, cell, view) => self.show_initial(object, cell, view),
                Errand::Nothing => {}
            }
        }
        any
    }
}
