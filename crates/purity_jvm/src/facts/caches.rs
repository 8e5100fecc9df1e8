//! Harmless caches: private instance fields that are filled once, from unchanging state, by the
//! only code that reads them.

use noak::AccessFlags;
use purity_ir::{Body, Field as IrField, Name, Op, Var};
use rustc_hash::FxHashSet;

use super::Listing;
use crate::Jvm;
use crate::classfile::{Class, Code, Condition, Field, FieldRef, Origin, Step, is_primitive};
use crate::functions::Function;
use crate::lower::{self, Detail};
use crate::types::Type;

pub(super) fn is_candidate(field: &Field) -> bool {
    field.flags.contains(AccessFlags::PRIVATE) && !field.flags.intersects(AccessFlags::STATIC | AccessFlags::FINAL)
}

pub(super) fn find(jvm: &Jvm, class: &'static Class, nest: &[Listing]) -> FxHashSet<Name> {
    let fields = class.fields.iter().filter(|field| is_candidate(field));
    let fields = fields.map(|field| FieldRef { class: class.name, name: field.name, ty: field.ty });
    let filled: Vec<_> = fields.filter_map(|field| Some((field, filler(field, nest)?))).collect();
    let scope = Scope { jvm, class, nest, filled: filled.iter().map(|(field, _)| *field).collect() };
    let unchanging = filled.iter().filter(|(_, filler)| scope.reads_only_unchanging_state(filler));
    unchanging.map(|(field, _)| field.name).collect()
}

/// The method that fills the field, if it has the shape of a cache and nothing else uses the field.
fn filler(field: FieldRef, nest: &[Listing]) -> Option<&Listing> {
    let uses = |listing: &&Listing| {
        let is_constructor = listing.definition.member().is_constructor();
        listing
            .code
            .steps
            .iter()
            .any(|step| *step == Step::GetField(field) || *step == Step::PutField(field) && !is_constructor)
    };
    let mut readers = nest.iter().filter(uses);
    let only = readers.next().filter(|_| readers.next().is_none())?;
    let is_getter = only.definition.class.name == field.class
        && only.definition.member().params.is_empty()
        && !only.definition.is_static();
    (is_getter && Shape::new(&only.code, field).is_cache()).then_some(only)
}

/// One method's use of one field.
struct Shape<'a> {
    code: &'a Code,
    field: FieldRef,
    /// Local variables that the field is read into.
    copies: Vec<usize>,
}

impl<'a> Shape<'a> {
    fn new(code: &'a Code, field: FieldRef) -> Self {
        let mut shape = Self { code, field, copies: Vec::new() };
        let stores = code.steps.iter().enumerate().filter_map(|(at, step)| match step {
            Step::Store { local, .. } if shape.leaves_field(at) => Some(*local),
            _ => None,
        });
        shape.copies = stores.collect();
        shape
    }

    fn is_cache(&self) -> bool {
        let steps = &self.code.steps;
        let stores: Vec<_> = (0..steps.len()).filter(|&at| steps[at] == Step::PutField(self.field)).collect();
        let mut returns = (0..steps.len()).filter(|&at| matches!(steps[at], Step::Return { .. }));
        !stores.is_empty() && !self.reaches_when_filled(&stores) && returns.all(|at| self.always_has_field(at, &stores))
    }

    /// Whether the steps just before `at` leave the field's value on the stack.
    fn leaves_field(&self, at: usize) -> bool {
        match &self.code.steps[..at] {
            [.., Step::GetField(field)] | [.., Step::Duplicate { under: 1, .. }, Step::PutField(field)] => {
                *field == self.field
            }
            [.., Step::Load { local, .. }] => self.copies.contains(local),
            [.., Step::Load { .. }, Step::Monitor] | [.., Step::Duplicate { under: 0, .. }, Step::Store { .. }] => {
                self.leaves_field(at - 2)
            }
            [.., Step::GetField(field), Step::Duplicate { under: 0, .. }] => *field == self.field,
            _ => false,
        }
    }

    fn always_has_field(&self, at: usize, stores: &[usize]) -> bool {
        let steps = &self.code.steps;
        let is_stored = |local| {
            stores
                .iter()
                .any(|&store| store > 0 && matches!(steps[store - 1], Step::Load { local: from, .. } if from == local))
        };
        let has_field = |end: usize| {
            self.leaves_field(end) || matches!(steps[..end], [.., Step::Load { local, .. }] if is_stored(local))
        };
        let mut jumps = (0..steps.len()).filter(|&from| steps[from].targets().contains(&at));
        (has_field(at) || at > 0 && !steps[at - 1].falls_through())
            && jumps.all(|from| steps[from] == Step::Goto(at) && has_field(from))
    }

