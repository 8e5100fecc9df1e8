//! Built-ins that behave better when the source shows what their arguments are. Each such case has
//! a model of its own, whose name ends in `@` and a word.

use purity_ir::Name;

use super::Lowerer;
use crate::link::{Type, Value};
use crate::runtime::Arity;
use crate::tree::{Node, NodeId, Operator, regexp_type};

impl Lowerer<'_> {
    /// The path of the model for a call of a built-in function or class.
    pub(super) fn variant(&self, call: NodeId, path: Name, arguments: &[NodeId]) -> Name {
        let variant = match &*path {
            "RegExp" if let Some(variant) = self.regexp_variant(arguments) => variant,
            "Date" if matches!(*arguments, [text] if self.is_local_time(text)) => "local",
            "Date.parse" if matches!(*arguments, [text] if self.is_zoned_time(text)) => "zoned",
            "Array.from" if arguments.get(1).is_some_and(|&map| self.is_function(map)) => "mapped",

            "Array" if matches!(*arguments, [length] if self.is_count(length)) => "sized",
            "Buffer.allocUnsafe" | "Buffer.allocUnsafeSlow" if self.is_written(call) => "filled",
            "File" if self.option(arguments.get(2), "lastModified").is_some() => "dated",
            "Intl.DateTimeFormat" if self.names_zone(arguments) => "zone",
            "TypedArray" | "Buffer" | "Buffer.from" if !self.may_be_buffer(arguments) => "copy",
            "Object.create" if self.is_bare_prototype(arguments) => "prototype",
            "Object.create" if self.is_prototype_of_another(arguments) => "sibling",
            "process.binding" if arguments.iter().all(|&it| self.value(it) == Value::Text(Some("util".into()))) => {
                "util"
            }
            "lib:dayjs" | "lib:dayjs.utc" | "lib:moment" | "lib:moment.utc"
                if arguments.first().is_some_and(|&it| self.may_be_undefined(it)) =>
            {
                "now"
            }
            "lib:immer.produce" if arguments.first().is_some_and(|&it| self.is_function(it)) => "curried",
            "lib:lodash.omit" if arguments.iter().skip(1).any(|&it| self.is_path(it)) => "nested",
            _ if path.starts_with("lib:lodash.") && arguments.get(1).is_some_and(|&it| self.is_function(it)) => {
                "called"
            }
            _ if path.starts_with("Intl.") && self.is_locale(arguments.first()) => "locale",
            _ => return path,
        };
        let variant = format!("{path}@{variant}");
        if self.linker.builtins.is_callable(&variant) { variant.into() } else { path }
    }

    pub(super) fn method_variant(&mut self, receiver: &Type, name: Name, arguments: &[NodeId]) -> Name {
        let names_locale = match &*name {
            "localeCompare" => self.is_locale(arguments.get(1)),
            "toLocaleLowerCase" | "toLocaleUpperCase" => self.is_locale(arguments.first()),
            "toLocaleString" if *receiver == Type::Number => self.is_locale(arguments.first()),
            "toLocaleString" | "toLocaleDateString" | "toLocaleTimeString" => self.names_zone(arguments),
            _ => false,
        };
        if names_locale || name.starts_with("toLocale") && self.words_error(&name) {
            format!("{name}@locale").into()
        } else {
            name
        }
    }

    /// The members of a union that have a method. Code that calls it has ruled the others out.
    pub(super) fn having(&self, ty: &Type, name: Name, arity: Arity) -> Type {
        let has = |class: &str| self.linker.builtins.method(class, name, arity).is_some();
        let fits = |option: &&Type| match option {
            Type::Text => has("String"),
            Type::Number => has("Number"),
            Type::Builtin(class, _) => has(class) || option.is("Entry") || option.is("Record"),
            Type::Shape(_) => {
                !has("String") && !has("Array") || self.linker.member_type(self.module, option, name) != Type::Unknown
            }
            _ => true,
        };
        match Type::any_of(ty.options().iter().filter(fits).cloned()) {
            Type::Nullish => ty.clone(),
            fitting => fitting,
        }
    }

    /// `Object.create(Parent.prototype)`.
    fn is_bare_prototype(&self, arguments: &[NodeId]) -> bool {
        matches!(*arguments, [only] if self.tree.named_member(only).is_some_and(|(_, name)| &*name == "prototype"))
    }

    /// `Object.create(Object.getPrototypeOf(original))`.
    fn is_prototype_of_another(&self, arguments: &[NodeId]) -> bool {
        let &[only] = arguments else { return false };
        matches!(self.tree[only], Node::Call { callee, .. } if self.tree.is_builtin(callee, "Object", "getPrototypeOf"))
    }

    /// Whether it is declared to be a number, or is used as one and as nothing else.
    fn is_count(&self, node: NodeId) -> bool {
        self.type_of(node) == Type::Number
            || matches!(self.tree[node], Node::Var(binding) if self.tree[binding].is_only_counted())
    }

    fn is_literal(&self, argument: Option<&NodeId>) -> bool {
        argument.is_some_and(|&argument| matches!(self.value(argument), Value::Text(Some(_))))
    }

    /// Whether a key, or one in a list, is written as a path such as `a.b`.
    fn is_path(&self, key: NodeId) -> bool {
        let is_written = |&part: &NodeId| matches!(self.value(part), Value::Text(Some(it)) if it.contains(['.', '[']));
        match &self.tree[self.tree.origin(key)] {
            Node::Array(keys) => keys.iter().any(|key| is_written(key) || matches!(self.tree[*key], Node::Array(_))),
            Node::Operation(_, parts) => parts.iter().any(is_written),
            _ => is_written(&key),
        }
    }

    pub(super) fn is_function(&self, node: NodeId) -> bool {
        matches!(self.value(node), Value::Function(_) | Value::Builtin(_))
            || matches!(self.type_of(node), Type::Function(_)) && !self.may_be_undefined(node)
    }

    /// A placeholder such as `default` names no language, and so stands for the machine's.
    fn is_locale(&self, argument: Option<&NodeId>) -> bool {
        if let Some(Node::Array(choices)) = argument.map(|&argument| &self.tree[self.tree.origin(argument)]) {
            return choices.first().is_some_and(|first| self.is_literal(Some(first)) && self.is_locale(Some(first)));
        }
        let names_language = |tag: Name| {
            tag.split('-').next().is_some_and(|language| matches!(language.len(), 2 | 3) && language != "und")
        };
        argument
            .and_then(|&it| self.linker.possible_texts(self.module, it))
            .is_some_and(|tags| tags.into_iter().all(names_language))
    }

    /// Whether the arguments are a locale and options that have a `timeZone`.
    fn names_zone(&self, arguments: &[NodeId]) -> bool {
        self.is_locale(arguments.first()) && self.is_literal(self.option(arguments.get(1), "timeZone").as_ref())
    }

    /// What a literal of options gives for one of them.
    pub(super) fn option(&self, options: Option<&NodeId>, name: &str) -> Option<NodeId> {
        let Node::Object(shape, _) = self.tree[self.tree.origin(*options?)] else { return None };
        self.tree[shape].members.get(&Name::new(name))?.only_value()
    }

    /// What the arguments of `RegExp` show about its flags.
    fn regexp_variant(&self, arguments: &[NodeId]) -> Option<&'static str> {
        match *arguments {
            [pattern] if matches!(self.tree[pattern], Node::Spread(_)) => None,
            [pattern] => Some(if self.type_of(pattern) == Type::Text { "plain" } else { "copy" }),
            [_, flags] => {
                let has_g = |&part: &NodeId| matches!(self.value(part), Value::Text(Some(text)) if text.contains('g'));
                let type_for = |source| match (self.value(source), &self.tree[source]) {
                    (Value::Text(Some(flags)), _) => regexp_type(&flags),
                    (_, Node::Operation(Operator::Add | Operator::Template, parts)) if parts.iter().any(has_g) => {
                        "GlobalRegExp"
                    }
                    _ => "StickyRegExp",
                };
                let types: Vec<_> = self.tree.sources(flags).into_iter().map(type_for).collect();
                let variant = if types.contains(&"GlobalRegExp") { "global" } else { "plain" };
                (!types.contains(&"StickyRegExp")).then_some(variant)
            }
            _ => None,
        }
    }

    /// Whether the buffer that a call makes is stored to, handed on, or has a method called that writes.
    fn is_written(&self, call: NodeId) -> bool {
        let tree = self.tree;
        let is_it = |&node: &NodeId| tree.sources(node).contains(&call);
        let writes = |name: &str| matches!(name, "fill" | "set") || name.to_lowercase().contains("write");
        tree.node_ids().filter(|&node| tree.owner(node) == tree.owner(call)).any(|node| match &tree[node] {
            Node::Assign { target, .. } => matches!(tree[*target], Node::Member(object, _) if is_it(&object)),
            Node::Call { callee, arguments, .. } => {
                arguments.iter().any(is_it)
                    || tree.named_member(*callee).is_some_and(|(object, name)| writes(&name) && is_it(&object))
            }
            _ => false,
        })
    }

    /// Whether a typed array may be made on a buffer, and not from a length or a list.
    fn may_be_buffer(&self, arguments: &[NodeId]) -> bool {
        let Some(&first) = arguments.first() else { return false };
        match self.type_of(first) {
            _ if matches!(self.tree[first], Node::Spread(_)) => true,
            Type::Unknown => {
                !self.is_count(first)
                    && !arguments.get(1).is_some_and(|&encoding| matches!(self.tree[encoding], Node::Text(_)))
            }
            ty => !ty.options().iter().all(|ty| match ty {
                Type::Builtin(..) => !ty.is("ArrayBuffer") && !ty.is("SharedArrayBuffer"),
                _ => matches!(ty, Type::Nullish | Type::Number | Type::Text | Type::Shape(_)),
            }),
        }
    }
}
