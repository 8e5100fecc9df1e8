//! Verdicts, chains and findings, in the words that an editor shows.

use purity_check::Severity;
use purity_driver::Function;
use purity_engine::{Verdict, Witness};
use purity_server::exchange::{self, Call, Chain, Step};

use crate::output::excerpt::{Remark, steps};
use crate::output::names::Names;
use crate::output::wording;

const CLASSES_IN_HINT: usize = 2;

pub fn verdict(function: &Function, names: &Names) -> exchange::Verdict {
    let (Function { entry, facts, .. }, effects) = (function, function.effects());
    let mut classes: Vec<_> = effects.iter().take(CLASSES_IN_HINT).map(|witness| witness.class.name()).collect();
    classes.extend((effects.len() > CLASSES_IN_HINT).then_some("…"));
    let verdict = if facts.verdict == Verdict::Conditional {
        wording::conditions(function)
    } else {
        facts.verdict.name().to_owned()
    };
    exchange::Verdict {
        line: entry.line,
        name: entry.name.clone(),
        hint: if classes.is_empty() { facts.verdict.name().to_owned() } else { classes.join(", ") },
        title: format!("{} is {verdict}", names.shorten(&entry.id)),
        chains: effects.iter().chain(&function.lost()).map(|witness| chain(witness, names)).collect(),
    }
}

pub fn calls(function: &Function, names: &Names) -> Vec<Call> {
    let mut causes = function.analysis.causes(function.entry.function);
    causes.sort_by_key(|cause| (cause.line, cause.witness.class));
    causes.dedup_by_key(|cause| (cause.line, cause.witness.class));
    causes.iter().map(|cause| Call { line: cause.line, chain: chain(&cause.witness, names) }).collect()
}

pub fn finding(finding: &purity_check::Finding, names: &Names) -> exchange::Finding {
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    exchange::Finding {
        line: finding.place.line,
        is_error: finding.severity == Severity::Error,
        code: finding.rule.clone().unwrap_or_else(|| finding.code.name().to_owned()),
        message: wording::message(finding, names) + &help,
        steps: finding.witness.as_ref().map(|witness| chain(witness, names).steps).unwrap_or_default(),
    }
}

fn chain(witness: &Witness, names: &Names) -> Chain {
    let step = |Remark { place, label, word, .. }| Step {
        label,
        word,
        file: place.file.and_then(|file| dunce::canonicalize(file.as_str()).ok()),
        line: place.line,
    };
    Chain {
        title: names.shorten(&format!("{}: {} ({})", witness.class, witness.class.phrase(), witness.origin)),
        steps: steps(witness, usize::MAX, names).into_iter().map(step).collect(),
    }
}
