//! A self-check for bodies, which debug builds of the engine run on everything that they load.

use crate::{Body, Field, Op};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("instruction {index} {fault}")]
pub struct Malformed {
    pub index: usize,
    pub fault: &'static str,
}

pub fn verify(body: &Body) -> Result<(), Malformed> {
    for (index, instruction) in body.instructions.iter().enumerate() {
        if let Some(fault) = fault(&instruction.op, body.variables) {
            return Err(Malformed { index, fault });
        }
    }
    Ok(())
}

fn fault(op: &Op, variables: u32) -> Option<&'static str> {
    let mut highest = op.target();
    op.for_each_operand(|var| highest = highest.max(Some(var)));
    if highest.is_some_and(|var| var.0 >= variables) {
        return Some("uses a variable that the body does not have");
    }
    match op {
        Op::Store { field: Field::Deep, .. } => Some("stores to `**`"),
        Op::Store { field: Field::Capture(_), .. } => Some("stores to a capture"),
        Op::New { object, .. } if object.fields.iter().any(|(field, _)| *field == Field::Deep) => {
            Some("initialises `**`")
        }
        _ => None,
    }
}
