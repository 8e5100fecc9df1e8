//! Reading and assigning variables, and the closures that capture them.

use purity_ir::{Allocation, Class, Field, Mode, Name, Op, Party, Var};
use rustc_hash::FxHashMap;

use super::conversions::Hint;
use super::{Lowerer, Purpose, Values};
use crate::link::{Type, Value};
use crate::runtime::{Symbol, class_field, emit};
use crate::tree::{Annotation, Assignment, BindingId, FunctionId, Node, NodeId, Storage};

#[derive(Default)]
pub(super) struct Variables {
    /// The values of each variable that is assigned once.
    single: FxHashMap<BindingId, Values>,
    /// The cell of each variable that closures assign, and the captures that have been loaded.
    holders: FxHashMap<BindingId, Var>,
    closure: Option<Var>,
    global: Option<Var>,
}

impl Lowerer<'_> {
    pub(super) fn is_own(&self, binding: BindingId) -> bool {
        self.tree[binding].owner.unwrap_or(FunctionId::TOP) == self.function
    }

    /// The closure that this function runs in.
    pub(super) fn own_closure(&mut self) -> Var {
        *self.variables.closure.get_or_insert_with(|| self.builder.param(0))
    }

    pub(super) fn module_global(&mut self) -> Var {
        *self.variables.global.get_or_insert_with(|| emit::global(self.linker, &mut self.builder, self.module))
    }

    fn cell_field(&self, binding: BindingId) -> Field {
        Field::Named(self.tree[binding].name.unwrap_or_else(|| Name::new("value")))
    }

    /// What a closure holds for a variable: its cell, if it has one, or else its values.
    fn holder(&mut self, binding: BindingId, slot: u16) -> Var {
        if let Some(&holder) = self.variables.holders.get(&binding) {
            return holder;
        }
        let holder = match (self.is_own(binding), self.tree[binding].written_elsewhere) {
            (true, _) if matches!(self.purpose, Purpose::LoneCall(..)) => self.builder.rest(self.this_index + 1),
            (true, false) => return self.present_and_future(binding),
            (true, true) => self.builder.new_object(Name::new("Cell"), Vec::new()),
            (false, _) => {
                let closure = self.own_closure();
                self.load(closure, Field::Capture(slot))
            }
        };
        self.variables.holders.insert(binding, holder);
        holder
    }

    fn present_and_future(&mut self, binding: BindingId) -> Var {
        match self.slot(binding) {
            Some(slot) => self.watch(slot),
            None => self.local(binding).unwrap_or(self.nothing),
        }
    }

    pub(super) fn local(&mut self, binding: BindingId) -> Values {
        match self.slot(binding) {
            Some(slot) => self.flow.current(slot),
            // It may be assigned later on.
            None => *self.variables.single.entry(binding).or_insert_with(|| Some(self.builder.variable())),
        }
    }

    /// Where the flow keeps a variable that is assigned more than once.
    pub(super) fn slot(&self, binding: BindingId) -> Option<usize> {
        let reassigned = &self.tree[self.function].reassigned;
        (self.tree[binding].writes.len() > 1).then(|| reassigned.binary_search(&binding).ok()).flatten()
    }

    pub(super) fn read(&mut self, node: NodeId, binding: BindingId) -> Values {
        let (stored, mirrored) = (self.stored(node, binding), self.mirrored(binding));
        let values = self.join(stored, mirrored)?;
        // An annotation's word is taken for a primitive, which saves following it.
        match self.tree[binding].declared {
            Some(Annotation::Number) if self.module.tree().is_typescript || self.is_plain_number(binding) => None,
            Some(Annotation::Text | Annotation::Word(_)) if self.module.tree().is_typescript => Some(self.text),
            _ => Some(self.narrowed(binding, values)),
        }
    }

    /// Nothing checks a comment, so the code must not treat the variable as anything else.
    fn is_plain_number(&self, binding: BindingId) -> bool {
        let binding = &self.tree[binding];
        binding.writes.len() == 1 && !binding.is_called && !binding.is_examined
    }

    pub(super) fn stored(&mut self, node: NodeId, binding: BindingId) -> Values {
        let (linker, info) = (self.linker, &self.tree[binding]);
        // Another script may assign what this one declares.
        if let Some(name) =
            info.name.filter(|_| self.tree.is_script() && self.tree.declared_function(binding).is_none())
            && linker.index.script_global(name) == Some(self.module.at(binding))
        {
            emit::mention(linker, self.at(node), name);
        }
        match self.linker.binding_value(self.module.at(binding)) {
            Value::Nullish | Value::Number => return None,
            Value::Text(_) => return Some(self.text),
            value @ (Value::Builtin(_) | Value::Missing(_)) => {
                return Some(emit::constant(linker, self.at(node), value));
            }
            _ => {}
        }
        if let Some(export) = linker.aliased(self.module.at(binding)) {
            return Some(emit::exported(linker, self.at(node), export));
        }
        match info.storage {
            Storage::Local | Storage::Captured(_)
                if matches!(self.purpose, Purpose::LoneCall(..)) && self.is_own(binding) =>
            {
                let (assigned, earlier) = (self.local(binding), self.builder.rest(self.this_index + 1));
                self.join(assigned, Some(earlier))
            }
            _ if self.is_own(binding)
                && !info.written_elsewhere
                && !matches!(self.purpose, Purpose::Part | Purpose::LoneCall(..)) =>
            {
                self.local(binding)
            }
            Storage::Local => None,
            Storage::Shared => {
                let (global, field) = (self.module_global(), self.module.field(binding));
                let loaded = self.load_at(node, global, field);
                if info.owner.is_none_or(|owner| owner == FunctionId::TOP) {
                    return Some(loaded);
                }
                // A function that is as large as a module may be too large to follow to its end.
                if linker.binding_value(self.module.at(binding)) == Value::Unknown {
                    self.builder.effect(Class::MutableState, Mode::Observes, info.name);
                }
                let unseen = self.builder.opaque(None);
                self.join(Some(loaded), Some(unseen))
            }
            Storage::Captured(slot) if info.written_elsewhere => {
                self.note_shared_cell(node, binding);
                let (cell, field) = (self.holder(binding, slot), self.cell_field(binding));
                Some(self.load_at(node, cell, field))
            }
            Storage::Captured(slot) => {
                self.note_shared_cell(node, binding);
                // Taken on its own, a closure would not know that it captures a module's object.
                let alias = (!self.is_own(binding)).then(|| self.shared_source(node)).flatten();
                let (held, aliased) = (self.holder(binding, slot), alias.and_then(|alias| self.lower(alias)));
                self.join(Some(held), aliased)
            }
        }
    }

    /// The module's object, or part of one, that a node may get its value from.
    fn shared_source(&self, node: NodeId) -> Option<NodeId> {
        let is_object = |node| {
            self.value(node) == Value::Unknown
                && !matches!(self.linker.type_of(self.module, node), Type::Number | Type::Text)
        };
        self.tree.sources(node).into_iter().find(|&source| self.tree.is_shared_name(source) && is_object(source))
    }

    /// To a closure taken on its own, a variable that closures assign or change is state.
    pub(super) fn note_shared_cell(&mut self, node: NodeId, binding: BindingId) {
        if self.purpose == Purpose::Detached && !self.is_own(binding) && self.tree[binding].is_unsteady() {
            let name = self.tree[binding].name;
            self.at(node).effect(Class::MutableState, Mode::Observes, name);
        }
    }

    fn write(&mut self, node: NodeId, binding: BindingId, values: Values) {
        let (info, value) = (&self.tree[binding], values.unwrap_or(self.nothing));
        match info.storage {
            Storage::Shared => {
                let (global, field) = (self.module_global(), self.module.field(binding));
                self.at(node).store(global, field, value);
            }
            Storage::Captured(slot) if info.written_elsewhere => {
                let (cell, field) = (self.holder(binding, slot), self.cell_field(binding));
                self.at(node).store(cell, field, value);
            }
            _ => {}
        }
        if info.written_elsewhere {
            return;
        }
        match (self.slot(binding), self.variables.single.get(&binding)) {
            (Some(slot), _) => self.update(slot, values),
            (None, Some(&Some(early))) => self.builder.copy(early, value),
            (None, _) => _ = self.variables.single.insert(binding, values),
        }
    }

    pub(super) fn assign(&mut self, node: NodeId, target: NodeId, value: NodeId, how: Assignment) -> Values {
        let binding = match self.tree[target] {
            Node::Var(binding) => binding,
            Node::Member(..) => return self.assign_member(node, target, value, how),
            Node::Global(name) => {
                let values = self.lower(value);
                self.builder.give(values.unwrap_or(self.nothing), Party::Unknown);
                match self.linker.builtins.accessor(&name, purity_ir::Access::Set) {
                    Some(setter) => _ = self.at(node).call(setter, []),
                    None => self.change_state(node, name),
                }
                return values;
            }
            _ => return self.lower(value),
        };
        if self.linker.aliased(self.module.at(binding)).is_some() && !self.tree.is_assigned_on(node) {
            return None;
        }
        let old = if how == Assignment::Plain { None } else { self.read(target, binding) };
        let info = &self.tree[binding];
        let new = match how {
            Assignment::Plain if info.is_examined || info.is_receiver => self.as_object(value),
            _ => self.assigned(target, old, value, how),
        };
        let method = if self.tree[binding].is_called { self.any_method(value) } else { None };
        let new = self.join(new, method);
        self.note_assignment(binding, if how == Assignment::Plain { value } else { node }, new);
        self.write(node, binding, new);
        new
    }

    /// What an assignment leaves in its target, which held `old`.
    pub(super) fn assigned(&mut self, target: NodeId, old: Values, value: NodeId, how: Assignment) -> Values {
        match how {
            Assignment::Plain | Assignment::Delete => self.lower(value),
            Assignment::Logical => {
                let new = self.perhaps(value);
                self.join(old, new)
            }
            Assignment::Add => {
                let added = self.lower(value);
                let is_text = self.tree.sources(target).into_iter().any(|source| self.is_written_as_text(source));
                match added {
                    Some(added) if is_text => self.convert(value, added, Hint::Text),
                    Some(added) => self.convert_if_object(value, added, Hint::Text),
                    None => {}
                }
                (added == Some(self.text) || old == Some(self.text) || added.and(old).is_some()).then_some(self.text)
            }
            Assignment::Arithmetic => {
                let operand = self.lower(value)?;
                self.convert_if_object(value, operand, Hint::Number);
                None
            }
        }
    }

    pub(super) fn closure(&mut self, function: FunctionId) -> Var {
        let code = &self.tree[function];
        let to = self.builder.variable();
        let mut fields = Vec::with_capacity(code.captures.len());
        for &binding in &code.captures {
            if let Storage::Captured(slot) = self.tree[binding].storage {
                fields.push((Field::Capture(slot), self.holder(binding, slot)));
            }
        }
        let is_top_level = self.function == FunctionId::TOP;
        let fills_this = code.this.is_some_and(|this| self.tree[this].is_examined);
        if code.instance.is_some() || code.is_plain && fills_this && code.home.is_none() {
            let constructor = (!is_top_level).then(|| (Field::named("constructor"), to));
            let sealed = code.instance.map(|shape| self.module.at(shape)).filter(|&shape| self.linker.is_sealed(shape));
            let ty = sealed.map_or(Name::new("Object"), |shape| self.linker.name(Symbol::Prototype(shape)));
            let prototype = self.builder.new_object(ty, constructor.into_iter().collect());
            fields.push((Field::named("prototype"), prototype));
        }
        if is_top_level && (code.instance.is_some() || code.statics.is_some()) {
            let global = self.module_global();
            self.builder.store(global, class_field(function), to);
        }
        let ty = self.linker.name(Symbol::Function(self.module.at(function)));
        self.builder.push(Op::New { to, object: Box::new(Allocation { ty, frozen: false, fields }) });
        to
    }
}
