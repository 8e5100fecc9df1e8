//! Method calls whose targets the receiver picks.

use purity_ir::{Arguments, Field, Name, Var};

use super::Lowerer;
use super::arguments::Given;
use super::conversions::{Hint, is_object};
use super::loads::named_field;
use crate::link::{Type, Value};
use crate::runtime::{Arity, COMPUTED_NAME, Selector, emit};
use crate::tree::{Key, Node, NodeId};

/// The methods of arrays whose second argument is their callback's `this`.
const WITH_THIS: [&str; 8] = ["every", "filter", "find", "findIndex", "flatMap", "forEach", "map", "some"];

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

    pub(super) fn call_method(&mut self, node: NodeId, object: NodeId, key: Key, given: Given<'_>) -> Var {
        let mut receiver = self.var(object);
        if let Some(likely) = self.default_class(object) {
            let typed = self.cast(receiver, &likely);
            receiver = self.builder.join([receiver, typed]);
        }
        let ty = match (self.type_of(object), key, given) {
            // A database is not searched with a function.
            (Type::Foreign(foreign), Key::Named(name), Given::Listed(&[test]))
                if foreign.may_be_data && &*name == "find" && self.tree.function_at(test).is_some() =>
            {
                Type::builtin("Array", [])
            }
            (ty, ..) => ty,
        };
        let field = match (key, self.field(key)) {
            (Key::Named(name), Field::Any) => Field::Named(name),
            (Key::Index(index), _) if index < u16::MAX => Field::position(index.into()),
            (_, field) => field,
        };
        let field = match (field, given) {
            (Field::Named(name), Given::Listed(listed)) => Field::Named(self.method_variant(&ty, name, listed)),
            _ => field,
        };
        let mut arguments = self.arguments(given);
        self.at(node);
        if let (Field::Named(name), Given::Listed(listed)) = (field, given) {
            self.hidden_steps(receiver, &ty, &name, listed, &mut arguments);
            if matches!(ty, Type::Shape(_))
                && let Type::Code(method) = self.linker.member_type(self.module, &ty, name)
            {
                self.note_omitted_date(node, method, given);
            }
        }
        let (Key::Computed(key), Field::Any) = (key, field) else {
            let got = self
                .added_accessor(object, receiver, field, None)
                .map(|got| self.call_value(got, receiver, arguments.clone()));
            let result = self.send_method(receiver, &ty, field, arguments);
            return self.join(Some(result), got).unwrap_or(result);
        };
        let results: Vec<_> = self
            .computed_names(key, &ty)
            .into_iter()
            .map(|field| self.send_method(receiver, &ty, field, arguments.clone()))
            .collect();
        self.builder.join(results)
    }

    /// What a built-in method does that its model cannot know.
    fn hidden_steps(&mut self, receiver: Var, ty: &Type, name: &str, listed: &[NodeId], arguments: &mut Arguments) {
        let (builtins, arity) = (&self.linker.builtins, Arity::of(arguments));
        let model = || match ty {
            Type::Text => builtins.method("String", Name::new(name), arity),
            Type::Builtin(class, _) => builtins.method(class, Name::new(name), arity),
            _ => None,
        };
        self.use_by_types(model, listed, arguments);
        let takes_global = |callback| matches!(self.value(callback), Value::Function(it) if it.get().takes_global());
        match (name, listed) {
            ("join" | "toString", _) | ("sort" | "toSorted", []) if ty.is("Array") && is_object(&ty.element()) => {
                self.convert_as(ty, receiver, Hint::Text);
            }
            ("hasOwnProperty" | "propertyIsEnumerable", &[key]) if let Some(&values) = arguments.fixed.first() => {
                self.convert_if_object(key, values, Hint::Text);
            }
            // A formatter that is given `undefined` formats the present.
            ("format" | "formatToParts", &[only]) if self.may_be_undefined(only) => {
                let receiver = self.cast(receiver, ty);
                self.load(receiver, Field::hidden("present"));
            }
            (_, &[callback]) if WITH_THIS.contains(&name) && takes_global(callback) => {
                arguments.fixed.push(emit::global_object(self.linker, &mut self.builder));
            }
            _ => {}
        }
    }

    /// The methods that a computed key may name.
    fn computed_names(&self, key: NodeId, receiver: &Type) -> Vec<Field> {
        let sources = self.tree.sources(key);
        let literal =
            |&source: &NodeId| if let Value::Text(name) = self.value(source) { name.map(named_field) } else { None };
        if let Some(names) = sources.iter().map(literal).collect() {
            return names;
        }
        // A sum has the type of text, although it may be an index.
        let is_sum = |&source: &NodeId| matches!(self.value(source), Value::Text(None) | Value::Number);
        let has_no_functions = receiver.is("Array") && matches!(receiver.element(), Type::Number | Type::Text);
        let is_text = has_no_functions
            || sources.iter().any(|&source| self.is_written_as_text(source))
            || self.type_of(key) == Type::Text && !sources.iter().any(is_sum);
        is_text.then(|| Field::named(COMPUTED_NAME)).into_iter().chain([Field::Any]).collect()
    }

    /// With `target = new Vector()`, what callers pass is likely a `Vector` too, but may be anything.
    fn default_class(&self, node: NodeId) -> Option<Type> {
        let Node::Or(given, default) = self.tree[self.tree.origin(node)] else { return None };
        let is_default = matches!((&self.tree[given], &self.tree[default]), (Node::Param(_), Node::New { .. }));
        (is_default && self.type_of(node) == Type::Unknown).then(|| self.type_of(default))
    }

    fn call_value(&mut self, function: Var, this: Var, mut arguments: Arguments) -> Var {
        arguments.fixed.insert(0, this);
        self.builder.send(Selector::Call.name(), function, arguments)
    }

    pub(super) fn send_method(&mut self, receiver: Var, ty: &Type, field: Field, arguments: Arguments) -> Var {
        let name = match field {
            Field::Named(name) => name,
            Field::Any => Name::new("*"),
            _ => {
                let function = self.load(receiver, field);
                return self.call_value(function, receiver, arguments);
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
