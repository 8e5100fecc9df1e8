//! The bundled knowledge of libraries. `docs/contributing/models-jvm.md` says how it is written.

mod audit;
mod body;
mod order;
mod results;
mod reviewed;

use std::sync::LazyLock;

use purity_ir::{Models, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Jvm;
use crate::classfile::{Member, MethodRef, Origin, simple_name};
use crate::dispatch::DECLARED;
use crate::functions::Function;
use crate::names::{OBJECT, THROWABLE};
use crate::types::Type;

const FILES: [&str; 11] = [
    include_str!("../../models/lang.ir"),
    include_str!("../../models/collections.ir"),
    include_str!("../../models/streams.ir"),
    include_str!("../../models/values.ir"),
    include_str!("../../models/io.ir"),
    include_str!("../../models/concurrent.ir"),
    include_str!("../../models/reflection.ir"),
    include_str!("../../models/libraries.ir"),
    include_str!("../../models/frameworks.ir"),
    include_str!("../../models/kotlin.ir"),
    include_str!("../../models/shorthands.ir"),
];

const TRAITS: [&str; 2] = [include_str!("../../models/traits.txt"), include_str!("../../models/promises.txt")];

const REVIEWED: &str = include_str!("../../models/reviewed.txt");

const OVERLOADS: &str = include_str!("../../models/overloads.txt");

/// Something to know about a class or a member. `models/traits.txt` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Trait {
    Value,
    Container,
    Contract,
    Skeleton,
    Function,
    Cache,
    Validates,
    Describes,
    WritesByName,
    ReadsByName,
    MakesProxies,
    KeepsContract,
    LeavesBuffers,
    Pure,
    SideEffectFree,
    ChangesReceiver,
}

const TRAIT_WORDS: [(&str, Trait); 16] = [
    ("value", Trait::Value),
    ("container", Trait::Container),
    ("contract", Trait::Contract),
    ("skeleton", Trait::Skeleton),
    ("function", Trait::Function),
    ("cache", Trait::Cache),
    ("validates", Trait::Validates),
    ("describes", Trait::Describes),
    ("writes_by_name", Trait::WritesByName),
    ("reads_by_name", Trait::ReadsByName),
    ("makes_proxies", Trait::MakesProxies),
    ("keeps_contract", Trait::KeepsContract),
    ("leaves_buffers", Trait::LeavesBuffers),
    ("pure", Trait::Pure),
    ("side_effect_free", Trait::SideEffectFree),
    ("changes_receiver", Trait::ChangesReceiver),
];

pub(crate) struct Library {
    models: Models<'static>,
    /// For each class, tagged class and package with models, the prefixes of its `prefix*` names,
    /// longest first.
    owners: FxHashMap<String, Vec<String>>,
    /// For each class, the members that a broad model may stand for.
    reviewed: Models<'static>,
    /// Likewise, for a model that names a method and not its parameters' types.
    overloads: Models<'static>,
    traits: FxHashSet<(Name, Trait)>,
    /// The same, with each name split before its last dot.
    member_traits: FxHashMap<(Name, Trait), Vec<&'static str>>,
}

/// The text that was found for a member, and how.
#[derive(Clone, Copy)]
struct Written {
    text: &'static str,
    is_wildcard: bool,
    /// It spells out the parameters' types.
    is_exact: bool,
    /// It is the class's own, and not a supertype's or a package's.
    is_own: bool,
}

/// A model, as it applies to one method of one class.
#[derive(Clone, Copy)]
pub(crate) struct Model {
    text: &'static str,
    owner: Type,
    pub member: &'static Member,
    pub is_static: bool,
}

/// Splits `java.util.List.add(int,Object)` before the member.
fn split_key(key: &str) -> (&str, &str) {
    key.rsplit_once('.').unwrap_or(("", key))
}

