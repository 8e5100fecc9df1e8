//! The answers that the engine and the command line get.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use purity_frontend::{
    Change, Claims, Discarded, Entry, Frontend, Holds, Missing, Notes, Ruled, Skipped, Subjects, Suggestion, Trust,
};
use purity_ir::{Body, BodyKind, Builder, Class, Dispatch, Memo, Name, Omission, Op, Part, Program, Receiver, Target};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::dispatch::{Glue, Implementation, Index, omission, spell_selector};
use crate::knowledge::Knowledge;
use crate::library::{Files, Library, Listing};
use crate::lower::{Callee, Holders, KeptFuns, lower};
use crate::names::{Mfa, module_label, module_of, split_captures};
use crate::unit::Unit;
use crate::{claims, discarded, rules, suggest, types, warnings};

pub struct Beam {
    pub(crate) library: Library,
    pub(crate) knowledge: Arc<Knowledge>,
    pub(crate) index: OnceLock<Index>,
    pub(crate) behaviours: OnceLock<BTreeSet<Name>>,
    pub(crate) module_values: OnceLock<BTreeSet<Name>>,
    pub(crate) nameable_nullary: OnceLock<FxHashSet<String>>,
    pub(crate) borrowed_nullary: OnceLock<FxHashSet<String>>,
    pub(crate) holders: OnceLock<Holders>,
    pub(crate) kept_funs: KeptFuns,
    pub(crate) protocols: Memo<Name, Arc<[Implementation]>>,
    pub(crate) callees: Memo<Name, Callee>,
    pub(crate) callers_of_arguments: Memo<(Name, u16), bool>,
    pub(crate) follows_scalars: OnceLock<bool>,
    pub(crate) missing: Notes<Name>,
}

impl Beam {
    pub fn new(listings: Vec<Listing>, files: Box<dyn Files>, knowledge: Arc<Knowledge>) -> Self {
        Self {
            library: Library::new(listings, files),
            knowledge,
            index: OnceLock::new(),
            behaviours: OnceLock::new(),
            module_values: OnceLock::new(),
            nameable_nullary: OnceLock::new(),
            borrowed_nullary: OnceLock::new(),
            holders: OnceLock::new(),
            kept_funs: KeptFuns::default(),
            protocols: Memo::default(),
            callees: Memo::default(),
            callers_of_arguments: Memo::default(),
            follows_scalars: OnceLock::new(),
            missing: Notes::default(),
        }
    }

    fn function_body(&self, name: Name, captures: u32) -> Option<Body> {
        let function = Mfa::parse(&name)?;
        let unit = || self.library.unit(function.module);
        let exported = || unit().is_none_or(|unit| unit.function(name).is_some_and(|it| it.exported));
        if let Some(model) = self.knowledge.body(function, exported) {
            return Some(self.pruned(model));
        }
        let found = unit().and_then(|unit| Some((unit, unit.function(name)?)));
        if found.is_none_or(|(unit, _)| unit.is_protocol()) && self.is_protocol_function(function) {
            let mut builder = Builder::new(function.label().into(), BodyKind::Glue);
            if let Some((unit, head)) = found {
                builder.body.kind = BodyKind::Source;
                builder.body.file = Some(unit.source_of(head, &self.library));
                builder.line = unit.line_of(head, &self.library);
            }
            let arguments: Vec<_> =
                (1..u16::try_from(function.arity).ok()?).map(|index| builder.param(index)).collect();
            let receiver = builder.param(0);
            let result = builder.send(name, receiver, arguments);
            builder.ret(result);
            return Some(builder.finish());
        }
        if !self.library.contains(function.module) {
            self.missing.add(function.label().into());
        }
        let unreadable = || Body::unreadable(function.label().into());
        Some(found.map_or_else(unreadable, |(unit, code)| lower(self, unit, code, captures)))
    }

    /// `SETTING~read` stands for one of two models: a library's setting is a constant unless something changes it.
    fn as_set(&self, helper: Name) -> Name {
        let Some(setting) = helper.strip_suffix("~read") else { return helper };
        let is_changed = self.knowledge.setters(setting).into_iter().any(|setter| self.index().is_called(setter));
        self.knowledge.helper(setting, if is_changed { "changed" } else { "unchanged" }).unwrap_or(helper)
    }

    fn pruned(&self, mut model: Body) -> Body {
        model.instructions.retain(|instruction| match instruction.op {
            Op::Send { selector, .. } => self.can_reach(selector),
            Op::Const { ty, .. } => self.follows_scalars() || !types::is_scalar(ty),
            _ => true,
        });
        model
    }

