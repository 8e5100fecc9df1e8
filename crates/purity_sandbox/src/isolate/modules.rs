//! Files made ready for the sandbox, once for all realms.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use oxc::ast::AstKind;
use oxc::span::SourceType;
use purity_js::{JavaScript, Resolution, Style, source_type};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::alone::cut_out;
use super::link::{Link, link, static_imports};
use super::transform::{Lines, to_plain_javascript};
use crate::inputs::{Description, describe};
use crate::instrument::{self, Subject};
use crate::outcome::{Location, Position};
use crate::syntax::{quoted, with_syntax};

pub struct Module {
    /// A script whose value is a function that runs the module. Its first line is not the source's.
    pub code: String,
    /// A [`Manifest`] as JSON.
    pub manifest: String,
    lines: Option<Lines>,
}

#[derive(Default, Serialize)]
struct Manifest {
    links: Option<Vec<Link>>,
    /// The module that each specifier leads to, or an empty name.
    files: BTreeMap<String, String>,
    imported: Vec<String>,
    #[serde(flatten)]
    description: Description,
}

/// What a name stands for. The runtime can ask for these and nothing else.
struct Slot {
    path: PathBuf,
    /// The one function that the module is cut down to.
    alone: Option<usize>,
    module: OnceLock<Result<Arc<Module>, String>>,
}

pub struct Modules {
    program: &'static JavaScript,
    by_file: BTreeMap<&'static Path, Vec<Subject<'static>>>,
    slots: DashMap<String, Arc<Slot>>,
}

impl Modules {
    pub fn new(program: &'static JavaScript) -> Self {
        Self { program, by_file: instrument::by_file(program), slots: DashMap::new() }
    }

    pub fn name(&self, path: &Path) -> String {
        self.reserve(path.display().to_string(), path, None)
    }

    pub fn name_alone(&self, function: usize) -> String {
        let path = &self.program.functions()[function].path;
        self.reserve(format!("{}?{function}", path.display()), path, Some(function))
    }

    fn reserve(&self, name: String, path: &Path, alone: Option<usize>) -> String {
        self.slots
            .entry(name.clone())
            .or_insert_with(|| Arc::new(Slot { path: path.to_owned(), alone, module: OnceLock::new() }));
        name
    }

    /// The same on every run, since it shows in the text of a function.
    fn number_of(&self, path: &Path) -> u64 {
        FxBuildHasher.hash_one(self.program.host().display(path))
    }

    fn slot(&self, name: &str) -> Option<Arc<Slot>> {
        self.slots.get(name).map(|slot| Arc::clone(&slot))
    }

    pub fn get(&self, name: &str) -> Result<Arc<Module>, String> {
        let slot = self.slot(name).ok_or_else(|| format!("no module is named {name}"))?;
        let file = slot.path.file_name().unwrap_or_default().display();
        slot.module
            .get_or_init(|| self.prepare(&slot).map(Arc::new).map_err(|reason| format!("{file}: {reason}")))
            .clone()
    }

    /// The line of the project's source that a position comes from.
    pub fn locate(&self, position: &Position) -> Option<Location> {
        let slot = self.slot(&position.file).filter(|slot| self.by_file.contains_key(slot.path.as_path()))?;
        let module = slot.module.get()?.as_ref().ok()?;
        let line = position.line.saturating_sub(1);
        let line = module.lines.as_ref().map_or(line, |lines| lines.original(line, position.column));
        Some(Location { path: slot.path.clone(), line })
    }

    fn prepare(&self, slot: &Slot) -> Result<Module, String> {
        let source = self.program.host().read(&slot.path)?;
        let source_type = source_type(&slot.path);
        if is_json(&slot.path) {
            let source = format!("module.exports = JSON.parse({})", quoted(&source));
            self.compile(slot, &source, SourceType::cjs(), &[])
        } else if let Some(id) = slot.alone {
            let (source, listed) = cut_out(&source, source_type, &self.program.functions()[id])?;
            self.compile(slot, &source, source_type.with_module(true), &[Subject { id, listed: &listed }])
        } else {
            let subjects = self.by_file.get(slot.path.as_path()).map_or(&[][..], Vec::as_slice);
            self.compile(slot, &source, source_type, subjects)
        }
    }

    fn compile(
        &self,
        slot: &Slot,
        source: &str,
        source_type: SourceType,
        subjects: &[Subject<'_>],
    ) -> Result<Module, String> {
        let (instrumented, description, imported, is_plain) = with_syntax(source, source_type, |syntax| {
            let subjects = instrument::locate(syntax, subjects);
            let is_plain = source_type.is_javascript()
                && !syntax.nodes().any(|node| matches!(node.kind(), AstKind::JSXElement(_) | AstKind::JSXFragment(_)));
            (
                instrument::for_sandbox(syntax, &subjects, self.number_of(&slot.path)),
                describe(syntax, &subjects),
                static_imports(syntax),
                is_plain,
            )
        })?;
        let (plain, lines) = if is_plain {
            (instrumented, None)
        } else {
            to_plain_javascript(&slot.path, &instrumented, source_type).map(|(code, lines)| (code, Some(lines)))?
        };
        let linked = with_syntax(&plain, source_type.with_javascript(true), link)?;

        // An import of types alone is gone by now, but the types still shape inputs.
        let specifiers = imported.iter().map(|specifier| (specifier.clone(), Style::Import)).chain(linked.specifiers);
        let files =
            specifiers.map(|(specifier, style)| (specifier.clone(), self.resolve(&slot.path, &specifier, style)));
        let manifest = Manifest { links: linked.links, files: files.collect(), imported, description };
        Ok(Module {
            code: linked.code,
            manifest: serde_json::to_string(&manifest).map_err(|error| error.to_string())?,
            lines,
        })
    }

    /// Styles, images and native add-ons lead nowhere, like packages that are not installed.
    fn resolve(&self, from: &Path, specifier: &str, style: Style) -> String {
        match self.program.host().resolve(from, specifier, style) {
            Resolution::File(path) if is_json(&path) || SourceType::from_path(&path).is_ok() => self.name(&path),
            _ => String::new(),
        }
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}
