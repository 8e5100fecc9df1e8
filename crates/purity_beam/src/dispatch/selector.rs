//! The selectors that lowering and the models send.

use purity_ir::Omission;

use super::Tie;
use super::protocols::COLLECTIONS;
use crate::names::Mfa;

/// An arity is `None` where it is written `*`: the arguments came from a list.
#[derive(Clone, Copy)]
pub(super) enum Selector<'a> {
    /// `call/N` calls a fun. `?call/N` is weak: it is for values that are usually data, and makes a
    /// condition only where a guard shows a fun.
    Call { arity: Option<u32>, weak: bool },
    /// `apply` goes to a function's name, with a module and a list of arguments. `?apply` is weak.
    Apply { weak: bool },
    /// `apply_plain` goes to a module, and calls its functions with names such as `error`, which are not followed.
    ApplyPlain,
    /// Goes to a module's name.
    Remote { name: &'a str, arity: Option<u32>, doubt: Doubt },
    /// `option.KEY` goes to an item of a list of options, and gives its value if it can have that key.
    Option(&'a str),
    /// `entry.TABLE.FIELD` goes to a key, and gives part of what any module's `TABLE/0` has under it.
    Entry(&'a str),
    /// `each` runs through an enumerable, and gives its elements.
    Each,
    /// `collect` puts an item into a collectable, and gives the result.
    Collect,
    /// `Protocol:name/N`. After `own~` it reaches only implementations that are not Elixir's.
    Protocol { function: Mfa<'a>, own: bool },
    /// `as~SELECTOR` goes to a map's `#tag`, and acts like `SELECTOR` sent to a struct of that module.
    Tagged(&'a str),
    /// `maybe~SELECTOR` is the same for a value that a map holds under a key that may be `__struct__`.
    Retagged(&'a str),
    /// `tail~SELECTOR` goes to the end of a list, and acts like `SELECTOR` where that is seen to be no list.
    Improper(&'a str),
}

/// What a remote call does when nothing shows which module it goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    /// `:name/N` in the project, and `^name/N` in a library, reach every implementation of a callback of that name.
    Search(Tie),
    /// `.name/0` is taken for a field of a map.
    Field,
    /// `?name/N` makes a condition, as a fun would.
    Callback,
    /// `%name/N` reaches the project's structs that have such a function.
    Struct,
}

impl<'a> Selector<'a> {
    /// The selector that any `as~`, `maybe~` and `tail~` are wrapped round.
    pub fn innermost(text: &'a str) -> Option<Self> {
        match Self::parse(text)? {
            Self::Tagged(inner) | Self::Retagged(inner) | Self::Improper(inner) => Self::innermost(inner),
            plain => Some(plain),
        }
    }

    pub fn parse(text: &'a str) -> Option<Self> {
        match text.split_once('~') {
            Some(("as", inner)) => return Some(Self::Tagged(inner)),
            Some(("maybe", inner)) => return Some(Self::Retagged(inner)),
            Some(("tail", inner)) => return Some(Self::Improper(inner)),
            _ => {}
        }
        let Some((head, arity)) = text.rsplit_once('/') else {
            return match text {
                "apply" | "?apply" => Some(Self::Apply { weak: text != "apply" }),
                "apply_plain" => Some(Self::ApplyPlain),
                "each" => Some(Self::Each),
                "collect" => Some(Self::Collect),
                _ if let Some(table) = text.strip_prefix("entry.") => Some(Self::Entry(table)),
                _ => text.strip_prefix("option.").map(Self::Option),
            };
        };
        let arity = arity.parse().ok();
        let remote = |doubt| Self::Remote { name: &head[1..], arity, doubt };
        Some(match head.as_bytes() {
            b"call" => Self::Call { arity, weak: false },
            b"?call" => Self::Call { arity, weak: true },
            [b':', ..] => remote(Doubt::Search(Tie::Project)),
            [b'^', ..] => remote(Doubt::Search(Tie::Library)),
            [b'.', ..] => remote(Doubt::Field),
            [b'?', ..] => remote(Doubt::Callback),
            [b'%', ..] => remote(Doubt::Struct),
            _ => {
                Self::Protocol { function: Mfa::parse(text.trim_start_matches("own~"))?, own: text.starts_with("own~") }
            }
        })
    }
}

/// What a selector does, in users' words.
pub(crate) fn spell_selector(selector: &str) -> Option<String> {
    Some(match Selector::innermost(selector)? {
        Selector::Call { .. } => "a call".to_owned(),
        Selector::Apply { .. } | Selector::ApplyPlain => "apply/3".to_owned(),
        Selector::Each => "Enumerable.reduce/3".to_owned(),
        Selector::Collect => "Collectable.into/1".to_owned(),
        Selector::Option(key) => format!("a look-up of the option :{key}"),
        Selector::Protocol { function, .. } => function.label(),
        Selector::Remote { name, arity, .. } => {
            arity.map_or_else(|| name.to_owned(), |arity| format!("{name}/{arity}"))
        }
        _ => return None,
    })
}

/// A protocol, or a struct's callback, reaches each implementation but those that count by contract.
pub(crate) fn omission(selector: &str) -> Omission {
    match Selector::innermost(selector) {
        Some(Selector::Each | Selector::Collect) => Omission::ContractBreakers,
        Some(Selector::Protocol { function, .. }) if COLLECTIONS.contains(&function.module) => {
            Omission::ContractBreakers
        }
        Some(Selector::Protocol { .. } | Selector::Remote { doubt: Doubt::Struct, .. }) => Omission::Nothing,
        Some(Selector::Call { weak: true, .. } | Selector::Apply { weak: true }) => Omission::AllButArguments,
        _ => Omission::LostValues,
    }
}
