//! Checks the bundled models against an installed JDK.

use noak::AccessFlags;
use purity_ir::{Models, Name};

use super::Modeller;
use super::{Model, TRAITS, parameter_list, split_key};
use crate::classfile::{Class, Definition, Member, simple_name};
use crate::lower::Fidelity;
use crate::types::Type;

impl Modeller<'_> {
    /// What is wrong with the model files: bad syntax, classes that they use and the JDK lacks,
    /// modelled methods that do not exist, and members that a broad model covers and nobody has reviewed.
    pub fn audit(&self, platform_classes: &[String]) -> Vec<String> {
        let everything: Vec<Name> = platform_classes.iter().map(|name| name.as_str().into()).collect();
        let models = &self.jvm.library.models;
        let mut faults = models.errors();
        let is_repeated = |fault: &String| fault.ends_with("twice");
        faults.extend(self.jvm.library.reviewed.errors().into_iter().filter(is_repeated));
        faults.extend(TRAITS.iter().flat_map(|&file| Models::new([file]).errors()).filter(is_repeated));
        // Libraries have packages under `javax` too.
        let is_in_jdk = |class: &str| {
            class.starts_with("java.") || everything.iter().any(|other| split_key(other).0 == split_key(class).0)
        };
        // An item gives each of its names to each class of its section, so one match is enough.
        let mut items = std::collections::BTreeMap::new();
        for key in models.names().filter(|key| key.starts_with("java")) {
            let (owner, member) = split_key(key);
            let class = Name::new(owner.split(':').next().unwrap_or(owner));
            let text = models.text(key).unwrap_or_default();
            let model =
                Model { text, owner: Type::of(class), member: Member::known("<audit>", "()V"), is_static: false };
            if self.jvm.classes.get(class).is_none() {
                let is_package = simple_name(&class).starts_with(char::is_lowercase);
                faults.extend((!is_package && is_in_jdk(&class)).then(|| format!("{key}: no such class")));
            } else if self.fit(model, class, Fidelity::Identity).is_none() {
                faults.push(format!("{key}: uses a class, method or hook that does not exist"));
            } else {
                *items.entry((text.as_ptr(), member)).or_insert(false) |= self.has_member(class, member, &everything);
            }
        }
        faults.extend(items.iter().filter(|(_, found)| !**found).map(|((_, member), _)| format!("no method {member}")));
        faults.extend(everything.iter().flat_map(|&class| self.unreviewed(class)));
        faults.sort();
        faults.dedup();
        faults
    }

    /// The members that users can call on a class, and that a model which was not written for them would call harmless.
    fn unreviewed(&self, class: Name) -> Vec<String> {
        let tagged = self.jvm.library.owners.keys().filter_map(|owner| owner.split_once(':'));
        let tagged = tagged.filter(|(owner, _)| self.jvm.classes.is_subtype(class, Name::new(owner)));
        let kinds: Vec<_> = tagged.map(|(owner, tag)| format!("{owner}:{tag}")).collect();
        let mut faults = Vec::new();
        for found in self.callable(class) {
            let member = found.member();
            let for_kinds = kinds.iter().filter_map(|kind| self.jvm.library.find(kind, member));
            let nearest = self.written_nearest(Type::of(class), member, found.is_static());
            let models = for_kinds.filter(|&written| !self.is_broad(written, class, member)).chain(nearest);
            for written in models.filter(|&written| !self.admits(written, class, member)) {
                let (file, owner) = match self.unlisted_overload(class, member) {
                    Some(owner) if !self.is_broad(written, class, member) => ("overloads.txt", owner),
                    _ => ("reviewed.txt", found.class.name),
                };
                faults.push(format!("{file}: {owner} lacks {}({})", member.name, parameter_list(member)));
            }
        }
        faults
    }

    /// A public class's public and protected methods, its own and inherited.
    fn callable(&self, class: Name) -> impl Iterator<Item = Definition> {
        let is_public = self.jvm.classes.get(class).is_some_and(|class| class.flags.contains(AccessFlags::PUBLIC));
        let all = self.jvm.classes.lineage(class).filter(move |_| is_public).flat_map(Class::definitions);
        all.filter(|found| found.is(AccessFlags::PUBLIC | AccessFlags::PROTECTED)).filter(move |found| {
            let is_nearest =
                || self.jvm.classes.resolve(class, found.member()).is_some_and(|it| it.class.name == found.class.name);
            found.class.name == class || !found.is_static() && !found.member().is_constructor() && is_nearest()
        })
    }

    /// A model is inherited, so it may be for a method that only some subtype has.
    fn has_member(&self, class: Name, written: &str, everything: &[Name]) -> bool {
        if let Some(field) = written.strip_prefix('@') {
            return self.jvm.classes.get(class).is_some_and(|class| class.field(field.into()).is_some());
        }
        let is_hook = written.starts_with('<') && !written.starts_with("<init>");
        let subtypes = everything.iter().filter(|&&name| self.jvm.classes.is_subtype(name, class));
        let mut family = self.jvm.classes.lineage(class).chain(subtypes.filter_map(|&name| self.jvm.classes.get(name)));
        is_hook || family.any(|class| Class::definitions(class).any(|found| spells(written, found.member())))
    }
}

fn spells(written: &str, member: &Member) -> bool {
    match written.strip_suffix('*') {
        Some(prefix) => member.name.starts_with(prefix),
        None => super::spellings(member).iter().any(|spelling| spelling == written),
    }
}
