//! Where Mix, rebar3, Gleam and releases keep their `.beam` files, and which of them are the project's own.

use std::env;

use std::path::{Path, PathBuf};

use purity_beam::Tier;
use purity_frontend::Unchecked;

use super::folders::{children, subfolders};
use super::platform::application;
use super::stale::unchecked;
use super::store::Store;
use crate::{display_path, has_extension, read_text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Mix,
    Rebar,
    Gleam,
    /// erlang.mk or a makefile, which compile into `ebin` beside `src`.
    Make,
}

impl Tool {
    fn of(root: &Path) -> Option<Self> {
        let has = |file| root.join(file).exists();
        let is_built_by_rebar = || has("_build/default") && !has("_build/dev");
        if has("gleam.toml") && !read_text(&root.join("gleam.toml")).is_ok_and(|it| targets_javascript(&it)) {
            Some(Self::Gleam)
        } else if has("mix.exs") && !is_built_by_rebar() {
            Some(Self::Mix)
        } else if has("erlang.mk") || has("rebar.config") && has("ebin") && !has("_build") {
            Some(Self::Make)
        } else {
            (has("rebar.config") || has("rebar.lock") || has("src") && is_built_by_rebar()).then_some(Self::Rebar)
        }
    }

    pub fn command(self) -> &'static str {
        match self {
            Self::Mix => "mix compile",
            Self::Rebar => "rebar3 compile",
            Self::Gleam => "gleam build",
            Self::Make => "make",
        }
    }
}

fn targets_javascript(manifest: &str) -> bool {
    manifest
        .parse::<toml::Table>()
        .is_ok_and(|table| table.get("target").and_then(|it| it.as_str()) == Some("javascript"))
}

/// One of the project's own applications.
pub(super) struct App {
    pub tool: Tool,
    /// The folder that holds its `lib` or `src`.
    pub home: PathBuf,
    /// The folder that holds its `ebin`.
    pub build: PathBuf,
    /// It is in the umbrella round the path that was named.
    pub is_sibling: bool,
}

/// Adds everything at or below a path that the user named.
pub(super) fn discover(path: &Path, store: &mut Store, unbuilt: &mut Vec<Unchecked>) {
    if path.is_file() {
        store.add_file(path, Tier::Project);
    } else {
        let mut pending = vec![path.to_owned()];
        while let Some(folder) = pending.pop() {
            if !add_project(&folder, store, unbuilt) && !add_release(&folder, store) {
                pending.extend(store.add_folder(&folder, Tier::Project, application_of(&folder)).into_iter().rev());
            }
        }
    }
    if store.has(Tier::Project) {
        add_surroundings(path, store);
    } else if unbuilt.is_empty() && (is_source(path) || children(path).iter().any(|file| is_source(file))) {
        unbuilt
            .push(unchecked(path, "has sources and no `.beam` files; compile it, and name the project or its build"));
    }
}

/// The application of a Mix project whose `ebin` this is.
fn application_of(ebin: &Path) -> Option<App> {
    let build = ebin.parent().filter(|build| ebin.ends_with("ebin") && build.join(".mix").is_dir())?;
    let root = build.ancestors().nth(4)?;
    let homes =
        mix_setting(root, "apps_path").map_or_else(|| vec![root.to_owned()], |apps| subfolders(&root.join(apps)));
    let home = homes.into_iter().find(|home| mix_setting(home, "app").is_some_and(|name| build.ends_with(name)))?;
    Some(App { tool: Tool::Mix, home, build: build.to_owned(), is_sibling: false })
}

fn is_source(path: &Path) -> bool {
    has_extension(path, &["erl", "ex", "gleam"])
}

/// A part of a build depends on the rest: a file on its folder, and an `ebin` on those of the other applications.
fn add_surroundings(path: &Path, store: &mut Store) {
    let ebin = if path.is_file() { path.parent().unwrap_or(path) } else { path };
    if has_extension(path, &["beam"]) && !store.no_deps {
        store.add_folder(ebin, Tier::Sibling, None);
    }
    let is_in_build =
        path.ancestors().skip(2).take(4).any(|folder| folder.ends_with("_build") || folder.ends_with("build"));
    if let Some(lib) = ebin.ancestors().nth(2).filter(|_| is_in_build && ebin.ends_with("ebin")) {
        add_dependencies(lib, store);
    }
}

