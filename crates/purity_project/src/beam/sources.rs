//! Today's path of the source that a module was compiled from.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::walk::sources_below;

const EXTENSIONS: &[&str] = &["erl", "hrl", "ex", "exs", "gleam", "xrl", "yrl"];

/// The files below `--sources`, by name.
pub(super) struct Sources(BTreeMap<OsString, Vec<PathBuf>>);

impl Sources {
    pub fn below(folders: &[PathBuf]) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for file in folders.iter().flat_map(std::path::absolute).flat_map(|it| sources_below(&it, EXTENSIONS)) {
            by_name.entry(file.file_name().unwrap_or_default().to_owned()).or_default().push(file);
        }
        Self(by_name)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().flatten()
    }

    /// `recorded` is the name in the line table of a module that lies in `ebin`, whose application is at `home`.
    pub fn locate(&self, recorded: &Path, compiled_from: Option<&Path>, home: &Path, ebin: &Path) -> PathBuf {
        let original = compiled_from.filter(|path| path.file_name() == recorded.file_name()).unwrap_or(recorded);
        let shared_tail =
            |file: &&PathBuf| file.iter().rev().zip(original.iter().rev()).take_while(|(a, b)| a == b).count();
        let named = recorded.file_name().and_then(|name| self.0.get(name)?.iter().max_by_key(shared_tail));
        if let Some(file) = named {
            return file.clone();
        }
        // The project may have moved since it was built, so its present home comes before the recorded path.
        let relative = recorded.parent().is_some_and(|it| it != "" && it.is_relative()).then(|| home.join(recorded));
        let parts: Vec<_> = original.iter().collect();
        let tops = (0..parts.len()).filter(|&at| ["src", "lib", "include", "test"].iter().any(|top| parts[at] == *top));
        let moved = tops.map(|at| home.join(PathBuf::from_iter(&parts[at..])));
        let beside = [home.join(recorded), original.to_owned(), home.join("src").join(recorded), ebin.join(recorded)];
        relative.into_iter().chain(moved).chain(beside).find(|path| path.is_file()).unwrap_or_else(|| recorded.into())
    }
}
