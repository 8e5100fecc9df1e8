//! What an expression is, where that can be told without running anything.

use std::cell::Cell;

use purity_ir::Name;

use super::exports::{common_member, common_shape};
use super::{Export, In, Linker, Module};
use crate::tree::{Assignment, BindingId, FunctionId, Key, Node, NodeId, Operator, ShapeId};

/// How many nodes one question may look at.
const FUEL: u32 = 120;

/// Any of these may also be `null` or `undefined`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Unknown,
    Nullish,
    Number,
    /// A symbol that is used as a key counts as text too.
    Text(Option<Name>),
    Function(In<FunctionId>),
    Prototype(In<ShapeId>),
    /// A built-in function or namespace, by its path: `Math.max`.
    Builtin(Name),
    Module {
        module: Module,
        is_namespace: bool,
    },
    /// Something that cannot be read, by the name that the code uses.
    Missing(Name),
}

impl Value {
    pub fn is_builtin(self, path: &str) -> bool {
        matches!(self, Self::Builtin(found) if &*found == path)
    }

    fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Nullish, value) | (value, Self::Nullish) => value,
            (Self::Text(_) | Self::Number, Self::Text(_) | Self::Number) => Self::Text(None),
            _ => Self::Unknown,
        }
    }
}

pub(super) struct Evaluator<'a> {
    pub linker: &'a Linker,
    pub module: Module,
    /// The arguments of the call that is being followed.
    call: Option<(FunctionId, &'a [Value])>,
    fuel: &'a Cell<u32>,
}

impl Linker {
    pub fn value(&self, module: Module, node: NodeId) -> Value {
        let evaluate = || Evaluator { linker: self, module, call: None, fuel: &Cell::new(FUEL) }.value(node);
        match module.tree()[node] {
            Node::Var(binding) => self.binding_value(module.at(binding)),
            _ => evaluate(),
        }
    }

    /// Only whole questions are remembered, so that an answer never depends on which came first.
    pub fn binding_value(&self, In { module, id }: In<BindingId>) -> Value {
        let evaluate = || Evaluator { linker: self, module, call: None, fuel: &Cell::new(FUEL) }.binding(id);
        *module.values[id.index()].get_or_init(evaluate)
    }

    pub(super) fn export_value(&self, module: Module, name: Name) -> Value {
        Evaluator { linker: self, module, call: None, fuel: &Cell::new(FUEL) }.export(self.export(module, true, name))
    }

    /// The outcome of a test for a feature that every engine has, or for a module system.
    pub fn truth(&self, module: Module, node: NodeId) -> Option<bool> {
        Evaluator { linker: self, module, call: None, fuel: &Cell::new(FUEL) }.truth(node)
    }

    /// A name that has no code behind it, unless the configuration describes it.
    pub(super) fn missing(&self, name: Name) -> Value {
        if self.builtins.known(&name).is_some() { Value::Builtin(name) } else { Value::Missing(name) }
    }

    /// A member of something whose code is not read.
    pub fn member_of_foreign(&self, object: Value, name: Name) -> Value {
        match object {
            Value::Builtin(path) => self.builtins.member(path, name).map_or(Value::Unknown, Value::Builtin),
            Value::Missing(path) if path.ends_with('#') => self.missing(format!("{path}{name}").into()),
            Value::Missing(path) => self.missing(format!("{path}.{name}").into()),
            Value::Text(_) => Value::Text(None),
            _ => Value::Unknown,
        }
    }
}

