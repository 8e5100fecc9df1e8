//! Sends with a great many targets.
//!
//! Joining the summaries of every `Iterator.next` in a library, with all that they defer, costs more
//! than the rest of the analysis. A sketch takes each target as closed, and keeps only which
//! parameters it writes, links, returns and calls back.

use purity_ir::{Class, Mode};

use super::World;
use crate::budget::{self, Level, Precision, Widening};
use crate::effects::Effects;
use crate::fixpoint::Needs;
use crate::job::{JobId, Leaf, Origin, Solution, Task};
use crate::outline::outline;
use crate::queries::Route;
use crate::summary::Summary;
use crate::widen::{Part, widen};

pub fn of_targets(world: World<'_>, id: JobId, route: &'static Route, mut precision: Precision) -> (Solution, Needs) {
    let World { queries, jobs, .. } = world;
    let mut needs = Needs::default();
    let mut latest = |task| needs.call(jobs, queries.job(task), 0).and_then(|id| Some((id, jobs.latest(id)?)));
    // An outline only grows, and so needs no more than its last self and what has changed since.
    let last = jobs.latest(id).filter(|last| last.precision.is_outline).map(|last| Part::of(&last.summary));
    let is_news = |target: JobId| last.is_none() || jobs[target].changed_in >= jobs[id].solved_in;
    let (mut is_condemned, mut has_outlines) = (jobs[id].is_condemned, false);
    let parts = route.targets.iter().filter_map(|target| {
        let open = latest(Task::Summarise(target.function))?;
        let (job, closed) =
            if open.1.summary.deferred.is_empty() { open } else { latest(Task::Close(target.function))? };
        is_condemned |= jobs[job].is_condemned;
        has_outlines |= closed.precision.is_outline;
        let part =
            Part { summary: &closed.summary, first_parameter: u16::from(!target.takes_receiver), job: Some(job) };
        (is_news(open.0) || is_news(job)).then_some(part)
    });
    let parts: Vec<_> = last.into_iter().chain(parts).collect();
    let allowed = if is_condemned { budget::CONDEMNED_SKETCH_FACTS } else { budget::SKETCH_FACTS };
    precision.is_outline |= is_condemned && (has_outlines || precision.level > Level::Fine);
    let flat = (!precision.is_outline).then(|| widen(parts.iter().copied(), Widening::Flat, queries));
    let summary = flat.filter(|summary| summary.size() <= allowed).unwrap_or_else(|| {
        precision.is_outline = true;
        outline(parts, queries)
    });
    let leaf = precision.is_outline.then_some(Leaf {
        effects: Effects::of(Class::Unknown, Mode::Both),
        line: 0,
        origin: Origin::OverBudget,
    });
    (glue(precision, summary, leaf), needs)
}

/// For a join that is over budget. Its callers may know more of their arguments than it can use.
pub fn in_place_of_join(world: World<'_>, route: &'static Route, mut precision: Precision) -> (Solution, Needs) {
    let mut needs = Needs::default();
    let sketch = needs.call(world.jobs, world.queries.job(Task::Sketch(route)), 0);
    let part = sketch.and_then(|job| Some(Part { job: Some(job), ..Part::of(&world.jobs.latest(job)?.summary) }));
    precision.is_outline =
        sketch.and_then(|job| world.jobs.latest(job)).is_some_and(|sketch| sketch.precision.is_outline);
    let leaf = Leaf { effects: Effects::FORGETS, line: 0, origin: Origin::Forgotten(route.selector) };

    (glue(precision.abandoned(), widen(part, Widening::Flat, world.queries), Some(leaf)), needs)
}

fn glue(precision: Precision, summary: Summary, leaf: Option<Leaf>) -> Solution {
    let leaves = leaf.into_iter().collect();
    Solution { precision, summary, leaves, assumes: Vec::new(), fresh_result: None, is_open: false }
}
