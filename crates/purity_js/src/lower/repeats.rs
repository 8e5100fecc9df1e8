//! Giving the engine no more instructions than it needs.
//!
//! The heap has no order, so a second load or cast of the same values could only give what the first did.

use purity_ir::{Field, Name, Region, Var};
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::link::Module;
use crate::runtime::emit;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Repeatable {
    Load(Var, Field),
    Cast(Var, Name),
    Constant(Name),
    Export(Module, bool, Name),
}

pub(super) type Emitted = FxHashMap<(Region, Repeatable), Var>;

impl Lowerer<'_> {
    pub(super) fn once(&mut self, instruction: Repeatable) -> Var {
        if let Some(&everywhere) = self.emitted.get(&(Region::default(), instruction)) {
            return everywhere;
        }
        let builder = &mut self.builder;
        *self.emitted.entry((builder.region, instruction)).or_insert_with(|| match instruction {
            Repeatable::Load(object, field) => builder.load(object, field),
            Repeatable::Cast(values, ty) => builder.cast(values, ty),
            Repeatable::Constant(ty) => builder.constant(ty),
            Repeatable::Export(module, is_namespace, name) => {
                emit::export(self.linker, builder, module, is_namespace, name)
            }
        })
    }

    pub(super) fn load(&mut self, object: Var, field: Field) -> Var {
        if object == self.nothing { object } else { self.once(Repeatable::Load(object, field)) }
    }
}
