//! Reading properties and elements.

use purity_ir::{Field, Name, Var};

use super::conversions::{Hint, is_object};
use super::thrift::Repeatable;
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
            (Key::Index(index @ (0 | 1)), _)
                if ty.is("Entry") && self.is_map_entry(object) || self.is_new_pair(object) =>
            {
                Some(self.load_at(node, values, Field::hidden(if index == 0 { "key" } else { "value" })))
            }
            _ => self.property(node, values, &ty, field),
        }
    }

    /// Loads what the [`Node::Member`] at `node` names, from the values of its object.
    fn property(&mut self, node: NodeId, values: Var, ty: &Type, field: Field) -> Values {
        let (linker, &Node::Member(object, key)) = (self.linker, &self.tree[node]) else { return None };
        let values = self.for_access(values, ty, field);
        let loaded = self.load_at(node, values, field);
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
                Some(self.once(Repeatable::Constant(linker.name(Symbol::Loose(name)))))
            }
            _ => self.method_value(values, ty, key),
        };
        let cached = self.linker.is_cache(self.module.at(node)).then_some(self.text);
        let got = self.loose_accessor(object, values, field, None);
        let loaded = self.join(Some(loaded), got);
        self.join(loaded, method.or(cached))
    }

    fn is_map_entry(&self, pair: NodeId) -> bool {
        let Node::Elements(iterable) = self.tree[self.tree.origin(pair)] else { return false };
        let map = match self.tree[iterable] {
            Node::Call { callee, .. } => {
                self.tree.named_member(callee).filter(|it| &*it.1 == "entries").map_or(iterable, |it| it.0)
            }
            _ => iterable,
        };
        self.type_of(map).is("Map")
    }

    /// Whether it is the pair that a function has just returned, and is being taken apart.
    fn is_new_pair(&self, pair: NodeId) -> bool {
        let Node::Var(whole) = self.tree[pair] else { return false };
        let Some(value) = self.tree.only_value(whole).filter(|_| self.tree[whole].name.is_none()) else { return false };
        let (call, is_awaited) = if let Node::Await(call) = self.tree[value] { (call, true) } else { (value, false) };
        matches!(self.tree[call], Node::Call { callee, .. } if self.gives_pairs(callee, is_awaited))
    }

    pub(super) fn gives_pairs(&self, function: NodeId, is_awaited: bool) -> bool {
        matches!(self.value(function), Value::Function(function)
            if function.module.tree().returns_pairs(function.id) && (is_awaited || !function.get().is_async))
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
