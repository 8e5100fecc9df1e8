//! Where one module's code gets the funs that it passes on or keeps. All calls of a function count together.

use indexmap::IndexSet;
use purity_ir::{Field, Name};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Lowering;
use super::graph::{Action, Node, Value};
use super::literal::external_fun;
use crate::Beam;
use crate::format::opcode::Opcode;
use crate::format::{Operand, Term};
use crate::library::Tier;
use crate::names::Mfa;
use crate::types::{COMMON, is_plain_atom};
use crate::unit::Unit;

/// How many lists, maps, tuples and closures, one within another, a fun is followed into.
pub(super) const DEEPEST: u8 = 2;

/// In a module with more tags, a tuple that is not matched is taken for no record.
const FEW_TAGS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// All fields and options of one name.
    Key(Name),
    /// A tag, and a position in the tuples that have it.
    Record(Name, Field),
    Parameter(Name, u16),
    Result(Name),
    /// The fun of this type, where it is made.
    Fun(Name),
}

/// What lies this deep in the value of a place.
pub(super) type Spot = (Place, u8);

pub(super) struct Sources {
    by_spot: FxHashMap<Spot, Vec<Spot>>,
    /// Those of the module's records.
    tags: Vec<Name>,
    /// By function, the tags that it matches.
    matched: FxHashMap<Name, Vec<Name>>,
}

/// The function and the arguments of each call, by its result.
type Calls<'a> = FxHashMap<Value, (Name, &'a [Value])>;

impl Sources {
    pub fn new(beam: &Beam, unit: &Unit) -> Self {
        let mut sources =
            Self { by_spot: FxHashMap::default(), tags: record_tags(unit), matched: FxHashMap::default() };
        unit.module.for_each_literal_part(|term| sources.add_literal(term));
        for (function, &name) in unit.module.functions.iter().zip(&unit.function_names) {
            Lowering::run(beam, unit, function, 0).inspect(|lowering| sources.add_function(lowering, name));
        }
        sources
    }

    pub fn of(&self, spot: Spot) -> &[Spot] {
        self.by_spot.get(&spot).map_or(&[], Vec::as_slice)
    }

    /// The tags of the records that a function may be given. One that matches none leaves that to its helpers.
    pub fn tags_for(&self, function: Name) -> &[Name] {
        self.matched.get(&function).unwrap_or(&self.tags)
    }

    fn add(&mut self, to: Spot, from: Spot) {
        if from.1 <= DEEPEST {
            self.by_spot.entry(to).or_default().push(from);
        }
    }

    fn add_literal(&mut self, term: &Term) {
        let key = |key: &Term| Some(Place::Key(key.atom()?.into()));
        let mut fields: Vec<_> = match (term, term.tuple()) {
            (Term::Map(pairs), _) => pairs.iter().map(|pair| (key(&pair.0), &pair.1)).collect(),
            (_, [first, value]) => vec![(key(first), value)],
            _ => Vec::new(),
        };
        if let Some(&tag) = self.tags.iter().find(|&tag| term.tuple().first().and_then(Term::atom) == Some(tag)) {
            fields.extend((1..).zip(term.tuple()).map(|(at, it)| (Some(Place::Record(tag, COMMON.position(at))), it)));
        }
        for (place, value) in fields.into_iter().filter_map(|(place, value)| Some((place?, value))) {
            for depth in 0..=DEEPEST {
                for fun in funs_in(value, depth) {
                    self.add((place, depth), fun);
                }
            }
        }
    }

