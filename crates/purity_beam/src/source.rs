//! Finding in the source what the line table leaves out.

/// A function's clauses are searched no further than this.
const MAX_LINES: u32 = 300;

pub(crate) struct Source {
    text: String,
    /// Where each line starts, and where the last one ends.
    starts: Vec<usize>,
    /// The first line of each function, in order.
    heads: Vec<u32>,
}

impl Source {
    pub fn new(text: String, mut heads: Vec<u32>) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(ends).chain([text.len()]).collect();
        heads.sort_unstable();
        Self { text, starts, heads }
    }

    /// The line of Gleam's `fn name(`.
    pub fn gleam_head(&self, name: &str) -> Option<u32> {
        let head = format!("fn {name}(");
        let mut lines = (1..).zip(self.text.lines());
        lines.find(|(_, line)| line.trim_start_matches("pub ").starts_with(&head)).map(|(number, _)| number)
    }

    /// The first line from `from` on, within the same function, whose code has `word` and then one of `followers`.
    pub fn seek(&self, from: u32, word: &str, followers: &[&str]) -> Option<u32> {
        let end = self.heads.get(self.heads.partition_point(|&head| head <= from)).copied().unwrap_or(u32::MAX);
        let start = |line: u32| self.starts.get(line as usize - 1).copied();
        let first = start(from.max(1))?;
        let text = &self.text[first..start(end.min(from.saturating_add(MAX_LINES))).unwrap_or(self.text.len())];
        text.match_indices(word).find_map(|(at, _)| {
            let line = self.starts.partition_point(|&start| start <= first + at);
            let (before, after) = (&self.text[self.starts[line - 1]..first + at], &text[at + word.len()..]);
            let is_piped = before.ends_with("|> ") && after.starts_with(char::is_whitespace);
            let is_followed = is_piped || followers.iter().any(|follower| after.starts_with(follower));
            (is_followed && starts_a_call(before)).then(|| u32::try_from(line).ok())?
        })
    }
}

/// Whether a name after this much of a line is code, and is not another module's.
fn starts_a_call(before: &str) -> bool {
    let is_built_in = ["erlang:", "erlang.", "Kernel.", "Node."].iter().any(|module| before.ends_with(module));
    let is_in_string = before.matches('"').count() % 2 == 1 && !before.contains("#{");
    !is_in_string
        && !["@", "-spec", "# ", "% ", "%%"].iter().any(|mark| before.trim_start().starts_with(mark))
        && (is_built_in || !before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | ':' | '.')))
}
