//! Sends with a great many targets.
//!
//! Joining the summaries of every `Iterator.next` in a library, with all that they defer, costs more
//! than the rest of the analysis. A sketch takes each target as closed, and keeps only which
//! parameters it writes, links, returns and calls back.

use purity_ir::Target;

use super::{Attempt, World};
use crate::domain::budget::{Level, Precision};
use crate::domain::effects::Effects;
use crate::domain::summary::Summary;
use crate::domain::widen::{Part, widen};
use crate::queries::Route;
use crate::schedule::{Aspect, Heirs, Job, JobId, Join, Leaf, Origin, Solution, Task};

pub fn of_targets(world: World<'_>, id: JobId, route: &'static Route) -> Attempt {
    let World { queries, jobs, .. } = world;
    let job = jobs[id].job;
    let summary = |callee| jobs.latest(callee).map(|latest| &latest.summary);
    let is_top = |callee: &JobId| summary(*callee).is_some_and(|it| it.is_top);
    let open =
        |target: &Target| jobs.visible(job.callee(Task::Summarise(target.function)), id).expect("it was waited for");
    let mut calls: Vec<_> = route.targets.iter().map(open).collect();
    let (mut sources, mut missing) = (calls.clone(), Vec::new());
    if !calls.iter().any(is_top) {
        for (source, target) in sources.iter_mut().zip(&route.targets) {
            if summary(*source).is_some_and(|open| !open.deferred.is_empty()) {
                let closed = job.callee(Task::Close(target.function, Heirs::None));
                jobs.visible(closed, id).map_or_else(|| missing.push(closed), |found| *source = found);
                calls.push(*source);
            }
        }
    }
    if !missing.is_empty() {
        return Attempt::Needs(missing, None);
    }
    let part = |(&source, target): (&JobId, &Target)| {
        Some(Part { summary: summary(source)?, first_parameter: u16::from(!target.takes_receiver), job: Some(source) })
    };
    let parts: Vec<_> = sources.iter().zip(&route.targets).filter_map(part).chain(summary(id).map(Part::of)).collect();
    let can_be_flat =
        !calls.iter().any(is_top) && jobs[id].changes <= queries.budget.limits(job, Level::Flat, 0).changes;
    let flat = can_be_flat.then(|| widen(parts.iter().copied(), Level::Flat, queries));
    let fitting = flat.filter(|flat| flat.size() <= queries.budget.sketch_facts());
    let leaf = fitting.is_none().then_some(Leaf { effects: Effects::CUT_SHORT, line: 0, origin: Origin::OverBudget });
    solved(world, job, fitting.unwrap_or_else(|| widen(parts, Level::Top, queries)), leaf, calls)
}

pub fn can_replace(job: Job) -> bool {
    job.aspect == Aspect::Whole
}

/// Whether a join is not worth another try.
pub fn replaces(world: World<'_>, id: JobId, join: Join, precision: Precision) -> bool {
    let job = world.jobs[id].job;
    let is_impure = |target: &Target| {
        world
            .jobs
            .visible(job.callee(Task::Summarise(target.function)), id)
            .is_some_and(|callee| world.jobs[callee].effects.is_impure())
    };
    can_replace(job)
        && (precision.level >= Level::Flat
            || join.route.is_wide() && job.stops_early() && join.route.targets.iter().any(is_impure))
}

/// For a join that is over budget. Its callers may know more of their arguments than it can use.
pub fn in_place_of_join(world: World<'_>, id: JobId, join: Join) -> Attempt {
    let job = world.jobs[id].job;
    let needed = job.callee(Task::Sketch(join.route));
    let Some(sketch) = world.jobs.visible(needed, id) else { return Attempt::Needs(vec![needed], None) };
    let part = world.jobs.latest(sketch).map(|latest| Part { job: Some(sketch), ..Part::of(&latest.summary) });
    let is_top = part.is_some_and(|part| part.summary.is_top);
    let summary = widen(part, if is_top { Level::Top } else { Level::Flat }, world.queries);
    let leaf = Leaf { effects: Effects::FORGETS, line: 0, origin: Origin::Forgotten(join.route.selector) };
    solved(world, job, summary, Some(leaf), vec![sketch])
}

fn solved(world: World<'_>, job: Job, summary: Summary, leaf: Option<Leaf>, mut calls: Vec<JobId>) -> Attempt {
    let mut precision = Precision::finest(job);
    precision.level = if summary.is_top { Level::Top } else { Level::Flat };
    let mut solution = Solution::of(precision, summary);
    solution.leaves.extend(leaf);
    solution.calls = calls.iter().map(|&callee| (callee, 0)).collect();
    calls.retain(|&callee| !world.jobs.is_settled(callee));

    Attempt::Solved(Box::new(solution), calls)
}
