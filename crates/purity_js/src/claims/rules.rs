//! The functions that rules hold: components, hooks, and whatever is given to certain calls.

use purity_frontend::{Passed, Ruled, Subjects};
use purity_ir::Name;
use rayon::prelude::*;

use super::place;
use crate::link::{In, Linker, Module, Root, Type, Value};
use crate::runtime::{Symbol, receivers};
use crate::tree::{FunctionId, Key, Node, NodeId, ShapeKind, Tree};
use crate::{Resolution, Standing, Style};

/// The methods of a class component that run while it renders.
const RENDERING: [&str; 3] = ["getDerivedStateFromProps", "render", "shouldComponentUpdate"];
/// Frameworks with components and JSX of their own, whose rules are not React's.
const RIVALS: [&str; 4] = ["@builder.io/qwik", "hono/jsx", "solid-js", "vue"];

pub(crate) fn ruled(linker: &Linker, subjects: &Subjects, packages: &[String]) -> Vec<Ruled> {
    let in_module = |&module: &Module| {
        let tree = module.tree();
        let those = |is_one: fn(&Linker, In<FunctionId>) -> bool| {
            let is_rivals = tree.is_component || tree.imports.iter().any(|it| RIVALS.contains(&&*it.specifier));
            tree.function_ids()
                .skip(1)
                .map(|id| module.at(id))
                .filter(|&it| !is_rivals && is_one(linker, it))
                .map(of_function)
                .collect()
        };
        match subjects {
            _ if !packages.is_empty() && !packages.iter().any(|package| linker.can_import(module, package)) => {
                Vec::new()
            }
            Subjects::Components => those(is_component),
            Subjects::Hooks => those(|_, function| is_hook(function)),
            Subjects::Passed(passed) => passed_in(linker, module, passed).into_iter().map(of_function).collect(),
            Subjects::MarkedCalls => {
                let marked = tree.bundled_calls.iter().filter(|call| call.is_marked);
                marked.map(|call| of_call(module.at(call.node))).collect()
            }
            Subjects::Implementing(_) => Vec::new(),
        }
    };
    let of = |(symbol, function): (Symbol, In<FunctionId>)| Ruled {
        function: linker.name(symbol),
        id: function.label().to_string(),
        place: place(function.module, function.module.tree().line_at(function.get().span.start)),
        receivers: u16::from(receivers(function).len() > 1) + 1,
    };
    linker.named.par_iter().flat_map_iter(in_module).map(of).collect()
}

fn of_function(function: In<FunctionId>) -> (Symbol, In<FunctionId>) {
    (Symbol::Function(function), function)
}

fn of_call(call: In<NodeId>) -> (Symbol, In<FunctionId>) {
    (Symbol::LoneCall { call, has_arguments: false }, call.module.at(call.module.tree().owner(call.id)))
}

impl Linker {
    fn can_import(&self, module: Module, package: &str) -> bool {
        self.dependencies.get((module, Name::new(package)), || {
            module.tree().imports.iter().any(|import| *import.specifier == *package)
                || self.host.resolve(&module.path, package, Style::Import) != Resolution::NotFound
        })
    }
}

fn own_name(function: In<FunctionId>) -> Option<&'static str> {
    function.get().label.as_ref().filter(|label| !label.is_borrowed).map(|label| label.name.as_str())
}

pub(crate) fn is_hook_name(name: &str) -> bool {
    name.strip_prefix("use")
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()))
}

/// The last name in a callee.
pub(crate) fn called_name(tree: &Tree, callee: NodeId) -> Option<Name> {
    match tree[callee] {
        Node::Var(binding) => tree[binding].name,
        Node::Member(module, Key::Named(name)) if let (Node::Import(import), "default") = (&tree[module], &*name) => {
            tree.default_names.get(import).copied()
        }
        _ => tree.named_member(callee).map(|(_, name)| name),
    }
}

fn calls_hook(tree: &Tree, function: FunctionId) -> bool {
    let is_hook = |node| matches!(tree[node], Node::Call { callee, .. } if called_name(tree, callee).is_some_and(|it| is_hook_name(&it)));
    tree.nodes_in(function).any(|node| tree.owner(node) == function && is_hook(node))
}

/// One that calls no hook is an ordinary function, and may be anything.
fn is_hook(function: In<FunctionId>) -> bool {
    own_name(function).is_some_and(is_hook_name) && calls_hook(function.module.tree(), function.id)
}