    /// Whether a store can be reached without finding the field equal to its empty value.
    fn reaches_when_filled(&self, stores: &[usize]) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            let Some(step) = self.code.steps.get(at).filter(|_| seen.insert(at)) else { continue };
            match *step {
                Step::Branch { when: Condition::Equal, .. } if self.tests_field(at) => pending.push(at + 1),
                Step::Branch { when: Condition::Unequal, target, .. } if self.tests_field(at) => pending.push(target),
                _ => pending.extend(step.targets().iter().copied().chain(step.falls_through().then_some(at + 1))),
            }
            pending.extend(
                self.code.handlers.iter().filter(|handler| handler.covers.contains(&at)).map(|handler| handler.target),
            );
        }
        stores.iter().any(|store| seen.contains(store))
    }

    fn tests_field(&self, branch: usize) -> bool {
        let is_fixed = |step: &Step| {
            matches!(step, Step::Constant(_) | Step::Null | Step::Compute { takes: 0, .. } | Step::GetStatic(_))
        };
        match &self.code.steps[..=branch] {
            [.., empty, Step::CompareWide { .. }, _] => is_fixed(empty) && self.leaves_field(branch - 2),
            [.., empty, Step::Branch { takes: 2, .. }] => is_fixed(empty) && self.leaves_field(branch - 1),
            _ => self.leaves_field(branch),
        }
    }
}

struct Scope<'a> {
    jvm: &'a Jvm,
    class: &'static Class,
    nest: &'a [Listing],
    filled: Vec<FieldRef>,
}

impl Scope<'_> {
    /// Looks at the fields that the method reads, and that the methods of its nest which it calls read.
    fn reads_only_unchanging_state(&self, filler: &Listing) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![filler];
        while let Some(listing) = pending.pop() {
            for step in &listing.code.steps {
                match *step {
                    Step::GetField(field) if !self.filled.contains(&field) && !self.is_unchanging(field) => {
                        return false;
                    }
                    Step::Invoke(_, method) if seen.insert((method.class, method.member.key)) => {
                        pending.extend(self.nest.iter().filter(|callee| callee.definition.reference() == method));
                    }
                    _ => {}
                }
            }
        }
        true
    }

    fn is_unchanging(&self, field: FieldRef) -> bool {
        let Some((owner, declared)) = self.jvm.classes.field(field) else { return false };
        let later = || self.nest.iter().filter(|listing| !listing.definition.member().is_constructor());
        let keeps_its_value = declared.flags.contains(AccessFlags::FINAL)
            || owner.name == self.class.name
                && is_candidate(declared)
                && !later().any(|listing| listing.code.steps.contains(&Step::PutField(field)));
        if !keeps_its_value || is_primitive(&field.ty) || self.jvm.is_value(field.ty) {
            return keeps_its_value;
        }
        let mut readers = later().filter(|listing| listing.code.steps.contains(&Step::GetField(field)));
        !self.has_changing_fields(field.ty)
            && !readers
                .any(|listing| self.changes(&lower::method(self.jvm, listing.definition, Detail::Plain), field.name))
    }

    fn has_changing_fields(&self, class: Name) -> bool {
        let mut fields = self
            .jvm
            .classes
            .lineage(class)
            .filter(|class| class.origin != Origin::Platform)
            .flat_map(|class| &class.fields);
        fields.any(|field| !field.flags.intersects(AccessFlags::FINAL | AccessFlags::STATIC | AccessFlags::TRANSIENT))
    }

    /// Whether the body stores into what the field holds, or hands it to a model that does.
    fn changes(&self, body: &Body, field: Name) -> bool {
        let is_source = |op: &Op| matches!(*op, Op::Load { field: IrField::Named(name), .. } if name == field);
        let held = derived(body, is_source);
        body.instructions.iter().any(|instruction| match &instruction.op {
            Op::Store { object, .. } => held.contains(object),
            Op::Call { function, arguments, .. } => arguments
                .fixed
                .iter()
                .zip(0..)
                .any(|(argument, index)| held.contains(argument) && self.model_stores(*function, index)),
            Op::Send { selector, receiver, .. } if held.contains(receiver) => {
                let method = self.jvm.functions.selected(*selector);
                let model =
                    method.and_then(|method| self.jvm.inherited_model(Type::of(method.class), method.member, false));
                model.is_some_and(|model| self.model_stores(model, 0))
            }
            _ => false,
        })
    }

    fn model_stores(&self, function: Name, param: u16) -> bool {
        let Some(Function::Model(model)) = self.jvm.functions.get(function) else { return false };
        let body = self.jvm.model_body(model, Detail::Plain);
        let held = derived(&body, |op| matches!(*op, Op::Param { index, .. } if index == param));
        body.instructions
            .iter()
            .any(|instruction| matches!(&instruction.op, Op::Store { object, .. } if held.contains(object)))
    }
}

/// The variables that copies, casts and loads fill from the chosen instructions.
fn derived(body: &Body, is_source: impl Fn(&Op) -> bool) -> FxHashSet<Var> {
    let mut found = FxHashSet::default();
    for op in body.instructions.iter().map(|instruction| &instruction.op) {
        let follows = matches!(op, Op::Copy { from, .. } | Op::Cast { from, .. } | Op::Load { object: from, .. } if found.contains(from));
        found.extend(op.target().filter(|_| follows || is_source(op)));
    }
    found
}
