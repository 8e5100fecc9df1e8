//! Types in documentation comments.

use oxc::allocator::Allocator;
use oxc::ast::ast::{Statement, TSType};
use oxc::parser::Parser;
use oxc::span::SourceType;
use purity_ir::Name;

use super::Reader;
use crate::ListedKind;
use crate::tree::{Annotation, BindingId, Node, NodeId, ShapeKind};

/// Longer types are left unknown, which also bounds how deeply they nest.
const LONGEST_TYPE: usize = 400;

/// A tag that has a type: `@param {number} count`.
#[derive(Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    pub kind: &'a str,
    pub ty: &'a str,
    pub name: &'a str,
}

impl<'a> Reader<'a> {
    pub(super) fn documented_type(&mut self, anchor: u32) -> Option<Annotation> {
        let tag = tags(self.docs.get(&anchor)?).find(|tag| tag.kind == "type")?;
        Some(self.doc_type(tag.ty))
    }

    pub(super) fn documented_result(&mut self, doc: &str) -> Option<Annotation> {
        let is_getter = self.tree[self.function()].label.as_ref().is_some_and(|label| label.kind == ListedKind::Getter);
        let tag = tags(doc).find(|tag| matches!(tag.kind, "returns" | "return") || is_getter && tag.kind == "type")?;
        Some(self.doc_type(tag.ty))
    }

    pub(super) fn documented_parameters(&mut self, doc: &'a str) -> Vec<(&'a str, Annotation)> {
        let mut parameters: Vec<(&str, Annotation)> = Vec::new();
        for tag in tags(doc).filter(|tag| matches!(tag.kind, "param" | "arg" | "argument")) {
            let ty = self.doc_type(tag.ty);
            match (tag.name.split_once('.'), parameters.last_mut()) {
                (None, _) => parameters.push((tag.name, ty)),
                (Some((whole, part)), Some((name, record))) if whole == *name => self.add_property(record, part, ty),
                _ => {}
            }
        }
        parameters
    }

    pub(super) fn typedefs(&mut self, doc: &str) {
        let mut defined = Vec::new();
        for tag in tags(doc) {
            match (tag.kind, defined.last_mut()) {
                ("typedef", _) => defined.push((Name::new(tag.name), self.doc_type(tag.ty))),
                ("property" | "prop", Some((_, record))) => {
                    let ty = self.doc_type(tag.ty);
                    self.add_property(record, tag.name, ty);
                }
                _ => {}
            }
        }
        self.tree.typedefs.extend(defined);
    }

    fn add_property(&mut self, record: &mut Annotation, name: &str, ty: Annotation) {
        if matches!(record, Annotation::Unknown) {
            *record = Annotation::Shape(self.tree.add_shape(ShapeKind::Interface, self.function()));
        }
        if let Annotation::Shape(shape) = *record {
            self.tree[shape].members.entry(Name::new(name)).or_default().declared = Some(ty);
        }
    }

    fn doc_type(&mut self, text: &str) -> Annotation {
        if text.starts_with("...") {
            return Annotation::Unknown;
        }
        self.is_in_comment = true;
        let annotation = with_type(text, |ty| self.annotation(ty));
        self.is_in_comment = false;
        annotation.unwrap_or(Annotation::Unknown)
    }

    /// What a dotted name in a comment refers to.
    pub(super) fn top_level_name(&mut self, path: &str, local: fn(BindingId) -> Node) -> NodeId {
        let mut names = path.split('.').take(8);
        let root = names.next().unwrap_or_default();
        let root = match self.scoping.get_root_binding(root.into()) {
            Some(symbol) => self.reference(symbol, local),
            None => self.add(Node::Global(Name::new(root))),
        };
        names.fold(root, |object, name| self.member(object, name))
    }
}

/// The tags of a comment that have a type.
pub fn tags(doc: &str) -> impl Iterator<Item = Tag<'_>> {
    doc.split('@').skip(1).filter_map(|text| {
        let (kind, rest) = text.split_once(char::is_whitespace)?;
        let inside = rest.trim_start().strip_prefix('{')?;
        let mut depth = 1_usize;
        let end = inside.find(|c| {
            depth = depth + usize::from(c == '{') - usize::from(c == '}');
            depth == 0
        })?;
        let after = inside[end + 1..].trim_start().trim_start_matches('[');
        let name = after.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c)).next()?;
        Some(Tag { kind, ty: &inside[..end], name })
    })
}

/// Types in comments are near enough to TypeScript's for its parser to read them.
pub fn with_type<T>(text: &str, read: impl FnOnce(&TSType<'_>) -> T) -> Option<T> {
    if text.len() > LONGEST_TYPE {
        return None;
    }
    let text = text.trim().trim_start_matches('.').trim_end_matches('=');
    let text = if text.starts_with("function") { "Function" } else { text };
    // `?T` and `!T` say whether it may be null. `name?:` is TypeScript's own.
    let parts: Vec<_> =
        text.split("?:").map(|part| part.replace(['?', '!'], "").replace(".<", "<").replace('*', "any")).collect();
    let source = format!("type T = {}", parts.join("?:"));
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, &source, SourceType::ts()).parse();
    match &parsed.program.body[..] {
        [Statement::TSTypeAliasDeclaration(alias)] if parsed.diagnostics.is_empty() => {
            Some(read(&alias.type_annotation))
        }
        _ => None,
    }
}

/// What a name means in a comment, where that is not what it means in TypeScript.
pub(super) fn loose_name(name: &str, has_arguments: bool) -> Option<Annotation> {
    match name {
        "Number" | "Boolean" => Some(Annotation::Number),
        "String" => Some(Annotation::Text),
        "Object" if has_arguments => None,
        _ => (matches!(name, "Object" | "Function") || !name.starts_with(char::is_uppercase))
            .then_some(Annotation::Unknown),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::{Tag, tags};

    #[test]
    fn a_tag_has_a_type_and_a_name() {
        let found: Vec<_> = tags("* @param {{a: number}} [options={}] - mail@example.org\n * @pure").collect();
        assert_eq!(found, [Tag { kind: "param", ty: "{a: number}", name: "options" }]);
    }

    #[test]
    fn no_comment_stops_a_file_from_being_read() {
        let pieces = [
            "@param ",
            "@typedef ",
            "@property ",
            "@returns ",
            "{",
            "}",
            "<",
            ">",
            "(",
            ")",
            "[]",
            "|",
            ",",
            ":",
            "é",
            "Map",
            "x",
            ".",
            " ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let doc: String = (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let source = format!("/** @param {{{doc}}} x {doc} */ function f(x) {{}}");
            let tree = crate::read::read(Path::new("a.js"), &source);
            assert_eq!(tree.map(|tree| tree.functions.len()), Ok(2), "{source}");
        }
    }
}