/// An async component runs on a server, where it may do anything.
fn is_component(linker: &Linker, function: In<FunctionId>) -> bool {
    let (code, tree, name) = (function.get(), function.module.tree(), own_name(function));
    if let Some(home) = code.home.filter(|&home| tree[home].kind != ShapeKind::Literal) {
        let (ShapeKind::Instance(class) | ShapeKind::Statics(class)) = tree[home].kind else { return false };
        let root = tree[class].instance.map(|it| linker.lineage(function.module.at(it)).root);
        return name.is_some_and(|name| RENDERING.contains(&name))
            && root == Some(Root::Builtin(Name::new("npm:react.Component")));
    }
    // A name in capitals is more often a constant's.
    let is_capitalised = |name: &str| {
        name.starts_with(char::is_uppercase)
            && (name.len() == 1 || name.contains(char::is_lowercase) || code.has_markup)
    };
    let is_among_markup =
        || tree.functions.iter().any(|it| it.has_markup) || tree.imports.iter().any(|it| &*it.specifier == "react");
    let is_named_as_one = name.is_some_and(is_capitalised) && code.parameters.len() <= 2 && is_among_markup();
    let is_unnamed_one = name.is_none_or(|name| name == "default")
        && (calls_hook(tree, function.id) || name.is_some() && code.has_markup);
    !code.is_async
        && !code.is_generator
        && (is_named_as_one || is_unnamed_one || name.is_some_and(is_capitalised) && calls_hook(tree, function.id))
}

fn passed_in(linker: &Linker, module: Module, passed: &Passed) -> Vec<In<FunctionId>> {
    let (tree, mut found) = (module.tree(), Vec::new());
    for node in tree.node_ids() {
        let (Node::Call { callee, arguments, .. } | Node::New { callee, arguments }) = &tree[node] else { continue };
        let arguments = passed.among(arguments);
        let holders = || arguments.iter().filter(|&&it| may_hold_function(tree, it));
        if holders().next().is_none()
            || !ids(linker, module, *callee, arguments).iter().any(|id| passed.calls.contains(id))
        {
            continue;
        }
        for (&argument, path) in holders().flat_map(|it| passed.paths.iter().map(move |path| (it, path))) {
            found.extend(linker.functions_at(module.at(argument), path));
        }
    }
    found.retain(|it| {
        !it.get().is_class && it.module.is_project && linker.host.standing(&it.module.path) == Standing::Named
    });
    found
}

/// What `xs.flatMap(f)` gives is not `f`, though the flows of values cannot rule that out.
fn may_hold_function(tree: &Tree, argument: NodeId) -> bool {
    match &tree[tree.origin(argument)] {
        Node::Call { callee, arguments, .. }
            if tree.named_member(*callee).is_some() && imported(tree, *callee).is_none() =>
        {
            !arguments.iter().any(|&it| matches!(tree[it], Node::Function(_)))
        }
        node => node.may_be_function() || matches!(node, Node::Object(..) | Node::Array(_)),
    }
}

/// Each way to name what is called: `react#useMemo`, `src/db.ts#Db.retry`, `db.retry`.
fn ids(linker: &Linker, module: Module, callee: NodeId, arguments: &[NodeId]) -> Vec<String> {
    let tree = module.tree();
    let mut ids: Vec<_> = [tree.spelling(callee), imported(tree, callee)].into_iter().flatten().collect();
    match tree[tree.origin(callee)] {
        Node::Member(object, Key::Named(name)) => {
            let owner = if matches!(tree[tree.origin(object)], Node::This) { "this" } else { "" };
            ids.push(format!("{owner}.{name}"));
        }
        Node::Member(pair, Key::Index(index)) => {
            let maker =
                if let Node::Call { callee, .. } = tree[tree.origin(pair)] { imported(tree, callee) } else { None };
            ids.extend(maker.map(|maker| format!("{maker}[{index}]")));
            return ids;
        }
        _ => {}
    }
    let takes_old_value = |it: FunctionId| tree[it].typed_parameters.len() == 1 && !tree[it].returns.is_empty();
    if let (Node::Var(binding), &[updater]) = (&tree[callee], arguments)
        && tree[*binding]
            .name
            .is_some_and(|name| name.strip_prefix("set").is_some_and(|rest| rest.starts_with(char::is_uppercase)))
        && matches!(tree[updater], Node::Function(it) if takes_old_value(it))
        && linker.value(module, callee) == Value::Unknown
    {
        // A setter that was handed down, as a prop or through a context.
        ids.push("react#useState[1]".to_owned());
    }
    if let Type::Code(function) = linker.type_of(module, callee) {
        ids.push(function.label().to_string());
    }
    ids
}

/// `react#useMemo`, for `useMemo` and for `React.useMemo`.
fn imported(tree: &Tree, node: NodeId) -> Option<String> {
    let (object, name) = tree.named_member(tree.origin(node))?;
    let whole = tree.origin(object);
    let whole = tree.named_member(whole).filter(|(_, name)| &**name == "default").map_or(whole, |(module, _)| module);
    if let Node::Import(import) = tree[whole] { Some(format!("{}#{name}", tree[import].specifier)) } else { None }
}
