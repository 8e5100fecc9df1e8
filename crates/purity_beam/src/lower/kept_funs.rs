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

#[derive(Default)]
pub(crate) struct KeptFuns {
    struct_keys: OnceLock<FxHashSet<Name>>,
    /// The project's modules that mention each atom.
    mentions: OnceLock<FxHashMap<String, Vec<Name>>>,
    sources: Memo<Name, Arc<Sources>>,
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
        let (mut spots, mut next) = (IndexSet::<_, FxBuildHasher>::from_iter([start]), 0);
        while let Some(&spot) = spots.get_index(next).filter(|_| next < MOST_SPOTS) {
            for unit in self.fillers(spot.0) {
                spots.extend(self.sources(unit).of(spot));
            }
            next += 1;
        }
        let funs = spots.iter().filter_map(|it| if let Place::Fun(ty) = it.0 { Some(ty) } else { None }).collect();
        Kept { funs, is_cut_short: next < spots.len(), is_nested: start.1 > 0 }
    }

    fn sources(&self, unit: &Unit) -> Arc<Sources> {
        self.kept_funs.sources.get(unit.name, || Arc::new(Sources::new(self, unit)))
    }

    /// The modules that may put something in a place.
    fn fillers(&self, place: Place) -> Vec<&Unit> {
        let mentions = self.kept_funs.mentions.get_or_init(|| mentions(self.library.own()));
        let mentioning = |atom: &str| mentions.get(atom).into_iter().flatten().filter_map(|it| self.library.unit(it));
        match place {
            Place::Key(atom) | Place::Record(atom, _) => mentioning(&atom).collect(),
            Place::Parameter(function, _) if let Some(function) = Mfa::parse(&function) => {
                let calls =
                    |it: &&Unit| *it.name == *function.module || it.module.interface.imports().any(|it| it == function);
                mentioning(function.name).filter(calls).collect()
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
