//! Finds class files, the jars that they depend on, and the JDK.

mod archive;
mod build;
mod gradle;
mod history;
mod jdk;
mod maven;
mod pom;
mod repository;
mod resolve;
mod search;
mod sources;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use purity_frontend::Skipped;
use purity_jvm::{ClassFiles, Input, Jvm};

use rayon::prelude::*;

use crate::{Found, Knowledge, Options, display_path};
use archive::{MAX_CLASS_BYTES, read_up_to};
use build::Build;
use resolve::Resolved;
use search::Search;
pub(crate) use search::makes_class;
use sources::SourceTree;

pub(crate) const SOURCES: &[&str] = &["java", "kt", "scala", "groovy"];

/// Loose class files.
struct Folder(Vec<PathBuf>);

impl ClassFiles for Folder {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn location(&self, index: usize) -> String {
        display_path(&self.0[index])
    }

    fn read(&self, index: usize) -> Result<Vec<u8>, String> {
        read_up_to(&self.0[index], MAX_CLASS_BYTES)
    }
}

#[derive(Default)]
struct ClassPath {
    project: Vec<Box<dyn ClassFiles>>,
    /// Where each part of the project is.
    places: Vec<PathBuf>,
    dependencies: Vec<Box<dyn ClassFiles>>,
    skipped: Vec<Skipped>,
    warnings: Vec<String>,
}

impl ClassPath {
    fn add_project(&mut self, search: &Search, with_dependencies: bool) {
        for (place, files) in &search.classes {
            self.project.push(Box::new(Folder(files.clone())));
            self.places.push(place.clone());
        }
        for path in &search.archives {
            match archive::open(path) {
                Ok(opened) => {
                    self.project.push(Box::new(opened.classes));
                    self.places.push(path.clone());
                    if with_dependencies {
                        self.add_nested(opened.nested);
                    }
                }
                Err(reason) => self.skipped.push(Skipped { file: display_path(path), reason }),
            }
        }
    }

    fn add_nested(&mut self, nested: Vec<Result<archive::Archive, Skipped>>) {
        for library in nested {
            match library {
                Ok(library) => self.dependencies.push(Box::new(library)),
                Err(Skipped { file, reason }) => self.warnings.push(format!("cannot read {file}: {reason}")),
            }
        }
    }

    fn add_dependencies(&mut self, paths: &[PathBuf]) {
        let open = |path: &PathBuf| {
            let search = Search::everything(path);
            (search.classes, search.archives.into_iter().map(|path| (archive::open(&path), path)).collect::<Vec<_>>())
        };
        for (folders, archives) in paths.par_iter().map(open).collect::<Vec<_>>() {
            self.dependencies.extend(folders.into_values().map(|files| Box::new(Folder(files)) as _));
            for (opened, path) in archives {
                match opened {
                    Ok(opened) => self.add_nested(std::iter::once(Ok(opened.classes)).chain(opened.nested).collect()),
                    Err(reason) => self.warnings.push(format!("cannot read {}: {reason}", display_path(&path))),
                }
            }
        }
    }
}

pub(crate) fn load(options: &Options, files: &[Vec<PathBuf>], knowledge: &Knowledge) -> Result<Found> {
    let search = Search::project(&options.paths, files.to_vec());
    if search.classes.is_empty() && search.archives.is_empty() {
        return Ok(Found::Unbuilt(search.all_unbuilt()));
    }
    let around = Search::around(&options.paths, &search);
    let mut class_path = ClassPath::default();
    class_path.add_project(&search, !options.no_deps);
    if !options.no_deps {
        let declared = declared_dependencies(&search, &around);
        class_path.warnings.extend(declared.warning().filter(|_| options.deps.is_empty()));
        let named = options.deps.iter().flat_map(|entry| class_path_entries(entry));
        let bundled = search.bundled.iter().chain(&around.bundled).cloned();
        let mut seen = std::collections::BTreeSet::new();
        let paths = named.chain(bundled).chain(declared.paths()).filter(|path| seen.insert(path.clone()));
        class_path.add_dependencies(&paths.collect::<Vec<_>>());
    }
    let ClassPath { project, places, dependencies, skipped, mut warnings } = class_path;
    warnings.extend(search.unbuilt_modules().iter().chain(&around.unbuilt_modules()).map(crate::sentence));
    let siblings = around.classes.values().map(|files| Box::new(Folder(files.clone())) as _).collect();
    let sources = Box::new(SourceTree::new(search, around, &options.sources, places));
    let known = knowledge.known.clone();
    let input = Input { project, siblings, dependencies, platform: jdk::find()?, sources, known, skipped, warnings };
    Ok(Found::Code(Arc::new(Jvm::new(input))))
}

/// A path, or a class path with its wildcards.
fn class_path_entries(entry: &Path) -> Vec<PathBuf> {
    if entry.exists() {
        return vec![entry.to_owned()];
    }
    let without_wildcard = |path: PathBuf| if path.ends_with("*") { path.with_file_name(".") } else { path };
    std::env::split_paths(entry).map(without_wildcard).filter(|path| path.exists()).collect()
}

/// What the builds name, as far as their local caches have it.
fn declared_dependencies(search: &Search, around: &Search) -> Resolved {
    let real = |(root, build): (&PathBuf, &Build)| Some((dunce::canonicalize(root).ok()?, *build));
    let named: Vec<_> = search.modules.iter().chain(&search.enclosing).filter_map(real).collect();
    let others: Vec<_> = around.modules.iter().filter_map(real).filter(|module| !named.contains(module)).collect();
    let Some((first, _)) = named.first() else { return Resolved::default() };
    let mut repository = repository::Repository::local(first);
    let mut resolve = |modules: &[(PathBuf, Build)]| {
        let mut all = Resolved::default();
        for (module, build) in modules {
            all.merge(match build {
                Build::Maven => maven::class_path(&mut repository, module),
                Build::Gradle => gradle::class_path(&mut repository, module),
            });
        }
        all
    };
    let (own, rest) = (resolve(&named), resolve(&others));
    own.or(rest)
}
