//! Source lines, as rustc shows them.

use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Element, Level, Snippet};
use purity_engine::{Link, Witness};
use purity_ir::{Memo, Name};

use super::Plain;

/// Minified code has lines of any length.
const LINE_CHARS: usize = 200;

#[derive(Default)]
pub struct Excerpts {
    lines: Memo<Name, Arc<Vec<String>>>,
}

impl Excerpts {
    pub fn chain(&self, witness: &Witness) -> Vec<Element<'static>> {
        let Witness { chain, origin, omitted, writer, route, .. } = witness;
        let mut elements = Vec::new();
        for (index, link) in chain.iter().enumerate() {
            let action = match chain.get(index + 1) {
                Some(next) if next.function == link.function => "calls a function of its own".to_owned(),
                Some(next) => format!("calls {}", next.function),
                None if *omitted > 0 => format!("goes through {omitted} more calls to {origin}"),
                None if origin.starts_with("reads ") || origin.starts_with("writes ") => origin.clone(),
                None => format!("reaches {origin}"),
            };
            elements.push(self.link(link, &action));
        }
        elements.extend(route.iter().map(|link| self.link(link, "passes it on")));
        elements.extend(writer.map(|link| self.link(&link, "writes it")));
        elements
    }

    fn link(&self, link: &Link, action: &str) -> Element<'static> {
        self.at(link.file, link.line, format!("{} {action}", link.function))
    }

    /// The line with a label under it or, without the source, just the label and the place.
    pub fn at(&self, file: Option<Name>, line: u32, label: impl AsRef<str>) -> Element<'static> {
        let label = Plain(label.as_ref()).to_string();
        let Some(file) = file else { return Level::NOTE.no_name().message(label).into() };
        let (path, number) = (Plain(&file).to_string(), line as usize);
        let lines = self.lines.get(file, || {
            Arc::new(
                purity_project::read_text(Path::new(file.as_str()))
                    .unwrap_or_default()
                    .lines()
                    .map(str::to_owned)
                    .collect(),
            )
        });
        let Some(text) = number.checked_sub(1).and_then(|index| lines.get(index)) else {
            let place = if line == 0 { path } else { format!("{path}:{line}") };
            return Level::NOTE.no_name().message(format!("{label} ({place})")).into();
        };
        let shown: String = text.trim_end().chars().take(LINE_CHARS).collect();
        // CI runners find these commands anywhere in a line.
        let shown = shown.replace("##[", r"#\#[").replace("##vso[", r"#\#vso[");
        let span = shown.len() - shown.trim_start().len()..shown.len();
        Snippet::source(shown)
            .path(path)
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(span).label(label))
            .into()
    }
}
