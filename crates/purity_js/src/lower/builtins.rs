//! Calls of built-in functions.

use purity_ir::{Arguments, Field, Name, Var};

use super::Lowerer;
use super::arguments::Given;
use super::conversions::Hint;
use crate::link::Type;
use crate::runtime::{Arity, Selector, emit};
use crate::tree::{Node, NodeId};

impl Lowerer<'_> {
    pub(super) fn call_builtin(&mut self, node: NodeId, path: Name, this: Option<NodeId>, given: Given<'_>) -> Var {
        let (linker, builtins) = (self.linker, &self.linker.builtins);
        emit::mention(linker, self.at(node), path);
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
        let path = if let Given::Listed(listed) = given { self.variant(path, listed) } else { path };
        let mut arguments = self.builtin_arguments(path, given);
        if let (Some(hint), Given::Listed(listed)) = (conversion(&path), given) {
            self.at(node);
            listed
                .iter()
                .zip(&arguments.fixed)
                .for_each(|(&given, &values)| self.convert_if_object(given, values, hint));
        }
        if let ("JSON.stringify" | "Object.entries" | "Object.values", Given::Listed(&[whole, ..])) = (&*path, given)
            && let Some(&values) = arguments.fixed.first()
        {
            self.at(node);
            self.loose_accessor(whole, values, Field::Any, None);
        }
        let (arity, first) = (Arity::of(&arguments), arguments.fixed.first().copied());
        arguments.fixed.insert(0, receiver);
        let parent = this.and_then(|_| builtins.constructor(&path, arity)).filter(|model| model.starts_with("new:"));
        let Some(model) = parent.or_else(|| builtins.function(&path, Some(arity))) else {
            return emit::call_missing(linker, self.at(node), path, &arguments);
        };
        let result = match builtins.text(model) {
            Some("pure") => self.nothing,
            Some("string") => self.text,
            _ => self.at(node).call(model, arguments),
        };
        if parent.is_some() && &*path != "Object" {
            self.fill_like(receiver, result, &path, arity != Arity::NONE);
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
            && (variant.ends_with("@view") || &*variant == "DataView")
            && let Some((view, _)) = self.tree.named_member(*first).filter(|(_, name)| &**name == "buffer")
            && self.is_name(view)
        {
            let view = self.var(view);
            arguments.fixed[0] = self.builder.join([arguments.fixed[0], view]);
        }
        if let Given::Listed(listed) = given {
            self.use_by_types(variant, listed, &arguments);
        }
        arguments
    }

    /// A model cannot see the types that its arguments are declared with. So where it iterates, converts or serialises
    /// one whose type may act on that, the call does so too.
    fn use_by_types(&mut self, path: Name, listed: &[NodeId], arguments: &Arguments) {
        let (builtins, arity) = (&self.linker.builtins, Arity::of(arguments));
        for (position, (&node, &values)) in (1..).zip(listed.iter().zip(&arguments.fixed)) {
            let ty = self.type_of(node);
            if !ty.options().iter().any(|it| {
                matches!(it, Type::Shape(_)) || ["Iterator", "Request", "Stream"].iter().any(|name| it.is(name))
            }) {
                continue;
            }
            let models = builtins.function(&path, Some(arity)).or_else(|| builtins.constructor(&path, arity));
            for field in models.map(|model| builtins.loads_from(model, position)).unwrap_or_default() {
                let values = self.cast(values, &ty);
                self.load_at(node, values, field);
            }
        }
    }
}

/// What a built-in function turns all its arguments into.
fn conversion(path: &str) -> Option<Hint> {
    (path == "String").then_some(Hint::Text).or((path == "Number" || path.starts_with("Math.")).then_some(Hint::Number))
}
