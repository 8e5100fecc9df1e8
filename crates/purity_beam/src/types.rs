//! The types that terms have in the IR. `docs/contributing/models-beam.md` lists them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use purity_ir::{Field, Name, Receiver};

/// Names that lowering needs all the time, interned once.
pub(crate) struct Common {
    pub integer: Name,
    pub float: Name,
    pub number: Name,
    pub binary: Name,
    /// An atom such as `ok` or `nil`, which is no module.
    pub atom: Name,
    /// Any other atom that is not known to name a module. It may name one that is missing.
    pub name: Name,
    /// An atom that was made from text, or that a struct has as its tag. It may name any module.
    pub module: Name,
    pub nil: Name,
    pub list: Name,
    /// A list that ends in its base, which may be no list.
    pub any_list: Name,
    /// The rest of a list. A cast to this forgets what guards said of the whole.
    pub tail: Name,
    pub tuple: Name,
    /// `{key, value}` in a list, with a literal key that no model asks for.
    pub pair: Name,
    pub map: Name,
    /// A map that is a struct if its `#tag`, or the value of a computed key, is a module.
    pub any_map: Name,
    /// A struct of the module in its `#tag`.
    pub any_struct: Name,
    pub fun: Name,
    /// Plain data of any shape: no fun, struct or module's name is in it.
    pub data: Name,
    /// Like `data`, but its atoms may be any `name`.
    pub names: Name,
    /// Stands beside an opaque value that was caught or decoded. Any part of that may be any module.
    pub unseen: Name,
    /// The literal of a term that is neither an atom nor `[]`.
    pub other: Name,
    pub key: Field,
    pub tag: Field,
    pub struct_key: Field,
    pub calendar: Field,
    positions: Vec<Field>,
    calls: Vec<Name>,
}

pub(crate) static COMMON: LazyLock<Common> = LazyLock::new(|| Common {
    integer: "integer".into(),
    float: "float".into(),
    number: "number".into(),
    binary: "binary".into(),
    atom: "atom".into(),
    name: "name".into(),
    module: "module".into(),
    nil: "[]".into(),
    list: "list".into(),
    any_list: "list+".into(),
    tail: "tail".into(),
    tuple: "tuple".into(),
    pair: "pair".into(),
    map: "map".into(),
    any_map: "map+".into(),
    any_struct: "struct".into(),
    fun: "fun".into(),
    data: "data".into(),
    names: "names".into(),
    unseen: "unseen".into(),
    other: "~other".into(),
    key: Field::hidden("key"),
    tag: Field::hidden("tag"),
    struct_key: Field::named("__struct__"),
    calendar: Field::named("calendar"),
    positions: (0..128).map(|position| Field::named(&position.to_string())).collect(),
    calls: (0..16).map(|arity| format!("call/{arity}").into()).collect(),
});

impl Common {
    /// A tuple's element, counted from 1. Those of a very long tuple are not told apart.
    pub fn position(&self, position: usize) -> Field {
        self.positions.get(position).copied().unwrap_or(Field::Any)
    }

    /// The selector that calls a fun.
    pub fn call(&self, arity: usize) -> Name {
        self.calls.get(arity).copied().unwrap_or_else(|| format!("call/{arity}").into())
    }
}

/// Atoms that programs use to mean "no module here".
pub(crate) fn is_plain_atom(text: &str) -> bool {
    const PLAIN: [&str; 12] =
        ["nil", "undefined", "true", "false", "ok", "error", "none", "null", "default", "infinity", "asc", "desc"];
    PLAIN.contains(&text)
}

/// The type of one particular atom.
pub(crate) fn atom_type(text: &str) -> Name {
    format!(":{text}").into()
}

/// The type of an atom that stands where a function's name would.
pub(crate) fn function_name_type(text: &str) -> Name {
    format!(":/{text}").into()
}

/// The module that an exact type names.
pub(crate) fn named_module(ty: Name) -> Option<&'static str> {
    ty.as_str().strip_prefix(':').filter(|atom| !atom.starts_with('/'))
}

/// Whether an exact type is of atoms that may name a module that was not found.
pub(crate) fn is_unknown_name(ty: Name) -> bool {
    [COMMON.name, COMMON.names, COMMON.module, COMMON.unseen].contains(&ty) || ty.starts_with(":/")
}

