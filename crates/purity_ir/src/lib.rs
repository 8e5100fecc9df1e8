//! The language-neutral program that front ends write and the engine reads.
//!
//! A front end implements [`Frontend`]: it lists a project's functions and lowers any function to a
//! [`Body`] on request. Knowledge of libraries is written in the [text form](Models).

mod body;
mod builder;
mod claim;
mod effect;
mod frontend;
mod guards;
mod known;
mod memo;
mod name;
mod notes;
mod program;
mod rewritten;
mod rule;
mod search;
mod text;
mod unused;
mod verify;

pub use body::{Allocation, Arguments, Body, BodyKind, Field, Instruction, Op, Party, Role, Var};
pub use builder::Builder;
pub use claim::{
    Claim, Claims, Discarded, Hint, Hints, Holds, Insertion, Loading, MayChange, ParameterPart, Place, Promise,
    Subject, Suggestion, Trust, Unchecked,
};
pub use effect::{Class, Mode};
pub use frontend::{Change, Entry, Frontend, Language, Missing, Skipped};
pub use guards::{Guards, KnownValue, Literals, Region, Test, Tested};
pub use known::Known;
pub use memo::Memo;
pub use name::Name;
pub use notes::{Notes, first_few};
pub use program::{Access, Certainty, Dispatch, Part, Program, Receiver, Target};
pub use rewritten::Rewritten;
pub use rule::{Allowances, Ids, Passed, Ruled, Subjects};
pub use search::{Birth, Callers, Exposure, Mention};
pub use text::{Models, SyntaxError};
pub use verify::{Malformed, verify};
