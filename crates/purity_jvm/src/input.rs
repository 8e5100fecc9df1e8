//! What this crate needs from the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;

use purity_frontend::{Known, Skipped, Unchecked};

pub struct Input {
    pub project: Vec<Box<dyn ClassFiles>>,
    /// The rest of the build, which counts as the project does but is not listed.
    pub siblings: Vec<Box<dyn ClassFiles>>,
    /// In class path order.
    pub dependencies: Vec<Box<dyn ClassFiles>>,
    pub platform: Box<dyn Platform>,
    pub sources: Box<dyn Sources>,
    pub known: BTreeMap<String, Known>,
    /// Archives of the project that could not be opened.
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// A jar, or a folder of class files.
pub trait ClassFiles: Send + Sync {
    fn count(&self) -> usize;

    /// How to name a file to the user.
    fn location(&self, index: usize) -> String;

    /// The class that a class loader would look for in a file, where its path shows that.
    fn class_name(&self, _index: usize) -> Option<String> {
        None
    }

    /// The bytes of a file, or why they cannot be had.
    fn read(&self, index: usize) -> Result<Vec<u8>, String>;
}

/// The installed JDK.
pub trait Platform: Send + Sync {
    /// The class file for a binary name such as `java.util.Map$Entry`.
    fn class(&self, name: &str) -> Option<Vec<u8>>;

    /// The binary names of the classes in a package such as `java.util`, sorted.
    fn package(&self, name: &str) -> Vec<String>;
}

/// The project's source files.
pub trait Sources: Send + Sync {
    /// The file that a class came from, given the class's place in [`Input::project`] and the path
    /// that its package suggests.
    fn find(&self, library: usize, path: &str) -> Option<SourceFile>;

    fn read(&self, file: &SourceFile) -> Option<String>;

    /// Source files that the build leaves out or is older than.
    fn unbuilt(&self, compiled: &[Compiled]) -> Vec<Unchecked>;
}

/// A class of the project, and where it came from.
pub struct Compiled {
    /// Its place in [`Input::project`].
    pub library: usize,
    pub class: purity_ir::Name,
    pub source: SourceFile,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The path as users see it.
    pub shown: purity_ir::Name,
}
