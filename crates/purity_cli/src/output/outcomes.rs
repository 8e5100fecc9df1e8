//! What `test` and `observe` found, beside the static verdicts.

use std::io::Write;
use std::process::ExitCode;

use annotate_snippets::{Group, Level};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use purity_driver::Executed;
use purity_driver::words::count;
use purity_engine::Verdict;
use purity_ir::{Name, Place};
use purity_project::display_path;
use purity_sandbox::{Effect, Outcome};
use serde::Serialize;

use super::excerpt::{Remark, Sources};
use super::wording::name_width;
use super::{BOLD, Format, Plain, json, paint, verdict_style};

#[derive(Clone, Copy)]
pub struct Run {
    pub seed: Option<u32>,
    /// A pure function may well use an outer name, so a strict run finds no faults in verdicts.
    pub strict: bool,
}

impl Run {
    /// The effect that shows a static verdict to be wrong.
    fn fault(self, executed: &Executed) -> Option<&Effect> {
        executed.effects().first().filter(|_| !self.strict && executed.function.facts.verdict == Verdict::Pure)
    }
}

pub fn report(functions: &[Executed], run: Run, format: Format) -> Result<ExitCode> {
    let mut out = super::stdout();
    let written = match format {
        Format::Json => write_json(&mut out, functions, run),
        Format::Text => write_text(&mut out, functions, run),
    };
    // A reader that stops early must not turn a failure into a pass.
    match written.and_then(|()| Ok(out.flush()?)) {
        Err(error) if !super::is_closed_pipe(&error) => Err(error),
        _ => Ok(ExitCode::from(u8::from(functions.iter().any(|executed| executed.failure.is_some())))),
    }
}

fn write_text(out: &mut impl Write, functions: &[Executed], run: Run) -> Result<()> {
    for module in functions.chunk_by(|a, b| a.function.entry.module == b.function.entry.module) {
        writeln!(out, "{}", paint(BOLD, Plain(&module[0].function.entry.module)))?;
        let width = name_width(module.iter().map(|executed| executed.function.entry.member()));
        module.iter().try_for_each(|executed| write_function(out, executed, width))?;
        writeln!(out)?;
    }
    let sources = Sources::default();
    for executed in functions {
        let id = Plain(&executed.function.entry.id);
        if let Some(effect) = run.fault(executed) {
            let title = format!("fault in purity: `{id}` was judged pure, but it {}", effect.class.phrase());
            let group =
                diagnostic(title, effect, &sources).element(super::help("the verdict is wrong: please report it"));
            writeln!(out, "{}\n", super::render(&[group]))?;
        }
        if let Some(effect) = &executed.failure {
            let title = format!("`{id}` should be pure, but it {}", effect.class.phrase());
            writeln!(out, "{}\n", super::render(&[diagnostic(title, effect, &sources)]))?;
        }
    }
    let total = |name| functions.iter().filter(|executed| label(&executed.evidence.outcome).0 == name).count();
    let calls: u64 = functions.iter().map(|executed| executed.evidence.calls).sum();
    let (held, refuted, untested) = (total("held"), total("refuted"), total("untested"));
    let seed = run.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let (functions, calls) = (count(functions.len(), "function"), count(calls.try_into()?, "call"));
    Ok(writeln!(out, "{held} held, {refuted} refuted, {untested} untested ({functions}, {calls}{seed})")?)
}

