//! Loads: the read that each makes, the accessor that may replace it, and the values that it gives.

use purity_ir::{Access, Field, Receiver, Var};

use super::Solver;
use super::calls::Site;
use super::graph::Edge;
use crate::domain::node::{Node, NodeId};
use crate::schedule::{Aspect, Task};

impl Solver<'_> {
    /// A `Deep` load gives values and reads nothing: [`Self::read`] says which fields were read.
    pub(super) fn load(&mut self, object: Var, field: Field, to: Var, line: u32) {
        if field == Field::Deep {
            let seen = self.deep_entrance(to, line);
            self.graph.copy(seen, object);
        } else {
            self.graph.connect(object, Edge::Load { to, field, line });
        }
    }

    /// Like a `Deep` load, but without the objects themselves.
    pub(super) fn load_below(&mut self, object: Var, to: Var, line: u32) {
        let seen = self.deep_entrance(to, line);
        self.graph.connect(object, Edge::Below { seen, line });
    }

    /// A variable whose values, and all that they reach, flow to `to`.
    fn deep_entrance(&mut self, to: Var, line: u32) -> Var {
        *self.heap.deep_entrances.entry(to).or_insert_with(|| {
            let seen = self.graph.variable();
            self.graph.connect(seen, Edge::Reach { seen, to, line });
            seen
        })
    }

    /// Getters and prototypes may give what a `Deep` load does not reach, so that goes `into` it.
    pub(super) fn read(&mut self, object: Var, field: Field, into: Option<Var>, line: u32) {
        let edge = into.map_or(Edge::Read { field, line }, |into| Edge::Look {
            seen: self.deep_entrance(into, line),
            field,
            line,
        });
        self.graph.connect(object, edge);
    }

    pub(super) fn look(&mut self, value: NodeId, field: Field, seen: Var, line: u32) {
        let is_symbolic = self.nodes[value].node.is_symbolic();
        self.load_from(value, field, (!is_symbolic).then_some(seen), line);
    }

    pub(super) fn reach(&mut self, value: NodeId, seen: Var, to: Var, line: u32) {
        self.graph.add(to, value);
        self.fetch(value, Field::Deep, seen, line);
    }

    pub(super) fn load_from(&mut self, value: NodeId, field: Field, to: Option<Var>, line: u32) {
        if self.call_accessor(value, field, None, to.unwrap_or(self.ignored), line) {
            return;
        }
        let object = self.without_cast(value);
        match self.nodes[value].node {
            Node::Fresh { .. } if to.is_none() => drop(self.view(object, field, line)),
            Node::Const(_) | Node::Fresh { .. } => {}
            Node::Opaque { .. } | Node::Shared { .. } => self.read_shared(value, field, to.is_some(), line),
            _ => self.note_read(object, field),
        }
        if let Some(to) = to {
            self.fetch(value, field, to, line);
        }
    }

    pub(super) fn note_read(&mut self, object: NodeId, field: Field) {
        if self.job.aspect == Aspect::Whole && self.heap.noted.insert((object, field, 0)) {
            self.heap.reads.push((object, field));
        }
    }

    /// Gives `to` what a field holds. For an object that is not symbolic, `Deep` is all its own fields.
    pub(super) fn fetch(&mut self, value: NodeId, field: Field, to: Var, line: u32) {
        let object = self.without_cast(value);
        let to = self.typed_entrance(value, field, to);
        match self.nodes[value].node {
            Node::Const(ty) if !self.world.queries.program.has_parts(ty) => {}
            Node::Const(_) => self.graph.add(to, value),
            Node::Opaque { holder, is_lost, .. } => self.give(to, Node::Opaque { ty: None, holder, is_lost }),
            node if node.is_symbolic() && self.world.queries.is_immutable => {
                let path = self.path(object, field);
                self.graph.add(to, path);
            }
            _ => {
                let view = self.view(object, field, line);
                self.graph.copy(to, view);
            }
        }
    }

    /// The way into `to` for a field's values: through a cast, if the owner's declared type gives one.
    fn typed_entrance(&mut self, owner: NodeId, field: Field, to: Var) -> Var {
        let Receiver::Declared(Some(declared)) = self.nodes[owner].node.receiver() else { return to };
        let Some(ty) = self.answers.field_type(self.world.queries, declared, field) else { return to };
        let entrance = self.graph.variable();
        self.graph.connect(entrance, Edge::Cast(to, ty));
        entrance
    }

    /// Whether an accessor takes the place of the access.
    pub(super) fn call_accessor(
        &mut self,
        object: NodeId,
        field: Field,
        stored: Option<Var>,
        to: Var,
        line: u32,
    ) -> bool {
        if self.world.queries.is_immutable {
            return false;
        }
        let access = if stored.is_some() { Access::Set } else { Access::Get };
        let asked = if (field, access) == (Field::Deep, Access::Set) { Field::Any } else { field };
        let Some(function) =
            self.answers.accessor(self.world.queries, self.nodes[object].node.receiver(), asked, access)
        else {
            return false;
        };
        let this = self.graph.variable();
        self.graph.add(this, object);
        self.call(Task::Summarise(function), std::iter::once(this).chain(stored).into(), to, Site::accessor(line));
        self.world.queries.replaces(function, field)
    }
}
