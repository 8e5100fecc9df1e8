//! Calls whose results are thrown away.

use std::sync::Arc;

use purity_frontend::Discarded;
use purity_ir::{BodyKind, Place};
use rayon::prelude::*;

use super::Annotations;
use crate::classfile::{Class, Definition, Invoke, MethodRef, Origin, Step};
use crate::entries::is_generated;
use crate::functions::{Function, full_name};
use crate::lower::{Emitter, Fidelity};
use crate::models::Trait;

/// How many calls down a `throw` still counts as the reason for a call.
const MAX_DEPTH: u32 = 2;

/// How many implementations of an abstract method are read to find one.
const MOST_HEIRS: usize = 8;

/// The JDK's methods that read text are also used to validate it.
const PARSERS: [&str; 3] = ["parse", "valueOf", "decode"];

impl Annotations<'_> {
    pub(crate) fn discarded_calls(&self) -> Vec<Discarded> {
        let methods: Vec<_> = self.jvm.classes.project.iter().flat_map(|(_, class)| class.definitions()).collect();
        let written = methods.into_par_iter().filter(|&method| !is_generated(method) || method.is_lambda());
        written.flat_map_iter(|method| self.discarded_in(method)).collect()
    }

    fn discarded_in(&self, method: Definition) -> Vec<Discarded> {
        let Some(code) = method.code() else { return Vec::new() };
        let mut found = Vec::new();
        for (at, pair) in code.steps.windows(2).enumerate() {
            let [Step::Invoke(kind, callee), Step::Pop(_)] = *pair else { continue };
            let is_tried =
                code.handlers.iter().any(|handler| handler.catches.is_some() && handler.covers.contains(&at));
            // `() -> f(x)` for an interface with no result is how tests ask for an exception.
            let ends_lambda = method.is_lambda() && at + 3 == code.steps.len();
            let is_compilers = callee.member.name.contains('$') || callee.class.starts_with("kotlin.coroutines.");
            let has_value = !callee.member.returns_nothing() && !is_compilers;
            if has_value && !is_tried && !ends_lambda && !self.is_called_to_throw(callee, 0) {
                found.push(Discarded {
                    call: self.lone_call(kind, callee),
                    callee: callee.id(),
                    id: method.reference().id(),
                    place: Place { file: Some(self.jvm.source_name(method.class)), line: code.lines[at] },
                });
            }
        }
        found
    }

    fn is_called_to_throw(&self, callee: MethodRef, depth: u32) -> bool {
        let Some(found) = self.jvm.classes.resolve(callee.class, callee.member) else { return false };
        let name = found.member().name;
        if found.class.origin == Origin::Platform {
            return self.jvm.library.member_has_trait(found.class.name, &name, Trait::Validates)
                && (depth == 0 || !name.ends_with("Value"))
                || found.is_static()
                    && PARSERS.iter().any(|parser| name.starts_with(parser))
                    && takes_text(found.class, callee);
        }
        let throws = |step: &Step| match *step {
            Step::Throw => true,
            Step::Invoke(_, further) => depth < MAX_DEPTH && self.is_called_to_throw(further, depth + 1),
            _ => false,
        };
        // `Try.get()` throws in one of its implementations.
        let heirs = self.jvm.classes.descendants(found.class.name).take(if found.has_code() { 0 } else { MOST_HEIRS });
        let overrides = heirs.filter_map(|heir| self.jvm.classes.get(heir)?.method(callee.member));
        std::iter::once(found).chain(overrides).any(|body| body.steps().iter().any(throws))
    }

    fn lone_call(&self, kind: Invoke, callee: MethodRef) -> purity_ir::Name {
        let mut emitter = Emitter::new(self.jvm, callee.id().into(), BodyKind::Glue, Fidelity::Lean);
        let types = (kind != Invoke::Static).then_some(&callee.class).into_iter().chain(&callee.member.params);
        let arguments: Vec<_> = types.zip(0..).map(|(&ty, index)| emitter.param(index, ty)).collect();
        emitter.invoke(kind, callee, &arguments);
        self.jvm
            .functions
            .add(format!("{kind:?} call of {}", full_name(callee)), Function::Made(Arc::new(emitter.finish())))
    }
}

fn takes_text(class: &Class, method: MethodRef) -> bool {
    class.name != *crate::names::STRING
        && method.member.params.iter().any(|ty| matches!(&**ty, "java.lang.String" | "java.lang.CharSequence"))
}
