//! Bytecode, reduced to what it does with references, fields and control.
//!
//! `noak` reads the rest of a class file. Its instructions panic on a valid `switch` whose last case is the largest `int`.

use purity_ir::Name;

use super::reader::Reader;
use super::{Class, Constant, Damaged, Decoded, FieldRef, MethodRef, Pool};

const BAD_JUMP: Damaged = Damaged::Content("a jump does not lead to an instruction");

pub(crate) struct Code {
    pub locals: usize,
    pub steps: Vec<Step>,
    /// The source line of each step, or 0.
    pub lines: Vec<u32>,
    pub handlers: Vec<Handler>,
}

/// Positions are indexes of steps.
pub(crate) struct Handler {
    pub covers: std::ops::Range<usize>,
    pub target: usize,
    /// `None` for `finally` and `synchronized`.
    pub catches: Option<Name>,
}

/// One instruction. Sizes count stack slots, and targets are indexes of steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    /// Makes primitives out of whatever it takes.
    Compute {
        takes: u8,
        gives: u8,
    },
    CompareWide {
        takes: u8,
    },
    Null,
    Constant(Constant),
    Load {
        local: usize,
        size: u8,
        reference: bool,
    },
    Store {
        local: usize,
        size: u8,
        reference: bool,
    },
    LoadElement {
        size: u8,
        reference: bool,
    },
    StoreElement {
        size: u8,
    },
    Pop(u8),
    /// Copies the top `size` slots to below the `under` slots that follow them.
    Duplicate {
        size: u8,
        under: u8,
    },
    Swap,
    Branch {
        takes: u8,
        when: Condition,
        target: usize,
    },
    Goto(usize),
    Switch(Box<[usize]>),
    /// `jsr`: goes to the target, and later on to the next step.
    Subroutine(usize),
    EndSubroutine,
    Return {
        size: u8,
    },
    Throw,
    Monitor,
    GetStatic(FieldRef),
    PutStatic(FieldRef),
    GetField(FieldRef),
    PutField(FieldRef),
    Invoke(Invoke, MethodRef),
    /// With the index of its call site in the pool.
    InvokeDynamic(u16),
    New(Name),
    NewArray {
        ty: Name,
        dimensions: u8,
    },
    Cast(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invoke {
    Static,
    Special,
    Virtual,
}

/// When a branch is taken. With one operand, the other is zero or null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Equal,
    Unequal,
    Ordered,
}

impl Step {
    pub fn targets(&self) -> &[usize] {
        match self {
            Self::Branch { target, .. } | Self::Goto(target) | Self::Subroutine(target) => std::slice::from_ref(target),
            Self::Switch(targets) => targets,
            _ => &[],
        }
    }

    fn targets_mut(&mut self) -> &mut [usize] {
        match self {
            Self::Branch { target, .. } | Self::Goto(target) | Self::Subroutine(target) => std::slice::from_mut(target),
            Self::Switch(targets) => targets,
            _ => &mut [],
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Self::Goto(_) | Self::Switch(_) | Self::EndSubroutine | Self::Return { .. } | Self::Throw)
    }
}

/// A `Code` attribute, split into its parts.
struct Parts<'a> {
    locals: u16,
    bytecode: &'a [u8],
    handlers: &'a [u8],
    /// Offsets with their source lines, sorted.
    lines: Vec<(usize, u32)>,
}

impl<'a> Parts<'a> {
    fn split(attribute: &'a [u8], class: &Class) -> Decoded<Self> {
        let mut reader = Reader::new(attribute);
        reader.skip(2)?;
        let locals = reader.u16()?;
        let bytecode = reader.sized()?;
        if bytecode.is_empty() || bytecode.len() > usize::from(u16::MAX) {
            return Err(Damaged::Content("a method's code has an impossible size"));
        }
        let count = usize::from(reader.u16()?);
        let handlers = reader.take(8 * count)?;
        let mut lines = Vec::new();
        for _ in 0..reader.u16()? {
            let (name, mut content) = (reader.u16()?, Reader::new(reader.sized()?));
            if class.pool.bytes(name)? == b"LineNumberTable" {
                for _ in 0..content.u16()? {
                    lines.push((content.u16()?.into(), class.inlined.source_line(content.u16()?.into())));
                }
            }
        }
        lines.sort_by_key(|&(offset, _)| offset);
        Ok(Self { locals, bytecode, handlers, lines })
    }
}

pub(super) fn first_line(attribute: &[u8], class: &Class) -> Decoded<u32> {
    Ok(Parts::split(attribute, class)?.lines.first().map_or(0, |&(_, line)| line))
}

