//! Every module that the analysis may reach, each read when it is first needed.

use std::io;
use std::sync::OnceLock;

use purity_frontend::{Notes, Skipped, Unchecked};
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::{Container, Interface, Module};
use crate::unit::Unit;

/// Whose code a module is. Of two modules with one name, the earlier tier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Project,
    /// Part of the same project, though not of the part that was named.
    Sibling,
    Dependency,
    Platform,
}

/// A `.beam` file that has been found, and not yet read.
pub struct Listing {
    /// The file's name without its extension.
    pub module: String,
    pub tier: Tier,
    /// Equal for files that lie side by side.
    pub folder: usize,
}

/// The way out to the disk. A `beam` is an index into the listings.
pub trait Files: Send + Sync {
    fn read(&self, beam: usize) -> io::Result<Vec<u8>>;

    /// The file's path, for messages.
    fn describe(&self, beam: usize) -> String;

    /// Today's path of a source file, given its name in the line table and the path that the module
    /// was compiled from. It is relative to the working directory where it lies below it.
    fn locate_source(&self, beam: usize, recorded: &str, compiled_from: Option<&str>) -> String;

    /// The text of a file that [`Files::locate_source`] named.
    fn read_source(&self, source: &str) -> Option<String>;

    /// Whether to read sources for the lines that the line table leaves out.
    fn wants_exact_lines(&self) -> bool {
        true
    }

    /// The sources that the build tool has compiled, whether or not they made a module.
    fn sources_seen(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Sources that are missing from the build or have changed since, given each project module's source.
    fn out_of_date(&self, sources: &[(usize, Name)]) -> Vec<Unchecked>;
}

pub(crate) struct Library {
    pub files: Box<dyn Files>,
    listings: Vec<Listing>,
    units: Vec<OnceLock<Option<Box<Unit>>>>,
    by_name: FxHashMap<String, usize>,
    skipped: Notes<Skipped>,
}

impl Library {
    /// Reads the project's own modules at once, since a file may be named unlike its module.
    pub fn new(listings: Vec<Listing>, files: Box<dyn Files>) -> Self {
        let units = listings.iter().map(|_| OnceLock::new()).collect();
        let mut library = Self { files, listings, units, by_name: FxHashMap::default(), skipped: Notes::default() };
        let mut order: Vec<_> = (0..library.listings.len()).collect();
        order.sort_by_key(|&beam| library.listings[beam].tier);
        let own = order.partition_point(|&beam| library.listings[beam].tier == Tier::Project);
        let names: Vec<_> = order[..own].par_iter().map(|&beam| library.load(beam).map(|unit| unit.name)).collect();
        for (&beam, name) in order.iter().zip(names) {
            if let Some(name) = name {
                library.listings[beam].module = name.to_string();
            }
        }
        for beam in order {
            let first = *library.by_name.entry(library.listings[beam].module.clone()).or_insert(beam);
            let shadowed = first != beam && library.listings[beam].tier == Tier::Project;
            if shadowed && library.files.read(beam).ok() != library.files.read(first).ok() {
                library.skip(beam, format!("defines the same module as {}", library.files.describe(first)));
            }
        }
        library
    }

    pub fn listing(&self, module: &str) -> Option<&Listing> {
        self.by_name.get(module).map(|&beam| &self.listings[beam])
    }

    pub fn position(&self, module: &str) -> Option<usize> {
        self.by_name.get(module).copied()
    }

    pub fn contains(&self, module: &str) -> bool {
        self.by_name.contains_key(module)
    }

    /// The listings that `keep` picks, one for each name.
    pub fn select(&self, keep: impl Fn(&Listing) -> bool) -> impl Iterator<Item = (usize, &Listing)> {
        let listings = self.listings.iter().enumerate();
        listings.filter(move |&(beam, listing)| keep(listing) && self.by_name[&listing.module] == beam)
    }

    pub fn project(&self) -> Vec<&Unit> {
        self.select(|listing| listing.tier == Tier::Project).filter_map(|(beam, _)| self.load(beam)).collect()
    }

    /// The modules of the whole project, also those outside the part that was named.
    pub fn own(&self) -> impl Iterator<Item = &Unit> {
        self.select(|listing| listing.tier <= Tier::Sibling).filter_map(|(beam, _)| self.load(beam))
    }

    pub fn unit(&self, module: &str) -> Option<&Unit> {
        self.load(*self.by_name.get(module)?)
    }

    /// Looks at a module's exports and attributes without decoding its code.
    pub fn peek<T>(&self, beam: usize, look: impl FnOnce(&Interface) -> T) -> Option<T> {
        if self.listings[beam].tier == Tier::Project {
            return self.load(beam).map(|unit| look(&unit.module.interface));
        }
        let read = |bytes: Vec<u8>| Container::open(&bytes).and_then(|container| Interface::read(&container)).ok();
        let interface = self.files.read(beam).ok().and_then(read);
        if interface.is_none() {
            self.load(beam); // Records why.
        }
        interface.as_ref().map(look)
    }

    fn load(&self, beam: usize) -> Option<&Unit> {
        let read = || {
            let bytes = self.files.read(beam).map_err(|error| error.to_string())?;
            let module = Module::read(&bytes).map_err(|damage| damage.to_string())?;
            Ok(Box::new(Unit::new(module, beam, self.listings[beam].tier)))
        };
        self.units[beam].get_or_init(|| read().map_err(|reason| self.skip(beam, reason)).ok()).as_deref()
    }

    pub fn skip(&self, beam: usize, reason: String) {
        self.skipped.add(Skipped { file: self.files.describe(beam), reason });
    }

    /// The project's own files among those that were skipped. Any of them may make claims.
    pub fn skipped_of_project(&self) -> Vec<Skipped> {
        let own = (0..self.listings.len()).filter(|&beam| self.listings[beam].tier == Tier::Project);
        let mut skipped = self.skipped();
        let own: FxHashSet<_> = own.filter(|_| !skipped.is_empty()).map(|beam| self.files.describe(beam)).collect();
        skipped.retain(|skipped| own.contains(&skipped.file));
        skipped
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        self.skipped.sorted()
    }
}
