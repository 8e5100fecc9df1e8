//! Stores that spell no name, in objects that could not be traced: `o[key] = value`, and `Object.assign(o, more)`.
//!
//! Each may bear on any field of any object. Following them all would leave no method of a large project with a verdict,
//! so they count for the names that the project can give them: those that it writes as texts or as keys.

use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::Flows;
use crate::link::collaborators::Step;
use crate::link::stores::Place;
use crate::link::{Held, In, Module};
use crate::tree::{Key, Node, NodeId, Property};

#[derive(Default)]
pub(super) struct Untraced {
    /// What makes the objects that are copied.
    copied: IndexSet<In<NodeId>>,
    /// The names under which anything may be stored.
    names: FxHashSet<Name>,
    /// A name that the project does not write may be stored under too.
    has_any_name: bool,
}

impl Flows<'_> {
    pub(super) fn untraced(&mut self, path: &[Step]) {
        if self.is_aside {
            return;
        }
        let untraced = self.linker.flows.untraced.get((), || Arc::new(self.survey()));
        untraced.copied.iter().for_each(|maker| self.follow(maker.module, maker.id, path));
        match path {
            [Step::Named(name), ..] if untraced.names.contains(name) => self.lose_track(),
            [Step::Named(_), ..] if untraced.has_any_name => self.find(Held::Untraced),
            _ => {}
        }
    }

    fn survey(&self) -> Untraced {
        let mut found = Untraced::default();
        for place in [Place::Overlay, Place::AnyProperty] {
            for (store, _) in self.typed_stores(place).iter().filter(|(_, shapes)| shapes.is_none()) {
                let value = self.aside(store.module, store.value);
                let is_followed = place == Place::Overlay && !value.is_cut_short;
                found.has_any_name |= !is_followed;
                found.copied.extend(value.origins.into_iter().filter(|_| is_followed));
            }
        }
        found.names = self
            .linker
            .project
            .iter()
            .filter(|_| found.has_any_name)
            .flat_map(|&module| written_names(module))
            .collect();
        found
    }
}

fn written_names(module: Module) -> impl Iterator<Item = Name> {
    module.tree().nodes.iter().flat_map(|node| {
        let (text, properties) = match node {
            Node::Text(text) => (*text, &[][..]),
            Node::Object(_, properties) => (None, &properties[..]),
            _ => (None, &[][..]),
        };
        let key =
            |property: &Property| if let Property::Keyed(Key::Named(name), _) = *property { Some(name) } else { None };
        properties.iter().filter_map(key).chain(text)
    })
}
