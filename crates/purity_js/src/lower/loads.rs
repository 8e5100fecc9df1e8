//! Reading properties and elements.

use purity_ir::{Field, Name, Var};

use super::conversions::{Hint, is_object};
use super::repeats::Repeatable;
use super::{Lowerer, Values};
use crate::link::{Type, Value};
use crate::runtime::{A_PROTOTYPE, Symbol, accessor_field, emit};
use crate::tree::{Key, Node, NodeId};

impl Lowerer<'_> {
    pub(super) fn elements(&mut self, iterable: NodeId) -> Values {
        let values = self.lower(iterable)?;
        let values = self.with_type(values, iterable);
        Some(self.load_at(iterable, values, Field::Element))
    }

    pub(super) fn field(&mut self, key: Key) -> Field {
        match key {
            Key::Named(name) => named_field(name),
            Key::Index(_) => Field::Element,
            Key::Getter(name) => accessor_field("get", name),
            Key::Setter(name) => accessor_field("set", name),
            Key::Base => Field::Prototype,
            Key::Computed(key) => {
                if let Some(values) = self.lower(key) {
                    self.convert_if_object(key, values, Hint::Text);
                }
                match self.value(key) {
                    Value::Number => Field::Element,
                    Value::Text(Some(name)) => named_field(name),
                    _ => Field::Any,
                }
            }
        }
    }

    pub(super) fn member(&mut self, node: NodeId, object: NodeId, key: Key) -> Values {
        let linker = self.linker;
        if self.is_name(object) {
            match (self.value(node), self.value(object), key) {
                (value @ (Value::Builtin(_) | Value::Missing(_)), _, Key::Named(_)) => {
                    return Some(emit::constant(linker, self.at(node), value));
                }
                (_, Value::Module { module, is_namespace }, Key::Named(name)) => {
                    self.at(node);
                    return Some(self.once(Repeatable::Export(module, is_namespace, name)));
                }
                _ => {}
            }
        }
        if let Some((_, stored)) = self.originals.forwarded.filter(|it| it.0 == node) {
            return Some(stored);
        }
        if let Some(argument) = self.argument_at(object, key) {
            return Some(argument);
        }
        let values = self.accessed(object);
        let (ty, field) = (self.type_of(object), self.field(key));
        let values = values?;
        if let Some(stored) = self.recent(object, key, field) {
            return Some(stored);
        }
        match (key, &ty) {
            (Key::Named(name), _) if matches!(&*name, "length" | "byteLength") && !is_object(&self.type_of(node)) => {
                self.load_at(node, values, Field::Element);
                if !ty.is("Array") && ty != Type::Text {
                    let values = self.for_access(values, &ty, field);
                    self.load(values, field);
                }
                None
            }
            _ => self.property(node, values, &ty, field),
        }
    }

    /// The element that `pair[0]` picks. Telling numbers apart would only cost time.
    pub(super) fn position(&self, member: NodeId) -> Option<Field> {
        let Node::Member(_, Key::Index(index)) = self.tree[member] else { return None };
        (index < u16::MAX && !matches!(self.type_of(member), Type::Number | Type::Text))
            .then(|| Field::position(index.into()))
    }

    /// Loads what the [`Node::Member`] at `node` names, from the values of its object.
    fn property(&mut self, node: NodeId, values: Var, ty: &Type, field: Field) -> Values {
        let (linker, &Node::Member(object, key)) = (self.linker, &self.tree[node]) else { return None };
        let values = self.for_access(values, ty, field);
        let loaded = self.load_at(node, values, self.position(node).unwrap_or(field));
        if self.type_of(node) == Type::Number && (ty.is("TypedArray") || self.is_annotated(node)) {
            return None;
        }
        if field == Field::named("stack") && !self.is_copying_trace {
            self.load(loaded, Field::hidden("trace"));
        }
        let method = match key {
            Key::Base => {
                let linked =
                    [self.builder.constant(Name::new(A_PROTOTYPE)), self.load(values, Field::hidden("prototype"))];
                let linked = self.builder.join(linked);
                Some(self.prototype_of(node, values, linked))
            }
            Key::Named(name) if *ty == Type::Unknown && linker.builtins.is_effectful_method(name) => {
                Some(self.once(Repeatable::Constant(linker.name(Symbol::BuiltinMethods(name)))))
            }
            _ => self.method_value(values, ty, key),
        };
        let cached = self.linker.is_cache(self.module.at(node)).then_some(self.text);
        let got = self.added_accessor(object, values, field, None);
        let loaded = self.join(Some(loaded), got);
        self.join(loaded, method.or(cached))
    }
}

/// A key that is a number or a boolean picks an element, so a name that one can spell must overlap those.
pub(super) fn named_field(name: Name) -> Field {
    match &*name {
        "true" | "false" | "NaN" | "Infinity" => Field::Any,
        _ if name.starts_with(|c: char| c.is_ascii_digit() || c == '-') && name.parse::<f64>().is_ok() => {
            Field::Element
        }
        _ => Field::Named(name),
    }
}
