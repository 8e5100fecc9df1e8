//! The part of a project that a command is asked about.

use anyhow::{Result, bail};
use purity_check::Pattern;
use purity_ir::Entry;

use crate::args::Input;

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
