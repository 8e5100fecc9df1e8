//! The models of built-ins. `docs/contributing/models-javascript.md` explains how they are named.

mod hooks;
mod libraries;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use purity_frontend::Known;
use purity_ir::{Access, Body, BodyKind, Field, Memo, Models, Name, Op};
use rustc_hash::FxHashSet;

pub(crate) use self::hooks::{hook, hooked};
use super::{Arity, Selector};

const STANDARD: [&str; 4] = [
    include_str!("../../../models/shorthands.ir"),
    include_str!("../../../models/language.ir"),
    include_str!("../../../models/collections.ir"),
    include_str!("../../../models/values.ir"),
];

const HOSTED: [&str; 6] = [
    include_str!("../../../models/untyped.ir"),
    include_str!("../../../models/outside.ir"),
    include_str!("../../../models/web.ir"),
    include_str!("../../../models/browser.ir"),
    include_str!("../../../models/node.ir"),
    include_str!("../../../models/packages.ir"),
];

/// Where a method is looked for when its receiver has no type, unless `any.prototype` has it.
const UNTYPED: [&str; 11] =
    ["Array", "String", "Map", "Set", "Date", "Number", "RegExp", "Promise", "Function", "DataView", "Object"];

static MODELS: LazyLock<Models<'static>> =
    LazyLock::new(|| Models::new(STANDARD.into_iter().chain(HOSTED).chain(libraries::FILES)));

/// Every path that leads to a model.
static NAMESPACES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let paths = MODELS.names().filter(|name| is_path(name)).map(plain);
    paths.flat_map(|path| path.match_indices('.').map(|(end, _)| &path[..end])).collect()
});

/// The names of the methods of all built-in types.
static METHODS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    MODELS
        .names()
        .filter(|name| !name.contains("made:"))
        .filter_map(|name| Some(plain(name).split_once(".prototype.")?.1))
        .collect()
});

pub(crate) struct Builtins {
    models: &'static Models<'static>,
    namespaces: &'static FxHashSet<&'static str>,
    known: BTreeMap<String, Known>,
    /// Answers that take several look-ups to find, and are asked for all the time.
    members: Memo<(Name, Name), Option<Name>>,
    types: Memo<Name, Option<Name>>,
    untyped: Memo<(Name, Arity), Vec<Name>>,
    effectful: Memo<Name, bool>,
    passed: Memo<Name, bool>,
}

impl Builtins {
    pub fn new(known: BTreeMap<String, Known>) -> Self {
        let (members, types, untyped, effectful, passed) = Default::default();
        Self { models: &MODELS, namespaces: &NAMESPACES, known, members, types, untyped, effectful, passed }
    }

    /// The name in a model that only points elsewhere.
    fn pointer(&self, kind: &str, name: &str) -> Option<Name> {
        Some(Name::new(self.models.text(&format!("{kind}:{name}"))?.strip_prefix("const ")?))
    }

    fn has(&self, kind: &str, path: &str) -> bool {
        self.models.contains(&format!("{kind}:{path}"))
    }

    pub fn is_callable(&self, path: &str) -> bool {
        self.models.contains(path) || self.has("new", path) || self.known.contains_key(path)
    }

    pub fn has_members(&self, path: Name) -> bool {
        self.namespaces.contains(&*path)
    }

    /// Whether `typeof` surely calls it a function.
    pub fn is_function(&self, path: &str) -> bool {
        self.models.contains(path)
    }

    /// Whether a member that has no model is surely `undefined`, and no newer feature of the language.
    pub fn lacks(&self, path: Name, name: Name) -> bool {
        let has_no_members = self.is_function(&path) && !self.has_members(path);
        self.is_standard(path) && &*path != "globalThis" && (has_no_members || matches!(&*name, "then" | "toJSON"))
    }

    /// The function or namespace at a path, under its usual name.
    fn resolve(&self, path: &str) -> Option<Name> {
        self.pointer("alias", path)
            .or_else(|| (self.is_callable(path) || self.namespaces.contains(path)).then(|| path.into()))
    }

    pub fn global(&self, name: Name) -> Option<Name> {
        self.member(Name::new("globalThis"), name)
    }

    pub fn has_global_getter(&self, name: Name) -> bool {
        self.has("get", &name)
    }

