//! Calls whose results are thrown away.

use purity_frontend::Discarded;
use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::place;
use crate::JavaScript;
use crate::link::{In, Linker, Type, Value};
use crate::runtime::{Arity, Symbol};
use crate::tree::{FunctionId, Node, NodeId};

pub(crate) fn discarded(program: &JavaScript) -> Vec<Discarded> {
    let linker = &program.linker;
    let mut found = Vec::new();
    for &module in &linker.named {
        let tree = module.tree();
        for &call in tree.bare_calls.iter().filter(|&&call| is_called_for_its_result(linker, module.at(call))) {
            let Node::Call { callee, .. } = tree[call] else { continue };
            found.push(Discarded {
                call: linker.name(Symbol::BareCall(module.at(call))),
                callee: tree.spelling(callee).unwrap_or_default(),
                id: module.at(tree.owner(call)).label().to_string(),
                place: place(module, tree.line(call)),
            });
        }
    }
    found
}

fn is_called_for_its_result(linker: &Linker, In { module, id }: In<NodeId>) -> bool {
    let tree = module.tree();
    let Node::Call { callee, ref arguments, .. } = tree[id] else { return false };
    let arity = Arity { fixed: u16::try_from(arguments.len()).unwrap_or_default(), spread: false };
    let is_useful = |model: Option<Name>| model.is_some_and(|model| linker.builtins.is_only_for_result(model));
    match (linker.value(module, callee), tree.named_member(callee)) {
        (Value::Function(function), _) => only_computes(linker, function, &mut FxHashSet::default()),
        (Value::Builtin(path), _) if !path.ends_with(".call") && !path.ends_with(".apply") => {
            is_useful(linker.builtins.function(&path, Some(arity)))
        }
        (_, Some((object, name))) => match linker.type_of(module, object) {
            Type::Text => is_useful(linker.builtins.method("String", name, arity)),
            // `call` and `apply` do whatever their function does.
            Type::Builtin(class, _) if &*class != "Function" => is_useful(linker.builtins.method(&class, name, arity)),
            Type::Shape(shape) => linker.lineage(shape).members(name).next().is_some_and(|(owner, member)| {
                matches!(member.only_value().map(|value| linker.value(owner.module, value)),
                    Some(Value::Function(method)) if only_computes(linker, method, &mut FxHashSet::default()))
            }),
            _ => false,
        },
        _ => false,
    }
}

/// It gives a value, and neither it nor a function or a method that it names has a `throw`.
pub(super) fn only_computes(linker: &Linker, function: In<FunctionId>, seen: &mut FxHashSet<In<FunctionId>>) -> bool {
    let tree = function.module.tree();
    let gives_value = function.get().returns.iter().any(|&result| !matches!(tree[result], Node::Nullish));
    gives_value && !may_throw(linker, function, seen)
}

fn may_throw(linker: &Linker, function: In<FunctionId>, seen: &mut FxHashSet<In<FunctionId>>) -> bool {
    const MAX_FOLLOWED: usize = 50;
    let (tree, Some(last)) = (function.module.tree(), function.get().body) else { return false };
    if !seen.insert(function) || seen.len() > MAX_FOLLOWED {
        return seen.len() > MAX_FOLLOWED;
    }
    let inside = (0..=last.0).rev().map(NodeId).take_while(|&node| tree.owner(node) >= function.id);
    inside.into_iter().any(|node| match tree[node] {
        Node::Throw(_) => true,
        Node::Call { callee, .. } | Node::New { callee, .. } => match linker.value(function.module, callee) {
            Value::Function(callee) => may_throw(linker, callee, seen),
            Value::Builtin(path) => linker.builtins.is_validator(path),
            _ => {
                matches!(linker.type_of(function.module, callee), Type::Code(method) if may_throw(linker, method, seen))
            }
        },
        // A function that is handed on is there to be called.
        Node::Var(_) if let Value::Function(named) = linker.value(function.module, node) => {
            may_throw(linker, named, seen)
        }
        _ => false,
    })
}
