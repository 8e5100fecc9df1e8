//! Sends with a great many targets.
//!
//! Joining the summaries of every `Iterator.next` in a library, with all that they defer, costs more
//! than the rest of the analysis. A sketch takes each target as closed, and keeps only which
//! parameters it writes, links, returns and calls back.

use purity_ir::BodyKind;

use super::World;
use crate::budget::{Precision, Widening};
use crate::effects::Effects;
use crate::job::{Leaf, Needs, Origin, Solution, Task};
use crate::queries::Route;
use crate::widen::{Part, widen};

pub fn of_targets(world: World<'_>, route: &'static Route) -> (Solution, Needs) {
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
    let summary = widen(parts, Widening::Flat, world.queries);
    let solution = Solution {
        label: route.selector,
        file: None,
        kind: BodyKind::Glue,
        receivers: &[],
        precision: Precision::FINE,
        summary,
        leaves: Vec::new(),
        assumes: Vec::new(),
        fresh_result: None,
        is_open: false,
    };
    (solution, needs)
}

/// For a join that is over budget. Its callers may know more of their arguments than it can use.
pub fn in_place_of_join(world: World<'_>, route: &'static Route, precision: Precision) -> (Solution, Needs) {
    let (sketch, needs) = of_targets(world, route);
    let leaves = vec![Leaf { effects: Effects::FORGETS, line: 0, origin: Origin::Forgotten(route.selector) }];
    (Solution { precision, leaves, ..sketch }, needs)
}
