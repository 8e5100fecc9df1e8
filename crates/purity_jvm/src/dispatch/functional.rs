//! Interfaces that stand for functions.

use noak::AccessFlags;
use purity_ir::Name;

use super::Dispatcher;
use crate::classfile::{Class, Definition, MethodRef, Nesting, Origin};
use crate::models::Trait;
use crate::names::OBJECT;

impl Dispatcher<'_> {
    /// Whether calling this type's one abstract method on an argument makes a condition.
    pub(crate) fn is_functional(&self, class: &'static Class) -> bool {
        if !class.is_interface() || class.flags.contains(AccessFlags::ANNOTATION) {
            return false;
        }
        self.jvm.memos.functional.get(class.name, || {
            let Some(method) = self.functional_method(class.name) else { return false };
            if self.generated_implementation(class, method.reference()).is_some() {
                return false;
            }
            if class.marked_functional || method.class.marked_functional {
                return true;
            }
            // A missing supertype may have more methods.
            if class.origin == Origin::Platform || self.jvm.classes.ancestry(class.name).missing.is_some() {
                return false;
            }
            let types: Vec<_> = self.jvm.classes.descendants(class.name).collect();
            let classes: Vec<_> = types
                .iter()
                .filter_map(|&name| self.jvm.classes.get(name))
                .filter(|class| !class.is_interface())
                .collect();
            self.jvm.library.has_trait(class.name, Trait::Function)
                || !self.counts_by_contract(method.reference())
                    && (classes.is_empty()
                        || classes.iter().any(|class| class.nesting == Nesting::Anonymous)
                        || types.iter().any(|&name| !self.jvm.classes.call_sites_of(name).is_empty()))
        })
    }

    /// The one abstract method of an interface.
    pub(crate) fn functional_method(&self, interface: Name) -> Option<Definition> {
        self.jvm.memos.functional_methods.get(interface, || {
            let object = self.jvm.classes.get(*OBJECT);
            let is_open = |found: &Definition| {
                found.is(AccessFlags::ABSTRACT)
                    && object
                        .and_then(|object| object.method(found.member()))
                        .is_none_or(|own| !own.is(AccessFlags::PUBLIC))
                    && self.jvm.classes.resolve(interface, found.member()).is_none_or(|nearest| !nearest.has_code())
            };
            let mut open = self.jvm.classes.lineage(interface).flat_map(Class::definitions).filter(is_open);
            let first = open.next()?;
            open.all(|other| self.answers(first, other.reference())).then_some(first)
        })
    }

    /// Generic interfaces declare one method under several descriptors.
    pub(super) fn answers(&self, functional: Definition, method: MethodRef) -> bool {
        let (own, other) = (functional.member(), method.member);
        own == other
            || own.name == other.name
                && own.params.len() == other.params.len()
                && own.params.iter().zip(&other.params).all(|(&own, &other)| self.jvm.types().is_assignable(own, other))
    }
}
