//! What an editor shows for a document.

use std::fmt::Write;

use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Hover, HoverContents,
    InlayHint, InlayHintLabel, Location, MarkupContent, MarkupKind, NumberOrString, OneOf, Position, Range,
    ServerCapabilities, TextDocumentSyncKind, TextDocumentSyncOptions, TextEdit, WorkspaceEdit,
};

use crate::document::Document;
use crate::exchange::{Chain, Finding, Fix, Step, Verdict};
use crate::text::{position, range_of, width, word_at};
use crate::uris::uri_of;

const OUT_OF_DATE: &str = " (out of date)";

pub fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

/// Code that is being typed is unreadable half the time, and its hints should not flicker.
fn age(document: &Document, is_out_of_date: bool) -> &'static str {
    if is_out_of_date && document.is_compiled() { OUT_OF_DATE } else { "" }
}

pub fn hints(document: &Document, within: Range) -> Vec<InlayHint> {
    let (shift, verdicts) = (document.shift(&document.verdicts), &document.verdicts.items);
    let age = age(document, document.is_out_of_date(&document.verdicts));
    let hint = |verdict: &Verdict| {
        let (row, code) = shift.row(verdict.line);
        if !(within.start.line..=within.end.line).contains(&row) {
            return None;
        }
        let is_alone = verdicts.iter().filter(|other| other.line == verdict.line).count() == 1;
        let name = if is_alone { String::new() } else { format!("{}: ", verdict.name) };
        Some(InlayHint {
            position: Position::new(row, width(code)),
            label: InlayHintLabel::String(format!("{name}{}{age}", verdict.hint)),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        })
    };
    verdicts.iter().filter_map(hint).collect()
}

pub fn hover(document: &Document, at: Position) -> Option<Hover> {
    let word = word_at(document.text.lines().nth(at.line as usize)?, at.character)?;
    // Elixir's names may end in `?` or `!`.
    let is_named = |name: &str| name.trim_end_matches(['?', '!']) == word;
    let (shift, shift_of_calls) = (document.shift(&document.verdicts), document.shift(&document.calls));
    let named: Vec<_> = document.verdicts.items.iter().filter(|verdict| is_named(&verdict.name)).collect();
    let here = document.calls.items.iter().filter(|call| shift_of_calls.row(call.line).0 == at.line);
    let calls: Vec<_> = here
        .map(|call| &call.chain)
        .filter(|chain| chain.steps.first().is_some_and(|step| is_named(&step.word)))
        .collect();
    let declared = named.iter().find(|verdict| shift.row(verdict.line).0 == at.line);
    let (title, chains) = match (declared, &named[..]) {
        (None, _) if !calls.is_empty() => ("This call is not pure", calls),
        (Some(verdict), _) | (None, [verdict]) => (verdict.title.as_str(), verdict.chains.iter().collect()),
        _ => return None,
    };
    let mut value = format!("{}{}", escaped(title), age(document, document.is_out_of_date(&document.verdicts)));
    for Chain { title, steps } in chains {
        let _ = writeln!(value, "\n\n**{}**", escaped(title));
        for step in steps {
            let _ = write!(value, "\n- {}{}", escaped(&step.label), link(step).unwrap_or_default());
        }
    }
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }), range: None })
}

fn link(Step { file, line, .. }: &Step) -> Option<String> {
    let file = file.as_ref()?;
    let name = escaped(&file.file_name()?.to_string_lossy());
    Some(format!(", in [{name}:{line}]({}#L{line})", uri_of(file)?.as_str()))
}

/// Users' text, with nothing in it that Markdown acts on.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| r"\`*_[]<>&!~|#.".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn diagnostics(document: &Document) -> Vec<Diagnostic> {
    let (shift, age) = (document.shift(&document.findings), age(document, document.is_out_of_date(&document.findings)));
    let related = |step: &Step| {
        let file = step.file.as_ref()?;
        let location = if *file == document.path {
            let (row, code) = shift.row(step.line);
            Location::new(document.uri.clone(), range_of(row, code, &step.word))
        } else {
            Location::new(uri_of(file)?, range_of(step.line.saturating_sub(1), "", ""))
        };
        Some(DiagnosticRelatedInformation { location, message: step.label.clone() })
    };
    let diagnostic = |Finding { line, is_error, code, message, steps }: &Finding| {
        let (row, text) = shift.row(*line);
        Diagnostic {
            range: range_of(row, text, steps.first().map_or("", |step| &step.word)),
            severity: Some(if *is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
            code: Some(NumberOrString::String(code.clone())),
            source: Some(format!("purity{age}")),
            message: message.clone(),
            related_information: Some(steps.iter().filter_map(related).collect()),
            ..Default::default()
        }
    };
    document.findings.items.iter().map(diagnostic).collect()
}

/// None, unless they were made for this very text.
pub fn actions(document: &Document, within: Range) -> Vec<CodeAction> {
    let is_current = !document.is_behind && document.fixes.basis.as_deref() == Some(&document.text);
    let is_offered = |fix: &&Fix| {
        is_current
            && fix.lines.iter().any(|line| (within.start.line + 1..=within.end.line.saturating_add(1)).contains(line))
    };
    let action = |Fix { title, is_quick_fix, replaced, text, .. }: &Fix| {
        let range = Range::new(position(&document.text, replaced.start), position(&document.text, replaced.end));
        CodeAction {
            title: title.clone(),
            kind: Some(if *is_quick_fix { CodeActionKind::QUICKFIX } else { CodeActionKind::REFACTOR_REWRITE }),
            edit: Some(WorkspaceEdit::new([(document.uri.clone(), vec![TextEdit::new(range, text.clone())])].into())),
            ..Default::default()
        }
    };
    document.fixes.items.iter().filter(is_offered).map(action).collect()
}
