//! Constants and arrays.

use purity_ir::{Class as Effect, Field, Name, Receiver, Var};

use super::{Lowering, Value};
use crate::classfile::{Constant, Decoded, Step, slots};
use crate::names::{CLASS, STRING};
use crate::types::element_of;

impl Lowering<'_> {
    pub(super) fn constant(&mut self, constant: Constant) {
        let (value, size) = match constant {
            Constant::Integer(_) => (None, 1),
            Constant::Text(_) => (Some(self.literal(constant, *STRING)), 1),
            Constant::Class(_) => (Some(self.literal(constant, *CLASS)), 1),
            Constant::Literal(ty) => (self.emitter.typed_constant(ty), slots(&ty)),
            Constant::MethodType(_) => (self.emitter.typed_constant("java.lang.invoke.MethodType".into()), 1),
            Constant::MethodHandle(..) | Constant::FieldHandle(_) => (Some(self.emitter.builder.opaque(None)), 1),
            Constant::Computed(ty) => {
                let value = self.emitter.builder.lose(Effect::Unknown, Some("a dynamic constant".into()));
                (self.emitter.typed(value, ty), slots(&ty))
            }
        };
        self.push_slots(value, size);
    }

    fn literal(&mut self, constant: Constant, ty: Name) -> Var {
        if let Some(&(_, var)) = self.literals.iter().find(|(known, _)| *known == constant) {
            return var;
        }
        let var = self.emitter.builder.constant(ty);
        self.literals.push((constant, var));
        self.emitter.note(var, Receiver::Exact(ty))
    }

    pub(super) fn literal_in(&self, value: Value) -> Option<Constant> {
        self.literals.iter().find(|&&(_, var)| Some(var) == value).map(|&(constant, _)| constant)
    }

    pub(super) fn load_element(&mut self, size: u8, reference: bool) -> Decoded<()> {
        let array = self.pop_slots(2u8)?;
        let value = array.and_then(|array| {
            let element = self.emitter.builder.load(array, Field::Element);
            match self.emitter.type_of(array).filter(|_| reference) {
                Some(Receiver::Exact(ty) | Receiver::Declared(Some(ty)))
                    if let Some(ty) = element_of(&self.emitter.jvm.types().ty(ty).class) =>
                {
                    self.emitter.typed(element, ty)
                }
                _ => reference.then_some(element),
            }
        });
        self.push_slots(value, size);
        Ok(())
    }

    pub(super) fn new_array(&mut self, at: usize, ty: Name, dimensions: u8) -> Decoded<()> {
        self.pop_slots(dimensions)?;
        let zero = Step::Constant(Constant::Integer(0));
        let array = if dimensions == 1 && at > self.block_start && self.code.steps[at - 1] == zero {
            // With no elements, it is safe to share.
            let empty = self.emitter.builder.new_frozen(ty, Vec::new());
            Some(self.emitter.note(empty, Receiver::Exact(ty)))
        } else {
            let levels: Vec<_> = std::iter::successors(Some(ty), |ty| element_of(ty)).take(dimensions.into()).collect();
            levels.into_iter().rev().fold(None, |inner: Value, ty| {
                Some(self.emitter.new_object(ty, inner.map(|inner| (Field::Element, inner)).into_iter().collect()))
            })
        };
        self.push_slots(array, 1u8);
        Ok(())
    }
}
