//! Reading files, and resolving imports as Node and bundlers do.

use std::fs;
use std::path::{Path, PathBuf};

use globset::Glob;
use oxc_resolver::{ResolveError, ResolveOptions, Resolver, SideEffects, TsconfigDiscovery};
use purity_js::{Host, Resolution, Style};
use rustc_hash::FxHashSet;

use super::packages::{self, Packages};
use crate::{Options, display_path};

pub(super) struct Disk {
    for_import: Resolver,
    for_require: Resolver,
    /// For when a `tsconfig.json` is broken, or extends one that is not installed.
    without_tsconfig: Resolver,
    /// With `--no-deps`, the only files that may be read.
    allowed: Option<FxHashSet<PathBuf>>,
    packages: Packages,
}

impl Disk {
    pub fn new(options: &Options, files: &[PathBuf]) -> Self {
        let strings = |words: &[&str]| words.iter().map(ToString::to_string).collect::<Vec<_>>();
        let folders = options.deps.iter().filter_map(|folder| folder.canonicalize().ok());
        let folders = folders.flat_map(|folder| [folder.join("node_modules"), folder]);
        let common = ResolveOptions {
            builtin_modules: true,
            extensions: strings(&[".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".node"]),
            // TypeScript sources name each other by what they will be compiled to.
            extension_alias: vec![
                (".js".into(), strings(&[".js", ".ts", ".tsx"])),
                (".jsx".into(), strings(&[".jsx", ".tsx"])),
                (".mjs".into(), strings(&[".mjs", ".mts"])),
                (".cjs".into(), strings(&[".cjs", ".cts"])),
            ],
            modules: std::iter::once("node_modules".into())
                .chain(folders.map(|it| it.to_string_lossy().into_owned()))
                .collect(),
            node_path: false,
            tsconfig: Some(TsconfigDiscovery::Auto),
            ..ResolveOptions::default()
        };
        let importing = ResolveOptions {
            condition_names: strings(&["node", "import"]),
            main_fields: strings(&["module", "main"]),
            ..common.clone()
        };
        let for_import = Resolver::new(importing.clone());
        Self {
            for_require: for_import
                .clone_with_options(ResolveOptions { condition_names: strings(&["node", "require"]), ..common }),
            without_tsconfig: for_import.clone_with_options(ResolveOptions { tsconfig: None, ..importing }),
            for_import,
            packages: Packages::default(),
            allowed: options.no_deps.then(|| files.iter().cloned().collect()),
        }
    }
}

impl Host for Disk {
    fn read(&self, file: &Path) -> Result<String, String> {
        fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).map_err(|error| error.to_string())
    }

    fn resolve(&self, from: &Path, specifier: &str, style: Style) -> Resolution {
        let resolver = if style == Style::Import { &self.for_import } else { &self.for_require };
        match resolver.resolve_file(from, specifier).or_else(|_| self.without_tsconfig.resolve_file(from, specifier)) {
            Ok(found) => {
                let is_data = found.path().extension().is_some_and(|extension| extension == "json");
                match &self.allowed {
                    Some(allowed) if !allowed.contains(found.path()) && !is_data => Resolution::Excluded,
                    _ => Resolution::File(found.into_path_buf()),
                }
            }
            Err(ResolveError::Builtin { resolved, .. }) => Resolution::Builtin(resolved),
            Err(_) => Resolution::NotFound,
        }
    }

    fn package(&self, file: &Path) -> Option<PathBuf> {
        packages::folder_of(file).map(Path::to_owned)
    }

    fn depends_on(&self, package: &Path, other: &Path) -> bool {
        self.packages.depends_on(package, other)
    }

    fn display(&self, file: &Path) -> String {
        display_path(file)
    }

    fn is_declared_inert(&self, file: &Path) -> bool {
        let Ok(found) = self.without_tsconfig.resolve_file(file, &file.to_string_lossy()) else { return false };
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
