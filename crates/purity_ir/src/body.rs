//! Function bodies.
//!
//! A body is an unordered list of instructions. Each variable stands for a *set* of values, so a
//! front end gives every assignment its own variable and joins them with [`Op::Copy`] where control
//! flow meets. A variable that nothing assigns is the empty set (a number, `null`): loading from it,
//! storing to it and sending to it all do nothing. So a value of unknown origin must be
//! [`Op::Opaque`], never left empty.

use smallvec::SmallVec;

use crate::{Class, Guards, Mode, Name, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

#[derive(Clone, Debug)]
pub struct Body {
    /// What a chain of calls shows for this body. A lambda may borrow its owner's label.
    pub label: Name,
    pub file: Option<Name>,
    pub kind: BodyKind,
    pub role: Role,
    /// It is the project's own code, and not a dependency's or the platform's.
    pub is_own: bool,
    /// It may be called at any time, whatever callers are found.
    pub is_open: bool,
    /// Names for the leading parameters that users do not count as arguments, such as `this`.
    pub receivers: &'static [&'static str],
    pub variables: u32,
    pub instructions: Vec<Instruction>,
    pub guards: Guards,
}

/// How a body appears in a chain of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// Somebody's code: a link of the chain.
    Source,
    /// A built-in: its label is the origin of whatever it does.
    Model,
    /// Plumbing that a front end made up: never shown.
    Glue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    /// For its own verdict, parameter `this` is a new object of type `ty`.
    Constructor {
        this: u16,
        ty: Name,
    },
    /// It fills this global, once.
    Initialiser(Name),
}

/// Who is given a value, and may use it where no instruction shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    /// It stands for a call that this body shows, but that is made after the body has returned. Text: `later`.
    Later,
    /// The platform keeps it, and calls it or its methods at any time. Text: `keep`.
    Platform,
    /// The project's users, who are trusted not to change a global themselves. Text: `expose`.
    Users,
    /// Code that cannot be read, which may do anything to all that it reaches. Text: `leak`.
    Unknown,
}

impl Party {
    pub const ALL: [Self; 4] = [Self::Later, Self::Platform, Self::Users, Self::Unknown];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Later => "later",
            Self::Platform => "keep",
            Self::Users => "expose",
            Self::Unknown => "leak",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The source line, or 0 when there is none.
    pub line: u32,
    pub region: Region,
    pub op: Op,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    /// The argument at `index`, from 0. It is empty when the caller passes none.
    Param {
        to: Var,
        index: u16,
    },
    /// Any argument at `from` or later.
    Rest {
        to: Var,
        from: u16,
    },
    /// An immutable value of exactly this type. Each of its fields holds the constant itself.
    /// A constant that dispatch must tell apart, such as a module's name, gets a type of its own.
    Const {
        to: Var,
        ty: Name,
    },
    /// Something of unknown origin. Writing to it is `mutable_state`; a send goes by `ty`.
    Opaque {
        to: Var,
        ty: Option<Name>,
    },
    /// The object that holds a class's statics or a module's bindings. Its type is `name` too. It is only ever
    /// loaded from and stored to, one field at a time.
    Global {
        to: Var,
        name: Name,
    },
    Copy {
        to: Var,
        from: Var,
    },
    /// The values of `from` that can be a `ty`. See [`crate::Program::narrow`].
    Cast {
        to: Var,
        from: Var,
        ty: Name,
    },
    New {
        to: Var,
        object: Box<Allocation>,
    },
    Load {
        to: Var,
        object: Var,
        field: Field,
    },
    /// Also a write when `value` is empty.
    Store {
        object: Var,
        field: Field,
        value: Var,
    },
    Call {
        to: Var,
        function: Name,
        arguments: Arguments,
    },
    /// A call whose target the receiver picks. See [`crate::Program::dispatch`].
    Send {
        to: Var,
        selector: Name,
        receiver: Var,
        arguments: Arguments,
    },
    /// An effect or a lost trail. `origin` says what did it, where the body's label does not.
    Effect {
        class: Class,
        mode: Mode,
        origin: Option<Name>,
    },
    /// A sentence for the verdict's `assumes`. Every caller inherits it, so keep the set small.
    Assume(Name),
    /// It is no effect, but bears on which globals are constants. A model that has an effect
    /// also leaks each argument that it does not mention.
    Give {
        value: Var,
        party: Party,
    },
    Return(Var),
    Throw(Var),
    /// Whatever this body or its callees may throw.
    Catch {
        to: Var,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    pub fixed: SmallVec<[Var; 4]>,
    /// Values that may be at any position after the fixed ones.
    pub spread: Option<Var>,
}

impl<T: IntoIterator<Item = Var>> From<T> for Arguments {
    fn from(fixed: T) -> Self {
        Self { fixed: fixed.into_iter().collect(), spread: None }
    }
}

/// A fresh object. A closure is one too: its type says which body answers a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub ty: Name,
    /// Nothing can change it after this: a store to it does nothing.
    pub frozen: bool,
    /// What it starts with. Named fields given here hide those of [`Field::Base`].
    pub fields: Vec<(Field, Var)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Field {
    Named(Name),
    /// Any element of a sequence. Text: `[]`.
    Element,
    /// The first element, the second, or any later one. Only allocations fill these, so a store to a sequence is to
    /// `Element`, and one that moves elements about stores them all again. Text: `[0]`, `[1]`, `[2]`.
    Position(u8),
    /// A computed key: overlaps every `Named` field and `Element`. Text: `*`.
    Any,
    /// An internal slot that `Any` does not reach, such as a map's values. Text: `#name`.
    Hidden(Name),
    /// A closure's captured value: hidden, and set only by the allocation. Text: `@0`.
    Capture(u16),
    /// The object that this one is a shallow copy of. Loading any other field of a
    /// fresh object also loads it from here, which keeps a shallow copy's fields apart. Text: `^`.
    Base,
    /// Like `Base`, but for `Named` loads only, and `Deep` does not enter it: a class's methods are
    /// not part of each instance. Text: `^^`.
    Prototype,
    /// For loads only: the object itself and everything that it reaches. Text: `**`.
    Deep,
}

impl Field {
    pub fn position(index: usize) -> Self {
        Self::Position(match index {
            0 => 0,
            1 => 1,
            _ => 2,
        })
    }