impl Library {
    pub fn bundled() -> &'static Self {
        static BUNDLED: LazyLock<Library> = LazyLock::new(Library::new);
        &BUNDLED
    }

    fn new() -> Self {
        let models = Models::new(FILES);
        let mut owners: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (owner, member) in models.names().map(split_key) {
            if !owners.contains_key(owner) {
                owners.insert(owner.to_owned(), Vec::new());
            }
            if let (Some(prefix), Some(prefixes)) = (member.strip_suffix('*'), owners.get_mut(owner)) {
                prefixes.insert(prefixes.partition_point(|other| other.len() > prefix.len()), prefix.to_owned());
            }
        }
        let lists = TRAITS.map(|file| Models::new([file]));
        let names = lists.iter().flat_map(|listed| listed.names().map(move |name| (listed, name)));
        let traits = names.flat_map(|(listed, name)| {
            let words = listed.text(name).unwrap_or_default().split_whitespace();
            let known = words.filter_map(|word| TRAIT_WORDS.iter().find(|(spelling, _)| *spelling == word));
            known.map(move |&(_, meaning)| (Name::new(name), meaning))
        });
        let traits: Vec<_> = traits.collect();
        let mut member_traits: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &(name, meaning) in &traits {
            let (class, member) = split_key(name.as_str());
            member_traits.entry((class.into(), meaning)).or_default().push(member);
        }
        let (reviewed, overloads) = (Models::new([REVIEWED]), Models::new([OVERLOADS]));
        Self { traits: traits.into_iter().collect(), member_traits, models, owners, reviewed, overloads }
    }

    pub fn has_trait(&self, name: Name, wanted: Trait) -> bool {
        self.traits.contains(&(name, wanted))
    }

    pub fn member_has_trait(&self, class: Name, member: &str, wanted: Trait) -> bool {
        self.member_traits.get(&(class, wanted)).is_some_and(|members| members.contains(&member))
    }

    /// The most specific model of a member in one class or package.
    fn find(&self, owner: &str, member: &Member) -> Option<Written> {
        let prefixes = self.owners.get(owner)?;
        let [exact, counted, bare] = spellings(member);
        let spelt = |spelling: String| self.models.text(&format!("{owner}.{spelling}"));
        let exact = spelt(exact);
        let named = exact.or_else(|| spelt(counted)).or_else(|| spelt(bare));
        let text = named.or_else(|| {
            let prefix = prefixes.iter().find(|prefix| member.name.starts_with(prefix.as_str()));
            self.models.text(&format!("{owner}.{}*", prefix.filter(|_| takes_wildcards(member))?))
        })?;
        Some(Written { text, is_wildcard: named.is_none(), is_exact: exact.is_some(), is_own: true })
    }

    /// The model for the nearest enclosing package that has one.
    fn find_in_packages(&self, class: &str, member: &Member) -> Option<Written> {
        class.rmatch_indices('.').find_map(|(end, _)| self.find(&class[..end], member))
    }

    fn covers_constructors(&self, owner: &str) -> bool {
        self.owners.get(owner).is_some_and(|prefixes| {
            prefixes.last().is_some_and(String::is_empty) || self.models.contains(&format!("{owner}.<init>"))
        })
    }
}

/// The names that a model of this member may have, most specific first.
fn spellings(member: &Member) -> [String; 3] {
    [
        format!("{}({})", member.name, parameter_list(member)),
        format!("{}/{}", member.name, member.params.len()),
        member.name.to_string(),
    ]
}

fn parameter_list(member: &Member) -> String {
    member.params.iter().map(|param| simple_name(param)).collect::<Vec<_>>().join(",")
}

fn takes_wildcards(member: &Member) -> bool {
    let of_object =
        matches!(&*member.key, "hashCode()I" | "equals(Ljava/lang/Object;)Z" | "toString()Ljava/lang/String;");
    let is_fixed = matches!(&*member.name, "getClass" | "wait" | "notify" | "notifyAll" | "finalize");
    !of_object && !is_fixed && !member.is_pseudo() && !member.is_initialiser() && !member.name.starts_with('@')
}

/// Finds and writes the bodies that stand for libraries' methods.
pub(crate) struct Modeller<'a> {
    pub jvm: &'a Jvm,
}

