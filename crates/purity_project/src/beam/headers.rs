//! The header files that Erlang sources include.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::folders::subfolders;
use crate::read_text;
use crate::walk::sources_below;

/// Finds headers for the sources of one application, and reads each of them once.
pub(super) struct Headers {
    /// Where `-include` and `-include_lib` look, after the folder of the file that says so.
    folders: Vec<PathBuf>,
    home: PathBuf,
    /// Its own headers. The build may name any of their folders with `{i, Folder}`.
    own: Option<Vec<PathBuf>>,
    included: FxHashMap<PathBuf, Vec<PathBuf>>,
}

impl Headers {
    pub fn new(home: &Path, build: &Path) -> Self {
        let neighbours = [home, build].into_iter().filter_map(Path::parent).map(Path::to_owned);
        let folders = ["include", "src", "", "deps"].into_iter().map(|folder| home.join(folder)).chain(neighbours);
        Self { folders: folders.collect(), home: home.to_owned(), own: None, included: FxHashMap::default() }
    }

    /// Each header that a source includes, or that one of those does. An `-ifdef` may have left some out.
    pub fn of(&mut self, source: &Path) -> Vec<PathBuf> {
        let (mut found, mut seen) = (vec![source.to_owned()], FxHashSet::default());
        let mut next = 0;
        while let Some(file) = found.get(next).cloned() {
            next += 1;
            if !self.included.contains_key(&file) {
                let text = read_text(&file).unwrap_or_default();
                let headers = text.lines().filter_map(included_name).filter_map(|name| self.locate(name, &file));
                let headers = headers.collect();
                self.included.insert(file.clone(), headers);
            }
            found.extend(self.included[&file].iter().filter(|&header| seen.insert(header.clone())).cloned());
        }
        found.split_off(1)
    }

    fn locate(&mut self, name: &str, includer: &Path) -> Option<PathBuf> {
        let folders = includer.parent().into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let usual = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
        let elsewhere = || {
            let folders =
                || subfolders(&self.home).into_iter().filter(|it| !it.ends_with("_build") && !it.ends_with("deps"));
            let own = self.own.get_or_insert_with(|| folders().flat_map(|it| sources_below(&it, &["hrl"])).collect());
            // A checkout need not be named after its application, as `-include_lib` would have it.
            let inner = name.find("include/").map_or(name, |at| &name[at..]);
            own.iter().find(|header| header.ends_with(inner)).cloned()
        };
        dunce::canonicalize(usual.or_else(elsewhere)?).ok()
    }
}

fn included_name(line: &str) -> Option<&str> {
    let attribute = line.trim_start().strip_prefix('-')?.trim_start().strip_prefix("include")?;
    attribute.split('"').nth(1)
}
