//! Every class that the analysis can see, loaded on demand, and what it inherits.

use std::sync::OnceLock;

use noak::AccessFlags;
use purity_frontend::{Notes, Skipped};
use purity_ir::{Memo, Name};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classfile::{Class, Definition, Field, FieldRef, Header, Member, Origin, member_hash};
use crate::hierarchy::Hierarchy;
use crate::input::{ClassFiles, Platform};
use crate::names::OBJECT;

pub(crate) struct Classes {
    /// Sorted by name, each with its place in the input.
    pub project: Vec<(usize, &'static Class)>,
    pub siblings: Vec<&'static Class>,
    dependencies: Vec<Box<dyn ClassFiles>>,
    dependency_files: FxHashMap<Name, File>,
    platform: Box<dyn Platform>,
    loaded: Memo<Name, Option<&'static Class>>,
    ancestries: Memo<Name, &'static Ancestry>,
    pub descendants: Memo<Name, &'static [Name]>,
    pub hierarchy: OnceLock<Hierarchy>,
    /// The classes in a package of the JDK, each with the hashes of the members that it names.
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

/// A library's place in its list, and a file's place in that.
type File = (usize, usize);

fn files_of(libraries: &[Box<dyn ClassFiles>]) -> Vec<File> {
    (0..libraries.len()).flat_map(|at| (0..libraries[at].count()).map(move |index| (at, index))).collect()
}

type Parsed<T> = Result<(usize, usize, T), Skipped>;

fn parse_all<T: Send, E: ToString>(
    libraries: &[Box<dyn ClassFiles>],
    parse: impl Fn(Vec<u8>) -> Result<T, E> + Sync,
) -> Vec<Parsed<T>> {
    let parse = |(at, index): File| {
        let parsed = libraries[at].read(index).and_then(|bytes| parse(bytes).map_err(|error| error.to_string()));
        parsed.map(|value| (at, index, value)).map_err(|reason| Skipped { file: libraries[at].location(index), reason })
    };
    files_of(libraries).into_par_iter().map(parse).collect()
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
            Class::parse(bytes, Origin::Project).map(|class| (bytes, &*Box::leak(Box::new(class))))
        };
        let (own, siblings) = (parse_all(project, parse), parse_all(siblings, parse));

        let mut classes = Self {
            project: Vec::new(),
            siblings: Vec::new(),
            dependencies,
            dependency_files: FxHashMap::default(),
            platform,
            loaded: Memo::default(),
            ancestries: Memo::default(),
            descendants: Memo::default(),
            hierarchy: OnceLock::new(),
            packages: Memo::default(),
            unreadable: Vec::new(),
            has_unread_siblings: siblings.iter().any(Result::is_err),
            damaged: Notes::default(),
            duplicates: Vec::new(),
        };
        let mut seen = FxHashMap::default();
        for parsed in own {
            match parsed {
                Ok((_, _, (_, class))) if class.flags.contains(AccessFlags::MODULE) => {}
                Ok((_, _, (bytes, class))) if let Some(&first) = seen.get(&class.name) => {
                    classes.duplicates.extend((first != bytes).then_some(class.name));
                }
                Ok((library, _, (bytes, class))) => {
                    seen.insert(class.name, bytes);
                    classes.loaded.get(class.name, || Some(class));
                    classes.project.push((library, class));
                }
                Err(skipped) => classes.unreadable.push(skipped),
            }
        }
        for parsed in siblings {
            match parsed {
                Ok((_, _, (_, class)))
                    if class.flags.contains(AccessFlags::MODULE) || seen.contains_key(&class.name) => {}
                Ok((_, _, (bytes, class))) => {
                    seen.insert(class.name, bytes);
                    classes.loaded.get(class.name, || Some(class));
                    classes.siblings.push(class);
                }
                Err(skipped) => classes.report(skipped),
            }
        }
        classes.project.sort_by_key(|(_, class)| class.name);
        let files = files_of(&classes.dependencies);
        let name = |&(library, index): &File| match classes.dependencies[library].class_name(index) {
            Some(name) => Some(Name::from(name)),
            None => Some(classes.dependency_header((library, index))?.name),
        };
        let names: Vec<_> = files.par_iter().map(name).collect();
        for (name, file) in names.into_iter().zip(files) {
            if let Some(name) = name.filter(|name| !seen.contains_key(name)) {
                classes.dependency_files.entry(name).or_insert(file);
            }
        }
        classes
    }

    /// In the order of the class path, less the classes that others hide.
    pub fn dependency_headers(&self) -> impl ParallelIterator<Item = Header> {
        let mut files: Vec<_> = self.dependency_files.iter().map(|(&name, &file)| (file, name)).collect();
        files.sort_unstable_by_key(|&(file, _)| file);
        files.into_par_iter().filter_map(|(file, name)| self.dependency_header(file).filter(|it| it.name == name))
    }

    fn dependency_header(&self, (library, index): File) -> Option<Header> {
        let library = &self.dependencies[library];
        let header = library.read(index).and_then(|bytes| Header::parse(&bytes).map_err(|error| error.to_string()));
        header.map_err(|reason| self.report(Skipped { file: library.location(index), reason })).ok()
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
            (class.name == name).then(|| &*Box::leak(Box::new(class)))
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
