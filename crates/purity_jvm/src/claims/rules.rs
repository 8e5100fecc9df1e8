//! The methods that rules hold, and their code as a framework sees it.

use purity_frontend::{Allowances, Passed, Ruled, Subjects};
use purity_ir::{Arguments, Body, Instruction, Name, Op, Place};
use rayon::prelude::*;

use super::Annotations;
use crate::classfile::{Class, Definition, Invoke, MethodRef, Origin, Step};
use crate::entries::is_generated;
use crate::functions::{Function, pseudo};
use crate::lower::{self, Fidelity};

impl Annotations<'_> {
    pub(crate) fn ruled_methods(&self, subjects: &Subjects) -> Vec<Ruled> {
        let in_class = |&(_, class): &(usize, &'static Class)| match subjects {
            Subjects::Implementing(annotation)
                if !class.is_interface() && self.has_marked_interface(class, annotation) =>
            {
                class.definitions().filter(|&it| it.has_code() && !it.is_static() && !is_generated(it)).collect()
            }
            Subjects::Passed(passed) => class.definitions().flat_map(|method| self.passed_by(method, passed)).collect(),
            _ => Vec::new(),
        };
        let ruled = |method: Definition| {
            let function = self.jvm.as_written(method);
            Ruled {
                function,
                id: self.jvm.build(function, Fidelity::Lean).label.to_string(),
                place: Place { file: Some(self.jvm.source_name(method.class)), line: method.line() },
                receivers: u16::from(!method.is_static()),
            }
        };
        self.jvm.classes.project.par_iter().flat_map_iter(in_class).map(ruled).collect()
    }

    fn has_marked_interface(&self, class: &Class, annotation: &str) -> bool {
        self.jvm
            .classes
            .lineage(class.name)
            .any(|it| it.is_interface() && it.markers.iter().any(|marker| **marker == *annotation))
    }

    /// The project's lambdas and methods that a method gives to certain calls.
    fn passed_by(&self, method: Definition, passed: &Passed) -> Vec<Definition> {
        let is_wanted = |callee: MethodRef| {
            let declared = || self.jvm.classes.resolve(callee.class, callee.member).map(Definition::reference);
            passed.calls.contains(&callee.id()) || declared().is_some_and(|it| passed.calls.contains(&it.id()))
        };
        if !method.steps().iter().any(|step| matches!(*step, Step::Invoke(_, callee) if is_wanted(callee))) {
            return Vec::new();
        }
        let (body, calls) = lower::with_calls(self.jvm, method, Fidelity::Listed);
        let arguments = calls
            .iter()
            .filter(|call| is_wanted(call.method))
            .flat_map(|call| passed.among(&call.arguments[usize::from(call.kind != Invoke::Static)..]));
        let types = arguments.flatten().flat_map(|&argument| body.made_for(argument));
        types.filter_map(|ty| self.code_of_function(ty)).filter(|it| it.class.origin == Origin::Project).collect()
    }

    fn code_of_function(&self, ty: Name) -> Option<Definition> {
        let ty = self.jvm.types().ty(ty);
        let called = if let Some((class, site)) = ty.site {
            self.jvm.lambda_at(class, site)?.target
        } else {
            let method = self
                .jvm
                .classes
                .lineage(ty.class)
                .filter(|it| it.is_interface())
                .find_map(|it| self.jvm.dispatcher().functional_method(it.name))?;
            MethodRef { class: ty.class, ..method.reference() }
        };
        self.jvm.classes.resolve(called.class, called.member)
    }

    /// A body without the calls that a framework answers for.
    pub(crate) fn with_allowances(&self, function: Name, allowances: &Allowances) -> Body {
        let mut body = self.jvm.build(function, Fidelity::Lean);
        let owner =
            if let Some(Function::Method(method) | Function::WithDefaults(method)) = self.jvm.functions.get(function) {
                Some(method.class)
            } else {
                None
            };
        let call = self.jvm.functions.selector(pseudo("<call>"));
        for instruction in std::mem::take(&mut body.instructions) {
            let (callee, to, arguments) = match &instruction.op {
                Op::Call { function, to, arguments } => (self.method_of(*function), *to, arguments),
                Op::Send { selector, to, arguments, .. } => (self.jvm.functions.selected(*selector), *to, arguments),
                _ => {
                    body.instructions.push(instruction);
                    continue;
                }
            };
            let Some(callee) = callee.filter(|&it| self.is_allowed(owner, it, allowances)) else {
                body.instructions.push(instruction);
                continue;
            };
            if allowances.trusted.contains(&callee.id()) && !allowances.shielding.contains(&callee.id()) {
                let given = callee.member.params.iter().rev().zip(arguments.fixed.iter().rev());
                let callbacks = given
                    .filter(|&(&ty, _)| self.jvm.types().holds_functions(ty) || self.jvm.classes.get(ty).is_none());
                body.instructions.extend(callbacks.map(|(_, &receiver)| Instruction {
                    op: Op::Send { to, selector: call, receiver, arguments: Arguments::default() },
                    ..instruction
                }));
            }
        }
        body
    }

    fn method_of(&self, function: Name) -> Option<MethodRef> {
        match self.jvm.functions.get(function)? {
            Function::Method(method) | Function::WithDefaults(method) => Some(method.reference()),
            Function::Model(model) => Some(model.method()),
            Function::Unreadable(method) | Function::Missing { method, .. } => Some(method),
            _ => None,
        }
    }

    fn is_allowed(&self, caller: Option<&'static Class>, callee: MethodRef, allowances: &Allowances) -> bool {
        let (id, class) = (callee.id(), self.jvm.classes.get(callee.class));
        let is_stub = |class: &Class| {
            class.is_interface() && allowances.stubs.iter().any(|it| self.has_marked_interface(class, it))
        };
        let calls = |maker: &purity_frontend::Ids| {
            let mut steps = caller.into_iter().flat_map(Class::definitions).flat_map(Definition::steps);
            steps.any(|step| matches!(step, Step::Invoke(_, it) if maker.contains(&it.id())))
        };
        allowances.trusted.contains(&id)
            || class.is_some_and(is_stub)
            || allowances.substitutes.iter().any(|(maker, made)| made.contains(&id) && calls(maker))
    }
}
