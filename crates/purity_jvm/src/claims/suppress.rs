//! `@SuppressWarnings`, with the Checker Framework's keys.

use purity_ir::{Body, Field, Op};

use super::outline::Suppression;
use super::promises::Fact;

/// The kinds of error that the Checker Framework has a key for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offence {
    Call,
    AssignField,
    AssignArray,
    Creation,
    MethodReference,
    Argument,
}

impl Offence {
    fn key(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::AssignField => "assign.field",
            Self::AssignArray => "assign.array",
            Self::Creation => "object.creation",
            Self::MethodReference => "methodref",
            Self::Argument => "functional.argument",
        }
    }

    fn of(op: &Op) -> Option<Self> {
        match op {
            Op::Call { .. } | Op::Send { .. } | Op::Effect { .. } => Some(Self::Call),
            Op::Store { field: Field::Element, .. } => Some(Self::AssignArray),
            Op::Store { .. } => Some(Self::AssignField),
            Op::New { .. } => Some(Self::Creation),
            _ => None,
        }
    }
}

/// A key matches if it is a run of whole words from the error's key, in its present or its older form.
fn excuses(key: &str, offence: Offence, fact: Fact) -> bool {
    let (checker, key) = key.rsplit_once(':').unwrap_or(("", key));
    if matches!(key, "all" | "allcheckers") {
        return matches!(checker, "" | "allcheckers" | "purity");
    }
    let older = if fact == Fact::SideEffects { "not.sideeffectfree." } else { "not.deterministic." };
    let forms =
        ["", older, "not.deterministic.not.sideeffectfree."].map(|facts| format!(".purity.{facts}{}.", offence.key()));
    let bounded = (fact == Fact::SideEffects)
        .then_some([".purity.incorrect.sideeffectsonly.", ".purity.unknown.sideeffectsonly."]);
    let key = format!(".{key}.");
    forms.iter().map(String::as_str).chain(bounded.into_iter().flatten()).any(|form| form.contains(&key))
}

pub(super) fn is_excused(suppressions: &[Suppression], line: u32, offence: Offence, fact: Fact) -> bool {
    let in_force = suppressions.iter().filter(|suppression| suppression.lines.contains(&line));
    in_force.flat_map(|suppression| &suppression.keys).any(|key| excuses(key, offence, fact))
}

/// Takes out of a body what its suppressions excuse.
pub(super) fn excuse(body: &mut Body, suppressions: &[Suppression], fact: Fact) {
    body.instructions.retain_mut(|instruction| {
        let offence =
            Offence::of(&instruction.op).filter(|&offence| offence != Offence::Creation || fact == Fact::Determinism);
        if !offence.is_some_and(|offence| is_excused(suppressions, instruction.line, offence, fact)) {
            return true;
        }
        let ty = if let Op::New { object, .. } = &instruction.op { Some(object.ty) } else { None };
        instruction.op.target().map(|to| instruction.op = Op::Opaque { to, ty }).is_some()
    });
}
