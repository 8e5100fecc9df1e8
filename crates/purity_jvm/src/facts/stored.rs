//! The functions that a field may hold, found by following each store to it backwards.
//!
//! Dispatch needs the answer before any method is solved, so the engine cannot be asked.

use std::sync::Arc;

use noak::AccessFlags;
use purity_ir::{Body, Field as IrField, Name, Op, Var};
use rustc_hash::FxHashSet;

use crate::Jvm;
use crate::classfile::{Class, Definition, Field, MethodRef, Origin, Step};
use crate::functions::Function;
use crate::lower::{self, Detail};

/// How many values are followed for one field.
const MOST_VALUES: usize = 2000;

/// How many calls deep a result is followed.
const MAX_DEPTH: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Stored {
    /// Lambdas and classes.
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
}

impl Jvm {
    pub(crate) fn stored_in(&self, class: &'static Class, field: &'static Field) -> Stored {
        if !self.classes.get(field.ty).is_some_and(|ty| self.is_functional(ty)) {
            return Stored::untraced();
        }
        self.memos.facts.stored.get((class.name, field.name), || {
            let (found, seen, parameters) = Default::default();
            let mut search = Search { jvm: self, found, seen, fields: vec![(class, field)], parameters, steps: 0 };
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
            search.found
        })
    }

    fn listing(&self, method: Definition) -> Frame<'static> {
        let key = (method.class.name, method.member().key);
        let body = self.memos.facts.listings.get(key, || Arc::new(lower::method(self, method, Detail::Listed)));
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
        let assigns = |method: &Definition| {
            let is_store =
                |step: &Step| matches!(step, Step::PutField(it) | Step::PutStatic(it) if it.name == field.name);
            method.steps().iter().any(is_store)
        };
        let flags = if field.is_final() { AccessFlags::PRIVATE } else { field.flags };
        let Some(users) = self.jvm.users_of(class, self.jvm.classes.descendants(class.name), field.name, flags) else {
            return self.found.is_lost = true;
        };
        for method in users.filter(assigns).filter(|method| !field.is_final() || method.class.name == class.name) {
            let frame = self.jvm.listing(method);
            for op in frame.ops() {
                if let Op::Store { field: IrField::Named(name), value, .. } = *op
                    && name == field.name
                {
                    self.value(&frame, value, &mut FxHashSet::default());
                }
            }
        }
    }

    fn parameter(&mut self, method: Definition, index: u16) {
        if !self.seen.insert((method.class.name, method.member().key, Some(index.into()))) {
            return;
        }
        let Some(callers) = self.jvm.callers_of(self.jvm.functions.method(method)).filter(|it| it.by_value.is_empty())
        else {
            return self.found.is_lost = true;
        };
        let is_for_the_compiler = method.is(AccessFlags::SYNTHETIC) && method.member().is_constructor();
        self.found.is_open |= method.is_open() && !is_for_the_compiler || callers.by_name.is_empty();
        for caller in callers.by_name {
            let Some(Function::Method(caller)) = self.jvm.functions.get(caller) else {
                self.found.is_lost = true;
                continue;
            };
            let frame = self.jvm.listing(caller);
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
                Op::New { object, .. } => self.made(object.ty),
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
                _ => self.found.is_lost = true,
            }
        }
    }

    fn made(&mut self, ty: Name) {
        let made = self.jvm.ty(ty);
        if made.site.is_none() && self.jvm.classes.is_platform(made.class) {
            self.found.is_open = true;
        } else if !self.found.types.contains(&ty) {
            self.found.types.push(ty);
        }
    }

    /// Follows a value by its declared type, if that names a field or a class.
    fn is_settled_by_type(&mut self, name: Name) -> bool {
        let (classes, ty) = (&self.jvm.classes, self.jvm.ty(name));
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
        if method.class.origin == Origin::Platform && jvm.holds_functions(callee.member.result) {
            // It is made of the functions that the call is given, as by `andThen`.
            self.found.is_open = true;
            let types = (!method.is_static()).then_some(&callee.class).into_iter().chain(&callee.member.params);
            for (_, &argument) in types.zip(arguments).filter(|(ty, _)| jvm.holds_functions(**ty)) {
                self.value(frame, argument, seen);
            }
        } else if method.has_code() && is_fixed && frame.depth < MAX_DEPTH {
            let inner = Frame { caller: Some((frame, arguments)), depth: frame.depth + 1, ..jvm.listing(method) };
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