impl Code {
    pub(super) fn parse(attribute: &[u8], class: &Class) -> Decoded<Self> {
        let parts = Parts::split(attribute, class)?;
        let mut reader = Reader::new(parts.bytecode);
        let (mut steps, mut offsets) = (Vec::new(), Vec::new());
        while reader.at < parts.bytecode.len() {
            offsets.push(reader.at);
            steps.push(step(&mut reader, &class.pool)?);
        }
        let index = |offset: usize| offsets.binary_search(&offset).map_err(|_| BAD_JUMP);
        for target in steps.iter_mut().flat_map(Step::targets_mut) {
            *target = index(*target)?;
        }
        let mut handlers = Vec::new();
        let mut table = Reader::new(parts.handlers);
        while table.at < parts.handlers.len() {
            let (start, end) = (index(table.u16()?.into())?, usize::from(table.u16()?));
            let covers = start..offsets.partition_point(|&offset| offset < end);
            let target = index(table.u16()?.into())?;
            let catches = Some(table.u16()?).filter(|&ty| ty != 0).map(|ty| class.pool.class(ty)).transpose()?;
            handlers.push(Handler { covers, target, catches });
        }
        let line = |offset: &usize| {
            let before = &parts.lines[..parts.lines.partition_point(|(start, _)| start <= offset)];
            before.last().or(parts.lines.first()).map_or(0, |&(_, line)| line)
        };
        Ok(Self { locals: parts.locals.into(), lines: offsets.iter().map(line).collect(), steps, handlers })
    }

    /// For each step, whether anything but the step before it leads there.
    pub fn jump_targets(&self) -> Vec<bool> {
        let mut marks = vec![false; self.steps.len()];
        let jumps = self.steps.iter().flat_map(Step::targets).copied();
        jumps.chain(self.handlers.iter().map(|handler| handler.target)).for_each(|target| marks[target] = true);
        marks
    }
}

/// Families of opcodes come in the order int, long, float, double, reference, byte, char, short.
fn size(kind: u8) -> u8 {
    if kind == 1 || kind == 3 { 2 } else { 1 }
}

fn load(kind: u8, local: impl Into<usize>) -> Step {
    Step::Load { local: local.into(), size: size(kind), reference: kind == 4 }
}

fn store(kind: u8, local: impl Into<usize>) -> Step {
    Step::Store { local: local.into(), size: size(kind), reference: kind == 4 }
}

/// Jump targets are still offsets.
fn step(reader: &mut Reader<'_>, pool: &Pool<'_>) -> Decoded<Step> {
    let start = reader.at;
    let opcode = reader.u8()?;
    let integer = |value: i32| Step::Constant(Constant::Integer(value));
    Ok(match opcode {
        0x01 => Step::Null,
        0x02..=0x08 => integer(i32::from(opcode) - 3),
        0x10 => integer(reader.u8()?.cast_signed().into()),
        0x11 => integer(reader.u16()?.cast_signed().into()),
        0x12 => Step::Constant(pool.constant(reader.u8()?.into())?),
        0x13 | 0x14 => Step::Constant(pool.constant(reader.u16()?)?),
        0x15..=0x19 => load(opcode - 0x15, reader.u8()?),
        0x1a..=0x2d => load((opcode - 0x1a) / 4, (opcode - 0x1a) % 4),
        0x2e..=0x35 => Step::LoadElement { size: size(opcode - 0x2e), reference: opcode == 0x32 },
        0x36..=0x3a => store(opcode - 0x36, reader.u8()?),
        0x3b..=0x4e => store((opcode - 0x3b) / 4, (opcode - 0x3b) % 4),
        0x4f..=0x56 => Step::StoreElement { size: size(opcode - 0x4f) },
        0x57 | 0x58 => Step::Pop(opcode - 0x56),
        0x59..=0x5e => Step::Duplicate { size: 1 + (opcode - 0x59) / 3, under: (opcode - 0x59) % 3 },
        0x5f => Step::Swap,
        0x84 => reader.skip(2).map(|()| Step::Compute { takes: 0, gives: 0 })?,
        0x99..=0xab | 0xc6..=0xc9 => jump(opcode, start, reader)?,
        0xac..=0xb0 => Step::Return { size: size(opcode - 0xac) },
        0xb1 => Step::Return { size: 0 },
        0xb2 => Step::GetStatic(pool.field(reader.u16()?)?),
        0xb3 => Step::PutStatic(pool.field(reader.u16()?)?),
        0xb4 => Step::GetField(pool.field(reader.u16()?)?),
        0xb5 => Step::PutField(pool.field(reader.u16()?)?),
        0xb6 => Step::Invoke(Invoke::Virtual, pool.method(reader.u16()?)?),
        0xb7 => Step::Invoke(Invoke::Special, pool.method(reader.u16()?)?),
        0xb8 => Step::Invoke(Invoke::Static, pool.method(reader.u16()?)?),
        0xb9 => Step::Invoke(Invoke::Virtual, pool.method(reader.padded_index()?)?),
        0xba => Step::InvokeDynamic(reader.padded_index()?),
        0xbb => Step::New(pool.class(reader.u16()?)?),
        0xbc => {
            let types = ["boolean[]", "char[]", "float[]", "double[]", "byte[]", "short[]", "int[]", "long[]"];
            let ty = types.get(usize::from(reader.u8()?.wrapping_sub(4)));
            Step::NewArray { ty: Name::new(ty.ok_or(Damaged::Content("no such array type"))?), dimensions: 1 }
        }
        0xbd => Step::NewArray { ty: format!("{}[]", pool.class(reader.u16()?)?).into(), dimensions: 1 },
        0xbf => Step::Throw,
        0xc0 => Step::Cast(pool.class(reader.u16()?)?),
        0xc1 => reader.skip(2).map(|()| Step::Compute { takes: 1, gives: 1 })?,
        0xc2 | 0xc3 => Step::Monitor,
        0xc4 => match (reader.u8()?, reader.u16()?) {
            (wide @ 0x15..=0x19, local) => load(wide - 0x15, local),
            (wide @ 0x36..=0x3a, local) => store(wide - 0x36, local),
            (0xa9, _) => Step::EndSubroutine,
            _ => reader.skip(2).map(|()| Step::Compute { takes: 0, gives: 0 })?,
        },
        0xc5 => Step::NewArray { ty: pool.class(reader.u16()?)?, dimensions: reader.u8()? },
        _ => arithmetic(opcode)?,
    })
}

