//! What a project says about its own purity. Front ends find claims; one checker judges them.

use std::path::PathBuf;

use purity_ir::{Name, ParameterPart, Place};

use crate::Skipped;

#[derive(Clone, Debug, Default)]
pub struct Claims {
    pub claims: Vec<Claim>,
    /// Code that is missing from the build, unreadable or out of date. None of it can pass.
    pub unchecked: Vec<Unchecked>,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub subject: Subject,
    pub promise: Promise,
    /// Completes "`f` ...": "is marked `@pure_fun`", "inherits `@Pure` from `Sized.size()`".
    pub wording: String,
    /// Where the claim is written, or else where its subject is.
    pub place: Place,
    /// Breaking it is only a warning.
    pub advisory: bool,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// The body to judge, and the id that findings show. The body may be one made for the purpose.
    Function { function: Name, id: String },
    /// A function passed to a method that promises its purity, inside the function `id`.
    Argument { function: Name, id: String },
    /// Each public entry of this module.
    Module(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Promise {
    /// No effect and no lost trail but those named, as the user spelt them. Conditions are allowed.
    Pure { except: Vec<String> },
    /// Opts a function out of every wider claim.
    Exempt,
    /// The two facts taken apart, as Java's annotations do.
    Facts {
        may_change: MayChange,
        /// The same arguments give the identical result. Reading mutable globals is allowed.
        deterministic: bool,
        /// The parameters (indexes in the IR) whose callbacks the promise may rely on.
        trusted_callbacks: Vec<u16>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MayChange {
    Anything,
    /// Only these parts, and what they reach. With none, it is side-effect-free.
    Only(Vec<ParameterPart>),
}

#[derive(Clone, Debug)]
pub struct Unchecked {
    /// The function, module or file.
    pub id: String,
    pub place: Place,
    /// Why, and what cures it.
    pub reason: String,
    /// It is worth only a warning, unless a `[[claim]]` covers its file.
    pub advisory: bool,
}

impl Unchecked {
    /// A fault of a whole file.
    pub fn file(file: &str, reason: impl Into<String>) -> Self {
        Self {
            id: file.to_owned(),
            place: Place { file: Some(file.into()), line: 0 },
            reason: reason.into(),
            advisory: false,
        }
    }

    /// A file that was skipped, so that its claims are not known.
    pub fn unreadable(skipped: &Skipped) -> Self {
        Self::file(&skipped.file, format!("cannot be read: {}", skipped.reason))
    }
}

/// What `check` is told to believe about called methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent command-line switches")]
pub struct Trust {
    pub side_effect_free: bool,
    pub deterministic: bool,
    pub pure_getters: bool,
    /// Check code even where `@SuppressWarnings` excuses it.
    pub ignore_suppressions: bool,
}

/// A call that stands as a statement, although its target gives a value.
#[derive(Clone, Debug)]
pub struct Discarded {
    /// A body that makes just this call, on parameters. If it is pure, the call was pointless.
    pub call: Name,
    /// How users spell the target.
    pub callee: String,
    /// The id of the function that holds the call.
    pub id: String,
    pub place: Place,
}

/// What holds for a function, for [`crate::Frontend::suggest`] to put into words.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Holds {
    pub function: Name,
    /// The verdict is `pure` or `conditional`.
    pub pure: bool,
    pub side_effect_free: bool,
    /// As in [`Promise::Facts`].
    pub deterministic: bool,
    /// It calls a function that it is given.
    pub conditional: bool,
    /// The user asked about it, and it has no claim yet.
    pub is_wanted: bool,
}

/// A claim that would hold and is not yet written.
#[derive(Clone, Debug)]
pub struct Suggestion {
    pub id: String,
    pub place: Place,
    /// The claim in the language's own spelling.
    pub spelling: String,
    /// What writes it, with any import that it needs. Equal insertions are made only once.
    /// None when there is no safe place for it.
    pub insertions: Vec<Insertion>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Insertion {
    pub file: PathBuf,
    /// In the text that the front end was given.
    pub offset: usize,
    /// With `\n` for line ends; the writer turns them into the file's own.
    pub text: String,
}

/// What bundlers could be told.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub annotations: Vec<Hint>,
    pub loadings: Vec<Loading>,
}

/// An annotation that is true if a body has no side effects, whatever it is given.
#[derive(Clone, Debug)]
pub struct Hint {
    pub function: Name,
    pub suggestion: Suggestion,
}

/// Something that loading a module does, and that would be lost if a bundler left the module out.
#[derive(Clone, Debug)]
pub struct Loading {
    pub module: Name,
    /// The body that it runs, or else what it does, in words.
    pub work: Result<Name, String>,
}
