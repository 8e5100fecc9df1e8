//! Lowers JVM class files to the IR.
//!
//! `classfile` decodes one class and `classes` relates them. `lower` turns a method into a body,
//! with what `facts` has learnt about its class. `dispatch` says where calls go: to a method, or to
//! one of the `models`. `claims` finds what annotations promise.

mod claims;
mod classes;
mod classfile;
mod dispatch;
mod entries;
mod facts;
mod functions;
mod hierarchy;
mod input;
mod lower;
mod models;
mod names;
mod search;
mod types;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use purity_frontend::{
    Allowances, Change, Claims, Discarded, Entry, Frontend, Holds, Known, Missing, Notes, Rewritten, Ruled, Skipped,
    Subjects, Suggestion, Trust, first_few,
};
use purity_ir::{
    Access, Birth, Body, Callers, Class as Effect, Dispatch, Exposure, Field, Memo, Mention, Name, Op, Party, Program,
    Receiver,
};
use rustc_hash::FxHashMap;

use claims::Annotations;
pub use claims::declares_code;
use classes::Classes;
use classfile::{Class, Definition, MethodRef, Origin};
use dispatch::Dispatcher;
use facts::Facts;
use functions::{Function, Functions};
pub use input::{ClassFiles, Compiled, Input, Platform, SourceFile, Sources};
use lower::{Fidelity, Lambda};
use models::Library;
use models::Modeller;
use search::Search;
use types::Type;
use types::Types;

pub struct Jvm {
    classes: Classes,
    library: &'static Library,
    functions: Functions,
    known: BTreeMap<String, Known>,
    sources: Box<dyn Sources>,
    source_files: FxHashMap<Name, SourceFile>,
    unopened: Vec<Skipped>,
    warnings: Vec<String>,
    /// Classes that analysed code needed and nothing supplied.
    missing: Notes<(Name, Name)>,
    memos: Memos,
}

/// Answers that are asked for again and again.
#[derive(Default)]
struct Memos {
    types: Memo<Name, Type>,
    sends: Memo<(Receiver, Name, Name), Arc<Dispatch>>,
    open_sends: Memo<(Name, Name), Arc<Dispatch>>,
    direct_calls: Memo<(Name, Name), Name>,
    lambdas: Memo<(Name, u16), Option<Lambda>>,
    functional: Memo<Name, bool>,
    holds_functions: Memo<Name, bool>,
    candidates: Memo<Name, Arc<Vec<dispatch::Candidate>>>,
    functional_methods: Memo<Name, Option<Definition>>,
    modelled: Memo<Name, bool>,
    footprints: Memo<Name, lower::Footprint>,
    own_calls: Memo<(Name, Name), Arc<Vec<MethodRef>>>,
    facts: facts::Memos,
    promises: Memo<(Name, Name, claims::Fact), Option<claims::Promise>>,
    uses_checker_annotations: OnceLock<bool>,
}

impl Jvm {
    pub fn new(input: Input) -> Self {
        let Input { project, siblings, dependencies, platform, sources, known, skipped, warnings } = input;
        let (classes, library) =
            rayon::join(|| Classes::new(&project, &siblings, dependencies, platform), Library::bundled);
        let found =
            classes.project.iter().map(|&(library, class)| Some((class.name, sources.find(library, &class.source)?)));
        Self {
            source_files: found.flatten().collect(),
            classes,
            library,
            functions: Functions::default(),
            known,
            sources,
            unopened: skipped,
            warnings,
            missing: Notes::default(),
            memos: Memos::default(),
        }
    }