    fn add_function(&mut self, lowering: &Lowering, name: Name) {
        let (graph, mut calls) = (&lowering.graph, Calls::default());
        let mut stores = self.stores_in_terms(lowering);
        for tag in graph.records.iter().map(|it| lowering.unit.atom_name(it.1)).filter(|it| self.tags.contains(it)) {
            self.matched.entry(name).or_default().push(tag);
        }
        for (_, action) in &graph.actions {
            match *action {
                Action::Call(result, function, ref parts) => {
                    let arguments = &graph.parts[parts.clone()];
                    calls.insert(result, (function, arguments));
                    if is_followed(lowering.beam, function) {
                        stores.extend((0..).zip(arguments).map(|(index, &it)| (it, Place::Parameter(function, index))));
                    } else if let &[_, key, value] = arguments {
                        stores.extend(lowering.atom(key).map(|key| (value, Place::Key(key.into()))));
                    }
                }
                Action::Return(value) => stores.push((value, Place::Result(name))),
                _ => {}
            }
        }
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::new());
        for (value, place) in stores {
            for depth in 0..=DEEPEST {
                pending.push((value, depth));
                while let Some((value, at)) = pending.pop() {
                    if at <= DEEPEST && seen.insert((value, at)) {
                        for from in self.step_back(lowering, name, &calls, (graph.uncast(value), at), &mut pending) {
                            self.add((place, depth), from);
                        }
                    }
                }
                seen.clear();
            }
        }
    }

    /// The spots that what lies this deep in a value comes from. Other values that it comes from go in `more`.
    fn step_back(
        &self,
        lowering: &Lowering,
        name: Name,
        calls: &Calls<'_>,
        (value, depth): (Value, u8),
        more: &mut Vec<(Value, u8)>,
    ) -> Vec<Spot> {
        let (graph, inside) = (&lowering.graph, depth.checked_sub(1));
        match *graph.node(value) {
            Node::Constant(ty) | Node::Object(ty, _) if is_fun(ty) && depth == 0 => return vec![(Place::Fun(ty), 0)],
            Node::Param(index) => return vec![(Place::Parameter(name, index), depth)],
            Node::Literal(index) => return lowering.literal_funs(index, depth),
            Node::Join(ref sources) => more.extend(sources.iter().map(|&it| (it, depth))),
            Node::Cons(head, tail) => more.extend(inside.into_iter().flat_map(|it| [(head, it), (tail, depth)])),
            Node::Tuple(ref parts)
                if let Some(inside) = inside
                    && tag_of(lowering, &self.tags, value).is_none() =>
            {
                more.extend(graph.parts[parts.clone()].iter().map(|&it| (it, inside)));
            }
            Node::Object(ty, ref fields)
                if let Some(inside) = inside
                    && ty != COMMON.tuple =>
            {
                more.extend(fields.iter().map(|&(field, it)| (it, if field == Field::Base { depth } else { inside })));
            }
            Node::Load(whole, field) => {
                let places = self.places(lowering, whole, field);
                more.extend(places.is_empty().then_some((whole, depth + 1)));
                return places.into_iter().map(|place| (place, depth)).collect();
            }
            Node::Result if let Some(&(function, arguments)) = calls.get(&value) => {
                if is_followed(lowering.beam, function) {
                    return vec![(Place::Result(function), depth)];
                }
                // A library may give back what it is given, or an option in that. Only a getter's fun is no callback.
                let is_getter = function.contains(":get") || function.contains(":fetch");
                let key = arguments.iter().take(2).find_map(|&it| lowering.atom(it)).filter(|_| is_getter);
                let given = arguments.iter().filter(|_| depth > 0 || is_getter);
                more.extend(given.clone().map(|&it| (it, depth)));
                more.extend(given.filter(|_| is_getter && key.is_none()).map(|&it| (it, depth + 1)));
                return Vec::from_iter(key.map(|key| (Place::Key(key.into()), depth)));
            }
            _ => {}
        }
        Vec::new()
    }

    /// The fields that a load or an update may be on.
    fn places(&self, lowering: &Lowering, whole: Value, field: Field) -> Vec<Place> {
        match field {
            _ if is_position(field) => {
                let matched = lowering.graph.records.iter().filter(|it| it.0 == whole);
                let mut tags: Vec<_> = matched.map(|it| lowering.unit.atom_name(it.1)).collect();
                // The compiler leaves out a match that an earlier one has settled, and Gleam makes none.
                if tags.is_empty() && self.tags.len() <= FEW_TAGS {
                    tags.clone_from(&self.tags);
                }
                tags.into_iter().filter(|tag| self.tags.contains(tag)).map(|tag| Place::Record(tag, field)).collect()
            }
            Field::Named(key) => vec![Place::Key(key)],
            _ => Vec::new(),
        }
    }

    /// The values that a function puts in fields and options.
    fn stores_in_terms(&self, lowering: &Lowering) -> Vec<(Value, Place)> {
        let (graph, mut stores) = (&lowering.graph, Vec::new());
        for (value, node) in graph.nodes.iter().enumerate() {
            match node {
                Node::Object(ty, fields) if ty.starts_with("pair") => {
                    stores.extend(lowering.atom(fields[0].1).map(|key| (fields[1].1, Place::Key(key.into()))));
                }
                Node::Object(_, fields) => {
                    let base = fields.iter().find(|it| it.0 == Field::Base).map_or(Value::NONE, |it| it.1);
                    for &(field, value) in fields {
                        stores.extend(self.places(lowering, base, field).into_iter().map(|it| (value, it)));
                    }
                }
                Node::Tuple(parts) if let Some(tag) = tag_of(lowering, &self.tags, Value(value)) => {
                    let fields = graph.parts[parts.clone()].iter().zip(1..).skip(1);
                    stores.extend(fields.map(|(&it, position)| (it, Place::Record(tag, COMMON.position(position)))));
                }
                _ => {}
            }
        }
        stores
    }
}