    pub fn module(&self, name: &str) -> Option<Name> {
        self.resolve(name)
    }

    /// A member that is itself a function or a namespace.
    pub fn member(&self, path: Name, name: Name) -> Option<Name> {
        self.members.get((path, name), || self.find_member(path, name))
    }

    /// The functions of a namespace. `*` stands for those that share one model.
    pub fn functions_in(&self, path: Name) -> BTreeSet<Name> {
        let prefix = format!("{path}.");
        let members =
            self.models.names().filter_map(|name| name.strip_prefix(&prefix)?.split(['/', '@', '~', ' ']).next());
        members.filter(|name| !name.contains('.')).map(|name| Name::from(format!("{prefix}{name}"))).collect()
    }

    fn find_member(&self, path: Name, name: Name) -> Option<Name> {
        if &*path == "globalThis" {
            // Some types have no global of their own.
            return self.resolve(&name).filter(|_| !self.has("hidden", &name));
        }
        if &*name == "default" && path.contains(':') {
            return Some(path);
        }
        let member = format!("{path}.{name}");
        let is_any_function = || {
            self.models.contains(&format!("{path}.*"))
                && self.accessor(&member, Access::Get).is_none()
                && !name.contains('.')
        };
        self.resolve(&member).or_else(|| (self.has("type", &member) || is_any_function()).then(|| Name::new(&member)))
    }

    /// Whether the language itself defines it, so that every engine has it.
    pub fn is_standard(&self, path: Name) -> bool {
        self.has("standard", path.split('.').next().unwrap_or_default()) && !self.has("added", &path)
    }

    /// Whether it gives back a function that stands for the one that it is given.
    pub fn is_wrapper(&self, path: Name) -> bool {
        self.has("wrapper", &path)
    }

    /// Whether it is called in order to throw, at least sometimes.
    pub fn is_validator(&self, path: Name) -> bool {
        self.has("validator", plain(&path)) || path.starts_with("node:assert")
    }

    /// Whether a call is pointless without its result, unless it has an effect.
    pub fn is_only_for_result(&self, model: Name) -> bool {
        let is_standard = self.is_standard(model) && !model.starts_with("Promise.") && !model.starts_with("Error.");
        is_standard && !self.is_validator(model) && !model.ends_with(".forEach")
    }

    /// The type of the objects that a built-in class makes.
    pub fn instance_type(&self, class: Name) -> Name {
        self.declared_type(class).unwrap_or(class)
    }

    /// The built-in type that a name in an annotation means.
    pub fn declared_type(&self, name: Name) -> Option<Name> {
        let is_element = name.ends_with("Element") && (name.starts_with("HTML") || name.starts_with("SVG"));
        let own = || {
            (&*name != "Object"
                && !self.has("hidden", &name)
                && self.namespaces.contains(&*format!("{name}.prototype")))
            .then_some(name)
        };
        self.types
            .get(name, || self.pointer("type", &name).or_else(own).or_else(|| is_element.then(|| Name::new("Element"))))
    }

    /// The model that fits a call best: one for this many arguments, one for any, or the namespace's catch-all.
    pub fn function(&self, path: &str, arity: Option<Arity>) -> Option<Name> {
        let counted = arity.filter(|arity| !arity.spread).map(|arity| format!("{path}/{arity}"));
        match counted.filter(|counted| self.models.contains(counted) && !self.known.contains_key(path)) {
            Some(counted) => Some(counted.into()),
            None => (self.known.contains_key(path) || self.find(path).is_some()).then(|| path.into()),
        }
    }

    pub fn constructor(&self, path: &str, arity: Arity) -> Option<Name> {
        self.function(&format!("new:{path}"), Some(arity)).or_else(|| {
            let is_catch_all = !self.models.contains(path);
            self.function(path, None).filter(|_| is_catch_all)
        })
    }

    /// A type's own method, or its parent's. A variant that it lacks is the plain method.
    pub fn method(&self, ty: &str, name: Name, arity: Arity) -> Option<Name> {
        self.function(&format!("{ty}.prototype.{name}"), Some(arity))
            .or_else(|| self.method(&self.pointer("parent", ty)?, name, arity))
            .or_else(|| self.method(ty, Name::new(without_variant(&name)?), arity))
    }

