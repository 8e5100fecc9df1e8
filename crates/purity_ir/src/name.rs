//! Interned strings.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::LazyLock;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

/// The name of a function, type, selector, field, global or file.
///
/// It hashes and sorts by its text, never by the order of interning, which depends on threads.
#[derive(Clone, Copy)]
pub struct Name(&'static Interned);

struct Interned {
    hash: u64,
    text: Box<str>,
    /// An earlier name with the same hash.
    twin: Option<Name>,
}

/// By hash, so that growing the table reads no text.
static NAMES: LazyLock<DashMap<u64, Name, FxBuildHasher>> = LazyLock::new(DashMap::default);

impl Name {
    pub fn new(text: &str) -> Self {
        let hash = FxBuildHasher.hash_one(text);
        let add = |twin| Self(Box::leak(Box::new(Interned { hash, text: text.into(), twin })));
        let mut latest = NAMES.entry(hash).or_insert_with(|| add(None));
        let known = std::iter::successors(Some(*latest), |name| name.0.twin).find(|name| name.as_str() == text);
        known.unwrap_or_else(|| {
            *latest = add(Some(*latest));
            *latest
        })
    }

    pub fn as_str(self) -> &'static str {
        &self.0.text
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.0.text.cmp(&other.0.text) }
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text.fmt(f)
    }
}
