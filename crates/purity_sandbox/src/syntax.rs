//! Parsing, and questions about a parsed file that several passes ask.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{ArrowFunctionExpression, FormalParameters, Function, FunctionBody, IdentifierReference, Program};
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{AstNode, NodeId, Semantic, SemanticBuilder, SymbolId};
use oxc::span::{GetSpan, SourceType, Span};
use purity_js::with_stack_for;

pub fn parse<'a>(allocator: &'a Allocator, source: &'a str, source_type: SourceType) -> Result<Program<'a>, String> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, source_type).with_options(options).parse();
    match parsed.diagnostics.errors().next() {
        Some(error) => Err(format!("syntax error: {}", error.message)),
        None => Ok(parsed.program),
    }
}

/// Parses `source`, and gives what `work` makes of it.
pub fn with_syntax<T>(source: &str, source_type: SourceType, work: impl FnOnce(&Syntax<'_>) -> T) -> Result<T, String> {
    with_stack_for(source, || {
        let allocator = Allocator::default();
        let program = parse(&allocator, source, source_type)?;
        Ok(work(&Syntax { semantic: SemanticBuilder::new().with_build_nodes(true).build(&program).semantic }))
    })?
}

pub struct Syntax<'a> {
    pub semantic: Semantic<'a>,
}

impl<'a> Syntax<'a> {
    pub fn program(&self) -> &'a Program<'a> {
        self.semantic.nodes().program()
    }

    pub fn text(&self, span: Span) -> &'a str {
        span.source_text(self.semantic.source_text())
    }

    /// Parents come before their children.
    pub fn nodes(&self) -> impl Iterator<Item = &AstNode<'a>> {
        self.semantic.nodes().iter()
    }

    pub fn kind(&self, node: NodeId) -> AstKind<'a> {
        self.semantic.nodes().kind(node)
    }

    /// `node` and all that is inside it.
    pub fn within(&self, node: NodeId) -> impl Iterator<Item = &AstNode<'a>> {
        let (nodes, span) = (self.semantic.nodes(), self.kind(node).span());
        (node.index()..nodes.len())
            .map(|index| nodes.get_node(NodeId::new(index)))
            .take_while(move |inner| span.contains_inclusive(inner.span()))
    }

    /// What uses the value of `node`, looking past parentheses and casts, and the span that the value has there.
    pub fn user(&self, node: NodeId) -> (&AstNode<'a>, Span) {
        let nodes = self.semantic.nodes();
        let mut value = nodes.get_node(node);
        loop {
            let parent = nodes.parent_node(value.id());
            match parent.kind() {
                AstKind::ParenthesizedExpression(_)
                | AstKind::ChainExpression(_)
                | AstKind::TSAsExpression(_)
                | AstKind::TSSatisfiesExpression(_)
                | AstKind::TSNonNullExpression(_)
                | AstKind::TSTypeAssertion(_) => value = parent,
                _ => return (parent, value.span()),
            }
        }
    }

    /// The functions and classes around `node`, innermost first.
    pub fn enclosing(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let scoping = self.semantic.scoping();
        (scoping.scope_ancestors(self.semantic.nodes().get_node(node).scope_id()))
            .map(|scope| scoping.get_node_id(scope))
            .filter(|&holder| matches!(self.kind(holder), AstKind::Class(_)) || self.callable(holder).is_some())
    }

    pub fn enclosing_function(&self, node: NodeId) -> Option<NodeId> {
        self.enclosing(node).find(|&holder| self.callable(holder).is_some())
    }

    /// The function or class whose `this` is in sight at `node`.
    pub fn receiver_owner(&self, node: NodeId) -> Option<NodeId> {
        self.enclosing(node).find(|&holder| !matches!(self.kind(holder), AstKind::ArrowFunctionExpression(_)))
    }

    /// The places where a function, or an arrow that is a field of a class, uses its `this`.
    pub fn uses_of_this(&self, function: NodeId) -> impl Iterator<Item = NodeId> {
        let is_field = matches!(self.user(function).0.kind(), AstKind::PropertyDefinition(_));
        let owner = if is_field && self.is_arrow(function) { self.receiver_owner(function) } else { Some(function) };
        (self.within(function))
            .filter(|node| matches!(node.kind(), AstKind::ThisExpression(_) | AstKind::Super(_)))
            .map(AstNode::id)
            .filter(move |&node| self.receiver_owner(node) == owner)
    }

    pub fn is_arrow(&self, node: NodeId) -> bool {
        matches!(self.kind(node), AstKind::ArrowFunctionExpression(_))
    }

    pub fn symbol(&self, name: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.semantic.scoping().get_reference(name.reference_id.get()?).symbol_id()
    }

    pub fn declaration(&self, name: &IdentifierReference<'_>) -> Option<&AstNode<'a>> {
        Some(self.semantic.symbol_declaration(self.symbol(name)?))
    }

    pub fn callable(&self, node: NodeId) -> Option<Callable<'a>> {
        match self.kind(node) {
            AstKind::Function(Function { params, body: Some(body), .. }) => {
                Some(Callable { parameters: params, body: Body::Block(body) })
            }
            AstKind::ArrowFunctionExpression(ArrowFunctionExpression { params, body, .. }) => Some(Callable {
                parameters: params,
                body: body.as_function_body().map_or(Body::Expression(body.span()), Body::Block),
            }),
            _ => None,
        }
    }
}

/// What functions and arrows have in common.
#[derive(Clone, Copy)]
pub struct Callable<'a> {
    pub parameters: &'a FormalParameters<'a>,
    pub body: Body<'a>,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Block(&'a FunctionBody<'a>),
    Expression(Span),
}

/// A string literal.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
