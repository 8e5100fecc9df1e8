//! Signs that the real implementation of a method is not among the classes in sight.

use noak::AccessFlags;
use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::Dispatcher;
use crate::classfile::{Class, Definition, Invoke, MethodRef, Origin, Step};
use crate::functions::Function;
use crate::types::Type;

/// How many methods are read to see whether one implementation forwards.
const MOST_METHODS: usize = 24;

impl Dispatcher<'_> {
    /// The model of a method that a framework implements while the program runs. It is written for a supertype of the
    /// interface, or for an annotation on the interface or the method.
    pub(super) fn generated_implementation(&self, interface: &'static Class, method: MethodRef) -> Option<Name> {
        if !interface.is_interface() || interface.origin == Origin::Platform {
            return None;
        }
        let declared = self.jvm.classes.resolve(interface.name, method.member);
        if declared.is_some_and(|found| found.has_code() || found.class.origin == Origin::Platform) {
            return None;
        }
        let supertypes =
            self.jvm.classes.ancestry(interface.name).types.iter().filter(|&&it| !self.jvm.classes.is_platform(it));
        let on_types = self.jvm.classes.lineage(interface.name).flat_map(|class| &class.markers);
        let mut owners = declared.iter().flat_map(|found| &found.method.markers).chain(supertypes).chain(on_types);
        let model = owners.find_map(|&owner| {
            self.jvm
                .modeller()
                .own_model(Type::of(owner), method.member, false)
                .filter(|_| !self.jvm.classes.is_platform(owner))
        })?;
        // The same model, under the name that the project's code uses.
        self.jvm.modeller().inherited_model(Type::of(interface.name), method.member, false).or(Some(model))
    }

    /// Proxies, classes that could not be read, and those that are hidden by another of the same name.
    pub(super) fn may_have_unseen_heirs(&self, class: &Class) -> bool {
        let is_heir = |&twin: &Name| twin != class.name && self.jvm.classes.is_subtype(twin, class.name);
        self.jvm.facts().may_be_proxy(class)
            || class.origin == Origin::Project
                && (self.jvm.has_unread_code() || self.jvm.classes.duplicates.iter().any(is_heir))
    }

    /// Whether the project declares this interface, and leaves it to somebody else to implement the method.
    pub(super) fn is_left_to_others(&self, interface: &'static Class, method: MethodRef) -> bool {
        let has_objects = |name: Name| {
            !self.jvm.classes.call_sites_of(name).is_empty()
                || self.jvm.classes.get(name).is_some_and(|it| !it.is_interface())
        };
        let is_open = |found: Definition| !found.has_code() || matches!(found.steps(), [Step::Return { .. }]);
        interface.origin == Origin::Project
            && interface.is_interface()
            && !interface.flags.contains(AccessFlags::ANNOTATION)
            && self.jvm.classes.resolve(interface.name, method.member).is_some_and(is_open)
            && !self.jvm.classes.descendants(interface.name).any(has_objects)
    }

    /// Whether these, the implementations of a method, all leave its work to another object of their kind.
    pub(super) fn only_forward(&self, functions: &[Name], kind: &Class, method: MethodRef) -> bool {
        if !kind.is_abstract() || kind.origin == Origin::Platform || kind.is_sealed {
            return false;
        }
        let mut bodies = functions.iter().map(|&function| self.code_of(function));
        let mut has_forwarder = false;
        let all = bodies.all(|body| {
            // No proxy extends a class, so there a result that comes another way is the real thing.
            let may_branch = |body: &Definition| {
                kind.is_interface()
                    || method.member.returns_nothing()
                    || body.steps().iter().all(|it| it.targets().is_empty())
            };
            let forwards = body.filter(may_branch).is_some_and(|body| self.forwards(body, method));
            has_forwarder |= forwards;
            forwards || body.is_some_and(is_unsupported)
        });
        all && has_forwarder
    }

    fn code_of(&self, function: Name) -> Option<Definition> {
        match self.jvm.functions.get(function)? {
            Function::Method(definition) => Some(definition),
            Function::Lambda(class, site) => {
                let target = self.jvm.lambda_at(class, site)?.target;
                self.jvm.classes.resolve(target.class, target.member)
            }
            _ => None,
        }
    }

    /// A subclass of a wrapper is a wrapper too, whatever it puts in the method's place.
    fn forwards(&self, body: Definition, method: MethodRef) -> bool {
        let is_same = |callee: MethodRef| {
            (callee.member == method.member || callee.member == body.member())
                && self.jvm.classes.get(callee.class).is_some_and(Class::is_abstract)
                && (self.jvm.classes.is_subtype(callee.class, method.class)
                    || self.jvm.classes.is_subtype(method.class, callee.class))
        };
        let versions = self.jvm.classes.lineage(body.class.name).filter_map(|class| class.method(body.member()));
        let mut pending: Vec<_> = versions.filter(|version| version.has_code()).collect();
        if !body.has_code() && is_same(body.reference()) {
            return true;
        }
        let mut seen = FxHashSet::default();
        while let Some(caller) = pending.pop().filter(|_| seen.len() < MOST_METHODS) {
            if !seen.insert((caller.class.name, caller.member().key)) {
                continue;
            }
            for (kind, callee) in self.jvm.facts().calls_in(caller) {
                if kind == Invoke::Virtual && is_same(callee) {
                    return true;
                }
                pending.extend(self.helper(caller.class, callee));
            }
        }
        false
    }

    /// What a wrapper may forward through: a method of its own, or an adapter that is the only one of its type.
    fn helper(&self, wrapper: &Class, callee: MethodRef) -> Option<Definition> {
        let found =
            self.jvm.classes.resolve(callee.class, callee.member).filter(|it| it.class.origin != Origin::Platform)?;
        if found.has_code() {
            return self.jvm.classes.is_subtype(wrapper.name, found.class.name).then_some(found);
        }
        let classes =
            self.jvm.classes.descendants(callee.class).take(MOST_METHODS).filter_map(|it| self.jvm.classes.get(it));
        let mut bodies = classes.filter_map(|class| class.method(callee.member)).filter(|body| body.has_code());
        bodies.next().filter(|_| bodies.next().is_none())
    }
}

fn is_unsupported(body: Definition) -> bool {
    matches!(body.steps(), [Step::New(class), .., Step::Throw] if &**class == "java.lang.UnsupportedOperationException")
        && !body.is(AccessFlags::SYNTHETIC)
}
