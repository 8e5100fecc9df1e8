//! The `.beam` files that were found, in folders and in `.ez` archives.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use std::sync::Mutex;

use purity_beam::{Damage, Files, Listing, MAX_BYTES, Tier};
use purity_frontend::Unchecked;
use purity_ir::Name;
use rustc_hash::FxHashSet;
use zip::ZipArchive;

use super::builds::App;
use super::folders::{entries, is_searched, subfolders};
use super::sources::Sources;
use super::{mix, stale};
use crate::{Options, display_path, read_text};

pub(super) struct Store {
    listings: Vec<Listing>,
    pub beams: Vec<Beam>,
    pub folders: Vec<Folder>,
    pub unbuilt: Vec<Unchecked>,
    pub sources: Sources,
    pub no_deps: bool,
    hides_lines: bool,
    /// What has been added, with links resolved.
    seen: FxHashSet<PathBuf>,
}

pub(super) struct Beam {
    pub folder: usize,
    /// Within the folder or archive.
    pub name: String,
}

pub(super) struct Folder {
    pub path: PathBuf,
    pub app: Option<App>,
    archive: Option<Result<Mutex<ZipArchive<File>>, String>>,
}

impl Store {
    pub fn new(options: &Options) -> Self {
        Self {
            listings: Vec::new(),
            beams: Vec::new(),
            folders: Vec::new(),
            unbuilt: Vec::new(),
            sources: Sources::below(&options.sources),
            no_deps: options.no_deps,
            hides_lines: options.hides_lines,
            seen: FxHashSet::default(),
        }
    }

    pub fn has(&self, tier: Tier) -> bool {
        self.listings.iter().any(|listing| listing.tier == tier)
    }

    /// Whether a module has been found, and only among the dependencies.
    pub fn depends_on(&self, module: &str) -> bool {
        let tiers = self.listings.iter().filter(|listing| listing.module == module).map(|listing| listing.tier);
        tiers.min() == Some(Tier::Dependency)
    }

    pub fn take_listings(&mut self) -> Vec<Listing> {
        std::mem::take(&mut self.listings)
    }

    /// Whether to read a path: a folder that is the project's is not a dependency too.
    fn admits(&mut self, path: &Path, tier: Tier) -> bool {
        let Ok(real) = dunce::canonicalize(path) else { return false };
        match tier {
            Tier::Project => self.seen.insert(real),
            Tier::Dependency => !self.no_deps && !self.seen.contains(&real),
            Tier::Sibling | Tier::Platform => !self.seen.contains(&real),
        }
    }

    pub fn add_tree(&mut self, path: &Path, tier: Tier) {
        self.add_file(path, tier);
        let (mut pending, mut walked) = (vec![path.to_owned()], FxHashSet::default());
        while let Some(folder) = pending.pop() {
            if dunce::canonicalize(&folder).is_ok_and(|real| walked.insert(real)) {
                self.add_folder(&folder, tier, None);
                pending.extend(subfolders(&folder).into_iter().rev());
            }
        }
    }

    /// Adds the files of one folder, and gives the folders in it that may hold more.
    pub fn add_folder(&mut self, path: &Path, tier: Tier, app: Option<App>) -> Vec<PathBuf> {
        if !self.admits(path, tier) {
            return Vec::new();
        }
        let folder = self.folders.len();
        self.folders.push(Folder { path: path.to_owned(), app, archive: None });
        let mut below = Vec::new();
        for (name, kind) in entries(path) {
            if kind.is_dir() || kind.is_symlink() && name == "ebin" {
                below.extend(is_searched(&name).then(|| path.join(name)));
            } else if Path::new(&name).extension().is_some_and(|extension| extension == "ez") {
                self.add_file(&path.join(name), tier);
            } else {
                self.list(folder, name, tier);
            }
        }
        below
    }

