//! Writes IR for typed values and calls. A primitive, or null, is `None`.

use purity_ir::{Body, BodyKind, Builder, Certainty, Field, Name, Op, Receiver, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Shape, Work, prune};
use crate::Jvm;
use crate::classfile::{Class, Invoke, MethodRef, is_primitive};
use crate::functions::object_method;
use crate::names::{CLASS, OBJECT};
use crate::types::roughly;

pub(crate) type Value = Option<Var>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Every string, box and other immutable value is a constant, which makes no paths.
    Lean,
    /// Like `Lean`, and does the worst that callers could have it do to statics: each closure is called
    /// where it is made, and a value that might be a static's is one.
    Worst,
    /// Immutable values are followed too, to tell an identical result from an equal one.
    Identity,
    /// Like `Lean`, but asks nothing about the class's fields, so that the answers can be built on it.
    Plain,
    /// Like `Plain`, and calls are only listed. It asks nothing about dispatch either.
    Listed,
}

pub(crate) struct Emitter<'a> {
    pub jvm: &'a Jvm,
    pub builder: Builder,
    pub detail: Detail,
    types: FxHashMap<Var, Receiver>,
    constants: FxHashMap<Name, Var>,
    /// What `new` gave in this body.
    allocations: FxHashSet<Var>,
    nothing: Var,
}

impl<'a> Emitter<'a> {
    pub fn new(jvm: &'a Jvm, label: Name, kind: BodyKind, detail: Detail) -> Self {
        Self::continuing(jvm, label, kind, detail, 0)
    }

    /// Leaves the first `variables` variables to the caller.
    pub fn continuing(jvm: &'a Jvm, label: Name, kind: BodyKind, detail: Detail, variables: u32) -> Self {
        let mut builder = Builder::new(label, kind);
        builder.body.variables = variables;
        let nothing = builder.variable();
        Self {
            jvm,
            builder,
            detail,
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            allocations: FxHashSet::default(),
            nothing,
        }
    }

    /// The body, less the values that nothing uses.
    pub fn finish(self) -> Body {
        let mut body = self.builder.finish();
        // Claims look for every lambda, used or not.
        prune::unused_values(&mut body, |op| {
            self.detail == Detail::Identity && matches!(op, Op::Const { .. } | Op::New { .. })
        });
        body
    }

    pub fn or_nothing(&self, value: Value) -> Var {
        value.unwrap_or(self.nothing)
    }

    pub fn assign(&mut self, to: Var, value: Value) {
        if let Some(from) = value {
            self.builder.copy(to, from);
        }
    }

    pub fn tracks_identity(&self) -> bool {
        self.detail == Detail::Identity
    }

    /// Whether it matters where a value of this type came from.
    pub fn follows(&self, ty: Name) -> bool {
        !is_primitive(&ty) && (self.tracks_identity() || !self.jvm.is_value(ty))
    }

    pub fn type_of(&self, var: Var) -> Option<Receiver> {
        self.types.get(&var).copied()
    }

    pub fn is_allocation(&self, var: Var) -> bool {
        self.allocations.contains(&var)
    }

    pub fn note(&mut self, var: Var, ty: Receiver) -> Var {
        self.types.insert(var, ty);
        var
    }

    pub fn constant(&mut self, ty: Name) -> Var {
        let var = *self.constants.entry(ty).or_insert_with(|| self.builder.constant(ty));
        self.note(var, Receiver::Exact(ty))
    }

    pub fn typed_constant(&mut self, ty: Name) -> Value {
        (!is_primitive(&ty)).then(|| self.constant(ty))
    }

    /// A newly made immutable value.
    pub fn new_value(&mut self, ty: Name) -> Var {
        let is_enum = || self.jvm.classes.get(ty).is_some_and(Class::is_enum);
        if !self.tracks_identity() || ty == *CLASS || &*ty == "java.lang.Boolean" || is_enum() {
            return self.constant(ty);
        }
        let var = self.builder.new_frozen(ty, Vec::new());
        self.note(var, Receiver::Exact(ty))
    }

    pub fn new_object(&mut self, ty: Name, fields: Vec<(Field, Var)>) -> Var {
        let var = self.builder.new_object(ty, fields);
        self.note(var, Receiver::Exact(ty))
    }

    /// What `new` gives, before its constructor runs.
    pub fn allocate(&mut self, class: Name) -> Var {
        if self.jvm.is_value(class) || self.jvm.is_stateless(class) {
            self.new_value(class)
        } else {
            let object = self.new_object(class, Vec::new());
            self.allocations.insert(object);
            object
        }
    }

    /// The values of `var`, which the JVM has checked to be of type `ty`.
    pub fn typed(&mut self, var: Var, ty: Name) -> Value {
        if !self.follows(ty) {
            return self.typed_constant(ty);
        }
        if ty == *OBJECT || var == self.nothing {
            return Some(var);
        }
        let var = if self.detail == Detail::Worst { self.or_any_instance(var, ty) } else { var };
        let known = self.type_of(var).unwrap_or(Receiver::Declared(None));
        let bound = match (known, self.jvm.narrow_type(known, ty)) {
            (Receiver::Exact(old) | Receiver::Declared(Some(old)), Some(new)) if old == new => return Some(var),
            (_, bound) => bound.unwrap_or(ty),
        };
        let narrowed = self.builder.cast(var, ty);
        Some(self.note(narrowed, Receiver::Declared(Some(bound))))
    }

