//! Statics that no bytecode assigns, because a framework or reflection does.

use std::sync::Arc;

use purity_ir::{BodyKind, Builder, Field as IrField, Name};

use super::Facts;
use crate::classfile::{Class, Field, Origin, Step, simple_name};
use crate::functions::Function;
use crate::models::Trait;

impl Facts<'_> {
    /// Code that uses an object from a static which its class never assigns expects somebody else to.
    pub(crate) fn is_set_from_outside(&self, class: &'static Class, field: &Field) -> bool {
        let assigned = || {
            let nest = self.nest_methods(class);
            let steps = nest.iter().flat_map(|method| method.steps());
            Arc::new(
                steps.filter_map(|step| if let Step::PutStatic(put) = step { Some(put.name) } else { None }).collect(),
            )
        };
        !field.is_final()
            && self.can_change_through(field.ty)
            && !self.jvm.memos.facts.assigned_statics.get(class.name, assigned).contains(&field.name)
    }

    /// A function that stands for such a write to a static.
    pub(crate) fn injection(&self, class: &'static Class, field: &Field) -> Option<Name> {
        let injector =
            (!field.is_final() && class.origin != Origin::Platform).then(|| self.injector(class, field))??;
        let mut builder = Builder::new(injector.into(), BodyKind::Source);
        (builder.body.file, builder.body.is_open) = (Some(self.jvm.source_name(class)), true);
        let (statics, given) = (builder.global(class.name), builder.variable());
        builder.store(statics, IrField::Named(field.name), given);
        let name = format!("injection into {}.{}", class.name, field.name);
        Some(self.jvm.functions.add(name, Function::Made(Arc::new(builder.finish()))))
    }

    fn injector(&self, class: &Class, field: &Field) -> Option<String> {
        let mut annotations = field.annotations.iter().map(|annotation| simple_name(annotation));
        if let Some(annotation) = annotations.find(|&name| !self.jvm.library.has_trait(name.into(), Trait::Describes)) {
            return Some(format!("whatever reads @{annotation}"));
        }
        self.is_written_by_reflection(class, field.name).then(|| "reflection".to_owned())
    }
}
