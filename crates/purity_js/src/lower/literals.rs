//! Making arrays and objects.

use purity_ir::{Field, Name, Var};

use super::Lowerer;
use crate::link::{Type, Value};
use crate::runtime::Symbol;
use crate::tree::{Key, Node, NodeId, Property, ShapeId};

/// The arrays that are likely to hold things of different kinds.
const TUPLE_LENGTHS: std::ops::RangeInclusive<usize> = 2..=4;

impl Lowerer<'_> {
    pub(super) fn array(&mut self, elements: &[NodeId]) -> Var {
        let is_tuple = TUPLE_LENGTHS.contains(&elements.len())
            && elements.iter().all(|&it| !matches!(self.tree[it], Node::Spread(_)));
        let field = |index| if is_tuple { Field::position(index) } else { Field::Element };
        let mut fields: Vec<_> =
            elements.iter().enumerate().map(|(index, &it)| (field(index), self.passed(it))).collect();
        fields.retain(|&(_, value)| value != self.nothing);
        fields.sort_unstable();
        fields.dedup();
        self.builder.new_object(Name::new("Array"), fields)
    }

    pub(super) fn object(&mut self, node: NodeId, shape: ShapeId, properties: impl Iterator<Item = Property>) -> Var {
        let (mut fields, mut inherited): (Vec<(Field, Var)>, _) = (Vec::new(), None);
        for property in properties {
            match property {
                Property::Keyed(Key::Base, value) => {
                    inherited = self.type_with_setters(value);
                    let prototype = self.var(value);
                    fields.extend([(Field::Base, prototype), (Field::hidden("prototype"), prototype)]);
                }
                Property::Keyed(key, value) => fields.push((self.field(key), self.passed(value))),
                Property::Spread(spread) => {
                    let Some(source) = self.lower(spread) else { continue };
                    self.load_at(node, source, Field::Any);
                    fields.extend(self.added_accessor(spread, source, Field::Any, None).map(|got| (Field::Any, got)));
                    // It may replace what came before it.
                    for (field, value) in fields.iter_mut().filter(|(field, _)| matches!(field, Field::Named(_))) {
                        let replacement = self.load(source, *field);
                        *value = self.builder.join([*value, replacement]);
                    }
                    fields.push((Field::Base, source));
                }
            }
        }
        // An empty field matters only where it hides one of the base.
        if fields.iter().all(|(field, _)| *field != Field::Base) {
            fields.retain(|(_, value)| *value != self.nothing);
        }
        let has_hidden_calls = self.tree[shape].sorted_members().iter().any(|(name, member)| {
            member.is_accessor()
                || name.starts_with("@@")
                || matches!(&**name, "toString" | "valueOf" | "toJSON" | "then")
        });
        let ty =
            if has_hidden_calls { self.linker.name(Symbol::Shape(self.module.at(shape))) } else { Name::new("Object") };
        self.builder.new_object(inherited.filter(|_| !has_hidden_calls).unwrap_or(ty), fields)
    }

    /// The type for an heir of this prototype, if it has setters: a store does not look through an object's base.
    pub(super) fn type_with_setters(&self, prototype: NodeId) -> Option<Name> {
        let ((Value::Prototype(shape), _) | (_, Type::Shape(shape))) = (self.value(prototype), self.type_of(prototype))
        else {
            return None;
        };
        self.linker.lineage(shape).has_setters().then(|| self.linker.name(Symbol::Shape(shape)))
    }

    /// Keeps the properties apart, where a model could only mix them.
    pub(super) fn object_assign(&mut self, node: NodeId, target: NodeId, sources: &[NodeId]) -> Var {
        let tree = self.tree;
        let properties = |&source: &NodeId| match &tree[source] {
            Node::Object(_, properties) => properties.to_vec(),
            _ => vec![Property::Spread(source)],
        };
        if let Node::Object(shape, _) = tree[target]
            && self.type_with_setters(target).is_none()
        {
            return self.object(node, shape, std::iter::once(&target).chain(sources).flat_map(properties));
        }
        let object = self.var(target);
        for property in sources.iter().flat_map(properties) {
            let (field, value) = match property {
                Property::Keyed(key, value) => (self.field(key), self.var(value)),
                Property::Spread(source) => {
                    let source = self.var(source);
                    (Field::Any, self.load_at(node, source, Field::Any))
                }
            };
            self.at(node).store(object, field, value);
        }
        object
    }
}