    /// Whether objects of the first type may be declared with the second.
    pub fn is_heir(&self, ty: Name, parent: Name) -> bool {
        self.pointer("parent", &ty) == Some(parent)
    }

    /// Whether a value that is declared with this type may be of a built-in type whose method does something else.
    pub fn is_overridden(&self, ty: Name, name: Name) -> bool {
        self.is_heir(Name::new("Buffer"), ty) && self.models.contains(&format!("Buffer.prototype.{name}"))
    }

    /// Whether the type has methods, and this one is not known to be any built-in type's.
    pub fn may_gain(&self, ty: &str, name: Name) -> bool {
        ty != "Object" && !METHODS.contains(&*name) && self.namespaces.contains(&*format!("{ty}.prototype"))
    }

    /// Whether an argument takes this declared type along to the function that it is passed to.
    pub fn is_passed(&self, ty: Name) -> bool {
        self.passed.get(ty, || self.has("passed", &ty))
    }

    /// What calling an object of a built-in type does, as for a bound function.
    pub fn own_call(&self, ty: Name) -> Option<Name> {
        self.has("call", &ty).then(|| format!("call:{ty}").into())
    }

    /// The model that `send .%hook/0` reaches on an object of this kind.
    pub fn hook(&self, hook: &str, kind: &str) -> Option<Name> {
        [kind, "any"]
            .iter()
            .map(|kind| format!("hook:{hook}.{kind}"))
            .find(|it| self.models.contains(it))
            .map(Name::from)
    }

    /// What the built-in methods of one name do.
    pub fn untyped_methods(&self, name: Name, arity: Arity) -> Vec<Name> {
        self.untyped.get((name, arity), || match self.method("any", name, arity) {
            Some(shared) => vec![shared],
            None => UNTYPED.iter().filter_map(|ty| self.method(ty, name, arity)).collect(),
        })
    }

    /// Whether the built-in methods of one name write to something or have an effect.
    pub fn is_effectful_method(&self, name: Name) -> bool {
        self.effectful.get(name, || {
            let models = self.untyped_methods(name, Arity::ANY).into_iter();
            models
                .flat_map(|model| self.body(model).instructions)
                .any(|it| matches!(it.op, Op::Store { .. } | Op::Effect { .. }))
        })
    }

    /// The statements of a model, which tell whether calling it could matter.
    pub fn text(&self, model: Name) -> Option<&str> {
        self.models.text(&model).filter(|_| !self.known.contains_key(&*model))
    }

    pub fn accessor(&self, path: &str, access: Access) -> Option<Name> {
        let name = format!("{}:{path}", if access == Access::Get { "get" } else { "set" });
        self.find(&name).map(|_| Name::new(&name))
    }

    /// What merely mentioning a namespace runs, as for `process.env`.
    pub fn own_getter(&self, path: Name) -> Option<Name> {
        self.own_accessor(&path, Access::Get)
    }

    /// An accessor that no wildcard stands in for.
    pub fn own_accessor(&self, path: &str, access: Access) -> Option<Name> {
        let kind = if access == Access::Get { "get" } else { "set" };
        self.has(kind, path).then(|| format!("{kind}:{path}").into())
    }

    fn find(&self, name: &str) -> Option<String> {
        if self.models.contains(name) {
            return Some(name.to_owned());
        }
        Some(format!("{}.*", name.rsplit_once('.')?.0)).filter(|catch_all| self.models.contains(catch_all))
    }

    pub fn known(&self, id: &str) -> Option<&Known> {
        self.known.get(id)
    }

    /// `lodash#get`, if the configuration describes it.
    pub fn known_export(&self, specifier: Name, name: Name) -> Option<Name> {
        (!self.known.is_empty())
            .then(|| format!("{specifier}#{name}"))
            .filter(|id| self.known.contains_key(id))
            .map(Name::from)
    }

    /// The model of a function in a well-known package: `package:lodash.getRawTag`.
    pub fn package_function(&self, file: &Path, name: Name, label: Name) -> Option<Body> {
        self.models.body(&format!("package:{}.{name}", package(file)?), label)
    }

