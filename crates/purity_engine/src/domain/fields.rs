//! Finding the fields that overlap one.

use indexmap::IndexMap;
use purity_ir::Field;
use rustc_hash::FxBuildHasher;

/// The fields that bear on others.
pub const SPECIAL: [Field; 7] = [
    Field::Any,
    Field::Deep,
    Field::Base,
    Field::Prototype,
    Field::Position(0),
    Field::Position(1),
    Field::Position(2),
];

pub fn is_special(field: Field) -> bool {
    matches!(field, Field::Any | Field::Deep | Field::Base | Field::Prototype | Field::Position(_))
}

/// Looks fields up where it can, since a module's global may have tens of thousands.
#[derive(Default)]
pub struct ByField<T> {
    plain: IndexMap<Field, T, FxBuildHasher>,
    pub special: Vec<(Field, T)>,
}

impl<T: Default> ByField<T> {
    pub fn entry(&mut self, field: Field) -> &mut T {
        if !is_special(field) {
            return self.plain.entry(field).or_default();
        }
        let index = self.special.iter().position(|(key, _)| *key == field).unwrap_or_else(|| {
            self.special.push((field, T::default()));
            self.special.len() - 1
        });
        &mut self.special[index].1
    }

    pub fn overlapping(&self, field: Field) -> impl Iterator<Item = (Field, &T)> {
        let candidates = match field {
            Field::Any | Field::Deep => 0..self.plain.len(),
            _ => self.plain.get_index_of(&field.unplaced()).map_or(0..0, |index| index..index + 1),
        };
        self.among(candidates).filter(move |(key, _)| key.overlaps(field))
    }

    fn among(&self, plain: std::ops::Range<usize>) -> impl Iterator<Item = (Field, &T)> {
        let plain = self.plain[plain].iter().map(|(&field, item)| (field, item));
        plain.chain(self.special.iter().map(|(field, item)| (*field, item)))
    }
}
