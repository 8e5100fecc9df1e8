//! Writing claims in Elixir and Erlang.

use std::path::Path;

use purity_frontend::{Change, Entry, Holds, Insertion, Language, Promise, Subject, Suggestion};
use purity_ir::{Name, Place};
use rustc_hash::FxHashSet;

use crate::lines::{Line, lines};
use crate::unit::Unit;
use crate::{Beam, claims};

pub(crate) fn unwritten(beam: &Beam, facts: &[Holds]) -> Vec<Suggestion> {
    let wanted: FxHashSet<_> = facts.iter().filter(|it| it.pure && it.is_wanted).map(|it| it.function).collect();
    let stale: FxHashSet<_> = claims::out_of_date(beam).iter().filter_map(|it| it.place.file).collect();
    beam.library.project().into_iter().flat_map(|unit| of_module(beam, unit, &wanted, &stale)).collect()
}

/// Whether all that was added is whole lines of code, between lines that start in code.
pub(crate) fn is_harmless(change: &Change<'_>) -> bool {
    let is_elixir = change.file.extension().is_some_and(|extension| extension != "erl");
    let is_added = |line: &Line| {
        change
            .added
            .get(change.added.partition_point(|it| it.end <= line.offset))
            .is_some_and(|it| it.start <= line.offset)
    };
    let written =
        |text| lines(text, is_elixir).into_iter().filter(|line| !line.is_code || !line.text.trim().is_empty());
    let (added, kept): (Vec<_>, Vec<_>) = written(change.new).partition(is_added);
    let facts = |line: Line<'_>| (line.text.to_owned(), line.is_code);
    added.iter().all(|line| line.is_code) && kept.into_iter().map(facts).eq(written(change.old).map(facts))
}

fn of_module(beam: &Beam, unit: &Unit, wanted: &FxHashSet<Name>, stale: &FxHashSet<Name>) -> Vec<Suggestion> {
    let (mut claimed, mut has_module_claim) = (FxHashSet::default(), false);
    for claim in claims::of_module(beam, unit).claims {
        match (claim.subject, claim.promise) {
            (Subject::Module(_), Promise::Pure { except }) if except.is_empty() => return Vec::new(),
            (Subject::Function { function, .. }, _) => drop(claimed.insert(function)),
            _ => has_module_claim = true,
        }
    }
    let file = unit.source(&beam.library);
    // In a file that has changed since its build, the lines cannot be trusted.
    let text = beam.library.files.read_source(&file).filter(|_| !stale.contains(&file));
    let source = text.as_ref().map(|text| Source::new(Path::new(file.as_str()), text, unit.is_elixir));
    let entries = beam.entries_of(unit);
    let holds = |entry: &Entry| wanted.contains(&entry.function) && !claimed.contains(&entry.function);
    let is_all = !has_module_claim && entries.iter().filter(|entry| entry.public).all(holds);
    let library = ["Purity", "PureFun"].into_iter().find(|it| beam.library.contains(&format!("Elixir.{it}")));
    // One annotation covers every arity that default arguments make.
    let spoilt: FxHashSet<_> =
        entries.iter().filter(|entry| !holds(entry)).map(|entry| (&entry.name, entry.line)).collect();
    let suggestion = |entry: &Entry| {
        let arity = unit.function(entry.function)?.arity;
        let (spelling, insertions) = match entry.language {
            Language::Erlang => {
                let own = || format!("-pure_fun_annotated([{{{}, {arity}}}]).", erlang_atom(&entry.name));
                let spelling = if is_all { "-pure_fun_module(true).".to_owned() } else { own() };
                let insertion = source.as_ref().and_then(|source| source.after_module_attribute(&spelling));
                (spelling, Vec::from_iter(insertion))
            }
            Language::Elixir
                if !unit.is_protocol() && (library.is_none() || !spoilt.contains(&(&entry.name, entry.line))) =>
            {
                let (spelling, set_up) = in_elixir(library, (!is_all).then_some((&entry.name, arity)));
                let insertions = match &source {
                    Some(source) => source.in_module(entry, &spelling, &set_up, is_all)?,
                    None => Vec::new(),
                };
                (spelling, insertions)
            }
            _ => return None,
        };
        Some(Suggestion {
            id: entry.id.clone(),
            place: Place { file: entry.file, line: entry.line },
            spelling,
            insertions,
        })
    };
    entries
        .iter()
        .filter(|entry| entry.public && entry.file == Some(file) && holds(entry))
        .filter_map(suggestion)
        .collect()
}

/// The claim on a function, or else on its module, and the line that it needs first. Without a library to supply
/// `@pure_fun`, a module can persist the attribute itself.
fn in_elixir(library: Option<&str>, function: Option<(&String, u32)>) -> (String, String) {
    let register = |attribute| format!("Module.register_attribute(__MODULE__, {attribute}, persist: true)");
    let (spelling, attribute) = match function {
        None => ("@pure_fun_module true".to_owned(), ":pure_fun_module"),
        Some(_) if library.is_some() => ("@pure_fun true".to_owned(), ""),
        Some((name, arity)) => {
            (format!("@pure_fun_annotated {{:{name}, {arity}}}"), ":pure_fun_annotated, accumulate: true")
        }
    };
    (spelling, library.map_or_else(|| register(attribute), |library| format!("use {library}")))
}

