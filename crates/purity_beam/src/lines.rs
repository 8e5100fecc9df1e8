//! Which lines of Elixir or Erlang start in code, rather than inside a string, a sigil or a heredoc.

pub(crate) struct Line<'a> {
    pub offset: usize,
    /// With its line end.
    pub text: &'a str,
    pub is_code: bool,
}

enum Within {
    /// Text up to this closing mark, and whether `#{` starts code in it.
    Text(&'static str, bool),
    /// The code of an interpolation, or braces in that.
    Braces,
}

const MARKS: [(&str, &str); 10] = [
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("\"", "\""),
    ("'", "'"),
    ("/", "/"),
    ("|", "|"),
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("<", ">"),
];

pub(crate) fn lines(text: &str, is_elixir: bool) -> Vec<Line<'_>> {
    let (mut lines, mut open, mut offset) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        lines.push(Line { offset, text: line, is_code: open.is_empty() });
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            rest = rest.get(step(rest, &mut open, is_elixir)..).unwrap_or_default();
        }
        offset += line.len();
    }
    lines
}

/// Gives the length of the next token, or piece of text.
fn step(rest: &[u8], open: &mut Vec<Within>, is_elixir: bool) -> usize {
    let word = |from: usize| {
        from + rest[from..].iter().take_while(|&&it| it.is_ascii_alphanumeric() || it == b'_' || it > 127).count()
    };
    let (comment, character) = if is_elixir { (b'#', b'?') } else { (b'%', b'$') };
    match (open.last(), rest) {
        (Some(Within::Text(..)), [b'\\', ..]) => 2,
        (Some(Within::Text(_, true)), [b'#', b'{', ..]) => {
            open.push(Within::Braces);
            2
        }
        (Some(&Within::Text(end, _)), _) => open.pop_if(|_| rest.starts_with(end.as_bytes())).map_or(1, |_| end.len()),
        (Some(Within::Braces), [b'{', ..]) => {
            open.push(Within::Braces);
            1
        }
        (Some(Within::Braces), [b'}', ..]) => {
            open.pop();
            1
        }
        (_, [first, ..]) if *first == comment => rest.len(),
        (_, [first, next, ..]) if *first == character => 2 + usize::from(*next == b'\\'),
        (_, [first @ (b'~' | b'"' | b'\''), ..]) => {
            let start = if *first == b'~' { word(1) } else { 0 };
            let mark = MARKS.iter().find(|(mark, _)| rest[start..].starts_with(mark.as_bytes()));
            let Some((mark, end)) = mark.filter(|_| start != 1 || !is_elixir) else { return 1 };
            open.push(Within::Text(end, is_elixir && (start == 0 || rest[1].is_ascii_lowercase())));
            start + mark.len()
        }
        _ => word(0).max(1) + usize::from(word(0) > 0 && rest.get(word(0)) == Some(&b'?')),
    }
}

#[cfg(test)]
mod tests {
    use super::lines;

    fn marks(text: &str, is_elixir: bool) -> String {
        lines(text, is_elixir).iter().map(|line| if line.is_code { 'c' } else { '.' }).collect()
    }

    #[test]
    fn strings_hide_lines_and_comments_and_characters_open_none() {
        assert_eq!(marks("@doc \"\"\"\ndef no\n\"\"\"\ndef ok?(x), do: ?\" # \"\nx", true), "c..cc");
        assert_eq!(marks("~r/\"/\n~S(#{\n)\n\"#{%{a: \"}\"}}\n\"\nx", true), "cc.c.c");
        assert_eq!(marks("f() -> $\". % '\n\"a\n-module(b).\"\n#{a => 1}", false), "cc.c");
    }

    #[test]
    fn any_text_is_split_into_its_lines() {
        let pieces = ["\"", "'", "~", "s", "S", "#", "{", "}", "?", "$", "%", "\\", "\n", "é", "/"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(lines(&text, random.bool()).iter().map(|line| line.text).collect::<String>(), text);
        }
    }
}
