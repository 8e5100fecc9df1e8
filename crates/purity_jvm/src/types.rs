//! The names that stand for types in the IR, and what casts do to them.
//!
//! | Name | Meaning |
//! | --- | --- |
//! | `a.List`, `int[]` | A class or an array. |
//! | `a.List<a.Item>` | A container of the JDK, or a class with a field of its type variable, with what it is declared to hold. |
//! | `=a.List` | A declared type that rules out subclasses. |
//! | `~a.List` | An object that a model or `clone` made: of this type or some subtype. |
//! | `a.List:tag` | A kind of object with models of its own, such as the console. |
//! | `a.Main$$Lambda$7` | The lambda that entry 7 of the class's constant pool makes. |
//! | `a.Task@a.Bus.tasks` | A function, or a container of them, that was found in this field. Other types get the mark if their own class fills the field with more than the JDK's plain objects. |
//! | `a.Task@a.Bus.` | One that this class's code got in some other way than as a parameter. |
//!
//! A function keeps the first of these marks that a cast gives it. With none, it is a caller's callback.

use noak::AccessFlags;
use purity_ir::{Field, Name, Receiver};

use crate::Jvm;
use crate::classfile::{self, Class, Origin, is_primitive};
use crate::models::Trait;
use crate::names::{OBJECT, THROWABLE};

const LAMBDA: &str = "$$Lambda$";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    /// For a lambda, its interface.
    pub class: Name,
    pub precision: Precision,
    pub tag: Option<&'static str>,
    /// The text between the angle brackets.
    pub arguments: Option<&'static str>,
    /// For a lambda, the class that makes it and the index of the call site.
    pub site: Option<(Name, u16)>,
    pub holder: Option<Holder>,
}

/// Where a function was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holder {
    pub class: Name,
    pub field: Option<Name>,
}

impl Holder {
    pub fn mark(self, ty: Name) -> Name {
        format!("{ty}@{}.{}", self.class, self.field.map_or("", Name::as_str)).into()
    }
}

fn unmarked(ty: Name) -> Name {
    ty.split_once('@').map_or(ty, |(ty, _)| ty.into())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Exact for an object whose allocation was seen, and otherwise an upper bound.
    Plain,
    Exactly,
    Roughly,
}

pub(crate) fn lambda_type(class: Name, site: u16) -> Name {
    format!("{class}{LAMBDA}{site}").into()
}

pub(crate) fn exactly(ty: Name) -> Name {
    format!("={ty}").into()
}

pub(crate) fn roughly(ty: &str) -> Name {
    format!("~{ty}").into()
}

pub(crate) fn element_of(array: &str) -> Option<Name> {
    array.strip_suffix("[]").map(Name::new)
}

impl Type {
    pub fn of(class: Name) -> Self {
        Self { class, precision: Precision::Plain, tag: None, arguments: None, site: None, holder: None }
    }

    pub fn is_array(self) -> bool {
        self.class.ends_with("[]")
    }

    pub fn tagged(self, tag: &'static str) -> Self {
        Self { tag: Some(tag), ..self }
    }
}

/// Splits type arguments at the commas that no angle brackets enclose.
pub(crate) fn split_arguments(arguments: &str) -> Vec<&str> {
    let mut depth = 0;
    let at_top = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ',' && depth == 0
    };
    arguments.split(at_top).collect()
}

/// Which of its class's type variables a field is declared as.
fn variable_of(class: &Class, field: &classfile::Field) -> Option<usize> {
    let name = field.signature?.strip_prefix('T')?.strip_suffix(';')?;
    class.type_variables.iter().position(|&variable| variable == name)
}

/// Relates the types that the engine passes around.
pub(crate) struct Types<'a> {
    pub jvm: &'a Jvm,
}

