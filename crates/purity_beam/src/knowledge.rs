//! What is known about functions without reading them: the configuration, presets and bundled models.

use std::collections::BTreeMap;

use purity_frontend::Known;
use purity_ir::{Arguments, Body, BodyKind, Field, Instruction, Models, Name, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lower::Callee;
use crate::names::Mfa;

const BUNDLED: &[&str] = &[
    include_str!("../models/shorthands.ir"),
    include_str!("../models/erlang.ir"),
    include_str!("../models/erts.ir"),
    include_str!("../models/stdlib.ir"),
    include_str!("../models/kernel.ir"),
    include_str!("../models/crypto.ir"),
    include_str!("../models/elixir_core.ir"),
    include_str!("../models/elixir_effects.ir"),
    include_str!("../models/elixir_enum.ir"),
    include_str!("../models/elixir_stream.ir"),
    include_str!("../models/libraries.ir"),
];

const KEY: &str = "KEY";

/// The models of a library.
pub struct Preset {
    /// What the configuration calls it, to switch it on where the library cannot be seen.
    pub name: &'static str,
    /// A module that shows that the library is a dependency.
    pub sign: &'static str,
    models: &'static str,
}

pub const PRESETS: [Preset; 9] = [
    Preset { name: "decimal", sign: "Elixir.Decimal", models: include_str!("../models/presets/decimal.ir") },
    Preset { name: "ecto", sign: "Elixir.Ecto", models: include_str!("../models/presets/ecto.ir") },
    Preset { name: "finch", sign: "Elixir.Finch", models: include_str!("../models/presets/finch.ir") },
    Preset { name: "gettext", sign: "Elixir.Gettext", models: include_str!("../models/presets/gettext.ir") },
    Preset {
        name: "live_view",
        sign: "Elixir.Phoenix.LiveView",
        models: include_str!("../models/presets/live_view.ir"),
    },
    Preset { name: "oban", sign: "Elixir.Oban", models: include_str!("../models/presets/oban.ir") },
    Preset { name: "phoenix", sign: "Elixir.Phoenix", models: include_str!("../models/presets/phoenix.ir") },
    Preset { name: "plug", sign: "Elixir.Plug.Conn", models: include_str!("../models/presets/plug.ir") },
    Preset { name: "req", sign: "Elixir.Req", models: include_str!("../models/presets/req.ir") },
];

pub struct Knowledge {
    models: Models<'static>,
    configured: BTreeMap<String, Known>,
    /// What comes before the first `:` or `~` of each model's name, which spares most functions a look-up.
    owners: FxHashSet<String>,
    /// The keys of the options that models ask for.
    options: FxHashSet<String>,
    variants: FxHashMap<Name, Vec<Variant>>,
}

/// The model `FUNCTION~POSITION:WORD`, which holds for calls that spell that word as that argument.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    /// From 0.
    pub position: usize,
    pattern: String,
    pub model: Name,
}

impl Variant {
    fn parse(model: &str) -> Option<(Name, Self)> {
        let (function, condition) = model.split_once('~')?;
        let (position, pattern) = condition.split_once(':')?;
        let position = position.parse::<usize>().ok()?.checked_sub(1)?;
        Some((function.into(), Self { position, pattern: pattern.to_owned(), model: model.into() }))
    }

    /// `_` fits any word, and hands the model that very atom.
    pub fn takes_atom(&self) -> bool {
        self.pattern == "_"
    }

    /// `KEY` fits a literal key of a map, for which the model's field of that name then stands.
    pub fn takes_key(&self) -> bool {
        self.pattern == KEY
    }

    /// A pattern that starts with `*` fits any word that holds the rest.
    pub fn fits(&self, word: &str) -> bool {
        self.takes_atom() || self.pattern.strip_prefix('*').map_or(word == self.pattern, |part| word.contains(part))
    }
}

impl Knowledge {
    /// `configured` is keyed by the ids that reports show. Presets of other ecosystems are ignored.
    pub fn new(configured: BTreeMap<String, Known>, presets: &[String]) -> Self {
        let chosen = PRESETS.iter().filter(|preset| presets.iter().any(|name| name == preset.name));
        let models = Models::new(BUNDLED.iter().copied().chain(chosen.map(|preset| preset.models)));
        let owners: FxHashSet<_> = models.names().filter_map(|name| name.split([':', '~']).next()).collect();
        let options = models.names().filter_map(|key| Some(key.strip_prefix("option~")?.to_owned())).collect();
        let mut found: Vec<_> = models.names().filter_map(Variant::parse).collect();
        // Options come last, and say the most.
        found.sort_by(|one, other| other.cmp(one));
        let mut variants: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (function, variant) in found {
            variants.entry(function).or_default().push(variant);
        }
        let owners = owners.into_iter().map(str::to_owned).collect();
        Self { models, configured, owners, options, variants }
    }

    /// Whether something stands in for a function's own code.
    pub(crate) fn describes(&self, function: Mfa) -> bool {
        self.is_configured(function) || self.find(function, || true).is_some()
    }

    pub(crate) fn variants(&self, function: Name) -> impl Iterator<Item = &Variant> {
        self.variants.get(&function).into_iter().flatten()
    }

    pub(crate) fn is_option(&self, key: &str) -> bool {
        self.options.contains(key)
    }

    /// The functions that change a setting, which the model `SETTING~setters` calls.
    pub(crate) fn setters(&self, setting: &str) -> Vec<Name> {
        let body = self.helper(setting, "setters").and_then(|model| self.helper_body(model));
        let called = |instruction: Instruction| match instruction.op {
            Op::Call { function, .. } => Some(function),
            _ => None,
        };
        body.into_iter().flat_map(|body| body.instructions).filter_map(called).collect()
    }

