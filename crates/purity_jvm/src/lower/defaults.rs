//! Kotlin's default arguments. The compiler puts them in a method beside the one that declares them, which works out
//! those that a call leaves out, and then calls it.

use noak::AccessFlags;
use purity_ir::Name;

use super::flow::Flow;
use super::{Lowering, Value};
use crate::Jvm;
use crate::classfile::{Class, Decoded, Definition, MethodRef, Step};
use crate::functions::{Function, full_name};

const CONSTRUCTOR_MARKER: &str = "kotlin.jvm.internal.DefaultConstructorMarker";

impl Jvm {
    /// The function that a method's own verdict is about: the method, and the defaults that are written in it.
    pub(crate) fn as_written(&self, method: Definition) -> Name {
        let function = self.dispatcher().inherited(method);
        let is_followed = matches!(self.functions.get(function), Some(Function::Method(_)));
        if !is_followed || self.defaults_of(method).is_none() {
            return function;
        }
        self.functions.add(format!("{} with defaults", full_name(method.reference())), Function::WithDefaults(method))
    }

    /// An override has the defaults of the method that it overrides.
    pub(super) fn defaults_of(&self, method: Definition) -> Option<Definition> {
        if !method.class.is_kotlin() || !method.has_code() {
            return None;
        }
        let owners = self.classes.lineage(method.class.name).take(if method.is_virtual() { usize::MAX } else { 1 });
        let with_helper =
            |class: &'static Class| [Some(class), self.classes.get(format!("{}$DefaultImpls", class.name).into())];
        let mut candidates = owners.filter(|class| class.is_kotlin()).flat_map(with_helper).flatten();
        candidates.find_map(|class| class.definitions().find(|&candidate| supplies_defaults(candidate, method)))
    }
}

fn supplies_defaults(candidate: Definition, method: Definition) -> bool {
    let (own, member) = (candidate.member(), method.member());
    let is_named_so = if member.is_constructor() {
        own.is_constructor()
            && own.params.len() > member.params.len() + 1
            && own.params.last().is_some_and(|last| &**last == CONSTRUCTOR_MARKER)
    } else {
        own.name.strip_suffix("$default") == Some(&member.name)
    };
    let calls_it = |step: &Step| matches!(*step, Step::Invoke(_, callee) if is_call_of(callee, method));
    is_named_so && candidate.is(AccessFlags::SYNTHETIC) && candidate.steps().iter().any(calls_it)
}

fn is_call_of(callee: MethodRef, method: Definition) -> bool {
    callee.member == method.member() && (callee.class == method.class.name || method.is_virtual())
}

impl Lowering<'_> {
    /// Lowers the defaults of this method, and gives the arguments that it then gets.
    pub(super) fn lower_defaults(&mut self, defaults: Definition) -> Decoded<Vec<Value>> {
        let Some(code) = defaults.code() else { return Ok(Vec::new()) };
        let (method, own_code) = (self.definition, self.code);
        let is_last = |step: &Step| matches!(*step, Step::Invoke(_, callee) if is_call_of(callee, method));
        (self.definition, self.code, self.stops_at) = (defaults, code, code.steps.iter().rposition(is_last));
        self.take_parameters(&[]);
        self.walk(Flow::new(code)?)?;
        if defaults.class.source != method.class.source {
            self.emitter.builder.body.instructions.iter_mut().for_each(|instruction| instruction.line = method.line());
        }
        (self.definition, self.code, self.stops_at) = (method, own_code, None);
        self.caught.clear();
        self.emitter.builder.line = own_code.lines[0];
        Ok(std::mem::take(&mut self.passed_on))
    }
}
