//! Finding a package's types in its `.d.ts` files, and the code of the classes that those declare.

use std::path::Path;

use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::{Export, Foreign, In, Linker, Module, Type, Value};
use crate::tree::{Annotation, BindingId, ImportId, Key, Node, NodeId, ShapeId};
use crate::{Resolution, Style};

/// How many names one look-up may pass through.
const MOST_STEPS: usize = 5000;

#[derive(Clone, Copy)]
pub(super) enum Declared {
    Binding(In<BindingId>),
    Module(Module),
    Foreign(Foreign),
}

type Seen = FxHashSet<(Module, Name)>;

impl Linker {
    pub fn is_from_package(&self, module: Module) -> bool {
        !module.is_project && self.host.package(&module.path).is_some()
    }

    /// `axios`, or `@nestjs/common`.
    pub fn package_name(&self, module: Module) -> Name {
        self.host.package(&module.path).map_or(module.name, |folder| installed_name(&folder))
    }

    /// What a name stands for, if it is part of a namespace or comes from outside the project's sources.
    pub(super) fn declared(&self, module: Module, node: NodeId) -> Option<Declared> {
        self.find_declared(module, node, &mut Seen::default(), true)
    }

    fn find_declared(&self, module: Module, node: NodeId, seen: &mut Seen, is_first: bool) -> Option<Declared> {
        let tree = module.tree();
        match tree[node] {
            Node::Import(import) => self.declarations_of(module.at(import)),
            Node::Var(binding) | Node::TypeName(binding) => {
                match tree.only_value(binding).map(|value| (value, &tree[value])) {
                    Some((value, Node::Import(_) | Node::Member(..))) if value < node => {
                        self.find_declared(module, value, seen, is_first)
                    }
                    _ => (!is_first).then_some(Declared::Binding(module.at(binding))),
                }
            }
            Node::Member(object, Key::Named(name)) => {
                let outer = match tree[object] {
                    Node::Global(global) if tree.is_typescript => Declared::Foreign(Foreign::data(global)),
                    _ => self.find_declared(module, object, seen, false)?,
                };
                self.declared_member(outer, name, seen, is_first)
            }
            _ => None,
        }
    }

    fn declared_member(&self, outer: Declared, name: Name, seen: &mut Seen, is_first: bool) -> Option<Declared> {
        let unknown = |origin: String| Some(Declared::Foreign(Foreign::data(origin.into())));
        match outer {
            Declared::Foreign(whole) => {
                let dot = if whole.origin.ends_with('#') { "" } else { "." };
                Some(Declared::Foreign(Foreign { origin: format!("{}{dot}{name}", whole.origin).into(), ..whole }))
            }
            Declared::Binding(In { module, id }) => match module.tree().namespaces.get(&(id, name)) {
                Some(&member) => Some(Declared::Binding(module.at(member))),
                None if module.tree().is_declaration => unknown(format!("{}#{name}", self.package_name(module))),
                None => None,
            },
            Declared::Module(module) => {
                // Only whole questions are remembered, so that an answer never depends on which came first.
                let found = if is_first {
                    self.memos.declared.get((module, name), || self.declared_export(module, name, &mut Seen::default()))
                } else {
                    self.declared_export(module, name, seen)
                };
                found.or_else(|| unknown(format!("{}#{name}", self.package_name(module))))
            }
        }
    }

    fn declared_export(&self, module: Module, name: Name, seen: &mut Seen) -> Option<Declared> {
        if !seen.insert((module, name)) || seen.len() > MOST_STEPS {
            return None;
        }
        let tree = module.tree();
        if let Some(&node) = tree.exports.get(&name) {
            return self.find_declared(module, node, seen, false);
        }
        // `export = axios`.
        if let Some(whole) = tree.common_exports.and_then(|whole| tree.only_value(whole)) {
            let whole = self.find_declared(module, whole, seen, false)?;
            return if &*name == "default" { Some(whole) } else { self.declared_member(whole, name, seen, false) };
        }
        tree.stars.iter().find_map(|&import| match self.declarations_of(module.at(import))? {
            Declared::Module(other) => self.declared_export(other, name, seen),
            _ => None,
        })
    }

