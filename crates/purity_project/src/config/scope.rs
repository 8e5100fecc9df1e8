//! One configuration file, and the folder that its paths start from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use purity_frontend::Known;
use purity_ir::{Class, Place};

use super::BASELINE_NAME;
use super::format::{self, Level};
use crate::paths::full_path;
use crate::text::Lines;
use crate::{display_path, read_text};

#[derive(Debug, Default)]
pub struct Scope {
    pub root: PathBuf,
    pub claims: Vec<ConfiguredClaim>,
    pub known: Vec<Description>,
    pub(super) presets: Vec<String>,
    pub levels: Vec<(String, Level, Place)>,
    pub rules: Vec<ConfiguredRule>,
}

#[derive(Debug)]
pub struct ConfiguredRule {
    pub name: String,
    /// As reports show it.
    pub call: String,
    pub argument: u16,
    pub except: Vec<Class>,
    pub reason: Option<String>,
    pub place: Place,
}

#[derive(Debug)]
pub struct ConfiguredClaim {
    pub pattern: String,
    pub except: Vec<Class>,
    pub exempt: Vec<String>,
    pub place: Place,
}

/// An entry of `[known]`.
#[derive(Debug)]
pub struct Description {
    /// As reports show it.
    pub id: String,
    pub place: Place,
    pub(super) behaviour: Known,
}

impl Scope {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let name = display_path(path);
        let text = read_text(path).with_context(|| format!("cannot read {name}"))?;
        let root = dunce::canonicalize(std::path::absolute(path)?.with_file_name(""))?;
        let lines = Lines::new(&text);
        let file: format::File = toml::from_str(&text).map_err(|error| {
            anyhow!("{name}:{}: {}", lines.at(error.span().map_or(0, |span| span.start)), with_hint(error.message()))
        })?;
        let place = |offset| Place { file: Some(name.as_str().into()), line: lines.at(offset) };
        let claims = file.claim.into_iter().map(|claim| ConfiguredClaim {
            place: place(claim.pattern.span().start),
            pattern: claim.pattern.into_inner(),
            except: claim.except.into_iter().map(|class| class.0).collect(),
            exempt: claim.exempt,
        });
        let known = file.known.into_iter().map(|(id, behaviour)| Description {
            place: place(id.span().start),
            id: shown_id(&root, id.into_inner()),
            behaviour: behaviour.into(),
        });
        let presets = file.presets.into_iter().map(|preset| preset.0.to_owned()).collect();
        let levels =
            file.rules.into_iter().map(|(name, level)| (name.get_ref().clone(), level, place(name.span().start)));
        let rules = file.rule.into_iter().map(|rule| ConfiguredRule {
            name: rule.name,
            place: place(rule.call.span().start),
            call: shown_id(&root, rule.call.into_inner()),
            argument: rule.argument.get().into(),
            except: rule.except.into_iter().map(|class| class.0).collect(),
            reason: rule.reason,
        });
        Ok(Self {
            claims: claims.collect(),
            known: known.collect(),
            presets,
            levels: levels.collect(),
            rules: rules.collect(),
            root,
        })
    }

    pub fn baseline(&self) -> PathBuf {
        self.root.join(BASELINE_NAME)
    }

    /// A path that reports show, as a claim here would spell it.
    pub fn relative_path(&self, shown: &str) -> String {
        let path = full_path(shown);
        let from = |(climbs, folder)| Some("../".repeat(climbs) + &display_path(path.strip_prefix(folder).ok()?));
        self.root.ancestors().enumerate().find_map(from).unwrap_or_else(|| shown.to_owned())
    }

    /// An id as the baseline has it, which is the same from any working directory.
    pub fn baseline_id(&self, id: &str) -> String {
        let below_root =
            |(file, member)| Some(format!("{}#{member}", display_path(full_path(file).strip_prefix(&self.root).ok()?)));
        id.split_once('#').and_then(below_root).unwrap_or_else(|| id.to_owned())
    }
}

/// A JavaScript id starts with a file's path, or with a package's name.
fn shown_id(root: &Path, id: String) -> String {
    let of_file = |(file, member)| {
        let file = dunce::canonicalize(root.join(file)).ok().filter(|file| file.is_file())?;
        Some(format!("{}#{member}", display_path(&file)))
    };
    id.split_once('#').and_then(of_file).unwrap_or(id)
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
    let variant = if expected.contains("`off`") { "unknown level" } else { "unknown behaviour" };
    let unknown = unknown.replacen("unknown field", "unknown key", 1).replacen("unknown variant", variant, 1);
    nearest.map_or_else(|| message.to_owned(), |nearest| format!("{unknown}; did you mean `{nearest}`?"))
}
