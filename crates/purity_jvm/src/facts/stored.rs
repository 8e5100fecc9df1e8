//! The functions and objects that a field may hold, found by following each store to it backwards.
//!
//! Dispatch needs the answer before any method is solved, so the engine cannot be asked.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{Body, Field as IrField, Name, Op, Program, Var};
use rustc_hash::FxHashSet;

use super::Facts;
use crate::Jvm;
use crate::classfile::{Class, Definition, Field, MethodRef, Origin, Step};
use crate::functions::Function;
use crate::lower::{self, Fidelity};
use crate::models::Trait;
use crate::names::OBJECT;
use crate::types::lambda_type;

/// How many values are followed for one field.
const MOST_VALUES: usize = 2000;

/// How many calls deep a result is followed.
const MAX_DEPTH: usize = 4;

/// A project with more collections of one type is a library of them, and there a lost store is any object.
const MOST_COLLECTIONS: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Stored {
    /// Lambdas, classes outside the JDK, and objects with models of their own. Some may be only parts of what the field
    /// holds, as a comparator is of a set.
    pub types: Vec<Name>,
    /// The project's users, a framework or the JDK may supply others.
    pub is_open: bool,
    /// Some store was not followed to its end.
    pub is_lost: bool,
}

impl Stored {
    pub fn untraced() -> Self {
        Self { is_lost: true, ..Self::default() }
    }

    pub fn is_complete(&self) -> bool {
        !self.is_open && !self.is_lost
    }
}

/// A method that a value is in.
struct Frame<'a> {
    method: Definition,
    body: Arc<Body>,
    /// The call that the search came in by, with its arguments.
    caller: Option<(&'a Frame<'a>, &'a [Var])>,
    depth: usize,
}

struct Search<'a> {
    jvm: &'a Jvm,
    found: Stored,
    /// Fields, parameters and variables, each by its class, its member and a number.
    seen: FxHashSet<(Name, Name, Option<u32>)>,
    fields: Vec<(&'static Class, &'static Field)>,
    parameters: Vec<(Definition, u16)>,
    steps: usize,
    /// The declared type of the field.
    wanted: Name,
    is_for_functions: bool,
}

impl Facts<'_> {
    pub(crate) fn stored_in(&self, class: &'static Class, field: &'static Field) -> Stored {
        let is_for_functions = self.jvm.classes.get(field.ty).is_some_and(|ty| self.jvm.dispatcher().is_functional(ty));
        let goes_by_contract = class.origin == Origin::Project
            && self.jvm.classes.is_platform(field.ty)
            && self.can_change_through(field.ty);
        if !is_for_functions && !goes_by_contract {
            return Stored::untraced();
        }
        self.jvm.memos.facts.stored.get((class.name, field.name), || {
            let (found, seen, parameters) = Default::default();
            let fields = vec![(class, field)];
            let wanted = field.ty;
            let mut search =
                Search { jvm: self.jvm, found, seen, fields, parameters, steps: 0, wanted, is_for_functions };
            while search.steps < MOST_VALUES {
                if let Some((class, field)) = search.fields.pop() {
                    search.field(class, field);
                } else if let Some((method, index)) = search.parameters.pop() {
                    search.parameter(method, index);
                } else {
                    break;
                }
            }
            search.found.is_lost |= search.steps >= MOST_VALUES;
            if !is_for_functions && std::mem::replace(&mut search.found.is_lost, true) {
                search.any_collaborator();
            }
            search.found
        })
    }

    fn listing(&self, method: Definition) -> Frame<'static> {
        let key = (method.class.name, method.member().key);
        let body =
            self.jvm.memos.facts.listings.get(key, || Arc::new(lower::method(self.jvm, method, Fidelity::Listed)));
        Frame { method, body, caller: None, depth: 0 }
    }
}

impl Frame<'_> {
    fn ops(&self) -> impl Iterator<Item = &Op> {
        self.body.instructions.iter().map(|instruction| &instruction.op)
    }
}

