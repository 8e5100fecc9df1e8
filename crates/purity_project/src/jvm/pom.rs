//! Maven's descriptions of artifacts, and the local caches that hold them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use roxmltree::{Document, Node, ParsingOptions};

/// One value expands at most this many properties.
const MAX_EXPANSIONS: usize = 32;

/// A group and an artifact.
pub(super) type Key = (String, String);

#[derive(Clone, Debug, Default)]
pub(super) struct Dependency {
    pub key: Key,
    /// Empty where something else manages it.
    pub version: String,
    pub scope: String,
    pub classifier: String,
    pub optional: bool,
    pub exclusions: Vec<Key>,
}

/// A POM with what it inherits.
#[derive(Clone, Default)]
pub(super) struct Pom {
    pub key: Key,
    pub modules: Vec<String>,
    properties: BTreeMap<String, String>,
    managed: Vec<Dependency>,
    dependencies: Vec<Dependency>,
}

/// The caches of Maven and Gradle. Nothing is ever downloaded.
pub(super) struct Repository {
    maven: PathBuf,
    gradle: PathBuf,
    poms: BTreeMap<PathBuf, Option<Rc<Pom>>>,
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn text(node: Node<'_, '_>, name: &str) -> String {
    child(node, name).and_then(|child| child.text()).unwrap_or_default().trim().to_owned()
}

fn list<'a>(node: Option<Node<'a, 'a>>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
    node.and_then(|node| child(node, name)).into_iter().flat_map(|list| list.children()).filter(Node::is_element)
}

fn key(node: Node<'_, '_>) -> Key {
    (text(node, "groupId"), text(node, "artifactId"))
}

fn dependency(node: Node<'_, '_>) -> Dependency {
    Dependency {
        key: key(node),
        version: text(node, "version"),
        scope: text(node, "scope"),
        classifier: text(node, "classifier"),
        optional: text(node, "optional") == "true",
        exclusions: list(Some(node), "exclusions").map(key).collect(),
    }
}

fn with_xml<T>(path: &Path, read: impl FnOnce(Node<'_, '_>) -> T) -> Option<T> {
    let xml = String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Some(read(Document::parse_with_options(&xml, options).ok()?.root_element()))
}

impl Pom {
    fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_EXPANSIONS {
            let Some((before, (name, after))) =
                text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            else {
                break;
            };
            text = [before, self.properties.get(name).map_or("", String::as_str), after].concat();
        }
        text
    }

    fn expanded(&self, dependency: &Dependency) -> Dependency {
        let (group, artifact) = &dependency.key;
        let key = (self.expand(group), self.expand(artifact));
        Dependency {
            key,
            version: self.expand(&dependency.version),
            classifier: self.expand(&dependency.classifier),
            ..dependency.clone()
        }
    }
}

impl Repository {
    pub fn local() -> Self {
        let home = std::env::home_dir().unwrap_or_default();
        let configured = with_xml(&home.join(".m2/settings.xml"), |settings| text(settings, "localRepository"));
        let configured = configured
            .filter(|path| !path.is_empty())
            .map(|path| path.replace("${user.home}", &home.to_string_lossy()));
        let gradle = std::env::var_os("GRADLE_USER_HOME").map_or_else(|| home.join(".gradle"), PathBuf::from);
        Self {
            maven: configured.map_or_else(|| home.join(".m2/repository"), PathBuf::from),
            gradle: gradle.join("caches/modules-2/files-2.1"),
            poms: BTreeMap::new(),
        }
    }

    /// An artifact's file. With no version, or a range, the newest in the caches is taken.
    fn file(&self, wanted: &Dependency, suffix: &str) -> Option<PathBuf> {
        let (group, artifact) = &wanted.key;
        let homes = [self.maven.join(group.replace('.', "/")).join(artifact), self.gradle.join(group).join(artifact)];
        let at = |version: &String| {
            let name = format!("{artifact}-{version}{suffix}");
            let by_hash =
                std::fs::read_dir(homes[1].join(version)).into_iter().flatten().flatten().map(|hash| hash.path());
            std::iter::once(homes[0].join(version))
                .chain(by_hash)
                .map(|folder| folder.join(&name))
                .find(|file| file.is_file())
        };
        if !wanted.version.is_empty() && !wanted.version.contains(['[', '(', '+', '$']) {
            return at(&wanted.version);
        }
        let folders = homes.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut versions: Vec<String> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        versions.sort_by_key(|version| (version_numbers(version), version.clone()));
        versions.iter().rev().find_map(at)
    }

    pub fn pom(&mut self, path: &Path) -> Option<Rc<Pom>> {
        let path = path.canonicalize().ok()?;
        if let Some(known) = self.poms.get(&path) {
            return known.clone();
        }
        // A POM that is its own ancestor finds this.
        self.poms.insert(path.clone(), None);
        let pom = with_xml(&path, |project| Rc::new(self.inherit(project, &path)));
        self.poms.insert(path, pom.clone());
        pom
    }

