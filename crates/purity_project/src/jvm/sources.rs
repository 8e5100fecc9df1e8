//! Matches classes with their source files.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use purity_ir::{Place, Unchecked};
use purity_jvm::{SourceFile, Sources};

use super::search::{Search, extension, is_source, module_of_source};
use crate::display_path;
use crate::walk::files_below;

pub(super) struct SourceTree {
    by_name: BTreeMap<OsString, Vec<PathBuf>>,
    /// Where each part of the project is.
    places: Vec<PathBuf>,
    search: Search,
}

impl SourceTree {
    pub fn new(search: Search, named: &[PathBuf], places: Vec<PathBuf>) -> Self {
        let beside =
            places.iter().filter(|place| !search.modules.contains_key(*place)).filter_map(|place| usual_sources(place));
        let roots: BTreeSet<PathBuf> =
            if named.is_empty() { beside.collect() } else { named.iter().cloned().collect() };
        let more = roots.iter().flat_map(|root| files_below(root)).filter(|file| is_source(file));
        let mut by_name: BTreeMap<OsString, Vec<PathBuf>> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for file in more.chain(search.sources.iter().cloned()).filter(|file| seen.insert(display_path(file))) {
            by_name.entry(file.file_name().unwrap_or_default().to_owned()).or_default().push(file);
        }
        Self { by_name, places, search }
    }

    /// Tests and examples beside a build's own sources are not.
    fn is_meant_to_be_built(&self, file: &Path) -> bool {
        let is_test = file.ancestors().any(|folder| folder.ends_with("src/test"));
        let is_built = |module: &Path| self.search.classes.contains_key(module);
        !is_test && (self.search.modules.is_empty() || module_of_source(file).is_some_and(is_built))
    }

    fn is_main_java(&self, file: &Path) -> bool {
        let declares_no_class = file.ends_with("package-info.java") || file.ends_with("module-info.java");
        let in_main = |module: &PathBuf| file.starts_with(module.join("src/main/java"));
        extension(file) == "java" && !declares_no_class && self.search.modules.keys().any(in_main)
    }

    /// When the build last looked at the sources of this part of the project.
    fn built_at(&self, library: usize) -> Option<SystemTime> {
        let place = &self.places[library];
        let classes = self.search.classes.get(place).map_or(std::slice::from_ref(place), Vec::as_slice);
        // Gradle leaves classes alone when a source was only touched, but it notes that it has looked.
        let absolute = std::path::absolute(place).ok()?;
        let records =
            absolute.ancestors().flat_map(|folder| std::fs::read_dir(folder.join(".gradle"))).flatten().flatten();
        let records: Vec<_> = records.map(|version| version.path().join("fileHashes/fileHashes.bin")).collect();
        classes.iter().chain(&records).filter_map(|file| modified(file)).max()
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// The `src` beside the `target`, `build`, `out` or `bin` that a path is in.
fn usual_sources(place: &Path) -> Option<PathBuf> {
    let is_output = |folder: &&Path| ["target", "build", "out", "bin"].iter().any(|name| folder.ends_with(name));
    Some(place.ancestors().find(is_output)?.with_file_name("src")).filter(|folder| folder.is_dir())
}

impl Sources for SourceTree {
    /// Kotlin files need not lie in their package's folder, so the best match is taken.
    fn find(&self, library: usize, path: &str) -> Option<SourceFile> {
        let (wanted, place) = (Path::new(path), &self.places[library]);
        let likeness = |file: &&PathBuf| {
            let shared_end =
                file.iter().rev().zip(wanted.iter().rev()).take_while(|(left, right)| left == right).count();
            let shared_start = file.iter().zip(place.iter()).take_while(|(left, right)| left == right).count();
            (shared_end, module_of_source(file).is_some(), shared_start)
        };
        let file = self.by_name.get(wanted.file_name()?)?.iter().rev().max_by_key(likeness)?;
        Some(SourceFile { path: file.clone(), shown: display_path(file).into() })
    }

    fn read(&self, file: &SourceFile) -> Option<Vec<u8>> {
        std::fs::read(&file.path).ok()
    }

    fn unbuilt(&self, compiled: &[(usize, SourceFile)]) -> Vec<(Unchecked, Vec<u8>)> {
        let built_at: Vec<_> = (0..self.places.len()).map(|library| self.built_at(library)).collect();
        let libraries: BTreeMap<_, _> = compiled.iter().map(|(library, file)| (&file.path, *library)).collect();
        let fault = |file: &PathBuf| {
            let (reason, is_certain) = match libraries.get(file) {
                Some(&library) if modified(file) > built_at[library] => {
                    ("is newer than its classes: compile it again", true)
                }
                None if self.is_meant_to_be_built(file) => ("has no class files: compile it", self.is_main_java(file)),
                _ => return None,
            };
            let id = display_path(file);
            let place = Place { file: Some(id.as_str().into()), line: 1 };
            Some((Unchecked { id, place, reason: reason.to_owned(), advisory: !is_certain }, std::fs::read(file).ok()?))
        };
        self.by_name.values().flatten().filter_map(fault).collect()
    }
}
