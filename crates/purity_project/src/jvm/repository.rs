//! The local caches of Maven and Gradle. Nothing is ever downloaded.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::pom::{Dependency, Pom, text, with_xml};
use crate::read_text;

pub(super) struct Repository {
    maven: PathBuf,
    gradle: PathBuf,
    pub poms: BTreeMap<PathBuf, Option<Rc<Pom>>>,
}

impl Repository {
    /// The one that a build of this module would use.
    pub fn local(module: &Path) -> Self {
        let home = env::home_dir().unwrap_or_default();
        let gradle = env::var_os("GRADLE_USER_HOME").map_or_else(|| home.join(".gradle"), PathBuf::from);
        Self {
            maven: maven_repository(module, &home),
            gradle: gradle.join("caches/modules-2/files-2.1"),
            poms: BTreeMap::new(),
        }
    }

    /// An artifact's file. Where the version is not spelt out, it is sure only if the caches have just one.
    pub fn file(&self, wanted: &Dependency, suffix: &str) -> Option<PathBuf> {
        let [file] = self.candidates(wanted, suffix).try_into().ok()?;
        Some(file)
    }

    /// An artifact's file in each version that may be meant, oldest first.
    pub fn candidates(&self, wanted: &Dependency, suffix: &str) -> Vec<PathBuf> {
        let (group, artifact) = &wanted.key;
        let homes = [self.maven.join(group.replace('.', "/")).join(artifact), self.gradle.join(group).join(artifact)];
        let at = |version: &str| {
            let name = format!("{artifact}-{version}{suffix}");
            let by_hash =
                std::fs::read_dir(homes[1].join(version)).into_iter().flatten().flatten().map(|hash| hash.path());
            std::iter::once(homes[0].join(version))
                .chain(by_hash)
                .map(|folder| folder.join(&name))
                .find(|file| file.is_file())
        };
        if let Some(version) = exact(&wanted.version) {
            return Vec::from_iter(at(version));
        }
        let folders = homes.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut versions: Vec<String> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        versions.sort_by_key(|version| (numbers(version), version.clone()));
        versions.dedup();
        versions.iter().filter_map(|version| at(version)).collect()
    }
}

/// The one version that `1.0` or `[1.0]` names.
pub(super) fn exact(version: &str) -> Option<&str> {
    let version = version.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(version);
    let is_open = version.contains([',', '+', '$', '(', '[', '!']) || version.starts_with("latest.");
    (!is_open && !["", "LATEST", "RELEASE"].contains(&version)).then_some(version)
}

pub(super) fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

/// Maven's options win over its settings, and the later option over the earlier.
fn maven_repository(module: &Path, home: &Path) -> PathBuf {
    let top = module.ancestors().find(|folder| folder.join(".mvn").is_dir()).unwrap_or(module);
    let file = |name: &str| read_text(&top.join(".mvn").join(name)).unwrap_or_default();
    let variable = |name| env::var(name).unwrap_or_default();
    let options = [file("jvm.config"), variable("MAVEN_OPTS"), file("maven.config"), variable("MAVEN_ARGS")].join(" ");
    let words: Vec<_> = options.split_whitespace().map(|word| word.replace(['"', '\''], "")).collect();
    let option = words.iter().rev().find_map(|word| word.strip_prefix("-Dmaven.repo.local=")).map(str::to_owned);
    let named = words.windows(2).rfind(|pair| pair[0] == "-s" || pair[0] == "--settings").map(|pair| &*pair[1]);
    let named = named.or_else(|| words.iter().rev().find_map(|word| word.strip_prefix("--settings=")));
    let installed = env::var_os("MAVEN_HOME").map(|folder| Path::new(&folder).join("conf/settings.xml"));
    let mut settings =
        [named.map_or_else(|| home.join(".m2/settings.xml"), |it| top.join(it))].into_iter().chain(installed);
    let configured =
        || settings.find_map(|file| with_xml(&file, |it| text(it, "localRepository")).filter(|it| !it.is_empty()));
    let Some(path) = option.or_else(configured) else { return home.join(".m2/repository") };
    let expand = |part: &str| match part.split_once('}') {
        Some(("user.home", rest)) => format!("{}{rest}", home.display()),
        Some((name, rest)) if let Some(name) = name.strip_prefix("env.") => env::var(name).unwrap_or_default() + rest,
        Some((_, rest)) => format!("{}{rest}", top.display()),
        None => part.to_owned(),
    };
    let mut parts = path.split("${");
    top.join(parts.next().unwrap_or_default().to_owned() + &parts.map(expand).collect::<String>())
}
