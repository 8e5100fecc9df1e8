//! Fields and methods.

use std::sync::OnceLock;

use noak::AccessFlags;
use noak::reader as raw;
use purity_ir::Name;

use super::{Annotation, Class, Code, Damaged, Decoded, Member, MethodRef, Pool, Step, annotations, code, descriptor};

pub(crate) struct Field {
    pub name: Name,
    pub ty: Name,
    pub flags: AccessFlags,
    pub signature: Option<&'static str>,
    /// For a static field that can be assigned, the types of the annotations that reflection can see.
    pub annotations: Vec<Name>,
}

pub(crate) struct Method {
    pub member: &'static Member,
    pub flags: AccessFlags,
    pub signature: Option<&'static str>,
    pub annotations: Vec<Annotation>,
    /// The types of the annotations that a framework can see.
    pub markers: Vec<Name>,
    pub is_lomboks: bool,
    code: Option<&'static [u8]>,
    /// The function that stands for it, once that has been asked.
    pub function: OnceLock<Name>,
    decoded: OnceLock<Box<Decoded<Code>>>,
}

/// A method and the class that declares it.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub class: &'static Class,
    pub method: &'static Method,
}

pub(super) fn signature(attribute: &raw::Attribute<'static>, pool: &Pool<'static>) -> Decoded<Option<&'static str>> {
    let index = attribute.content().try_into().map_err(|_| Damaged::Content("a signature has the wrong size"))?;
    Ok(str::from_utf8(pool.bytes(u16::from_be_bytes(index))?).ok())
}

impl Field {
    pub(super) fn parse(info: &raw::Field<'static>, pool: &Pool<'static>) -> Decoded<Self> {
        let ty = descriptor::field_type(&pool.text(info.descriptor().as_u16())?)?;
        let name = Name::new(&pool.text(info.name().as_u16())?);
        let mut field = Self { name, ty, flags: info.access_flags(), signature: None, annotations: Vec::new() };
        for attribute in info.attributes() {
            let attribute = attribute?;
            match pool.bytes(attribute.name().as_u16())? {
                b"Signature" => field.signature = signature(&attribute, pool)?,
                b"RuntimeVisibleAnnotations" if field.is_static() && !field.is_final() => {
                    field.annotations = annotations::types(attribute.content(), pool)?;
                }
                _ => {}
            }
        }
        Ok(field)
    }

    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    pub fn is_final(&self) -> bool {
        self.flags.contains(AccessFlags::FINAL)
    }
}

impl Method {
    pub(super) fn parse(info: &raw::Method<'static>, pool: &Pool<'static>) -> Decoded<Self> {
        let member = Member::new(&pool.text(info.name().as_u16())?, &pool.text(info.descriptor().as_u16())?)?;
        let mut method = Self {
            member,
            flags: info.access_flags(),
            signature: None,
            annotations: Vec::new(),
            markers: Vec::new(),
            is_lomboks: false,
            code: None,
            function: OnceLock::new(),
            decoded: OnceLock::new(),
        };
        for attribute in info.attributes() {
            let attribute = attribute?;
            match pool.bytes(attribute.name().as_u16())? {
                b"Code" => method.code = Some(attribute.content()),
                b"Signature" => method.signature = signature(&attribute, pool)?,
                b"Synthetic" => method.flags |= AccessFlags::SYNTHETIC,
                name @ (b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations") => {
                    method.annotations.extend(annotations::parse(attribute.content(), pool)?);
                    let types = annotations::types(attribute.content(), pool)?;
                    method.is_lomboks |= types.iter().any(|ty| &**ty == "lombok.Generated");
                    if name == b"RuntimeVisibleAnnotations" {
                        method.markers = types;
                    }
                }
                _ => {}
            }
        }
        Ok(method)
    }
}

impl Definition {
    pub fn member(self) -> &'static Member {
        self.method.member
    }

    pub fn is(self, flags: AccessFlags) -> bool {
        self.method.flags.intersects(flags)
    }

    /// Whether code that is not on the class path, such as a framework, may call it.
    pub fn is_open(self) -> bool {
        let is_for_serialisation =
            matches!(&*self.member().name, "readObject" | "readResolve" | "writeObject" | "writeReplace");
        let is_hidden = self.is(AccessFlags::PRIVATE)
            || self.is_static() && self.is(AccessFlags::SYNTHETIC) && !self.is(AccessFlags::PUBLIC);
        !self.member().is_initialiser() && (!is_hidden || is_for_serialisation || self.is_annotated())
    }

    /// Whether it has an annotation that may ask a framework to call it.
    pub fn is_annotated(self) -> bool {
        let only_describes =
            |marker: &Name| marker.starts_with("java.lang.") || marker.starts_with("org.checkerframework.");
        !self.method.markers.iter().all(only_describes)
    }

    pub fn is_static(self) -> bool {
        self.is(AccessFlags::STATIC)
    }

    pub fn has_code(self) -> bool {
        self.method.code.is_some()
    }

    /// Whether a subclass's method can take its place.
    pub fn is_virtual(self) -> bool {
        !self.is(AccessFlags::STATIC | AccessFlags::PRIVATE) && !self.member().is_constructor()
    }

    /// The body that a compiler made of a lambda.
    pub fn is_lambda(self) -> bool {
        let name = self.member().name;
        (self.is(AccessFlags::SYNTHETIC) && name.starts_with("lambda$")) || name.contains("$lambda")
    }

    /// `None` for an abstract or native method.
    pub fn decoded(self) -> Option<&'static Decoded<Code>> {
        let attribute = self.method.code?;
        Some(self.method.decoded.get_or_init(|| Box::new(Code::parse(attribute, self.class))))
    }

    /// `None` for a damaged method too.
    pub fn code(self) -> Option<&'static Code> {
        self.decoded()?.as_ref().ok()
    }

    pub fn steps(self) -> &'static [Step] {
        self.code().map_or(&[], |code| &code.steps)
    }

    /// The lowest source line of its code, or 0.
    pub fn line(self) -> u32 {
        self.method.code.and_then(|attribute| code::first_line(attribute, self.class).ok()).unwrap_or(0)
    }

    pub fn reference(self) -> MethodRef {
        MethodRef { class: self.class.name, member: self.member() }
    }
}
