//! A project's JavaScript functions, before and after they are run: what `test` and `observe` share.

use anyhow::{Context, Result, ensure};
use purity_check::Obligation;
use purity_frontend::Trust;
use purity_ir::{Class, Name};
use purity_js::JavaScript;
use purity_project::Options;
use purity_sandbox::{Chosen, Effect, Evidence, Outcome};
use rustc_hash::FxHashMap;

use crate::analysed::Function;
use crate::claimed::{Baselines, Claimed};
use crate::{Driver, Listener, Selection};

pub struct Candidates {
    pub program: &'static JavaScript,
    /// Indexes into the program's functions: those that can be called.
    pub runnable: Vec<usize>,
    /// Those of them that the user asked about.
    pub chosen: Vec<usize>,
    functions: FxHashMap<&'static str, &'static Function>,
    claims: FxHashMap<Name, Obligation>,
    baselines: Baselines<'static>,
    are_named: bool,
}

pub struct Executed {
    pub function: &'static Function,
    pub evidence: Evidence,
    /// The effect that fails the run: one that the function was to be without.
    pub failure: Option<Effect>,
}

impl Candidates {
    pub fn new(options: &Options, selection: &Selection, listener: &'static dyn Listener) -> Result<Self> {
        let found = purity_project::load_js(options)?;
        let found = found.context("found no JavaScript or TypeScript files, which are all that purity can run")?;
        let (project, program) = &*Box::leak(Box::new(found));
        let analysed = Driver { project, listener }.verdicts(selection, false)?;
        let functions: FxHashMap<_, _> = analysed.functions.iter().map(|it| (it.entry.id.as_str(), it)).collect();

        let listed = program.functions();
        let runnable: Vec<_> = (0..listed.len()).filter(|&id| listed[id].is_runnable()).collect();
        let chosen: Vec<_> =
            runnable.iter().copied().filter(|&id| functions.contains_key(listed[id].entry.id.as_str())).collect();
        ensure!(
            !chosen.is_empty(),
            "found no function to run: tests and tools' configuration are left out, unless a PATH names them"
        );

        let parts = Claimed::new(project, Trust::default())?.parts;
        let claims = parts.into_iter().flat_map(|part| part.obligations).filter(|claim| !claim.source.is_advisory);
        let claims = claims.map(|claim| (claim.function, claim)).collect();
        let baselines = Baselines::read(None, project, false)?;
        Ok(Self { program, runnable, chosen, functions, claims, baselines, are_named: !selection.is_everything() })
    }

    /// The chosen functions, with what the analysis expects of each.
    pub fn with_expectations(&self) -> Vec<Chosen<'static>> {
        let listed = self.program.functions();
        let paths: FxHashMap<_, _> = listed.iter().map(|it| (it.entry.module, it.path.as_path())).collect();
        let expect = |&id: &usize| {
            let Function { entry, facts, analysis, .. } = self.function(id);
            let reads_state = facts.classes.contains(&Class::MutableState);
            let witness = reads_state.then(|| analysis.witness(entry.function, Class::MutableState)).flatten();
            let writer = witness.and_then(|witness| paths.get(&witness.writer?.file?).copied());
            Chosen { id, changes_nothing: facts.side_effect_free != Some(false), writer }
        };
        self.chosen.iter().map(expect).collect()
    }

    fn function(&self, id: usize) -> &'static Function {
        self.functions[self.program.functions()[id].entry.id.as_str()]
    }

    /// Sets the evidence on each chosen function beside its verdict and its claim.
    pub fn judge(&self, evidence: Vec<Evidence>) -> Vec<Executed> {
        let judge = |(&id, evidence): (&usize, Evidence)| {
            let function = self.function(id);
            let claim = self.claims.get(&function.entry.function);
            let is_excused =
                |claim: &Obligation, class| claim.waives(class) || self.baselines.accept(&function.entry, class);
            let is_forbidden =
                |effect: &&Effect| claim.map_or(self.are_named, |claim| !is_excused(claim, effect.class));
            Executed { function, failure: effects_of(&evidence).iter().find(is_forbidden).cloned(), evidence }
        };
        self.chosen.iter().zip(evidence).map(judge).collect()
    }
}

impl Executed {
    pub fn effects(&self) -> &[Effect] {
        effects_of(&self.evidence)
    }
}

fn effects_of(evidence: &Evidence) -> &[Effect] {
    if let Outcome::Refuted(effects) = &evidence.outcome { effects } else { &[] }
}