    pub(crate) fn all_setters(&self) -> Vec<Name> {
        self.models.names().filter_map(|key| key.strip_suffix("~setters")).flat_map(|it| self.setters(it)).collect()
    }

    pub(crate) fn is_configured(&self, function: Mfa) -> bool {
        !self.configured.is_empty() && self.configured.contains_key(&function.label())
    }

    /// The body that stands for a function. A model of a whole module covers only what is `exported`.
    pub(crate) fn body(&self, function: Mfa, exported: impl FnOnce() -> bool) -> Option<Body> {
        if self.is_configured(function) {
            let label = function.label();
            return Some(self.configured[&label].body(label.into(), 0, |builder, index, values| {
                let (fun, arguments) =
                    (builder.param(index), Arguments { spread: Some(values), ..Arguments::default() });
                builder.send("call/*".into(), fun, arguments)
            }));
        }
        let model = self.models.body(&self.find(function, exported)?, function.label().into())?;
        Some(without_missing_arguments(model, function))
    }

    fn find(&self, function: Mfa, exported: impl FnOnce() -> bool) -> Option<String> {
        let Mfa { module, name, .. } = function;
        if !self.owners.contains(module) {
            return None;
        }
        let modelled = |key: String| self.models.contains(&key).then_some(key);
        let whole_module =
            || modelled(format!("{module}:*")).filter(|_| !crate::names::is_generated(name) && exported());
        let key =
            modelled(function.to_string()).or_else(|| modelled(format!("{module}:{name}/*"))).or_else(whole_module)?;
        (self.models.text(&key) != Some("follow")).then_some(key)
    }

    /// How much of a call its model needs.
    pub(crate) fn callee(&self, function: Mfa) -> Callee {
        let name = function.intern();
        let Some(model) = self.body(function, || true) else { return Callee::Function(name) };
        let takes = |instruction: &Instruction| matches!(instruction.op, Op::Param { .. } | Op::Rest { .. });
        match model.instructions[..] {
            [Instruction { op: Op::Const { ty, .. }, .. }, Instruction { op: Op::Return(_), .. }] => {
                Callee::Constant(ty)
            }
            _ if model.instructions.iter().any(takes) => Callee::Function(name),
            _ => Callee::Blind(name),
        }
    }

    /// The model that replaces a callee in one module only.
    pub(crate) fn at_call_site(&self, site: &str, callee: Mfa) -> Option<Name> {
        self.owners.contains(site).then(|| self.helper(site, &callee.to_string()))?
    }

    /// The model that runs where a struct of this type is built.
    pub(crate) fn on_making(&self, ty: Name) -> Option<Name> {
        self.owners.contains(ty.as_str()).then(|| self.helper(&ty, "made"))?
    }

    /// The name of the model `OWNER~SUBJECT`, if there is one. These are glue: no program can name them.
    pub(crate) fn helper(&self, owner: &str, subject: &str) -> Option<Name> {
        let key = format!("{owner}~{subject}");
        self.models.contains(&key).then(|| key.into())
    }

    pub(crate) fn helper_body(&self, name: Name) -> Option<Body> {
        let (owner, _) = name.split_once('~')?;
        if let Some((start, key)) = name.split_once(":KEY ") {
            return Some(with_key(self.helper_body(format!("{start}:{KEY}").into())?, key));
        }
        match Mfa::parse(owner) {
            Some(varied) => Some(without_missing_arguments(self.models.body(&name, varied.label().into())?, varied)),
            None => Some(Body { kind: BodyKind::Glue, ..self.models.body(&name, name)? }),
        }
    }
}

fn with_key(mut model: Body, key: &str) -> Body {
    let fill = |field: &mut Field| {
        if *field == Field::named(KEY) {
            *field = Field::named(key);
        }
    };
    for instruction in &mut model.instructions {
        match &mut instruction.op {
            Op::Load { field, .. } => fill(field),
            Op::New { object, .. } => object.fields.iter_mut().for_each(|(field, _)| fill(field)),
            _ => {}
        }
    }
    model
}

/// A model of several arities names arguments that the smaller ones lack.
fn without_missing_arguments(mut model: Body, function: Mfa) -> Body {
    model.instructions.retain(|instruction| match instruction.op {
        Op::Param { index, .. } | Op::Rest { from: index, .. } => u32::from(index) < function.arity,
        _ => true,
    });
    model
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_is_well_formed() {
        let presets = PRESETS.map(|preset| preset.name.to_owned());
        assert_eq!(Knowledge::new(BTreeMap::new(), &presets).models.errors(), [""; 0]);
    }

    /// A later release may add a function, or an arity, that the wildcard would then vouch for.
    #[test]
    fn no_wildcard_says_that_a_function_is_harmless() {
        let Knowledge { models, .. } = Knowledge::new(BTreeMap::new(), &PRESETS.map(|preset| preset.name.to_owned()));
        let is_harmless = |name: &&str| {
            let body = models.body(name, Name::new(name)).unwrap();
            let has_effect = body.instructions.iter().any(|instruction| matches!(instruction.op, Op::Effect { .. }));
            !has_effect && models.text(name) != Some("follow")
        };
        let wildcards: Vec<_> = models.names().filter(|name| name.ends_with("/*") || name.ends_with(":*")).collect();
        assert!(wildcards.contains(&"ets:*"));
        assert_eq!(wildcards.into_iter().filter(is_harmless).collect::<Vec<_>>(), [""; 0]);
    }
}
