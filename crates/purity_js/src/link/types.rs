//! The type of an expression, from annotations and from what is assigned.
//!
//! A type only says where a method call goes when no caller shows the real object.

use std::cell::Cell;
use std::sync::Arc;

use purity_ir::Name;

use super::{Export, In, Linker, Module, Root, Value};
use crate::tree::{Annotation, Assignment, BindingId, FunctionId, Key, Member, Node, NodeId, Operator, ShapeId};

/// How many nodes and annotations one question may look at.
const FUEL: u32 = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Unknown,
    Nullish,
    Number,
    Text,
    /// An instance of a built-in class, with its type arguments.
    Builtin(Name, Arc<[Self]>),
    Shape(In<ShapeId>),
    /// A shape with types for its parameters. Only a [`Typer`] gives these.
    Generic(In<ShapeId>, Arc<[Argument]>),
    Foreign(Foreign),
    /// Its result, and then its parameters.
    Function(Arc<[Self]>),
    /// A function whose own annotations say more.
    Code(In<FunctionId>),
    Union(Arc<[Self]>),
}

/// A type parameter, and what it stands for.
pub(crate) type Argument = (In<BindingId>, Type);

/// A type from a package or the platform that leads to no code and no model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Foreign {
    pub origin: Name,
    /// It is computed from other types, or is part of something, so it may well be a string or a list.
    pub may_be_data: bool,
}

impl Foreign {
    pub fn data(origin: Name) -> Self {
        Self { origin, may_be_data: true }
    }
}

impl Type {
    pub(super) fn shape(&self) -> Option<(In<ShapeId>, &[Argument])> {
        match self {
            Self::Shape(shape) => Some((*shape, &[])),
            Self::Generic(shape, arguments) => Some((*shape, arguments)),
            _ => None,
        }
    }

    pub fn builtin<const N: usize>(name: &str, arguments: [Self; N]) -> Self {
        Self::Builtin(Name::new(name), arguments.into())
    }

    pub fn is(&self, builtin: &str) -> bool {
        matches!(self, Self::Builtin(name, _) if &**name == builtin)
    }

    pub fn argument(&self, index: usize) -> Self {
        match self {
            Self::Builtin(_, arguments) | Self::Function(arguments) => arguments.get(index).cloned(),
            _ => None,
        }
        .unwrap_or(Self::Unknown)
    }

    pub fn options(&self) -> &[Self] {
        if let Self::Union(options) = self { options } else { std::slice::from_ref(self) }
    }

    pub fn any_of(types: impl IntoIterator<Item = Self>) -> Self {
        let mut options = Vec::new();
        for ty in types {
            for option in ty.options() {
                match option {
                    Self::Unknown => return Self::Unknown,
                    _ if *option == Self::Nullish || options.contains(option) => {}
                    _ => options.push(option.clone()),
                }
            }
        }
        if options.len() > 1 { Self::Union(options.into()) } else { options.pop().unwrap_or(Self::Nullish) }
    }

    /// What iterating over it gives.
    pub fn element(&self) -> Self {
        Self::any_of(self.options().iter().map(|option| match option {
            Self::Text | Self::Foreign(_) => option.clone(),
            Self::Builtin(_, arguments) if option.is("Map") => Self::Builtin(Name::new("Entry"), arguments.clone()),
            _ if option.is("TypedArray") => Self::Number,
            _ if option.is("Entry") => Self::Unknown,
            _ => option.argument(0),
        }))
    }

    /// What a collection keeps: for a map, its values.
    pub fn item(&self) -> Self {
        if self.is("Map") { self.argument(1) } else { self.element() }
    }

