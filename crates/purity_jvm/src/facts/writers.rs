//! Which methods might write to a class's statics.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{BodyKind, Builder, Field, Name};

use crate::Jvm;
use crate::classfile::{Class, Definition, Origin, Step};
use crate::entries::is_generated;
use crate::functions::{Function, full_name, pseudo};
use crate::models::Trait;
use crate::types::lambda_type;

/// A method's use of a static field.
pub(super) struct StaticUse {
    owner: Name,
    user: Definition,
    /// It assigns the field, or takes an array or a collection from it.
    is_likely_write: bool,
    /// The instance field that it puts the static's object in.
    kept_in: Option<Name>,
    /// A function that calls the method reference which it binds to the static's object.
    bound: Option<Name>,
}

impl Jvm {
    /// Any use counts in the class's own nest and in the project. Elsewhere in the dependencies, a
    /// use of a shared singleton would draw in half the class path, so only likely writes count.
    pub(crate) fn possible_writers(&self, global: Name) -> Vec<Name> {
        let Some(class) = self.classes.get(global) else { return Vec::new() };
        let nest: Vec<Name> = self.classes.nest(class).iter().map(|class| class.name).collect();
        let mut users = nest.clone();
        if class.fields.iter().any(|field| field.is_static() && !field.flags.contains(AccessFlags::PRIVATE)) {
            let heirs = if class.origin == Origin::Platform {
                vec![global]
            } else {
                self.classes.descendants(global).collect()
            };
            users.extend(heirs.into_iter().flat_map(|heir| self.classes.field_users(heir)));
        }
        users.sort();
        users.dedup();
        let mut writers: Vec<_> = self.injections(class).collect();
        let mut suspects = self.users_of_instances(class);
        for user in users.into_iter().filter_map(|name| self.classes.get(name)) {
            let is_near = user.origin == Origin::Project || nest.contains(&user.name);
            for found in self.static_uses(user).iter().filter(|found| found.owner == global) {
                if (is_near || found.is_likely_write) && !(user.name == global && found.user.member().is_initialiser())
                {
                    writers.push(self.inherited(found.user));
                }
                writers.extend(found.bound.filter(|_| is_near));
                if is_near && found.is_likely_write && self.makes_closures(found.user) {
                    suspects.push(found.user);
                }
                if let Some(field) = found.kept_in.filter(|_| user.origin == Origin::Project) {
                    let reads_it = |step: &Step| matches!(step, Step::GetField(read) if read.name == field);
                    suspects
                        .extend(self.nest_methods(user).iter().filter(|method| method.steps().iter().any(reads_it)));
                }
            }
        }
        let later =
            suspects.into_iter().filter(|&method| !method.member().is_initialiser() && !self.only_initialises(method));
        writers.extend(later.map(|method| {
            self.functions.add(format!("worst {}", full_name(method.reference())), Function::Worst(method))
        }));
        writers.sort();
        writers.dedup();
        writers
    }

    fn makes_closures(&self, method: Definition) -> bool {
        method.steps().iter().any(|step| match *step {
            Step::InvokeDynamic(site) => self.lambda_at(method.class.name, site).is_some(),
            Step::New(class) => class.contains('$') && self.classes.get(class).is_some_and(Class::is_closure),
            _ => false,
        })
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

    pub(crate) fn may_write_statics(&self, method: Definition) -> bool {
        method.steps().iter().any(|step| self.is_likely_write(step))
    }

    fn is_likely_write(&self, step: &Step) -> bool {
        match step {
            Step::GetStatic(field) => {
                field.ty.ends_with("[]")
                    || self.can_change_through(field.ty) && self.inherits_trait(field.ty, Trait::Container)
            }
            _ => matches!(step, Step::PutStatic(_)),
        }
    }

    /// A lambda's body is analysed whether or not it is called, but `NAMES::add` has no body. If the
    /// step starts such a reference, this makes a function that calls it.
    fn call_of_reference(&self, user: Definition, at: usize, owner: Name) -> Option<Name> {
        let [
            Step::GetStatic(field),
            Step::Duplicate { .. },
            Step::Invoke(..),
            Step::Pop(_),
            Step::InvokeDynamic(site),
            ref later @ ..,
        ] = user.steps()[at..]
        else {
            return None;
        };
        if self.runs_at_once(later.first()) {
            return None;
        }
        let mut builder = Builder::new(user.reference().id().into(), BodyKind::Source);
        (builder.body.file, builder.line) = (Some(self.source_name(user.class)), user.code()?.lines[at]);
        let (statics, ty) = (builder.global(owner), lambda_type(user.class.name, site));
        let receiver = builder.load(statics, Field::Named(field.name));
        let reference = builder.new_frozen(ty, vec![(Field::Capture(0), receiver)]);
        builder.send(self.functions.selector(pseudo("<call>")), reference, []);
        let name = format!("call of step {at} in {}", full_name(user.reference()));
        Some(self.functions.add(name, Function::Made(Arc::new(builder.finish()))))
    }

    fn static_uses(&self, class: &'static Class) -> Arc<Vec<StaticUse>> {
        self.memos.facts.static_uses.get(class.name, || {
            let mut uses = Vec::new();
            for user in class.definitions() {
                for (at, step) in user.steps().iter().enumerate() {
                    let field = match *step {
                        Step::PutStatic(field) => field,
                        Step::GetStatic(field) if self.can_change_through(field.ty) => field,
                        _ => continue,
                    };
                    let Some((owner, _)) = self.classes.field(field) else { continue };
                    let kept_in = match (step, user.steps().get(at + 1)) {
                        (Step::GetStatic(_), Some(Step::PutField(own))) => Some(own.name),
                        _ => None,
                    };
                    let bound = self.call_of_reference(user, at, owner.name);
                    if bound.is_some() || !(user.member().is_initialiser() && owner.name == class.name) {
                        uses.push(StaticUse {
                            owner: owner.name,
                            user,
                            is_likely_write: self.is_likely_write(step),
                            kept_in,
                            bound,
                        });
                    }
                }
            }
            Arc::new(uses)
        })
    }
}
