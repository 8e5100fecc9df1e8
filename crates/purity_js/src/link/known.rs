//! Whether a key of `[known]` names anything.

use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::{Export, Linker, Module, Value};
use crate::tree::{ImportId, Node};

impl Linker {
    /// The ids of the project's functions, and the globals that it uses.
    fn describable(&self) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        for &module in &self.project {
            let tree = module.tree();
            names.extend(labels(module).map(|label| module.member(label).to_string()));
            names.extend(
                tree.nodes
                    .iter()
                    .filter_map(|node| if let Node::Global(name) = node { Some(name.to_string()) } else { None }),
            );
        }
        names
    }

    pub fn can_describe(&self, id: &str) -> bool {
        let names = self.memos.describable.get_or_init(|| self.describable());
        let Some((place, member)) = id.split_once('#') else {
            let root = id.split('.').next().unwrap_or(id);
            return names.contains(root) || self.builtins.module(root).is_some();
        };
        let export = Name::new(member.split('.').next().unwrap_or(member));
        let has_export = |module: Module, import| match self.import(module, ImportId::new(import)) {
            Value::Module { module, .. } => {
                !matches!(self.export(module, true, export), Export::Value(Value::Missing(_)))
            }
            _ => true,
        };
        let is_imported = |&module: &Module| {
            module
                .tree()
                .imports
                .iter()
                .enumerate()
                .any(|(id, import)| &*import.specifier == place && has_export(module, id))
        };
        let in_package = || {
            let file = std::path::absolute(place).ok().filter(|file| self.host.package(file).is_some());
            let module = file.and_then(|file| self.modules.load(&*self.host, &file));
            module.is_some_and(|module| labels(module).any(|label| &*label == member))
        };
        names.contains(id) || self.project.iter().any(is_imported) || in_package()
    }
}

fn labels(module: Module) -> impl Iterator<Item = Name> {
    let tree = module.tree();
    let functions = tree.functions.iter().filter_map(|function| function.label.as_ref());
    functions.chain(tree.wrapped.iter().map(|wrapped| &wrapped.label)).map(|label| label.qualified)
}
