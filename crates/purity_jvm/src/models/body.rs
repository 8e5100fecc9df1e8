//! Fits the text of a model to the method that it stands for.

use std::ops::RangeInclusive;

use purity_ir::{Body, BodyKind, Field, Name, Op, Party, Var};
use rustc_hash::FxHashMap;

use super::Modeller;
use super::{Model, Trait};
use crate::classfile::{Class, Invoke, Member, MethodRef, is_primitive, simple_name};
use crate::functions::pseudo;
use crate::lower::{Emitter, Fidelity, prune};
use crate::names::OBJECT;
use crate::types::{Type, element_of, roughly};

/// Models may leave these packages out of the names of classes.
const IMPORTS: [&str; 7] = [
    "java.lang.",
    "java.util.",
    "java.util.stream.",
    "java.io.",
    "java.nio.",
    "java.util.regex.",
    "java.time.temporal.",
];

impl Modeller<'_> {
    pub(crate) fn model_body(&self, model: Model, fidelity: Fidelity) -> Body {
        let label = if model.member.is_pseudo() { model.owner.class } else { model.method().id().into() };
        self.fit(model, label, fidelity).unwrap_or_else(|| Body::unreadable(label))
    }

    /// `None` when the model names something that the JDK lacks.
    pub(super) fn fit(&self, model: Model, label: Name, fidelity: Fidelity) -> Option<Body> {
        let written = self.jvm.library.models.parse(model.text, label).ok()?;
        let has_effects = written.instructions.iter().any(|instruction| matches!(instruction.op, Op::Effect { .. }));
        let kind = if model.member.is_pseudo() && !has_effects { BodyKind::Glue } else { BodyKind::Model };
        let mut fitting = Fitting {
            emitter: Emitter::continuing(self.jvm, label, kind, fidelity, written.variables),
            model,
            has_effects,
            parameters: FxHashMap::default(),
        };
        for instruction in written.instructions {
            fitting.op(instruction.op)?;
        }
        prune::idle_work(&mut fitting.emitter.builder.body);
        Some(fitting.emitter.finish())
    }

    fn imported(&self, name: &str) -> Option<Name> {
        let candidates = std::iter::once("").chain(IMPORTS).map(|package| Name::from([package, name].concat()));
        let mut candidates = candidates.skip(usize::from(!name.contains('.')));
        if let Some(element) = name.strip_suffix("[]") {
            Some(self.imported(element).map_or(name.into(), |element| format!("{element}[]").into()))
        } else {
            candidates.find(|&name| self.jvm.classes.get(name).is_some())
        }
    }

    /// The type of an object that a model makes: `List`, or `PrintStream:console`.
    fn made_type(&self, written: &str) -> Option<Name> {
        let (class, tag) = written.split_at(written.find(':').unwrap_or(written.len()));
        let class = self.imported(class)?;
        Some(if self.jvm.facts().is_value(class) { class } else { roughly(&[&class, tag].concat()) })
    }

    /// `Iterator.next` or `Writer.write(int)`, given the number of arguments.
    fn written_method(&self, written: &str, arity: usize) -> Option<MethodRef> {
        if written.starts_with('<') {
            return Some(pseudo(written));
        }
        let (class, member) = super::split_key(written);
        let class = self.imported(if class.is_empty() { "Object" } else { class })?;
        let fits = |candidate: &Member| match member.split_once('(') {
            None => *candidate.name == *member && candidate.params.len() == arity,
            Some((name, params)) => {
                let own = candidate.params.iter().map(|param| simple_name(param));
                *candidate.name == *name && own.eq(params.trim_end_matches(')').split(','))
            }
        };
        let found = self.jvm.classes.lineage(class).flat_map(Class::definitions).find(|found| fits(found.member()))?;
        Some(MethodRef { class, member: found.member() })
    }
}

pub(super) struct Fitting<'a> {
    pub emitter: Emitter<'a>,
    pub model: Model,
    has_effects: bool,
    /// The parameters that each `$0` or `$1+` stands for, with their declared types.
    parameters: FxHashMap<Var, Vec<(Var, Name)>>,
}

