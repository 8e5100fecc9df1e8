//! What is kept of abandoned code.
//!
//! Its callers have lost the trail, so their own verdicts need nothing from it. But a global that
//! they hand it may be written, and whoever reads that global must not stay pure.

use purity_ir::Field;
use rustc_hash::FxHashSet;

use crate::budget::{self, Widening};
use crate::node::{Node, NodeId, Nodes};
use crate::queries::Queries;
use crate::summary::{Deferred, Summary, Values, Write};
use crate::widen::{Part, widen};

/// Which parameters and globals the parts write, what they send to parameters, and which globals they return.
/// It holds all that the outline of the first part does, so with its last self as that part, it settles.
pub fn outline<'a>(parts: impl IntoIterator<Item = Part<'a>>, queries: &Queries<'_>) -> Summary {
    let mut nodes = Nodes::default();
    let untracked = Values::from_slice(&[nodes.intern(Node::Untracked)]);
    let mut whole =
        Summary { returns: untracked.clone(), throws: untracked.clone(), is_lost: true, ..Summary::default() };

    let (mut returned, mut sent) = (FxHashSet::default(), FxHashSet::default());
    for part in parts {
        let summary = part.summary;
        for &value in &summary.returns {
            if let node @ Node::Shared { .. } = summary.node(value)
                && returned.len() < budget::FLAT_FIELDS
                && returned.insert(node)
            {
                whole.returns.push(nodes.intern(node));
            }
        }
        whole.writes.extend(summary.writes.iter().filter_map(|write| {
            let object = flatten(part, write.object, &mut nodes)?;
            Some(Write {
                object,
                field: write.field,
                values: Values::new(),
                id: 0,
                provenance: write.provenance_via(part.job),
            })
        }));
        for send in &summary.deferred {
            if sent.len() < budget::OUTLINE_SENDS
                && summary.ancestry(send.receiver).all(|node| {
                    matches!(node, Node::Param(_) | Node::Rest(_) | Node::Cast(..) | Node::Load(_, Field::Capture(_)))
                })
                && let Some(receiver) = flatten(part, send.receiver, &mut nodes)
                && sent.insert((send.selector, receiver, send.arguments.len(), send.spread.is_some()))
            {
                let (arguments, spread) =
                    (vec![untracked.clone(); send.arguments.len()], send.spread.as_ref().map(|_| untracked.clone()));
                whole.deferred.push(Deferred { receiver, arguments, spread, ..*send });
            }
        }
    }
    widen([Part::of(&whole.seal(nodes))], Widening::Flat, queries)
}

/// The same value with no fields in its path, if it comes from a parameter or a global.
fn flatten(part: Part<'_>, value: NodeId, nodes: &mut Nodes) -> Option<NodeId> {
    let flat = match part.summary.node(value) {
        Node::Param(index) => Node::Param(index + part.first_parameter),
        Node::Rest(index) => Node::Rest(index + part.first_parameter),
        shared @ Node::Shared { .. } => shared,
        Node::Cast(inner, ty) => Node::Cast(flatten(part, inner, nodes)?, ty),
        Node::Load(parent, field) => {
            let parent = flatten(part, parent, nodes)?;
            match nodes[parent].node {
                below @ Node::Load(_, Field::Deep) => below,
                node => Node::Load(parent, if node.captures(field) { field } else { Field::Deep }),
            }
        }
        _ => return None,
    };
    Some(nodes.intern(flat))
}
