//! Facts about the project as a whole: who extends what, and what gets patched.

use std::collections::BTreeSet;

use purity_ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{In, Module, Root};
use crate::tree::{BindingId, FunctionId, Member, Node, Shape, ShapeId, Storage};

#[derive(Default)]
pub(crate) struct Index {
    /// Classes by name. Comments often mention one without importing it.
    classes: FxHashMap<Name, Vec<In<ShapeId>>>,
    /// What scripts declare at their top level, where other scripts can see it.
    script_globals: FxHashMap<Name, Option<In<BindingId>>>,
    /// What directly extends or implements each shape.
    pub(super) subtypes: FxHashMap<In<ShapeId>, Vec<In<ShapeId>>>,
    /// The built-in classes that the project extends.
    pub extended: FxHashSet<Root>,
    /// Paths of built-ins, and names of globals, that the project assigns.
    pub patched: FxHashSet<Name>,
    /// Methods that another file than their class's assigns. With no class, it cannot be told whose they are.
    pub(super) patched_methods: FxHashSet<(Option<In<ShapeId>>, Name)>,
    /// Classes whose prototypes some code goes through, as mixins do.
    pub exposed: FxHashSet<In<ShapeId>>,
    /// Those of them that another file goes through.
    pub exposed_elsewhere: FxHashSet<In<ShapeId>>,
    /// Classes whose objects are made by functions, and not only while a module loads.
    pub made: FxHashSet<In<FunctionId>>,
    /// Properties that are given a function on some object or other.
    pub assigned: FxHashSet<Name>,
    /// Classes of which some object is given another prototype.
    pub reclassed: FxHashSet<In<ShapeId>>,
    /// The exports that code which cannot be followed gets hold of, with a name for that code.
    pub given_away: FxHashMap<In<BindingId>, Name>,
    /// The classes and interfaces that such code builds on, or that a built-in is passed for.
    pub extended_unseen: FxHashSet<In<ShapeId>>,
    /// The names of methods that the project calls, and neither defines nor mentions in any other way.
    pub only_called: FxHashSet<Name>,
    /// Some object says how it is turned into a number, so any arithmetic may call that.
    pub has_conversions: bool,
    /// Some text is `random`, so a computed member of `Math` may be that.
    pub names_random: bool,
    /// The names of the getters and setters that shapes have.
    accessors: FxHashSet<Name>,
    /// The [`crate::tree::Tree::added_accessors`] of all files.
    pub added_accessors: BTreeSet<Name>,
}

impl Index {
    /// The part that the rest is worked out with.
    pub fn of_names(project: &[Module]) -> Self {
        let (mut index, conversions) = (Self::default(), ["valueOf", "@@toPrimitive"].map(Name::new));
        for &module in project {
            let tree = module.tree();
            for function in &tree.functions {
                let (Some(shape), Some(label)) = (function.instance, &function.label) else { continue };
                let path = label.qualified.strip_suffix(".constructor").unwrap_or(&label.qualified);
                index.classes.entry(path.rsplit('.').next().unwrap_or(path).into()).or_default().push(module.at(shape));
            }
            let converts = |shape: &Shape| conversions.iter().any(|name| shape.members.contains_key(name));
            let members = tree.shapes.iter().flat_map(|shape| &shape.members);
            index.accessors.extend(members.filter(|(_, it)| it.is_accessor()).map(|(name, _)| *name));
            index.added_accessors.extend(&tree.added_accessors);
            index.names_random |= tree.has_text("random");
            index.has_conversions |= tree.shapes.iter().any(converts);
            for (id, binding) in tree.bindings.iter().enumerate().filter(|_| tree.is_script()) {
                let Some(name) = binding.name.filter(|_| binding.storage == Storage::Shared) else { continue };
                let only = Some(module.at(BindingId::new(id)));
                index.script_globals.entry(name).and_modify(|ambiguous| *ambiguous = None).or_insert(only);
            }
        }
        Self { only_called: only_called(project), ..index }
    }

    pub fn is_patched(&self, class: In<ShapeId>, method: Name) -> bool {
        [Some(class), None].into_iter().any(|class| self.patched_methods.contains(&(class, method)))
    }

    pub fn script_global(&self, name: Name) -> Option<In<BindingId>> {
        *self.script_globals.get(&name)?
    }

    /// The class of this name that lies closest to a module.
    pub fn nearest_class(&self, name: Name, from: Module) -> Option<In<ShapeId>> {
        let shared =
            |class: &In<ShapeId>| class.module.name.bytes().zip(from.name.bytes()).take_while(|(a, b)| a == b).count();
        self.classes.get(&name).filter(|_| from.is_project)?.iter().copied().max_by_key(shared)
    }

    /// The descendants of a shape that define a property as a getter or a setter.
    pub fn heirs_with_accessor(&self, shape: In<ShapeId>, name: Name) -> Vec<In<ShapeId>> {
        let mut heirs = if self.accessors.contains(&name) { self.descendants(shape) } else { Vec::new() };
        heirs.retain(|heir| heir.get().members.get(&name).is_some_and(Member::is_accessor));
        heirs
    }

    /// Everything in the project that extends or implements a shape, however indirectly.
    pub fn descendants(&self, shape: In<ShapeId>) -> Vec<In<ShapeId>> {
        let (mut found, mut seen, mut next) = (vec![shape], FxHashSet::from_iter([shape]), 0);
        while let Some(parent) = found.get(next) {
            let children = self.subtypes.get(parent).into_iter().flatten();
            found.extend(children.filter(|&&child| seen.insert(child)));
            next += 1;
        }
        found.split_off(1)
    }
}

fn only_called(project: &[Module]) -> FxHashSet<Name> {
    let (mut calls, mut mentions) = (FxHashSet::default(), FxHashSet::default());
    for tree in project.iter().map(|module| module.tree()) {
        let callee = |node| if let Node::Call { callee, .. } = tree[node] { Some(callee) } else { None };
        let callees: FxHashSet<_> = tree.node_ids().filter_map(callee).collect();
        for node in tree.node_ids() {
            let names = if callees.contains(&node) { &mut calls } else { &mut mentions };
            names.extend(tree.named_member(node).map(|(_, name)| name));
        }
        mentions.extend(tree.shapes.iter().flat_map(|shape| shape.sorted_members()).map(|(name, _)| name));
    }
    &calls - &mentions
}
