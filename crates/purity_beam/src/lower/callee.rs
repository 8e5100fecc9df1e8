//! How a call of another module's function is lowered. It is decided once for each import.

use purity_ir::Name;

use crate::Beam;
use crate::names::Mfa;
use crate::types::COMMON;
use crate::unit::Unit;

/// What a call of an imported function comes to.
#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Function(Name),
    /// A function whose model makes no use of its arguments, so that they can be left out.
    Blind(Name),
    /// A pure function whose result is always of this type, so that the call can be left out.
    Constant(Name),
    Protocol(Name),
    /// With the function to call where the arguments are not literal.
    Special(Special, Name),
}

/// The built-ins whose literal arguments say more than a model can.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    Raise,
    Throw,
    NifError,
    Element,
    SetElement,
    Head,
    Tail,
    /// `(key, map)`, and perhaps a default.
    KeyThenMap,
    /// `(map, key)`, and perhaps a default.
    MapThenKey,
    /// `container[key]`.
    Access,
    /// `(key, value, map)`.
    Put,
    ApplyFun,
    ApplyName,
    MakeFun,
    /// What `map.field` does when `map` is no map, from Elixir 1.17.
    Dot,
    Warn,
    ProcessInfo,
    /// It has models for certain literal arguments.
    Varied,
}

impl Callee {
    pub(super) fn resolve(beam: &Beam, unit: &Unit, callee: Mfa) -> Self {
        let function = callee.intern();
        if beam.knowledge.is_configured(callee) {
            return Self::Function(function);
        }
        if let Some(model) = beam.knowledge.at_call_site(&unit.name, callee) {
            return Self::Function(model);
        }
        let special = match (callee.module, callee.name, callee.arity) {
            ("erlang", "error", 1..=3) | ("erlang", "exit", 1) => Special::Raise,
            ("erlang", "throw", 1) => Special::Throw,
            ("erlang", "nif_error", 1 | 2) => Special::NifError,
            ("erlang", "element", 2) => Special::Element,
            ("erlang", "setelement", 3) => Special::SetElement,
            ("erlang", "hd", 1) => Special::Head,
            ("erlang", "tl", 1) => Special::Tail,
            ("erlang", "map_get", 2) | ("maps", "get", 2 | 3) => Special::KeyThenMap,
            ("Elixir.Map", "get", 2 | 3) | ("Elixir.Map", "fetch!", 2) => Special::MapThenKey,
            ("Elixir.Access", "get", 2) => Special::Access,
            ("maps", "put" | "update", 3) => Special::Put,
            ("erlang", "apply", 2) => Special::ApplyFun,
            ("erlang", "apply", 3) => Special::ApplyName,
            ("erlang", "make_fun", 3) => Special::MakeFun,
            ("elixir_erl_pass", "no_parens_remote", 2) => Special::Dot,
            ("erlang", "process_info", 2) | ("Elixir.Process", "info", 2) => Special::ProcessInfo,
            ("Elixir.IO", "warn", 1) => Special::Warn,
            // A derived `Inspect` asks its struct for the fields.
            (_, "__info__", 1) if unit.name.starts_with("Elixir.Inspect.") => return Self::Constant(COMMON.names),
            _ if beam.knowledge.variants(function).next().is_some() => Special::Varied,
            _ if beam.is_protocol_function(callee) => return Self::Protocol(function),
            _ => return beam.callees.get(function, || beam.knowledge.callee(callee)),
        };
        Self::Special(special, function)
    }
}
