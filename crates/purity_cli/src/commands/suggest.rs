//! `purity suggest`: claims that would hold and are not yet written.

use std::io::Write;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use purity_driver::Obstacle;
use purity_driver::words::count;
use purity_frontend::Suggestion;
use purity_ir::Name;
use purity_project::{Edit, OwnSources};
use serde_json::{Value, json};

use crate::input::Focus;
use crate::interrupt::{INTERRUPTED, Interrupt};
use crate::output::{self, Format, Plain, json};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    focus: Focus,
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
    let (driver, own) = (args.focus.input.open()?, OwnSources::new(&args.focus.input.options()));
    let (suggested, obstacles) = if args.bundler {
        driver.suggest_to_bundlers(&own)?
    } else {
        (driver.suggest_claims(&args.focus.selection(), &own)?, Vec::new())
    };
    if args.write && !write_claims(&suggested.edits(), started)? {
        return Ok(ExitCode::from(INTERRUPTED));
    }
    let (suggestions, mut out) = (suggested.all(), output::stdout());
    match args.format {
        Format::Text if args.bundler => {
            write_obstacles(&mut out, &obstacles)?;
            write_text(&mut out, &suggestions, "annotation", args.write)?;
        }
        Format::Text => write_text(&mut out, &suggestions, "claim", args.write)?,
        Format::Json => {
            let suggestions: Vec<_> = suggestions.iter().map(|suggestion| to_json(suggestion, args.write)).collect();
            let mut all = json!({ "version": json::VERSION, "suggestions": suggestions });
            if args.bundler {
                all["side_effects"] =
                    obstacles.iter().map(|it| json!({ "file": it.module.as_str(), "reason": it.reason })).collect();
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

fn write_text(out: &mut impl Write, suggestions: &[&Suggestion], noun: &str, were_written: bool) -> Result<()> {
    for Suggestion { id, place, spelling, insertions } in suggestions {
        let note = if insertions.is_empty() { " (add this one by hand)" } else { "" };
        writeln!(out, "{}: {}  {}{note}", Plain(&place.to_string()), Plain(id), Plain(spelling))?;
    }
    let writable = suggestions.iter().filter(|suggestion| !suggestion.insertions.is_empty()).count();
    match suggestions.len() {
        0 => writeln!(out, "no {noun}s to add")?,
        _ if were_written => writeln!(out, "\nadded {}", count(writable, noun))?,
        all => writeln!(out, "\n{} would hold; `--write` adds {writable}", count(all, noun))?,
    }
    Ok(())
}

fn write_obstacles(out: &mut impl Write, obstacles: &[Obstacle]) -> std::io::Result<()> {
    if obstacles.is_empty() {
        return writeln!(out, "`\"sideEffects\": false` would be true: loading a module changes nothing\n");
    }
    writeln!(out, "`\"sideEffects\": false` is not proved, because of {}:", count(obstacles.len(), "module"))?;
    for Obstacle { module, reason } in obstacles {
        writeln!(out, "  {}: {}", Plain(module), Plain(reason))?;
    }
    writeln!(out)
}

fn to_json(Suggestion { id, place, spelling, insertions }: &Suggestion, were_written: bool) -> Value {
    let file = place.file.map(Name::as_str);
    json!({ "function": id, "file": file, "line": place.line, "claim": spelling, "written": were_written && !insertions.is_empty() })
}
