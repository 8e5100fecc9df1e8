//! Harmless caches: private fields that one method fills once, with a primitive made from what never changes.

use purity_ir::Name;

use super::{In, Linker, Type};
use crate::tree::{Assignment, FunctionId, Node, NodeId, Operator, ShapeId, ShapeKind, Tree};

impl Linker {
    /// Whether `this.name`, at this node, is such a field.
    pub fn is_cache(&self, In { module, id: access }: In<NodeId>) -> bool {
        let tree = module.tree();
        let (Some(shape), Some(name)) = (tree[tree.owner(access)].home, own_property(tree, access)) else {
            return false;
        };
        let is_private =
            tree[shape].members.get(&name).is_some_and(|member| member.is_private && !member.own_values.is_empty());
        let is_in_method = !tree[tree.owner(access)].is_class;
        is_private
            && is_in_method
            && self.memos.caches.get((module.at(shape), name), || self.check(module.at(shape), name).is_some())
    }

    fn check(&self, shape: In<ShapeId>, name: Name) -> Option<()> {
        let tree = shape.module.tree();
        let ShapeKind::Instance(constructor) = shape.get().kind else { return None };
        let is_primitive =
            |node| self.type_of(shape.module, node).options().iter().all(|ty| matches!(ty, Type::Number | Type::Text));

        let mut later = shape.get().members[&name].own_values.iter().filter(|&&value| tree.owner(value) != constructor);
        let (&value, None) = (later.next()?, later.next()) else { return None };
        let method = tree.owner(value);
        let uses = uses(tree, name, constructor);
        let is_declared_primitive = uses.iter().any(|&access| is_primitive(access));
        let is_alone = uses.iter().all(|&access| tree.owner(access) == method) && tree[method].captures.is_empty();
        if !is_alone || !(is_primitive(value) || is_declared_primitive) || !is_guarded(tree, value, &uses) {
            return None;
        }

        let is_unchanging = |access: NodeId| {
            let Some((name, member)) =
                own_property(tree, access).and_then(|name| Some((name, shape.get().members.get(&name)?)))
            else {
                return false;
            };
            let is_set_once = member.own_values.iter().all(|&value| tree.owner(value) == constructor);
            let is_shallow = is_primitive(access) || is_operand(tree, access);
            let is_unshared = || self::uses(tree, name, constructor).iter().all(|&other| tree.owner(other) == method);
            member.is_private && member.values.is_empty() && is_set_once && (is_shallow || is_unshared())
        };
        let this = tree[method].this?;
        let is_fine = |node: NodeId| match tree[node] {
            Node::Param(_) | Node::Rest(_) => tree.owner(node) != method,
            // The node after `this` is the access that it is part of, if it is part of one.
            Node::Var(binding) if binding == this && !tree[this].writes.iter().any(|write| write.0 == node.0 + 1) => {
                let access = NodeId(node.0 + 1);
                uses.contains(&access) || is_unchanging(access)
            }
            _ => true,
        };
        tree.node_ids().all(is_fine).then_some(())
    }
}

/// The `name` of `this.name`.
fn own_property(tree: &Tree, node: NodeId) -> Option<Name> {
    tree.named_member(node).filter(|(object, _)| matches!(tree[tree.origin(*object)], Node::This)).map(|(_, name)| name)
}

/// Every mention of a property outside the constructor, on whatever object.
fn uses(tree: &Tree, name: Name, constructor: FunctionId) -> Vec<NodeId> {
    let is_use = |node: &NodeId| tree.named_member(*node).is_some_and(|(_, found)| found == name);
    tree.node_ids().filter(|&node| tree.owner(node) != constructor).filter(is_use).collect()
}

fn is_operand(tree: &Tree, node: NodeId) -> bool {
    tree.nodes.iter().any(|parent| matches!(parent, Node::Operation(_, operands) if operands.contains(&node)))
}

/// Whether the value is assigned by `??=`, or after a look at the field, and does not depend on the field.
fn is_guarded(tree: &Tree, value: NodeId, uses: &[NodeId]) -> bool {
    tree.nodes.iter().any(|node| match *node {
        Node::Assign { target, value: assigned, how } if assigned == value => {
            let is_independent = !uses.iter().any(|access| (NodeId(target.0 + 1)..=value).contains(access));
            let is_tested = uses.iter().any(|&access| access < target && is_tested(tree, access));
            is_independent && (how == Assignment::Logical || how == Assignment::Plain && is_tested)
        }
        _ => false,
    })
}

/// Whether the field is asked if it is still empty.
fn is_tested(tree: &Tree, access: NodeId) -> bool {
    tree.nodes.iter().any(|parent| match parent {
        Node::Operation(Operator::Not, operands) => operands[0] == access,
        Node::Operation(Operator::Equal | Operator::NotEqual, operands) => {
            operands[0] == access && matches!(tree[operands[1]], Node::Nullish)
        }
        Node::If { test, .. } | Node::Or(test, _) => *test == access,
        _ => false,
    })
}