impl Modeller<'_> {
    /// Whether a model makes this class's objects, so that they lack the class's real fields.
    pub(crate) fn is_modelled(&self, class: Name) -> bool {
        self.jvm.memos.modelled.get(class, || {
            let Some(loaded) = self.jvm.classes.get(class).filter(|class| class.origin == Origin::Platform) else {
                return false;
            };
            let ancestry = self.jvm.classes.ancestry(class);
            let mut ancestors = ancestry.types.iter().filter(|&&name| name != *OBJECT);
            self.jvm.facts().is_value(class)
                || loaded.flags.contains(noak::AccessFlags::PUBLIC)
                    && !self.jvm.dispatcher().is_skeleton(loaded)
                    && (ancestors.any(|name| self.jvm.library.covers_constructors(name))
                        || class
                            .rmatch_indices('.')
                            .any(|(end, _)| self.jvm.library.covers_constructors(&class[..end])))
        })
    }

    /// The model that the class itself, or its package, has for a member.
    pub(crate) fn own_model(&self, ty: Type, member: &'static Member, is_static: bool) -> Option<Name> {
        self.model_function(self.written_for(ty, member)?, ty, member, is_static)
    }

    /// The model of a method that is written under a tag, and no other.
    pub(crate) fn tagged_model(&self, method: MethodRef, tag: &'static str, is_static: bool) -> Option<Name> {
        let written = self.jvm.library.find(&[&method.class, ":", tag].concat(), method.member)?;
        self.model_function(written, Type::of(method.class).tagged(tag), method.member, is_static)
    }

    /// The model of the nearest supertype that has one.
    pub(crate) fn inherited_model(&self, ty: Type, member: &'static Member, is_static: bool) -> Option<Name> {
        self.model_function(self.written_nearest(ty, member, is_static)?, ty, member, is_static)
    }

    /// The model that gives the value of a static field.
    pub(crate) fn field_model(&self, class: Name, field: Name) -> Option<Name> {
        self.jvm.library.owners.get(&*class)?;
        self.own_model(Type::of(class), Member::of_field(field), true)
    }

    fn written_for(&self, ty: Type, member: &Member) -> Option<Written> {
        self.model_in(ty.class, ty.tag, member).or_else(|| self.package_model(ty.class, member).map(Written::borrowed))
    }

    fn written_nearest(&self, ty: Type, member: &Member, is_static: bool) -> Option<Written> {
        self.written_for(ty, member).or_else(|| {
            let ancestry = self.jvm.classes.ancestry(ty.class);
            let mut ancestors = ancestry.types.iter().filter(|&&name| !(name == *OBJECT && member.is_constructor()));
            let tag =
                |name: Name| if name == *OBJECT && self.shows_identity(ty, member) { Some("own") } else { ty.tag };
            let found = ancestors.find_map(|&name| self.model_in(name, tag(name), member));
            found.filter(|_| !is_static).map(Written::borrowed)
        })
    }

    /// Whether this is `hashCode` or `toString`, on an object that a model made, of a type that does not override it.
    fn shows_identity(&self, ty: Type, member: &Member) -> bool {
        matches!(&*member.name, "hashCode" | "toString")
            && ty.tag != Some(DECLARED)
            && !self.jvm.facts().is_value(ty.class)
            && self.jvm.classes.resolve(ty.class, member).is_some_and(|found| found.class.name == *OBJECT)
    }

    fn model_in(&self, class: Name, tag: Option<&str>, member: &Member) -> Option<Written> {
        let tagged = tag.and_then(|tag| self.jvm.library.find(&format!("{class}:{tag}"), member));
        tagged.or_else(|| self.jvm.library.find(&class, member))
    }

    /// An exception is only an exception, whichever package it is in.
    fn package_model(&self, class: Name, member: &Member) -> Option<Written> {
        self.jvm.library.find_in_packages(&class, member).filter(|_| !self.jvm.classes.is_subtype(class, *THROWABLE))
    }

    fn model_function(&self, written: Written, owner: Type, member: &'static Member, is_static: bool) -> Option<Name> {
        self.admits(written, owner.class, member).then(|| {
            let name = format!("model {}:{}.{}", owner.class, owner.tag.unwrap_or_default(), member.key);
            self.jvm.functions.add(name, Function::Model(Model { text: written.text, owner, member, is_static }))
        })
    }
}

impl Written {
    fn borrowed(self) -> Self {
        Self { is_own: false, ..self }
    }
}

impl Model {
    pub fn method(self) -> MethodRef {
        MethodRef { class: self.owner.class, member: self.member }
    }
}
