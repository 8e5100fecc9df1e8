//! What each function name in the IR stands for.

use std::sync::Arc;

use dashmap::DashMap;
use purity_frontend::Known;
use purity_ir::{Body, BodyKind, Builder, Class, Memo, Name};
use rustc_hash::FxBuildHasher;

use crate::Jvm;
use crate::classfile::{Definition, Member, MethodRef};
use crate::dispatch::Overridden;
use crate::lower::{self, Fidelity};
use crate::models::Model;

#[derive(Clone)]
pub(crate) enum Function {
    Method(Definition),
    /// A method, with Kotlin's default arguments.
    WithDefaults(Definition),
    Model(Model),
    Overridden(Overridden),
    /// Unpacks a lambda's captures and calls its implementation.
    Lambda(Name, u16),
    Known {
        method: MethodRef,
        is_static: bool,
        known: Known,
    },
    /// Native, internal to the JDK, or abstract with no implementation.
    Unreadable(MethodRef),
    /// Behind a class that cannot be found.
    Missing {
        method: MethodRef,
        class: Name,
    },
    /// Assumes the sentence that is its name.
    Assume,
    Nothing,
    Made(Arc<Body>),
}

/// Names are made from what they stand for, so the order in which they are added does not matter.
#[derive(Default)]
pub(crate) struct Functions {
    by_name: DashMap<Name, Function, FxBuildHasher>,
    selectors: DashMap<Name, MethodRef, FxBuildHasher>,
    selector_names: Memo<(Name, Name), Name>,
}

impl Functions {
    pub fn add(&self, name: impl Into<Name>, function: Function) -> Name {
        let name = name.into();
        if !self.by_name.contains_key(&name) {
            self.by_name.insert(name, function);
        }
        name
    }

    pub fn replace(&self, name: Name, function: Function) {
        self.by_name.insert(name, function);
    }

    pub fn get(&self, name: Name) -> Option<Function> {
        self.by_name.get(&name).map(|function| function.clone())
    }

    pub fn method(&self, definition: Definition) -> Name {
        self.add(full_name(definition.reference()), Function::Method(definition))
    }

    pub fn unreadable(&self, method: MethodRef) -> Name {
        self.add(format!("unreadable {}", full_name(method)), Function::Unreadable(method))
    }

    pub fn missing(&self, method: MethodRef, class: Name) -> Name {
        self.add(format!("missing {}", full_name(method)), Function::Missing { method, class })
    }

    pub fn selector(&self, method: MethodRef) -> Name {
        self.selector_names.get((method.class, method.member.key), || {
            let name = Name::from(full_name(method));
            self.selectors.insert(name, method);
            name
        })
    }

    pub fn selected(&self, selector: Name) -> Option<MethodRef> {
        self.selectors.get(&selector).map(|method| *method)
    }
}

/// Unlike an id, it tells apart methods that differ in their result only.
pub(crate) fn full_name(method: MethodRef) -> String {
    [&method.class, ".", &method.member.key].concat()
}

/// A method that only models have. See [`Member::is_pseudo`].
pub(crate) fn pseudo(name: &str) -> MethodRef {
    object_method(name, "()Ljava/lang/Object;")
}

pub(crate) fn object_method(name: &str, descriptor: &'static str) -> MethodRef {
    MethodRef { class: *crate::names::OBJECT, member: Member::known(name, descriptor) }
}

impl Jvm {
    pub(crate) fn build(&self, name: Name, fidelity: Fidelity) -> Body {
        match self.functions.get(name) {
            Some(Function::Method(definition)) => lower::method(self, definition, fidelity),
            Some(Function::WithDefaults(definition)) => lower::as_written(self, definition, fidelity),
            Some(Function::Overridden(overridden)) => overridden.body(self, fidelity),
            Some(Function::Model(model)) => self.modeller().model_body(model, fidelity),
            Some(Function::Lambda(class, site)) => lower::lambda(self, class, site, fidelity),
            Some(Function::Known { method, is_static, known }) => {
                let call = self.functions.selector(pseudo("<call>"));
                known.body(method.id().into(), u16::from(!is_static), |builder, index, reached| {
                    let callback = builder.param(index);
                    builder.send(call, callback, purity_ir::Arguments { spread: Some(reached), ..Default::default() })
                })
            }
            Some(Function::Unreadable(method)) => lost(method.id().into()),
            Some(Function::Missing { method, class }) => {
                self.missing.add((method.id().into(), class));
                lost(method.id().into())
            }
            Some(Function::Assume) => {
                let mut builder = Builder::new(name, BodyKind::Glue);
                builder.assume(name);
                builder.finish()
            }
            Some(Function::Nothing) => Builder::new(name, BodyKind::Glue).finish(),
            Some(Function::Made(body)) => Body::clone(&body),
            None => lost(name),
        }
    }
}

/// Unlike [`Body::unreadable`] it throws nothing, since every handler already expects any exception.
fn lost(label: Name) -> Body {
    let mut builder = Builder::new(label, BodyKind::Model);
    let result = builder.lose(Class::Unknown, None);
    builder.ret(result);
    builder.finish()
}
