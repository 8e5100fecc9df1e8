//! The installed JDK's classes.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use jimage_rs::JImage;
use purity_jvm::{ClassFiles, Platform};
use rustc_hash::FxHashMap;

use super::archive::{self, Archive};
use crate::text::{decode, read_text};

const ADVICE: &str = "set JAVA_HOME to a JDK, or put its `java` on PATH";

/// The `lib/modules` file of Java 9 and later.
struct Image {
    archive: JImage,
    modules: Vec<String>,
    files: OnceLock<Vec<String>>,
}

/// The `rt.jar` of Java 8.
struct RuntimeJar {
    archive: Archive,
    indexes: FxHashMap<String, usize>,
}

pub(super) fn find() -> Result<Box<dyn Platform>> {
    let home = home().with_context(|| format!("class files need a JDK to be read against: {ADVICE}"))?;
    open(&home).with_context(|| format!("cannot read the JDK in {}: {ADVICE}", home.display()))
}

fn home() -> Option<PathBuf> {
    std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from).or_else(home_of_java)
}

/// The `java` of asdf, mise, jenv or macOS only leads to the real one, which can say where it is.
fn home_of_java() -> Option<PathBuf> {
    let java = which::which("java").ok()?;
    let beside = dunce::canonicalize(&java).ok()?.ancestors().nth(2)?.to_owned();
    if ["lib/modules", "lib/rt.jar", "jre/lib/rt.jar"].iter().any(|file| beside.join(file).is_file()) {
        return Some(beside);
    }
    let output = std::process::Command::new(java).args(["-XshowSettings:properties", "-version"]).output().ok()?;
    decode(&output.stderr).lines().find_map(|line| Some(line.trim().strip_prefix("java.home = ")?.into()))
}

fn open(home: &Path) -> Result<Box<dyn Platform>> {
    if let Some(jar) = ["jre/lib/rt.jar", "lib/rt.jar"].iter().map(|path| home.join(path)).find(|path| path.exists()) {
        let archive = archive::open(&jar).map_err(|reason| anyhow!(reason))?.classes;
        let entry = |index| Some((archive.location(index).rsplit_once("!/")?.1.to_owned(), index));
        return Ok(Box::new(RuntimeJar { indexes: (0..archive.count()).filter_map(entry).collect(), archive }));
    }
    let image = JImage::open(home.join("lib/modules"))?;
    let release = read_text(&home.join("release")).unwrap_or_default();
    let listed = release.lines().find_map(|line| line.strip_prefix("MODULES=")).unwrap_or_default();
    let mut modules: Vec<String> = listed.trim_matches('"').split_whitespace().map(str::to_owned).collect();
    if modules.is_empty() {
        modules = image.resource_names()?.iter().map(|name| name.module.to_string()).collect();
    }
    modules.sort_by_key(|module| (module != "java.base", module.clone()));
    modules.dedup();
    Ok(Box::new(Image { archive: image, modules, files: OnceLock::new() }))
}

fn file_name(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

/// The classes among some files that lie directly in a package's folder.
fn classes_in<'a>(package: &str, files: impl Iterator<Item = &'a String>) -> Vec<String> {
    let folder = package.replace('.', "/") + "/";
    let names =
        files.filter_map(|file| file.strip_prefix(&folder)?.strip_suffix(".class")).filter(|name| !name.contains('/'));
    let mut classes: Vec<_> = names.map(|name| format!("{package}.{name}")).collect();
    classes.sort();
    classes
}

impl Platform for Image {
    fn package(&self, name: &str) -> Vec<String> {
        let list = || {
            self.archive
                .resource_names_iter()
                .flatten()
                .map(|it| format!("{}/{}.{}", it.parent, it.base, it.extension))
                .collect()
        };
        classes_in(name, self.files.get_or_init(list).iter())
    }

