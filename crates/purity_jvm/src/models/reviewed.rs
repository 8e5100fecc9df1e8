//! Keeps a broad model from vouching for a member that nobody has looked at, such as one of a newer JDK.

use noak::AccessFlags;
use purity_ir::{Mode, Models, Name, Op};

use super::Modeller;
use super::{Library, Written, parameter_list};
use crate::classfile::{Class, Member, Origin};
use crate::names::THROWABLE;

const ANNOTATION: &str = "java.lang.annotation.Annotation";

impl Modeller<'_> {
    /// Whether a model that was found for a member of this class may stand for it.
    pub(super) fn admits(&self, written: Written, class: Name, member: &Member) -> bool {
        let is_known = if self.is_broad(written, class, member) {
            self.is_reviewed(class, member)
        } else {
            written.is_exact || self.unlisted_overload(class, member).is_none()
        };
        is_known || self.jvm.library.changes_world(written.text)
    }

    /// The farthest of the JDK's public classes that offers this member, unless it is listed for one of them.
    pub(super) fn unlisted_overload(&self, class: Name, member: &Member) -> Option<Name> {
        let is_offered = |owner: &&'static Class| {
            owner.origin == Origin::Platform
                && (owner.name == class || !member.is_constructor())
                && owner.flags.contains(AccessFlags::PUBLIC)
                && owner.name.starts_with("java")
                && owner.method(member).is_some_and(|it| it.is(AccessFlags::PUBLIC | AccessFlags::PROTECTED))
        };
        let owners: Vec<_> = self.jvm.classes.lineage(class).filter(is_offered).map(|owner| owner.name).collect();
        owners
            .last()
            .copied()
            .filter(|_| !owners.iter().any(|&owner| lists(&self.jvm.library.overloads, owner, member)))
    }

    /// Whether the model was written for the JDK without this member in mind: a wildcard, or another class's constructor.
    pub(super) fn is_broad(&self, written: Written, class: Name, member: &Member) -> bool {
        let is_borrowed = member.is_constructor() && !written.is_own && !self.jvm.classes.is_subtype(class, *THROWABLE);
        // An annotation's methods only give its elements.
        (written.is_wildcard || is_borrowed)
            && self.jvm.classes.is_platform(class)
            && !self.jvm.classes.is_subtype(class, ANNOTATION.into())
    }

    fn is_reviewed(&self, class: Name, member: &Member) -> bool {
        let declaring = self.jvm.classes.resolve(class, member).map_or(class, |found| found.class.name);
        lists(&self.jvm.library.reviewed, declaring, member)
    }
}

fn lists(file: &Models<'_>, class: Name, member: &Member) -> bool {
    let words = file.text(&class).unwrap_or_default().split_whitespace();
    let overloads = words.filter_map(|word| word.strip_prefix(&*member.name)?.strip_prefix('(')?.strip_suffix(')'));
    let wanted = parameter_list(member);
    overloads.flat_map(|listed| listed.split('|')).any(|parameters| parameters == wanted)
}

impl Library {
    /// A model that only observes still says that its method has no side effect. A lost trail says nothing.
    pub(super) fn changes_world(&self, text: &str) -> bool {
        let changes = |op: &Op| matches!(op, Op::Effect { mode, .. } if *mode != Mode::Observes);
        let body = self.models.parse(text, "<model>".into());
        body.is_ok_and(|body| body.instructions.iter().any(|instruction| changes(&instruction.op)))
    }
}
