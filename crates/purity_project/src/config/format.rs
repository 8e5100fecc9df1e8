//! The shape of `purity.toml`. The doc comments here become the descriptions in its JSON schema.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroU8;

use purity_frontend::Known;
use purity_ir::Class;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

/// Configuration for purity.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "purity.toml")]
pub struct File {
    /// Regions of the project that must stay pure.
    #[serde(default)]
    pub claim: Vec<Claim>,
    /// What functions do, by their ids, where purity cannot see it.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Behaviour>")]
    pub known: BTreeMap<Spanned<String>, Behaviour>,
    /// Bundled models of libraries to switch on.
    #[serde(default)]
    pub presets: Vec<Preset>,
    /// How much each rule counts, by its name: `react`, `redux`, `temporal`, `bundler`, or one of your own.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Level>")]
    pub rules: BTreeMap<Spanned<String>, Level>,
    /// Rules of your own.
    #[serde(default)]
    pub rule: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Off,
}

/// The function that is passed to a call must be pure.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: String,
    /// The id of the function that is called. It may leave out the parameters or the arity.
    #[schemars(with = "String")]
    pub call: Spanned<String>,
    /// The position of the argument, from 1.
    pub argument: NonZeroU8,
    /// The classes that the function may have.
    #[serde(default)]
    pub except: Vec<ClassName>,
    /// Why, for findings to say: "a transaction may be retried".
    pub reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// A module, class, file, folder or function. Globs are allowed.
    #[serde(rename = "match")]
    #[schemars(with = "String")]
    pub pattern: Spanned<String>,
    /// The classes that its functions may have.
    #[serde(default)]
    pub except: Vec<ClassName>,
    /// Patterns for the functions that it does not cover.
    #[serde(default)]
    pub exempt: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    /// It has no effect.
    Pure,
    /// It has effects of these classes.
    Impure(#[serde(deserialize_with = "not_empty")] Vec<ClassName>),
    /// It is pure if the functions at these argument positions, from 1, are.
    Conditional(#[serde(deserialize_with = "not_empty")] Vec<NonZeroU8>),
}

/// An empty list would quietly mean "pure".
fn not_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = Vec::deserialize(deserializer)?;
    if items.is_empty() {
        Err(D::Error::invalid_value(Unexpected::Other("empty list"), &"at least one item"))
    } else {
        Ok(items)
    }
}

impl From<Behaviour> for Known {
    fn from(behaviour: Behaviour) -> Self {
        match behaviour {
            Behaviour::Pure => Self::Pure,
            Behaviour::Impure(classes) => Self::Impure(classes.into_iter().map(|class| class.0).collect()),
            Behaviour::Conditional(positions) => {
                Self::Conditional(positions.into_iter().map(|position| position.get().into()).collect())
            }
        }
    }
}

/// A string from a fixed list. Its errors are worded like serde's own, so that they get the same hint.
macro_rules! one_of {
    ($type:ident($inner:ty), $noun:literal, $choices:expr) => {
        pub struct $type(pub $inner);

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let given = String::deserialize(deserializer)?;
                $choices.find(|(name, _)| *name == given).map(|(_, value)| Self(value)).ok_or_else(|| {
                    let names: Vec<_> = $choices.map(|(name, _)| name).collect();
                    D::Error::custom(format!("unknown {} `{given}`, expected one of `{}`", $noun, names.join("`, `")))
                })
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "enum": $choices.map(|(name, _)| name).collect::<Vec<_>>() })
            }
        }
    };
}

one_of!(ClassName(Class), "class", Class::ALL.iter().map(|&class| (class.name(), class)));
one_of!(Preset(&'static str), "preset", purity_beam::PRESETS.iter().map(|preset| (preset.name, preset.name)));
