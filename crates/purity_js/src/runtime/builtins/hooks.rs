//! How a model asks what kind of object it has: `send .%clone/0(x)` reaches `hook:clone.Date` if `x` is a date.
//!
//! No code of the project can answer, so such a send is never a condition.

use purity_ir::{Dispatch, Name, Receiver, Target};

use crate::link::Linker;
use crate::runtime::Symbol;
use crate::tree::ShapeKind;

/// The hook that a selector names.
pub(crate) fn hook(selector: &str) -> Option<&str> {
    selector.strip_prefix(".%")?.strip_suffix("/0")
}

pub(crate) fn hooked(linker: &Linker, receiver: Receiver, hook: &str) -> Dispatch {
    let kind = |ty: Name| match linker.symbols.find(ty) {
        Some(Symbol::Shape(shape)) if matches!(shape.get().kind, ShapeKind::Instance(_)) => "instance",
        _ => ty.as_str(),
    };
    let target = |kind| linker.builtins.hook(hook, kind).map(Target::method);
    match receiver {
        Receiver::Exact(ty) => Dispatch::settled(target(kind(ty))),
        Receiver::Declared(ty) => Dispatch::open(target(ty.map_or("any", kind))),
    }
}
