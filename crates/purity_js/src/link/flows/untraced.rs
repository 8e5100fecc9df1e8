//! Stores that spell no name, in objects that could not be traced: `o[key] = value`, and `Object.assign(o, more)`.
//!
//! Each may bear on any field of any object. A key that is partly written out counts for every name that it can spell.
//! Following the other stores would leave no method of a large project with a verdict, so they count for the names
//! that the project can give them: those that it writes as texts or as keys.

use std::sync::Arc;

use indexmap::IndexSet;
use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::{Answer, Flows, MOST_QUESTIONS_ASIDE};
use crate::link::collaborators::Step;
use crate::link::stores::{Place, Store};
use crate::link::{Held, In, Module};
use crate::tree::{Key, Node, NodeId, Operator, Property, ShapeKind};

#[derive(Default)]
pub(super) struct Untraced {
    /// What makes the objects that are copied.
    copied: IndexSet<In<NodeId>>,
    /// The values that are followed, each with the texts that its key is joined from.
    values: Vec<(In<NodeId>, Vec<Name>)>,
    /// The names under which anything may be stored.
    names: FxHashSet<Name>,
    /// A name that the project does not write may be stored under too.
    has_any_name: bool,
}

impl Flows<'_> {
    pub(super) fn unnamed_stores(&mut self, path: &[Step]) {
        let untraced = self.linker.flows.untraced.get((), || Arc::new(self.survey()));
        self.untraced_copies(&untraced, path);
        let [Step::Named(name), rest @ ..] = path else { return };
        for (value, _) in untraced.values.iter().filter(|(_, parts)| parts.iter().all(|it| name.contains(&**it))) {
            self.follow(value.module, value.id, rest);
        }
        if untraced.names.contains(name) {
            self.lose_track();
        } else if untraced.has_any_name {
            self.find(Held::Untraced);
        }
    }

    /// The copied objects are the same for every field, so they get one walk of their own.
    fn untraced_copies(&mut self, untraced: &Untraced, path: &[Step]) {
        let follow =
            |flows: &mut Self| untraced.copied.iter().for_each(|maker| flows.follow(maker.module, maker.id, path));
        if self.is_in_copies || untraced.copied.is_empty() {
            return follow(self);
        }
        let answer = self.linker.flows.copies.get(path.to_vec(), || {
            let mut flows = Self { is_in_copies: true, ..Self::new(self.linker) };
            follow(&mut flows);
            flows.walk();
            Arc::new(Answer { held: flows.found, is_cut_short: flows.is_cut_short })
        });

        let is_never_given =
            |name| !untraced.names.contains(&name) && self.stores.at(Place::Property(name)).iter().all(defines_method);
        if answer.is_cut_short && untraced.has_any_name && matches!(path[0], Step::Named(name) if is_never_given(name))
        {
            return self.find(Held::Untraced);
        }
        self.found.extend(&answer.held);
        if answer.is_cut_short {
            self.lose_track();
        }
    }

    fn survey(&self) -> Untraced {
        let mut found = Untraced::default();
        for store in &self.by_owner(Place::Overlay).untraced {
            let value = self.aside(store.module, store.value, MOST_QUESTIONS_ASIDE);
            found.has_any_name |= value.is_cut_short;
            found.copied.extend(value.origins.into_iter().filter(|_| !value.is_cut_short));
        }
        for store in &self.by_owner(Place::AnyProperty).untraced {
            let parts = key_parts(store.module, store.object);
            if parts.is_empty() {
                found.has_any_name = true;
            } else {
                found.values.push((store.module.at(store.value), parts));
            }
        }
        let project = self.linker.project.iter().filter(|_| found.has_any_name);
        found.names = project.flat_map(|&module| written_names(module)).collect();
        found
    }
}

/// A method in the body of a `class` is not enumerable, so nothing copies it.
fn defines_method(&Store { module, object, value }: &Store) -> bool {
    let tree = module.tree();
    let Node::Function(method) = tree[value] else { return false };
    let Some(ShapeKind::Instance(class)) = tree[method].home.map(|shape| tree[shape].kind) else { return false };
    tree[class].is_class && tree.owner(object) != class
}

/// The `on` of `object['on' + event]`.
fn key_parts(module: Module, object: NodeId) -> Vec<Name> {
    let tree = module.tree();
    let key = tree.nodes[object.index()..].iter().find_map(|node| match *node {
        Node::Member(it, Key::Computed(key)) if it == object => Some(key),
        _ => None,
    });
    let Some(Node::Operation(Operator::Add | Operator::Template, terms)) = key.map(|it| &tree[tree.origin(it)]) else {
        return Vec::new();
    };
    terms.iter().filter_map(|&it| if let Node::Text(text) = tree[it] { text } else { None }).collect()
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
