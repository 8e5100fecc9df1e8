//! Which classes extend or mention each other.
//!
//! Knowing that means inflating every class of every dependency, so it is put off until something asks.

use std::sync::OnceLock;

use noak::AccessFlags;
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::Classes;
use crate::classfile::{Header, member_hash};
use crate::names::OBJECT;

#[derive(Default)]
pub(crate) struct Hierarchy {
    /// Direct subtypes. It reaches from the JDK's types down to every class outside the JDK.
    children: FxHashMap<Name, Vec<Name>>,
    lambdas: FxHashMap<Name, Vec<(Name, u16)>>,
    /// Each class outside the JDK, with the hashes of the members that it names.
    mentions: Vec<(Name, Vec<u32>)>,
    /// The same as sorted pairs of a hash and a place in `mentions`.
    users: OnceLock<Vec<(u32, u32)>>,
}

impl Hierarchy {
    fn new(classes: &Classes) -> Self {
        let own = classes.project.par_iter().map(|it| it.1).chain(classes.siblings.par_iter().copied());
        let headers: Vec<_> = own.map(crate::classfile::Class::header).chain(classes.dependency_headers()).collect();
        let mut seen: FxHashSet<_> = headers.iter().map(|header| header.name).collect();
        let mut hierarchy = Self::default();
        for header in headers {
            hierarchy.add(header);
        }

        let mut pending: Vec<Name> = hierarchy.children.keys().chain(hierarchy.lambdas.keys()).copied().collect();
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                for supertype in classes.get(name).map_or(vec![*OBJECT], |class| class.supertypes().collect()) {
                    hierarchy.children.entry(supertype).or_default().push(name);
                    pending.push(supertype);
                }
            }
        }
        hierarchy
    }

    fn add(&mut self, header: Header) {
        for &supertype in &header.supertypes {
            self.children.entry(supertype).or_default().push(header.name);
        }
        for &(site, interface) in &header.lambdas {
            self.lambdas.entry(interface).or_default().push((header.name, site));
        }
        self.mentions.push((header.name, header.members));
    }
}

impl Classes {
    fn hierarchy(&self) -> &Hierarchy {
        self.hierarchy.get_or_init(|| {
            // The usual threads may all be waiting here, and one that took up other work meanwhile would wait for itself.
            let pool = rayon::ThreadPoolBuilder::new().build().expect("threads can be started");
            std::thread::scope(|scope| scope.spawn(|| pool.install(|| Hierarchy::new(self))).join())
                .expect("reading headers does not panic")
        })
    }

    fn is_final(&self, name: Name) -> bool {
        self.get(name).is_some_and(|class| class.flags.contains(AccessFlags::FINAL))
    }

    /// Whether a class or a lambda outside the JDK is of this type.
    pub fn has_heirs(&self, name: Name) -> bool {
        !self.is_final(name)
            && (self.hierarchy().children.contains_key(&name) || self.hierarchy().lambdas.contains_key(&name))
    }

    /// The type and its subtypes, sorted. Of the JDK's, only those with a subtype outside it.
    pub fn descendants(&self, name: Name) -> impl Iterator<Item = Name> + use<> {
        let all = self.descendants.get(name, || {
            if self.is_final(name) {
                return vec![name].leak();
            }
            let (mut found, mut seen) = (vec![name], FxHashSet::from_iter([name]));
            let mut next = 0;
            while let Some(current) = found.get(next) {
                found.extend(
                    self.hierarchy().children.get(current).into_iter().flatten().filter(|&&child| seen.insert(child)),
                );
                next += 1;
            }
            found.sort();
            found.leak()
        });
        all.iter().copied()
    }

    /// The `invokedynamic` sites that make exactly this type, each as a class and an index of its pool.
    pub fn call_sites_of(&self, interface: Name) -> &[(Name, u16)] {
        self.hierarchy().lambdas.get(&interface).map_or(&[], Vec::as_slice)
    }

    /// The classes outside the JDK that may name a member as one of these classes'.
    pub fn users(&self, owners: impl Iterator<Item = Name>, member: &str) -> Vec<Name> {
        let users = self.hierarchy().users.get_or_init(|| {
            let pairs = (0..)
                .zip(&self.hierarchy().mentions)
                .flat_map(|(at, (_, hashes))| hashes.iter().map(move |&hash| (hash, at)));
            let mut pairs: Vec<_> = pairs.collect();
            pairs.sort_unstable();
            pairs
        });
        let with =
            |hash| users[users.partition_point(|pair| pair.0 < hash)..].iter().take_while(move |pair| pair.0 == hash);
        let mut found: Vec<_> = owners.flat_map(|owner| with(member_hash(&owner, member))).map(|&(_, at)| at).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|at| self.hierarchy().mentions[at as usize].0).collect()
    }
}
