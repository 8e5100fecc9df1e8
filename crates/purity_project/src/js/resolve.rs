//! Resolving imports as Node does, and as TypeScript does among the project's own sources.

use std::path::{Path, PathBuf};

use oxc_resolver::{CompilerOptions, ResolveError, ResolveOptions, Resolver, TsconfigDiscovery};
use purity_frontend::Notes;
use purity_js::{Resolution, Style, split_specifier};

use super::packages::folder_of;
use super::unbuilt::OwnPackages;
use crate::{Options, display_path};

pub(super) struct Resolvers {
    for_import: Resolver,
    for_require: Resolver,
    /// For when a `tsconfig.json` is broken, or extends one that is not installed.
    pub plain: Resolver,
    own: OwnPackages,
    pub warnings: Notes<String>,
}

/// The conditions of an `exports` map that hold.
pub(super) fn conditions(style: Style) -> [&'static str; 4] {
    ["node", "node-addons", "module-sync", if style == Style::Import { "import" } else { "require" }]
}

impl Resolvers {
    pub fn new(options: &Options, own: OwnPackages) -> Self {
        let strings = |words: &[&str]| words.iter().map(ToString::to_string).collect::<Vec<_>>();
        let folders = options.deps.iter().filter_map(|folder| dunce::canonicalize(folder).ok());
        let folders = folders.flat_map(|folder| [folder.join("node_modules"), folder]);
        let importing = ResolveOptions {
            builtin_modules: true,
            extensions: strings(&[
                ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".node", ".vue",
            ]),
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
            condition_names: strings(&conditions(Style::Import)),
            // A package with only `module` is for bundlers alone.
            main_fields: strings(&["main", "module"]),
            ..ResolveOptions::default()
        };
        let requiring = ResolveOptions { condition_names: strings(&conditions(Style::Require)), ..importing.clone() };
        let for_import = Resolver::new(importing.clone());
        let warnings = Notes::default();
        own.broken.iter().cloned().for_each(|warning| warnings.add(warning));
        Self {
            for_require: for_import.clone_with_options(requiring),
            plain: for_import.clone_with_options(ResolveOptions { tsconfig: None, ..importing }),
            for_import,
            own,
            warnings,
        }
    }

    pub fn resolve(&self, from: &Path, specifier: &str, style: Style) -> Resolution {
        let resolver = if style == Style::Import { &self.for_import } else { &self.for_require };
        let found = resolver.resolve_file(from, specifier).or_else(|error| {
            self.note(from, &error);
            self.plain.resolve_file(from, specifier)
        });
        let file = match found {
            Ok(found) if folder_of(found.path()).is_some() => return Resolution::File(found.into_path_buf()),
            Ok(found) => Some(found.into_path_buf()),
            Err(ResolveError::Builtin { resolved, .. }) => return Resolution::Builtin(resolved),
            Err(_) => self.own.entry(specifier, style),
        };
        match file.and_then(|file| self.own.source_of(file, &self.plain)) {
            Some(file) => Resolution::File(file),
            None if self.own.is_declared(split_specifier(specifier).0) => self.not_installed(from),
            None => Resolution::NotFound,
        }
    }

    pub fn declarations(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let file = self.for_import.resolve_dts(from, specifier).ok()?.into_path_buf();
        crate::paths::has_extension(&file, &["ts", "mts", "cts"]).then_some(file)
    }

    pub fn drops_type_imports(&self, file: &Path) -> bool {
        let keeps = |options: &CompilerOptions| {
            options.verbatim_module_syntax == Some(true)
                || options.preserve_value_imports == Some(true)
                || options.imports_not_used_as_values.as_ref().is_some_and(|it| it != "remove")
        };
        matches!(self.for_import.find_tsconfig(file), Ok(Some(config)) if !keeps(&config.compiler_options))
    }

    fn not_installed(&self, from: &Path) -> Resolution {
        if from.ancestors().any(|folder| folder.join(".pnp.cjs").is_file()) {
            let advice = "set `nodeLinker: node-modules` in .yarnrc.yml, and install again";
            self.warnings.add(format!("Yarn's Plug'n'Play is not supported, so its packages are unknown: {advice}"));
        }
        Resolution::NotInstalled
    }

    fn note(&self, from: &Path, error: &ResolveError) {
        let (file, reason) = match error {
            _ if folder_of(from).is_some() => return,
            ResolveError::TsconfigLoadFailed { path, source } => match &**source {
                ResolveError::Json(error) => (path, error.message.clone()),
                other => (path, other.to_string()),
            },
            ResolveError::Json(error) => (&error.path, error.message.clone()),
            ResolveError::TsconfigNotFound(path) => (path, "a tsconfig.json names it, and it is not there".to_owned()),
            _ => return,
        };
        self.warnings.add(unreadable(file, &reason));
    }
}

pub(super) fn unreadable(file: &Path, reason: &str) -> String {
    format!("cannot read {}, so imports may not be found: {reason}", display_path(file))
}
