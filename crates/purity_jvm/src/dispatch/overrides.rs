//! Subclasses of the JDK's modelled classes. `HashSet.addAll` calls `add`, which no model says, and
//! which matters only once a subclass overrides `add`. The real code shows such calls.

use std::sync::Arc;

use purity_ir::{Body, BodyKind, Field, Name, Party};
use rustc_hash::FxHashSet;

use super::Dispatcher;
use crate::Jvm;
use crate::classfile::{Definition, Invoke, MethodRef, Origin};
use crate::functions::Function;
use crate::lower::{self, Emitter, Fidelity, Work};

/// A model, and then the overriding methods that the real code would call.
#[derive(Clone)]
pub(crate) struct Overridden {
    model: Name,
    heir: Name,
    definition: Definition,
    calls: Arc<[MethodRef]>,
}

impl Dispatcher<'_> {
    /// What runs when an object of the class `heir` gets to a modelled method.
    pub(super) fn with_overrides(&self, model: Name, heir: Name, definition: Definition) -> Name {
        let own_calls = self.own_calls(definition);
        let is_overridden =
            |call: &&MethodRef| self.jvm.classes.family(heir).any(|class| class.method(call.member).is_some());
        let calls: Arc<[_]> = own_calls.iter().filter(is_overridden).copied().collect();
        if calls.is_empty() && self.jvm.footprint(model).work != Work::Effect {
            return model;
        }
        self.jvm
            .functions
            .add(format!("{model} in {heir}"), Function::Overridden(Overridden { model, heir, definition, calls }))
    }

    /// Whether a function is a model with effects, which a class inherits and adds nothing to.
    pub(super) fn is_bare_inheritance(&self, function: Name) -> bool {
        matches!(self.jvm.functions.get(function), Some(Function::Overridden(inherited)) if inherited.calls.is_empty())
    }

    /// What runs for `super.method(...)` in the class `heir`, given the function that the JDK has for it.
    pub(crate) fn super_call(&self, function: Name, heir: Name, method: MethodRef) -> Name {
        let heir = self.jvm.types().ty(heir).class;
        if !self.jvm.modeller().is_modelled(method.class) || self.jvm.classes.is_platform(heir) {
            return function;
        }
        let definition = self.jvm.classes.resolve(method.class, method.member);
        definition.map_or(function, |definition| self.with_overrides(function, heir, definition))
    }

    /// The virtual calls that one of the JDK's methods makes on its own object, however indirectly.
    fn own_calls(&self, start: Definition) -> Arc<Vec<MethodRef>> {
        self.jvm.memos.own_calls.get((start.class.name, start.member().key), || {
            let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![start]);
            while let Some(definition) = pending.pop() {
                for call in
                    lower::with_calls(self.jvm, definition, Fidelity::Listed).1.iter().filter(|call| call.is_on_this)
                {
                    let is_virtual = call.kind == Invoke::Virtual;
                    let from_start = self
                        .jvm
                        .classes
                        .resolve(start.class.name, call.method.member)
                        .filter(|found| is_virtual && found.is_virtual());
                    let Some(callee) =
                        from_start.or_else(|| self.jvm.classes.resolve(call.method.class, call.method.member))
                    else {
                        continue;
                    };
                    if callee.class.origin == Origin::Platform
                        && seen.insert((callee.class.name, callee.member().key, is_virtual))
                    {
                        found.extend(from_start.map(Definition::reference));
                        pending.push(callee);
                    }
                }
            }
            Arc::new(found)
        })
    }
}

impl Overridden {
    pub fn body(&self, jvm: &Jvm, fidelity: Fidelity) -> Body {
        let member = self.definition.member();
        // A link of its own, so that a chain shows which class brought the model in.
        let mut emitter =
            Emitter::new(jvm, MethodRef { class: self.heir, member }.id().into(), BodyKind::Source, fidelity);
        emitter.builder.body.file = jvm.classes.get(self.heir).map(|class| jvm.source_name(class));

        let all: Vec<_> = (0..).take(member.params.len() + 1).map(|index| emitter.builder.param(index)).collect();
        let modelled = emitter.builder.call(self.model, all.iter().copied());
        emitter.builder.ret(modelled);
        let arguments = emitter.builder.join(all[1..].iter().copied());
        let given = emitter.builder.join([arguments]);
        if !self.calls.is_empty() {
            let parts = emitter.builder.load(arguments, Field::Element);
            emitter.builder.copy(given, parts);
        }
        let this = emitter.typed(all[0], self.heir);
        for &call in self.calls.iter() {
            let arguments: Vec<_> = call.member.params.iter().map(|&ty| emitter.typed(given, ty)).collect();
            let result = emitter.invoke(Invoke::Virtual, call, &[&[this], &arguments[..]].concat());
            if call.member.result == member.result {
                emitter.ret(result, member.result);
            } else if let Some(result) = result.filter(|_| jvm.footprint(self.model).work == Work::Effect) {
                emitter.builder.give(result, Party::Unknown);
            }
        }
        emitter.finish()
    }
}
