//! Holding functions to rules. A rule reports the effects that were found, and never a lost trail.

use purity_engine::{Analysis, Cause};
use purity_frontend::Ruled;
use purity_ir::{Class, Field, Mode, Name, Place};
use rustc_hash::FxHashMap;

use crate::rule::{Advice, Duty, Rule};
use crate::{Code, Finding, Severity, Waivers};

/// What one rule asks of one function.
pub struct Ruling<'a> {
    pub rule: &'a Rule,
    pub duty: &'a Duty,
    pub subject: Ruled,
    pub severity: Severity,
    /// What the function's own claim waives.
    pub waivers: Waivers,
}

impl Ruling<'_> {
    /// The function to analyse, if it is judged on its own.
    pub fn judged(&self) -> Option<Name> {
        (!self.duty.runs_in_place).then_some(self.subject.function)
    }

    fn forbids(&self, cause: &Cause) -> bool {
        let class = cause.witness.class;
        // A dependency's state is mostly a cache, and is not the user's to mend.
        let is_in_dependency = cause.witness.chain.last().is_some_and(|link| !link.is_own);
        !(self.rule.lets_through(self.duty, class)
            || self.waivers.cover(class)
            || self.duty.may_read && cause.mode == Mode::Observes
            || class == Class::MutableState && is_in_dependency)
    }

    fn excuses_write(&self, cause: &Cause) -> bool {
        cause.written.as_ref().is_some_and(|path| {
            let position = (path.parameter + 1).saturating_sub(self.subject.receivers);
            let is_free = |field: &Field| matches!(field, Field::Named(name) if self.rule.may_assign.iter().any(|it| **it == **name));
            // A rough summary says that something changes, and not where.
let is_vague = path.fields.contains(&Field::Deep) && cause.witness.chain.len() == 1;
is_vague || self.duty.may_change.contains(&position) || path.fields.iter().any(is_free)
        })
    }

    fn advice(&self, class: Class, is_only_observed: bool) -> &Advice {
        let particular = match class {
            Class::Mutation => &self.rule.mutates,
            _ if is_only_observed || matches!(class, Class::Time | Class::Random) => &self.rule.observes,
            _ => &None,
        };
        particular.as_ref().unwrap_or(&self.rule.changes)
    }

    fn finding(&self, Cause { witness, line, .. }: Cause, is_only_observed: bool) -> Finding {
        let (Ruled { id, place, .. }, Advice { harm, help }) =
            (&self.subject, self.advice(witness.class, is_only_observed));
        let message = format!("`{id}` {}, but it {witness}, {harm}", self.duty.role);
        let place = if line == 0 { *place } else { Place { line, ..*place } };
        Finding {
            rule: Some(self.rule.name.clone()),
            effect: Some(witness.class.name().to_owned()),
            witness: Some(witness),
            ..Finding::new(Code::BrokenRule, self.severity, id, place, message).with_help(help)
        }
    }
}

/// Each cause is found in the last function on its chain that a rule forbids it.
pub fn judge_rules(wanted: &[&Ruling<'_>], all: &[Ruling<'_>], analysis: &Analysis<'_>) -> Vec<Finding> {
    let by_function: FxHashMap<_, _> = all.iter().rev().map(|it| (it.subject.function, it)).collect();
    let mut findings = Vec::new();
    for &ruling in wanted {
        let causes = ruling.judged().map(|function| analysis.causes(function)).unwrap_or_default();
        for mut cause in causes.iter().filter(|cause| ruling.forbids(cause) && !ruling.excuses_write(cause)).cloned() {
            let changes = |other: &Cause| {
                (other.line, other.witness.class, other.mode) == (cause.line, cause.witness.class, Mode::Changes)
            };
            let is_only_observed = !causes.iter().any(changes);
            let holder = |at: usize| {
                let other = *by_function.get(&cause.witness.chain[at].body?)?;
                let may_mutate = cause.witness.class == Class::Mutation && !other.duty.may_change.is_empty();
                (other.forbids(&cause) && !may_mutate).then_some((at, other))
            };
            let (at, nearest) = (1..cause.witness.chain.len()).rev().find_map(holder).unwrap_or((0, ruling));
            cause.witness.chain.drain(..at);
            cause.line = cause.witness.chain.first().map_or(cause.line, |link| link.line);
            findings.push(nearest.finding(cause, is_only_observed));
        }
    }
    findings
}
