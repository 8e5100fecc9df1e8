//! The functions that get verdicts.

use std::ops::Range;
use std::path::PathBuf;

use purity_frontend::{Entry, Language};
use purity_ir::Name;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::link::{In, Linker, Module};
use crate::runtime::Symbol;
use crate::tree::{FunctionId, Label, Node, NodeId};
use crate::wrappers::is_computed_function;

/// A function that gets a verdict, and where it is.
#[derive(Clone, Debug)]
pub struct Listed {
    pub entry: Entry,
    pub path: PathBuf,
    /// The bytes of the function, or of the expression that computes it.
    pub span: Range<u32>,
    /// Its name within the file: `Cart.total`.
    pub qualified: String,
    pub kind: ListedKind,
    /// It is made anew by each call of another function.
    pub nested: bool,
    pub(crate) module: Module,
    /// Where its declaration starts.
    pub(crate) anchor: u32,
}

impl Listed {
    /// Whether it can be run. A component's script means nothing until its framework has compiled it.
    pub fn is_runnable(&self) -> bool {
        self.kind != ListedKind::Module && !self.module.tree().is_component
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListedKind {
    Function,
    Method,
    StaticMethod,
    Getter,
    Setter,
    Constructor,
    /// The result of a call, as in `const add = curry(sum)`.
    Wrapped,
    /// The code that runs when a file is loaded.
    Module,
}

pub(crate) fn list(linker: &Linker) -> Vec<Listed> {
    linker.named.par_iter().flat_map_iter(|&module| list_module(linker, module)).collect()
}

fn list_module(linker: &Linker, module: Module) -> Vec<Listed> {
    let tree = module.tree();
    let language = language(module);
    let listed = |symbol, label: &Label, span: &Range<u32>, public, nested| Listed {
        entry: Entry {
            function: linker.name(symbol),
            id: format!("{}#{}", module.name, label.qualified),
            name: label.name.to_string(),
            module: module.name,
            language,
            public,
            file: Some(module.name),
            line: tree.line_at(span.start),
        },
        path: module.path.clone(),
        span: span.clone(),
        qualified: label.qualified.to_string(),
        kind: label.kind,
        nested,
        module,
        anchor: label.anchor,
    };
    let mut all = Vec::new();
    if runs_code_on_loading(module) {
        let name = Name::new("<module>");
        let label =
            Label { name, qualified: name, kind: ListedKind::Module, anchor: 0, is_private: true, is_borrowed: false };
        all.push(listed(
            Symbol::Function(module.at(FunctionId::TOP)),
            &label,
            &tree[FunctionId::TOP].span,
            false,
            false,
        ));
    }
    for function in tree.function_ids().map(|id| module.at(id)).filter(|&function| is_listed(function)) {
        let code = function.get();
        let Some(label) = &code.label else { continue };
        all.push(listed(symbol_of(linker, function), label, &code.span, code.is_public, !function.is_top_level()));
    }
    for wrapped in tree.wrapped.iter().filter(|wrapped| is_computed_function(linker, module, wrapped)) {
        let label = Label { kind: ListedKind::Wrapped, ..wrapped.label.clone() };
        all.push(listed(Symbol::Wrapped(module.at(wrapped.holder)), &label, &wrapped.span, wrapped.is_public, false));
    }
    all.sort_by_key(|listed| listed.span.start);
    let mut taken = FxHashSet::default();
    for Listed { entry, span, .. } in &mut all {
        let choices = [entry.id.clone(), format!("{}@{}", entry.id, entry.line)];
        let free = choices.into_iter().find(|id| taken.insert(id.clone()));
        entry.id = free.unwrap_or_else(|| format!("{}@{}:{}", entry.id, entry.line, span.start));
    }
    all
}

pub(crate) fn language(module: Module) -> Language {
    if module.tree().is_typescript { Language::TypeScript } else { Language::JavaScript }
}

/// The body that a function is judged by.
pub(crate) fn symbol_of(linker: &Linker, function: In<FunctionId>) -> Symbol {
    let has_cells = function.get().captures.iter().any(|&binding| function.module.tree()[binding].is_unsteady());
    if has_cells || linker.drafted_state(function).is_some() {
        Symbol::Detached(function)
    } else {
        Symbol::Function(function)
    }
}

pub(crate) fn is_listed(function: In<FunctionId>) -> bool {
    function.get().label.as_ref().is_some_and(|label| !label.is_borrowed)
}

/// A file that only declares things has nothing to report.
fn runs_code_on_loading(module: Module) -> bool {
    let tree = module.tree();
    let is_outer = |target: NodeId| {
        let mut root = target;
        while let Node::Member(object, _) = tree[root] {
            root = object;
        }
        matches!(tree[root], Node::Global(_) | Node::Import(_))
    };
    tree.node_ids().filter(|&node| tree.owner(node) == FunctionId::TOP).any(|node| match tree[node] {
        Node::Call { .. } | Node::New { .. } | Node::Lost(..) | Node::Decorate(..) => true,
        Node::Assign { target, .. } => is_outer(target),
        Node::Member(object, _) => matches!(tree[object], Node::Global(_)),
        _ => false,
    })
}
