//! Claims on lambdas and method references, which answer to their interface, and on functional
//! arguments, which answer to the method that takes them.

use purity_ir::{Allocation, Arguments, Body, BodyKind, Builder, Field, Name, Op, ParameterPart, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::suppress::{Offence, is_excused};
use super::{Duty, Fact, Finder};
use crate::classfile::{Definition, Step};
use crate::lower::{self, Call, Fidelity, Lambda};

/// The expression that makes an argument is followed this far, and the rest taken for unknown.
const MAX_DEPTH: usize = 32;

/// A method or lambda body, with what it knows about the functions that it was given.
struct Scope {
    body: Body,
    /// The instructions that assign each variable.
    definitions: FxHashMap<Var, Vec<usize>>,
    id: String,
    trusted: Vec<(Fact, u16)>,
}

/// A lambda or method reference where it is made.
struct Made<'a> {
    lambda: Lambda,
    object: Option<&'a Allocation>,
    /// For a lambda, its body.
    implementation: Option<Definition>,
}

impl Scope {
    fn ops(&self, var: Var) -> impl Iterator<Item = &Op> {
        self.definitions.get(&var).into_iter().flatten().map(|&index| &self.body.instructions[index].op)
    }

    /// The instructions that a variable's values come from, behind copies and casts.
    fn origins(&self, var: Var) -> Vec<&Op> {
        let (mut origins, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![var]);
        while let Some(var) = pending.pop() {
            for op in self.ops(var).filter(|_| !seen.contains(&var)) {
                match *op {
                    Op::Copy { from, .. } | Op::Cast { from, .. } => pending.push(from),
                    _ => origins.push(op),
                }
            }
            seen.insert(var);
        }
        origins
    }

    fn trusts(&self, var: Var, fact: Fact) -> bool {
        self.origins(var)
            .iter()
            .all(|op| matches!(**op, Op::Param { index, .. } if self.trusted.contains(&(fact, index))))
    }

    /// The captures that hold trusted functions. They are the first parameters of the lambda's body.
    fn trusted_captures(&self, made: &Made<'_>, fact: Fact) -> Vec<u16> {
        let fields = made.object.into_iter().flat_map(|object| &object.fields);
        let trusted = |&(field, var): &(Field, Var)| match field {
            Field::Capture(index) if self.trusts(var, fact) => Some(index),
            _ => None,
        };
        fields.filter_map(trusted).collect()
    }
}

