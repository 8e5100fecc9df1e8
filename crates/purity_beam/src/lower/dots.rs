//! Calls whose module is computed, and Elixir's `value.name`, which is one if the value is a module.

use purity_ir::{Field, Op, Var};
use smallvec::SmallVec;

use super::Lowering;
use super::emit::Emitter;
use super::graph::{Action, Node, Parts, Value};
use super::holders::Place;
use crate::dispatch::DOT_READS_A_FIELD;
use crate::library::Tier;
use crate::types::{COMMON, atom_type, maybe_module};

impl Lowering<'_> {
    /// What `value.name` does where the value is no map, or lacks the key.
    pub(super) fn dot_beyond_map(&mut self, value: Value, name: Value) -> Option<Value> {
        let (text, result) = (self.atom(name)?, self.graph.add(Node::Result));
        self.act(Action::Dot { result, module: value, name });
        // If no module has such a function it raises, so the code after it knows that the value is a map.
        self.registers.reachable = self.is_module(value) || self.beam.may_be_called_by_dot(text, self.unit.tier);
        let parts = self.graph.add_parts([Value::NONE, result]);
        Some(self.graph.add(Node::Tuple(parts)))
    }

    fn is_module(&self, value: Value) -> bool {
        match *self.graph.node(value) {
            Node::Atom(index) => self.type_of_atom(index) != COMMON.atom,
            Node::Constant(ty) => ty == COMMON.module,
            Node::Cast(_, ty) => ty == COMMON.atom,
            Node::Load(_, field) => field == COMMON.struct_key,
            _ => false,
        }
    }
}

impl Emitter<'_> {
    /// The compiler shares the ends of clauses, so one `apply` may have a choice of literal names.
    pub(super) fn apply(&mut self, result: Value, parts: &Parts) {
        let graph = &self.lowering.graph;
        let [module, name] = [graph.parts[parts.end - 2], graph.parts[parts.end - 1]];
        let arguments = self.sequence(parts.start..parts.end - 2);
        for name in graph.alternatives(name).unwrap_or_else(|| SmallVec::from_slice(&[name])) {
            let Some(text) = self.lowering.atom(name) else {
                let list =
                    self.builder.new_frozen(COMMON.list, arguments.iter().map(|&a| (Field::Element, a)).collect());
                let (to, arguments) = (self.variable(result), [self.module(module), self.variable(name), list].into());
                self.builder.push(Op::Call { to, function: "erlang:apply/3".into(), arguments });
                continue;
            };
            if arguments.is_empty() && self.is_field_read(module, name) {
                // The test for an atom is the compiler's own, and says nothing about the value.
                for module in graph.alternatives(module).into_iter().flatten() {
                    self.dot(result, graph.uncast(module), name);
                }
            } else {
                self.remote(result, module, text, &arguments);
            }
        }
    }

    fn remote(&mut self, result: Value, module: Value, name: &str, arguments: &[Var]) {
        let graph = &self.lowering.graph;
        let is_calendar =
            |value| matches!(*graph.node(graph.uncast(value)), Node::Load(_, it) if it == COMMON.calendar);
        let is_librarys = self.lowering.unit.tier > Tier::Sibling
            || graph.alternatives(graph.uncast(module)).into_iter().flatten().any(is_calendar);
        let doubt = if is_librarys { '^' } else { ':' };
        let receiver = self.module(module);
        self.send(result, format!("{doubt}{name}/{}", arguments.len()).into(), receiver, arguments);
    }

    /// Most such reads are of fields that no function is named like, and following their values would cost much.
    pub(super) fn dot(&mut self, result: Value, value: Value, name: Value) {
        let (beam, Some(name)) = (self.lowering.beam, self.lowering.atom(name)) else { return };
        if name != "__struct__" && self.lowering.is_module(value) {
            self.remote(result, value, name, &[]);
        } else if beam.may_be_called_by_dot(name, self.lowering.unit.tier) {
            let mut receiver = self.variable(value);
            // The name of a callback, which no map has as a key, is surely meant as that callback.
            let implementers = self.holders.filter(|it| !it.is_key(name)).map(|_| beam.implementers_by_dot(name));
            if let Some(modules) = implementers.filter(|modules| !modules.is_empty()) {
                receiver = self.builder.cast(receiver, maybe_module(modules.iter().map(|module| module.as_str())));
            }
            self.send(result, format!(".{name}/0").into(), receiver, &[]);
        } else if self.assumes_fields.insert(self.builder.region) {
            self.builder.assume(DOT_READS_A_FIELD.into());
        }
    }

    /// An atom that is called is a module, whether or not it was found.
    fn module(&mut self, value: Value) -> Var {
        match self.lowering.atom(value) {
            Some(atom) => self.constant(atom_type(atom)),
            None => self.variable(value),
        }
    }

    /// Before Elixir 1.17, `map.field` looks the key up, and failing that applies it if `map` is an atom.
    fn is_field_read(&self, module: Value, name: Value) -> bool {
        let (graph, key) = (&self.lowering.graph, self.lowering.key(name));
        let Some(modules) = graph.alternatives(module) else { return false };
        modules.iter().all(|&module| matches!(*graph.node(module), Node::Cast(_, ty) if ty == COMMON.atom))
            && modules.iter().any(|&module| graph.lookups.contains(&(graph.uncast(module), key)))
    }

    /// The value of a field, with what is known of the modules that may be there.
    pub(super) fn load(&mut self, object: Var, field: Field) -> Var {
        let value = self.builder.load(object, field);
        match field {
            _ if field == COMMON.struct_key => self.builder.cast(value, COMMON.module),
            Field::Named(key) if let Some(ty) = self.holders.and_then(|it| it.type_of(Place::Inside(key))) => {
                // A cast says nothing of a value's parts, so they are cast too, and stand beside it in a list.
                let (parts, items) = (self.builder.load(value, Field::Deep), self.builder.variable());
                let (module, list) =
                    (self.builder.cast(parts, ty), self.builder.new_frozen(COMMON.list, vec![(Field::Any, items)]));
                self.builder.copy(items, module);
                self.builder.copy(items, list);
                let value = self.held(value, Place::Key(key));
                self.builder.join([value, list])
            }
            Field::Named(key) => self.held(value, Place::Key(key)),
            _ => value,
        }
    }

    pub(super) fn held(&mut self, value: Var, place: Place) -> Var {
        self.holders.and_then(|it| it.type_of(place)).map_or(value, |ty| self.builder.cast(value, ty))
    }
}
