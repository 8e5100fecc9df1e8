//! The heap that initialisers build, and which parts of it are state.

use std::collections::VecDeque;
use std::sync::Arc;

use purity_ir::{Field, Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fields::ByField;
use crate::job::JobId;
use crate::node::{Node, Object, digest};

/// One field of an object that an initialiser made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub owner: Name,
    pub object: u64,
    pub field: Field,
}

impl Cell {
    /// A field of any opaque value that a global reaches. They may all be one object.
    pub fn opaque(owner: Name, field: Field) -> Self {
        Self { owner, object: digest((owner, "opaque")), field }
    }
}

pub struct Stored {
    pub cell: Cell,
    /// Constants, opaque values and shared objects.
    pub values: Vec<Node>,
    /// The line of the store, when it happens after initialisation and so makes the cell state.
    pub late: Option<u32>,
}

#[derive(Default)]
pub struct Contents {
    pub values: Vec<Node>,
    /// The first job and line that were found to write here after initialisation.
    pub writer: Option<(JobId, u32)>,
}

#[derive(Default)]
struct SharedObject {
    fields: ByField<Contents>,
    readers: ByField<Vec<JobId>>,
}

/// For each object, the object and field through which it is nearest to its global.
type Routes = FxHashMap<u64, (u64, Field)>;

#[derive(Default)]
pub struct SharedHeap {
    objects: FxHashMap<u64, SharedObject>,
    /// Digests of each cell with each of its values.
    held: FxHashSet<u64>,
    /// Likewise, with each of its readers.
    watched: FxHashSet<u64>,
    routes: Memo<Name, Arc<Routes>>,
}

impl SharedHeap {
    /// The fields that a load of `cell` can see.
    pub fn visible(&self, cell: Cell) -> impl Iterator<Item = (Field, &Contents)> {
        self.objects.get(&cell.object).into_iter().flat_map(move |object| object.fields.overlapping(cell.field))
    }

    /// Those of `Base` and `Prototype` through which a load of `cell` goes on.
    pub fn links(&self, cell: Cell) -> impl Iterator<Item = Field> {
        let special = self.objects.get(&cell.object).into_iter().flat_map(|object| &object.fields.special);
        special.map(|&(field, _)| field).filter(move |field| field.passes_on(cell.field))
    }

    pub fn is_watched(&self, cell: Cell, reader: JobId) -> bool {
        self.watched.contains(&digest((cell.object, cell.field, reader)))
    }

    pub fn watch(&mut self, cell: Cell, reader: JobId) {
        if self.watched.insert(digest((cell.object, cell.field, reader))) {
            self.objects.entry(cell.object).or_default().readers.entry(cell.field).push(reader);
        }
    }

    pub fn is_news(&self, Stored { cell, values, late }: &Stored) -> bool {
        let contents = self.objects.get(&cell.object).and_then(|object| object.fields.get(cell.field));
        contents.is_none_or(|contents| late.is_some() && contents.writer.is_none())
            || values.iter().any(|&value| !self.held.contains(&digest((cell, value))))
    }

    /// Records a store, and adds to `stale` the jobs that read what it changed.
    pub fn store(&mut self, stored: Stored, writer: JobId, stale: &mut Vec<JobId>) {
        let Stored { cell, values, late } = stored;
        let object = self.objects.entry(cell.object).or_default();
        let contents = object.fields.entry(cell.field);
        let before = (contents.values.len(), contents.writer);
        contents.values.extend(values.into_iter().filter(|&value| self.held.insert(digest((cell, value)))));
        contents.writer = contents.writer.or(late.map(|line| (writer, line)));
        if before != (contents.values.len(), contents.writer) {
            // Every load looks through the base.
            let is_link = matches!(cell.field, Field::Base | Field::Prototype);
            let all = is_link.then(|| object.readers.iter()).into_iter().flatten();
            let readers = all.chain(object.readers.overlapping(cell.field)).flat_map(|(_, readers)| readers);
            let sees_own_stores = |reader: JobId| reader == writer && late.is_none();
            stale.extend(readers.filter(|&&reader| !sees_own_stores(reader)));
        }
    }

    /// The fields that lead from the cell's global to the cell, as far as they are known.
    pub fn path(&self, cell: Cell) -> Vec<Field> {
        let routes = self.routes.get(cell.owner, || Arc::new(self.routes_from(cell.owner)));
        let steps = std::iter::successors(Some((cell.object, cell.field)), |(object, _)| routes.get(object).copied());
        let mut path: Vec<_> = steps.map(|(_, field)| field).collect();
        path.reverse();
        path
    }

    fn routes_from(&self, global: Name) -> Routes {
        let root = Object::global(global).key;
        let mut routes = Routes::default();
        let mut queue = VecDeque::from([root]);
        while let Some(parent) = queue.pop_front() {
            for (field, contents) in self.objects.get(&parent).into_iter().flat_map(|object| object.fields.iter()) {
                for value in &contents.values {
                    let child = match *value {
                        Node::Shared { owner, object } if owner == global => object.key,
                        Node::Opaque { holder: Some(owner), .. } if owner == global => {
                            Cell::opaque(owner, field).object
                        }
                        _ => continue,
                    };
                    if child != root && !routes.contains_key(&child) {
                        routes.insert(child, (parent, field));
                        queue.push_back(child);
                    }
                }
            }
        }
        routes
    }
}
