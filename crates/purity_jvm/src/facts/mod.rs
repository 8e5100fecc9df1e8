//! What only a look at a whole class can tell about its fields and private methods.

mod atomic;
mod caches;
mod changes;
mod fields;
mod fills;

mod injection;
mod instances;
mod kinds;
mod lazy;
mod reflection;
mod stored;

use std::sync::{Arc, OnceLock};

use purity_ir::{Body, Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use atomic::ATOMIC_REFERENCE;
pub(crate) use fields::makes_map_in_order_of_insertion;
pub(crate) use stored::Stored;

use crate::Jvm;
use crate::classfile::{Class, Definition, Format, Invoke, MethodRef, Step};

/// Each is by class, unless it says otherwise.
#[derive(Default)]
pub(crate) struct Memos {
    nests: Memo<Name, Arc<Vec<Definition>>>,
    assignments: Memo<Name, Arc<fields::Assignments>>,
    caches: Memo<Name, Arc<FxHashMap<Name, caches::Content>>>,
    /// By class and field.
    unchanging: Memo<(Name, Name), bool>,
    /// By class and field.
    stored: Memo<(Name, Name), Stored>,
    /// By class and method.
    listings: Memo<(Name, Name), Arc<Body>>,
    assigned_statics: Memo<Name, Arc<FxHashSet<Name>>>,
    only_static_instances: Memo<Name, bool>,
    stateless: Memo<Name, bool>,
    own_fields_only: Memo<Name, bool>,
    /// By kind of format.
    formats: Memo<Format, bool>,
    reflection: OnceLock<reflection::Reflection>,
}

/// What has been learnt about classes and their fields, by reading their code.
pub(crate) struct Facts<'a> {
    pub jvm: &'a Jvm,
}

impl Facts<'_> {
    fn own_classes(&self) -> impl Iterator<Item = &'static Class> {
        self.jvm.classes.project.iter().map(|&(_, class)| class).chain(self.jvm.classes.siblings.iter().copied())
    }

    /// Whether any string in the project is a format of this kind.
    pub(crate) fn has_format(&self, kind: Format) -> bool {
        self.jvm.memos.facts.formats.get(kind, || {
            self.own_classes().flat_map(|class| class.pool.strings()).any(|text| Format::of(text.as_bytes()) == kind)
        })
    }

    /// What a method calls, and what its lambdas and method references do.
    pub(crate) fn calls_in(&self, method: Definition) -> impl Iterator<Item = (Invoke, MethodRef)> {
        method.steps().iter().filter_map(move |step| match *step {
            Step::Invoke(kind, callee) => Some((kind, callee)),
            Step::InvokeDynamic(site) => self.jvm.lambda_at(method.class.name, site).map(|it| (it.kind, it.target)),
            _ => None,
        })
    }

    /// The methods that can reach a class's private members.
    fn nest_methods(&self, class: &'static Class) -> Arc<Vec<Definition>> {
        let methods = || Arc::new(self.jvm.classes.nest(class).into_iter().flat_map(Class::definitions).collect());
        let is_member =
            |host: &Name| self.jvm.classes.get(*host).is_some_and(|host| host.nest_members.contains(&class.name));
        self.jvm.memos.facts.nests.get(class.nest_host.filter(is_member).unwrap_or(class.name), methods)
    }
}
