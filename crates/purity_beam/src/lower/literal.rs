//! What matters about a literal: the funs, structs and modules in it, and its outline.

use purity_ir::{Field, Name};
use rustc_hash::FxHashSet;

use crate::format::Term;
use crate::library::Library;
use crate::names::Mfa;
use crate::types::{COMMON, atom_type, fun_type, function_name_type, is_plain_atom, struct_type};

/// Plain data below this depth is one constant.
const OUTLINE_DEPTH: u32 = 2;

/// Plain data with more parts than this is a table, whose parts are not told apart.
const OUTLINE_WIDTH: usize = 24;

/// Each level looks at all those below it, so what lies deeper is taken to be anything.
const MAX_DEPTH: u32 = 64;

pub(crate) struct Literal {
    pub(super) contents: Contents,
    /// The field that it names as a map's key.
    pub(super) key: Field,
    /// Its length, if it is a proper list.
    pub(super) length: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Contents {
    Constant(Name),
    Object(Name, Vec<(Field, Self)>),
    /// A term that could not be decoded may hold anything.
    Opaque,
}

impl Literal {
    pub(super) fn new(term: Option<&Term>, library: &Library) -> Self {
        let length = match term {
            Some(Term::List(items)) => Some(items.len()),
            Some(Term::Chars(bytes)) => Some(bytes.len()),
            _ => None,
        };
        let contents = term.map_or(Contents::Opaque, |term| contents(term, 0, library));
        Self { contents, key: term.map_or(Field::Any, key), length }
    }
}

pub(super) fn names_module(atom: &str, library: &Library) -> bool {
    atom.starts_with("Elixir.") || library.contains(atom)
}

pub(super) fn type_of_atom(atom: &str, library: &Library) -> Name {
    match atom {
        _ if names_module(atom, library) => atom_type(atom),
        _ if is_plain_atom(atom) => COMMON.atom,
        _ => COMMON.name,
    }
}

fn key(term: &Term) -> Field {
    match term {
        Term::Atom(text) => Field::named(text),
        Term::Binary(bytes) if bytes.len() <= 64 => Field::named(&format!("\"{}\"", bytes.escape_ascii())),
        _ => Field::Any,
    }
}

fn contents(term: &Term, depth: u32, library: &Library) -> Contents {
    let part = |term| contents(term, depth + 1, library);
    let (ty, fields): (_, Vec<_>) = match term {
        Term::Atom(text) => return Contents::Constant(type_of_atom(text, library)),
        Term::Integer(_) | Term::BigInteger => return Contents::Constant(COMMON.integer),
        Term::Float => return Contents::Constant(COMMON.float),
        Term::Binary(_) | Term::Bitstring => return Contents::Constant(COMMON.binary),
        Term::Fun(parts) => return external_fun(parts).map_or(Contents::Opaque, Contents::Constant),
        Term::List(items) if items.is_empty() => return Contents::Constant(COMMON.nil),
        _ if depth == MAX_DEPTH => return Contents::Opaque,
        Term::Chars(_) => (COMMON.list, vec![(Field::Element, Contents::Constant(COMMON.integer))]),
        Term::List(items) => (COMMON.list, items.iter().map(|item| (Field::Element, part(item))).collect()),
        Term::ImproperList(items) => {
            let field = |position| if position == items.len() { Field::Base } else { Field::Element };
            (COMMON.any_list, items.iter().zip(1..).map(|(item, position)| (field(position), part(item))).collect())
        }
        Term::Tuple(items) => {
            let follows_module = |at: usize| at > 0 && items[at - 1].atom().is_some_and(|m| names_module(m, library));
            let element = |(at, item): (usize, _)| match Term::atom(item) {
                Some(name) if follows_module(at) && type_of_atom(name, library) == COMMON.name => {
                    (COMMON.position(at + 1), Contents::Constant(function_name_type(name)))
                }
                _ => (COMMON.position(at + 1), part(item)),
            };
            (COMMON.tuple, items.iter().enumerate().map(element).collect())
        }
        Term::Map(pairs) => {
            let mut fields: Vec<_> =
                pairs.iter().flat_map(|(k, v)| [(COMMON.key, part(k)), (key(k), part(v))]).collect();
            let module = term.get("__struct__").and_then(Term::atom);
            fields.extend(module.map(|module| (COMMON.tag, Contents::Constant(atom_type(module)))));
            (module.map_or(COMMON.map, struct_type), fields)
        }
    };
    object(ty, fields, depth)
}

fn object(ty: Name, mut fields: Vec<(Field, Contents)>, depth: u32) -> Contents {
    let plain = fields.iter().try_fold(COMMON.data, |so_far, (_, part)| Some(wider(so_far, part.plain()?)));
    if let Some(plain) = plain.filter(|_| depth >= OUTLINE_DEPTH) {
        return Contents::Constant(plain);
    }
    let mut seen = FxHashSet::default();
    let first: Vec<_> = fields.iter().map(|field| seen.insert(field)).collect();
    let mut first = first.into_iter();
    fields.retain(|_| first.next() == Some(true));
    if let Some(plain) = plain.filter(|_| fields.len() > OUTLINE_WIDTH) {
        fields = vec![(Field::Any, Contents::Constant(plain)), (COMMON.key, Contents::Constant(plain))];
    }
    Contents::Object(ty, fields)
}

fn wider(one: Name, other: Name) -> Name {
    if one == COMMON.names { one } else { other }
}

impl Contents {
    /// `data` or `names`, unless a fun, a struct or a module is in it.
    pub(super) fn plain(&self) -> Option<Name> {
        match self {
            Self::Constant(ty) if ty.starts_with([':', '&']) => None,
            Self::Constant(ty) if *ty == COMMON.name || *ty == COMMON.names => Some(COMMON.names),
            Self::Constant(_) => Some(COMMON.data),
            Self::Object(_, fields) => {
                fields.iter().try_fold(COMMON.data, |so_far, (_, part)| Some(wider(so_far, part.plain()?)))
            }
            Self::Opaque => None,
        }
    }
}

pub(super) fn external_fun([module, name, arity]: &[Term; 3]) -> Option<Name> {
    Some(fun_type(Mfa { module: module.atom()?, name: name.atom()?, arity: arity.unsigned()? }.intern()))
}
