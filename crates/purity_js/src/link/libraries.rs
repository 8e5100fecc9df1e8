//! Which installed packages have models, and for which of their exports and types.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use purity_ir::Name;

use super::{Export, Foreign, In, Linker, Module, Type, Value};
use crate::runtime::Arity;
use crate::tree::{Annotation, Member, Node, NodeId, Operator, Property, ShapeId, ShapeKind};
use crate::{Resolution, Style};

/// The files of a package whose exports have models, each with the namespace of those.
#[derive(Default)]
pub(super) struct Library {
    entries: Vec<(PathBuf, Name)>,
    /// Each file in the package's top folder is the export of its name.
    split: Option<Name>,
}

impl Linker {
    fn library(&self, file: &Path) -> Option<(PathBuf, Arc<Library>)> {
        let folder = self.host.package(file).filter(|_| !self.modules.is_in_project(file))?;
        let library = self.memos.libraries.get(folder.clone(), || Arc::new(self.find_library(&folder)));
        Some((folder, library))
    }

    fn find_library(&self, folder: &Path) -> Library {
        let mut library = Library::default();
        let Some((name, version)) = self.host.release(folder) else { return library };
        for (subpath, namespace) in self.builtins.library_entries(&name, &version) {
            if subpath == "/*" {
                library.split = Some(namespace);
                continue;
            }
            // It may be installed under another name.
            let specifier = format!("{}{subpath}", super::declarations::installed_name(folder));
            for style in [Style::Import, Style::Require] {
                if let Resolution::File(entry) = self.host.resolve(&folder.join("package.json"), &specifier, style) {
                    library.entries.push((entry, namespace));
                }
            }
        }
        library
    }

    /// The namespace of the models for a module's exports.
    pub fn library_of(&self, module: Module) -> Option<Name> {
        let find = || Some(self.library(&module.path)?.1.entries.iter().find(|(file, _)| *file == module.path)?.1);
        (!module.is_project).then(|| self.memos.entries.get(module, find))?
    }

    /// An export that has a model, which wins over the package's code.
    pub(super) fn modelled_export(&self, module: Module, name: Name) -> Option<Export> {
        let library = self.library_of(module)?;
        if self.builtins.is_library_itself(library, &name) {
            return Some(Export::Value(Value::Module { module, is_namespace: true }));
        }
        Some(Export::Value(Value::Builtin(self.builtins.library_export(library, &name)?)))
    }

    /// The model of the one function that a file such as `lodash/sortBy.js` exports.
    pub(super) fn modelled_file(&self, file: &Path) -> Option<Name> {
        let (_, library) = self.library(file).filter(|(folder, _)| file.parent() == Some(folder))?;
        self.builtins.library_export(library.split?, file.file_stem()?.to_str()?)
    }

    /// The package that a type comes from, or that has generated it among the project's sources.
    pub fn package_of(&self, shape: In<ShapeId>) -> Option<Name> {
        let generator = |member: &Member| {
            let Annotation::Function(signature) = member.declared.as_ref()? else { return None };
            let Annotation::Named(result, _) = signature.first()? else { return None };
            self.builtins.generator_of(shape.module.tree().named_member(*result)?.1)
        };
        self.memos.packages.get(shape, || match shape.get().kind {
            _ if self.is_from_package(shape.module) => Some(self.package_name(shape.module)),
            ShapeKind::Interface => shape.get().members.values().filter_map(generator).min().or_else(|| {
                // A class that is only declared has its code somewhere else.
                shape.get().declares.map(|_| shape.module.name)
            }),
            _ => None,
        })
    }

    /// The package behind a type, if it has one.
    pub fn package_of_type(&self, ty: &Type) -> Option<Name> {
        ty.options().iter().find_map(|ty| match ty {
            Type::Foreign(foreign) => Some(foreign.origin).filter(|origin| origin.contains('#')),
            _ => self.package_of(ty.shape()?.0),
        })
    }

    /// The type if it is a package's, and otherwise none.
    pub fn only_from_package(&self, ty: Type) -> Type {
        if self.package_of_type(&ty).is_some() { ty } else { Type::Unknown }
    }

