//! The claims that would hold, and are not yet written.

use std::collections::BTreeSet;

use anyhow::Result;
use purity_check::Demand;
use purity_engine::Detail;
use purity_frontend::{Suggestion, Trust};
use purity_ir::{Memo, Name};
use purity_project::{Edit, OwnSources};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::claimed::{Claimed, Part};
use crate::{Driver, Obstacle, Selection};

pub struct Suggested {
    by_part: Vec<(&'static purity_project::Part, Vec<Suggestion>)>,
}

impl Suggested {
    /// In the order of their places.
    pub fn all(&self) -> Vec<&Suggestion> {
        let mut all: Vec<_> = self.by_part.iter().flat_map(|(_, suggestions)| suggestions).collect();
        all.sort_by_key(|suggestion| suggestion.place);
        all
    }

    /// One for each file that would change.
    pub fn edits(&self) -> Vec<Edit<'_>> {
        let edits = self.by_part.iter().flat_map(|(part, suggestions)| {
            purity_project::edits(suggestions.iter().flat_map(|suggestion| &suggestion.insertions), &*part.frontend)
        });
        edits.collect()
    }
}

impl Driver {
    /// Only the files that are `own` get edits.
    pub fn suggest_claims(self, selection: &Selection, own: &OwnSources) -> Result<Suggested> {
        let claimed = Claimed::new(self.project, Trust::default())?;
        selection.ensure_found(&claimed.entries())?;
        Ok(self.suggest(&claimed, own, |part| self.unwritten(part, selection)))
    }

    /// Annotations for tree-shaking, and what keeps `"sideEffects": false` from being proved.
    pub fn suggest_to_bundlers(self, own: &OwnSources) -> Result<(Suggested, Vec<Obstacle>)> {
        let (claimed, mut obstacles) = (Claimed::new(self.project, Trust::default())?, Vec::new());
        let suggested = self.suggest(&claimed, own, |part| self.annotations(part, &mut obstacles));
        Ok((suggested, obstacles))
    }

    fn suggest(self, claimed: &Claimed, own: &OwnSources, mut find: impl FnMut(&Part) -> Vec<Suggestion>) -> Suggested {
        // The lines of a file that has changed since its build are not where the build says.
        let out_of_date: FxHashSet<_> =
            claimed.unchecked.iter().filter(|it| !it.advisory).filter_map(|it| it.place.file).collect();
        let is_own = Memo::default();
        let of_part = |part: &Part| {
            let mut suggestions = find(part);
            suggestions.retain(|suggestion| !suggestion.place.file.is_some_and(|file| out_of_date.contains(&file)));
            for suggestion in &mut suggestions {
                suggestion.insertions.retain(|it| is_own.get(it.file.clone(), || own.contains(&it.file)));
            }
            (part.place, suggestions)
        };
        let by_part = claimed.parts.iter().map(of_part).collect();
        self.warn_of_gaps();
        self.warn_of_missing(std::iter::empty);
        Suggested { by_part }
    }

    pub fn unwritten(self, part: &Part, selection: &Selection) -> Vec<Suggestion> {
        let Part { place, frontend, entries, obligations, .. } = part;
        let (all, offered) = (frontend.entries(), frontend.offered());
        let trusting = frontend.trusting(Trust::default());
        // A promise binds the methods that override it, wherever they are.
        let needed = all.iter().chain(&offered).filter(|entry| trusting.is_some() || selection.includes(entry));
        let functions: Vec<_> = needed.map(|entry| entry.function).collect::<BTreeSet<_>>().into_iter().collect();
        // An impure function may keep a promise of one fact. Looking to the end of each for that would take minutes.
        let trusting = trusting.map(|program| self.analyse(&*Box::leak(program), &functions, Detail::Verdict));
        let analysis = self.analyse(*frontend, &functions, Detail::Verdict);
        let claimed = obligations.iter().filter(|it| matches!(it.demand, Demand::Pure(_)) && !it.source.is_advisory);
        let unselected = entries.iter().filter(|entry| !selection.includes(entry));
        let (functions_out, ids_out): (FxHashSet<_>, FxHashSet<_>) =
            claimed.map(|it| (it.function, &it.id)).chain(unselected.map(|it| (it.function, &it.id))).unzip();
        let holds =
            |&function: &Name| purity_check::holds(function, analysis, trusting, !functions_out.contains(&function));
        let mut suggestions = frontend.suggest(&functions.par_iter().map(holds).collect::<Vec<_>>());
        suggestions.retain(|suggestion| !ids_out.contains(&suggestion.id) && place.answers_for(suggestion.place.file));
        suggestions
    }
}
