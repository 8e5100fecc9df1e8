//! Annotations that would hold and are not yet written.

use std::path::Path;

use purity_frontend::{Holds, Insertion, Suggestion};
use purity_ir::{Name, Place};
use rustc_hash::FxHashMap;

use super::Annotations;
use super::Fact;
use super::outline::{Declaration, Outline};
use crate::Jvm;
use crate::classfile::{Annotation, Class, Definition, Origin};
use crate::entries::is_generated;

const CHECKER_PACKAGE: &str = "org.checkerframework.dataflow.qual";
const SUPPRESSION: &str = "@SuppressWarnings(\"purity\")";

struct Suggester<'a> {
    jvm: &'a Jvm,
    holds: FxHashMap<Name, &'a Holds>,
    /// For each method, those of the project that override it.
    overriders: FxHashMap<(Name, Name), Vec<Definition>>,
    /// The project uses `@Contract` and none of the other annotations.
    uses_contracts: bool,
}

impl Annotations<'_> {
    pub(crate) fn suggestions(&self, facts: &[Holds]) -> Vec<Suggestion> {
        let mut overriders: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for method in self.jvm.classes.project.iter().flat_map(|(_, class)| class.definitions()) {
            for overridden in self.overridden(method).into_iter().filter(|found| found.class.origin == Origin::Project)
            {
                overriders.entry((overridden.class.name, overridden.member().key)).or_default().push(method);
            }
        }
        let uses_contracts =
            !self.uses_checker_annotations() && self.project_annotations().any(|it| *it == Annotation::PureContract);
        let holds = facts.iter().map(|holds| (holds.function, holds)).collect();
        let suggester = Suggester { jvm: self.jvm, holds, overriders, uses_contracts };
        let java = self.jvm.classes.project.iter().filter(|(_, class)| {
            Path::new(&*class.source).extension().is_some_and(|end| end == "java") && !class.is_kotlin()
        });
        let mut suggestions: Vec<_> = java.flat_map(|(_, class)| suggester.class(class)).collect();
        if suggestions.iter().all(|suggestion| suggestion.spelling == SUPPRESSION) {
            suggestions.clear();
        }
        suggestions
    }
}

impl Suggester<'_> {
    fn class(&self, class: &'static Class) -> Vec<Suggestion> {
        let source = self.jvm.source_files.get(&class.name).zip(self.jvm.annotations().source_text(class));
        let file = source.as_ref().map(|(file, text)| File { path: &file.path, text, outline: Outline::new(text) });
        let is_written =
            |method: &Definition| method.has_code() && !is_generated(*method) && !method.member().name.starts_with('<');
        let suggest = |method: Definition| {
            let annotation = self.annotation(method);
            let spelling = annotation
                .as_ref()
                .map(Annotation::spelling)
                .or_else(|| self.breaks_the_jdks_promise(method).then_some(SUPPRESSION))?;
            let insertions = match &file {
                // With no declaration it is a record's accessor, which the compiler wrote.
                Some(file) => file.insertions(file.outline.method(&method.member().name, method.line())?, spelling),
                None => Vec::new(),
            };
            let place = Place { file: Some(self.jvm.source_name(class)), line: method.line() };
            Some(Suggestion { id: method.reference().id(), place, spelling: spelling.to_owned(), insertions })
        };
        class.definitions().filter(is_written).filter_map(suggest).collect()
    }

    fn has(&self, method: Definition, fact: Fact) -> bool {
        self.holds.get(&self.jvm.dispatcher().inherited(method)).is_some_and(|holds| {
            !holds.conditional && if fact == Fact::SideEffects { holds.side_effect_free } else { holds.deterministic }
        })
    }

    /// A method that takes a function is left alone, since its promise would bind all its callers.
    fn annotation(&self, method: Definition) -> Option<Annotation> {
        let jvm = self.jvm;
        if method.member().returns_nothing()
            || !jvm.annotations().functional_parameters(method).is_empty()
            || self.breaks_the_jdks_promise(method)
        {
            return None;
        }
        let overriders = self.overriders.get(&(method.class.name, method.member().key)).into_iter().flatten();
        let family = || {
            std::iter::once(&method).chain(overriders.clone()).filter(|member| !member.is(noak::AccessFlags::BRIDGE))
        };
        let holds = |fact| family().all(|&member| self.has(member, fact));
        let is_new = |fact| holds(fact) && jvm.annotations().promise(method, fact).is_none();
        match (is_new(Fact::SideEffects), is_new(Fact::Determinism) && holds(Fact::SideEffects)) {
            (is_new, _) if self.uses_contracts => is_new.then_some(Annotation::PureContract),
            (true, true) => Some(Annotation::Pure),
            (true, false) => Some(Annotation::SideEffectFree),
            (false, true) => Some(Annotation::Deterministic),
            (false, false) => None,
        }
    }

    /// The first annotation in a project brings the JDK's promises into force, and this method would fail one.
    fn breaks_the_jdks_promise(&self, method: Definition) -> bool {
        let breaks = |fact| {
            self.jvm
                .annotations()
                .promise_given(method, fact, true)
                .is_some_and(|promise| promise.may_change().is_empty())
                && !self.has(method, fact)
        };
        !self.uses_contracts && !self.jvm.annotations().uses_checker_annotations() && Fact::BOTH.into_iter().any(breaks)
    }
}

