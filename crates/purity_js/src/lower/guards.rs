//! Which literals decide a test, and which ones a call passes.

use purity_ir::{KnownValue, Name, Test, Tested};

use super::Lowerer;
use crate::link::{Export, In, Module, Value};
use crate::runtime::Arity;
use crate::tree::{BindingId, FunctionId, Key, Literal, Node, NodeId, Operator, Property};

/// How many names and operators deep a test is followed.
const DEEPEST: u8 = 12;
/// Stands for any text that the test does not mention.
const OTHER_TEXT: &str = "\0";

pub(super) fn name(literal: Literal) -> Name {
    format!("{literal:?}").into()
}

fn is_truthy(literal: Literal) -> bool {
    match literal {
        Literal::Undefined | Literal::Null | Literal::Nullish | Literal::Boolean(false) => false,
        Literal::Text(text) => !text.is_empty(),
        Literal::Boolean(true) | Literal::Object | Literal::Function => true,
    }
}

/// Works out an expression, supposing that one parameter is some literal.
struct Trial<'a> {
    lowerer: &'a Lowerer<'a>,
    supposed: Option<(Tested, Literal)>,
    /// The parameters and the texts that it has come across.
    tested: Vec<Tested>,
    texts: Vec<Literal>,
}

impl<'a> Trial<'a> {
    fn new(lowerer: &'a Lowerer<'a>, supposed: Option<(Tested, Literal)>) -> Self {
        Self { lowerer, supposed, tested: Vec::new(), texts: Vec::new() }
    }

    fn truth(&mut self, node: In<NodeId>, depth: u8) -> Option<bool> {
        let (tree, inner) = (node.module.tree(), |id| node.module.at(id));
        let depth = depth.checked_sub(1)?;
        match tree[node.id] {
            Node::And(left, right) => match (self.truth(inner(left), depth), self.truth(inner(right), depth)) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (left, right) => left.and(right),
            },
            // It may be `??`, so a left side that is false decides nothing on its own.
            Node::Or(left, right) if !tree.defaults.contains(&node.id) => {
                match (self.truth(inner(left), depth), self.truth(inner(right), depth)) {
                    (Some(true), _) => Some(true),
                    (Some(false), Some(false)) => Some(false),
                    _ => self.literal(node, depth).map(is_truthy),
                }
            }
            // `undefined` is false too.
            Node::Var(binding) if tree[binding].may_be_unset => {
                self.truth(inner(steady_value(node.module.at(binding))?), depth).filter(|is_true| !is_true)
            }
            _ => self.literal(node, depth).map(is_truthy),
        }
    }

    fn literal(&mut self, In { module, id }: In<NodeId>, depth: u8) -> Option<Literal> {
        let (tree, depth) = (module.tree(), depth.checked_sub(1)?);
        if let Some(tested) = self.lowerer.tested(module.at(id)) {
            self.tested.extend((!self.tested.contains(&tested)).then_some(tested));
            return self.supposed.filter(|it| it.0 == tested).map(|it| it.1);
        }
        match tree[id] {
            Node::Nullish | Node::Number => tree.literals.get(&id).copied(),
            Node::Text(text) => text.map(Literal::Text).inspect(|&text| self.texts.push(text)),
            Node::Object(..) | Node::Array(_) => Some(Literal::Object),
            Node::Function(_) => Some(Literal::Function),
            Node::Typed(value, _) => self.literal(module.at(value), depth),
            Node::Var(binding) => self.variable(module.at(binding), depth),
            Node::Member(from, Key::Named(name))
                if let Node::Import(import) = tree[from]
                    && tree[import].specifier.starts_with('.') =>
            {
                let Value::Module { module, is_namespace } = self.lowerer.linker.import(module, import) else {
                    return None;
                };
                let Export::Binding(binding) = self.lowerer.linker.export(module, is_namespace, name) else {
                    return None;
                };
                self.variable(binding, depth).filter(|_| binding.module.tree().is_es_module)
            }
            Node::Or(left, right) => {
                match (self.literal(module.at(left), depth), self.literal(module.at(right), depth)) {
                    (Some(Literal::Undefined), right) => right,
                    (left, _) if tree.defaults.contains(&id) => left,
                    (Some(Literal::Null), right) => right,
                    (left, _) => left.filter(|&left| is_truthy(left)),
                }
            }
            Node::Operation(Operator::Not, ref operands) => {
                self.truth(module.at(operands[0]), depth).map(|it| Literal::Boolean(!it))
            }
            Node::Operation(Operator::TypeOf, ref operands) => {
                Some(Literal::Text(Name::new(match self.literal(module.at(operands[0]), depth)? {
                    Literal::Undefined => "undefined",
                    Literal::Null | Literal::Object => "object",
                    Literal::Boolean(_) => "boolean",
                    Literal::Text(_) => "string",
                    Literal::Function => "function",
                    Literal::Nullish => return None,
                })))
            }
            Node::Operation(operator @ (Operator::Equal | Operator::NotEqual), ref operands)
                if !tree.loose_comparisons.contains(&id) =>
            {
                let [left, right] = [0, 1].map(|side| self.literal(module.at(operands[side]), depth));
                Some(Literal::Boolean(are_equal(left?, right?)? == (operator == Operator::Equal)))
            }
            _ => None,
        }
    }

    fn variable(&mut self, binding: In<BindingId>, depth: u8) -> Option<Literal> {
        let value = steady_value(binding).filter(|_| !binding.module.tree()[binding.id].may_be_unset)?;
        self.literal(binding.module.at(value), depth)
    }
}

