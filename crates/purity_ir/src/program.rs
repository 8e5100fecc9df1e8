//! The questions that the engine asks about a program.

use crate::{Birth, Body, Callers, Exposure, Field, Mention, Name, Op, Party};

/// Called from many threads, in no fixed order. An answer must never depend on which questions came
/// before it. The engine asks most questions only once, so there is no need to remember answers.
pub trait Program: Sync {
    /// The body of any function that this program has named, or [`Body::unreadable`].
    fn body(&self, function: Name) -> Body;

    /// Where a send can go.
    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch;

    /// Where else a send goes when no caller shows its receiver: to what the program itself puts in that place.
    fn collaborators(&self, _part: Part<'_>, _selector: Name) -> Vec<Target> {
        Vec::new()
    }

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

    /// Whether an accessor only adds to what its field holds, and leaves the access to be made as well.
    fn only_adds(&self, _accessor: Name) -> bool {
        false
    }

    /// The function that fills a global. What it stores is constant until other code writes there.
    fn initialiser(&self, _global: Name) -> Option<Name> {
        None
    }

    /// Whether a global is the project's own.
    fn is_own(&self, _global: Name) -> bool {
        true
    }

    /// Whether a field of a global, or of an object of this type, cannot be assigned once its owner is made.
    fn is_final(&self, _owner: Name, _field: Field) -> bool {
        false
    }

    /// The functions that may hold such an instruction, or `None` if there are too many to list. It may list more than
    /// do, and never fewer.
    fn search(&self, _mention: Mention) -> Option<Vec<Name>> {
        None
    }

    /// Likewise.
    fn callers(&self, _function: Name) -> Option<Callers> {
        None
    }

    /// The field of its receiver that a send may take its function from.
    fn called_field(&self, _selector: Name) -> Option<Name> {
        None
    }

    /// Whether a call, or a send, load or store on such a receiver, may start the function.
    fn may_call(&self, op: &Op, _receiver: Receiver, function: Name) -> bool {
        matches!(*op, Op::Call { function: called, .. } if called == function)
    }

    /// A function that does to its first argument, an object of this exact type, all that a party can by calling it
    /// or its methods. It passes its second argument to each, and returns all their results. [`Party::Later`] only
    /// calls the object itself.
    fn call_all(&self, _ty: Name, _party: Party) -> Option<Name> {
        None
    }

    fn exposure(&self, _ty: Name, _birth: Birth) -> Exposure {
        Exposure::Called
    }

    /// True when no body ever stores, so that values are worth following only as far as a send.
    /// What a callee throws is then not followed: it is caught as something opaque.
    fn is_immutable(&self) -> bool {
        false
    }

    /// Whether a value of this exact type can do more than an open dispatch allows for, as a lazy
    /// stream can. A function that has one of these, and also
    /// sends by contract to a value whose source was not followed, is `unknown`.
    fn breaks_contract(&self, _ty: Name) -> bool {
        false
    }

    /// What the open dispatch of a selector leaves out.
    fn omission(&self, _selector: Name) -> Omission {
        Omission::LostValues
    }

    /// How users spell a type, global, selector or field name.
    fn display(&self, name: Name) -> String {
        name.to_string()
    }
}

/// The targets that an open dispatch does not list. They matter for a value whose source was not followed. Each kind
/// takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Nothing,
    /// Those of the types that [`Program::breaks_contract`] names.
    ContractBreakers,
    /// Those that only a value which the analysis has lost could have.
    LostValues,
    /// Those that callers are trusted not to pass, and that any value but an argument could have.
    AllButArguments,
}

/// A parameter, or something that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part<'a> {
    pub function: Name,
    pub parameter: u16,
    pub path: &'a [Field],
    /// The type that casts gave it.
    pub declared: Option<Name>,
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
    /// Further targets, which ought to keep the contract that `targets` stand for. On part of an argument, they make
    /// a condition if one does not.
    pub heirs: Vec<Target>,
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
        Self { targets: targets.into_iter().collect(), heirs: Vec::new(), certainty: Certainty::Settled }
    }

    pub fn open(targets: impl IntoIterator<Item = Target>) -> Self {
        Self { targets: targets.into_iter().collect(), heirs: Vec::new(), certainty: Certainty::Open }
    }

    pub fn callback(targets: impl IntoIterator<Item = Target>) -> Self {
        Self { targets: targets.into_iter().collect(), heirs: Vec::new(), certainty: Certainty::Callback }
    }
}
