//! Sends with a great many targets.
//!
//! Joining the summaries of every `Iterator.next` in a library, with all that they defer, costs more
//! than the rest of the analysis. A sketch takes each target as closed, and keeps only which
//! parameters it writes, links, returns and calls back.

use purity_ir::{BodyKind, Class, Mode, Name};

use super::World;
use crate::budget::{self, Level, Precision, Widening};
use crate::effects::Effects;
use crate::job::{Job, Leaf, Needs, Origin, Solution, Task};
use crate::outline::outline;
use crate::queries::Route;
use crate::summary::Summary;
use crate::widen::{Part, widen};

pub fn of_targets(world: World<'_>, job: Job, route: &'static Route, mut precision: Precision) -> (Solution, Needs) {
    let mut needs = Needs::default();
    let mut latest = |task| {
        needs.calls.push((world.queries.job(task), 0));
        world.jobs.latest(world.queries.job(task))
    };
    let parts = route.targets.iter().filter_map(|target| {
        let open = latest(Task::Summarise(target.function))?;
        let (job, closed) =
            if open.1.summary.deferred.is_empty() { open } else { latest(Task::Close(target.function))? };
        Some(Part { summary: &closed.summary, first_parameter: u16::from(!target.takes_receiver), job: Some(job) })
    });
    let parts: Vec<_> = parts.collect();
    let is_condemned = world.jobs.is_condemned(job)
        || parts.iter().filter_map(|part| part.job).any(|job| world.jobs[job].is_condemned);
    let allowed = if is_condemned { budget::CONDEMNED_SKETCH_FACTS } else { budget::MOST_FACTS };
    precision.is_outline |= is_condemned && precision.level > Level::Fine;
    let flat = (!precision.is_outline).then(|| widen(parts.iter().copied(), Widening::Flat, world.queries));
    let summary = flat.filter(|summary| summary.size() <= allowed).unwrap_or_else(|| {
        // Taking in the last outline means that it only grows, and so soon settles.
        let last =
            world.jobs.latest(job).filter(|_| precision.is_outline).map(|(_, solution)| Part::of(&solution.summary));
        precision.is_outline = true;
        outline(parts.into_iter().chain(last), world.queries)
    });
    let leaf = precision.is_outline.then_some(Leaf {
        effects: Effects::of(Class::Unknown, Mode::Both),
        line: 0,
        origin: Origin::OverBudget,
    });
    (glue(world.queries.program.display(route.selector).into(), precision, summary, leaf), needs)
}

/// For a join that is over budget. Its callers may know more of their arguments than it can use.
pub fn in_place_of_join(world: World<'_>, route: &'static Route, precision: Precision) -> (Solution, Needs) {
    let sketch = world.queries.job(Task::Sketch(route));
    let part = world.jobs.latest(sketch).map(|(job, solution)| Part { job: Some(job), ..Part::of(&solution.summary) });
    let leaf = Leaf { effects: Effects::FORGETS, line: 0, origin: Origin::Forgotten(route.selector) };
    let summary = widen(part, Widening::Flat, world.queries);
    (
        glue(route.selector, precision.abandoned(), summary, Some(leaf)),
        Needs { calls: vec![(sketch, 0)], ..Needs::default() },
    )
}

fn glue(label: Name, precision: Precision, summary: Summary, leaf: Option<Leaf>) -> Solution {
    let (kind, leaves) = (BodyKind::Glue, leaf.into_iter().collect());
    Solution {
        label,
        file: None,
        kind,
        receivers: &[],
        precision,
        summary,
        leaves,
        assumes: Vec::new(),
        fresh_result: None,
        is_open: false,
    }
}
