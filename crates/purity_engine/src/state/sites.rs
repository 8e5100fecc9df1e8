//! Finding instructions anywhere in the program. The front end says which bodies to look at.

use std::sync::Arc;

use purity_ir::{Field, Memo, Mention, Name, Op, Receiver};
use rayon::prelude::*;

use crate::code::Code;
use crate::queries::Queries;

#[derive(Clone, Copy)]
pub struct Site {
    pub function: Name,
    pub index: u32,
}

#[derive(Default)]
pub struct Accesses {
    /// With the sends that call what the field holds.
    pub loads: Vec<Site>,
    pub stores: Vec<Site>,
}

#[derive(Default)]
pub struct Starts {
    pub has_users: bool,
    /// Calls, sends, loads and stores that may run the function.
    pub by_name: Vec<Site>,
    /// Where the objects that can lead to it are made, with their types.
    pub by_value: Vec<(Site, Name)>,
}

/// Each answer is `None` where there are more bodies to look at than a proof could afford.
#[derive(Default)]
pub struct Sites {
    accesses: Memo<Mention, Option<Arc<Accesses>>>,
    starts: Memo<Name, Option<Arc<Starts>>>,
}

impl Sites {
    pub fn accesses(&self, queries: &Queries<'_>, mention: Mention) -> Option<Arc<Accesses>> {
        self.accesses.get(mention, || {
            let (global, field, owner) = match mention {
                Mention::Global(global, field) => (Some(global), field, None),
                Mention::Field { name, owner, .. } => (None, Field::Named(name), owner),
            };
            let mut found = Accesses::default();
            for (function, code) in lower(queries, queries.program.search(mention)?)? {
                let sends = if global.is_none() { &code.uses().calls[..] } else { &[] };
                for &index in code.uses().accesses(global, field).iter().chain(sends) {
                    let (object, list) = match code.body.instructions[index as usize].op {
                        Op::Load { object, .. } => (object, &mut found.loads),
                        Op::Store { object, .. } => (object, &mut found.stores),
                        Op::Send { selector, receiver, .. }
                            if queries.program.called_field(selector).map(Field::Named) == Some(field) =>
                        {
                            (receiver, &mut found.loads)
                        }
                        _ => continue,
                    };
                    let receiver = code.uses().receiver(&code.body, object);
                    if owner.is_none_or(|owner| queries.program.narrow(receiver, owner).is_some()) {
                        list.push(Site { function, index });
                    }
                }
            }
            Some(Arc::new(found))
        })
    }

    pub fn starts(&self, queries: &Queries<'_>, callee: Name) -> Option<Arc<Starts>> {
        self.starts.get(callee, || {
            let (callers, mut found) = (queries.program.callers(callee)?, Starts::default());
            found.has_users = callers.has_users;
            for (function, code) in lower(queries, callers.by_name)? {
                for (index, instruction) in (0..).zip(&code.body.instructions) {
                    let receiver = match instruction.op {
                        Op::Call { .. } => Receiver::Declared(None),
                        Op::Send { receiver: object, .. } | Op::Load { object, .. } | Op::Store { object, .. } => {
                            code.uses().receiver(&code.body, object)
                        }
                        _ => continue,
                    };
                    found.by_name.extend(
                        queries.program.may_call(&instruction.op, receiver, callee).then_some(Site { function, index }),
                    );
                }
            }
            let makers = lower(queries, callers.by_value.iter().map(|&(_, maker)| maker).collect())?;
            for ((function, code), (ty, _)) in makers.into_iter().zip(callers.by_value) {
                found.by_value.extend(code.uses().makers(ty).iter().map(|&index| (Site { function, index }, ty)));
            }
            Some(Arc::new(found))
        })
    }
}

fn lower(queries: &Queries<'_>, functions: Vec<Name>) -> Option<Vec<(Name, Arc<Code>)>> {
    let is_affordable = functions.len() <= queries.budget.searched_bodies();
    is_affordable.then(|| {
        functions.into_par_iter().with_min_len(16).map(|function| (function, queries.function(function))).collect()
    })
}
