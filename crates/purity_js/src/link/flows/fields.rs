//! The expressions that fill a field.

use std::collections::BTreeSet;

use super::{Flows, Subject};
use crate::link::collaborators::Step;
use crate::link::stores::Place;
use crate::link::{In, Value};
use crate::tree::{NodeId, ShapeId, ShapeKind};

/// How an expression bears on a field.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Value,
    Method,
    /// It is put in the collection that the field holds.
    Item,
    /// Its properties are copied or inherited.
    Copy,
    /// A parent class that is computed.
    Parent,
}

impl Flows<'_> {
    pub(super) fn field(&mut self, shape: In<ShapeId>, path: &[Step], has_methods: bool) {
        let (linker, rest) = (self.linker, &path[1..]);
        if path[0] == Step::Deep {
            let names: BTreeSet<_> =
                linker.lineage(shape).shapes.iter().flat_map(|it| it.get().members.keys().copied()).collect();
            let steps = names.into_iter().map(Step::Named).chain([Step::Item]);
            return steps.for_each(|step| self.field(shape, &[&[step], path].concat(), false));
        }
        match path[0] {
            // A decorator of one member can give each instance any other, through `addInitializer`.
            Step::Named(_) if linker.lineage(shape).shapes.iter().any(|&it| linker.is_altered(it)) => self.lose_track(),
            Step::Item if linker.lineage(shape).defines("@@iterator") => {
                self.field(shape, &[&[Step::Named("@@iterator".into()), Step::Result], path].concat(), true);
            }
            _ => {}
        }
        // What a package keeps in a field, or gives through a getter, is not followed.
        let is_method = |name| linker.lineage(shape).members(name).any(|(_, member)| !member.values.is_empty());
        let is_followed = || rest.is_empty() && matches!(path[0], Step::Named(name) if is_method(name));
        if has_methods && linker.is_from_package(shape.module) && !is_followed() {
            self.find_in_package(shape.module);
        }
        if !self.is_aside {
            self.unnamed_stores(path);
            match (path[0], rest) {
                (Step::Named(name), _) => {
                    self.ask(Subject::Untraced(Place::Property(name)), rest);
                    if let [Step::Item, below @ ..] | below @ [Step::Deep, ..] = rest {
                        self.ask(Subject::Untraced(Place::ItemOfProperty(name)), below);
                    }
                }
                (Step::Item, _) if shape.get().kind == ShapeKind::Literal => {
                    self.ask(Subject::Untraced(Place::EveryProperty), rest);
                }
                _ => {}
            }
        }
        let sources = linker.flows.fields.get((shape, path[0], self.is_aside), || self.sources(shape, path[0]).into());
        for &(source, In { module, id }) in sources.iter().filter(|it| has_methods || !matches!(it.0, Source::Method)) {
            match (source, rest) {
                (Source::Method, _) if !module.is_project => self.value(linker.value(module, id), rest),
                (Source::Method | Source::Value, _) | (Source::Item, [Step::Deep, ..]) => self.follow(module, id, rest),
                (Source::Item, [Step::Item, below @ ..]) => self.follow(module, id, below),
                (Source::Item, _) => {}

                (Source::Copy, _) => self.follow(module, id, path),
                (Source::Parent, _) => self.follow_part(module, id, Step::Result, path),
            }
        }
    }

    /// The expressions that fill one field of a shape, or of its family.
    fn sources(&self, shape: In<ShapeId>, step: Step) -> Vec<(Source, In<NodeId>)> {
        let (family, mut found) = (self.linker.family(shape), Vec::new());
        let name = if let Step::Named(name) = step { Some(name) } else { None };
        for &owner in family.iter() {
            let (module, kind) = (owner.module, owner.get().kind);
            let members = match name {
                Some(name) => owner.get().members.get(&name).into_iter().collect(),
                None if kind == ShapeKind::Literal && step == Step::Item => {
                    owner.get().sorted_members().into_iter().map(|it| it.1).collect()
                }
                None => Vec::new(),
            };
            let defined = if module.is_project && !matches!(kind, ShapeKind::Instance(_)) {
                Source::Value
            } else {
                Source::Method
            };
            for member in members {
                found.extend(member.values.iter().map(|&value| (defined, module.at(value))));
                let got = member.getter.iter().flat_map(|&getter| &module.tree()[getter].returns);
                found.extend(
                    member
                        .own_values
                        .iter()
                        .chain(got)
                        .filter(|_| module.is_project)
                        .map(|&it| (Source::Value, module.at(it))),
                );
            }
            if module.is_project && step != Step::Result {
                found.extend(owner.get().computed.iter().map(|&value| (Source::Value, module.at(value))));
            }
            if module.is_project && kind != ShapeKind::Literal && self.linker.lineage(owner).shapes.len() == 1 {
                found.extend(
                    owner
                        .get()
                        .parent
                        .filter(|&it| self.linker.value(module, it) == Value::Unknown)
                        .map(|it| (Source::Parent, module.at(it))),
                );
            }
            if module.is_project && kind == ShapeKind::Literal {
                found.extend(
                    owner.get().spreads.iter().chain(&owner.get().parent).map(|&base| (Source::Copy, module.at(base))),
                );
            }
        }
        for (place, source) in places(shape, step) {
            let stores = self.by_owner(place).of_family(&family);
            found.extend(stores.into_iter().map(|store| (source, store.module.at(store.value))));
        }
        found
    }
}

/// The stores that bear on a field. A computed key may pick any property of a plain object.
fn places(shape: In<ShapeId>, step: Step) -> Vec<(Place, Source)> {
    let mut places = match step {
        Step::Named(name) => vec![
            (Place::Property(name), Source::Value),
            (Place::ItemOfProperty(name), Source::Item),
            (Place::AnyProperty, Source::Value),
        ],
        Step::Item if shape.get().kind == ShapeKind::Literal => vec![(Place::EveryProperty, Source::Value)],
        _ => Vec::new(),
    };
    places.push((Place::Overlay, Source::Copy));
    places
}
