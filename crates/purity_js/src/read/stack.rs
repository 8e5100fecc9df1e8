//! Room for the parser, which recurses once for each level of nesting and has no limit of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};

const MAX_BRACKET_DEPTH: i64 = 100_000;

/// Each byte of source can open a level. Only the pages that are used cost any memory.
const STACK_PER_BYTE: usize = 4 << 10;
const MIN_STACK: usize = 8 << 20;
const MAX_STACK: usize = 2 << 30;

/// Runs work that parses or walks `source` on a stack that is deep enough for it, or says why not.
pub fn with_stack_for<T>(source: &str, work: impl FnOnce() -> T) -> Result<T, String> {
    let wanted = source.len().saturating_mul(STACK_PER_BYTE);
    if wanted > MAX_STACK && nests_too_deeply(source) {
        return Err(format!("nests more than {MAX_BRACKET_DEPTH} brackets deep"));
    }
    let stack = wanted.clamp(MIN_STACK, MAX_STACK);
    catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(stack, stack, work)))
        .map_err(|_| "made the parser fail".to_owned())
}

fn nests_too_deeply(source: &str) -> bool {
    let mut depth = 0;
    source.bytes().any(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = (depth - 1).max(0),
            _ => {}
        }
        depth > MAX_BRACKET_DEPTH
    })
}
