//! `purity test`: runs functions in `QuickJS`, one module to a realm, with no way out to the machine.

mod alone;
mod engine;
mod link;
mod modules;
mod transform;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use purity_js::JavaScript;
use rayon::prelude::*;

use self::engine::{Failure, Plan};
use self::modules::Modules;
use crate::outcome::{Evidence, Report};

/// How often a module is loaded again after one of its functions has wrecked the realm.
const MOST_RESTARTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u32,
    /// How many sets of inputs each function gets.
    pub runs: u32,
    /// Run each function alone, where any outer name fails.
    pub strict: bool,
    /// Globals that code may use freely.
    pub allow: Vec<String>,
    /// Functions that are expected to change nothing. They go first, to see the state before others change it.
    pub readers: BTreeSet<usize>,
}

/// Gives the evidence on each of `chosen`, which are indexes into [`JavaScript::functions`].
///
/// The other functions of their modules run too, since they may change what a chosen one reads.
pub fn test(program: &'static JavaScript, chosen: &[usize], settings: &Settings) -> Vec<Evidence> {
    let modules = Arc::new(Modules::new(program));
    let realms: Vec<String> = if settings.strict {
        chosen.iter().map(|&id| modules.name_alone(id)).collect()
    } else {
        chosen.iter().map(|&id| modules.name(&program.functions()[id].path)).collect()
    };
    let distinct: BTreeSet<_> = realms.iter().collect();
    let results: BTreeMap<_, _> =
        distinct.into_par_iter().map(|name| (name, test_module(&modules, name, settings))).collect();
    let evidence = |(id, name)| match &results[name] {
        Ok(found) => found.get(id).cloned().unwrap_or_else(|| Evidence::untested("cannot be called by itself")),
        Err(reason) => Evidence::untested(reason),
    };
    chosen.iter().zip(&realms).map(evidence).collect()
}

fn test_module(modules: &Arc<Modules>, name: &str, settings: &Settings) -> Result<BTreeMap<usize, Evidence>, String> {
    let judge = |report: Report| (report.id, report.into_evidence(|position| modules.locate(position)));
    let readers: Vec<_> = modules.subjects_of(name).filter(|id| settings.readers.contains(id)).collect();
    let mut wreckers = BTreeMap::new();
    let mut excluded = Vec::new();
    for _ in 0..=MOST_RESTARTS {
        let Settings { seed, runs, strict, ref allow, .. } = *settings;
        match engine::run(
            modules,
            &Plan { file: name, seed, runs, strict, allow, readers: &readers, excluded: &excluded },
        ) {
            Ok(reports) => return Ok(reports.into_iter().map(judge).chain(wreckers).collect()),
            Err(Failure::Wrecked { by, error, report }) => {
                excluded.push(by);
                let doubt = Some(format!("broke the sandbox: {}", error.lines().next().unwrap_or_default()));
                wreckers.extend(report.map(|report| judge(Report { doubt, ..report })));
            }
            Err(Failure::Unloadable(reason)) => return Err(format!("its module did not load: {reason}")),
        }
    }
    Err("too many functions of its module ran into the sandbox's limits".to_owned())
}
