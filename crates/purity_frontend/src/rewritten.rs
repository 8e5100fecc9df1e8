//! A program with other bodies, for rules and promises to be judged in.

use purity_ir::{
    Access, Birth, Body, Callers, Dispatch, Exposure, Field, Mention, Name, Omission, Op, Part, Party, Program,
    Receiver, Target,
};

pub struct Rewritten<'a> {
    pub program: &'a dyn Program,
    pub body: Box<dyn Fn(Name) -> Body + Sync + 'a>,
    pub dispatch: Box<dyn Fn(Receiver, Name) -> Dispatch + Sync + 'a>,
    /// What `program` calls a function that the new bodies name.
    pub original: fn(Name) -> Name,
}

impl<'a> Rewritten<'a> {
    pub fn new(program: &'a dyn Program, body: impl Fn(Name) -> Body + Sync + 'a) -> Self {
        let dispatch = Box::new(|receiver, selector| program.dispatch(receiver, selector));
        Self { program, body: Box::new(body), dispatch, original: |name| name }
    }
}

/// Passes each of these questions on.
macro_rules! unchanged {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $ty),*) -> $answer {
            self.program.$name($($argument),*)
        }
    )*};
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide the program's own answer")]
impl Program for Rewritten<'_> {
    fn body(&self, function: Name) -> Body {
        (self.body)(function)
    }

    fn dispatch(&self, receiver: Receiver, selector: Name) -> Dispatch {
        (self.dispatch)(receiver, selector)
    }

    /// Those are whatever a field might hold, and a rule reports only what it is sure of.
    fn collaborators(&self, _part: Part<'_>, _selector: Name) -> Vec<Target> {
        Vec::new()
    }

    fn callers(&self, function: Name) -> Option<Callers> {
        self.program.callers((self.original)(function))
    }

    fn may_call(&self, op: &Op, receiver: Receiver, function: Name) -> bool {
        self.program.may_call(op, receiver, (self.original)(function))
    }

    fn display(&self, name: Name) -> String {
        self.program.display((self.original)(name))
    }

    unchanged! {
        narrow(value: Receiver, to: Name) -> Option<Name>;
        supertype(exact: Name) -> Option<Name>;
        has_parts(constant: Name) -> bool;
        field_type(owner: Name, field: Field) -> Option<Name>;
        accessor(receiver: Receiver, field: Field, access: Access) -> Option<Name>;
        only_adds(accessor: Name) -> bool;
        initialiser(global: Name) -> Option<Name>;
        is_own(global: Name) -> bool;
        is_final(owner: Name, field: Field) -> bool;
        search(mention: Mention) -> Option<Vec<Name>>;
        called_field(selector: Name) -> Option<Name>;
        call_all(ty: Name, party: Party) -> Option<Name>;
        exposure(ty: Name, birth: Birth) -> Exposure;
        is_immutable() -> bool;
        breaks_contract(ty: Name) -> bool;
        omission(selector: Name) -> Omission;
    }
}
