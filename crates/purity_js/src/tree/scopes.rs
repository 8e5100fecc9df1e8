//! Where each variable lives, and what each closure captures.

use purity_ir::Name;
use rustc_hash::FxHashMap;

use super::{BindingId, FunctionId, Key, Node, NodeId, Operator, Property, Storage, Tree, Wrapped};

/// A function that shares more variables than this with its closures is a module in all but name.
/// Treating it as one keeps the closures small.
const MAX_CAPTURED: usize = 120;

/// A file that computes more top-level values than this is taken for a bundle.
const MANY_WRAPPED: usize = 40;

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

    /// The function that a binding is declared as, if it is never anything else.
    pub fn declared_function(&self, binding: BindingId) -> Option<FunctionId> {
        match (&self[self.only_value(binding)?], self[binding].writes.len()) {
            (Node::Function(function), 1) => Some(*function),
            _ => None,
        }
    }

    pub(super) fn place_bindings(&mut self) {
        let uses = self.classify_uses();
        let mut captured: Vec<Vec<BindingId>> = vec![Vec::new(); self.functions.len()];
        for (node, binding) in self.variable_uses() {
            let owner = self[binding].owner.unwrap_or(FunctionId::TOP);
            let is_value = matches!(uses[node.index()], Use::Value | Use::Receiver | Use::Counted | Use::Applied);
            self[binding].escapes |= is_value || uses[node.index()] == Use::Accessed;
            self[binding].is_receiver |= uses[node.index()] == Use::Receiver;
            self[binding].is_counted |= uses[node.index()] == Use::Counted;
            self[binding].is_examined |= matches!(uses[node.index()], Use::Accessed | Use::Inspected);
            self[binding].is_called |= matches!(uses[node.index()], Use::Callee | Use::Applied);
            if is_value || uses[node.index()] == Use::Callback {
                self[binding].first_release.get_or_insert(node);
            }
            if owner != self.owner(node) {
                captured[owner.index()].push(binding);
            }
        }
        // Slots are unique along each chain of enclosing functions, so that a closure can stand in for its siblings.
        let mut next_slots = vec![0_u16; self.functions.len()];
        for (function, mut bindings) in self.function_ids().zip(captured) {
            bindings.sort_unstable();
            bindings.dedup();
            let mut slot = self[function].parent.map_or(0, |parent| next_slots[parent.index()]);
            let shared = function == FunctionId::TOP || bindings.len() > MAX_CAPTURED || slot > u16::MAX / 2;
            for binding in bindings {
                self[binding].storage = if shared { Storage::Shared } else { Storage::Captured(slot) };
                slot += u16::from(!shared);
            }
            next_slots[function.index()] = slot;
        }
        self.share_exports();
        self.find_captures(&uses);
        self.find_helpers(&uses);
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
                    parts.iter().copied().for_each(record)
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

    fn variable_uses(&self) -> Vec<(NodeId, BindingId)> {
        let variable = |node| if let Node::Var(binding) = self[node] { Some((node, binding)) } else { None };
        self.node_ids().filter_map(variable).collect()
    }

    fn classify_uses(&self) -> Vec<Use> {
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

    /// The computed values of a bundle that could be worked out apart from the rest of it.
    pub fn separable(&self) -> impl Iterator<Item = &Wrapped> {
        let is_plain = |node: NodeId| match self[node] {
            Node::Function(function) => self[function].instance.or(self[function].statics).is_none(),
            Node::Assign { .. } | Node::Region { .. } | Node::Jump => false,
            _ => true,
        };
        let all = if self.wrapped.len() > MANY_WRAPPED { &self.wrapped[..] } else { &[] };
        all.iter().filter(move |wrapped| {
            matches!(self[wrapped.value], Node::Call { .. }) && self.top_nodes(wrapped).all(is_plain)
        })
    }

    fn top_nodes(&self, wrapped: &Wrapped) -> impl Iterator<Item = NodeId> {
        (wrapped.first.0..=wrapped.value.0).map(NodeId).filter(|&node| self.owner(node) == FunctionId::TOP)
    }

    fn share_exports(&mut self) {
        let separate = self.separable().flat_map(|wrapped| self.top_nodes(wrapped));
        let exported = self.exports.values().copied().chain(separate).filter_map(|node| match self[node] {
            Node::Var(binding) => Some(binding),
            _ => None,
        });
        let held = self.wrapped.iter().map(|wrapped| wrapped.holder);
        let is_global =
            |&id: &BindingId| self.is_script() && self[id].owner == Some(FunctionId::TOP) && self[id].name.is_some();
        let globals = (0..self.bindings.len()).map(BindingId::new).filter(is_global);
        for binding in exported.chain(held).chain(globals).chain(self.common_exports).collect::<Vec<_>>() {
            self[binding].storage = Storage::Shared;
        }
    }

    /// A function needs what it mentions, and whatever its inner functions and the siblings that it calls need.
    fn find_captures(&mut self, uses: &[Use]) {
        let mut callers: FxHashMap<FunctionId, Vec<FunctionId>> = FxHashMap::default();
        let mut pending = Vec::new();
        for (node, binding) in self.variable_uses() {
            let reader = self.owner(node);
            if !matches!(self[binding].storage, Storage::Captured(_)) || self[binding].owner == Some(reader) {
                continue;
            }
            match self.declared_function(binding).filter(|_| uses[node.index()] == Use::Callee) {
                Some(callee) => callers.entry(callee).or_default().push(reader),
                None => pending.push((reader, binding)),
            }
        }
        while let Some((function, binding)) = pending.pop() {
            if self[binding].owner == Some(function) {
                continue;
            }
            let Err(position) = self[function].captures.binary_search(&binding) else { continue };
            self[function].captures.insert(position, binding);
            let others = callers.get(&function).into_iter().flatten().copied().chain(self[function].parent);
            pending.extend(others.map(|other| (other, binding)));
        }
    }

    fn find_helpers(&mut self, uses: &[Use]) {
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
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
