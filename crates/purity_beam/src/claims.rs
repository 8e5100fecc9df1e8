//! Claims, which both Elixir and Erlang persist as attributes of the module.

use purity_frontend::{Claim, Claims, Promise, Subject, Unchecked};
use purity_ir::{Name, Place};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Beam;
use crate::format::Term;
use crate::lines::lines;
use crate::names::{Mfa, module_label};
use crate::unit::Unit;

const FUNCTIONS: &str = "pure_fun_annotated";
const EXEMPT: &str = "pure_fun_exempt";
const MODULE: &str = "pure_fun_module";

pub(crate) fn find(beam: &Beam) -> Claims {
    let units = beam.library.project();
    let mut all = Claims { claims: Vec::new(), unchecked: out_of_date(beam) };
    let unreadable = beam.library.skipped_of_project().into_iter();
    all.unchecked.extend(unreadable.map(|it| Unchecked::unreadable(&it)));
    let mut compiled_with_claims = FxHashSet::default();
    for (unit, found) in units.iter().zip(units.par_iter().map(|unit| of_module(beam, unit)).collect::<Vec<_>>()) {
        if !found.claims.is_empty() || !found.unchecked.is_empty() {
            compiled_with_claims.insert(unit.source(&beam.library));
        }
        all.claims.extend(found.claims);
        all.unchecked.extend(found.unchecked);
    }
    let stale: FxHashSet<_> = all.unchecked.iter().filter_map(|it| it.place.file).collect();
    let mut seen = FxHashSet::default();
    for (unit, source) in units.iter().map(|unit| (unit, unit.source(&beam.library))).filter(|it| seen.insert(it.1)) {
        let text = beam.library.files.read_source(&source);
        let misses = near_misses(text.as_deref().unwrap_or_default(), unit, source);
        if misses.is_empty() && !compiled_with_claims.contains(&source) && !stale.contains(&source) {
            all.unchecked.extend(lost_in_compilation(text, unit, source));
        }
        all.unchecked.extend(misses);
    }
    all
}

pub(crate) fn out_of_date(beam: &Beam) -> Vec<Unchecked> {
    let sources: Vec<_> = beam.library.project().iter().map(|unit| (unit.beam, unit.source(&beam.library))).collect();
    beam.library.files.out_of_date(&sources)
}

/// A claim that the source makes and the `.beam` file lacks must not pass in silence.
fn lost_in_compilation(text: Option<String>, unit: &Unit, source: Name) -> Option<Unchecked> {
    let is_stripped = unit.module.interface.attributes().is_none();
    let Some(text) = text else {
        let reason = "was stripped of its attributes, so any claims in it cannot be seen".to_owned();
        let id = module_label(&unit.name).to_owned();
        return is_stripped.then_some(Unchecked {
            id,
            place: Place { file: Some(source), line: 0 },
            reason,
            advisory: true,
        });
    };
    text.find("pure_fun")?;
    let (line, _) = code_lines(&text, unit.is_elixir)
        .find(|(_, line)| line.starts_with("@pure_fun") || line.starts_with("-pure_fun"))?;
    let reason = if is_stripped {
        "makes claims, but its build was stripped of attributes; check an unstripped build"
    } else if unit.is_elixir {
        "makes claims that its build lacks; put `use Purity` before them, and compile again"
    } else {
        "makes claims that its build lacks; check their spelling, and compile again"
    };
    let place = Place { file: Some(source), line };
    // In a macro's `quote`, such a line is a claim for other modules.
    let advisory = !is_stripped && (text.contains("quote do") || text.contains("-ifdef"));
    Some(Unchecked { id: source.to_string(), place, reason: reason.to_owned(), advisory })
}

/// The numbered, trimmed lines that lie outside strings, where documentation may show claims.
fn code_lines(text: &str, is_elixir: bool) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(lines(text, is_elixir)).filter(|(_, line)| line.is_code).map(|(number, line)| (number, line.text.trim()))
}

/// Attributes whose names are nearly those of claims.
fn near_misses(text: &str, unit: &Unit, source: Name) -> Vec<Unchecked> {
    let fault = |(line, code): (u32, &str)| {
        let attribute = code.strip_prefix(if unit.is_elixir { '@' } else { '-' })?;
        let (name, value) = attribute.split_once([' ', '('])?;
        let plain = name.to_lowercase().replace('_', "");
        let is_near =
            plain.starts_with("purefun") || plain == "puremodule" || plain == "pure" && value.starts_with("true");
        let meant = if plain.contains("mod") {
            MODULE
        } else if unit.is_elixir {
            "pure_fun"
        } else {
            FUNCTIONS
        };
        let reason = format!("has an attribute `{name}` that looks like a claim and is none: write `{meant}`");
        let fault = Unchecked { place: Place { file: Some(source), line }, ..Unchecked::file(&source, reason) };
        (is_near && !["pure_fun", FUNCTIONS, EXEMPT, MODULE].contains(&name)).then_some(fault)
    };
    if text.contains("pure") { code_lines(text, unit.is_elixir).filter_map(fault).collect() } else { Vec::new() }
}

pub(crate) fn of_module(beam: &Beam, unit: &Unit) -> Claims {
    let Some(attributes) = unit.module.interface.attributes() else { return Claims::default() };
    if [FUNCTIONS, EXEMPT, MODULE].iter().all(|key| attributes.get(key).is_none()) {
        return Claims::default();
    }
    let source = unit.source(&beam.library);
    let text = beam.library.files.read_source(&source).unwrap_or_default();
    let mut reader =
        Reader { beam, unit, source, lines: code_lines(&text, unit.is_elixir).collect(), found: Claims::default() };
    attributes.values(MODULE).for_each(|value| reader.module(value));
    for key in [FUNCTIONS, EXEMPT] {
        attributes.values(key).flat_map(flatten).for_each(|value| reader.function(key, value));
    }
    reader.found
}