fn erlang_atom(name: &str) -> String {
    const RESERVED: &str = "after and andalso band begin bnot bor bsl bsr bxor case catch cond div else end fun if let \
                            maybe not of or orelse receive rem try when xor";
    let is_bare = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '@')
        && !RESERVED.split(' ').any(|word| word == name);
    if is_bare { name.to_owned() } else { format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'")) }
}

struct Source<'a> {
    path: &'a Path,
    lines: Vec<Line<'a>>,
    /// For each line of code, the nearest one above it that is indented less.
    parents: Vec<Option<usize>>,
    /// The lines that start with `use` or `Module`.
    set_ups: Vec<usize>,
}

impl<'a> Source<'a> {
    fn new(path: &'a Path, text: &'a str, is_elixir: bool) -> Self {
        let lines = lines(text, is_elixir);
        let (mut parents, mut set_ups, mut open) = (vec![None; lines.len()], Vec::new(), Vec::<usize>::new());
        let is_written =
            |line: &Line| line.is_code && !line.text.trim().is_empty() && !line.text.trim().starts_with('#');
        for (at, line) in lines.iter().enumerate().filter(|(_, line)| is_written(line)) {
            while open.pop_if(|outer| indentation(lines[*outer].text).len() >= indentation(line.text).len()).is_some() {
            }
            parents[at] = open.last().copied();
            open.push(at);
            set_ups.extend(["use ", "Module."].iter().any(|start| line.text.trim().starts_with(start)).then_some(at));
        }
        Self { path, lines, parents, set_ups }
    }

    fn before(&self, line: usize, text: String) -> Option<Insertion> {
        let line = self.lines.get(line).filter(|line| line.is_code)?;
        Some(Insertion { file: self.path.to_owned(), offset: line.offset, text })
    }

    fn after_module_attribute(&self, attribute: &str) -> Option<Insertion> {
        let is_header = |line: &Line| {
            let code = line.text.split('%').next().unwrap_or_default().trim();
            line.is_code && code.starts_with("-module(") && code.ends_with(").")
        };
        self.before(self.lines.iter().position(is_header)? + 1, format!("{attribute}\n"))
    }

    /// `None` for a function that a macro wrote, which has no `def` to annotate.
    fn in_module(&self, entry: &Entry, claim: &str, set_up: &str, is_for_module: bool) -> Option<Vec<Insertion>> {
        let at = (entry.line as usize).checked_sub(1)?;
        let line = self.lines.get(at)?.text;
        let head = ["def ", "defdelegate "].iter().find_map(|keyword| line.trim_start().strip_prefix(keyword))?;
        let rest = head.strip_prefix(&entry.name)?;
        if !rest.starts_with(['(', ',', ' ', '\r', '\n'])
            || !entry.name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        {
            return None;
        }
        let (margin, opening) = (indentation(line), self.parents[at]?);
        let header = self.lines[opening].text.trim();
        // One `defimpl` may be for several types, and a claim in it for all of them.
        if !(header.starts_with("defmodule ") || header.starts_with("defimpl ") && !header.contains('['))
            || !header.ends_with(" do")
        {
            return Some(Vec::new());
        }
        let is_set_up = |&&line: &&usize| {
            line < at
                && self.parents[line] == Some(opening)
                && ["use Purity", "use PureFun", set_up].contains(&self.lines[line].text.trim())
        };
        let (claim, mut first) = (format!("{margin}{claim}\n"), format!("{margin}{set_up}\n"));
        let mut insertions = Vec::new();
        match (self.set_ups.iter().find(is_set_up), is_for_module) {
            (Some(line), true) => return Some(Vec::from_iter(self.before(line + 1, claim))),
            (Some(_), false) => return Some(Vec::from_iter(self.before(at, claim))),
            (None, true) => first += &claim,
            (None, false) => insertions.extend(self.before(at, claim)),
        }
        // At the end of the opening line, so that it comes before an annotation on the very next one.
        let line_end = if self.lines[opening].text.ends_with("\r\n") { 2 } else { 1 };
        let insertion = self.before(opening + 1, format!("\n{first}"))?;
        insertions.push(Insertion { offset: insertion.offset - line_end, ..insertion });
        Some(insertions)
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// See [`purity_frontend::Frontend::set_waivers`]. It knows Elixir's attributes, where they are written on one line.
pub(crate) fn set_waivers(text: &str, classes: &[String]) -> Option<(std::ops::Range<usize>, String)> {
    let line = text.lines().next()?;
    let attribute = line.find("@pure_fun")?;
    let value = line[attribute..].split_once(' ')?.1.trim_start();
    let length = if value.starts_with("true") {
        "true".len()
    } else {
        value.find(']').filter(|_| value.starts_with("except:"))? + 1
    };
    let (start, atoms) =
        (line.len() - value.len(), classes.iter().map(|class| format!(":{class}")).collect::<Vec<_>>());
    Some((
        start..start + length,
        if atoms.is_empty() { "true".to_owned() } else { format!("except: [{}]", atoms.join(", ")) },
    ))
}
