//! The funs that rules hold.

use purity_frontend::{Passed, Ruled};
use purity_ir::{Name, Op, Place, Program};
use rayon::prelude::*;

use crate::Beam;
use crate::names::{Mfa, split_captures};
use crate::unit::Unit;

pub(crate) fn passed(beam: &Beam, passed: &Passed) -> Vec<Ruled> {
    beam.library.project().into_par_iter().flat_map_iter(|unit| in_module(beam, unit, passed)).collect()
}

fn in_module(beam: &Beam, unit: &Unit, passed: &Passed) -> Vec<Ruled> {
    let mut found = Vec::new();
    for body in unit.module.functions.iter().map(|function| beam.body(unit.mfa(function).intern())) {
        for instruction in &body.instructions {
            let Op::Call { function, arguments, .. } = &instruction.op else { continue };
            // A model for certain arguments has those after its arity.
            let callee = Mfa::parse(function.split('~').next().unwrap_or_default());
            if callee.is_some_and(|callee| passed.calls.contains(&callee.label())) {
                let funs = passed.among(&arguments.fixed).iter().flat_map(|&argument| body.made_for(argument));
                found.extend(funs.filter_map(|ty| ruled(beam, ty)));
            }
        }
    }
    found
}

/// The code behind a fun's type, if it is the project's.
fn ruled(beam: &Beam, ty: Name) -> Option<Ruled> {
    let function = Name::new(split_captures(ty.strip_prefix('&')?).0);
    let unit =
        beam.library.unit(Mfa::parse(&function)?.module).filter(|unit| unit.tier == crate::library::Tier::Project)?;
    let head = unit.function(function)?;
    let place = Place { file: Some(unit.source_of(head, &beam.library)), line: unit.line_of(head, &beam.library) };
    Some(Ruled { function, id: unit.mfa(head).label(), place, receivers: 0 })
}
