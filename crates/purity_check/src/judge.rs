//! Holding obligations against an analysis.

use std::collections::BTreeMap;

use purity_engine::{Analysis, Cause, Facts, Verdict};
use purity_frontend::{Discarded, Frontend, MayChange};
use purity_ir::{Class, Mode, Place};

use crate::obligation::{Layer, Source, covers};
use crate::{Code, Demand, Finding, Obligation, Severity, advice};

/// One finding for each line and effect. [`crate::merge`] thins them, once a baseline has had its say.
pub fn judge(obligations: &[&Obligation], analysis: &Analysis<'_>, frontend: &dyn Frontend) -> Vec<Finding> {
    let mut findings = Vec::new();
    // By claim and waived class: who made it, and whether anything needs it.
    let mut waivers = BTreeMap::<(Place, Class), (&str, bool)>::new();
    for obligation in obligations {
        let judge = Judge { obligation, analysis, frontend };
        match &obligation.demand {
            Demand::Facts { may_change, deterministic, trusted_callbacks } => {
                findings.extend(judge.facts(may_change, *deterministic, trusted_callbacks));
            }
            Demand::Pure(layers) => {
                let Facts { mut classes, is_complete, .. } = analysis.facts(obligation.function);
                // What was not followed may hide any effect.
                classes.extend((!is_complete).then_some(Class::Unknown));
                findings.extend(judge.purity(layers, &classes));
                for (layer, &waived) in
                    layers.iter().flat_map(|layer| layer.waivers.0.iter().map(move |waived| (layer, waived)))
                {
                    let is_needed = classes.iter().any(|&class| covers(waived, class));
                    let is_widening = layer.is_own && !obligation.waives(waived);
                    if is_widening && !is_needed {
                        findings.push(judge.widening(layer.source.place, waived));
                    }
                    waivers.entry((layer.source.place, waived)).or_insert((&obligation.id, false)).1 |=
                        is_needed || is_widening;
                }
            }
        }
    }
    findings.extend(waivers.into_iter().filter(|(_, (_, is_needed))| !is_needed).map(|((place, class), (id, _))| {
        let message = format!("the claim on `{id}` waives `{class}`, which nothing that it covers needs");
        let finding = Finding::new(Code::NeedlessWaiver, Severity::Warning, id, place, message);
        Finding { claim: Some(place), detail: Some(class.to_string()), ..finding }
            .with_help("remove the waiver, so that it cannot hide a new effect")
    }));
    findings
}

/// A warning, if the call has no reason to be there.
pub fn discarded(call: &Discarded, analysis: &Analysis<'_>) -> Option<Finding> {
    (analysis.facts(call.call).verdict == Verdict::Pure).then(|| {
        let message = format!("the result of `{}` is thrown away, and the call has no other effect", call.callee);
        let finding = Finding::new(Code::DiscardedResult, Severity::Warning, &call.id, call.place, message);
        Finding { effect: Some(format!("discards {}", call.callee)), ..finding }
            .with_help("use the result, or remove the call")
    })
}

/// Whether a cause keeps the same arguments from giving the identical result. State that the
/// function only reads does not: it counts as one of the arguments.
pub(crate) fn breaks_determinism(cause: &Cause, all: &[Cause]) -> bool {
    let is_state = |cause: &Cause| cause.witness.class == Class::MutableState;
    let writes_state = || all.iter().any(|other| is_state(other) && other.mode == Mode::Changes);
    cause.mode == Mode::Observes && (!is_state(cause) || writes_state())
}

struct Judge<'a> {
    obligation: &'a Obligation,
    analysis: &'a Analysis<'a>,
    frontend: &'a dyn Frontend,
}