/// Elixir has structs for records. Erlang matches a record's tag, and Gleam only makes it.
fn record_tags(unit: &Unit) -> Vec<Name> {
    let mut tags = IndexSet::<_, FxBuildHasher>::default();
    for function in unit.module.functions.iter().filter(|_| !unit.is_elixir) {
        unit.module.scan(function, |opcode, operands| {
            if let (Opcode::IsTaggedTuple, &[.., Operand::Atom(tag)])
            | (Opcode::PutTuple2, &[_, Operand::Atom(tag), _, ..]) = (opcode, operands)
                && (opcode == Opcode::IsTaggedTuple || unit.is_from_gleam)
                && !is_plain_atom(unit.module.atom(tag))
            {
                tags.insert(unit.atom_name(tag));
            }
        });
    }
    tags.into_iter().collect()
}

fn tag_of(lowering: &Lowering, tags: &[Name], tuple: Value) -> Option<Name> {
    let Node::Tuple(parts) = lowering.graph.node(tuple) else { return None };
    let Node::Atom(tag) = *lowering.graph.node(*lowering.graph.parts[parts.clone()].first()?) else { return None };
    Some(lowering.unit.atom_name(tag)).filter(|tag| tags.contains(tag))
}

fn is_followed(beam: &Beam, function: Name) -> bool {
    Mfa::parse(&function).is_some_and(|it| {
        beam.library.listing(it.module).is_some_and(|it| it.tier <= Tier::Sibling) && !beam.knowledge.describes(it)
    })
}

fn is_fun(ty: Name) -> bool {
    ty.starts_with('&')
}

pub(super) fn is_position(field: Field) -> bool {
    matches!(field, Field::Named(name) if name.starts_with(|first: char| first.is_ascii_digit()))
}

impl Lowering<'_> {
    fn literal_funs(&self, index: u32, depth: u8) -> Vec<Spot> {
        let is_plain = self.literal(index).contents.plain().is_some();
        (!is_plain).then(|| self.unit.module.literal(index)).flatten().map(|it| funs_in(&it, depth)).unwrap_or_default()
    }
}

/// The funs that lie this deep in a literal.
fn funs_in(term: &Term, depth: u8) -> Vec<Spot> {
    match (term, depth.checked_sub(1)) {
        (Term::Fun(parts), None) => Vec::from_iter(external_fun(parts).map(|ty| (Place::Fun(ty), 0))),
        (_, None) => Vec::new(),
        (Term::Map(pairs), Some(depth)) => pairs.iter().flat_map(|pair| funs_in(&pair.1, depth)).collect(),
        (_, Some(depth)) => term.list().iter().chain(term.tuple()).flat_map(|it| funs_in(it, depth)).collect(),
    }
}
