//! Copy-on-write: telling an object that was just copied from the one that it was copied from.

use purity_ir::{Field, Op, Var};

use super::{Lowerer, Values};
use crate::tree::{Assignment, BindingId, FunctionId, Key, Node, NodeId, Operator, Property};

#[derive(Default)]
pub(super) struct Originals {
    /// What each variable is assigned, and the variable that this is read from, if it is.
    assigned: Vec<(BindingId, Option<BindingId>, Var)>,
    /// The values of a variable that is known to differ from another.
    others: Vec<(BindingId, BindingId, Var)>,
    /// A property that the statement in hand reads, and what the one before it stored there.
    pub forwarded: Option<(NodeId, Var)>,
}

impl Lowerer<'_> {
    pub(super) fn note_assignment(&mut self, binding: BindingId, value: NodeId, values: Values) {
        let Some(values) = values else { return };
        if self.slot(binding).is_some() {
            let source = if let Node::Var(source) = self.tree[value] { Some(source) } else { None };
            self.originals.assigned.push((binding, source, values));
        }
        self.note_last_entry(binding, value, values);
    }

    /// In `next = { ...all, [id]: entry }`, the entry hides whatever `all` has under that key.
    fn note_last_entry(&mut self, object: BindingId, literal: NodeId, values: Var) {
        let Node::Object(_, properties) = &self.tree[literal] else { return };
        let Some(&Property::Keyed(key @ Key::Computed(_), _)) = properties.last() else { return };
        let Some(Op::New { to, object: made }) = self.builder.body.instructions.last().map(|it| &it.op) else { return };
        if let (Ok(key), Some(&(field @ Field::Any, value)), true) = (
            self.constant_key(key),
            made.fields.last(),
            *to == values && made.fields.iter().any(|it| it.0 == Field::Base),
        ) {
            self.flow.stored().note((object, key), field, value);
        }
    }

    /// The second `at[key]` in `at[key] = { ...at[key] }; at = at[key]`, where `at` starts as a literal and so has no accessors.
    pub(super) fn step_into_copy(&self, store: NodeId, next: NodeId) -> Option<NodeId> {
        let tree = self.tree;
        let (&Node::Assign { target, how: Assignment::Plain, .. }, &Node::Assign { value: read, .. }) =
            (&tree[store], &tree[next])
        else {
            return None;
        };
        let Node::Member(object, Key::Computed(_)) = tree[target] else { return None };
        let Node::Var(at) = tree[object] else { return None };
        let is_plain = |source: NodeId| match tree[source] {
            Node::Object(shape, _) => !self.linker.lineage(self.module.at(shape)).has_setters(),
            Node::Array(_) => true,
            _ => source == read,
        };
        (self.is_same_place(target, read) && tree.values(at).all(|it| is_plain(tree.origin(it)))).then_some(read)
    }

    /// Whether two expressions are written alike, of variables that only this function assigns.
    fn is_same_place(&self, first: NodeId, second: NodeId) -> bool {
        match (&self.tree[first], &self.tree[second]) {
            (Node::Var(first), Node::Var(second)) => first == second && !self.tree[*first].written_elsewhere,
            (&Node::Member(first, Key::Computed(key)), &Node::Member(second, Key::Computed(same))) => {
                self.is_same_place(first, second) && self.is_same_place(key, same)
            }
            _ => false,
        }
    }

    /// Where `out === input` has failed, `out` has none of the values that it got from `input`.
    pub(super) fn rule_out_original(&mut self, test: NodeId, outcome: bool) {
        let Node::Operation(operator @ (Operator::Equal | Operator::NotEqual), operands) = &self.tree[test] else {
            return;
        };
        let (&Node::Var(left), &Node::Var(right)) = (&self.tree[operands[0]], &self.tree[operands[1]]) else { return };
        for (binding, original) in [(left, right), (right, left)] {
            let is_copy = self.is_own(binding)
                && !self.tree[binding].written_elsewhere
                && self.tree.values(binding).any(|it| self.tree.is_var(it, original));
            if let Some(slot) = self.slot(binding).filter(|_| {
                outcome == (*operator == Operator::NotEqual) && is_copy && self.is_same_throughout(original)
            }) {
                let others = self.builder.variable();
                self.originals.others.push((binding, original, others));
                self.update(slot, Some(others));
            }
        }
    }

    fn is_same_throughout(&self, binding: BindingId) -> bool {
        let (info, code) = (&self.tree[binding], &self.tree[self.function]);
        let is_parameter = code.parameters.contains(&Some(binding)) && code.arguments.is_none();
        let is_constant =
            info.owner == Some(FunctionId::TOP) && self.function != FunctionId::TOP && !self.tree.is_script();
        info.writes.len() == 1 && !info.written_elsewhere && (is_parameter || is_constant)
    }

    /// Call it once all assignments have been seen.
    pub(super) fn finish_originals(&mut self) {
        for &(binding, original, others) in &self.originals.others {
            for &(_, _, values) in self.originals.assigned.iter().filter(|it| it.0 == binding && it.1 != Some(original))
            {
                self.builder.copy(others, values);
            }
        }
    }
}
