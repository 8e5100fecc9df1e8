//! What callers need to know about a function, apart from its effects.

use std::fmt;

use purity_ir::{Field, Name};
use smallvec::SmallVec;

use crate::job::JobId;
use crate::node::{Node, NodeId};

pub type Values = SmallVec<[NodeId; 4]>;

#[derive(Default)]
pub struct Summary {
    /// Each `Load` here is also a read, which matters when a caller passes a global.
    pub nodes: Vec<Node>,
    /// The fields of fresh objects, sorted by object.
    pub contents: Vec<Content>,
    pub writes: Vec<Write>,
    pub deferred: Vec<Deferred>,
    pub returns: Values,
    pub throws: Values,
    /// The body itself loses the trail, so anything may have happened to its arguments.
    pub is_lost: bool,
    /// Equal for summaries that hold the same facts, in whatever order.
    pub digest: u64,
}

pub struct Content {
    pub object: NodeId,
    pub field: Field,
    pub values: Values,
}

/// A store to an object that is older than the call.
pub struct Write {
    pub object: NodeId,
    pub field: Field,
    pub values: Values,
    /// Names this write across re-solves.
    pub id: u64,
    pub provenance: Provenance,
}

/// One hop on the way to a store.
#[derive(Clone, Copy)]
pub struct Provenance {
    pub line: u32,
    /// The callee that makes the store, and its [`Write::id`] there.
    pub via: Option<(JobId, u64)>,
    pub distance: u32,
}

/// A send whose receiver only a caller can know.
pub struct Deferred {
    pub selector: Name,
    pub receiver: NodeId,
    pub arguments: Vec<Values>,
    pub spread: Option<Values>,
    /// The node for what it returns, where something uses that.
    pub result: Option<NodeId>,
    /// Names this send across re-solves.
    pub id: u64,
    pub line: u32,
}

impl Summary {
    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    /// A node and its parents, ending with its root.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = Node> + '_ {
        std::iter::successors(Some(self.node(id)), |node| node.parent().map(|parent| self.node(parent)))
    }

    pub fn root(&self, id: NodeId) -> Node {
        self.ancestry(id).last().expect("a node is in its own ancestry")
    }

    pub fn contents_of(&self, object: NodeId) -> impl Iterator<Item = &Content> {
        let start = self.contents.partition_point(|content| content.object < object);
        self.contents[start..].iter().take_while(move |content| content.object == object)
    }

    pub fn size(&self) -> usize {
        self.nodes.len() + self.contents.len() + self.writes.len() + self.deferred.len()
    }

    fn spell(&self, id: NodeId) -> String {
        match self.node(id) {
            Node::Const(ty) => format!("const {ty}"),
            Node::Opaque(ty) => format!("opaque {}", ty.map_or("", Name::as_str)),
            Node::Fresh { object, .. } => format!("fresh{id}<{}>", object.ty),
            Node::Shared { object, .. } => format!("shared{id}<{}>", object.ty),
            Node::Param(index) => format!("${index}"),
            Node::Rest(index) => format!("${index}+"),
            Node::Result { selector, parameter } => {
                format!("result({}, {parameter:?})", selector.map_or("thrown", Name::as_str))
            }
            Node::Load(parent, field) => format!("{}.{field}", self.spell(parent)),
            Node::Cast(parent, ty) => format!("({} as {ty})", self.spell(parent)),
        }
    }

    fn spell_all(&self, values: &[NodeId]) -> String {
        values.iter().map(|&id| self.spell(id)).collect::<Vec<_>>().join(" | ")
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reads: Values =
            (0..).zip(&self.nodes).filter(|(_, node)| matches!(node, Node::Load(..))).map(|(id, _)| id).collect();
        for (title, values) in [("reads", &reads), ("returns", &self.returns), ("throws", &self.throws)] {
            if !values.is_empty() {
                writeln!(f, "  {title} {}", self.spell_all(values))?;
            }
        }
        for Content { object, field, values } in &self.contents {
            writeln!(f, "  holds {}.{field}: {}", self.spell(*object), self.spell_all(values))?;
        }
        for Write { object, field, values, .. } in &self.writes {
            writeln!(f, "  writes {}.{field}: {}", self.spell(*object), self.spell_all(values))?;
        }
        for send in &self.deferred {
            let arguments: Vec<_> =
                send.arguments.iter().chain(&send.spread).map(|values| self.spell_all(values)).collect();
            writeln!(f, "  defers {} to {} with ({})", send.selector, self.spell(send.receiver), arguments.join(", "))?;
        }
        Ok(())
    }
}
