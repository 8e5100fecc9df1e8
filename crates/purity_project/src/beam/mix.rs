//! Mix's record of the sources that it has compiled, and what has changed since.

use std::fs;
use std::path::{Path, PathBuf};

use blake2::Blake2b512;
use md5::{Digest, Md5};
use purity_beam::{Term, unpack};
use purity_frontend::Unchecked;
use rustc_hash::FxHashSet;

use super::builds::App;
use super::stale::{seconds, unchecked};
use crate::display_path;
use crate::walk::sources_below;

const CURE: &str = "the last build; run `mix compile`";

struct Source {
    file: Recorded,
    /// What it names with `@external_resource`.
    resources: Vec<Recorded>,
    /// It calls `Application.compile_env`.
    reads_configuration: bool,
}

/// Versions of Mix keep different things about a file.
struct Recorded {
    path: PathBuf,
    exists: bool,
    size: Option<u64>,
    digest: Option<Vec<u8>>,
}

fn manifest(app: &App) -> PathBuf {
    app.build.join(".mix/compile.elixir")
}

/// The order of a record's fields changes with Mix's version, so they are told by their shapes.
fn read(app: &App) -> Option<Vec<Source>> {
    let bytes = fs::read(manifest(app)).ok()?;
    let bytes = unpack(&bytes).ok()?;
    let term = Term::decode(&bytes)?;
    let mut sources = Vec::new();
    for part in term.tuple() {
        let listed = part.list().iter().filter_map(|record| Some((record.tuple().get(1)?, record)));
        let keyed =
            if let Term::Map(pairs) = part { &pairs[..] } else { &[] }.iter().map(|(path, record)| (path, record));
        let records =
            listed.chain(keyed).filter(|(_, record)| record.tuple().first().and_then(Term::atom) == Some("source"));
        sources.extend(records.filter_map(|(path, record)| source(&app.home, path, record.tuple())));
    }
    Some(sources)
}

fn source(home: &Path, path: &Term, fields: &[Term]) -> Option<Source> {
    let items = || fields.iter().flat_map(Term::list).map(Term::tuple);
    let resources = items().filter_map(|item| match item {
        [path, rest @ ..] if rest.len() <= 2 => recorded(home, path, rest),
        _ => None,
    });
    let own = fields.iter().position(|field| field.unsigned().is_some())?;
    Some(Source {
        file: recorded(home, path, &fields[own..])?,
        resources: resources.collect(),
        reads_configuration: items().any(|item| matches!(item, [Term::Atom(_), Term::List(_), _])),
    })
}

fn recorded(home: &Path, path: &Term, facts: &[Term]) -> Option<Recorded> {
    let Term::Binary(path) = path else { return None };
    let size = facts.first().and_then(|first| first.tuple().last().unwrap_or(first).unsigned());
    Some(Recorded {
        path: home.join(str::from_utf8(path).ok()?),
        exists: !matches!(facts.last().and_then(Term::atom), Some("false" | "nil")),
        size: size.map(u64::from),
        digest: facts
            .iter()
            .find_map(|fact| if let Term::Binary(digest) = fact { Some(digest.to_vec()) } else { None }),
    })
}

impl Recorded {
    fn has_changed(&self, built: Option<u64>) -> bool {
        let Ok(metadata) = fs::metadata(&self.path) else { return self.exists };
        let digest = |length| match (length, fs::read(&self.path).ok()?) {
            (16, text) => Some(Md5::digest(text).to_vec()),
            (64, text) => Some(Blake2b512::digest(text).to_vec()),
            _ => None,
        };
        let differs = self.digest.as_ref().and_then(|recorded| Some(digest(recorded.len())? != *recorded));
        metadata.is_file() && !self.exists || differs.unwrap_or_else(|| self.is_noticed(built))
    }

    /// Whether Mix would look at it again.
    fn is_noticed(&self, built: Option<u64>) -> bool {
        let size = fs::metadata(&self.path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        self.size.is_some() && self.size != size || seconds(&self.path) > built
    }
}

pub(super) fn sources_seen(app: &App) -> Vec<PathBuf> {
    read(app).into_iter().flatten().map(|source| source.file.path).collect()
}

/// Nothing, where there is no record to go by.
pub(super) fn out_of_date(app: &App) -> Option<Vec<Unchecked>> {
    let (sources, built) = (read(app)?, seconds(&manifest(app)));
    let configuration = newer_configuration(app, built);
    let fault = |Source { file, resources, reads_configuration }: &Source| {
        let reason = if file.has_changed(built) {
            let flag = if file.is_noticed(built) { "" } else { " --force" };
            format!("has changed since the last build; run `mix compile{flag}`")
        } else {
            let resource = resources.iter().find(|resource| resource.has_changed(built)).map(|resource| &resource.path);
            let input = resource.or(configuration.as_ref().filter(|_| *reads_configuration))?;
            format!("uses {}, which has changed since {CURE}", display_path(input))
        };
        Some(unchecked(&file.path, &reason))
    };
    let known: FxHashSet<_> = sources.iter().map(|source| &source.file.path).collect();
    // `elixirc_paths` may leave a whole folder out, or add others.
    let folder = |path: &Path| Some(path.parent()?.strip_prefix(&app.home).ok()?.iter().take(2).collect::<PathBuf>());
    let folders: FxHashSet<_> = known.iter().filter_map(|path| folder(path)).collect();
    let added = folders.iter().filter(|folder| !folder.starts_with("lib") && folder.iter().next().is_some());
    let all =
        added.map(PathBuf::as_path).chain([Path::new("lib")]).flat_map(|it| sources_below(&app.home.join(it), &["ex"]));
    let is_built_in =
        |path: &Path| seconds(path) >= built || folder(path).is_some_and(|folder| folders.contains(&folder));
    let new = all.filter(|path| !known.contains(path) && is_built_in(path));
    Some(
        sources
            .iter()
            .filter_map(fault)
            .chain(new.map(|path| unchecked(&path, &format!("is missing from {CURE}"))))
            .collect(),
    )
}

/// The build's folder is named after its environment, in the root that has the configuration.
fn newer_configuration(app: &App, built: Option<u64>) -> Option<PathBuf> {
    let environment = app.build.ancestors().nth(2)?;
    let name = environment.file_name()?.to_str()?.rsplit('_').next()?;
    let folder = dunce::canonicalize(environment.ancestors().nth(2)?.join("config")).ok()?;
    ["config", name].iter().map(|name| folder.join(name).with_extension("exs")).find(|file| seconds(file) > built)
}
