//! Which methods might write to a class's statics.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{BodyKind, Field as IrField, Name};

use super::{Listing, listings};
use crate::Jvm;
use crate::classfile::{Class, Definition, Field, Invoke, Origin, Step, is_primitive};
use crate::entries::is_generated;
use crate::functions::{Function, full_name};
use crate::lower::{Detail, Emitter};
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
        writers.extend(self.calls_on_constants(class));
        writers.sort();
        writers.dedup();
        writers
    }

    /// Every instance of an enum or a singleton is one of its constants, so whatever a method does to
    /// its receiver, it does to static state. This function calls each method on each constant.
    fn calls_on_constants(&self, class: &'static Class) -> Option<Name> {
        let is_static = |field: &&Field| field.flags.contains(AccessFlags::STATIC);
        let constants: Vec<_> = class.fields.iter().filter(is_static).filter(|field| field.ty == class.name).collect();
        let can_change = |field: &Field| !field.flags.contains(AccessFlags::FINAL) || self.can_change_through(field.ty);
        let has_state = class.fields.iter().filter(|field| !is_static(field)).any(can_change);
        if constants.is_empty() || !has_state || class.origin == Origin::Platform || !has_fixed_instances(class) {
            return None;
        }
        let mut emitter = Emitter::new(self, class.name, BodyKind::Source, Detail::Lean);
        emitter.builder.body.file = Some(self.source_name(class));
        let statics = emitter.builder.global(class.name);
        let loads: Vec<_> =
            constants.iter().map(|field| emitter.builder.load(statics, IrField::Named(field.name))).collect();
        let (receiver, given) = (emitter.builder.join(loads), emitter.builder.opaque(None));
        for method in class.definitions().filter(|method| method.is_virtual()) {
            emitter.builder.line = method.line();
            let arguments: Vec<_> =
                std::iter::once(receiver).chain(method.member().params.iter().map(|_| given)).map(Some).collect();
            emitter.invoke(Invoke::Virtual, method.reference(), &arguments);
        }
        Some(self.functions.add(format!("calls on {}", class.name), Function::Made(Arc::new(emitter.finish()))))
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
                        Step::GetStatic(field) if self.can_change_through(field.ty) => {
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

    fn can_change_through(&self, ty: Name) -> bool {
        !is_primitive(&ty) && !self.is_value(ty)
    }
}

fn has_fixed_instances(class: &'static Class) -> bool {
    let is_hidden = |method: Definition| {
        !method.member().is_constructor() || method.is(AccessFlags::PRIVATE | AccessFlags::SYNTHETIC)
    };
    let makes_one_later = |listing: Listing| {
        !listing.definition.member().is_initialiser() && listing.code.steps.contains(&Step::New(class.name))
    };
    class.flags.contains(AccessFlags::ENUM)
        || class.definitions().all(is_hidden) && !listings(class).any(makes_one_later)
}