    /// Whether awaiting a value of a package's type may start it, as it does a query.
    pub fn is_lazy(&self, ty: &Type) -> bool {
        let is_promise = |shape| self.outside_parents(shape).iter().any(|parent| parent.is("Promise"));
        ty.options().iter().any(|ty| match *ty {
            Type::Shape(it) => {
                self.package_of(it).is_some() && (self.declaration_of(it, "then".into()).is_some() || is_promise(it))
            }
            Type::Foreign(Foreign { origin, .. }) => {
                origin.rsplit(['#', '.']).next().is_some_and(|name| self.builtins.generator_of(name.into()).is_some())
            }
            _ => false,
        })
    }

    /// The models for a method of a class or an interface, by the packages that it comes from.
    pub fn client_method(&self, shape: In<ShapeId>, name: Name) -> Option<Name> {
        let parents = (shape.get().kind == ShapeKind::Interface).then(|| self.outside_parents(shape));
        let parents =
            parents.into_iter().flatten().filter_map(|it| if let Type::Shape(it) = it { Some(it) } else { None });
        let mut all = self.lineage(shape).shapes.clone().into_iter().chain(parents);
        all.find_map(|it| {
            let package = self.package_of(it)?;
            let class = match it.get().kind {
                ShapeKind::Instance(class) => it
                    .module
                    .at(class)
                    .get()
                    .label
                    .as_ref()
                    .and_then(|label| label.qualified.as_str().split('.').next()),
                _ => it.get().declares.map(Name::as_str),
            };
            self.builtins.client_method(&package, class, name)
        })
    }

    /// The model that takes the place of a method of any of a library's declared types.
    pub fn declared_method(&self, shape: In<ShapeId>, name: Name, arity: Arity) -> Option<Name> {
        let (_, library) = self.library(&shape.module.path).filter(|_| self.index.descendants(shape).is_empty())?;
        self.builtins.library_method(library.entries.first()?.1, name, arity)
    }

    /// Whether the project calls one of a library's setters, assigns a property of it, or lets go of it.
    pub fn may_change_settings(&self, library: Name) -> bool {
        self.project.iter().any(|&module| {
            let tree = module.tree();
            let is_it = |&node: &NodeId| self.value(module, node) == Value::Builtin(library);
            tree.nodes.iter().any(|node| match node {
                Node::Member(object, key) => {
                    key.name().is_none_or(|it| self.builtins.is_setter(library, it)) && is_it(object)
                }
                &Node::Assign { target, value, .. } => match tree[target] {
                    Node::Member(object, _) => is_it(&object) || is_it(&value),
                    _ => is_it(&value) && !is_it(&target),
                },
                Node::Call { arguments: parts, .. } | Node::New { arguments: parts, .. } | Node::Array(parts) => {
                    parts.iter().any(is_it)
                }
                Node::Object(_, parts) => parts.iter().any(|(Property::Keyed(_, it) | Property::Spread(it))| is_it(it)),
                Node::Return(value) | Node::Yield(value) => is_it(value),
                Node::If { then: one, otherwise: other, .. } | Node::Or(one, other) => is_it(one) || is_it(other),
                _ => false,
            })
        }) || !self.modules.unread.iter().all(|file| file.text.as_ref().is_some_and(|text| !names(text, library)))
    }

    /// The outcome in production of a dependency's comparison of `NODE_ENV` with a text.
    pub fn in_production(&self, module: Module, test: NodeId) -> Option<bool> {
        let tree = module.tree();
        let Node::Operation(operator @ (Operator::Equal | Operator::NotEqual), operands) = &tree[test] else {
            return None;
        };
        let is_mode = |node| {
            tree.named_member(node)
                .is_some_and(|(env, name)| &*name == "NODE_ENV" && tree.is_builtin(env, "process", "env"))
        };
        let compared = operands.iter().find_map(|&it| if let Node::Text(text) = tree[it] { text } else { None })?;
        (operands.iter().any(|&it| is_mode(it)) && self.is_from_package(module))
            .then(|| (&*compared == "production") == (*operator == Operator::Equal))
    }
}

fn names(text: &str, library: Name) -> bool {
    text.to_lowercase().contains(library.trim_start_matches("lib:"))
}
