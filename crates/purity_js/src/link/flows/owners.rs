//! Which objects a store is to: those that its type names, and those that a walk aside finds.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Flows, MOST_QUESTIONS, MOST_QUESTIONS_ASIDE, Subject, is_plain_data};
use crate::link::collaborators::Step;
use crate::link::stores::{Place, Store};
use crate::link::{Held, In, Linker, Type, Value};
use crate::tree::{Node, NodeId, ShapeId, ShapeKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Shape(In<ShapeId>),
    /// What one expression makes, which for an array or a built-in's object is all there is to go by.
    Made(In<NodeId>),
}

/// The stores at one place.
#[derive(Default)]
pub(super) struct ByOwner {
    traced: FxHashMap<Owner, Vec<Store>>,
    /// These may be to any object.
    pub untraced: Vec<Store>,
}

impl ByOwner {
    pub fn of(&self, owners: impl IntoIterator<Item = Owner>) -> IndexSet<Store, FxBuildHasher> {
        owners.into_iter().filter_map(|owner| self.traced.get(&owner)).flatten().copied().collect()
    }

    pub fn of_family(&self, family: &IndexSet<In<ShapeId>>) -> IndexSet<Store, FxBuildHasher> {
        self.of(family.iter().copied().map(Owner::Shape))
    }
}

impl Flows<'_> {
    pub(super) fn by_owner(&self, place: Place) -> Arc<ByOwner> {
        self.linker.flows.places.get((place, self.is_aside), || {
            let mut found = ByOwner::default();
            for &store in self.stores.at(place).iter().filter(|store| self.may_store_object(place, store)) {
                let (owners, is_complete) = self.owners(place, store.module.at(store.object));
                // A store with no name does not count everywhere, so it must count where it is seen to go.
                if is_complete || matches!(place, Place::AnyProperty | Place::Overlay) {
                    for owner in owners {
                        found.traced.entry(owner).or_default().push(store);
                    }
                }
                found.untraced.extend((!is_complete).then_some(store));
            }
            Arc::new(found)
        })
    }

    fn may_store_object(&self, place: Place, &Store { module, value, .. }: &Store) -> bool {
        matches!(place, Place::CallOfMethod(_))
            || !is_plain_data(&module.tree()[value])
                && !matches!(self.type_of(module, value), Type::Number | Type::Text)
    }

    /// With whether those are all.
    fn owners(&self, place: Place, In { module, id }: In<NodeId>) -> (Vec<Owner>, bool) {
        let ty = self.linker.type_of(module, id);
        let mut owners: Vec<_> =
            ty.options().iter().flat_map(|ty| shapes_of(self.linker, ty)).map(Owner::Shape).collect();
        let says_nothing =
            place == Place::Item || ty.options().iter().any(|ty| *ty == Type::Unknown || ty.is("Record"));
        // A literal may be passed for an interface without saying so.
        let is_interface = |ty: &Type| matches!(ty, Type::Shape(it) if it.get().kind == ShapeKind::Interface);
        let is_store = !matches!(place, Place::CallOfMethod(_));
        if self.is_aside || !(says_nothing || is_store && ty.options().iter().any(is_interface)) {
            return (owners, true);
        }
        let most = if place == Place::AnyProperty { MOST_QUESTIONS } else { MOST_QUESTIONS_ASIDE };
        let aside = self.aside(module, id, most);
        let shape = |held| if let Held::Object(it) = held { Some(Owner::Shape(it)) } else { None };
        owners.extend(aside.found.into_iter().filter_map(shape).chain(aside.origins.into_iter().map(Owner::Made)));
        (owners, !(aside.is_cut_short && says_nothing))
    }

    /// The walk has come to an expression that makes an object.
    pub(super) fn origin(&mut self, origin: In<NodeId>, path: &[Step]) {
        let Some((&step, rest)) = path.split_first() else { return self.origins.push(origin) };
        if self.is_aside {
            return;
        }
        let below = if step == Step::Deep { path } else { rest };
        if matches!(step, Step::Item | Step::Deep) {
            self.follow_stores(Place::Item, Owner::Made(origin), below);
            self.ask(Subject::Untraced(Place::Item), below);
        }
        if self.is_made_by_builtin(origin) {
            match step {
                Step::Named(name) => self.follow_stores(Place::Property(name), Owner::Made(origin), below),
                Step::Item | Step::Deep => self.follow_stores(Place::EveryProperty, Owner::Made(origin), below),
                Step::Result | Step::Capture(_) => return,
            }
            if step != Step::Item {
                self.follow_stores(Place::AnyProperty, Owner::Made(origin), below);
            }
            self.follow_stores(Place::Overlay, Owner::Made(origin), path);
        }
    }

    /// As `Object.create(null)` is. Such an object has no shape to list its properties.
    fn is_made_by_builtin(&self, In { module, id }: In<NodeId>) -> bool {
        matches!(module.tree()[id], Node::Call { callee, .. } | Node::New { callee, .. }
            if matches!(self.named_value(module, callee), Value::Builtin(it)
                if ["Object", "JSON", "structuredClone"].iter().any(|maker| it.starts_with(maker))))
    }

    fn follow_stores(&mut self, place: Place, owner: Owner, path: &[Step]) {
        for store in self.by_owner(place).of([owner]) {
            self.follow(store.module, store.value, path);
        }
    }

    /// Follows the stores that may be to any object. Where those alone are too much for a walk, none sets out.
    pub(super) fn untraced_stores(&mut self, place: Place, path: &[Step]) {
        let stores = self.by_owner(place);
        let follow =
            |flows: &mut Self, path| stores.untraced.iter().for_each(|it| flows.follow(it.module, it.value, path));
        let is_too_wide = self.linker.flows.too_wide.get(place, || {
            let mut trial = Self { is_aside: true, most_questions: MOST_QUESTIONS / 2, ..Self::new(self.linker) };
            follow(&mut trial, &[]);
            trial.walk();
            trial.is_cut_short
        });
        if is_too_wide { self.lose_track() } else { follow(self, path) }
    }
}

fn shapes_of(linker: &Linker, ty: &Type) -> Vec<In<ShapeId>> {
    match *ty {
        Type::Shape(shape) if shape.get().kind == ShapeKind::Interface => {
            [vec![shape], linker.index.descendants(shape)].concat()
        }
        Type::Shape(shape) => vec![shape],
        Type::Code(class) => Vec::from_iter(class.get().statics.map(|it| class.module.at(it))),
        _ => Vec::new(),
    }
}
