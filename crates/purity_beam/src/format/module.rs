//! A module's tables, and where each of its functions lies in the code.
//!
//! Every index into the atoms or literals is checked here, so later passes can use them freely.

use std::ops::Range;

use flate2::bufread::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::lines::{Lines, Location};
use super::opcode::Opcode;
use super::reader::{Reader, inflate};
use super::{Container, Damage, Instructions, Operand, Term};
use crate::names::Mfa;

/// What other modules see of a module. It is much quicker to read than the whole.
pub(crate) struct Interface {
    text: String,
    /// Where each atom starts in `text`, and where the last one ends.
    bounds: Vec<usize>,
    /// The atom of each name, and the arity.
    exports: Vec<(u32, u32)>,
    imports: Vec<Import>,
    /// `None` in a stripped file.
    attributes: Option<Vec<u8>>,
}

pub(crate) struct Module {
    pub interface: Interface,
    pub functions: Vec<Function>,
    pub lambdas: Vec<Lambda>,
    pub lines: Lines,
    /// The source file's path on the machine that compiled it.
    pub compiled_from: Option<String>,
    /// The text of the binaries that the code builds and matches.
    pub strings: Vec<u8>,
    code: Vec<u8>,
    literal_bytes: Vec<u8>,
    literals: Vec<Range<usize>>,
    by_entry: FxHashMap<u32, usize>,
}

#[derive(Clone, Copy)]
struct Import {
    module: u32,
    name: u32,
    arity: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Lambda {
    pub entry: u32,
    pub captures: u32,
}

#[derive(Default)]
pub(crate) struct Function {
    pub name: u32,
    pub arity: u32,
    pub exported: bool,
    pub location: Option<Location>,
    /// It is listed in `-nifs`.
    pub native: bool,
    pub x_registers: u16,
    pub y_registers: u16,
    pub labels: usize,
    /// The labels that something jumps back to, in order.
    pub loops: Vec<u32>,
    code: Range<usize>,
}

impl Interface {
    pub fn read(container: &Container) -> Result<Self, Damage> {
        let (text, bounds) = container.required("AtU8", atoms)?;
        let atom = |number| atom(number, bounds.len() - 1);
        let exports =
            container.required("ExpT", |reader| table(reader, |[name, arity, _]| Some((atom(name)?, arity))))?;
        let imports = container.required("ImpT", |reader| {
            table(reader, |[module, name, arity]| Some(Import { module: atom(module)?, name: atom(name)?, arity }))
        })?;
        let attributes = container.chunk("Attr").map(<[u8]>::to_vec);
        Ok(Self { text, bounds, exports, imports, attributes })
    }

    pub fn name(&self) -> &str {
        self.atom(0)
    }

    pub fn atom(&self, index: u32) -> &str {
        &self.text[self.bounds[index as usize]..self.bounds[index as usize + 1]]
    }

    pub fn atom_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn exports(&self) -> impl Iterator<Item = (&str, u32)> {
        self.exports.iter().map(|&(name, arity)| (self.atom(name), arity))
    }

    pub fn import(&self, index: u32) -> Option<Mfa<'_>> {
        let import = self.imports.get(index as usize)?;
        Some(Mfa { module: self.atom(import.module), name: self.atom(import.name), arity: import.arity })
    }

    pub fn imports(&self) -> impl Iterator<Item = Mfa<'_>> {
        (0..).map_while(|index| self.import(index))
    }

    pub fn has_export(&self, name: &str, arity: u32) -> bool {
        self.exports.iter().any(|export| export.1 == arity && self.atom(export.0) == name)
    }

    /// A keyword list, unless the file was stripped of it or it cannot be decoded.
    pub fn attributes(&self) -> Option<Term<'_>> {
        Term::decode(self.attributes.as_ref()?)
    }
}

impl Module {
    pub fn read(file: &[u8]) -> Result<Self, Damage> {
        let container = Container::open(file)?;
        let interface = Interface::read(&container)?;
        let lambdas = container.optional("FunT", |reader| {
            table(reader, |[_, _, entry, _, captures, _]| Some(Lambda { entry, captures }))
        })?;
        let code = container.required("Code", |mut reader| {
            let header = reader.u32()?;
            reader.take(header as usize).map(|_| reader.0.to_vec())
        })?;
        let literal_bytes = match container.chunk("LitT") {
            None => vec![0; 4],
            Some([0, 0, 0, 0, plain @ ..]) => plain.to_vec(),
            Some(chunk) => inflate(ZlibDecoder::new(chunk.get(4..).unwrap_or_default()))?,
        };
        let mut module = Self {
            interface,
            functions: Vec::new(),
            lambdas,
            lines: container.optional("Line", Lines::read)?,
            compiled_from: container.chunk("CInf").and_then(|chunk| Term::decode(chunk)?.get("source")?.text()),
            strings: container.chunk("StrT").unwrap_or_default().to_vec(),
            code,
            literals: literals(&literal_bytes).ok_or(Damage::Malformed("LitT"))?,
            literal_bytes,
            by_entry: FxHashMap::default(),
        };
        module.find_functions()?;
        Ok(module)
    }

