//! Harmless caches: private instance fields that are filled once, from unchanging state, by the
//! only code that reads them.

use noak::AccessFlags;
use purity_ir::{Body, Field as IrField, Name, Op, Var};
use rustc_hash::FxHashSet;

use super::Listing;
use super::fills::Fill;
use crate::Jvm;
use crate::classfile::{Class, Field, FieldRef, Origin, Step, is_primitive};
use crate::functions::Function;
use crate::lower::{self, Detail};
use crate::types::Type;

pub(super) fn is_candidate(field: &Field) -> bool {
    field.flags.contains(AccessFlags::PRIVATE) && !field.flags.intersects(AccessFlags::STATIC | AccessFlags::FINAL)
}

pub(super) fn find(jvm: &Jvm, class: &'static Class, nest: &[Listing]) -> FxHashSet<Name> {
    let fields = class.fields.iter().filter(|field| is_candidate(field));
    let fields = fields.map(|field| FieldRef { class: class.name, name: field.name, ty: field.ty });
    let owned: Vec<_> = fields.filter_map(|field| Some((field, only_user(field, nest)?))).collect();
    let is_filled = |&&(field, user): &&(FieldRef, &Listing)| {
        let (fill, has_parameters) = (Fill::new(&user.code, field), !user.definition.member().params.is_empty());
        let mut guards = owned.iter().filter(|(_, other)| std::ptr::eq(*other, user));
        guards.any(|&(guard, _)| fill.is_invisible(&Fill::new(&user.code, guard), has_parameters))
    };
    let filled: Vec<_> = owned.iter().filter(is_filled).collect();
    let scope = Scope { jvm, class, nest, filled: filled.iter().map(|(field, _)| *field).collect() };
    let unchanging = filled.iter().filter(|(_, filler)| scope.reads_only_unchanging_state(filler));
    unchanging.map(|(field, _)| field.name).collect()
}

/// The one instance method that uses the field. Constructors may also set it.
fn only_user(field: FieldRef, nest: &[Listing]) -> Option<&Listing> {
    let touches = |listing: &&Listing| {
        let is_constructor = listing.definition.member().is_constructor();
        listing
            .code
            .steps
            .iter()
            .any(|step| *step == Step::GetField(field) || *step == Step::PutField(field) && !is_constructor)
    };
    let mut users = nest.iter().filter(touches);
    let only = users.next().filter(|_| users.next().is_none())?;
    (only.definition.class.name == field.class && !only.definition.is_static()).then_some(only)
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
