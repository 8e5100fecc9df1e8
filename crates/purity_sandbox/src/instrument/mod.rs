//! Adds calls to the runtime's hooks, `$purity`, to source text. Types and JSX stay, and so does each line's number.
//!
//! Whoever runs the code, [`variables`] and [`writes`] report what it does to things outside the call. The sandbox
//! needs a way to call each function, which [`registration`] gives it. Under Node, [`calls`] reports each call instead.

mod calls;
mod classes;
mod registration;
mod variables;
mod writes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use oxc::ast::AstKind;
use oxc::ast::ast::{Directive, Statement};
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, Span};
use purity_js::{JavaScript, Listed, ListedKind};

use crate::edits::{Edits, Layer};
use crate::syntax::{Body, Syntax};

/// A listed function, with its place in the list of all of them.
#[derive(Clone, Copy)]
pub struct Subject<'l> {
    pub id: usize,
    pub listed: &'l Listed,
}

/// The subjects of one file, by their nodes.
pub type Subjects<'l> = BTreeMap<NodeId, Subject<'l>>;

/// The functions of each file. A module's own top level is no function to call.
pub fn by_file(program: &JavaScript) -> BTreeMap<&Path, Vec<Subject<'_>>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, listed) in program.functions().iter().enumerate().filter(|(_, listed)| listed.is_runnable()) {
        files.entry(listed.path.as_path()).or_default().push(Subject { id, listed });
    }
    files
}

pub fn locate<'l>(syntax: &Syntax<'_>, subjects: &[Subject<'l>]) -> Subjects<'l> {
    let mut wanted: BTreeMap<_, _> =
        subjects.iter().map(|&subject| ((subject.listed.span.start, subject.listed.span.end), subject)).collect();
    let mut found = Subjects::new();
    for node in syntax.nodes() {
        let is_function = syntax.callable(node.id()).is_some() || matches!(node.kind(), AstKind::Class(_));
        // A method is listed with its name, which is no part of its function's node.
        let span = match syntax.semantic.nodes().parent_kind(node.id()) {
            AstKind::MethodDefinition(method) if is_function => method.span,
            _ => node.span(),
        };
        let key = (span.start, span.end);
        if wanted.get(&key).is_some_and(|subject| is_function || subject.listed.kind == ListedKind::Wrapped) {
            found.extend(wanted.remove(&key).map(|subject| (node.id(), subject)));
        }
    }
    found
}

/// `file` is a number that no other file of the run has.
pub fn for_sandbox(syntax: &Syntax<'_>, subjects: &Subjects<'_>, file: u64) -> String {
    let mut rewriter = Rewriter::new(syntax, subjects, file);
    rewriter.register_subjects();
    rewriter.finish()
}

pub fn for_node(syntax: &Syntax<'_>, subjects: &Subjects<'_>, file: u64) -> String {
    let mut rewriter = Rewriter::new(syntax, subjects, file);
    rewriter.report_calls();
    rewriter.finish()
}

struct Rewriter<'r, 'a> {
    syntax: &'r Syntax<'a>,
    subjects: &'r Subjects<'r>,
    file: u64,
    edits: Edits,
    /// The code to put before and after the statements of each function.
    brackets: BTreeMap<NodeId, (String, String)>,
    /// The functions whose variables a nested function uses. Each notes when it was entered.
    captured: BTreeSet<NodeId>,
}

impl<'r, 'a> Rewriter<'r, 'a> {
    fn new(syntax: &'r Syntax<'a>, subjects: &'r Subjects<'r>, file: u64) -> Self {
        Self { syntax, subjects, file, edits: Edits::default(), brackets: BTreeMap::new(), captured: BTreeSet::new() }
    }

    fn finish(mut self) -> String {
        for node in self.syntax.nodes() {
            if let AstKind::Class(class) = node.kind() {
                self.reveal_private_fields(node.id(), class);
            }
            // What a module does as it loads is charged to nobody.
            if self.syntax.enclosing(node.id()).next().is_some() {
                self.report_write(node);
                self.report_variable(node);
            }
        }
        for function in std::mem::take(&mut self.captured) {
            let statement = format!("const {} = $purity.now(); ", birth_of(function));
            self.brackets.entry(function).or_default().0 += &statement;
        }
        for (function, (before, after)) in std::mem::take(&mut self.brackets) {
            self.bracket(function, &before, &after);
        }
        self.edits.apply(self.syntax.program().source_text)
    }

    fn bracket(&mut self, function: NodeId, before: &str, after: &str) {
        match self.syntax.callable(function).map(|callable| callable.body) {
            Some(Body::Block(body)) => {
                let span = Span::new(after_directives(&body.directives, body.span.start + 1), body.span.end - 1);
                self.edits.wrap(Layer::Body, span, format!("; {before}"), after);
            }
            Some(Body::Expression(span)) => {
                self.edits.wrap(Layer::Body, span, format!("{{ {before}return ("), format!("); {after}}}"));
            }
            None => {}
        }
    }

    /// Passes the value of `span` through a hook. `rest` is the hook's other arguments, each after a comma.
    fn hook(&mut self, span: Span, hook: &str, rest: &str) {
        self.edits.wrap(Layer::Expression, span, format!("$purity.{hook}("), format!("{rest})"));
    }

    fn run_before(&mut self, statements: &[Statement<'_>], code: String) {
        if let (Some(first), Some(last)) = (statements.first(), statements.last()) {
            self.edits.wrap(Layer::Statement, Span::new(first.span().start, last.span().end), code, "");
        }
    }
}

/// The variable that holds when a function was entered.
fn birth_of(function: NodeId) -> String {
    format!("$born{}", function.index())
}

fn after_directives(directives: &[Directive<'_>], start: u32) -> u32 {
    directives.last().map_or(start, |directive| directive.span.end)
}
