//! Class files, decoded as far as the analysis needs.
//!
//! Classes and types are spelt as in Java source, with binary class names: `java.util.Map$Entry[]`.

mod annotations;
mod code;
mod descriptor;
mod inlining;
mod members;
mod pool;
mod reader;

use noak::AccessFlags;
use noak::reader::attributes::BootstrapMethod;
use noak::reader::{self as raw, AttributeContent};
use purity_ir::Name;
use rustc_hash::FxHashMap;

pub(crate) use annotations::Annotation;
pub(crate) use code::{Code, Condition, Invoke, Step};
pub(crate) use descriptor::{Member, generic_field, generic_method, is_primitive, simple_name, slots};
pub(crate) use members::{Definition, Field, Method};
pub(crate) use pool::{Constant, FieldRef, Format, MethodRef, Pool, member_hash};

/// Why a class file cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damaged {
    #[error("not a valid class file: {0}")]
    Structure(#[from] noak::error::DecodeError),
    #[error("not a valid class file: {0}")]
    Content(&'static str),
}

pub(crate) type Decoded<T> = Result<T, Damaged>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Project,
    Dependency,
    Platform,
}

pub(crate) struct Class {
    pub name: Name,
    pub origin: Origin,
    /// For a nested class, the flags that its source gave it.
    pub flags: AccessFlags,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// The source file's path below its source root.
    pub source: Name,
    pub nesting: Nesting,
    pub nest_host: Option<Name>,
    pub nest_members: Vec<Name>,
    pub marked_functional: bool,
    /// It has an annotation that a framework can see.
    pub is_annotated: bool,
    /// The types of the annotations that a framework can see.
    pub markers: Vec<Name>,
    /// Those that are written on the class, for its methods to keep.
    pub promises: Vec<Annotation>,
    pub is_sealed: bool,
    pub type_variables: Vec<&'static str>,
    pub pool: Pool<'static>,
    by_key: FxHashMap<Name, usize>,
    bootstraps: Vec<BootstrapMethod<'static>>,
    inlined: inlining::InlinedLines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nesting {
    TopLevel,
    MemberOf(Name),
    Local,
    Anonymous,
}

/// What the index of implementations needs from every class, loaded or not.
pub(crate) struct Header {
    pub name: Name,
    pub supertypes: Vec<Name>,
    /// The interface that each lambda implements, by the index of its call site in the pool.
    pub lambdas: Vec<(u16, Name)>,
    /// The [`member_hash`] of each field and method of another class that this one names.
    pub members: Vec<u32>,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Decoded<Self> {
        let file = raw::Class::new(bytes)?;
        let pool = Pool::new(file.pool().clone());
        let mut supertypes = interfaces(&file, &pool)?;
        supertypes.extend(file.super_class().map(|index| pool.class(index.as_u16())).transpose()?);
        let name = pool.class(file.this_class().as_u16())?;
        Ok(Self { name, supertypes, lambdas: pool.call_site_types(), members: pool.member_hashes() })
    }
}

fn interfaces(file: &raw::Class<'_>, pool: &Pool<'_>) -> Decoded<Vec<Name>> {
    file.interfaces().into_iter().map(|index| pool.class(index?.as_u16())).collect()
}

impl Class {
    pub fn parse(bytes: &'static [u8], origin: Origin) -> Decoded<Self> {
        let file = raw::Class::new(bytes)?;
        let pool = Pool::new(file.pool().clone());
        let name = pool.class(file.this_class().as_u16())?;
        let methods: Vec<_> =
            file.methods().into_iter().map(|method| Method::parse(&method?, &pool)).collect::<Decoded<_>>()?;
        let outermost = simple_name(&name).split('$').next().unwrap_or_default();
        let mut class = Self {
            name,
            origin,
            flags: file.access_flags(),
            superclass: file.super_class().map(|index| pool.class(index.as_u16())).transpose()?,
            interfaces: interfaces(&file, &pool)?,
            fields: file.fields().into_iter().map(|field| Field::parse(&field?, &pool)).collect::<Decoded<_>>()?,
            by_key: methods.iter().enumerate().map(|(index, method)| (method.member.key, index)).collect(),
            methods,
            source: source_path(name, &format!("{outermost}.java")),
            nesting: Nesting::TopLevel,
            nest_host: None,
            nest_members: Vec::new(),
            marked_functional: false,
            is_annotated: false,
            markers: Vec::new(),
            promises: Vec::new(),
            is_sealed: false,
            type_variables: Vec::new(),
            bootstraps: Vec::new(),
            inlined: inlining::InlinedLines::default(),
            pool,
        };
        for attribute in file.attributes() {
            class.read_attribute(&attribute?)?;
        }
        Ok(class)
    }

