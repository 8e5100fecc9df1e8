//! Maven's descriptions of artifacts, with what they inherit and import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use roxmltree::{Document, Node, ParsingOptions};

use super::repository::Repository;
use crate::read_text;

/// One value expands at most this many properties.
const MAX_EXPANSIONS: usize = 32;

const DEFAULTS: [(&str, &str); 5] = [
    ("basedir", "."),
    ("project.basedir", "."),
    ("project.build.directory", "target"),
    ("project.build.outputDirectory", "${project.build.directory}/classes"),
    ("project.build.sourceDirectory", "src/main/java"),
];

/// A group and an artifact.
pub(super) type Key = (String, String);
/// What is laid down for each artifact and classifier.
pub(super) type Managed = BTreeMap<(Key, String), Dependency>;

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

#[derive(Clone, Default)]
pub(super) struct Pom {
    properties: BTreeMap<String, String>,
    pub key: Key,
    pub modules: Vec<String>,
    managed: Vec<Dependency>,
    dependencies: Vec<Dependency>,
}

impl Dependency {
    pub fn id(&self) -> (Key, String) {
        (self.key.clone(), self.classifier.clone())
    }
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.tag_name().name() == name)
}

pub(super) fn text(node: Node<'_, '_>, name: &str) -> String {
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
        classifier: if text(node, "type") == "test-jar" { "tests".to_owned() } else { text(node, "classifier") },
        optional: text(node, "optional") == "true",
        exclusions: list(Some(node), "exclusions").map(key).collect(),
    }
}

pub(super) fn with_xml<T>(path: &Path, read: impl FnOnce(Node<'_, '_>) -> T) -> Option<T> {
    let xml = read_text(path).ok()?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Some(read(Document::parse_with_options(&xml, options).ok()?.root_element()))
}

impl Pom {
    /// A folder under `<build>`, from the module's own.
    pub fn folder(&self, name: &str) -> String {
        let mut pom = Self { properties: self.properties.clone(), ..Self::default() };
        for (name, usual) in DEFAULTS {
            pom.properties.entry(name.to_owned()).or_insert_with(|| usual.to_owned());
        }
        pom.expand(&format!("${{project.build.{name}}}"))
    }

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
    pub fn pom(&mut self, path: &Path) -> Option<Rc<Pom>> {
        let path = dunce::canonicalize(path).ok()?;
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
        for name in ["directory", "outputDirectory", "sourceDirectory"] {
            let value = child(project, "build").map(|build| text(build, name)).filter(|value| !value.is_empty());
            pom.properties.extend(value.map(|value| (format!("project.build.{name}"), value)));
        }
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

    pub fn published(&mut self, wanted: &Dependency) -> Option<Rc<Pom>> {
        self.pom(&self.file(wanted, ".pom")?)
    }

    /// The versions and scopes that a POM lays down, and then each that it imports, with all that one imports.
    pub fn managed(&mut self, pom: &Pom) -> Managed {
        let (mut managed, mut seen) = (Managed::new(), BTreeSet::new());
        let mut pending = vec![Rc::new(pom.clone())];
        while let Some(pom) = pending.pop() {
            let (imports, own): (Vec<_>, Vec<_>) =
                pom.managed.iter().map(|it| pom.expanded(it)).partition(|it| it.scope == "import");
            for entry in own {
                managed.entry(entry.id()).or_insert(entry);
            }
            let imports =
                imports.iter().rev().filter(|import| seen.insert((import.key.clone(), import.version.clone())));
            pending.extend(imports.filter_map(|import| self.published(import)));
        }
        managed
    }

    /// What a POM's main code is compiled against or runs with.
    pub fn direct_dependencies(&mut self, pom: &Pom) -> Vec<Dependency> {
        let mut dependencies: Vec<_> = pom.dependencies.iter().map(|dependency| pom.expanded(dependency)).collect();
        let is_complete = dependencies.iter().all(|dependency| !dependency.version.is_empty());
        let managed = if is_complete { BTreeMap::new() } else { self.managed(pom) };
        for dependency in &mut dependencies {
            let Some(rule) = managed.get(&dependency.id()) else { continue };
            for (own, laid_down) in [(&mut dependency.version, &rule.version), (&mut dependency.scope, &rule.scope)] {
                if own.is_empty() {
                    own.clone_from(laid_down);
                }
            }
        }
        dependencies.retain(|dependency| dependency.scope != "test");
        dependencies
    }
}
