//! Finds `.beam` files: the project's, its dependencies' and those of the installed OTP and Elixir.

mod builds;
mod folders;
mod headers;
mod platform;
mod sources;
mod stale;
mod store;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use purity_beam::{Beam, Knowledge, Tier};

use crate::paths::has_extension;
use crate::{Found, Options};
use store::Store;

/// Whether a file shows that there may be code for BEAM around it.
pub(crate) fn is_sign(file: &Path) -> bool {
    has_extension(file, &["beam", "ez", "erl", "ex", "exs", "gleam", "xrl", "yrl"])
        || ["gleam.toml", "rebar.config", "rebar.lock", "erlang.mk"].iter().any(|name| file.ends_with(name))
}

pub(crate) fn load(options: &Options) -> Result<Found> {
    let mut store = Store::new(options);
    let mut unbuilt = Vec::new();
    for path in &options.paths {
        builds::discover(&std::path::absolute(path)?, &mut store, &mut unbuilt);
    }
    if !store.has(Tier::Project) {
        let advice: Vec<_> = unbuilt.iter().map(|it| format!("{} {}", it.id, it.reason)).collect();
        return Ok(if advice.is_empty() { Found::Nothing } else { Found::Unbuilt(advice.join("\n")) });
    }
    store.unbuilt = unbuilt;
    for path in &options.deps {
        store.add_tree(&std::path::absolute(path)?, Tier::Dependency);
    }
    let add_platform =
        || platform::folders().iter().for_each(|ebin| drop(store.add_folder(ebin, Tier::Platform, None)));
    let ((), knowledge) = rayon::join(add_platform, || Knowledge::new(options.known.clone(), &options.presets));
    Ok(Found::Code(Box::new(Beam::new(store.take_listings(), Box::new(store), Arc::new(knowledge)))))
}
