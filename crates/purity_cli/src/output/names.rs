//! Names that are as short as they can be, and still mean one thing in this project.

use purity_frontend::{Entry, Language};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Names {
    /// How many functions each JavaScript member, and each JVM method without its parameters, may mean.
    functions: FxHashMap<String, usize>,
    /// How many modules each ending of a path, and each class without its package, may mean.
    endings: FxHashMap<&'static str, usize>,
    modules: FxHashSet<&'static str>,
    /// The first parts of the names of packages on the JVM.
    roots: FxHashSet<&'static str>,
}

impl Names {
    pub fn new<'e>(entries: impl Iterator<Item = &'e Entry>) -> Self {
        let (mut names, mut seen) = (Self::default(), FxHashSet::default());
        for entry in entries.filter(|entry| seen.insert(&entry.id)) {
            let module = entry.module.as_str();
            let (function, endings) = match entry.language {
                Language::JavaScript | Language::TypeScript => (entry.member(), path_endings(module).collect()),
                Language::Java | Language::Kotlin => {
                    names
                        .roots
                        .extend(["java", "javax", "kotlin"].into_iter().chain(module.split_once('.').map(|it| it.0)));
                    (without_parameters(&entry.id), module.rsplit('.').take(1).collect::<Vec<_>>())
                }
                Language::Elixir | Language::Erlang | Language::Gleam => continue,
            };
            *names.functions.entry(function.to_owned()).or_default() += 1;
            if names.modules.insert(module) {
                for ending in endings {
                    *names.endings.entry(ending).or_default() += 1;
                }
            }
        }
        names
    }

    /// The text, with each id in it made short.
    pub fn shorten(&self, text: &str) -> String {
        let word = |word: &str| {
            let start = word.len() - word.trim_start_matches(['(', '`']).len();
            let mut name = word[start..].trim_end_matches([',', ';', ':', '`']);
            if name.matches(')').count() > name.matches('(').count() {
                name = name.strip_suffix(')').unwrap_or(name);
            }
            format!("{}{}{}", &word[..start], abridged(self.name(name)), &word[start + name.len()..])
        };
        text.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }

    /// A function's name below that of its module.
    pub fn member(&self, entry: &Entry) -> String {
        match entry.language {
            Language::Java | Language::Kotlin => self.without_packages(entry.member()),
            _ => entry.member().to_owned(),
        }
    }

    fn name(&self, id: &str) -> String {
        let is_unique = |function: &str| self.functions.get(function) == Some(&1);
        match id.split_once('#') {
            Some((path, member)) if let Some(package) = package_of(path) => format!("{package}#{member}"),
            Some((path, member)) if self.modules.contains(path) && is_unique(member) && is_telling(member) => {
                member.to_owned()
            }
            Some((path, member)) => format!("{}#{member}", self.path(path)),
            None if let Some(package) = package_of(id) => package.to_owned(),
            None if id.contains('/') || self.roots.is_empty() => self.path(id).to_owned(),
            None => self.without_packages(if is_unique(without_parameters(id)) { without_parameters(id) } else { id }),
        }
    }

    fn path<'p>(&self, path: &'p str) -> &'p str {
        let is_enough = |ending: &&str| self.endings.get(ending) == Some(&1) && !ending.starts_with("index.");
        path_endings(path).find(is_enough).filter(|_| self.modules.contains(path)).unwrap_or(path)
    }

    fn without_packages(&self, method: &str) -> String {
        let simple = |name: &'_ str| {
            let package: Vec<_> = name
                .split_inclusive('.')
                .take_while(|part| part.ends_with('.') && part.starts_with(char::is_lowercase))
                .collect();
            let rest = &name[package.iter().map(|part| part.len()).sum()..];
            let class = rest.split(['.', '[', ',', '(', ')']).next().unwrap_or(rest);
            let is_package =
                package.len() > 1 || package.iter().any(|root| self.roots.contains(root.trim_end_matches('.')));
            let is_clear =
                class.starts_with(char::is_uppercase) && self.endings.get(class).is_none_or(|&count| count == 1);
            if is_package && is_clear { rest } else { name }.to_owned()
        };
        method.split_inclusive(['(', ',']).map(simple).collect::<String>().replace(',', ", ")
    }
}

/// A word that no line has room for, such as a long pattern, loses its middle.
fn abridged(name: String) -> String {
    const KEPT: usize = 45;
    if name.split(' ').all(|word| word.len() <= 2 * KEPT) {
        return name;
    }
    format!("{}…{}", &name[..name.floor_char_boundary(KEPT)], &name[name.floor_char_boundary(name.len() - KEPT)..])
}

fn is_telling(member: &str) -> bool {
    !member.starts_with('<') && !member.starts_with("default")
}

fn without_parameters(id: &str) -> &str {
    id.split('(').next().unwrap_or(id)
}

/// `c`, `b/c` and `a/b/c`.
fn path_endings(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([path])
}

/// The npm package that a file is in.
fn package_of(path: &str) -> Option<&str> {
    let (_, inside) = path.rsplit_once("node_modules/")?;
    Some(purity_js::split_specifier(inside).0)
}

/// Where a function is filed: its folders and file, or its package and class. Each but the last ends in its separator.
pub fn shelves(entry: &Entry) -> Vec<&'static str> {
    let module = entry.module.as_str();
    match entry.language {
        Language::JavaScript | Language::TypeScript => module.split_inclusive('/').collect(),
        Language::Java | Language::Kotlin => module.split('$').next().unwrap_or(module).split_inclusive('.').collect(),
        Language::Elixir => module.split_inclusive('.').collect(),
        Language::Erlang | Language::Gleam => {
            entry.file.map_or(module, purity_ir::Name::as_str).split_inclusive('/').collect()
        }
    }
}
