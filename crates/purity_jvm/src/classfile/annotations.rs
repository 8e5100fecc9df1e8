//! The annotations on a method that say something about purity.

use purity_ir::Name;

use super::reader::Reader;
use super::{Constant, Damaged, Decoded, Pool, descriptor};

/// Annotation values that nest more deeply than this are taken for damage.
const MAX_NESTING: u32 = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Annotation {
    Pure,
    SideEffectFree,
    Deterministic,
    /// With the expressions that may change, such as `this` and `#1`.
    SideEffectsOnly(Vec<String>),
    /// `@Contract(pure = true)`, which rules out side effects only.
    PureContract,
    /// JML's `@Pure`, likewise.
    JmlPure,
}

/// The strings, and the truth of a `pure` element, anywhere in one annotation.
#[derive(Default)]
struct Values {
    strings: Vec<u16>,
    pure: bool,
}

pub(super) fn parse(attribute: &[u8], pool: &Pool<'_>) -> Decoded<Vec<Annotation>> {
    let mut reader = Reader::new(attribute);
    let mut found = Vec::new();
    for _ in 0..reader.u16()? {
        let mut values = Values::default();
        let ty = pool.bytes(annotation(&mut reader, pool, &mut values, 0)?)?;
        found.extend(match ty.strip_prefix(b"Lorg/checkerframework/dataflow/qual/") {
            Some(b"Pure;") => Some(Annotation::Pure),
            Some(b"SideEffectFree;") => Some(Annotation::SideEffectFree),
            Some(b"Deterministic;") => Some(Annotation::Deterministic),
            Some(b"SideEffectsOnly;") => {
                let expressions = values.strings.iter().map(|&index| Ok(pool.text(index)?.into_owned()));
                Some(Annotation::SideEffectsOnly(expressions.collect::<Decoded<_>>()?))
            }
            _ if ty == b"Lorg/jmlspecs/annotation/Pure;" => Some(Annotation::JmlPure),
            _ => (values.pure && ty == b"Lorg/jetbrains/annotations/Contract;").then_some(Annotation::PureContract),
        });
    }
    Ok(found)
}

/// The type of each annotation, whatever it is about.
pub(super) fn types(attribute: &[u8], pool: &Pool<'_>) -> Decoded<Vec<Name>> {
    let mut reader = Reader::new(attribute);
    let count = reader.u16()?;
    let next = |_| descriptor::field_type(&pool.text(annotation(&mut reader, pool, &mut Values::default(), 0)?)?);
    (0..count).map(next).collect()
}

/// Gives the index of the annotation's type.
fn annotation(reader: &mut Reader<'_>, pool: &Pool<'_>, values: &mut Values, depth: u32) -> Decoded<u16> {
    let ty = reader.u16()?;
    for _ in 0..reader.u16()? {
        let name = pool.bytes(reader.u16()?)?;
        element(reader, pool, name, values, depth)?;
    }
    Ok(ty)
}

fn element(reader: &mut Reader<'_>, pool: &Pool<'_>, name: &[u8], values: &mut Values, depth: u32) -> Decoded<()> {
    if depth > MAX_NESTING {
        return Err(Damaged::Content("annotations nest too deeply"));
    }
    match reader.u8()? {
        b's' => values.strings.push(reader.u16()?),
        b'Z' if name == b"pure" => values.pure = pool.constant(reader.u16()?)? == Constant::Integer(1),
        b'e' => reader.skip(4)?,
        b'@' => drop(annotation(reader, pool, values, depth + 1)?),
        b'[' => (0..reader.u16()?).try_for_each(|_| element(reader, pool, name, values, depth + 1))?,
        _ => reader.skip(2)?,
    }
    Ok(())
}
