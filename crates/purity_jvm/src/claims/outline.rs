//! The little that claims need from Java source: where methods are declared, and what is suppressed.

use std::ops::RangeInclusive;

use purity_frontend::Change;

#[derive(Default)]
pub(super) struct Outline {
    pub methods: Vec<Declaration>,
    pub suppressions: Vec<Suppression>,
    /// Each import's name and the offset of its first word.
    pub imports: Vec<(String, usize)>,
    /// The offset of the package declaration.
    pub package: Option<usize>,
    /// The names of the types that the file declares.
    pub types: Vec<String>,
}

/// A method or constructor with a body.
pub(super) struct Declaration {
    pub name: String,
    /// The offset of its first annotation or modifier.
    pub start: usize,
    pub lines: RangeInclusive<u32>,
    pub has_suppression: bool,
}

pub(super) struct Suppression {
    pub keys: Vec<String>,
    pub lines: RangeInclusive<u32>,
}

/// A word, a literal or one sign.
struct Token<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The length of the text up to and with `end`, which does not count after a backslash if `escapes`.
fn through(text: &[u8], from: usize, end: &[u8], escapes: bool) -> usize {
    let mut at = from;
    while at < text.len() && !text[at..].starts_with(end) {
        at += if escapes && text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + end.len())
}

/// Whether a source file of a JVM language has anything in it that a compiler would make a class of.
pub fn declares_code(source: &str) -> bool {
    const KEYWORDS: [&str; 10] =
        ["class", "interface", "enum", "record", "object", "trait", "fun", "val", "var", "def"];
    tokens(source)
        .windows(2)
        .any(|pair| KEYWORDS.contains(&pair[0].text) && ![".", ";", ")", ",", "}"].contains(&pair[1].text))
}

/// Whether the new text has the old one's tokens and, apart from them, whole tokens in what was added.
pub(crate) fn only_gains_tokens(change: &Change<'_>) -> bool {
    let is_added = |token: &Token<'_>| {
        let range = change.added.get(change.added.partition_point(|range| range.end <= token.offset));
        range.is_some_and(|range| range.start <= token.offset && token.offset + token.text.len() <= range.end)
    };
    let (added, kept): (Vec<_>, Vec<_>) = tokens(change.new).into_iter().partition(is_added);
    added.len() == change.added.iter().map(|range| tokens(&change.new[range.clone()]).len()).sum()
        && kept.iter().map(|token| token.text).eq(tokens(change.old).iter().map(|token| token.text))
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut line, mut offset) = (Vec::new(), 1, 0);
    while let rest @ [first, ..] = &source.as_bytes()[offset..] {
        let (length, counts) = match rest {
            [b'/', b'/', ..] => (rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count(), false),
            [b'/', b'*', ..] => (through(rest, 2, b"*/", false), false),
            [b'"', b'"', b'"', ..] => (through(rest, 3, b"\"\"\"", true), true),
            [b'"' | b'\'', ..] => (through(rest, 1, &[*first], true), true),
            _ if is_word(*first) => (rest.iter().take_while(|&&byte| is_word(byte)).count(), true),
            _ => (1, !first.is_ascii_whitespace()),
        };
        if counts {
            tokens.push(Token { text: &source[offset..offset + length], offset, line });
        }
        let ends_line = |&at: &usize| rest[at] == b'\n' || rest[at] == b'\r' && rest.get(at + 1) != Some(&b'\n');
        line = (0..length).filter(ends_line).fold(line, |line, _| line + 1);
        offset += length;
    }
    tokens
}

struct Scanner<'a> {
    tokens: Vec<Token<'a>>,
    /// For each bracket, the index of its partner.
    partners: Vec<Option<usize>>,
}

impl Outline {
    pub fn new(source: &str) -> Self {
        let scanner = Scanner::new(source);
        let mut outline = Self::default();
        for (at, token) in scanner.tokens.iter().enumerate() {
            let statement_end = || (at..scanner.tokens.len()).find(|&end| scanner.is(end, ";")).unwrap_or(at);
            match token.text {
                "package" => outline.package = Some(token.offset),
                "import" => outline
                    .imports
                    .push(((at + 1..statement_end()).map(|part| scanner.text(part)).collect(), token.offset)),
                "class" | "interface" | "enum" | "record" => outline.types.push(scanner.text(at + 1)),
                "SuppressWarnings" => outline.suppressions.extend(scanner.suppression(at)),
                _ => outline.methods.extend(scanner.declaration(at)),
            }
        }
        outline
    }

