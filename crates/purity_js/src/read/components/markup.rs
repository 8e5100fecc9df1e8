//! Finding the code in a component's markup.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Vue,
    Svelte,
    /// Plain HTML, of which only the scripts count.
    Page,
}

pub(super) enum Piece<'a> {
    Script {
        code: Range<usize>,
        language: Option<&'a str>,
    },
    /// In Svelte the value is what stands in one pair of braces, and `{name}` has no name.
    Attribute {
        offset: usize,
        tag: &'a str,
        name: &'a str,
        value: &'a str,
    },
    /// What stands in braces among the text.
    Expression {
        offset: usize,
        code: &'a str,
    },
}

struct Scanner<'a> {
    source: &'a str,
    at: usize,
    dialect: Dialect,
    pieces: Vec<Piece<'a>>,
}

pub(super) fn pieces(source: &str, dialect: Dialect) -> Result<Vec<Piece<'_>>, String> {
    let mut scanner = Scanner { source, at: 0, dialect, pieces: Vec::new() };
    loop {
        scanner.take_while(|c| c != '<' && c != '{');
        let offset = scanner.at;
        match (scanner.rest().as_bytes(), dialect) {
            ([], _) => return Ok(scanner.pieces),
            ([b'<', b'!', b'-', b'-', ..], _) => _ = scanner.take_up_to("-->")?,
            ([b'<', letter, ..], _) if letter.is_ascii_alphabetic() => scanner.tag()?,
            ([b'{', b'{', ..], Dialect::Vue) => {
                let code = &scanner.take_up_to("}}")?[2..];
                scanner.pieces.push(Piece::Expression { offset, code });
            }
            ([b'{', ..], Dialect::Svelte) => {
                let code = scanner.braced()?;
                scanner.pieces.push(Piece::Expression { offset, code });
            }
            _ => scanner.at += 1,
        }
    }
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !fits(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Passes `end` too, but does not give it.
    fn take_up_to(&mut self, end: &str) -> Result<&'a str, String> {
        let (taken, _) = self.rest().split_once(end).ok_or_else(|| self.lacks(end))?;
        self.at += taken.len() + end.len();
        Ok(taken)
    }

    fn lacks(&self, end: &str) -> String {
        format!("what starts on line {} has no `{end}`", self.source[..self.at].split('\n').count())
    }

    fn braced(&mut self) -> Result<&'a str, String> {
        let (rest, mut depth, mut quote, mut is_escaped) = (self.rest(), 0, None, false);
        let end = rest.find(|c| {
            match (c, quote) {
                _ if is_escaped => {}
                ('"' | '\'' | '`', None) => quote = Some(c),
                // An apostrophe in a comment opens no string that lasts.
                (_, Some(open)) if c == open || c == '\n' && open != '`' => quote = None,
                ('{', None) => depth += 1,
                ('}', None) => depth -= 1,
                _ => {}
            }
            is_escaped = c == '\\' && !is_escaped;
            depth == 0
        });
        let end = end.ok_or_else(|| self.lacks("}"))?;
        self.at += end + 1;
        Ok(&rest[1..end])
    }

    fn tag(&mut self) -> Result<(), String> {
        self.at += 1;
        let tag = self.take_while(|c| !c.is_whitespace() && c != '>' && c != '/');
        let (mut language, mut is_data) = (None, false);
        loop {
            self.take_while(|c| c.is_whitespace() || c == '/');
            if self.rest().starts_with('>') || self.rest().is_empty() {
                break;
            }
            match self.attribute(tag)? {
                ("lang", value) => language = Some(value),
                ("type", value) => is_data = !["module", "script", "babel"].iter().any(|word| value.contains(word)),
                _ => {}
            }
        }
        let is_empty = self.source[..self.at].ends_with('/');
        self.take_up_to(">")?;
        let start = self.at;
        match (tag, language) {
            ("script" | "style" | "i18n" | "docs", _) if !is_empty => {
                let code = start..start + self.take_up_to(&format!("</{tag}"))?.len();
                self.pieces.extend((tag == "script" && !is_data).then_some(Piece::Script { code, language }));
            }
            ("template", Some(other)) if other != "html" => return Err(format!("templates in `{other}` are not read")),
            _ => {}
        }
        Ok(())
    }

    /// Gives its name, and the text that it starts with.
    fn attribute(&mut self, tag: &'a str) -> Result<(&'a str, &'a str), String> {
        let (offset, is_svelte) = (self.at, self.dialect == Dialect::Svelte && tag != "script");
        let is_code = |c| c == '{' && is_svelte;
        let name = self.take_while(|c| !c.is_whitespace() && !"=>/".contains(c) && !is_code(c));
        self.take_while(char::is_whitespace);
        if !name.is_empty() && !self.rest().starts_with('=') {
            // `bind:value` stands for `bind:value={value}`.
            self.pieces.extend(name.strip_prefix("bind:").map(|value| Piece::Attribute { offset, tag, name, value }));
            return Ok((name, ""));
        }
        self.take_while(|c| c == '=' || c.is_whitespace());
        let quote = self.rest().chars().next().filter(|&c| c == '"' || c == '\'');
        self.at += usize::from(quote.is_some());
        let is_text = |c: char| !is_code(c) && quote.map_or(!c.is_whitespace() && c != '>', |quote| c != quote);
        let text = self.take_while(is_text);
        self.pieces.extend((self.dialect == Dialect::Vue).then_some(Piece::Attribute {
            offset,
            tag,
            name,
            value: text,
        }));
        while self.rest().starts_with(is_code) {
            let value = self.braced()?;
            self.pieces.push(Piece::Attribute { offset, tag, name, value });
            self.take_while(|c| quote.is_some() && is_text(c));
        }
        self.at += usize::from(quote.is_some() && !self.rest().is_empty());
        Ok((name, text))
    }
}
