//! The objects that an initialiser leaves behind, field by field.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use purity_ir::{Field, Name, Party};
use rustc_hash::FxHashMap;

use crate::domain::fields::ByField;
use crate::domain::node::{Node, Object, digest};

/// One field of an object that an initialiser made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub owner: Name,
    pub object: u64,
    pub field: Field,
}

impl Cell {
    /// The opaque values that a global reaches may all be one object, and count as one.
    pub fn of(object: Node, field: Field) -> Option<Self> {
        match object {
            Node::Shared { owner, object } => Some(Self { owner, object: object.key, field }),
            Node::Opaque { holder: Some(owner), .. } => Some(Self { owner, object: digest((owner, "opaque")), field }),
            _ => None,
        }
    }

    /// Whether it is a field of the global itself.
    pub fn is_variable(self) -> bool {
        self.object == Object::global(self.owner).key
    }
}

pub struct Made {
    pub node: Node,
    fields: ByField<Vec<Node>>,
    /// The objects that hold it, and where. The first is the nearest to the global. Some may belong to other globals.
    pub holders: Vec<(Node, Field)>,
    /// Who else the initialiser has given it to.
    pub given_to: Vec<Party>,
}

pub struct InitialHeap {
    global: Name,
    /// By key. Those that nothing holds any more are left out.
    objects: FxHashMap<u64, Made>,
    /// For each type, where its objects are kept: in a variable of the global, or with `None`, anywhere else.
    places: FxHashMap<Name, Vec<Option<Field>>>,
    /// The functions whose calls were not followed.
    pub passed_over: Vec<Name>,
    pub digest: u64,
}

impl InitialHeap {
    /// `foreign` has the stores to other globals' objects, and `fields` gives what one of its own holds.
    pub fn new(
        global: Name,
        given: Vec<(Node, Party)>,
        foreign: Vec<(Node, Field, Node)>,
        fields: impl Fn(Node) -> Vec<(Field, Node)>,
        passed_over: Vec<Name>,
    ) -> Self {
        let mut heap =
            Self { global, objects: FxHashMap::default(), places: FxHashMap::default(), passed_over, digest: 1 };
        let mut unopened = VecDeque::new();
        heap.enter(Node::Shared { owner: global, object: Object::global(global) }, &mut unopened);
        heap.open(&mut unopened, &fields);
        for (value, party) in given {
            let value = heap.adopt(value);
            heap.note_place(value, None);
            if let Some(made) = heap.enter(value, &mut unopened) {
                made.given_to.push(party);
            }
        }
        for (holder, field, value) in foreign {
            heap.hold(holder, field, heap.adopt(value), &mut unopened);
        }
        heap.open(&mut unopened, &fields);
        heap
    }

    /// An opaque value that has no holder yet is one of this global's.
    fn adopt(&self, value: Node) -> Node {
        match value {
            Node::Opaque { ty, holder: None, is_lost } => Node::Opaque { ty, holder: Some(self.global), is_lost },
            value => value,
        }
    }

    fn open(&mut self, unopened: &mut VecDeque<Node>, fields: impl Fn(Node) -> Vec<(Field, Node)>) {
        while let Some(holder @ Node::Shared { object, .. }) = unopened.pop_front() {
            for (field, value) in fields(holder) {
                let value = self.adopt(value);
                self.objects.get_mut(&object.key).expect("it has been entered").fields.entry(field).push(value);
                self.digest = self.digest.wrapping_add(digest((object.key, field, value)));
                self.hold(holder, field, value, unopened);
            }
        }
    }

    fn hold(&mut self, holder: Node, field: Field, value: Node, unopened: &mut VecDeque<Node>) {
        let is_variable = Cell::of(holder, field).is_some_and(|cell| cell.owner == self.global && cell.is_variable());
        self.note_place(value, is_variable.then_some(field));
        if let Some(made) = self.enter(value, unopened) {
            made.holders.push((holder, field));
        }
    }

    fn note_place(&mut self, value: Node, place: Option<Field>) {
        if let Node::Const(ty) | Node::Shared { object: Object { ty, .. }, .. } = value {
            let places = self.places.entry(ty).or_default();
            places.extend((places.last() != Some(&place)).then_some(place));
        }
    }

    /// Gives the record of a value, if it is one of this global's objects.
    fn enter(&mut self, value: Node, unopened: &mut VecDeque<Node>) -> Option<&mut Made> {
        let key = Cell::of(value, Field::Deep).filter(|cell| cell.owner == self.global)?.object;
        Some(match self.objects.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                unopened.extend(matches!(value, Node::Shared { .. }).then_some(value));
                vacant.insert(Made {
                    node: value,
                    fields: ByField::default(),
                    holders: Vec::new(),
                    given_to: Vec::new(),
                })
            }
        })
    }

    pub fn object(&self, key: u64) -> Option<&Made> {
        self.objects.get(&key)
    }

    /// What a load of the cell sees in the object's own fields.
    pub fn values(&self, cell: Cell) -> impl Iterator<Item = Node> {
        let fields = self.object(cell.object).into_iter().flat_map(move |made| made.fields.overlapping(cell.field));
        fields.flat_map(|(_, values)| values).copied()
    }

    /// Those of `Base` and `Prototype` through which a load of the cell goes on.
    pub fn links(&self, cell: Cell) -> impl Iterator<Item = Field> {
        let special = self.object(cell.object).into_iter().flat_map(|made| &made.fields.special);
        special.map(|&(field, _)| field).filter(move |field| field.passes_on(cell.field))
    }

    pub fn places(&self, ty: Name) -> &[Option<Field>] {
        self.places.get(&ty).map_or(&[], Vec::as_slice)
    }

    /// The fields that lead from the global to an object, as far as they are known.
    pub fn path_to(&self, object: u64) -> Vec<Field> {
        let step = |key: u64| self.object(key)?.holders.first().and_then(|&(holder, field)| Cell::of(holder, field));
        let steps = std::iter::successors(step(object), |cell| step(cell.object));
        let mut path: Vec<_> = steps.take(crate::domain::budget::CHAIN_LINKS).map(|cell| cell.field).collect();
        path.reverse();
        path
    }
}
