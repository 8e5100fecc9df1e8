//! Annotations for tree-shaking that are proved true.

use purity_engine::{Analysis, Detail};
use purity_frontend::{Hints, Loading, Suggestion};
use purity_ir::Name;

use crate::{Driver, Part};

/// A module that makes `"sideEffects": false` untrue, or keeps it from being proved.
pub struct Obstacle {
    pub module: Name,
    pub reason: String,
}

impl Driver {
    /// Adds to `obstacles` those of this part.
    pub(crate) fn annotations(self, part: &Part, obstacles: &mut Vec<Obstacle>) -> Vec<Suggestion> {
        let Hints { mut annotations, mut loadings } = part.frontend.bundler_hints();
        annotations.retain(|hint| part.place.answers_for(hint.suggestion.place.file));
        loadings.retain(|loading| part.place.answers_for(Some(loading.module)));
        let initialisers = loadings.iter().filter_map(|loading| loading.work.as_ref().ok().copied());
        let functions: Vec<_> = annotations.iter().map(|hint| hint.function).chain(initialisers).collect();
        // Reading the clock makes a call impure, and is no side effect.
        let analysis = self.analyse(part.frontend, &functions, Detail::Classes);
        annotations.retain(|hint| changes_nothing(analysis, hint.function));
        let obstacle = |Loading { module, work }| {
            let reason = work.map_or_else(Some, |function| {
                (!changes_nothing(analysis, function)).then(|| reason(analysis, function))
            });
            Some(Obstacle { module, reason: reason? })
        };
        obstacles.extend(loadings.into_iter().filter_map(obstacle));
        obstacles.dedup_by_key(|obstacle| obstacle.module);
        annotations.into_iter().map(|hint| hint.suggestion).collect()
    }
}

fn changes_nothing(analysis: &Analysis<'_>, function: Name) -> bool {
    let facts = analysis.facts(function);
    facts.side_effect_free == Some(true) && facts.conditions.is_empty()
}

fn reason(analysis: &Analysis<'_>, function: Name) -> String {
    let changes = analysis.causes(function).into_iter().filter(|cause| cause.mode == purity_ir::Mode::Changes);
    let first = changes.min_by_key(|cause| cause.witness.class.is_lost_trail()).or_else(|| analysis.gap(function));
    first.map_or_else(|| "could not be followed".to_owned(), |cause| format!("line {} {}", cause.line, cause.witness))
}
