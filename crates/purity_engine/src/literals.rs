//! A call that passes a literal goes to a version of its callee without the branches which that rules out.
//!
//! Versions are for verdicts only. Initialisers and proofs take each function as a whole.

use std::sync::Arc;

use purity_ir::{KnownValue, Literals, Memo, Name, Op, Tested};

use crate::code::Code;
use crate::domain::budget;
use crate::queries::Queries;

/// A function, and the literals that it is given.
type Version = (Name, Arc<Literals>);

#[derive(Default)]
pub struct Versions {
    by_name: Memo<Name, Version>,
    codes: Memo<Name, Arc<Code>>,
    tested: Memo<(Name, u8), Arc<[Tested]>>,
}

impl Queries<'_> {
    /// The function that a name is a version of.
    pub fn whole(&self, version: Name) -> Name {
        self.versions.by_name.find(&version).map_or(version, |(function, _)| function)
    }

    /// The code of a function or of a version, whose calls go to versions in turn.
    pub fn version(&self, name: Name) -> Arc<Code> {
        self.versions.codes.get(name, || {
            let (function, literals) = self.versions.by_name.find(&name).unwrap_or_else(|| (name, Arc::new([])));
            let code = self.function(function);
            let mut known_values: Vec<_> =
                code.body.guards.known_values.iter().map(|(to, known_values)| (*to, known_values)).collect();
            known_values.sort_unstable_by_key(|it| it.0);
            let version_for = |op: &Op| {
                let Op::Call { to, function, .. } = *op else { return None };
                self.version_for(
                    function,
                    known_values[known_values.binary_search_by_key(&to, |it| it.0).ok()?].1,
                    &literals,
                )
            };
            if literals.is_empty() && code.body.instructions.iter().all(|it| version_for(&it.op).is_none()) {
                return Arc::clone(&code);
            }
            let mut body = code.body.clone();
            body.rule_out(&literals);
            for instruction in &mut body.instructions {
                if let (Some(version), Op::Call { function, .. }) = (version_for(&instruction.op), &mut instruction.op)
                {
                    *function = version;
                }
            }
            Arc::new(Code::new(body, self.program))
        })
    }

    /// `own` are the caller's literals.
    fn version_for(&self, callee: Name, known_values: &[KnownValue], own: &Literals) -> Option<Name> {
        let omitted = self.function(callee).body.guards.omitted;
        let literal = |&tested: &Tested| {
            let whole = match known_values.get(usize::from(tested.parameter)) {
                Some(KnownValue::Record(_, fields)) if let Some(field) = tested.field => {
                    return Some((tested, fields.iter().rfind(|it| it.0 == field).map_or(omitted, |it| it.1)?));
                }
                Some(&(KnownValue::Literal(literal) | KnownValue::Record(literal, _))) => literal,
                Some(&KnownValue::Parameter(parameter)) => Tested::whole(parameter).among(own)?,
                Some(KnownValue::Nothing) => return None,
                None => omitted?,
            };
            (tested.field.is_none() || Some(whole) == omitted).then_some((tested, whole))
        };
        let literals: Arc<Literals> = self.tested(callee, budget::LITERAL_CALLS).iter().filter_map(literal).collect();
        (!literals.is_empty()).then(|| {
            let name = Name::from(format!("{callee} given {literals:?}"));
            self.versions.by_name.get(name, || (callee, literals));
            name
        })
    }

    /// What a function tests, or passes on to be tested within this many calls.
    fn tested(&self, function: Name, calls: u8) -> Arc<[Tested]> {
        self.versions.tested.get((function, calls), || {
            let body = &self.function(function).body;
            let mut tested: Vec<_> = body.guards.tested().collect();
            let passing: rustc_hash::FxHashMap<_, _> = body
                .guards
                .known_values
                .iter()
                .filter(|it| calls > 0 && it.1.iter().any(|value| matches!(value, KnownValue::Parameter(_))))
                .map(|(to, known_values)| (*to, known_values))
                .collect();
            for instruction in body.instructions.iter().filter(|_| !passing.is_empty()) {
                if let Op::Call { to, function, .. } = instruction.op
                    && let Some(known_values) = passing.get(&to)
                {
                    for inner in self.tested(function, calls - 1).iter() {
                        if let Some(&KnownValue::Parameter(parameter)) = known_values.get(usize::from(inner.parameter))
                        {
                            tested.push(Tested::whole(parameter));
                        }
                    }
                }
            }
            tested.sort_unstable();
            tested.dedup();
            tested.truncate(budget::LITERALS);
            tested.into()
        })
    }
}
