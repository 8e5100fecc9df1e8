//! Every class that the analysis can see, loaded on demand, and how they are related.

use std::sync::OnceLock;

use noak::AccessFlags;
use purity_frontend::{Notes, Skipped};
use purity_ir::{Memo, Name};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classfile::{Class, Definition, Field, FieldRef, Header, Member, Origin, member_hash};
use crate::input::{ClassFiles, Platform};
use crate::names::OBJECT;

pub(crate) struct Classes {
    /// Sorted by name, each with its place in the input.
    pub project: Vec<(usize, &'static Class)>,
    pub siblings: Vec<&'static Class>,
    dependencies: Vec<Box<dyn ClassFiles>>,
    dependency_files: FxHashMap<Name, (usize, usize)>,
    platform: Box<dyn Platform>,
    loaded: Memo<Name, Option<&'static Class>>,
    ancestries: Memo<Name, &'static Ancestry>,
    descendants: Memo<Name, &'static [Name]>,
    /// Direct subtypes. It reaches from the JDK's types down to every class outside the JDK.
    children: FxHashMap<Name, Vec<Name>>,
    lambdas: FxHashMap<Name, Vec<(Name, u16)>>,
    /// Each class outside the JDK, with the hashes of the members that it names.
    mentions: Vec<(Name, Vec<u32>)>,
    /// The same as sorted pairs of a hash and a place in `mentions`.
    users: OnceLock<Vec<(u32, u32)>>,
    /// Like `mentions`, for one package of the JDK.
    packages: Memo<Name, &'static [(Name, Vec<u32>)]>,
    /// Project files that could not be read.
    pub unreadable: Vec<Skipped>,
    pub has_unread_siblings: bool,
    /// Other files that could not be read.
    damaged: Notes<Skipped>,
    /// Classes that the project holds twice with different bytes. The first is analysed.
    pub duplicates: Vec<Name>,
}

pub(crate) struct Ancestry {
    /// The type itself and then its supertypes, each before its own supertypes.
    pub types: Vec<Name>,
    /// Those that could be loaded.
    classes: Vec<&'static Class>,
    /// The first of them that could not be loaded.
    pub missing: Option<Name>,
}

type Parsed<T> = Result<(usize, usize, T), Skipped>;

fn parse_all<T: Send, E: ToString>(
    libraries: &[Box<dyn ClassFiles>],
    parse: impl Fn(Vec<u8>) -> Result<T, E> + Sync,
) -> Vec<Parsed<T>> {
    let files: Vec<_> =
        (0..libraries.len()).flat_map(|at| (0..libraries[at].count()).map(move |index| (at, index))).collect();
    let parse = |(at, index): (usize, usize)| {
        let parsed = libraries[at].read(index).and_then(|bytes| parse(bytes).map_err(|error| error.to_string()));
        parsed.map(|value| (at, index, value)).map_err(|reason| Skipped { file: libraries[at].location(index), reason })
    };
    files.into_par_iter().map(parse).collect()
}

impl Classes {
    pub fn new(
        project: &[Box<dyn ClassFiles>],
        siblings: &[Box<dyn ClassFiles>],
        dependencies: Vec<Box<dyn ClassFiles>>,
        platform: Box<dyn Platform>,
    ) -> Self {
        let parse = |bytes: Vec<u8>| {
            let bytes: &'static [u8] = bytes.leak();
            Class::parse(bytes, Origin::Project).map(|class| (bytes, class.header(), &*Box::leak(Box::new(class))))
        };
        let (own, siblings) = (parse_all(project, parse), parse_all(siblings, parse));
        let headers = parse_all(&dependencies, |bytes| Header::parse(&bytes));
        let mut classes = Self {
            project: Vec::new(),
            siblings: Vec::new(),
            dependencies,
            dependency_files: FxHashMap::default(),
            platform,
            loaded: Memo::default(),
            ancestries: Memo::default(),
            descendants: Memo::default(),
            children: FxHashMap::default(),
            lambdas: FxHashMap::default(),
            mentions: Vec::new(),
            users: OnceLock::new(),
            packages: Memo::default(),
            unreadable: Vec::new(),
            has_unread_siblings: siblings.iter().any(Result::is_err),
            damaged: Notes::default(),
            duplicates: Vec::new(),
        };
        let mut seen = FxHashMap::default();
        for parsed in own {
            match parsed {
                Ok((_, _, (_, _, class))) if class.flags.contains(AccessFlags::MODULE) => {}
                Ok((_, _, (bytes, _, class))) if let Some(&first) = seen.get(&class.name) => {
                    classes.duplicates.extend((first != bytes).then_some(class.name));
                }
                Ok((library, _, (bytes, header, class))) => {
                    seen.insert(class.name, bytes);
                    classes.loaded.get(class.name, || Some(class));
                    classes.project.push((library, class));
                    classes.index(header);
                }
                Err(skipped) => classes.unreadable.push(skipped),
            }
        }
        for parsed in siblings {
            match parsed {
                Ok((_, _, (_, _, class)))
                    if class.flags.contains(AccessFlags::MODULE) || seen.contains_key(&class.name) => {}
                Ok((_, _, (bytes, header, class))) => {
                    seen.insert(class.name, bytes);
                    classes.loaded.get(class.name, || Some(class));
                    classes.siblings.push(class);
                    classes.index(header);
                }
                Err(skipped) => classes.report(skipped),
            }
        }
        classes.project.sort_by_key(|(_, class)| class.name);
        for parsed in headers {
            match parsed {
                Ok((.., header)) if seen.contains_key(&header.name) => {}
                Ok((.., header)) if classes.dependency_files.contains_key(&header.name) => {}
                Ok((library, index, header)) => {
                    classes.dependency_files.insert(header.name, (library, index));
                    classes.index(header);
                }
                Err(skipped) => classes.report(skipped),
            }
        }
        classes.index_platform_supertypes(|name| seen.contains_key(&name));
        classes
    }

