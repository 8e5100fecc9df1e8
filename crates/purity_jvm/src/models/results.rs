//! What `call <result>` makes: a new object of a method's result type.

use purity_ir::{Allocation, Field, Name, Op, Var};

use super::Trait;
use super::body::Fitting;
use crate::classfile::{Class, generic_method, is_primitive};
use crate::names::OBJECT;
use crate::types::{element_of, roughly, split_arguments};

impl Fitting<'_> {
    /// It holds `contents`, or else whatever the method's signature says.
    pub(super) fn result(&mut self, contents: Option<Var>) -> Option<Var> {
        let (jvm, ty) = (self.emitter.jvm, self.model.member.result);
        if is_primitive(&ty) {
            return None;
        }
        if jvm.facts().is_value(ty) {
            return Some(self.emitter.new_value(ty));
        }
        let fields = match contents {
            Some(contents) => vec![(Field::Element, contents)],
            None if &*self.model.member.name == "clone" => {
                return Some(self.emitter.builder.new_object(roughly(&self.model.owner.class), Vec::new()));
            }
            None if ty == *OBJECT || self.generic_result() == "?" => return Some(self.emitter.builder.opaque(None)),
            None => self.declared_contents(ty),
        };
        let to = self.emitter.builder.variable();
        let object = Box::new(Allocation { ty: roughly(&ty), frozen: false, fields });
        self.emitter.builder.push(Op::New { to, object });
        Some(to)
    }

    fn generic_result(&self) -> String {
        let found = self.emitter.jvm.classes.resolve(self.model.owner.class, self.model.member);
        found.and_then(|found| generic_method(found.method.signature?)).map(|(_, result)| result).unwrap_or_default()
    }

    fn declared_contents(&mut self, ty: Name) -> Vec<(Field, Var)> {
        let (jvm, generic) = (self.emitter.jvm, self.generic_result());
        let arguments = generic.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>')).map(split_arguments);
        match (element_of(&ty), arguments.as_deref()) {
            (Some(element), _) => vec![(Field::Element, self.some(element))],
            (_, Some([keys, values])) => {
                vec![
                    (Field::hidden("keys"), self.some(Name::new(keys))),
                    (Field::Element, self.some(Name::new(values))),
                ]
            }
            (_, Some([only])) => vec![(Field::Any, self.some(Name::new(only)))],
            _ if jvm.modeller().is_modelled(ty) && !jvm.facts().inherits_trait(ty, Trait::Container) => Vec::new(),
            _ if self.is_abstract_data(ty) => Vec::new(),
            _ => vec![
                (Field::Any, self.emitter.builder.opaque(None)),
                (Field::hidden("keys"), self.emitter.builder.opaque(None)),
            ],
        }
    }

    /// An abstract type with no type parameters, such as `IntStream`, holds no objects that a caller can get at.
    fn is_abstract_data(&self, ty: Name) -> bool {
        let jvm = self.emitter.jvm;
        jvm.classes.get(ty).is_some_and(Class::is_abstract)
            && (!jvm.facts().inherits_trait(ty, Trait::Container)
                || ["Int", "Long", "Double"].iter().any(|kind| ty.contains(kind)))
    }

    /// Some object of a type.
    fn some(&mut self, generic: Name) -> Var {
        let ty = self.emitter.jvm.types().ty(generic).class;
        if is_primitive(&ty) {
            self.emitter.nothing
        } else if self.emitter.jvm.facts().is_value(ty) {
            self.emitter.new_value(ty)
        } else if let Some(element) = element_of(&ty) {
            let element = self.some(element);
            self.emitter.builder.new_object(ty, vec![(Field::Element, element)])
        } else {
            self.emitter.builder.opaque(Some(ty).filter(|ty| &**ty != "?"))
        }
    }
}
