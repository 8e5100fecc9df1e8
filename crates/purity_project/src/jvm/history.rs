//! Gradle's record of what each task last read and wrote. It leaves classes alone when their source was only touched.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use md5::{Digest, Md5};
use memchr::memmem;
use purity_ir::Memo;

use super::build;

/// Gradle starts each digest with one of the name of the class that takes it.
const OF_BYTES: &str = "CLASS:org.gradle.internal.hash.DefaultStreamHasher";
const OF_TEXT: &str = "CLASS:org.gradle.api.internal.changedetection.state.LineEndingNormalizingInputStreamHasher";

/// The records of each build, by its root.
#[derive(Default)]
pub(super) struct History(Memo<PathBuf, Arc<Vec<Vec<u8>>>>);

impl History {
    /// Whether one run of a task saw this source as it is now, and left one of these classes as it is now.
    pub fn has_compiled(&self, source: &Path, classes: &[&PathBuf]) -> bool {
        let Ok(source) = dunce::canonicalize(source) else { return false };
        let Some(root) = build::root_of(&source) else { return false };
        let files = self.0.get(root.to_owned(), || {
            let versions = fs::read_dir(root.join(".gradle")).into_iter().flatten().flatten();
            Arc::new(
                versions.flat_map(|it| fs::read(it.path().join("executionHistory/executionHistory.bin"))).collect(),
            )
        });
        let Ok(bytes) = fs::read(&source) else { return false };
        let text: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').flat_map(with_line_feed).copied().collect();
        let inputs = [digest(OF_TEXT, &text), digest(OF_BYTES, &bytes)];
        let holds = |record: &[u8], digest: &[u8; 16]| memmem::find(record, digest).is_some();
        let mut runs = files.iter().flat_map(|file| records(file)).filter(|run| inputs.iter().any(|it| holds(run, it)));
        runs.any(|run| classes.iter().flat_map(fs::read).any(|class| holds(run, &digest(OF_BYTES, &class))))
    }
}

fn with_line_feed(line: &[u8]) -> impl Iterator<Item = &u8> {
    line.strip_suffix(b"\r\n").map_or(line.iter().chain(b""), |line| line.iter().chain(b"\n"))
}

fn digest(hasher: &str, bytes: &[u8]) -> [u8; 16] {
    let counted = |text: &str| [&u32::try_from(text.len()).unwrap_or_default().to_le_bytes(), text.as_bytes()].concat();
    let signature = Md5::digest([counted("SIGNATURE"), counted(hasher)].concat());
    Md5::new().chain_update(signature).chain_update(bytes).finalize().into()
}

/// Each is a byte for its kind, a length, that many bytes, and a count.
fn records(mut file: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let ([_, length @ ..], rest) = file.split_first_chunk::<5>()?;
        let (record, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        file = rest.get(4..).unwrap_or_default();
        Some(record)
    })
}