    fn index(&mut self, header: Header) {
        for &supertype in &header.supertypes {
            self.children.entry(supertype).or_default().push(header.name);
        }
        for &(site, interface) in &header.lambdas {
            self.lambdas.entry(interface).or_default().push((header.name, site));
        }
        self.mentions.push((header.name, header.members));
    }

    fn index_platform_supertypes(&mut self, in_project: impl Fn(Name) -> bool) {
        let mut pending: Vec<Name> = self.children.keys().chain(self.lambdas.keys()).copied().collect();
        let mut seen = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if in_project(name) || self.dependency_files.contains_key(&name) || !seen.insert(name) {
                continue;
            }
            for supertype in self.get(name).map_or(vec![*OBJECT], |class| class.supertypes().collect()) {
                self.children.entry(supertype).or_default().push(name);
                pending.push(supertype);
            }
        }
    }

    pub fn report(&self, skipped: Skipped) {
        self.damaged.add(skipped);
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        [self.damaged.sorted(), self.unreadable.clone()].concat()
    }

    pub fn get(&self, name: Name) -> Option<&'static Class> {
        self.loaded.get(name, || {
            let (bytes, origin) = if let Some(bytes) = self.platform.class(&name) {
                (Ok(bytes), Origin::Platform)
            } else {
                let &(library, index) = self.dependency_files.get(&name)?;
                (self.dependencies[library].read(index), Origin::Dependency)
            };
            let class = bytes.and_then(|bytes| Class::parse(bytes.leak(), origin).map_err(|error| error.to_string()));
            let class = class.map_err(|reason| self.report(Skipped { file: name.to_string(), reason })).ok()?;
            Some(&*Box::leak(Box::new(class)))
        })
    }

    /// Whether a class of the project may mean another class of this name than the one that is analysed.
    pub fn may_mean_a_twin(&self, user: Name, named: Name) -> bool {
        let library = |name| self.project.iter().find(|(_, class)| class.name == name).map(|&(library, _)| library);
        self.duplicates.contains(&named) && library(user) != library(named)
    }

    pub fn is_dependency(&self, name: Name) -> bool {
        self.dependency_files.contains_key(&name)
    }

    pub fn is_platform(&self, name: Name) -> bool {
        self.get(name).is_some_and(|class| class.origin == Origin::Platform)
    }

    pub fn ancestry(&self, name: Name) -> &'static Ancestry {
        self.ancestries.get(name, || {
            // A reversed post-order. Interfaces go on the stack last, so that superclasses end up first.
            let (mut types, mut missing, mut seen) = (Vec::new(), None, FxHashSet::default());
            let mut pending = vec![(name, false), (*OBJECT, false)];
            while let Some((current, finished)) = pending.pop() {
                if finished {
                    types.push(current);
                } else if seen.insert(current) {
                    pending.push((current, true));
                    match self.get(current) {
                        Some(class) => pending.extend(class.supertypes().map(|parent| (parent, false))),
                        None if current.ends_with("[]") => {}
                        None => missing = Some(current),
                    }
                }
            }
            types.reverse();
            let classes = types.iter().filter_map(|&name| self.get(name)).collect();
            Box::leak(Box::new(Ancestry { types, classes, missing }))
        })
    }

    pub fn is_subtype(&self, sub: Name, of: Name) -> bool {
        sub == of || of == *OBJECT || self.ancestry(sub).types.contains(&of)
    }

    /// The loaded classes of [`Ancestry::types`].
    pub fn lineage(&self, name: Name) -> impl Iterator<Item = &'static Class> + use<> {
        self.ancestry(name).classes.iter().copied()
    }

    /// The class with its supertypes and subtypes, less the JDK's.
    pub fn family(&self, name: Name) -> impl Iterator<Item = &'static Class> {
        let heirs = self.descendants(name).filter(move |&heir| heir != name);
        let all = self.lineage(name).chain(heirs.filter_map(|heir| self.get(heir)));
        all.filter(|class| class.origin != Origin::Platform)
    }

    /// Whether a class or a lambda outside the JDK is of this type.
    pub fn has_heirs(&self, name: Name) -> bool {
        self.children.contains_key(&name) || self.lambdas.contains_key(&name)
    }

    /// The method that runs for an object of this class: a class's method wins over an interface's.
    pub fn resolve(&self, class: Name, member: &Member) -> Option<Definition> {
        let (mut default, mut first) = (None, None);
        for found in self.lineage(class).filter_map(|class| class.method(member)) {
            if !found.class.is_interface() || found.class.name == class {
                return Some(found);
            }
            first = first.or(Some(found));
            default = default.or((found.has_code() && found.is_virtual()).then_some(found));
        }
        default.or(first)
    }

    pub fn field(&self, field: FieldRef) -> Option<(&'static Class, &'static Field)> {
        let declared = |class: &'static Class| Some((class, class.field(field.name)?));
        self.get(field.class).and_then(declared).or_else(|| self.lineage(field.class).find_map(declared))
    }

    /// The type and its subtypes, sorted. Of the JDK's, only those with a subtype outside it.
    pub fn descendants(&self, name: Name) -> impl Iterator<Item = Name> + use<> {
        let all = self.descendants.get(name, || {
            let (mut found, mut seen) = (vec![name], FxHashSet::from_iter([name]));
            let mut next = 0;
            while let Some(current) = found.get(next) {
                found.extend(self.children.get(current).into_iter().flatten().filter(|&&child| seen.insert(child)));
                next += 1;
            }
            found.sort();
            found.leak()
        });
        all.iter().copied()
    }

    /// The `invokedynamic` sites that make exactly this type, each as a class and an index of its pool.
    pub fn call_sites_of(&self, interface: Name) -> &[(Name, u16)] {
        self.lambdas.get(&interface).map_or(&[], Vec::as_slice)
    }

    /// The classes outside the JDK that may name a member as one of these classes'.
    pub fn users(&self, owners: impl Iterator<Item = Name>, member: &str) -> Vec<Name> {
        let users = self.users.get_or_init(|| {
            let pairs =
                (0..).zip(&self.mentions).flat_map(|(at, (_, hashes))| hashes.iter().map(move |&hash| (hash, at)));
            let mut pairs: Vec<_> = pairs.collect();
            pairs.sort_unstable();
            pairs
        });
        let with =
            |hash| users[users.partition_point(|pair| pair.0 < hash)..].iter().take_while(move |pair| pair.0 == hash);
        let mut found: Vec<_> = owners.flat_map(|owner| with(member_hash(&owner, member))).map(|&(_, at)| at).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|at| self.mentions[at as usize].0).collect()
    }

    /// Likewise, among the JDK's classes in the package of one of its own.
    pub fn neighbours(&self, owner: Name, member: &str) -> Vec<Name> {
        let package = Name::new(owner.rsplit_once('.').map_or("", |(package, _)| package));
        let classes = self.packages.get(package, || {
            let header =
                |name: String| Header::parse(&self.platform.class(&name)?).ok().map(|it| (it.name, it.members));
            self.platform.package(&package).into_iter().filter_map(header).collect::<Vec<_>>().leak()
        });
        let owners = classes.iter().map(|&(name, _)| name);
        let hashes: FxHashSet<_> = owners.map(|owner| member_hash(&owner, member)).collect();
        classes
            .iter()
            .filter(|(_, named)| named.iter().any(|hash| hashes.contains(hash)))
            .map(|&(name, _)| name)
            .collect()
    }

    /// The classes that can reach this one's private members, itself included.
    pub fn nest(&self, class: &'static Class) -> Vec<&'static Class> {
        let host = class.nest_host.and_then(|host| self.get(host)).unwrap_or(class);
        let mut nest: Vec<_> = host.nest_members.iter().filter_map(|&member| self.get(member)).collect();
        nest.extend([host, class]);
        nest.sort_by_key(|class| class.name);
        nest.dedup_by_key(|class| class.name);
        nest
    }
}
