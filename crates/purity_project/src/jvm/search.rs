//! Walks a project for builds, class files, jars and sources.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use purity_frontend::Unchecked;

use super::build::{self, Build, enclosing_module};
use crate::walk::files_below;
use crate::{display_path, read_text};

const OTHER_BUILDS: [&str; 4] = ["package.json", "mix.exs", "rebar.config", "gleam.toml"];

#[derive(Default)]
pub(super) struct Search {
    /// The root of each module of a build.
    pub modules: BTreeMap<PathBuf, Build>,
    /// Modules whose output was named directly.
    pub enclosing: BTreeMap<PathBuf, Build>,
    /// Class files, by the module or named path that they were found in.
    pub classes: BTreeMap<PathBuf, Vec<PathBuf>>,
    pub archives: Vec<PathBuf>,
    /// Jars that lie beside the project's own classes, and so are taken for its dependencies.
    pub bundled: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
}

pub(super) fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

pub(super) fn is_source(path: &Path) -> bool {
    super::SOURCES.contains(&extension(path))
}

impl Search {
    /// Every class file and archive at a path.
    pub fn everything(path: &Path) -> Self {
        let mut search = Self::default();
        files_below(path).for_each(|file| search.add(path, file));
        search
    }

    fn add(&mut self, place: &Path, file: PathBuf) {
        match extension(&file) {
            "class" => self.classes.entry(place.to_owned()).or_default().push(file),
            "jar" | "war" => self.archives.push(file),
            _ if is_source(&file) => self.sources.push(file),
            _ => {}
        }
    }

    /// `files` has those below each of the paths.
    pub fn project(paths: &[PathBuf], files: Vec<Vec<PathBuf>>) -> Self {
        let mut search = Self::default();
        for (path, files) in paths.iter().zip(files) {
            search.add_project(path, files);
        }
        search
    }

    /// The rest of the builds that these paths are parts of, given what was found at them.
    pub fn around(paths: &[PathBuf], named: &Self) -> Self {
        let real = |path: &PathBuf| dunce::canonicalize(path).ok();
        let paths: Vec<_> = paths.iter().filter_map(real).collect();
        let is_in_build = !named.modules.is_empty() || !named.enclosing.is_empty();
        let roots = paths.iter().filter(|_| is_in_build).filter_map(|path| build::root_of(path).map(Path::to_owned));
        let roots: BTreeSet<_> = roots.filter(|root| !paths.contains(root)).collect();
        let roots = Vec::from_iter(roots);
        let mut around = Self::project(&roots, roots.iter().map(|root| files_below(root).collect()).collect());
        let is_named = |file: &PathBuf| paths.iter().any(|path| file.starts_with(path));
        around.classes.values_mut().for_each(|files| files.retain(|file| !is_named(file)));
        around.sources.retain(|file| !is_named(file));
        around
    }

    fn add_project(&mut self, path: &Path, files: Vec<PathBuf>) {
        let is_marker = |file: &&PathBuf| {
            file.file_name().and_then(OsStr::to_str).is_some_and(|name| name == "pom.xml" || name.contains(".gradle"))
        };
        let marked = files.iter().filter(is_marker).filter_map(|file| file.parent());
        let by_layout = files.iter().filter(|file| is_source(file)).filter_map(|file| module_of_source(file));
        let mut roots: Vec<_> = marked.chain(by_layout).filter(|root| root.starts_with(path)).collect();
        roots.sort();
        roots.dedup();
        let mut modules = BTreeMap::new();
        for root in roots {
            let is_inside = |module: &PathBuf| {
                ["src", "target", "build"].iter().any(|folder| root.starts_with(module.join(folder)))
            };
            if !modules.keys().any(is_inside) && !root.ends_with("buildSrc") {
                modules.extend(Build::at(root).map(|build| (root.to_owned(), build)));
            }
        }
        let outputs: BTreeMap<_, _> = modules
            .iter()
            .flat_map(|(root, build)| build.outputs(root).into_iter().map(move |output| (output, root)))
            .collect();
        let mut found = Self::default();
        for file in files {
            let output = file.ancestors().find_map(|folder| outputs.get(folder));
            let in_build = file.ancestors().any(|folder| modules.contains_key(folder));
            match (extension(&file), output) {
                ("class", Some(module)) => found.add(module, file),
                ("class", None) if in_build && !outputs.is_empty() => {}
                ("jar" | "war", _)
                    if in_build
                        && !file.parent().is_some_and(|folder| {
                            folder.ends_with("lib") || folder.ends_with("libs") && !folder.ends_with("build/libs")
                        }) => {}
                _ => found.add(path, file),
            }
        }
        // A stray jar or Java file does not make another ecosystem's project a JVM one.
        if modules.is_empty() && found.classes.is_empty() && OTHER_BUILDS.iter().any(|file| path.join(file).exists()) {
            return;
        }
        self.enclosing.extend(enclosing_module(path));
        let jars_are_the_project = found.classes.is_empty() && modules.is_empty() && found.sources.is_empty();
        if jars_are_the_project { &mut self.archives } else { &mut self.bundled }.extend(found.archives);
        self.classes.extend(found.classes);
        self.sources.extend(found.sources);
        self.modules.extend(modules);
    }

    /// The sources that a module's build should make classes of.
    pub fn sources_of(&self, module: &Path, build: Build) -> impl Iterator<Item = &PathBuf> {
        let folders = build.sources(module);
        self.sources.iter().filter(move |source| folders.iter().any(|folder| source.starts_with(folder)))
    }

    /// Each module that has sources and no classes.
    pub fn unbuilt_modules(&self) -> Vec<Unchecked> {
        let fault = |(root, &build): (&PathBuf, &Build)| {
            let source = self.sources_of(root, build).find(|source| makes_class(source))?;
            let reason = format!("has not been compiled: run `{}`", build.command());
            let main = root.join("src/main");
            let id = display_path(if source.starts_with(&main) { &main } else { source });
            Some(Unchecked { id, ..Unchecked::file(&display_path(source), reason) })
        };
        self.modules.iter().filter(|(root, _)| !self.classes.contains_key(*root)).filter_map(fault).collect()
    }

    /// For a project with no classes at all.
    pub fn all_unbuilt(&self) -> Vec<Unchecked> {
        let loose = |source: &PathBuf| {
            Unchecked::file(&display_path(source), "has not been compiled: compile it, and name its class files")
        };
        let is_compiled_language = |source: &&PathBuf| extension(source) != "groovy" && makes_class(source);
        let modules = self.unbuilt_modules();
        if modules.is_empty() {
            Vec::from_iter(self.sources.iter().find(is_compiled_language).map(loose))
        } else {
            modules
        }
    }
}

/// One that cannot be read may well do.
pub(crate) fn makes_class(source: &Path) -> bool {
    read_text(source).map_or(true, |text| purity_jvm::declares_code(&text))
}

/// The folder above `src/main`.
pub(super) fn module_of_source(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.ends_with("src/main"))?.ancestors().nth(2)
}
