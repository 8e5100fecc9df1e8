//! A tiny language, written in the IR's text form.
//!
//! `T.s` answers selector `s` for type `T`, and `G.init` fills global `G`. On a receiver of unknown
//! type, `call` is a callback and any other selector reaches all its implementations. `V.get` and `V.set`
//! are the accessors of `V`'s field `b`. A name that starts with `_` is private, and one that starts with
//! `lib_` is a model.

use purity_engine::{Analysis, Budget, Detail, Progress, analyse};
use purity_ir::{
    Access, Body, BodyKind, Callers, Dispatch, Field, Mention, Models, Name, Op, Party, Program, Receiver, Role, Target,
};

/// The supertype of all but closures.
const ANY: &str = "Any";

const CALL_ALL: &str = "call all";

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
        self.analyse_some(&self.functions, Budget::default())
    }

    pub fn analyse_some(&self, functions: &[Name], budget: Budget) -> Analysis<'_> {
        analyse(self, functions, Detail::Classes, budget, &Progress::default())
    }

    pub fn member(&self, owner: Name, member: &str) -> Option<Name> {
        Some(format!("{owner}.{member}")).filter(|name| self.models.contains(name)).map(Name::from)
    }
}

impl Program for TextProgram<'_> {
    fn body(&self, function: Name) -> Body {
        if &*function == CALL_ALL {
            let body = self.models.parse("return send call($0, $1, $1) | send m($0, $1, $1)", function).unwrap();
            return Body { kind: BodyKind::Glue, ..body };
        }
        let Some(body) = self.models.body(&function, function) else { return Body::unreadable(function) };
        let role = function.strip_suffix(".init").map_or(Role::Ordinary, |global| Role::Initialiser(global.into()));
        let is_model = function.starts_with("lib_");
        let is_open = role == Role::Ordinary && !is_model && !function.starts_with('_');
        Body {
            kind: if is_model { BodyKind::Model } else { BodyKind::Source },
            role,
            is_own: !is_model,
            is_open,
            ..body
        }
    }

    fn search(&self, _mention: Mention) -> Option<Vec<Name>> {
        Some(self.functions.iter().copied().filter(|function| !function.starts_with("lib_")).collect())
    }

    fn callers(&self, function: Name) -> Option<Callers> {
        let ty = function.split_once('.').filter(|&(_, member)| member != "init").map(|(ty, _)| Name::new(ty));
        let by_value = self.functions.iter().filter_map(|&maker| Some((ty?, maker))).collect();
        Some(Callers { has_users: self.body(function).is_open, by_name: self.functions.clone(), by_value })
    }

    fn may_call(&self, op: &Op, receiver: Receiver, function: Name) -> bool {
        match *op {
            Op::Call { function: called, .. } => called == function,
            Op::Send { selector, .. } => self.dispatch(receiver, selector).targets.contains(&Target::method(function)),
            _ => false,
        }
    }

    fn call_all(&self, _ty: Name, _party: Party) -> Option<Name> {
        Some(CALL_ALL.into())
    }

    fn accessor(&self, receiver: Receiver, field: Field, access: Access) -> Option<Name> {
        let (Receiver::Exact(ty), true) = (receiver, field == Field::named("b")) else { return None };
        self.member(ty, if access == Access::Get { "get" } else { "set" })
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
        (self.member(exact, "call").or(self.member(exact, "get"))).is_none().then(|| ANY.into())
    }

    fn initialiser(&self, global: Name) -> Option<Name> {
        self.member(global, "init")
    }

    fn is_immutable(&self) -> bool {
        self.is_immutable
    }
}