/// The applications of an umbrella are built beside its dependencies.
fn add_dependencies(lib: &Path, store: &mut Store) {
    let root = lib.join("../../..");
    let apps = root.join(mix_setting(&root, "apps_path").as_deref().unwrap_or("apps"));
    for build in children(lib) {
        let home = dunce::canonicalize(apps.join(application(&build))).ok();
        let app = home.clone().filter(|home| home.join("mix.exs").is_file());
        let app = app.map(|home| App { tool: Tool::Mix, home, build: build.clone(), is_sibling: true });
        store.add_folder(&build.join("ebin"), if home.is_some() { Tier::Sibling } else { Tier::Dependency }, app);
    }
}

fn add_project(root: &Path, store: &mut Store, unbuilt: &mut Vec<Unchecked>) -> bool {
    let Some(tool) = Tool::of(root) else { return false };
    let lib = build_folder(tool, root);

    let homes: Vec<_> = match tool {
        Tool::Mix if let Some(apps) = mix_setting(root, "apps_path") => subfolders(&root.join(apps)),
        Tool::Rebar | Tool::Make => rebar_homes(root),
        Tool::Mix | Tool::Gleam => vec![root.to_owned()],
    };
    let mut is_found = false;
    for home in homes {
        let builds = match tool {
            Tool::Make => Vec::from_iter(home.join("src").is_dir().then(|| home.clone())),
            _ => builds_of(tool, &home, &lib),
        };
        for build in builds {
            is_found = true;
            if children(&build.join("ebin")).is_empty() {
                unbuilt.push(not_built(&home, tool));
            }
            store.add_folder(
                &build.join("ebin"),
                Tier::Project,
                Some(App { tool, home: home.clone(), build, is_sibling: false }),
            );
        }
    }
    if !is_found && !lib.exists() {
        unbuilt.push(not_built(root, tool));
    }
    let is_unbuilt = |home: &PathBuf| {
        dunce::canonicalize(root).is_ok_and(|root| root != *home)
            && builds_of(tool, home, &lib).iter().any(|it| !it.join("ebin").is_dir())
    };
    unbuilt.extend(umbrella_round(root).iter().filter(|home| is_unbuilt(home)).map(|home| not_built(home, tool)));
    add_dependencies(&lib, store);
    add_dependencies(&lib.with_file_name("checkouts"), store);
    true
}

fn not_built(home: &Path, tool: Tool) -> Unchecked {
    let mut fault = unchecked(home, &format!("has not been built; run `{}`", tool.command()));
    let manifests = ["mix.exs", "gleam.toml", "rebar.config", "Makefile"].map(|name| home.join(name));
    fault.place.file =
        manifests.iter().find(|file| file.is_file()).map(|file| display_path(file).into()).or(fault.place.file);
    fault
}

/// All the applications of the umbrella that one is in.
fn umbrella_round(home: &Path) -> Vec<PathBuf> {
    let home = dunce::canonicalize(home).unwrap_or_default();
    let is_apps = |apps: &&Path| {
        apps.parent().and_then(|root| mix_setting(root, "apps_path")).is_some_and(|it| apps.ends_with(it))
    };
    home.parent().filter(is_apps).map(subfolders).unwrap_or_default()
}

/// The folders that rebar3 looks for applications in.
fn rebar_homes(root: &Path) -> Vec<PathBuf> {
    let patterns =
        rebar_setting(root, "project_app_dirs").unwrap_or_else(|| [".", "apps/*", "lib/*"].map(str::to_owned).into());
    let step = |folders: Vec<PathBuf>, part: &str| match globset::Glob::new(part) {
        Ok(glob) if part.contains(['*', '{', '?']) => {
            let glob = glob.compile_matcher();
            folders
                .iter()
                .flat_map(|it| subfolders(it))
                .filter(|it| it.file_name().is_some_and(|it| glob.is_match(it)))
                .collect()
        }
        _ => folders.iter().map(|folder| folder.join(part).components().collect()).collect(),
    };
    patterns.iter().flat_map(|pattern| pattern.split('/').fold(vec![root.to_owned()], step)).collect()
}

/// The strings that `rebar.config` gives for a key.
fn rebar_setting(root: &Path, key: &str) -> Option<Vec<String>> {
    let text = read_text(&root.join("rebar.config")).ok()?;
    let code: String = text.lines().filter_map(|line| line.split('%').next()).collect();
    let value = code.split_once(key)?.1.split("}.").next()?;
    Some(value.split('"').skip(1).step_by(2).map(str::to_owned).collect())
}

