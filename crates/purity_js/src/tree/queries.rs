//! Questions about nodes that one file can answer.

use purity_ir::Name;

use super::{Assignment, BindingId, FunctionId, Key, Label, Node, NodeId, Storage, Tree};

impl Tree {
    /// Whether the file assigns a property of what the node gives.
    pub fn is_written_through(&self, node: NodeId) -> bool {
        let is_part = |target| matches!(self[target], Node::Member(object, _) if self.origin(object) == node);
        self.nodes.iter().any(|it| matches!(*it, Node::Assign { target, .. } if is_part(target)))
    }

    /// What a script declares is global.
    pub fn is_script(&self) -> bool {
        !self.is_es_module && self.common_exports.is_none()
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId::new)
    }

    /// The nodes of a function, and of the functions in it.
    pub fn nodes_in(&self, function: FunctionId) -> impl Iterator<Item = NodeId> {
        let last = self[function].body.map_or(0, |body| body.index() + 1);
        (0..last).rev().map(NodeId::new).take_while(move |&node| self.owner(node) >= function)
    }

    pub fn owner(&self, node: NodeId) -> FunctionId {
        self.sites[node.index()].1
    }

    pub fn line(&self, node: NodeId) -> u32 {
        self.line_at(self.sites[node.index()].0)
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        let piece = self.moved[..self.moved.partition_point(|&(start, _)| start <= offset)].last();
        let offset = piece.map_or(offset, |&(_, origin)| origin);
        u32::try_from(self.line_starts.partition_point(|&start| start <= offset)).unwrap_or(u32::MAX)
    }

    /// Everything that is assigned to a binding, other than `null` and `undefined`.
    pub fn values(&self, binding: BindingId) -> impl Iterator<Item = NodeId> {
        self[binding].writes.iter().filter_map(|&write| match self[write] {
            Node::Assign { value, how: Assignment::Plain | Assignment::Logical, .. } => {
                (!matches!(self[value], Node::Nullish)).then_some(value)
            }
            _ => Some(write),
        })
    }

    /// The value of a binding that only ever has one.
    pub fn only_value(&self, binding: BindingId) -> Option<NodeId> {
        let mut values = self.values(binding);
        values.next().filter(|_| values.next().is_none() && !self[binding].written_elsewhere)
    }

    /// The expression that a node gets its value from, through variables and wrappers.
    pub fn origin(&self, mut node: NodeId) -> NodeId {
        const LONGEST_CHAIN: usize = 16;
        for _ in 0..LONGEST_CHAIN {
            let next = match &self[node] {
                Node::Var(binding) => self.only_value(*binding),
                Node::Block(parts) => parts.last().copied(),
                Node::Assign { value, how: Assignment::Plain, .. } | Node::Typed(value, _) => Some(*value),
                // `Names || (Names = {})`, as compiled namespaces have it.
                Node::Or(left, right) => match (&self[*left], &self[*right]) {
                    (Node::Var(tested), Node::Assign { target, .. }) if self.is_var(*target, *tested) => Some(*left),
                    _ => None,
                },
                Node::Call { callee, arguments, .. } if self.is_builtin(*callee, "Object", "freeze") => {
                    arguments.first().copied()
                }
                _ => None,
            };
            let Some(next) = next else { break };
            node = next;
        }
        node
    }

    /// The expressions that a node may get its value from, through variables, defaults and choices.
    pub fn sources(&self, node: NodeId) -> Vec<NodeId> {
        const MOST_STEPS: usize = 24;
        let (mut pending, mut found) = (vec![node], Vec::new());
        for _ in 0..MOST_STEPS {
            let Some(node) = pending.pop() else { break };
            match self[node] {
                Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => pending.extend([left, right]),
                Node::Typed(value, _) => pending.push(value),
                Node::Var(binding) if self[binding].storage != Storage::Shared => pending.extend(self.values(binding)),
                _ => found.push(node),
            }
        }
        found.append(&mut pending);
        found
    }

    /// Whether a function's last statement is a `return`.
    pub fn always_returns(&self, function: FunctionId) -> bool {
        let last = |&node: &NodeId| if let Node::Block(parts) = &self[node] { parts.last().copied() } else { None };
        std::iter::successors(self[function].body, last).any(|node| matches!(self[node], Node::Return(_)))
    }

    /// Whether it is a module's variable or an import, or a chain of properties on one.
    pub fn is_shared_name(&self, node: NodeId) -> bool {
        match self[node] {
            Node::Member(object, Key::Named(_)) => self.is_shared_name(object),
            Node::Var(binding) => self[binding].storage == Storage::Shared,
            Node::Import(_) => true,
            _ => false,
        }
    }

    /// Whether an assignment may be a value too, as in `exports.f = g = function () {}`. Its parent would come next.
    pub fn is_assigned_on(&self, assignment: NodeId) -> bool {
        let near = self.nodes[assignment.index()..].iter().skip(1).take(2);
        near.into_iter().any(|node| match *node {
            Node::Assign { value, .. } | Node::Return(value) | Node::Or(_, value) | Node::Typed(value, _) => {
                value == assignment
            }
            _ => false,
        })
    }

    pub fn has_text(&self, wanted: &str) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Text(Some(text)) if &**text == wanted))
    }

    pub fn is_var(&self, node: NodeId, binding: BindingId) -> bool {
        matches!(self[node], Node::Var(found) if found == binding)
    }

    /// The object and the name in `object.name`.
    pub fn named_member(&self, node: NodeId) -> Option<(NodeId, Name)> {
        match self[node] {
            Node::Member(object, Key::Named(name)) => Some((object, name)),
            _ => None,
        }
    }

    pub fn is_builtin(&self, node: NodeId, global: &str, member: &str) -> bool {
        self.named_member(node).is_some_and(|(object, name)| {
            &*name == member && matches!(self[object], Node::Global(name) if &*name == global)
        })
    }

    /// How the source spells a callee, as far as it is a chain of names.
    pub fn spelling(&self, node: NodeId) -> Option<String> {
        match self[node] {
            Node::Var(binding) => self[binding].name.map(|name| name.to_string()),
            Node::Global(name) => Some(name.to_string()),
            Node::Member(object, Key::Named(name)) => {
                Some(self.spelling(object).map_or_else(|| name.to_string(), |object| format!("{object}.{name}")))
            }
            _ => None,
        }
    }

    /// The nearest function that has a name: this one, or one around it.
    pub fn named_ancestor(&self, function: FunctionId) -> Option<&Label> {
        std::iter::successors(Some(function), |&inner| self[inner].parent).find_map(|found| self[found].label.as_ref())
    }

    /// The function that a binding is declared as, if it is never anything else.
    pub fn declared_function(&self, binding: BindingId) -> Option<FunctionId> {
        match (&self[self.only_value(binding)?], self[binding].writes.len()) {
            (Node::Function(function), 1) => Some(*function),
            _ => None,
        }
    }

    pub fn function_at(&self, node: NodeId) -> Option<FunctionId> {
        if let Node::Function(function) = self[self.origin(node)] { Some(function) } else { None }
    }
}
