//! The file system, as this crate sees it.

use std::path::{Path, PathBuf};

pub trait Host: Send + Sync {
    /// The text of a file, or why it cannot be had.
    fn read(&self, file: &Path) -> Result<String, String>;

    fn standing(&self, file: &Path) -> Standing;

    /// What `specifier` means in the file `from`.
    fn resolve(&self, from: &Path, specifier: &str, style: Style) -> Resolution;

    /// The file that declares the types of what `specifier` means.
    fn declarations(&self, from: &Path, specifier: &str) -> Option<PathBuf>;

    /// Whether TypeScript drops a file's imports that only name types, even where they do not say `type`.
    fn drops_type_imports(&self, file: &Path) -> bool;

    /// What stood in the way of resolving imports.
    fn warnings(&self) -> Vec<String>;

    /// The folder of the installed package that a file is part of.
    fn package(&self, file: &Path) -> Option<PathBuf>;

    /// The name and the version that an installed package gives itself.
    fn release(&self, package: &Path) -> Option<(String, String)>;

    /// The JavaScript files in a folder of an installed package, and below it, sorted.
    fn scripts_below(&self, folder: &Path) -> Vec<PathBuf>;

    /// Whether one installed package says that it needs another, directly or not.
    fn depends_on(&self, package: &Path, other: &Path) -> bool;

    /// How users spell the path.
    fn display(&self, file: &Path) -> String;

    /// Whether the file's package tells bundlers that loading it has no effect, with `"sideEffects"`.
    fn is_declared_inert(&self, file: &Path) -> bool;
}

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Its functions are listed and checked.
    Named,
    /// It is in the rest of the project, which counts only for what it writes and implements.
    Around,
    Foreign,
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
    /// A package that the project depends on.
    NotInstalled,
    NotFound,
}

/// A package's name, and the path within it.
pub fn split_specifier(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(end.map_or(specifier.len(), |(at, _)| at))
}
