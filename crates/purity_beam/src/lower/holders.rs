//! Where the project keeps modules. In Elixir, `value.name` reads a field of a map and calls a function of a module,
//! so what it does to part of an argument depends on what the project is seen to put there.

use std::collections::BTreeSet;

use purity_ir::{Field, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::graph::{Action, Node, Value};
use crate::Beam;
use crate::format::Term;
use crate::library::Library;
use crate::names::Mfa;
use crate::types::{COMMON, maybe_module};

/// A place for a value. All fields and options of one name are one place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Key(Name),
    /// Anywhere in a list, tuple or map that is the value of such a field.
    Inside(Name),
    Parameter(Name, u16),
    Result(Name),
}

#[derive(Default)]
pub(crate) struct Holders {
    /// The type to cast the value of a place to, if modules can be there.
    types: FxHashMap<Place, Name>,
    /// The keys of the maps that the project builds.
    keys: FxHashSet<Name>,
}

impl Holders {
    pub fn new(beam: &Beam) -> Self {
        let mut survey = Survey::default();
        for unit in beam.library.own().filter(|unit| unit.is_elixir) {
            unit.module.for_each_literal_part(|term| survey.literal(term, &beam.library));
            for (function, &name) in unit.module.functions.iter().zip(&unit.function_names) {
                Lowering::run(beam, unit, function, 0).inspect(|lowering| survey.function(lowering, name));
            }
        }
        survey.finish(&beam.library)
    }

    pub(super) fn type_of(&self, place: Place) -> Option<Name> {
        self.types.get(&place).copied()
    }

    pub(super) fn is_key(&self, name: &str) -> bool {
        self.keys.contains(&Name::new(name))
    }
}

#[derive(Default)]
struct Survey {
    seeds: Vec<(Name, Place)>,
    flows: FxHashMap<Place, Vec<Place>>,
    keys: FxHashSet<Name>,
    /// The names that follow a dot.
    dotted: FxHashSet<Name>,
}

impl Survey {
    fn literal(&mut self, term: &Term, library: &Library) {
        let mut pair = |key: &Term, value: &Term| {
            let Some(key) = key.atom() else { return };
            let place = if value.atom().is_some() { Place::Key } else { Place::Inside };
            self.seeds.extend(modules_in(value, library).into_iter().map(|module| (module, place(key.into()))));
        };
        if let [key, value] = term.tuple() {
            pair(key, value);
        } else if let Term::Map(pairs) = term {
            for (key, value) in pairs {
                pair(key, value);
            }
            self.keys.extend(pairs.iter().filter_map(|(key, _)| key.atom()).map(Name::new));
        }
    }

