//! Abstract values.

use std::hash::{Hash, Hasher};

use purity_ir::{Field, Name, Receiver};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

/// An index into a [`Nodes`] table or a summary's nodes. A parent comes before its children.
pub type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(Name),
    /// An object that was not seen being made.
    Opaque {
        ty: Option<Name>,
        /// The global that it was reached from, whose initialiser stored it. See `Cell::of`.
        holder: Option<Name>,
        /// It comes from code that was not followed, which may also have kept it.
        is_lost: bool,
    },
    /// Made during the call. `context` tells apart the calls that made it, and is 0 in summaries.
    Fresh {
        context: u64,
        object: Object,
    },
    /// Made by the initialiser of `owner`.
    Shared {
        owner: Name,
        object: Object,
    },

    // The rest are symbolic: only a caller can say what they are.
    Param(u16),
    Rest(u16),
    /// What deferred sends to a parameter, or to part of it, return. With no selector, what they throw.
    Result {
        selector: Option<Name>,
        parameter: Option<u16>,
    },
    /// The parent is symbolic, or a fresh object that a caller may have changed. With `Deep`, this is
    /// anything one or more fields below it.
    Load(NodeId, Field),
    Cast(NodeId, Name),
}

#[derive(Clone, Copy, Debug, Eq)]
pub struct Object {
    /// Stands for where it was allocated, and so for all the other fields.
    pub key: u64,
    pub ty: Name,
    /// Otherwise `ty` is a declared type, and this stands for objects of many classes.
    pub is_exact: bool,
    pub frozen: bool,
    /// The fields that are not inherited from its base.
    pub own_fields: &'static [Field],
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key);
    }
}

impl Object {
    pub fn global(name: Name) -> Self {
        Self { key: digest(name), ty: name, is_exact: true, frozen: false, own_fields: &[] }
    }

    /// The object that stands for all of this one's kind.
    pub fn merged(self) -> Self {
        Self { key: digest((self.ty, self.is_exact, self.frozen, self.own_fields)), ..self }
    }
}

impl Node {
    pub const OPAQUE: Self = Self::Opaque { ty: None, holder: None, is_lost: false };
    pub const LOST: Self = Self::Opaque { ty: None, holder: None, is_lost: true };

    pub fn receiver(self) -> Receiver {
        match self {
            Self::Const(ty) => Receiver::Exact(ty),
            Self::Fresh { object, .. } | Self::Shared { object, .. } if object.is_exact => Receiver::Exact(object.ty),
            Self::Fresh { object, .. } | Self::Shared { object, .. } => Receiver::Declared(Some(object.ty)),
            Self::Opaque { ty, .. } => Receiver::Declared(ty),
            Self::Cast(_, ty) => Receiver::Declared(Some(ty)),
            _ => Receiver::Declared(None),
        }
    }

    pub fn is_frozen(self) -> bool {
        matches!(self, Self::Fresh { object, .. } | Self::Shared { object, .. } if object.frozen)
    }

    pub fn is_symbolic(self) -> bool {
        matches!(self, Self::Param(_) | Self::Rest(_) | Self::Result { .. } | Self::Load(..) | Self::Cast(..))
    }

    /// What a closure captures is as good as an argument of its own: such a path is never cut.
    pub fn captures(self, field: Field) -> bool {
        matches!((self, field), (Self::Param(_), Field::Capture(_)))
    }

    pub fn parent(self) -> Option<NodeId> {
        match self {
            Self::Load(parent, _) | Self::Cast(parent, _) => Some(parent),
            _ => None,
        }
    }

    pub fn with_parent(self, parent: NodeId) -> Self {
        match self {
            Self::Load(_, field) => Self::Load(parent, field),
            Self::Cast(_, ty) => Self::Cast(parent, ty),
            root => root,
        }
    }

    /// For a root, the parameter that it comes from.
    pub fn parameter(self) -> Option<u16> {
        match self {
            Self::Param(index) | Self::Rest(index) => Some(index),
            Self::Result { parameter, .. } => parameter,
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Described {
    pub node: Node,
    /// The same for the same value in every table.
    pub digest: u64,
    pub root: NodeId,
    /// Loads between the root and here, apart from that of a capture.
    pub depth: u8,
}

/// Gives each distinct node one id.
#[derive(Default)]
pub struct Nodes {
    described: Vec<Described>,
    /// By digest.
    ids: FxHashMap<u64, NodeId>,
}

impl Nodes {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { described: Vec::with_capacity(nodes), ids: FxHashMap::with_capacity_and_hasher(nodes, FxBuildHasher) }
    }

    pub fn clear(&mut self) {
        self.described.clear();
        self.ids.clear();
    }

    pub fn intern(&mut self, node: Node) -> NodeId {
        let digest = self.digest(node);
        *self.ids.entry(digest).or_insert_with(|| {
            let id = next_id(&self.described);
            let (root, depth) = node.parent().map_or((id, 0), |parent| {
                let parent = &self.described[parent as usize];
                (
                    parent.root,
                    parent.depth + u8::from(matches!(node, Node::Load(_, field) if !parent.node.captures(field))),
                )
            });
            self.described.push(Described { node, digest, root, depth });
            id
        })
    }

    pub fn find(&self, node: Node) -> Option<NodeId> {
        self.ids.get(&self.digest(node)).copied()
    }

    fn digest(&self, node: Node) -> u64 {
        match node {
            Node::Load(parent, field) => digest((self[parent].digest, field)),
            Node::Cast(parent, ty) => digest((self[parent].digest, ty)),
            Node::Shared { object, .. } => object.key,
            root => digest(root),
        }
    }

    pub fn len(&self) -> NodeId {
        next_id(&self.described)
    }

    pub fn root(&self, id: NodeId) -> Node {
        self[self[id].root].node
    }

    /// The fields that lead from a node's root to it.
    pub fn path(&self, id: NodeId) -> Vec<Field> {
        let ancestry = std::iter::successors(Some(self[id].node), |node| Some(self[node.parent()?].node));
        let mut path: Vec<_> =
            ancestry.filter_map(|node| if let Node::Load(_, field) = node { Some(field) } else { None }).collect();
        path.reverse();
        path
    }

    /// What deferred sends to `receiver` return.
    pub fn result_of(&self, receiver: NodeId, selector: Name) -> Node {
        Node::Result { selector: Some(selector), parameter: self.root(receiver).parameter() }
    }

    pub fn into_vec(self) -> Vec<Node> {
        self.described.iter().map(|described| described.node).collect()
    }
}

impl std::ops::Index<NodeId> for Nodes {
    type Output = Described;

    fn index(&self, id: NodeId) -> &Described {
        &self.described[id as usize]
    }
}

/// The index that the next item will get.
pub fn next_id<T>(items: &[T]) -> u32 {
    u32::try_from(items.len()).expect("budgets keep tables far smaller")
}

/// A hash that is mixed well enough to stand for its value, even in sums.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::with_seed(0x5bd1_e995);
    value.hash(&mut hasher);
    let hash = hasher.finish();
    let hash = (hash ^ (hash >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 29)
}
