//! Where each variable lives, and what each closure captures.

use rustc_hash::FxHashMap;

use super::uses::Use;
use super::{BindingId, FunctionId, Node, NodeId, Storage, Tree, Wrapped};

/// A function that shares more variables than this with its closures is a module in all but name.
/// Treating it as one keeps the closures small.
const MAX_CAPTURED: usize = 120;

/// A file that computes more top-level values than this is taken for a bundle.
const MANY_WRAPPED: usize = 40;

impl Tree {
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
            if is_value {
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
    }

    fn variable_uses(&self) -> Vec<(NodeId, BindingId)> {
        let variable = |node| if let Node::Var(binding) = self[node] { Some((node, binding)) } else { None };
        self.node_ids().filter_map(variable).collect()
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
}
