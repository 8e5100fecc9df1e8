//! Throwing and catching. The JDK's own exceptions are not followed, since every handler expects them.

use purity_ir::{Field, Name, Receiver, Var};

use super::{Lowering, Value};
use crate::classfile::{Decoded, Invoke, MethodRef, Step};
use crate::names::THROWABLE;
use crate::types::roughly;

/// How far after its `new` an exception's constructor is looked for.
const MAX_MESSAGE_STEPS: usize = 200;

impl Lowering<'_> {
    /// What the analysed code throws, and any exception of the right type that the JDK or the JVM does.
    pub(super) fn exception_at(&mut self, step: usize) -> Var {
        if let Some(&exception) = self.caught.get(&step) {
            return exception;
        }
        let thrown = self.emitter.builder.catch();
        self.emitter.uses_errors |= self.is_looked_at(step);
        let mut sources = Vec::new();
        for handler in self.code.handlers.iter().filter(|handler| handler.target == step) {
            let ty = handler.catches.unwrap_or(*THROWABLE);
            sources.extend(self.emitter.typed(thrown, ty));
            sources.push(self.emitter.new_value(roughly(&ty)));
        }
        let exception = self.emitter.builder.join(sources);
        self.caught.insert(step, exception);
        exception
    }

    /// Whether the handler at this step does more with its exception than throw it again.
    fn is_looked_at(&self, handler: usize) -> bool {
        let first = self.code.steps.get(handler);
        let Some(&Step::Store { local: caught, .. }) = first else { return !matches!(first, Some(Step::Pop(_))) };
        self.code
            .steps
            .windows(2)
            .any(|pair| matches!(pair[0], Step::Load { local, .. } if local == caught) && pair[1] != Step::Throw)
    }

    /// Whether no choice is made, and nothing is stored, between this step and a `throw`.
    pub(super) fn leads_straight_to_throw(&self, at: usize) -> bool {
        let next = |&at: &usize| match *self.code.steps.get(at)? {
            Step::Goto(target) => Some(target),
            Step::PutField(_) | Step::PutStatic(_) => None,
            ref step => (step.falls_through() && step.targets().is_empty()).then_some(at + 1),
        };
        std::iter::successors(Some(at), next)
            .take(MAX_MESSAGE_STEPS)
            .any(|at| self.code.steps.get(at) == Some(&Step::Throw))
    }

    pub(super) fn is_caught(&self, value: Value) -> bool {
        self.caught.values().any(|&exception| Some(exception) == value)
    }

    /// Whether the `new` at this step makes one of the JDK's exceptions for a `throw`, and so needs no object.
    pub(super) fn is_thrown_at_once(&self, at: usize, class: Name) -> bool {
        let constructs = |step: &Step| matches!(step, Step::Invoke(Invoke::Special, method) if method.class == class && method.member.is_constructor());
        let mut later = self.code.steps[at..].iter().take(MAX_MESSAGE_STEPS);
        self.emitter.jvm.facts().is_platform_exception(class)
            && later.any(constructs)
            && later.next() == Some(&Step::Throw)
    }

    pub(super) fn throw(&mut self) -> Decoded<()> {
        let exception = self.pop()?;
        self.let_out(exception);
        Ok(())
    }

    fn is_unfollowed(&self, exception: Var) -> bool {
        !self.emitter.is_allocation(exception)
            && matches!(self.emitter.type_of(exception), Some(Receiver::Exact(ty)) if self.emitter.jvm.facts().is_platform_exception(ty))
    }

    /// What was caught is already on its way out.
    fn let_out(&mut self, exception: Value) {
        let Some(exception) = exception else { return };
        if !self.is_unfollowed(exception) && !self.is_caught(Some(exception)) {
            self.emitter.builder.throw(exception);
        }
    }

    /// An exception with no object cannot hold its cause. So the cause is thrown beside it, and
    /// whatever is thrown may be a cause.
    pub(super) fn follow_causes(&mut self, method: MethodRef, arguments: &[Value], result: Value) -> Value {
        if method.member.is_constructor() && method.member.params.last() == Some(&THROWABLE) {
            if let [Some(made), .., cause] = *arguments
                && self.is_unfollowed(made)
            {
                self.let_out(cause);
            }
        } else if &*method.member.name == "getCause" && arguments.first().is_some_and(|&first| self.is_caught(first)) {
            let thrown = self.emitter.builder.catch();
            return Some(self.emitter.builder.join(result.into_iter().chain([thrown])));
        } else if let (Some(list), "getSuppressed") = (result, &*method.member.name) {
            let thrown = self.emitter.builder.catch();
            self.emitter.builder.store(list, Field::Element, thrown);
        }
        result
    }
}