    pub(super) fn is_import_of_project(&self, import: In<ImportId>) -> bool {
        self.memos.resolved_in_project.get(import, || {
        let crate::tree::Import { specifier, style, .. } = import.module.tree()[import.id];
        matches!(self.host.resolve(&import.module.path, &specifier, style), Resolution::File(file) if self.modules.is_in_project(&file))
    })
    }

    /// `None` for one of the project's sources whose code says it all.
    fn declarations_of(&self, import: In<ImportId>) -> Option<Declared> {
        self.memos.declarations.get(import, || {
            let (from, crate::tree::Import { specifier, style, .. }) = (import.module, import.module.tree()[import.id]);
            let code = self.host.resolve(&from.path, &specifier, style);
            if let Resolution::File(file) = &code
                && self.modules.is_in_project(file)
            {
                // Generated code has its types beside it.
                let is_typed = !from.tree().is_typescript || self.modules.load(&*self.host, file)?.tree().is_typescript;
                let beside = (!is_typed).then(|| self.host.declarations(&from.path, &specifier))??;
                return self
                    .modules
                    .load(&*self.host, &beside)
                    .filter(|it| it.tree().is_declaration)
                    .map(Declared::Module);
            }
            let is_modelled =
                matches!(code, Resolution::Builtin(_)) || self.builtins.module(&format!("npm:{specifier}")).is_some();
            let file = (!is_modelled).then(|| self.host.declarations(&from.path, &specifier)).flatten();
            let may_be_data = is_modelled || specifier.starts_with('.');
            let foreign = Declared::Foreign(Foreign { origin: format!("{specifier}#").into(), may_be_data });
            Some(file.and_then(|file| self.modules.load(&*self.host, &file)).map_or(foreign, Declared::Module))
        })
    }

    /// The class that a declaration describes.
    pub(super) fn code_of(&self, shape: In<ShapeId>) -> Option<In<ShapeId>> {
        let name = shape.get().declares.filter(|_| shape.module.tree().is_declaration)?;
        self.memos.code.get(shape, || {
            let file = &shape.module.path;
            let class_in = |specifier: String| {
                let Resolution::File(file) = self.host.resolve(file, &specifier, Style::Import) else { return None };
                let module = self.modules.load(&*self.host, &file)?;
                // A class that is decorated, or is the default export, is known by its own name.
                let home = match self.export(module, true, name) {
                    Export::Binding(holder) | Export::Property(holder, _) => holder.module,
                    Export::Value(_) => module,
                };
                let mut namesakes = home.tree().function_ids().map(|id| home.at(id)).filter(|it| {
                    it.is_top_level()
                        && it.get().is_class
                        && it
                            .get()
                            .label
                            .as_ref()
                            .is_some_and(|label| label.qualified.strip_suffix(".constructor") == Some(&name))
                });
                let class = match self.export_value(module, name) {
                    Value::Function(class) => class,
                    _ => namesakes.next().filter(|_| namesakes.next().is_none())?,
                };
                Some(class.module.at(class.get().instance?))
            };
            script_beside(file).and_then(class_in).or_else(|| class_in(self.package_name(shape.module).to_string()))
        })
    }

    /// The types that an interface builds on, however indirectly, and that are not the project's interfaces.
    pub fn outside_parents(&self, shape: In<ShapeId>) -> Vec<Type> {
        let (mut interfaces, mut found, mut next) = (vec![shape], Vec::new(), 0);
        while let Some(&interface) = interfaces.get(next) {
            let parents = interface.get().implements.iter().map(|it: &Annotation| self.annotated(interface.module, it));
            for parent in parents {
                match parent {
                    Type::Shape(it)
                        if it.get().kind == crate::tree::ShapeKind::Interface && !self.is_from_package(it.module) =>
                    {
                        interfaces.extend((!interfaces.contains(&it)).then_some(it));
                    }
                    other => found.push(other),
                }
            }
            next += 1;
        }
        found
    }
}

pub(super) fn installed_name(package: &Path) -> Name {
    let parts = package.iter().rev().take_while(|&part| part != "node_modules").filter(|&part| part != "@types");
    let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
    parts.into_iter().rev().collect::<Vec<_>>().join("/").into()
}

/// `./client.mjs` for `client.d.mts`.
fn script_beside(declarations: &Path) -> Option<String> {
    let (stem, ending) = declarations.file_name()?.to_str()?.rsplit_once(".d.")?;
    Some(format!("./{stem}.{}", ending.replace('t', "j")))
}
