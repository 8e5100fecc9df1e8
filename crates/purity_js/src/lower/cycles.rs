//! Modules that are loaded halfway through one that they import. They may change what it goes on to read.

use purity_ir::Arguments;
use rustc_hash::FxHashSet;

use super::Lowerer;
use crate::link::{Module, Value};
use crate::runtime::Symbol;
use crate::tree::{FunctionId, ImportId, Node, NodeId, Tree};

/// Compilers export declared functions before any `require`, when the module has no state for them to change.
pub(super) fn first_export(tree: &Tree) -> Option<NodeId> {
    tree.common_exports?;
    let is_exports = |node| match tree[node] {
        Node::Var(binding) => matches!(tree[binding].name.as_deref(), Some("exports" | "module.exports")),
        _ => false,
    };
    tree.node_ids().filter(|&node| tree.owner(node) == FunctionId::TOP).find(|&node| {
        let Node::Assign { target, value, .. } = tree[node] else { return false };
        let is_declared = matches!(tree[value], Node::Var(binding) if tree.declared_function(binding).is_some());
        (is_exports(target) || matches!(tree[target], Node::Member(object, _) if is_exports(object)))
            && !is_declared
            && matches!(
                tree[tree.origin(value)],
                Node::Object(..) | Node::Array(_) | Node::Function(_) | Node::New { .. } | Node::Call { .. }
            )
    })
}

impl Lowerer<'_> {
    /// Runs the top levels that a `require` leads to, and that import this module while it is half loaded.
    pub(super) fn load_midway(&mut self, node: NodeId, import: ImportId) {
        if self.first_export.is_none_or(|first| node < first) {
            return;
        }
        let mut unvisited = Vec::from_iter(self.neighbour(self.module, import));
        let mut seen = FxHashSet::from_iter([self.module]);
        while let Some(module) = unvisited.pop() {
            if !seen.insert(module) {
                continue;
            }
            let tree = module.tree();
            let imported = tree.node_ids().filter_map(|node| match tree[node] {
                Node::Import(import) if tree.owner(node) == FunctionId::TOP => self.neighbour(module, import),
                _ => None,
            });
            let imported: Vec<_> = imported.collect();
            if imported.contains(&self.module) {
                let top = self.linker.name(Symbol::Function(module.at(FunctionId::TOP)));
                self.at(node).call(top, Arguments::default());
            }
            unvisited.extend(imported);
        }
    }

    /// What an import names, if that is a file of the same package.
    fn neighbour(&self, importer: Module, import: ImportId) -> Option<Module> {
        let is_relative = importer.tree()[import].specifier.starts_with('.');
        match is_relative.then(|| self.linker.import(importer, import))? {
            Value::Module { module, .. } => Some(module),
            _ => None,
        }
    }
}
