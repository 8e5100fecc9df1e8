//! The files of a JavaScript project, and of its packages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::Glob;
use oxc_resolver::SideEffects;
use purity_js::{Host, Resolution, Standing, Style};

use super::packages::{self, Packages};
use super::resolve::Resolvers;
use crate::{Options, display_path, has_extension, read_text};

/// Where the project's own files are. All of these are canonical.
pub(super) struct Extent {
    /// The sources that were found at the paths, sorted. Links may have led anywhere.
    pub named: Vec<PathBuf>,
    pub paths: Vec<PathBuf>,
    /// The workspaces round the paths.
    pub roots: Vec<PathBuf>,
    /// The folders in those that were built from the paths.
    pub copies: Vec<PathBuf>,
}

pub(super) struct Disk {
    resolvers: Resolvers,
    extent: Extent,
    /// The folders of `--deps`.
    supplied: Vec<PathBuf>,
    no_deps: bool,
    drafts: BTreeMap<PathBuf, String>,
    packages: Packages,
}

impl Disk {
    pub fn new(options: &Options, resolvers: Resolvers, extent: Extent) -> Self {
        let supplied = options.deps.iter().filter_map(|folder| dunce::canonicalize(folder).ok()).collect();
        Self {
            resolvers,
            extent,
            supplied,
            no_deps: options.no_deps,
            drafts: options.drafts.clone(),
            packages: Packages::default(),
        }
    }
}

impl Host for Disk {
    fn read(&self, file: &Path) -> Result<String, String> {
        self.drafts.get(file).cloned().map_or_else(|| read_text(file), Ok).map_err(|error| error.to_string())
    }

    fn standing(&self, file: &Path) -> Standing {
        let is_below = |folders: &[PathBuf]| {
            let mut below = folders.iter().filter_map(|folder| file.strip_prefix(folder).ok());
            below.any(|path| !path.iter().any(|part| part == "node_modules"))
        };
        match () {
            () if self.extent.named.binary_search_by(|named| named.as_path().cmp(file)).is_ok() => Standing::Named,
            () if !super::is_source(file) || is_below(&self.supplied) => Standing::Foreign,
            () if is_below(&self.extent.paths) => Standing::Named,
            () if is_below(&self.extent.roots) && !is_below(&self.extent.copies) => Standing::Around,
            () => Standing::Foreign,
        }
    }

    fn resolve(&self, from: &Path, specifier: &str, style: Style) -> Resolution {
        match self.resolvers.resolve(from, specifier, style) {
            Resolution::File(file)
                if self.no_deps && !has_extension(&file, &["json"]) && self.standing(&file) == Standing::Foreign =>
            {
                Resolution::Excluded
            }
            found => found,
        }
    }

    fn drops_type_imports(&self, file: &Path) -> bool {
        self.resolvers.drops_type_imports(file)
    }

    fn declarations(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        self.resolvers.declarations(from, specifier).filter(|file| !self.no_deps || packages::folder_of(file).is_none())
    }

    fn warnings(&self) -> Vec<String> {
        self.resolvers.warnings.sorted()
    }

    fn package(&self, file: &Path) -> Option<PathBuf> {
        packages::folder_of(file).map(Path::to_owned)
    }

    fn release(&self, package: &Path) -> Option<(String, String)> {
        packages::release(package)
    }

    fn scripts_below(&self, folder: &Path) -> Vec<PathBuf> {
        crate::walk::sources_below(folder, &["js", "cjs", "mjs"])
    }

    fn depends_on(&self, package: &Path, other: &Path) -> bool {
        self.packages.depends_on(package, other)
    }

    fn display(&self, file: &Path) -> String {
        display_path(file)
    }

    fn is_declared_inert(&self, file: &Path) -> bool {
        let Ok(found) = self.resolvers.plain.resolve_file(file, &file.to_string_lossy()) else { return false };
        let Some(package) = found.package_json() else { return false };
        let relative = file.strip_prefix(package.directory()).unwrap_or(file);
        let is_listed = |pattern: &str| {
            let pattern = if pattern.contains('/') {
                pattern.trim_start_matches("./").to_owned()
            } else {
                format!("**/{pattern}")
            };
            Glob::new(&pattern).map_or(true, |glob| glob.compile_matcher().is_match(relative))
        };
        match package.side_effects() {
            Some(SideEffects::Bool(has_effects)) => !has_effects,
            Some(SideEffects::String(pattern)) => !is_listed(pattern),
            Some(SideEffects::Array(patterns)) => !patterns.into_iter().any(is_listed),
            None => false,
        }
    }
}
