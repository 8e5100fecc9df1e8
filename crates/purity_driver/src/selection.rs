//! The part of a project that a command is asked about.

use anyhow::{Result, bail};
use purity_check::Pattern;
use purity_frontend::Entry;
use purity_ir::Name;
use rustc_hash::FxHashSet;

pub struct Selection {
    only: Vec<Pattern>,
    may_match_nothing: bool,
}

impl Selection {
    /// With no patterns, it is the whole project.
    pub fn matching(only: Vec<Pattern>) -> Self {
        Self { only, may_match_nothing: false }
    }

    /// The functions of these files, if they have any.
    pub fn in_files(files: impl Iterator<Item = Name>) -> Self {
        Self { only: files.map(|file| Pattern::exact(file.to_string())).collect(), may_match_nothing: true }
    }

    pub fn is_everything(&self) -> bool {
        self.only.is_empty()
    }

    pub fn includes(&self, entry: &Entry) -> bool {
        self.is_everything() || self.only.iter().any(|pattern| pattern.matches(entry))
    }

    pub(crate) fn names_file(&self, file: Option<Name>) -> bool {
        file.is_some_and(|file| self.only.iter().any(|pattern| pattern.names_file(&file)))
    }

    /// The ids that it leaves out.
    pub(crate) fn unselected<'e>(&self, entries: &(impl Iterator<Item = &'e Entry> + Clone)) -> FxHashSet<&'e str> {
        // A function that a selected module offers keeps the id that it has at home.
        let selected: FxHashSet<_> =
            entries.clone().filter(|entry| self.includes(entry)).map(|entry| entry.function).collect();
        entries.clone().filter(|entry| !selected.contains(&entry.function)).map(|entry| entry.id.as_str()).collect()
    }

    /// A pattern that matches nothing is a mistake.
    pub(crate) fn ensure_found<'e>(&self, entries: &(impl Iterator<Item = &'e Entry> + Clone)) -> Result<()> {
        let is_missing = |pattern: &&Pattern| !entries.clone().any(|entry| pattern.matches(entry));
        let Some(pattern) = self.only.iter().find(is_missing).filter(|_| !self.may_match_nothing) else {
            return Ok(());
        };
        match &pattern.near(entries.clone())[..] {
            [] => bail!("nothing in the project matches `{pattern}`"),
            near => bail!("nothing in the project matches `{pattern}`\ndid you mean `{}`?", near.join("` or `")),
        }
    }
}
