//! Many short lists in one allocation.

use std::num::NonZeroU32;

use crate::domain::node::next_id;

/// The newest item of a list, from which the older ones are reached. A copy keeps seeing just those.
#[derive(Clone, Copy, Default)]
pub struct List(Option<NonZeroU32>);

impl List {
    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }
}

pub struct Lists<T>(Vec<(T, List)>);

impl<T: Copy> Lists<T> {
    /// Gives the item's place.
    pub fn push(&mut self, list: &mut List, item: T) -> u32 {
        let place = next_id(&self.0);
        self.0.push((item, *list));
        *list = List(NonZeroU32::new(place + 1));
        place
    }

    /// Steps past the newest item and gives its place. Unlike an iterator, this holds no borrow.
    pub fn advance(&self, list: &mut List) -> Option<u32> {
        let place = list.0?.get() - 1;
        *list = self.0[place as usize].1;
        Some(place)
    }

    pub fn pop(&self, list: &mut List) -> Option<T> {
        self.advance(list).map(|place| self[place])
    }

    pub fn iter(&self, mut list: List) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || self.pop(&mut list))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Index<u32> for Lists<T> {
    type Output = T;

    fn index(&self, place: u32) -> &T {
        &self.0[place as usize].0
    }
}

impl<T> std::ops::IndexMut<u32> for Lists<T> {
    fn index_mut(&mut self, place: u32) -> &mut T {
        &mut self.0[place as usize].0
    }
}
