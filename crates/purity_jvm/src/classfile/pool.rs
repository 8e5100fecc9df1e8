//! The constant pool.

use std::borrow::Cow;
use std::hash::BuildHasher;

use noak::reader::cpool::{self, ConstantPool, Index, Item, MethodKind};
use purity_ir::Name;
use rustc_hash::FxBuildHasher;

use super::{Damaged, Decoded, Invoke, Member, descriptor};

const WRONG_KIND: Damaged = Damaged::Content("a constant is of the wrong kind");

pub(crate) struct Pool<'a>(ConstantPool<'a>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MethodRef {
    pub class: Name,
    pub member: &'static Member,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FieldRef {
    pub class: Name,
    pub name: Name,
    pub ty: Name,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Constant {
    Integer(i32),
    /// A string, by what it would depend on as a format.
    Text(Format),
    Class(Name),
    /// Any other literal, by its type.
    Literal(Name),
    MethodHandle(Invoke, MethodRef),
    FieldHandle(FieldRef),
    MethodType(&'static Member),
    /// What a bootstrap method computes, by its type.
    Computed(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Format {
    /// It gives the same text everywhere.
    Plain,
    Localised,
    /// It shows a hash code.
    Hashed,
    /// It ends a line as the platform does.
    Lined,
    /// It shows a date or a time, in the default zone.
    Zoned,
}

impl MethodRef {
    /// How users spell it: `java.util.List.add(int,java.lang.Object)`.
    pub fn id(self) -> String {
        if let Some(field) = self.member.name.strip_prefix('@') {
            return format!("{}.{field}", self.class);
        }
        let params: Vec<&str> = self.member.params.iter().map(|param| param.as_str()).collect();
        format!("{}.{}({})", self.class, self.member.name, params.join(","))
    }

    pub fn is(self, class: &str, name: &str) -> bool {
        &*self.member.name == name && &*self.class == class
    }
}

impl<'a> Pool<'a> {
    pub(super) fn new(raw: ConstantPool<'a>) -> Self {
        Self(raw)
    }

    pub(super) fn raw(&self) -> &ConstantPool<'a> {
        &self.0
    }

    fn item(&self, index: u16) -> Decoded<&Item<'a>> {
        Ok(self.0.get(Index::<Item<'a>>::new(index)?)?)
    }

    pub(super) fn bytes(&self, index: u16) -> Decoded<&'a [u8]> {
        let Item::Utf8(utf8) = self.item(index)? else { return Err(WRONG_KIND) };
        Ok(utf8.content.as_bytes())
    }

    pub(super) fn text(&self, index: u16) -> Decoded<Cow<'a, str>> {
        let Item::Utf8(cpool::Utf8 { content }) = *self.item(index)? else { return Err(WRONG_KIND) };
        Ok(content.to_str().map_or_else(|| content.chars_lossy().collect::<String>().into(), Cow::Borrowed))
    }

    pub fn mentions(&self, text: &[u8]) -> bool {
        self.0.iter().any(|item| matches!(item, Item::Utf8(utf8) if utf8.content.as_bytes() == text))
    }

    pub(super) fn class(&self, index: u16) -> Decoded<Name> {
        let Item::Class(class) = self.item(index)? else { return Err(WRONG_KIND) };
        let text = self.text(class.name.as_u16())?;
        if text.starts_with('[') { descriptor::field_type(&text) } else { Ok(text.replace('/', ".").into()) }
    }

    fn name_and_type(&self, index: Index<cpool::NameAndType<'a>>) -> Decoded<(Cow<'a, str>, Cow<'a, str>)> {
        let pair = self.0.get(index)?;
        Ok((self.text(pair.name.as_u16())?, self.text(pair.descriptor.as_u16())?))
    }

    pub(super) fn field(&self, index: u16) -> Decoded<FieldRef> {
        let Item::FieldRef(field) = self.item(index)? else { return Err(WRONG_KIND) };
        let (name, ty) = self.name_and_type(field.name_and_type)?;
        let class = self.class(field.class.as_u16())?;
        Ok(FieldRef { class, name: Name::new(&name), ty: descriptor::field_type(&ty)? })
    }

    pub(super) fn method(&self, index: u16) -> Decoded<MethodRef> {
        let (class, name_and_type) = match self.item(index)? {
            Item::MethodRef(method) => (method.class, method.name_and_type),
            Item::InterfaceMethodRef(method) => (method.class, method.name_and_type),
            _ => return Err(WRONG_KIND),
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MethodRef { class: self.class(class.as_u16())?, member: Member::new(&name, &descriptor)? })
    }

    /// The number of the bootstrap method, and what the site takes and gives.
    pub(super) fn call_site(&self, index: u16) -> Decoded<(u16, &'static Member)> {
        let Item::InvokeDynamic(site) = self.item(index)? else { return Err(WRONG_KIND) };
        let (name, descriptor) = self.name_and_type(site.name_and_type)?;
        Ok((site.bootstrap_method_attr, Member::new(&name, &descriptor)?))
    }

    pub(super) fn constant(&self, index: u16) -> Decoded<Constant> {
        let literal = |ty: &str| Constant::Literal(ty.into());
        Ok(match self.item(index)? {
            Item::Integer(integer) => Constant::Integer(integer.value),
            Item::Float(_) => literal("float"),
            Item::Long(_) => literal("long"),
            Item::Double(_) => literal("double"),
            Item::String(text) => Constant::Text(Format::of(self.bytes(text.string.as_u16())?)),
            Item::Class(_) => Constant::Class(self.class(index)?),
            Item::MethodType(ty) => Constant::MethodType(Member::new("", &self.text(ty.descriptor.as_u16())?)?),
            Item::Dynamic(value) => {
                Constant::Computed(descriptor::field_type(&self.name_and_type(value.name_and_type)?.1)?)
            }
            Item::MethodHandle(handle) => {
                let target = handle.reference.as_u16();
                let invoke = match handle.kind {
                    MethodKind::InvokeVirtual | MethodKind::InvokeInterface => Invoke::Virtual,
                    MethodKind::InvokeStatic => Invoke::Static,
                    MethodKind::InvokeSpecial | MethodKind::NewInvokeSpecial => Invoke::Special,
                    _ => return Ok(Constant::FieldHandle(self.field(target)?)),
                };
                Constant::MethodHandle(invoke, self.method(target)?)
            }
            _ => return Err(WRONG_KIND),
        })
    }

    fn indexes(&self, wanted: fn(&Item<'a>) -> bool) -> impl Iterator<Item = u16> {
        self.0.iter_indices().filter(move |(_, item)| wanted(item)).map(|(index, _)| index.as_u16())
    }

    /// What each `invokedynamic` call site makes, unless that is a string.
    pub(super) fn call_site_types(&self) -> Vec<(u16, Name)> {
        let sites = self.indexes(|item| matches!(item, Item::InvokeDynamic(_)));
        let made = sites.filter_map(|index| Some((index, self.call_site(index).ok()?.1.result)));
        made.filter(|(_, ty)| &**ty != "java.lang.String").collect()
    }

    pub fn member_hashes(&self) -> Vec<u32> {
        let hash = |item: &Item<'a>| {
            let (class, member) = match item {
                Item::FieldRef(field) => (field.class, field.name_and_type),
                Item::MethodRef(method) => (method.class, method.name_and_type),
                Item::InterfaceMethodRef(method) => (method.class, method.name_and_type),
                _ => return None,
            };
            let (class, name) = (self.0.get(class).ok()?.name, self.0.get(member).ok()?.name);
            Some(hash_of(self.bytes(class.as_u16()).ok()?, self.bytes(name.as_u16()).ok()?))
        };
        self.0.iter().filter_map(hash).collect()
    }

    pub fn methods(&self) -> impl Iterator<Item = MethodRef> {
        self.indexes(|item| matches!(item, Item::MethodRef(_) | Item::InterfaceMethodRef(_)))
            .filter_map(|index| self.method(index).ok())
    }

    pub fn strings(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.0.iter().filter_map(|item| match item {
            Item::String(text) => self.text(text.string.as_u16()).ok(),
            _ => None,
        })
    }
}

/// Stands for a field or a method, as code names it. A collision only makes a search look at one more class.
pub(crate) fn member_hash(class: &str, name: &str) -> u32 {
    hash_of(class.replace('.', "/").as_bytes(), name.as_bytes())
}

/// Class files spell characters outside ASCII in a way of their own, so names that have any all collide.
#[expect(clippy::cast_possible_truncation, reason = "any bits of a hash will do")]
fn hash_of(class: &[u8], name: &[u8]) -> u32 {
    if class.is_ascii() && name.is_ascii() { FxBuildHasher.hash_one((class, name)) as u32 } else { 0 }
}

impl Format {
    pub fn of(text: &[u8]) -> Self {
        let mut bytes = text.iter();
        let conversions = std::iter::from_fn(|| {
            bytes.find(|&&byte| byte == b'%')?;
            Some(match bytes.find(|byte| !b"0123456789$-.#<".contains(byte)) {
                Some(b's' | b'b' | b'c' | b'x' | b'X' | b'o' | b'%') => Self::Plain,
                Some(b'h' | b'H') => Self::Hashed,
                Some(b'n') => Self::Lined,
                Some(b't' | b'T') => Self::Zoned,
                _ => Self::Localised,
            })
        });
        conversions.max().unwrap_or(Self::Plain)
    }
}