fn are_equal(left: Literal, right: Literal) -> Option<bool> {
    match (left, right) {
        (Literal::Nullish, other) | (other, Literal::Nullish) => {
            Some(matches!(other, Literal::Undefined | Literal::Null | Literal::Nullish))
        }
        (Literal::Object, Literal::Object) | (Literal::Function, Literal::Function) => None,
        (Literal::Text(left), Literal::Text(right)) if &*left == OTHER_TEXT && left == right => None,
        _ => Some(left == right),
    }
}

/// What a variable is assigned, if that happens once and no other script or `arguments` can do so too.
fn steady_value(In { module, id }: In<BindingId>) -> Option<NodeId> {
    let (tree, owner) = (module.tree(), module.tree()[id].owner?);
    let is_exposed = if owner == FunctionId::TOP {
        tree.is_script() || tree.is_component
    } else {
        tree[owner].is_sloppy && tree[owner].arguments.is_some()
    };
    match tree[id].writes[..] {
        [write]
            if let Node::Assign { value, how: crate::tree::Assignment::Plain, .. } = tree[write]
                && !is_exposed
                && !tree[id].written_elsewhere =>
        {
            Some(value)
        }
        _ => None,
    }
}

impl Lowerer<'_> {
    /// The outcome of a test that depends on constants alone.
    pub(super) fn constant_truth(&self, test: NodeId) -> Option<bool> {
        Trial::new(self, None).truth(self.module.at(test), DEEPEST)
    }

    /// What the parameters must be for a test to come out true, and false.
    pub(super) fn tests(&self, test: NodeId) -> [Vec<Test>; 2] {
        let mut survey = Trial::new(self, None);
        survey.truth(self.module.at(test), DEEPEST);
        let other = Literal::Text(Name::new(OTHER_TEXT));
        let usual = [
            Literal::Undefined,
            Literal::Null,
            Literal::Boolean(true),
            Literal::Boolean(false),
            Literal::Object,
            Literal::Function,
            Literal::Text(Name::new("")),
        ];
        let mut tests = [Vec::new(), Vec::new()];
        for &tested in &survey.tested {
            let outcome = |literal| Trial::new(self, Some((tested, literal))).truth(self.module.at(test), DEEPEST);
            let outcomes: Vec<_> =
                usual.iter().chain(&survey.texts).map(|&literal| (name(literal), outcome(literal))).collect();
            for (tests, ruled_out) in tests.iter_mut().zip([Some(false), Some(true)]) {
                let with = |is_ruled_out| {
                    outcomes.iter().filter(|it| (it.1 == ruled_out) == is_ruled_out).map(|it| it.0).collect::<Vec<_>>()
                };
                match with(true) {
                    _ if outcome(other) == ruled_out => tests.push(Test::Only(tested, with(false))),
                    failing if failing.is_empty() => {}
                    failing => tests.push(Test::Unless(tested, failing)),
                }
            }
        }
        tests
    }

    /// The parameter of this function that a node is, or the field of one.
    fn tested(&self, In { module, id }: In<NodeId>) -> Option<Tested> {
        if module != self.module || self.tree.owner(id) != self.function {
            return None;
        }
        match self.tree[id] {
            Node::Param(index) => Some(Tested::whole(self.this_index + 1 + index)),
            Node::Member(object, Key::Named(field))
                if self.linker.builtins.method("Object", field, Arity::ANY).is_none() && &*field != "constructor" =>
            {
                Some(Tested { parameter: self.untouched_parameter(module, object)?, field: Some(field) })
            }
            _ => None,
        }
    }

    /// The parameter that a variable holds, if only its properties are read and it defaults to no more than `{}`.
    fn untouched_parameter(&self, module: Module, node: NodeId) -> Option<u16> {
        match self.tree[node] {
            Node::Param(index)
                if self.tree.owner(node) == self.function && self.tree[self.function].arguments.is_none() =>
            {
                Some(self.this_index + 1 + index)
            }
            Node::Typed(value, _) => self.untouched_parameter(module, value),
            Node::Or(value, default) if matches!(&self.tree[default], Node::Object(_, all) if all.is_empty()) => {
                self.untouched_parameter(module, value)
            }
            Node::Var(binding)
                if self.tree[binding].first_release.is_none()
                    && !self.tree[binding].has_assigned_parts
                    && !self.tree[binding].may_be_unset =>
            {
                self.untouched_parameter(module, steady_value(module.at(binding)).filter(|&value| value < node)?)
            }
            _ => None,
        }
    }

    /// Tells the latest call, which is of this function, what the source shows of its arguments.
    pub(super) fn note_known_values(&mut self, function: In<FunctionId>, arguments: &[NodeId]) {
        if arguments.iter().any(|&it| matches!(self.tree[it], Node::Spread(_))) {
            return;
        }
        let receivers = crate::runtime::receivers(function).iter().map(|_| KnownValue::Nothing);
        let known_values = receivers.chain(arguments.iter().map(|&argument| self.known_value(argument))).collect();
        self.builder.note_known_values(known_values);
    }

    fn known_value(&self, argument: NodeId) -> KnownValue {
        let literal = |node| Trial::new(self, None).literal(self.module.at(node), DEEPEST).map(name);
        let field = |property: &Property| match *property {
            Property::Keyed(Key::Named(key), value) => Some((key, literal(value))),
            _ => None,
        };
        match self.tree[argument] {
            Node::Object(_, ref properties) if let Some(fields) = properties.iter().map(field).collect() => {
                KnownValue::Record(name(Literal::Object), fields)
            }
            Node::Var(binding)
                if let Some(value) = steady_value(self.module.at(binding))
                    && let Some(Tested { parameter, field: None }) = self.tested(self.module.at(value)) =>
            {
                KnownValue::Parameter(parameter)
            }
            _ => literal(argument).map_or(KnownValue::Nothing, KnownValue::Literal),
        }
    }
}
