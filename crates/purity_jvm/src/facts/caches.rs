//! Harmless caches: private instance fields that are filled once, from unchanging state, by the
//! only code that reads them.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Facts;
use super::fills::Fill;
use crate::classfile::{Class, Definition, Field, FieldRef, Invoke, MethodRef, Origin, Step};
use crate::models::Trait;
use crate::names::OBJECT;

/// How many constructors, one calling the next, a view may have.
const MAX_WRAPPER_DEPTH: u32 = 6;

/// What a cache keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    View,
    /// An object whose state is nowhere else.
    Own,
}

/// Whether only its nest can change it.
pub(super) fn is_private_variable(field: &Field) -> bool {
    field.flags.contains(AccessFlags::PRIVATE) && !field.is_static() && !field.is_final()
}

impl Facts<'_> {
    pub(crate) fn is_harmless_cache(&self, class: &'static Class, field: Name) -> bool {
        self.cached_in(class, field).is_some()
    }

    pub(crate) fn caches_own_object(&self, class: &'static Class, field: Name) -> bool {
        class.field(field).is_some_and(|it| self.can_change_through(it.ty))
            && self.cached_in(class, field) == Some(Content::Own)
    }

    fn cached_in(&self, class: &'static Class, field: Name) -> Option<Content> {
        class.field(field).filter(|field| is_private_variable(field))?;
        self.jvm.memos.facts.caches.get(class.name, || Arc::new(self.caches(class))).get(&field).copied()
    }

    fn caches(&self, class: &'static Class) -> FxHashMap<Name, Content> {
        let nest = self.nest_methods(class);
        let fields = class.fields.iter().filter(|field| is_private_variable(field));
        let fields = fields.map(|field| FieldRef { class: class.name, name: field.name, ty: field.ty });
        let owned: Vec<_> = fields.filter_map(|field| Some((field, only_user(field, &nest)?))).collect();
        let is_filled = |&&(field, user): &&(FieldRef, Definition)| {
            let Some(code) = user.code() else { return false };
            let (fill, has_parameters) = (Fill::new(code, field), !user.member().params.is_empty());
            let mut guards = owned.iter().filter(|(_, other)| other.member() == user.member());
            guards.any(|&(field, _)| {
                let guard = Fill::new(code, field);
                fill.is_invisible(&guard, has_parameters)
                    && (!guard.is_dropped() || self.holds_fixed_recipes(class, field))
            })
        };
        let (filled, fillers): (Vec<_>, Vec<_>) = owned.iter().filter(is_filled).copied().unzip();
        let content = |(field, filler): (&FieldRef, Definition)| {
            let methods = self.methods_reading_fixed_state(class, filler, &filled)?;
            Some((field.name, if self.make_a_view(&methods) { Content::View } else { Content::Own }))
        };
        filled.iter().zip(fillers).filter_map(content).collect()
    }

    /// Whether these make a collection with no elements of its own, so that changing it changes what it shows.
    fn make_a_view(&self, methods: &[Definition]) -> bool {
        let steps = methods.iter().flat_map(|method| method.steps());
        let made = steps.filter_map(|step| if let Step::New(class) = *step { Some(class) } else { None });
        let has_elements = |class: &Class| {
            !class.is_abstract() && class.name != *OBJECT && self.jvm.modeller().is_modelled(class.name)
        };
        let mut collections = made.filter(|&class| self.inherits_trait(class, Trait::Container)).peekable();
        collections.peek().is_some() && !collections.any(|class| self.jvm.classes.lineage(class).any(has_elements))
    }

    /// The method and those that it hands its object to, unless one of them reads a field that changes.
    pub(super) fn methods_reading_fixed_state(
        &self,
        class: &'static Class,
        filler: Definition,
        filled: &[FieldRef],
    ) -> Option<Vec<Definition>> {
        let (mut seen, mut pending, mut methods) = (FxHashSet::default(), vec![filler], Vec::new());
        while let Some(method) = pending.pop() {
            methods.push(method);
            for (at, step) in method.steps().iter().enumerate() {
                let (kind, callee) = match *step {
                    Step::GetField(field)
                        if !filled.contains(&field) && !self.is_safe_read(field, &method.steps()[at + 1..]) =>
                    {
                        return None;
                    }
                    Step::Invoke(kind, callee) => (kind, callee),
                    Step::InvokeDynamic(site) if let Some(lambda) = self.jvm.lambda_at(method.class.name, site) => {
                        (lambda.kind, lambda.target)
                    }
                    _ => continue,
                };
                if !seen.insert((callee.class, callee.member.key)) {
                    continue;
                }
                if self.reads_inherited_elements(class, callee) {
                    return None;
                }
                pending.extend(self.related_targets(class, kind, callee));
            }
        }
        Some(methods)
    }

    /// A view may be cached although what it shows changes, since making it looks at nothing.
    fn is_safe_read(&self, field: FieldRef, later: &[Step]) -> bool {
        let only_pushes = |step: &&Step| match step {
            Step::Invoke(_, check) => check.is("java.util.Objects", "requireNonNull") || check.is(&OBJECT, "getClass"),
            _ => matches!(
                step,
                Step::Load { .. }
                    | Step::GetField(_)
                    | Step::GetStatic(_)
                    | Step::Constant(_)
                    | Step::Null
                    | Step::Duplicate { .. }
                    | Step::Pop(_)
                    | Step::Cast(_)
            ),
        };
        let is_wrapped = matches!(later.iter().find(|step| !only_pushes(step)),
            Some(&Step::Invoke(Invoke::Special, wrapper)) if wrapper.member.is_constructor() && self.looks_at_nothing(wrapper, MAX_WRAPPER_DEPTH));
        self.keeps_its_value(field) && (is_wrapped || self.holds_nothing_that_changes(field))
    }

    /// Whether a method only keeps its arguments, or checks them for null.
    fn looks_at_nothing(&self, method: MethodRef, depth: u32) -> bool {
        let Some(found) = self.jvm.classes.resolve(method.class, method.member) else { return false };
        if found.class.origin == Origin::Platform {
            return method.member.params.is_empty() && method.member.is_constructor()
                || &*method.member.name == "requireNonNull";
        }
        depth > 0
            && found.has_code()
            && found.steps().iter().all(|step| match *step {
                Step::Invoke(kind, callee) => kind != Invoke::Virtual && self.looks_at_nothing(callee, depth - 1),
                _ => !matches!(step, Step::GetField(_) | Step::LoadElement { .. } | Step::InvokeDynamic(_)),
            })
    }

    /// The elements of a class that extends one of the JDK's collections can always change.
    fn reads_inherited_elements(&self, class: &Class, callee: MethodRef) -> bool {
        let is_collection = |found: Definition| {
            self.jvm.modeller().is_modelled(found.class.name)
                && !found.class.is_interface()
                && self.inherits_trait(found.class.name, Trait::Container)
        };
        (callee.class == class.name || Some(callee.class) == class.superclass)
            && !callee.member.is_constructor()
            && self.jvm.classes.resolve(callee.class, callee.member).is_some_and(is_collection)
    }

    /// What a call may run, if it is to the class's nest or family, or takes an object of the class.
    fn related_targets(&self, class: &'static Class, kind: Invoke, callee: MethodRef) -> Vec<Definition> {
        let is_outside =
            |found: &Definition| found.class.origin != Origin::Platform || class.origin == Origin::Platform;
        let Some(named) = self
            .jvm
            .classes
            .get(callee.class)
            .filter(|named| named.origin != Origin::Platform || named.name == class.name)
        else {
            return Vec::new();
        };
        let is_family = self.jvm.classes.is_subtype(class.name, named.name);
        let is_related = is_family
            || named.nest_host.unwrap_or(named.name) == class.nest_host.unwrap_or(class.name)
            || callee.member.params.contains(&class.name);
        let mut targets: Vec<_> = self
            .jvm
            .classes
            .resolve(named.name, callee.member)
            .filter(|_| is_related)
            .into_iter()
            .filter(is_outside)
            .collect();
        if is_family && kind == Invoke::Virtual {
            targets.extend(self.jvm.classes.family(class.name).filter_map(|heir| heir.method(callee.member)));
        }
        targets
    }
}

/// The one instance method that uses the field. Constructors may also set it.
fn only_user(field: FieldRef, nest: &[Definition]) -> Option<Definition> {
    let touches = |method: &&Definition| {
        method.steps().iter().any(|step| match step {
            Step::GetField(used) => *used == field,
            Step::PutField(used) => *used == field && !method.member().is_constructor(),
            _ => false,
        })
    };
    let mut users = nest.iter().filter(touches);
    let only = users.next().filter(|_| users.next().is_none())?;
    (only.class.name == field.class && !only.is_static()).then_some(*only)
}
