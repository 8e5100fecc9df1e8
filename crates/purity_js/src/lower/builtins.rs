//! Calls of built-in functions.

use std::ops::Range;

use purity_ir::{Arguments, Class, Field, Mode, Name, Var};

use super::Lowerer;
use super::arguments::Given;
use super::conversions::{Hint, is_object};
use crate::link::{In, Type, Value};
use crate::runtime::{Arity, Selector, emit};
use crate::tree::{FunctionId, Node, NodeId, ShapeId, ShapeKind};

impl Lowerer<'_> {
    pub(super) fn call_builtin(&mut self, node: NodeId, path: Name, this: Option<NodeId>, given: Given<'_>) -> Var {
        let (linker, builtins) = (self.linker, &self.linker.builtins);
        emit::mention(linker, self.at(node), path);
        if let Given::Listed(listed) = given
            && let Some(result) = self.call_library(node, path, listed)
        {
            return result;
        }
        if let (true, Given::Listed(&[promises])) = (path.starts_with("Promise."), given) {
            let ty = self.type_of(promises);
            self.start_if_lazy(promises, &if ty.is("Array") { ty.element() } else { ty });
        }
        if let ("Object.assign", Given::Listed([target, sources @ ..])) = (&*path, given)
            && std::iter::once(target).chain(sources).all(|&it| !matches!(self.tree[it], Node::Spread(_)))
        {
            return self.object_assign(node, *target, sources);
        }
        if let ("Object.create", Given::Listed(&[prototype])) = (&*path, given)
            && let Some(ty) = self.type_with_setters(prototype)
        {
            let prototype = self.var(prototype);
            let fields = vec![(Field::Base, prototype), (Field::hidden("prototype"), prototype)];
            return self.builder.new_object(ty, fields);
        }
        let receiver = this.map_or(self.nothing, |this| self.var(this));
        if let Some(this) = this.filter(|_| path.starts_with("String.prototype.")) {
            self.at(node);
            self.convert(this, receiver, Hint::Text);
        }
        let path = if let Given::Listed(listed) = given { self.variant(node, path, listed) } else { path };
        let mut arguments = self.builtin_arguments(path, given);
        let converted = conversion(&path);
        if let (Some((hint, positions)), Given::Listed(listed)) = (converted.clone(), given) {
            self.at(node);
            for (&given, &values) in listed.iter().zip(&arguments.fixed).take(positions.end).skip(positions.start) {
                self.convert_if_object(given, values, hint);
            }
        }
        if let ("JSON.stringify" | "Object.entries" | "Object.values", Given::Listed(&[whole, ..])) = (&*path, given)
            && let Some(&values) = arguments.fixed.first()
        {
            self.at(node);
            self.added_accessor(whole, values, Field::Any, None);
        }
        let (arity, first) = (Arity::of(&arguments), arguments.fixed.first().copied());
        arguments.fixed.insert(0, receiver);
        let parent = this.and_then(|_| builtins.constructor(&path, arity)).filter(|model| model.starts_with("new:"));
        let Some(model) = parent.or_else(|| builtins.function(&path, Some(arity))) else {
            return emit::call_missing(linker, self.at(node), path, &arguments);
        };
        let result = match builtins.text(model) {
            Some("pure") => self.nothing,
            Some("number" | "numbers") if converted.is_some() && !arity.spread => self.nothing,
            Some("string") => self.text,
            _ => self.at(node).call(model, arguments),
        };
        if parent.is_some() && &*path != "Object" {
            self.fill_like(receiver, result, &path, arity != Arity::NONE);
        }
        if let ("structuredClone", Given::Listed(&[original, ..])) = (&*path, given) {
            return self.with_dates(result, &self.type_of(original));
        }
        first
            .filter(|_| path.ends_with(".getPrototypeOf"))
            .map_or(result, |object| self.prototype_of(node, object, result))
    }

    /// `super(...)` fills the object in the way that the built-in parent has filled its own.
    fn fill_like(&mut self, this: Var, made: Var, parent: &str, has_arguments: bool) {
        let [elements, keys, values] = [Field::Element, Field::hidden("key"), Field::hidden("value")].map(|field| {
            let contents = self.load(made, field);
            self.builder.store(this, field, contents);
            contents
        });
        let (adder, fixed) = match parent {
            "Map" | "WeakMap" if has_arguments => ("set", vec![keys, values]),
            "Set" | "WeakSet" if has_arguments => ("add", vec![elements]),
            "Error" | "AggregateError" => {
                for field in ["stack", "cause", "errors"].map(Field::named) {
                    let contents = self.load(made, field);
                    self.builder.store(this, field, contents);
                }
                return;
            }
            _ => return,
        };
        let arguments = Arguments::from(fixed);
        self.builder.send(Selector::Method(Name::new(adder), Arity::of(&arguments)).name(), this, arguments);
    }

    /// An object of a class does not link to its prototype, which is only worth finding for code that changes it.
    pub(super) fn prototype_of(&mut self, node: NodeId, object: Var, linked: Var) -> Var {
        if !self.tree.is_written_through(node) {
            return linked;
        }
        let class = self.load(object, Field::named("constructor"));
        let prototype = self.load(class, Field::named("prototype"));
        self.builder.join([linked, prototype])
    }

    pub(super) fn builtin_arguments(&mut self, variant: Name, given: Given<'_>) -> Arguments {
        let mut arguments = self.arguments(given);
        // A view of `bytes.buffer` is a view of `bytes`.
        if let Given::Listed([first, ..]) = given
            && matches!(&*variant, "Buffer" | "Buffer.from" | "DataView" | "TypedArray")
            && let Some((view, _)) = self.tree.named_member(*first).filter(|(_, name)| &**name == "buffer")
            && self.is_name(view)
        {
            let view = self.var(view);
            arguments.fixed[0] = self.builder.join([arguments.fixed[0], view]);
        }
        if let (Given::Listed(&[parts, ..]), Some(&values)) = (given, arguments.fixed.first())
            && matches!(&*variant, "Blob" | "File" | "File@dated")
            && is_object(&self.type_of(parts).element())
        {
            self.convert(parts, values, Hint::Text);
        }
        if let Given::Listed(listed) = given {
            let (builtins, arity) = (&self.linker.builtins, Arity::of(&arguments));
            let model = || builtins.function(&variant, Some(arity)).or_else(|| builtins.constructor(&variant, arity));
            self.use_by_types(model, listed, &arguments);
            if matches!(&*variant, "node:util.inspect" | "node:util.format" | "node:util.formatWithOptions") {
                listed.iter().zip(&arguments.fixed).for_each(|(&node, &values)| self.show(node, values));
            }
        }
        arguments
    }

    /// An argument, or a part of a literal. Whatever gets a stream, a date or an element may use it as one without saying so.
    pub(super) fn passed(&mut self, node: NodeId) -> Var {
        let values = self.var(node);
        if values == self.nothing || values == self.text {
            return values;
        }
        let ty = self.type_of(node);
        let is_passed = |ty: &Type| matches!(*ty, Type::Builtin(name, _) if self.linker.builtins.is_passed(name));
        let is_built_in = |ty: &Type| matches!(ty, Type::Builtin(..) | Type::Number | Type::Text);
        if ty.options().iter().all(is_built_in) && ty.options().iter().any(is_passed) {
            return self.cast(values, &ty);
        }
        values
    }

    /// A model cannot see the types that its arguments are declared with. So where it iterates, converts or serialises
    /// one whose type may act on that, the call does so too.
    pub(super) fn use_by_types(&mut self, model: impl Fn() -> Option<Name>, listed: &[NodeId], arguments: &Arguments) {
        let builtins = &self.linker.builtins;
        for (position, (&node, &values)) in (1..).zip(listed.iter().zip(&arguments.fixed)) {
            let ty = self.type_of(node);
            let may_act = |ty: &Type| match *ty {
                Type::Builtin(name, _) => builtins.is_passed(name),
                _ => matches!(ty, Type::Shape(_)),
            };
            if !ty.options().iter().any(may_act) {
                continue;
            }
            for field in model().map(|model| builtins.loads_from(model, position)).unwrap_or_default() {
                let values = self.cast(values, &ty);
                self.load_at(node, values, field);
            }
        }
    }

    /// A class shows itself with the method `[inspect.custom]`, which is among those whose names are computed.
    fn show(&mut self, node: NodeId, values: Var) {
        let (linker, ty) = (self.linker, self.type_of(node));
        let shown = [ty.element(), ty];
        let classes = shown.iter().flat_map(Type::options).filter_map(|ty| match *ty {
            Type::Shape(shape) => Some(linker.family(shape)),
            _ => None,
        });
        for class in classes.flat_map(|family| family.iter().copied().collect::<Vec<_>>()) {
            for method in computed_methods(class) {
                let objects = self.load_at(node, values, Field::Deep);
                emit::call(linker, &mut self.builder, method, objects, objects, Arguments::default());
            }
        }
    }

    /// Asking whether the global object has something that only some hosts offer.
    pub(super) fn note_host_test(&mut self, operand: NodeId) {
        if let Some((object, _)) = self.tree.named_member(operand)
            && self.value(object).is_builtin("globalThis")
            && let Value::Builtin(path) = self.value(operand)
            && !self.linker.builtins.is_standard(path)
        {
            self.at(operand).effect(Class::System, Mode::Observes, Some(format!("a test for {path}").into()));
        }
    }
}

