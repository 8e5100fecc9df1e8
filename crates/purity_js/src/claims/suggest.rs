//! Writing claims as comments.

use std::ops::Range;

use purity_frontend::{Change, Holds, Insertion, Suggestion};
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declarations, modules, offered, place};
use crate::link::Module;
use crate::tree::MarkerKind;
use crate::{JavaScript, Listed, read};

/// Comments that speak of the line after them.
const DIRECTIVES: [&str; 10] = [
    "@ts-expect-error",
    "@ts-ignore",
    "-next-line",
    "-ignore",
    "ignore next",
    "ignore else",
    "ignore if",
    "$Flow",
    "noinspection",
    "coverage ignore",
];

pub(crate) fn suggest(program: &JavaScript, facts: &[Holds]) -> Vec<Suggestion> {
    let facts: FxHashMap<_, _> = facts.iter().map(|holds| (holds.function, holds)).collect();
    let modules: Vec<_> = modules(program).collect();
    modules.par_iter().flat_map_iter(|(module, functions)| in_module(program, *module, functions, &facts)).collect()
}

fn in_module(
    program: &JavaScript,
    module: Module,
    functions: &[&Listed],
    facts: &FxHashMap<Name, &Holds>,
) -> Vec<Suggestion> {
    let (markers, declarations) = (&module.tree().markers, Declarations::new(functions));
    let claims = markers.iter().filter(|marker| matches!(marker.kind, MarkerKind::Pure | MarkerKind::Impure));
    let claimed: FxHashSet<_> =
        claims.filter_map(|marker| Some(declarations.at(marker.target)?.entry.function)).collect();
    let is_new =
        |function| facts.get(&function).is_some_and(|it| it.pure && it.is_wanted) && !claimed.contains(&function);
    let public = functions.iter().filter(|function| function.entry.public);
    let (new, others): (Vec<&Listed>, Vec<_>) = public.partition(|function| is_new(function.entry.function));
    if new.is_empty() || markers.iter().any(|marker| marker.kind == MarkerKind::PureModule) {
        return Vec::new();
    }
    let source = program.linker.host.read(&module.path).unwrap_or_default();
    let text = Text { source: &source, comments: &module.tree().comments };
    let is_pure = |function| facts.get(&function).is_some_and(|holds| holds.pure);
    let is_all = others.is_empty()
        && !module.tree().is_component
        && offered::in_module(&program.linker, module).iter().all(|entry| is_pure(entry.function));
    let for_all = is_all.then(|| text.module_claim());
    let suggestion = |function: &Listed| {
        let is_next = declarations.at(function.anchor).is_some_and(|next| std::ptr::eq(next, function));
        let insertion = for_all.clone().or_else(|| text.function_claim(function.anchor as usize).filter(|_| is_next));
        Suggestion {
            id: function.entry.id.clone(),
            place: place(module, function.entry.line),
            spelling: if is_all { "/** @pureModule */" } else { "/** @pure */" }.to_owned(),
            insertions: Vec::from_iter(insertion.map(|(offset, text)| Insertion {
                file: module.path.clone(),
                offset,
                text,
            })),
        }
    };
    new.into_iter().map(suggestion).collect()
}

pub(crate) fn is_harmless(change: &Change<'_>) -> bool {
    read::is_same_code(change.file, change.old, change.new)
}

/// A file, with its comments as the parser found them.
struct Text<'a> {
    source: &'a str,
    comments: &'a [Range<usize>],
}

impl Text<'_> {
    /// Tools look for licences and pragmas in the first comments, so it goes after those that stand apart.
    fn module_claim(&self) -> (usize, String) {
        let next_line = |at: usize| self.source.get(at..).and_then(|rest| rest.find('\n')).map(|end| at + end + 1);
        let mut offset = next_line(0).filter(|_| self.source.starts_with("#!")).unwrap_or(0);
        let mut end = offset;
        for comment in self.comments {
            let is_next = self.source.get(end..comment.start).is_some_and(|between| between.trim().is_empty());
            let after =
                next_line(comment.end).filter(|&after| is_next && self.source[comment.end..after].trim().is_empty());
            let Some(after) = after else { break };
            let text = &self.source[comment.clone()];
            let stands_apart = self.source[after..].starts_with(['\r', '\n']) && !is_directive(text);
            let is_pragma = ["@jsx", "@jest-", "@flow", "@format", "@license"].iter().any(|tag| text.contains(tag));
            (end, offset) = (after, if stands_apart || is_pragma { after } else { offset });
        }
        let gap = if self.source[offset..].starts_with(['\r', '\n']) { "" } else { "\n" };
        (offset, format!("/** @pureModule */\n{gap}"))
    }

    /// Where to write what, to mark the declaration at `anchor`. A second comment would hide the first from tools.
    fn function_claim(&self, anchor: usize) -> Option<(usize, String)> {
        let mut start = anchor;
        let mut earlier = self.comments[..self.comments.partition_point(|comment| comment.end <= anchor)].iter().rev();
        let documentation = loop {
            let Some(comment) = earlier.next() else { break None };
            let (text, between) = (self.source.get(comment.clone())?, self.source.get(comment.end..start)?);
            if !between.trim().is_empty() {
                break None;
            }
            let is_alone = self.indent(comment.start).is_some();
            if is_directive(text) {
                if !is_alone {
                    return Some((anchor, "/** @pure */ ".to_owned()));
                }
                start = comment.start;
            } else {
                let is_doc = text.starts_with("/**") && text != "/**/" && between.matches('\n').count() < 2;
                break (is_doc && (is_alone || !between.contains('\n'))).then_some(comment);
            }
        };
        Some(match (documentation.map(|comment| comment.end - 2), self.indent(start)) {
            (Some(end), _) if let Some(indent) = self.indent(end) => (end, format!("* @pure\n{indent}")),
            (Some(end), _) => (end, if self.source[..end].ends_with(' ') { "@pure " } else { " @pure " }.to_owned()),
            (None, Some(indent)) => (start, format!("/** @pure */\n{indent}")),
            (None, None) => (anchor, "/** @pure */ ".to_owned()),
        })
    }

    /// What comes before an offset on its line, if that is blank.
    fn indent(&self, offset: usize) -> Option<&str> {
        let before = self.source.get(..offset)?;
        let code = before.trim_end_matches([' ', '\t']);
        (code.is_empty() || code.ends_with('\n')).then(|| &before[code.len()..])
    }
}

fn is_directive(comment: &str) -> bool {
    let first_words =
        comment.trim_start_matches(['/', '*', ' ']).split_whitespace().take(3).collect::<Vec<_>>().join(" ");
    DIRECTIVES.iter().any(|directive| first_words.contains(directive))
}