    fn find_functions(&mut self) -> Result<(), Damage> {
        let malformed = Err(Damage::Malformed("Code"));
        let mut instructions = Instructions::new(&self.code);
        let (mut location, mut last_label, mut entry) = (None, 0, 0);
        while instructions.remaining() > 0 {
            let opcode = instructions.advance()?;
            let offset = self.code.len() - instructions.remaining();
            match (opcode, &instructions.operands[..]) {
                (Opcode::IntCodeEnd, _) => {
                    self.finish_functions();
                    return Ok(());
                }
                (Opcode::Label, &[Operand::Unsigned(label)]) if label > last_label => last_label = label,
                (Opcode::Line, &[Operand::Unsigned(index)]) => location = self.lines.get(index),
                (Opcode::FuncInfo, &[_, Operand::Atom(name), Operand::Unsigned(arity @ 0..=255)])
                    if (name as usize) < self.interface.atom_count() =>
                {
                    let mut next = Instructions::new(&self.code[offset..]);
                    let (Opcode::Label, &[Operand::Unsigned(label)]) = (next.advance()?, &next.operands[..]) else {
                        return malformed;
                    };
                    entry = label;
                    self.by_entry.insert(entry, self.functions.len());
                    let code = offset..offset;
                    self.functions.push(Function { name, arity, location, code, ..Function::default() });
                }
                (Opcode::Label | Opcode::Line | Opcode::FuncInfo, _) => return malformed,
                (_, operands) => {
                    let Some(function) = self.functions.last_mut() else { return malformed };
                    let calls = matches!(opcode, Opcode::Call | Opcode::CallLast | Opcode::CallOnly);
                    function.native |= opcode == Opcode::NifStart;
                    function.code.end = offset;
                    function.labels = last_label.saturating_sub(entry) as usize;
                    for &operand in operands {
                        match operand {
                            Operand::X(index) => function.x_registers = function.x_registers.max(index + 1),
                            Operand::Y(index) => function.y_registers = function.y_registers.max(index + 1),
                            Operand::Label(label) if !calls && (entry..=last_label).contains(&label) => {
                                function.loops.push(label);
                            }
                            Operand::Atom(index) if index as usize >= self.interface.atom_count() => return malformed,
                            Operand::Literal(index) if index as usize >= self.literals.len() => return malformed,
                            _ => {}
                        }
                    }
                }
            }
        }
        Err(Damage::Truncated("Code".to_owned()))
    }

    fn finish_functions(&mut self) {
        self.interface.exports.sort_unstable();
        for function in &mut self.functions {
            function.exported = self.interface.exports.binary_search(&(function.name, function.arity)).is_ok();
            function.loops.sort_unstable();
        }
    }

    pub fn atom(&self, index: u32) -> &str {
        self.interface.atom(index)
    }

    /// The index of the function that starts at a label.
    pub fn function_at(&self, entry: u32) -> Option<usize> {
        self.by_entry.get(&entry).copied()
    }

    pub fn instructions(&self, function: &Function) -> Instructions<'_> {
        Instructions::new(&self.code[function.code.clone()])
    }

    /// Visits each instruction of a function.
    pub fn scan(&self, function: &Function, mut visit: impl FnMut(Opcode, &[Operand])) {
        let mut instructions = self.instructions(function);
        while let Some(opcode) = instructions.advance().ok().filter(|&opcode| opcode != Opcode::IntCodeEnd) {
            visit(opcode, &instructions.operands);
        }
    }

    pub fn literal_count(&self) -> usize {
        self.literals.len()
    }

    /// Visits each literal, and each term inside one.
    pub fn for_each_literal_part(&self, mut visit: impl FnMut(&Term)) {
        for literal in self.literals.iter().filter_map(|range| Term::decode(&self.literal_bytes[range.clone()])) {
            let mut pending = vec![&literal];
            while let Some(term) = pending.pop() {
                visit(term);
                match term {
                    Term::List(items) | Term::ImproperList(items) | Term::Tuple(items) => pending.extend(items),
                    Term::Map(pairs) => pending.extend(pairs.iter().flat_map(|(key, value)| [key, value])),
                    _ => {}
                }
            }
        }
    }

    pub fn literal(&self, index: u32) -> Option<Term<'_>> {
        Term::decode(&self.literal_bytes[self.literals[index as usize].clone()])
    }
}

fn atoms(mut reader: Reader) -> Option<(String, Vec<usize>)> {
    // From OTP 28 a negative count says that the lengths are in the compact encoding.
    let count = i32::from_be_bytes(reader.array()?);
    let (mut text, mut bounds) = (String::with_capacity(reader.0.len()), vec![0]);
    for _ in 0..count.unsigned_abs() {
        let length = if count < 0 { reader.tagged()?.1 } else { reader.u8()?.into() };
        text.push_str(str::from_utf8(reader.take(length as usize)?).ok()?);
        bounds.push(text.len());
    }
    (count != 0).then_some((text, bounds))
}

/// Tables count atoms from 1.
fn atom(number: u32, count: usize) -> Option<u32> {
    number.checked_sub(1).filter(|&index| (index as usize) < count)
}

fn table<const N: usize, T>(mut reader: Reader, row: impl Fn([u32; N]) -> Option<T>) -> Option<Vec<T>> {
    let count = reader.u32()?;
    reader.repeat(count, |reader| {
        let mut words = [0; N];
        for word in &mut words {
            *word = reader.u32()?;
        }
        row(words)
    })
}

fn literals(bytes: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut reader = Reader(bytes);
    let count = reader.u32()?;
    reader.repeat(count, |reader| {
        let length = reader.u32()? as usize;
        let start = bytes.len() - reader.0.len();
        reader.take(length).map(|_| start..start + length)
    })
}