impl Judge<'_> {
    fn purity(&self, layers: &[Layer], classes: &[Class]) -> Vec<Finding> {
        if classes.iter().all(|&class| self.obligation.waives(class)) {
            return Vec::new();
        }
        let mut causes = self.analysis.causes(self.obligation.function);
        if causes.iter().all(|cause| self.obligation.waives(cause.witness.class)) {
            causes.extend(self.analysis.gap(self.obligation.function));
        }
        let findings = causes.into_iter().filter_map(|cause| {
            let class = cause.witness.class;
            let broken = layers.iter().find(|layer| !layer.waivers.cover(class))?;
            let finding = self.caused(
                &broken.source,
                cause,
                &format!("move the effect out to a caller, or waive `{class}` in the claim"),
            );
            let is_widened = !broken.is_own && layers[0].is_own;
            Some(if is_widened {
                Finding { code: Code::WidenedWaiver, ..finding }.with_help(widening_help(class))
            } else {
                finding
            })
        });
        findings.collect()
    }

    fn widening(&self, place: Place, class: Class) -> Finding {
        let id = &self.obligation.id;
        let message = format!("`{id}` waives `{class}`, which a wider claim on it does not");
        Finding { claim: Some(place), ..Finding::new(Code::WidenedWaiver, Severity::Error, id, place, message) }
            .with_help(widening_help(class))
    }

    fn facts(&self, may_change: &MayChange, deterministic: bool, trusted_callbacks: &[u16]) -> Vec<Finding> {
        let Obligation { function, source, .. } = self.obligation;
        let (facts, causes) = (self.analysis.facts(*function), self.analysis.causes(*function));
        let changes_too_much = |cause: &Cause| match may_change {
            MayChange::Anything => false,
            MayChange::Only(parts) => cause.mode == Mode::Changes && !parts.iter().any(|part| cause.stays_within(part)),
        };
        let is_breaking =
            |cause: &&Cause| changes_too_much(cause) || deterministic && breaks_determinism(cause, &causes);
        let mut breaking: Vec<_> = causes.iter().filter(is_breaking).cloned().collect();
        if breaking.is_empty() {
            breaking.extend(self.analysis.gap(*function));
        }
        let mut findings: Vec<_> = breaking
            .into_iter()
            .map(|cause| self.caused(source, cause, "move the effect out to a caller, or weaken the promise"))
            .collect();

        let at = |line| Place { line: if line == 0 { source.place.line } else { line }, ..source.place };
        if let Some(line) = facts.fresh_result.filter(|_| deterministic) {
            let finding =
                self.broken(source, at(line), "returns a new object, so its results are not identical", "new object");
            findings.push(finding.with_help("promise only that it is side-effect-free"));
        }
        for condition in facts.conditions.iter().filter(|condition| !trusted_callbacks.contains(&condition.parameter)) {
            let what = format!("calls a function from {condition}, whose purity is not promised");
            let finding = self.broken(source, at(condition.line), &what, "callback");
            findings.push(finding.with_help(
                "take the function as a parameter of a functional interface, or put the promise on its method",
            ));
        }
        findings
    }

    fn caused(&self, source: &Source, Cause { line, witness, .. }: Cause, help: &str) -> Finding {
        let file = witness.chain.first().and_then(|link| link.file).filter(|_| line > 0);
        let place = file.map_or(source.place, |file| Place { file: Some(file), line });
        let mut finding = self.broken(source, place, &witness.to_string(), witness.class.name()).with_help(help);
        if witness.class.is_lost_trail() {
            finding = Finding { code: Code::LostTrail, ..finding }.with_help(advice(self.frontend, &witness));
        }
        Finding { witness: Some(witness), ..finding }
    }

    fn broken(&self, source: &Source, place: Place, what: &str, effect: &str) -> Finding {
        let Obligation { id, is_argument, .. } = self.obligation;
        let (code, culprit) =
            if *is_argument { (Code::ImpureArgument, "that function") } else { (Code::BrokenClaim, "it") };
        let message = format!("`{id}` {}, but {culprit} {what}", source.wording);
        Finding {
            claim: Some(source.place),
            effect: Some(effect.to_owned()),
            ..Finding::new(code, Severity::of(source.is_advisory), id, place, message)
        }
    }
}

fn widening_help(class: Class) -> String {
    format!(
        "a function may narrow its module's waivers but not widen them: waive `{class}` there too, or opt the function out"
    )
}
