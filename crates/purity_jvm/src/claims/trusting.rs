//! The program in which claims are judged: a call to a method that makes a promise is taken at its word.
//!
//! A method may promise one fact and not the other, so each fact has a copy of the program of its own.
//! The names of its functions and selectors start with that fact's prefix.

use purity_frontend::{Rewritten, Trust};
use purity_ir::{
    Body, BodyKind, Builder, Certainty, Dispatch, Field, Name, Op, ParameterPart, Program, Receiver, Target, Var,
};
use rustc_hash::FxHashSet;

use super::promises::Fact;
use crate::Jvm;
use crate::classfile::{Definition, MethodRef, Origin, is_primitive};
use crate::functions::Function;
use crate::lower::{self, Fidelity};

#[derive(Clone, Copy)]
pub(crate) struct Trusting<'a> {
    pub jvm: &'a Jvm,
    pub trust: Trust,
}

impl Fact {
    fn prefix(self) -> &'static str {
        match self {
            Self::SideEffects => "side effects: ",
            Self::Determinism => "determinism: ",
        }
    }

    fn rename(self, name: Name) -> Name {
        [self.prefix(), &name].concat().into()
    }

    fn split(name: Name) -> (Option<Self>, Name) {
        let stripped =
            Self::BOTH.into_iter().find_map(|fact| Some((Some(fact), name.strip_prefix(fact.prefix())?.into())));
        stripped.unwrap_or((None, name))
    }

    /// Points a body's calls at this fact's copy of the program.
    pub(super) fn enter(self, mut body: Body) -> Body {
        for instruction in &mut body.instructions {
            if let Op::Call { function: name, .. } | Op::Send { selector: name, .. } = &mut instruction.op {
                *name = self.rename(*name);
            }
        }
        body
    }
}

impl Trusting<'_> {
    /// The option, if any, under which a call to this method is believed to have a fact.
    fn assumption(&self, method: MethodRef, is_static: bool, fact: Fact) -> Option<&'static str> {
        let Trust { side_effect_free, deterministic, pure_getters, .. } = self.trust;
        let after_prefix =
            ["get", "is", "not", "has"].iter().find_map(|prefix| method.member.name.strip_prefix(prefix));
        let is_getter = !is_static
            && method.member.params.is_empty()
            && after_prefix.is_some_and(|rest| rest.starts_with(char::is_uppercase));
        match fact {
            Fact::SideEffects if side_effect_free => Some("every method that it calls is side-effect-free"),
            Fact::Determinism if deterministic => Some("every method that it calls is deterministic"),
            _ => (pure_getters && is_getter).then_some("every getter that it calls is pure"),
        }
    }

    /// What stands for a function that is believed, or `None` if it has to be read.
    fn believed(&self, function: Name, fact: Fact) -> Option<Body> {
        let jvm = self.jvm;
        let (method, is_static, definition) = match jvm.functions.get(function)? {
            Function::Method(found) if found.is_lambda() => return None,
            Function::Method(found) => (found.reference(), found.is_static(), Some(found)),
            Function::Model(model) if !model.member.is_pseudo() => (model.method(), model.is_static, None),
            Function::Unreadable(method) | Function::Missing { method, .. } => (method, false, None),
            _ => return None,
        };
        if let Some(sentence) = self.assumption(method, is_static, fact) {
            let mut builder = word_for(method);
            builder.assume(sentence.into());
            return Some(builder.finish());
        }
        let definition = definition.filter(|found| found.class.origin != Origin::Platform || !found.has_code())?;
        let may_change = jvm.annotations().promise(definition, fact)?.may_change();
        let gives_object = method.member.is_constructor()
            || !is_primitive(&method.member.result) && !jvm.facts().is_value(method.member.result);
        if fact == Fact::SideEffects && definition.has_code() && (gives_object || !may_change.is_empty()) {
            return Some(fact.enter(what_it_makes(
                lower::method(jvm, definition, Fidelity::Identity),
                definition,
                &may_change,
            )));
        }
        let mut builder = word_for(method);
        for ParameterPart { parameter, fields } in may_change {
            let (mut changed, nothing) = (builder.param(parameter), builder.variable());
            for (at, &name) in fields.iter().enumerate() {
                if at + 1 == fields.len() {
                    builder.store(changed, Field::Named(name), nothing);
                }
                changed = builder.load(changed, Field::Named(name));
            }
            builder.store(changed, Field::Any, nothing);
        }
        Some(builder.finish())
    }

    /// Then the contract stands for the project's implementations too, since each is checked against it.
    fn is_promised_by_the_jdk(&self, method: MethodRef, fact: Fact) -> bool {
        let named = self.jvm.classes.resolve(method.class, method.member);
        named.is_some_and(|named| {
            named.class.origin == Origin::Platform && self.jvm.annotations().promise(named, fact).is_some()
        })
    }

    /// A method that stands for every target of a send, since they all answer to its promise.
    fn answering_for(&self, receiver: Receiver, method: MethodRef, dispatch: &Dispatch, fact: Fact) -> Option<Name> {
        let jvm = self.jvm;
        let named = jvm.classes.resolve(method.class, method.member);
        if !method.member.is_pseudo() && self.assumption(method, false, fact).is_some() {
            return Some(jvm.functions.unreadable(method));
        }
        let is_called = dispatch.certainty == Certainty::Callback || method.member.calls_a_function();
        let callback = match receiver {
            Receiver::Declared(Some(bound)) if is_called => {
                jvm.dispatcher().functional_method(jvm.types().ty(bound).class)
            }
            _ => None,
        };
        // The JDK's models say more about results than its promises do.
        let named =
            named.filter(|named| named.class.origin != Origin::Platform && matches!(receiver, Receiver::Declared(_)));
        let promising = named
            .into_iter()
            .chain(callback)
            .find(|&found| !found.has_code() && jvm.annotations().promise(found, fact).is_some());
        promising.map(|found| jvm.functions.method(found))
    }
}

