//! How functions are named in the IR (`Elixir.Enum:map/2`) and for users (`Enum.map/2`).

use std::fmt;
use std::sync::LazyLock;

use purity_ir::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mfa<'a> {
    pub module: &'a str,
    pub name: &'a str,
    pub arity: u32,
}

impl<'a> Mfa<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (module, rest) = text.split_once(':')?;
        let (name, arity) = rest.rsplit_once('/')?;
        Some(Self { module, name, arity: arity.parse().ok().filter(|&arity| arity < 256)? })
    }

    pub fn intern(self) -> Name {
        Name::from(self.spelt(self.module, ":"))
    }

    /// The function that this is part of, if a compiler split it off.
    pub fn owner(self) -> Self {
        let (name, arity) = owner(self.name).unwrap_or((self.name, self.arity));
        Self { name: name.split_once(" (overridable ").map_or(name, |(name, _)| name), arity, ..self }
    }

    /// Its owner, as the language spells it.
    pub fn label(self) -> String {
        match self.module.strip_prefix("Elixir.") {
            Some(module) => self.owner().spelt(module, "."),
            None => self.owner().spelt(self.module, ":"),
        }
    }

    /// Every function is spelt several times, and `format!` would show in a profile.
    fn spelt(self, module: &str, separator: &str) -> String {
        static ARITIES: LazyLock<Vec<String>> = LazyLock::new(|| (0..256).map(|arity| arity.to_string()).collect());
        let arity = ARITIES.get(self.arity as usize).map_or("?", String::as_str);
        [module, separator, self.name, "/", arity].concat()
    }
}

impl fmt::Display for Mfa<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}/{}", self.module, self.name, self.arity)
    }
}

/// The function that holds `-f/1-fun-0-`, `-f/1-lc$^0/1-0-` or `-inlined-f/1-`.
fn owner(generated: &str) -> Option<(&str, u32)> {
    let inner = generated.strip_prefix("-inlined-").or_else(|| generated.strip_prefix('-'))?;
    inner.match_indices('/').find_map(|(at, _)| Some((&inner[..at], inner[at + 1..].split_once('-')?.0.parse().ok()?)))
}

/// Erlang's compiler makes each into a function, and gives the call of it no line.
pub(crate) fn is_comprehension(name: &str) -> bool {
    name.starts_with('-') && name.contains("$^")
}

pub(crate) fn module_label(module: &str) -> &str {
    module.strip_prefix("Elixir.").unwrap_or(module)
}

/// The module of an id such as `lists:map/2` or `Enum.map/2`.
pub(crate) fn module_of(id: &str) -> Option<String> {
    match id.split_once(':') {
        Some((module, _)) => Some(module.to_owned()),
        None => Some(format!("Elixir.{}", id.rsplit_once('.')?.0)),
    }
}

/// What the macros of Ecto and Phoenix add to a module, for themselves and for Mix to call.
const BOOKKEEPING: [&str; 7] = [
    "__changeset__",
    "__components__",
    "__mix_recompile__?",
    "__phoenix_component_verify__",
    "__phoenix_recompile__?",
    "__phoenix_verify_routes__",
    "__schema__",
];

/// Whether a compiler or a framework wrote this function, and not a person or one of their macros.
pub(crate) fn is_generated(name: &str) -> bool {
    matches!(name, "module_info" | "behaviour_info" | "__info__" | "__struct__" | "__protocol__" | "__impl__")
        || BOOKKEEPING.contains(&name)
        || name.starts_with("MACRO-")
        || name.contains(" (overridable ")
        || owner(name).is_some()
}

/// A fun that captures variables is entered through a body of its own, which unpacks them.
pub(crate) fn closure_entry(function: Name, captures: u32) -> Name {
    Name::from(format!("{function}@{captures}"))
}

/// The function and the count of captures in a name that may come from [`closure_entry`].
pub(crate) fn split_captures(name: &str) -> (&str, u32) {
    let split = name.rsplit_once('@').and_then(|(function, captures)| Some((function, captures.parse().ok()?)));
    split.unwrap_or((name, 0))
}
