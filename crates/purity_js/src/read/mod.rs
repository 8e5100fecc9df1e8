//! Source text to a [`Tree`].

mod annotations;
mod classes;
mod comments;
mod components;
mod declared;
mod decorators;
mod expressions;
mod functions;
mod helpers;
mod idioms;
mod jsdoc;
mod json;
mod jsx;
mod labels;
mod modules;
mod patterns;
mod stack;
mod statements;

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{BindingIdentifier, Expression, IdentifierReference, Program};
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{Scoping, SemanticBuilder, SymbolId};
use oxc::span::{ContentEq, SourceType};
use purity_ir::Name;
use rustc_hash::FxHashMap;

pub(crate) use comments::set_waivers;
use components::Code;
pub use helpers::replaces_itself;
pub use jsdoc::{Tag as DocTag, tags as doc_tags, with_type as with_doc_type};
pub use stack::with_stack_for;

pub(crate) use self::json::read_json;
use crate::tree::{
    Assignment, Binding, BindingId, Function, FunctionId, ImportId, Key, Literal, Node, NodeId, Operator, Tree,
};

/// How deeply expressions and statements may nest. Everything that walks a tree recurses this far.
const MAX_DEPTH: u32 = 2000;

/// How a file is parsed, going by its name. JSX is allowed wherever it cannot be mistaken for a cast.
pub fn source_type(path: &Path) -> SourceType {
    let found = SourceType::from_path(path).unwrap_or_else(|_| SourceType::unambiguous());
    if found.is_javascript() { found.with_jsx(true) } else { found }
}

/// The error says what is wrong, and where.
pub(crate) fn read(path: &Path, source: &str) -> Result<Tree, String> {
    let code = Code::of(path, source)?;
    let tree = with_stack_for(&code.text, || {
        let allocator = Allocator::default();
        let program = parse(&allocator, &code)?;
        let scoping = SemanticBuilder::new().build(&program).semantic.into_scoping();
        Reader::new(&scoping, &program).finish(&program)
    })??;
    let is_typescript = code.source_type.is_typescript();
    Ok(Tree { is_typescript, is_component: !code.moved.is_empty(), moved: code.moved, ..tree })
}

pub fn is_readable(path: &Path, source: &str) -> bool {
    let parses = |code: Code<'_>| with_stack_for(&code.text, || parse(&Allocator::default(), &code).is_ok());
    Code::of(path, source).and_then(parses) == Ok(true)
}

/// Whether two texts differ in nothing but comments and spaces.
pub(crate) fn is_same_code(path: &Path, old: &str, new: &str) -> bool {
    // The parser counts what bundlers are told as code.
    let [old, new] = [old, new].map(|text| text.replace("__PURE__", "").replace("__NO_SIDE_EFFECTS__", ""));
    let (Ok(old), Ok(new)) = (Code::of(path, &old), Code::of(path, &new)) else { return false };
    let compare = || {
        let allocator = Allocator::default();
        let (Ok(old), Ok(new)) = (parse(&allocator, &old), parse(&allocator, &new)) else { return false };
        old.hashbang.content_eq(&new.hashbang)
            && old.directives.content_eq(&new.directives)
            && old.body.content_eq(&new.body)
    };
    with_stack_for(&new.text, compare) == Ok(true)
}

fn parse<'a>(allocator: &'a Allocator, code: &'a Code<'_>) -> Result<Program<'a>, String> {
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, &code.text, code.source_type).with_options(options).parse();
    let Some(error) = parsed.diagnostics.iter().next() else { return Ok(parsed.program) };
    let offset = error.labels.first().map_or(0, oxc::diagnostics::LabeledSpan::offset);
    let offset = code.moved.iter().rfind(|(start, _)| *start <= offset).map_or(offset, |&(_, origin)| origin);
    let before = code.text.get(..offset as usize).unwrap_or_default();
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Err(format!("syntax error at line {line}, column {column}: {}", error.message))
}

pub(crate) fn read_facade() -> Result<Tree, String> {
    Ok(Tree { is_facade: true, ..read(Path::new("facade.cjs"), "")? })
}

struct Reader<'a> {
    tree: Tree,
    scoping: &'a Scoping,
    source: &'a str,
    /// Documentation comments, by the offset of the code that follows them.
    docs: FxHashMap<u32, &'a str>,
    /// The module and the export that each imported name stands for.
    imported: FxHashMap<SymbolId, (ImportId, Option<Name>)>,
    /// The TypeScript namespace that each exported variable is a property of.
    namespaced: FxHashMap<SymbolId, BindingId>,
    /// The namespaces round the code that is being read.
    open_namespaces: Vec<BindingId>,

    /// The binding that stands for `exports`.
    exports_alias: Option<BindingId>,
    /// Variables that stand for `module`.
    module_aliases: Vec<BindingId>,
    /// Variables that stand for `require`.
    requirers: Vec<SymbolId>,
    /// A UMD wrapper's parameter, and the function that it is given.
    factory: Option<(BindingId, Option<&'a Expression<'a>>)>,
    /// A function that only replaces itself with its real implementation, and the local that stands for it meanwhile.
    replaced: Option<(SymbolId, BindingId)>,
    /// The function that a `@jsx` comment names.
    jsx_factory: Option<&'a str>,
    scope: Scope,
    /// The source offset that new nodes get.
    offset: u32,
    depth: u32,
    is_too_deep: bool,
    /// The type that is being read is in a comment, whose names have not been resolved.
    is_in_comment: bool,
}