struct File<'a> {
    path: &'a Path,
    text: &'a str,
    outline: Outline,
}

impl File<'_> {
    fn insertions(&self, declaration: &Declaration, spelling: &str) -> Vec<Insertion> {
        let name = spelling.trim_start_matches('@').split('(').next().unwrap_or_default();
        let package = match name {
            "SuppressWarnings" if declaration.has_suppression => return Vec::new(),
            "SuppressWarnings" => return vec![self.annotate(declaration, spelling)],
            "Contract"
                if self.text[declaration.start..].split('{').next().is_some_and(|head| head.contains("Contract")) =>
            {
                return Vec::new();
            }
            "Contract" => "org.jetbrains.annotations",
            _ => CHECKER_PACKAGE,
        };
        let (import, imports) = (format!("{package}.{name}"), &self.outline.imports);
        let is_taken = self.outline.types.iter().any(|ty| ty == name)
            || imports.iter().any(|(other, _)| *other != import && other.ends_with(&format!(".{name}")));
        if is_taken {
            return vec![self.annotate(declaration, &format!("@{package}.{}", &spelling[1..]))];
        }
        let mut insertions = vec![self.annotate(declaration, spelling)];
        if !imports.iter().any(|(other, _)| *other == import || *other == format!("{package}.*")) {
            insertions.push(self.import(&import));
        }
        insertions
    }

    fn insertion(&self, offset: usize, text: String) -> Insertion {
        Insertion { file: self.path.to_owned(), offset, text }
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn annotate(&self, declaration: &Declaration, spelling: &str) -> Insertion {
        let before = &self.text[self.line_start(declaration.start)..declaration.start];
        let gap = if before.trim().is_empty() { format!("\n{before}") } else { " ".to_owned() };
        self.insertion(declaration.start, format!("{spelling}{gap}"))
    }

    /// In order among the other imports, or else after the package declaration.
    fn import(&self, import: &str) -> Insertion {
        let imports = &self.outline.imports;
        let later = imports.iter().find(|(other, _)| !other.starts_with("static") && other.as_str() > import);
        let statement_end = |from: usize| self.text[from..].find(';').map(|at| from + at + 1);
        let previous = imports.last().map(|(_, offset)| *offset).or(self.outline.package);
        match (later, previous.and_then(statement_end)) {
            (Some((_, offset)), _) => self.insertion(*offset, format!("import {import};\n")),
            (None, Some(end)) => self.insertion(end, format!("\nimport {import};")),
            (None, None) => self.insertion(0, format!("import {import};\n")),
        }
    }
}
