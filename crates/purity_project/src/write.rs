//! Changing users' files, all or nothing.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use purity_frontend::{Change, Frontend, Insertion};

use crate::paths::up_to_repository;
use crate::text::decode;
use crate::{Options, display_path, left_out};

const PROJECT_SIGNS: [&str; 5] = ["src", "package.json", "pom.xml", "mix.exs", "purity.toml"];

/// An interruption leaves either the old file or the new one. Links, permissions and the owner are kept.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || {
        let Ok(target) = dunce::canonicalize(path) else { return Ok(fs::write(path, contents)?) };
        let old = target.metadata()?;
        ensure!(!old.permissions().readonly(), "it is read-only");
        let mut draft =
            tempfile::Builder::new().prefix(".purity-").tempfile_in(target.parent().context("it is not a file")?)?;
        draft.write_all(contents)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).context("its owner cannot be kept")?;
        }
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", display_path(path)))
}

/// The folders that hold the project's own sources.
pub struct OwnSources(Vec<PathBuf>);

impl OwnSources {
    pub fn new(options: &Options) -> Self {
        let named = options.paths.iter().chain(&options.sources).filter_map(|path| dunce::canonicalize(path).ok());
        let mut roots: Vec<_> = named.collect();
        let is_project = |folder: &&Path| PROJECT_SIGNS.iter().any(|sign| folder.join(sign).exists());
        let around = roots.iter().filter_map(|path| up_to_repository(path).find(is_project).map(Path::to_owned));
        roots.extend(around.chain(dunce::canonicalize(".")).collect::<Vec<_>>());
        Self(roots)
    }

    /// False for a file that a build makes or fetches, and for one that a link leads out to.
    pub fn contains(&self, file: &Path) -> bool {
        let Ok(file) = dunce::canonicalize(file) else { return false };
        let nearest = self.0.iter().filter(|root| file.starts_with(root)).max_by_key(|root| root.as_os_str().len());
        nearest.is_some_and(|root| !left_out::is_made_or_fetched(&file, root))
    }
}

/// What is to be added to one file.
pub struct Edit<'a> {
    file: &'a Path,
    /// In order.
    insertions: Vec<&'a Insertion>,
    frontend: &'a dyn Frontend,
}

/// Equal insertions are made only once.
pub fn edits<'a>(insertions: impl Iterator<Item = &'a Insertion>, frontend: &'a dyn Frontend) -> Vec<Edit<'a>> {
    let mut seen = BTreeSet::new();
    let mut insertions: Vec<_> = insertions.filter(|&insertion| seen.insert(insertion)).collect();
    insertions.sort_by_key(|&insertion| (&insertion.file, insertion.offset));
    let files = insertions.chunk_by(|a, b| a.file == b.file);
    files.map(|insertions| Edit { file: &insertions[0].file, insertions: insertions.to_vec(), frontend }).collect()
}

impl Edit<'_> {
    /// The offsets are those of the text that was read at some time after `started`.
    pub fn apply(&self, started: SystemTime) -> Result<()> {
        let name = display_path(self.file);
        let bytes = fs::read(self.file).with_context(|| format!("cannot read {name}"))?;

        ensure!(!(started..SystemTime::now()).contains(&self.file.metadata()?.modified()?), self.has_changed());
        replace_file(self.file, &self.applied_to(&bytes)?)
    }

    /// The file's contents with the claims added, if that changes nothing else.
    pub fn applied_to(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let (name, changed) = (display_path(self.file), || self.has_changed());
        let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
        ensure!(encoding == encoding_rs::UTF_8, "{name} is in UTF-16: save it as UTF-8, or add its claims by hand");
        let old = decode(bytes);
        let line_end = if old.split('\n').next().is_some_and(|line| line.ends_with('\r')) { "\r\n" } else { "\n" };
        let (mut new, mut added, mut copied) = (bytes[..mark].to_vec(), Vec::new(), 0);
        let (mut characters, mut growth) = (bytes_of_characters(&bytes[mark..]), 0);
        for Insertion { offset, text, .. } in &self.insertions {
            let skipped = old.get(copied..*offset).with_context(changed)?.chars().count();
            new.extend(characters.by_ref().take(skipped).flatten());
            let text = text.replace('\n', line_end);
            new.extend(text.bytes());
            added.push(offset + growth..offset + growth + text.len());
            (copied, growth) = (*offset, growth + text.len());
        }
        new.extend(characters.flatten());
        let change = Change { file: self.file, old: &old, new: &decode(&new), added };
        ensure!(self.frontend.is_harmless(&change), "{name} would change in more than its claims: add them by hand");
        Ok(new)
    }

    fn has_changed(&self) -> String {
        format!("{} changed while it was being analysed", display_path(self.file))
    }
}

/// What each character of the text was on disk, so that bytes which are not UTF-8 are written back as they were.
fn bytes_of_characters(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(Some(chunk.invalid()).filter(|invalid| !invalid.is_empty()))
    })
}