    fn read_attribute(&mut self, attribute: &raw::Attribute<'static>) -> Decoded<()> {
        match self.pool.bytes(attribute.name().as_u16())? {
            b"SourceDebugExtension" => {
                self.inlined = inlining::InlinedLines::parse(&String::from_utf8_lossy(attribute.content()));
                return Ok(());
            }
            b"RuntimeVisibleAnnotations" => {
                self.marked_functional = self.is_interface() && self.pool.mentions(b"Ljava/lang/FunctionalInterface;");
                self.is_annotated = !self.is_interface();
                self.promises.extend(annotations::parse(attribute.content(), &self.pool)?);
                self.markers.extend(annotations::types(attribute.content(), &self.pool)?);
                return Ok(());
            }
            b"RuntimeInvisibleAnnotations" => {
                if self.is_interface() {
                    self.markers.extend(annotations::types(attribute.content(), &self.pool)?);
                }
                self.promises.extend(annotations::parse(attribute.content(), &self.pool)?);
                return Ok(());
            }
            b"Signature" => {
                let signature = members::signature(attribute, &self.pool)?;
                self.type_variables = signature.and_then(descriptor::type_variables).unwrap_or_default();
                return Ok(());
            }
            b"PermittedSubclasses" => {
                self.is_sealed = true;
                return Ok(());
            }
            b"SourceFile" | b"BootstrapMethods" | b"NestHost" | b"NestMembers" | b"InnerClasses" => {}
            _ => return Ok(()),
        }
        match attribute.read_content(self.pool.raw())? {
            AttributeContent::SourceFile(file) => {
                self.source = source_path(self.name, &self.pool.text(file.source_file().as_u16())?);
            }
            AttributeContent::BootstrapMethods(table) => {
                self.bootstraps = table.methods().into_iter().collect::<Result<_, _>>()?;
            }
            AttributeContent::NestHost(host) => self.nest_host = Some(self.pool.class(host.host_class().as_u16())?),
            AttributeContent::NestMembers(members) => {
                for member in members.classes() {
                    self.nest_members.push(self.pool.class(member?.as_u16())?);
                }
            }
            AttributeContent::InnerClasses(table) => {
                for inner in table.classes() {
                    let inner = inner?;
                    if self.pool.class(inner.inner_class().as_u16())? == self.name {
                        self.flags = inner.inner_access_flags() | (self.flags & AccessFlags::SYNTHETIC);
                        self.nesting = match (inner.outer_class(), inner.inner_name()) {
                            (_, None) => Nesting::Anonymous,
                            (None, _) => Nesting::Local,
                            (Some(outer), _) => Nesting::MemberOf(self.pool.class(outer.as_u16())?),
                        };
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn header(&self) -> Header {
        Header {
            name: self.name,
            supertypes: self.supertypes().collect(),
            lambdas: self.pool.call_site_types(),
            members: self.pool.member_hashes(),
        }
    }

    pub fn supertypes(&self) -> impl DoubleEndedIterator<Item = Name> {
        self.superclass.into_iter().chain(self.interfaces.iter().copied())
    }

    pub fn is_interface(&self) -> bool {
        self.flags.contains(AccessFlags::INTERFACE)
    }

    pub fn is_abstract(&self) -> bool {
        self.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE)
    }

    /// An anonymous or local class captures variables as a lambda does.
    pub fn is_closure(&self) -> bool {
        matches!(self.nesting, Nesting::Anonymous | Nesting::Local)
    }

    pub fn is_enum(&self) -> bool {
        self.flags.contains(AccessFlags::ENUM)
    }

    pub fn is_kotlin(&self) -> bool {
        self.source.rsplit('.').next() == Some("kt")
    }

    pub fn method(&'static self, member: &Member) -> Option<Definition> {
        self.by_key.get(&member.key).map(|&index| Definition { class: self, method: &self.methods[index] })
    }

    pub fn initialiser(&'static self) -> Option<Definition> {
        self.method(Member::known("<clinit>", "()V"))
    }

    pub fn definitions(&'static self) -> impl Iterator<Item = Definition> {
        self.methods.iter().map(move |method| Definition { class: self, method })
    }

    pub fn field(&self, name: Name) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The `invokedynamic` call site at this index of the pool.
    pub fn call_site(&self, index: u16) -> Decoded<CallSite> {
        let (bootstrap, member) = self.pool.call_site(index)?;
        let bootstrap = self.bootstraps.get(usize::from(bootstrap)).ok_or(Damaged::Content("no such bootstrap"))?;
        let Constant::MethodHandle(_, method) = self.pool.constant(bootstrap.method_ref().as_u16())? else {
            return Err(Damaged::Content("a bootstrap is not a method"));
        };
        let arguments = bootstrap.arguments().into_iter().map(|index| self.pool.constant(index?.as_u16()));
        Ok(CallSite { member, bootstrap: method, arguments: arguments.collect::<Decoded<_>>()? })
    }
}

pub(crate) struct CallSite {
    pub member: &'static Member,
    pub bootstrap: MethodRef,
    pub arguments: Vec<Constant>,
}

/// Only the file's own name is kept from the attribute, so that it cannot lead out of a source root.
fn source_path(class: Name, file: &str) -> Name {
    let file = file.rsplit(['/', '\\']).next().unwrap_or(file);
    match class.rsplit_once('.') {
        Some((package, _)) => format!("{}/{file}", package.trim_start_matches('.').replace('.', "/")).into(),
        None => file.into(),
    }
}
