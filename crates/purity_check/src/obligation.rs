//! From claims, which may overlap and cover whole modules, to what each function must satisfy.

use std::collections::{BTreeMap, BTreeSet};

use purity_frontend::{Claim, Entry, MayChange, Promise, Subject};
use purity_ir::{Class, Name, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Code, Finding, Severity};

/// A `[[claim]]` of the configuration, with the functions that it covers.
pub struct Region {
    pub pattern: String,
    pub except: Vec<Class>,
    pub place: Place,
    pub functions: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
pub struct Waivers(pub BTreeSet<Class>);

impl Waivers {
    pub fn cover(&self, class: Class) -> bool {
        self.0.iter().any(|&waived| covers(waived, class))
    }
}

pub(crate) fn covers(waived: Class, class: Class) -> bool {
    waived == class || waived == Class::Unknown && class.is_lost_trail()
}

#[derive(Clone, Debug)]
pub enum Demand {
    /// Pure, but for what all the layers waive. The function's own claims come first.
    Pure(Vec<Layer>),
    Facts {
        may_change: MayChange,
        deterministic: bool,
        trusted_callbacks: Vec<u16>,
    },
}

/// One of the claims on a function.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(crate) source: Source,
    pub(crate) waivers: Waivers,
    pub(crate) is_own: bool,
}

/// How a claim was made.
#[derive(Clone, Debug)]
pub struct Source {
    pub wording: String,
    pub place: Place,
    pub is_advisory: bool,
}

#[derive(Clone, Debug)]
pub struct Obligation {
    pub function: Name,
    pub id: String,
    /// Whether `function` is one that `id` passes on, rather than `id` itself.
    pub is_argument: bool,
    pub source: Source,
    pub demand: Demand,
}

impl Obligation {
    /// Where the claims on it are that have waivers.
    pub fn waiving_claims(&self) -> impl Iterator<Item = Place> {
        let layers = if let Demand::Pure(layers) = &self.demand { &layers[..] } else { &[] };
        layers.iter().filter(|layer| !layer.waivers.0.is_empty()).map(|layer| layer.source.place)
    }

    pub fn waives(&self, class: Class) -> bool {
        matches!(&self.demand, Demand::Pure(layers) if layers.iter().all(|layer| layer.waivers.cover(class)))
    }
}

#[derive(Default)]
pub struct Obligations {
    pub obligations: Vec<Obligation>,
    /// Faults in the claims themselves.
    pub findings: Vec<Finding>,
}

impl Obligations {
    /// `offered` is what [`purity_frontend::Frontend::offered`] gives.
    pub fn new(entries: &[Entry], offered: &[Entry], claims: &[Claim], regions: &[Region]) -> Self {
        let mut found = Self::default();
        let mut stacks = Stacks::new(entries, offered);
        for claim in claims {
            found.add(claim, &mut stacks);
        }
        for Region { pattern, except, place, functions } in regions {
            let source =
                Source { wording: format!("is claimed pure by `{pattern}`"), place: *place, is_advisory: false };
            let layer = Layer { source, waivers: Waivers(except.iter().copied().collect()), is_own: false };
            for &function in functions {
                stacks.push(function, &layer);
            }
        }
        found.obligations.extend(stacks.finish());
        found
    }

    fn add<'a>(&mut self, claim: &'a Claim, stacks: &mut Stacks<'a>) {
        let source = Source { wording: claim.wording.clone(), place: claim.place, is_advisory: claim.advisory };
        let (functions, id) = match &claim.subject {
            Subject::Function { function, id } | Subject::Argument { function, id } => {
                stacks.ids.insert(*function, id);
                (vec![*function], id.as_str())
            }
            Subject::Module(module) => (stacks.public.get(module).cloned().unwrap_or_default(), module.as_str()),
        };
        match claim.promise.clone() {
            Promise::Exempt => stacks.exempt.extend(functions),
            Promise::Pure { except } => {
                let waivers = self.parse_waivers(&except, id, claim.place);
                let layer = Layer { source, waivers, is_own: !matches!(claim.subject, Subject::Module(_)) };
                for function in functions {
                    stacks.push(function, &layer);
                }
            }
            Promise::Facts { may_change, deterministic, trusted_callbacks } => {
                let is_argument = matches!(claim.subject, Subject::Argument { .. });
                let demand = Demand::Facts { may_change, deterministic, trusted_callbacks };
                let obligation = |function| Obligation {
                    function,
                    id: id.to_owned(),
                    is_argument,
                    source: source.clone(),
                    demand: demand.clone(),
                };
                self.obligations.extend(functions.into_iter().map(obligation));
            }
        }
    }

    /// A misspelt class is an error, and then stands for its nearest, so as not to cause a second.
    fn parse_waivers(&mut self, names: &[String], id: &str, place: Place) -> Waivers {
        let classes = names.iter().map(|name| {
            Class::parse(name).unwrap_or_else(|| {
                let nearest = Class::ALL
                    .iter()
                    .copied()
                    .min_by_key(|class| strsim::osa_distance(class.name(), name))
                    .unwrap_or(Class::Io);
                let finding = Finding::new(
                    Code::UnknownClass,
                    Severity::Error,
                    id,
                    place,
                    format!("`{id}` waives `{name}`, which is not a class"),
                );
                self.findings.push(finding.with_help(format!("did you mean `{nearest}`?")));
                nearest
            })
        });
        Waivers(classes.collect())
    }

    /// How many claims there are, as their authors would count them.
    pub fn count<'a>(obligations: impl Iterator<Item = &'a Obligation>) -> usize {
        obligations.map(|obligation| (&obligation.id, obligation.source.place)).collect::<BTreeSet<_>>().len()
    }
}

/// The claims of purity on each function.
struct Stacks<'a> {
    ids: FxHashMap<Name, &'a str>,
    /// By module.
    public: FxHashMap<Name, Vec<Name>>,
    exempt: FxHashSet<Name>,
    /// Advice to bundlers is judged apart from claims that can fail a build.
    layers: BTreeMap<(Name, bool), Vec<Layer>>,
}

impl<'a> Stacks<'a> {
    fn new(entries: &'a [Entry], offered: &'a [Entry]) -> Self {
        let mut public = FxHashMap::<_, Vec<_>>::default();
        for entry in entries.iter().chain(offered).filter(|entry| entry.public) {
            public.entry(entry.module).or_default().push(entry.function);
        }
        // A function that has an entry goes by its id, whatever other names it is offered under.
        let ids = offered.iter().rev().chain(entries).map(|entry| (entry.function, entry.id.as_str())).collect();
        Self { ids, public, exempt: FxHashSet::default(), layers: BTreeMap::new() }
    }

    fn push(&mut self, function: Name, layer: &Layer) {
        let layers = self.layers.entry((function, layer.source.is_advisory)).or_default();
        if layer.is_own
            || layers.last().is_none_or(|last| {
                last.is_own || last.source.place != layer.source.place || last.source.wording != layer.source.wording
            })
        {
            layers.push(layer.clone());
        }
    }

    fn finish(self) -> impl Iterator<Item = Obligation> {
        self.layers.into_iter().filter_map(move |((function, _), mut layers)| {
            layers.retain(|layer| layer.is_own || !self.exempt.contains(&function));
            layers.sort_by_key(|layer| !layer.is_own);
            let (id, source) = ((*self.ids.get(&function)?).to_owned(), layers.first()?.source.clone());
            Some(Obligation { function, id, is_argument: false, source, demand: Demand::Pure(layers) })
        })
    }
}