/// A body that does nothing, and gives something that was there before.
fn word_for(method: MethodRef) -> Builder {
    let mut builder = Builder::new(method.id().into(), BodyKind::Model);
    if !is_primitive(&method.member.result) {
        let result = builder.opaque(Some(method.member.result));
        builder.ret(result);
    }
    builder
}

/// Only the part of a body that builds its result, or changes what it is allowed to. A caller still
/// needs to know whether the result is fresh, and what it holds.
fn what_it_makes(mut body: Body, definition: Definition, may_change: &[ParameterPart]) -> Body {
    let is_own = |index: u16| {
        may_change.iter().any(|part| part.parameter == index) || index == 0 && definition.member().is_constructor()
    };
    let (mut needed, mut own) = (FxHashSet::<Var>::default(), FxHashSet::default());
    let mut kept = vec![false; body.instructions.len()];
    loop {
        let before = (needed.len(), own.len());
        for (instruction, is_kept) in body.instructions.iter().zip(&mut kept) {
            let op = &instruction.op;
            let (mut has_own, mut has_needed_own) = (false, false);
            op.for_each_operand(|var| {
                has_own |= own.contains(&var);
                has_needed_own |= own.contains(&var) && needed.contains(&var);
            });
            let is_own_param = matches!(*op, Op::Param { index, .. } if is_own(index));
            if is_own_param || has_own || matches!(op, Op::New { .. } | Op::Call { .. } | Op::Send { .. }) {
                own.extend(op.target());
            }
            *is_kept = match op {
                Op::Return(_) => true,
                Op::Store { object, .. } => own.contains(object) && needed.contains(object),
                Op::Effect { .. } | Op::Throw(_) => false,
                _ => is_own_param || has_needed_own || op.target().is_some_and(|to| needed.contains(&to)),
            };
            if *is_kept {
                op.for_each_operand(|var| _ = needed.insert(var));
                needed.extend(op.target().filter(|_| is_own_param || has_needed_own));
            }
        }
        if before == (needed.len(), own.len()) {
            break;
        }
    }
    let mut kept = kept.into_iter();
    body.instructions.retain(|_| kept.next() == Some(true));
    body
}

impl<'a> Trusting<'a> {
    pub fn program(self) -> Rewritten<'a> {
        Rewritten {
            dispatch: Box::new(move |receiver, selector| self.dispatch(receiver, selector)),
            original: |name| Fact::split(name).1,
            ..Rewritten::new(self.jvm, move |function| self.body(function))
        }
    }

    fn body(&self, function: Name) -> Body {
        match Fact::split(function) {
            (Some(fact), function) => self
                .believed(function, fact)
                .unwrap_or_else(|| fact.enter(self.jvm.build(function, Fidelity::Identity))),
            (None, _) => self.jvm.build(function, Fidelity::Identity),
        }
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        let (fact, selector) = Fact::split(selector);
        let mut dispatch = self.jvm.dispatch(receiver, selector);
        let (Some(fact), Some(method)) = (fact, self.jvm.functions.selected(selector)) else { return dispatch };
        if let Some(function) = self.answering_for(receiver, method, &dispatch, fact) {
            dispatch = Dispatch::settled([Target::method(function)]);
        }
        if matches!(receiver, Receiver::Declared(_)) && self.is_promised_by_the_jdk(method, fact) {
            let is_contract =
                |target: &Target| matches!(self.jvm.functions.get(target.function), Some(Function::Model(_)));
            if dispatch.targets.iter().any(is_contract) {
                dispatch.targets.retain(is_contract);
                dispatch.heirs.clear();
            }
        }
        dispatch.targets.append(&mut dispatch.heirs);
        dispatch.targets.iter_mut().for_each(|target| target.function = fact.rename(target.function));
        dispatch
    }
}