    pub(crate) fn entries_of(&self, unit: &Unit) -> Vec<Entry> {
        let (module, language, source) = (module_label(&unit.name).into(), unit.language(), unit.source(&self.library));
        let entries = unit.written().map(|(function, head)| Entry {
            function,
            id: unit.mfa(head).label(),
            name: unit.mfa(head).name.to_owned(),
            module,
            language,
            public: head.exported,
            file: Some(unit.source_of(head, &self.library)),
            line: unit.line_of(head, &self.library),
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| (entry.file != Some(source), entry.file, entry.line));
        entries
    }
}

impl Program for Beam {
    fn body(&self, function: Name) -> Body {
        let (name, captures) = split_captures(function.as_str());
        (Glue::parse(&function).map(Glue::body))
            .or_else(|| self.knowledge.helper_body(self.as_set(function)).map(|helper| self.pruned(helper)))
            .or_else(|| self.table_body(function))
            .or_else(|| discarded::statement_body(self, function))
            .or_else(|| self.function_body(if captures == 0 { function } else { name.into() }, captures))
            .unwrap_or_else(|| Body::unreadable(function))
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        self.resolve(receiver, selector)
    }

    fn collaborators(&self, part: Part<'_>, selector: Name) -> Vec<Target> {
        self.kept_in(part, selector)
    }

    fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        types::narrow(value, to)
    }

    fn has_parts(&self, constant: Name) -> bool {
        [types::COMMON.data, types::COMMON.names, types::COMMON.unseen].contains(&constant)
    }

    fn is_immutable(&self) -> bool {
        true
    }

    fn breaks_contract(&self, ty: Name) -> bool {
        self.may_act_as_collection(ty)
    }

    fn omission(&self, selector: Name) -> Omission {
        omission(&selector)
    }

    fn display(&self, name: Name) -> String {
        match name.split_at_checked(1) {
            Some((":" | "^" | "?" | "." | "%", rest)) => module_label(rest).to_owned(),
            _ => {
                spell_selector(&name).unwrap_or_else(|| Mfa::parse(&name).map_or_else(|| name.to_string(), Mfa::label))
            }
        }
    }
}

impl Frontend for Beam {
    fn entries(&self) -> Vec<Entry> {
        let mut units = self.library.project();
        units.sort_by_key(|unit| module_label(unit.name.as_str()));
        units.into_par_iter().flat_map_iter(|unit| self.entries_of(unit)).collect()
    }

    fn files(&self) -> Vec<Name> {
        let sources = self.library.project().into_iter().map(|unit| unit.source(&self.library));
        sources.chain(self.library.files.sources_seen()).collect()
    }

    fn outside(&self, id: &str) -> Vec<Entry> {
        module_of(id)
            .and_then(|module| self.library.unit(&module))
            .map(|unit| self.entries_of(unit))
            .unwrap_or_default()
    }

    fn can_describe(&self, id: &str) -> bool {
        let has = |unit: &Unit| unit.module.functions.iter().any(|function| unit.mfa(function).label() == id);
        let calls = |unit: &&Unit| unit.module.interface.imports().any(|import| import.label() == id);
        module_of(id)
            .and_then(|module| self.library.unit(&module))
            .map_or_else(|| self.library.project().iter().any(calls), has)
    }

    fn set_waivers(&self, text: &str, classes: &[String]) -> Option<(std::ops::Range<usize>, String)> {
        suggest::set_waivers(text, classes)
    }

    fn is_harmless(&self, change: &Change<'_>) -> bool {
        suggest::is_harmless(change)
    }

    fn skipped(&self) -> Vec<Skipped> {
        self.library.skipped()
    }

    fn warnings(&self) -> Vec<String> {
        warnings::stale(self)
    }

    fn missing(&self) -> Missing {
        warnings::missing(self)
    }

    fn advice(&self, class: Class, origin: &str) -> Option<String> {
        warnings::advice(self, class, origin)
    }

    fn claims(&self, _trust: Trust) -> Claims {
        claims::find(self)
    }

    fn ruled(&self, subjects: &Subjects, packages: &[String]) -> Vec<Ruled> {
        match subjects {
            Subjects::Passed(passed) if packages.is_empty() => rules::passed(self, passed),
            _ => Vec::new(),
        }
    }

    fn discarded(&self) -> Vec<Discarded> {
        discarded::find(self)
    }

    fn suggest(&self, facts: &[Holds]) -> Vec<Suggestion> {
        suggest::unwritten(self, facts)
    }
}
