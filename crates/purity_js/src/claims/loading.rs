//! What a file does while it loads, as far as its syntax shows: which functions run, and what its objects are given.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{BindingId, FunctionId, Node, NodeId, Tree};

/// Methods that call the function that they are given, and do not keep it.
pub(super) const ITERATING: [&str; 17] = [
    "every",
    "filter",
    "find",
    "findIndex",
    "findLast",
    "flatMap",
    "forEach",
    "from",
    "map",
    "reduce",
    "reduceRight",
    "replace",
    "replaceAll",
    "some",
    "sort",
    "then",
    "toSorted",
];
const STORING: [&str; 4] = ["add", "push", "set", "unshift"];

/// What a file puts into each of its objects after making it. One that cannot be told goes by its variable.
pub(super) type Stores = FxHashMap<Result<NodeId, BindingId>, Vec<NodeId>>;

pub(super) fn is_one_of(tree: &Tree, callee: NodeId, methods: &[&str]) -> bool {
    tree.named_member(callee).is_some_and(|(_, name)| methods.contains(&&*name))
}

pub(super) fn stores_in_own_object(tree: &Tree, callee: NodeId) -> bool {
    let is_own = |(object, _)| match tree[tree.origin(object)] {
        Node::New { callee, .. } => matches!(tree[callee], Node::Global(_)),
        ref other => matches!(other, Node::Array(_)),
    };
    is_one_of(tree, callee, &STORING) && tree.named_member(callee).is_some_and(is_own)
}

/// The top level, the file's functions that it calls, and those that it has a list call.
pub(super) fn run_while_loading(tree: &Tree) -> FxHashSet<FunctionId> {
    let mut calls = FxHashMap::<_, Vec<_>>::default();
    for node in tree.node_ids() {
        let Node::Call { callee, ref arguments, .. } = tree[node] else { continue };
        let steps = arguments.iter().copied().filter(|_| is_one_of(tree, callee, &ITERATING));
        calls.entry(tree.owner(node)).or_default().extend(steps.chain([callee]).filter_map(|it| tree.function_at(it)));
    }
    let (mut found, mut pending) = (FxHashSet::default(), vec![FunctionId::TOP]);
    while let Some(function) = pending.pop() {
        found.insert(function);
        pending.extend(calls.remove(&function).unwrap_or_default());
    }
    found
}

pub(super) fn stores(tree: &Tree) -> Stores {
    let mut stores = Stores::default();
    for node in tree.node_ids() {
        let object = match tree[node] {
            Node::Assign { target, .. } if let Node::Member(object, _) = tree[target] => Some(object),
            Node::Call { callee, ref arguments, .. } if tree.is_builtin(callee, "Object", "assign") => {
                arguments.first().copied()
            }
            Node::Call { callee, .. } if is_one_of(tree, callee, &STORING) => tree.named_member(callee).map(|it| it.0),
            _ => None,
        };
        let Some(object) = object.map(|object| tree.origin(object)) else { continue };
        stores
            .entry(if let Node::Var(binding) = tree[object] { Err(binding) } else { Ok(object) })
            .or_default()
            .push(node);
    }
    stores
}
