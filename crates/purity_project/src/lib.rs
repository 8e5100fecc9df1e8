//! Finds a project's code, dependencies and configuration on disk.
//!
//! Each ecosystem has a module with one function, `load`, which gives a front end when the paths
//! hold code of its kind.

mod account;
mod beam;
mod config;
mod js;
mod jvm;
mod left_out;
mod paths;
mod survey;
mod text;
mod walk;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use purity_frontend::{Entry, Frontend, Skipped, Unchecked};
use purity_ir::Name;
use purity_js::JavaScript;

pub use account::Account;
use config::Knowledge;
pub use config::{Config, ConfiguredClaim, ConfiguredRule, Description, Level, Scope};
pub use js::is_script;
pub use paths::display_path;
use paths::has_extension;
use survey::Survey;
pub use text::read_text;
pub use write::{Edit, OwnSources, edits, replace_file};

/// Where to look.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The project: roots, folders, archives or single files.
    pub paths: Vec<PathBuf>,
    /// More code to follow.
    pub deps: Vec<PathBuf>,
    /// Follow the platform only, and no dependency.
    pub no_deps: bool,
    /// Where the sources of compiled code are.
    pub sources: Vec<PathBuf>,
    /// More configuration, laid over `purity.toml`.
    pub configs: Vec<PathBuf>,
    /// The text of JavaScript files that an editor has not saved, by their canonical paths.
    pub drafts: BTreeMap<PathBuf, String>,
    /// The lines of calls will not be shown, so sources need not be read in order to find them.
    pub hides_lines: bool,
}

/// What one ecosystem found at the paths.
enum Found {
    Nothing,
    /// Sources with no build.
    Unbuilt(Vec<Unchecked>),
    Code(Arc<dyn Frontend>),
}

pub struct Project {
    pub parts: Vec<Part>,
    /// What has not been built, and so has no verdicts.
    pub unbuilt: Vec<Unchecked>,
    survey: Arc<Survey>,
}

/// One ecosystem of a project. Folders whose `purity.toml` describes functions in its own way get a part of their own.
pub struct Part {
    pub frontend: Arc<dyn Frontend>,
    scopes: Vec<usize>,
    survey: Arc<Survey>,
}

impl Part {
    /// Whether this part gives the verdicts for a file.
    pub fn answers_for(&self, file: Option<Name>) -> bool {
        let config = &self.survey.config;
        self.scopes.len() == config.scopes.len() || self.scopes.contains(&config.governing(file.as_deref())[0])
    }

    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.frontend.entries();
        entries.retain(|entry| self.answers_for(entry.file));
        entries
    }
}

impl Project {
    pub fn config(&self) -> &Config {
        &self.survey.config
    }

    /// What to call it: its folder, and the one above where that is only `src` or `lib`.
    pub fn name(&self) -> String {
        let path = self.survey.paths.first().map_or(Path::new(""), PathBuf::as_path);
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let start = parts.iter().rposition(|part| !matches!(&**part, "src" | "lib" | "ebin")).unwrap_or(0);
        parts[start..].join("/")
    }

    /// Whether the paths take in all of a folder.
    pub fn covers(&self, folder: &Path) -> bool {
        self.survey.paths.iter().any(|path| folder.starts_with(path))
    }

    /// Each link at the paths, and the file or folder that it leads to, as reports show them.
    pub fn links(&self) -> impl Iterator<Item = (String, String)> {
        self.survey.tracked.links.iter().map(|(link, target)| (display_path(link), display_path(target)))
    }

    /// What could not be read. Ask after the analysis, which may have loaded more.
    pub fn skipped(&self) -> Vec<Skipped> {
        let by_parts = self.parts.iter().flat_map(|part| part.frontend.skipped());
        let mut skipped: Vec<_> = by_parts.chain(self.survey.unreachable()).collect();
        skipped.sort();
        skipped.dedup_by(|later, first| later.file == first.file);
        skipped
    }

    /// What else to tell the user. Ask after the analysis too.
    pub fn warnings(&self) -> Vec<String> {
        let by_parts = self.parts.iter().flat_map(|part| part.frontend.warnings());
        let all = self.unbuilt.iter().map(sentence).chain(self.survey.tracked.warnings.clone()).chain(by_parts);
        let mut seen = rustc_hash::FxHashSet::default();
        all.filter(|warning| seen.insert(warning.clone())).collect()
    }
}

fn sentence(unbuilt: &Unchecked) -> String {
    format!("{} {}", unbuilt.id, unbuilt.reason)
}

pub fn load(options: &Options) -> Result<Project> {
    let list_all = || options.paths.iter().map(|path| walk::files_below(path).collect()).collect::<Vec<Vec<_>>>();
    let (survey, files) = rayon::join(|| Survey::new(options), list_all);
    let survey = Arc::new(survey?);
    let has_beam = files.iter().flatten().any(|file| beam::is_sign(file));
    let mut project = Project { parts: Vec::new(), unbuilt: Vec::new(), survey: Arc::clone(&survey) };
    for (knowledge, scopes) in scopes_by_knowledge(&survey.config) {
        let beam = || if has_beam { beam::load(options, &knowledge) } else { Ok(Found::Nothing) };
        let compiled = || rayon::join(beam, || jvm::load(options, &files, &knowledge));
        let ((beam, jvm), js) = rayon::join(compiled, || js::load(options, &survey, &knowledge));
        project.unbuilt.clear();
        for found in [beam?, jvm?, js.map_or(Found::Nothing, |program| Found::Code(Arc::new(program)))] {
            match found {
                Found::Nothing => {}
                Found::Unbuilt(unbuilt) => project.unbuilt.extend(unbuilt),
                Found::Code(frontend) => {
                    project.parts.push(Part { frontend, scopes: scopes.clone(), survey: Arc::clone(&survey) });
                }
            }
        }
    }
    if project.parts.is_empty() {
        ensure!(project.unbuilt.is_empty(), "{}", project.unbuilt.iter().map(sentence).collect::<Vec<_>>().join("\n"));
        if let Some(Skipped { file, reason }) = survey.unreachable().first() {
            bail!("cannot read {file}: {reason}");
        }
        let paths: Vec<_> = options.paths.iter().map(|path| path.display().to_string()).collect();
        bail!("found no .beam, .class, JavaScript or TypeScript files in {}", paths.join(", "));
    }
    Ok(project)
}

/// Just the JavaScript and TypeScript at the paths, if there is any.
pub fn load_js(options: &Options) -> Result<Option<(Project, Arc<JavaScript>)>> {
    let survey = Arc::new(Survey::new(options)?);
    let Some(program) = js::load(options, &survey, &survey.config.knowledge(0)).map(Arc::new) else { return Ok(None) };
    let scopes = (0..survey.config.scopes.len()).collect();
    let part = Part { frontend: program.clone(), scopes, survey: Arc::clone(&survey) };
    Ok(Some((Project { parts: vec![part], unbuilt: Vec::new(), survey }, program)))
}

fn scopes_by_knowledge(config: &Config) -> Vec<(Knowledge, Vec<usize>)> {
    let mut groups = Vec::<(Knowledge, Vec<usize>)>::new();
    for scope in 0..config.scopes.len() {
        let knowledge = config.knowledge(scope);
        match groups.iter_mut().find(|(known, _)| *known == knowledge) {
            Some((_, scopes)) => scopes.push(scope),
            None => groups.push((knowledge, vec![scope])),
        }
    }
    groups
}

/// Whether a file holds compiled code, whose functions nobody can tell from its name.
pub fn is_compiled(file: &Path) -> bool {
    has_extension(file, &["beam", "ez", "class", "jar", "war"])
}
