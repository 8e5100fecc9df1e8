//! What is known about functions without reading them: the configuration, presets and bundled models.

use std::collections::BTreeMap;

use purity_ir::{Arguments, Body, BodyKind, Instruction, Known, Models, Name, Op};
use rustc_hash::FxHashSet;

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

/// The name and the models of each library that the configuration can switch on.
pub const PRESETS: [(&str, &str); 2] =
    [("ecto", include_str!("../models/presets/ecto.ir")), ("gettext", include_str!("../models/presets/gettext.ir"))];

pub struct Knowledge {
    models: Models<'static>,
    configured: BTreeMap<String, Known>,
    /// What comes before the first `:` or `~` of each model's name, which spares most functions a look-up.
    owners: FxHashSet<String>,
    /// The names of the modelled functions that take no arguments.
    nullary: FxHashSet<String>,
}

impl Knowledge {
    /// `configured` is keyed by the ids that reports show. Presets of other ecosystems are ignored.
    pub fn new(configured: BTreeMap<String, Known>, presets: &[String]) -> Self {
        let chosen = PRESETS.iter().filter(|(name, _)| presets.iter().any(|preset| preset == name));
        let models = Models::new(BUNDLED.iter().copied().chain(chosen.map(|(_, text)| *text)));
        let owners: FxHashSet<_> = models.names().filter_map(|name| name.split([':', '~']).next()).collect();
        let nullary = models.names().filter_map(|key| Some(key.strip_suffix("/0")?.split_once(':')?.1.to_owned()));
        Self { owners: owners.into_iter().map(str::to_owned).collect(), nullary: nullary.collect(), models, configured }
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
        let mut model = self.models.body(&self.find(function, exported)?, function.label().into())?;
        // A model of several arities names arguments that the smaller ones lack.
        model.instructions.retain(|instruction| match instruction.op {
            Op::Param { index, .. } | Op::Rest { from: index, .. } => u32::from(index) < function.arity,
            _ => true,
        });
        Some(model)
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
        self.owners.contains(site).then(|| self.helper(site, &format!("{}:{}", callee.module, callee.name)))?
    }

    /// The name of the model `OWNER~SUBJECT`, if there is one. These are glue: no program can name them.
    pub(crate) fn helper(&self, owner: &str, subject: &str) -> Option<Name> {
        let key = format!("{owner}~{subject}");
        self.models.contains(&key).then(|| key.into())
    }

    pub(crate) fn helper_body(&self, name: Name) -> Option<Body> {
        let body = name.contains('~').then(|| self.models.body(&name, name))??;
        Some(Body { kind: BodyKind::Glue, ..body })
    }

    pub(crate) fn has_nullary(&self, name: &str) -> bool {
        self.nullary.contains(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_is_well_formed() {
        let presets = PRESETS.map(|(name, _)| name.to_owned());
        assert_eq!(Knowledge::new(BTreeMap::new(), &presets).models.errors(), [""; 0]);
    }
}
