//! The verdicts on a project's functions.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use purity_check::Pattern;
use purity_engine::{Analysis, Chokepoint, Detail, Facts, Verdict, Witness};
use purity_frontend::{Entry, Frontend, Skipped};
use purity_ir::Class;
use purity_project::Part;
use rayon::prelude::*;

use crate::claimed::unmatched_known;
use crate::{Counts, Driver, Selection};

pub struct Analysed {
    /// Those that were asked about: by module, and in source order within one.
    pub functions: &'static [Function],
    pub skipped: Vec<Skipped>,
}

pub struct Function {
    pub entry: Entry,
    pub facts: Facts,
    pub frontend: &'static dyn Frontend,
    pub analysis: &'static Analysis<'static>,
}

impl Driver {
    /// The verdicts on the selected functions or, `with_rest`, on all.
    pub fn verdicts(self, selection: &Selection, with_rest: bool) -> Result<Analysed> {
        let mut entries: Vec<_> = self.project.parts.iter().map(Part::entries).collect();
        self.ensure_found(selection, &entries)?;
        let is_empty = entries.iter().all(Vec::is_empty);
        for entries in &mut entries {
            entries.retain(|entry| with_rest || selection.includes(entry));
        }
        let analysed = self.analysed(entries, Detail::Verdict);
        ensure!(!is_empty || analysed.skipped.is_empty(), "nothing could be read");
        Ok(analysed)
    }

    /// Every class of effect of the functions of that name, or else of those in a module of that name, or else of a
    /// dependency's. `own` has the entries of each part of the project.
    pub fn explain(self, pattern: &Pattern, own: &[Vec<Entry>]) -> Result<Analysed> {
        let those = |parts: &[Vec<Entry>], fits: fn(&Pattern, &Entry) -> bool| {
            let found: Vec<Vec<_>> =
                parts.iter().map(|part| part.iter().filter(|entry| fits(pattern, entry)).cloned().collect()).collect();
            found.iter().any(|part| !part.is_empty()).then_some(found)
        };
        let outside = |part: &Part| part.frontend.outside(&pattern.to_string());
        let chosen = those(own, Pattern::names_function)
            .or_else(|| those(own, Pattern::matches))
            .or_else(|| those(&self.project.parts.iter().map(outside).collect::<Vec<_>>(), Pattern::names_function));
        if chosen.is_none() {
            self.ensure_found(&Selection::matching(vec![pattern.clone()]), own)?;
        }
        Ok(self.analysed(chosen.unwrap_or_default(), Detail::Classes))
    }

    /// A file that could not be read may be why a pattern matches nothing.
    fn ensure_found(self, selection: &Selection, entries: &[Vec<Entry>]) -> Result<()> {
        selection.ensure_found(&entries.iter().flatten()).inspect_err(|_| drop(self.warn_of_gaps()))
    }

    /// `entries` has a list for each part of the project.
    pub fn judge(self, entries: Vec<Vec<Entry>>, detail: Detail) -> Vec<Function> {
        let mut functions = Vec::new();
        for (part, mut entries) in self.project.parts.iter().zip(entries) {
            let frontend = &*part.frontend;
            entries.sort_by_key(|entry| entry.module);
            let analysis =
                self.analyse(frontend, &entries.iter().map(|entry| entry.function).collect::<Vec<_>>(), detail);
            let function = |entry: Entry| Function { facts: analysis.facts(entry.function), entry, frontend, analysis };
            functions.par_extend(entries.into_par_iter().map(function));
        }
        functions
    }

    /// The same, with warnings of what is missing.
    fn analysed(self, entries: Vec<Vec<Entry>>, detail: Detail) -> Analysed {
        let functions = self.judge(entries, detail);
        let skipped = self.warn_of_gaps();
        let unknown = functions.iter().filter(|function| function.facts.verdict == Verdict::Unknown);
        if functions.iter().any(|function| function.facts.classes.iter().any(|class| class.is_lost_trail())) {
            self.warn_of_missing(|| unknown.clone().map(Function::lost));
        }
        for finding in unmatched_known(self.project) {
            self.listener.warning(&finding.message);
        }
        Analysed { functions: functions.leak(), skipped }
    }
}

impl Analysed {
    pub fn counts(&self) -> Counts {
        self.functions.iter().collect()
    }
}

/// The first witness of a class costs a search of the whole program, which threads that met it together would repeat.
pub fn prepare_witnesses(functions: &[&Function]) {
    let mut firsts = BTreeMap::new();
    for function in functions {
        for &class in &function.facts.classes {
            firsts.entry((std::ptr::from_ref(function.analysis).addr(), class)).or_insert(function);
        }
    }
    firsts.par_iter().for_each(|(&(_, class), first)| drop(first.analysis.witness(first.entry.function, class)));
}

/// The lines that alone keep the most of these functions from being pure. They give the functions by their indexes here.
pub fn chokepoints(functions: &[&Function], most: usize) -> Vec<Chokepoint> {
    let (mut found, mut start) = (Vec::new(), 0);
    for part in functions.chunk_by(|a, b| std::ptr::eq(a.analysis, b.analysis)) {
        let names: Vec<_> = part.iter().map(|function| function.entry.function).collect();
        let moved =
            |Chokepoint { link, frees }| Chokepoint { link, frees: frees.iter().map(|index| start + index).collect() };
        found.extend(part[0].analysis.chokepoints(&names, most).into_iter().map(moved));
        start += part.len();
    }
    found.sort_by_key(|point| std::cmp::Reverse(point.frees.len()));
    found.truncate(most);
    found
}

impl Function {
    pub fn effects(&self) -> Vec<Witness> {
        self.witnesses(|class| !class.is_lost_trail())
    }

    pub fn lost(&self) -> Vec<Witness> {
        self.witnesses(Class::is_lost_trail)
    }

    /// The most telling first.
    fn witnesses(&self, is_wanted: impl Fn(Class) -> bool) -> Vec<Witness> {
        let classes = self.facts.classes.iter().filter(|&&class| is_wanted(class));
        let mut witnesses: Vec<_> =
            classes.filter_map(|&class| self.analysis.witness(self.entry.function, class)).collect();
        witnesses.sort_by_key(Witness::rank);
        witnesses
    }
}
