//! What one thread keeps from each solve for the next: most are so small that allocating tables,
//! or taking a lock to ask a question, would cost more than the solving.

use purity_ir::{Access, Field, Name, Receiver};
use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::graph::Graph;
use super::heap::Heap;
use super::sends::Sends;
use crate::domain::node::{Nodes, digest};
use crate::queries::{Queries, Route};

/// Steps after which tables are dropped. Clearing a large one would slow down every later solve.
const KEPT_STEPS: usize = 10_000;

#[derive(Default)]
pub struct Workspace {
    pub(super) tables: Tables,
    pub(super) answers: Answers,
}

#[derive(Default)]
pub struct Tables {
    pub nodes: Nodes,
    pub graph: Graph,
    pub heap: Heap,
    pub calls: Calls,
    pub sends: Sends,
}

impl Tables {
    pub fn clear(&mut self) {
        if self.graph.steps() > KEPT_STEPS {
            *self = Self::default();
        }
        self.nodes.clear();
        self.graph.clear();
        self.heap.clear();
        self.calls.clear();
        self.sends.clear();
    }
}

/// By the digest of the question, which keeps the tables small enough for a processor's cache.
#[derive(Default)]
pub struct Answers {
    routes: FxHashMap<u64, &'static Route>,
    narrowings: FxHashMap<u64, Option<Name>>,
    accessors: FxHashMap<u64, Option<Name>>,
    field_types: FxHashMap<u64, Option<Name>>,
    finals: FxHashMap<u64, bool>,
    breakers: FxHashMap<Name, bool>,
}

impl Answers {
    pub fn route(&mut self, queries: &Queries<'_>, receiver: Receiver, selector: Name) -> &'static Route {
        self.routes.entry(digest((receiver, selector))).or_insert_with(|| queries.route(receiver, selector))
    }

    pub fn narrow(&mut self, queries: &Queries<'_>, value: Receiver, to: Name) -> Option<Name> {
        *self.narrowings.entry(digest((value, to))).or_insert_with(|| queries.program.narrow(value, to))
    }

    pub fn accessor(&mut self, queries: &Queries<'_>, owner: Receiver, field: Field, access: Access) -> Option<Name> {
        let ask = || queries.program.accessor(owner, field, access);
        *self.accessors.entry(digest((owner, field, access))).or_insert_with(ask)
    }

    pub fn is_final(&mut self, queries: &Queries<'_>, owner: Name, field: Field) -> bool {
        *self.finals.entry(digest((owner, field))).or_insert_with(|| queries.program.is_final(owner, field))
    }

    pub fn breaks_contract(&mut self, queries: &Queries<'_>, ty: Name) -> bool {
        *self.breakers.entry(ty).or_insert_with(|| queries.program.breaks_contract(ty))
    }

    pub fn field_type(&mut self, queries: &Queries<'_>, owner: Name, field: Field) -> Option<Name> {
        *self.field_types.entry(digest((owner, field))).or_insert_with(|| queries.program.field_type(owner, field))
    }
}
