//! What a written type means.

use std::sync::Arc;

use purity_ir::Name;

use super::types::Typer;
use super::{Type, Value};
use crate::tree::{Annotation, BindingId, Key, Node, NodeId};

impl Typer<'_> {
    pub fn annotation(self, annotation: &Annotation) -> Type {
        let all = |parts: &[Annotation]| parts.iter().map(|part| self.annotation(part)).collect();
        match annotation {
            _ if !self.burn() => Type::Unknown,
            Annotation::Unknown => Type::Unknown,
            Annotation::Nullish => Type::Nullish,
            Annotation::Number => Type::Number,
            Annotation::Text => Type::Text,
            Annotation::Array(element) => Type::builtin("Array", [self.annotation(element)]),
            Annotation::Union(options) => Type::any_of(options.iter().map(|option| self.annotation(option))),
            Annotation::Of(value) => self.of(*value),
            Annotation::Part(whole, None) => self.annotation(whole).element(),
            Annotation::Part(whole, Some(name)) => {
                Type::any_of(self.annotation(whole).options().iter().map(|it| self.member(it, *name)))
            }
            Annotation::Shape(shape) => Type::Shape(self.module.at(*shape)),
            Annotation::Function(parts) => Type::Function(all(parts)),
            Annotation::Named(name, arguments) => self.named(*name, all(arguments)),
        }
    }

    fn named(self, node: NodeId, arguments: Arc<[Type]>) -> Type {
        let tree = self.module.tree();
        let name = match tree[node] {
            Node::TypeName(binding) => return self.definition(binding),
            Node::Global(name) => name,
            Node::Member(object, Key::Named(name)) => match (self.linker.value(self.module, object), &*name) {
                (_, "FC" | "FunctionComponent") => {
                    return Type::Function([Type::Unknown].into_iter().chain(arguments.iter().cloned()).collect());
                }
                (module @ Value::Module { .. }, _) => match self.imported(module, name, Self::definition) {
                    Type::Unknown => return self.linker.instance_type(self.linker.value(self.module, node)),
                    found => return found,
                },
                (Value::Builtin(_), "PropsWithChildren") => Name::new("Readonly"),
                _ => return self.linker.instance_type(self.linker.value(self.module, node)),
            },
            _ => return Type::Unknown,
        };
        let argument = |index: usize| arguments.get(index).cloned().unwrap_or(Type::Unknown);
        match (&*name, tree.typedefs.get(&name)) {
            (_, Some(defined)) => self.annotation(defined),
            ("Readonly" | "Partial" | "Required" | "NonNullable" | "Pick" | "Omit" | "Exclude" | "Extract", _) => {
                argument(0)
            }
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
                (_, builtin) => builtin.map_or(Type::Unknown, |class| Type::Builtin(class, arguments)),
            },
        }
    }

    /// What a name means as a type.
    fn definition(self, binding: BindingId) -> Type {
        let tree = self.module.tree();
        match (self.linker.instance_type(self.linker.binding_value(self.module.at(binding))), &tree[binding].definition)
        {
            (Type::Unknown, Some(definition)) => self.annotation(definition),
            (class, _) => class,
        }
    }
}
