//! Making objects, and reading and writing their properties.

use purity_ir::{Field, Name, Var};

use super::conversions::{Hint, is_object};
use super::flow::Stored;
use super::thrift::Repeatable;
use super::{Lowerer, Values};
use crate::link::{In, Type, Value, is_shared_name};
use crate::runtime::{A_PROTOTYPE, Selector, Symbol, accessor_field, emit};
use crate::tree::{Assignment, BindingId, Key, Member, Node, NodeId, Property, ShapeId, Storage};

impl Lowerer<'_> {
    pub(super) fn array(&mut self, elements: &[NodeId]) -> Var {
        let mut values: Vec<_> = elements.iter().filter_map(|&element| self.lower(element)).collect();
        values.sort_unstable();
        values.dedup();
        self.builder.new_object(Name::new("Array"), values.into_iter().map(|value| (Field::Element, value)).collect())
    }

    /// A list whose first two items can also be had apart, as those of a map's entry can.
    pub(super) fn pair(&mut self, items: &[NodeId]) -> Var {
        let values: Vec<_> = items.iter().map(|&item| self.lower(item)).collect();
        let apart = [Field::hidden("key"), Field::hidden("value")].into_iter().zip(&values);
        let fields = values.iter().map(|value| (Field::Element, value)).chain(apart);
        self.builder
            .new_object(Name::new("Array"), fields.filter_map(|(field, &value)| Some((field, value?))).collect())
    }

    pub(super) fn elements(&mut self, iterable: NodeId) -> Values {
        let values = self.lower(iterable)?;
        let values = self.with_type(values, iterable);
        Some(self.load_at(iterable, values, Field::Element))
    }

    pub(super) fn object(&mut self, node: NodeId, shape: ShapeId, properties: impl Iterator<Item = Property>) -> Var {
        let (mut fields, mut inherited): (Vec<(Field, Var)>, _) = (Vec::new(), None);
        for property in properties {
            match property {
                Property::Keyed(Key::Base, value) => {
                    inherited = self.type_with_setters(value);
                    fields.push((Field::Base, self.var(value)));
                }
                Property::Keyed(key, value) => fields.push((self.field(key), self.var(value))),
                Property::Spread(source) => {
                    let Some(source) = self.lower(source) else { continue };
                    self.load_at(node, source, Field::Any);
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
            member.getter.or(member.setter).is_some()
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

    /// Tells the engine the type that the source gives a value.
    pub(super) fn with_type(&mut self, values: Var, node: NodeId) -> Var {
        let ty = self.type_of(node);
        self.cast(values, &ty)
    }

    pub(super) fn cast(&mut self, values: Var, ty: &Type) -> Var {
        let name = |ty: &Type| match ty {
            Type::Text => Some(Name::new("String")),
            Type::Number => Some(Name::new("Number")),
            _ if ty.is("Entry") => Some(Name::new("Array")),
            Type::Builtin(name, _) => (!ty.is("Record") && !ty.is("Iterable")).then_some(*name),
            Type::Shape(shape) => Some(self.linker.name(Symbol::Shape(*shape))),
            _ => None,
        };
        let Some(mut names) = ty.options().iter().map(name).collect::<Option<Vec<_>>>() else { return values };
        names.dedup();
        let casts: Vec<_> = names.into_iter().map(|name| self.once(Repeatable::Cast(values, name))).collect();
        if let [only] = casts[..] { only } else { self.builder.join(casts) }
    }

    /// Casts only where the type could change what an access does.
    fn for_access(&mut self, values: Var, ty: &Type, field: Field) -> Var {
        let matters = |ty: &Type| match (ty, field) {
            (Type::Shape(shape), Field::Named(name)) => {
                let lineage = self.linker.lineage(*shape);
                let is_code = |(owner, member): (In<ShapeId>, &Member)| {
                    let is_data = |&value| matches!(owner.module.tree()[value], Node::Number | Node::Text(_));
                    !member.values.iter().all(is_data) || member.getter.or(member.setter).is_some()
                };
                &*name == "constructor" || lineage.members(name).any(is_code)
            }
            (Type::Builtin(..), Field::Named(_)) => true,
            _ => false,
        };
        if ty.options().iter().any(matters) { self.cast(values, ty) } else { values }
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
            _ => {
                let values = self.for_access(values, &ty, field);
                let loaded = self.load_at(node, values, field);
                if self.type_of(node) == Type::Number && (ty.is("TypedArray") || self.is_annotated(node)) {
                    return None;
                }
                if field == Field::named("stack") && !self.is_copying_trace {
                    self.load(loaded, Field::hidden("trace"));
                }
                let method = match key {
                    Key::Base => Some(self.builder.constant(Name::new(A_PROTOTYPE))),
                    Key::Named(name) if ty == Type::Unknown && linker.builtins.is_effectful_method(name) => {
                        Some(self.once(Repeatable::Constant(linker.name(Symbol::Loose(name)))))
                    }
                    _ => self.method_value(values, &ty, key),
                };
                let cached = self.linker.is_cache(self.module.at(node)).then_some(self.text);
                let got = self.loose_accessor(object, values, field, None);
                let loaded = self.join(Some(loaded), got);
                self.join(loaded, method.or(cached))
            }
        }
    }

    /// Runs a getter, or with `stored` a setter, that the object's type does not tell of. One with a computed name is
    /// looked for only on a module's objects: on any other, it is run once, where it is defined.
    pub(super) fn loose_accessor(&mut self, node: NodeId, object: Var, field: Field, stored: Values) -> Values {
        let is_loose =
            |name| self.tree.loose_accessors.contains(&name) || self.linker.index.loose_accessors.contains(&name);
        let Field::Named(name) = field else { return None };
        if self.tree.loose_accessors.is_empty() && self.linker.index.loose_accessors.is_empty() {
            return None;
        }
        let any = is_shared_name(self.module, node).then(|| Name::new("*"));
        let names: Vec<_> = std::iter::once(name).chain(any).filter(|&name| is_loose(name)).collect();
        let kind = if stored.is_some() { "set" } else { "get" };
        names.into_iter().fold(None, |results, name| {
            let accessor = self.load(object, accessor_field(kind, name));
            let result = self.run_accessor(accessor, object, stored);
            self.join(results, Some(result))
        })
    }

    /// The cast keeps an argument's accessors, which are taken to be harmless, from making a condition.
    fn run_accessor(&mut self, accessor: Var, object: Var, stored: Values) -> Var {
        let accessor = self.once(Repeatable::Cast(accessor, Name::new("Function")));
        self.builder.send(Selector::Call.name(), accessor, std::iter::once(object).chain(stored))
    }

    /// Whether the type of a value is written down. One that is inferred says only what was put there first.
    fn is_annotated(&self, node: NodeId) -> bool {
        match self.tree[node] {
            Node::Var(binding) if self.tree[binding].declared.is_some() => true,
            Node::Var(binding) => {
                self.tree.only_value(binding).is_some_and(|value| value < node && self.is_annotated(value))
            }
            Node::Member(object, Key::Named(name)) => {
                let Type::Shape(shape) = self.type_of(object) else { return false };
                self.linker.lineage(shape).members(name).any(|(owner, member)| {
                    let is_documented = |&value: &NodeId| matches!(owner.module.tree()[value], Node::Typed(..));
                    member.declared.is_some() || member.own_values.iter().any(is_documented)
                })
            }
            Node::Member(list, _) => self.is_annotated(list),
            _ => false,
        }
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

    /// The methods that a load may give, where the engine could not tell from the object.
    fn method_value(&mut self, object: Var, ty: &Type, key: Key) -> Values {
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
        let Type::Shape(shape) = self.type_of(object) else { return None };
        (self.value(key) != Value::Number).then(|| self.builder.constant(self.linker.name(Symbol::AnyMethod(shape))))
    }

    /// `arguments[1]` is just a parameter.
    fn argument_at(&mut self, list: NodeId, key: Key) -> Values {
        let Key::Index(index @ 0..64) = key else { return None };
        let first = self.untouched_arguments(list)?;
        Some(self.argument(list, first, index))
    }

    /// The index of the first parameter in a list of arguments that nothing can change.
    pub(super) fn untouched_arguments(&self, list: NodeId) -> Option<u16> {
        let Node::Var(binding) = self.tree[list] else { return None };
        let Node::Rest(from) = self.tree[self.tree.only_value(binding)?] else { return None };
        let is_own = self.tree[binding].owner == Some(self.function);
        (is_own && !self.tree[binding].escapes).then_some(self.this_index + 1 + from)
    }

    /// The variable, if it holds an object that this function has made and has not yet passed on.
    fn unshared(&self, object: NodeId) -> Option<BindingId> {
        let Node::Var(binding) = self.tree[object] else { return None };
        let is_new = match self.tree[self.tree.only_value(binding)?] {
            Node::Object(..) | Node::Array(_) => true,
            Node::Call { callee, ref arguments, .. } => {
                self.tree.is_builtin(callee, "Object", "assign")
                    && matches!(arguments.first().map(|&first| &self.tree[first]), Some(Node::Object(..)))
            }
            _ => false,
        };
        let is_first = self.tree[binding].first_release.is_none_or(|release| object < release);
        (is_new && is_first && self.tree[binding].storage == Storage::Local).then_some(binding)
    }

    /// What a computed key is, if it is the same at each use.
    fn constant_key(&self, key: Key) -> Result<Option<BindingId>, ()> {
        match key {
            Key::Named(_) => Ok(None),
            Key::Computed(key) => match self.tree[key] {
                Node::Var(binding) if self.tree[binding].writes.len() == 1 => Ok(Some(binding)),
                _ => Err(()),
            },
            _ => Err(()),
        }
    }

    fn recent(&mut self, object: NodeId, key: Key, field: Field) -> Values {
        if self.flow.stored().is_empty() {
            return None;
        }
        let place = (self.unshared(object)?, field, self.constant_key(key).ok()?);
        self.flow.stored().iter().find(|it| (it.object, it.field, it.key) == place).map(|stored| stored.value)
    }

    pub(super) fn assign_member(&mut self, node: NodeId, target: NodeId, value: NodeId, how: Assignment) -> Values {
        let Node::Member(object, key) = self.tree[target] else { return None };
        if let Node::Function(function) = self.tree[value]
            && let Some(home) = self.tree[function].home
            && self.linker.sealed_method(self.module.at(home), key) == Some(self.module.at(function))
        {
            return None;
        }
        let values = self.accessed(object).unwrap_or(self.nothing);
        let (ty, field) = (self.type_of(object), self.field(key));
        let values = self.for_access(values, &ty, field);
        let old = (!matches!(how, Assignment::Plain | Assignment::Delete)).then(|| self.load_at(node, values, field));
        let was_copying = std::mem::replace(&mut self.is_copying_trace, field == Field::named("stack"));
        let new = self.assigned(target, old, value, how);
        self.is_copying_trace = was_copying;
        if self.linker.is_cache(self.module.at(target)) {
            return new;
        }
        let (stored, nothing) = (new.unwrap_or(self.nothing), self.nothing);
        self.at(node).store(values, field, stored);
        match key {
            Key::Getter(name) | Key::Setter(name) if &*name == "*" => _ = self.run_accessor(stored, values, None),
            _ if how == Assignment::Delete => {}
            _ => _ = self.loose_accessor(object, values, field, Some(stored)),
        }
        if field == Field::named("length") {
            self.builder.store(values, Field::Element, nothing);
        }
        if let Some(object) = self.unshared(object) {
            self.flow.stored().retain(|other| other.object != object || !other.field.overlaps(field));
            if let (Ok(key), Assignment::Plain) = (self.constant_key(key), how) {
                self.flow.stored().push(Stored { object, field, key, value: stored });
            }
        }
        new
    }
}

/// A name that a number or a boolean can spell is an element, since such a key is one.
pub(super) fn named_field(name: Name) -> Field {
    let is_number = name.starts_with(|c: char| c.is_ascii_digit() || c == '-') && name.parse::<f64>().is_ok();
    if is_number || matches!(&*name, "true" | "false" | "NaN" | "Infinity") {
        Field::Element
    } else {
        Field::Named(name)
    }
}