    fn facts(&self) -> Facts<'_> {
        Facts { jvm: self }
    }

    fn dispatcher(&self) -> Dispatcher<'_> {
        Dispatcher { jvm: self }
    }

    fn searches(&self) -> Search<'_> {
        Search { jvm: self }
    }

    fn annotations(&self) -> Annotations<'_> {
        Annotations { jvm: self }
    }

    fn modeller(&self) -> Modeller<'_> {
        Modeller { jvm: self }
    }

    fn types(&self) -> Types<'_> {
        Types { jvm: self }
    }

    /// What is wrong with the bundled models, on the installed JDK.
    pub fn audit_models(&self, platform_classes: &[String]) -> Vec<String> {
        self.modeller().audit(platform_classes)
    }

    fn source_name(&self, class: &Class) -> Name {
        self.source_files.get(&class.name).map_or(class.source, |file| file.shown)
    }

    /// Whether a file of the project was skipped. It may hold any implementation, or any writer.
    fn has_unread_code(&self) -> bool {
        !self.classes.unreadable.is_empty() || !self.unopened.is_empty() || self.classes.has_unread_siblings
    }

    fn remembered_send(&self, receiver: Receiver, method: MethodRef) -> Arc<Dispatch> {
        self.memos
            .sends
            .get((receiver, method.class, method.member.key), || Arc::new(self.dispatcher().send(receiver, method)))
    }

    /// The sentence, if all that this function does is assume one.
    fn assumption(&self, function: Name) -> Option<Name> {
        matches!(self.functions.get(function), Some(Function::Assume)).then_some(function)
    }
}

impl Program for Jvm {
    fn body(&self, function: Name) -> Body {
        self.build(function, Fidelity::Lean)
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        match self.functions.selected(selector) {
            Some(method) => Dispatch::clone(&self.remembered_send(receiver, method)),
            None => Dispatch::callback([]),
        }
    }

    fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        self.types().narrow_type(value, to)
    }

    fn has_parts(&self, _constant: Name) -> bool {
        false
    }

    fn field_type(&self, owner: Name, field: Field) -> Option<Name> {
        self.types().content_type(owner, field)
    }

    fn accessor(&self, receiver: Receiver, field: Field, access: Access) -> Option<Name> {
        let (Receiver::Exact(ty), Access::Set) = (receiver, access) else { return None };
        self.facts().lacks_field(ty, field).then(|| self.functions.add(*names::NOTHING, Function::Nothing))
    }

    fn initialiser(&self, global: Name) -> Option<Name> {
        let initialiser = self.classes.get(global)?.initialiser()?;
        Some(self.functions.method(initialiser))
    }

    fn is_own(&self, global: Name) -> bool {
        self.classes.get(global).is_some_and(|class| class.origin == Origin::Project)
    }

    fn is_final(&self, owner: Name, field: Field) -> bool {
        self.facts().never_changes(owner, field)
    }

    fn search(&self, mention: Mention) -> Option<Vec<Name>> {
        self.searches().mentions(mention)
    }

    fn callers(&self, function: Name) -> Option<Callers> {
        self.searches().callers_of(function)
    }

    fn may_call(&self, op: &Op, receiver: Receiver, function: Name) -> bool {
        self.searches().may_reach(op, receiver, function)
    }

    fn call_all(&self, ty: Name, party: Party) -> Option<Name> {
        self.searches().calling_all(self.types().ty(ty), ty, party)
    }

    fn exposure(&self, ty: Name, birth: Birth) -> Exposure {
        match self.types().ty(ty) {
            Type { site: Some(_), .. } => Exposure::Called,
            Type { class, .. } if self.facts().has_only_static_instances(class) => Exposure::HandedBack,
            Type { class, .. } if self.classes.get(class).is_some_and(Class::is_closure) => Exposure::Called,
            Type { class, .. }
                if birth == Birth::Call
                    && !self.classes.is_platform(class)
                    && !self.classes.is_subtype(class, *names::THROWABLE) =>
            {
                Exposure::HandedBack
            }
            _ => Exposure::Trusted,
        }
    }

    fn supertype(&self, exact: Name) -> Option<Name> {
        self.dispatcher().is_reached_by_any_send(self.types().ty(exact)).then_some(*names::OBJECT)
    }

    fn breaks_contract(&self, ty: Name) -> bool {
        self.types().ty(ty).tag.is_some_and(|tag| !self.library.has_trait(tag.into(), models::Trait::KeepsContract))
    }

    fn display(&self, name: Name) -> String {
        self.functions.selected(name).map_or_else(|| name.trim_start_matches(['=', '~']).to_owned(), MethodRef::id)
    }
}

