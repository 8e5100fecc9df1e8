//! `purity suggest`: claims that would hold and are not yet written.

mod bundler;

use std::io::Write;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use purity_frontend::{Suggestion, Trust};
use purity_ir::{Memo, Name};
use purity_project::{Edit, OwnSources};

use rustc_hash::FxHashSet;
use serde_json::json;

use crate::analysed::{load, options};
use crate::claimed::{Claimed, unwritten};
use crate::gaps::{warn_of_gaps, warn_of_missing};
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
    /// Suggest annotations for tree-shaking instead, and say whether `"sideEffects": false` would be true
    #[arg(long, conflicts_with = "only")]
    bundler: bool,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let started = SystemTime::now();
    let project = load(&args.selection.input)?;
    let claimed = Claimed::new(project, Trust::default())?;
    args.selection.ensure_found(&claimed.entries())?;
    // The lines of a file that has changed since its build are not where the build says.
    let out_of_date: FxHashSet<_> =
        claimed.unchecked.iter().filter(|it| !it.advisory).filter_map(|it| it.place.file).collect();
    let (own, verdicts) = (OwnSources::new(&options(&args.selection.input)), Memo::default());
    let mut obstacles = Vec::new();
    let of_part = |part| {
        let (mut suggestions, in_the_way) =
            if args.bundler { bundler::suggest(part) } else { (unwritten(part, &args.selection), Vec::new()) };
        obstacles.extend(in_the_way);
        suggestions.retain(|suggestion| !suggestion.place.file.is_some_and(|file| out_of_date.contains(&file)));
        for suggestion in &mut suggestions {
            suggestion.insertions.retain(|it| verdicts.get(it.file.clone(), || own.contains(&it.file)));
        }
        suggestions
    };
    let by_part: Vec<_> = claimed.parts.iter().map(of_part).collect();
    warn_of_gaps(project);
    warn_of_missing(project, std::iter::empty);
    let edits = claimed.parts.iter().zip(&by_part).flat_map(|(part, suggestions)| {
        purity_project::edits(suggestions.iter().flat_map(|suggestion| &suggestion.insertions), part.frontend)
    });
    if args.write && !write_claims(&edits.collect::<Vec<_>>(), started)? {
        return Ok(ExitCode::from(INTERRUPTED));
    }
    let mut suggestions: Vec<_> = by_part.into_iter().flatten().collect();
    suggestions.sort_by_key(|suggestion| suggestion.place);
    let mut out = output::stdout();
    match args.format {
        Format::Text if args.bundler => {
            bundler::write_text(&mut out, &obstacles)?;
            write_text(&mut out, &suggestions, "annotation", args.write)?;
        }
        Format::Text => write_text(&mut out, &suggestions, "claim", args.write)?,
        Format::Json => {
            let suggestions: Vec<_> = suggestions.iter().map(|suggestion| to_json(suggestion, args.write)).collect();
            let mut all = json!({ "version": json::VERSION, "suggestions": suggestions });
            if args.bundler {
                all["side_effects"] = bundler::to_json(&obstacles);
            }
            writeln!(out, "{all:#}")?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// False if the user stopped it. A file that cannot be written does not stop the others.
fn write_claims(edits: &[Edit<'_>], started: SystemTime) -> Result<bool> {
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

fn write_text(out: &mut impl Write, suggestions: &[Suggestion], noun: &str, were_written: bool) -> Result<()> {
    for Suggestion { id, place, spelling, insertions } in suggestions {
        let file = place.file.map_or("", Name::as_str);
        let note = if insertions.is_empty() { " (add this one by hand)" } else { "" };
        writeln!(out, "{}:{}: {}  {}{note}", Plain(file), place.line, Plain(id), Plain(spelling))?;
    }
    let writable = suggestions.iter().filter(|suggestion| !suggestion.insertions.is_empty()).count();
    match suggestions.len() {
        0 => writeln!(out, "no {noun}s to add")?,
        _ if were_written => writeln!(out, "\nadded {}", count(writable, noun))?,
        all => writeln!(out, "\n{} would hold; `--write` adds {writable}", count(all, noun))?,
    }
    Ok(())
}

fn to_json(Suggestion { id, place, spelling, insertions }: &Suggestion, were_written: bool) -> serde_json::Value {
    let file = place.file.map(Name::as_str);
    json!({ "function": id, "file": file, "line": place.line, "claim": spelling, "written": were_written && !insertions.is_empty() })
}
