//! Comments: documentation, pragmas and claims.

use std::ops::Range;

use oxc::ast::ast::Program;

use super::Reader;
use crate::tree::{Marker, MarkerKind};

impl<'a> Reader<'a> {
    pub(super) fn comments(&mut self, program: &'a Program<'a>) {
        for comment in &program.comments {
            let text = comment.content_span().source_text(self.source);
            let (offset, target) = (comment.span.start, comment.attached_to);
            if comment.is_no_side_effects() || text.contains("@__NO_SIDE_EFFECTS__") {
                self.tree.markers.push(Marker { kind: MarkerKind::NoSideEffects, except: Vec::new(), offset, target });
            }
            self.tree.comments.push(offset as usize..comment.span.end as usize);
            if comment.is_block() && text.starts_with('*') {
                self.docs.insert(target, text);
            }
            if comment.is_block() && text.contains("@typedef") {
                self.typedefs(text);
            }
            for (at, _) in text.match_indices('@') {
                let (before, line) = (&text[..at], first_line(&text[at + 1..]));
                if before.ends_with(|c: char| !c.is_whitespace() && c != '*' && c != '/') {
                    continue;
                }
                let end = line.find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
                let (tag, rest) = line.split_at(end.unwrap_or(line.len()));
                if tag == "jsx" && comment.is_block() {
                    self.jsx_factory = rest.split_whitespace().next();
                }
                let kind = marker_kind(tag, rest, comment.is_block(), stands_alone(before));
                self.tree.markers.extend(kind.map(|kind| Marker { kind, except: waivers(rest), offset, target }));
            }
        }
    }
}

/// A claim counts wherever it is, but a sentence that merely mentions a tag excuses nothing.
fn marker_kind(tag: &str, rest: &str, is_block: bool, stands_alone: bool) -> Option<MarkerKind> {
    match tag {
        "pure" if is_block && stands_alone && rest.split_whitespace().next() == Some("false") => {
            Some(MarkerKind::Impure)
        }
        "pure" if is_block => Some(MarkerKind::Pure),
        "pureModule" if is_block => Some(MarkerKind::PureModule),
        _ if !stands_alone || tag.starts_with('_') || rest.starts_with('/') => None,
        "impure" if is_block => Some(MarkerKind::Impure),
        _ => match &*tag.to_lowercase().replace(['-', '_'], "") {
            "pure" | "purefun" | "purefunction" => Some(MarkerKind::NearMiss("pure")),
            "impure" => Some(MarkerKind::NearMiss("impure")),
            plain => {
                (plain.starts_with("puremod") || plain == "purefile").then_some(MarkerKind::NearMiss("pureModule"))
            }
        },
    }
}

/// Whether what comes before a tag on its line is nothing, a whole sentence or another tag.
fn stands_alone(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before).trim_start_matches('/');
    let last = line.split(|c: char| c.is_whitespace() || c == '*').rfind(|word| !word.is_empty());
    last.is_none_or(|word| word.ends_with(['.', '!', '?']) || word.starts_with('@'))
}

/// A line runs on if it ends in a comma.
fn first_line(text: &str) -> &str {
    let end = text.match_indices('\n').find(|&(at, _)| !text[..at].trim_end().ends_with(','));
    end.map_or(text, |(at, _)| &text[..at])
}

/// See [`purity_frontend::Frontend::set_waivers`].
pub(crate) fn set_waivers(text: &str, classes: &[String]) -> Option<(Range<usize>, String)> {
    let tag = text.find("@pure")?;
    let comment = &text[..tag + text[tag..].find("*/")?];
    let start =
        tag + comment[tag + 1..].find(|c: char| !c.is_alphanumeric()).map_or(comment.len() - tag, |end| end + 1);
    let after = |end: usize, class: &String| Some(end + comment[end..].find(class)? + class.len());
    let end = waivers(first_line(&comment[start..])).iter().try_fold(start, after)?;
    let end = end + usize::from(comment[end..].starts_with(']'));
    Some((start..end, if classes.is_empty() { String::new() } else { format!(" except: {}", classes.join(", ")) }))
}

/// The classes in ` except: time, random`. Prose may follow them.
fn waivers(text: &str) -> Vec<String> {
    let Some(list) = text.trim_start().strip_prefix("except") else { return Vec::new() };
    let mut classes = Vec::new();
    for item in list.trim_start_matches([':', ' ']).split(',') {
        let mut words = item.split_whitespace().skip_while(|&word| word == "*");
        classes.extend(words.next().map(|class| class.trim_matches(['[', ']', '*', '.']).to_owned()));
        if words.next().is_some() {
            break;
        }
    }
    classes
}
