//! Finds `.beam` files: the project's, its dependencies' and those of the installed OTP and Elixir.

mod builds;
mod folders;
mod headers;
mod mix;
mod platform;
mod sources;
mod stale;
mod store;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use purity_beam::{Beam, PRESETS, Tier};

use crate::paths::has_extension;
use crate::{Found, Knowledge, Options};
use store::Store;

/// Whether a file shows that there may be code for BEAM around it.
pub(crate) fn is_sign(file: &Path) -> bool {
    has_extension(file, &["beam", "ez", "erl", "ex", "exs", "gleam", "xrl", "yrl"])
        || ["gleam.toml", "rebar.config", "rebar.lock", "erlang.mk"].iter().any(|name| file.ends_with(name))
}

pub(crate) fn load(options: &Options, Knowledge { known, presets }: &Knowledge) -> Result<Found> {
    let mut store = Store::new(options);
    let mut unbuilt = Vec::new();
    for path in &options.paths {
        builds::discover(&std::path::absolute(path)?, &mut store, &mut unbuilt);
    }
    if !store.has(Tier::Project) {
        return Ok(Found::Unbuilt(unbuilt));
    }
    store.unbuilt = unbuilt;
    for path in &options.deps {
        store.add_tree(&std::path::absolute(path)?, Tier::Dependency);
    }
    let found = PRESETS.iter().filter(|preset| store.depends_on(preset.sign)).map(|preset| preset.name.to_owned());
    let presets: Vec<_> = found.chain(presets.iter().cloned()).collect();
    let add_platform =
        || platform::folders().iter().for_each(|ebin| drop(store.add_folder(ebin, Tier::Platform, None)));
    let ((), knowledge) = rayon::join(add_platform, || purity_beam::Knowledge::new(known.clone(), &presets));
    Ok(Found::Code(Arc::new(Beam::new(store.take_listings(), Box::new(store), Arc::new(knowledge)))))
}
