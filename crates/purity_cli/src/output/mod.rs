//! Writing results, warnings and errors.

pub mod diagnostics;
pub mod excerpt;
pub mod findings;
pub mod github;
pub mod html;
pub mod json;
pub mod markdown;
pub mod names;
pub mod outcomes;
pub mod overview;
pub mod sarif;
pub mod wording;

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use annotate_snippets::{Group, Level, Message, Renderer};
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use purity_engine::Verdict;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

pub const BOLD: Style = Style::new().bold();

/// The columns that text fits in.
pub const WIDTH: usize = 120;

static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| AutoStream::choice(&io::stdout()) != ColorChoice::Never);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, AutoStream::always(io::stdout()))
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let of_json = || error.downcast_ref::<serde_json::Error>()?.io_error_kind();
    error.downcast_ref::<io::Error>().map(io::Error::kind).or_else(of_json) == Some(io::ErrorKind::BrokenPipe)
}

pub fn paint(style: Style, text: impl Display) -> String {
    if *HAS_COLOUR { format!("{style}{text}{style:#}") } else { text.to_string() }
}

pub fn paint_verdict(verdict: Verdict) -> String {
    paint(verdict_style(verdict), verdict.name())
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pure => AnsiColor::Green,
        Verdict::Conditional => AnsiColor::Cyan,
        Verdict::Unknown => AnsiColor::Yellow,
        Verdict::Impure => AnsiColor::Red,
    }
    .on_default()
}

pub fn render(groups: &[Group<'_>]) -> String {
    if *HAS_COLOUR { Renderer::styled() } else { Renderer::plain() }.term_width(WIDTH + 10).render(groups)
}

/// Breaks text between words, so that each line fits after so many columns.
pub fn wrap(text: &str, margin: usize) -> String {
    let options = Options::new(WIDTH - margin)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    // CI runners act on a line that starts like this.
    textwrap::fill(text, options).replace("\n::", "\n\\::")
}

/// The same, with the later lines indented to the margin.
pub fn hang(text: &str, margin: usize) -> String {
    wrap(text, margin).replace('\n', &format!("\n{:margin$}", ""))
}

pub fn help(text: impl AsRef<str>) -> Message<'static> {
    Level::HELP.message(wrap(&Plain(text.as_ref()).to_string(), 14))
}

pub fn note(text: &str) {
    tell(AnsiColor::Green, "note", &[text]);
}

pub fn warning(text: &str) {
    tell(AnsiColor::Yellow, "warning", &[text]);
}

pub fn error(text: &str) {
    tell(AnsiColor::Red, "error", &text.lines().collect::<Vec<_>>());
}

fn tell(colour: AnsiColor, kind: &str, lines: &[&str]) {
    let style = colour.on_default().bold();
    let lines: Vec<_> = lines.iter().map(|line| hang(&Plain(line).to_string(), kind.len() + 2)).collect();
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{kind}:{style:#} {}", lines.join("\n  "));
}

/// Users' text, with nothing in it that a terminal or a CI runner would act on.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_active = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_command = self.0.trim_start().starts_with("::");
        if !self.0.contains(is_active) && !self.0.contains("##") && !is_command {
            return f.pad(self.0);
        }
        let escape = |c: char| if is_active(c) { c.escape_default().to_string() } else { c.to_string() };
        let text = self.0.chars().map(escape).collect::<String>().replace("##", r"#\#");
        f.pad(&if is_command { text.replacen("::", r"\::", 1) } else { text })
    }
}
