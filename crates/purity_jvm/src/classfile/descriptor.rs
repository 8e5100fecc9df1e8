//! Descriptors and generic signatures.

use std::sync::LazyLock;

use dashmap::DashMap;
use purity_ir::Name;
use rustc_hash::FxBuildHasher;

use super::{Damaged, Decoded};

const BAD_DESCRIPTOR: Damaged = Damaged::Content("a descriptor is malformed");

/// The JVM's own limit on an array's dimensions and on a method's parameters.
const MAX_COUNT: usize = 255;

/// Type arguments that are nested more deeply than this are ignored, with their whole signature.
const MAX_NESTING: u32 = 16;

/// A method's name and descriptor. There is one instance of each.
#[derive(Debug)]
pub(crate) struct Member {
    /// The name and the descriptor together.
    pub key: Name,
    pub name: Name,
    pub params: Vec<Name>,
    pub result: Name,
}

static MEMBERS: LazyLock<DashMap<&'static str, &'static Member, FxBuildHasher>> = LazyLock::new(DashMap::default);

impl Member {
    pub fn new(name: &str, descriptor: &str) -> Decoded<&'static Self> {
        let key = [name, descriptor].concat();
        if let Some(member) = MEMBERS.get(key.as_str()) {
            return Ok(*member);
        }
        let mut rest = descriptor.strip_prefix('(').ok_or(BAD_DESCRIPTOR)?;
        let mut params = Vec::new();
        while !rest.starts_with(')') && params.len() < MAX_COUNT {
            params.push(take_type(&mut rest).ok_or(BAD_DESCRIPTOR)?);
        }
        let result = field_type(rest.strip_prefix(')').ok_or(BAD_DESCRIPTOR)?)?;
        let member = Self { key: key.into(), name: name.into(), params, result };
        Ok(*MEMBERS.entry(member.key.as_str()).or_insert_with(|| Box::leak(Box::new(member))))
    }

    /// A member that the analysis itself names.
    pub fn known(name: &str, descriptor: &'static str) -> &'static Self {
        Self::new(name, descriptor).expect("the descriptor is a literal")
    }

    /// Stands for reading a static field.
    pub fn of_field(field: Name) -> &'static Self {
        Self::known(&format!("@{field}"), "()Ljava/lang/Object;")
    }

    pub fn is_constructor(&self) -> bool {
        &*self.name == "<init>"
    }

    pub fn is_initialiser(&self) -> bool {
        &*self.name == "<clinit>"
    }

    /// A method that only models have, such as `<call>`. It takes whatever it is given.
    pub fn is_pseudo(&self) -> bool {
        self.name.starts_with('<') && !self.is_constructor() && !self.is_initialiser()
    }

    /// `<call>`, or `<call:role>`: the engine keeps apart the results of sends with different selectors.
    pub fn calls_a_function(&self) -> bool {
        self.name.starts_with("<call")
    }

    pub fn returns_nothing(&self) -> bool {
        &*self.result == "void"
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

pub(super) fn field_type(mut descriptor: &str) -> Decoded<Name> {
    take_type(&mut descriptor).filter(|_| descriptor.is_empty()).ok_or(BAD_DESCRIPTOR)
}

fn take_type(rest: &mut &str) -> Option<Name> {
    let element = rest.trim_start_matches('[');
    let dimensions = Some(rest.len() - element.len()).filter(|&count| count <= MAX_COUNT)?;
    let (mut spelling, after) = if let Some(class) = element.strip_prefix('L') {
        let (class, after) = class.split_once(';')?;
        (class.replace('/', "."), after)
    } else {
        (primitive(*element.as_bytes().first()?)?.to_owned(), &element[1..])
    };
    *rest = after;
    spelling.extend(std::iter::repeat_n("[]", dimensions));
    Some(spelling.into())
}

fn primitive(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'B' => "byte",
        b'C' => "char",
        b'D' => "double",
        b'F' => "float",
        b'I' => "int",
        b'J' => "long",
        b'S' => "short",
        b'V' => "void",
        b'Z' => "boolean",
        _ => return None,
    })
}

pub(crate) fn is_primitive(ty: &str) -> bool {
    matches!(ty, "int" | "boolean" | "void" | "long" | "double" | "char" | "byte" | "float" | "short")
}

