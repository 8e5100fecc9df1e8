//! The bundled knowledge of libraries. `docs/jvm.md` says how it is written.

mod audit;
mod body;
mod results;

use std::sync::LazyLock;

use purity_ir::{Models, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Jvm;
use crate::classfile::{Member, MethodRef, Origin, simple_name};
use crate::functions::Function;
use crate::names::{OBJECT, THROWABLE};
use crate::types::Type;

const FILES: [&str; 9] = [
    include_str!("../../models/lang.ir"),
    include_str!("../../models/collections.ir"),
    include_str!("../../models/streams.ir"),
    include_str!("../../models/values.ir"),
    include_str!("../../models/io.ir"),
    include_str!("../../models/concurrent.ir"),
    include_str!("../../models/reflection.ir"),
    include_str!("../../models/libraries.ir"),
    include_str!("../../models/shorthands.ir"),
];

const TRAITS: [&str; 2] = [include_str!("../../models/traits.txt"), include_str!("../../models/promises.txt")];

/// Something to know about a class or a member. `models/traits.txt` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Trait {
    Value,
    Container,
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

const TRAIT_WORDS: [(&str, Trait); 15] = [
    ("value", Trait::Value),
    ("container", Trait::Container),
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
    traits: FxHashSet<(Name, Trait)>,
    /// The same, with each name split before its last dot.
    member_traits: FxHashMap<(Name, Trait), Vec<&'static str>>,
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
        Self { traits: traits.into_iter().collect(), member_traits, models, owners }
    }

    pub fn has_trait(&self, name: Name, wanted: Trait) -> bool {
        self.traits.contains(&(name, wanted))
    }

    pub fn member_has_trait(&self, class: Name, member: &str, wanted: Trait) -> bool {
        self.member_traits.get(&(class, wanted)).is_some_and(|members| members.contains(&member))
    }

    /// The most specific model of a member in one class or package.
    fn find(&self, owner: &str, member: &Member) -> Option<&'static str> {
        let prefixes = self.owners.get(owner)?;
        spellings(member).iter().find_map(|spelling| self.models.text(&format!("{owner}.{spelling}"))).or_else(|| {
            let prefix = prefixes.iter().find(|prefix| member.name.starts_with(prefix.as_str()));
            self.models.text(&format!("{owner}.{}*", prefix.filter(|_| takes_wildcards(member))?))
        })
    }

    /// The model for the nearest enclosing package that has one.
    fn find_in_packages(&self, class: &str, member: &Member) -> Option<&'static str> {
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
    let params: Vec<_> = member.params.iter().map(|param| simple_name(param)).collect();
    [
        format!("{}({})", member.name, params.join(",")),
        format!("{}/{}", member.name, params.len()),
        member.name.to_string(),
    ]
}

fn takes_wildcards(member: &Member) -> bool {
    let of_object =
        matches!(&*member.key, "hashCode()I" | "equals(Ljava/lang/Object;)Z" | "toString()Ljava/lang/String;");
    !of_object && !member.is_pseudo() && !member.is_initialiser() && !member.name.starts_with('@')
}

impl Jvm {
    /// Whether a model makes this class's objects, so that they lack the class's real fields.
    pub(crate) fn is_modelled(&self, class: Name) -> bool {
        self.memos.modelled.get(class, || {
            let Some(loaded) = self.classes.get(class).filter(|class| class.origin == Origin::Platform) else {
                return false;
            };
            let ancestry = self.classes.ancestry(class);
            let mut ancestors = ancestry.types.iter().filter(|&&name| name != *OBJECT);
            self.is_value(class)
                || loaded.flags.contains(noak::AccessFlags::PUBLIC)
                    && !self.is_skeleton(loaded)
                    && (ancestors.any(|name| self.library.covers_constructors(name))
                        || class.rmatch_indices('.').any(|(end, _)| self.library.covers_constructors(&class[..end])))
        })
    }

    /// The model that the class itself, or its package, has for a member.
    pub(crate) fn own_model(&self, ty: Type, member: &'static Member, is_static: bool) -> Option<Name> {
        let text = self.model_in(ty.class, ty.tag, member).or_else(|| self.package_model(ty.class, member))?;
        Some(self.model_function(Model { text, owner: ty, member, is_static }))
    }

    /// The model of a method that is written under a tag, and no other.
    pub(crate) fn tagged_model(&self, method: MethodRef, tag: &'static str, is_static: bool) -> Option<Name> {
        let text = self.library.find(&[&method.class, ":", tag].concat(), method.member)?;
        Some(self.model_function(Model {
            text,
            owner: Type::of(method.class).tagged(tag),
            member: method.member,
            is_static,
        }))
    }

    /// The model of the nearest supertype that has one.
    pub(crate) fn inherited_model(&self, ty: Type, member: &'static Member, is_static: bool) -> Option<Name> {
        self.own_model(ty, member, is_static).or_else(|| {
            let ancestry = self.classes.ancestry(ty.class);
            let mut ancestors = ancestry.types.iter().filter(|&&name| !(name == *OBJECT && member.is_constructor()));
            let text = ancestors.find_map(|&name| self.model_in(name, ty.tag, member)).filter(|_| !is_static)?;
            Some(self.model_function(Model { text, owner: ty, member, is_static }))
        })
    }

    /// The model that gives the value of a static field.
    pub(crate) fn field_model(&self, class: Name, field: Name) -> Option<Name> {
        self.library.owners.get(&*class)?;
        self.own_model(Type::of(class), Member::of_field(field), true)
    }

    fn model_in(&self, class: Name, tag: Option<&str>, member: &Member) -> Option<&'static str> {
        let tagged = tag.and_then(|tag| self.library.find(&format!("{class}:{tag}"), member));
        tagged.or_else(|| self.library.find(&class, member))
    }

    /// An exception is only an exception, whichever package it is in.
    fn package_model(&self, class: Name, member: &Member) -> Option<&'static str> {
        self.library.find_in_packages(&class, member).filter(|_| !self.classes.is_subtype(class, *THROWABLE))
    }

    fn model_function(&self, model: Model) -> Name {
        let Model { owner, member, .. } = model;
        let name = format!("model {}:{}.{}", owner.class, owner.tag.unwrap_or_default(), member.key);
        self.functions.add(name, Function::Model(model))
    }
}

impl Model {
    pub fn method(self) -> MethodRef {
        MethodRef { class: self.owner.class, member: self.member }
    }
}
