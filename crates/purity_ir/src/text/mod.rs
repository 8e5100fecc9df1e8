//! The IR's text form, in which models and engine tests are written. `docs/contributing/models.md` describes it.

mod parse;
mod print;

use rustc_hash::FxHashMap;

use crate::{Body, BodyKind, Builder, Name, verify};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {message}")]
pub struct SyntaxError {
    pub name: String,
    pub message: String,
}

/// Functions in text form. Only their names are read up front, which keeps start-up quick.
#[derive(Default)]
pub struct Models<'a> {
    /// Keyed by the whole name, with its section's prefix.
    texts: FxHashMap<String, &'a str>,
    shorthands: FxHashMap<&'a str, &'a str>,
    faults: Vec<SyntaxError>,
}

impl<'a> Models<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a str>) -> Self {
        let mut models = Self::default();
        for file in files {
            let mut prefixes = vec![""];
            for item in items(file) {
                models.add(item, &mut prefixes);
            }
        }
        models
    }

    fn add(&mut self, item: &'a str, prefixes: &mut Vec<&'a str>) {
        let separator = item.match_indices(" =").find(|(at, _)| item[at + 2..].starts_with(char::is_whitespace));
        let Some((at, _)) = separator else {
            match item.split_whitespace().collect::<Vec<_>>()[..] {
                ["in"] => *prefixes = vec![""],
                ["in", ref listed @ ..] => *prefixes = listed.to_vec(),
                _ => self.fault(item, "expected ` = ` after the names"),
            }
            return;
        };
        let (names, text) = (&item[..at], &item[at + 2..]);
        if let Some(shorthand) = names.strip_prefix("define ") {
            if self.shorthands.insert(shorthand.trim(), text).is_some() {
                self.fault(shorthand, "is defined twice");
            }
            return;
        }
        for prefix in prefixes.iter() {
            for name in names.split_whitespace() {
                if self.texts.insert([prefix, name].concat(), text).is_some() {
                    self.fault(&[prefix, name].concat(), "is modelled twice");
                }
            }
        }
    }

    fn fault(&mut self, name: &str, message: &str) {
        self.faults.push(SyntaxError { name: name.trim().to_owned(), message: message.to_owned() });
    }

    pub fn contains(&self, name: &str) -> bool {
        self.texts.contains_key(name)
    }

    /// Every modelled name, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    /// The statements of a model, as written.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.texts.get(name).map(|text| text.trim())
    }

    /// The model called `name`, to be shown as `label`. A malformed one is unreadable, never pure.
    pub fn body(&self, name: &str, label: Name) -> Option<Body> {
        Some(self.parse(self.text(name)?, label).unwrap_or_else(|_| Body::unreadable(label)))
    }

    /// Statements that are not in any file. They may use the files' shorthands.
    pub fn parse(&self, text: &str, label: Name) -> Result<Body, SyntaxError> {
        let error = |message| SyntaxError { name: label.to_string(), message };
        let mut builder = Builder::new(label, BodyKind::Model);
        parse::statements(text, &self.shorthands, &mut builder).map_err(error)?;
        verify(&builder.body).map_err(|fault| error(fault.to_string()))?;
        Ok(builder.finish())
    }

    /// Everything that is wrong with the files. A test should assert that this is empty.
    pub fn errors(&self) -> Vec<String> {
        let malformed = self.texts.iter().filter_map(|(name, text)| self.parse(text, Name::new(name)).err());
        let mut errors: Vec<_> = malformed.map(|error| error.to_string()).collect();
        errors.extend(self.faults.iter().map(ToString::to_string));
        errors.sort();
        errors
    }
}

/// An item starts in the first column and runs on over indented lines.
fn items(file: &str) -> impl Iterator<Item = &str> {
    let mut rest = file;
    std::iter::from_fn(move || {
        let mut starts = rest.match_indices('\n').map(|(at, _)| at + 1);
        let end = starts.find(|&at| !rest[at..].starts_with([' ', '\t'])).unwrap_or(rest.len());
        let (item, after) = rest.split_at(end);
        rest = after;
        (!item.is_empty()).then_some(item)
    })
    .filter(|item| !item.starts_with('#') && !item.trim().is_empty())
}
