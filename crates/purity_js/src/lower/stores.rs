//! Assigning properties, and remembering what an unshared object was just given.

use purity_ir::Field;

use super::conversions::Hint;
use super::{Lowerer, Values};
use crate::tree::{Assignment, BindingId, Key, Node, NodeId, Storage};

impl Lowerer<'_> {
    pub(super) fn assign_member(&mut self, node: NodeId, target: NodeId, value: NodeId, how: Assignment) -> Values {
        let Node::Member(object, key) = self.tree[target] else { return None };
        if let Node::Function(function) = self.tree[value]
            && let Some(home) = self.tree[function].home
            && self.linker.sealed_method(self.module.at(home), key) == Some(self.module.at(function))
        {
            return None;
        }
        let values = self.accessed(object).unwrap_or(self.nothing);
        let (ty, field) = (self.type_of(object), self.field(key));
        let values = self.for_access(values, &ty, field);
        let old = (!matches!(how, Assignment::Plain | Assignment::Delete)).then(|| self.load_at(node, values, field));
        let was_copying = std::mem::replace(&mut self.is_copying_trace, field == Field::named("stack"));
        let new = self.assigned(target, old, value, how);
        self.is_copying_trace = was_copying;
        if self.linker.is_cache(self.module.at(target)) {
            return new;
        }
        if let Some(new) = new.filter(|_| ["Buffer", "TypedArray", "URL"].iter().any(|name| ty.is(name))) {
            self.convert_if_object(value, new, if ty.is("URL") { Hint::Text } else { Hint::Number });
        }
        let (stored, nothing) = (new.unwrap_or(self.nothing), self.nothing);
        self.at(node).store(values, field, stored);
        match key {
            // Other files do not look for a package's added accessors.
            Key::Getter(name) | Key::Setter(name)
                if &*name == "*" || !self.module.is_project && self.tree.added_accessors.contains(&name) =>
            {
                let got = self.run_accessor(stored, values, None);
                self.builder.store(values, if &*name == "*" { Field::Any } else { Field::Named(name) }, got);
            }
            _ if how == Assignment::Delete => {}
            _ => _ = self.added_accessor(object, values, field, Some(stored)),
        }
        if field == Field::named("defaultProps") && self.module.is_project {
            self.builder.call("markup:defaultProps".into(), [stored]);
        }
        if field == Field::named("length") {
            self.builder.store(values, Field::Element, nothing);
        }
        if let Some(object) = self.unshared(object) {
            self.flow.stored().forget(field, |other| other.0 == object);
            if let (Ok(key), Assignment::Plain) = (self.constant_key(key), how) {
                self.flow.stored().note((object, key), field, stored);
            }
        }
        new
    }

    pub(super) fn recent(&mut self, object: NodeId, key: Key, field: Field) -> Values {
        if self.flow.stored().is_empty() {
            return None;
        }
        let place = (self.unshared(object)?, self.constant_key(key).ok()?);
        self.flow.stored().value_of(&place, field)
    }

    /// The variable, if it holds an object that this function has made and has not yet passed on.
    fn unshared(&self, object: NodeId) -> Option<BindingId> {
        let Node::Var(binding) = self.tree[object] else { return None };
        let is_new = match self.tree[self.tree.only_value(binding)?] {
            Node::Object(..) | Node::Array(_) => true,
            Node::Call { callee, ref arguments, .. } => {
                self.tree.is_builtin(callee, "Object", "assign")
                    && matches!(arguments.first().map(|&first| &self.tree[first]), Some(Node::Object(..)))
            }
            _ => false,
        };
        let is_first = self.tree[binding].first_release.is_none_or(|release| object < release);
        (is_new && is_first && self.tree[binding].storage == Storage::Local).then_some(binding)
    }

    /// What a computed key is, if it is the same at each use.
    pub(super) fn constant_key(&self, key: Key) -> Result<Option<BindingId>, ()> {
        match key {
            Key::Named(_) => Ok(None),
            Key::Computed(key) => match self.tree[key] {
                Node::Var(binding) if self.tree[binding].writes.len() == 1 => Ok(Some(binding)),
                _ => Err(()),
            },
            _ => Err(()),
        }
    }
}
