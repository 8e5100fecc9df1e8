//! The instructions of the `Code` chunk.

use super::Damage;
use super::opcode::{OPCODES, Opcode};
use super::reader::Reader;

/// The virtual machine has no more registers of either kind.
const REGISTERS: u16 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// A count, or an index into a table.
    Unsigned(u32),
    /// `u32::MAX` stands for every value that is negative or larger.
    Integer(u32),
    Nil,
    Atom(u32),
    X(u16),
    Y(u16),
    /// Label 0 is no place: the instruction raises instead of jumping.
    Label(u32),
    Literal(u32),
    /// A float register or an allocation list.
    Other,
}

pub(crate) struct Instructions<'a> {
    reader: Reader<'a>,
    /// Those of the last instruction. A list is always the last operand, so its items simply follow.
    pub operands: Vec<Operand>,
}

impl<'a> Instructions<'a> {
    pub fn new(code: &'a [u8]) -> Self {
        Self { reader: Reader(code), operands: Vec::with_capacity(16) }
    }

    pub fn remaining(&self) -> usize {
        self.reader.0.len()
    }

    /// Reads the next instruction. Past the end, that is `IntCodeEnd`.
    #[inline]
    pub fn advance(&mut self) -> Result<Opcode, Damage> {
        self.operands.clear();
        let Some(number) = self.reader.u8() else { return Ok(Opcode::IntCodeEnd) };
        let Some((opcode, count)) = OPCODES[usize::from(number)] else { return Err(Damage::Opcode(number)) };
        let mut left = u32::from(count);
        while left > 0 {
            let Some(items) = self.operand() else { return Err(Damage::Malformed("Code")) };
            left = (left - 1).saturating_add(items);
        }
        Ok(opcode)
    }

    /// Reads one operand, or the head of a list, and then says how many items follow.
    #[inline]
    fn operand(&mut self) -> Option<u32> {
        let operand = match self.reader.tagged()? {
            (0, value) => Operand::Unsigned(value),
            (1 | 6, value) => Operand::Integer(value),
            (2, 0) => Operand::Nil,
            (2, index) => Operand::Atom(index - 1),
            (5, label) => Operand::Label(label),
            (7, 1) => return Some(self.reader.tagged()?.1),
            (7, kind) => self.extended(kind)?,
            tagged => register(tagged)?,
        };
        self.operands.push(operand);
        Some(0)
    }

    fn extended(&mut self, kind: u32) -> Option<Operand> {
        let first = self.reader.tagged()?;
        match kind {
            2 => Some(Operand::Other),
            3 => (0..first.1)
                .try_for_each(|_| self.reader.tagged().and(self.reader.tagged()).map(drop))
                .and(Some(Operand::Other)),
            4 => Some(Operand::Literal(first.1)),
            // A register with a hint from the `Type` chunk, whose format changes with most releases.
            5 => self.reader.tagged().and(register(first)),
            _ => None,
        }
    }
}

#[inline]
fn register((tag, index): (u8, u32)) -> Option<Operand> {
    let index = u16::try_from(index).ok().filter(|&index| index < REGISTERS)?;
    match tag {
        3 => Some(Operand::X(index)),
        4 => Some(Operand::Y(index)),
        _ => None,
    }
}