fn arithmetic(opcode: u8) -> Decoded<Step> {
    let width = 1 + opcode % 2;
    let (takes, gives) = match opcode {
        0x00 => (0, 0),
        0x0b..=0x0d => (0, 1),
        0x09 | 0x0a | 0x0e | 0x0f => (0, 2),
        0x60..=0x73 | 0x7e..=0x83 => (2 * width, width),
        0x74..=0x77 => (width, width),
        0x78..=0x7d => (width + 1, width),
        0x86 | 0x8b | 0x91..=0x93 | 0xbe => (1, 1),
        0x85 | 0x87 | 0x8c | 0x8d => (1, 2),
        0x88 | 0x89 | 0x8e | 0x90 => (2, 1),
        0x8a | 0x8f => (2, 2),
        0x95 | 0x96 => return Ok(Step::CompareWide { takes: 2 }),
        0x94 | 0x97 | 0x98 => return Ok(Step::CompareWide { takes: 4 }),
        _ => return Err(Damaged::Content("no such instruction")),
    };
    Ok(Step::Compute { takes, gives })
}

fn jump(opcode: u8, start: usize, reader: &mut Reader<'_>) -> Decoded<Step> {
    let target = |distance: i32| start.checked_add_signed(distance as isize).ok_or(BAD_JUMP);
    let near = |reader: &mut Reader<'_>| target(reader.u16()?.cast_signed().into());
    Ok(match opcode {
        0xa7 => Step::Goto(near(reader)?),
        0xa8 => Step::Subroutine(near(reader)?),
        0xa9 => reader.skip(1).map(|()| Step::EndSubroutine)?,
        0xc8 => Step::Goto(target(reader.i32()?)?),
        0xc9 => Step::Subroutine(target(reader.i32()?)?),
        0xaa | 0xab => {
            reader.skip(3 - start % 4)?;
            let mut targets = vec![target(reader.i32()?)?];
            let first = i64::from(reader.i32()?);
            let (count, key_size) = if opcode == 0xaa { (i64::from(reader.i32()?) - first + 1, 0) } else { (first, 4) };
            for _ in 0..count {
                reader.skip(key_size)?;
                targets.push(target(reader.i32()?)?);
            }
            Step::Switch(targets.into())
        }
        _ => {
            let when = match opcode {
                0x99 | 0x9f | 0xa5 | 0xc6 => Condition::Equal,
                0x9a | 0xa0 | 0xa6 | 0xc7 => Condition::Unequal,
                _ => Condition::Ordered,
            };
            Step::Branch { takes: if (0x9f..=0xa6).contains(&opcode) { 2 } else { 1 }, when, target: near(reader)? }
        }
    })
}
