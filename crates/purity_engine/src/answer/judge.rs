//! Which jobs a verdict needs, and which of them holds it.

use purity_ir::{Name, Role};

use super::verdict::{conditions, effects_with_writes};
use crate::domain::node::Node;
use crate::schedule::{Goal, Heirs, Job, JobId, Schedule, Task};
use crate::{Detail, Progress};

pub struct Judged {
    pub job: JobId,
    /// The parameters on which it sends by a contract that some heir does not keep.
    pub broken_contracts: Vec<u16>,
}

pub fn judge(schedule: &mut Schedule<'_>, functions: &[Name], detail: Detail, progress: &Progress) -> Vec<Judged> {
    let jobs = solve_for(schedule, functions, Goal::Verdict, progress);
    let mut judged: Vec<_> = jobs.into_iter().map(|job| Judged { job, broken_contracts: Vec::new() }).collect();
    try_heirs(schedule, functions, &mut judged, progress);
    if detail == Detail::Classes {
        find_all_classes(schedule, functions, &mut judged, progress);
    }
    judged
}

fn solve_for(schedule: &mut Schedule<'_>, functions: &[Name], goal: Goal, progress: &Progress) -> Vec<JobId> {
    let open: Vec<_> =
        functions.iter().map(|&function| schedule.queries.job(Task::Summarise(function), goal)).collect();
    let ids = schedule.settle(open.iter().copied(), progress);
    let closed = open.iter().zip(functions).zip(ids).map(|((&job, &function), id)| {
        if needs_closing(schedule, id) { Job { task: Task::Close(function, Heirs::None), ..job } } else { job }
    });
    schedule.settle(closed.collect::<Vec<_>>(), progress)
}

/// Whether its summary leaves something for a caller to settle.
fn needs_closing(Schedule { jobs, .. }: &Schedule<'_>, id: JobId) -> bool {
    let summary = &jobs.solution(id).summary;
    let is_constructor = matches!(jobs.body(id).role, Role::Constructor { .. });
    // A summary may be too large for callers although the body itself can be judged.
    summary.is_top && !(jobs[id].job.stops_early() && jobs[id].effects.is_impure())
        || !summary.deferred.is_empty()
        || summary.writes.iter().any(|write| !matches!(summary.root(write.object), Node::Param(_) | Node::Rest(_)))
        || is_constructor && !summary.writes.is_empty()
}

/// Solves again the functions that are harmless by contract, with the heirs in the contract's place.
fn try_heirs(schedule: &mut Schedule<'_>, functions: &[Name], judged: &mut [Judged], progress: &Progress) {
    for it in judged.iter_mut().filter(|it| effects_with_writes(&schedule.jobs, it.job).is_harmless()) {
        it.broken_contracts = parameters(schedule, it.job, true);
    }
    let doubted = |judged: &[Judged], least| {
        (0..judged.len()).filter(|&at| judged[at].broken_contracts.len() >= least).collect::<Vec<_>>()
    };
    let mut holds = |trials: &[(usize, Heirs)], judged: &[Judged]| {
        let jobs: Vec<_> = trials
            .iter()
            .map(|&(at, heirs)| schedule.queries.job(Task::Close(functions[at], heirs), Goal::Verdict))
            .collect();
        let ids = schedule.settle(jobs, progress);
        let adds_nothing = |(&(at, _), id): (&(usize, Heirs), JobId)| {
            let known = parameters(schedule, judged[at].job, false);
            effects_with_writes(&schedule.jobs, id).is_harmless()
                && parameters(schedule, id, false).iter().all(|it| known.contains(it))
        };
        trials.iter().zip(ids).map(adds_nothing).collect::<Vec<_>>()
    };
    let trials: Vec<_> = doubted(judged, 1).into_iter().map(|at| (at, Heirs::All)).collect();
    for (&(at, _), _) in trials.iter().zip(holds(&trials, judged)).filter(|&(_, holds)| holds) {
        judged[at].broken_contracts.clear();
    }
    // Where several parameters may be to blame, each is tried alone.
    for at in doubted(judged, 2) {
        let trials: Vec<_> = judged[at].broken_contracts.iter().map(|&parameter| (at, Heirs::Of(parameter))).collect();
        let results = holds(&trials, judged);
        if results.contains(&false) {
            let mut results = results.into_iter();
            judged[at].broken_contracts.retain(|_| results.next() == Some(false));
        }
    }
}

/// The parameters that a closed job sends to by contract, or else those that it calls back.
fn parameters(schedule: &Schedule<'_>, job: JobId, by_contract: bool) -> Vec<u16> {
    conditions(schedule.world(), job, |_, is_by_contract| is_by_contract == by_contract)
        .iter()
        .map(|it| it.parameter)
        .collect()
}

fn find_all_classes(schedule: &mut Schedule<'_>, functions: &[Name], judged: &mut [Judged], progress: &Progress) {
    let has_stopped = |it: &Judged| {
        let record = &schedule.jobs[it.job];
        record.job.stops_early() && record.effects.is_impure() && !record.effects.is_complete()
    };
    let (stopped, functions): (Vec<_>, Vec<Name>) =
        judged.iter_mut().zip(functions).filter(|(it, _)| has_stopped(it)).unzip();
    for (it, job) in stopped.into_iter().zip(solve_for(schedule, &functions, Goal::Classes, progress)) {
        if schedule.jobs[job].effects.is_impure() {
            it.job = job;
        }
    }
}
