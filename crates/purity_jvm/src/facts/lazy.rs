//! Lazy values, such as Kotlin's `val total by lazy { ... }`. One is a harmless cache on the same terms as one that is written out.

use purity_ir::Name;

use super::Facts;
use crate::classfile::{Class, Definition, FieldRef, Invoke, Member, Step};
use crate::functions::pseudo;
use crate::types::{exactly, lambda_type};

impl Facts<'_> {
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

    /// Whether each function that the project puts in the field gives the same whenever it runs.
    pub(super) fn holds_fixed_recipes(&self, class: &'static Class, field: FieldRef) -> bool {
        let is_fixed = |&ty: &Name| {
            let (owner, site) = self.jvm.types().ty(ty).site?;
            let (owner, lambda) = (self.jvm.classes.get(owner)?, self.jvm.lambda_at(owner, site)?);
            self.methods_reading_fixed_state(owner, owner.method(lambda.target.member)?, &[])?;
            self.captures_little(owner, lambda.site).then_some(())
        };
        let stored = class.field(field.name).map(|field| self.stored_in(class, field));
        stored.is_some_and(|it| !it.is_lost && !it.types.is_empty() && it.types.iter().all(|ty| is_fixed(ty).is_some()))
    }

    /// Only its object, or values.
    fn captures_little(&self, class: &Class, captures: &Member) -> bool {
        captures.params.iter().all(|&ty| ty == class.name || !self.can_change_through(ty))
    }

    fn recipe_in(&self, class: &'static Class, steps: &[Step], field: FieldRef) -> Option<(Name, Definition)> {
        let store = steps.iter().position(|step| *step == Step::PutField(field))?;
        let mut before = steps[..store].iter().rev().filter(|step| !matches!(step, Step::Cast(_)));
        if !matches!(before.next()?, Step::Invoke(Invoke::Static, it) if it.is("kotlin.LazyKt", "lazy")) {
            return None;
        }
        let (recipe, captures, body) = match *before.next()? {
            Step::InvokeDynamic(site) => {
                let lambda = self.jvm.lambda_at(class.name, site)?;
                (lambda_type(class.name, site), lambda.site, class.method(lambda.target.member)?)
            }
            Step::Invoke(Invoke::Special, made) => {
                let call = pseudo("invoke").member;
                (exactly(made.class), made.member, self.jvm.classes.get(made.class)?.method(call)?)
            }
            _ => return None,
        };
        self.captures_little(class, captures).then_some((recipe, body))
    }
}
