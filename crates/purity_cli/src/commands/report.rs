//! `purity report`: verdicts, grouped by module.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use purity_engine::{Detail, Verdict};
use rayon::prelude::*;

use crate::analysed::{self, Analysed, Counts, Function, prepare_witnesses};
use crate::output::{self, BOLD, Plain, html, json, wording};
use crate::selection::Selection;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also list pure and unknown functions
    #[arg(long)]
    all: bool,
    /// Also list unknown functions
    #[arg(long)]
    unknown: bool,
    /// Also list functions that are not public
    #[arg(long)]
    private: bool,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut options = analysed::options(&args.selection.input);
    options.hides_lines = matches!(args.format, Format::Text);
    let project = analysed::open(&options)?;
    args.selection.entries(project)?;
    // The last line of the text counts every function, listed or not.
    let is_wanted = |entry: &_| matches!(args.format, Format::Text) || args.selection.includes(entry);
    let analysed = Analysed::new(project, is_wanted, Detail::Verdict)?;
    let functions: Vec<_> = analysed.functions.iter().filter(|function| args.lists(function)).collect();
    prepare_witnesses(&functions);
    let mut out = output::stdout();
    match args.format {
        Format::Json => json::write_report(&mut out, &functions, &analysed)?,
        Format::Html => html::write(&mut out, &functions)?,
        Format::Text => {
            let modules: Vec<_> =
                functions.par_chunk_by(|a, b| a.entry.module == b.entry.module).map(module_text).collect();
            modules.iter().try_for_each(|module| writeln!(out, "{module}"))?;
            let Counts { pure, conditional, impure, unknown } = analysed.counts();
            let total = analysed.functions.len();
            writeln!(
                out,
                "{pure} pure, {conditional} conditional, {impure} impure, {unknown} unknown ({total} functions)"
            )?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn lists(&self, function: &Function) -> bool {
        let has_listed_verdict = match function.facts.verdict {
            Verdict::Impure | Verdict::Conditional => true,
            Verdict::Unknown => self.all || self.unknown,
            Verdict::Pure => self.all,
        };
        let lists_all = !self.selection.is_everything() || !matches!(self.format, Format::Text);
        self.selection.includes(&function.entry)
            && (lists_all || has_listed_verdict && (function.entry.public || self.private))
    }
}

fn module_text(functions: &[&Function]) -> String {
    let width = wording::name_width(functions.iter().copied());
    let title = format!("{}\n", output::paint(BOLD, Plain(&functions[0].entry.module)));
    let lines = functions
        .iter()
        .map(|function| format!("  {:width$}  {}\n", Plain(function.member()), wording::verdict(function)));
    std::iter::once(title).chain(lines).collect()
}
