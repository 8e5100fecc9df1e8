//! The class path of a Gradle build, as far as its scripts spell it out. They are not run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::pom::{Dependency, Repository};
use super::search::Build;

pub(super) fn class_path<'a>(repository: &mut Repository, modules: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let modules: Vec<_> = modules.filter_map(|module| module.canonicalize().ok()).collect();
    let (mut direct, mut paths) = (Vec::new(), Vec::new());
    for module in &modules {
        let is_root =
            |folder: &&Path| ["settings.gradle", "settings.gradle.kts"].iter().any(|file| folder.join(file).is_file());
        let root = module.ancestors().find(is_root).unwrap_or(module);
        let read = |path: PathBuf| std::fs::read_to_string(path).unwrap_or_default();
        let script = read(module.join("build.gradle")) + &read(module.join("build.gradle.kts"));
        let catalog = read(root.join("gradle/libs.versions.toml")).parse().unwrap_or_default();
        for line in script.lines().map(str::trim).filter(|line| !line.starts_with("//") && !is_for_tooling(line)) {
            direct.extend(literal(line).or_else(|| from_catalog(line, &catalog)));
            let sibling = sibling(line).map(|path| root.join(path)).filter(|sibling| !modules.contains(sibling));
            paths.extend(sibling.iter().flat_map(|sibling| Build::Gradle.outputs(sibling)));
        }
        // The Kotlin plugin adds its library without a word in the script.
        if module.join("build/classes/kotlin").is_dir() {
            direct.extend(coordinates("org.jetbrains.kotlin:kotlin-stdlib"));
        }
    }
    paths.extend(repository.resolve(direct, &BTreeMap::new(), &BTreeMap::new()));
    paths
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

/// `libs.commons.lang`
fn from_catalog(line: &str, catalog: &toml::Table) -> Option<Dependency> {
    let alias = line.split_once("libs.")?.1.split(|letter: char| !letter.is_alphanumeric() && letter != '.').next()?;
    let libraries = catalog.get("libraries")?.as_table()?;
    let (_, entry) = libraries.iter().find(|(name, _)| name.replace(['-', '_'], ".") == alias)?;
    let text = |key: &str| entry.get(key)?.as_str();
    let module = entry
        .as_str()
        .or(text("module"))
        .map(str::to_owned)
        .or_else(|| Some(format!("{}:{}", text("group")?, text("name")?)))?;
    let referred = || catalog.get("versions")?.get(entry.get("version")?.get("ref")?.as_str()?)?.as_str();
    coordinates(&format!("{module}:{}", text("version").or_else(referred).unwrap_or_default()))
}
