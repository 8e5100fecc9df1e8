//! The answers that the engine and the command line get.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use purity_ir::{
    Body, BodyKind, Builder, Claims, Class, Discarded, Dispatch, Entry, Frontend, Holds, Memo, Name, Op, Program,
    Receiver, Skipped, Suggestion, Trust,
};
use rayon::prelude::*;

use crate::dispatch::{Glue, Implementation, Index, is_for_collections};
use crate::knowledge::Knowledge;
use crate::library::{Files, Library, Listing};
use crate::lower::{Callee, lower};
use crate::names::{Mfa, module_label, split_captures};
use crate::unit::Unit;
use crate::{claims, discarded, suggest, types};

/// How many missing modules a warning names.
const NAMED_IN_WARNING: usize = 8;

pub struct Beam {
    pub(crate) library: Library,
    pub(crate) knowledge: Arc<Knowledge>,
    pub(crate) index: OnceLock<Index>,
    pub(crate) protocols: Memo<Name, Arc<[Implementation]>>,
    pub(crate) callees: Memo<Name, Callee>,
    pub(crate) follows_scalars: OnceLock<bool>,
    missing: Mutex<BTreeSet<String>>,
}

impl Beam {
    pub fn new(listings: Vec<Listing>, files: Box<dyn Files>, knowledge: Arc<Knowledge>) -> Self {
        Self {
            library: Library::new(listings, files),
            knowledge,
            index: OnceLock::new(),
            protocols: Memo::default(),
            callees: Memo::default(),
            follows_scalars: OnceLock::new(),
            missing: Mutex::default(),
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
            self.missing.lock().expect("no holder panics").insert(module_label(function.module).to_owned());
        }
        let unreadable = || Body::unreadable(function.label().into());
        Some(found.map_or_else(unreadable, |(unit, code)| lower(self, unit, code, captures)))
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
            .or_else(|| self.knowledge.helper_body(function).map(|helper| self.pruned(helper)))
            .or_else(|| self.function_body(if captures == 0 { function } else { name.into() }, captures))
            .unwrap_or_else(|| Body::unreadable(function))
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        self.resolve(receiver, selector)
    }

    fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        types::narrow(value, to)
    }

    fn has_parts(&self, constant: Name) -> bool {
        constant == types::COMMON.data || constant == types::COMMON.names
    }

    fn is_immutable(&self) -> bool {
        true
    }

    fn breaks_contract(&self, ty: Name) -> bool {
        self.may_act_as_collection(ty)
    }

    fn goes_by_contract(&self, selector: Name) -> bool {
        is_for_collections(&selector)
    }

    fn display(&self, name: Name) -> String {
        match name.split_at_checked(1) {
            Some((":" | "?" | "." | "%", rest)) => module_label(rest).to_owned(),
            _ => Mfa::parse(&name).map_or_else(|| name.to_string(), Mfa::label),
        }
    }
}

impl Frontend for Beam {
    fn entries(&self) -> Vec<Entry> {
        let mut units = self.library.project();
        units.sort_by_key(|unit| module_label(unit.name.as_str()));
        units.into_par_iter().flat_map_iter(|unit| self.entries_of(unit)).collect()
    }

    fn skipped(&self) -> Vec<Skipped> {
        self.library.skipped()
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> =
            claims::out_of_date(self).into_iter().map(|it| format!("{} {}", it.id, it.reason)).collect();
        let missing = self.missing.lock().expect("no holder panics");
        if !missing.is_empty() {
            let mut names: Vec<_> = missing.iter().take(NAMED_IN_WARNING).cloned().collect();
            names.extend((missing.len() > names.len()).then(|| format!("and {} more", missing.len() - names.len())));
            let needs_elixir = self.library.project().iter().any(|unit| unit.is_elixir);
            let cure = if !self.library.contains("lists") {
                "Erlang/OTP was not found: put `erl` on PATH, or name its `lib` folder with --deps"
            } else if needs_elixir && !self.library.contains("Elixir.Kernel") {
                "Elixir was not found: put `elixir` on PATH, or name its `lib` folder with --deps"
            } else {
                "name the folder that holds them with --deps"
            };
            warnings.push(format!("could not follow calls into missing modules ({}); {cure}", names.join(", ")));
        }
        warnings
    }

    fn advice(&self, class: Class, origin: &str) -> Option<String> {
        match class {
            Class::DynamicCall => origin.strip_prefix("<module>:").map(|callback| {
                format!("declare `{callback}` as a callback of a behaviour that each such module implements")
            }),
            Class::Unknown => {
                let module = match origin.split_once(':') {
                    Some((module, _)) => module.to_owned(),
                    None => format!("Elixir.{}", origin.rsplit_once('.')?.0),
                };
                let unit = self.library.unit(&module).filter(|_| !origin.contains(' '))?;
                Some(if unit.has_undeclared_nifs || unit.module.functions.iter().all(|function| function.native) {
                    format!("list the native functions of `{}` in its `nifs` attribute", module_label(&module))
                } else {
                    format!("`{origin}` is native or undefined: describe it under `[known]` in purity.toml")
                })
            }
            _ => None,
        }
    }

    fn claims(&self, _trust: Trust) -> Claims {
        claims::find(self)
    }

    fn discarded(&self) -> Vec<Discarded> {
        discarded::find(self)
    }

    fn suggest(&self, facts: &[Holds]) -> Vec<Suggestion> {
        suggest::unwritten(self, facts)
    }
}