impl Types<'_> {
    pub(crate) fn ty(&self, name: Name) -> Type {
        self.jvm.memos.types.get(name, || {
            if let Some((class, field)) = name.split_once('@').and_then(|(_, holder)| holder.rsplit_once('.')) {
                let holder = Holder { class: class.into(), field: (!field.is_empty()).then(|| field.into()) };
                return Type { holder: Some(holder), ..self.ty(unmarked(name)) };
            }
            let (precision, text) = match (name.as_str().strip_prefix('='), name.as_str().strip_prefix('~')) {
                (Some(text), _) => (Precision::Exactly, text),
                (_, Some(text)) => (Precision::Roughly, text),
                _ => (Precision::Plain, name.as_str()),
            };
            if let Some((class, site)) = self.lambda_site(text) {
                return Type { precision: Precision::Exactly, site: Some(site), ..Type::of(class) };
            }
            let (text, arguments) = match (text.split_once('<'), text.rsplit_once('>')) {
                (Some((class, rest)), Some((_, ""))) => (class.to_owned(), rest.strip_suffix('>')),
                (Some((class, _)), Some((_, dimensions))) => ([class, dimensions].concat(), None),
                _ => (text.to_owned(), None),
            };
            let text = Name::new(&text).as_str();
            let (class, tag) = text.split_once(':').map_or((text, None), |(class, tag)| (class, Some(tag)));
            Type { class: class.into(), precision, tag, arguments, site: None, holder: None }
        })
    }

    fn lambda_site(&self, text: &str) -> Option<(Name, (Name, u16))> {
        let (owner, index) = text.rsplit_once(LAMBDA)?;
        let (owner, index) = (Name::new(owner), index.parse().ok()?);
        Some((self.jvm.classes.get(owner)?.call_site(index).ok()?.member.result, (owner, index)))
    }

    /// The declared type to cast to, given a generic one: type arguments count where they say what an object holds.
    pub(crate) fn declared_type(&self, erased: Name, generic: Option<&str>) -> Name {
        let fits = |generic: &&str| generic.strip_prefix(&*erased).is_some_and(|rest| rest.starts_with('<'));
        let holds_one = |class: &Class| {
            class.origin != Origin::Platform && class.fields.iter().any(|field| variable_of(class, field).is_some())
        };
        let counts = || self.is_container(erased) || self.jvm.classes.get(erased).is_some_and(holds_one);
        generic.filter(fits).filter(|_| counts()).map_or(erased, Name::new)
    }

    fn is_container(&self, class: Name) -> bool {
        class.starts_with("java.") && self.jvm.facts().inherits_trait(class, Trait::Container)
    }

    /// What a field of an array or a container is declared to hold.
    pub(crate) fn content_type(&self, owner: Name, field: Field) -> Option<Name> {
        let ty = self.ty(owner);
        let mut holder = ty.holder;
        let content = if ty.is_array() {
            element_of(&ty.class).filter(|_| field == Field::Element)?.as_str()
        } else if !self.is_container(ty.arguments.and(Some(ty.class))?) {
            let (class, Field::Named(name)) = (self.jvm.classes.get(ty.class)?, field) else { return None };
            holder = Some(Holder { class: class.name, field: Some(name) });
            *split_arguments(ty.arguments?).get(variable_of(class, class.field(name)?)?)?
        } else {
            let arguments = split_arguments(ty.arguments?);
            match (&arguments[..], field) {
                ([only] | [_, only], Field::Element) => *only,
                ([only], Field::Named(name)) if &*name == "value" => *only,
                ([keys, _], Field::Hidden(name)) if &*name == "keys" => *keys,
                _ => return None,
            }
        };
        (content != "?" && content != &**OBJECT).then(|| self.marked(content.into(), holder))
    }

    /// Whether this is a function type, or an array or a container that is declared to hold one.
    pub(crate) fn holds_functions(&self, name: Name) -> bool {
        self.jvm.memos.holds_functions.get(name, || {
            let ty = self.ty(name);
            let parts = ty.arguments.into_iter().flat_map(split_arguments).map(Name::new).chain(element_of(&ty.class));
            ty.site.is_none()
                && self.jvm.classes.get(ty.class).is_some_and(|class| self.jvm.dispatcher().is_functional(class))
                || parts.into_iter().any(|part| self.holds_functions(part))
        })
    }

    /// The type with its holder's mark, if it can have one and has none yet.
    pub(crate) fn marked(&self, ty: Name, holder: Option<Holder>) -> Name {
        holder.filter(|_| self.holds_functions(ty) && self.ty(ty).holder.is_none()).map_or(ty, |holder| holder.mark(ty))
    }

    pub(crate) fn narrow_type(&self, value: Receiver, to: Name) -> Option<Name> {
        match value {
            Receiver::Declared(Some(bound)) if bound.contains('@') || to.contains('@') => {
                let narrowed = self.narrow_class(Receiver::Declared(Some(unmarked(bound))), unmarked(to))?;
                Some(match self.ty(bound).holder {
                    Some(holder) => holder.mark(narrowed),
                    None if self.holds_functions(bound) => narrowed,
                    None => self.marked(narrowed, self.ty(to).holder),
                })
            }
            Receiver::Declared(_) => self.narrow_class(value, to),
            Receiver::Exact(_) => self.narrow_class(value, unmarked(to)),
        }
    }

    fn narrow_class(&self, value: Receiver, to: Name) -> Option<Name> {
        if is_primitive(&to) {
            return None;
        }
        let target = self.ty(to);
        let (name, exact) = match value {
            Receiver::Declared(None) => return Some(to),
            Receiver::Declared(Some(name)) => (name, false),
            Receiver::Exact(name) => (name, true),
        };
        let ty = self.ty(name);
        let settled = ty.precision == Precision::Exactly || (exact && ty.precision == Precision::Plain);
        if self.is_assignable(ty.class, target.class) {
            let says_more = target.precision == Precision::Exactly
                || target.tag.is_some()
                || ty.tag.is_none() && ty.arguments.is_none() && target.arguments.is_some();
            return Some(if !settled && says_more && ty.class == target.class { to } else { name });
        }
        // A lambda may have marker interfaces, and a missing supertype may be anything.
        if ty.site.is_some() && self.jvm.classes.get(target.class).is_none_or(Class::is_interface)
            || self.jvm.classes.ancestry(ty.class).missing.is_some()
        {
            return Some(if settled { name } else { to });
        }
        if settled && !(ty.is_array() && target.is_array()) || exact && !self.may_stand_for(ty.class, target.class) {
            return None;
        }
        let carried = ty
            .arguments
            .filter(|_| target.arguments.is_none() && self.is_container(ty.class) && self.is_container(target.class));
        let narrowed = carried.filter(|_| target.tag.is_none()).map_or(to, |text| format!("{to}<{text}>").into());
        self.may_overlap(ty.class, target.class).then_some(narrowed)
    }

    pub(crate) fn is_assignable(&self, from: Name, to: Name) -> bool {
        match (element_of(&from), element_of(&to)) {
            (Some(from), Some(to)) => from == to || !is_primitive(&from) && self.is_assignable(from, to),
            (Some(_), None) => matches!(&*to, "java.lang.Object" | "java.lang.Cloneable" | "java.io.Serializable"),
            _ => self.jvm.classes.is_subtype(from, to),
        }
    }

    /// A model's `~List` is one of the JDK's lists, but its `~Throwable` may be anybody's.
    fn may_stand_for(&self, rough: Name, target: Name) -> bool {
        !self.jvm.classes.is_platform(rough)
            || rough == *OBJECT
            || self.jvm.classes.is_platform(target)
            || self.jvm.classes.is_subtype(rough, *THROWABLE)
    }

    /// Whether one object can be of both classes.
    pub(crate) fn may_be(&self, left: Name, right: Name) -> bool {
        self.is_assignable(left, right) || self.may_overlap(left, right)
    }

    fn may_overlap(&self, left: Name, right: Name) -> bool {
        if self.is_assignable(right, left) || left.ends_with("[]") && right.ends_with("[]") {
            return true;
        }
        let open_to = |one: &Class, other: &Class| one.is_interface() && !other.flags.contains(AccessFlags::FINAL);
        match (self.jvm.classes.get(left), self.jvm.classes.get(right)) {
            (Some(left), Some(right)) if self.jvm.classes.ancestry(right.name).missing.is_none() => {
                open_to(left, right) || open_to(right, left)
            }
            _ => !left.ends_with("[]") && !right.ends_with("[]"),
        }
    }
}
