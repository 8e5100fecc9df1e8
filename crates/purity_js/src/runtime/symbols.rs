//! The names that the engine is given, and what each stands for.

use std::fmt;

use dashmap::DashMap;
use purity_ir::{Arguments, Memo, Name};
use rustc_hash::FxBuildHasher;

use super::Glue;
use crate::claims::Offer;
use crate::link::{Foreign, In, Module};
use crate::tree::{BindingId, FunctionId, NodeId, ShapeId};

/// Any name that is not one of these belongs to a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    /// A function's body, and the type of its closures.
    Function(In<FunctionId>),
    /// The body of a function that has a model too, and the selector by which the model gets there.
    Original(In<FunctionId>),
    /// A closure taken on its own, for which the variables that it shares with others are state.
    /// Likewise a reducer, which gets a draft of its argument.
    Detached(In<FunctionId>),
    /// Calls the function that a binding holds.
    Wrapped(In<BindingId>),
    /// Makes a call that a module offers.
    Offered(Offer),
    /// Hands an export to the project's users.
    Exported(In<BindingId>),
    /// Stands for the objects of a top-level class, through which any code may get at the class and its prototype.
    Instance(In<FunctionId>),
    /// Calls an object of this type, and all its methods.
    CallAll {
        ty: Name,
        has_parts: bool,
    },
    /// Makes one call of the source, on parameters.
    BareCall(In<NodeId>),
    /// Makes one call of the source, with parameters for the local variables. The calls among its arguments may be left out.
    LoneCall {
        call: In<NodeId>,
        has_arguments: bool,
    },
    Glue(Glue),

    Global(Module),
    /// A global that holds one computed function of a bundle. If that is too complex to follow, the others are not lost with it.
    Part(In<NodeId>),
    PartInitialiser(In<NodeId>),
    /// The type of a class's instances, an object literal or an interface.
    Shape(In<ShapeId>),
    /// The type of the prototype of a sealed class.
    Prototype(In<ShapeId>),
    /// The type of a constant that links an object to a top-level prototype. Making the object then reads no module.
    Link(In<FunctionId>),
    /// The type of a module's namespace object.
    Namespace(Module),
    /// The type of a method that is read from an object, and has no properties worth following.
    Method(In<FunctionId>),
    /// The type of a value that is some method or other of a class.
    AnyMethod(In<ShapeId>),
    /// The type of the built-in methods of one name, which a property of a value with no type may be.
    BuiltinMethods(Name),
    Foreign(Foreign),
    /// The type of whatever comes from code that cannot be read.
    Missing(Name),
}

impl Symbol {
    /// The module that a body is from.
    pub fn module(self) -> Option<Module> {
        match self {
            Self::Function(function)
            | Self::Original(function)
            | Self::Instance(function)
            | Self::Glue(Glue::Construct(function, _)) => Some(function.module),
            Self::PartInitialiser(value) => Some(value.module),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Symbols {
    names: Memo<Symbol, Name>,
    symbols: DashMap<Name, Symbol, FxBuildHasher>,
}

impl Symbols {
    pub fn name(&self, symbol: Symbol) -> Name {
        self.names.get(symbol, || {
            let name = Name::from(match symbol {
                Symbol::Function(function) => format!("{}~{}", function.label(), function.id.0),
                other => format!("{other:?}"),
            });
            self.symbols.insert(name, symbol);
            name
        })
    }

    pub fn find(&self, name: Name) -> Option<Symbol> {
        self.symbols.get(&name).map(|symbol| *symbol)
    }
}

/// How many arguments a send has. Glue needs it to pass them on, and some models depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Arity {
    pub fixed: u16,
    pub spread: bool,
}

impl Arity {
    pub const NONE: Self = Self { fixed: 0, spread: false };

    pub const ANY: Self = Self { fixed: 0, spread: true };

    pub fn of(arguments: &Arguments) -> Self {
        Self { fixed: u16::try_from(arguments.fixed.len()).unwrap_or(u16::MAX / 2), spread: arguments.spread.is_some() }
    }
}

impl fmt::Display for Arity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.fixed, if self.spread { "+" } else { "" })
    }
}

/// What a send asks of its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    /// `call`: the arguments are `this` and then the function's own.
    Call,
    /// `run`: the same, where the source gives no `this`.
    Run,
    /// `.name/2`. The name is `*` where it is computed.
    Method(Name, Arity),
    /// `new/2`.
    New(Arity),
    /// `renew/2`: another object of the receiver's class, as in `new this.constructor()`.
    Renew(Arity),
}

impl Selector {
    pub fn name(self) -> Name {
        match self {
            Self::Call => Name::new("call"),
            Self::Run => Name::new("run"),
            Self::Method(name, arity) => format!(".{name}/{arity}").into(),
            Self::New(arity) => format!("new/{arity}").into(),
            Self::Renew(arity) => format!("renew/{arity}").into(),
        }
    }

    /// A `call` or `run` of a captured variable. The engine mixes the results of sends that have one selector
    /// and start from one parameter, which for a closure would be all the functions that it captures.
    pub fn of_capture(self, slot: u16) -> Name {
        format!("{}@{slot}", self.name()).into()
    }

    pub fn parse(text: &str) -> Option<Self> {
        let Some((head, arity)) = text.rsplit_once('/') else {
            return match text.split('@').next()? {
                "call" => Some(Self::Call),
                "run" => Some(Self::Run),
                _ => None,
            };
        };
        let arity = Arity { fixed: arity.trim_end_matches('+').parse().ok()?, spread: arity.ends_with('+') };
        match head {
            "new" => Some(Self::New(arity)),
            "renew" => Some(Self::Renew(arity)),
            _ => Some(Self::Method(Name::new(head.strip_prefix('.')?), arity)),
        }
    }
}
