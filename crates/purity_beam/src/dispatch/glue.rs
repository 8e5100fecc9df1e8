//! Small bodies that dispatch makes up. Each is written out in its own name.

use purity_ir::{Arguments, Body, BodyKind, Builder, Class, Field, Name, Target};

use crate::names::Mfa;
use crate::types::{COMMON, atom_type};

#[derive(Clone, Copy)]
pub(crate) enum Glue<'a> {
    /// Loses the trail at this origin.
    Lost(&'a str),
    /// Notes that a computed module is taken to implement this behaviour.
    Implements(&'a str),
    /// Sends this selector to the tail of a list, which need not be a list.
    Tail(&'a str),
    /// Sends this selector to the struct that a map may be.
    Untag(&'a str),
    /// Calls the function of this name, given a module and a list of arguments.
    Apply(&'a str),
    /// Returns this module's name.
    Module(&'a str),
}

impl<'a> Glue<'a> {
    pub fn name(self) -> Name {
        match self {
            Self::Lost(text) => format!("~lost {text}"),
            Self::Implements(text) => format!("~implements {text}"),
            Self::Tail(text) => format!("~tail {text}"),
            Self::Untag(text) => format!("~untag {text}"),
            Self::Apply(text) => format!("~apply {text}"),
            Self::Module(text) => format!("~module {text}"),
        }
        .into()
    }

    pub fn parse(name: &'a str) -> Option<Self> {
        Some(match name.strip_prefix('~')?.split_once(' ')? {
            ("lost", text) => Self::Lost(text),
            ("implements", text) => Self::Implements(text),
            ("tail", text) => Self::Tail(text),
            ("untag", text) => Self::Untag(text),
            ("apply", text) => Self::Apply(text),
            ("module", text) => Self::Module(text),
            _ => return None,
        })
    }

    pub fn target(self) -> Target {
        Target::function(self.name())
    }

    pub fn body(self) -> Body {
        let mut builder = Builder::new(self.name(), BodyKind::Glue);
        let spread = |values| Arguments { spread: Some(values), ..Arguments::default() };
        let result = match self {
            Self::Lost(origin) => builder.lose(Class::DynamicCall, Some(origin.into())),
            Self::Implements(behaviour) => {
                let sentence =
                    format!("a computed module is one of the implementations of `{behaviour}` that were found");
                builder.assume(sentence.into());
                builder.variable()
            }
            Self::Tail(selector) => {
                let (list, arguments) = (builder.param(0), builder.rest(1));
                let tail = builder.load(list, Field::Base);
                builder.send(selector.into(), tail, spread(arguments))
            }
            Self::Untag(selector) => {
                let arity = Mfa::parse(selector).and_then(|function| u16::try_from(function.arity).ok()).unwrap_or(1);
                let arguments: Vec<_> = (0..arity.max(1)).map(|index| builder.param(index)).collect();
                let tag = builder.load(arguments[0], COMMON.tag);
                builder.send(format!("as~{selector}").into(), tag, arguments)
            }
            Self::Apply(name) => {
                let (module, list) = (builder.param(0), builder.param(1));
                let arguments = builder.load(list, Field::Element);
                builder.send(format!(":{name}/*").into(), module, spread(arguments))
            }
            Self::Module(module) => builder.constant(atom_type(module)),
        };
        builder.ret(result);
        builder.finish()
    }
}
