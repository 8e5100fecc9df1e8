//! The types that go into callbacks and come out of calls.

use purity_ir::Name;

use super::types::Typer;
use super::{In, Type, Value};
use crate::tree::{Annotation, BindingId, FunctionId, Key, Node, NodeId, Property, Tree};

impl Typer<'_> {
    pub fn call(self, callee: NodeId, arguments: &[NodeId]) -> Type {
        let argument = |index: usize| arguments.get(index).map_or(Type::Unknown, |&argument| self.of(argument));
        let function = match (self.linker.value(self.module, callee), self.module.tree().named_member(callee)) {
            (Value::Builtin(path), _) => return self.builtin_result(&path, argument),
            (Value::Function(function), _) => {
                return Self::generic_result(function, argument).unwrap_or_else(|| self.result(function));
            }
            (_, Some((object, name))) => {
                let receiver = self.of(object);
                let result = |receiver: &Type| match receiver {
                    Type::Builtin(..) | Type::Text | Type::Number if !receiver.is("Record") => {
                        self.method_result(receiver, name, argument)
                    }
                    _ => self.returned(&self.member(receiver, name)),
                };
                return Type::any_of(receiver.options().iter().map(result));
            }
            _ => self.of(callee),
        };
        self.returned(&function)
    }

    /// `new`, which fills a collection from its argument.
    pub fn made(self, class: NodeId, arguments: &[NodeId]) -> Type {
        let made = match self.linker.instance_type(self.linker.value(self.module, class)) {
            // A class that a package makes up has only its declaration to go by.
            Type::Unknown if self.module.is_project && self.module.tree().is_typescript => {
                self.linker.only_from_package(self.named(class, [].into()))
            }
            made => made,
        };
        let Some(element) =
            arguments.first().filter(|_| made.is("Set") || made.is("Map")).map(|&it| self.of(it).element())
        else {
            return made;
        };
        match () {
            () if made.is("Set") => Type::builtin("Set", [element]),
            () if element.is("Entry") => Type::builtin("Map", [element.argument(0), element.argument(1)]),
            () => Type::builtin("Map", [element.element(), element.element()]),
        }
    }

    /// The result of `<T>(items: T[]) => T`, and of the same with the brackets anywhere else.
    fn generic_result(function: In<FunctionId>, argument: impl Fn(usize) -> Type) -> Option<Type> {
        let tree = function.module.tree();
        let (wanted, gives_array) = type_variable(tree, function.get().result.as_ref()?)?;
        let declared =
            function.get().parameters.iter().map(|&parameter| type_variable(tree, tree[parameter?].declared.as_ref()?));
        let given = declared.enumerate().filter_map(|(index, found)| {
            let (_, takes_array) = found.filter(|(variable, _)| *variable == wanted)?;
            Some(if takes_array { argument(index).element() } else { argument(index) })
        });
        let found = Some(Type::any_of(given)).filter(|found| !matches!(found, Type::Unknown | Type::Nullish))?;
        Some(if gives_array { Type::builtin("Array", [found]) } else { found })
    }

    pub fn returned(self, function: &Type) -> Type {
        match function {
            Type::Code(function) => self.result(*function),
            Type::Function(_) => function.argument(0),
            Type::Foreign(_) => function.clone(),
            _ => Type::Unknown,
        }
    }

    pub fn result(self, function: In<FunctionId>) -> Type {
        let (inside, function) = (self.within(function.module), function.get());
        if let Some(declared) = &function.result {
            return inside.annotation(declared);
        }
        match Type::any_of(function.returns.iter().map(|&result| inside.of(result))) {
            _ if function.is_generator => Type::builtin("Iterator", []),
            result if function.is_async => Type::builtin("Promise", [result.awaited()]),
            Type::Nullish => Type::Unknown,
            result => result,
        }
    }

    fn builtin_result(self, path: &str, argument: impl Fn(usize) -> Type) -> Type {
        let value_of = |object: Type| self.indexed(&object);
        match path {
            "String" | "JSON.stringify" => Type::Text,
            "Object.keys" => Type::builtin("Array", [Type::Text]),
            "Object.values" => Type::builtin("Array", [value_of(argument(0))]),
            "Object.entries" => Type::builtin("Array", [Type::builtin("Entry", [Type::Text, value_of(argument(0))])]),
            "Array.from" if argument(1) == Type::Unknown => Type::builtin("Array", [argument(0).element()]),
            "Object.freeze" | "structuredClone" => argument(0),
            "Buffer.alloc" | "Buffer.allocUnsafe" | "Buffer.concat" | "Buffer.from" => Type::builtin("Buffer", []),
            _ if path.starts_with("Math.") || path == "Number" => Type::Number,
            _ => Type::Unknown,
        }
    }

    fn method_result(self, receiver: &Type, name: Name, argument: impl Fn(usize) -> Type) -> Type {
        let iterator = |element| Type::builtin("Iterator", [element]);
        match &*name {
            "toString" | "join" | "toFixed" | "toISOString" => Type::Text,
            "split" | "match" if *receiver == Type::Text => Type::builtin("Array", [Type::Text]),
            "matchAll" => Type::Unknown,
            _ if *receiver == Type::Text => Type::Text,
            "get" if receiver.is("URLSearchParams") || receiver.is("Headers") => Type::Text,
            "get" if receiver.is("Map") => receiver.argument(1),
            "keys" if receiver.is("Map") => iterator(receiver.argument(0)),
            "values" if receiver.is("Map") => iterator(receiver.argument(1)),
            "entries" if receiver.is("Map") => iterator(receiver.element()),
            "entries" if receiver.is("Array") => iterator(Type::builtin("Entry", [Type::Number, receiver.element()])),
            "values" if receiver.is("Set") || receiver.is("Array") => iterator(receiver.element()),
            _ if !receiver.is("Array") => Type::Unknown,
            "at" | "find" | "findLast" | "pop" | "shift" => receiver.element(),
            "concat" | "filter" | "reverse" | "slice" | "sort" | "splice" | "toReversed" | "toSorted" | "toSpliced" => {
                receiver.clone()
            }
            "map" => Type::builtin("Array", [self.returned(&argument(0))]),
            "reduce" | "reduceRight" => Type::any_of([argument(1), self.returned(&argument(0))]),
            "flatMap" => Type::builtin("Array", [self.returned(&argument(0)).element()]),
            _ => Type::Unknown,
        }
    }

    /// The type of a parameter that has no annotation, from where its function is written.
    pub fn contextual_parameter(self, function: FunctionId, index: usize) -> Type {
        match self.module.tree()[function].node.map(|node| self.expected(node)) {
            Some(expected @ Type::Function(_)) => expected.argument(index + 1),
            _ => Type::Unknown,
        }
    }

    /// The type that is declared for the place where a function or a literal is written.
    fn expected(self, node: NodeId) -> Type {
        let tree = self.module.tree();
        let declared = |declared: Option<&Annotation>| declared.map_or(Type::Unknown, |it| self.annotation(it));
        let Some(&context) = tree.contexts.get(&node).filter(|_| self.burn()) else { return Type::Unknown };
        match &tree[context] {
            Node::Assign { target, .. } if let Node::Var(binding) = tree[*target] => {
                declared(tree[binding].declared.as_ref())
            }
            Node::Typed(_, annotation) => self.annotation(annotation),
            Node::Return(_) => declared(tree[tree.owner(node)].result.as_ref()),
            Node::Array(_) => self.expected(context).element(),
            Node::Object(_, properties) => {
                let name = properties.iter().find_map(|property| match *property {
                    Property::Keyed(Key::Named(name), value) if value == node => Some(name),
                    _ => None,
                });
                name.map_or(Type::Unknown, |name| self.member(&self.expected(context), name))
            }
            Node::Call { callee, arguments, .. }
                if let Some(position) = arguments.iter().position(|&it| it == node) =>
            {
                self.expected_callback(*callee, arguments, position)
            }
            _ => Type::Unknown,
        }
    }

    fn expected_callback(self, callee: NodeId, arguments: &[NodeId], position: usize) -> Type {
        let taking = |parameters: [Type; 2]| Type::Function([Type::Unknown].into_iter().chain(parameters).collect());
        if self.module.tree().is_builtin(callee, "Array", "from") && position == 1 {
            return taking([self.of(arguments[0]).element(), Type::Number]);
        }
        let callee =
            match self.module.tree().named_member(callee).map(|(object, name)| (collection(self.of(object)), name)) {
                Some((Type::Text, _)) => return taking([Type::Text, Type::Text]),
                Some((receiver @ Type::Builtin(..), name)) if position == 0 => {
                    return taking(match &*name {
                        "sort" | "toSorted" => [receiver.element(), receiver.element()],
                        "reduce" | "reduceRight" if arguments.len() == 1 => [receiver.element(), receiver.element()],
                        "reduce" | "reduceRight" => [Type::Unknown, receiver.element()],
                        "forEach" if receiver.is("Map") => [receiver.argument(1), receiver.argument(0)],
                        "catch" => [Type::Unknown, Type::Unknown],
                        _ => [receiver.element(), Type::Unknown],
                    });
                }
                _ => self.of(callee),
            };
        let Type::Code(callee) = callee else { return callee.argument(position + 1) };
        let declared = callee.get().parameters.get(position).copied().flatten();
        let declared = declared.and_then(|parameter| callee.module.tree()[parameter].declared.as_ref());
        declared.map_or(Type::Unknown, |declared| self.within(callee.module).annotation(declared))
    }
}

/// Of `string | string[]`, only the array takes callbacks.
fn collection(ty: Type) -> Type {
    match ty.options() {
        [Type::Text, array] | [array, Type::Text] => array.clone(),
        _ => ty,
    }
}

/// The type parameter in `T`, `T[]` or `T | undefined`, and whether it is in an array.
fn type_variable(tree: &Tree, annotation: &Annotation) -> Option<(BindingId, bool)> {
    match annotation {
        Annotation::Named(name, _) => match tree[*name] {
            // Aliases, interfaces and classes have names on record.
            Node::TypeName(binding) if tree[binding].name.is_none() => Some((binding, false)),
            _ => None,
        },
        Annotation::Array(element) => {
            type_variable(tree, element).filter(|found| !found.1).map(|found| (found.0, true))
        }
        Annotation::Union(options) if let [only, Annotation::Nullish] = &options[..] => type_variable(tree, only),
        _ => None,
    }
}
