//! Which methods might write to a class's statics.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::Name;

use super::{Listing, listings};
use crate::Jvm;
use crate::classfile::{Class, Definition, FieldRef, Origin, Step, is_primitive};
use crate::entries::is_generated;
use crate::functions::{Function, full_name};
use crate::models::Trait;

/// A method's use of a static field.
pub(crate) struct StaticUse {
    owner: Name,
    user: Definition,
    /// It assigns the field, or takes an array or a collection from it.
    is_likely_write: bool,
    makes_lambdas: bool,
}

impl Jvm {
    /// Any use counts in the class's own nest and in the project. Elsewhere in the dependencies, a
    /// use of a shared singleton would draw in half the class path, so only likely writes count.
    pub(crate) fn possible_writers(&self, global: Name) -> Vec<Name> {
        let Some(class) = self.classes.get(global) else { return Vec::new() };
        let nest: Vec<Name> = self.classes.nest(class).iter().map(|class| class.name).collect();
        let mut users = nest.clone();
        if class
            .fields
            .iter()
            .any(|field| field.flags.contains(AccessFlags::STATIC) && !field.flags.contains(AccessFlags::PRIVATE))
        {
            let heirs = if class.origin == Origin::Platform { vec![global] } else { self.classes.descendants(global) };
            users.extend(heirs.into_iter().flat_map(|heir| self.classes.field_users(heir)));
        }
        users.sort();
        users.dedup();
        let mut writers = Vec::new();
        for user in users.into_iter().filter_map(|name| self.classes.get(name)) {
            let is_near = user.origin == Origin::Project || nest.contains(&user.name);
            for found in self.static_uses(user).iter().filter(|found| found.owner == global) {
                if is_near || found.is_likely_write {
                    writers.push(self.inherited(found.user));
                }
                if is_near && found.makes_lambdas && found.is_likely_write {
                    let name = format!("eager {}", full_name(found.user.reference()));
                    writers.push(self.functions.add(name, Function::Eager(found.user)));
                }
            }
        }
        writers.sort();
        writers.dedup();
        writers
    }

    /// They have no verdicts of their own, so nothing else would have them analysed.
    pub(crate) fn unlisted_methods(&self) -> Vec<Name> {
        let definitions = self.classes.project.iter().flat_map(|(_, class)| class.definitions());
        let is_written = |definition: &Definition| {
            definition.is_lambda() || definition.class.is_kotlin() && is_generated(*definition)
        };
        definitions
            .filter(|definition| definition.has_code())
            .filter(is_written)
            .map(|definition| self.inherited(definition))
            .collect()
    }

    fn static_uses(&self, class: &'static Class) -> Arc<Vec<StaticUse>> {
        self.memos.static_uses.get(class.name, || {
            let mut uses = Vec::new();
            for Listing { definition, code } in listings(class) {
                let is_own_initialiser = |owner: Name| definition.member().is_initialiser() && owner == class.name;
                let makes_lambdas = code.steps.iter().any(|step| matches!(step, Step::InvokeDynamic(_)))
                    && !definition.member().is_initialiser()
                    && !self.only_initialises(definition);
                for step in &code.steps {
                    let (field, is_likely_write) = match *step {
                        Step::PutStatic(field) => (field, true),
                        Step::GetStatic(field) if self.can_change_through(field) => {
                            (field, field.ty.ends_with("[]") || self.inherits_trait(field.ty, Trait::Container))
                        }
                        _ => continue,
                    };
                    if let Some((owner, _)) =
                        self.classes.field(field).filter(|(owner, _)| !is_own_initialiser(owner.name))
                    {
                        uses.push(StaticUse { owner: owner.name, user: definition, is_likely_write, makes_lambdas });
                    }
                }
            }
            Arc::new(uses)
        })
    }

    fn can_change_through(&self, field: FieldRef) -> bool {
        !is_primitive(&field.ty) && !self.is_value(field.ty)
    }
}
