//! Smaller summaries that still say all that the originals do.

use purity_ir::{Field, Name};
use rustc_hash::FxHashMap;

use crate::budget::{self, Widening};
use crate::job::JobId;
use crate::node::{Node, NodeId, Nodes, Object};
use crate::queries::Queries;
use crate::summary::{Content, Deferred, Read, Summary, Values, Write};

/// A summary to take into a wider one.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub summary: &'a Summary,
    /// Its parameter 0 is this parameter of the whole.
    pub first_parameter: u16,
    /// Its job, if that is not the whole's.
    pub job: Option<JobId>,
}

pub fn widen<'a>(parts: impl IntoIterator<Item = Part<'a>>, widening: Widening, queries: &Queries<'_>) -> Summary {
    let mut widener = Widener {
        queries,
        widening,
        nodes: Nodes::with_capacity(28),
        whole: Summary::default(),
        mapped: Vec::new(),
        indexes: FxHashMap::default(),
    };
    for part in parts {
        widener.add(part);
    }
    let Widener { mut whole, nodes, .. } = widener;
    if widening == Widening::Flat {
        forget_fields(&mut whole, &nodes);
    }
    whole.seal(nodes)
}

impl<'a> Part<'a> {
    pub fn of(summary: &'a Summary) -> Self {
        Self { summary, first_parameter: 0, job: None }
    }
}

struct Widener<'q> {
    queries: &'q Queries<'q>,
    widening: Widening,
    nodes: Nodes,
    whole: Summary,
    /// The whole's node for each node of the present part.
    mapped: Vec<NodeId>,
    /// Where the whole keeps each deferred send.
    indexes: FxHashMap<(Name, NodeId, usize, bool), usize>,
}

impl Widener<'_> {
    fn add(&mut self, Part { summary, first_parameter, job }: Part<'_>) {
        self.mapped.clear();
        for &node in &summary.nodes {
            let id = self.node(node, first_parameter);
            self.mapped.push(id);
        }
        self.whole.is_lost |= summary.is_lost;
        self.whole.returns.extend(mapped(&self.mapped, &summary.returns));
        self.whole.throws.extend(mapped(&self.mapped, &summary.throws));
        self.whole
            .reads
            .extend(summary.reads.iter().map(|read| Read { object: self.mapped[read.object as usize], ..*read }));
        self.whole.contents.extend(summary.contents.iter().map(|content| Content {
            object: self.mapped[content.object as usize],
            field: content.field,
            values: mapped(&self.mapped, &content.values).collect(),
        }));
        self.whole.writes.extend(summary.writes.iter().map(|write| Write {
            object: self.mapped[write.object as usize],
            values: mapped(&self.mapped, &write.values).collect(),
            provenance: write.provenance_via(job),
            ..*write
        }));
        summary.deferred.iter().for_each(|send| self.add_deferred(send, summary));
    }

    fn add_deferred(&mut self, send: &Deferred, part: &Summary) {
        let mut receiver = self.mapped[send.receiver as usize];
        // Dispatch needs a receiver's declared type, even where values lose theirs.
        if let (Node::Cast(_, ty), Widening::Flat) = (part.node(send.receiver), self.widening) {
            receiver = self.nodes.intern(Node::Cast(receiver, ty));
        }
        let key = (send.selector, receiver, send.arguments.len(), send.spread.is_some());
        let deferred = &mut self.whole.deferred;
        let index = *self.indexes.entry(key).or_insert(deferred.len());
        if index == deferred.len() {
            let (arguments, spread) =
                (vec![Values::new(); send.arguments.len()], send.spread.as_ref().map(|_| Values::new()));
            deferred.push(Deferred { receiver, arguments, spread, ..*send });
        }
        let Deferred { arguments, spread, .. } = &mut deferred[index];
        for (all, more) in arguments.iter_mut().chain(spread).zip(send.arguments.iter().chain(&send.spread)) {
            all.extend(mapped(&self.mapped, more));
        }
    }

    fn node(&mut self, node: Node, first_parameter: u16) -> NodeId {
        let widened = match node {
            Node::Param(index) => Node::Param(index + first_parameter),
            Node::Rest(index) => Node::Rest(index + first_parameter),
            Node::Result { selector, parameter } => {
                Node::Result { selector, parameter: parameter.map(|index| index + first_parameter) }
            }
            Node::Fresh { object, .. } => Node::Fresh { context: 0, object: self.object(object) },
            Node::Cast(parent, _) if self.widening == Widening::Flat => return self.mapped[parent as usize],
            Node::Cast(parent, ty) => Node::Cast(self.mapped[parent as usize], ty),
            Node::Load(parent, field) => {
                let object = self.mapped[parent as usize];
                let is_deep = matches!(self.nodes[object].node, Node::Load(_, Field::Deep));
                if !is_deep && self.nodes[object].depth < self.widening.depth()
                    || self.nodes[object].node.captures(field)
                {
                    Node::Load(object, field)
                } else {
                    self.whole.reads.extend((field != Field::Deep).then_some(Read { object, field, into: None }));
                    if is_deep {
                        return object;
                    }
                    Node::Load(object, Field::Deep)
                }
            }
            Node::Const(_) | Node::Opaque { .. } | Node::Untracked | Node::Shared { .. } => node,
        };
        self.nodes.intern(widened)
    }

    fn object(&self, object: Object) -> Object {
        let supertype =
            (self.widening == Widening::Flat && object.is_exact).then(|| self.queries.supertype(object.ty)).flatten();
        supertype.map_or(object, |ty| Object { ty, is_exact: false, own_fields: &[], ..object }).merged()
    }
}

fn mapped<'a>(table: &'a [NodeId], values: &'a [NodeId]) -> impl Iterator<Item = NodeId> + 'a {
    values.iter().map(|&value| table[value as usize])
}

/// Where an object has too many fields to list, one fact about `Deep` stands for them all.
fn forget_fields(summary: &mut Summary, nodes: &Nodes) {
    summary.merge_repeats();
    // A link to a base or prototype means more than a field does.
    let is_plain = |field| !matches!(field, Field::Base | Field::Prototype);
    let crowded = |facts: &mut dyn Iterator<Item = (NodeId, Field)>| {
        let mut counts = vec![0; nodes.len() as usize];
        // An object stays crowded, or its summary could go back and forth for ever.
        let weight = |field| if field == Field::Deep { budget::FLAT_FIELDS } else { 1 };
        facts.for_each(|(object, field)| counts[object as usize] += weight(field));
        // Writing all of a global would make state of its constants.
        let is_shared = |object| matches!(nodes[object].node, Node::Shared { .. });
        move |object: NodeId, field| {
            counts[object as usize] > budget::FLAT_FIELDS && is_plain(field) && !is_shared(object)
        }
    };

    let is_crowded = crowded(&mut summary.contents.iter().map(|content| (content.object, content.field)));
    for content in summary.contents.iter_mut().filter(|content| is_crowded(content.object, content.field)) {
        content.field = Field::Deep;
    }
    let is_crowded = crowded(&mut summary.writes.iter().map(|write| (write.object, write.field)));
    for write in summary.writes.iter_mut().filter(|write| is_crowded(write.object, write.field)) {
        write.field = Field::Deep;
    }
}
