//! What is kept of abandoned code.
//!
//! Its callers have lost the trail, so their own verdicts need nothing from it. But a global that
//! they hand it may be written, and whoever reads that global must not stay pure.

use purity_ir::Field;
use rustc_hash::FxHashMap;

use crate::budget::{self, Widening};
use crate::node::{Node, NodeId, Nodes};
use crate::queries::Queries;
use crate::summary::{Deferred, Summary, Values, Write};
use crate::widen::{Part, widen};

/// Which parameters and globals the parts write, return, and pass to their parameters' methods.
/// It holds all that the outline of the first part does, so with its last self as that part, it settles.
pub fn outline<'a>(parts: impl IntoIterator<Item = Part<'a>>, queries: &Queries<'_>) -> Summary {
    let mut nodes = Nodes::default();
    let untracked = Values::from_slice(&[nodes.intern(Node::Untracked)]);
    let mut whole =
        Summary { returns: untracked.clone(), throws: untracked.clone(), is_lost: true, ..Summary::default() };
    let mut indexes = FxHashMap::default();
    for part in parts {
        let summary = part.summary;
        add_flat(&mut whole.returns, part, &summary.returns, &mut nodes);
        whole.writes.extend(summary.writes.iter().filter_map(|write| {
            let (object, provenance) = (flatten(part, write.object, &mut nodes)?, write.provenance_via(part.job));
            Some(Write { object, values: Values::new(), provenance, ..*write })
        }));
        for send in summary.deferred.iter().filter(|send| summary.ancestry(send.receiver).all(is_like_parameter)) {
            let Some(receiver) = flatten(part, send.receiver, &mut nodes) else { continue };
            let key = (send.selector, receiver, send.arguments.len(), send.spread.is_some());
            if indexes.len() < budget::OUTLINE_SENDS && !indexes.contains_key(&key) {
                indexes.insert(key, whole.deferred.len());
                let arguments = vec![untracked.clone(); send.arguments.len()];
                let spread = send.spread.as_ref().map(|_| untracked.clone());
                whole.deferred.push(Deferred { receiver, arguments, spread, ..*send });
            }
            if let Some(&index) = indexes.get(&key) {
                for (all, more) in whole.deferred[index].arguments.iter_mut().zip(&send.arguments) {
                    add_flat(all, part, more, &mut nodes);
                }
            }
        }
    }
    widen([Part::of(&whole.seal(nodes))], Widening::Flat, queries)
}

fn is_like_parameter(node: Node) -> bool {
    matches!(node, Node::Param(_) | Node::Rest(_) | Node::Cast(..) | Node::Load(_, Field::Capture(_)))
}

fn add_flat(all: &mut Values, part: Part<'_>, more: &[NodeId], nodes: &mut Nodes) {
    for &value in more {
        let uncast = if let Node::Cast(inner, _) = part.summary.node(value) { inner } else { value };
        if all.len() <= budget::OUTLINE_VALUES
            && let Some(flat) = flatten(part, uncast, nodes)
            && !all.contains(&flat)
        {
            all.push(flat);
        }
    }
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