/// The declared type of a value that may be anything, and that the project is seen to give these modules.
pub(crate) fn maybe_module<'a>(modules: impl Iterator<Item = &'a str>) -> Name {
    format!("maybe {}", Vec::from_iter(modules.collect::<BTreeSet<_>>()).join(" ")).into()
}

pub(crate) fn maybe_modules(ty: Name) -> impl Iterator<Item = &'static str> {
    ty.as_str().strip_prefix("maybe ").into_iter().flat_map(|modules| modules.split(' '))
}

/// Values of these types matter only to the implementations of protocols for them.
pub(crate) fn is_scalar(ty: Name) -> bool {
    [COMMON.integer, COMMON.float, COMMON.number, COMMON.binary, COMMON.atom].contains(&ty)
}

pub(crate) fn struct_type(module: &str) -> Name {
    format!("%{module}").into()
}

pub(crate) fn fun_type(function: Name) -> Name {
    format!("&{function}").into()
}

/// A set of the sorts of term that guards and protocols tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sorts(u16);

impl Sorts {
    const INTEGER: Self = Self(1);
    const FLOAT: Self = Self(1 << 1);
    const BINARY: Self = Self(1 << 2);
    pub const ATOM: Self = Self(1 << 3);
    pub const LIST: Self = Self(1 << 4);
    const TUPLE: Self = Self(1 << 5);
    pub const MAP: Self = Self(1 << 6);
    const PID: Self = Self(1 << 7);
    const PORT: Self = Self(1 << 8);
    const REFERENCE: Self = Self(1 << 9);
    pub const FUN: Self = Self(1 << 10);
    pub const STRUCT: Self = Self(1 << 11);
    pub const SCALAR: Self = Self(Self::INTEGER.0 | Self::FLOAT.0 | Self::BINARY.0 | Self::ATOM.0);
    const DATA: Self = Self(Self::FUN.0 - 1);
    pub const ANY: Self = Self(u16::MAX);

    /// What `defimpl` calls each sort other than structs.
    pub const BUILT_IN: [(&str, Self); 11] = [
        ("Integer", Self::INTEGER),
        ("Float", Self::FLOAT),
        ("BitString", Self::BINARY),
        ("Atom", Self::ATOM),
        ("List", Self::LIST),
        ("Tuple", Self::TUPLE),
        ("Map", Self::MAP),
        ("PID", Self::PID),
        ("Port", Self::PORT),
        ("Reference", Self::REFERENCE),
        ("Function", Self::FUN),
    ];

    pub fn of(ty: &str) -> Self {
        match ty {
            "integer" => Self::INTEGER,
            "float" => Self::FLOAT,
            "number" => Self(Self::INTEGER.0 | Self::FLOAT.0),
            "binary" => Self::BINARY,
            "atom" | "name" | "module" => Self::ATOM,
            "list" | "list+" | "[]" => Self::LIST,
            "tuple" => Self::TUPLE,
            "map" => Self::MAP,
            "map+" => Self(Self::MAP.0 | Self::STRUCT.0),
            "struct" => Self::STRUCT,
            "pid" => Self::PID,
            "port" => Self::PORT,
            "reference" => Self::REFERENCE,
            "data" | "names" => Self::DATA,
            _ if ty.starts_with(':') => Self::ATOM,
            _ if ty.starts_with("pair") => Self::TUPLE,
            _ if ty.starts_with('%') => Self::STRUCT,
            _ if ty.starts_with('&') || ty.starts_with("fun") => Self::FUN,
            // Elixir makes some streams as funs and others as structs.
            _ if ty.starts_with("stream") => Self(Self::FUN.0 | Self::STRUCT.0),
            _ => Self::ANY,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// See [`purity_ir::Program::narrow`].
pub(crate) fn narrow(value: Receiver, to: Name) -> Option<Name> {
    let (Receiver::Exact(from) | Receiver::Declared(Some(from))) = value else { return Some(to) };
    if from.starts_with('%') && to.starts_with('%') {
        return (from == to).then_some(to);
    }
    if from.starts_with("maybe ") && to.starts_with("maybe ") {
        return Some(maybe_module(maybe_modules(from).chain(maybe_modules(to))));
    }
    // A list stands for its tails too.
    if to == COMMON.tail || value == Receiver::Exact(COMMON.any_list) {
        return Some(to);
    }
    let (had, wanted) = (Sorts::of(&from), Sorts::of(&to));
    let says_more = to.starts_with('%') || had.0 & !wanted.0 != 0;
    had.meets(wanted).then_some(if says_more { to } else { from })
}
