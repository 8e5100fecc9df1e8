//! Naming functions: `--only`, `explain` and `[[claim]]` all take the same patterns.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobMatcher, GlobSet};
use purity_frontend::{Entry, Language};
use rustc_hash::FxHashMap;

/// A module, class, file, folder or function, as its language spells it. Globs are allowed.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    glob: Option<Glob>,
    /// Compiled when it is first used alone.
    matcher: OnceLock<GlobMatcher>,
}

/// Many patterns, matched at once.
pub struct Patterns {
    by_text: FxHashMap<String, Vec<usize>>,
    globs: GlobSet,
    /// The index of each glob's pattern.
    globbed: Vec<usize>,
}

impl Patterns {
    pub fn new(patterns: &[Pattern]) -> Result<Self, globset::Error> {
        let mut by_text = FxHashMap::<_, Vec<_>>::default();
        for (index, pattern) in patterns.iter().enumerate() {
            by_text.entry(pattern.text.trim_end_matches('/').to_owned()).or_default().push(index);
        }
        let (globbed, globs): (Vec<_>, Vec<_>) =
            patterns.iter().enumerate().filter_map(|(at, it)| Some((at, it.glob.clone()?))).unzip();
        Ok(Self { by_text, globs: GlobSet::new(globs)?, globbed })
    }

    /// The indexes of those that a claim would cover the function with. Only its very name covers a private one.
    pub fn claiming(&self, entry: &Entry) -> Vec<usize> {
        if entry.public {
            return self.matching(spellings(entry).chain(containers(entry)));
        }
        spellings(entry).filter_map(|name| self.by_text.get(name)).flatten().copied().collect()
    }

    /// Those that name the file, or a folder that holds it.
    pub fn naming_file(&self, file: &str) -> Vec<usize> {
        self.matching(places(file))
    }

    fn matching<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut found = Vec::new();
        for name in names {
            found.extend(self.by_text.get(name).into_iter().flatten());
            found.extend(self.globs.matches(name).into_iter().map(|glob| self.globbed[glob]));
        }
        found
    }
}

impl FromStr for Pattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.strip_prefix("./").unwrap_or(text).replace(", ", ",");
        // Elixir spells `lists:map` as `:lists.map`.
        let text = text.strip_prefix(':').map_or_else(|| text.clone(), |erlang| erlang.replacen('.', ":", 1));
        // Names hold `[]` and a final `?` as they are.
        let escaped = text.replace("[]", r"\[\]");
        let is_glob = text.contains(['*', '{'])
            || text.replace("[]", "").replace("?/", "").trim_end_matches('?').contains(['?', '[']);
        let glob = is_glob.then(|| GlobBuilder::new(&escaped).literal_separator(true).backslash_escape(true).build());
        Ok(Self { glob: glob.transpose()?, matcher: OnceLock::new(), text })
    }
}

impl Pattern {
    /// One in which no character is a wildcard.
    pub fn exact(text: String) -> Self {
        Self { text, glob: None, matcher: OnceLock::new() }
    }

    pub fn matches(&self, entry: &Entry) -> bool {
        self.names_function(entry) || containers(entry).any(|name| self.is(name))
    }

    /// Whether it names the function itself, rather than something around it.
    pub fn names_function(&self, entry: &Entry) -> bool {
        spellings(entry).any(|name| self.is(name))
    }

    /// Whether it names the file, or a folder that holds it.
    pub fn names_file(&self, file: &str) -> bool {
        places(file).any(|name| self.is(name))
    }

    /// Whether it may name a function in a JavaScript file, for all that can be told without reading the file.
    pub fn may_match_within(&self, file: &str) -> bool {
        match self.text.split_once('#') {
            Some((path, _)) => path.parse().is_ok_and(|path: Self| path.names_file(file)),
            None => !self.text.contains('/') && self.glob.is_none(),
        }
    }

    fn is(&self, name: &str) -> bool {
        name == self.text.trim_end_matches('/')
            || name == self.text
            || self.glob.as_ref().is_some_and(|glob| self.matcher.get_or_init(|| glob.compile_matcher()).is_match(name))
    }

