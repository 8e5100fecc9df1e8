//! Decoders for `.beam` files and the terms in them. They know nothing of purity.

mod container;
mod instruction;
mod lines;
mod module;
pub(crate) mod opcode;
mod reader;
mod term;

pub(crate) use container::Container;
pub(crate) use instruction::{Instructions, Operand};
pub(crate) use lines::Location;
pub(crate) use module::{Function, Interface, Module};
pub use term::{Term, unpack};

/// The most that a file, or anything compressed inside one, may come to.
pub const MAX_BYTES: u64 = 256 << 20;

/// Completes the sentence "The file...".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("is not a BEAM file")]
    NotBeam,
    #[error("ends inside the {0} chunk")]
    Truncated(String),
    #[error("has no {0} chunk")]
    Missing(&'static str),
    #[error("has a malformed {0} chunk")]
    Malformed(&'static str),
    #[error("uses opcode {0}, which OTP 25 to 29 do not emit")]
    Opcode(u8),
    #[error("holds compressed data that is damaged")]
    Compression,
    #[error("comes to more than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
}

/// The source and header files that an Erlang module was compiled from, if its debug info says.
pub fn files_compiled(beam: &[u8]) -> Option<Vec<String>> {
    let container = Container::open(beam).ok()?;
    let bytes = container.debug_info()?;
    let info = Term::decode(&bytes)?;
    let [Term::List(forms), _] = info.tuple().get(2)?.tuple() else { return None };
    let file = |form: &Term| match form.tuple() {
        [_, _, name, value] if name.atom() == Some("file") => value.tuple().first()?.text(),
        _ => None,
    };
    Some(forms.iter().filter_map(file).collect())
}
