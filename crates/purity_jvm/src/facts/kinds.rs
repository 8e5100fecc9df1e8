//! What kind of object a class makes.

use purity_ir::{Field, Name};

use super::Facts;
use crate::classfile::{self, Class, Origin, is_primitive};
use crate::models::Trait;
use crate::names::{ENUM, OBJECT, THROWABLE};

impl Facts<'_> {
    pub(crate) fn is_value(&self, class: Name) -> bool {
        // A subclass outside the JDK, as of `File`, may have state and methods of its own.
        self.jvm.library.has_trait(class, Trait::Value) && !self.jvm.classes.has_heirs(class)
    }

    /// Whether something that a field or variable of this type holds could be changed.
    pub(crate) fn can_change_through(&self, ty: Name) -> bool {
        !is_primitive(&ty) && !self.is_value(ty)
    }

    /// Whether the objects of exactly this class have nothing that can change, so that one is as good as another.
    pub(crate) fn is_stateless(&self, class: Name) -> bool {
        self.jvm.memos.facts.stateless.get(class, || {
            let is_fixed =
                |field: &classfile::Field| field.is_static() || field.is_final() && !self.can_change_through(field.ty);
            let adds_no_state = |class: &Class| {
                class.is_interface()
                    || class.name == *ENUM
                    || !self.jvm.modeller().is_modelled(class.name) && class.fields.iter().all(is_fixed)
            };
            self.jvm.classes.ancestry(class).missing.is_none() && self.jvm.classes.lineage(class).all(adds_no_state)
        })
    }

    /// Whether a store to an object of this exact type can only come from a summary that has lost its types.
    pub(crate) fn lacks_field(&self, exact: Name, field: Field) -> bool {
        // Models change what they know nothing of, such as a stream or a checksum, by storing to `[]`.
        let is_left_alone = |class: &Class| match class.origin {
            Origin::Platform => {
                !self.jvm.modeller().is_modelled(class.name)
                    && (class.name.starts_with("java.lang.")
                        || class.methods.is_empty()
                        || class.marked_functional
                        || self.inherits_trait(class.name, Trait::Container))
            }
            origin => origin == Origin::Project,
        };
        matches!(field, Field::Element | Field::Hidden(_))
            && self.jvm.memos.facts.own_fields_only.get(exact, || {
                self.jvm.classes.get(exact).is_some_and(|class| class.origin == Origin::Project)
                    && self.jvm.classes.ancestry(exact).missing.is_none()
                    && self.jvm.classes.lineage(exact).all(is_left_alone)
            })
    }

    /// Whether a static of this class, or a field of its objects, is assigned only while its owner is made.
    pub(crate) fn never_changes(&self, owner: Name, field: Field) -> bool {
        let ty = self.jvm.types().ty(owner);
        let is_real = |class: &Class| {
            class.is_interface()
                || class.name == *ENUM
                || class.name == *OBJECT
                || !self.jvm.modeller().is_modelled(class.name)
        };
        let fields = || self.jvm.classes.lineage(ty.class).flat_map(|class| &class.fields);
        match field {
            Field::Named(name) => {
                let mut named = fields().filter(|field| field.name == name).peekable();
                named.peek().is_some() && named.all(classfile::Field::is_final)
            }
            Field::Any => {
                self.jvm.classes.get(ty.class).is_some_and(|class| class.flags.contains(noak::AccessFlags::FINAL))
                    && self.jvm.classes.ancestry(ty.class).missing.is_none()
                    && self.jvm.classes.lineage(ty.class).all(is_real)
                    && fields().all(|field| field.is_static() || field.is_final())
            }
            _ => false,
        }
    }

    /// Making one of the JDK's exceptions is pure, and what it holds is not worth following.
    pub(crate) fn is_platform_exception(&self, class: Name) -> bool {
        self.jvm.classes.get(class).is_some_and(|class| class.origin == Origin::Platform)
            && self.jvm.classes.is_subtype(class, *THROWABLE)
    }

    pub(crate) fn inherits_trait(&self, class: Name, wanted: Trait) -> bool {
        self.jvm.classes.ancestry(class).types.iter().any(|&ancestor| self.jvm.library.has_trait(ancestor, wanted))
    }
}
