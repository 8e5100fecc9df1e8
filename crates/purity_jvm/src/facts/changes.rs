//! Whether a field, and what it holds, stay as the constructor left them.
//!
//! A cache must be known before its method is lowered, so the engine cannot be asked. This is a short
//! look at the methods that use the field.

use noak::AccessFlags;
use purity_ir::{Body, Field as IrField, Name, Op, Var};
use rustc_hash::FxHashSet;

use super::Facts;
use super::caches::is_private_variable;
use crate::classfile::{Class, Definition, Field, FieldRef, MethodRef, Origin, Step};
use crate::functions::{Function, pseudo};
use crate::lower::{self, Fidelity};
use crate::models::Trait;
use crate::types::Type;

/// How many calls deep an object is followed. Code below that is taken to change it.
const MAX_DEPTH: u32 = 5;

impl Facts<'_> {
    pub(super) fn keeps_its_value(&self, field: FieldRef) -> bool {
        let Some((owner, declared)) = self.jvm.classes.field(field) else { return false };
        let assigns = |method: &Definition| {
            method
                .steps()
                .iter()
                .any(|step| matches!(step, Step::PutField(used) if used.name == field.name && used.ty == field.ty))
        };
        declared.is_final() || is_private_variable(declared) && !self.later_users(owner, declared).iter().any(assigns)
    }

    pub(super) fn holds_nothing_that_changes(&self, field: FieldRef) -> bool {
        let Some((owner, declared)) = self.jvm.classes.field(field) else { return false };
        let is_source = |op: &Op| matches!(*op, Op::Load { field: IrField::Named(name), .. } if name == field.name);
        let changes = |method: &Definition| {
            method
                .steps()
                .iter()
                .any(|step| matches!(step, Step::GetField(used) if used.name == field.name && used.ty == field.ty))
                && self.changes(&lower::method(self.jvm, *method, Fidelity::Plain), &is_source, MAX_DEPTH)
        };
        !self.can_change_through(field.ty)
            || self.jvm.memos.facts.unchanging.get((owner.name, field.name), || {
                !self.has_changing_fields(field.ty) && !self.later_users(owner, declared).iter().any(changes)
            })
    }

    /// The methods that can reach a field, less constructors and what deserialises in place of one.
    fn later_users(&self, owner: &'static Class, field: &Field) -> Vec<Definition> {
        let mut methods = self.nest_methods(owner).to_vec();
        if !field.flags.contains(AccessFlags::PRIVATE) {
            let users = self.jvm.classes.users(self.jvm.classes.descendants(owner.name), &field.name);
            methods
                .extend(users.into_iter().filter_map(|user| self.jvm.classes.get(user)).flat_map(Class::definitions));
        }
        methods.retain(|method| {
            !method.member().is_constructor() && &*method.member().key != "readObject(Ljava/io/ObjectInputStream;)V"
        });
        methods
    }

    fn has_changing_fields(&self, class: Name) -> bool {
        let own = self.jvm.classes.lineage(class).filter(|class| class.origin != Origin::Platform);
        own.flat_map(|class| &class.fields)
            .any(|field| !field.flags.intersects(AccessFlags::FINAL | AccessFlags::STATIC | AccessFlags::TRANSIENT))
    }

    /// Whether a method is seen to change its receiver or what that holds, such as a lambda's captures.
    pub(crate) fn changes_its_receiver(&self, function: Name) -> bool {
        self.changes(
            &self.jvm.build(function, Fidelity::Plain),
            &|op| matches!(op, Op::Param { index: 0, .. }),
            MAX_DEPTH,
        )
    }

    /// Whether the body stores into what the chosen instructions give, or hands it to code that does.
    fn changes(&self, body: &Body, is_source: &dyn Fn(&Op) -> bool, depth: u32) -> bool {
        let held = self.derived(body, is_source);
        let changes_in = |function: Option<Name>, is_source: &dyn Fn(&Op) -> bool| {
            function.is_some_and(|function| match depth.checked_sub(1) {
                Some(depth) => self.changes(&self.jvm.build(function, Fidelity::Plain), is_source, depth),
                None => !matches!(self.jvm.functions.get(function), Some(Function::Model(_))),
            })
        };
        let changes_any = |function: Option<Name>, arguments: &mut dyn Iterator<Item = Var>| {
            let given: Vec<u16> =
                (0..).zip(arguments).filter(|(_, var)| held.contains(var)).map(|(index, _)| index).collect();
            !given.is_empty()
                && changes_in(function, &|op| matches!(op, Op::Param { index, .. } if given.contains(index)))
        };
        body.instructions.iter().any(|instruction| match &instruction.op {
            // Moving an iterator or a stream leaves its source as it was.
            Op::Store { object, field, .. } => held.contains(object) && *field != IrField::hidden("position"),
            Op::Call { function, arguments, .. } => changes_any(Some(*function), &mut arguments.all()),
            Op::Send { selector, receiver, arguments, .. } if held.contains(receiver) => {
                let method = self.jvm.functions.selected(*selector).filter(|method| !method.member.is_pseudo());
                let target = |method: MethodRef| {
                    let own = self.jvm.classes.resolve(method.class, method.member);
                    let own = own.filter(|it| it.has_code() && it.class.origin != Origin::Platform);
                    own.map(|it| self.jvm.dispatcher().inherited(it))
                        .or_else(|| self.jvm.modeller().inherited_model(Type::of(method.class), method.member, false))
                };
                changes_any(method.and_then(target), &mut std::iter::once(*receiver).chain(arguments.all()))
            }
            Op::New { object, .. } if self.jvm.types().ty(object.ty).site.is_some() => {
                let captures: Vec<_> =
                    object.fields.iter().filter(|(_, var)| held.contains(var)).map(|&(field, _)| field).collect();
                let lambda = self.jvm.dispatcher().implementation(self.jvm.types().ty(object.ty), pseudo("<call>"));
                !captures.is_empty()
                    && changes_in(lambda, &|op| matches!(op, Op::Load { field, .. } if captures.contains(field)))
            }
            _ => false,
        })
    }

    /// The variables that copies, casts, loads and the JDK's views fill from the chosen instructions.
    fn derived(&self, body: &Body, is_source: &dyn Fn(&Op) -> bool) -> FxHashSet<Var> {
        let gives_view = |method: MethodRef| {
            method.class.starts_with("java.")
                && &*method.member.name != "clone"
                && self.inherits_trait(method.member.result, Trait::Container)
        };
        let mut found = FxHashSet::default();
        for op in body.instructions.iter().map(|instruction| &instruction.op) {
            let follows = match op {
                Op::Copy { from, .. } | Op::Cast { from, .. } | Op::Load { object: from, .. } => found.contains(from),
                Op::Send { receiver, selector, .. } => {
                    found.contains(receiver) && self.jvm.functions.selected(*selector).is_some_and(gives_view)
                }
                Op::Call { function, arguments, .. } => {
                    arguments.fixed.first().is_some_and(|first| found.contains(first))
                        && matches!(self.jvm.functions.get(*function), Some(Function::Model(model)) if gives_view(model.method()))
                }
                _ => false,
            };
            found.extend(op.target().filter(|_| follows || is_source(op)));
        }
        found
    }
}
