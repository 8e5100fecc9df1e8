//! Keeps a broad model from vouching for a member that nobody has looked at, such as one of a newer JDK.

use purity_ir::{Mode, Name, Op};

use super::{Library, Written, parameter_list};
use crate::Jvm;
use crate::classfile::Member;
use crate::names::THROWABLE;

const ANNOTATION: &str = "java.lang.annotation.Annotation";

impl Jvm {
    /// Whether a model that was found for a member of this class may stand for it.
    pub(super) fn admits(&self, written: Written, class: Name, member: &Member) -> bool {
        !self.is_broad(written, class, member)
            || self.is_reviewed(class, member)
            || self.library.changes_world(written.text)
    }

    /// Whether the model was written for the JDK without this member in mind: a wildcard, or another class's constructor.
    pub(super) fn is_broad(&self, written: Written, class: Name, member: &Member) -> bool {
        let is_borrowed = member.is_constructor() && !written.is_own && !self.classes.is_subtype(class, *THROWABLE);
        // An annotation's methods only give its elements.
        (written.is_wildcard || is_borrowed)
            && self.classes.is_platform(class)
            && !self.classes.is_subtype(class, ANNOTATION.into())
    }

    fn is_reviewed(&self, class: Name, member: &Member) -> bool {
        let declaring = self.classes.resolve(class, member).map_or(class, |found| found.class.name);
        self.library.lists(declaring, member)
    }
}

impl Library {
    pub(super) fn lists(&self, class: Name, member: &Member) -> bool {
        let words = self.reviewed.text(&class).unwrap_or_default().split_whitespace();
        let overloads = words.filter_map(|word| word.strip_prefix(&*member.name)?.strip_prefix('(')?.strip_suffix(')'));
        let wanted = parameter_list(member);
        overloads.flat_map(|listed| listed.split('|')).any(|parameters| parameters == wanted)
    }

    /// A model that only observes still says that its method has no side effect. A lost trail says nothing.
    pub(super) fn changes_world(&self, text: &str) -> bool {
        let changes = |op: &Op| matches!(op, Op::Effect { mode, .. } if *mode != Mode::Observes);
        let body = self.models.parse(text, "<model>".into());
        body.is_ok_and(|body| body.instructions.iter().any(|instruction| changes(&instruction.op)))
    }
}
