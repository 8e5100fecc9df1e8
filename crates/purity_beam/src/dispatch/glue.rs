//! Small bodies that dispatch makes up. Each is written out in its own name.

use purity_ir::{Arguments, Body, BodyKind, Builder, Class, Field, Name, Target, Var};

use crate::names::Mfa;
use crate::types::{COMMON, atom_type};

#[derive(Clone, Copy)]
pub(crate) enum Glue<'a> {
    /// Loses the trail at this origin.
    Lost(&'a str),
    /// Notes this sentence as taken on trust.
    Assume(&'a str),
    /// Sends this selector to the tail of a list, which need not be a list.
    Tail(&'a str),
    /// Sends this selector to the struct whose module is in a value's `#tag`.
    Untag(&'a str),
    /// Likewise, where a computed key may have made a map into a struct.
    Retag(&'a str),
    /// Calls the function of this name, given a module and a list of arguments.
    Apply(&'a str),
    /// Returns this module's name.
    Module(&'a str),
}

impl<'a> Glue<'a> {
    pub fn name(self) -> Name {
        match self {
            Self::Lost(text) => format!("~lost {text}"),
            Self::Assume(text) => format!("~assume {text}"),
            Self::Tail(text) => format!("~tail {text}"),
            Self::Untag(text) => format!("~untag {text}"),
            Self::Retag(text) => format!("~retag {text}"),
            Self::Apply(text) => format!("~apply {text}"),
            Self::Module(text) => format!("~module {text}"),
        }
        .into()
    }

    pub fn parse(name: &'a str) -> Option<Self> {
        Some(match name.strip_prefix('~')?.split_once(' ')? {
            ("lost", text) => Self::Lost(text),
            ("assume", text) => Self::Assume(text),
            ("tail", text) => Self::Tail(text),
            ("untag", text) => Self::Untag(text),
            ("retag", text) => Self::Retag(text),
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
            Self::Assume(sentence) => {
                builder.assume(sentence.into());
                builder.variable()
            }
            Self::Tail(selector) => {
                let (list, arguments) = (builder.param(0), builder.rest(1));
                let tail = builder.load(list, Field::Base);
                builder.send(selector.into(), tail, spread(arguments))
            }
            Self::Untag(selector) => send_by_field(&mut builder, COMMON.tag, "as", selector),
            Self::Retag(selector) => send_by_field(&mut builder, COMMON.struct_key, "maybe", selector),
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

/// Sends `PREFIX~SELECTOR` to a field of the first argument, with all the arguments.
fn send_by_field(builder: &mut Builder, field: Field, prefix: &str, selector: &str) -> Var {
    let arity = Mfa::parse(selector).and_then(|function| u16::try_from(function.arity).ok()).unwrap_or(1);
    let arguments: Vec<_> = (0..arity.max(1)).map(|index| builder.param(index)).collect();
    let tag = builder.load(arguments[0], field);
    builder.send(format!("{prefix}~{selector}").into(), tag, arguments)
}
