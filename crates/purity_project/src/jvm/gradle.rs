//! The class path of a Gradle build, as far as its scripts spell it out. They are not run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::pom::{Dependency, Managed};
use super::repository::Repository;
use super::resolve::{Choice, Resolved};
use crate::read_text;

/// What lets a script pick other versions than those that it names.
const OWN_RULES: [&str; 10] = [
    "resolutionStrategy",
    "strictly",
    "force",
    "!!",
    "latform(",
    "constraints",
    "dependency-management",
    "dependencyLocking",
    "apply from",
    "apply(from",
];

pub(super) fn class_path(repository: &mut Repository, module: &Path) -> Resolved {
    let root = super::build::root_of(module).unwrap_or(module);
    let read = |path: PathBuf| read_text(&path).unwrap_or_default();
    let script_in = |folder: &Path| read(folder.join("build.gradle")) + &read(folder.join("build.gradle.kts"));
    let (script, catalog) = (script_in(module), read(root.join("gradle/libs.versions.toml")));
    let shared = [script_in(root), catalog.clone(), script.clone()].concat();
    let has_plugins = ["buildSrc", "build-logic"].iter().any(|folder| root.join(folder).is_dir());
    let choice = if has_plugins || OWN_RULES.iter().any(|word| shared.contains(word)) {
        Choice::Unknown
    } else {
        Choice::Highest
    };
    let (mut direct, catalog) = (Vec::new(), catalog.parse().unwrap_or_default());
    let (mut scripts, mut seen) = (vec![script], std::collections::BTreeSet::new());
    while let Some(script) = scripts.pop() {
        for line in script.lines().map(str::trim).filter(|line| !line.starts_with("//") && !is_for_tooling(line)) {
            direct.extend(literal(line).map_or_else(|| from_catalog(line, &catalog), |dependency| vec![dependency]));
            scripts
                .extend(sibling(line).filter(|path| seen.insert(path.clone())).map(|path| script_in(&root.join(path))));
        }
    }
    let is_kotlin =
        ["build/classes/kotlin", "build/tmp/kotlin-classes"].iter().any(|folder| module.join(folder).is_dir());
    // The Kotlin plugin adds its library without a word in the script. Like the JDK, it is taken as installed.
    let library = coordinates("org.jetbrains.kotlin:kotlin-stdlib").filter(|_| is_kotlin);
    let mut platform = Resolved::default();
    if let Some((library, jar)) = library.and_then(|it| Some((it.clone(), repository.candidates(&it, ".jar").pop()?))) {
        platform.add(&library, jar);
    }
    platform.or(repository.resolve(&direct, &Managed::new(), choice, &BTreeMap::new()))
}

fn is_for_tooling(line: &str) -> bool {
    ["test", "classpath", "annotationProcessor", "kapt", "ksp"].iter().any(|word| line.starts_with(word))
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// `"group:artifact:version"`, or `group: "…", name: "…", version: "…"`.
fn literal(line: &str) -> Option<Dependency> {
    let parts: Vec<_> = quoted(line).collect();
    if line.contains("group") && line.contains("name") {
        coordinates(&parts.join(":"))
    } else {
        parts.into_iter().find_map(coordinates)
    }
}

fn coordinates(text: &str) -> Option<Dependency> {
    let mut parts = text.split(':');
    let mut name = || parts.next().filter(|part| !part.is_empty() && !part.contains(['/', ' '])).map(str::to_owned);
    Some(Dependency { key: (name()?, name()?), version: name().unwrap_or_default(), ..Dependency::default() })
}

/// `project(":core:api")`
fn sibling(line: &str) -> Option<String> {
    Some(quoted(line.split_once("project(")?.1).next()?.trim_start_matches(':').replace(':', "/"))
}

/// `libs.commons.lang`, or `libs.bundles.web`.
fn from_catalog(line: &str, catalog: &toml::Table) -> Vec<Dependency> {
    let alias =
        line.split_once("libs.").and_then(|(_, rest)| rest.split(|it: char| !it.is_alphanumeric() && it != '.').next());
    let alias = alias.unwrap_or_default().trim_end_matches(".get");
    let bundle = alias.strip_prefix("bundles.").and_then(|name| look_up(catalog, "bundles", name)?.as_array());
    let aliases = bundle.map_or_else(|| vec![alias], |names| names.iter().filter_map(toml::Value::as_str).collect());
    aliases.into_iter().filter_map(|alias| library(alias, catalog)).collect()
}

fn look_up<'a>(catalog: &'a toml::Table, table: &str, alias: &str) -> Option<&'a toml::Value> {
    let dotted = |name: &str| name.replace(['-', '_'], ".");
    Some(catalog.get(table)?.as_table()?.iter().find(|(name, _)| dotted(name) == dotted(alias))?.1)
}

fn library(alias: &str, catalog: &toml::Table) -> Option<Dependency> {
    let entry = look_up(catalog, "libraries", alias)?;
    let text = |key: &str| entry.get(key)?.as_str();
    let module = entry
        .as_str()
        .or(text("module"))
        .map(str::to_owned)
        .or_else(|| Some(format!("{}:{}", text("group")?, text("name")?)))?;
    let referred = || catalog.get("versions")?.get(entry.get("version")?.get("ref")?.as_str()?)?.as_str();
    coordinates(&format!("{module}:{}", text("version").or_else(referred).unwrap_or_default()))
}
