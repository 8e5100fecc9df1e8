//! Kotlin gives inlined code line numbers past the end of the file. A table in the class maps them
//! back to the line of the call.

use std::ops::Range;

#[derive(Default)]
pub(super) struct InlinedLines(Vec<(Range<u32>, u32)>);

impl InlinedLines {
    /// Reads the `KotlinDebug` stratum of a JSR 45 source map.
    pub fn parse(source_map: &str) -> Self {
        let stratum = source_map.lines().skip_while(|line| *line != "*S KotlinDebug");
        let rows = stratum.skip_while(|line| *line != "*L").skip(1).take_while(|line| !line.starts_with('*'));
        let mut rows: Vec<_> = rows.filter_map(row).collect();
        rows.sort_by_key(|(lines, _)| lines.start);
        Self(rows)
    }

    pub fn source_line(&self, line: u32) -> u32 {
        let before = &self.0[..self.0.partition_point(|(lines, _)| lines.start <= line)];
        before.last().filter(|(lines, _)| lines.contains(&line)).map_or(line, |&(_, call)| call)
    }
}

/// `CALL[#FILE][,COUNT]:FIRST[,COUNT]`
fn row(text: &str) -> Option<(Range<u32>, u32)> {
    let (input, output) = text.split_once(':')?;
    let first = |side: &str| side.split(['#', ',']).next()?.parse::<u32>().ok();
    let count = |side: &str| side.split_once(',').map_or(Some(1), |(_, count)| count.parse::<u32>().ok());
    let start = first(output)?;
    Some((start..start.checked_add(count(input)?.checked_mul(count(output)?)?)?, first(input)?))
}

#[test]
fn inlined_lines_point_at_the_call() {
    let map = InlinedLines::parse("SMAP\n*S Kotlin\n*L\n1549#2:21\n*S KotlinDebug\n*F\n*L\n7#1:21\n9#1:22,3\n*E\n");
    assert_eq!([5, 21, 22, 24, 25].map(|line| map.source_line(line)), [5, 7, 9, 9, 25]);
}
