//! What a cast lets through.

use purity_ir::{Name, Receiver};

use super::Symbol;
use crate::link::{Linker, Type};
use crate::tree::ShapeKind;

/// The declared type of a value that `typeof` has shown not to be an object.
pub(crate) const NOT_AN_OBJECT: &str = "primitive";

/// The type of the functions that have source code. Calling one whose origin is not known does nothing.
pub(super) const SOURCE_FUNCTION: &str = "source function";

/// A declared type that only rules some objects out, and says nothing about the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Filter {
    /// `Array.isArray` has turned it down.
    NonArray,
    /// `typeof` has called it an object.
    Object,
    /// `typeof` has not called it a function.
    NonFunction,
    /// It has no `Symbol.iterator`.
    NonIterable,
    /// It has the mark of a library's protocol.
    Marked,
    /// It is taken for an object of a class, whose `constructor` makes new ones.
    Instance,
}

impl Filter {
    const ALL: [Self; 6] =
        [Self::NonArray, Self::Object, Self::NonFunction, Self::NonIterable, Self::Marked, Self::Instance];

    pub fn name(self) -> &'static str {
        match self {
            Self::NonArray => "non-array",
            Self::Object => "object",
            Self::NonFunction => "non-function",
            Self::NonIterable => "non-iterable",
            Self::Marked => "marked",
            Self::Instance => "instance",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|filter| filter.name() == name)
    }

    fn admits(self, linker: &Linker, ty: Name) -> bool {
        let is_collection = matches!(&*ty, "Array" | "String" | "Map" | "Set" | "Iterator");
        let is_function = || match linker.symbols.find(ty) {
            Some(symbol) => matches!(symbol, Symbol::Function(_) | Symbol::Method(_) | Symbol::BuiltinMethods(_)),
            None => {
                ty.starts_with("Bound") || ty.strip_prefix('&').is_some_and(|path| linker.builtins.is_function(path))
            }
        };
        match self {
            Self::NonArray => &*ty != "Array",
            Self::Object => &*ty != "String" && !is_function(),
            Self::NonFunction => !is_function(),
            Self::NonIterable | Self::Marked => !is_collection,
            Self::Instance => true,
        }
    }
}

impl From<Filter> for Type {
    fn from(filter: Filter) -> Self {
        Self::builtin(filter.name(), [])
    }
}

/// Annotations can be wrong, so they never rule an object out. Tests do.
pub(crate) fn narrow(linker: &Linker, value: Receiver, to: Name) -> Option<Name> {
    let shape = |name| if let Some(Symbol::Shape(shape)) = linker.symbols.find(name) { Some(shape) } else { None };
    match (value, Filter::parse(&to)) {
        (Receiver::Exact(ty), _) if &*to == SOURCE_FUNCTION => {
            matches!(linker.symbols.find(ty), Some(Symbol::Function(_) | Symbol::Method(_))).then_some(to)
        }
        _ if &*to == SOURCE_FUNCTION => Some(to),
        (Receiver::Exact(ty), _) if &*to == NOT_AN_OBJECT => {
            let is_object = shape(ty).is_some() || matches!(&*ty, "Object" | "Array" | "Map" | "Set" | "Date");
            (!is_object).then_some(to)
        }

        (Receiver::Declared(Some(known)), None) if linker.builtins.is_heir(known, to) => Some(known),
        (Receiver::Exact(ty), Some(filter)) => filter.admits(linker, ty).then_some(to),
        (Receiver::Declared(Some(known)), Some(Filter::Instance)) if Filter::parse(&known).is_some() => Some(to),
        (Receiver::Declared(Some(known)), filter) if filter.is_some() || &*known == NOT_AN_OBJECT => Some(known),
        // One of the project's interfaces says nothing of a package's value.
        (Receiver::Declared(Some(known)), None)
            if matches!(linker.symbols.find(known), Some(Symbol::Foreign(_)))
                && shape(to).is_some_and(|it| it.get().kind == ShapeKind::Interface) =>
        {
            Some(known)
        }
        (Receiver::Declared(Some(known)), None) => match shape(known).zip(shape(to)) {
            Some((inner, outer))
                if outer.get().kind == ShapeKind::Interface || linker.lineage(inner).shapes.contains(&outer) =>
            {
                Some(known)
            }
            _ => Some(to),
        },
        _ => Some(to),
    }
}
