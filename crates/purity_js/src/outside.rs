//! A dependency's function, as the project would call it.

use purity_frontend::Entry;
use purity_ir::Name;

use crate::Style;
use crate::claims::{Callee, Offer};
use crate::link::{Export, Linker, Module, Value};
use crate::listing::language;
use crate::runtime::Symbol;
use crate::tree::Import;

/// What `lodash#sortBy` stands for, to the first module of the project that can import it.
pub(crate) fn entry(linker: &Linker, id: &str) -> Option<Entry> {
    let (package, name) = id.split_once('#').map(|(package, name)| (Name::new(package), Name::new(name)))?;
    let import = Import { specifier: package, style: Style::Import, is_namespace: false };
    let mut imports = linker.named.iter().map(|&home| (home, linker.imported(home, import)));
    let (home, whole) = imports.find(|(_, whole)| !matches!(whole, Value::Missing(_)))?;
    let callee = match whole {
        Value::Module { module, .. } if has_export(linker, module, name) => Callee::Export(module, name),
        Value::Builtin(path) => Callee::Foreign(Value::Builtin(linker.builtins.member(path, name)?)),
        _ => return None,
    };
    Some(Entry {
        function: linker.name(Symbol::Offered(Offer { module: home, name: id.into(), line: 0, callee })),
        id: id.to_owned(),
        name: name.to_string(),
        module: package,
        language: language(home),
        public: true,
        file: None,
        line: 0,
    })
}

/// A bundle may make its exports in ways that only running it shows, but it does spell their names.
fn has_export(linker: &Linker, module: Module, name: Name) -> bool {
    let tree = module.tree();
    let is_spelt = || tree.node_ids().any(|node| tree.named_member(node).is_some_and(|(_, member)| member == name));
    linker.export_names(module).contains(&name)
        || !tree.is_es_module && is_spelt()
        || tree.is_facade && !matches!(linker.export(module, true, name), Export::Value(Value::Missing(_)))
}
