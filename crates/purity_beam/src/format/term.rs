//! Erlang's external term format, as far as compilers write it.

use std::borrow::Cow;

use flate2::bufread::ZlibDecoder;

use super::Damage;
use super::reader::{Reader, inflate};

/// Terms nested deeper than this are refused, which keeps every walk over one within the stack.
const MAX_DEPTH: u32 = 1000;

/// Terms with more parts than this are refused: a part takes far more room than its one byte on disk.
const MAX_PARTS: u32 = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term<'a> {
    Atom(Cow<'a, str>),
    Integer(i32),
    BigInteger,
    Float,
    Binary(&'a [u8]),
    Bitstring,
    /// A list of bytes.
    Chars(&'a [u8]),
    List(Vec<Self>),
    /// The last item is the tail.
    ImproperList(Vec<Self>),
    Tuple(Vec<Self>),
    Map(Vec<(Self, Self)>),
    /// `fun Module:Name/Arity`.
    Fun(Box<[Self; 3]>),
}

/// The bytes of a term, inflated if it was written with `compressed`.
pub fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Damage> {
    match bytes {
        [131, 80, _, _, _, _, compressed @ ..] => {
            let mut plain = inflate(ZlibDecoder::new(compressed))?;
            plain.insert(0, 131);
            Ok(plain.into())
        }
        _ => Ok(bytes.into()),
    }
}

impl<'a> Term<'a> {
    /// `None` for a term that is damaged, past the limits, or of a kind that only a running system makes.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let mut parts = MAX_PARTS;
        term(&mut Reader(bytes.strip_prefix(&[131])?), MAX_DEPTH, &mut parts)
    }

    pub fn atom(&self) -> Option<&str> {
        if let Self::Atom(text) = self { Some(text) } else { None }
    }

    pub fn unsigned(&self) -> Option<u32> {
        if let Self::Integer(value) = *self { value.try_into().ok() } else { None }
    }

    /// The items of a list. Any other term has none.
    pub fn list(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The items of a tuple. Any other term has none.
    pub fn tuple(&self) -> &[Self] {
        if let Self::Tuple(items) = self { items } else { &[] }
    }

    /// The values that a keyword list has for `key`.
    pub fn values<'s>(&'s self, key: &str) -> impl Iterator<Item = &'s Self> {
        self.list().iter().filter_map(move |item| match item.tuple() {
            [name, value] if name.atom() == Some(key) => Some(value),
            _ => None,
        })
    }

    /// The value that a keyword list or a map has for `key`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(pairs) => pairs.iter().find(|(name, _)| name.atom() == Some(key)).map(|(_, value)| value),
            _ => self.values(key).next(),
        }
    }

    /// The text of a list of code points.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Chars(bytes) => Some(latin1(bytes)),
            Self::List(items) => items.iter().map(|item| char::from_u32(item.unsigned()?)).collect(),
            _ => None,
        }
    }
}

fn term<'a>(reader: &mut Reader<'a>, depth: u32, parts: &mut u32) -> Option<Term<'a>> {
    *parts = parts.checked_sub(1)?;
    let depth = depth.checked_sub(1)?;
    let mut part = |reader: &mut Reader<'a>| term(reader, depth, parts);
    let tag = reader.u8()?;
    let count = match tag {
        104 | 110 | 115 | 119 => reader.u8()?.into(),
        100 | 107 | 118 => reader.u16()?.into(),
        77 | 105 | 108 | 109 | 111 | 116 => reader.u32()?,
        _ => 0,
    };
    Some(match tag {
        104 | 105 => Term::Tuple(reader.repeat(count, part)?),
        116 => Term::Map(reader.repeat(count, |reader| Some((part(reader)?, part(reader)?)))?),
        113 => Term::Fun(reader.repeat(3, part)?.try_into().ok()?),
        108 => {
            let mut items = reader.repeat(count.checked_add(1)?, part)?;
            let proper = items.pop_if(|tail| matches!(tail, Term::List(rest) if rest.is_empty())).is_some();
            if proper { Term::List(items) } else { Term::ImproperList(items) }
        }
        _ => leaf(reader, tag, count as usize)?,
    })
}

#[inline(never)] // Keeps the recursive frames small.
fn leaf<'a>(reader: &mut Reader<'a>, tag: u8, length: usize) -> Option<Term<'a>> {
    Some(match tag {
        70 => reader.take(8).map(|_| Term::Float)?,
        99 => reader.take(31).map(|_| Term::Float)?,
        77 => reader.take(length + 1).map(|_| Term::Bitstring)?,
        110 | 111 => reader.take(length + 1).map(|_| Term::BigInteger)?,
        97 => Term::Integer(reader.u8()?.into()),
        98 => Term::Integer(i32::from_be_bytes(reader.array()?)),
        100 | 115 => Term::Atom(latin1(reader.take(length)?).into()),
        118 | 119 => Term::Atom(str::from_utf8(reader.take(length)?).ok()?.into()),
        106 => Term::List(Vec::new()),
        107 => Term::Chars(reader.take(length)?),
        109 => Term::Binary(reader.take(length)?),
        _ => return None,
    })
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
