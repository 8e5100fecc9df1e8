//! Writes IR for typed values. A primitive, or null, is `None`.

use purity_ir::{Body, BodyKind, Builder, Field, Name, Op, Receiver, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Jvm;
use crate::classfile::{Class, is_primitive};
use crate::names::{CLASS, OBJECT};
use crate::types::Holder;

pub(crate) type Value = Option<Var>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fidelity {
    /// Every string, box and other immutable value is a constant, which makes no paths.
    Lean,

    /// Immutable values are followed too, to tell an identical result from an equal one.
    Identity,
    /// Like `Lean`, but asks nothing about the class's fields, so that the answers can be built on it.
    Plain,
    /// Like `Plain`, and each call names a selector in place of a function. It asks nothing about dispatch either.
    Listed,
}

pub(crate) struct Emitter<'a> {
    pub jvm: &'a Jvm,
    pub builder: Builder,
    pub fidelity: Fidelity,
    /// A handler looks at its exception, if only by calls that are left out.
    pub uses_errors: bool,
    /// The class whose code this is.
    pub owner: Name,
    types: FxHashMap<Var, Receiver>,
    constants: FxHashMap<Name, Var>,
    /// What `new` gave in this body.
    allocations: FxHashSet<Var>,
    /// Stays empty.
    pub nothing: Var,
}

impl<'a> Emitter<'a> {
    pub fn new(jvm: &'a Jvm, label: Name, kind: BodyKind, fidelity: Fidelity) -> Self {
        Self::continuing(jvm, label, kind, fidelity, 0)
    }

    /// Leaves the first `variables` variables to the caller.
    pub fn continuing(jvm: &'a Jvm, label: Name, kind: BodyKind, fidelity: Fidelity, variables: u32) -> Self {
        let mut builder = Builder::new(label, kind);
        builder.body.variables = variables;
        let nothing = builder.variable();
        Self {
            jvm,
            builder,
            fidelity,
            uses_errors: false,
            owner: *OBJECT,
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            allocations: FxHashSet::default(),
            nothing,
        }
    }

    /// The body, less the values that nothing uses.
    pub fn finish(self) -> Body {
        let mut body = self.builder.finish();
        body.drop_unused(|op| match op {
            Op::Catch { .. } => self.uses_errors,
            // Claims look for every lambda, used or not.
            Op::Const { .. } | Op::New { .. } => self.fidelity == Fidelity::Identity,
            _ => matches!(op, Op::Global { .. } | Op::Rest { .. }),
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
        self.fidelity == Fidelity::Identity
    }

    /// Whether it matters where a value of this type came from.
    pub fn follows(&self, ty: Name) -> bool {
        !is_primitive(&ty) && (self.tracks_identity() || !self.jvm.facts().is_value(ty))
    }

    pub fn type_of(&self, var: Var) -> Option<Receiver> {
        self.types.get(&var).copied()
    }

    pub fn is_allocation(&self, var: Var) -> bool {
        self.allocations.contains(&var)
    }

    pub fn is_constant(&self, var: Var) -> bool {
        matches!(self.type_of(var), Some(Receiver::Exact(ty)) if self.constants.get(&ty) == Some(&var))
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
        if self.jvm.facts().is_value(class) || !self.tracks_identity() && self.jvm.facts().is_stateless(class) {
            self.new_value(class)
        } else {
            let object = self.new_object(class, Vec::new());
            self.allocations.insert(object);
            object
        }
    }

    /// The values of `var`, which the JVM has checked to be of type `ty`.
    pub fn typed(&mut self, var: Var, ty: Name) -> Value {
        let holder = (ty != *OBJECT && self.follows(ty)).then_some(Holder { class: self.owner, field: None });
        self.cast(var, self.jvm.types().marked(ty, holder))
    }

    /// Likewise, with no mark but the type's own.
    pub fn cast(&mut self, var: Var, ty: Name) -> Value {
        if !self.follows(ty) {
            return self.typed_constant(ty);
        }
        if ty == *OBJECT || var == self.nothing {
            return Some(var);
        }

        let known = self.type_of(var).unwrap_or(Receiver::Declared(None));
        let bound = match (known, self.jvm.types().narrow_type(known, ty)) {
            (Receiver::Exact(old) | Receiver::Declared(Some(old)), Some(new)) if old == new => return Some(var),
            (_, bound) => bound.unwrap_or(ty),
        };
        let narrowed = self.builder.cast(var, ty);
        Some(self.note(narrowed, Receiver::Declared(Some(bound))))
    }

    pub fn param(&mut self, index: u16, ty: Name) -> Value {
        let var = self.builder.param(index);
        self.cast(var, ty)
    }

    pub fn ret(&mut self, value: Value, ty: Name) {
        if let Some(var) = value.filter(|_| self.follows(ty)) {
            self.builder.ret(var);
        }
    }
}
