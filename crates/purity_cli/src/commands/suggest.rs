//! `purity suggest`: claims that would hold and are not yet written.

use std::io::Write;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use purity_check::{Code, Demand, Severity};
use purity_engine::Detail;
use purity_ir::{Name, Suggestion, Trust};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::json;

use crate::analysed::{analyse, load, warn_of_gaps};
use crate::claimed::{Claimed, Part};
use crate::interrupt::{INTERRUPTED, Interrupt};
use crate::output::wording::count;
use crate::output::{self, Format, Plain, json};
use crate::selection::Selection;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Add the claims to the source files
    #[arg(long)]
    write: bool,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let started = SystemTime::now();
    let (project, config) = load(&args.selection.input)?;
    let claimed = Claimed::new(project, &config, Trust::default())?;
    args.selection.ensure_found(&claimed.entries())?;
    let mut suggestions: Vec<_> = claimed.parts.iter().flat_map(|part| suggest(part, &args.selection)).collect();
    warn_of_gaps(project);

    // The lines of a file that has changed since its build are not where the build says.
    let unchecked = claimed
        .findings
        .iter()
        .filter(|finding| finding.code == Code::Unchecked && finding.severity == Severity::Error);
    let out_of_date: FxHashSet<_> = unchecked.filter_map(|finding| finding.place.file).collect();
    suggestions.retain(|suggestion| !suggestion.place.file.is_some_and(|file| out_of_date.contains(&file)));
    suggestions.sort_by_key(|suggestion| suggestion.place);

    if args.write && !write_claims(&suggestions, started)? {
        return Ok(ExitCode::from(INTERRUPTED));
    }
    let mut out = output::stdout();
    match args.format {
        Format::Text => write_text(&mut out, &suggestions, args.write)?,
        Format::Json => {
            let suggestions: Vec<_> = suggestions.iter().map(|suggestion| to_json(suggestion, args.write)).collect();
            writeln!(out, "{:#}", json!({ "version": json::VERSION, "suggestions": suggestions }))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn suggest(Part { frontend, entries, obligations }: &Part, selection: &Selection) -> Vec<Suggestion> {
    let functions: Vec<_> = entries.iter().map(|entry| entry.function).collect();
    let trusting =
        frontend.trusting(Trust::default()).map(|program| analyse(&*Box::leak(program), &functions, Detail::Classes));
    // A promise may be of just one fact, which an impure function can have too.
    let analysis = analyse(*frontend, &functions, if trusting.is_some() { Detail::Classes } else { Detail::Verdict });
    let holds: Vec<_> =
        functions.par_iter().map(|&function| purity_check::holds(function, analysis, trusting)).collect();

    let claimed = obligations
        .iter()
        .filter(|obligation| matches!(obligation.demand, Demand::Pure(_)) && !obligation.source.is_advisory);
    let unselected = entries.iter().filter(|entry| !selection.includes(entry)).map(|entry| &entry.id);
    let unwanted: FxHashSet<_> = claimed.map(|obligation| &obligation.id).chain(unselected).collect();
    frontend.suggest(&holds).into_iter().filter(|suggestion| !unwanted.contains(&suggestion.id)).collect()
}

/// False if the user stopped it. A file that cannot be written does not stop the others.
fn write_claims(suggestions: &[Suggestion], started: SystemTime) -> Result<bool> {
    let edits = purity_project::edits(suggestions.iter().flat_map(|suggestion| &suggestion.insertions));
    let interrupt = Interrupt::defer()?;
    let outcomes: Vec<_> = edits.iter().take_while(|_| !interrupt.has_come()).map(|edit| edit.apply(started)).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|it| Some(format!("{:#}", it.as_ref().err()?))).collect();
    let written = outcomes.len() - failures.len();
    ensure!(failures.is_empty(), "{}\n{} written", failures.join("\n"), count(written, "other file"));
    if written < edits.len() {
        output::warning(&format!("stopped after {written} of {}; the rest are untouched", count(edits.len(), "file")));
    }
    Ok(written == edits.len())
}

fn write_text(out: &mut impl Write, suggestions: &[Suggestion], were_written: bool) -> Result<()> {
    for Suggestion { id, place, spelling, insertions } in suggestions {
        let file = place.file.map_or("", Name::as_str);
        let note = if insertions.is_empty() { " (add this one by hand)" } else { "" };
        writeln!(out, "{}:{}: {}  {}{note}", Plain(file), place.line, Plain(id), Plain(spelling))?;
    }
    let writable = suggestions.iter().filter(|suggestion| !suggestion.insertions.is_empty()).count();
    match suggestions.len() {
        0 => writeln!(out, "no claims to add")?,
        _ if were_written => writeln!(out, "\nadded {}", count(writable, "claim"))?,
        all => writeln!(out, "\n{} would hold; `--write` adds {writable}", count(all, "claim"))?,
    }
    Ok(())
}

fn to_json(Suggestion { id, place, spelling, insertions }: &Suggestion, were_written: bool) -> serde_json::Value {
    let file = place.file.map(Name::as_str);
    json!({ "function": id, "file": file, "line": place.line, "claim": spelling, "written": were_written && !insertions.is_empty() })
}
