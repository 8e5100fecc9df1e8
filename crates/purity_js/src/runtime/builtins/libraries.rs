//! The models of libraries. `docs/contributing/models-javascript.md` explains how they are named.

use std::sync::LazyLock;

use purity_ir::{Body, Name};

use super::{Builtins, MODELS};
use crate::runtime::Arity;

pub(super) const FILES: [&str; 17] = [
    include_str!("../../../models/libraries/shorthands.ir"),
    include_str!("../../../models/libraries/classes.ir"),
    include_str!("../../../models/libraries/clients.ir"),
    include_str!("../../../models/libraries/days.ir"),
    include_str!("../../../models/libraries/decimals.ir"),
    include_str!("../../../models/libraries/graphql.ir"),
    include_str!("../../../models/libraries/immer.ir"),
    include_str!("../../../models/libraries/immutable.ir"),
    include_str!("../../../models/libraries/lodash.ir"),
    include_str!("../../../models/libraries/metadata.ir"),
    include_str!("../../../models/libraries/patterns.ir"),
    include_str!("../../../models/libraries/react.ir"),
    include_str!("../../../models/libraries/redux.ir"),
    include_str!("../../../models/libraries/stores.ir"),
    include_str!("../../../models/libraries/trpc.ir"),
    include_str!("../../../models/libraries/vue.ir"),
    include_str!("../../../models/libraries/zod.ir"),
];

/// The specifier and the major version in the name of each `library:` model.
static ENTRIES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let mut entries: Vec<_> =
        MODELS.names().filter_map(|name| name.strip_prefix("library:")?.rsplit_once('@')).collect();
    entries.sort_unstable();
    entries
});

impl Builtins {
    /// The ways into a release of a package that have models: what follows its name in an import, and their namespace.
    pub fn library_entries(&self, package: &str, version: &str) -> Vec<(&'static str, Name)> {
        let is_release = !version.contains('-');
        let entry = |&(specifier, major): &(&'static str, &str)| {
            let subpath = specifier.strip_prefix(package).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            let namespace = self.pointer("library", &format!("{specifier}@{major}"))?;
            (is_release && version.split('.').next() == Some(major)).then_some((subpath, namespace))
        };
        ENTRIES.iter().filter_map(entry).collect()
    }

    /// The function or namespace that a library exports under this name, if it has a model.
    pub fn library_export(&self, library: Name, name: &str) -> Option<Name> {
        self.resolve(&format!("{library}.{name}"))
    }

    /// The model of a function that holds for the library's own calls of it too.
    pub fn library_function(&self, library: Name, name: Name, label: Name) -> Option<Body> {
        self.models.body(&format!("package:{library}.{name}"), label)
    }

    /// Whether an export is only the library's other exports over again.
    pub fn is_library_itself(&self, library: Name, name: &str) -> bool {
        self.has("itself", &format!("{library}.{name}"))
    }

    /// What calling a function that this one gave surely does, where the call that gave it is out of sight.
    pub fn call_of_result(&self, path: Name) -> Option<Name> {
        self.has("result", &path).then(|| format!("result:{path}").into())
    }

    /// What a method of something that this function gave surely does, where that call is out of sight.
    pub fn method_of_result(&self, path: Name, name: Name) -> Option<Name> {
        self.call_of_result(format!("{path}().{name}").into())
    }

    /// The package whose generated interfaces have methods that return a type of this name.
    pub fn generator_of(&self, result: Name) -> Option<Name> {
        self.pointer("generated", &result)
    }

    /// Whether a member of a library changes its settings.
    pub fn is_setter(&self, library: Name, member: Name) -> bool {
        self.has("setter", &format!("{library}.{member}"))
    }

    /// The model that rules use in its place.
    pub fn for_rules(&self, path: &str) -> Option<Name> {
        self.has("rule", path).then(|| format!("rule:{path}").into())
    }

    /// Whether it gives a function, whatever it is given.
    pub fn is_maker(&self, path: Name) -> bool {
        self.has("maker", &path)
    }

    /// For a type that stands for plain data of any form: what the built-in methods of a name do, and its own.
    pub fn plain_methods(&self, ty: &str, name: Name, arity: Arity) -> Option<Vec<Name>> {
        let own = || self.method(ty, name, arity);
        self.has("plain", ty).then(|| self.untyped_methods(name, arity).into_iter().chain(own()).collect())
    }

    /// A method of the type that stands for all those that a library declares, unless only a wildcard has it.
    pub fn library_method(&self, library: Name, name: Name, arity: Arity) -> Option<Name> {
        self.method(&self.pointer("declared", &library)?, name, arity).filter(|model| self.models.contains(model))
    }

    /// What a method of a package's types does, or of one of its classes.
    pub fn client_method(&self, package: &str, class: Option<&str>, name: Name) -> Option<Name> {
        let owners = class.map(|class| format!("{package}.{class}")).into_iter().chain([package.to_owned()]);
        owners.map(|owner| format!("client:{owner}.{name}")).find(|model| self.models.contains(model)).map(Name::from)
    }
}
