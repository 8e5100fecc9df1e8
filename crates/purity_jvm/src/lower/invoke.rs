//! Writes a call: as a send, as calls of its targets, or not at all.

use purity_ir::{Certainty, Field, KnownValue, Name, Receiver, Var};

use super::{Emitter, Fidelity, Footprint, Value, Work};
use crate::classfile::{Invoke, MethodRef};
use crate::functions::{Function, object_method};
use crate::names::OBJECT;
use crate::types::roughly;

impl Emitter<'_> {
    /// A call. `arguments` start with the receiver, if there is one.
    pub fn invoke(&mut self, kind: Invoke, method: MethodRef, arguments: &[Value]) -> Value {
        self.invoke_knowing(kind, method, arguments, &[])
    }

    /// Likewise, where something is known of the arguments.
    pub fn invoke_knowing(
        &mut self,
        kind: Invoke,
        method: MethodRef,
        arguments: &[Value],
        known_values: &[KnownValue],
    ) -> Value {
        if self.fidelity == Fidelity::Listed {
            let vars: Vec<_> = arguments.iter().map(|&value| self.or_nothing(value)).collect();
            let result = self.builder.call(self.jvm.functions.selector(method), vars);
            return self.typed(result, method.member.result);
        }
        // A callee knows its strings and numbers from its own parameters' types.
        let receivers = arguments.len().saturating_sub(method.member.params.len());
        let is_needed = |index: usize| index < receivers || self.follows(method.member.params[index - receivers]);
        let needed = arguments.iter().enumerate().map(|(index, value)| value.filter(|_| is_needed(index)));
        let vars: Vec<Var> = needed.map(|value| self.or_nothing(value)).collect();
        let result = match (kind, vars.first()) {
            (Invoke::Special | Invoke::Virtual, Some(&receiver)) if self.is_shallow_clone(kind, method) => {
                return Some(self.shallow_copy(receiver, method.class));
            }
            (Invoke::Special, _) if method.is(&OBJECT, "<init>") => return None,
            (Invoke::Virtual, Some(_)) => self.virtual_call(method, &vars, known_values),
            _ => {
                let is_static = kind == Invoke::Static;
                let key = (method.class, method.member.key);
                let function = self.jvm.memos.direct_calls.get(key, || self.jvm.dispatcher().direct(method, is_static));
                let function = match vars.first().and_then(|&receiver| self.type_of(receiver)) {
                    Some(Receiver::Declared(Some(heir))) if !is_static => {
                        self.jvm.dispatcher().super_call(function, heir, method)
                    }
                    _ => function,
                };
                self.call(function, &vars, known_values)
            }
        };
        self.typed(result, method.member.result)
    }

    /// Leaves out a call that could show nothing.
    pub fn call(&mut self, function: Name, vars: &[Var], known_values: &[KnownValue]) -> Var {
        let first = vars.first().copied().unwrap_or(self.nothing);
        let footprint = if self.tracks_identity() { Footprint::UNKNOWN } else { self.jvm.footprint(function) };
        let is_own = self.is_allocation(first) || self.is_constant(first);
        let is_idle = footprint.work == Work::None || footprint.work == Work::OnFirst && is_own;
        let result = if is_idle { self.nothing } else { self.builder.call(function, vars.iter().copied()) };
        let may_test = || matches!(self.jvm.functions.get(function), Some(Function::Method(_)));
        if !is_idle && known_values.iter().any(|it| *it != KnownValue::Nothing) && may_test() {
            self.builder.note_known_values(known_values.into());
        }
        if footprint.returns_first { first } else { result }
    }

    fn virtual_call(&mut self, method: MethodRef, vars: &[Var], known_values: &[KnownValue]) -> Var {
        let receiver = match self.type_of(vars[0]) {
            Some(known @ Receiver::Exact(_)) => known,
            known => Receiver::Declared(
                self.jvm.types().narrow_type(known.unwrap_or(Receiver::Declared(None)), method.class),
            ),
        };
        let dispatch = self.jvm.remembered_send(receiver, method);
        if dispatch.certainty != Certainty::Settled {
            return self.builder.send(self.jvm.functions.selector(method), vars[0], vars[1..].iter().copied());
        }
        let mut results = Vec::new();
        for target in &dispatch.targets {
            match self.jvm.assumption(target.function) {
                Some(sentence) => self.builder.assume(sentence),
                None => results.push(self.call(target.function, vars, known_values)),
            }
        }
        if let [only] = results[..] { only } else { self.builder.join(results) }
    }

    pub fn call_object_method(&mut self, name: &str, descriptor: &'static str, arguments: &[Value]) -> Value {
        self.invoke(Invoke::Virtual, object_method(name, descriptor), arguments)
    }

    pub fn is_shallow_clone(&self, kind: Invoke, method: MethodRef) -> bool {
        let is_objects =
            || self.jvm.classes.resolve(method.class, method.member).is_some_and(|found| found.class.name == *OBJECT);
        &*method.member.key == "clone()Ljava/lang/Object;"
            && (method.class.ends_with("[]") || kind == Invoke::Special && is_objects())
    }

    fn shallow_copy(&mut self, original: Var, named: Name) -> Var {
        let class = match self.type_of(original) {
            Some(Receiver::Exact(ty) | Receiver::Declared(Some(ty))) => self.jvm.types().ty(ty).class,
            _ => named,
        };
        // The copy must count as a read even where nothing loads from it here.
        self.builder.load(original, Field::Any);
        self.new_object(roughly(&class), vec![(Field::Base, original)])
    }
}
