//! A program with other bodies, for rules to be judged in.
//!
//! It has no [`Program::collaborators`]: those are whatever a field might hold, and a rule reports only what it is sure of.

use purity_ir::{Access, Birth, Body, Callers, Dispatch, Exposure, Field, Mention, Name, Op, Party, Program, Receiver};

pub struct Rewritten<'a, F> {
    pub program: &'a dyn Program,
    pub body: F,
}

/// Passes each of these questions on.
macro_rules! unchanged {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $ty),*) -> $answer {
            self.program.$name($($argument),*)
        }
    )*};
}

impl<F: Fn(Name) -> Body + Sync> Program for Rewritten<'_, F> {
    fn body(&self, function: Name) -> Body {
        (self.body)(function)
    }

    unchanged! {
        dispatch(receiver: Receiver, selector: Name) -> Dispatch;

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
        callers(function: Name) -> Option<Callers>;
        called_field(selector: Name) -> Option<Name>;
        may_call(op: &Op, receiver: Receiver, function: Name) -> bool;
        call_all(ty: Name, party: Party) -> Option<Name>;
        exposure(ty: Name, birth: Birth) -> Exposure;
        is_immutable() -> bool;
        breaks_contract(ty: Name) -> bool;
        goes_by_contract(selector: Name) -> bool;
        lists_all_targets(selector: Name) -> bool;
        assumes_argument(selector: Name) -> bool;
        display(name: Name) -> String;
    }
}
