//! Cuts one function out of its file, for `--strict`.

use oxc::ast::AstKind;
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, SourceType};
use oxc::syntax::identifier::is_identifier_name;
use oxc::syntax::keyword::is_reserved_keyword;
use purity_js::{Listed, ListedKind};

use crate::instrument::{Subject, locate};
use crate::syntax::{Syntax, with_syntax};

/// A module that holds only the function, on the line where it was, and the function's listing in it.
pub fn cut_out(source: &str, source_type: SourceType, listed: &Listed) -> Result<(String, Listed), String> {
    let found = with_syntax(source, source_type, |syntax| {
        let (&node, _) = locate(syntax, &[Subject { id: 0, listed }]).first_key_value()?;
        Some((syntax.kind(node).span(), missing_keywords(syntax, node)))
    })?;
    let (span, keywords) = found.ok_or("the function cannot be cut out")?;

    let name = &listed.entry.name;
    let name = if is_identifier_name(name) && !is_reserved_keyword(name) { name } else { "$alone" };
    let lines_before = source[..span.start as usize].matches('\n').count();
    let head = format!("{}export const {name} = ", "\n".repeat(lines_before));
    let text = keywords + span.source_text(source);

    let offset = |length: usize| u32::try_from(length).map_err(|error| error.to_string());
    let mut alone = listed.clone();
    alone.span = offset(head.len())?..offset(head.len() + text.len())?;
    if matches!(alone.kind, ListedKind::Getter | ListedKind::Setter) {
        alone.kind = ListedKind::Function;
    }
    Ok((format!("{head}{text};"), alone))
}

/// The text of a method's function starts at its parameters.
fn missing_keywords(syntax: &Syntax<'_>, node: NodeId) -> String {
    let is_method = match syntax.user(node).0.kind() {
        AstKind::ObjectProperty(property) => property.method || property.kind.is_accessor(),
        kind => matches!(kind, AstKind::MethodDefinition(_)),
    };
    match syntax.kind(node).as_function().filter(|_| is_method) {
        Some(method) => format!(
            "{}function{} ",
            if method.r#async { "async " } else { "" },
            if method.generator { "*" } else { "" }
        ),
        None => String::new(),
    }
}