    fn function(&mut self, lowering: &Lowering, name: Name) {
        let graph = &lowering.graph;
        let mut stores = Vec::new();
        let mut calls = FxHashMap::default();
        for (_, action) in &graph.actions {
            match *action {
                Action::Call(result, function, ref parts) => {
                    let arguments = &graph.parts[parts.clone()];
                    calls.insert(result, (function, arguments));
                    stores.extend((0..).zip(arguments).map(|(index, &it)| (it, Place::Parameter(function, index))));
                }
                Action::Return(value) => stores.push((value, Place::Result(name))),
                _ => {}
            }
        }
        for node in &graph.nodes {
            let Node::Object(ty, fields) = node else { continue };
            if ty.starts_with("pair") {
                stores.extend(lowering.atom(fields[0].1).map(|key| (fields[1].1, Place::Key(key.into()))));
            }
            for (key, value) in fields.iter().filter_map(|&(field, value)| Some((key_name(field)?, value))) {
                self.keys.insert(key);
                stores.push((value, Place::Key(key)));
            }
        }
        self.dotted.extend(graph.lookups.iter().filter_map(|&(_, field)| key_name(field)));

        let mut seen = FxHashSet::default();
        while let Some((value, to)) = stores.pop() {
            let mut flow = |from| self.flows.entry(from).or_default().push(to);
            let inside = if let Place::Key(key) | Place::Inside(key) = to { Some(Place::Inside(key)) } else { None };
            match *graph.node(graph.uncast(value)) {
                Node::Cons(head, tail) if let Some(inside) = inside.filter(|&it| seen.insert((value, it))) => {
                    stores.extend([(head, inside), (tail, inside)]);
                }
                Node::Tuple(ref parts) if let Some(inside) = inside.filter(|&it| seen.insert((value, it))) => {
                    stores.extend(graph.parts[parts.clone()].iter().map(|&part| (part, inside)));
                }
                Node::Literal(index)
                    if let (Some(inside), Some(term)) = (inside, lowering.unit.module.literal(index)) =>
                {
                    self.seeds.extend(modules_in(&term, &lowering.beam.library).into_iter().map(|it| (it, inside)));
                }
                Node::Atom(index) if lowering.type_of_atom(index).starts_with(':') => {
                    self.seeds.push((lowering.unit.module.atom(index).into(), to));
                }
                Node::Param(index) => flow(Place::Parameter(name, index)),
                Node::Load(_, field) => key_name(field).map(Place::Key).into_iter().for_each(flow),
                Node::Join(ref sources) if seen.insert((value, to)) => {
                    stores.extend(sources.iter().map(|&source| (source, to)));
                }
                Node::Result if let Some(&(function, arguments)) = calls.get(&graph.uncast(value)) => {
                    match lowering.looked_up(function, arguments) {
                        Some(key) => {
                            flow(Place::Key(key));
                            stores.extend(arguments.get(2).map(|&default| (default, to)));
                        }
                        None => flow(Place::Result(function)),
                    }
                }
                _ => {}
            }
        }
    }

    fn finish(mut self, library: &Library) -> Holders {
        let mut is_callable = FxHashMap::default();
        self.seeds.retain(|&(module, place)| {
            let has_dotted_function = || {
                let mut exports = library.unit(&module).into_iter().flat_map(|unit| unit.module.interface.exports());
                exports.any(|(name, arity)| arity == 0 && self.dotted.contains(&Name::new(name)))
            };
            place != Place::Key("__struct__".into()) && *is_callable.entry(module).or_insert_with(has_dotted_function)
        });
        let mut held: FxHashMap<Place, BTreeSet<&str>> = FxHashMap::default();
        let mut places = Vec::new();
        while let Some((module, place)) = self.seeds.pop() {
            let modules = held.entry(place).or_default();
            places.extend(modules.is_empty().then_some(place));
            if modules.insert(module.as_str()) {
                self.seeds.extend(self.flows.get(&place).into_iter().flatten().map(|&next| (module, next)));
            }
        }
        let types = places.into_iter().map(|place| (place, maybe_module(held[&place].iter().copied()))).collect();
        Holders { types, keys: self.keys }
    }
}

/// The modules that a literal is, or that it lists. The fields of a struct in it are places of their own.
fn modules_in(term: &Term, library: &Library) -> Vec<Name> {
    let (mut modules, mut pending) = (Vec::new(), vec![term]);
    while let Some(term) = pending.pop() {
        match term {
            Term::Atom(atom) if library.contains(atom) => modules.push(Name::new(atom)),
            Term::Map(pairs) if term.get("__struct__").is_none() => pending.extend(pairs.iter().map(|pair| &pair.1)),
            _ => pending.extend(term.list().iter().chain(term.tuple())),
        }
    }
    modules
}

/// The name of a map's field. A struct's tag and a tuple's positions have none.
fn key_name(field: Field) -> Option<Name> {
    let Field::Named(name) = field else { return None };
    (field != COMMON.struct_key && !name.starts_with(|first: char| first.is_ascii_digit())).then_some(name)
}

impl Lowering<'_> {
    /// The key, if this call looks a literal one up among options or settings. A default may follow it.
    pub(super) fn looked_up(&self, function: Name, arguments: &[Value]) -> Option<Name> {
        let key = self.atom(*arguments.get(1)?)?;
        let Mfa { module, name, .. } = Mfa::parse(&function)?;
        let looks_up = matches!(name, "get" | "fetch!" | "get_env" | "fetch_env!");
        (looks_up && matches!(module, "Elixir.Keyword" | "Elixir.Application")).then(|| key.into())
    }
}
