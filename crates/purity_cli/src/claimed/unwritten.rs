//! The claims that would hold.

use std::collections::BTreeSet;

use purity_check::Demand;
use purity_engine::Detail;
use purity_frontend::{Suggestion, Trust};
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Part;
use crate::analysed::analyse;
use crate::selection::Selection;

pub fn unwritten(Part { place, frontend, entries, obligations, .. }: &Part, selection: &Selection) -> Vec<Suggestion> {
    let (all, offered) = (frontend.entries(), frontend.offered());
    let trusting = frontend.trusting(Trust::default());
    // A promise binds the methods that override it, wherever they are.
    let needed = all.iter().chain(&offered).filter(|entry| trusting.is_some() || selection.includes(entry));
    let functions: Vec<_> = needed.map(|entry| entry.function).collect::<BTreeSet<_>>().into_iter().collect();
    // An impure function may keep a promise of one fact. Looking to the end of each for that would take minutes.
    let trusting = trusting.map(|program| analyse(&*Box::leak(program), &functions, Detail::Verdict));
    let analysis = analyse(*frontend, &functions, Detail::Verdict);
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