fn write_function(out: &mut impl Write, executed: &Executed, width: usize) -> Result<()> {
    let (outcome, style) = label(&executed.evidence.outcome);
    let verdict = executed.function.facts.verdict;
    let (outcome, verdict) =
        (paint(style, format!("{outcome:8}")), paint(verdict_style(verdict), format!("{:11}", verdict.name())));
    let details = match &executed.evidence.outcome {
        Outcome::Held => vec![count(executed.evidence.calls.try_into()?, "call")],
        Outcome::Untested(reason) => vec![reason.clone()],
        Outcome::Refuted(effects) => {
            effects.iter().flat_map(|effect| [describe(effect), format!("  {}", effect.counterexample)]).collect()
        }
    };
    let details: Vec<_> = details.iter().map(|line| Plain(line).to_string()).collect();
    let indent = format!("\n{:1$}", "", width + "  ".len() * 4 + 8 + 11);
    Ok(writeln!(
        out,
        "  {:width$}  {outcome}  {verdict}  {}",
        Plain(executed.function.entry.member()),
        details.join(&indent)
    )?)
}

fn label(outcome: &Outcome) -> (&'static str, Style) {
    match outcome {
        Outcome::Held => ("held", AnsiColor::Green.on_default()),
        Outcome::Refuted(_) => ("refuted", AnsiColor::Red.on_default()),
        Outcome::Untested(_) => ("untested", AnsiColor::Yellow.on_default()),
    }
}

fn describe(Effect { class, origin, location, .. }: &Effect) -> String {
    let place = location.as_ref().map(|at| format!(" at {}:{}", display_path(&at.path), at.line)).unwrap_or_default();
    format!("{} ({origin}){place}", class.phrase())
}

fn diagnostic(title: String, effect: &Effect, sources: &Sources) -> Group<'static> {
    let file = effect.location.as_ref().map(|at| Name::from(display_path(&at.path)));
    let line = effect.location.as_ref().map_or(0, |at| at.line);
    Level::ERROR
        .primary_title(title)
        .elements(sources.show(&[Remark::new(Place { file, line }, &effect.origin)]))
        .element(Level::NOTE.with_name("counterexample").message(Plain(&effect.counterexample).to_string()))
}

#[derive(Serialize)]
struct RunJson<'a> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u32>,
    functions: Vec<FunctionJson<'a>>,
}

#[derive(Serialize)]
struct FunctionJson<'a> {
    id: &'a str,
    name: &'a str,
    public: bool,
    file: Option<&'a str>,
    line: u32,
    outcome: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    calls: u64,
    effects: Vec<EffectJson<'a>>,
    counterexample: Option<&'a str>,
    verdict: &'a str,
    fault: bool,
    failed: bool,
}

#[derive(Serialize)]
struct EffectJson<'a> {
    class: &'a str,
    origin: &'a str,
    file: Option<String>,
    line: Option<u32>,
    counterexample: &'a str,
}

fn write_json(out: &mut impl Write, functions: &[Executed], run: Run) -> Result<()> {
    let functions = functions.iter().map(|executed| function_json(executed, run)).collect();
    serde_json::to_writer_pretty(&mut *out, &RunJson { version: json::VERSION, seed: run.seed, functions })?;
    Ok(writeln!(out)?)
}

fn function_json(executed: &Executed, run: Run) -> FunctionJson<'_> {
    let (entry, evidence) = (&executed.function.entry, &executed.evidence);
    let effects = executed.effects().iter().map(|effect| EffectJson {
        class: effect.class.name(),
        origin: &effect.origin,
        file: effect.location.as_ref().map(|at| display_path(&at.path)),
        line: effect.location.as_ref().map(|at| at.line),
        counterexample: &effect.counterexample,
    });
    FunctionJson {
        id: &entry.id,
        name: &entry.name,
        public: entry.public,
        file: entry.file.map(Name::as_str),
        line: entry.line,
        outcome: label(&evidence.outcome).0,
        reason: if let Outcome::Untested(reason) = &evidence.outcome { Some(reason) } else { None },
        calls: evidence.calls,
        effects: effects.collect(),
        counterexample: executed
            .failure
            .as_ref()
            .or(executed.effects().first())
            .map(|effect| effect.counterexample.as_str()),
        verdict: executed.function.facts.verdict.name(),
        fault: run.fault(executed).is_some(),
        failed: executed.failure.is_some(),
    }
}
