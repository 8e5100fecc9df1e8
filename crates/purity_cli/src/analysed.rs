//! A project, loaded and analysed: where every command starts.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use purity_engine::{Analysis, Budget, Chokepoint, Detail, Facts, Verdict, Witness};
use purity_frontend::{Entry, Frontend, Skipped};
use purity_ir::{Class, Name, Program};
use purity_project::{Options, Part, Project};
use rayon::prelude::*;

use crate::input::Input;

use crate::claimed::unmatched_known;
use crate::counts::Counts;
use crate::gaps::{warn_of_gaps, warn_of_missing};
use crate::{output, progress};

/// Everything here lasts until the process ends, which is also the quickest way to free it.
pub struct Analysed {
    pub project: &'static Project,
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

pub fn options(input: &Input) -> Options {
    let Input { paths, deps, no_deps, sources, config } = input.clone();
    Options { paths, deps, no_deps, sources, configs: config, ..Options::default() }
}

pub fn open(options: &Options) -> Result<&'static Project> {
    Ok(Box::leak(Box::new(purity_project::load(options)?)))
}

pub fn load(input: &Input) -> Result<&'static Project> {
    open(&options(input))
}

pub fn analyse(program: &'static dyn Program, functions: &[Name], detail: Detail) -> &'static Analysis<'static> {
    let analysis =
        progress::with_bar(|progress| purity_engine::analyse(program, functions, detail, Budget::default(), progress));
    if cfg!(debug_assertions)
        && let Ok(text) = std::env::var("PURITY_DUMP")
    {
        anstream::eprint!("{}", analysis.dump(&text));
    }
    Box::leak(Box::new(analysis))
}

/// `entries` has a list for each part of the project.
pub fn judge(project: &'static Project, entries: Vec<Vec<Entry>>, detail: Detail) -> Vec<Function> {
    let mut functions = Vec::new();
    for (part, mut entries) in project.parts.iter().zip(entries) {
        let frontend = &*part.frontend;
        entries.sort_by_key(|entry| entry.module);
        let analysis = analyse(frontend, &entries.iter().map(|entry| entry.function).collect::<Vec<_>>(), detail);
        functions.par_extend(entries.into_par_iter().map(|entry| Function {
            facts: analysis.facts(entry.function),
            entry,
            frontend,
            analysis,
        }));
    }
    functions
}

impl Analysed {
    pub fn new(project: &'static Project, is_wanted: impl Fn(&Entry) -> bool, detail: Detail) -> Result<Self> {
        let mut entries: Vec<_> = project.parts.iter().map(Part::entries).collect();
        let is_empty = entries.iter().all(Vec::is_empty);
        for entries in &mut entries {
            entries.retain(&is_wanted);
        }
        let analysed = Self::of(project, entries, detail);
        ensure!(!is_empty || analysed.skipped.is_empty(), "nothing could be read");
        Ok(analysed)
    }

    /// See [`judge`].
    pub fn of(project: &'static Project, entries: Vec<Vec<Entry>>, detail: Detail) -> Self {
        let functions = judge(project, entries, detail);
        let skipped = warn_of_gaps(project);
        let unknown = functions.iter().filter(|function| function.facts.verdict == Verdict::Unknown);
        if functions.iter().any(|function| function.facts.classes.iter().any(|class| class.is_lost_trail())) {
            warn_of_missing(project, || unknown.clone().map(Function::lost));
        }

        for finding in unmatched_known(project) {
            output::warning(&finding.message);
        }
        Self { project, functions: functions.leak(), skipped }
    }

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