/// How many places of the stack a value takes.
pub(crate) fn slots(ty: &str) -> usize {
    match ty {
        "void" => 0,
        "long" | "double" => 2,
        _ => 1,
    }
}

/// Without the package.
pub(crate) fn simple_name(ty: &str) -> &str {
    ty.rsplit('.').next().unwrap_or(ty)
}

/// A field's type with its type arguments, as in `java.util.List<java.lang.String>`. A type
/// variable, and a wildcard with no upper bound, are spelt `?`.
pub(crate) fn generic_field(mut signature: &str) -> Option<String> {
    take_generic(&mut signature, 0)
}

/// A method's parameter types and result type, each as [`generic_field`] spells it.
pub(crate) fn generic_method(signature: &str) -> Option<(Vec<String>, String)> {
    let mut rest = signature.split_once('(')?.1;
    let mut params = Vec::new();
    while !rest.starts_with(')') {
        params.push(take_generic(&mut rest, 0)?);
    }
    Some((params, take_generic(&mut &rest[1..], 0)?))
}

/// The names of the type variables that a class's signature declares.
pub(super) fn type_variables(signature: &str) -> Option<Vec<&str>> {
    let (mut rest, mut names) = (signature.strip_prefix('<')?, Vec::new());
    while !rest.starts_with('>') {
        let (name, bounds) = rest.split_at(rest.find(':')?);
        names.push(name);
        rest = bounds;
        while rest.starts_with(':') {
            rest = rest.trim_start_matches(':');
            take_generic(&mut rest, 0)?;
        }
    }
    Some(names)
}

fn take_generic(rest: &mut &str, depth: u32) -> Option<String> {
    let letter = *rest.as_bytes().first().filter(|_| depth < MAX_NESTING)?;
    *rest = rest.get(1..)?;
    Some(match letter {
        b'*' => "?".to_owned(),
        b'+' => take_generic(rest, depth + 1)?,
        b'-' => take_generic(rest, depth + 1).map(|_| "?".to_owned())?,
        b'[' => take_generic(rest, depth + 1).map(|element| if element == "?" { element } else { element + "[]" })?,
        b'T' => {
            *rest = rest.split_once(';')?.1;
            "?".to_owned()
        }
        b'L' => take_generic_class(rest, depth)?,
        _ => primitive(letter)?.to_owned(),
    })
}

fn take_generic_class(rest: &mut &str, depth: u32) -> Option<String> {
    let mut class = String::new();
    loop {
        let (part, after) = rest.split_at(rest.find(['<', ';', '.'])?);
        class.push_str(&part.replace('/', "."));
        *rest = after;
        let mut arguments = Vec::new();
        if let Some(inside) = rest.strip_prefix('<') {
            *rest = inside;
            while !rest.starts_with('>') {
                arguments.push(take_generic(rest, depth + 1)?);
            }
            *rest = &rest[1..];
        }
        if let Some(after) = rest.strip_prefix(';') {
            *rest = after;
            let informative = arguments.iter().any(|argument| argument != "?");
            return Some(if informative { format!("{class}<{}>", arguments.join(",")) } else { class });
        }
        *rest = rest.strip_prefix('.')?;
        class.push('$');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_are_spelt_as_in_source() {
        let member = Member::new("f", "(J[[Ljava/util/Map$Entry;)[I").unwrap();
        assert_eq!(member.params, [Name::new("long"), Name::new("java.util.Map$Entry[][]")]);
        assert_eq!(&*member.result, "int[]");
    }

    #[test]
    fn signatures_keep_upper_bounds_only() {
        let (params, result) = generic_method("<T:La;>(La/M<+La/K;La/L<-La/V;>;>;[TT;La/O<TT;>.I<[I>;)V").unwrap();
        assert_eq!(params, ["a.M<a.K,a.L>", "?", "a.O$I<int[]>"]);
        assert_eq!(result, "void");
    }

    #[test]
    fn no_text_makes_the_parsers_panic() {
        let alphabet: Vec<char> = "()[L;<>.T*+-IV/aé".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..50_000 {
            let tail = (0..random.usize(..10)).map(|_| alphabet[random.usize(..alphabet.len())]);
            let text: String = std::iter::once('(').chain(tail).collect();
            accepted += usize::from(Member::new("f", &text).is_ok()) + usize::from(generic_method(&text).is_some());
        }
        assert!(accepted > 0);
    }
}
