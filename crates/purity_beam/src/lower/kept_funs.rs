//! The funs that the project keeps in the fields of its structs and records.
//!
//! They are followed backwards from the field, through just the modules that can lead there.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use purity_ir::{Field, Memo, Name};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::fun_sources::{DEEPEST, Place, Sources, Spot, is_position};
use crate::Beam;
use crate::format::Term;
use crate::names::Mfa;
use crate::unit::Unit;

/// Spots that one field may lead back to, before the trail is lost.
const MOST_SPOTS: usize = 200;

type Spots = IndexSet<Spot, FxBuildHasher>;

/// A module, a function's name and its arity.
type Import = (Name, Name, u32);

#[derive(Default)]
pub(crate) struct KeptFuns {
    struct_keys: OnceLock<FxHashSet<Name>>,
    /// The project's modules that mention each atom.
    mentions: OnceLock<FxHashMap<String, Vec<Name>>>,
    /// The project's modules that call each function of another.
    importers: OnceLock<FxHashMap<Import, Vec<Name>>>,
    sources: Memo<Name, Arc<Sources>>,
    /// The spots that lead to each in one step.
    earlier: Memo<Spot, Arc<[Spot]>>,
    funs: Memo<Spot, Kept>,
}

#[derive(Clone, Default)]
pub(crate) struct Kept {
    /// The types of the funs.
    pub funs: Vec<Name>,
    /// There may be more.
    pub is_cut_short: bool,
    /// They lie in a list, a map or the like that the field holds.
    pub is_nested: bool,
}

impl Beam {
    /// What may lie at a path below a parameter of a function.
    pub(crate) fn kept_funs(&self, unit: &Unit, function: Name, path: &[Field]) -> Kept {
        let struct_keys = self.kept_funs.struct_keys.get_or_init(|| self.library.own().flat_map(struct_keys).collect());
        let mut kept = Kept::default();
        for (depth, &field) in (0..=DEEPEST).zip(path.iter().rev()) {
            let places = match field {
                Field::Named(key) if struct_keys.contains(&key) => vec![Place::Key(key)],
                _ if is_position(field) && !unit.is_elixir => {
                    self.sources(unit).tags_for(function).iter().map(|&tag| Place::Record(tag, field)).collect()
                }
                _ => Vec::new(),
            };
            for &place in &places {
                let more = self.kept_funs.funs.get((place, depth), || self.funs_at((place, depth)));
                kept = Kept {
                    funs: [kept.funs, more.funs].concat(),
                    is_cut_short: kept.is_cut_short || more.is_cut_short,
                    ..more
                };
            }
            if !places.is_empty() {
                break;
            }
        }
        kept
    }

    fn funs_at(&self, start: Spot) -> Kept {
        let (mut spots, mut next) = (Spots::from_iter([start]), 0);
        while let Some(&spot) = spots.get_index(next).filter(|_| next < MOST_SPOTS) {
            spots.extend(self.kept_funs.earlier.get(spot, || self.spots_before(spot)).iter());
            next += 1;
        }
        let funs = spots.iter().filter_map(|it| if let Place::Fun(ty) = it.0 { Some(ty) } else { None }).collect();
        Kept { funs, is_cut_short: next < spots.len(), is_nested: start.1 > 0 }
    }

    fn spots_before(&self, spot: Spot) -> Arc<[Spot]> {
        let mut spots = Spots::default();
        self.fillers(spot.0).into_iter().for_each(|unit| spots.extend(self.sources(unit).of(spot)));
        spots.into_iter().collect()
    }

    fn sources(&self, unit: &Unit) -> Arc<Sources> {
        self.kept_funs.sources.get(unit.name, || Arc::new(Sources::new(self, unit)))
    }

    /// The modules that may put something in a place.
    fn fillers(&self, place: Place) -> Vec<&Unit> {
        let units = |modules: Option<&Vec<Name>>| -> Vec<_> {
            modules.into_iter().flatten().filter_map(|it| self.library.unit(it)).collect()
        };
        match place {
            Place::Key(atom) | Place::Record(atom, _) => {
                units(self.kept_funs.mentions.get_or_init(|| mentions(self.library.own())).get(&*atom))
            }
            Place::Parameter(function, _) if let Some(function) = Mfa::parse(&function) => {
                let importers = self.kept_funs.importers.get_or_init(|| importers(self.library.own()));
                let mut units = units(importers.get(&import(function)));
                units.extend(self.library.unit(function.module));
                units
            }
            Place::Result(function) => {
                Vec::from_iter(Mfa::parse(&function).and_then(|it| self.library.unit(it.module)))
            }
            _ => Vec::new(),
        }
    }
}

fn mentions<'a>(units: impl Iterator<Item = &'a Unit>) -> FxHashMap<String, Vec<Name>> {
    let mut mentions = FxHashMap::<String, Vec<Name>>::default();
    for unit in units {
        let mut note = |atom: &str| match mentions.get_mut(atom) {
            Some(modules) => modules.extend((modules.last() != Some(&unit.name)).then_some(unit.name)),
            None => _ = mentions.insert(atom.to_owned(), vec![unit.name]),
        };
        (0..).take(unit.module.interface.atom_count()).for_each(|atom| note(unit.module.atom(atom)));
        unit.module.for_each_literal_part(|term| term.atom().into_iter().for_each(&mut note));
    }
    mentions
}

fn importers<'a>(units: impl Iterator<Item = &'a Unit>) -> FxHashMap<Import, Vec<Name>> {
    let mut importers = FxHashMap::<Import, Vec<Name>>::default();
    for unit in units {
        unit.module.interface.imports().for_each(|it| importers.entry(import(it)).or_default().push(unit.name));
    }
    importers
}

fn import(Mfa { module, name, arity }: Mfa<'_>) -> Import {
    (module.into(), name.into(), arity)
}

fn struct_keys(unit: &Unit) -> Vec<Name> {
    let mut keys = Vec::new();
    if unit.module.interface.has_export("__struct__", 0) {
        unit.module.for_each_literal_part(|term| {
            if let (Term::Map(pairs), Some(tag)) = (term, term.get("__struct__"))
                && tag.atom() == Some(&unit.name)
            {
                keys.extend(pairs.iter().filter_map(|(key, _)| key.atom()).map(Name::new));
            }
        });
    }
    keys
}