    pub fn add_file(&mut self, path: &Path, tier: Tier) {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name().and_then(|name| name.to_str())) else {
            return;
        };
        let folder = self.folders.len();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("beam") if self.admits(path, tier) => {
                self.folders.push(Folder { path: parent.to_owned(), app: None, archive: None });
                self.list(folder, name.to_owned(), tier);
            }
            Some("ez") if path.is_file() && self.admits(path, tier) => {
                let archive = File::open(path).and_then(|file| Ok(ZipArchive::new(file)?));
                let mut names: Vec<String> = match &archive {
                    Ok(archive) => archive.file_names().filter_map(|name| Some(name.ok()?.into_owned())).collect(),
                    // It stands in for its contents, so that it is reported as skipped.
                    Err(_) => vec![format!("{name}.beam")],
                };
                names.sort();
                let archive = archive.map(Mutex::new).map_err(|error| error.to_string());
                self.folders.push(Folder { path: path.to_owned(), app: None, archive: Some(archive) });
                for name in names {
                    self.list(folder, name, tier);
                }
            }
            _ => {}
        }
    }

    fn list(&mut self, folder: usize, name: String, tier: Tier) {
        let Some(stem) = name.strip_suffix(".beam") else { return };
        let module = stem.rsplit('/').next().unwrap_or(stem);
        // Gleam's launcher, and the side files that macOS leaves in copies.
        if !module.ends_with("@@main") && !module.starts_with("._") {
            self.listings.push(Listing { module: module.to_owned(), tier, folder });
            self.beams.push(Beam { folder, name });
        }
    }
}

impl Files for Store {
    fn read(&self, beam: usize) -> io::Result<Vec<u8>> {
        let Beam { folder, name } = &self.beams[beam];
        let folder = &self.folders[*folder];
        match &folder.archive {
            Some(Ok(archive)) => {
                let mut archive = archive.lock().expect("no holder panics");
                let file = archive.by_name(name)?;
                read_within_limit(file.size(), file)
            }
            Some(Err(error)) => Err(io::Error::other(error.clone())),
            None => {
                let path = folder.path.join(name);
                let metadata = fs::metadata(&path)?;
                if !metadata.is_file() {
                    return Err(io::Error::other("is not a regular file"));
                }
                read_within_limit(metadata.len(), File::open(path)?)
            }
        }
    }

    fn describe(&self, beam: usize) -> String {
        let Beam { folder, name } = &self.beams[beam];
        let folder = &self.folders[*folder];
        display_path(&if let Some(Err(_)) = folder.archive { folder.path.clone() } else { folder.path.join(name) })
    }

    fn locate_source(&self, beam: usize, recorded: &str, compiled_from: Option<&str>) -> String {
        let folder = &self.folders[self.beams[beam].folder];
        let home = folder.app.as_ref().map_or_else(|| folder.path.parent().unwrap_or(&folder.path), |app| &app.home);
        display_path(&self.sources.locate(Path::new(recorded), compiled_from.map(Path::new), home, &folder.path))
    }

    fn read_source(&self, source: &str) -> Option<String> {
        read_text(Path::new(source)).ok()
    }

    fn wants_exact_lines(&self) -> bool {
        !self.hides_lines
    }

    fn sources_seen(&self) -> Vec<Name> {
        let apps = self.folders.iter().filter_map(|folder| folder.app.as_ref()).filter(|app| !app.is_sibling);
        apps.flat_map(mix::sources_seen).map(|source| display_path(&source).into()).collect()
    }

    fn out_of_date(&self, sources: &[(usize, Name)]) -> Vec<Unchecked> {
        stale::find(self, sources)
    }
}

fn read_within_limit(size: u64, file: impl Read) -> io::Result<Vec<u8>> {
    let size = usize::try_from(size).ok().filter(|_| size <= MAX_BYTES);
    let size = size.ok_or_else(|| io::Error::other(Damage::TooLarge))?;
    let mut bytes = Vec::with_capacity(size + 1);
    file.take(size as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
