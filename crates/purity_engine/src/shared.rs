//! The heap that initialisers build, and which parts of it are state.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use purity_ir::{Field, Memo, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::job::JobId;
use crate::node::{Node, Object};

/// One field of an object that an initialiser made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub owner: Name,
    pub object: u64,
    pub field: Field,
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
    fields: BTreeMap<Field, Contents>,
    readers: BTreeMap<Field, Vec<JobId>>,
}

/// For each object, the object and field through which it is nearest to its global.
type Routes = FxHashMap<u64, (u64, Field)>;

#[derive(Default)]
pub struct SharedHeap {
    objects: FxHashMap<u64, SharedObject>,
    held: FxHashSet<(u64, Field, Node)>,
    watched: FxHashSet<(u64, Field, JobId)>,
    routes: Memo<Name, Arc<Routes>>,
}

impl SharedHeap {
    /// The fields that a load of `cell` can see.
    pub fn visible(&self, cell: Cell) -> impl Iterator<Item = (&Field, &Contents)> {
        self.objects.get(&cell.object).into_iter().flat_map(move |object| overlapping(&object.fields, cell.field))
    }

    pub fn watch(&mut self, cell: Cell, reader: JobId) {
        if self.watched.insert((cell.object, cell.field, reader)) {
            self.objects.entry(cell.object).or_default().readers.entry(cell.field).or_default().push(reader);
        }
    }

    /// Records a store, and adds to `stale` the jobs that read what it changed.
    pub fn store(&mut self, stored: Stored, writer: JobId, stale: &mut Vec<JobId>) {
        let Cell { object: key, field, .. } = stored.cell;
        let object = self.objects.entry(key).or_default();
        let contents = object.fields.entry(field).or_default();
        let before = (contents.values.len(), contents.writer);
        contents.values.extend(stored.values.into_iter().filter(|&value| self.held.insert((key, field, value))));
        contents.writer = contents.writer.or(stored.late.map(|line| (writer, line)));
        if before != (contents.values.len(), contents.writer) {
            // Every load looks through the base.
            let readers = overlapping(
                &object.readers,
                if matches!(field, Field::Base | Field::Prototype) { Field::Deep } else { field },
            );
            let readers =
                readers.chain(object.readers.get_key_value(&Field::Prototype).filter(|_| field == Field::Prototype));
            let sees_own_stores = |reader: &JobId| *reader == writer && stored.late.is_none();
            stale.extend(readers.flat_map(|(_, readers)| readers).copied().filter(|reader| !sees_own_stores(reader)));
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
            for (&field, contents) in self.objects.get(&parent).into_iter().flat_map(|object| &object.fields) {
                for value in &contents.values {
                    if let Node::Shared { owner, object } = *value
                        && owner == global
                        && object.key != root
                        && !routes.contains_key(&object.key)
                    {
                        routes.insert(object.key, (parent, field));
                        queue.push_back(object.key);
                    }
                }
            }
        }
        routes
    }
}

/// Looks keys up where it can, since a module's global may have tens of thousands.
fn overlapping<T>(map: &BTreeMap<Field, T>, field: Field) -> impl Iterator<Item = (&Field, &T)> {
    let is_wide = matches!(field, Field::Any | Field::Deep);
    let scanned = is_wide.then(|| map.iter()).into_iter().flatten();
    let looked_up = (!is_wide)
        .then_some([field, Field::Any, Field::Deep])
        .into_iter()
        .flatten()
        .filter_map(|key| map.get_key_value(&key));
    scanned.chain(looked_up).filter(move |(key, _)| key.overlaps(field))
}
