//! Finds `.beam` files: the project's, its dependencies' and those of the installed OTP and Elixir.

mod builds;
mod headers;
mod platform;
mod stale;
mod store;

use anyhow::Result;
use purity_beam::{Beam, Tier};

use crate::{Found, Options};
use store::Store;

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
    for ebin in platform::folders() {
        store.add_folder(&ebin, Tier::Platform, None);
    }
    let listings = store.take_listings();
    Ok(Found::Code(Box::new(Beam::new(listings, Box::new(store), options.known.clone(), &options.presets))))
}
