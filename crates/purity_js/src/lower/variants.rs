//! Built-ins that behave better when the source shows what their arguments are. Each such case has
//! a model of its own, whose name ends in `@` and a word.

use purity_ir::Name;

use super::Lowerer;
use crate::link::{Type, Value};
use crate::runtime::Arity;
use crate::tree::{Node, NodeId, Operator};

impl Lowerer<'_> {
    /// The path of the model for a call of a built-in function or class.
    pub(super) fn variant(&self, path: Name, arguments: &[NodeId]) -> Name {
        let variant = match &*path {
            "RegExp" if self.is_stateless(arguments) => "plain",
            "TypedArray" | "Buffer.from" if self.may_be_buffer(arguments) => "view",
            "Object.create" if self.is_bare_prototype(arguments) => "prototype",
            "process.binding" if arguments.iter().all(|&it| self.value(it) == Value::Text(Some("util".into()))) => {
                "util"
            }
            _ if path.starts_with("Intl.") && self.is_literal(arguments.first()) => "locale",
            _ => return path,
        };
        let variant = format!("{path}@{variant}");
        if self.linker.builtins.is_callable(&variant) { variant.into() } else { path }
    }

    pub(super) fn method_variant(&self, receiver: &Type, name: Name, arguments: &[NodeId]) -> Name {
        let names_locale = match &*name {
            "localeCompare" => self.is_literal(arguments.get(1)),
            "toLocaleLowerCase" | "toLocaleUpperCase" => self.is_literal(arguments.first()),
            // A date would still depend on the time zone.
            "toLocaleString" => *receiver == Type::Number && self.is_literal(arguments.first()),
            _ => false,
        };
        if names_locale { format!("{name}@locale").into() } else { name }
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

    /// Whether the computed key of a call is a name, and not an index.
    pub(super) fn is_method_name(&self, key: NodeId) -> bool {
        let spelling = self.tree.spelling(key).unwrap_or_default().to_lowercase();
        spelling.ends_with("name")
            || spelling.ends_with("method")
            || matches!(self.tree[key], Node::Operation(Operator::Template, _))
    }

    /// `Object.create(Parent.prototype)`.
    fn is_bare_prototype(&self, arguments: &[NodeId]) -> bool {
        matches!(*arguments, [only] if self.tree.named_member(only).is_some_and(|(_, name)| &*name == "prototype"))
    }

    fn is_literal(&self, argument: Option<&NodeId>) -> bool {
        argument.is_some_and(|&argument| matches!(self.value(argument), Value::Text(Some(_))))
    }

    /// Whether these arguments of `RegExp` leave out the flags `g` and `y`.
    fn is_stateless(&self, arguments: &[NodeId]) -> bool {
        match *arguments {
            [pattern] => !self.type_of(pattern).is("StatefulRegExp") && !matches!(self.tree[pattern], Node::Spread(_)),
            [_, flags] => matches!(self.value(flags), Value::Text(Some(flags)) if !flags.contains(['g', 'y'])),
            _ => false,
        }
    }

    /// Whether a typed array may be made on a buffer, and not from a length or a list.
    fn may_be_buffer(&self, arguments: &[NodeId]) -> bool {
        let Some(&first) = arguments.first() else { return false };
        match self.type_of(first) {
            Type::Unknown => {
                let spelling = self.tree.spelling(first).unwrap_or_default().to_lowercase();
                let is_length =
                    spelling == "n" || ["count", "len", "length", "size"].iter().any(|end| spelling.ends_with(end));
                let is_text = arguments.get(1).is_some_and(|&encoding| matches!(self.tree[encoding], Node::Text(_)));
                !is_text && (arguments.len() > 1 || !is_length)
            }
            ty => ty.options().iter().any(|ty| ty.is("ArrayBuffer") || ty.is("SharedArrayBuffer")),
        }
    }
}
