//! Source lines, as rustc shows them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Level, Snippet};

use purity_engine::{Link, Witness};
use purity_ir::{Memo, Name, Place};

use super::names::Names;
use super::{Plain, WIDTH, wrap};

/// What is left of a row for code, beside its number.
const CODE_WIDTH: usize = WIDTH - 10;

/// The text of the files that reports quote.
#[derive(Default)]
pub struct Sources(Memo<Name, Arc<Vec<String>>>);

/// A line, and what to say about it.
pub struct Remark {
    pub place: Place,
    /// The function that it is in, for when the source is not at hand.
    pub function: Option<String>,
    pub label: String,
    /// The name to underline, if the line has it.
    pub word: String,
}

impl Remark {
    pub fn new(place: Place, label: impl Into<String>) -> Self {
        Self { place, function: None, label: label.into(), word: String::new() }
    }

    fn at(link: &Link, label: &str, word: &str, names: &Names) -> Self {
        let bare =
            word.split(['(', ',']).next().unwrap_or(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '/');
        Self {
            place: link.place(),
            function: Some(names.shorten(&link.function)),
            label: names.shorten(label),
            word: bare.rsplit(['#', '.', ':', ' ']).next().unwrap_or(bare).to_owned(),
        }
    }
}

/// The steps from a function to the origin of an effect, and on to the write behind it. Only the first `most` links are
/// shown in full.
pub fn steps(witness: &Witness, most: usize, names: &Names) -> Vec<Remark> {
    let Witness { chain, origin, omitted, writer, route, .. } = witness;
    let end = if origin.starts_with("reads ") || origin.starts_with("writes ") {
        origin.clone()
    } else {
        format!("reaches {origin}")
    };
    let mut steps = Vec::new();
    for (index, link) in chain.iter().enumerate().take(most) {
        let (label, word) = match chain.get(index + 1) {
            Some(next) if next.function == link.function => {
                (format!("runs the function that has line {}", next.line), "")
            }
            Some(next) if index + 1 == most => {
                (format!("calls {}, which {end}", next.function), next.function.as_str())
            }
            Some(next) => (format!("calls {}", next.function), next.function.as_str()),
            None if *omitted > 0 => (format!("goes through {omitted} more calls to {origin}"), ""),
            None => (end.clone(), origin.split(" in ").next().unwrap_or(origin)),
        };
        // A built-in has no steps of its own, and nor has the stand-in for a package's export.
        let callee = chain.get(index + 1).map_or(origin.as_str(), |next| next.function.as_str());
        if link.file.is_some() || names.shorten(&link.function) != names.shorten(callee) {
            steps.push(Remark::at(link, &label, word, names));
        }
    }
    if most >= chain.len() {
        steps.extend(route.iter().map(|link| Remark::at(link, "passes it on", "", names)));
        steps.extend(writer.map(|link| Remark::at(&link, "writes it", "", names)));
    }
    if steps.len() > 1 {
        (1..).zip(&mut steps).for_each(|(number, step)| step.label = format!("{number}. {}", step.label));
    }
    steps
}

impl Sources {
    /// The text of a line, cut to fit a row.
    pub fn line(&self, Place { file, line }: Place) -> Option<String> {
        let read = |file: Name| purity_project::read_text(Path::new(file.as_str())).unwrap_or_default();
        let lines =
            self.0.get(file?, || Arc::new(file.map(read).unwrap_or_default().lines().map(str::to_owned).collect()));
        let text = lines.get((line as usize).checked_sub(1)?)?.trim_end().replace('\t', "    ");
        let mut shown: String = text.chars().take(CODE_WIDTH).collect();
        shown.extend((shown.len() < text.len()).then_some('…'));
        Some(shown)
    }

    /// One excerpt for each file in a row of remarks or, without the source, just the labels and places.
    pub fn show(&self, remarks: &[Remark]) -> Vec<Element<'static>> {
        let has_source = |remark: &Remark| self.line(remark.place).is_some();
        let runs = remarks.chunk_by(|a, b| a.place.file == b.place.file && has_source(a) && has_source(b));
        runs.map(|run| if has_source(&run[0]) { self.excerpt(run) } else { without_source(&run[0]) }).collect()
    }

    fn excerpt(&self, remarks: &[Remark]) -> Element<'static> {
        let (file, numbers) = (remarks[0].place.file, || remarks.iter().map(|remark| remark.place.line));
        let first = numbers().min().unwrap_or(1);
        let (mut text, mut rows) = (String::new(), BTreeMap::new());
        for line in first..=numbers().max().unwrap_or(first) {
            // The renderer shows a lone line between two remarks, and folds the rest.
            let code =
                numbers().any(|number| number == line || number + 1 == line).then(|| self.line(Place { file, line }));
            // CI runners find these commands anywhere in a line.
            let code = code.flatten().unwrap_or_default().replace("##[", r"#\#[").replace("##vso[", r"#\#vso[");
            rows.extend((!code.is_empty()).then(|| (line, text.len()..text.len() + code.len())));
            text += &(code + "\n");
        }
        let annotation = |(index, Remark { place, label, word, .. }): (usize, &Remark)| {
            let row = rows.get(&place.line).cloned().unwrap_or_default();
            let Range { start, end } = underline(&text[row.clone()], word, label);
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(row.start + start..row.start + end)
                .label(cut(&Plain(label).to_string(), CODE_WIDTH.saturating_sub(end)))
        };
        let annotations: Vec<_> = remarks.iter().enumerate().map(annotation).collect();
        let path = file.map(|file| Plain(&file).to_string());
        Snippet::source(text).path(path).line_start(first as usize).annotations(annotations).into()
    }
}

/// The word, if the label has room after it, or else the start of the code.
fn underline(code: &str, word: &str, label: &str) -> Range<usize> {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |at: &Range<usize>| !code[..at.start].ends_with(is_part) && !code[at.end..].starts_with(is_part);
    let mut words =
        code.match_indices(word).map(|(at, _)| at..at + word.len()).filter(|at| !at.is_empty() && is_whole(at));
    let (start, room) = (code.len() - code.trim_start().len(), CODE_WIDTH.saturating_sub(label.len()));
    let found = words.next().filter(|at| at.end <= room);
    found.unwrap_or_else(|| start..code.floor_char_boundary(room.max(start + 4)))
}

fn cut(label: &str, width: usize) -> String {
    let end = label.floor_char_boundary(width.max(30));
    if end < label.len() { format!("{}…", &label[..end]) } else { label.to_owned() }
}

fn without_source(Remark { place, function, label, .. }: &Remark) -> Element<'static> {
    let (number, action) =
        label.split_once(". ").map_or((String::new(), &**label), |(number, action)| (format!("{number}. "), action));
    let subject = function.as_ref().map(|function| format!("{function} ")).unwrap_or_default();
    let place = place.file.map(|_| format!(" ({place})")).unwrap_or_default();
    Level::NOTE.no_name().message(wrap(&Plain(&format!("{number}{subject}{action}{place}")).to_string(), 10)).into()
}