    fn class(&self, name: &str) -> Option<Vec<u8>> {
        let file = file_name(name);
        let find = |module: &String| self.archive.find_resource(&format!("/{module}/{file}")).ok()?;
        self.modules.iter().find_map(find).map(std::borrow::Cow::into_owned)
    }
}

impl Platform for RuntimeJar {
    fn package(&self, name: &str) -> Vec<String> {
        classes_in(name, self.indexes.keys())
    }

    fn class(&self, name: &str) -> Option<Vec<u8>> {
        self.archive.read(*self.indexes.get(&file_name(name))?).ok()
    }
}

#[cfg(test)]
mod tests {
    use purity_jvm::{Input, Jvm};

    use super::super::{Search, SourceTree};
    use super::*;

    const NEWER_THAN_JAVA_17: &str = "availableLocales exceptionNow getChars namedGroups newSequencedSetFromMap of \
        putFirst putLast resultNow reversed sequencedEntrySet sequencedKeySet sequencedValues state threadId close \
        gather isNativeAccessEnabled";

    /// The installed JDK, as if a later one had given a method of `String` another name of the same length.
    struct Newer(Box<dyn Platform>, &'static str, &'static str);

    impl Platform for Newer {
        fn package(&self, name: &str) -> Vec<String> {
            self.0.package(name)
        }

        fn class(&self, name: &str) -> Option<Vec<u8>> {
            let mut bytes = self.0.class(name)?;
            if name == "java.lang.String" {
                let entry = [&[u8::try_from(self.1.len()).ok()?], self.1.as_bytes()].concat();
                let at = bytes.windows(entry.len()).position(|word| word == entry)?;
                bytes[at + 1..at + entry.len()].copy_from_slice(self.2.as_bytes());
            }
            Some(bytes)
        }
    }

    fn audit(platform: Box<dyn Platform>, classes: &[String]) -> Vec<String> {
        let jvm = Jvm::new(Input {
            siblings: Vec::new(),
            project: Vec::new(),
            dependencies: Vec::new(),
            platform,
            sources: Box::new(SourceTree::new(Search::default(), Search::default(), &[], Vec::new())),
            known: std::collections::BTreeMap::new(),
            skipped: Vec::new(),
            warnings: Vec::new(),
        });
        jvm.audit_models(classes)
    }

    #[test]
    fn a_wildcard_does_not_vouch_for_a_new_method() {
        let mut faults =
            audit(Box::new(Newer(find().unwrap(), "isBlank", "isBlink")), &["java.lang.String".to_owned()]);
        faults.retain(|fault| fault.starts_with("reviewed.txt"));
        assert_eq!(faults, ["reviewed.txt: java.lang.String lacks isBlink()"]);
    }

    #[test]
    fn a_name_does_not_vouch_for_a_new_overload() {
        let mut faults = audit(Box::new(Newer(find().unwrap(), "repeat", "intern")), &["java.lang.String".to_owned()]);
        faults.retain(|fault| fault.starts_with("overloads.txt"));
        assert_eq!(faults, ["overloads.txt: java.lang.String lacks intern(int)"]);
    }

    #[test]
    fn every_model_fits_the_installed_jdk() {
        let image = JImage::open(home().unwrap().join("lib/modules")).unwrap();
        let resources = image.resource_names().unwrap();
        let public = resources.iter().filter(|name| name.parent.starts_with("java") && name.extension == "class");
        let classes: Vec<_> = public.map(|name| format!("{}.{}", name.parent.replace('/', "."), name.base)).collect();
        let is_recent = classes.iter().any(|class| class == "java.lang.ScopedValue");
        let mut faults = audit(find().unwrap(), &classes);
        let is_newer =
            |fault: &String| NEWER_THAN_JAVA_17.split_whitespace().any(|name| *fault == format!("no method {name}"));
        faults.retain(|fault| is_recent || !is_newer(fault));
        assert_eq!(faults, [""; 0]);
    }
}
