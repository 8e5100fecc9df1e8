//! A dependency's functions that nothing names. A library's setting is a constant until something calls its setter.

use super::Search;
use super::index::{Place, Topic};
use crate::link::In;
use crate::tree::{FunctionId, Node, Storage};

/// How many functions, each named only by the next, are looked through.
const LONGEST_CHAIN: u8 = 3;

impl Search<'_> {
    pub(super) fn never_runs(&self, place: Place) -> bool {
        outermost(place).is_some_and(|function| self.is_unused(function, LONGEST_CHAIN))
    }

    fn is_unused(&self, function: In<FunctionId>, chain: u8) -> bool {
        let (module, tree) = (function.module, function.module.tree());
        let context = function.get().node.and_then(|node| tree.contexts.get(&node));
        let Some(&Node::Assign { target, .. }) = context.map(|&it| &tree[it]) else { return false };
        let Node::Var(binding) = tree[target] else { return false };
        let variable = module.at(binding);
        if module.is_project
            || !tree.is_es_module
            || tree[binding].storage != Storage::Shared
            || tree[binding].writes.iter().any(|&write| tree.is_assigned_on(write))
            || self.linker.index.given_away.contains_key(&variable)
        {
            return false;
        }
        let is_idle = |&place: &Place| match (place, outermost(place)) {
            (Place::Glue(_), _) => false,
            (_, Some(user)) => user == function || chain > 0 && self.is_unused(user, chain - 1),
            (Place::Node(node), None) => {
                node == module.at(target)
                    || !node.module.is_project && node.module.tree().exports.values().any(|&it| it == node.id)
            }
        };
        self.searches.unused.get((function, chain), || {
            let indexes = self.indexes(module, self.is_exported(variable));
            indexes.iter().flat_map(|index| index.places(Topic::Variable(variable))).all(is_idle)
        })
    }
}

/// The function of a module's top level that a place lies in.
fn outermost(place: Place) -> Option<In<FunctionId>> {
    let Place::Node(In { module, id }) = place else { return None };
    let mut around = std::iter::successors(Some(module.tree().owner(id)), |&it| module.tree()[it].parent);
    around.find(|&it| module.at(it).is_top_level()).map(|it| module.at(it))
}
