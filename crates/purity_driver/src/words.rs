//! Numbers and lists, as sentences have them.

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// Such as `a, b and 3 more`.
pub fn list_first(most: usize, items: &[String]) -> String {
    match items.split_at_checked(most) {
        Some((first, rest)) if !rest.is_empty() => list(&[first, &[format!("{} more", rest.len())]].concat()),
        _ => list(items),
    }
}
