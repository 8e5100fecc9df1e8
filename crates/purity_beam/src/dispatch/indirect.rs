//! Protocols on a value that is only part of the receiver: the module of a struct, or the end of a list.

use purity_ir::{Dispatch, Name, Receiver, Target};

use super::Glue;
use crate::Beam;
use crate::types::{COMMON, Sorts, named_module, struct_type};

impl Beam {
    pub(super) fn tagged(&self, tag: Receiver, selector: &str) -> Dispatch {
        let receiver = match tag {
            Receiver::Exact(ty) if let Some(module) = named_module(ty) => Receiver::Exact(struct_type(module)),
            Receiver::Exact(ty) if ty != COMMON.name && ty != COMMON.module => return Dispatch::settled([]),
            _ => Receiver::Declared(Some(COMMON.any_struct)),
        };
        let mut dispatch = self.resolve(receiver, selector.into());
        for target in &mut dispatch.targets {
            target.takes_receiver = false;
        }
        dispatch
    }

    /// The map's own implementation is reached anyway, so a contract would add nothing here.
    pub(super) fn retagged(&self, value: Receiver, selector: &str) -> Dispatch {
        if matches!(value, Receiver::Declared(Some(bound)) if !Sorts::of(&bound).meets(Sorts::ATOM)) {
            return Dispatch::settled([]);
        }
        let mut dispatch = self.tagged(value, selector);
        dispatch.targets.retain(|target| !target.function.starts_with("contract~"));
        dispatch
    }

    pub(super) fn improper(&self, end: Receiver, selector: Name, inner: &str) -> Dispatch {
        match end {
            Receiver::Declared(_) => {
                Dispatch::open([Glue::Assume("a list that is not seen being made is proper").target()])
            }
            Receiver::Exact(ty) if ty == COMMON.any_list => {
                Dispatch::settled([Target::method(Glue::Tail(&selector).name())])
            }
            Receiver::Exact(ty) if Sorts::of(&ty).meets(Sorts::LIST) => Dispatch::settled([]),
            Receiver::Exact(_) => self.resolve(end, inner.into()),
        }
    }
}
