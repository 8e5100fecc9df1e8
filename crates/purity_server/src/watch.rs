//! Noticing new builds, configuration and checkouts. Editors differ in what they report, so the server looks for itself.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};
use ignore::{DirEntry, WalkBuilder};

const LEAST_PAUSE: Duration = Duration::from_millis(500);
/// A look takes at most one part in this many of a core's time.
const PAUSE_PER_LOOK: u32 = 50;

/// Folders whose own time of change says enough.
const UNENTERED: [&str; 2] = ["deps", "node_modules"];
const EXTENSIONS: [&str; 20] = [
    "beam", "cjs", "class", "cts", "erl", "ex", "gleam", "hrl", "jar", "java", "js", "jsx", "kt", "mjs", "mts",
    "svelte", "toml", "ts", "tsx", "vue",
];

/// Gets a message whenever what an analysis would read has changed.
pub fn changes(root: PathBuf) -> Receiver<()> {
    let (sender, receiver) = bounded(1);
    let mut last = fingerprint(&root);
    std::thread::spawn(move || {
        let mut pause = LEAST_PAUSE;
        loop {
            std::thread::sleep(pause);
            let (started, now) = (Instant::now(), fingerprint(&root));
            pause = LEAST_PAUSE.max(started.elapsed() * PAUSE_PER_LOOK);
            if std::mem::replace(&mut last, now) != now && sender.send(()).is_err() {
                break;
            }
        }
    });
    receiver
}

fn fingerprint(root: &Path) -> u64 {
    let is_unentered = |path: &Path| UNENTERED.iter().any(|name| path.ends_with(name));
    let mut walk = WalkBuilder::new(root);
    // Builds are ignored by git, and must be seen.
    walk.standard_filters(false)
        .hidden(true)
        .filter_entry(move |entry| entry.depth() < 2 || !entry.path().parent().is_some_and(is_unentered));
    let matters = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_setting =
            name.ends_with(".json") && ["purity", "package", "tsconfig"].iter().any(|it| name.starts_with(it));
        is_setting || is_unentered(path) || path.extension().is_some_and(|end| EXTENSIONS.iter().any(|it| end == *it))
    };
    let above = root
        .ancestors()
        .skip(1)
        .flat_map(|folder| ["purity.toml", "purity-baseline.json"].map(|name| folder.join(name)));
    let stamp = |path: PathBuf| {
        let (mut hasher, metadata) = (DefaultHasher::new(), path.metadata().ok()?);
        (path, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
        Some(hasher.finish())
    };
    walk.build()
        .flatten()
        .map(DirEntry::into_path)
        .filter(matters)
        .chain(above)
        .filter_map(stamp)
        .fold(0, u64::wrapping_add)
}
