//! Finding code by what it mentions. To prove a global constant, the engine follows it through just the
//! bodies that it reaches, and the front end says where to look for the next.

use crate::{Field, Name};

/// Something that an instruction may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mention {
    /// A load or a store of one field of a global.
    Global(Name, Field),
    /// A load, a store or a call of a named field, on an object that may be an `owner`. The object has got out of
    /// sight in the function `near`.
    Field { name: Name, owner: Option<Name>, near: Name },
}

/// All the ways in which a function can be started.
#[derive(Clone, Debug, Default)]
pub struct Callers {
    /// The project's users, or a framework, may call it with objects of their own.
    pub has_users: bool,
    /// Each may hold an instruction of which [`crate::Program::may_call`] is true.
    pub by_name: Vec<Name>,
    /// The types, such as its closure's, whose objects can lead to it wherever they go. Each comes with a function
    /// that may make one.
    pub by_value: Vec<(Name, Name)>,
}

/// What counts as done by the project's own code, when its users get hold of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// Nothing. It is one of many, and whoever changes it has chosen to.
    Trusted,
    /// It, or any of its methods, is called.
    Called,
    /// It is also handed back to any code that uses its fields, since that code is there for no other object.
    HandedBack,
}

/// Where an object that users get hold of comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Birth {
    /// An initialiser made it, and left it in a variable of its global.
    Variable,
    /// An initialiser made it, and left it in another object.
    Part,
    /// A function made it.
    Call,
}
