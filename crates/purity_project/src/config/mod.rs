//! Finding each `purity.toml`, and telling which of them govern a file.

mod format;
mod scope;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use purity_frontend::Known;
use rustc_hash::FxHashMap;

pub use self::format::Level;
pub use self::scope::{ConfiguredClaim, ConfiguredRule, Description, Scope};
use crate::left_out;
use crate::paths::{full_path, up_to_repository};
use crate::walk::Tracked;

const FILE_NAME: &str = "purity.toml";
const BASELINE_NAME: &str = "purity-baseline.json";

#[derive(Debug)]
pub struct Config {
    /// Those above and below the paths. The one that is nearest to the first path comes first, even with no file.
    pub scopes: Vec<Scope>,
    /// Those of `--config`, which govern everything.
    pub overlays: Vec<Scope>,
    by_root: FxHashMap<PathBuf, usize>,
}

/// What the configuration tells an analysis.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Knowledge {
    /// By id. It wins over presets, models and bodies.
    pub known: BTreeMap<String, Known>,
    pub presets: Vec<String>,
}

impl Config {
    /// The paths are canonical, and `tracked` has what lies below them.
    pub(crate) fn load(paths: &[PathBuf], overlays: &[PathBuf], tracked: &Tracked) -> Result<Self> {
        let main = main_root(paths.first().map_or(Path::new("."), |path| path));
        let links = tracked.links.iter().map(|(link, _)| link).chain(&tracked.dangling);
        let is_own = |file: &&PathBuf| {
            paths.iter().any(|path| file.starts_with(path) && !left_out::is_made_or_fetched(file, path))
        };
        let below = tracked.files.iter().chain(links).filter(|file| file.ends_with(FILE_NAME)).filter(is_own);
        let above = paths.iter().flat_map(|path| up_to_repository(path)).filter(|folder| has_config(folder));
        let others: BTreeSet<_> = below.filter_map(|file| file.parent()).chain(above).collect();
        let read = |root: &Path| {
            if has_config(root) {
                Scope::read(&root.join(FILE_NAME))
            } else {
                Ok(Scope { root: root.to_owned(), ..Scope::default() })
            }
        };
        let roots = std::iter::once(&*main).chain(others.into_iter().filter(|&root| root != main));
        let scopes = roots.map(read).collect::<Result<Vec<_>>>()?;
        let by_root = scopes.iter().enumerate().map(|(index, scope)| (scope.root.clone(), index)).collect();
        let overlays = overlays.iter().map(|file| Scope::read(file)).collect::<Result<_>>()?;
        Ok(Self { scopes, overlays, by_root })
    }

    /// The indexes of the scopes that govern a file that reports show in this way, nearest first. There is always one.
    pub fn governing(&self, file: Option<&str>) -> Vec<usize> {
        let around = file.filter(|_| self.scopes.len() > 1).map(|file| self.around(&full_path(file)));
        around.filter(|scopes| !scopes.is_empty()).unwrap_or_else(|| self.around(&self.scopes[0].root))
    }

    /// The files of configuration that speak for a file, the one that wins first.
    pub fn speaking_for(&self, file: Option<&str>) -> impl Iterator<Item = &Scope> {
        self.overlays.iter().rev().chain(self.governing(file).into_iter().map(|index| &self.scopes[index]))
    }

    fn around(&self, path: &Path) -> Vec<usize> {
        path.ancestors().filter_map(|folder| self.by_root.get(folder).copied()).collect()
    }

    /// What holds in a scope: what those round it say, then what it says itself, and then the overlays.
    pub(crate) fn knowledge(&self, scope: usize) -> Knowledge {
        let mut all = Knowledge::default();
        let around = self.around(&self.scopes[scope].root).into_iter().rev().map(|index| &self.scopes[index]);
        for scope in around.chain(&self.overlays) {
            all.known.extend(scope.known.iter().map(|entry| (entry.id.clone(), entry.behaviour.clone())));
            all.presets.extend_from_slice(&scope.presets);
        }
        all
    }

    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(format::File).to_value())
    }
}

/// One that cannot be opened is there all the same, and is an error.
fn has_config(folder: &Path) -> bool {
    folder.join(FILE_NAME).symlink_metadata().is_ok()
}

fn main_root(start: &Path) -> PathBuf {
    let working_directory = full_path("");
    let with_baseline = || start.ancestors().find(|folder| folder.join(BASELINE_NAME).is_file());
    let fallback = if start.starts_with(&working_directory) || start.is_file() { &working_directory } else { start };
    start.ancestors().find(|folder| has_config(folder)).or_else(with_baseline).unwrap_or(fallback).to_owned()
}
