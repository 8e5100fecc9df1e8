//! What the outcome of a test tells about the variables in it.

use purity_ir::Name;

use super::{In, Linker, Module, Type, Value};
use crate::runtime::{Filter, NOT_AN_OBJECT};
use crate::tree::{BindingId, FunctionId, Key, Node, NodeId, Operator};

/// How many predicates deep a test is followed.
const MAX_CALLS: u8 = 3;

pub(crate) type Facts = Vec<(BindingId, Type)>;

#[derive(Clone, Copy)]
struct Narrower<'a> {
    linker: &'a Linker,
    module: Module,
    calls: u8,
}

impl Linker {
    pub fn facts(&self, module: Module, test: NodeId, outcome: bool) -> Facts {
        Narrower { linker: self, module, calls: 0 }.facts(test, outcome)
    }

    /// Whether a name is a protocol's mark, such as `@@transducer/step`, that only literals and classes have.
    pub fn is_unassigned_mark(&self, name: Name) -> bool {
        name.contains(['@', '/']) && !self.index.assigned.contains(&name)
    }
}

fn primitive() -> Type {
    Type::builtin(NOT_AN_OBJECT, [])
}

impl Narrower<'_> {
    fn facts(self, test: NodeId, outcome: bool) -> Facts {
        let tree = self.module.tree();
        match &tree[test] {
            Node::Operation(Operator::Not, operands) => self.facts(operands[0], !outcome),
            Node::And(left, right) | Node::Or(left, right) => {
                let (first, second) = (self.facts(*left, outcome), self.facts(*right, outcome));
                if matches!(tree[test], Node::And(..)) == outcome {
                    [first, second].concat()
                } else {
                    either(first, &second)
                }
            }
            Node::Operation(operator @ (Operator::Equal | Operator::NotEqual), operands) => {
                self.comparison(operands[0], operands[1], (*operator == Operator::Equal) == outcome)
            }
            Node::Operation(Operator::InstanceOf, operands) if outcome => {
                self.about(operands[0], self.linker.instance_type(self.linker.value(self.module, operands[1])))
            }
            Node::Call { callee, arguments, .. } if let [subject] = arguments[..] => {
                match self.linker.value(self.module, *callee) {
                    callee if callee.is_builtin("Array.isArray") => self.array_test(subject, outcome),
                    Value::Function(predicate) => self.predicate(predicate, subject, outcome),
                    _ => Vec::new(),
                }
            }
            Node::Var(_) if !outcome => self.about(test, primitive()),
            _ => self.member_test(test, outcome),
        }
    }

    fn about(self, node: NodeId, ty: Type) -> Facts {
        match self.module.tree()[node] {
            Node::Var(binding) if ty != Type::Unknown => vec![(binding, ty)],
            _ => Vec::new(),
        }
    }

    fn comparison(self, left: NodeId, right: NodeId, is_equal: bool) -> Facts {
        let tree = self.module.tree();
        match (&tree[left], &tree[right]) {
            (Node::Var(_), Node::Nullish) if is_equal => self.about(left, primitive()),
            (_, Node::Nullish) if is_equal => self.member_test(left, false),
            (Node::Operation(Operator::TypeOf, subject), Node::Text(Some(kind)))
            | (Node::Text(Some(kind)), Node::Operation(Operator::TypeOf, subject)) => match (kind.as_str(), is_equal) {
                ("string", true) => self.about(subject[0], Type::Text),
                ("number" | "boolean" | "bigint", true) => self.about(subject[0], Type::Number),
                ("object", false) => self.about(subject[0], primitive()),
                ("object", true) => self.about(subject[0], Filter::Object.into()),
                ("function", _) => self.member_test(subject[0], is_equal),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn array_test(self, subject: NodeId, outcome: bool) -> Facts {
        let declared = self.linker.type_of(self.module, subject);
        let fitting = declared.options().iter().filter(|option| option.is("Array") == outcome).cloned();
        let ty = match Type::any_of(fitting) {
            Type::Unknown | Type::Nullish if outcome => Type::builtin("Array", []),
            Type::Unknown | Type::Nullish => Filter::NonArray.into(),
            narrower => narrower,
        };
        self.about(subject, ty)
    }

    /// Generic code asks whether a value follows a protocol.
    fn member_test(self, member: NodeId, is_there: bool) -> Facts {
        let (object, name) = match self.module.tree()[member] {
            Node::Member(object, Key::Named(name)) => (object, name),
            Node::Member(object, Key::Computed(key))
                if let Value::Text(Some(name)) = self.linker.value(self.module, key) =>
            {
                (object, name)
            }
            _ => return Vec::new(),
        };
        match (&*name, is_there) {
            ("@@iterator", false) => self.about(object, Filter::NonIterable.into()),
            (_, true) if name.contains('/') && self.linker.is_unassigned_mark(name) => {
                self.about(object, Filter::Marked.into())
            }
            _ => Vec::new(),
        }
    }

    /// A function such as `isString`, which only returns a test of its parameter.
    fn predicate(self, predicate: In<FunctionId>, subject: NodeId, outcome: bool) -> Facts {
        let (code, tree) = (predicate.get(), predicate.module.tree());
        let (&[Some(parameter)], &[result]) = (&code.parameters[..], &code.returns[..]) else { return Vec::new() };
        let is_plain = !code.is_async && !code.is_generator && tree[parameter].writes.len() == 1;
        if !is_plain || self.calls == MAX_CALLS || !tree.always_returns(predicate.id) {
            return Vec::new();
        }
        let inside = Self { module: predicate.module, calls: self.calls + 1, ..self }.facts(result, outcome);
        inside
            .into_iter()
            .filter(|(binding, _)| *binding == parameter)
            .flat_map(|(_, ty)| self.about(subject, ty))
            .collect()
    }
}

/// What holds whichever of two tests decided the outcome.
fn either(mut first: Facts, second: &Facts) -> Facts {
    let is_primitive = |ty: &Type| matches!(ty, Type::Text | Type::Number) || ty.is(NOT_AN_OBJECT);
    first.retain(|(binding, ty)| is_primitive(ty) && second.iter().any(|it| it.0 == *binding && is_primitive(&it.1)));
    first.into_iter().map(|(binding, _)| (binding, primitive())).collect()
}
