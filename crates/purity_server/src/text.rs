//! Places in a text, as the protocol counts them: lines from 0, and columns in UTF-16 units.

use lsp_types::{Position, Range};

/// A line ends at `\n`, as it does for the analysis.
pub fn position(text: &str, offset: usize) -> Position {
    let before = text.get(..offset).unwrap_or(text);
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    Position::new(number(before.matches('\n').count()), width(&before[start..]))
}

/// The word where the line has it, and otherwise all of its code.
pub fn range_of(row: u32, code: &str, word: &str) -> Range {
    let whole = (code.len() - code.trim_start().len(), code.trim());
    let (start, found) = words(code).find(|&(_, found)| found == word).unwrap_or(whole);
    let start = width(&code[..start]);
    Range::new(Position::new(row, start), Position::new(row, start + width(found)))
}

pub fn word_at(code: &str, column: u32) -> Option<&str> {
    let holds =
        |&(start, word): &(usize, &str)| (0..=width(word)).contains(&column.wrapping_sub(width(&code[..start])));
    words(code).find(holds).map(|(_, word)| word)
}

fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = code.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c));
    parts.filter(|word| !word.is_empty()).map(move |word| (word.as_ptr().addr() - code.as_ptr().addr(), word))
}

pub fn width(text: &str) -> u32 {
    number(text.encode_utf16().count())
}

fn number(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

/// Where the lines of an older text are now.
pub struct Shift<'t> {
    old: Vec<&'t str>,
    new: Vec<&'t str>,
    /// How many lines are the same at the start, and at the end.
    same: (usize, usize),
}

impl<'t> Shift<'t> {
    pub fn new(old: &'t str, new: &'t str) -> Self {
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        Self { old, new, same: (start, end) }
    }

    pub fn is_none(&self) -> bool {
        self.old == self.new
    }

    /// The row that an old line, counted from 1, is on now, and its code.
    pub fn row(&self, line: u32) -> (u32, &'t str) {
        let (old, (start, end)) = ((line as usize).saturating_sub(1), self.same);
        let row = if old < start {
            old
        } else if old + end >= self.old.len() {
            old + self.new.len() - self.old.len()
        } else {
            let twins = (start..self.new.len() - end).filter(|&row| self.new[row] == self.old[old]);
            twins.min_by_key(|row| row.abs_diff(old)).unwrap_or(old)
        };
        let row = row.min(self.new.len().saturating_sub(1));
        (number(row), self.new.get(row).copied().unwrap_or_default())
    }
}
