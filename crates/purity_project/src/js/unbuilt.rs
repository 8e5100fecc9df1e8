//! The workspace's own packages, which are followed to their sources whether or not they have been built.

use std::path::{Path, PathBuf};

use oxc_resolver::Resolver;
use purity_js::{Style, split_specifier};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::resolve::{conditions, unreadable};
use crate::read_text;

const DEPENDENCY_KEYS: [&str; 4] = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
/// Each ending of compiled code, and those of the TypeScript that it may come from.
const COMPILED_FROM: [(&str, &[&str]); 4] =
    [("js", &["ts", "tsx"]), ("jsx", &["tsx"]), ("mjs", &["mts"]), ("cjs", &["cts"])];

#[derive(Default)]
pub(super) struct OwnPackages {
    /// By name: the folder and the manifest.
    named: FxHashMap<String, (PathBuf, Value)>,
    folders: FxHashSet<PathBuf>,
    /// The packages that any of them depends on.
    declared: FxHashSet<String>,
    tracked: FxHashSet<PathBuf>,
    /// A warning for each manifest that cannot be read.
    pub broken: Vec<String>,
}

impl OwnPackages {
    pub fn new<'a>(manifests: impl Iterator<Item = &'a PathBuf>, tracked: [&[PathBuf]; 2]) -> Self {
        let mut own = Self { tracked: tracked.into_iter().flatten().cloned().collect(), ..Self::default() };
        for file in manifests {
            match read_text(file).and_then(|text| Ok(serde_json::from_str::<Value>(&text)?)) {
                Ok(manifest) => own.add(file.with_file_name(""), manifest),
                Err(error) => own.broken.push(unreadable(file, &error.to_string())),
            }
        }
        own
    }

    fn add(&mut self, folder: PathBuf, manifest: Value) {
        let lists = DEPENDENCY_KEYS.iter().filter_map(|key| manifest[key].as_object());
        self.declared.extend(lists.flat_map(|list| list.keys().cloned()));
        if let Some(name) = manifest["name"].as_str() {
            self.folders.insert(folder.clone());
            self.named.entry(name.to_owned()).or_insert((folder, manifest));
        }
    }

    pub fn is_declared(&self, package: &str) -> bool {
        self.declared.contains(package) && !self.named.contains_key(package)
    }

    /// The file that an import of one of them would get, once it is built and linked.
    pub fn entry(&self, specifier: &str, style: Style) -> Option<PathBuf> {
        let (name, within) = split_specifier(specifier);
        let (folder, manifest) = self.named.get(name)?;
        let target = match &manifest["exports"] {
            Value::Null if within.is_empty() => manifest["main"].as_str().unwrap_or("index.js").to_owned(),
            Value::Null => format!(".{within}"),
            exports => exported(exports, &format!(".{within}"), style)?,
        };
        Some(folder.join(target).components().collect())
    }

    /// The file itself, or else the source that it is built from. What is built and has no source to be seen is not
    /// followed, since it may be out of date.
    pub fn source_of(&self, file: PathBuf, resolver: &Resolver) -> Option<PathBuf> {
        let endings = COMPILED_FROM.iter().filter(|(built, _)| file.extension().is_some_and(|end| end == *built));
        let mut beside = endings.flat_map(|(_, sources)| *sources).map(|ending| file.with_extension(ending));
        if let Some(source) = beside.find(|source| self.tracked.contains(source)) {
            return Some(source);
        }
        let Some(package) = file.ancestors().find(|folder| self.folders.contains(*folder)) else {
            return file.is_file().then_some(file);
        };
        let configured = resolver.resolve_tsconfig(package).ok().and_then(|it| it.compiler_options.out_dir.clone());
        let usual = ["dist", "build", "out", "lib"].map(|name| package.join(name));
        let usual = usual.into_iter().filter(|folder| folder.ends_with("dist") || !self.tracked.contains(&file));
        let mut outputs =
            configured.map(|folder| package.join(folder)).filter(|it| it != package).into_iter().chain(usual);
        let is_code = file.extension().is_none() || super::is_source(&file);
        let Some(built) = outputs.find_map(|folder| file.strip_prefix(folder).ok()).filter(|_| is_code) else {
            return if file.is_file() { Some(file) } else { self.with_any_ending(&file) };
        };
        // A build may keep each of its formats in a folder of its own.
        let tails =
            std::iter::once(built).chain(["esm", "es", "cjs"].iter().filter_map(|it| built.strip_prefix(it).ok()));
        let mut places = tails.flat_map(|tail| ["src", "source", ""].map(|top| package.join(top).join(tail)));
        let ships_built = || self.tracked.contains(&file) || file.is_file() && !package.join("src").is_dir();
        places.find_map(|place| self.with_any_ending(&place)).or_else(|| ships_built().then(|| file.clone()))
    }

    fn with_any_ending(&self, path: &Path) -> Option<PathBuf> {
        let endings = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
        let places = [path.to_owned(), path.with_extension("").join("index")];
        places
            .iter()
            .flat_map(|place| endings.map(|ending| place.with_extension(ending)))
            .find(|it| self.tracked.contains(it))
    }
}

/// Looks a path such as `./money` up in an `exports` map.
fn exported(exports: &Value, path: &str, style: Style) -> Option<String> {
    let by_path = exports.as_object().filter(|map| map.keys().any(|key| key.starts_with('.')));
    let Some(by_path) = by_path else { return target(exports, style).filter(|_| path == ".").map(str::to_owned) };
    let starred = by_path.iter().filter_map(|(key, value)| {
        let (start, end) = key.split_once('*')?;
        Some((start.len(), target(value, style)?.replace('*', path.strip_prefix(start)?.strip_suffix(end)?)))
    });
    by_path.get(path).map_or_else(|| Some(starred.max()?.1), |value| target(value, style).map(str::to_owned))
}

fn target(value: &Value, style: Style) -> Option<&str> {
    match value {
        Value::Array(choices) => choices.iter().find_map(|choice| target(choice, style)),
        Value::Object(map) => {
            conditions(style).iter().chain(&["default"]).find_map(|key| target(map.get(*key)?, style))
        }
        other => other.as_str(),
    }
}
