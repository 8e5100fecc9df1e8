//! The methods that get a verdict.

use noak::AccessFlags;
use purity_frontend::{Entry, Language};
use purity_ir::Name;
use rayon::prelude::*;

use crate::Jvm;
use crate::classfile::{Class, Definition, Nesting, Step};
use crate::facts::ATOMIC_REFERENCE;

/// Classes nest less deeply than this, unless a damaged one names itself as its outer class.
const MAX_NESTING: usize = 64;

impl Jvm {
    pub(crate) fn project_entries(&self) -> Vec<Entry> {
        self.classes.project.par_iter().flat_map_iter(|&(_, class)| self.entries_of(class)).collect()
    }

    pub(crate) fn entries_of(&self, class: &'static Class) -> Vec<Entry> {
        let in_public_class = self.is_visible(class);
        let entry = |definition: Definition| Entry {
            function: self.as_written(definition),
            id: definition.reference().id(),
            name: definition.member().name.to_string(),
            module: class.name,
            language: if class.is_kotlin() { Language::Kotlin } else { Language::Java },
            public: in_public_class && definition.is(AccessFlags::PUBLIC | AccessFlags::PROTECTED),
            file: Some(self.source_name(class)),
            line: definition.line(),
        };
        let written = class
            .definitions()
            .filter(|&definition| !definition.is(AccessFlags::ABSTRACT) && !is_generated(definition));
        let mut entries: Vec<_> = written.map(entry).collect();
        entries.sort_by_key(|entry| entry.line);
        entries
    }

    pub(crate) fn is_visible(&self, class: &'static Class) -> bool {
        let outer = |class: &&'static Class| match class.nesting {
            Nesting::MemberOf(outer) => self.classes.get(outer),
            _ => None,
        };
        std::iter::successors(Some(class), outer)
            .take(MAX_NESTING)
            .all(|class| class.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED) && !class.is_closure())
    }
}

pub(crate) fn is_generated(definition: Definition) -> bool {
    let (class, member) = (definition.class, definition.member());
    let extends = |name: &str| class.superclass.is_some_and(|superclass| *superclass == *name);
    let of_enum = match &*member.name {
        "values" | "getEntries" => member.params.is_empty() && definition.is_static(),
        "valueOf" => member.key.starts_with("valueOf(Ljava/lang/String;)"),
        _ => false,
    };
    definition.is(AccessFlags::SYNTHETIC | AccessFlags::BRIDGE)
        || class.flags.contains(AccessFlags::SYNTHETIC)
        || definition.is_lambda()
        || definition.method.is_lomboks && !runs_initialisers(definition)
        || class.name.contains("$$inlined$")
        || of_enum && extends("java.lang.Enum")
        || extends("java.lang.Record") && is_record_boilerplate(definition)
        || class.is_kotlin() && is_kotlins_own(definition)
}

/// `toString`, `hashCode` and `equals` as the compiler writes them for a record.
fn is_record_boilerplate(definition: Definition) -> bool {
    let is_bootstrapped = |step: &Step| {
        matches!(step, Step::InvokeDynamic(index)
            if definition.class.call_site(*index).is_ok_and(|site| &*site.bootstrap.class == "java.lang.runtime.ObjectMethods"))
    };
    definition.is(AccessFlags::FINAL) && definition.steps().iter().any(is_bootstrapped)
}

/// Lombok moves what is written after a field's name into a constructor, a lazy getter or a builder.
fn runs_initialisers(definition: Definition) -> bool {
    let is_sign = |step: &Step| matches!(step, Step::Invoke(_, it) if &*it.class == ATOMIC_REFERENCE || it.member.name.starts_with("$default$"));
    definition.member().is_constructor() || definition.steps().iter().any(is_sign)
}

fn is_kotlins_own(definition: Definition) -> bool {
    let (class, name) = (definition.class, definition.member().name);
    let is_lambda_or_coroutine = |parent: Name| {
        &*parent == "kotlin.jvm.internal.Lambda" || parent.starts_with("kotlin.coroutines.jvm.internal.")
    };
    // What it adds for a data class or a delegate has no source lines, in a class whose other methods do.
    let has_no_source = !name.starts_with('<')
        && definition.has_code()
        && definition.line() == 0
        && class.definitions().any(|other| other.line() > 0);
    class.nesting == Nesting::Anonymous && class.superclass.is_some_and(is_lambda_or_coroutine)
        || name.ends_with("$$forInline")
        || has_no_source
        || only_inherits(definition)
}

/// Kotlin keeps the bodies of an interface's methods in a class beside it, and gives each heir a method that calls them.
fn only_inherits(definition: Definition) -> bool {
    let [passing @ .., Step::Invoke(_, body), Step::Return { .. }] = definition.steps() else { return false };
    body.class.ends_with("$DefaultImpls")
        && body.member.name == definition.member().name
        && passing.iter().all(|step| match step {
            Step::Invoke(_, check) => check.is("kotlin.jvm.internal.Intrinsics", "checkNotNullParameter"),
            _ => matches!(step, Step::Load { .. } | Step::Cast(_) | Step::Constant(_)),
        })
}
