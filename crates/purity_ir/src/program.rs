//! The questions that the engine asks about a program.

use crate::{Body, Field, Name};

/// Called from many threads, in no fixed order. An answer must never depend on which questions came
/// before it. The engine asks most questions only once, so there is no need to remember answers.
pub trait Program: Sync {
    /// The body of any function that this program has named, or [`Body::unreadable`].
    fn body(&self, function: Name) -> Body;

    /// Where a send can go.
    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch;

    /// What a cast to `to` knows about a value, or `None` when the value cannot be a `to`.
    /// An exact type only needs to pass or fail; a declared one is replaced by the answer.
    fn narrow(&self, _value: Receiver, to: Name) -> Option<Name> {
        Some(to)
    }

    /// A declared type whose dispatch takes in every method of this exact one. When a summary holds too
    /// many kinds of fresh object, those with the same supertype become one. Types that count by
    /// contract, or that a declared receiver never reaches, must have none.
    fn supertype(&self, _exact: Name) -> Option<Name> {
        None
    }

    /// False for a type of constant that has no fields, so that loading from one gives nothing.
    fn has_parts(&self, _constant: Name) -> bool {
        true
    }

    /// The declared type of what a field holds, given the declared type of its owner.
    fn field_type(&self, _owner: Name, _field: Field) -> Option<Name> {
        None
    }

    /// The function that runs when a field of such a value is touched: a getter gets the object, and
    /// a setter the object and the value. It replaces the access, unless the field is `Any` or `Deep`.
    fn accessor(&self, _receiver: Receiver, _field: Field, _access: Access) -> Option<Name> {
        None
    }

    /// The function that fills a global. What it stores is constant until other code writes there.
    fn initialiser(&self, _global: Name) -> Option<Name> {
        None
    }

    /// Functions that might write to what a global's initialiser made. The engine analyses them as
    /// soon as the global is read. Functions that are asked about anyway need not be listed.
    fn writers(&self, _global: Name) -> Vec<Name> {
        Vec::new()
    }

    /// Functions that get no verdict but might write to any global, such as anonymous event handlers.
    fn unlisted(&self) -> Vec<Name> {
        Vec::new()
    }

    /// True when no body ever stores, so that values are worth following only as far as a send.
    /// What a callee throws is then not followed: it is caught as something opaque.
    fn is_immutable(&self) -> bool {
        false
    }

    /// Whether a value of this exact type can do more than an open dispatch allows for, as a lazy
    /// stream can. With immutable data the engine may forget a value; a function that makes one of
    /// these and also sends to a forgotten value is then `unknown`.
    fn breaks_contract(&self, _ty: Name) -> bool {
        false
    }

    /// False for a selector whose open dispatch leaves out nothing that [`Self::breaks_contract`] names.
    fn goes_by_contract(&self, _selector: Name) -> bool {
        true
    }

    /// How users spell a type, global, selector or field name.
    fn display(&self, name: Name) -> String {
        name.to_string()
    }
}

/// What is known about a value's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Receiver {
    /// A constant, or an object whose allocation was seen.
    Exact(Name),
    /// An argument, part of one, or something opaque, with the type that casts gave it.
    Declared(Option<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Get,
    Set,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispatch {
    /// All of these may run. None means that the send can only fail, which is no effect.
    pub targets: Vec<Target>,
    pub certainty: Certainty,
}

/// Matters for declared receivers only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Knowing the exact type could not change the answer, so the targets are called at once.
    Settled,
    /// The send waits for a caller that knows the receiver. Where none does, the targets are called.
    Open,
    /// Like `Open`, and the receiver is also somebody's callback: on an argument that makes a
    /// condition, and on an opaque value a `higher_order` lost trail. With targets, they alone give
    /// the result; with none, the result may be anything that the callback could reach.
    Callback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub function: Name,
    /// Whether the receiver is passed in front of the send's arguments.
    pub takes_receiver: bool,
}

impl Target {
    pub fn method(function: Name) -> Self {
        Self { function, takes_receiver: true }
    }

    pub fn function(function: Name) -> Self {
        Self { function, takes_receiver: false }
    }
}

impl Dispatch {
    pub fn settled(targets: impl IntoIterator<Item = Target>) -> Self {
        Self { targets: targets.into_iter().collect(), certainty: Certainty::Settled }
    }

    pub fn open(targets: impl IntoIterator<Item = Target>) -> Self {
        Self { targets: targets.into_iter().collect(), certainty: Certainty::Open }
    }

    pub fn callback(targets: impl IntoIterator<Item = Target>) -> Self {
        Self { targets: targets.into_iter().collect(), certainty: Certainty::Callback }
    }
}
