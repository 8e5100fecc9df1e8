//! What a solved function amounts to.

use purity_ir::{Class, Mode, Name};

use super::Judged;
use crate::Analysis;
use crate::domain::effects::Effects;
use crate::domain::node::Node;
use crate::domain::summary::{Summary, Write};
use crate::schedule::{JobId, Jobs};
use crate::solve::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Pure,
    Conditional,
    Unknown,
    Impure,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pure => "pure",
            Self::Conditional => "conditional",
            Self::Unknown => "unknown",
            Self::Impure => "impure",
        }
    }
}

/// A call of something that a parameter reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    /// The index in the IR.
    pub parameter: u16,
    /// The argument's position from 1, or else the receiver's name.
    pub position: Result<u16, &'static str>,
    pub line: u32,
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.position {
            Ok(number) => write!(f, "argument {number}"),
            Err(receiver) => f.write_str(receiver),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Facts {
    pub verdict: Verdict,
    /// Effects and lost trails. [`Analysis::witness`] has the evidence for each.
    pub classes: Vec<Class>,
    /// False for an impure function that may have more classes than these.
    pub is_complete: bool,
    /// One for each parameter, in order.
    pub conditions: Vec<Condition>,
    /// None where a lost trail leaves it open.
    pub side_effect_free: Option<bool>,
    pub deterministic: Option<bool>,
    /// A line that returns a new object, so that results are equal but not identical.
    pub fresh_result: Option<u32>,
    pub assumes: Vec<Name>,
}

impl Analysis<'_> {
    pub fn facts(&self, function: Name) -> Facts {
        let &Judged { job, ref broken_contracts } = self.judged(function);
        let solution = self.jobs.solution(job);
        let effects = effects_with_writes(&self.jobs, job);
        let mut classes: Vec<_> = effects.classes().collect();
        if !effects.is_complete() && !effects.is_impure() && !classes.contains(&Class::Unknown) {
            classes.push(Class::Unknown);
        }
        let conditions = conditions(self.world(), job, |parameter, is_by_contract| {
            !is_by_contract || broken_contracts.contains(&parameter)
        });
        let has = |mode| classes.iter().any(|&class| !class.is_lost_trail() && effects.has(class, mode));
        let is_lost = !effects.is_complete() || classes.iter().any(|class| class.is_lost_trail());
        let lacks = |mode| if has(mode) { Some(false) } else { (!is_lost).then_some(true) };
        let verdict = if has(Mode::Both) {
            Verdict::Impure
        } else if is_lost {
            Verdict::Unknown
        } else if conditions.is_empty() {
            Verdict::Pure
        } else {
            Verdict::Conditional
        };
        let (side_effect_free, deterministic) = (lacks(Mode::Changes), lacks(Mode::Observes));
        let assumes = self.trails.assumes(job).to_vec();
        Facts {
            verdict,
            classes,
            is_complete: effects.is_complete() || verdict != Verdict::Impure,
            conditions,
            side_effect_free,
            deterministic,
            fresh_result: solution.fresh_result,
            assumes,
        }
    }
}

/// Writes are effects only at the top: a caller may have passed a fresh object.
pub(super) fn effects_with_writes(jobs: &Jobs, job: JobId) -> Effects {
    let summary = &jobs.solution(job).summary;
    let mut own = jobs[job].effects;
    if own.caught_wording() != Effects::default() {
        own |= Effects::of(Class::System, Mode::Observes);
    }
    summary.writes.iter().fold(own, |all, write| all | write_effects(summary, write))
}

/// `is_wanted` gets each send's parameter, and whether the send goes by contract.
pub(super) fn conditions(world: World<'_>, job: JobId, is_wanted: impl Fn(u16, bool) -> bool) -> Vec<Condition> {
    let summary = &world.jobs.solution(job).summary;
    let conditions = summary.deferred.iter().filter_map(|send| {
        let parameter = summary.root(send.receiver).parameter()?;
        let is_by_contract =
            world.queries.route(summary.node(send.receiver).receiver(), send.selector).by_contract.is_some();
        let position = position(world.jobs.body(job).receivers, parameter);
        is_wanted(parameter, is_by_contract).then_some(Condition { parameter, position, line: send.line })
    });
    let mut conditions: Vec<_> = conditions.collect();
    conditions.sort_unstable();
    conditions.dedup_by_key(|condition| condition.parameter);
    conditions
}

pub(crate) fn position(receivers: &[&'static str], parameter: u16) -> Result<u16, &'static str> {
    match receivers.get(usize::from(parameter)) {
        Some(name) => Err(name),
        None => Ok(receivers.iter().fold(parameter + 1, |position, _| position - 1)),
    }
}

pub(super) fn write_effects(summary: &Summary, write: &Write) -> Effects {
    match summary.root(write.object) {
        Node::Shared { .. } => Effects::of(Class::MutableState, Mode::Changes),
        _ => Effects::of(Class::Mutation, if summary.reads_back(write) { Mode::Both } else { Mode::Changes }),
    }
}
