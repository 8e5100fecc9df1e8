//! Finds the installed OTP and Elixir without starting them.

use std::env;

use std::path::{Path, PathBuf};

use super::folders::children;
use crate::read_text;

/// The `ebin` folder of each installed application.
pub(super) fn folders() -> Vec<PathBuf> {
    let otp = installation("erl", "erlang", |lib| children(lib).iter().any(|app| application(app) == "stdlib"));
    let elixir = installation("elixir", "elixir", |lib| lib.join("elixir/ebin/elixir.beam").is_file());
    let extra = env::var_os("ERL_LIBS").map(|libs| env::split_paths(&libs).collect::<Vec<_>>()).unwrap_or_default();
    let libs = otp.into_iter().chain(elixir).chain(extra);
    libs.flat_map(|lib| newest_first(children(&lib))).map(|app| app.join("ebin")).collect()
}

/// The name in a folder such as `stdlib-7.3`.
pub(super) fn application(folder: &Path) -> &str {
    let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.split_once('-').map_or(name, |(name, _)| name)
}

/// A patched installation keeps an application's old version beside the new one.
fn newest_first(mut applications: Vec<PathBuf>) -> Vec<PathBuf> {
    let version = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        name.split(['-', '.']).filter_map(|part| part.parse().ok()).collect::<Vec<u32>>()
    };
    applications.sort_by_cached_key(|folder| (application(folder).to_owned(), std::cmp::Reverse(version(folder))));
    applications
}

/// The `lib` folder that belongs to a program on `PATH`.
fn installation(program: &str, tool: &str, is_it: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let found = which::which(program).ok()?;
    let real = dunce::canonicalize(&found).ok()?;
    let beside = real.parent()?.parent()?;
    let roots = [Some(beside.to_owned()), Some(beside.join("lib").join(tool)), behind_shim(&found, tool)];
    roots.into_iter().flatten().map(|root| root.join("lib")).find(|lib| is_it(lib))
}

/// asdf and mise put a shim on `PATH`, and keep each version under `installs`.
fn behind_shim(shim: &Path, tool: &str) -> Option<PathBuf> {
    let installs = shim.parent()?.parent()?.join("installs").join(tool);
    let pinned_in = |folder: &Path| {
        let files = [".tool-versions", "mise.toml", ".mise.toml"].iter();
        files.filter_map(|file| read_text(&folder.join(file)).ok()).find_map(|text| {
            let line = text.lines().find_map(|line| line.strip_prefix(tool))?;
            line.split([' ', '\t', '=', '"']).find(|word| !word.is_empty()).map(|version| installs.join(version))
        })
    };
    let here = env::current_dir().ok()?;
    let pinned = here.ancestors().chain(env::home_dir().as_deref()).find_map(pinned_in);
    pinned.filter(|root| root.is_dir()).or_else(|| children(&installs).pop())
}
