//! Kotlin's `val total by lazy { ... }`, which is a harmless cache on the same terms as one that is written out.

use purity_ir::Name;

use crate::Jvm;
use crate::classfile::{Class, Definition, FieldRef, Invoke, Step};
use crate::functions::pseudo;
use crate::types::{exactly, lambda_type};

impl Jvm {
    /// The type of the function that works out this getter's value, if it may as well run at every call.
    pub(crate) fn lazy_recipe(&self, getter: Definition) -> Option<Name> {
        let [Step::Load { local: 0, .. }, Step::GetField(field), ..] = *getter.steps() else { return None };
        let class = getter.class;
        if field.class != class.name || !field.name.ends_with("$delegate") || !getter.member().params.is_empty() {
            return None;
        }
        let mut constructors = class.definitions().filter(|method| method.member().is_constructor());
        let (recipe, body) = constructors.find_map(|constructor| self.recipe_in(class, constructor.steps(), field))?;
        self.methods_reading_fixed_state(class, body, &[]).map(|_| recipe)
    }

    /// A recipe that captures only its object, or values.
    fn recipe_in(&self, class: &'static Class, steps: &[Step], field: FieldRef) -> Option<(Name, Definition)> {
        let store = steps.iter().position(|step| *step == Step::PutField(field))?;
        let mut before = steps[..store].iter().rev().filter(|step| !matches!(step, Step::Cast(_)));
        if !matches!(before.next()?, Step::Invoke(Invoke::Static, it) if it.is("kotlin.LazyKt", "lazy")) {
            return None;
        }
        let (recipe, captures, body) = match *before.next()? {
            Step::InvokeDynamic(site) => {
                let lambda = self.lambda_at(class.name, site)?;
                (lambda_type(class.name, site), lambda.site, class.method(lambda.target.member)?)
            }
            Step::Invoke(Invoke::Special, made) => {
                let call = pseudo("invoke").member;
                (exactly(made.class), made.member, self.classes.get(made.class)?.method(call)?)
            }
            _ => return None,
        };
        captures.params.iter().all(|&ty| ty == class.name || !self.can_change_through(ty)).then_some((recipe, body))
    }
}
