//! Telling whether a value such as `memoize(sum)` is a function, and so gets a verdict.

use crate::link::{Linker, Module, Value};
use crate::listing::is_listed;
use crate::tree::{Node, NodeId, Wrapped};

pub(crate) fn is_computed_function(linker: &Linker, module: Module, wrapped: &Wrapped) -> bool {
    let is_plain = matches!(linker.value(module, wrapped.value), Value::Function(function) if is_listed(function));
    !is_plain && gives_function(linker, module, wrapped.value, &[], &mut 60)
}

/// Whether an expression looks as if it were a function. `passed` tells which parameters are.
fn gives_function(linker: &Linker, module: Module, node: NodeId, passed: &[bool], fuel: &mut u32) -> bool {
    let tree = module.tree();
    let Some(left) = fuel.checked_sub(1) else { return false };
    *fuel = left;
    let mut is_function = |node| gives_function(linker, module, node, passed, fuel);
    match &tree[node] {
        Node::Function(function) => !tree[*function].is_class,
        Node::Param(index) => passed.get(usize::from(*index)) == Some(&true),
        Node::Var(binding) => tree.values(*binding).any(is_function),
        Node::Assign { value, .. } | Node::Typed(value, _) | Node::And(_, value) => is_function(*value),
        Node::Block(parts) => parts.last().is_some_and(|&last| is_function(last)),
        Node::If { then: left, otherwise: right, .. } | Node::Or(left, right) => {
            is_function(*left) || is_function(*right)
        }
        Node::Call { callee, .. } if tree.named_member(*callee).is_some_and(|(_, name)| &*name == "bind") => true,
        // `steps.reduce((f, g) => (x) => g(f(x)))`.
        Node::Call { callee, arguments, .. }
            if tree.named_member(*callee).is_some_and(|(_, name)| name.starts_with("reduce"))
                && let Some(step) = arguments.first().and_then(|&step| tree.function_at(step)) =>
        {
            tree[step].returns.iter().any(|&result| is_function(result))
        }
        Node::Call { callee, arguments, .. } => {
            let given: Vec<_> = arguments.iter().map(|&argument| is_function(argument)).collect();
            match linker.value(module, *callee) {
                Value::Function(callee) if !callee.get().is_async && !callee.get().is_generator => callee
                    .get()
                    .returns
                    .iter()
                    .any(|&result| gives_function(linker, callee.module, result, &given, fuel)),
                Value::Builtin(path) => {
                    linker.builtins.is_maker(path) || linker.builtins.is_wrapper(path) && given.first() == Some(&true)
                }
                Value::Missing(_) => given.contains(&true),
                // A wrapper that is itself wrapped.
                _ => given.contains(&true) && is_import_or_variable(module, *callee),
            }
        }
        _ => matches!(linker.value(module, node), Value::Function(function) if !function.get().is_class),
    }
}

fn is_import_or_variable(module: Module, node: NodeId) -> bool {
    let tree = module.tree();
    match tree[node] {
        Node::Member(object, _) => matches!(tree[object], Node::Import(_)),
        _ => matches!(tree[node], Node::Var(_)),
    }
}
