//! Claims in comments: finding them, and writing them.

mod bundlers;
mod discarded;
mod loading;
mod offered;
mod rules;
mod suggest;

use purity_frontend::{Claim, Claims, MayChange, Promise, Subject, Unchecked};
use purity_ir::Place;
use rustc_hash::FxHashMap;

pub(crate) use self::bundlers::hints;
pub(crate) use self::discarded::discarded;
pub(crate) use self::offered::{Callee, Offer, offered};
pub(crate) use self::rules::{called_name, is_hook_name, ruled};
pub(crate) use self::suggest::{is_harmless, suggest};
use crate::link::Module;
use crate::tree::MarkerKind;
use crate::{JavaScript, Listed, ListedKind};

fn modules(program: &JavaScript) -> impl Iterator<Item = (Module, Vec<&Listed>)> {
    let mut listed: FxHashMap<Module, Vec<&Listed>> = FxHashMap::default();
    for function in &program.listed {
        listed.entry(function.module).or_default().push(function);
    }
    program.linker.named.iter().map(move |&module| (module, listed.remove(&module).unwrap_or_default()))
}

fn place(module: Module, line: u32) -> Place {
    Place { file: Some(module.name), line }
}

fn subject(function: &Listed) -> Subject {
    Subject::Function { function: function.entry.function, id: function.entry.id.clone() }
}

/// Finds the function that a comment stands in front of.
struct Declarations<'a>(Vec<&'a Listed>);

impl<'a> Declarations<'a> {
    fn new(functions: &[&'a Listed]) -> Self {
        Self(functions.iter().copied().filter(|function| function.kind != ListedKind::Module).collect())
    }

    /// `target` is where the code after the comment starts.
    fn at(&self, target: u32) -> Option<&'a Listed> {
        /// A function's own decorators may have functions in them, which start before it does.
        const MOST_IN_BETWEEN: usize = 64;
        let later = &self.0[self.0.partition_point(|function| function.span.start < target)..];
        later.iter().take(MOST_IN_BETWEEN).find(|function| function.anchor <= target).copied()
    }
}

fn side_effect_free() -> Promise {
    Promise::Facts {
        may_change: MayChange::Only(Vec::new()),
        deterministic: false,
        trusted_callbacks: (0..16).collect(),
    }
}

pub(crate) fn claims(program: &JavaScript) -> Claims {
    let mut found = Claims::default();
    for (module, functions) in modules(program) {
        let declarations = Declarations::new(&functions);
        for marker in &module.tree().markers {
            let place = place(module, module.tree().line_at(marker.offset));
            let pure = || Promise::Pure { except: marker.except.clone() };
            let (promise, wording) = match marker.kind {
                MarkerKind::Pure => (pure(), "is marked `@pure`"),
                MarkerKind::PureModule => (pure(), "is in a file marked `@pureModule`"),
                MarkerKind::Impure => (Promise::Exempt, "is marked `@impure`"),
                MarkerKind::NoSideEffects => (side_effect_free(), "is marked `@__NO_SIDE_EFFECTS__`"),
                MarkerKind::NearMiss(meant) => {
                    let reason = format!("has a comment that looks like a claim and is none: write `/** @{meant} */`");
                    found.unchecked.push(Unchecked {
                        place,
                        advisory: meant == "impure",
                        ..Unchecked::file(&module.name, reason)
                    });
                    continue;
                }
            };
            let advisory = marker.kind == MarkerKind::NoSideEffects;
            let subject = match (marker.kind, declarations.at(marker.target)) {
                (MarkerKind::PureModule, _) => Subject::Module(module.name),
                (_, Some(function)) => subject(function),
                (MarkerKind::Pure, None) => {
                    let reason =
                        "this `@pure` is not in front of a named function: move it there, or remove it".to_owned();
                    found.unchecked.push(Unchecked { id: module.name.to_string(), place, reason, advisory });
                    continue;
                }
                _ => continue,
            };
            found.claims.push(Claim { subject, promise, wording: wording.to_owned(), place, advisory });
        }
        let loading = functions.iter().find(|function| function.kind == ListedKind::Module);
        if let Some(loading) = loading.filter(|_| program.linker.host.is_declared_inert(&module.path)) {
            let wording = "is in a package that declares `\"sideEffects\": false`".to_owned();
            let (subject, promise) = (subject(loading), side_effect_free());
            found.claims.push(Claim { subject, promise, wording, place: place(module, 1), advisory: true });
        }
    }
    for unread in program.linker.modules.unread.iter().filter(|unread| unread.is_named) {
        let advisory = unread.text.as_ref().is_some_and(|text| !text.contains("@pure"));
        found.unchecked.push(Unchecked { advisory, ..Unchecked::unreadable(&unread.skipped) });
    }
    found
}
