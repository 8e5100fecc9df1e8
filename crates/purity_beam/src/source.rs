//! Finding in the source what the line table leaves out.

/// A function's clauses are searched no further than this.
const MAX_LINES: usize = 300;

pub(crate) struct Source {
    text: String,
    /// Where each line starts, and where the last one ends.
    starts: Vec<usize>,
    /// The first line of each function, in order.
    heads: Vec<u32>,
}

impl Source {
    pub fn new(text: String, mut heads: Vec<u32>) -> Self {
        let ends = text.match_indices('\n').map(|(at, _)| at + 1);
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
    pub fn seek(&self, from: u32, word: &str, followers: &[char]) -> Option<u32> {
        let end = self.heads.get(self.heads.partition_point(|&head| head <= from)).copied().unwrap_or(u32::MAX);
        let lines = self.starts.get((from as usize).checked_sub(1)?..)?.windows(2).map(|it| &self.text[it[0]..it[1]]);
        let has_word = |line: &str| {
            let is_whole = |at: usize| {
                !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                    && line[at + word.len()..].starts_with(followers)
            };
            line.contains(word)
                && !line.trim_start().starts_with(['@', '-'])
                && !["# ", "% ", "%%"].iter().any(|comment| line.trim_start().starts_with(comment))
                && line.match_indices(word).any(|(at, _)| is_whole(at))
        };
        (from..end).zip(lines).take(MAX_LINES).find(|(_, line)| has_word(line)).map(|(number, _)| number)
    }
}