impl Frontend for Jvm {
    fn entries(&self) -> Vec<Entry> {
        self.project_entries()
    }

    fn files(&self) -> Vec<Name> {
        self.classes.project.iter().map(|(_, class)| self.source_name(class)).collect()
    }

    fn outside(&self, id: &str) -> Vec<Entry> {
        let class = id.split('(').next().and_then(|name| self.classes.get(name.rsplit_once('.')?.0.into()));
        class.map(|class| self.entries_of(class)).unwrap_or_default()
    }

    fn can_describe(&self, id: &str) -> bool {
        let Some((class, member)) = id.split('(').next().and_then(|name| name.rsplit_once('.')) else { return false };
        let Some(class) = self.classes.get(class.into()) else {
            return !self.classes.users([class.into()].into_iter(), member).is_empty();
        };
        let signature = id.find('(').map_or("", |at| &id[at..]);
        let fits =
            |method: Definition| &*method.member().name == member && method.reference().id().ends_with(signature);
        member == "*" || self.classes.lineage(class.name).flat_map(Class::definitions).any(fits)
    }

    fn is_harmless(&self, change: &Change<'_>) -> bool {
        claims::only_gains_tokens(change)
    }

    fn skipped(&self) -> Vec<Skipped> {
        let mut skipped = [self.classes.skipped(), self.unopened.clone()].concat();
        skipped.sort();
        skipped
    }

    fn warnings(&self) -> Vec<String> {
        let duplicates = first_few(&self.classes.duplicates).map(|classes| {
            format!(
                "the project has different classes of the same name, and only the first of each is analysed: {classes}. \
                 Name one module at a time to see the others"
            )
        });
        self.warnings.iter().cloned().chain(duplicates).collect()
    }

    fn missing(&self) -> Missing {
        // Three parts of a name are about what one jar holds: `org.springframework.data`.
        let package = |class: Name| {
            class.rsplit_once('.').map_or(&*class, |it| it.0).split('.').take(3).collect::<Vec<_>>().join(".")
        };
        let packages = self.missing.sorted().into_iter().map(|(method, class)| (method, package(class))).collect();
        Missing { packages, are_imported: false, cure: "pass their jars, or a class path, with --deps" }
    }

    fn claims(&self, trust: Trust) -> Claims {
        self.annotations().find_claims(trust)
    }

    fn trusting(&self, trust: Trust) -> Option<Box<dyn Program + '_>> {
        Some(Box::new(claims::Trusting { jvm: self, trust }.program()))
    }

    fn ruled(&self, subjects: &Subjects, packages: &[String]) -> Vec<Ruled> {
        if packages.is_empty() { self.annotations().ruled_methods(subjects) } else { Vec::new() }
    }

    fn allowing<'a>(&'a self, allowances: &'a Allowances) -> Option<Box<dyn Program + 'a>> {
        Some(Box::new(Rewritten::new(self, |function| self.annotations().with_allowances(function, allowances))))
    }

    fn discarded(&self) -> Vec<Discarded> {
        self.annotations().discarded_calls()
    }

    fn suggest(&self, facts: &[Holds]) -> Vec<Suggestion> {
        self.annotations().suggestions(facts)
    }

    fn advice(&self, class: Effect, origin: &str) -> Option<String> {
        let owner = origin.split('(').next()?.rsplit_once('.')?.0;
        (class == Effect::Unknown && self.classes.get(owner.into()).is_none())
            .then(|| format!("pass the jar that holds `{owner}` with --deps"))
    }
}
