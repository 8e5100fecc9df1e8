//! `purity test`: runs functions in `QuickJS`, one module to a realm, with no way out to the machine.

mod alone;
mod engine;
mod link;
mod modules;
mod transform;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use purity_js::JavaScript;
use rayon::prelude::*;
use serde::Serialize;

use self::engine::{Failure, Plan};
use self::modules::Modules;
use crate::outcome::{Evidence, Report};

/// How often a module is loaded again after one of its functions has wrecked the realm.
const MOST_RESTARTS: usize = 8;
/// How many more modules are loaded beside one, because they may change what it reads.
const MOST_WRITERS: usize = 2;

#[derive(Clone, Debug, Serialize)]
pub struct Settings {
    pub seed: u32,
    /// How many sets of inputs each function gets.
    pub runs: u32,
    /// Run each function alone, where any outer name fails.
    pub strict: bool,
    /// Globals that code may use freely.
    pub allow: Vec<String>,
}

/// A function to test, with what is expected of it. That guides the search, and never decides an outcome.
#[derive(Clone, Copy)]
pub struct Chosen<'c> {
    /// An index into [`JavaScript::functions`].
    pub id: usize,
    /// It goes first, to see the state before others change it.
    pub changes_nothing: bool,
    /// The file of a function that may change what this one reads.
    pub writer: Option<&'c Path>,
}

/// Gives the evidence on each of `chosen`, and adds to `tested` as it goes.
///
/// The other functions of their modules run too, since they may change what a chosen one reads.
pub fn test(
    program: &'static JavaScript,
    chosen: &[Chosen<'_>],
    settings: &Settings,
    tested: &AtomicUsize,
) -> Vec<Evidence> {
    let modules = Arc::new(Modules::new(program));
    let mut realms: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &function in chosen {
        let path = &program.functions()[function.id].path;
        let name = if settings.strict { modules.name_alone(function.id) } else { modules.name(path) };
        realms.entry(name).or_default().push(function);
    }
    let test_realm = |(name, chosen): (&String, &Vec<Chosen<'_>>)| {
        let found = test_module(&modules, plan(&modules, name, chosen, settings));
        tested.fetch_add(chosen.len(), Ordering::Relaxed);
        let evidence = |id| match &found {
            Ok(found) => found.get(&id).cloned().unwrap_or_else(|| Evidence::untested("cannot be called by itself")),
            Err(reason) => Evidence::untested(reason),
        };
        chosen.iter().map(|function| (function.id, evidence(function.id))).collect::<Vec<_>>()
    };
    let mut results: BTreeMap<_, _> = realms.par_iter().flat_map_iter(test_realm).collect();
    chosen.iter().filter_map(|function| results.remove(&function.id)).collect()
}

fn plan<'p>(modules: &Modules, file: &'p str, chosen: &[Chosen<'_>], settings: &'p Settings) -> Plan<'p> {
    let writers: BTreeSet<_> =
        chosen.iter().filter_map(|function| function.writer).filter(|_| !settings.strict).collect();
    Plan {
        file,
        settings,
        chosen: chosen.iter().map(|function| function.id).collect(),
        readers: chosen.iter().filter(|function| function.changes_nothing).map(|function| function.id).collect(),
        writers: writers
            .into_iter()
            .map(|path| modules.name(path))
            .filter(|name| name != file)
            .take(MOST_WRITERS)
            .collect(),
        excluded: Vec::new(),
    }
}

fn test_module(modules: &Arc<Modules>, mut plan: Plan<'_>) -> Result<BTreeMap<usize, Evidence>, String> {
    let judge = |report: Report| (report.id, report.into_evidence(|position| modules.locate(position)));
    let mut wreckers = BTreeMap::new();
    for _ in 0..=MOST_RESTARTS {
        match engine::run(modules, &plan) {
            Ok(reports) => return Ok(reports.into_iter().map(judge).chain(wreckers).collect()),
            Err(Failure::Wrecked { by, error, report }) => {
                plan.excluded.push(by);
                let doubt = Some(format!("broke the sandbox: {}", error.lines().next().unwrap_or_default()));
                wreckers.extend(report.map(|report| judge(Report { doubt, ..report })));
            }
            Err(Failure::Stuck { by, error }) => {
                plan.excluded.push(by);
                wreckers.insert(by, Evidence::untested(&error));
            }
            Err(Failure::Unloadable(reason)) => return Err(format!("its module did not load: {reason}")),
        }
    }
    Err("too many functions of its module ran into the sandbox's limits".to_owned())
}
