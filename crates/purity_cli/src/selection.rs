//! The part of a project that a command is asked about.

use anyhow::{Result, bail};
use purity_check::Pattern;
use purity_frontend::Entry;
use purity_ir::Name;
use purity_project::{Part, Project};
use rustc_hash::FxHashSet;

use crate::gaps::warn_of_gaps;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    pub input: Input,
    /// Just this module, class, file or function; globs are allowed (repeatable)
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<Pattern>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.only.is_empty()
    }

    pub fn includes(&self, entry: &Entry) -> bool {
        self.is_everything() || self.only.iter().any(|pattern| pattern.matches(entry))
    }

    pub fn names_file(&self, file: Option<Name>) -> bool {
        file.is_some_and(|file| self.only.iter().any(|pattern| pattern.names_file(&file)))
    }

    /// The ids that it leaves out.
    pub fn unselected<'e>(&self, entries: &(impl Iterator<Item = &'e Entry> + Clone)) -> FxHashSet<&'e str> {
        // A function that a selected module offers keeps the id that it has at home.
        let selected: FxHashSet<_> =
            entries.clone().filter(|entry| self.includes(entry)).map(|entry| entry.function).collect();
        entries.clone().filter(|entry| !selected.contains(&entry.function)).map(|entry| entry.id.as_str()).collect()
    }

    /// The functions of a project that are selected, where that is not all of them.
    pub fn entries(&self, project: &Project) -> Result<Vec<Entry>> {
        let parts = project.parts.iter().filter(|_| !self.is_everything());
        let mut entries: Vec<_> = parts.flat_map(Part::entries).collect();
        if let Err(error) = self.ensure_found(&entries.iter()) {
            warn_of_gaps(project);
            return Err(error);
        }
        entries.retain(|entry| self.includes(entry));
        Ok(entries)
    }

    /// A pattern that matches nothing is a mistake.
    pub fn ensure_found<'e>(&self, entries: &(impl Iterator<Item = &'e Entry> + Clone)) -> Result<()> {
        let is_missing = |pattern: &&Pattern| !entries.clone().any(|entry| pattern.matches(entry));
        let Some(pattern) = self.only.iter().find(is_missing) else { return Ok(()) };
        match &pattern.near(entries.clone())[..] {
            [] => bail!("nothing in the project matches `{pattern}`"),
            near => bail!("nothing in the project matches `{pattern}`\ndid you mean `{}`?", near.join("` or `")),
        }
    }
}