    /// Whether a file is a bundle whose exports are each in a file beside it too.
    pub fn is_facade(&self, file: &Path) -> bool {
        let names = package(file).zip(file.file_name().and_then(OsStr::to_str));
        names.is_some_and(|(package, name)| self.has("facade", &format!("{package}/{name}")))
    }

    /// Whether an export of such a bundle does more than the file of its name.
    pub fn needs_bundle(&self, file: &Path, name: Name) -> bool {
        package(file).is_some_and(|package| self.has("bundled", &format!("{package}.{name}")))
    }

    /// The loads that may run code, among those that a model makes from one of its parameters.
    pub fn loads_from(&self, model: Name, position: u16) -> Vec<Field> {
        let body = self.body(model);
        let ops = || body.instructions.iter().map(|instruction| &instruction.op);
        let is_parameter = |var| {
            ops().any(|op| match *op {
                Op::Param { to, index } => to == var && index == position,
                Op::Rest { to, from } => to == var && from <= position,
                _ => false,
            })
        };
        let is_joined = |var| ops().any(|op| matches!(*op, Op::Copy { to, from } if to == var && is_parameter(from)));
        let load = |op: &Op| match *op {
            Op::Load {
                object,
                field: field @ (Field::Element | Field::Position(_) | Field::Hidden(_) | Field::Named(_)),
                ..
            } => (is_parameter(object) || is_joined(object)).then_some(field),
            _ => None,
        };
        ops().filter_map(load).collect()
    }

    pub fn body(&self, name: Name) -> Body {
        let label = Name::from(label(&name));
        let model = || self.models.body(&self.find(&name)?, label);
        let mut body = self
            .known(&name)
            .map(|known| described(known, name, 1))
            .or_else(model)
            .unwrap_or_else(|| Body::unreadable(label));
        body.receivers = &["this"];
        if name.starts_with("protocol:") {
            body.kind = BodyKind::Glue;
        }
        body
    }
}

/// The body of a function that the configuration describes.
pub(super) fn described(known: &Known, label: Name, receivers: u16) -> Body {
    known.body(label, receivers, |builder, position, given| {
        let (function, nothing) = (builder.param(position), builder.variable());
        let arguments = purity_ir::Arguments { fixed: [nothing].into_iter().collect(), spread: Some(given) };
        builder.send(Selector::Run.name(), function, arguments)
    })
}

/// The name of the package whose top folder a file would be in.
fn package(file: &Path) -> Option<&str> {
    file.parent()?.file_name()?.to_str()?.split('@').next()
}

/// Whether a model's name is that of something that code can mention.
fn is_path(name: &str) -> bool {
    let kinds = [
        "alias",
        "bundled",
        "client",
        "computed",
        "declared",
        "facade",
        "generated",
        "hook",
        "library",
        "markup",
        "package",
        "protocol",
        "result",
        "rule",
        "changed",
        "unchanged",
        "setter",
    ];
    name.split_once(':').is_none_or(|(kind, _)| !kinds.contains(&kind))
}

/// The path in a model's name.
fn plain(name: &str) -> &str {
    let path = ["get:", "set:", "new:", "call:", "type:", "result:"]
        .iter()
        .find_map(|kind| name.strip_prefix(kind))
        .unwrap_or(name);
    path.rsplit_once('/').filter(|(_, arity)| arity.parse::<u8>().is_ok()).map_or(path, |(path, _)| path)
}

/// A variant's name ends in `@` and a word, and a symbol's starts with `@@`.
pub(super) fn without_variant(name: &str) -> Option<&str> {
    name.rsplit_once('@').map(|(start, _)| start).filter(|start| !start.is_empty() && !start.ends_with('@'))
}

/// How users spell a model's name.
pub(super) fn label(name: &str) -> String {
    let path = plain(name).trim_start_matches("node:").trim_start_matches("npm:");
    let path = ["lib:", "made:", "client:"].iter().find_map(|kind| path.strip_prefix(kind)).unwrap_or(path);
    let path = path.replace("GlobalRegExp", "RegExp").replace("StickyRegExp", "RegExp");
    let path = without_variant(&path).unwrap_or(&path);
    let path = path.strip_prefix("any.prototype").unwrap_or(path);
    if name.starts_with("new:") { format!("new {path}") } else { path.to_owned() }
}

#[cfg(test)]
mod tests;
