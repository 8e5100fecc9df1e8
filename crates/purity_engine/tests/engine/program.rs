//! A tiny language, written in the IR's text form.
//!
//! `T.s` answers selector `s` for type `T`, and `G.init` fills global `G`. On a receiver of unknown
//! type, `call` is a callback and any other selector reaches all its implementations. A name that
//! starts with `_` is a helper.

use purity_engine::{Analysis, Progress, analyse};
use purity_ir::{Body, BodyKind, Dispatch, Models, Name, Program, Receiver, Role, Target};

/// The supertype of all but closures.
const ANY: &str = "Any";

pub struct TextProgram<'a> {
    models: Models<'a>,
    pub functions: Vec<Name>,
    is_immutable: bool,
}

impl<'a> TextProgram<'a> {
    pub fn new(text: &'a str) -> Self {
        let models = Models::new([text]);
        assert_eq!(models.errors(), [""; 0]);
        let mut functions: Vec<_> = models.names().map(Name::new).collect();
        functions.sort_unstable();
        Self { models, functions, is_immutable: false }
    }

    pub fn immutable(text: &'a str) -> Self {
        Self { is_immutable: true, ..Self::new(text) }
    }

    pub fn analyse(&self) -> Analysis<'_> {
        analyse(self, &self.functions, &[], &Progress::default())
    }

    pub fn member(&self, owner: Name, member: &str) -> Option<Name> {
        Some(format!("{owner}.{member}")).filter(|name| self.models.contains(name)).map(Name::from)
    }
}

impl Program for TextProgram<'_> {
    fn body(&self, function: Name) -> Body {
        let Some(body) = self.models.body(&function, function) else { return Body::unreadable(function) };
        Body {
            kind: BodyKind::Source,
            role: if function.starts_with('_') { Role::Helper } else { Role::Ordinary },
            ..body
        }
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        match receiver {
            Receiver::Declared(Some(ty)) if &*ty == ANY => self.dispatch(Receiver::Declared(None), selector),
            Receiver::Exact(ty) | Receiver::Declared(Some(ty)) => {
                Dispatch::settled(self.member(ty, &selector).map(Target::method))
            }
            Receiver::Declared(None) if &*selector == "call" => Dispatch::callback([]),
            Receiver::Declared(None) => {
                let implements =
                    |function: &&Name| function.split_once('.').is_some_and(|(_, member)| member == &*selector);
                Dispatch::open(self.functions.iter().filter(implements).copied().map(Target::method))
            }
        }
    }

    fn narrow(&self, value: Receiver, to: Name) -> Option<Name> {
        match value {
            Receiver::Exact(ty) | Receiver::Declared(Some(ty)) if ty != to && &*ty != ANY => None,
            _ => Some(to),
        }
    }

    fn supertype(&self, exact: Name) -> Option<Name> {
        self.member(exact, "call").is_none().then(|| ANY.into())
    }

    fn initialiser(&self, global: Name) -> Option<Name> {
        self.member(global, "init")
    }

    fn is_immutable(&self) -> bool {
        self.is_immutable
    }
}
