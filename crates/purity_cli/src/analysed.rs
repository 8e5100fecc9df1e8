//! A project, loaded and analysed: where every command starts.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use purity_engine::{Analysis, Budget, Detail, Facts, Verdict, Witness};
use purity_ir::{Class, Entry, Frontend, Name, Program, Skipped};
use purity_project::{Options, Project};
use rayon::prelude::*;
use serde::Serialize;

use crate::args::Input;

use crate::claimed::unmatched_known;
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

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub pure: usize,
    pub conditional: usize,
    pub impure: usize,
    pub unknown: usize,
}

pub fn options(input: &Input) -> Options {
    let Input { paths, deps, no_deps, sources, config } = input.clone();
    Options { paths, deps, no_deps, sources, configs: config, hides_lines: false }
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

/// Tells the user what could not be read or followed, and gives the files that were skipped.
pub fn warn_of_gaps(project: &Project) -> Vec<Skipped> {
    let skipped = project.skipped();

    let files = skipped.iter().map(|Skipped { file, reason }| format!("skipped {file}: {reason}"));
    project.warnings().into_iter().chain(files).for_each(|warning| output::warning(&warning));
    skipped
}

impl Analysed {
    pub fn new(project: &'static Project, is_wanted: impl Fn(&Entry) -> bool, detail: Detail) -> Result<Self> {
        let (mut functions, mut is_empty) = (Vec::new(), true);
        for part in &project.parts {
            let (frontend, mut entries) = (&*part.frontend, part.entries());
            is_empty &= entries.is_empty();
            entries.retain(&is_wanted);
            entries.sort_by_key(|entry| entry.module);
            let analysis = analyse(frontend, &entries.iter().map(|entry| entry.function).collect::<Vec<_>>(), detail);
            functions.par_extend(entries.into_par_iter().map(|entry| Function {
                facts: analysis.facts(entry.function),
                entry,
                frontend,
                analysis,
            }));
        }
        let skipped = warn_of_gaps(project);
        ensure!(!is_empty || skipped.is_empty(), "nothing could be read");
        for finding in unmatched_known(project) {
            output::warning(&finding.message);
        }
        Ok(Self { project, functions: functions.leak(), skipped })
    }

    pub fn counts(&self) -> Counts {
        let count = |verdict| self.functions.iter().filter(|function| function.facts.verdict == verdict).count();
        Counts {
            pure: count(Verdict::Pure),
            conditional: count(Verdict::Conditional),
            impure: count(Verdict::Impure),
            unknown: count(Verdict::Unknown),
        }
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

    /// The id without its module.
    pub fn member(&self) -> &str {
        self.entry.id.strip_prefix(self.entry.module.as_str()).and_then(|rest| rest.get(1..)).unwrap_or(&self.entry.id)
    }
}
