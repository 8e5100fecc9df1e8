//! Calls of libraries, where the source shows more than their models could see.

use purity_ir::{Field, Name, Var};

use super::Lowerer;
use super::arguments::Given;
use crate::link::Value;
use crate::runtime::{Arity, Selector};
use crate::tree::{Key, Node, NodeId, Property};

impl Lowerer<'_> {
    /// `None` leaves the call to its plain model.
    pub(super) fn call_library(&mut self, node: NodeId, path: Name, listed: &[NodeId]) -> Option<Var> {
        if !path.starts_with("lib:") || listed.iter().any(|&it| matches!(self.tree[it], Node::Spread(_))) {
            return None;
        }
        match (&*path, listed) {
            ("lib:immer.produce", &[base, recipe]) if !self.is_function(base) => Some(self.produce(node, base, recipe)),
            ("lib:lodash.cloneDeep", &[original]) => {
                let values = self.passed(original);
                let copy = self.call_model(node, &path, &[values]);
                let uncopied = self.uncopied(values, &self.type_of(original));
                self.join(Some(copy), uncopied)
            }
            // Dates, maps and sets are shared too, so a source that is declared to have any is taken to be shared whole.
            ("lib:lodash.merge", [_, sources @ ..]) if sources.iter().any(|&it| self.has_unmerged(it)) => {
                let arguments = self.arguments(Given::Listed(listed)).fixed;
                Some(self.call_model(node, "lib:lodash.merge@sharing", &arguments))
            }
            ("lib:reselect.createSelector", [_, .., last]) if matches!(self.value(*last), Value::Function(_)) => {
                let mut inputs = self.arguments(Given::Listed(listed)).fixed;
                let result_function = inputs.pop()?;
                let inputs = self.builder.join(inputs);
                Some(self.call_model(node, "lib:reselect.createSelector@plain", &[inputs, result_function]))
            }
            ("lib:redux-toolkit.createSlice", &[options]) => self.slice(node, options),
            (_, &[collection, ..]) if path.starts_with("lib:lodash.") && self.holds_instances(collection) => {
                Some(self.go_through_instances(node, path, listed))
            }
            _ => None,
        }
    }

    /// Tells a model the classes that a collection is declared to hold, and runs the getters that a path names.
    fn go_through_instances(&mut self, node: NodeId, path: Name, listed: &[NodeId]) -> Var {
        let mut arguments = self.arguments(Given::Listed(listed)).fixed;
        let typed = self.uncopied(arguments[0], &self.type_of(listed[0])).unwrap_or(self.nothing);
        let keys = listed[1..].iter().flat_map(|it| match &self.tree[self.tree.origin(*it)] {
            Node::Array(keys) => keys.to_vec(),
            _ => vec![*it],
        });
        let paths: Vec<_> =
            keys.filter_map(|key| if let Value::Text(path) = self.value(key) { path } else { None }).collect();
        for name in paths.iter().flat_map(|path| path.split(['.', '[', ']'])) {
            let parts = self.load_at(node, typed, Field::Deep);
            self.load(parts, Field::named(name));
        }
        arguments[0] = self.builder.join([arguments[0], typed]);
        let variant = self.variant(node, path, listed);
        let arity = Arity { fixed: u16::try_from(listed.len()).unwrap_or_default(), spread: false };
        let model = self.linker.builtins.function(&variant, Some(arity)).unwrap_or(variant);
        self.call_model(node, &model, &arguments)
    }

    /// A reducer that is judged on its own gets a draft, as it does from its library.
    pub(super) fn first_parameter(&mut self) -> Var {
        let given = self.builder.param(self.this_index + 1);
        let Some(ty) = self.linker.drafted_state(self.module.at(self.function)) else { return given };
        let draft = self.builder.call(Name::new("lib:immer.%draft"), [self.nothing, given]);
        let uncopied = self.uncopied(given, &ty);
        self.join(Some(draft), uncopied).unwrap_or(draft)
    }

    fn produce(&mut self, node: NodeId, base: NodeId, recipe: NodeId) -> Var {
        let (original, recipe) = (self.passed(base), self.var(recipe));
        if let Some(uncopied) = self.uncopied(original, &self.type_of(base)) {
            let arguments = [self.nothing, uncopied];
            self.at(node).send(Selector::Run.name(), recipe, arguments);
        }
        self.call_model(node, "lib:immer.produce", &[original, recipe])
    }

    /// Keeps the action creators apart, so that each runs only its own `prepare`.
    fn slice(&mut self, node: NodeId, options: NodeId) -> Option<Var> {
        let is_listed =
            |properties: &[Property]| properties.iter().all(|it| matches!(it, Property::Keyed(Key::Named(_), _)));
        let Node::Object(_, outer) = &self.tree[options] else { return None };
        let Node::Object(shape, cases) = &self.tree[self.option(Some(&options), "reducers")?] else { return None };
        if !is_listed(outer) || !is_listed(cases) {
            return None;
        }
        let options = self.var(options);
        let reducers = self.load_at(node, options, Field::named("reducers"));
        let mut creators = Vec::new();
        for (name, _) in self.tree[*shape].sorted_members() {
            let case = self.load(reducers, Field::Named(name));
            creators.push((Field::Named(name), self.call_model(node, "lib:redux-toolkit.%creator", &[case])));
        }
        let actions = self.builder.new_object(Name::new("Object"), creators);
        Some(self.call_model(node, "lib:redux-toolkit.createSlice@listed", &[options, actions]))
    }

    fn call_model(&mut self, node: NodeId, model: &str, arguments: &[Var]) -> Var {
        let arguments = [&[self.nothing], arguments].concat();
        self.at(node).call(Name::new(model), arguments)
    }
}
