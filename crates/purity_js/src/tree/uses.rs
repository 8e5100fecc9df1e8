//! How each value is used.

use rustc_hash::FxHashMap;

use super::{FunctionId, Key, Node, NodeId, Operator, Property, Tree};

const MUTATORS: [&str; 9] = ["add", "clear", "delete", "pop", "push", "set", "shift", "splice", "unshift"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Value,
    /// A property of it is read or written.
    Accessed,
    /// It is called through `call`, `apply` or `bind`.
    Applied,
    /// Any other method is called on it.
    Receiver,
    /// An operand of arithmetic.
    Counted,
    Discarded,
    Target,
    Callee,
    /// Only its elements or length are read.
    Inspected,
}

impl Tree {
    pub(super) fn record_writes(&mut self) {
        for node in self.node_ids() {
            let Node::Assign { target, .. } = self[node] else { continue };
            if let Node::Member(object, _) = self[target]
                && let Node::Var(binding) = self[object]
            {
                self[binding].has_assigned_parts = true;
            }
            let Node::Var(binding) = self[target] else { continue };
            let owner = *self[binding].owner.get_or_insert(FunctionId::TOP);
            self[binding].writes.push(node);
            self[binding].written_elsewhere |= owner != self.owner(node);
            if self[binding].writes.len() == 2 {
                self[owner].reassigned.push(binding);
            }
        }
        self.functions.iter_mut().for_each(|function| function.reassigned.sort_unstable());
    }

    pub(super) fn record_class_tests(&mut self) {
        for node in &self.nodes {
            if let Node::Operation(Operator::InstanceOf, operands) = node
                && let Node::Var(binding) = self.nodes[operands[0].index()]
            {
                self.bindings[binding.index()].is_classified = true;
            }
        }
    }

    pub(super) fn record_changes(&mut self) {
        for node in self.node_ids() {
            let mut changed = match self[node] {
                Node::Assign { target, .. } if matches!(self[target], Node::Member(..)) => target,
                Node::Call { callee, .. }
                    if self.named_member(callee).is_some_and(|(_, name)| MUTATORS.contains(&&*name)) =>
                {
                    callee
                }
                _ => continue,
            };
            let owner = self.owner(node);

            while let Node::Member(object, _) = self[changed] {
                changed = object;
            }
            // What `this` reaches may be read, as it may in a method.
            if let Node::Var(binding) = self[changed]
                && !matches!(self[self.origin(changed)], Node::This)
            {
                self[binding].changed_elsewhere |= self[binding].owner != Some(owner);
            }
        }
    }

    pub(super) fn record_contexts(&mut self) {
        let mut contexts = FxHashMap::default();
        for outer in self.node_ids() {
            let mut record = |inner: NodeId| {
                if matches!(self[inner], Node::Function(_) | Node::Array(_) | Node::Object(..)) {
                    contexts.insert(inner, outer);
                }
            };
            match self[outer] {
                Node::Call { arguments: ref parts, .. } | Node::Array(ref parts) => {
                    parts.iter().copied().for_each(record);
                }
                Node::Assign { value, .. } | Node::Typed(value, _) | Node::Return(value) => record(value),
                Node::Object(_, ref properties) => {
                    properties.iter().for_each(|&(Property::Keyed(_, value) | Property::Spread(value))| record(value));
                }
                _ => {}
            }
        }
        self.contexts = contexts;
        for node in self.node_ids() {
            if let Node::Function(function) = self[node] {
                self[function].node = Some(node);
            }
        }
    }

    pub(super) fn classify_uses(&self) -> Vec<Use> {
        let mut uses = vec![Use::Value; self.nodes.len()];

        for node in &self.nodes {
            match node {
                Node::Block(parts) => parts.iter().for_each(|part| {
                    if matches!(self[*part], Node::Assign { .. }) {
                        uses[part.index()] = Use::Discarded;
                    }
                }),
                Node::Spread(array) | Node::Member(array, Key::Index(_) | Key::Computed(_)) => {
                    uses[array.index()] = Use::Inspected;
                }
                Node::Member(array, Key::Named(name)) if &**name == "length" => uses[array.index()] = Use::Inspected,
                Node::Operation(Operator::TypeOf | Operator::InstanceOf, operands) => {
                    uses[operands[0].index()] = Use::Accessed;
                }
                Node::Operation(Operator::Arithmetic, operands) => {
                    operands.iter().for_each(|operand| uses[operand.index()] = Use::Counted);
                }
                Node::Member(object, _) => uses[object.index()] = Use::Accessed,
                Node::Assign { target, .. } => {
                    uses[target.index()] = Use::Target;
                    if let Node::Member(object, _) = self[*target] {
                        uses[object.index()] = Use::Accessed;
                    }
                }
                Node::Call { callee, arguments, .. } => {
                    uses[callee.index()] = Use::Callee;
                    if let Node::Member(receiver, key) = self[*callee] {
                        let is_applied = matches!(key, Key::Named(name) if matches!(&*name, "call" | "apply" | "bind"));
                        uses[receiver.index()] = if is_applied { Use::Applied } else { Use::Receiver };
                    }
                    if let (Some((_, name)), [_, list]) = (self.named_member(*callee), &arguments[..])
                        && &*name == "apply"
                    {
                        uses[list.index()] = Use::Inspected;
                    }
                }
                _ => {}
            }
        }
        uses
    }
}
