//! Changing users' files, all or nothing.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use purity_ir::Insertion;

use crate::display_path;

/// An interruption leaves either the old file or the new one. Links and permissions are kept.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || {
        let Ok(target) = path.canonicalize() else { return Ok(fs::write(path, contents)?) };
        let permissions = target.metadata()?.permissions();
        ensure!(!permissions.readonly(), "it is read-only");
        let mut draft =
            tempfile::Builder::new().prefix(".purity-").tempfile_in(target.parent().context("it is not a file")?)?;
        draft.write_all(contents)?;
        draft.as_file().set_permissions(permissions)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", display_path(path)))
}

/// What is to be added to one file.
pub struct Edit<'a> {
    file: &'a Path,
    /// In order.
    insertions: Vec<&'a Insertion>,
}

/// Equal insertions are made only once.
pub fn edits<'a>(insertions: impl Iterator<Item = &'a Insertion>) -> Vec<Edit<'a>> {
    let mut seen = BTreeSet::new();
    let mut insertions: Vec<_> = insertions.filter(|&insertion| seen.insert(insertion)).collect();
    insertions.sort_by_key(|&insertion| (&insertion.file, insertion.offset));
    let files = insertions.chunk_by(|a, b| a.file == b.file);
    files.map(|insertions| Edit { file: &insertions[0].file, insertions: insertions.to_vec() }).collect()
}

impl Edit<'_> {
    /// The offsets are those of the text that was read at some time after `started`.
    pub fn apply(&self, started: SystemTime) -> Result<()> {
        let name = display_path(self.file);
        let old = fs::read(self.file).with_context(|| format!("cannot read {name}"))?;
        let changed = || format!("{name} changed while it was being analysed");
        ensure!(!(started..SystemTime::now()).contains(&self.file.metadata()?.modified()?), changed());

        let first_line = old.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line_end = if first_line.ends_with(b"\r") { "\r\n" } else { "\n" };
        let (mut new, mut copied) = (Vec::new(), 0);
        for Insertion { offset, text, .. } in &self.insertions {
            new.extend(old.get(copied..*offset).with_context(changed)?);
            new.extend(text.replace('\n', line_end).bytes());
            copied = *offset;
        }
        new.extend(&old[copied..]);
        replace_file(self.file, &new)
    }
}