impl Fitting<'_> {
    fn op(&mut self, op: Op) -> Option<()> {
        let jvm = self.emitter.jvm;
        match op {
            Op::Param { to, index } if !self.model.member.is_pseudo() => self.bind(to, index..=index),
            Op::Rest { to, from } if !self.model.member.is_pseudo() => self.bind(to, from..=u16::MAX),
            Op::Cast { to, from, ty } if let Some(written) = ty.strip_suffix(":outside") => {
                let ty = jvm.modeller().imported(written)?;
                if jvm.classes.has_heirs(ty) {
                    self.emitter.builder.push(Op::Cast { to, from, ty });
                }
            }
            // One model serves several overloads, and picks a parameter by its type.
            Op::Cast { to, from, ty } if let Some(parameters) = self.parameters.get(&from) => {
                let wanted = jvm.modeller().imported(&ty)?;
                let fits = |declared: Name| declared == *OBJECT || jvm.types().is_assignable(declared, wanted);
                for &(parameter, _) in parameters.iter().filter(|(_, declared)| fits(*declared)) {
                    let value = self.emitter.typed(parameter, wanted);
                    self.emitter.assign(to, value);
                }
            }
            Op::Cast { to, from, ty } => {
                self.emitter.builder.push(Op::Cast { to, from, ty: jvm.modeller().imported(&ty)? });
            }
            Op::Return(value) => self.emitter.ret(Some(value), self.model.member.result),
            Op::Const { to, ty } => self.emitter.builder.push(Op::Const { to, ty: jvm.modeller().made_type(&ty)? }),
            Op::New { to, mut object } => {
                object.ty = jvm.modeller().made_type(&object.ty)?;
                if jvm.facts().is_value(object.ty) {
                    let value = self.emitter.new_value(object.ty);
                    self.emitter.builder.copy(to, value);
                } else {
                    self.emitter.builder.push(Op::New { to, object });
                }
            }
            Op::Send { to, selector, receiver, arguments } => {
                let selector = jvm.functions.selector(jvm.modeller().written_method(&selector, arguments.fixed.len())?);
                self.emitter.builder.push(Op::Send { to, selector, receiver, arguments });
            }
            Op::Call { to, function, arguments } => {
                let value = self.call(function, &arguments.fixed)?;
                self.emitter.builder.copy(to, value);
            }
            Op::Effect { class, mode, origin: Some(what) } => {
                let origin = format!("{what} ({})", self.emitter.builder.body.label);
                self.emitter.builder.effect(class, mode, Some(origin.into()));
            }
            _ => self.emitter.builder.push(op),
        }
        Some(())
    }

    fn call(&mut self, function: Name, arguments: &[Var]) -> Option<Var> {
        let jvm = self.emitter.jvm;
        let value =
            match &*function {
                "<result>" => self.result(arguments.first().copied()),
                "<wrapper>" => self.emitter.tracks_identity().then(|| self.result(None)).flatten(),
                "<arguments>" => Some(self.read_arguments(arguments)),
                "<objects>" => Some(self.arguments_where(|ty| ty == *OBJECT)),
                "<functions>" => Some(self.arguments_where(|ty| {
                    jvm.classes.get(ty).is_some_and(|class| jvm.dispatcher().is_functional(class))
                })),
                "<clone>" => {
                    let base = arguments.iter().map(|&original| (Field::Base, original)).collect();
                    Some(self.emitter.builder.new_object(roughly(&self.model.owner.class), base))
                }
                hook if hook.starts_with('<') => {
                    let function = jvm.modeller().inherited_model(self.model.owner, pseudo(hook).member, false)?;
                    Some(self.emitter.call(function, arguments, &[]))
                }
                written => {
                    let arguments: Vec<_> = arguments.iter().copied().map(Some).collect();
                    self.emitter.invoke(
                        Invoke::Static,
                        jvm.modeller().written_method(written, arguments.len())?,
                        &arguments,
                    )
                }
            };
        Some(self.emitter.or_nothing(value))
    }

    /// The receiver, if any, and then the parameters.
    fn declared_types(&self) -> impl Iterator<Item = (Name, u16)> + use<> {
        let Model { owner, member, is_static, .. } = self.model;
        (!is_static).then_some(owner.class).into_iter().chain(member.params.iter().copied()).zip(0..)
    }

    fn bind(&mut self, to: Var, indexes: RangeInclusive<u16>) {
        let mut bound = Vec::new();
        for (ty, index) in self.declared_types().filter(|(_, index)| indexes.contains(index)) {
            let is_receiver = index == 0 && !self.model.is_static;
            let value = self.emitter.param(index, if is_receiver { *OBJECT } else { ty });
            self.emitter.assign(to, value);
            bound.extend(value.map(|var| (var, ty)));
        }
        self.parameters.insert(to, bound);
    }

    /// The arguments whose declared types pass a test.
    fn arguments_where(&mut self, fits: impl Fn(Name) -> bool) -> Var {
        let plain = self.declared_types().filter(|&(ty, _)| fits(ty));
        let values: Vec<_> = plain.map(|(_, index)| self.emitter.builder.param(index)).collect();
        self.emitter.builder.join(values)
    }

    /// Uses each argument as a library would that only computes with it.
    fn read_arguments(&mut self, offered: &[Var]) -> Var {
        let jvm = self.emitter.jvm;
        let mut results = Vec::new();
        for (ty, index) in self.declared_types().skip(usize::from(!self.model.is_static)) {
            let Some(argument) = self.emitter.param(index, ty).filter(|_| !jvm.facts().is_value(ty) && ty != *OBJECT)
            else {
                continue;
            };
            if self.has_effects
                && let Some(party) = self.keeper_of(ty)
            {
                self.emitter.builder.give(argument, party);
            }
            if jvm.classes.get(ty).is_some_and(|class| jvm.dispatcher().is_functional(class)) {
                let (given, call) = (self.emitter.builder.opaque(None), jvm.functions.selector(pseudo("<call>")));
                for &value in offered {
                    self.emitter.builder.copy(given, value);
                }
                results.push(self.emitter.builder.send(call, argument, [given, given]));
            } else if let Some(read) = jvm.modeller().inherited_model(Type::of(ty), pseudo("<read>").member, false) {
                self.emitter.builder.call(read, [argument]);
                self.call_implementations(argument, ty);
            }
        }
        self.emitter.builder.join(results)
    }

    /// Who has an argument of this type, after a call whose model has an effect and says no more of it.
    fn keeper_of(&self, ty: Name) -> Option<Party> {
        let jvm = self.emitter.jvm;
        let is_buffer = element_of(&ty).is_some_and(|it| is_primitive(&it))
            || jvm.types().is_assignable(ty, "java.nio.Buffer".into());
        if is_buffer && !jvm.library.has_trait(self.model.member.name, Trait::LeavesBuffers) {
            return Some(Party::Unknown);
        }
        (!ty.ends_with("[]") && !jvm.facts().inherits_trait(ty, Trait::Container)).then_some(Party::Platform)
    }

    /// Where no model says how an interface is read, any of the methods that a user's class supplies may run.
    fn call_implementations(&mut self, argument: Var, ty: Name) {
        let jvm = self.emitter.jvm;
        let has_model = |class: &Class| {
            class.name != *OBJECT && jvm.modeller().model_in(class.name, None, pseudo("<read>").member).is_some()
        };
        if !jvm.classes.has_heirs(ty)
            || !jvm.classes.get(ty).is_some_and(Class::is_interface)
            || jvm.classes.lineage(ty).any(has_model)
        {
            return;
        }
        let methods = jvm.classes.lineage(ty).flat_map(Class::definitions);
        for method in methods.filter(|method| method.is(noak::AccessFlags::ABSTRACT)) {
            self.emitter.builder.send(jvm.functions.selector(method.reference()), argument, []);
        }
    }
}
