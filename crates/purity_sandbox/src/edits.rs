//! Changes to source text that leave every line where it was.

use std::cmp::Reverse;

use oxc::span::Span;

/// Orders the wrappings of one span, outermost first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Body,
    Statement,
    Expression,
}

#[derive(Default)]
pub struct Edits {
    wrappings: Vec<Wrapping>,
    cuts: Vec<Span>,
}

struct Wrapping {
    span: Span,
    layer: Layer,
    before: String,
    after: String,
}

/// The order of insertions at one offset: what ends there closes from the inside out, and then the rest opens.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Close(Reverse<(u32, Layer, usize)>),
    Open(Reverse<u32>, Layer, usize),
}

impl Edits {
    /// Spans must nest. Within a layer, an earlier wrapping of the same span goes outside a later one.
    pub fn wrap(&mut self, layer: Layer, span: Span, before: impl Into<String>, after: impl Into<String>) {
        let (mut before, mut after) = (before.into(), after.into());
        if span.is_empty() {
            before += &std::mem::take(&mut after);
        }
        self.wrappings.push(Wrapping { span, layer, before, after });
    }

    /// Puts `text` in place of all but the line breaks of `span`, which must hold no other edit.
    pub fn replace(&mut self, span: Span, text: &str) {
        self.cuts.push(span);
        self.wrap(Layer::Expression, span, text, "");
    }

    pub fn apply(mut self, source: &str) -> String {
        let mut insertions = Vec::new();
        for (order, Wrapping { span, layer, before, after }) in self.wrappings.iter().enumerate() {
            insertions.push((span.start, Turn::Open(Reverse(span.end), *layer, order), before));
            insertions.push((span.end, Turn::Close(Reverse((span.start, *layer, order))), after));
        }
        insertions.sort();
        self.cuts.sort_by_key(|cut| cut.start);

        let mut output = String::with_capacity(source.len() * 2);
        let mut done = 0;
        for (offset, _, text) in insertions {
            let stretch = Span::new(done, offset);
            let is_cut = self.cuts.binary_search_by_key(&done, |cut| cut.start).is_ok();
            output.extend(stretch.source_text(source).chars().filter(|&c| !is_cut || c == '\n'));
            // `return(x).y = 1` must not become `return$purity...`.
            if output.ends_with(is_word) && text.starts_with(is_word) {
                output.push(' ');
            }
            output += text;
            done = offset;
        }
        output + &source[done as usize..]
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

#[cfg(test)]
mod tests {
    use oxc::span::Span;

    use super::{Edits, Layer};

    #[test]
    fn wrappings_nest_by_span_and_then_by_layer() {
        let mut edits = Edits::default();
        edits.wrap(Layer::Expression, Span::new(0, 1), "<", ">");
        edits.wrap(Layer::Expression, Span::new(1, 2), "[", "]");
        edits.wrap(Layer::Expression, Span::new(0, 2), "(", ")");
        edits.wrap(Layer::Body, Span::new(0, 2), "{", "}");
        assert_eq!(edits.apply("ab;"), "{(<a>[b])};");
    }

    #[test]
    fn a_replacement_keeps_line_breaks() {
        let mut edits = Edits::default();
        edits.replace(Span::new(0, 5), ";");
        assert_eq!(edits.apply("a\nb\nc d"), ";\n\n d");
    }
}
