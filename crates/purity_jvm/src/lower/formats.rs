//! What formatting depends on: the conversions in a literal, and the defaults that are not replaced.

use purity_ir::{Class as Effect, Field, Mode, Name};

use super::{Lowering, Value};
use crate::classfile::{Constant, Format, Invoke, MethodRef, Step};

impl Lowering<'_> {
    /// A format comes just before its values.
    fn format_in(&self, arguments: &[Value]) -> Option<Format> {
        let [.., format, _] = *arguments else { return None };
        if let Constant::Text(format) = self.literal_in(format)? { Some(format) } else { None }
    }

    /// A method that is given a format that no locale affects may have a model for just that case.
    pub(super) fn model_for_format(&self, kind: Invoke, method: MethodRef, arguments: &[Value]) -> Option<Name> {
        let applies = self.format_in(arguments)? == Format::Plain;
        applies.then(|| self.emitter.jvm.modeller().tagged_model(method, "plain", kind == Invoke::Static))?
    }

    /// Likewise where the text goes straight into an exception that is thrown.
    pub(super) fn model_for_message(&mut self, at: usize, kind: Invoke, method: MethodRef) -> Option<Name> {
        let applies = &*method.class == "java.lang.String" && self.leads_straight_to_throw(at);
        let plain =
            applies.then(|| self.emitter.jvm.modeller().tagged_model(method, "plain", kind == Invoke::Static))??;
        self.emitter.builder.effect(
            Effect::System,
            Mode::Words,
            Some("the default locale in the message of an error".into()),
        );
        Some(plain)
    }

    /// What `%t`, `%n` and `%h` do, which no model of `format` shows. One that is no literal may be any of the project's.
    pub(super) fn convert_values(&mut self, method: MethodRef, arguments: &[Value]) {
        let ([.., last], [.., _, values]) = (&method.member.params[..], arguments) else { return };
        if &**last != "java.lang.Object[]" || method.class.starts_with("java.text.") {
            return;
        }
        let literal = self.format_in(arguments);
        let may_be =
            |kind| literal.map_or_else(|| self.emitter.jvm.facts().has_format(kind), |literal| literal == kind);
        let settings = [(Format::Zoned, "the default time zone"), (Format::Lined, "the platform's line ending")];
        if let Some((_, setting)) = settings.into_iter().find(|&(kind, _)| may_be(kind)) {
            self.emitter.builder.effect(Effect::System, Mode::Observes, Some(setting.into()));
        } else if let Some(values) = values.filter(|_| may_be(Format::Hashed)) {
            let value = self.emitter.builder.load(values, Field::Element);
            self.emitter.call_object_method("hashCode", "()I", &[Some(value)]);
        }
        if literal.is_none() {
            self.emitter
                .builder
                .assume("a format that comes from outside the project has no `%t`, `%n` or `%h`".into());
        }
    }

    /// The model for the call at this step, if the default that it reads cannot reach the result.
    pub(super) fn model_without_default(&self, at: usize, kind: Invoke, method: MethodRef) -> Option<Name> {
        let is_replaced = method.is("java.time.format.DateTimeFormatter", "ofPattern") && self.is_given_a_locale(at)
            || method.is("java.text.SimpleDateFormat", "<init>") && self.is_given_a_zone(at) && self.only_formats();
        is_replaced.then(|| self.emitter.jvm.modeller().tagged_model(method, "replaced", kind == Invoke::Static))?
    }

    /// `.withLocale(Locale.UK)` comes next.
    fn is_given_a_locale(&self, at: usize) -> bool {
        matches!(self.code.steps[at + 1..], [Step::GetStatic(_) | Step::Load { .. }, Step::Invoke(_, next), ..]
            if &*next.member.name == "withLocale")
    }

    /// The next statement is `format.setTimeZone(zone)`, or the same with `TimeZone.getTimeZone(...)`.
    fn is_given_a_zone(&self, at: usize) -> bool {
        let [Step::Store { local, .. }, Step::Load { local: used, .. }, ref rest @ ..] = self.code.steps[at + 1..]
        else {
            return false;
        };
        let names_a_zone = |step: &&Step| match step {
            Step::Invoke(kind, method) => *kind == Invoke::Static && method.is("java.util.TimeZone", "getTimeZone"),
            _ => matches!(step, Step::Constant(_) | Step::GetStatic(_) | Step::Load { .. }),
        };
        let next = rest.iter().find(|step| !names_a_zone(step));
        local == used
            && matches!(next, Some(Step::Invoke(_, method)) if method.is("java.text.SimpleDateFormat", "setTimeZone"))
    }

    /// A format also notes the time when it is made, to read two-digit years by. So nothing may get to parse with it.
    fn only_formats(&self) -> bool {
        let keeps_it_in = |step: &Step| match step {
            Step::Invoke(_, method) => {
                method.member.is_constructor() && method.class.starts_with("java.")
                    || ["format", "setTimeZone", "getTimeZone"].contains(&&*method.member.name)
                        && method.class.starts_with("java.")
            }
            _ => !matches!(
                step,
                Step::PutField(_) | Step::PutStatic(_) | Step::StoreElement { .. } | Step::InvokeDynamic(_)
            ),
        };
        !self.emitter.jvm.facts().can_change_through(self.definition.member().result)
            && self.code.steps.iter().all(keeps_it_in)
    }
}
