//! What is kept of abandoned code.
//!
//! Its callers have lost the trail, so their own verdicts need nothing from it. But a global that
//! they hand it may be written, and whoever reads that global must not stay pure.

use purity_ir::Field;

use crate::budget::{self, Widening};
use crate::node::{Node, NodeId, Nodes};
use crate::queries::Queries;
use crate::summary::{Deferred, Summary, Values, Write};
use crate::widen::{Part, widen};

/// Which parameters and globals the parts write, what they send to parameters, and which globals they return.
pub fn outline<'a>(parts: impl IntoIterator<Item = Part<'a>>, queries: &Queries<'_>) -> Summary {
    let mut nodes = Nodes::default();
    let untracked = Values::from_slice(&[nodes.intern(Node::Untracked)]);
    let mut whole =
        Summary { returns: untracked.clone(), throws: untracked.clone(), is_lost: true, ..Summary::default() };
    let blur = |values: &Values| if values.is_empty() { Values::new() } else { untracked.clone() };
    for part in parts {
        let summary = part.summary;
        let shared =
            summary.returns.iter().map(|&value| summary.node(value)).filter(|node| matches!(node, Node::Shared { .. }));
        whole.returns.extend(shared.take(budget::FLAT_FIELDS).map(|node| nodes.intern(node)));
        whole.writes.extend(summary.writes.iter().filter_map(|write| {
            let object = flatten(part, write.object, &mut nodes)?;
            Some(Write {
                object,
                field: write.field,
                values: blur(&write.values),
                id: 0,
                provenance: write.provenance_via(part.job),
            })
        }));
        let on_parameters = summary
            .deferred
            .iter()
            .filter(|send| !summary.ancestry(send.receiver).any(|node| matches!(node, Node::Load(..))));
        whole.deferred.extend(on_parameters.take(budget::OUTLINE_SENDS).filter_map(|send| {
            let (arguments, spread) = (send.arguments.iter().map(blur).collect(), send.spread.as_ref().map(blur));
            Some(Deferred { receiver: flatten(part, send.receiver, &mut nodes)?, arguments, spread, ..*send })
        }));
    }
    widen([Part::of(&whole.seal(nodes))], Widening::Flat, queries)
}

/// The same value with no fields in its path, if it comes from a parameter or a global.
fn flatten(part: Part<'_>, value: NodeId, nodes: &mut Nodes) -> Option<NodeId> {
    let mut flat = nodes.intern(match part.summary.root(value) {
        Node::Param(index) => Node::Param(index + part.first_parameter),
        Node::Rest(index) => Node::Rest(index + part.first_parameter),
        shared @ Node::Shared { .. } => shared,
        _ => return None,
    });
    if part.summary.ancestry(value).any(|node| matches!(node, Node::Load(..))) {
        flat = nodes.intern(Node::Load(flat, Field::Deep));
    }
    Some(if let Node::Cast(_, ty) = part.summary.node(value) { nodes.intern(Node::Cast(flat, ty)) } else { flat })
}