/// What the code being read takes from its surroundings.
#[derive(Clone, Default)]
struct Scope {
    function: Option<FunctionId>,
    /// The function whose `this` and `arguments` are in sight.
    receiver_owner: Option<FunctionId>,
    /// Stands for `this` in inlined functions and static initialisers.
    this: Option<BindingId>,
    arguments: Option<BindingId>,
    /// The parent class, and whether the code is static.
    parent_class: Option<(BindingId, bool)>,
    /// Where `return` puts its value, in an inlined function.
    inline_result: Option<BindingId>,
    /// What goes before the names of functions: `Cart`, `outer`.
    prefix: Option<Name>,
    /// Function declarations, which take effect before anything else.
    hoisted: Vec<NodeId>,
    /// Where the first of a run of overloads starts.
    overloads: Option<u32>,
    is_in_try: bool,
}

impl<'a> Reader<'a> {
    fn new(scoping: &'a Scoping, program: &'a Program<'a>) -> Self {
        let source = program.source_text;
        let mut tree = Tree { is_declaration: program.source_type.is_typescript_definition(), ..Tree::default() };
        tree.bindings.resize_with(scoping.symbols_len(), Binding::default);
        tree.functions.push(Function { span: 0..program.span.end, ..Function::default() });
        let breaks =
            memchr::memchr2_iter(b'\n', b'\r', source.as_bytes()).filter(|&at| !source[at..].starts_with("\r\n"));
        let after_breaks = breaks.filter_map(|at| u32::try_from(at + 1).ok());
        tree.line_starts = std::iter::once(0).chain(after_breaks).collect();
        Self {
            tree,
            scoping,
            source,
            docs: FxHashMap::default(),
            imported: FxHashMap::default(),
            namespaced: FxHashMap::default(),
            open_namespaces: Vec::new(),

            exports_alias: None,
            module_aliases: Vec::new(),
            requirers: Vec::new(),
            factory: None,
            replaced: None,
            jsx_factory: None,
            scope: Scope::default(),
            offset: 0,
            depth: 0,
            is_too_deep: false,
            is_in_comment: false,
        }
    }

    fn finish(mut self, program: &'a Program<'a>) -> Result<Tree, String> {
        self.imports(program);
        self.comments(program);
        let statements = self.statements(&program.body);
        if self.is_too_deep {
            return Err(format!("nests more than {MAX_DEPTH} levels deep"));
        }
        self.offset = 0;
        let mut parts = self.common_js_prologue();
        parts.append(&mut self.scope.hoisted);
        parts.push(statements);
        self.tree[FunctionId::TOP].body = Some(self.block(parts));
        self.tree.analyse();
        Ok(self.tree)
    }

    /// Reads something one level further in, whose nodes are placed at `offset`.
    fn nested(&mut self, offset: u32, read: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        if self.depth == MAX_DEPTH {
            self.is_too_deep = true;
            return self.add(Node::Nullish);
        }
        let outer = std::mem::replace(&mut self.offset, offset);
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        self.offset = outer;
        node
    }

    fn function(&self) -> FunctionId {
        self.scope.function.unwrap_or(FunctionId::TOP)
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.tree.nodes.push(node);
        self.tree.sites.push((self.offset, self.function()));
        NodeId::new(self.tree.nodes.len() - 1)
    }

    fn literal(&mut self, literal: Literal) -> NodeId {
        let node = self.add(if matches!(literal, Literal::Boolean(_)) { Node::Number } else { Node::Nullish });
        self.tree.literals.insert(node, literal);
        node
    }

    fn next_node(&self) -> NodeId {
        NodeId::new(self.tree.nodes.len())
    }

    fn block(&mut self, parts: impl Into<Box<[NodeId]>>) -> NodeId {
        self.add(Node::Block(parts.into()))
    }

    fn operation(&mut self, operator: Operator, operands: impl Into<Box<[NodeId]>>) -> NodeId {
        self.add(Node::Operation(operator, operands.into()))
    }

    fn var(&mut self, binding: BindingId) -> NodeId {
        self.add(Node::Var(binding))
    }

    fn member(&mut self, object: NodeId, name: &str) -> NodeId {
        self.add(Node::Member(object, Key::Named(Name::new(name))))
    }

    fn assign(&mut self, target: NodeId, value: NodeId) -> NodeId {
        self.add(Node::Assign { target, value, how: Assignment::Plain })
    }

    fn assign_var(&mut self, binding: BindingId, value: NodeId) -> NodeId {
        let target = self.var(binding);
        self.assign(target, value)
    }

    fn assign_member(&mut self, object: NodeId, key: Key, value: NodeId) -> NodeId {
        let target = self.add(Node::Member(object, key));
        self.assign(target, value)
    }

    fn binding_in(&mut self, owner: FunctionId, name: Option<&str>) -> BindingId {
        self.tree.bindings.push(Binding { owner: Some(owner), name: name.map(Name::new), ..Binding::default() });
        BindingId::new(self.tree.bindings.len() - 1)
    }

    fn temporary(&mut self) -> BindingId {
        self.binding_in(self.function(), None)
    }

    /// Makes a value available more than once. Adds the assignment to `parts`.
    fn keep(&mut self, value: NodeId, parts: &mut Vec<NodeId>) -> BindingId {
        let binding = self.temporary();
        parts.push(self.assign_var(binding, value));
        binding
    }

    fn declare(&mut self, identifier: &BindingIdentifier<'_>) -> BindingId {
        let binding = BindingId::new(identifier.symbol_id().index());
        self.tree[binding].owner = Some(self.function());
        self.tree[binding].name = Some(Name::new(&identifier.name));
        binding
    }

    fn symbol(&self, identifier: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.scoping.get_reference(identifier.reference_id.get()?).symbol_id()
    }

    /// Whether the expression is this name, and the file does not declare it.
    fn is_global(&self, expression: &Expression<'_>, name: &str) -> bool {
        matches!(expression, Expression::Identifier(found) if found.name == name && self.symbol(found).is_none())
    }
}
