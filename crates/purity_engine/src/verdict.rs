//! What a solved function amounts to.

use purity_ir::{Class, Field, Mode, Name};

use crate::Analysis;
use crate::effects::Effects;
use crate::job::JobId;
use crate::node::Node;
use crate::summary::{Summary, Write};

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
        let job = self.judged(function);
        let solution = self.jobs.solution(job);
        let effects = self.effects(job);
        let classes: Vec<_> = effects.classes().collect();
        let conditions = self.conditions(job);
        let has = |mode| classes.iter().any(|&class| !class.is_lost_trail() && effects.has(class, mode));
        let is_lost = classes.iter().any(|class| class.is_lost_trail());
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
            conditions,
            side_effect_free,
            deterministic,
            fresh_result: solution.fresh_result,
            assumes,
        }
    }

    /// Writes are effects only here, at the top: a caller may have passed a fresh object.
    fn effects(&self, job: JobId) -> Effects {
        let summary = &self.jobs.solution(job).summary;
        summary.writes.iter().fold(self.trails.effects(job), |all, write| all | write_effects(summary, write))
    }

    fn conditions(&self, job: JobId) -> Vec<Condition> {
        let solution = self.jobs.solution(job);
        let conditions = solution.summary.deferred.iter().filter_map(|send| {
            let parameter = solution.summary.root(send.receiver).parameter()?;
            Some(Condition { parameter, position: position(self.jobs.body(job).receivers, parameter), line: send.line })
        });
        let mut conditions: Vec<_> = conditions.collect();
        conditions.sort_unstable();
        conditions.dedup_by_key(|condition| condition.parameter);
        conditions
    }
}

pub(crate) fn position(receivers: &[&'static str], parameter: u16) -> Result<u16, &'static str> {
    match receivers.get(usize::from(parameter)) {
        Some(name) => Err(name),
        None => Ok(receivers.iter().fold(parameter + 1, |position, _| position - 1)),
    }
}

/// A write that the call also reads makes the next call differ from this one.
pub(crate) fn write_effects(summary: &Summary, write: &Write) -> Effects {
    let root = summary.root(write.object);
    if let Node::Shared { .. } = root {
        return Effects::of(Class::MutableState, Mode::Changes);
    }
    let loads = summary
        .nodes
        .iter()
        .filter_map(|node| if let Node::Load(object, field) = *node { Some((object, field)) } else { None });
    let mut reads = loads
        .filter(|&(_, field)| field != Field::Deep)
        .chain(summary.reads.iter().map(|read| (read.object, read.field)));
    let reads_it = reads
        .any(|(object, field)| field.overlaps(write.field) && summary.root(object).parameter() == root.parameter());
    Effects::of(Class::Mutation, if reads_it { Mode::Both } else { Mode::Changes })
}