    /// The innermost method of this name that holds the line.
    pub fn method(&self, name: &str, line: u32) -> Option<&Declaration> {
        let earlier = &self.methods[..self.methods.partition_point(|method| *method.lines.start() <= line)];
        earlier.iter().rfind(|method| method.name == name && method.lines.contains(&line))
    }
}

impl<'a> Scanner<'a> {
    fn new(source: &'a str) -> Self {
        let tokens = tokens(source);
        let (mut partners, mut open) = (vec![None; tokens.len()], Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "(" | "{" => open.push(at),
                ")" | "}" if let Some(opening) = open.pop() => {
                    (partners[at], partners[opening]) = (Some(opening), Some(at));
                }
                _ => {}
            }
        }
        Self { tokens, partners }
    }

    fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.text == text)
    }

    fn text(&self, at: usize) -> String {
        self.tokens.get(at).map(|token| token.text.to_owned()).unwrap_or_default()
    }

    /// The closing parenthesis of the list that opens after `at`.
    fn list_after(&self, at: usize) -> Option<usize> {
        self.is(at + 1, "(").then(|| self.partners[at + 1])?
    }

    /// The last token of the declaration that goes on at `at`.
    fn end(&self, mut at: usize) -> usize {
        let mut is_assignment = false;
        while let Some(token) = self.tokens.get(at) {
            match (token.text, self.partners[at]) {
                ("{", Some(closing)) if !is_assignment => return closing,
                ("(" | "{", Some(closing)) => at = closing,
                (";" | ")" | "}", _) => return at,
                ("=", _) => is_assignment = true,
                _ => {}
            }
            at += 1;
        }
        self.tokens.len() - 1
    }

    /// The first token of the declaration that holds `at`.
    fn start(&self, mut at: usize) -> usize {
        while let Some(previous) = at.checked_sub(1) {
            at = match self.tokens[previous].text {
                ";" | "{" | "}" | "(" => break,
                ")" => self.partners[previous].unwrap_or(previous),
                _ => previous,
            };
        }
        at
    }

    fn suppression(&self, at: usize) -> Option<Suppression> {
        let closing = self.list_after(at)?;
        let literals = self.tokens[at..closing].iter().filter(|token| token.text.starts_with('"'));
        let keys = literals.map(|token| token.text.trim_matches('"').to_owned()).collect();
        Some(Suppression { keys, lines: self.tokens[self.start(at)].line..=self.tokens[self.end(closing + 1)].line })
    }

    fn declaration(&self, at: usize) -> Option<Declaration> {
        let closing = self.list_after(at)?;
        let is_statement =
            ["if", "for", "while", "switch", "catch", "synchronized", "try"].iter().any(|word| self.is(at, word));
        let is_use = ["new", ".", "record", ","].iter().any(|word| self.is(at.wrapping_sub(1), word));
        if is_statement || is_use || !self.is(closing + 1, "{") && !self.is(closing + 1, "throws") {
            return None;
        }
        let start = self.start(at);
        Some(Declaration {
            name: self.text(at),
            start: self.tokens[start].offset,
            lines: self.tokens[start].line..=self.tokens[self.end(closing + 1)].line,
            has_suppression: (start..at).any(|before| self.is(before, "SuppressWarnings")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_hide_nothing_and_invent_nothing() {
        let source = "class A {\r\n /* void no() { */ String s = \"}\\\" f() {\";\r\n @SuppressWarnings({\"a\", \"b\"})\r\n \
                      int yes() throws X {\r\n if (s) { return '}'; }\r\n }\r\n}";
        let outline = Outline::new(source);
        let methods: Vec<_> =
            outline.methods.iter().map(|method| (method.name.as_str(), method.lines.clone())).collect();
        assert_eq!(methods, [("yes", 3..=6)]);
        assert_eq!(
            (&outline.suppressions[0].keys[..], &outline.suppressions[0].lines),
            (&["a".to_owned(), "b".to_owned()][..], &(3..=6))
        );
    }

    #[test]
    fn any_text_has_an_outline_that_lies_within_it() {
        let pieces = [
            "(",
            ")",
            "{",
            "}",
            ";",
            "\"",
            "'",
            "\\",
            "/",
            "*",
            "\n",
            "f",
            " ",
            "=",
            "SuppressWarnings(",
            "package ",
            "import ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let source: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let outline = Outline::new(&source);
            assert!(outline.methods.iter().all(|method| method.start < source.len()));
        }
    }
}
