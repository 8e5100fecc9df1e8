//! Method calls whose targets the receiver picks.

use purity_ir::{Arguments, Field, Name, Var};

use super::calls::Given;
use super::{Lowerer, Values};
use crate::link::{Type, Value};
use crate::runtime::{Arity, COMPUTED_NAME, Selector};
use crate::tree::{Key, Node, NodeId};

impl Lowerer<'_> {
    /// The object and key in `list.push.apply(list, ...)`, which is a plain method call.
    pub(super) fn own_method(&self, method: NodeId, this: NodeId) -> Option<(NodeId, Key)> {
        let Node::Member(object, key) = self.tree[method] else { return None };
        // Compilers write `(_a = this.list).push.apply(_a, ...)`.
        let name = if let Node::Assign { target, .. } = self.tree[object] { target } else { object };
        let is_same = self.is_name(name)
            && self.is_name(this)
            && self.tree.spelling(name).is_some_and(|it| Some(it) == self.tree.spelling(this));
        (is_same && self.value(method) == Value::Unknown).then_some((object, key))
    }

    /// `list.push.bind(list)`, where the list has no type, is what it holds or a built-in method of that name.
    pub(super) fn bound_builtin(&mut self, node: NodeId, method: NodeId, this: NodeId) -> Values {
        let (object, Key::Named(name)) = self.own_method(method, this)? else { return None };
        let model = *self.linker.builtins.untyped_methods(name, Arity::NONE).first()?;
        if self.type_of(object) != Type::Unknown {
            return None;
        }
        let functions = [self.var(method), self.builder.constant(format!("&{model}").into())];
        let fields = vec![(Field::Capture(0), self.builder.join(functions)), (Field::Capture(1), self.var(this))];
        Some(self.at(node).new_frozen(Name::new("Bound"), fields))
    }

    pub(super) fn call_method(&mut self, node: NodeId, object: NodeId, key: Key, given: Given<'_>) -> Var {
        let mut receiver = self.var(object);
        if let Some(likely) = self.default_class(object) {
            let typed = self.cast(receiver, &likely);
            receiver = self.builder.join([receiver, typed]);
        }
        let (ty, field) = (self.type_of(object), self.field(key));
        let field = match (field, given) {
            (Field::Named(name), Given::Listed(listed)) => Field::Named(self.method_variant(&ty, name, listed)),
            _ => field,
        };
        let arguments = self.arguments(given);
        self.at(node);
        let is_by_name = matches!((key, field), (Key::Computed(key), Field::Any) if self.is_method_name(key));
        if !is_by_name {
            return self.send_method(receiver, &ty, field, arguments);
        }
        // A key's spelling is only a hint, so it adds targets and rules none out.
        let results =
            [Field::named(COMPUTED_NAME), field].map(|field| self.send_method(receiver, &ty, field, arguments.clone()));
        self.builder.join(results)
    }

    /// With `target = new Vector()`, what callers pass is likely a `Vector` too, but may be anything.
    fn default_class(&self, node: NodeId) -> Option<Type> {
        let Node::Or(given, default) = self.tree[self.tree.origin(node)] else { return None };
        let is_default = matches!((&self.tree[given], &self.tree[default]), (Node::Param(_), Node::New { .. }));
        (is_default && self.type_of(node) == Type::Unknown).then(|| self.type_of(default))
    }

    pub(super) fn send_method(&mut self, receiver: Var, ty: &Type, field: Field, mut arguments: Arguments) -> Var {
        let name = match field {
            Field::Named(name) => name,
            Field::Any => Name::new("*"),
            _ => {
                let function = self.builder.load(receiver, field);
                arguments.fixed.insert(0, receiver);
                return self.builder.send(Selector::Call.name(), function, arguments);
            }
        };
        let arity = Arity::of(&arguments);
        let mut receiver = self.cast(receiver, &self.having(ty, name, arity));
        // A number is no value, and yet it has methods.
        let may_be_number = ty.options().iter().any(|ty| matches!(ty, Type::Number | Type::Unknown | Type::Text));
        if may_be_number && name.starts_with("to") && self.linker.builtins.method("Number", name, arity).is_some() {
            let number = self.builder.constant(Name::new("Number"));
            receiver = self.builder.join([receiver, number]);
        }
        self.builder.send(Selector::Method(name, arity).name(), receiver, arguments)
    }
}
