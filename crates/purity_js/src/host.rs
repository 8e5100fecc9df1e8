//! The file system, as this crate sees it.

use std::path::{Path, PathBuf};

pub trait Host: Send + Sync {
    /// The text of a file, or why it cannot be had.
    fn read(&self, file: &Path) -> Result<String, String>;

    /// What `specifier` means in the file `from`.
    fn resolve(&self, from: &Path, specifier: &str, style: Style) -> Resolution;

    /// How users spell the path.
    fn display(&self, file: &Path) -> String;

    /// Whether the file's package tells bundlers that loading it has no effect, with `"sideEffects"`.
    fn is_declared_inert(&self, file: &Path) -> bool;
}

/// A package may offer different files to each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Import,
    Require,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    File(PathBuf),
    /// One of Node's own modules, such as `node:fs`.
    Builtin(String),
    /// It exists, but the user asked not to follow dependencies.
    Excluded,
    NotFound,
}
