//! `purity explain`: the shortest chain to each effect, with source lines.

use std::io::Write;
use std::process::ExitCode;

use annotate_snippets::{Group, Level};
use anyhow::Result;
use purity_check::Pattern;
use purity_engine::{Detail, Witness};

use crate::analysed::{self, Analysed, Function};
use crate::args::Input;
use crate::output::excerpt::Excerpts;
use crate::output::{self, BOLD, Format, Plain, json, wording};
use crate::selection::Selection;

#[derive(clap::Args)]
pub struct Args {
    /// Such as `Payments.Core.fee/2`, `Cart.total` or `src/cart.ts#total`; globs are allowed
    function: Pattern,
    #[command(flatten)]
    input: Input,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let project = analysed::load(&args.input)?;
    let selection = Selection { input: args.input.clone(), only: vec![args.function.clone()] };
    let is_named = selection.entries(project)?.iter().any(|entry| args.function.names_function(entry));
    let is_wanted = |entry: &_| selection.includes(entry) && (!is_named || args.function.names_function(entry));
    let analysed = Analysed::new(project, is_wanted, Detail::Classes)?;
    let functions: Vec<_> = analysed.functions.iter().collect();
    let mut out = output::stdout();
    match args.format {
        Format::Json => json::write_report(&mut out, &functions, &analysed)?,
        Format::Text => {
            let excerpts = Excerpts::default();
            let texts: Vec<_> = functions.iter().map(|function| explanation(function, &excerpts)).collect();
            writeln!(out, "{}", texts.join("\n\n"))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn explanation(function: &Function, excerpts: &Excerpts) -> String {
    let Function { entry, facts, .. } = function;
    let place = entry.file.map(|file| format!(" ({}:{})", Plain(&file), entry.line)).unwrap_or_default();
    let answer = |fact: Option<bool>| fact.map_or("not known", |holds| if holds { "yes" } else { "no" });
    let mut parts = vec![format!(
        "{}{place} is {}\nside-effect-free: {}, deterministic: {}",
        output::paint(BOLD, Plain(&entry.id)),
        output::paint_verdict(facts.verdict),
        answer(facts.side_effect_free),
        answer(facts.deterministic),
    )];
    let witnesses = function.effects().into_iter().chain(function.lost());
    parts.extend(witnesses.map(|witness| output::render(&[witness_group(function, &witness, excerpts)])));
    if !facts.is_complete {
        parts.push("It may have more effects, in code that was not followed to the end.".to_owned());
    }
    if !facts.conditions.is_empty() {
        let title = Level::NOTE.with_name("condition").primary_title(wording::conditions(function));
        let calls = facts.conditions.chunk_by(|a, b| a.line == b.line).map(|on_line| {
            let called: Vec<_> = on_line.iter().map(ToString::to_string).collect();
            excerpts.at(entry.file, on_line[0].line, format!("calls {}", wording::list(&called)))
        });
        parts.push(output::render(&[title.elements(calls)]));
    }
    if !facts.assumes.is_empty() {
        parts.push(
            facts.assumes.iter().map(|sentence| format!("assumes: {}", Plain(sentence))).collect::<Vec<_>>().join("\n"),
        );
    }
    parts.join("\n\n")
}

fn witness_group(function: &Function, witness: &Witness, excerpts: &Excerpts) -> Group<'static> {
    let class = witness.class;
    let level = if class.is_lost_trail() { Level::WARNING } else { Level::ERROR };
    let title = level.with_name(class.name()).primary_title(format!("{} ({})", class.phrase(), Plain(&witness.origin)));
    let advice = class.is_lost_trail().then(|| purity_check::advice(function.frontend, witness));
    title.elements(excerpts.chain(witness)).elements(advice.map(output::help))
}
