//! Sources that have changed since their build, or are missing from it.
//!
//! Compiling again must cure whatever is reported here. Mix and Gleam do not compile a file that was
//! only touched, so for them a newer file counts only if their record lacks the digest of its text.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use blake2::Blake2b512;
use md5::{Digest, Md5};
use purity_beam::unpack;
use purity_ir::{Name, Place, Unchecked};
use rustc_hash::FxHashSet;

use super::builds::{App, Tool};
use super::store::Store;
use crate::display_path;

pub(super) fn find(store: &Store, sources: &[(usize, Name)]) -> Vec<Unchecked> {
    let mut found = store.unbuilt.clone();
    let compiled: FxHashSet<_> = sources.iter().map(|(_, source)| source.as_str()).collect();
    for app in store.folders.iter().filter_map(|folder| folder.app.as_ref()) {
        let changed = match app.tool {
            Tool::Mix => [changed_elixir(app, &compiled), changed_erlang(app)].concat(),
            Tool::Rebar | Tool::Make => changed_erlang(app),
            Tool::Gleam => changed_gleam(app),
        };
        found.extend(changed.iter().map(|source| {
            let state = if compiled.contains(&*display_path(source)) { "has changed since" } else { "is missing from" };
            unchecked(source, &format!("{state} the last build; run `{}`", app.tool.command()))
        }));
    }
    // With no build tool there are only file times. Those of an installed library's `src` mean nothing.
    for &(beam, source) in sources {
        let (beam, source) = (&store.beams[beam], Path::new(source.as_str()));
        let folder = &store.folders[beam.folder];
        let is_installed =
            || fs::read_dir(&folder.path).into_iter().flatten().flatten().any(|it| is_app_file(&it.path()));
        let built = modified(&folder.path.join(&beam.name));
        if folder.app.is_none() && built.is_some() && modified(source) > built && !is_installed() {
            found.push(unchecked(source, "has changed since it was compiled; compile it again"));
        }
    }
    for source in store.source_files().iter().filter(|source| !compiled.contains(&*display_path(source))) {
        let is_module = source.extension().is_some_and(|extension| extension == "erl" || extension == "ex");
        let is_claim = |line: &str| line.trim_start().starts_with("@pure_fun") || line.starts_with("-pure_fun");
        if is_module && fs::read_to_string(source).is_ok_and(|text| text.lines().any(is_claim)) {
            found.push(unchecked(source, "makes claims and is missing from the build; compile it"));
        }
    }
    found.sort_by(|a, b| a.id.cmp(&b.id));
    found.dedup_by(|a, b| a.id == b.id);
    found
}

pub(super) fn unchecked(path: &Path, reason: &str) -> Unchecked {
    let shown = Some(display_path(path)).filter(|shown| !shown.is_empty());
    let place = Place { file: shown.as_deref().map(Name::new), line: 0 };
    Unchecked {
        id: shown.unwrap_or_else(|| "this project".to_owned()),
        place,
        reason: reason.to_owned(),
        advisory: false,
    }
}

fn is_app_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "app")
}

fn changed_elixir(app: &App, compiled: &FxHashSet<&str>) -> Vec<PathBuf> {
    let manifest = app.build.join(".mix/compile.elixir");
    let Some(record) = fs::read(&manifest).ok().and_then(|bytes| Some(unpack(&bytes).ok()?.into_owned())) else {
        return Vec::new();
    };
    let mut sources = sources_below(&app.home.join("lib"), &["ex"]);
    let built = modified(&manifest);
    // Searching the record for every file would be slow in a large project.
    sources.retain(|source| modified(source) > built || !compiled.contains(&*display_path(source)));
    sources.retain(|source| {
        let relative = source.strip_prefix(&app.home).unwrap_or(source).to_string_lossy().replace('\\', "/");
        let is_recorded =
            |text: Vec<u8>| holds(&record, &Md5::digest(&text)) || holds(&record, &Blake2b512::digest(&text));
        if holds(&record, relative.as_bytes()) {
            modified(source) > built && !fs::read(source).is_ok_and(is_recorded)
        } else {
            // Unless `elixirc_paths` leaves its whole folder out.
            let folder =
                relative.split_inclusive('/').take(2).take_while(|part| part.ends_with('/')).collect::<String>();
            modified(source) > built || holds(&record, folder.as_bytes())
        }
    });
    sources
}

fn changed_erlang(app: &App) -> Vec<PathBuf> {
    let mut sources = sources_below(&app.home.join("src"), &["erl"]);
    let ebin = app.build.join("ebin");
    sources.retain(|source| {
        let beam = ebin.join(source.file_name().unwrap_or_default()).with_extension("beam");
        // Mix and rebar3 compare whole seconds, and would not see a change within the same one.
        let seconds = |path: &Path| Some(modified(path)?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs());
        seconds(source) > seconds(&beam)
    });
    sources
}

fn changed_gleam(app: &App) -> Vec<PathBuf> {
    let folder = app.home.join("src");
    let mut sources = sources_below(&folder, &["gleam"]);
    sources.retain(|source| {
        let module = source.strip_prefix(&folder).unwrap_or(source).to_string_lossy().replace(['/', '\\'], "@");
        let record = app.build.join("_gleam_artefacts").join(module).with_extension("cache_meta");
        let digest = || fs::read(source).ok().map(|text| xxhash_rust::xxh3::xxh3_64(&text).to_le_bytes());
        modified(source) > modified(&record)
            && !fs::read(&record).is_ok_and(|record| digest().is_some_and(|digest| holds(&record, &digest)))
    });
    sources
}

/// The layout of a build tool's record changes with its version, and the bytes of a path or digest do not.
fn holds(record: &[u8], bytes: &[u8]) -> bool {
    memchr::memmem::find(record, bytes).is_some()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

pub(super) fn sources_below(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp);
    let files = walk.build().flatten().map(ignore::DirEntry::into_path);
    files
        .filter(|path| path.extension().is_some_and(|extension| extensions.iter().any(|it| extension == *it)))
        .collect()
}
