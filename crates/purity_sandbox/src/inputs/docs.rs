//! What documentation comments say about inputs.

use std::collections::BTreeMap;

use oxc::allocator::Allocator;
use oxc::ast::ast::{Expression, Statement};
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, SourceType};
use purity_js::{doc_tags, with_doc_type};
use serde_json::Value;

use super::Parameter;
use super::input_type::{self, InputType};
use super::usage::literal;
use crate::syntax::{Syntax, parse};

/// This also bounds how deeply an example nests.
const LONGEST_PARSED: usize = 400;

/// Documentation comments, with the offset of the code that follows each, in order.
pub struct Docs<'a>(Vec<(u32, &'a str)>);

impl<'a> Docs<'a> {
    pub fn of(syntax: &Syntax<'a>) -> Self {
        let comments = syntax.program().comments.iter().filter(|comment| comment.is_jsdoc());
        Self(comments.map(|comment| (comment.attached_to, syntax.text(comment.content_span()))).collect())
    }

    /// The comment on a function, or on the statement or member that it is the value of.
    pub fn on(&self, syntax: &Syntax<'a>, function: NodeId) -> &'a str {
        let holders = syntax.semantic.nodes().ancestor_kinds(function).take(3);
        let end = syntax.kind(function).span().end;
        // Only a closing bracket and a semicolon may come between the end of the function and that of its holder.
        let mut anchors =
            [syntax.kind(function)].into_iter().chain(holders.take_while(|holder| holder.span().end <= end + 2));
        anchors.find_map(|anchor| self.at(anchor.span().start)).unwrap_or_default()
    }

    fn at(&self, offset: u32) -> Option<&'a str> {
        let after = self.0.partition_point(|&(anchor, _)| anchor <= offset);
        self.0[..after].last().filter(|&&(anchor, _)| anchor == offset).map(|&(_, doc)| doc)
    }

    pub fn typedefs(&self) -> Vec<(String, InputType)> {
        let mut defined = Vec::new();
        for (_, doc) in self.0.iter().filter(|(_, doc)| doc.contains("@typedef")) {
            for tag in doc_tags(doc) {
                match (tag.kind, defined.last_mut()) {
                    ("typedef", _) => defined.push((tag.name.to_owned(), parse_type(tag.ty))),
                    ("property" | "prop", Some((_, whole))) => add_field(whole, tag.name, parse_type(tag.ty), false),
                    _ => {}
                }
            }
        }
        defined
    }
}

pub(super) fn parameters(doc: &str) -> Vec<Parameter> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for tag in doc_tags(doc).filter(|tag| matches!(tag.kind, "param" | "arg" | "argument")) {
        let optional = tag.ty.ends_with('=') || doc.contains(&format!("}} [{}", tag.name));
        let shape = parse_type(tag.ty);
        match (tag.name.split_once('.'), parameters.last_mut()) {
            (Some((_, field)), Some(whole)) => add_field(&mut whole.shape, field, shape, optional),
            _ => parameters.push(Parameter {
                name: tag.name.to_owned(),
                shape,
                optional,
                rest: tag.ty.starts_with("..."),
                ..Parameter::default()
            }),
        }
    }
    parameters
}

/// The literal arguments, with their positions, of the calls of `name` that a comment shows on one line.
pub fn examples(doc: &str, name: &str) -> Vec<(usize, Value)> {
    let mut found = Vec::new();
    let opening = format!("{name}(");
    for line in doc.lines().filter(|line| line.len() <= LONGEST_PARSED) {
        let Some((_, arguments)) = line.split_once(&opening) else { continue };
        let Some((arguments, _)) = arguments.split("//").next().and_then(|code| code.rsplit_once(')')) else {
            continue;
        };
        let (allocator, source) = (Allocator::default(), format!("[{arguments}]"));
        if let Ok(program) = parse(&allocator, &source, SourceType::mjs())
            && let Some(Statement::ExpressionStatement(statement)) = program.body.first()
            && let Expression::ArrayExpression(list) = &statement.expression
        {
            let values = list.elements.iter().map(|element| literal::of(element.as_expression()?));
            found.extend(values.enumerate().filter_map(|(position, value)| Some((position, value?))));
        }
    }
    found
}

fn add_field(whole: &mut InputType, name: &str, shape: InputType, optional: bool) {
    if !matches!(whole, InputType::Object { .. }) {
        *whole = InputType::Object { fields: BTreeMap::new() };
    }
    if let InputType::Object { fields } = whole {
        fields.insert(name.to_owned(), if optional { shape.or_undefined() } else { shape });
    }
}

fn parse_type(text: &str) -> InputType {
    with_doc_type(text, input_type::of_lone_type).unwrap_or(InputType::Any)
}

#[cfg(test)]
mod tests {
    use super::{InputType, parse_type};

    #[test]
    fn closure_compiler_spellings_mean_what_typescript_ones_do() {
        assert_eq!(parse_type("?Array.<*>="), parse_type("any[]"));
        assert_eq!(parse_type("...number"), parse_type("number"));
        assert_ne!(parse_type("number"), InputType::Any);
    }

    #[test]
    fn a_type_with_an_unclosed_bracket_is_any() {
        let pieces = ["{", "<", "(", "[", "|", ",", ":", "é", "Map", "*", ".", " ", "=>"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let tail: String = (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(parse_type(&format!("({tail}")), InputType::Any, "{tail}");
        }
    }
}
