//! A JSON file is a module that exports plain data.

use std::path::Path;

use serde_json::Value;

use crate::tree::Tree;

/// Data that nests more deeply is one object, which holds itself.
const MOST_LEVELS: usize = 6;

/// One object stands for each level, so that passing on a row does not pass on its table.
pub(crate) fn read_json(text: Option<&str>) -> Result<Tree, String> {
    let parsed = text.and_then(|text| serde_json::from_str(text).ok());
    let data = match parsed.as_ref().map(levels) {
        Some(count @ 1..=MOST_LEVELS) => "JSON['%level'](".repeat(count) + &")".repeat(count),
        _ => "JSON.parse('')".to_owned(),
    };
    super::read(Path::new("json.cjs"), &format!("module.exports = {data}"))
}

fn levels(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(levels).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(levels).max().unwrap_or(0),
        _ => 0,
    }
}