    pub fn awaited(&self) -> Self {
        Self::any_of(self.options().iter().map(|it| if it.is("Promise") { it.argument(0) } else { it.clone() }))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Typer<'a> {
    pub linker: &'a Linker,
    pub module: Module,
    pub arguments: &'a [Argument],
    /// The question is about the project's own code, for which packages' declarations are read.
    pub is_for_project: bool,
    fuel: &'a Cell<u32>,
}

impl Linker {
    pub(super) fn typer<T>(&self, module: Module, ask: impl FnOnce(Typer<'_>) -> T) -> T {
        let is_for_project = module.is_project || module.tree().is_declaration;
        ask(Typer { linker: self, module, arguments: &[], is_for_project, fuel: &Cell::new(FUEL) })
    }

    pub fn type_of(&self, module: Module, node: NodeId) -> Type {
        let find = || self.when_running(self.typer(module, |typer| typer.of(node)));
        match module.tree()[node] {
            // Finding it may load modules, which must not be done under the cell's lock.
            Node::Var(binding) if !module.tree().assertions.contains_key(&node) => {
                module.types[binding.index()].get().cloned().unwrap_or_else(|| {
                    let found = find();
                    module.types[binding.index()].get_or_init(|| found).clone()
                })
            }
            _ => find(),
        }
    }

    pub fn annotated(&self, module: Module, annotation: &Annotation) -> Type {
        self.when_running(self.typer(module, |typer| typer.annotation(annotation)))
    }

    pub fn member_type(&self, module: Module, object: &Type, name: Name) -> Type {
        self.when_running(self.typer(module, |typer| typer.member(object, name)))
    }

    /// Drops type arguments, and puts a class's code in the place of its declaration.
    pub(super) fn when_running(&self, ty: Type) -> Type {
        fn is_settled(ty: &Type) -> bool {
            match ty {
                Type::Shape(shape) => !shape.module.tree().is_declaration,
                Type::Generic(..) => false,
                Type::Builtin(_, parts) | Type::Function(parts) | Type::Union(parts) => parts.iter().all(is_settled),
                _ => true,
            }
        }
        let all = |parts: &[Type]| parts.iter().map(|part| self.when_running(part.clone())).collect::<Arc<[_]>>();
        match &ty {
            _ if is_settled(&ty) => ty,
            Type::Shape(shape) | Type::Generic(shape, _) => Type::Shape(self.code_of(*shape).unwrap_or(*shape)),
            Type::Builtin(name, parts) => Type::Builtin(*name, all(parts)),
            Type::Function(parts) => Type::Function(all(parts)),
            _ => Type::any_of(all(ty.options()).iter().cloned()),
        }
    }

    /// The type of a class's objects.
    pub fn instance_type(&self, class: Value) -> Type {
        match class {
            Value::Function(class) => class.get().instance.map_or(Type::Unknown, |it| Type::Shape(class.module.at(it))),
            Value::Builtin(class) => {
                self.builtins.declared_type(class).map_or(Type::Unknown, |it| Type::Builtin(it, [].into()))
            }
            _ => Type::Unknown,
        }
    }
}

impl<'a> Typer<'a> {
    pub fn within(self, module: Module) -> Self {
        Self { module, ..self }
    }

    /// Where the members of a shape are written.
    pub fn inside<'b>(self, shape: In<ShapeId>, arguments: &'b [Argument]) -> Typer<'b>
    where
        'a: 'b,
    {
        self.within(shape.module).with(arguments)
    }

    pub fn with<'b>(self, arguments: &'b [Argument]) -> Typer<'b>
    where
        'a: 'b,
    {
        Typer { arguments, ..self }
    }

