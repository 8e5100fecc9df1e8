//! Instructions to text form.

use std::fmt::{self, Display, Formatter};

use super::parse::PUNCTUATION;
use crate::{Arguments, Body, Field, Mode, Name, Op, Var};

impl Display for Body {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut empty = vec![false; self.variables as usize];
        for instruction in &self.instructions {
            instruction.op.for_each_operand(|var| empty[var.0 as usize] = true);
        }
        for var in self.instructions.iter().filter_map(|instruction| instruction.op.target()) {
            empty[var.0 as usize] = false;
        }
        for var in (0..self.variables).filter(|&var| empty[var as usize]) {
            writeln!(f, "  {} = nothing", Var(var))?;
        }
        self.instructions.iter().try_for_each(|instruction| match instruction.line {
            0 => writeln!(f, "  {}", instruction.op),
            line => writeln!(f, "  {}  # line {line}", instruction.op),
        })
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(to) = self.target() {
            write!(f, "{to} = ")?;
        }
        match self {
            Self::Param { index, .. } => write!(f, "${index}"),
            Self::Rest { from, .. } => write!(f, "${from}+"),
            Self::Const { ty, .. } => write!(f, "const {}", Word(*ty)),
            Self::Opaque { ty: None, .. } => write!(f, "opaque"),
            Self::Opaque { ty: Some(ty), .. } => write!(f, "cast {}(opaque)", Word(*ty)),
            Self::Global { name, .. } => write!(f, "global {}", Word(*name)),
            Self::Copy { from, .. } => write!(f, "{from}"),
            Self::Cast { from, ty, .. } => write!(f, "cast {}({from})", Word(*ty)),
            Self::New { object, .. } => {
                let keyword = if object.frozen { "frozen" } else { "new" };
                let fields: Vec<_> = object.fields.iter().map(|(field, value)| format!("{field}: {value}")).collect();
                write!(f, "{keyword} {} {{{}}}", Word(object.ty), fields.join(", "))
            }
            Self::Load { object, field, .. } => write!(f, "{object}.{field}"),
            Self::Store { object, field, value } => write!(f, "store {object}.{field}, {value}"),
            Self::Call { function, arguments, .. } => write!(f, "call {}({})", Word(*function), list(None, arguments)),
            Self::Send { selector, receiver, arguments, .. } => {
                write!(f, "send {}({})", Word(*selector), list(Some(*receiver), arguments))
            }
            Self::Effect { class, mode, origin } => {
                let keyword = match mode {
                    Mode::Changes => "changes",
                    Mode::Observes => "observes",
                    Mode::Words => "words",
                    Mode::Both if class.is_lost_trail() => "lost",
                    Mode::Both => "effect",
                };
                write!(f, "{keyword} {class}")?;
                origin.map_or(Ok(()), |origin| write!(f, " \"{origin}\""))
            }
            Self::Assume(sentence) => write!(f, "assume \"{sentence}\""),
            Self::Give { value, party } => write!(f, "{} {value}", party.keyword()),
            Self::Return(value) => write!(f, "return {value}"),
            Self::Throw(value) => write!(f, "throw {value}"),
            Self::Catch { .. } => write!(f, "catch"),
        }
    }
}

fn list(receiver: Option<Var>, arguments: &Arguments) -> String {
    let fixed = receiver.iter().chain(&arguments.fixed).map(ToString::to_string);
    fixed.chain(arguments.spread.map(|var| format!("...{var}"))).collect::<Vec<_>>().join(", ")
}

impl Display for Var {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (sign, name) = match self {
            Self::Named(name) => ("", name),
            Self::Hidden(name) => ("#", name),
            Self::Capture(index) => return write!(f, "@{index}"),
            Self::Position(index) => return write!(f, "[{index}]"),
            Self::Element => return write!(f, "[]"),
            Self::Any => return write!(f, "*"),
            Self::Base => return write!(f, "^"),
            Self::Prototype => return write!(f, "^^"),
            Self::Deep => return write!(f, "**"),
        };
        let plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if plain { write!(f, "{sign}{name}") } else { write!(f, "{sign}`{name}`") }
    }
}

/// A name, in backquotes where it would not be read back as one word.
struct Word(Name);

impl Display for Word {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let plain = !self.0.is_empty() && !self.0.contains(|c: char| c.is_whitespace() || PUNCTUATION.contains(c));
        if plain { write!(f, "{}", self.0) } else { write!(f, "`{}`", self.0) }
    }
}
