//! Wrappers. An implementation that calls another of its kind says nothing about the one at the end of the line.

use purity_ir::{Name, Op, Program};
use rustc_hash::FxHashSet;

use super::Selector;
use crate::Beam;
use crate::library::Tier;
use crate::names::Mfa;

/// An implementation that reaches this many functions, none of which forwards, does work of its own.
const MAX_FUNCTIONS: usize = 200;

impl Beam {
    /// Whether a function, or one of its helpers and funs, makes a send of a certain kind.
    pub(super) fn forwards(&self, function: Name, is_same_kind: impl Fn(Selector) -> bool) -> bool {
        let (mut seen, mut pending) = (FxHashSet::from_iter([function]), vec![function]);
        while let Some(function) = pending.pop().filter(|_| seen.len() < MAX_FUNCTIONS) {
            for instruction in self.body(function).instructions {
                let next = match instruction.op {
                    Op::Send { selector, .. } if Selector::parse(selector.as_str()).is_some_and(&is_same_kind) => {
                        return true;
                    }
                    Op::Call { function, .. } => Some(function),
                    Op::Const { ty, .. } => ty.strip_prefix('&').map(Name::new),
                    Op::New { object, .. } => object.ty.strip_prefix('&').map(Name::new),
                    _ => None,
                };
                pending.extend(next.filter(|&next| self.may_be_helper(next) && seen.insert(next)));
            }
        }
        false
    }

    fn may_be_helper(&self, function: Name) -> bool {
        let module = function.split_once(':').map(|(module, _)| module);
        let is_outside = |module| self.library.listing(module).is_none_or(|it| it.tier == Tier::Platform);
        function.starts_with('~') || !module.is_none_or(is_outside)
    }

    pub(super) fn forwards_in_protocol(&self, function: Name, protocol: &str) -> bool {
        self.forwards(function, |selector| {
            matches!(selector, Selector::Protocol { function: Mfa { module, .. }, .. } if module == protocol)
        })
    }
}
