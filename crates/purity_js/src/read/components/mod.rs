//! The code in a file. That of a Vue or Svelte component is its scripts, and then its template as one function.

mod markup;
mod template;

use std::borrow::Cow;
use std::path::Path;

use oxc::span::SourceType;

use self::markup::{Dialect, Piece};
use self::template::Template;

pub(super) struct Code<'a> {
    /// Scripts keep their offsets.
    pub text: Cow<'a, str>,
    pub source_type: SourceType,
    /// See [`crate::tree::Tree::moved`].
    pub moved: Vec<(u32, u32)>,
}

impl<'a> Code<'a> {
    pub fn of(path: &Path, source: &'a str) -> Result<Self, String> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("vue") => Self::of_component(source, Dialect::Vue),
            Some("svelte") => Self::of_component(source, Dialect::Svelte),
            Some("html") => Self::of_component(source, Dialect::Page),
            Some(other @ ("astro" | "mdx" | "coffee")) => Err(format!("`.{other}` files are not read")),
            _ => Ok(Self { text: source.into(), source_type: super::source_type(path), moved: Vec::new() }),
        }
    }

    fn of_component(source: &str, dialect: Dialect) -> Result<Self, String> {
        let (mut text, mut source_type) = (String::new(), SourceType::mjs().with_jsx(true));
        let blank_up_to = |text: &mut String, end: usize| {
            text.extend(
                source.as_bytes()[text.len()..end]
                    .iter()
                    .map(|&byte| if matches!(byte, b'\n' | b'\r') { byte.into() } else { ' ' }),
            );
        };
        let mut template = Template::new(dialect);
        for piece in markup::pieces(source, dialect)? {
            match piece {
                Piece::Script { code, language } => {
                    blank_up_to(&mut text, code.start - 1);
                    text.extend([";", &source[code]]);
                    source_type = match language {
                        Some("ts" | "typescript") => SourceType::ts().with_module(true),
                        Some("tsx") => SourceType::tsx().with_module(true),
                        _ => source_type,
                    };
                }
                _ if dialect == Dialect::Page => {}
                Piece::Attribute { offset, tag, name, value } => template.attribute(offset, tag, name, value),
                Piece::Expression { offset, code } => template.expression(offset, code),
            }
        }
        blank_up_to(&mut text, source.len());
        let mut moved = Vec::new();
        for (origin, code) in template.finish(&text) {
            let offset = |offset: usize| u32::try_from(offset).map_err(|error| error.to_string());
            text.push('\n');
            moved.push((offset(text.len())?, offset(origin)?));
            text.push_str(&code);
        }
        Ok(Self { text: text.into(), source_type, moved })
    }
}