/// An attribute's value is wrapped in a list unless it is one, and Elixir may nest those.
fn flatten<'a>(value: &'a Term<'a>) -> Vec<&'a Term<'a>> {
    match value {
        Term::List(items) => items.iter().flat_map(flatten).collect(),
        _ => vec![value],
    }
}

fn classes(list: &Term) -> Option<Vec<String>> {
    flatten(list).into_iter().map(|class| class.atom().map(str::to_owned)).collect()
}

struct Reader<'a> {
    beam: &'a Beam,
    unit: &'a Unit,
    source: Name,
    lines: Vec<(u32, &'a str)>,
    found: Claims,
}

impl Reader<'_> {
    fn module(&mut self, value: &Term) {
        let promise = |setting: &Term| match (setting.atom(), setting.tuple()) {
            (Some("true"), _) => Some(Vec::new()),
            (_, [key, list]) if key.atom() == Some("except") => classes(list),
            _ => None,
        };
        let settings = flatten(value);
        if matches!(settings[..], [only] if only.atom() == Some("false")) {
            return;
        }
        let place = self.attribute_place(MODULE);
        let Some(except) = settings.into_iter().map(promise).collect::<Option<Vec<_>>>() else {
            return self.malformed(MODULE, "`true` or `[{except, Classes}]`");
        };
        self.found.claims.push(Claim {
            subject: Subject::Module(module_label(&self.unit.name).into()),
            promise: Promise::Pure { except: except.concat() },
            wording: format!("is in a module marked `{}{MODULE}`", self.sigil()),
            place,
            advisory: false,
        });
    }

    fn function(&mut self, key: &str, value: &Term) {
        let parsed = value.tuple().split_first_chunk().and_then(|([name, arity], rest)| {
            let promise = match rest {
                [] if key == EXEMPT => Promise::Exempt,
                [] => Promise::Pure { except: Vec::new() },
                [list] if key == FUNCTIONS => Promise::Pure { except: classes(list)? },
                _ => return None,
            };
            Some((Mfa { module: &self.unit.name, name: name.atom()?, arity: arity.unsigned()? }, promise))
        });
        let Some((mfa, promise)) = parsed else {
            return self.malformed(key, "a list of `{Name, Arity}` or `{Name, Arity, Classes}`");
        };
        let (function, id) = (mfa.intern(), mfa.label());
        let Some(head) = self.unit.function(function) else {
            return self.vanished(key, mfa);
        };
        let file = self.unit.source_of(head, &self.beam.library);
        let line = head.location.map_or(0, |location| location.line);
        let (wording, line) = if self.unit.is_elixir {
            (
                "is marked `@pure_fun`".to_owned(),
                self.annotation_above(line).filter(|_| file == self.source).unwrap_or(line),
            )
        } else {
            (format!("is listed in `-{key}`"), line)
        };
        let place = Place { file: Some(file), line };
        self.found.claims.push(Claim {
            subject: Subject::Function { function, id },
            promise,
            wording,
            place,
            advisory: false,
        });
    }

    /// The compiler drops a private function that is inlined or unused. Any other missing name is a mistake.
    fn vanished(&mut self, key: &str, mfa: Mfa) {
        let defines = |line: &str| line.strip_prefix(mfa.name).is_some_and(|rest| rest.starts_with('('));
        let has_other_arity = self.unit.written().any(|(_, head)| self.unit.mfa(head).name == mfa.name);
        let advisory = self.unit.is_elixir
            || self.lines.is_empty()
            || !has_other_arity && self.lines.iter().any(|(_, line)| defines(line));
        let reason = if advisory {
            "makes a claim, but is not in the build: the compiler has inlined it or found it unused"
        } else {
            "is named in a claim, but the build has no such function"
        };
        let place = self.attribute_place(if self.unit.is_elixir { "pure_fun" } else { key });
        self.found.unchecked.push(Unchecked { id: mfa.label(), place, reason: reason.to_owned(), advisory });
    }

    fn malformed(&mut self, key: &str, expected: &str) {
        self.found.unchecked.push(Unchecked {
            id: module_label(&self.unit.name).to_owned(),
            place: self.attribute_place(key),
            reason: format!("has a `{}{key}` that is not {expected}", self.sigil()),
            advisory: false,
        });
    }

    fn sigil(&self) -> char {
        if self.unit.is_elixir { '@' } else { '-' }
    }

    /// A file may hold several modules, so this takes the last such line before the module's last function.
    fn attribute_place(&self, key: &str) -> Place {
        let locations = self.unit.written().filter_map(|(_, head)| head.location);
        let end = locations.map(|location| location.line).max().unwrap_or(u32::MAX);
        let marked =
            self.lines.iter().filter(|(_, line)| line.strip_prefix(self.sigil()).is_some_and(|it| it.starts_with(key)));
        let line = marked.map(|&(number, _)| number).min_by_key(|&number| (number > end, number.abs_diff(end)));
        Place { file: Some(self.source), line: line.unwrap_or(0) }
    }

    /// The `@pure_fun` between a function's first clause and whatever is defined before it.
    fn annotation_above(&self, head: u32) -> Option<u32> {
        let above = self.lines[..self.lines.partition_point(|&(number, _)| number < head)].iter().rev();
        let mut attributes = above.take_while(|(_, line)| !line.starts_with("def") && *line != "end");
        attributes.find(|(_, line)| line.starts_with("@pure_fun ")).map(|&(number, _)| number)
    }
}