impl Finder<'_> {
    pub(super) fn callbacks(&mut self) {
        let mut pending = Vec::new();
        for method in
            self.class.definitions().filter(|method| !method.is_lambda() && !method.is(noak::AccessFlags::BRIDGE))
        {
            let trusted = |fact| {
                self.jvm.annotations().trusted_parameters(method, fact).into_iter().map(move |index| (fact, index))
            };
            pending.push((method, method.reference().id(), Fact::BOTH.into_iter().flat_map(trusted).collect()));
        }
        let mut seen = FxHashSet::default();
        while let Some((method, id, trusted)) = pending.pop() {
            if &*method.member().name == "$deserializeLambda$"
                || !seen.insert(method.member().key)
                || !self.may_hold_callbacks(method)
            {
                continue;
            }
            let (body, calls) = lower::with_calls(self.jvm, method, Fidelity::Identity);
            let mut definitions: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
            for (index, instruction) in body.instructions.iter().enumerate() {
                instruction.op.target().into_iter().for_each(|to| definitions.entry(to).or_default().push(index));
            }
            let scope = Scope { body, definitions, id, trusted };
            for instruction in &scope.body.instructions {
                let Some(made) = self.made(&instruction.op) else { continue };
                self.against_interface(&scope, &made, instruction.line, &instruction.op);
                let trusted = |fact| scope.trusted_captures(&made, fact).into_iter().map(move |index| (fact, index));
                let trusted: Vec<_> = Fact::BOTH.into_iter().flat_map(trusted).collect();
                pending.extend(made.implementation.map(|body| (body, scope.id.clone(), trusted)));
            }
            for call in &calls {
                self.arguments(&scope, call);
            }
        }
    }

    /// Saves lowering the many methods that have none.
    fn may_hold_callbacks(&self, method: Definition) -> bool {
        let counts = |step: &Step| match step {
            Step::InvokeDynamic(site) => self.jvm.lambda_at(self.class.name, *site).is_some(),
            Step::Invoke(_, callee) => {
                callee.member.params.iter().any(|&ty| self.jvm.annotations().checked_function(ty).is_some())
            }
            _ => false,
        };
        method.steps().iter().any(counts)
    }

    fn made<'a>(&self, op: &'a Op) -> Option<Made<'a>> {
        let (ty, object) = match op {
            Op::New { object, .. } => (object.ty, Some(&**object)),
            Op::Const { ty, .. } => (*ty, None),
            _ => return None,
        };
        let (class, site) = self.jvm.types().ty(ty).site?;
        let lambda = self.jvm.lambda_at(class, site)?;
        let implementation =
            self.class.method(lambda.target.member).filter(|body| lambda.target.class == class && body.is_lambda());
        Some(Made { lambda, object, implementation })
    }

    fn against_interface(&mut self, scope: &Scope, made: &Made<'_>, line: u32, op: &Op) {
        let Some(method) = self.jvm.dispatcher().functional_method(made.lambda.site.result) else { return };
        for fact in
            Fact::BOTH.into_iter().filter(|&fact| fact == Fact::SideEffects || !method.member().returns_nothing())
        {
            let Some(promise) = self.jvm.annotations().promise(method, fact) else { continue };
            // The interface's receiver is the lambda's captures, and its parameters follow them.
            let captures = u16::try_from(made.lambda.site.params.len()).unwrap_or_default();
            let in_body = |index: u16| if index == 0 { 0..captures } else { captures + index - 1..captures + index };
            let part_in_body = |ParameterPart { parameter, fields }| {
                in_body(parameter).map(move |parameter| ParameterPart { parameter, fields: fields.clone() })
            };
            let duty = Duty {
                fact,
                may_change: promise.may_change().into_iter().flat_map(part_in_body).collect(),
                trusted_callbacks: self
                    .jvm
                    .annotations()
                    .trusted_parameters(method, fact)
                    .into_iter()
                    .flat_map(in_body)
                    .collect(),
                id: scope.id.clone(),
                wording: format!(
                    "makes a function that implements `{}`, which is `{}`",
                    method.reference().id(),
                    promise.annotation.spelling()
                ),
                line,
                is_argument: true,
            };
            self.function_value(scope, op, op.target(), method, duty);
        }
    }

    fn arguments(&mut self, scope: &Scope, call: &Call) {
        let jvm = self.jvm;
        let Some(callee) = jvm.classes.resolve(call.method.class, call.method.member) else { return };
        for (index, method) in jvm.annotations().functional_parameters(callee) {
            let Some(&Some(argument)) = call.arguments.get(usize::from(index)) else { continue };
            for fact in Fact::BOTH {
                let Some(promise) =
                    jvm.annotations().promise(callee, fact).filter(|promise| promise.annotation.is_checkers())
                else {
                    continue;
                };
                // A call that has no side effects and no result is deterministic.
                let is_implied = fact == Fact::Determinism
                    && method.member().returns_nothing()
                    && jvm.annotations().promise(callee, Fact::SideEffects).is_some();
                if is_implied
                    || scope.trusts(argument, fact)
                    || is_excused(&self.outline.suppressions, call.line, Offence::Argument, fact)
                {
                    continue;
                }
                let duty = Duty {
                    fact,
                    may_change: Vec::new(),
                    trusted_callbacks: Vec::new(),
                    id: scope.id.clone(),
                    wording: format!(
                        "passes a function to `{}`, which is `{}`",
                        callee.reference().id(),
                        promise.annotation.spelling()
                    ),
                    line: call.line,
                    is_argument: true,
                };
                let origins = scope.origins(argument);
                let only = if let [only] = origins[..] { only } else { &Op::Return(argument) };
                self.function_value(scope, only, Some(argument), method, duty);
            }
        }
    }

    /// Claims a lambda's own body where there is one, so that findings point into it.
    fn function_value(&mut self, scope: &Scope, origin: &Op, value: Option<Var>, method: Definition, mut duty: Duty) {
        let made = self.made(origin);
        if let Some((made, body)) = made.as_ref().and_then(|made| Some((made, made.implementation?))) {
            duty.trusted_callbacks.extend(scope.trusted_captures(made, duty.fact));
            return self.claim(lower::method(self.jvm, body, Fidelity::Identity), duty);
        }
        if made.is_some() && is_excused(&self.outline.suppressions, duty.line, Offence::MethodReference, duty.fact) {
            return;
        }
        let mut builder = Builder::new(scope.id.as_str().into(), BodyKind::Source);
        (builder.body.file, builder.line) = (scope.body.file, duty.line);
        let captures = made.map_or(0, |made| made.lambda.site.params.len());
        let mut replay =
            Replay { scope, builder, fact: duty.fact, copies: FxHashMap::default(), next: 0, trusted: Vec::new() };
        let positions =
            (captures..captures + method.member().params.len()).filter_map(|index| u16::try_from(index).ok());
        let arguments: Vec<Var> = positions.map(|index| replay.builder.param(index)).collect();
        replay.next = u16::try_from(captures + arguments.len()).unwrap_or_default();
        let function = value.map(|value| replay.value(value, 0));
        let Replay { mut builder, trusted, .. } = replay;
        if let Some(function) = function {
            let result = builder.send(self.jvm.functions.selector(method.reference()), function, arguments);
            builder.ret(result);
        }
        duty.trusted_callbacks.extend(trusted);
        self.claim(builder.finish(), duty);
    }
}

