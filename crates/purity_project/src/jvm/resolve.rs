//! From a module's dependencies to its jars. A jar whose version is in doubt is left out, so calls into it are unknown.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;

use purity_frontend::first_few;

use super::pom::{Dependency, Key, Managed};
use super::repository::{Repository, exact, numbers};

/// How a build settles on one of the versions that are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Nearest,
    Highest,
    /// Its scripts have rules of their own.
    Unknown,
}

#[derive(Default)]
pub(super) struct Resolved {
    /// In class path order.
    jars: Vec<((Key, String), PathBuf)>,
    doubts: BTreeSet<(Key, String)>,
}

impl Resolved {
    pub fn add(&mut self, dependency: &Dependency, jar: PathBuf) {
        self.jars.push((dependency.id(), jar));
    }

    /// One analysis has room for one version of each class.
    pub fn merge(&mut self, other: Self) {
        let known: BTreeMap<_, _> = self.jars.iter().cloned().collect();
        self.doubts.extend(other.doubts);
        for (id, jar) in other.jars {
            match known.get(&id) {
                Some(first) => self.doubts.extend((*first != jar).then_some(id)),
                None => self.jars.push((id, jar)),
            }
        }
    }

    /// Adds the artifacts that it says nothing about.
    pub fn or(mut self, mut other: Self) -> Self {
        let known: BTreeSet<_> = self.jars.iter().map(|(id, _)| id).chain(&self.doubts).cloned().collect();
        other.jars.retain(|(id, _)| !known.contains(id));
        other.doubts.retain(|id| !known.contains(id));
        self.merge(other);
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.jars.iter().filter(|(id, _)| !self.doubts.contains(id)).map(|(_, jar)| jar.clone())
    }

    pub fn warning(&self) -> Option<String> {
        let names: Vec<_> = self.doubts.iter().map(|((group, artifact), _)| format!("{group}:{artifact}")).collect();
        Some(format!(
            "cannot be sure which version the build uses of {}, so calls into them are unknown. \
             purity's Maven and Gradle plugins pass the real class path",
            first_few(&names)?
        ))
    }
}

impl Repository {
    /// The jars of some dependencies and of theirs. `local` has the build's own modules.
    pub fn resolve(
        &mut self,
        direct: &[Dependency],
        managed: &Managed,
        choice: Choice,
        local: &BTreeMap<Key, PathBuf>,
    ) -> Resolved {
        let mut highest = BTreeMap::<Key, String>::new();
        loop {
            let (mut resolved, mut seen, mut has_risen) = (Resolved::default(), BTreeSet::new(), false);
            let mut pending: VecDeque<_> = direct.iter().cloned().collect();
            while let Some(mut next) = pending.pop_front() {
                match choice {
                    Choice::Unknown => next.version.clear(),
                    Choice::Highest if exact(&next.version).is_some() => {
                        let best = highest.entry(next.key.clone()).or_insert_with(|| next.version.clone());
                        if rank(&next.version) > rank(best) {
                            (*best, has_risen) = (next.version.clone(), true);
                        }
                        next.version.clone_from(best);
                    }
                    _ => {}
                }
                if seen.insert(next.id()) {
                    let further = self.visit(&next, local, &mut resolved).into_iter();
                    pending.extend(further.map(|it| Dependency {
                        version: managed.get(&it.id()).map_or(&it.version, |rule| &rule.version).clone(),
                        ..it
                    }));
                }
            }
            if !has_risen {
                return resolved;
            }
        }
    }

    /// Adds an artifact's jar, and gives what it needs in turn.
    fn visit(&mut self, next: &Dependency, local: &BTreeMap<Key, PathBuf>, resolved: &mut Resolved) -> Vec<Dependency> {
        let pom = if let Some(module) = local.get(&next.key) {
            self.pom(&module.join("pom.xml"))
        } else {
            let separator = if next.classifier.is_empty() { "" } else { "-" };
            match &self.candidates(next, &format!("{separator}{}.jar", next.classifier))[..] {
                [] => self.published(next),
                [jar] => {
                    resolved.add(next, jar.clone());
                    let mut versions =
                        jar.ancestors().skip(1).take(2).filter_map(|folder| folder.file_name()?.to_str());
                    versions
                        .find_map(|version| self.published(&Dependency { version: version.to_owned(), ..next.clone() }))
                }
                _ => {
                    resolved.doubts.insert(next.id());
                    None
                }
            }
        };
        let fits = |pattern: &String, name: &String| pattern == "*" || pattern == name;
        let is_excluded =
            |(group, artifact): &Key| next.exclusions.iter().any(|key| fits(&key.0, group) && fits(&key.1, artifact));
        let mut further = pom.map(|pom| self.direct_dependencies(&pom)).unwrap_or_default();
        further.retain(|it| !is_excluded(&it.key) && !it.optional && it.scope != "provided");
        for dependency in &mut further {
            dependency.exclusions.extend_from_slice(&next.exclusions);
        }
        further
    }
}

/// A release is higher than its previews.
fn rank(version: &str) -> (Vec<u64>, bool, &str) {
    let is_preview = ["alpha", "beta", "rc", "-m", "snapshot"].iter().any(|word| version.to_lowercase().contains(word));
    (numbers(version), !is_preview, version)
}
