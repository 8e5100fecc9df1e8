//! Walks a project for builds, class files, jars and sources.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::walk::files_below;
use crate::{display_path, read_text};

const OTHER_BUILDS: [&str; 4] = ["package.json", "mix.exs", "rebar.config", "gleam.toml"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    Maven,
    Gradle,
}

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

impl Build {
    fn at(folder: &Path) -> Option<Self> {
        let has = |file: &&str| folder.join(file).is_file();
        let maven = has(&"pom.xml").then_some(Self::Maven);
        let gradle = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"].iter().any(has)
            || folder.join("build/classes").is_dir() && folder.join("src").is_dir();
        let gradle = gradle.then_some(Self::Gradle);
        maven.into_iter().chain(gradle).find(|build| build.outputs(folder).next().is_some()).or(maven).or(gradle)
    }

    /// The folders of a module's compiled classes, without its tests.
    pub fn outputs(self, module: &Path) -> impl Iterator<Item = PathBuf> {
        let folders: &[&str] = match self {
            Self::Maven => &["target/classes"],
            Self::Gradle => &[
                "build/classes/java/main",
                "build/classes/kotlin/main",
                "build/classes/kotlin/jvm/main",
                "build/classes/main",
            ],
        };
        folders.iter().map(|folder| module.join(folder)).filter(|folder| folder.is_dir())
    }

    fn command(self) -> &'static str {
        match self {
            Self::Maven => "mvn compile",
            Self::Gradle => "gradle classes",
        }
    }
}

pub(super) fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

pub(super) fn is_source(path: &Path) -> bool {
    matches!(extension(path), "java" | "kt")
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
            "java" | "kt" => self.sources.push(file),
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
        let real = |path: &PathBuf| path.canonicalize().ok();
        let paths: Vec<_> = paths.iter().filter_map(real).collect();
        let is_in_build = !named.modules.is_empty() || !named.enclosing.is_empty();
        let roots = paths.iter().filter(|_| is_in_build).filter_map(|path| root_of_build(path));
        let roots: BTreeSet<_> = roots.filter(|root| !paths.contains(root)).collect();
        let roots = Vec::from_iter(roots);
        let mut around = Self::project(&roots, roots.iter().map(|root| files_below(root).collect()).collect());
        around
            .classes
            .values_mut()
            .for_each(|files| files.retain(|file| !paths.iter().any(|path| file.starts_with(path))));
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
        let outputs: BTreeMap<_, _> =
            modules.iter().flat_map(|(root, build)| build.outputs(root).map(move |output| (output, root))).collect();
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

    fn has_sources(&self, module: &Path) -> bool {
        let main = module.join("src/main");
        self.sources.iter().any(|source| source.starts_with(&main))
    }

    /// A sentence for each module that has sources and no classes.
    pub fn unbuilt_modules(&self) -> Vec<String> {
        let unbuilt =
            self.modules.iter().filter(|(root, _)| !self.classes.contains_key(*root) && self.has_sources(root));
        let advice = |(root, build): (&PathBuf, &Build)| {
            format!("{} has not been compiled: run `{}`", display_path(&root.join("src/main")), build.command())
        };
        unbuilt.map(advice).collect()
    }

    /// For a project with no classes at all.
    pub fn advice_to_build(&self) -> Option<String> {
        let loose = |source: &PathBuf| {
            format!("{} has not been compiled: compile it, and name its class files", display_path(source))
        };
        Some(self.unbuilt_modules().join("\n"))
            .filter(|advice| !advice.is_empty())
            .or_else(|| self.sources.first().map(loose))
    }
}

/// The folder above `src/main`.
pub(super) fn module_of_source(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.ends_with("src/main"))?.ancestors().nth(2)
}

/// The folder of a Gradle build's settings, or of the outermost Maven build that lists the modules below it.
fn root_of_build(path: &Path) -> Option<PathBuf> {
    let module = path.ancestors().find(|folder| Build::at(folder).is_some())?;
    let depth = module.ancestors().position(|folder| folder.join(".git").exists()).map_or(usize::MAX, |at| at + 1);
    let mut above = module.ancestors().take(depth);
    let root = if Build::at(module) == Some(Build::Gradle) {
        above.find(|folder| ["settings.gradle", "settings.gradle.kts"].iter().any(|file| folder.join(file).is_file()))
    } else {
        above.filter(|folder| read_text(&folder.join("pom.xml")).is_ok_and(|pom| pom.contains("<modules>"))).last()
    };
    Some(root.unwrap_or(module).to_owned())
}

fn enclosing_module(path: &Path) -> Option<(PathBuf, Build)> {
    let path = std::path::absolute(path).ok()?;
    let module = path.ancestors().find(|folder| folder.ends_with("target") || folder.ends_with("build"))?.parent()?;
    let build = Build::at(module).filter(|build| build.outputs(module).any(|output| path.starts_with(output)))?;
    Some((module.to_owned(), build))
}
