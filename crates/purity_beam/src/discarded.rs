//! Calls that stand as statements. These are read from debug info: bytecode cannot tell `f(x)` from
//! `_ = f(x)`, and the compiler deletes the very calls that it knows to be pointless.

use purity_frontend::Discarded;
use purity_ir::{Body, Name, Place};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Beam;
use crate::format::opcode::Opcode;
use crate::format::{Container, Operand, Term};
use crate::library::Tier;
use crate::lower::lower_statement;
use crate::names::Mfa;
use crate::unit::Unit;

/// A function with one of these in its name is called in order to throw.
const VALIDATORS: [&str; 10] =
    ["!", "assert", "check", "ensure", "error", "expect", "raise", "throw", "valid", "verify"];

pub(crate) fn find(beam: &Beam) -> Vec<Discarded> {
    beam.library.project().into_par_iter().flat_map_iter(|unit| in_module(beam, unit).unwrap_or_default()).collect()
}

fn in_module(beam: &Beam, unit: &Unit) -> Option<Vec<Discarded>> {
    let file = beam.library.files.read(unit.beam).ok()?;
    let container = Container::open(&file).ok()?;
    let bytes = container.debug_info()?;
    let info = Term::decode(&bytes)?;
    let definitions = match info.tuple().get(2)?.tuple() {
        [Term::List(forms), _] => forms.iter().filter_map(erlang_definition).collect(),
        [_, module, _] => module.get("definitions")?.list().iter().filter_map(elixir_definition).collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for (name, arity, clauses) in definitions {
        let owner = Mfa { module: &unit.name, name, arity };
        let Some(head) = unit.function(owner.intern()) else { continue };
        let file = Some(unit.source_of(head, &beam.library));
        statements(clauses, &mut |statement| {
            let call =
                if unit.is_elixir { elixir_call(statement, &unit.name) } else { erlang_call(statement, &unit.name) };
            if let Some((callee, line)) = call.filter(|(callee, _)| gives_a_value(beam, *callee)) {
                let place = Place { file, line };
                found.push(Discarded {
                    call: if passes_a_fun(statement) {
                        format!("statement~{line} {callee} {owner}").into()
                    } else {
                        callee.intern()
                    },
                    callee: spelling(callee, unit),
                    id: owner.label(),
                    place,
                });
            }
        });
    }
    found.sort_by_key(|it| it.place);
    Some(found)
}

/// The body of `statement~LINE CALLEE OWNER`. Whether such a call is pointless depends on the fun that it passes.
pub(crate) fn statement_body(beam: &Beam, name: Name) -> Option<Body> {
    let (line, functions) = name.strip_prefix("statement~")?.split_once(' ')?;
    let (callee, owner) = functions.split_once(' ')?;
    let (line, owner) = (line.parse().ok()?, Mfa::parse(owner)?);
    let unit = beam.library.unit(owner.module)?;
    let mut parts = unit.module.functions.iter().filter(|function| unit.mfa(function).owner() == owner);
    parts.find_map(|function| lower_statement(beam, unit, function, callee.into(), line))
}

fn passes_a_fun(call: &Term) -> bool {
    let is_fun = |argument: &Term| matches!(argument.tuple().first().and_then(Term::atom), Some("fn" | "&" | "fun"));
    call.tuple().last().is_some_and(|arguments| arguments.list().iter().any(is_fun))
}

type Definition<'a> = (&'a str, u32, &'a Term<'a>);

fn erlang_definition<'a>(form: &'a Term<'a>) -> Option<Definition<'a>> {
    let [kind, _, name, arity, clauses] = form.tuple() else { return None };
    (kind.atom()? == "function").then_some((name.atom()?, arity.unsigned()?, clauses))
}

fn elixir_definition<'a>(definition: &'a Term<'a>) -> Option<Definition<'a>> {
    let [signature, _, _, clauses] = definition.tuple() else { return None };
    let [name, arity] = signature.tuple() else { return None };
    Some((name.atom()?, arity.unsigned()?, clauses))
}

/// Visits each expression of a block but the last. What stands in a `try` may be there to throw.
fn statements<'a>(tree: &'a Term<'a>, visit: &mut impl FnMut(&'a Term<'a>)) {
    match (tree.tuple().first().and_then(Term::atom), tree.tuple()) {
        (Some("try" | "catch"), _) => return,
        (Some("__block__" | "block"), [_, _, body]) | (Some("clause"), [_, _, _, _, body]) => {
            body.list().iter().rev().skip(1).for_each(&mut *visit);
        }
        _ => {}
    }
    tree.tuple().iter().chain(tree.list()).for_each(|part| statements(part, visit));
}

