//! The language-neutral program that front ends write and the engine reads.
//!
//! A front end implements [`Program`]: it lowers any function to a [`Body`] on request. Knowledge of
//! libraries is written in the [text form](Models).

mod body;
mod builder;
mod effect;
mod guards;
mod meeting;
mod memo;
mod name;
mod place;
mod program;
mod recent;
mod search;
mod text;
mod unused;
mod verify;

pub use body::{Allocation, Arguments, Body, BodyKind, Field, Instruction, Op, Party, Role, Var};
pub use builder::Builder;
pub use effect::{Class, Mode};
pub use guards::{Guards, KnownValue, Literals, Region, Test, Tested};
pub use meeting::{Joins, Meeting, Ways};
pub use memo::Memo;
pub use name::Name;
pub use place::{ParameterPart, Place};
pub use program::{Access, Certainty, Dispatch, Omission, Part, Program, Receiver, Target};
pub use recent::RecentStores;
pub use search::{Birth, Callers, Exposure, Mention};
pub use text::{Models, SyntaxError};
pub use verify::{Malformed, verify};
