//! Finds a project's code, dependencies and configuration on disk.
//!
//! Each ecosystem has a module with one function, `load`, which gives a front end when the paths
//! hold code of its kind.

mod beam;
mod config;
mod js;
mod jvm;
mod paths;
mod walk;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use purity_ir::{Frontend, Known, Skipped};

pub use config::{Config, ConfiguredClaim};
pub use js::js_program;
use paths::has_extension;
pub use paths::{display_path, read_text};
pub use write::{Edit, edits, replace_file};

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
    /// What the user has said about functions, by their ids. It wins over presets, models and bodies.
    pub known: BTreeMap<String, Known>,
    /// Bundled models of libraries to switch on.
    pub presets: Vec<String>,
    /// The lines of calls will not be shown, so sources need not be read in order to find them.
    pub hides_lines: bool,
}

/// What one ecosystem found at the paths.
enum Found {
    Nothing,
    /// Sources with no build. The text says which, and what to run.
    Unbuilt(String),
    Code(Box<dyn Frontend>),
}

pub struct Project {
    pub frontends: Vec<Arc<dyn Frontend>>,
    /// Parts of the project that have not been built, and so have no verdicts.
    pub unbuilt: Vec<String>,
    unreachable: Vec<Skipped>,
}

impl Project {
    pub fn of(frontend: Arc<dyn Frontend>) -> Self {
        Self { frontends: vec![frontend], unbuilt: Vec::new(), unreachable: Vec::new() }
    }

    /// What could not be read. Ask after the analysis, which may have loaded more.
    pub fn skipped(&self) -> Vec<Skipped> {
        let mut skipped: Vec<_> =
            self.frontends.iter().flat_map(|frontend| frontend.skipped()).chain(self.unreachable.clone()).collect();
        skipped.sort();
        skipped.dedup_by(|later, first| later.file == first.file);
        skipped
    }
}

pub fn load(options: &Options) -> Result<Project> {
    for path in options.paths.iter().chain(&options.sources) {
        ensure!(path.exists(), "{} does not exist", path.display());
    }
    let compiled = || {
        let files: Vec<Vec<_>> = options.paths.iter().map(|path| walk::files_below(path).collect()).collect();
        let has_beam = files.iter().flatten().any(|file| beam::is_sign(file));
        rayon::join(|| if has_beam { beam::load(options) } else { Ok(Found::Nothing) }, || jvm::load(options, files))
    };
    let sources = || walk::tracked(&options.paths).map(|tracked| (js::load(options, &tracked.files), tracked));
    let ((beam, jvm), sources) = rayon::join(compiled, sources);
    let (js, tracked) = sources?;
    let mut project = Project { frontends: Vec::new(), unbuilt: Vec::new(), unreachable: unreachable(tracked) };
    for found in [beam?, jvm?, js] {
        match found {
            Found::Nothing => {}
            Found::Unbuilt(advice) => project.unbuilt.push(advice),
            Found::Code(frontend) => project.frontends.push(frontend.into()),
        }
    }
    if project.frontends.is_empty() {
        ensure!(project.unbuilt.is_empty(), "{}", project.unbuilt.join("\n"));
        if let Some(Skipped { file, reason }) = project.unreachable.first() {
            bail!("cannot read {file}: {reason}");
        }
        let paths: Vec<_> = options.paths.iter().map(|path| path.display().to_string()).collect();
        bail!("found no .beam, .class, JavaScript or TypeScript files in {}", paths.join(", "));
    }
    Ok(project)
}

/// Whether a file holds compiled code, whose functions nobody can tell from its name.
pub fn is_compiled(file: &Path) -> bool {
    has_extension(file, &["beam", "ez", "class", "jar", "war"])
}

/// The parts of a project that no ecosystem's search can get into.
fn unreachable(tracked: walk::Tracked) -> Vec<Skipped> {
    let links = tracked.dangling.iter().filter(|link| is_compiled(link) || has_extension(link, js::EXTENSIONS));
    let links = links.map(|link| Skipped { file: display_path(link), reason: "is a link that leads nowhere".into() });
    tracked.unlistable.into_iter().chain(links).collect()
}