fn elixir_call<'a>(statement: &'a Term<'a>, own: &'a str) -> Option<(Mfa<'a>, u32)> {
    let [target, meta, Term::List(arguments)] = statement.tuple() else { return None };
    let (module, name) = match target.tuple() {
        [dot, _, parts] if let (Some("."), [module, name]) = (dot.atom(), parts.list()) => {
            (module.atom()?, name.atom()?)
        }
        _ => (own, target.atom()?),
    };
    let line = meta.get("line")?.unsigned().filter(|_| meta.get("generated").is_none())?;
    Some((Mfa { module, name, arity: arguments.len().try_into().ok()? }, line))
}

fn erlang_call<'a>(statement: &'a Term<'a>, own: &'a str) -> Option<(Mfa<'a>, u32)> {
    let atom = |node: &'a Term<'a>| match node.tuple() {
        [kind, _, value] if kind.atom() == Some("atom") => value.atom(),
        _ => None,
    };
    let [kind, position, target, Term::List(arguments)] = statement.tuple() else { return None };
    let (module, name) = match target.tuple() {
        [_, _, module, name] => (atom(module)?, atom(name)?),
        _ => (own, atom(target)?),
    };
    let line = position.tuple().first().unwrap_or(position).unsigned()?;
    (kind.atom()? == "call").then_some((Mfa { module, name, arity: arguments.len().try_into().ok()? }, line))
}

/// Elixir turns some calls into Erlang's before it writes debug info.
fn spelling(callee: Mfa, unit: &Unit) -> String {
    match (callee.module, callee.name) {
        ("maps", "put" | "merge" | "keys" | "values") if unit.is_elixir => Mfa { module: "Elixir.Map", ..callee },
        ("maps", "remove") if unit.is_elixir => Mfa { module: "Elixir.Map", name: "delete", ..callee },
        _ => callee,
    }
    .label()
}

/// False for a function that may be called only to see whether it throws, or that always gives the same atom.
fn gives_a_value(beam: &Beam, callee: Mfa) -> bool {
    let converts = callee.module == "erlang" && callee.name.contains("_to_") || callee.name.starts_with("to_");
    // `Map.fetch!/2` is `:maps.get/2` by now.
    let fetches = (callee.module, callee.name, callee.arity) == ("maps", "get", 2);
    // These are called to run a stream, whose effects are not their own.
    let drains = matches!(
        (callee.module, callee.name),
        ("Elixir.Stream", "run") | ("Elixir.Enum", "at" | "count" | "into" | "take")
    );
    if converts || fetches || drains || VALIDATORS.iter().any(|word| callee.name.contains(word)) {
        return false;
    }
    let Some(unit) = beam.library.unit(callee.module) else { return false };
    if unit.tier == Tier::Platform {
        return true;
    }
    let (mut raises, mut computes) = (false, false);
    let mut seen = FxHashSet::default();
    let mut pending = Vec::from_iter(unit.function(callee.intern()));
    while let Some(function) = pending.pop() {
        unit.module.scan(function, |opcode, operands| match (opcode, operands) {
            (Opcode::Call | Opcode::CallLast | Opcode::CallOnly, &[_, Operand::Label(entry), ..]) => {
                let next = unit.module.function_at(entry).filter(|&next| seen.insert(next));
                pending.extend(next.map(|next| &unit.module.functions[next]));
            }
            (Opcode::CallExt | Opcode::CallExtLast | Opcode::CallExtOnly, &[_, Operand::Unsigned(import), ..]) => {
                let name = unit.import(import).map_or("", |callee| callee.name);
                raises |= name == "exit" || VALIDATORS.iter().any(|word| name.contains(word));
                computes = true;
            }
            (Opcode::Badmatch, _) => raises = true,
            (
                Opcode::PutTuple2
                | Opcode::PutList
                | Opcode::PutMapAssoc
                | Opcode::PutMapExact
                | Opcode::UpdateRecord
                | Opcode::BsCreateBin,
                _,
            )
            | (Opcode::GcBif2, [Operand::Label(0), ..]) => computes = true,
            _ => {}
        });
    }
    computes && !raises
}