    /// Every instance of an enum or a singleton is one of its constants.
    fn or_any_instance(&mut self, var: Var, ty: Name) -> Var {
        let Some((owner, constants)) = self.jvm.only_instances(ty) else { return var };
        let statics = self.builder.global(owner);
        let loads: Vec<_> = constants.into_iter().map(|name| self.builder.load(statics, Field::Named(name))).collect();
        self.builder.join(loads.into_iter().chain([var]))
    }

    pub fn param(&mut self, index: u16, ty: Name) -> Value {
        let var = self.builder.param(index);
        self.typed(var, ty)
    }

    pub fn ret(&mut self, value: Value, ty: Name) {
        if let Some(var) = value.filter(|_| self.follows(ty)) {
            self.builder.ret(var);
        }
    }

    /// A call. `arguments` start with the receiver, if there is one.
    pub fn invoke(&mut self, kind: Invoke, method: MethodRef, arguments: &[Value]) -> Value {
        self.invoke_told(kind, method, arguments, &[])
    }

    /// Likewise, where some of the arguments are literal booleans.
    pub fn invoke_told(
        &mut self,
        kind: Invoke,
        method: MethodRef,
        arguments: &[Value],
        flags: &[(usize, bool)],
    ) -> Value {
        if self.detail == Detail::Listed {
            return None;
        }
        // A callee knows its strings and numbers from its own parameters' types.
        let receivers = arguments.len().saturating_sub(method.member.params.len());
        let is_needed = |index: usize| index < receivers || self.follows(method.member.params[index - receivers]);
        let needed = arguments.iter().enumerate().map(|(index, value)| value.filter(|_| is_needed(index)));
        let vars: Vec<Var> = needed.map(|value| self.or_nothing(value)).collect();
        let result = match (kind, vars.first()) {
            (Invoke::Special | Invoke::Virtual, Some(&receiver)) if self.is_shallow_clone(kind, method) => {
                return Some(self.shallow_copy(receiver, method.class));
            }
            (Invoke::Special, _) if method.is(&OBJECT, "<init>") => return None,
            (Invoke::Virtual, Some(_)) => self.virtual_call(method, &vars, flags),
            _ => {
                let is_static = kind == Invoke::Static;
                let key = (method.class, method.member.key);
                let function = self.jvm.memos.direct_calls.get(key, || self.jvm.direct(method, is_static));
                let function = match vars.first().and_then(|&receiver| self.type_of(receiver)) {
                    Some(Receiver::Declared(Some(heir))) if !is_static => self.jvm.super_call(function, heir, method),
                    _ => function,
                };
                self.call(function, &vars, flags)
            }
        };
        self.typed(result, method.member.result)
    }

    /// Leaves out a call that could show nothing.
    pub fn call(&mut self, function: Name, vars: &[Var], flags: &[(usize, bool)]) -> Var {
        let first = vars.first().copied().unwrap_or(self.nothing);
        let shape = if self.tracks_identity() { Shape::UNKNOWN } else { self.jvm.shape(function) };
        let is_own = self.is_allocation(first) || self.constants.values().any(|&constant| constant == first);
        let is_idle = shape.work == Work::None || shape.work == Work::OnFirst && is_own;
        let result = if is_idle {
            self.nothing
        } else {
            self.builder.call(self.jvm.told(function, flags), vars.iter().copied())
        };
        if shape.returns_first { first } else { result }
    }

    fn virtual_call(&mut self, method: MethodRef, vars: &[Var], flags: &[(usize, bool)]) -> Var {
        let receiver = match self.type_of(vars[0]) {
            Some(known @ Receiver::Exact(_)) => known,
            known => Receiver::Declared(self.jvm.narrow_type(known.unwrap_or(Receiver::Declared(None)), method.class)),
        };
        let dispatch = self.jvm.remembered_send(receiver, method);
        if dispatch.certainty != Certainty::Settled {
            return self.builder.send(self.jvm.functions.selector(method), vars[0], vars[1..].iter().copied());
        }
        let mut results = Vec::new();
        for target in &dispatch.targets {
            match self.jvm.assumption(target.function) {
                Some(sentence) => self.builder.assume(sentence),
                None => results.push(self.call(target.function, vars, flags)),
            }
        }
        if let [only] = results[..] { only } else { self.builder.join(results) }
    }

    pub fn call_object_method(&mut self, name: &str, descriptor: &'static str, arguments: &[Value]) -> Value {
        self.invoke(Invoke::Virtual, object_method(name, descriptor), arguments)
    }

    pub fn is_shallow_clone(&self, kind: Invoke, method: MethodRef) -> bool {
        let is_objects =
            || self.jvm.classes.resolve(method.class, method.member).is_some_and(|found| found.class.name == *OBJECT);
        &*method.member.key == "clone()Ljava/lang/Object;"
            && (method.class.ends_with("[]") || kind == Invoke::Special && is_objects())
    }

    fn shallow_copy(&mut self, original: Var, named: Name) -> Var {
        let class = match self.type_of(original) {
            Some(Receiver::Exact(ty) | Receiver::Declared(Some(ty))) => self.jvm.ty(ty).class,
            _ => named,
        };
        // The copy must count as a read even where nothing loads from it here.
        self.builder.load(original, Field::Any);
        self.new_object(roughly(&class), vec![(Field::Base, original)])
    }
}
