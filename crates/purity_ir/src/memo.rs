//! A table of answers that threads share.

use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

/// Remembers a pure computation. No lock is held while computing, so the computation may use the
/// table or rayon itself; two threads may then both compute, and the first answer is kept.
pub struct Memo<K, V>(DashMap<K, V, FxBuildHasher>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.get(&key) {
            return known.clone();
        }
        let computed = compute();
        self.0.entry(key).or_insert(computed).clone()
    }

    pub fn find(&self, key: &K) -> Option<V> {
        self.0.get(key).map(|known| known.clone())
    }
}

impl<K: Hash + Eq, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(DashMap::default())
    }
}