/// Writes again the expression that makes a function. Objects that were there before become parameters.
struct Replay<'a> {
    scope: &'a Scope,
    builder: Builder,
    fact: Fact,
    copies: FxHashMap<Var, Var>,
    /// The next free parameter.
    next: u16,
    trusted: Vec<u16>,
}

impl Replay<'_> {
    fn value(&mut self, original: Var, depth: usize) -> Var {
        if let Some(&copy) = self.copies.get(&original) {
            return copy;
        }
        let to = self.builder.variable();
        self.copies.insert(original, to);
        for op in self.scope.ops(original) {
            let from = if depth < MAX_DEPTH { self.op(op, depth + 1) } else { None };
            let from = from.unwrap_or_else(|| self.parameter(original));
            self.builder.copy(to, from);
        }
        to
    }

    fn op(&mut self, op: &Op, depth: usize) -> Option<Var> {
        Some(match op {
            Op::Const { ty, .. } => self.builder.constant(*ty),
            Op::Global { name, .. } => self.builder.global(*name),
            Op::Copy { from, .. } => self.value(*from, depth),
            Op::Cast { from, ty, .. } => {
                let from = self.value(*from, depth);
                self.builder.cast(from, *ty)
            }
            Op::Load { object, field, .. } if self.scope.ops(*object).all(|op| matches!(op, Op::Global { .. })) => {
                let object = self.value(*object, depth);
                self.builder.load(object, *field)
            }
            Op::Call { function, arguments, .. } => {
                let arguments: Arguments =
                    arguments.fixed.iter().map(|&var| self.value(var, depth)).collect::<Vec<_>>().into();
                self.builder.call(*function, arguments)
            }
            Op::Send { selector, receiver, arguments, .. } => {
                let receiver = self.value(*receiver, depth);
                let arguments: Vec<_> = arguments.fixed.iter().map(|&var| self.value(var, depth)).collect();
                self.builder.send(*selector, receiver, arguments)
            }
            Op::New { object, .. } if object.frozen => {
                let fields = object.fields.iter().map(|&(field, var)| (field, self.capture(var))).collect();
                self.builder.new_frozen(object.ty, fields)
            }
            Op::New { to, object } => {
                let existing = self.parameter(*to);
                self.builder.cast(existing, Name::from(format!("={}", object.ty)))
            }
            _ => return None,
        })
    }

    /// Whatever a function captures was there before it is called, however fresh it is.
    fn capture(&mut self, original: Var) -> Var {
        let is_function =
            |op: &&Op| matches!(op, Op::Const { .. }) || matches!(op, Op::New { object, .. } if object.frozen);
        if self.scope.origins(original).iter().all(is_function) {
            self.value(original, 0)
        } else {
            self.parameter(original)
        }
    }

    fn parameter(&mut self, original: Var) -> Var {
        self.trusted.extend(self.scope.trusts(original, self.fact).then_some(self.next));
        self.next = self.next.saturating_add(1);
        self.builder.param(self.next - 1)
    }
}