    /// The ids that a user may have meant, nearest first.
    pub fn near<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Vec<&'e str> {
        let wanted = self.text.to_lowercase();
        let allowed = wanted.chars().count().div_ceil(4).min(4);
        let distance = |name: &str| {
            let is_in_reach = name.len().abs_diff(wanted.len()) <= allowed;
            is_in_reach.then(|| strsim::osa_distance(&name.to_lowercase(), &wanted)).filter(|&edits| edits <= allowed)
        };
        let mut near = Vec::new();
        for entry in entries {
            near.extend(spellings(entry).filter_map(distance).min().map(|edits| (edits, entry.id.as_str())));
            near.extend(distance(&entry.module).map(|edits| (edits, entry.module.as_str())));
        }
        near.sort_unstable();
        near.dedup();
        near.into_iter().take(3).map(|(_, id)| id).collect()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// The function's id, with and without its qualifiers and its signature.
fn spellings(entry: &Entry) -> impl Iterator<Item = &str> {
    let id = entry.id.as_str();
    let member = entry.member();
    let signature = member.rfind(&entry.name).map_or(0, |start| member.len() - start - entry.name.len());
    let signature = if is_on_jvm(entry) { member.find('(').map_or(0, |start| member.len() - start) } else { signature };
    let unqualified = id.get(entry.module.len() - simple_name(entry).len()..).unwrap_or(id);
    [id, unqualified, member]
        .into_iter()
        .flat_map(move |name| [name, &name[..name.len() - signature]])
        .chain([entry.name.as_str()])
}

/// The module, class, file and folders that hold the function.
fn containers(entry: &Entry) -> impl Iterator<Item = &str> {
    let module = entry.module.as_str();
    let file = entry.file.map_or("", purity_ir::Name::as_str);
    let class = entry.id.split_once('#').and_then(|(_, member)| Some(member.rsplit_once('.')?.0));
    let outer = module.split_once('$').filter(|_| is_on_jvm(entry)).map(|(outer, _)| outer);
    [module, simple_name(entry)].into_iter().chain(places(file)).chain(class).chain(outer)
}

/// A file's path, its name, and each of its folders.
fn places(file: &str) -> impl Iterator<Item = &str> {
    let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
    std::iter::once(file).chain(file.rsplit('/').next()).chain(folders)
}

/// A class without its package, or a file without its folders.
fn simple_name(entry: &Entry) -> &'static str {
    let module = entry.module.as_str();
    match entry.language {
        Language::Java | Language::Kotlin => module.rsplit('.').next().unwrap_or(module),
        Language::JavaScript | Language::TypeScript => module.rsplit('/').next().unwrap_or(module),
        Language::Elixir | Language::Erlang | Language::Gleam => module,
    }
}

fn is_on_jvm(entry: &Entry) -> bool {
    matches!(entry.language, Language::Java | Language::Kotlin)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(language: Language, id: &str, module: &str, name: &str, file: &str) -> Entry {
        let (function, module, file) = (id.into(), module.into(), Some(file.into()));
        Entry { function, id: id.to_owned(), name: name.to_owned(), module, language, public: true, file, line: 1 }
    }

    #[track_caller]
    fn check(entry: &Entry, matching: &str, others: &str) {
        let matches = |text: &str| text.parse::<Pattern>().unwrap().matches(entry);
        matching.split(' ').for_each(|text| assert!(matches(text), "{text} should match"));
        others.split(' ').for_each(|text| assert!(!matches(text), "{text} should not match"));
    }

    #[test]
    fn elixir_names() {
        let entry = entry(Language::Elixir, "Pay.Core.due?/2", "Pay.Core", "due?", "lib/pay/core.ex");
        check(
            &entry,
            "Pay.Core Pay.Core.due? Pay.Core.due?/2 due?/2 due? Pay.* lib/** lib/pay ./lib/pay/core.ex",
            "Pay Core due?/1 du? lib/*.ex",
        );
    }

    #[test]
    fn erlang_names() {
        check(
            &entry(Language::Erlang, "lists:map/2", "lists", "map", "lists.erl"),
            "lists lists:map :lists.map/2 lists:m*",
            "list map/3",
        );
    }

    #[test]
    fn java_names() {
        let entry =
            entry(Language::Java, "com.acme.Cart$Line.total(int[])", "com.acme.Cart$Line", "total", "src/Cart.java");
        check(
            &entry,
            "com.acme.Cart$Line.total(int[]) Cart$Line.total com.acme.Cart com.acme.* total(int[]) *.total(int[])",
            "total(int) acme",
        );
    }

    #[test]
    fn javascript_names() {
        let entry =
            entry(Language::TypeScript, "src/core/cart.ts#Cart.total", "src/core/cart.ts", "total", "src/core/cart.ts");
        check(
            &entry,
            "src/core/** src/core/ cart.ts Cart Cart.total total cart.ts#Cart.total **/*.{ts,js}",
            "src/*.ts cart Cart.tot",
        );
    }
}
