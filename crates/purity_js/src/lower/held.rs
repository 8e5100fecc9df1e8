//! Functions that a property may hold or run, where the engine could not tell from the object.

use std::collections::BTreeSet;

use purity_ir::{Field, Name, Var};

use super::repeats::Repeatable;
use super::{Lowerer, Values};
use crate::link::{Type, Value};
use crate::runtime::{Selector, Symbol, accessor_field, emit};
use crate::tree::{Key, Node, NodeId};

impl Lowerer<'_> {
    /// Runs a getter, or with `stored` a setter, that the object's type does not tell of. One with a computed name is
    /// looked for only on a module's objects: on any other, it is run once, where it is defined.
    pub(super) fn added_accessor(&mut self, node: NodeId, object: Var, field: Field, stored: Values) -> Values {
        let (own, all) = (&self.tree.added_accessors, &self.linker.index.added_accessors);
        if own.is_empty() && all.is_empty() {
            return None;
        }
        let (is_shared, any) = (self.tree.is_shared_name(node), Name::new("*"));
        let mut names: BTreeSet<_> = match field {
            Field::Named(name) => [name, any].into_iter().filter(|it| own.contains(it) || all.contains(it)).collect(),
            Field::Any => own | all,
            _ => return None,
        };
        names.retain(|&name| is_shared || name != any);
        let kind = if stored.is_some() { "set" } else { "get" };
        names.into_iter().fold(None, |results, name| {
            let accessor = self.load(object, accessor_field(kind, name));
            let result = self.run_accessor(accessor, object, stored);
            self.join(results, Some(result))
        })
    }

    /// The cast keeps an argument's accessors, which are taken to be harmless, from making a condition.
    pub(super) fn run_accessor(&mut self, accessor: Var, object: Var, stored: Values) -> Var {
        let accessor = self.once(Repeatable::Cast(accessor, Name::new("Function")));
        self.builder.send(Selector::Call.name(), accessor, std::iter::once(object).chain(stored))
    }

    /// The methods that a load may give, where the engine could not tell from the object.
    pub(super) fn method_value(&mut self, object: Var, ty: &Type, key: Key) -> Values {
        let (Type::Shape(shape), Key::Named(name)) = (ty, key) else { return None };
        let (linker, lineage) = (self.linker, self.linker.lineage(*shape));
        let (owner, member) = lineage.members(name).next()?;
        let function = |&value: &NodeId| match linker.value(owner.module, value) {
            Value::Function(function) => Some(function),
            _ => None,
        };
        if let Some(arrow) = member.own_values.iter().find_map(function) {
            return emit::bound_arrow(linker, &mut self.builder, arrow, object);
        }
        let is_replaced = member.only_value().is_none() || linker.index.assigned.contains(&name);
        let method = member.values.iter().find_map(function).filter(|method| is_replaced && method.is_top_level())?;
        // A constructor that assigns a method has most likely bound it.
        let method = self.builder.constant(linker.name(Symbol::Method(method)));
        let bound =
            self.builder.new_frozen(Name::new("Bound"), vec![(Field::Capture(0), method), (Field::Capture(1), object)]);
        Some(if member.own_values.is_empty() { method } else { bound })
    }

    /// `const handler = this[name]`, where `handler` is then called, may be any method.
    pub(super) fn any_method(&mut self, value: NodeId) -> Values {
        let Node::Member(object, Key::Computed(key)) = self.tree[value] else { return None };
        if self.value(key) == Value::Number || !self.is_name(object) && !matches!(self.type_of(object), Type::Shape(_))
        {
            return None;
        }
        match self.type_of(object) {
            Type::Shape(shape) => Some(self.builder.constant(self.linker.name(Symbol::AnyMethod(shape)))),
            Type::Unknown => {
                let object = self.lower(object)?;
                Some(self.load(object, Field::hidden("methods")))
            }
            _ => None,
        }
    }
}