    /// Any element, in place of a certain one.
    pub fn unplaced(self) -> Self {
        if let Self::Position(_) = self { Self::Element } else { self }
    }

    pub fn named(name: &str) -> Self {
        Self::Named(Name::new(name))
    }

    pub fn hidden(name: &str) -> Self {
        Self::Hidden(Name::new(name))
    }

    /// Whether a load of `loaded` goes on to the object that this field holds.
    pub fn passes_on(self, loaded: Self) -> bool {
        match self {
            Self::Base => loaded != Self::Base,
            Self::Prototype => matches!(loaded, Self::Named(_)),
            _ => false,
        }
    }

    /// Whether a load of one can see a store to the other.
    pub fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Prototype, _) | (_, Self::Prototype) | (Self::Position(_), Self::Position(_)) => self == other,
            (Self::Position(_), _) | (_, Self::Position(_)) => self.unplaced().overlaps(other.unplaced()),
            (Self::Deep, _)
            | (_, Self::Deep)
            | (Self::Any, Self::Named(_) | Self::Element)
            | (Self::Named(_) | Self::Element, Self::Any) => true,
            _ => self == other,
        }
    }
}

impl Body {
    /// The types of the constants and new objects that a variable is given, behind copies and casts.
    pub fn made_for(&self, var: Var) -> Vec<Name> {
        let (mut vars, mut types) = (vec![var], Vec::new());
        for next in 0.. {
            let Some(&var) = vars.get(next) else { break };
            for op in self.instructions.iter().map(|it| &it.op).filter(|op| op.target() == Some(var)) {
                match op {
                    Op::Copy { from, .. } | Op::Cast { from, .. } if !vars.contains(from) => vars.push(*from),
                    Op::Const { ty, .. } => types.push(*ty),
                    Op::New { object, .. } => types.push(object.ty),
                    _ => {}
                }
            }
        }
        types
    }
}

impl Op {
    /// The variable that this assigns.
    pub fn target(&self) -> Option<Var> {
        match *self {
            Self::Param { to, .. }
            | Self::Rest { to, .. }
            | Self::Const { to, .. }
            | Self::Opaque { to, .. }
            | Self::Global { to, .. }
            | Self::Copy { to, .. }
            | Self::Cast { to, .. }
            | Self::New { to, .. }
            | Self::Load { to, .. }
            | Self::Call { to, .. }
            | Self::Send { to, .. }
            | Self::Catch { to } => Some(to),
            Self::Store { .. }
            | Self::Effect { .. }
            | Self::Assume(_)
            | Self::Give { .. }
            | Self::Return(_)
            | Self::Throw(_) => None,
        }
    }

    /// Visits each variable that this reads.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Var)) {
        match self {
            Self::Copy { from, .. } | Self::Cast { from, .. } => visit(*from),
            Self::Load { object: var, .. } | Self::Give { value: var, .. } | Self::Return(var) | Self::Throw(var) => {
                visit(*var);
            }
            Self::New { object, .. } => object.fields.iter().for_each(|&(_, value)| visit(value)),
            Self::Store { object, value, .. } => [*object, *value].into_iter().for_each(visit),
            Self::Call { arguments, .. } => arguments.all().for_each(visit),
            Self::Send { receiver, arguments, .. } => std::iter::once(*receiver).chain(arguments.all()).for_each(visit),
            Self::Param { .. }
            | Self::Rest { .. }
            | Self::Const { .. }
            | Self::Opaque { .. }
            | Self::Global { .. }
            | Self::Effect { .. }
            | Self::Assume(_)
            | Self::Catch { .. } => {}
        }
    }
}

impl Arguments {
    pub fn all(&self) -> impl Iterator<Item = Var> + '_ {
        self.fixed.iter().copied().chain(self.spread)
    }
}
