//! Verdicts in words.

use purity_check::Finding;
use purity_driver::Function;
use purity_driver::words::list;
use purity_engine::{Condition, Verdict};
use purity_frontend::Language;

use super::names::Names;
use super::{Plain, paint, paint_verdict, verdict_style};

/// One line: the verdict, and the nearest reason for it.
pub fn verdict(function: &Function, names: &Names) -> String {
    let verdict = function.facts.verdict;
    let witnesses = match verdict {
        Verdict::Pure => return paint_verdict(verdict),
        Verdict::Conditional => return paint(verdict_style(verdict), conditions(function)),
        Verdict::Impure => function.effects(),
        Verdict::Unknown => function.lost(),
    };
    let others: Vec<_> = witnesses.iter().skip(1).map(|witness| witness.class.name()).collect();
    let also = if others.is_empty() { String::new() } else { format!("; also {}", others.join(", ")) };
    let reason = witnesses.first().map(|witness| names.shorten(&witness.to_string())).unwrap_or_default();
    format!("{}: {}{also}", paint_verdict(verdict), Plain(&reason))
}

pub fn conditions(function: &Function) -> String {
    let conditions = &function.facts.conditions;
    let numbers: Option<Vec<_>> =
        conditions.iter().map(|condition| condition.position.ok().map(|n| n.to_string())).collect();
    let is_on_beam = matches!(function.entry.language, Language::Elixir | Language::Erlang | Language::Gleam);
    match numbers.as_deref() {
        Some([only]) if is_on_beam => format!("pure if the fun given as argument {only} is pure"),
        Some(numbers) if is_on_beam => format!("pure if the funs given as arguments {} are pure", list(numbers)),
        Some(numbers @ [_, _, ..]) => format!("pure if what it calls on arguments {} is pure", list(numbers)),
        _ => format!(
            "pure if what it calls on {} is pure",
            list(&conditions.iter().map(Condition::to_string).collect::<Vec<_>>())
        ),
    }
}

/// A message about the configuration spells ids as they must be written there.
pub fn message(finding: &Finding, names: &Names) -> String {
    if finding.effect.is_some() { names.shorten(&finding.message) } else { finding.message.clone() }
}

/// The width of a column of names. A very long one is left to stick out, so that it does not push the rest aside.
pub fn name_width<'n>(names: impl Iterator<Item = &'n str>) -> usize {
    const WIDEST: usize = 44;
    names.map(|name| name.chars().count()).filter(|&width| width <= WIDEST).max().unwrap_or(0)
}
