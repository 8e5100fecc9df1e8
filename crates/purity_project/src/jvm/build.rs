//! Where Maven and Gradle keep a module's sources and classes.

use std::path::{Path, PathBuf};

use super::maven;
use crate::paths::{modified, up_to_repository};
use crate::read_text;

const GRADLE_SCRIPTS: [&str; 4] = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const GRADLE_OUTPUTS: [&str; 6] = ["java/main", "kotlin/main", "kotlin/jvm/main", "groovy/main", "scala/main", "main"];
/// Each has a folder for each variant.
const ANDROID_OUTPUTS: [&str; 3] = ["intermediates/javac", "intermediates/built_in_kotlinc", "tmp/kotlin-classes"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    Maven,
    Gradle,
}

impl Build {
    pub fn at(folder: &Path) -> Option<Self> {
        let has = |file: &&str| folder.join(file).is_file();
        let maven = has(&"pom.xml").then_some(Self::Maven);
        let gradle =
            GRADLE_SCRIPTS.iter().any(has) || folder.join("build/classes").is_dir() && folder.join("src").is_dir();
        let gradle = gradle.then_some(Self::Gradle);
        maven.into_iter().chain(gradle).find(|build| !build.outputs(folder).is_empty()).or(maven).or(gradle)
    }

    /// The folders of a module's compiled classes, without its tests.
    pub fn outputs(self, module: &Path) -> Vec<PathBuf> {
        let mut folders = match self {
            Self::Maven => vec![maven::layout(module).classes],
            Self::Gradle => GRADLE_OUTPUTS
                .iter()
                .map(|it| module.join("build/classes").join(it))
                .chain(android_outputs(module))
                .collect(),
        };
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// The folders whose every source a module's build compiles.
    pub fn sources(self, module: &Path) -> Vec<PathBuf> {
        let usual = ["main/java", "main/kotlin", "main/groovy", "main/scala", "commonMain/kotlin", "jvmMain/kotlin"];
        let own = (self == Self::Maven).then(|| maven::layout(module).sources);
        usual.iter().map(|folder| module.join("src").join(folder)).chain(own).collect()
    }

    pub fn command(self) -> &'static str {
        match self {
            Self::Maven => "mvn compile",
            Self::Gradle => "gradle classes",
        }
    }
}

/// Those of the variant that was built last.
fn android_outputs(module: &Path) -> Vec<PathBuf> {
    let homes = ANDROID_OUTPUTS.map(|folder| module.join("build").join(folder));
    let variants = homes.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let variants = variants.filter(|variant| !variant.file_name().to_string_lossy().ends_with("Test"));
    let built_at = |folder: &Path| crate::walk::files_below(folder).filter_map(|file| modified(&file)).max();
    let latest = variants.max_by_key(|variant| (built_at(&variant.path()), variant.file_name()));
    latest.iter().flat_map(|variant| homes.iter().map(|home| home.join(variant.file_name()))).collect()
}

/// The folder of a Gradle build's settings, or of the outermost Maven build that lists the modules below it.
pub(super) fn root_of(path: &Path) -> Option<&Path> {
    let module = path.ancestors().find(|folder| Build::at(folder).is_some())?;
    let mut above = up_to_repository(module);
    let root = if Build::at(module) == Some(Build::Gradle) {
        above.find(|folder| GRADLE_SCRIPTS[2..].iter().any(|file| folder.join(file).is_file()))
    } else {
        above.filter(|folder| read_text(&folder.join("pom.xml")).is_ok_and(|pom| pom.contains("<modules>"))).last()
    };
    Some(root.unwrap_or(module))
}

/// The module whose output a path is in.
pub(super) fn enclosing_module(path: &Path) -> Option<(PathBuf, Build)> {
    let path = std::path::absolute(path).ok()?;
    let (module, build) = path.ancestors().find_map(|folder| Some((folder, Build::at(folder)?)))?;
    build.outputs(module).iter().any(|output| path.starts_with(output)).then(|| (module.to_owned(), build))
}