impl Search<'_> {
    fn field(&mut self, class: &'static Class, field: &'static Field) {
        if !self.seen.insert((class.name, field.name, None)) {
            return;
        }
        self.found.is_open |= !field.is_final();
        self.found.is_lost |= self.jvm.facts().is_written_by_reflection(class, field.name);
        let assigns = |method: &Definition| {
            let is_store =
                |step: &Step| matches!(step, Step::PutField(it) | Step::PutStatic(it) if it.name == field.name);
            method.steps().iter().any(is_store)
        };
        let flags = if field.is_final() { AccessFlags::PRIVATE } else { field.flags };
        let searches = self.jvm.searches();
        let Some(users) = searches.users_of(class, self.jvm.classes.descendants(class.name), field.name, flags) else {
            return self.found.is_lost = true;
        };
        for method in users.filter(assigns).filter(|method| !field.is_final() || method.class.name == class.name) {
            let frame = self.jvm.facts().listing(method);
            for op in frame.ops() {
                if let Op::Store { field: IrField::Named(name), value, .. } = *op
                    && name == field.name
                {
                    self.value(&frame, value, &mut FxHashSet::default());
                }
            }
        }
    }

    /// A store that cannot be followed may be of any implementation of the project's.
    fn any_collaborator(&mut self) {
        let (jvm, classes) = (self.jvm, &self.jvm.classes);
        if !classes.get(self.wanted).is_some_and(Class::is_interface) {
            return;
        }
        let mut types = Vec::new();
        for name in classes.descendants(self.wanted) {
            let sites = classes.call_sites_of(name).iter().filter(|site| !classes.is_dependency(site.0));
            let lambdas = sites.filter(|site| jvm.lambda_at(site.0, site.1).is_some());
            types.extend(lambdas.map(|site| lambda_type(site.0, site.1)));
            let class = classes.get(name).filter(|class| class.origin == Origin::Project && !class.is_abstract());
            types.extend(class.map(|class| class.name));
        }
        if types.len() <= MOST_COLLECTIONS || !jvm.facts().inherits_trait(self.wanted, Trait::Container) {
            for ty in types {
                self.made(ty);
            }
        }
    }

    fn parameter(&mut self, method: Definition, index: u16) {
        if !self.seen.insert((method.class.name, method.member().key, Some(index.into()))) {
            return;
        }
        let is_open = method.is_open() && !(method.is(AccessFlags::SYNTHETIC) && method.member().is_constructor());
        // What a class takes as any object counts by contract.
        if is_open && self.wanted == *OBJECT {
            return;
        }
        let Some(callers) =
            self.jvm.searches().callers_of(self.jvm.functions.method(method)).filter(|it| it.by_value.is_empty())
        else {
            return self.found.is_lost = true;
        };
        self.found.is_open |= is_open || callers.by_name.is_empty();
        for caller in callers.by_name {
            let Some(Function::Method(caller)) = self.jvm.functions.get(caller) else {
                self.found.is_lost = true;
                continue;
            };
            let frame = self.jvm.facts().listing(caller);
            for op in frame.ops() {
                if let Op::Call { function, arguments, .. } = op
                    && self.jvm.functions.selected(*function).is_some_and(|named| may_run(named, method))
                    && let Some(&argument) = arguments.fixed.get(usize::from(index))
                {
                    self.value(&frame, argument, &mut FxHashSet::default());
                }
            }
        }
    }

    fn value(&mut self, frame: &Frame<'_>, var: Var, seen: &mut FxHashSet<Var>) {
        self.steps += 1;
        if !seen.insert(var) || self.steps >= MOST_VALUES {
            return;
        }
        for op in frame.ops().filter(|op| op.target() == Some(var)) {
            match op {
                Op::Copy { from, .. } => self.value(frame, *from, seen),
                Op::Const { ty, .. } => self.made(*ty),
                Op::New { object, .. } => {
                    self.made(object.ty);
                    self.constructed(frame, var, seen);
                }
                Op::Cast { from, ty, .. } if !self.is_settled_by_type(*ty) => self.value(frame, *from, seen),
                Op::Cast { .. } => {}
                Op::Param { index, .. } => match frame.caller {
                    Some((caller, arguments)) => {
                        if let Some(&argument) = arguments.get(usize::from(*index)) {
                            self.value(caller, argument, &mut FxHashSet::default());
                        }
                    }
                    None if frame.method.is_lambda() => self.found.is_lost = true,
                    None => self.parameters.push((frame.method, *index)),
                },
                Op::Call { function, arguments, .. } if let Some(callee) = self.jvm.functions.selected(*function) => {
                    self.result(frame, callee, &arguments.fixed, seen);
                }
                Op::Call { function, .. } => {
                    self.modelled(*function);
                    self.found.is_lost = true;
                }
                _ => self.found.is_lost = true,
            }
        }
    }

    fn made(&mut self, ty: Name) {
        let made = self.jvm.types().ty(ty);
        if made.site.is_none() && made.tag.is_none() && self.jvm.classes.is_platform(made.class) {
            self.found.is_open = true;
        } else if !self.found.types.contains(&ty) {
            self.found.types.push(ty);
        }
    }

    /// One of the JDK's objects keeps the functions that its constructor is given.
    fn constructed(&mut self, frame: &Frame<'_>, object: Var, seen: &mut FxHashSet<Var>) {
        for op in frame.ops() {
            if let Op::Call { function, arguments, .. } = op
                && let [first, rest @ ..] = &arguments.fixed[..]
                && *first == object
                && let Some(callee) = self.jvm.functions.selected(*function)
                && callee.member.is_constructor()
                && self.jvm.classes.is_platform(callee.class)
            {
                let jvm = self.jvm;
                for (_, &part) in
                    callee.member.params.iter().zip(rest).filter(|(ty, _)| jvm.types().holds_functions(**ty))
                {
                    self.value(frame, part, seen);
                }
            }
        }
    }

    /// The objects with a tag, such as the console, that a model gives.
    fn modelled(&mut self, function: Name) {
        let Some(Function::Model(model)) = self.jvm.functions.get(function) else { return };
        for instruction in self.jvm.modeller().model_body(model, Fidelity::Listed).instructions {
            if let Op::Const { ty, .. } = instruction.op
                && self.jvm.breaks_contract(ty)
            {
                self.made(ty);
            }
        }
    }

    /// Follows a value by its declared type, if that names a field or a class.
    fn is_settled_by_type(&mut self, name: Name) -> bool {
        let (classes, ty) = (&self.jvm.classes, self.jvm.types().ty(name));
        let is_outside = |class: &&Class| class.origin != Origin::Platform;
        if ty.site.is_some() {
            self.made(name);
        } else if let Some(holder) = ty.holder
            && let Some(class) = classes.get(holder.class).filter(is_outside)
            && let Some(field) = holder.field.and_then(|field| class.field(field))
        {
            self.fields.push((class, field));
        } else if classes.get(ty.class).filter(is_outside).is_some_and(|class| !class.is_interface()) {
            let heirs =
                classes.descendants(ty.class).filter(|&heir| classes.get(heir).is_some_and(|it| !it.is_abstract()));
            heirs.for_each(|heir| self.made(heir));
        } else {
            return false;
        }
        true
    }

    fn result(&mut self, frame: &Frame<'_>, callee: MethodRef, arguments: &[Var], seen: &mut FxHashSet<Var>) {
        let jvm = self.jvm;
        let Some(method) = jvm.classes.resolve(callee.class, callee.member) else { return self.found.is_lost = true };
        let is_fixed = !method.is_virtual() || method.is(AccessFlags::FINAL) || !jvm.classes.has_heirs(callee.class);
        let result = callee.member.result;
        if method.class.origin == Origin::Platform && result != *OBJECT {
            // It may wrap an argument, or be made of the functions that it is given, as by `andThen`.
            let is_function = jvm.types().holds_functions(result);
            (self.found.is_open, self.found.is_lost) =
                (true, self.found.is_lost || !is_function && self.is_for_functions);
            let is_part =
                |ty: Name| ty == result || (is_function || method.is_static()) && jvm.types().holds_functions(ty);
            let types = (!method.is_static()).then_some(&callee.class).into_iter().chain(&callee.member.params);
            for (_, &argument) in types.zip(arguments).filter(|(ty, _)| is_part(**ty)) {
                self.value(frame, argument, seen);
            }
            if method.is_static() && !is_function {
                self.modelled(jvm.dispatcher().inherited(method));
            }
        } else if method.has_code() && is_fixed && frame.depth < MAX_DEPTH {
            let inner =
                Frame { caller: Some((frame, arguments)), depth: frame.depth + 1, ..jvm.facts().listing(method) };
            let mut seen = FxHashSet::default();
            for op in inner.ops() {
                if let Op::Return(value) = *op {
                    self.value(&inner, value, &mut seen);
                }
            }
        } else {
            self.found.is_lost = true;
        }
    }
}

fn may_run(named: MethodRef, method: Definition) -> bool {
    named.member == method.member() && (named.class == method.class.name || !named.member.is_constructor())
}
