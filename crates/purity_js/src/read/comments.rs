//! Comments: documentation, pragmas and claims.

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
            if !comment.is_block() {
                continue;
            }
            if text.starts_with('*') {
                self.docs.insert(target, text);
            }
            if text.contains("@typedef") {
                self.typedefs(text);
            }
            for (at, _) in text.match_indices('@') {
                if text[..at].ends_with(|c: char| !c.is_whitespace() && c != '*') {
                    continue;
                }
                let line = first_line(&text[at + 1..]);
                let (tag, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric()).unwrap_or(line.len()));
                let kind = match tag {
                    "pure" if rest.split_whitespace().next() == Some("false") => MarkerKind::Impure,
                    "pure" => MarkerKind::Pure,
                    "pureModule" => MarkerKind::PureModule,
                    "impure" => MarkerKind::Impure,
                    "jsx" => {
                        self.jsx_factory = rest.split_whitespace().next();
                        continue;
                    }
                    _ => continue,
                };
                self.tree.markers.push(Marker { kind, except: waivers(rest), offset, target });
            }
        }
    }
}

/// A line runs on if it ends in a comma.
fn first_line(text: &str) -> &str {
    let end = text.match_indices('\n').find(|&(at, _)| !text[..at].trim_end().ends_with(','));
    end.map_or(text, |(at, _)| &text[..at])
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
