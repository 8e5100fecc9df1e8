//! What a user has said about a function that `purity` cannot see into.

use purity_ir::{Body, BodyKind, Builder, Class, Field, Mode, Name, Party, Var};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Known {
    Pure,
    Impure(Vec<Class>),
    /// Pure if the functions at these positions (from 1, not counting receivers) are.
    Conditional(Vec<u16>),
}

impl Known {
    /// The body that stands for the function. `call_back` writes the language's way of calling the
    /// argument at a position, given a variable with the values that it may be called on.
    pub fn body(&self, label: Name, receivers: u16, call_back: impl Fn(&mut Builder, u16, Var) -> Var) -> Body {
        let mut builder = Builder::new(label, BodyKind::Model);
        builder.assume(format!("`{label}` is as the configuration says").into());
        let inputs = builder.rest(0);
        let reached = builder.load(inputs, Field::Deep);
        builder.ret(reached);
        let other = builder.opaque(None);
        builder.ret(other);
        match self {
            Self::Pure => {}
            Self::Impure(classes) => {
                for &class in classes {
                    builder.effect(class, Mode::Both, None);
                    if class == Class::Mutation || class.is_lost_trail() {
                        builder.give(inputs, Party::Unknown);
                    }
                }
            }
            Self::Conditional(positions) => {
                for position in positions {
                    let result = call_back(&mut builder, receivers + position - 1, reached);
                    builder.ret(result);
                }
            }
        }
        builder.finish()
    }
}
