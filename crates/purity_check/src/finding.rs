//! What `purity check` reports.

use purity_engine::Witness;
use purity_ir::{Place, Unchecked};

macro_rules! codes {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// Names never change, and each has a section in `docs/findings.md`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary,)*
                }
            }
        }
    };
}

codes! {
    BrokenClaim "broken-claim" "A function has an effect that its claim rules out.",
    ImpureArgument "impure-argument" "A function is passed to a method whose promise it does not keep.",
    WidenedWaiver "widened-waiver" "A function waives a class that its module's claim does not.",
    LostTrail "lost-trail" "A claim cannot be checked, because a call cannot be followed.",
    Unchecked "unchecked" "Code is missing from the build, unreadable or out of date.",
    UnknownClass "unknown-class" "A waiver names no class.",
    UnmatchedClaim "unmatched-claim" "A claim in the configuration matches no function.",
    UnmatchedKnown "unmatched-known" "An entry under `[known]` names no function.",
    NeedlessWaiver "needless-waiver" "A waiver covers nothing.",
    DiscardedResult "discarded-result" "The result of a pure call is thrown away.",
    StaleBaseline "stale-baseline" "A baseline entry is no longer needed.",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }

    pub(crate) fn of(is_advisory: bool) -> Self {
        if is_advisory { Self::Warning } else { Self::Error }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// The id of the function, or else the module or file.
    pub function: String,
    /// Where the effect enters the function.
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    /// Where the claim is written.
    pub claim: Option<Place>,
    pub witness: Option<Witness>,
    /// What a baseline records it under. A finding with none must be fixed.
    pub effect: Option<String>,
}

impl Finding {
    pub fn new(code: Code, severity: Severity, function: &str, place: Place, message: String) -> Self {
        Self {
            code,
            severity,
            function: function.to_owned(),
            place,
            message,
            help: None,
            claim: None,
            witness: None,
            effect: None,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn unchecked(Unchecked { id, place, reason, advisory }: &Unchecked) -> Self {
        Self::new(Code::Unchecked, Severity::of(*advisory), id, *place, format!("`{id}` {reason}"))
    }
}

/// Sorts findings by place, and keeps the most telling of those that one line of a function causes.
pub fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    let chain_length = |finding: &Finding| finding.witness.as_ref().map_or(usize::MAX, |witness| witness.chain.len());
    findings.sort_by_cached_key(|finding| {
        (finding.place, finding.function.clone(), finding.severity, finding.code, chain_length(finding))
    });
    findings.dedup_by(|later, first| {
        let is_of_a_claim = |finding: &Finding| finding.code <= Code::LostTrail && finding.effect.is_some();
        let is_same_cause = later.function == first.function && is_of_a_claim(later) && is_of_a_claim(first);
        later.place == first.place && (is_same_cause || later.message == first.message)
    });
    findings
}
