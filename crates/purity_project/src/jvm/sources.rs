//! Matches classes with their source files.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use purity_frontend::Unchecked;
use purity_jvm::{Compiled, SourceFile, Sources};

use super::build::Build;
use super::history::History;
use super::search::{Search, is_source, makes_class, module_of_source};
use crate::paths::modified;
use crate::walk::files_below;
use crate::{display_path, read_text};

const NEWER: &str = "is newer than its classes: compile it again";

pub(super) struct SourceTree {
    by_name: BTreeMap<OsString, Vec<PathBuf>>,
    /// Where each part of the project is.
    places: Vec<PathBuf>,
    search: Search,
    /// The rest of the build.
    around: Search,
}

impl SourceTree {
    pub fn new(search: Search, around: Search, named: &[PathBuf], places: Vec<PathBuf>) -> Self {
        let beside =
            places.iter().filter(|place| !search.modules.contains_key(*place)).filter_map(|place| usual_sources(place));
        let beside = beside.chain(search.enclosing.iter().flat_map(|(module, build)| build.sources(module)));
        let roots: BTreeSet<PathBuf> =
            if named.is_empty() { beside.collect() } else { named.iter().cloned().collect() };
        let more = roots.iter().flat_map(|root| files_below(root)).filter(|file| is_source(file));
        let mut by_name: BTreeMap<OsString, Vec<PathBuf>> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for file in more.chain(search.sources.iter().cloned()).filter(|file| seen.insert(display_path(file))) {
            by_name.entry(file.file_name().unwrap_or_default().to_owned()).or_default().push(file);
        }
        Self { by_name, places, search, around }
    }

    /// Whether a build's own folders hold it, or it makes claims and is no test or example.
    fn must_be_built(&self, file: &Path, folders: &[PathBuf]) -> bool {
        let is_test = file.ancestors().any(|folder| folder.ends_with("src/test"));
        let is_built = |module: &Path| self.search.classes.keys().any(|it| display_path(it) == display_path(module));
        let claims = |text: String| text.contains("org.checkerframework.dataflow.qual") || text.contains("@Contract");
        let is_ours = !is_test && (self.search.modules.is_empty() || module_of_source(file).is_some_and(is_built));
        (folders.iter().any(|folder| file.starts_with(folder)) || is_ours && read_text(file).is_ok_and(claims))
            && makes_class(file)
    }

    /// The class files that each source made. In an archive they are all as old as it is.
    fn classes_by_source<'a>(&'a self, compiled: &'a [Compiled]) -> BTreeMap<&'a PathBuf, Vec<&'a PathBuf>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (place, file) in
            self.search.classes.iter().flat_map(|(place, files)| files.iter().map(move |file| (place, file)))
        {
            by_name.entry((place, file.file_stem().and_then(|stem| stem.to_str()))).or_default().push(file);
        }
        let mut by_source = BTreeMap::<_, Vec<_>>::new();
        for Compiled { library, class, source } in compiled {
            let (place, path) = (&self.places[*library], class.replace('.', "/") + ".class");
            let files = by_name.get(&(place, class.as_str().rsplit('.').next())).map_or(&[][..], Vec::as_slice);
            let file = files.iter().find(|file| file.ends_with(&path)).or(files.first());
            by_source.entry(&source.path).or_default().push(file.copied().unwrap_or(place));
        }
        by_source
    }

    /// Writers and implementations in the rest of the build count, so it must be up to date as well.
    fn stale_siblings(&self, history: &History) -> Vec<Unchecked> {
        let mut found = self.around.unbuilt_modules();
        for (module, &build) in &self.around.modules {
            let Some(classes) = self.around.classes.get(module).filter(|classes| !classes.is_empty()) else { continue };
            let newest = classes.iter().filter_map(|class| modified(class)).max();
            let by_stem: BTreeMap<_, _> = classes.iter().map(|class| (class.file_stem(), class)).collect();
            let is_stale = |source: &&PathBuf| {
                let namesake = by_stem.get(&source.file_stem()).copied();
                let own = namesake.map_or_else(|| classes.iter().collect(), |class| vec![class]);
                modified(source) > newest && makes_class(source) && !history.has_compiled(source, &own)
            };
            let stale = self.around.sources_of(module, build).filter(is_stale);
            found.extend(stale.map(|source| Unchecked::file(&display_path(source), NEWER)));
        }
        found
    }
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

    fn read(&self, file: &SourceFile) -> Option<String> {
        read_text(&file.path).ok()
    }

    fn unbuilt(&self, compiled: &[Compiled]) -> Vec<Unchecked> {
        let (classes, history) = (self.classes_by_source(compiled), History::default());
        let built = self.search.modules.iter().filter(|(module, _)| self.search.classes.contains_key(*module));
        let is_whole = |(module, build): &(&PathBuf, &Build)| {
            let named: Vec<_> = self.places.iter().filter_map(|place| std::path::absolute(place).ok()).collect();
            build.outputs(module).iter().all(|output| named.contains(output))
        };
        let modules = built.chain(self.search.enclosing.iter().filter(is_whole));
        let folders: Vec<_> = modules
            .flat_map(|(module, build)| build.sources(module))
            .map(|it| PathBuf::from(display_path(&it)))
            .collect();
        let fault = |file: &PathBuf| {
            let shown = display_path(file);
            let reason = match classes.get(file) {
                Some(own) if modified(file) <= own.iter().filter_map(|class| modified(class)).max() => return None,
                Some(own) => (!history.has_compiled(file, own)).then_some(NEWER)?,
                None => self.must_be_built(Path::new(&shown), &folders).then_some("has no class files: compile it")?,
            };
            Some(Unchecked::file(&shown, reason))
        };
        let mut found: Vec<_> = self.by_name.values().flatten().filter_map(fault).collect();
        found.extend(self.search.unbuilt_modules().into_iter().chain(self.stale_siblings(&history)));
        found
    }
}