impl Evaluator<'_> {
    fn elsewhere(&self, module: Module) -> Self {
        Evaluator { module, call: None, ..*self }
    }

    pub(super) fn burn(&self) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(1)) > 0
    }

    pub(super) fn value(&self, node: NodeId) -> Value {
        let tree = self.module.tree();
        if !self.burn() {
            return Value::Unknown;
        }
        match &tree[node] {
            Node::Nullish => Value::Nullish,
            Node::Text(text) => Value::Text(*text),
            Node::Operation(Operator::Template | Operator::TypeOf, _) => Value::Text(None),
            Node::Operation(Operator::Add, terms) => {
                let is_sum = terms.iter().all(|&term| self.value(term) == Value::Number);
                if is_sum { Value::Number } else { Value::Text(None) }
            }
            Node::Number | Node::Operation(..) | Node::Assign { how: Assignment::Arithmetic, .. } => Value::Number,
            Node::Assign { how: Assignment::Add, value, .. } if matches!(tree[*value], Node::Number) => Value::Number,
            Node::Assign { how: Assignment::Add, .. } => Value::Text(None),
            Node::Assign { how: Assignment::Plain, value, .. } | Node::Typed(value, _) => self.value(*value),
            Node::Function(function) => Value::Function(self.module.at(*function)),
            Node::Var(binding) | Node::TypeName(binding) => self.binding(*binding),
            Node::Global(name) => self.global(*name),
            Node::Import(import) => self.required(self.linker.import(self.module, *import)),
            Node::Param(index) => match self.call {
                Some((function, arguments)) if function == tree.owner(node) => {
                    arguments.get(usize::from(*index)).copied().unwrap_or(Value::Nullish)
                }
                _ => Value::Unknown,
            },
            Node::Member(object, Key::Named(name)) => self.member(*object, *name),
            Node::Member(object, Key::Computed(key)) => match self.value(*key) {
                Value::Text(Some(name)) => self.member(*object, name),
                _ => Value::Unknown,
            },
            Node::Call { callee, arguments, .. } => self.call(node, *callee, arguments),
            Node::Block(parts) => parts.last().map_or(Value::Nullish, |&last| self.value(last)),
            Node::If { test, then, otherwise } => match self.truth(*test) {
                Some(outcome) => self.value(if outcome { *then } else { *otherwise }),
                None => self.either(*then, *otherwise),
            },
            Node::Or(left, _) if self.truth(*left) == Some(true) => self.value(*left),
            Node::Or(left, right) => self.either(*left, *right),
            Node::And(left, _) if self.truth(*left) == Some(false) || self.value(*left) == Value::Nullish => {
                Value::Nullish
            }
            Node::And(_, right) => match self.value(*right) {
                // The left side is the result only when it is falsy.
                Value::Nullish | Value::Text(_) => Value::Text(None),
                value => value,
            },
            _ => Value::Unknown,
        }
    }

    /// What `require` gives, where `module.exports` is a function or a built-in.
    fn required(&self, import: Value) -> Value {
        let Value::Module { module, is_namespace: false } = import else { return import };
        match module.tree().common_exports.map(|whole| self.elsewhere(module).binding(whole)) {
            Some(whole @ (Value::Function(_) | Value::Builtin(_))) if module.tree().stars.is_empty() => whole,
            _ => import,
        }
    }

    /// Libraries look for the global object under several names, and always find it.
    fn either(&self, left: NodeId, right: NodeId) -> Value {
        let is_top_level = self.module.tree().owner(left) == FunctionId::TOP;
        match self.value(left) {
            global if is_top_level && global.is_builtin("globalThis") => global,
            Value::Unknown => Value::Unknown,
            left => left.join(self.value(right)),
        }
    }

    fn binding(&self, binding: BindingId) -> Value {
        let tree = self.module.tree();
        if tree[binding].written_elsewhere {
            return Value::Unknown;
        }
        let mut joined = Value::Nullish;
        for node in tree.values(binding) {
            joined = joined.join(self.value(node));
            if joined == Value::Unknown {
                break;
            }
        }
        joined
    }

    fn global(&self, name: Name) -> Value {
        let builtins = &self.linker.builtins;
        match (builtins.global(name), self.linker.index.script_global(name)) {
            (Some(path), _) => Value::Builtin(path),
            (None, _) if builtins.has_global_getter(name) => Value::Unknown,
            (None, Some(binding)) if self.module.is_project => self.export(Export::Binding(binding)),
            _ => self.linker.missing(name),
        }
    }

    fn export(&self, export: Export) -> Value {
        match export {
            Export::Value(value) => value,
            Export::Binding(binding) => self.elsewhere(binding.module).binding(binding.id),
            Export::Property(In { module, id }, name) => {
                let is_settled = common_shape(module).is_some_and(|shape| !module.tree()[shape].is_open);
                match common_member(module, name).and_then(crate::tree::Member::only_value).filter(|_| is_settled) {
                    Some(value) => fixed(self.elsewhere(module).value(value)),
                    None => self.member_of(self.elsewhere(module).binding(id), name),
                }
            }
        }
    }

    fn member(&self, object: NodeId, name: Name) -> Value {
        let tree = self.module.tree();
        let prototype = |path: &str| Value::Builtin(Name::new(path));
        let object = match &tree[object] {
            Node::Array(elements) if elements.is_empty() => prototype("Array.prototype"),
            Node::Object(_, properties) if properties.is_empty() => prototype("Object.prototype"),
            Node::Text(_) => prototype("String.prototype"),
            Node::Import(import)
                if let Some(known) = self.linker.builtins.known_export(tree[*import].specifier, name) =>
            {
                return Value::Builtin(known);
            }
            _ => self.value(object),
        };
        match object {
            Value::Builtin(path) if &*path == "Symbol" && self.linker.builtins.member(path, name).is_none() => {
                Value::Text(Some(format!("@@{name}").into()))
            }
            _ => self.member_of(object, name),
        }
    }

    fn member_of(&self, object: Value, name: Name) -> Value {
        match object {
            _ if !self.burn() => Value::Unknown,
            Value::Module { module, is_namespace } => self.export(self.linker.export(module, is_namespace, name)),
            Value::Function(function) if &*name == "prototype" => {
                function.get().instance.map_or(Value::Unknown, |shape| Value::Prototype(function.module.at(shape)))
            }
            Value::Function(function) => {
                function.get().statics.map_or(Value::Unknown, |shape| self.defined(function.module.at(shape), name))
            }
            Value::Prototype(shape) => self.defined(shape, name),
            // A method of a string is no string.
            Value::Text(_) => Value::Unknown,
            _ => self.linker.member_of_foreign(object, name),
        }
    }

    /// A method that a top-level class defines, and that the file leaves alone.
    fn defined(&self, shape: In<ShapeId>, name: Name) -> Value {
        let definition = shape.get().members.get(&name).and_then(crate::tree::Member::only_value);
        match definition.filter(|_| shape.get().owner == FunctionId::TOP && !shape.get().is_open) {
            Some(value) => fixed(self.elsewhere(shape.module).value(value)),
            None => Value::Unknown,
        }
    }

    fn call(&self, node: NodeId, callee: NodeId, arguments: &[NodeId]) -> Value {
        let tree = self.module.tree();
        if tree.owner(node) != FunctionId::TOP && self.call.is_none() {
            return self.made_closure(callee);
        }
        if let Node::Call { callee: maker, arguments, .. } | Node::New { callee: maker, arguments } = &tree[callee] {
            let is_global = matches!(arguments[..], [code] if self.value(code) == Value::Text(Some(Name::new("return this"))))
                && self.value(*maker).is_builtin("Function");
            return if is_global { Value::Builtin(Name::new("globalThis")) } else { Value::Unknown };
        }
        match (self.value(callee), arguments) {
            (callee, _) if callee.is_builtin("Symbol") => {
                Value::Text(Some(format!("@@{}~{}", self.module.name, node.0).into()))
            }
            // `getNative(root, 'Map')`: a helper that looks a built-in up by name.
            (Value::Function(function), &[object, key]) => {
                let arguments = [self.value(object), self.value(key)];
                if !matches!(arguments, [Value::Builtin(_), Value::Text(Some(_))]) || function.get().is_async {
                    return Value::Unknown;
                }
                let inside = Evaluator { module: function.module, call: Some((function.id, &arguments)), ..*self };
                match function.get().returns.iter().fold(Value::Nullish, |all, &result| all.join(inside.value(result)))
                {
                    found @ Value::Builtin(_) => found,
                    _ => Value::Unknown,
                }
            }
            _ => Value::Unknown,
        }
    }

    /// The function that a factory returns, if it is always the same one.
    fn made_closure(&self, callee: NodeId) -> Value {
        let is_variable = match self.module.tree()[callee] {
            Node::Member(object, _) => matches!(self.module.tree()[object], Node::Import(_)),
            ref other => matches!(other, Node::Var(_)),
        };
        let Some(Value::Function(factory)) = is_variable.then(|| self.value(callee)) else { return Value::Unknown };
        match (factory.get(), &factory.get().returns[..]) {
            (code, &[result]) if !code.is_async && !code.is_generator => {
                match self.elsewhere(factory.module).value(result) {
                    closure @ Value::Function(_) => closure,
                    _ => Value::Unknown,
                }
            }
            _ => Value::Unknown,
        }
    }
}

/// A property that holds data may be changed from anywhere, so only code is taken as it is defined.
fn fixed(value: Value) -> Value {
    match value {
        Value::Function(_) | Value::Module { .. } => value,
        _ => Value::Unknown,
    }
}
