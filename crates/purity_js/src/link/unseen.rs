//! The project's own code that cannot be followed may write whatever it can import.

use std::path::Path;

use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exports::{CODE, common_member};
use super::modules::Unread;
use super::{Export, In, Linker, Module, Value};
use crate::tree::{BindingId, ImportId, Node, Tree};
use crate::{Resolution, Style};

/// An export of a module or, with no name, all of them.
type Reached = (Module, Option<Name>);

impl Linker {
    pub(super) fn given_to_unseen_code(&self) -> FxHashMap<In<BindingId>, Name> {
        let unread = self.modules.unread.par_iter().map(|file| {
            (Name::from(format!("{}, which cannot be read", file.skipped.file)), self.imported_by_unread(file))
        });
        let unresolved = self.project.par_iter().flat_map_iter(|&module| self.behind_aliases(module));
        // Vue makes what a component's options return a part of `this`, for its methods and its template.
        let components = self.project.par_iter().filter(|module| module.tree().is_component);
        let options = components.map(|&module| {
            (Name::from(format!("the component {}", module.name)), vec![(module, Some(Name::new("default")))])
        });
        let (mut given, mut seen) = (FxHashMap::default(), FxHashSet::default());
        for (code, mut pending) in unread.chain(unresolved).chain(options).collect::<Vec<_>>() {
            while let Some(reached) = pending.pop() {
                let bindings = seen.insert(reached).then(|| self.open(reached, &mut pending));
                for binding in bindings.into_iter().flatten() {
                    given.entry(binding).or_insert(code);
                }
            }
        }
        given
    }

    /// The variable that holds an export. Others that it leads to are added to `pending`.
    fn open(&self, (module, name): Reached, pending: &mut Vec<Reached>) -> Vec<In<BindingId>> {
        let Some(name) = name else {
            pending.extend(self.export_names(module).into_iter().map(|name| (module, Some(name))));
            return Vec::from_iter(module.tree().common_exports.map(|whole| module.at(whole)));
        };
        let (mut bindings, mut next) = (Vec::new(), Some(self.export(module, true, name)));
        while let Some(export) = next.take() {
            match export {
                Export::Binding(binding) | Export::Property(binding, _) if !bindings.contains(&binding) => {
                    bindings.push(binding);
                    next = self.aliased(binding);
                }
                Export::Value(Value::Module { module, .. }) => pending.push((module, None)),
                _ => {}
            }
        }
        bindings
    }

    /// With no text to go by, that is the whole project.
    fn imported_by_unread(&self, file: &Unread) -> Vec<Reached> {
        let Some(text) = &file.text else { return self.project.iter().map(|&module| (module, None)).collect() };
        let modules = |specifier| match self.host.resolve(&file.path, specifier, Style::Import) {
            Resolution::File(path) if path.extension().is_some_and(|end| CODE.iter().any(|code| end == *code)) => {
                Vec::from_iter(self.modules.load(&*self.host, &path))
            }
            Resolution::NotFound => self.aliased_modules(specifier, |_| is_alias(specifier)),
            _ => Vec::new(),
        };
        specifiers(text).flat_map(modules).map(|module| (module, None)).collect()
    }

    /// For each import that only a bundler's settings could resolve, the exports that it may stand for.
    fn behind_aliases(&self, module: Module) -> impl Iterator<Item = (Name, Vec<Reached>)> {
        let tree = module.tree();
        tree.imports.iter().enumerate().filter_map(move |(id, import)| {
            let specifier = import.specifier;
            let resolution = self.host.resolve(&module.path, &specifier, import.style);
            if resolution != Resolution::NotFound
                || !matches!(self.import(module, ImportId::new(id)), Value::Missing(_))
            {
                return None;
            }
            let mut reached = Vec::new();
            for name in names_used(tree, ImportId::new(id)) {
                let may_be = |module: Module| match name.filter(|name| &**name != "default") {
                    Some(name) => module.tree().exports.contains_key(&name) || common_member(module, name).is_some(),
                    None => is_alias(&specifier),
                };
                let modules = self.aliased_modules(&specifier, may_be);
                reached.extend(modules.into_iter().map(|module| (module, name)));
            }
            Some((format!("{}, through the unresolved import `{specifier}`", module.name).into(), reached))
        })
    }

    /// Those whose paths end as the specifier does after its alias, or else any that it `may_be`.
    fn aliased_modules(&self, specifier: &str, may_be: impl Fn(Module) -> bool) -> Vec<Module> {
        let tail = Path::new(specifier.split_once('/').map_or(specifier, |(_, tail)| tail));
        let fits = |module: &Module| {
            let (stem, folder) = (module.path.with_extension(""), module.path.with_file_name(""));
            let is_named = |tail: &Path| stem.ends_with(tail) || stem.ends_with("index") && folder.ends_with(tail);
            is_named(tail) || is_named(&tail.with_extension(""))
        };
        let fitting: Vec<_> = self.project.iter().copied().filter(fits).collect();
        match () {
            () if specifier.starts_with('.') || specifier.contains(':') => Vec::new(),
            () if fitting.is_empty() => self.project.iter().copied().filter(|&module| may_be(module)).collect(),
            () => fitting,
        }
    }
}

/// Whether no package could have this name.
fn is_alias(specifier: &str) -> bool {
    specifier.starts_with(['~', '#', '$', '/'])
        || specifier.starts_with("@/")
        || specifier.starts_with('@') && !specifier.contains('/')
}

/// `None` stands for a use of the module as a whole.
fn names_used(tree: &Tree, import: ImportId) -> Vec<Option<Name>> {
    let is_it = |node: &Node| matches!(node, Node::Import(found) if *found == import);
    let members =
        tree.node_ids().filter_map(|node| tree.named_member(node)).filter(|&(object, _)| is_it(&tree[object]));
    let mut names: Vec<_> = members.map(|(_, name)| Some(name)).collect();
    if names.len() < tree.nodes.iter().filter(|node| is_it(node)).count() || tree.stars.contains(&import) {
        names.push(None);
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The strings that follow `from`, `import` or `require`, in a text that cannot be parsed.
fn specifiers(text: &str) -> impl Iterator<Item = &str> {
    ["from", "import", "require"].into_iter().flat_map(|word| text.match_indices(word)).filter_map(|(at, word)| {
        let rest = text[at + word.len()..].trim_start_matches(|c: char| c.is_whitespace() || c == '(');
        rest.strip_prefix(['"', '\'', '`'])?.split(['"', '\'', '`', '\n']).next()
    })
}
