//! The project's own code that cannot be followed may write, or extend, whatever it can import.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exports::{CODE, common_shape};
use super::modules::Unread;
use super::{Export, In, Linker, Module, Type, Value};
use crate::tree::{Annotation, BindingId, ImportId, Node, Tree};
use crate::{Resolution, Style};

/// An export of a module or, with no name, all of them.
type Reached = (Module, Option<Name>);
/// Gives the modules that an export of an alias may be in.
type Behind<'a> = dyn Fn(&str, Option<Name>) -> Vec<Module> + Sync + 'a;

/// The project's modules, by what an alias may show of them.
#[derive(Default)]
struct Candidates {
    /// By the file's name without its ending, or for an `index` by its folder's.
    by_name: FxHashMap<OsString, Vec<Module>>,
    by_export: FxHashMap<Name, Vec<Module>>,
}

impl Candidates {
    fn new(project: &[Module]) -> Self {
        let mut all = Self::default();
        for &module in project {
            let names = spellings(module).filter_map(|path| Some(path.file_name()?.to_owned()));
            names.for_each(|name| all.by_name.entry(name).or_default().push(module));
            let common = common_shape(module).into_iter().flat_map(|shape| module.tree()[shape].members.keys());
            module
                .tree()
                .exports
                .keys()
                .chain(common)
                .for_each(|&name| all.by_export.entry(name).or_default().push(module));
        }
        all
    }

    /// Those whose paths end as the specifier does after its alias. Failing that, any that has the export.
    fn behind(&self, specifier: &str, export: Option<Name>, project: &[Module]) -> Vec<Module> {
        let tail = Path::new(specifier.split_once('/').map_or(specifier, |(_, tail)| tail));
        let ending_in = |tail: PathBuf| {
            let namesakes = tail.file_name().and_then(|name| self.by_name.get(name)).into_iter().flatten();
            namesakes.copied().filter(move |&module| spellings(module).any(|path| path.ends_with(&tail)))
        };
        let fitting: Vec<_> = [tail.to_owned(), tail.with_extension("")].into_iter().flat_map(ending_in).collect();
        match export.filter(|name| &**name != "default") {
            _ if specifier.starts_with('.') || specifier.contains(':') => Vec::new(),
            _ if !fitting.is_empty() => fitting,
            Some(name) => self.by_export.get(&name).cloned().unwrap_or_default(),
            None if is_alias(specifier) => project.to_vec(),
            None => Vec::new(),
        }
    }
}

/// The paths that an import may name a module by.
fn spellings(module: Module) -> impl Iterator<Item = PathBuf> {
    let stem = module.path.with_extension("");
    let folder = stem.parent().filter(|_| stem.ends_with("index")).map(Path::to_owned);
    std::iter::once(stem).chain(folder)
}

impl Linker {
    pub(super) fn note_unseen_code(&mut self) {
        let given = self.given_to_unseen_code();
        let in_unread = self.modules.unread.iter().filter_map(|file| file.text.as_deref()).flat_map(parents_in);
        let in_aliased =
            self.project.iter().filter(|_| !given.is_empty()).flat_map(|&module| self.missing_parents(module));
        let parents: FxHashSet<_> = in_unread.chain(in_aliased).collect();
        let extended = |binding: &In<BindingId>| {
            let variable = &binding.module.tree()[binding.id];
            variable.name.filter(|name| parents.contains(name))?;
            let defined = variable.definition.as_ref().map(|it| self.annotated(binding.module, it));
            let mut types = [self.instance_type(self.binding_value(*binding))].into_iter().chain(defined);
            types.find_map(|ty| if let Type::Shape(shape) = ty { Some(shape) } else { None })
        };
        let extended: Vec<_> = given.keys().filter_map(extended).collect();
        self.index.extended_unseen.extend(extended);
        self.index.given_away = given;
    }

    /// The names of the classes and interfaces that a module builds on, and that cannot be found.
    fn missing_parents(&self, module: Module) -> impl Iterator<Item = Name> {
        let tree = module.tree();
        let named = |it: &Annotation| if let Annotation::Named(node, _) = *it { Some(node) } else { None };
        let parents =
            tree.shapes.iter().flat_map(move |shape| shape.implements.iter().filter_map(named).chain(shape.parent));
        let missing = parents.filter(move |&node| matches!(self.value(module, node), Value::Missing(_)));
        missing.filter_map(|node| Some(tree.named_member(tree.origin(node))?.1))
    }

    fn given_to_unseen_code(&self) -> FxHashMap<In<BindingId>, Name> {
        let candidates = LazyLock::new(|| Candidates::new(&self.project));
        let behind = |specifier: &str, export| candidates.behind(specifier, export, &self.project);
        let unread = self.modules.unread.par_iter().map(|file| {
            (Name::from(format!("{}, which cannot be read", file.skipped.file)), self.imported_by_unread(file, &behind))
        });
        let unresolved = self.project.par_iter().flat_map_iter(|&module| self.behind_aliases(module, &behind));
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
    fn imported_by_unread(&self, file: &Unread, behind: &Behind<'_>) -> Vec<Reached> {
        let Some(text) = &file.text else { return self.project.iter().map(|&module| (module, None)).collect() };
        let modules = |specifier| match self.host.resolve(&file.path, specifier, Style::Import) {
            Resolution::File(path) if path.extension().is_some_and(|end| CODE.iter().any(|code| end == *code)) => {
                Vec::from_iter(self.modules.load(&*self.host, &path))
            }
            Resolution::NotFound => behind(specifier, None),
            _ => Vec::new(),
        };
        specifiers(text).flat_map(modules).map(|module| (module, None)).collect()
    }

    /// For each import that only a bundler's settings could resolve, the exports that it may stand for.
    fn behind_aliases(&self, module: Module, behind: &Behind<'_>) -> impl Iterator<Item = (Name, Vec<Reached>)> {
        let tree = module.tree();
        tree.imports.iter().enumerate().filter_map(move |(id, import)| {
            let specifier = import.specifier;
            let is_unresolved = || self.host.resolve(&module.path, &specifier, import.style) == Resolution::NotFound;
            if specifier.starts_with('.')
                || !is_unresolved()
                || !matches!(self.import(module, ImportId::new(id)), Value::Missing(_))
            {
                return None;
            }
            let mut reached = Vec::new();
            for name in names_used(tree, ImportId::new(id)) {
                reached.extend(behind(&specifier, name).into_iter().map(|module| (module, name)));
            }
            Some((format!("{}, through the unresolved import `{specifier}`", module.name).into(), reached))
        })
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

/// The names between `extends` or `implements` and the next brace, in a text that cannot be parsed.
fn parents_in(text: &str) -> impl Iterator<Item = Name> {
    let starts = ["extends ", "implements "].into_iter().flat_map(|word| text.match_indices(word));
    let heads = starts.filter_map(|(at, word)| text[at + word.len()..].split(['{', '\n']).next());
    heads.flat_map(|head| head.split(|c| !oxc::syntax::identifier::is_identifier_part(c))).map(Name::new)
}

/// The strings that follow `from`, `import` or `require`, in a text that cannot be parsed.
fn specifiers(text: &str) -> impl Iterator<Item = &str> {
    ["from", "import", "require"].into_iter().flat_map(|word| text.match_indices(word)).filter_map(|(at, word)| {
        let rest = text[at + word.len()..].trim_start_matches(|c: char| c.is_whitespace() || c == '(');
        rest.strip_prefix(['"', '\'', '`'])?.split(['"', '\'', '`', '\n']).next()
    })
}
