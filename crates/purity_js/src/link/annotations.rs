//! What a written type means.

use std::sync::Arc;

use purity_ir::Name;

use super::declarations::Declared;
use super::types::Typer;
use super::{Foreign, In, Type, Value};
use crate::tree::{Annotation, BindingId, Key, Node, NodeId, ShapeId};

impl Typer<'_> {
    /// What cannot be made of a package's declaration is still the package's.
    pub fn annotation(self, annotation: &Annotation) -> Type {
        match self.written(annotation) {
            Type::Unknown
                if self.linker.is_from_package(self.module)
                    && self.module.tree().is_declaration
                    && !self.is_argument(annotation) =>
            {
                Type::Foreign(Foreign::data(self.linker.package_name(self.module)))
            }
            ty => ty,
        }
    }

    /// Whether it is a type parameter that has been given a type.
    fn is_argument(self, annotation: &Annotation) -> bool {
        let Annotation::Named(name, _) = annotation else { return false };
        matches!(self.module.tree()[*name], Node::TypeName(binding) if self.argument(binding).is_some())
    }

    fn argument(self, parameter: BindingId) -> Option<Type> {
        self.arguments.iter().rfind(|(it, _)| *it == self.module.at(parameter)).map(|(_, ty)| ty.clone())
    }

    fn written(self, annotation: &Annotation) -> Type {
        let all = |parts: &[Annotation]| parts.iter().map(|part| self.annotation(part)).collect();
        match annotation {
            _ if !self.burn() => Type::Unknown,
            Annotation::Unknown => Type::Unknown,
            Annotation::Nullish => Type::Nullish,
            Annotation::Number => Type::Number,
            Annotation::Text | Annotation::Word(_) => Type::Text,
            Annotation::Array(element) => Type::builtin("Array", [self.annotation(element)]),
            Annotation::Union(options) => Type::any_of(options.iter().map(|option| self.annotation(option))),
            Annotation::Of(value) => self.of_named_value(*value),
            Annotation::Part(whole, None) => self.annotation(whole).element(),
            Annotation::Part(whole, Some(name)) => {
                Type::any_of(self.annotation(whole).options().iter().map(|it| self.member(it, *name)))
            }
            Annotation::Shape(shape) => self.applied(self.module.at(*shape)),
            Annotation::Function(parts) => Type::Function(all(parts)),
            Annotation::Named(name, arguments) => {
                let arguments: Arc<[_]> = all(arguments);
                match self.named(*name, Arc::clone(&arguments)) {
                    // What is computed from a package's type is still the package's.
                    Type::Unknown
                        if let Some(package) = arguments.iter().find_map(|it| self.linker.package_of_type(it)) =>
                    {
                        Type::Foreign(Foreign::data(package))
                    }
                    ty => ty,
                }
            }
        }
    }

    fn applied(self, shape: In<ShapeId>) -> Type {
        if self.arguments.is_empty() { Type::Shape(shape) } else { Type::Generic(shape, self.arguments.into()) }
    }

    /// `typeof client`, where what a package makes is of that package's type.
    fn of_named_value(self, name: NodeId) -> Type {
        match self.of(name) {
            Type::Unknown if self.is_for_project => self.made_by_package(name),
            // A package's declaration says more than its code.
            Type::Code(code) if self.is_for_project && !code.module.is_project && code.get().instance.is_none() => {
                self.made_by_package(name)
            }
            ty => ty,
        }
    }

    fn made_by_package(self, node: NodeId) -> Type {
        let tree = self.module.tree();
        let inside = |typer: Self, binding| {
            let types = typer.module.tree().values(binding).map(|value| typer.made_by_package(value));
            types.into_iter().find(|ty| *ty != Type::Unknown).unwrap_or(Type::Unknown)
        };
        match tree[node] {
            _ if !self.burn() => Type::Unknown,
            _ if let Some(declared) = self.linker.declared(self.module, node) => match declared {
                Declared::Binding(value) => self.within(value.module).binding(value.id),
                Declared::Foreign(foreign) => Type::Foreign(foreign),
                Declared::Module(module) => {
                    Type::Foreign(Foreign { origin: self.linker.package_name(module), may_be_data: false })
                }
            },
            Node::Var(binding) | Node::TypeName(binding) => inside(self, binding),
            Node::Member(object, Key::Named(name)) if let Node::Import(import) = tree[object] => {
                self.imported(self.linker.import(self.module, import), name, inside)
            }
            Node::Member(object, Key::Named(name)) => self.member(&self.made_by_package(object), name),
            Node::New { callee, .. } => self.named(callee, [].into()),
            Node::Call { callee, .. } => self.result_of(&self.of_named_value(callee)),
            Node::Await(value) => self.made_by_package(value).awaited(),
            Node::Or(_, value) => self.made_by_package(value),
            _ => Type::Unknown,
        }
    }

    /// `Parameters<F>`.
    fn parameters_of(self, function: &Type) -> Type {
        match function {
            Type::Function(parts) => Type::Builtin("Entry".into(), parts.iter().skip(1).cloned().collect()),
            Type::Code(code) => {
                let types = code.get().typed_parameters.iter().map(|&it| self.within(code.module).of(it));
                Type::Builtin("Entry".into(), types.collect())
            }
            Type::Foreign(_) => function.clone(),
            _ => Type::builtin("Array", []),
        }
    }

    /// `ReturnType<F>`.
    fn result_of(self, function: &Type) -> Type {
        match (self.returned(function), function) {
            (Type::Unknown, Type::Code(code)) if code.module.is_project => {
                let results = code.get().returns.iter().map(|&it| self.within(code.module).made_by_package(it));
                results.into_iter().find(|ty| *ty != Type::Unknown).unwrap_or(Type::Unknown)
            }
            (Type::Unknown, _)
                if let Some((shape, _)) = function.shape()
                    && self.linker.is_from_package(shape.module) =>
            {
                Type::Foreign(Foreign::data(self.linker.package_name(shape.module)))
            }
            (result, _) => result,
        }
    }

    pub(super) fn named(self, node: NodeId, arguments: Arc<[Type]>) -> Type {
        let tree = self.module.tree();
        let name = match tree[node] {
            Node::Member(_, Key::Named(name)) if matches!(&*name, "FC" | "FunctionComponent") => {
                return Type::Function([Type::Unknown].into_iter().chain(arguments.iter().cloned()).collect());
            }
            Node::Member(_, Key::Named(name)) if &*name == "PropsWithChildren" => Name::new("Readonly"),
            Node::Global(name) => name,
            _ => return self.defined_at(node, &arguments),
        };
        let argument = |index: usize| arguments.get(index).cloned().unwrap_or(Type::Unknown);
        match (&*name, tree.typedefs.get(&name)) {
            (_, Some(defined)) => self.annotation(defined),
            (
                "Readonly" | "Partial" | "Required" | "NonNullable" | "NoInfer" | "Pick" | "Omit" | "Exclude"
                | "Extract",
                _,
            ) => argument(0),
            ("Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize" | "PropertyKey", _) => Type::Text,
            ("ReturnType", _) => self.result_of(&argument(0)),
            ("InstanceType", _) if let Type::Code(class) = argument(0) => {
                self.linker.instance_type(Value::Function(class))
            }
            ("Parameters", _) => self.parameters_of(&argument(0)),
            ("ConstructorParameters", _) => Type::builtin("Array", []),
            ("CallableFunction" | "NewableFunction" | "ThisType" | "PromiseLike", _) => Type::Unknown,
            ("Awaited", _) => argument(0).awaited(),
            ("Record" | "Object", _) => Type::builtin("Record", [argument(1)]),
            ("Iterable" | "ArrayLike" | "AsyncIterable", _) => Type::builtin("Iterable", [argument(0)]),
            _ => match (self.linker.index.nearest_class(name, self.module), self.linker.builtins.declared_type(name)) {
                (Some(class), builtin)
                    if builtin.is_none()
                        || !self.module.tree().is_typescript && !self.linker.builtins.is_standard(name) =>
                {
                    Type::Shape(class)
                }
                (_, Some(class)) => Type::Builtin(class, arguments),
                // Nothing checks a comment, so a name there may be anything.
                _ if !tree.is_typescript || !self.is_for_project => Type::Unknown,
                _ => Type::Foreign(Foreign::data(name)),
            },
        }
    }

    /// What a name that a file declares or imports means as a type.
    fn defined_at(self, node: NodeId, arguments: &[Type]) -> Type {
        let tree = self.module.tree();
        let class = || self.linker.instance_type(self.linker.value(self.module, node));
        let declared = self.is_for_project.then(|| self.linker.declared(self.module, node)).flatten();
        match (declared, &tree[node]) {
            (Some(Declared::Binding(binding)), _) => self.within(binding.module).definition(binding.id, arguments),
            (Some(Declared::Foreign(foreign)), _) => match class() {
                Type::Unknown => Type::Foreign(foreign),
                Type::Builtin(name, _) => Type::Builtin(name, arguments.into()),
                class => class,
            },
            (_, Node::TypeName(binding) | Node::Var(binding)) => self.definition(*binding, arguments),
            (_, &Node::Member(object, Key::Named(name))) => {
                match self.imported(self.linker.value(self.module, object), name, |it, binding| {
                    it.definition(binding, arguments)
                }) {
                    Type::Unknown => class(),
                    found => found,
                }
            }
            _ => Type::Unknown,
        }
    }

    fn aliased(self, binding: BindingId) -> Option<BindingId> {
        let tree = self.module.tree();
        let (Node::Var(other) | Node::TypeName(other)) = tree[tree.only_value(binding)?] else { return None };
        self.burn().then_some(other)
    }

    fn definition(self, binding: BindingId, arguments: &[Type]) -> Type {
        if let Some(argument) = self.argument(binding) {
            return argument;
        }
        let info = &self.module.tree()[binding];
        let given = info.type_parameters.iter().zip(arguments).map(|(&it, ty)| (self.module.at(it), ty.clone()));
        let given: Vec<_> = given.collect();
        // The bound of a type parameter may mention the others.
        let inside = self.with(if info.name.is_none() { self.arguments } else { &given });
        match (self.linker.instance_type(self.linker.binding_value(self.module.at(binding))), &info.definition) {
            (Type::Unknown, Some(definition)) => inside.annotation(definition),
            // `export default Client`.
            (Type::Unknown, None) if let Some(other) = self.aliased(binding) => self.definition(other, arguments),
            (Type::Shape(class), _) => inside.applied(class),
            (class, _) => class,
        }
    }
}
