//! Finding and reading `purity.toml`.

mod format;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use purity_ir::{Class, Known, Place};

use crate::{display_path, read_text};

const FILE_NAME: &str = "purity.toml";
const BASELINE_NAME: &str = "purity-baseline.json";

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The folder that paths in the configuration and the baseline are relative to.
    pub root: PathBuf,
    pub claims: Vec<ConfiguredClaim>,
    pub known: BTreeMap<String, Known>,
    pub presets: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ConfiguredClaim {
    pub pattern: String,
    pub except: Vec<Class>,
    pub place: Place,
}

impl Config {
    /// Reads the nearest `purity.toml` at or above the first path, and then each of `overlays`.
    pub fn load(paths: &[PathBuf], overlays: &[PathBuf]) -> Result<Self> {
        let working_directory = std::env::current_dir()?;
        let start =
            paths.first().and_then(|path| path.canonicalize().ok()).unwrap_or_else(|| working_directory.clone());
        let holding = |name| start.ancestors().find(|folder| folder.join(name).is_file());
        let fallback =
            if start.starts_with(&working_directory) || start.is_file() { &working_directory } else { &start };
        let root = holding(FILE_NAME).or_else(|| holding(BASELINE_NAME)).unwrap_or(fallback).to_owned();

        let found = Some(root.join(FILE_NAME)).filter(|file| file.is_file());
        let mut config = Self { root, ..Self::default() };
        found.iter().chain(overlays).try_for_each(|file| config.read(file))?;
        Ok(config)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let name = display_path(path);
        let text = read_text(path).with_context(|| format!("cannot read {name}"))?;
        let line = |offset: usize| text.bytes().take(offset).fold(1, |line, byte| line + u32::from(byte == b'\n'));
        let file: format::File = toml::from_str(&text).map_err(|error| {
            anyhow!("{name}:{}: {}", line(error.span().map_or(0, |span| span.start)), with_hint(error.message()))
        })?;

        self.claims.extend(file.claim.into_iter().map(|claim| ConfiguredClaim {
            place: Place { file: Some(name.as_str().into()), line: line(claim.pattern.span().start) },
            pattern: claim.pattern.into_inner(),
            except: claim.except.into_iter().map(|class| class.0).collect(),
        }));
        for (id, behaviour) in file.known {
            // A JavaScript id starts with a path.
            let id = id.split_once('#').map_or_else(
                || id.clone(),
                |(file, member)| format!("{}#{member}", display_path(&self.root.join(file))),
            );
            self.known.insert(id, behaviour.into());
        }
        self.presets.extend(file.presets.into_iter().map(|preset| preset.0.to_owned()));
        Ok(())
    }

    pub fn baseline(&self) -> PathBuf {
        self.root.join(BASELINE_NAME)
    }

    /// A path as reports show it, made relative to the root so that it is the same from any folder.
    pub fn portable_path(&self, shown: &str) -> String {
        let absolute = std::path::absolute(shown).ok();
        let real =
            absolute.map(|path| if shown.starts_with("..") { path.canonicalize().unwrap_or(path) } else { path });
        real.as_deref()
            .and_then(|path| path.strip_prefix(&self.root).ok())
            .map_or_else(|| shown.to_owned(), display_path)
    }

    /// Like [`Self::portable_path`], for an id that may start with a path.
    pub fn portable_id(&self, id: &str) -> String {
        id.split_once('#')
            .map_or_else(|| id.to_owned(), |(file, member)| format!("{}#{member}", self.portable_path(file)))
    }

    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(format::File).to_value())
    }
}

/// Turns "unknown field `x`, expected one of `a`, `b`" into a question about the nearest.
fn with_hint(message: &str) -> String {
    let Some((unknown, expected)) = message.split_once(", expected ").filter(|_| message.starts_with("unknown "))
    else {
        return message.to_owned();
    };
    let given = unknown.split('`').nth(1).unwrap_or_default();
    let nearest =
        expected.split('`').skip(1).step_by(2).max_by(|a, b| strsim::jaro(a, given).total_cmp(&strsim::jaro(b, given)));
    let unknown =
        unknown.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown behaviour", 1);
    nearest.map_or_else(|| message.to_owned(), |nearest| format!("{unknown}; did you mean `{nearest}`?"))
}
