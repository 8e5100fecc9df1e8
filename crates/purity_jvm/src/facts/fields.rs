//! What a class's own methods put in its fields.

use std::sync::Arc;

use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Facts;
use crate::classfile::{Class, Code, Constant, Definition, Field, Invoke, Member, Origin, Step, generic_field};
use crate::functions::pseudo;
use crate::names::MAP;
use crate::types::{Type, exactly, lambda_type};

/// The tag of a map that is kept in order of access, so that reading it changes it.
const RECENT: &str = "recent";

#[derive(Default)]
pub(super) struct Assignments {
    /// The one class or lambda that a field is given new objects of, or `None` if it gets anything else.
    exact: FxHashMap<Name, Option<Name>>,
    recent_maps: FxHashSet<Name>,
}

impl Facts<'_> {
    /// A type that says more about an instance field than its declaration does.
    pub(crate) fn narrower_type(&self, class: &'static Class, field: &Field) -> Option<Name> {
        if !self.can_change_through(field.ty) || field.flags.contains(noak::AccessFlags::SYNTHETIC) {
            return None;
        }
        let assignments = self.assignments(class);
        if assignments.recent_maps.contains(&field.name) {
            let declared = self.jvm.types().declared_type(field.ty, field.signature.and_then(generic_field).as_deref());
            return Some(format!("{}:{RECENT}{}", field.ty, &declared[field.ty.len()..]).into());
        }
        assignments
            .exact
            .get(&field.name)
            .copied()
            .flatten()
            .filter(|_| field.is_final() && !self.is_written_by_reflection(class, field.name))
    }

    /// The function for what a call does besides, on a declared type that is known to be in order of access.
    pub(crate) fn reordering(&self, declared: Name, member: &Member) -> Option<Name> {
        let ty = self.jvm.types().ty(declared);
        let reorders =
            matches!(&*member.name, "get" | "getOrDefault") && (ty.tag == Some(RECENT) || self.is_recent_map(ty.class));
        reorders.then(|| self.jvm.modeller().own_model(Type::of(*MAP), pseudo("<reorder>").member, false))?
    }

    fn is_recent_map(&self, class: Name) -> bool {
        let own = self.jvm.classes.lineage(class).filter(|class| class.origin != Origin::Platform);
        self.jvm.classes.is_subtype(class, "java.util.LinkedHashMap".into())
            && own
                .flat_map(Class::definitions)
                .any(|method| method.member().is_constructor() && makes_recent_map(method))
    }

    fn assignments(&self, class: &'static Class) -> Arc<Assignments> {
        self.jvm.memos.facts.assignments.get(class.name, || {
            let mut found = Assignments::default();
            for code in class.definitions().filter_map(Definition::code) {
                if code.steps.iter().any(|step| matches!(step, Step::PutField(_))) {
                    self.note_assignments(class, code, &mut found);
                }
            }
            Arc::new(found)
        })
    }

    fn note_assignments(&self, class: &Class, code: &Code, found: &mut Assignments) {
        let jump_targets = code.jump_targets();
        // A map that was put in a variable may go into any later field.
        let (mut has_recent_map, mut is_in_variable) = (false, false);
        for (at, pair) in code.steps.windows(2).enumerate() {
            has_recent_map |= self.gives_recent_map(&code.steps[..=at]);
            is_in_variable |= has_recent_map && matches!(pair[1], Step::Store { .. });
            let Step::PutField(field) = pair[1] else { continue };
            let made = match pair[0] {
                _ if jump_targets[at + 1] => None,
                Step::Invoke(Invoke::Special, method) if method.member.is_constructor() => Some(exactly(method.class)),
                Step::InvokeDynamic(site) => {
                    self.jvm.lambda_at(class.name, site).map(|_| lambda_type(class.name, site))
                }
                _ => None,
            };
            let known = found.exact.entry(field.name).or_insert(made);
            *known = known.filter(|&known| Some(known) == made && !self.is_value(self.jvm.types().ty(known).class));

            if std::mem::replace(&mut has_recent_map, is_in_variable) && self.jvm.classes.is_subtype(field.ty, *MAP) {
                found.recent_maps.insert(field.name);
            }
        }
    }

    /// Whether the last of these steps makes one, or calls a factory that does.
    fn gives_recent_map(&self, steps: &[Step]) -> bool {
        let is_own = |class: Name| !class.starts_with("java.");
        match steps.last() {
            Some(Step::Invoke(_, method)) if is_own(method.class) && method.member.is_constructor() => {
                self.is_recent_map(method.class)
            }
            Some(Step::Invoke(Invoke::Static, method))
                if is_own(method.class) && method.member.result.ends_with("Map") =>
            {
                let makes_subclass = |step: &Step| matches!(*step, Step::New(class) if self.is_recent_map(class));
                let factory = self.jvm.classes.resolve(method.class, method.member);
                factory.is_some_and(|factory| makes_recent_map(factory) || factory.steps().iter().any(makes_subclass))
            }
            _ => chooses_order(steps) && !makes_map_in_order_of_insertion(steps),
        }
    }
}

fn makes_recent_map(method: Definition) -> bool {
    let mut prefixes = (1..=method.steps().len()).map(|end| &method.steps()[..end]);
    prefixes.any(|steps| chooses_order(steps) && !makes_map_in_order_of_insertion(steps))
}

/// Whether the last step calls the constructor of `LinkedHashMap` that is told which order to keep.
fn chooses_order(steps: &[Step]) -> bool {
    matches!(steps.last(), Some(Step::Invoke(Invoke::Special, method))
        if &*method.member.key == "<init>(IFZ)V" && &*method.class == "java.util.LinkedHashMap")
}

/// Likewise, with a plain `false`.
pub(crate) fn makes_map_in_order_of_insertion(steps: &[Step]) -> bool {
    chooses_order(steps)
        && matches!(steps, [.., before, Step::Constant(Constant::Integer(0)), _] if before.falls_through())
}
