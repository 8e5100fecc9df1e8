//! Changing users' files, all or nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use purity_ir::Insertion;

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
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Gives the outcome for each file: one that fails does not stop the others.
pub fn insert<'a>(insertions: impl Iterator<Item = &'a Insertion>) -> Vec<Result<()>> {
    let mut files = BTreeMap::<&Path, Vec<&Insertion>>::new();
    let mut seen = BTreeSet::new();
    for insertion in insertions.filter(|&insertion| seen.insert(insertion)) {
        files.entry(&insertion.file).or_default().push(insertion);
    }
    files.into_iter().map(|(file, insertions)| insert_into(file, insertions)).collect()
}

fn insert_into(file: &Path, mut insertions: Vec<&Insertion>) -> Result<()> {
    let old = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let first_line = old.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let line_end = if first_line.ends_with(b"\r") { "\r\n" } else { "\n" };
    insertions.sort_by_key(|insertion| insertion.offset);
    let (mut new, mut copied) = (Vec::new(), 0);
    for Insertion { offset, text, .. } in insertions {
        new.extend(
            old.get(copied..*offset)
                .with_context(|| format!("{} changed while it was being analysed", file.display()))?,
        );
        new.extend(text.replace('\n', line_end).bytes());
        copied = *offset;
    }
    new.extend(&old[copied..]);
    replace_file(file, &new)
}