    fn inherit(&mut self, project: Node<'_, '_>, path: &Path) -> Pom {
        let parent = child(project, "parent");
        let mut pom = parent.and_then(|parent| self.parent(parent, path)).map(Rc::unwrap_or_clone).unwrap_or_default();
        let inherited = |name: &str| parent.map(|parent| text(parent, name)).unwrap_or_default();
        let own =
            |name: &str| Some(text(project, name)).filter(|value| !value.is_empty()).unwrap_or_else(|| inherited(name));
        for name in ["groupId", "artifactId", "version"] {
            pom.properties
                .extend([(format!("project.{name}"), own(name)), (format!("project.parent.{name}"), inherited(name))]);
        }
        let properties = list(Some(project), "properties");
        pom.properties.extend(
            properties
                .map(|node| (node.tag_name().name().to_owned(), node.text().unwrap_or_default().trim().to_owned())),
        );
        pom.key = (own("groupId"), own("artifactId"));
        pom.modules =
            list(Some(project), "modules").filter_map(|module| Some(module.text()?.trim().to_owned())).collect();
        pom.managed.splice(..0, list(child(project, "dependencyManagement"), "dependencies").map(dependency));
        pom.dependencies.splice(..0, list(Some(project), "dependencies").map(dependency));
        pom
    }

    fn parent(&mut self, parent: Node<'_, '_>, child_path: &Path) -> Option<Rc<Pom>> {
        let relative = child(parent, "relativePath").map_or_else(|| "..".to_owned(), |_| text(parent, "relativePath"));
        let near = child_path.with_file_name(relative);
        let near = if near.is_dir() { near.join("pom.xml") } else { near };
        self.pom(&near).filter(|pom| pom.key == key(parent)).or_else(|| self.published(&dependency(parent)))
    }

    fn published(&mut self, wanted: &Dependency) -> Option<Rc<Pom>> {
        self.pom(&self.file(wanted, ".pom")?)
    }

    /// The versions and scopes that a POM and the POMs that it imports lay down. The first wins.
    pub fn managed(&mut self, pom: &Pom) -> BTreeMap<Key, Dependency> {
        let (mut managed, mut seen) = (BTreeMap::new(), BTreeSet::new());
        let mut pending: VecDeque<_> = pom.managed.iter().map(|entry| pom.expanded(entry)).collect();
        while let Some(entry) = pending.pop_front() {
            if entry.scope != "import" {
                managed.entry(entry.key.clone()).or_insert(entry);
            } else if seen.insert(entry.key.clone())
                && let Some(imported) = self.published(&entry)
            {
                pending.extend(imported.managed.iter().map(|entry| imported.expanded(entry)));
            }
        }
        managed
    }

    /// What a POM's main code is compiled against or runs with.
    pub fn direct_dependencies(&mut self, pom: &Pom) -> Vec<Dependency> {
        let mut dependencies: Vec<_> = pom.dependencies.iter().map(|dependency| pom.expanded(dependency)).collect();
        let is_complete = dependencies.iter().all(|dependency| !dependency.version.is_empty());
        let managed = if is_complete { BTreeMap::new() } else { self.managed(pom) };
        for dependency in &mut dependencies {
            let Some(rule) = managed.get(&dependency.key) else { continue };
            for (own, laid_down) in [(&mut dependency.version, &rule.version), (&mut dependency.scope, &rule.scope)] {
                if own.is_empty() {
                    own.clone_from(laid_down);
                }
            }
        }
        dependencies.retain(|dependency| dependency.scope != "test");
        dependencies
    }

    /// The jars of some dependencies and of theirs. The nearest version of each wins, as in Maven.
    /// `local` gives the POM of an artifact that the build makes itself.
    pub fn resolve(
        &mut self,
        direct: Vec<Dependency>,
        managed: &BTreeMap<Key, Dependency>,
        local: &BTreeMap<Key, PathBuf>,
    ) -> Vec<PathBuf> {
        let (mut paths, mut seen) = (Vec::new(), BTreeSet::new());
        let mut pending = VecDeque::from(direct);
        while let Some(next) = pending.pop_front() {
            if !seen.insert((next.key.clone(), next.classifier.clone())) {
                continue;
            }
            let pom = if let Some(module) = local.get(&next.key) {
                paths.push(module.join("target/classes"));
                self.pom(&module.join("pom.xml"))
            } else {
                let separator = if next.classifier.is_empty() { "" } else { "-" };
                paths.extend(self.file(&next, &format!("{separator}{}.jar", next.classifier)));
                self.published(&next)
            };
            for mut further in pom.map(|pom| self.direct_dependencies(&pom)).unwrap_or_default() {
                let fits = |pattern: &String, name: &String| pattern == "*" || pattern == name;
                let is_excluded =
                    next.exclusions.iter().any(|key| fits(&key.0, &further.key.0) && fits(&key.1, &further.key.1));
                if !is_excluded && !further.optional && further.scope != "provided" {
                    further.version = managed.get(&further.key).map_or(further.version, |rule| rule.version.clone());
                    further.exclusions.extend_from_slice(&next.exclusions);
                    pending.push_back(further);
                }
            }
        }
        paths
    }
}

fn version_numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}
