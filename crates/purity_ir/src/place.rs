//! Where in the source, and where in its arguments, a function does something.

use crate::Name;

/// A line of a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: Option<Name>,
    pub line: u32,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.file.map_or("?", Name::as_str))?;
        if self.line > 0 { write!(f, ":{}", self.line) } else { Ok(()) }
    }
}

/// A parameter, or the field that some names lead to from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParameterPart {
    /// The index in the IR.
    pub parameter: u16,
    pub fields: Vec<Name>,
}