fn computed_methods(class: In<ShapeId>) -> impl Iterator<Item = In<FunctionId>> {
    let (tree, shape) = (class.module.tree(), class.get());
    let is_named = move |id| {
        let mut members = shape.sorted_members().into_iter().map(|(_, member)| member);
        members.any(|it| {
            [it.getter, it.setter].contains(&Some(id)) || it.values.iter().any(|&it| tree[id].node == Some(it))
        })
    };
    let is_method = move |id: FunctionId| {
        tree[id].home == Some(class.id) && tree[id].parent == Some(shape.owner) && shape.kind != ShapeKind::Instance(id)
    };
    tree.function_ids()
        .filter(move |&id| shape.is_open && is_method(id) && !is_named(id))
        .map(move |id| class.module.at(id))
}

/// What a built-in function turns its arguments into, and which of them, where it does as an operator does.
fn conversion(path: &str) -> Option<(Hint, Range<usize>)> {
    match path.split_once('.').unwrap_or((path, "")) {
        ("String", "") | ("Object", "prototype.hasOwnProperty" | "prototype.propertyIsEnumerable") => {
            Some((Hint::Text, 0..1))
        }
        ("Number", "") | ("Math", _) => Some((Hint::Number, 0..usize::MAX)),
        ("Object", "defineProperty" | "getOwnPropertyDescriptor" | "hasOwn")
        | ("Reflect", "defineProperty" | "deleteProperty" | "get" | "getOwnPropertyDescriptor" | "has" | "set") => {
            Some((Hint::Text, 1..2))
        }
        _ => None,
    }
}
