//! What a rule asks of a front end. A rule is a claim that a framework makes for its users.

use purity_ir::{Name, Place};

/// Which functions a rule holds to purity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subjects {
    Passed(Passed),
    /// The methods of the classes that implement an interface with this annotation.
    Implementing(String),
    /// Whatever renders a user interface.
    Components,
    /// The functions through which components use their framework's state.
    Hooks,
    /// The calls that tell bundlers that they have no side effects.
    MarkedCalls,
}

/// The functions that are given to certain calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passed {
    pub calls: Ids,
    /// From 1, not counting a receiver. With none, it is any.
    pub argument: Option<u16>,
    /// Where in the argument they lie, such as `reducers.*`. The empty path is the argument itself.
    pub paths: Vec<String>,
}

impl Passed {
    /// `arguments` has no receiver.
    pub fn among<'a, T>(&self, arguments: &'a [T]) -> &'a [T] {
        let Some(position) = self.argument.map(usize::from) else { return arguments };
        position.checked_sub(1).and_then(|index| arguments.get(index..position)).unwrap_or_default()
    }
}

/// Ids of functions. One may leave out its parameters or its arity, and may have one `*` for any text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ids(pub Vec<String>);

impl Ids {
    pub fn contains(&self, id: &str) -> bool {
        let without_arity = id.rsplit_once('/').filter(|(_, arity)| arity.parse::<u8>().is_ok());
        let name = id.split_once('(').or(without_arity).map_or(id, |(name, _)| name);
        self.0.iter().any(|wanted| match wanted.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => wanted == id || wanted == name,
        })
    }
}

/// What a framework lets its users call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allowances {
    /// These do nothing but call the functions that they are given.
    pub trusted: Ids,
    /// These do not even that.
    pub shielding: Ids,
    /// A call through an interface with one of these annotations goes to the framework.
    pub stubs: Vec<String>,
    /// A class that calls the first is taken to call the second only on what that gave.
    pub substitutes: Vec<(Ids, Ids)>,
}

/// A function that a rule holds.
#[derive(Clone, Debug)]
pub struct Ruled {
    pub function: Name,
    /// Its own id, or that of the function that it is written in.
    pub id: String,
    pub place: Place,
    /// How many of its parameters come before its arguments.
    pub receivers: u16,
}
