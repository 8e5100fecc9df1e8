//! `purity report`: verdicts, grouped by module.

use std::io::{IsTerminal, Write, stdout};
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use purity_driver::{Driver, Function, Selection, prepare_witnesses};
use purity_engine::Verdict;
use rayon::prelude::*;

use crate::input::Focus;
use crate::output::names::Names;
use crate::output::overview::Overview;
use crate::output::{self, BOLD, Plain, html, json, markdown, wording};
use crate::terminal::Terminal;

/// On a terminal, a longer list gives way to a summary.
const MOST_LISTED: usize = 60;

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "independent command-line switches")]
pub struct Args {
    #[command(flatten)]
    focus: Focus,
    /// Also list pure and unknown functions
    #[arg(long)]
    all: bool,
    /// Also list unknown functions
    #[arg(long)]
    unknown: bool,
    /// Also list functions that are not public, and the initialisers of modules
    #[arg(long)]
    private: bool,
    /// Sum the project up on one screen, as a terminal gets for a large one
    #[arg(long, conflicts_with_all = ["all", "unknown", "private", "format"])]
    summary: bool,
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
    Markdown,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (mut options, selection) = (args.focus.input.options(), args.focus.selection());
    let may_sum_up = args.summary
        || stdout().is_terminal() && selection.is_everything() && !(args.all || args.unknown || args.private);
    options.hides_lines = matches!(args.format, Format::Text) && !may_sum_up;
    let driver = Driver::open(&options, &Terminal)?;
    // The last line of the text counts every function, listed or not.
    let analysed = driver.verdicts(&selection, matches!(args.format, Format::Text))?;
    let selected: Vec<_> = analysed.functions.iter().filter(|function| selection.includes(&function.entry)).collect();
    let names = || Names::new(analysed.functions.iter().map(|function| &function.entry));
    let mut out = output::stdout();
    match args.format {
        Format::Json => json::write_report(&mut out, &selected, &analysed)?,
        Format::Html => html::write(&mut out, &selected, &names(), driver.project)?,
        Format::Markdown => markdown::write_overview(&mut out, &Overview::new(&selected), analysed.counts(), &names())?,
        Format::Text => {
            let listed: Vec<_> = selected.iter().copied().filter(|function| args.lists(function, &selection)).collect();
            if args.summary || may_sum_up && listed.len() > MOST_LISTED {
                Overview::new(&selected).write_text(&mut out, &names())?;
            } else {
                write_list(&mut out, &listed, &names())?;
            }
            writeln!(out, "{}", analysed.counts())?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn lists(&self, function: &Function, selection: &Selection) -> bool {
        let has_listed_verdict = match function.facts.verdict {
            Verdict::Impure | Verdict::Conditional => true,
            Verdict::Unknown => self.all || self.unknown,
            Verdict::Pure => self.all,
        };
        let is_on_show = function.entry.public && !function.entry.is_initialiser();
        !selection.is_everything() || has_listed_verdict && (is_on_show || self.private)
    }
}

fn write_list(out: &mut impl Write, functions: &[&Function], names: &Names) -> std::io::Result<()> {
    prepare_witnesses(functions);
    let modules = functions.par_chunk_by(|a, b| a.entry.module == b.entry.module);
    let texts: Vec<_> = modules.map(|module| module_text(module, names)).collect();
    texts.iter().try_for_each(|text| writeln!(out, "{text}"))
}

fn module_text(functions: &[&Function], names: &Names) -> String {
    let members: Vec<_> = functions.iter().map(|function| names.member(&function.entry)).collect();
    let width = wording::name_width(members.iter().map(String::as_str));
    let title = format!("{}\n", output::paint(BOLD, Plain(&functions[0].entry.module)));
    let line = |(function, member): (&&Function, &String)| {
        let verdict = output::hang(&wording::verdict(function, names), width + 4);
        if member.chars().count() > width {
            format!("  {}\n    {:width$}{verdict}\n", output::hang(&Plain(member).to_string(), 2), "")
        } else {
            format!("  {:width$}  {verdict}\n", Plain(member))
        }
    };
    std::iter::once(title).chain(functions.iter().zip(&members).map(line)).collect()
}
