//! Checks the bundled models against an installed JDK.

use purity_ir::{Models, Name};

use super::{Model, TRAITS, split_key};
use crate::Jvm;
use crate::classfile::{Class, Member, simple_name};
use crate::lower::Detail;
use crate::types::Type;

impl Jvm {
    /// What is wrong with the model files: bad syntax, classes that they use and the JDK lacks, and
    /// modelled methods that do not exist.
    pub fn audit_models(&self, platform_classes: &[String]) -> Vec<String> {
        let everything: Vec<Name> = platform_classes.iter().map(|name| name.as_str().into()).collect();
        let models = &self.library.models;
        let mut faults = models.errors();
        let is_repeated = |fault: &String| fault.ends_with("twice");
        faults.extend(TRAITS.iter().flat_map(|&file| Models::new([file]).errors()).filter(is_repeated));
        // An item gives each of its names to each class of its section, so one match is enough.
        let mut items = std::collections::BTreeMap::new();
        for key in models.names().filter(|key| key.starts_with("java")) {
            let (owner, member) = split_key(key);
            let class = Name::new(owner.split(':').next().unwrap_or(owner));
            let text = models.text(key).unwrap_or_default();
            let model =
                Model { text, owner: Type::of(class), member: Member::known("<audit>", "()V"), is_static: false };
            if self.classes.get(class).is_none() {
                let is_package = simple_name(&class).starts_with(char::is_lowercase);
                faults.extend((!is_package).then(|| format!("{key}: no such class")));
            } else if self.fit(model, class, Detail::Identity).is_none() {
                faults.push(format!("{key}: uses a class, method or hook that does not exist"));
            } else {
                *items.entry((text.as_ptr(), member)).or_insert(false) |= self.has_member(class, member, &everything);
            }
        }
        faults.extend(items.iter().filter(|(_, found)| !**found).map(|((_, member), _)| format!("no method {member}")));
        faults.sort();
        faults
    }

    /// A model is inherited, so it may be for a method that only some subtype has.
    fn has_member(&self, class: Name, written: &str, everything: &[Name]) -> bool {
        if let Some(field) = written.strip_prefix('@') {
            return self.classes.get(class).is_some_and(|class| class.field(field.into()).is_some());
        }
        let is_hook = written.starts_with('<') && !written.starts_with("<init>");
        let subtypes = everything.iter().filter(|&&name| self.classes.is_subtype(name, class));
        let mut family = self.classes.lineage(class).chain(subtypes.filter_map(|&name| self.classes.get(name)));
        is_hook || family.any(|class| Class::definitions(class).any(|found| spells(written, found.member())))
    }
}

fn spells(written: &str, member: &Member) -> bool {
    match written.strip_suffix('*') {
        Some(prefix) => member.name.starts_with(prefix),
        None => super::spellings(member).iter().any(|spelling| spelling == written),
    }
}