    pub fn burn(self) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(1)) > 0
    }

    /// An `as` may lie, so it counts only where it makes a package's value of an unknown one.
    pub fn of(self, node: NodeId) -> Type {
        match self.inferred(node) {
            Type::Unknown if let Some(asserted) = self.module.tree().assertions.get(&node) => {
                self.linker.only_from_package(self.annotation(asserted))
            }
            ty => ty,
        }
    }

    fn inferred(self, node: NodeId) -> Type {
        let tree = self.module.tree();
        match &tree[node] {
            _ if !self.burn() => Type::Unknown,
            Node::Nullish => Type::Nullish,
            Node::Text(_)
            | Node::Operation(Operator::Add | Operator::Template | Operator::TypeOf, _)
            | Node::Assign { how: Assignment::Add, .. } => Type::Text,
            Node::Number | Node::Operation(..) | Node::Assign { how: Assignment::Arithmetic, .. } => Type::Number,
            Node::RegExp(ty) => Type::builtin(ty, []),
            Node::Array(elements) if elements.is_empty() => Type::builtin("Array", []),
            Node::Array(elements) => Type::builtin("Array", [Type::any_of(elements.iter().map(|&it| self.of(it)))]),
            Node::Rest(_) => Type::builtin("Array", []),
            Node::Spread(iterable) | Node::Elements(iterable) => self.of(*iterable).element(),
            Node::Object(shape, _) => Type::Shape(self.module.at(*shape)),
            Node::Function(function) => Type::Code(self.module.at(*function)),
            Node::Var(binding) | Node::TypeName(binding) => self.binding(*binding),
            Node::Import(_) if let Value::Function(function) = self.linker.value(self.module, node) => {
                Type::Code(function)
            }
            Node::This => tree[tree.owner(node)].home.map_or(Type::Unknown, |shape| Type::Shape(self.module.at(shape))),
            Node::Param(index) => self.contextual_parameter(tree.owner(node), usize::from(*index)),
            Node::Member(object, key) => self.member_at(*object, *key),
            Node::Call { callee, arguments, .. } => self.call(*callee, arguments),
            Node::New { callee, arguments } => self.made(*callee, arguments),
            Node::Typed(_, annotation) => self.annotation(annotation),
            Node::Await(value) => self.of(*value).awaited(),
            Node::Assign { value, .. } | Node::And(_, value) => self.of(*value),
            Node::Block(parts) => parts.last().map_or(Type::Nullish, |&last| self.of(last)),
            Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => self.either(*left, *right),
            _ => Type::Unknown,
        }
    }

    /// A default tells the type of a parameter, unless it is an object, which is often only a stand-in.
    fn either(self, left: NodeId, right: NodeId) -> Type {
        let is_default = matches!(self.module.tree()[left], Node::Param(_));
        match (self.of(left), self.of(right)) {
            (Type::Unknown, right @ Type::Builtin(..)) if is_default => right,
            (Type::Unknown, Type::Text) if is_default => Type::Text,
            (left @ (Type::Builtin(..) | Type::Shape(_) | Type::Generic(..) | Type::Foreign(_)), _)
                if self.is_empty_literal(right) =>
            {
                left
            }
            (left, right) => Type::any_of([left, right]),
        }
    }

    fn is_empty_literal(self, node: NodeId) -> bool {
        match &self.module.tree()[node] {
            Node::Array(elements) => elements.is_empty(),
            Node::Object(_, properties) => properties.is_empty(),
            _ => false,
        }
    }

    pub(super) fn binding(self, binding: BindingId) -> Type {
        let tree = self.module.tree();
        match &tree[binding].declared {
            Some(declared) => self.annotation(declared),
            None => Type::any_of(tree.values(binding).map(|value| self.of(value))),
        }
    }

    fn member_at(self, object: NodeId, key: Key) -> Type {
        if let (Node::Import(import), Key::Named(name)) = (&self.module.tree()[object], key) {
            return self.imported(self.linker.import(self.module, *import), name, Self::binding);
        }
        let object = self.of(object);
        Type::any_of(object.options().iter().map(|object| match (object, key) {
            (_, Key::Named(name)) => self.member(object, name),
            (_, Key::Index(index)) if object.is("Entry") => object.argument(usize::from(index)),
            _ if object.shape().is_some() => self.indexed(object),
            _ => object.element(),
        }))
    }

    /// What a shape has under any key.
    pub fn indexed(self, object: &Type) -> Type {
        let Some((shape, arguments)) = object.shape() else { return object.element() };
        shape.get().indexed.as_ref().map_or(Type::Unknown, |it| self.inside(shape, arguments).annotation(it))
    }

    pub(super) fn imported(self, module: Value, name: Name, type_of: impl FnOnce(Self, BindingId) -> Type) -> Type {
        let Value::Module { module, is_namespace } = module else { return Type::Unknown };
        match self.linker.export(module, is_namespace, name) {
            Export::Binding(binding) => type_of(self.within(binding.module), binding.id),
            _ => Type::Unknown,
        }
    }

    pub fn member(self, object: &Type, name: Name) -> Type {
        match object {
            _ if !self.burn() => Type::Unknown,
            Type::Text | Type::Builtin(..) if matches!(&*name, "length" | "size") => Type::Number,
            Type::Builtin(..) if object.is("Record") => object.argument(0),
            Type::Builtin(..)
                if object.is("Entry")
                    && let Ok(index) = name.parse() =>
            {
                object.argument(index)
            }
            Type::Builtin(..) if object.is("Error") && matches!(&*name, "message" | "name" | "stack") => Type::Text,
            Type::Builtin(..) if object.is("URL") && &*name == "searchParams" => Type::builtin("URLSearchParams", []),
            Type::Builtin(..) if object.is("URL") => Type::Text,
            Type::Code(function) => match function.get().statics {
                Some(shape) => self.member(&Type::Shape(function.module.at(shape)), name),
                None => Type::Unknown,
            },
            Type::Shape(shape) => self.inside(*shape, &[]).shape_member(*shape, name),
            Type::Generic(shape, arguments) => self.inside(*shape, arguments).shape_member(*shape, name),
            Type::Foreign(whole) => {
                Type::Foreign(Foreign { origin: format!("{}.{name}", whole.origin).into(), ..*whole })
            }
            _ => Type::Unknown,
        }
    }

    fn shape_member(self, shape: In<ShapeId>, name: Name) -> Type {
        let lineage = self.linker.lineage(shape);
        let is_own = shape.get().members.contains_key(&name);
        // The parent's type says more than its code, if it has arguments or a package declares it.
        let is_in_package =
            || lineage.shapes.iter().any(|it| !it.module.is_project) || !matches!(lineage.root, Root::Builtin(_));
        let has_arguments =
            |it: &In<ShapeId>| matches!(&it.get().extends, Some(Annotation::Named(_, all)) if !all.is_empty());
        let parent = shape.get().extends.iter().filter(|_| {
            !is_own && shape.module.is_project && (is_in_package() || lineage.shapes.iter().any(has_arguments))
        });
        let from_parent = parent.map(|parent| self.member(&self.annotation(parent), name));
        let defined = lineage.members(name).map(|(owner, member)| match self.within(owner.module).defined(member) {
            Type::Shape(_) if owner.get().is_overlaid && !member.is_typed(owner.module.tree()) => Type::Unknown,
            ty => ty,
        });
        let inherited = shape
            .get()
            .implements
            .iter()
            .map(|parent| self.member(&self.within(shape.module).annotation(parent), name));
        let indexed = shape.get().indexed.iter().map(|indexed| self.within(shape.module).annotation(indexed));
        let built_in = match lineage.root {
            Root::Builtin(class) => Some(self.member(&Type::Builtin(class, [].into()), name)),
            _ => None,
        };
        let spreads = shape.get().spreads.iter().rev().map(|&source| (source, self.within(shape.module).of(source)));
        // In `{ log: quiet, ...options }`, the options have the last word.
        let written = shape.get().members.get(&name).and_then(|member| member.values.iter().max());
        let (mut copied, mut is_overridable) = (Vec::new(), false);
        for (source, ty) in spreads {
            let is_last = written.is_none_or(|&value| value < source) && copied.iter().all(|it| *it == Type::Unknown);
            is_overridable |= is_last && ty == Type::Unknown;
            copied.push(self.member(&ty, name));
        }
        if is_overridable {
            return Type::Unknown;
        }
        let mut found = from_parent
            .chain(defined)
            .chain(copied.into_iter().filter(|_| !is_own))
            .chain(inherited)
            .chain(indexed)
            .chain(built_in.filter(|_| !is_own));
        found.find(|ty| !matches!(ty, Type::Unknown | Type::Nullish)).unwrap_or(Type::Unknown)
    }

    fn defined(self, member: &Member) -> Type {
        let tree = self.module.tree();
        let mut values = member.values.iter().chain(&member.own_values).copied();
        if let Some(declared) = &member.declared {
            return self.annotation(declared);
        }
        if let Some(getter) = member.getter {
            return self.result(self.module.at(getter));
        }
        if let Some(documented) = values.clone().find(|&value| matches!(tree[value], Node::Typed(..))) {
            return self.of(documented);
        }
        // A field that starts as a built-in collection is taken to stay one.
        let first = values.by_ref().map(|value| self.of(value)).find(|ty| *ty != Type::Nullish);
        match first {
            Some(first @ Type::Builtin(..)) => first,
            _ => Type::any_of(first.into_iter().chain(values.map(|value| self.of(value)))),
        }
    }
}
