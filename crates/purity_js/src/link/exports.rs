//! Following imports to what they name.

use purity_ir::Name;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

use super::{In, Linker, Module, Modules, Value};
use crate::tree::{BindingId, Import, ImportId, Member, Node, NodeId, ShapeId, ShapeKind, Storage};
use crate::{Resolution, Style};

pub(super) const CODE: [&str; 11] = ["vue", "svelte", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "json"];

/// What bundlers turn into a URL or a table of class names.
const ASSETS: [&str; 22] = [
    "avif", "css", "gif", "glsl", "html", "ico", "jpeg", "jpg", "less", "md", "mp3", "mp4", "png", "sass", "scss",
    "svg", "ttf", "txt", "wav", "webp", "woff", "woff2",
];

/// Where an export is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Export {
    Binding(In<BindingId>),
    /// A property of `module.exports`.
    Property(In<BindingId>, Name),
    Value(Value),
}

impl Linker {
    pub fn import(&self, module: Module, id: ImportId) -> Value {
        *module.targets[id.index()].get_or_init(|| self.imported(module, module.tree()[id]))
    }

    pub fn imported(&self, module: Module, import: Import) -> Value {
        let missing = Value::Missing(format!("{}#", import.specifier).into());
        if let Some(modelled) = self.builtins.module(&format!("npm:{}", import.specifier)) {
            return Value::Builtin(modelled);
        }
        let extension = import.specifier.rsplit_once('.').map(|(_, end)| end.split('?').next().unwrap_or(end));
        match self.host.resolve(&module.path, &import.specifier, import.style) {
            Resolution::File(path)
                if !import.specifier.starts_with('.')
                    && let Some(modelled) = self.modelled_file(&path) =>
            {
                Value::Builtin(modelled)
            }
            Resolution::File(path) if path.extension().is_some_and(|end| CODE.iter().any(|code| end == *code)) => {
                let load = if self.builtins.is_facade(&path) { Modules::load_facade } else { Modules::load };
                let loaded = load(&self.modules, &*self.host, &path);
                loaded.map_or(missing, |module| Value::Module { module, is_namespace: import.is_namespace })
            }
            _ if extension.is_some_and(|extension| ASSETS.contains(&extension)) => Value::Text(None),
            Resolution::Builtin(name) => self.builtins.module(&name).map_or(missing, Value::Builtin),
            Resolution::NotFound | Resolution::NotInstalled if module.is_project => {
                self.modules.note_not_found(import.specifier);
                missing
            }
            _ => missing,
        }
    }

