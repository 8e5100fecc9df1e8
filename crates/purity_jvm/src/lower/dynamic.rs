//! `invokedynamic`: lambdas, string concatenation, records and pattern switches.

use purity_ir::{Body, BodyKind, Class as Effect, Field, Name, Party, Receiver, Var};

use super::{Emitter, Fidelity, Lowering, Value};
use crate::Jvm;
use crate::classfile::{CallSite, Constant, Decoded, Invoke, Member, MethodRef, is_primitive, slots};

use crate::names::{STRING, boxed};
use crate::types::lambda_type;

/// A lambda or a method reference.
#[derive(Clone, Copy)]
pub(crate) struct Lambda {
    /// Its name is the interface's method, its parameters are the captures, and its result the interface.
    pub site: &'static Member,
    /// The types of the interface's method, after erasure.
    pub erased: &'static Member,
    /// The same, with the type arguments that the lambda was written for.
    pub specific: &'static Member,
    pub kind: Invoke,
    pub target: MethodRef,
}

impl Lambda {
    fn of(site: &CallSite) -> Option<Self> {
        match site.arguments[..] {
            [
                Constant::MethodType(erased),
                Constant::MethodHandle(kind, target),
                Constant::MethodType(specific),
                ..,
            ] if &*site.bootstrap.class == "java.lang.invoke.LambdaMetafactory" => {
                Some(Self { site: site.member, erased, specific, kind, target })
            }
            _ => None,
        }
    }

    pub fn answers(self, member: &Member) -> bool {
        let same_kind = |(own, other): (&Name, &Name)| own == other || !is_primitive(own) && !is_primitive(other);
        member.name == self.site.name
            && member.params.len() == self.erased.params.len()
            && self.erased.params.iter().zip(&member.params).all(same_kind)
    }

    /// Calls the implementation with the captures and the parameters from `first` on.
    pub fn call(self, emitter: &mut Emitter<'_>, mut arguments: Vec<Value>, first: u16) {
        let is_new = self.target.member.is_constructor();
        for (&ty, index) in self.specific.params.iter().zip(first..) {
            let given = emitter.builder.param(index);
            arguments.push(emitter.typed(given, ty));
        }
        let receivers = usize::from(self.kind != Invoke::Static && !is_new);
        let given = self.site.params.iter().chain(&self.specific.params).skip(receivers);
        for ((argument, given), wanted) in
            arguments.iter_mut().skip(receivers).zip(given).zip(&self.target.member.params)
        {
            if let Some(class) = boxed(given).filter(|_| !is_primitive(wanted)) {
                *argument = Some(emitter.constant(class));
            }
        }
        let created = is_new.then(|| emitter.allocate(self.target.class));
        arguments.splice(..0, created.map(Some));
        let result = emitter.invoke(self.kind, self.target, &arguments);
        let result =
            created.or(result).or_else(|| boxed(&self.target.member.result).map(|class| emitter.constant(class)));
        emitter.ret(result, self.erased.result);
    }
}

impl Jvm {
    pub(crate) fn lambda_at(&self, class: Name, site: u16) -> Option<Lambda> {
        self.memos.lambdas.get((class, site), || Lambda::of(&self.classes.get(class)?.call_site(site).ok()?))
    }
}

/// The function that answers a call on a lambda object.
pub(crate) fn lambda(jvm: &Jvm, class: Name, site: u16, fidelity: Fidelity) -> Body {
    let label = lambda_type(class, site);
    let Some(lambda) = jvm.lambda_at(class, site) else { return Body::unreadable(label) };
    let mut emitter = Emitter::new(jvm, label, BodyKind::Glue, fidelity);
    emitter.owner = class;
    let closure = emitter.builder.param(0);
    let mut captures = Vec::new();
    for (&ty, index) in lambda.site.params.iter().zip(0..) {
        let held = if emitter.follows(ty) { emitter.builder.load(closure, Field::Capture(index)) } else { closure };
        captures.push(emitter.typed(held, ty));
    }
    lambda.call(&mut emitter, captures, 1);
    emitter.finish()
}

impl Lowering<'_> {
    pub(super) fn invoke_dynamic(&mut self, index: u16) -> Decoded<()> {
        let site = self.definition.class.call_site(index)?;
        let arguments = self.pop_arguments(site.member, false)?;
        self.recent_stores.clear();
        self.finish_clone_among(&arguments);
        let result = match &*site.bootstrap.class {
            _ if Lambda::of(&site).is_some() => Some(self.make_lambda(index, site.member, &arguments)),
            "java.lang.invoke.StringConcatFactory" => {
                for (&argument, &ty) in arguments.iter().zip(&site.member.params) {
                    if argument.is_some() && !self.emitter.jvm.facts().is_value(ty) {
                        self.emitter.call_object_method("toString", "()Ljava/lang/String;", &[argument]);
                    }
                }
                Some(self.emitter.new_value(*STRING))
            }
            "java.lang.runtime.ObjectMethods" => self.record_method(&site, &arguments),
            "java.lang.runtime.SwitchBootstraps" => None,
            _ => {
                arguments.iter().flatten().for_each(|&argument| self.emitter.builder.give(argument, Party::Unknown));
                let value = self.emitter.builder.lose(Effect::Unknown, Some(site.bootstrap.id().into()));
                self.emitter.typed(value, site.member.result)
            }
        };
        self.push_slots(result, slots(&site.member.result));
        Ok(())
    }

    fn make_lambda(&mut self, index: u16, site: &Member, captures: &[Value]) -> Var {
        let ty = lambda_type(self.definition.class.name, index);
        let followed = captures.iter().zip(&site.params).zip(0..).filter(|((_, ty), _)| self.emitter.follows(**ty));
        let fields: Vec<_> =
            followed.filter_map(|((&value, _), index)| Some((Field::Capture(index), value?))).collect();
        // The JVM makes one object for a lambda that captures nothing.
        let closure = if captures.is_empty() {
            self.emitter.builder.constant(ty)
        } else {
            self.emitter.builder.new_frozen(ty, fields)
        };

        self.emitter.note(closure, Receiver::Exact(ty))
    }

    /// A record's `toString`, `hashCode` and `equals` call the same method on each component.
    fn record_method(&mut self, site: &CallSite, arguments: &[Value]) -> Value {
        let descriptor = match &*site.member.name {
            "toString" => "()Ljava/lang/String;",
            "hashCode" => "()I",
            _ => "(Ljava/lang/Object;)Z",
        };
        for constant in &site.arguments {
            if let &Constant::FieldHandle(field) = constant
                && !is_primitive(&field.ty)
                && !self.emitter.jvm.facts().is_value(field.ty)
            {
                let components: Vec<_> = arguments.iter().map(|&record| self.field_value(record?, field)).collect();
                self.emitter.call_object_method(&site.member.name, descriptor, &components);
            }
        }
        (site.member.result == *STRING).then(|| self.emitter.new_value(*STRING))
    }
}
