//! What is put in a collection after it is made, by whatever route the code reaches it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Flows, Subject, is_plain_data};
use crate::link::collaborators::Step;
use crate::link::stores::Place;
use crate::link::{In, Type};
use crate::tree::NodeId;

/// The values that are added, by the expression that makes the collection. Under `None`, it may be any collection.
pub(super) type Added = FxHashMap<Option<In<NodeId>>, Vec<In<NodeId>>>;

impl Flows<'_> {
    /// The walk has come to an expression that makes an object.
    pub(super) fn origin(&mut self, origin: In<NodeId>, path: &[Step]) {
        let below = match path {
            [] => return self.origins.push(origin),
            _ if self.is_aside => return,
            [Step::Item, below @ ..] => below,
            [Step::Deep, ..] => path,
            _ => return,
        };
        self.added_to(Some(origin), below);
        self.ask(Subject::AddedAnywhere, below);
    }

    pub(super) fn added_to(&mut self, origin: Option<In<NodeId>>, path: &[Step]) {
        let added = self.linker.flows.items.get((), || Arc::new(self.added()));
        added.get(&origin).into_iter().flatten().for_each(|value| self.follow(value.module, value.id, path));
    }

    fn added(&self) -> Added {
        let mut added = Added::default();
        for store in self.stores.at(Place::Item) {
            let value = store.module.at(store.value);
            if is_plain_data(&store.module.tree()[store.value])
                || matches!(self.type_of(store.module, store.value), Type::Number | Type::Text)
            {
                continue;
            }
            let aside = self.aside(store.module, store.object);
            let anywhere = aside.is_cut_short.then_some(None);
            for origin in aside.origins.into_iter().map(Some).chain(anywhere) {
                added.entry(origin).or_default().push(value);
            }
        }
        added
    }
}