    /// The modules of the project, or of a package, in a folder and below it. The folder is given from a module's own.
    pub fn modules_below(&self, from: Module, folder: Name) -> Vec<Module> {
        let mut path = from.path.with_file_name("");
        for part in folder.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                path.pop();
            } else {
                path.push(part);
            }
        }
        if from.is_project {
            let data = self.memos.data_files.get((), || {
                let imported = self.project.iter().flat_map(|module| module.imported_files(&*self.host));
                let json: BTreeSet<_> =
                    imported.map(|it| it.1).filter(|it| it.extension().is_some_and(|it| it == "json")).collect();
                json.iter().filter_map(|file| self.modules.load(&*self.host, file)).collect()
            });
            return self
                .project
                .iter()
                .chain(&*data)
                .copied()
                .filter(|module| module.path.starts_with(&path))
                .collect();
        }
        let files = self
            .host
            .package(&from.path)
            .filter(|package| path.starts_with(package))
            .map(|_| self.host.scripts_below(&path));
        files.iter().flatten().filter_map(|file| self.modules.load(&*self.host, file)).collect()
    }

    /// What `name` is in a module's namespace, or on its `module.exports`.
    pub fn export(&self, module: Module, is_namespace: bool, name: Name) -> Export {
        if let Some(modelled) = self.modelled_export(module, name) {
            return modelled;
        }
        let tree = module.tree();
        let whole = tree.common_exports.map(|binding| module.at(binding));
        if let Some(whole) = whole.filter(|_| is_namespace && &*name == "default" && !tree.was_es_module) {
            return all_exports(whole);
        }
        let found = self.memos.exports.get((module, name), || self.search(module, name, &mut FxHashSet::default()));
        found.unwrap_or_else(|| match whole {
            Some(whole) if is_namespace && &*name == "default" => all_exports(whole),
            Some(whole)
                if !is_fully_listed(module) && tree.stars.is_empty() || matches!(&*name, "default" | "__esModule") =>
            {
                Export::Property(whole, name)
            }
            _ => Export::Value(self.missing(module.member(name))),
        })
    }

    fn search(&self, module: Module, name: Name, seen: &mut FxHashSet<(Module, Name)>) -> Option<Export> {
        const MAX_MODULES: usize = 5000;
        if !seen.insert((module, name)) || seen.len() > MAX_MODULES {
            return None;
        }
        if let Some(modelled) = self.modelled_export(module, name) {
            return Some(modelled);
        }
        let tree = module.tree();
        if tree.is_facade {
            return self.beside(module, name);
        }
        if let Some(&node) = tree.exports.get(&name) {
            return self.follow(module, node, seen);
        }
        if let Some((whole, member)) = tree.common_exports.zip(common_member(module, name)) {
            let passed_on = match (member.getter.map(|getter| &tree[getter].returns[..]), member.only_value()) {
                (Some(&[result]), _) => self.follow(module, result, seen),
                _ => None,
            };
            return passed_on.or(Some(Export::Property(module.at(whole), name)));
        }
        // `module.exports = require('./other')` passes everything on.
        let forwarded = tree.common_exports.and_then(|whole| match tree[tree.origin(tree.only_value(whole)?)] {
            Node::Import(import) => Some(import),
            _ => None,
        });
        let mut fallback = None;
        for import in tree.stars.iter().copied().filter(|_| &*name != "default").chain(forwarded) {
            match self.import(module, import) {
                Value::Module { module, .. } => match self.search(module, name, seen) {
                    Some(found) => return Some(found),
                    None if module.tree().was_es_module
                        || is_fully_listed(module) && module.tree().stars.is_empty() => {}
                    None => {
                        let whole = module.tree().common_exports.map(|whole| module.at(whole));
                        fallback = fallback.or(whole.map(|whole| Export::Property(whole, name)));
                    }
                },
                other => fallback = fallback.or(Some(Export::Value(self.member_of_foreign(other, name)))),
            }
        }
        fallback
    }

    /// What the file of this name, beside a bundle, exports.
    fn beside(&self, bundle: Module, name: Name) -> Option<Export> {
        if &*name == "default" {
            return Some(Export::Value(Value::Module { module: bundle, is_namespace: false }));
        }
        let is_apart = name.chars().all(char::is_alphanumeric) && !self.builtins.needs_bundle(&bundle.path, name);
        let found = is_apart.then(|| self.host.resolve(&bundle.path, &format!("./{name}.js"), Style::Require));
        let Resolution::File(path) = found? else { return None };
        let module = self.modules.load(&*self.host, Some(&path).filter(|&path| *path != bundle.path)?)?;
        Some(Export::Binding(module.at(module.tree().common_exports?)))
    }

    /// The export that a plain reference, in a list of exports or a getter, passes on.
    fn follow(&self, module: Module, node: NodeId, seen: &mut FxHashSet<(Module, Name)>) -> Option<Export> {
        let tree = module.tree();
        match tree[node] {
            Node::Var(binding) if tree[binding].storage == Storage::Shared => Some(Export::Binding(module.at(binding))),
            Node::Import(import) => Some(Export::Value(self.import(module, import))),
            _ => {
                let (object, name) = tree.named_member(node)?;
                let Node::Import(import) = tree[tree.origin(object)] else { return None };
                match self.import(module, import) {
                    Value::Module { module, is_namespace } => {
                        let (tree, is_default) = (module.tree(), is_namespace && &*name == "default");
                        match tree.common_exports.map(|whole| module.at(whole)) {
                            Some(whole) if is_default && !tree.was_es_module => Some(all_exports(whole)),
                            whole => {
                                self.search(module, name, seen).or(whole.map(|whole| Export::Property(whole, name)))
                            }
                        }
                    }
                    other => Some(Export::Value(self.member_of_foreign(other, name))),
                }
            }
        }
    }

    /// The import, or the export of one, that a module's variable is just another name for. It need not be kept, so
    /// loading this module does not need the other's objects.
    pub fn aliased(&self, In { module, id }: In<BindingId>) -> Option<Export> {
        let tree = module.tree();
        let is_plain =
            tree[id].storage == Storage::Shared && tree[id].is_settled_on_loading() && tree.common_exports != Some(id);
        let value = tree.only_value(id).filter(|_| is_plain)?;
        if let whole @ Value::Module { .. } = self.binding_value(module.at(id)) {
            return Some(Export::Value(whole));
        }
        let (object, name) = tree.named_member(value).map_or((value, None), |(object, name)| (object, Some(name)));
        let imported = match tree[tree.origin(object)] {
            Node::Import(import) => self.import(module, import),
            _ => self.value(module, object),
        };
        let Value::Module { module: other, is_namespace } = imported else { return None };
        let export = name.map_or(Export::Value(Value::Module { module: other, is_namespace }), |name| {
            self.export(other, is_namespace, name)
        });
        // Modules that import each other could go round in circles.
        let is_alias = |next: In<BindingId>| {
            next.module.tree().only_value(next.id).is_some_and(|it| next.module.tree().named_member(it).is_some())
        };
        (!other.tree().is_facade && !matches!(export, Export::Binding(next) if is_alias(next))).then_some(export)
    }

    /// The names that a module exports, as far as they can be told.
    pub fn export_names(&self, module: Module) -> Vec<Name> {
        let (mut names, mut modules, mut next) = (Vec::new(), vec![module], 0);
        while let Some(&module) = modules.get(next) {
            names.extend(module.tree().exports.keys());
            for &import in &module.tree().stars {
                match self.import(module, import) {
                    Value::Module { module, .. } if !modules.contains(&module) => modules.push(module),
                    _ => {}
                }
            }
            if let Some(shape) = common_shape(module) {
                names.extend(module.tree()[shape].members.keys());
            }
            next += 1;
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// `module.exports` as a whole. Its object does not hold what the module passes on from others.
fn all_exports(whole: In<BindingId>) -> Export {
    if whole.module.tree().stars.is_empty() {
        Export::Binding(whole)
    } else {
        Export::Value(Value::Module { module: whole.module, is_namespace: false })
    }
}

/// Whether `module.exports` is a literal whose properties are all written out. Any other name that is
/// asked of it must have got there in a way that was not seen.
fn is_fully_listed(module: Module) -> bool {
    common_shape(module)
        .map(|shape| &module.tree()[shape])
        .is_some_and(|shape| shape.kind == ShapeKind::Literal && !shape.is_open)
}

pub(super) fn common_shape(module: Module) -> Option<ShapeId> {
    let tree = module.tree();
    match tree[tree.origin(tree.only_value(tree.common_exports?)?)] {
        Node::Object(shape, _) => Some(shape),
        Node::Function(function) => tree[function].statics,
        _ => None,
    }
}

pub(super) fn common_member(module: Module, name: Name) -> Option<&'static Member> {
    module.tree()[common_shape(module)?].members.get(&name)
}
