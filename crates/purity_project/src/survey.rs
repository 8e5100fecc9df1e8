//! What is at the paths. It is listed once, for all ecosystems.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use purity_frontend::Skipped;

use crate::walk::{self, Tracked};
use crate::{Config, Options, display_path, has_extension, is_compiled, js};

pub(crate) struct Survey {
    /// The paths, with links resolved.
    pub paths: Vec<PathBuf>,
    pub tracked: Tracked,
    pub config: Config,
}

impl Survey {
    pub fn new(options: &Options) -> Result<Self> {
        for path in options.paths.iter().chain(&options.sources) {
            ensure!(path.exists(), "{} does not exist", path.display());
        }
        let real =
            |path: &PathBuf| dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()));
        let paths = options.paths.iter().map(real).collect::<Result<Vec<_>>>()?;
        let tracked = walk::tracked(&paths);
        let config = Config::load(&paths, &options.configs, &tracked)?;
        Ok(Self { paths, tracked, config })
    }

    /// The nearest folder above a file that the user has named, or given a `purity.toml`.
    pub fn root_of(&self, file: &Path) -> Option<&Path> {
        let named = self.paths.iter().filter(|path| file.starts_with(path)).map(PathBuf::as_path);
        let configured = self.config.scopes.iter().map(|scope| &*scope.root).filter(|root| file.starts_with(root));
        named.chain(configured).max_by_key(|root| root.as_os_str().len())
    }

    /// The parts of a project that no ecosystem's search can get into.
    pub fn unreachable(&self) -> Vec<Skipped> {
        let links =
            self.tracked.dangling.iter().filter(|link| is_compiled(link) || has_extension(link, js::EXTENSIONS));
        let links =
            links.map(|link| Skipped { file: display_path(link), reason: "is a link that leads nowhere".into() });
        self.tracked.unlistable.iter().cloned().chain(links).collect()
    }
}
