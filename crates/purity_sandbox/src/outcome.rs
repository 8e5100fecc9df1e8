//! What running a function has shown.

use std::path::PathBuf;

use purity_ir::Class;
use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Debug)]
pub struct Evidence {
    pub calls: u64,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// No call showed an effect, and at least one ran to its end.
    Held,
    /// One effect of each class that was seen, and never none.
    Refuted(Vec<Effect>),
    /// The reason.
    Untested(String),
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub class: Class,
    /// What was done: `Date.now`, or `changes argument 1`.
    pub origin: String,
    pub location: Option<Location>,
    /// The calls that show it, as source code.
    pub counterexample: String,
}

#[derive(Clone, Debug)]
pub struct Location {
    pub path: PathBuf,
    pub line: u32,
}

impl Evidence {
    pub(crate) fn untested(reason: impl Into<String>) -> Self {
        Self { calls: 0, outcome: Outcome::Untested(reason.into()) }
    }
}

/// A function's results, as the runtime writes them.
#[derive(Deserialize)]
pub(crate) struct Report {
    pub id: usize,
    pub calls: u64,
    pub effects: Vec<Sighting>,
    /// Why the calls say nothing, if they showed no effect.
    pub doubt: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Sighting {
    #[serde(deserialize_with = "class")]
    class: Class,
    origin: String,
    /// Innermost first.
    stack: Vec<Position>,
    counterexample: String,
}

/// A place in the code that ran. Lines and columns count from 1.
#[derive(Deserialize)]
pub(crate) struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

fn class<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Class, D::Error> {
    let name = String::deserialize(deserializer)?;
    Class::parse(&name).ok_or_else(|| de::Error::custom(format!("`{name}` is not a class of effect")))
}

impl Report {
    /// `locate` gives the place in the project's source for a position, if there is one.
    pub fn into_evidence(mut self, locate: impl Fn(&Position) -> Option<Location>) -> Evidence {
        self.effects.sort_by(|a, b| a.rank().cmp(&b.rank()));
        self.effects.dedup_by_key(|sighting| sighting.class);
        let effects: Vec<_> = (self.effects.into_iter())
            .map(|Sighting { class, origin, stack, counterexample }| Effect {
                class,
                origin,
                location: stack.iter().find_map(&locate),
                counterexample,
            })
            .collect();
        let outcome = if effects.is_empty() {
            self.doubt.map_or(Outcome::Held, Outcome::Untested)
        } else {
            Outcome::Refuted(effects)
        };
        Evidence { calls: self.calls, outcome }
    }
}

impl Sighting {
    /// Of several sightings of one class, the shortest is shown.
    fn rank(&self) -> (Class, usize, &str) {
        (self.class, self.counterexample.len(), &self.counterexample)
    }
}
