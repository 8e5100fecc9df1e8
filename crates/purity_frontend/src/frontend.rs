//! What the command line needs from a language, beyond what the engine does.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use purity_ir::{Class, Name, Program};

use crate::{Allowances, Claims, Discarded, Hints, Holds, Ruled, Subjects, Suggestion, Trust};

pub trait Frontend: Program + Send {
    /// The project's own functions, in source order, without those that a compiler generated.
    fn entries(&self) -> Vec<Entry>;

    /// The source files that the entries come from, and those that were read and have none.
    fn files(&self) -> Vec<Name>;

    /// What other code can call through a module, besides its public entries. A claim on the module covers these too.
    fn offered(&self) -> Vec<Entry> {
        Vec::new()
    }

    /// The functions of a dependency or the platform that an id may name, and perhaps others beside them.
    fn outside(&self, id: &str) -> Vec<Entry>;

    /// Whether a key of `[known]` names anything.
    fn can_describe(&self, id: &str) -> bool;

    /// Files that could not be read, sorted. Asked after the analysis, which may have loaded more.
    fn skipped(&self) -> Vec<Skipped>;

    /// Things to tell the user once, such as a missing runtime. Asked after the analysis too.
    fn warnings(&self) -> Vec<String>;

    /// The code that was called and not found. Asked after the analysis too.
    fn missing(&self) -> Missing;

    /// What would settle a trail that was lost at `origin`, where this language knows better than
    /// the general advice for the class.
    fn advice(&self, _class: Class, _origin: &str) -> Option<String> {
        None
    }

    fn claims(&self, _trust: Trust) -> Claims {
        Claims::default()
    }

    /// The program to judge claims in, where it differs from this one: on the JVM, a call to a method
    /// that makes a promise is taken at its word.
    fn trusting(&self, _trust: Trust) -> Option<Box<dyn Program + '_>> {
        None
    }

    /// The functions that a rule holds, in the files that can use one of these packages. With none, it is in all files.
    fn ruled(&self, subjects: &Subjects, packages: &[String]) -> Vec<Ruled>;

    /// The program as a framework sees it, where that differs from this one.
    fn allowing<'a>(&'a self, _allowances: &'a Allowances) -> Option<Box<dyn Program + 'a>> {
        None
    }

    fn bundler_hints(&self) -> Hints {
        Hints::default()
    }

    /// Calls whose results are thrown away, less those that are made in order to throw.
    fn discarded(&self) -> Vec<Discarded> {
        Vec::new()
    }

    /// The strongest unwritten claims that would hold, given the facts about every entry.
    fn suggest(&self, _facts: &[Holds]) -> Vec<Suggestion> {
        Vec::new()
    }

    /// How to make a claim waive just these classes: a part of the text, and what replaces it. The text runs from the
    /// claim's line to the end of its file.
    fn set_waivers(&self, _text: &str, _classes: &[String]) -> Option<(Range<usize>, String)> {
        None
    }

    /// Whether writing suggestions into a file has left all its other code as it was.
    fn is_harmless(&self, change: &Change<'_>) -> bool;
}

pub struct Missing {
    /// The package of each origin of a lost trail. An origin may be given up to its `#`.
    pub packages: BTreeMap<Name, String>,
    /// The project imports each of them itself, so they matter even where they cost no verdict.
    pub are_imported: bool,
    /// How to supply them.
    pub cure: &'static str,
}

/// The text of a file before and after claims are written into it.
pub struct Change<'a> {
    pub file: &'a Path,
    pub old: &'a str,
    pub new: &'a str,
    /// Where `new` has what `old` has not, in order.
    pub added: Vec<Range<usize>>,
}

/// A function that gets a verdict.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The body to judge. Giving a global's initialiser is fine.
    pub function: Name,
    /// `lists:map/2`, `com.acme.Cart.total(int)`, `src/cart.ts#Cart.total`.
    pub id: String,
    /// The bare name: `map`, `total`.
    pub name: String,
    /// The module, class or file that it is listed under: a prefix of `id`, less one separator.
    pub module: Name,
    pub language: Language,
    pub public: bool,
    /// The source file, relative to the working directory where it lies below it.
    pub file: Option<Name>,
    pub line: u32,
}

impl Entry {
    /// The id without its module.
    pub fn member(&self) -> &str {
        self.id.strip_prefix(self.module.as_str()).and_then(|rest| rest.get(1..)).unwrap_or(&self.id)
    }

    /// Whether it is what a module or a class does when it is loaded.
    pub fn is_initialiser(&self) -> bool {
        matches!(self.name.as_str(), "<module>" | "<clinit>")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Elixir,
    Erlang,
    Gleam,
    Java,
    Kotlin,
    JavaScript,
    TypeScript,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Elixir => "elixir",
            Self::Erlang => "erlang",
            Self::Gleam => "gleam",
            Self::Java => "java",
            Self::Kotlin => "kotlin",
            Self::JavaScript => "javascript",
            Self::TypeScript => "typescript",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}
