//! The order among summaries. One lies below another if that says all that it does, and the top says "anything".

use purity_ir::{Field, Name};
use rustc_hash::FxHashMap;

use crate::domain::budget::{self, Level};
use crate::domain::node::{Node, NodeId, Nodes, Object};
use crate::domain::summary::{Content, Deferred, Read, Summary, Values, Write};
use crate::queries::Queries;
use crate::schedule::JobId;

/// A summary to take into a wider one.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub summary: &'a Summary,
    /// Its parameter 0 is this parameter of the whole.
    pub first_parameter: u16,
    /// Its job, if that is not the whole's.
    pub job: Option<JobId>,
}

/// The least summary of this level that lies above all the parts. At [`Level::Exact`] it is their join.
pub fn widen<'a>(parts: impl IntoIterator<Item = Part<'a>>, level: Level, queries: &Queries<'_>) -> Summary {
    let mut widener = Widener {
        queries,
        level,
        nodes: Nodes::with_capacity(28),
        whole: Summary::default(),
        mapped: Vec::new(),
        indexes: FxHashMap::default(),
    };
    for part in parts {
        if level == Level::Top { widener.add_evidence(part) } else { widener.add(part) }
    }
    let Widener { mut whole, nodes, .. } = widener;
    whole.is_top |= level == Level::Top;
    if level == Level::Flat {
        forget_fields(&mut whole, &nodes);
    }
    whole.seal(nodes)
}

impl Summary {
    /// Whether `other`, a summary of this level, says all that this one does.
    pub fn is_below(&self, other: &Self, level: Level, queries: &Queries<'_>) -> bool {
        other.is_top
            || self.digest == other.digest
            || widen([Part::of(other), Part::of(self)], level, queries).digest == other.digest
    }
}

impl<'a> Part<'a> {
    pub fn of(summary: &'a Summary) -> Self {
        Self { summary, first_parameter: 0, job: None }
    }
}

struct Widener<'q> {
    queries: &'q Queries<'q>,
    level: Level,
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
        self.whole.is_top |= summary.is_top;
        for (all, more) in self.whole.given.iter_mut().zip(&summary.given) {
            all.extend(mapped(&self.mapped, more));
        }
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

    /// Keeps only the nearest writes to parameters, and whether the call reads them too.
    fn add_evidence(&mut self, Part { summary, first_parameter, job }: Part<'_>) {
        let is_mutation = |write: &&Write| matches!(summary.root(write.object), Node::Param(_) | Node::Rest(_));
        let mut writes: Vec<_> = summary.writes.iter().filter(is_mutation).collect();
        writes.sort_by_key(|write| write.provenance.distance);
        for write in writes.into_iter().take(budget::TOP_WRITES - self.whole.writes.len()) {
            let path: Vec<_> = summary.ancestry(write.object).collect();
            let object = path
                .into_iter()
                .rev()
                .fold(0, |parent, node| self.nodes.intern(shifted(node, first_parameter).with_parent(parent)));
            self.whole.writes.push(Write {
                object,
                values: Values::new(),
                provenance: write.provenance_via(job),
                ..*write
            });
            self.whole.reads.extend(summary.reads_back(write).then_some(Read {
                object,
                field: write.field,
                into: None,
            }));
        }
    }

    fn add_deferred(&mut self, send: &Deferred, part: &Summary) {
        let mut receiver = self.mapped[send.receiver as usize];
        // Dispatch needs a receiver's declared type, even where values lose theirs.
        if let (Node::Cast(_, ty), Level::Flat) = (part.node(send.receiver), self.level) {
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
            Node::Param(_) | Node::Rest(_) | Node::Result { .. } => shifted(node, first_parameter),
            Node::Fresh { .. } if self.level == Level::Exact => node,
            Node::Fresh { object, .. } => Node::Fresh { context: 0, object: self.object(object) },
            Node::Cast(parent, _) if self.level == Level::Flat => return self.mapped[parent as usize],
            Node::Cast(parent, ty) => Node::Cast(self.mapped[parent as usize], ty),
            Node::Load(parent, field) => {
                let object = self.mapped[parent as usize];
                let is_deep = matches!(self.nodes[object].node, Node::Load(_, Field::Deep));
                if !is_deep && self.nodes[object].depth < self.level.depth() || self.nodes[object].node.captures(field)
                {
                    Node::Load(object, field)
                } else {
                    // Reading immutable data can meet neither a getter nor state.
                    let is_read = field != Field::Deep && !self.queries.is_immutable;
                    self.whole.reads.extend(is_read.then_some(Read { object, field, into: None }));
                    if is_deep {
                        return object;
                    }
                    Node::Load(object, Field::Deep)
                }
            }
            Node::Const(_) | Node::Opaque { .. } | Node::Shared { .. } => node,
        };
        self.nodes.intern(widened)
    }

    fn object(&self, object: Object) -> Object {
        let supertype =
            (self.level == Level::Flat && object.is_exact).then(|| self.queries.supertype(object.ty)).flatten();
        supertype.map_or(object, |ty| Object { ty, is_exact: false, own_fields: &[], ..object }).merged()
    }
}

fn shifted(node: Node, first_parameter: u16) -> Node {
    match node {
        Node::Param(index) => Node::Param(index + first_parameter),
        Node::Rest(index) => Node::Rest(index + first_parameter),
        Node::Result { selector, parameter } => {
            Node::Result { selector, parameter: parameter.map(|index| index + first_parameter) }
        }
        other => other,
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
