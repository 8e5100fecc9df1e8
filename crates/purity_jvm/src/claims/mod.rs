//! Finds what annotations promise, and words it as claims on bodies.

mod callbacks;
mod discarded;
mod outline;
mod promises;
mod rules;
mod suggest;
mod suppress;
mod trusting;

use std::sync::Arc;

use noak::AccessFlags;
use purity_frontend::{Claim, Claims, MayChange, Subject, Trust, Unchecked};
use purity_ir::{Body, Name, ParameterPart, Place};
use rayon::prelude::*;

use outline::Outline;
pub use outline::declares_code;
pub(crate) use outline::only_gains_tokens;
pub(crate) use promises::{Fact, Promise};
pub(crate) use trusting::Trusting;

use crate::classfile::{Class, Definition, Origin};
use crate::entries::is_generated;
use crate::functions::Function;
use crate::lower::{self, Fidelity};
use crate::{Compiled, Jvm};

/// Reads what annotations promise, and what rules hold.
pub(crate) struct Annotations<'a> {
    pub jvm: &'a Jvm,
}

impl Annotations<'_> {
    pub(crate) fn find_claims(&self, trust: Trust) -> Claims {
        let of_class = |&(_, class): &(usize, &'static Class)| {
            let source = self.source_text(class).filter(|_| !trust.ignore_suppressions);
            let outline = source.map(|source| Outline::new(&source)).unwrap_or_default();
            let mut finder = Finder { jvm: self.jvm, class, outline, claims: Vec::new() };
            finder.methods();
            finder.callbacks();
            finder.claims
        };
        Claims {
            claims: self.jvm.classes.project.par_iter().flat_map_iter(of_class).collect(),
            unchecked: self.unchecked(),
        }
    }

    fn source_text(&self, class: &Class) -> Option<String> {
        self.jvm.sources.read(self.jvm.source_files.get(&class.name)?)
    }

    fn unchecked(&self) -> Vec<Unchecked> {
        let of_class = |&(library, class): &(usize, &Class)| {
            Some(Compiled { library, class: class.name, source: self.jvm.source_files.get(&class.name)?.clone() })
        };
        let compiled: Vec<_> = self.jvm.classes.project.iter().filter_map(of_class).collect();
        let unreadable = self.jvm.classes.unreadable.iter().chain(&self.jvm.unopened).map(Unchecked::unreadable);
        let twice = self.jvm.classes.duplicates.iter().map(|class| Unchecked {
            id: class.to_string(),
            place: Place { file: self.jvm.source_files.get(class).map(|file| file.shown), line: 0 },
            reason: "is in the project twice, and only the first is analysed: name one module at a time".to_owned(),
            advisory: false,
        });
        self.jvm.sources.unbuilt(&compiled).into_iter().chain(unreadable).chain(twice).collect()
    }
}

/// Collects the claims of one class.
struct Finder<'a> {
    jvm: &'a Jvm,
    class: &'static Class,
    outline: Outline,
    claims: Vec<Claim>,
}

/// One fact that a body must have.
struct Duty {
    fact: Fact,
    may_change: Vec<ParameterPart>,
    trusted_callbacks: Vec<u16>,
    id: String,
    wording: String,
    line: u32,
    is_argument: bool,
}

impl Finder<'_> {
    fn methods(&mut self) {
        for method in self.class.definitions().filter(|&method| method.has_code() && !is_generated(method)) {
            for fact in Fact::BOTH {
                for promise in self.jvm.annotations().binding_promises(method, fact) {
                    self.method(method, &promise, fact);
                }
            }
        }
        self.adopted_methods();
    }

    /// Methods that this class inherits, and uses to implement an interface that they know nothing of.
    fn adopted_methods(&mut self) {
        let (jvm, class) = (self.jvm, self.class);
        let is_new = |interface: &&Class| {
            interface.is_interface()
                && class.superclass.is_some_and(|parent| !jvm.classes.is_subtype(parent, interface.name))
        };
        for declared in jvm.classes.lineage(class.name).filter(is_new).flat_map(Class::definitions) {
            let Some(adopted) = jvm.classes.resolve(class.name, declared.member()) else { continue };
            let is_adopted = adopted.class.origin == Origin::Project
                && !jvm.classes.is_subtype(adopted.class.name, declared.class.name);
            for fact in Fact::BOTH
                .into_iter()
                .filter(|_| is_adopted && !adopted.is(AccessFlags::ABSTRACT | AccessFlags::NATIVE))
            {
                if let (Some(promise), None) =
                    (jvm.annotations().promise(declared, fact), jvm.annotations().promise(adopted, fact))
                {
                    self.method(adopted, &promise, fact);
                }
            }
        }
    }

    fn method(&mut self, method: Definition, promise: &Promise, fact: Fact) {
        if fact == Fact::Determinism && method.member().returns_nothing() {
            return;
        }
        let duty = Duty {
            fact,
            may_change: promise.may_change(),
            trusted_callbacks: self.jvm.annotations().trusted_parameters(method, fact),
            id: method.reference().id(),
            wording: promise.wording(method),
            line: method.line(),
            is_argument: false,
        };
        self.claim(lower::as_written(self.jvm, method, Fidelity::Identity), duty);
    }

    fn claim(&mut self, mut body: Body, duty: Duty) {
        let Duty { fact, may_change, trusted_callbacks, id, wording, line, is_argument } = duty;
        if body.file == Some(self.jvm.source_name(self.class)) {
            suppress::excuse(&mut body, &self.outline.suppressions, fact);
        }
        let place = Place { file: body.file, line };
        let name = Name::from(format!("claim {} of {}, on {id}", self.claims.len(), self.class.name));
        self.jvm.functions.replace(name, Function::Made(Arc::new(fact.enter(body))));
        let promise = purity_frontend::Promise::Facts {
            may_change: if fact == Fact::SideEffects { MayChange::Only(may_change) } else { MayChange::Anything },
            deterministic: fact == Fact::Determinism,
            trusted_callbacks,
        };
        let subject = if is_argument {
            Subject::Argument { function: name, id }
        } else {
            Subject::Function { function: name, id }
        };
        self.claims.push(Claim { subject, promise, wording, place, advisory: false });
    }
}
