//! The facts that front ends turn into suggestions.

use purity_engine::{Analysis, Verdict};
use purity_frontend::Holds;
use purity_ir::{Mode, Name};

use crate::judge::breaks_determinism;

/// What `check` would accept of a function. `trusting` is the analysis that promises are judged in.
pub fn holds(function: Name, analysis: &Analysis<'_>, trusting: Option<&Analysis<'_>>, is_wanted: bool) -> Holds {
    let facts = analysis.facts(function);
    let (pure, conditional) = (facts.verdict <= Verdict::Conditional, !facts.conditions.is_empty());
    let Some(trusting) = trusting else {
        let deterministic = facts.deterministic == Some(true) && facts.fresh_result.is_none();
        return Holds {
            function,
            pure,
            side_effect_free: facts.side_effect_free == Some(true),
            deterministic,
            conditional,
            is_wanted,
        };
    };
    // A promise may not rest on another that is itself broken, so the plain facts must agree.
    let (promised, causes) = (trusting.facts(function), trusting.causes(function));
    let calls_its_receiver = promised.conditions.iter().any(|condition| condition.position.is_err());
    Holds {
        function,
        pure,
        side_effect_free: facts.side_effect_free == Some(true)
            && promised.is_complete
            && !calls_its_receiver
            && causes.iter().all(|cause| cause.mode != Mode::Changes),
        deterministic: promised.fresh_result.is_none()
            && promised.is_complete
            && !calls_its_receiver
            && !causes.iter().any(|cause| breaks_determinism(cause, &causes)),
        conditional: conditional || !promised.conditions.is_empty(),
        is_wanted,
    }
}
