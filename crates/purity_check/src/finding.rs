//! What `purity check` reports.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use purity_engine::Witness;
use purity_frontend::Unchecked;
use purity_ir::{Class, Place};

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
    BrokenRule "broken-rule" "A function has an effect that its framework rules out.",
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
    /// What the message says of the function: the class that is waived needlessly, or why it is unchecked.
    pub detail: Option<String>,
    pub help: Option<String>,
    /// Where the claim is written.
    pub claim: Option<Place>,
    pub rule: Option<String>,
    pub witness: Option<Witness>,
    /// The line's other effects that its claim or rule forbids, one for each class.
    pub others: Vec<Witness>,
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
            detail: None,
            help: None,
            claim: None,
            others: Vec::new(),
            rule: None,
            witness: None,
            effect: None,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The evidence for each of its effects, the most telling first.
    pub fn witnesses(&self) -> impl Iterator<Item = &Witness> {
        self.witness.iter().chain(&self.others)
    }

    /// Where its effect comes from in the end, if it has one. Findings with the same cause are mended together.
    pub fn cause(&self) -> Option<(Option<&str>, Class, Place)> {
        let (witness, rule) = (self.witness.as_ref()?, self.rule.as_deref());
        let last = witness.chain.iter().rfind(|link| link.is_own).or(witness.chain.last())?;
        Some((rule, witness.class, last.place()))
    }

    pub fn unchecked(Unchecked { id, place, reason, advisory }: &Unchecked) -> Self {
        let finding = Self::new(Code::Unchecked, Severity::of(*advisory), id, *place, format!("`{id}` {reason}"));
        Self { detail: Some(reason.clone()), ..finding }
    }
}

/// Sorts findings by place, and keeps the most telling of those that one line of a function causes.
pub fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    // A rule adds nothing to a claim that fails there anyway.
    let broken = findings.iter().filter(|it| it.code == Code::BrokenClaim && it.severity == Severity::Error);
    let broken: BTreeSet<_> = broken.map(|it| (it.place, it.effect.clone())).collect();
    findings.retain(|it| it.rule.is_none() || !broken.contains(&(it.place, it.effect.clone())));
    findings.sort_by_cached_key(|finding| {
        let rank = finding.witness.as_ref().map(Witness::rank);
        (finding.place, finding.function.clone(), finding.severity, finding.code, rank.is_none(), rank)
    });
    findings.dedup_by(|later, first| {
        let is_of_a_claim = |finding: &Finding| finding.code <= Code::LostTrail && finding.effect.is_some();
        let is_same_line = later.place == first.place
            && later.function == first.function
            && is_of_a_claim(later)
            && is_of_a_claim(first);
        let is_new = |other: &Witness| first.witnesses().all(|it| it.class != other.class);
        let other = later.witness.take_if(|other| is_same_line && later.severity == first.severity && is_new(other));
        first.others.extend(other);
        is_same_line || later.place == first.place && later.message == first.message
    });
    findings
}

/// A rule's cause that is reached from more places than this, such as a table of translations, gives one finding.
const MOST_PLACES: usize = 5;

pub fn fold_common_causes(findings: &mut Vec<Finding>) {
    let mut places = BTreeMap::<_, Vec<usize>>::new();
    for (at, finding) in findings.iter().enumerate().filter(|(_, it)| it.rule.is_some()) {
        places.entry((finding.severity, finding.cause())).or_default().push(at);
    }
    let common: Vec<_> = places.into_values().filter(|places| places.len() > MOST_PLACES).collect();
    let mut is_folded = vec![false; findings.len()];
    for places in common {
        let _ = write!(findings[places[0]].message, "; {} more lines have the same cause", places.len() - 1);
        for &at in &places[1..] {
            is_folded[at] = true;
        }
    }
    let mut is_folded = is_folded.into_iter();
    findings.retain(|_| is_folded.next() == Some(false));
}
