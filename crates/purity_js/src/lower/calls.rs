//! Calls, made directly wherever the callee is known.

use purity_ir::{Arguments, Class, Field, Name, Op, Var};

use super::arguments::Given;
use super::{FORWARDED, Lowerer};
use crate::Style;
use crate::link::{In, Module, Type, Value};
use crate::runtime::{Arity, Filter, Selector, Symbol, emit};
use crate::tree::{FunctionId, Key, Node, NodeId, Storage};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, node: NodeId, callee: NodeId, this: Option<NodeId>, arguments: &[NodeId]) -> Var {
        let Node::Member(object, key) = self.tree[callee] else {
            return self.call_function(node, callee, this, Given::Listed(arguments));
        };
        let name = if let Key::Named(name) = key { name.as_str() } else { "" };
        let is_function = |lowerer: &Self| match lowerer.value(object) {
            Value::Builtin(path) => lowerer.linker.builtins.is_callable(&path),
            Value::Function(function) => function
                .get()
                .statics
                .is_none_or(|it| !function.module.tree()[it].members.contains_key(&Name::new(name))),
            _ => false,
        };
        let is_plain = arguments.first().is_none_or(|&first| !matches!(self.tree[first], Node::Spread(_)));
        match (name, arguments) {
            ("call", [this, rest @ ..]) if is_plain && is_function(self) => {
                self.call_function(node, object, Some(*this), Given::Listed(rest))
            }
            ("call", [this, rest @ ..]) if let Some((this, key)) = self.own_method(object, *this) => {
                self.call_method(node, this, key, Given::Listed(rest))
            }
            ("apply", &[this, list]) if let Some((this, key)) = self.own_method(object, this) => {
                self.call_method(node, this, key, Given::Array(list))
            }
            ("apply", &[this, list]) if is_plain && (is_function(self) || self.untouched_arguments(list).is_some()) => {
                self.call_function(node, object, Some(this), Given::Array(list))
            }
            _ if this.is_some() => self.call_function(node, callee, this, Given::Listed(arguments)),
            ("default", _) if matches!(self.tree[object], Node::Import(it) if self.tree[it].style == Style::Import) => {
                self.call_function(node, callee, None, Given::Listed(arguments))
            }
            _ => match (self.value(callee), self.value(object)) {
                (Value::Builtin(_) | Value::Missing(_), _) if self.is_name(object) => {
                    self.call_function(node, callee, None, Given::Listed(arguments))
                }
                (method, Value::Module { module, .. }) if self.is_name(object) && !may_use_exports(method, module) => {
                    self.call_function(node, callee, None, Given::Listed(arguments))
                }
                (Value::Function(_), Value::Module { .. }) if self.is_name(object) => {
                    self.call_function(node, callee, Some(object), Given::Listed(arguments))
                }
                (Value::Function(function), _) => {
                    let this = self.var(object);
                    // The load shows whether anything replaces the function.
                    let field = self.field(key);
                    let closure = self.load_at(node, this, field);
                    self.note_omitted_date(node, function, Given::Listed(arguments));
                    let values = self.arguments(Given::Listed(arguments));
                    let result = emit::call(self.linker, self.at(node), function, closure, this, values);
                    self.note_known_values(function, arguments);
                    result
                }
                _ => self.call_method(node, object, key, Given::Listed(arguments)),
            },
        }
    }

    fn call_function(&mut self, node: NodeId, callee: NodeId, this: Option<NodeId>, given: Given<'_>) -> Var {
        let linker = self.linker;
        match self.value(callee) {
            Value::Builtin(path) => {
                if !self.is_name(callee) {
                    self.lower(callee);
                }
                self.call_builtin(node, path, this, given)
            }
            Value::Function(function) => {
                let closure = self.closure_of(callee, function);
                let this = match this.filter(|&this| !matches!(self.tree[this], Node::Nullish)) {
                    Some(this) => self.var(this),
                    None if function.get().takes_global() => emit::global_object(linker, &mut self.builder),
                    None => self.nothing,
                };
                let arguments = self.arguments(given);
                self.note_omitted_date(node, function, given);
                let result = emit::call(linker, self.at(node), function, closure, this, arguments);
                if let Given::Listed(listed) = given {
                    self.note_known_values(function, listed);
                }
                if self.tree[self.function].is_class && linker.replaces_instance(function) {
                    let this = self.replaced_this();
                    self.builder.copy(this, result);
                    self.builder.ret(result);
                }
                result
            }
            _ => {
                let function = self.var(callee);
                let selector = if this.is_some() { Selector::Call } else { Selector::Run };
                let this = this.map_or(self.nothing, |this| self.var(this));
                let mut arguments = self.arguments(given);
                arguments.fixed.insert(0, this);
                let selector = match self.tree[callee] {
                    Node::Var(binding)
                        if let Storage::Captured(slot) = self.tree[binding].storage
                            && !self.is_own(binding) =>
                    {
                        selector.of_capture(slot)
                    }
                    _ => selector.name(),
                };
                self.at(node).send(selector, function, arguments)
            }
        }
    }

    /// Evaluates a callee that is known to be this function, unless nothing could come of that.
    fn closure_of(&mut self, callee: NodeId, function: In<FunctionId>) -> Var {
        let has_captures = !function.get().captures.is_empty();
        match self.tree[callee] {
            // A closure holds all that its siblings need.
            Node::Var(binding)
                if has_captures
                    && !self.is_own(binding)
                    && matches!(self.tree[binding].storage, Storage::Captured(_))
                    && !self.tree[self.function].captures.contains(&binding) =>
            {
                function.get().captures.iter().for_each(|&captured| self.note_shared_cell(callee, captured));
                self.own_closure()
            }
            _ if !has_captures && self.is_constant_name(callee) => self.nothing,
            _ => self.var(callee),
        }
    }

    /// A variable or an import of an ES module, which nothing can replace from outside.
    fn is_constant_name(&self, node: NodeId) -> bool {
        match self.tree[node] {
            Node::Var(_) => true,
            Node::Member(object, _) if matches!(self.tree[object], Node::Import(_)) => {
                matches!(self.value(object), Value::Module { module, .. } if module.tree().is_es_module)
            }
            _ => false,
        }
    }

    pub(super) fn construct(&mut self, node: NodeId, callee: NodeId, arguments: &[NodeId]) -> Var {
        let (linker, given) = (self.linker, Given::Listed(arguments));
        let origin = self.tree.origin(callee);
        match (self.value(callee), self.tree.named_member(origin)) {
            (Value::Function(class), _) => {
                let is_needed = emit::needs_closure(class) || !self.is_constant_name(callee);
                let closure = if is_needed { self.var(callee) } else { self.nothing };
                let values = self.arguments(given);
                let object = emit::construct(linker, self.at(node), class, closure, values);
                self.note_known_values(class, arguments);
                object
            }
            (Value::Builtin(path), _) if self.is_name(callee) => {
                emit::mention(linker, self.at(node), path);
                let variant = self.variant(node, path, arguments);
                let mut arguments = self.builtin_arguments(variant, given);
                let model = linker.builtins.constructor(&variant, Arity::of(&arguments));
                arguments.fixed.insert(0, self.nothing);
                match model {
                    // A model for all of a namespace may not say what its classes make.
                    Some(model)
                        if !model.starts_with("new:")
                            && !linker
                                .builtins
                                .body(model)
                                .instructions
                                .iter()
                                .any(|it| matches!(it.op, Op::Return(_))) =>
                    {
                        self.at(node).call(model, arguments);
                        self.builder.constant(linker.name(Symbol::Missing(path)))
                    }
                    Some(model) => self.at(node).call(model, arguments),
                    None => emit::call_missing(linker, self.at(node), path, &arguments),
                }
            }
            (_, Some((object, name))) if &*name == "constructor" && (callee == origin || self.is_steady(object)) => {
                let object_values = self.var(object);
                let ty = match self.type_of(object) {
                    Type::Unknown if self.is_instance(object, arguments) => Filter::Instance.into(),
                    ty => ty,
                };
                let receiver = self.cast(object_values, &ty);
                let arguments = self.arguments(given);
                self.at(node).send(Selector::Renew(Arity::of(&arguments)).name(), receiver, arguments)
            }
            _ => {
                let values = self.var(callee);
                let class = self.with_type(values, callee);
                let arguments = self.arguments(given);
                self.at(node).send(Selector::New(Arity::of(&arguments)).name(), class, arguments)
            }
        }
    }

    /// Whether `new object.constructor(...)` is written for objects of classes: a plain one would give its argument back.
    fn is_instance(&self, object: NodeId, arguments: &[NodeId]) -> bool {
        matches!(self.tree[self.tree.origin(object)], Node::This)
            || matches!(self.tree[object], Node::Var(binding) if self.tree[binding].is_classified)
            || arguments.first().is_some_and(|&first| self.type_of(first) != Type::Unknown)
    }

    /// Whether it is a variable of this function that has only one value.
    fn is_steady(&self, node: NodeId) -> bool {
        matches!(self.tree[node], Node::Var(binding) if self.is_own(binding) && self.tree.only_value(binding).is_some())
    }

    /// Makes the call at `node` on this body's parameters.
    pub(super) fn call_on_parameters(&mut self, node: NodeId) {
        let Node::Call { callee, ref arguments, .. } = self.tree[node] else { return };
        let count = u16::try_from(arguments.len()).unwrap_or(FORWARDED);
        let this = self.builder.param(self.this_index);
        let mut given: Arguments = (1..=count).map(|index| self.builder.param(self.this_index + index)).into();
        match (self.value(callee), self.tree.named_member(callee)) {
            (Value::Function(function), _) => {
                _ = emit::call(self.linker, &mut self.builder, function, this, this, given);
            }
            (Value::Builtin(path), _)
                if let Some(model) = self.linker.builtins.function(&path, Some(Arity::of(&given))) =>
            {
                given.fixed.insert(0, this);
                self.builder.call(model, given);
            }
            (_, Some((object, name))) => _ = self.send_method(this, &self.type_of(object), Field::Named(name), given),
            _ => _ = self.builder.lose(Class::HigherOrder, None),
        }
    }
}

/// Whether a function that is called on a module may use `module.exports` as its `this`.
fn may_use_exports(method: Value, module: Module) -> bool {
    module.tree().common_exports.is_some()
        && match method {
            Value::Function(function) => function.get().this.is_some(),
            _ => !module.tree().was_es_module,
        }
}
