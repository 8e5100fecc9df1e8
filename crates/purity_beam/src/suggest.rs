//! Writing claims in Elixir and Erlang.

use std::path::Path;

use purity_ir::{Entry, Holds, Insertion, Language, Name, Place, Promise, Subject, Suggestion};
use rustc_hash::FxHashSet;

use crate::unit::Unit;
use crate::{Beam, claims};

/// Without a library to supply `@pure_fun`, a module can persist the attribute itself.
const REGISTER: &str = "Module.register_attribute(__MODULE__, :pure_fun_annotated, accumulate: true, persist: true)";

pub(crate) fn unwritten(beam: &Beam, facts: &[Holds]) -> Vec<Suggestion> {
    let pure: FxHashSet<_> = facts.iter().filter(|it| it.pure).map(|it| it.function).collect();
    let stale: FxHashSet<_> = claims::out_of_date(beam).iter().filter_map(|it| it.place.file).collect();
    let of_module = |unit| of_module(beam, unit, &pure, &stale);
    beam.library.project().into_iter().flat_map(of_module).collect()
}

fn of_module(beam: &Beam, unit: &Unit, pure: &FxHashSet<Name>, stale: &FxHashSet<Name>) -> Vec<Suggestion> {
    let mut claimed = FxHashSet::default();
    for claim in claims::of_module(beam, unit).claims {
        match (claim.subject, claim.promise) {
            (Subject::Module(_), Promise::Pure { except }) if except.is_empty() => return Vec::new(),
            (Subject::Function { function, .. }, _) => drop(claimed.insert(function)),
            _ => {}
        }
    }
    let file = unit.source(&beam.library);
    // In a file that has changed since its build, the lines cannot be trusted.
    let text = beam.library.files.read_source(&file).filter(|_| !stale.contains(&file));
    let source = text.as_ref().map(|text| Source::new(Path::new(file.as_str()), text));
    let entries = beam.entries_of(unit);
    let holds = |entry: &Entry| pure.contains(&entry.function) && !claimed.contains(&entry.function);
    let suggestion = |entry: &Entry| {
        let arity = unit.function(entry.function)?.arity;
        let (spelling, insertions) = match entry.language {
            Language::Erlang => {
                let spelling = format!("-pure_fun_annotated([{{{}, {arity}}}]).", erlang_atom(&entry.name));
                let insertion = source.as_ref().and_then(|source| source.after_module_attribute(&spelling));
                (spelling, Vec::from_iter(insertion))
            }
            Language::Elixir if !unit.is_protocol() => {
                // One annotation covers every arity that default arguments make.
                let mut siblings = entries.iter().filter(|it| it.name == entry.name && it.line == entry.line);
                let library =
                    ["Purity", "PureFun"].into_iter().find(|it| beam.library.contains(&format!("Elixir.{it}")));
                let (spelling, set_up) = match library.filter(|_| siblings.all(holds)) {
                    Some(library) => ("@pure_fun true".to_owned(), format!("use {library}")),
                    None if library.is_some() => return None,
                    None => (format!("@pure_fun_annotated {{:{}, {arity}}}", entry.name), REGISTER.to_owned()),
                };
                let insertions = match &source {
                    Some(source) => source.above_definition(entry, &spelling, &set_up)?,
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
    /// The offset and the text of each line, with its line end.
    lines: Vec<(usize, &'a str)>,
}

impl<'a> Source<'a> {
    fn new(path: &'a Path, text: &'a str) -> Self {
        let mut end = 0;
        let lines = text.split_inclusive('\n').map(|line| {
            end += line.len();
            (end - line.len(), line.trim_start_matches('\u{feff}'))
        });
        Self { path, lines: lines.collect() }
    }

    fn before(&self, line: usize, text: String) -> Option<Insertion> {
        Some(Insertion { file: self.path.to_owned(), offset: self.lines.get(line)?.0, text })
    }

    fn after_module_attribute(&self, attribute: &str) -> Option<Insertion> {
        let is_header = |line: &str| {
            let code = line.split('%').next().unwrap_or(line).trim();
            code.starts_with("-module(") && code.ends_with(").")
        };
        self.before(self.lines.iter().position(|(_, line)| is_header(line))? + 1, format!("{attribute}\n"))
    }

    /// `None` for a function that a macro wrote, which has no `def` to annotate.
    fn above_definition(&self, entry: &Entry, annotation: &str, set_up: &str) -> Option<Vec<Insertion>> {
        let at = (entry.line as usize).checked_sub(1)?;
        let line = self.lines.get(at)?.1;
        let head = ["def ", "defdelegate "].iter().find_map(|keyword| line.trim_start().strip_prefix(keyword))?;
        let rest = head.strip_prefix(&entry.name)?;
        if !rest.starts_with(['(', ',', ' ', '\r', '\n'])
            || !entry.name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        {
            return None;
        }
        let margin = indentation(line);
        let encloses = |line: &str| !line.trim().is_empty() && indentation(line).len() < margin.len();
        let opening = self.lines[..at].iter().rposition(|(_, line)| encloses(line))?;
        let header = self.lines[opening].1.trim();
        if !(header.starts_with("defmodule ") || header.starts_with("defimpl ")) || !header.ends_with(" do") {
            return Some(Vec::new());
        }
        let own_lines = self.lines[opening..at].iter().filter_map(|(_, line)| line.strip_prefix(margin));
        let is_set_up = own_lines.map(str::trim_end).any(|line| ["use Purity", "use PureFun", set_up].contains(&line));
        let mut insertions = Vec::from_iter(self.before(at, format!("{margin}{annotation}\n")));
        if !is_set_up {
            // At the end of the opening line, so that it comes before an annotation on the very next one.
            let line_end = if self.lines[opening].1.ends_with("\r\n") { 2 } else { 1 };
            let insertion = self.before(opening + 1, format!("\n{margin}{set_up}\n"))?;
            insertions.push(Insertion { offset: insertion.offset - line_end, ..insertion });
        }
        Some(insertions)
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
