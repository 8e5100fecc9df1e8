//! Claims in comments: finding them, and writing them.

use purity_ir::{
    Claim, Claims, Discarded, Holds, Insertion, MayChange, Name, Place, Promise, Subject, Suggestion, Unchecked,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::link::{In, Linker, Module, Type, Value};
use crate::runtime::{Arity, Symbol};
use crate::tree::{FunctionId, Marker, MarkerKind, Node, NodeId};
use crate::{JavaScript, Listed, ListedKind};

fn modules(program: &JavaScript) -> impl Iterator<Item = (Module, Vec<&Listed>)> {
    let mut listed: FxHashMap<Module, Vec<&Listed>> = FxHashMap::default();
    for function in &program.listed {
        listed.entry(function.module).or_default().push(function);
    }
    program.linker.named.iter().map(move |&module| (module, listed.remove(&module).unwrap_or_default()))
}

fn place(module: Module, line: u32) -> Place {
    Place { file: Some(module.name), line }
}

fn subject(function: &Listed) -> Subject {
    Subject::Function { function: function.entry.function, id: function.entry.id.clone() }
}

/// The function that a comment stands in front of.
fn marked<'a>(marker: &Marker, functions: &[&'a Listed]) -> Option<&'a Listed> {
    let is_next = |function: &&&Listed| {
        function.kind != ListedKind::Module && (function.anchor..=function.span.start).contains(&marker.target)
    };
    functions.iter().find(is_next).copied()
}

fn side_effect_free() -> Promise {
    Promise::Facts {
        may_change: MayChange::Only(Vec::new()),
        deterministic: false,
        trusted_callbacks: (0..16).collect(),
    }
}

pub(crate) fn claims(program: &JavaScript) -> Claims {
    let mut found = Claims::default();
    for (module, functions) in modules(program) {
        for marker in &module.tree().markers {
            let place = place(module, module.tree().line_at(marker.offset));
            let pure = || Promise::Pure { except: marker.except.clone() };
            let (promise, wording) = match marker.kind {
                MarkerKind::Pure => (pure(), "is marked `@pure`"),
                MarkerKind::PureModule => (pure(), "is in a file marked `@pureModule`"),
                MarkerKind::Impure => (Promise::Exempt, "is marked `@impure`"),
                MarkerKind::NoSideEffects => (side_effect_free(), "is marked `@__NO_SIDE_EFFECTS__`"),
            };
            let advisory = marker.kind == MarkerKind::NoSideEffects;
            let subject = match (marker.kind, marked(marker, &functions)) {
                (MarkerKind::PureModule, _) => Subject::Module(module.name),
                (_, Some(function)) => subject(function),
                (MarkerKind::Pure, None) => {
                    let reason =
                        "this `@pure` is not in front of a named function: move it there, or remove it".to_owned();
                    found.unchecked.push(Unchecked { id: module.name.to_string(), place, reason, advisory });
                    continue;
                }
                _ => continue,
            };
            found.claims.push(Claim { subject, promise, wording: wording.to_owned(), place, advisory });
        }
        let loading = functions.iter().find(|function| function.kind == ListedKind::Module);
        if let Some(loading) = loading.filter(|_| program.linker.host.is_declared_inert(&module.path)) {
            let wording = "is in a package that declares `\"sideEffects\": false`".to_owned();
            let (subject, promise) = (subject(loading), side_effect_free());
            found.claims.push(Claim { subject, promise, wording, place: place(module, 1), advisory: true });
        }
    }
    for (skipped, path) in program.linker.modules.unreadable_project_files() {
        let text = program.linker.host.read(&path);
        let place = Place { file: Some(Name::new(&skipped.file)), line: 1 };
        let advisory = text.is_ok_and(|text| !text.contains("@pure"));
        found.unchecked.push(Unchecked { id: skipped.file, place, reason: skipped.reason, advisory });
    }
    found
}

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
        (Value::Builtin(path), _) => is_useful(linker.builtins.function(&path, Some(arity))),
        (_, Some((object, name))) => match linker.type_of(module, object) {
            Type::Text => is_useful(linker.builtins.method("String", name, arity)),
            Type::Builtin(class, _) => is_useful(linker.builtins.method(&class, name, arity)),
            Type::Shape(shape) => linker.lineage(shape).members(name).next().is_some_and(|(owner, member)| {
                matches!(member.only_value().map(|value| linker.value(owner.module, value)),
                    Some(Value::Function(method)) if only_computes(linker, method, &mut FxHashSet::default()))
            }),
            _ => false,
        },
        _ => false,
    }
}

/// It gives a value, and neither it nor a function that it calls by name has a `throw`.
fn only_computes(linker: &Linker, function: In<FunctionId>, seen: &mut FxHashSet<In<FunctionId>>) -> bool {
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
            _ => false,
        },
        _ => false,
    })
}

pub(crate) fn suggest(program: &JavaScript, facts: &[Holds]) -> Vec<Suggestion> {
    let pure: FxHashSet<Name> = facts.iter().filter(|holds| holds.pure).map(|holds| holds.function).collect();
    let mut suggestions = Vec::new();
    for (module, functions) in modules(program) {
        let markers = &module.tree().markers;
        let claims = markers.iter().filter(|marker| matches!(marker.kind, MarkerKind::Pure | MarkerKind::Impure));
        let claimed: Vec<_> = claims.filter_map(|marker| Some(marked(marker, &functions)?.entry.function)).collect();
        let is_new = |function: &&&Listed| {
            function.entry.public
                && pure.contains(&function.entry.function)
                && !claimed.contains(&function.entry.function)
        };
        if markers.iter().any(|marker| marker.kind == MarkerKind::PureModule) || !functions.iter().any(|it| is_new(&it))
        {
            continue;
        }
        let source = program.linker.host.read(&module.path).unwrap_or_default();
        for function in functions.iter().filter(is_new) {
            let marker = Marker { kind: MarkerKind::Pure, except: Vec::new(), offset: 0, target: function.anchor };
            let is_safe = !source.contains(char::REPLACEMENT_CHARACTER)
                && marked(&marker, &functions).is_some_and(|found| found.entry.function == function.entry.function);
            let insertion = insertion(&source, function.anchor as usize).filter(|_| is_safe);
            suggestions.push(Suggestion {
                id: function.entry.id.clone(),
                place: place(module, function.entry.line),
                spelling: "/** @pure */".to_owned(),
                insertions: insertion
                    .map(|(offset, text)| Insertion { file: module.path.clone(), offset, text })
                    .into_iter()
                    .collect(),
            });
        }
    }
    suggestions
}

/// Where to write what, to mark the declaration at `anchor`. A second comment would hide the first from other tools.
fn insertion(source: &str, anchor: usize) -> Option<(usize, String)> {
    let before = source.get(..anchor)?;
    let line_of =
        |offset: usize| source[..offset].rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
    let comment =
        before.trim_end().strip_suffix("*/").filter(|_| before[before.trim_end().len()..].matches('\n').count() < 2);
    let Some(comment) = comment.filter(|comment| comment.rfind("/**") >= comment.rfind("*/").or(Some(0))) else {
        let indent = line_of(anchor);
        return Some((
            anchor,
            if indent.trim().is_empty() { format!("/** @pure */\n{indent}") } else { "/** @pure */ ".to_owned() },
        ));
    };
    let indent = line_of(comment.len());
    let inline = if comment.ends_with(' ') { "@pure " } else { " @pure " };
    Some((comment.len(), if indent.trim().is_empty() { format!("* @pure\n{indent}") } else { inline.to_owned() }))
}
