//! How each value is used, and which functions run only where they are seen to be called.

use purity_ir::Name;
use rustc_hash::FxHashMap;

use super::{FunctionId, Key, Node, NodeId, Operator, Property, Tree};

/// Built-in methods that have finished with their callback when they return.
const SYNCHRONOUS: [&str; 12] = [
    "every",
    "filter",
    "find",
    "findIndex",
    "flatMap",
    "from",
    "map",
    "reduce",
    "reduceRight",
    "replace",
    "some",
    "sort",
];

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
    /// An argument of a synchronous built-in.
    Callback,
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
            self[owner].changes_objects = true;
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
        // A method of the same name that the file defines may keep its callback.
        let is_defined =
            |name| self.shapes.iter().any(|shape| shape.members.get(&name).is_some_and(|it| !it.values.is_empty()));
        let synchronous: Vec<_> = SYNCHRONOUS.into_iter().filter(|&name| !is_defined(Name::new(name))).collect();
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
                    match (self.named_member(*callee).map(|(_, name)| name.as_str()), &arguments[..]) {
                        (Some("apply"), [_, list]) => uses[list.index()] = Use::Inspected,
                        (Some(name), _)
                            if name == "forEach" || synchronous.contains(&name) && !self.is_foreign(*callee) =>
                        {
                            arguments.iter().for_each(|argument| uses[argument.index()] = Use::Callback);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        uses
    }

    /// Whether a method belongs to something that a package, or a class from another file, has made.
    fn is_foreign(&self, mut node: NodeId) -> bool {
        const LONGEST_CHAIN: usize = 8;
        let mut is_made = false;
        for _ in 0..LONGEST_CHAIN {
            node = match self[self.origin(node)] {
                Node::Member(object, _) => object,
                Node::Call { callee, .. } => callee,
                Node::New { callee, .. } => {
                    is_made = true;
                    callee
                }
                Node::Import(import) => return is_made || !self[import].specifier.starts_with('.'),
                _ => return false,
            };
        }
        false
    }

    pub(super) fn find_helpers(&mut self, uses: &[Use]) {
        for node in self.node_ids() {
            let function = match (&self[node], uses[node.index()]) {
                (Node::Function(function), Use::Callee | Use::Callback) => Some(*function),
                (Node::Var(binding), Use::Callee | Use::Callback) if !self[*binding].escapes => {
                    // An assignment that is itself a value lets the function out, as in `exports.f = g = function () {}`.
                    let is_statement = self[*binding].writes.iter().all(|write| uses[write.index()] == Use::Discarded);
                    self.declared_function(*binding).filter(|&function| is_statement && function != self.owner(node))
                }
                _ => None,
            };
            if let Some(function) = function {
                // An async function or a generator goes on running after its call has returned.
                let code = &mut self[function];
                code.is_helper = !code.is_public && !code.is_async && !code.is_generator;
            }
        }
    }
}
