//! Expressions and statements, which are one kind of thing here.

use purity_ir::{Class, Name};

use super::{Annotation, BindingId, FunctionId, ImportId, NodeId, ShapeId};

pub(crate) type List = Box<[NodeId]>;

#[derive(Debug)]
pub(crate) enum Node {
    Nullish,
    /// A boolean or a big integer too.
    Number,
    /// A string, with its text if that is short enough to be a key.
    Text(Option<Name>),
    /// With its [`regexp_type`].
    RegExp(&'static str),
    Array(List),
    /// In an array or among arguments.
    Spread(NodeId),
    Object(ShapeId, Box<[Property]>),
    Function(FunctionId),

    Var(BindingId),
    /// A binding that a type annotation mentions.
    TypeName(BindingId),
    /// A name that the file does not declare.
    Global(Name),
    Import(ImportId),
    /// Any module below a folder, which is given from this file's. With whether it is as a namespace.
    ComputedImport(Name, bool),
    /// Applies the decorators of a class, which the node gives.
    Decorate(FunctionId, NodeId),
    This,
    Param(u16),
    /// An array of the arguments from this position on.
    Rest(u16),
    Caught,

    Member(NodeId, Key),
    /// Whatever iterating over the value gives.
    Elements(NodeId),
    Assign {
        target: NodeId,
        value: NodeId,
        how: Assignment,
    },
    Call {
        callee: NodeId,
        /// Given where it is not the callee's object, as for `super`.
        this: Option<NodeId>,
        arguments: List,
    },
    New {
        callee: NodeId,
        arguments: List,
    },
    Operation(Operator, List),
    Typed(NodeId, Box<Annotation>),
    Await(NodeId),
    Promise(NodeId),
    Yield(NodeId),
    Lost(Class, Name),

    /// Its value is that of its last part.
    Block(List),
    If {
        test: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    /// `??` too.
    Or(NodeId, NodeId),
    And(NodeId, NodeId),
    /// A loop, `switch`, `try` or label: control may pass from anywhere inside to the start of any
    /// part, or to the end. Its subtree starts at `first`.
    Region {
        first: NodeId,
        parts: List,
    },
    /// `break` or `continue`.
    Jump,
    Return(NodeId),
    Throw(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Named(Name),
    /// A literal number. The largest stands for any that is not a small whole one.
    Index(u16),
    Computed(NodeId),
    /// The function that gets this property.
    Getter(Name),
    Setter(Name),
    /// The object's prototype.
    Base,
}

impl Node {
    pub fn may_be_function(&self) -> bool {
        !matches!(
            self,
            Self::Nullish
                | Self::Number
                | Self::Text(_)
                | Self::RegExp(_)
                | Self::Array(_)
                | Self::Object(..)
                | Self::Operation(..)
        )
    }
}

impl Key {
    pub fn name(self) -> Option<Name> {
        if let Self::Named(name) | Self::Getter(name) | Self::Setter(name) = self { Some(name) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Property {
    Keyed(Key, NodeId),
    Spread(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assignment {
    Plain,
    /// `||=`, `&&=` and `??=`.
    Logical,
    /// `+=`.
    Add,
    /// `++`, `*=` and the like.
    Arithmetic,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    /// Any whose result is a number or a boolean, and that is not listed below.
    Arithmetic,
    Add,
    /// Turns its operands into text.
    Template,
    Not,
    TypeOf,
    Equal,
    NotEqual,
    InstanceOf,
}

/// The type of a regular expression. One with the flag `g` or `y` remembers where it stopped.
pub(crate) fn regexp_type(flags: &str) -> &'static str {
    match (flags.contains('g'), flags.contains('y')) {
        (true, _) => "GlobalRegExp",
        (false, true) => "StickyRegExp",
        (false, false) => "RegExp",
    }
}

/// What the source shows a value to be, as far as a test could tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Undefined,
    Null,
    /// Either of those, as `== null` asks.
    Nullish,
    Boolean(bool),
    Text(Name),
    /// A new object or array.
    Object,
    Function,
}
