//! What callers need to know about a function, apart from its effects.

use std::fmt;

use purity_ir::{Field, Name, Party};
use smallvec::SmallVec;

use crate::domain::budget;
use crate::domain::node::{Node, NodeId, Nodes, digest};
use crate::schedule::JobId;

pub type Values = SmallVec<[NodeId; 4]>;

#[derive(Default)]
pub struct Summary {
    pub nodes: Vec<Node>,
    /// These matter when a caller passes a global or a getter. A `Load` node of one field is a read too.
    pub reads: Vec<Read>,
    /// The fields of fresh objects, sorted by object.
    pub contents: Vec<Content>,
    pub writes: Vec<Write>,
    pub deferred: Vec<Deferred>,
    pub returns: Values,
    pub throws: Values,
    /// By [`Party`]. Only initialisers need to know.
    pub given: [Values; 4],
    /// The function may do anything, so that no caller can be pure. What else the summary says is only evidence.
    pub is_top: bool,
    /// Equal for summaries that hold the same facts, in whatever order.
    pub digest: u64,
}

#[derive(Clone, Copy)]
pub struct Read {
    pub object: NodeId,
    /// `Deep` is every field of the object itself.
    pub field: Field,
    /// The `Deep` node that stands for the value, where the path to it was cut short.
    pub into: Option<NodeId>,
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

impl Write {
    /// As a job that takes this write over from `callee` sees it.
    pub fn provenance_via(&self, callee: Option<JobId>) -> Provenance {
        callee.map_or(self.provenance, |job| Provenance { line: 0, via: Some((job, self.id)), ..self.provenance })
    }
}

/// One hop on the way to a store.
#[derive(Clone, Copy)]
pub struct Provenance {
    pub line: u32,
    /// The callee that makes the store, and its [`Write::id`] there.
    pub via: Option<(JobId, u64)>,
    pub distance: u32,
}

impl Provenance {
    pub fn or_nearer(self, other: Self) -> Self {
        if (other.distance, other.line) < (self.distance, self.line) { other } else { self }
    }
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
    /// Gives a summary its nodes, and fills in all that follows from its facts.
    pub fn seal(mut self, nodes: Nodes) -> Self {
        self.merge_repeats();
        let mut sum = u64::from(self.is_top);
        let mut note = |fact: u64, values: &mut Values| {
            values.sort_unstable();
            values.dedup();
            sum = values
                .iter()
                .fold(sum.wrapping_add(fact), |sum, &value| sum.wrapping_add(digest((fact, nodes[value].digest))));
        };
        note(0, &mut self.returns);
        note(1 << 32, &mut self.throws);
        (2..).zip(&mut self.given).for_each(|(party, values)| note(party << 32, values));

        for content in &mut self.contents {
            note(digest((1, nodes[content.object].digest, content.field)), &mut content.values);
        }
        for write in &mut self.writes {
            write.id = digest((2, nodes[write.object].digest, write.field));
            note(write.id, &mut write.values);
        }
        for send in &mut self.deferred {
            send.id =
                digest((3, nodes[send.receiver].digest, send.selector, send.arguments.len(), send.spread.is_some()));
            send.result = nodes.find(nodes.result_of(send.receiver, send.selector));
            note(send.id, &mut Values::new());
            for (position, values) in send.arguments.iter_mut().chain(&mut send.spread).enumerate() {
                note(digest((send.id, position)), values);
            }
        }
        self.settle_reads(&nodes);
        let reads = self.reads.iter().map(|read| digest((4, nodes[read.object].digest, read.field)));
        let facts = reads.chain((0..nodes.len()).map(|id| nodes[id].digest));
        self.digest = facts.fold(sum.wrapping_sub(15 << 32), u64::wrapping_add);
        self.nodes = nodes.into_vec();
        self
    }

    /// Sorts contents and writes by object, and leaves one for each field.
    pub fn merge_repeats(&mut self) {
        self.contents.sort_by_key(|content| (content.object, digest(content.field)));
        self.contents.dedup_by(|later, first| {
            (later.object, later.field) == (first.object, first.field) && {
                first.values.append(&mut later.values);
                true
            }
        });
        self.writes.sort_by_key(|write| (write.object, digest(write.field)));
        self.writes.dedup_by(|later, first| {
            (later.object, later.field) == (first.object, first.field) && {
                first.values.append(&mut later.values);
                first.provenance = first.provenance.or_nearer(later.provenance);
                true
            }
        });
    }

    /// Drops reads that are said twice, and makes a great many of one object into one. Reading an element or a slot
    /// may run an accessor that reading the whole does not, so those stay.
    fn settle_reads(&mut self, nodes: &Nodes) {
        self.reads
            .retain(|read| read.field == Field::Deep || nodes.find(Node::Load(read.object, read.field)).is_none());
        self.reads.sort_unstable_by_key(|read| (read.object, digest(read.field)));
        self.reads.dedup_by_key(|read| (read.object, read.field));
        let allowed = budget::reads_per_object(self.reads.len());
        let groups = self.reads.chunk_by(|a, b| a.object == b.object);
        let kept = groups.flat_map(|group| {
            let is_whole = group.len() > allowed || group.iter().any(|read| read.field == Field::Deep);
            let object = group[0].object;
            let into = if matches!(nodes[object].node, Node::Load(_, Field::Deep)) {
                Some(object)
            } else {
                nodes.find(Node::Load(object, Field::Deep))
            };
            let fields = group.iter().map(|read| read.field);
            let apart =
                fields.filter(move |field| !is_whole || matches!(field.unplaced(), Field::Element | Field::Hidden(_)));
            let whole = is_whole.then_some(Read { object, field: Field::Deep, into });
            whole.into_iter().chain(apart.map(move |field| Read { object, field, into: into.filter(|_| !is_whole) }))
        });
        self.reads = kept.collect();
    }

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

    /// Whether the call also reads what it writes, so that the next call may differ from this one.
    pub fn reads_back(&self, write: &Write) -> bool {
        let loads = self.nodes.iter().filter_map(|node| match *node {
            Node::Load(object, field) if field != Field::Deep => Some((object, field)),
            _ => None,
        });
        let parameter = self.root(write.object).parameter();
        loads
            .chain(self.reads.iter().map(|read| (read.object, read.field)))
            .any(|(object, field)| field.overlaps(write.field) && self.root(object).parameter() == parameter)
    }

    pub fn size(&self) -> usize {
        self.nodes.len() + self.reads.len() / 2 + self.contents.len() + self.writes.len() + self.deferred.len()
    }

    fn spell(&self, id: NodeId) -> String {
        match self.node(id) {
            Node::Const(ty) => format!("const {ty}"),
            Node::Opaque { ty, .. } => format!("opaque {}", ty.map_or("", Name::as_str)),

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
        for read in &self.reads {
            writeln!(f, "  reads {}.{}", self.spell(read.object), read.field)?;
        }
        let given = Party::ALL.into_iter().map(Party::keyword).zip(&self.given);
        for (title, values) in [("returns", &self.returns), ("throws", &self.throws)].into_iter().chain(given) {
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
