//! What a file hands to its users.

use rustc_hash::FxHashSet;

use super::{BindingId, FunctionId, Node, NodeId, Tree};

impl Tree {
    pub(super) fn mark_public(&mut self) {
        let mut pending: Vec<NodeId> = self.exports.values().copied().collect();
        pending.extend(self.common_exports.into_iter().flat_map(|binding| self.values(binding)));
        if self.is_script() {
            let named = self.bindings.iter().filter(|binding| binding.name.is_some());
            let top_level = named.filter(|binding| binding.owner == Some(FunctionId::TOP));
            pending.extend(top_level.flat_map(|binding| &binding.writes));
        }
        let mut reached = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if self.owner(node) == FunctionId::TOP && reached.insert(node) {
                self.expose(node, &mut pending);
            }
        }

        for wrapped in &mut self.wrapped {
            wrapped.is_public = reached.contains(&wrapped.value) && !wrapped.label.is_private;
        }
    }

    /// The variables that other files can name.
    pub fn exported_bindings(&self) -> FxHashSet<BindingId> {
        let members =
            self.shapes.iter().filter(|_| self.common_exports.is_some()).flat_map(|shape| shape.members.values());
        let getters = members.filter_map(|member| member.getter).flat_map(|getter| &self[getter].returns);
        let variables = self
            .exports
            .values()
            .chain(getters)
            .filter_map(|&node| if let Node::Var(binding) = self[node] { Some(binding) } else { None });
        let globals = (0..self.bindings.len())
            .map(BindingId::new)
            .filter(|&id| self.is_script() && self[id].owner == Some(FunctionId::TOP) && self[id].name.is_some());
        variables.chain(globals).chain(self.common_exports).collect()
    }

    /// Marks what users get hold of through this node, and adds the nodes that it leads to.
    fn expose(&mut self, node: NodeId, pending: &mut Vec<NodeId>) {
        let shapes = match self[node] {
            Node::Function(function) => {
                self.publish(function);
                [self[function].instance, self[function].statics]
            }
            Node::Object(shape, _) => [Some(shape), None],
            Node::New { callee, .. } => [self.function_at(callee).and_then(|class| self[class].instance), None],
            _ => {
                match self[node] {
                    Node::Var(binding) => pending.extend(self.values(binding)),
                    Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => {
                        pending.extend([left, right]);
                    }
                    Node::Assign { value, .. } | Node::Typed(value, _) => pending.push(value),
                    Node::Block(ref parts) => pending.extend(parts.last()),
                    _ => pending.push(self.origin(node)),
                }
                return;
            }
        };
        for shape in shapes.into_iter().flatten() {
            pending.extend(self[shape].parent);
            let mut functions = Vec::new();
            for (_, member) in self[shape].sorted_members() {
                pending.extend(&member.values);
                functions.extend(member.getter.into_iter().chain(member.setter));
                functions.extend(member.own_values.iter().filter_map(|&value| self.function_at(value)));
                // Compilers export a binding as a getter that returns it.
                let exported = member.getter.filter(|&getter| self[getter].label.is_none());
                let variables = exported.iter().flat_map(|&getter| &self[getter].returns);
                for &variable in variables {
                    if let Node::Var(binding) = self[variable] {
                        pending.extend(self.values(binding));
                    }
                }
            }
            for function in functions {
                self.publish(function);
            }
        }
    }

    fn publish(&mut self, function: FunctionId) {
        let function = &mut self[function];
        function.is_public = function.label.as_ref().is_some_and(|label| !label.is_private) || function.is_class;
    }
}
