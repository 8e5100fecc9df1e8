//! What bundlers could be told, so that they can leave out what nobody uses.

use purity_frontend::{Hint, Hints, Insertion, Loading, Suggestion};
use purity_ir::Name;
use rustc_hash::FxHashSet;

use super::discarded::only_computes;
use super::{Declarations, modules, place};
use crate::link::{Linker, Module, Value};
use crate::runtime::Symbol;
use crate::tree::{BundledCall, ImportId, MarkerKind, Node};
use crate::{JavaScript, Listed, ListedKind};

const ON_CALL: &str = "/*#__PURE__*/";
const ON_FUNCTION: &str = "/* @__NO_SIDE_EFFECTS__ */";

pub(crate) fn hints(program: &JavaScript) -> Hints {
    let (linker, mut hints) = (&program.linker, Hints::default());
    for (module, functions) in modules(program) {
        let tree = module.tree();
        // Bundlers shake only ES modules, and a component's script is rewritten first.
        if tree.is_es_module && !tree.is_component {
            hints.annotations.extend(
                tree.bundled_calls.iter().filter(|call| !call.is_marked).map(|&call| on_call(linker, module, call)),
            );
            hints.annotations.extend(on_functions(linker, module, &functions));
        }
        let code = functions.iter().filter(|it| it.kind == ListedKind::Module).map(|it| Ok(it.entry.function));
        let imports = tree.bare_imports.iter().filter_map(|&import| outside_import(linker, module, import)).map(Err);
        hints.loadings.extend(code.chain(imports).map(|work| Loading { module: module.name, work }));
    }
    let unread = linker.modules.unread.iter().filter(|unread| unread.is_named);
    hints.loadings.extend(
        unread.map(|it| Loading { module: Name::new(&it.skipped.file), work: Err("cannot be read".to_owned()) }),
    );
    hints
}

/// A style sheet or a polyfill is imported only for what it does.
fn outside_import(linker: &Linker, module: Module, import: ImportId) -> Option<String> {
    let is_judged =
        matches!(linker.import(module, import), Value::Module { module, .. } if linker.named.contains(&module));
    (!is_judged).then(|| format!("imports `{}` for its effect", module.tree()[import].specifier))
}

fn on_call(linker: &Linker, module: Module, BundledCall { node, start, .. }: BundledCall) -> Hint {
    let tree = module.tree();
    let callee = if let Node::Call { callee, .. } | Node::New { callee, .. } = tree[node] {
        tree.spelling(callee)
    } else {
        None
    };
    let id = format!("{}()", callee.unwrap_or_default());
    Hint {
        function: linker.name(Symbol::LoneCall { call: module.at(node), has_arguments: true }),
        suggestion: suggestion(module, id, start, ON_CALL),
    }
}

/// A bundler drops any call of such a function whose result is not used, so none may be there to throw.
fn on_functions(linker: &Linker, module: Module, functions: &[&Listed]) -> Vec<Hint> {
    let declarations = Declarations::new(functions);
    let markers = module.tree().markers.iter().filter(|marker| marker.kind == MarkerKind::NoSideEffects);
    let marked: FxHashSet<_> =
        markers.filter_map(|marker| Some(declarations.at(marker.target)?.entry.function)).collect();
    let hint = |listed: &&Listed| {
        let Symbol::Function(function) = linker.symbols.find(listed.entry.function)? else { return None };
        let is_declared =
            listed.kind == ListedKind::Function && !listed.nested && listed.qualified == listed.entry.name;
        let is_alone =
            functions.iter().filter(|other| other.kind != ListedKind::Module && other.anchor == listed.anchor).count()
                == 1;
        let is_wanted = is_declared && listed.entry.public && !marked.contains(&listed.entry.function);
        (is_wanted && is_alone && only_computes(linker, function, &mut FxHashSet::default())).then(|| Hint {
            function: listed.entry.function,
            suggestion: suggestion(module, listed.entry.id.clone(), listed.anchor, ON_FUNCTION),
        })
    };
    functions.iter().filter_map(hint).collect()
}

/// It stays on its line, so that a comment about the next line still applies.
fn suggestion(module: Module, id: String, offset: u32, spelling: &str) -> Suggestion {
    let insertion = Insertion { file: module.path.clone(), offset: offset as usize, text: format!("{spelling} ") };
    Suggestion {
        id,
        place: place(module, module.tree().line_at(offset)),
        spelling: spelling.to_owned(),
        insertions: vec![insertion],
    }
}
