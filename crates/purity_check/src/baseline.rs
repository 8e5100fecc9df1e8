//! Findings that a team has accepted for now.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// Keyed by function and effect, so that moving code about changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    functions: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("it has format version {0}, and this `purity` reads version {VERSION}")]
    Version(u32),
    #[error(transparent)]
    Syntax(#[from] serde_json::Error),
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match serde_json::from_str::<Versioned>(text)?.version {
            VERSION => Ok(serde_json::from_str(text)?),
            other => Err(BaselineError::Version(other)),
        }
    }

    pub fn into_text(self) -> String {
        let text = serde_json::to_string_pretty(&Self { version: VERSION, ..self });
        text.expect("maps of strings always serialise") + "\n"
    }

    pub fn contains(&self, function: &str, effect: &str) -> bool {
        self.functions.get(function).is_some_and(|effects| effects.contains(effect))
    }

    /// Each function and effect.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.functions
            .iter()
            .flat_map(|(function, effects)| effects.iter().map(move |effect| (function.as_str(), effect.as_str())))
    }
}

impl<S: Into<String>> FromIterator<(S, S)> for Baseline {
    fn from_iter<I: IntoIterator<Item = (S, S)>>(entries: I) -> Self {
        let mut baseline = Self::default();
        for (function, effect) in entries {
            baseline.functions.entry(function.into()).or_default().insert(effect.into());
        }
        baseline
    }
}
