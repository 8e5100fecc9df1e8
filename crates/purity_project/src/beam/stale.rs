//! Sources that have changed since their build, or are missing from it.
//!
//! Compiling again must cure whatever is reported here. Mix and Gleam do not compile a file that was
//! only touched, so for them a newer file counts only if their record lacks the digest of its text.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use purity_beam::files_compiled;
use purity_frontend::Unchecked;
use purity_ir::{Name, Place};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::builds::{App, Tool};
use super::folders::children;
use super::headers::Headers;
use super::mix;
use super::store::{Beam, Folder, Store};
use crate::paths::modified;
use crate::walk::sources_below;
use crate::{display_path, has_extension, read_text};

const GRAMMARS: &[&str] = &["xrl", "yrl"];

pub(super) fn find(store: &Store, sources: &[(usize, Name)]) -> Vec<Unchecked> {
    let compiled: FxHashSet<_> = sources.iter().map(|(_, source)| source.as_str()).collect();
    let mut folders = BTreeMap::<usize, Vec<Built>>::new();
    for (index, folder) in store.folders.iter().enumerate() {
        folders.extend(folder.app.is_some().then_some((index, Vec::new())));
    }
    for &(beam, source) in sources {
        let Beam { folder, name } = &store.beams[beam];
        let built = Built { source: Path::new(source.as_str()), beam: store.folders[*folder].path.join(name) };
        folders.entry(*folder).or_default().push(built);
    }
    let in_folder = |(&index, modules): (&usize, &Vec<Built>)| match &store.folders[index] {
        Folder { app: Some(app), .. } => in_application(app, modules, &compiled),
        Folder { path, .. } => without_tool(path, modules),
    };
    let mut found = store.unbuilt.clone();
    found.par_extend(folders.par_iter().flat_map_iter(in_folder));
    for source in store.sources.files().filter(|source| !compiled.contains(&*display_path(source))) {
        let is_claim = |line: &str| line.trim_start().starts_with("@pure_fun") || line.starts_with("-pure_fun");
        if has_extension(source, &["erl", "ex"]) && read_text(source).is_ok_and(|text| text.lines().any(is_claim)) {
            found.push(unchecked(source, "makes claims and is missing from the build; compile it"));
        }
    }
    found.sort_by(|a, b| a.id.cmp(&b.id));
    found.dedup_by(|a, b| a.id == b.id);
    found
}

/// A module of the project.
struct Built {
    source: &'static Path,
    beam: PathBuf,
}

fn in_application(app: &App, modules: &[Built], compiled: &FxHashSet<&str>) -> Vec<Unchecked> {
    let changed = match app.tool {
        Tool::Mix | Tool::Rebar | Tool::Make => Vec::new(),
        Tool::Gleam => changed_gleam(app),
    };
    let cure = format!("the last build; run `{}`", app.tool.command());
    let mut found = match app.tool {
        Tool::Mix => mix::out_of_date(app).unwrap_or_else(|| newer_than_beams(modules, &cure)),
        _ => Vec::new(),
    };
    for source in changed.into_iter().chain(changed_erlang(app, modules)) {
        let is_new = !compiled.contains(&*display_path(&source)) && !has_extension(&source, GRAMMARS);
        found.push(unchecked(
            &source,
            &format!("{} {cure}", if is_new { "is missing from" } else { "has changed since" }),
        ));
    }
    // Gleam does not compile a module again for the sake of its headers.
    if app.tool != Tool::Gleam {
        found.extend(changed_headers(Headers::new(&app.home, &app.build), modules, &cure));
    }
    found
}

/// With no build tool there are only file times. Those of an installed library's `src` mean nothing.
fn without_tool(folder: &Path, modules: &[Built]) -> Vec<Unchecked> {
    const CURE: &str = "it was compiled; compile it again";
    if children(folder).iter().any(|file| has_extension(file, &["app"])) {
        return Vec::new();
    }
    let home = folder.parent().unwrap_or(folder);
    [newer_than_beams(modules, CURE), changed_headers(Headers::new(home, home), modules, CURE)].concat()
}

fn newer_than_beams(modules: &[Built], cure: &str) -> Vec<Unchecked> {
    let changed = modules.iter().filter(|it| modified(&it.beam).is_some_and(|built| modified(it.source) > Some(built)));
    changed.map(|it| unchecked(it.source, &format!("has changed since {cure}"))).collect()
}

fn changed_headers(mut headers: Headers, modules: &[Built], cure: &str) -> Vec<Unchecked> {
    let changed =
        modules.iter().filter(|it| has_extension(it.source, &["erl"])).filter_map(|Built { source, beam }| {
            let built = seconds(beam)?;
            let newer: Vec<_> = headers.of(source).into_iter().filter(|header| seconds(header) > Some(built)).collect();
            // The build tool leaves alone a module whose `-ifdef` kept the header out.
            let used = newer.first().and_then(|_| files_compiled(&fs::read(beam).ok()?));
            let is_named = |header: &Path, file: &String| Path::new(file).file_name() == header.file_name();
            let is_used =
                |header: &&PathBuf| used.as_ref().is_none_or(|used| used.iter().any(|it| is_named(header, it)));
            let header = display_path(newer.iter().find(is_used)?);
            Some(unchecked(source, &format!("includes {header}, which has changed since {cure}")))
        });
    changed.collect()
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

fn changed_erlang(app: &App, modules: &[Built]) -> Vec<PathBuf> {
    let mut sources = sources_of(app, "src", &["erl", "xrl", "yrl"], modules);
    let ebin = app.build.join("ebin");
    sources.retain(|source| {
        seconds(source) > seconds(&ebin.join(source.file_name().unwrap_or_default()).with_extension("beam"))
    });
    sources
}

/// The sources in an application's usual folder, and those that its settings have added from others.
fn sources_of(app: &App, folder: &str, extensions: &[&str], modules: &[Built]) -> Vec<PathBuf> {
    let usual = app.home.join(folder);
    let compiled = modules.iter().filter_map(|it| std::path::absolute(it.source).ok());
    let is_added = |source: &PathBuf| {
        source.starts_with(&app.home) && !source.starts_with(&usual) && !source.starts_with(&app.build)
    };
    let added = compiled.filter(|source| has_extension(source, extensions) && is_added(source));
    sources_below(&usual, extensions).into_iter().chain(added).collect()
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

/// The layout of Gleam's record changes with its version, and the bytes of a digest do not.
fn holds(record: &[u8], bytes: &[u8]) -> bool {
    memchr::memmem::find(record, bytes).is_some()
}

/// Mix and rebar3 compare whole seconds, and would not see a change within the same one.
pub(super) fn seconds(path: &Path) -> Option<u64> {
    Some(modified(path)?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs())
}