/// The folder with one build for each application, the project's own and its dependencies alike.
fn build_folder(tool: Tool, root: &Path) -> PathBuf {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let profile = |builds: PathBuf, prefix: &str, chosen: Option<String>, usual: &str| {
        let lib = |name: &str| builds.join(format!("{prefix}{name}")).join("lib");
        let any = children(&builds).into_iter().filter(|_| prefix.is_empty()).map(|build| build.join("lib"));
        let built = || [usual, "test", "prod"].map(lib).into_iter().chain(any).find(|lib| lib.is_dir());
        chosen.map(|name| lib(&name)).or_else(built).unwrap_or_else(|| lib(usual))
    };
    match tool {
        Tool::Mix if let Some(path) = env::var_os("MIX_BUILD_PATH") => root.join(path).join("lib"),
        Tool::Mix => {
            let builds = env::var("MIX_BUILD_ROOT").ok().or_else(|| mix_setting(root, "build_path"));
            let target = variable("MIX_TARGET").filter(|target| target != "host").map(|target| target + "_");
            let is_shared = mix_setting(root, "build_per_environment").is_some_and(|value| value == "false");
            let environment = if is_shared { Some("shared".to_owned()) } else { variable("MIX_ENV") };
            profile(root.join(builds.as_deref().unwrap_or("_build")), &target.unwrap_or_default(), environment, "dev")
        }
        Tool::Rebar => {
            let builds = variable("REBAR_BASE_DIR").or_else(|| rebar_setting(root, "base_dir")?.pop());
            profile(root.join(builds.as_deref().unwrap_or("_build")), "", variable("REBAR_PROFILE"), "default")
        }
        Tool::Gleam => root.join("build/dev/erlang"),
        Tool::Make => root.join("deps"),
    }
}

/// The build of the application whose sources are in `home`.
fn builds_of(tool: Tool, home: &Path, lib: &Path) -> Vec<PathBuf> {
    let name = match tool {
        Tool::Mix if !home.join("mix.exs").is_file() => return Vec::new(),
        Tool::Mix => mix_setting(home, "app"),
        Tool::Gleam => gleam_name(home),
        Tool::Rebar | Tool::Make => children(&home.join("src")).iter().find_map(|file| {
            file.file_name()?.to_str()?.trim_end_matches(".script").strip_suffix(".app.src").map(str::to_owned)
        }),
    };
    match name {
        Some(name) => vec![lib.join(name)],
        // `mix.exs` is a program, and may compute its name. What was not fetched is then the project's own.
        None if tool == Tool::Mix => {
            let is_fetched = |build: &PathBuf| home.join("deps").join(application(build)).exists();
            children(lib).into_iter().filter(|build| !is_fetched(build)).collect()
        }
        None => Vec::new(),
    }
}

fn gleam_name(home: &Path) -> Option<String> {
    let manifest: toml::Table = read_text(&home.join("gleam.toml")).ok()?.parse().ok()?;
    manifest.get("name")?.as_str().map(str::to_owned)
}

/// The atom, string or `false` that `mix.exs` gives for a key, either in place or through a module attribute.
fn mix_setting(root: &Path, key: &str) -> Option<String> {
    let text = read_text(&root.join("mix.exs")).ok()?;
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect::<Vec<_>>().join("\n");
    let project = code.find("def project").map_or(&*code, |at| &code[at..]);
    let after = |text: &'_ str, word: &str| {
        let starts = |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let (at, _) = text.match_indices(word).find(|&(at, _)| starts(at))?;
        Some(text[at + word.len()..].trim_start().split([',', ']', '\n']).next()?.trim_end().to_owned())
    };
    let mut value = after(project, &format!("{key}: "))?;
    if value.starts_with('@') {
        value = after(&code, &format!("{value} "))?;
    }
    let literal = value
        .strip_prefix(':')
        .or_else(|| value.strip_prefix('"')?.strip_suffix('"'))
        .or((value == "false").then_some("false"))?;
    Some(literal.to_owned())
}

/// A release brings its own OTP and Elixir, which are followed and not listed. An installed OTP looks
/// much the same, but has sources or headers, and is the project when it is named.
fn add_release(root: &Path, store: &mut Store) -> bool {
    const PLATFORM: &str = "asn1 compiler crypto eex elixir erts ex_unit iex inets kernel logger mix mnesia observer \
                            os_mon parsetools public_key runtime_tools sasl ssh ssl stdlib syntax_tools tools wx xmerl";
    if !root.join("releases").is_dir() || !root.join("lib").is_dir() || root.join("usr").is_dir() {
        return false;
    }
    for app in children(&root.join("lib")) {
        let is_platform = PLATFORM.split(' ').any(|name| name == application(&app));
        store.add_tree(&app, if is_platform { Tier::Platform } else { Tier::Project });
    }
    true
}
