//! `purity explain`: the shortest chain to each effect, with source lines.

use std::io::Write;
use std::process::ExitCode;

use annotate_snippets::{Group, Level};
use anyhow::Result;
use purity_check::Pattern;
use purity_driver::Function;
use purity_driver::words::list;
use purity_engine::{Verdict, Witness};
use purity_ir::Place;
use purity_project::Part;

use crate::input::Input;
use crate::output::excerpt::{Remark, Sources, steps};
use crate::output::names::Names;
use crate::output::{self, BOLD, Format, Plain, json, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Such as `Payments.Core.fee/2`, `Cart.total` or `src/cart.ts#total`, or a dependency's `lodash#sortBy`; globs are allowed
    function: Pattern,
    #[command(flatten)]
    input: Input,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let driver = args.input.open()?;
    let own: Vec<_> = driver.project.parts.iter().map(Part::entries).collect();
    let analysed = driver.explain(&args.function, &own)?;
    let functions: Vec<_> = analysed.functions.iter().collect();
    let mut out = output::stdout();
    match args.format {
        Format::Json => json::write_report(&mut out, &functions, &analysed)?,
        Format::Text => {
            let (sources, names) = (Sources::default(), Names::new(own.iter().flatten()));
            let texts: Vec<_> = functions.iter().map(|function| explanation(function, &sources, &names)).collect();
            writeln!(out, "{}", texts.join("\n\n"))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn heading(function: &Function) -> String {
    let Function { entry, facts, .. } = function;
    let place = Place { file: entry.file, line: entry.line };
    let place = entry.file.map(|_| format!(" ({})", Plain(&place.to_string()))).unwrap_or_default();
    let answer = |fact| match fact {
        Some(true) if facts.conditions.is_empty() => "yes",
        Some(true) => "if the functions that it is given are",
        Some(false) => "no",
        None => "not known",
    };
    let title = format!("{}{place} is {}", output::paint(BOLD, Plain(&entry.id)), output::paint_verdict(facts.verdict));
    format!(
        "{}\nside-effect-free: {}, deterministic: {}",
        output::wrap(&title, 0),
        answer(facts.side_effect_free),
        answer(facts.deterministic)
    )
}

fn explanation(function: &Function, sources: &Sources, names: &Names) -> String {
    let Function { entry, facts, .. } = function;
    let mut parts = vec![heading(function)];
    let witnesses = function.effects().into_iter().chain(function.lost());
    parts.extend(witnesses.map(|witness| output::render(&[witness_group(function, &witness, sources, names)])));
    if !facts.is_complete {
        parts.push("It may have more effects, in code that was not followed to the end.".to_owned());
    }
    if !facts.conditions.is_empty() && facts.verdict != Verdict::Impure {
        let title = Level::NOTE.with_name("condition").primary_title(wording::conditions(function));
        let calls = facts.conditions.chunk_by(|a, b| a.line == b.line).map(|on_line| {
            let called: Vec<_> = on_line.iter().map(ToString::to_string).collect();
            Remark::new(Place { file: entry.file, line: on_line[0].line }, format!("calls {}", list(&called)))
        });
        parts.push(output::render(&[title.elements(sources.show(&calls.collect::<Vec<_>>()))]));
    }
    if !facts.assumes.is_empty() {
        parts.push(
            facts
                .assumes
                .iter()
                .map(|sentence| format!("assumes: {}", output::hang(&Plain(sentence).to_string(), 9)))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    parts.join("\n\n")
}

fn witness_group(function: &Function, witness: &Witness, sources: &Sources, names: &Names) -> Group<'static> {
    let class = witness.class;
    let level = if class.is_lost_trail() { Level::WARNING } else { Level::ERROR };
    let text = format!("{} ({})", class.phrase(), Plain(&names.shorten(&witness.origin)));
    let title = level.with_name(class.name()).primary_title(output::wrap(&text, class.name().len() + 2));
    let advice = class.is_lost_trail().then(|| purity_check::advice(function.frontend, witness));
    title.elements(sources.show(&steps(witness, usize::MAX, names))).elements(advice.map(output::help))
}
