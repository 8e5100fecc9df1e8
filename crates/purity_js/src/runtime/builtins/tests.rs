#![expect(clippy::disallowed_types, reason = "the models are compared with a real Node")]

use std::collections::BTreeMap;
use std::process::Command;

use purity_ir::{Name, Op};

use super::{Arity, Builtins};

/// Prints the owner, the name and the kind of each public member of the built-ins that it is given.
const LIST_MEMBERS: &str = r"
    for (const path of process.argv.slice(1)) {
      const [root, ...names] = path.split('.');
      const first = root.startsWith('node:') ? require(root) : globalThis[root];
      const object = names.reduce((parent, name) => parent[name], first);
      for (const [name, { value, get }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
        if (/^(_.*|constructor|length|name|prototype|arguments|caller)$/.test(name)) continue;
        const member = get && !path.includes('.prototype') ? object[name] : value;
        console.log(path, name, typeof member === 'function' ? 'function' : 'data');
      }
    }";

/// Each of their functions has a model.
const COMPLETE: &str = "Array Array.prototype ArrayBuffer ArrayBuffer.prototype Atomics BigInt BigInt.prototype \
    Boolean.prototype DataView.prototype Date Date.prototype Error Error.prototype Function.prototype Intl \
    Intl.Collator.prototype Intl.DateTimeFormat.prototype Intl.DisplayNames.prototype Intl.ListFormat.prototype \
    Intl.Locale.prototype Intl.NumberFormat.prototype Intl.PluralRules.prototype Intl.RelativeTimeFormat.prototype \
    Intl.Segmenter.prototype JSON Map Map.prototype Math Number Number.prototype Object Object.prototype Promise \
    Promise.prototype Proxy Reflect RegExp.prototype Set.prototype SharedArrayBuffer.prototype String String.prototype \
    Symbol Symbol.prototype Uint8Array.prototype.__proto__ WeakMap.prototype WeakRef.prototype WeakSet.prototype \
    AbortController.prototype AbortSignal AbortSignal.prototype Blob.prototype Buffer Buffer.prototype Crypto.prototype \
    EventTarget.prototype FormData.prototype Headers.prototype Request.prototype Response Response.prototype \
    TextDecoder.prototype TextEncoder.prototype URL URL.prototype URLSearchParams.prototype console process \
    node:events.prototype node:path node:punycode node:querystring node:util.types";

/// Each has a wildcard for its functions.
const WILD: &str = "node:async_hooks node:child_process node:cluster node:crypto node:dgram node:diagnostics_channel \
    node:fs node:fs.promises node:http node:http2 node:https node:inspector node:module node:net node:os node:perf_hooks \
    node:readline node:repl node:stream node:timers node:tls node:tty node:v8 node:vm node:worker_threads";

/// Left out on purpose: they wrap text in HTML tags, and names such as `sub` and `link` are better left to users' classes.
const UNMODELLED: [&str; 13] = [
    "anchor",
    "big",
    "blink",
    "bold",
    "fixed",
    "fontcolor",
    "fontsize",
    "italics",
    "link",
    "small",
    "strike",
    "sub",
    "sup",
];

fn builtins() -> Builtins {
    Builtins::new(BTreeMap::new())
}

#[test]
fn the_models_are_well_formed() {
    assert_eq!(builtins().models.errors(), [""; 0]);
}

#[test]
fn every_alias_leads_somewhere() {
    let builtins = builtins();
    for name in builtins.models.names().filter_map(|name| name.strip_prefix("alias:")) {
        let target = builtins.resolve(name).unwrap();
        assert_eq!(builtins.resolve(&target), Some(target), "{name}");
    }
}

/// The owner and the name of each member of this kind that the installed Node has.
fn members(owners: &str, kind: &str) -> Vec<(Name, Name)> {
    let output =
        Command::new("node").args(["-e", LIST_MEMBERS]).args(owners.split_whitespace()).output().expect("node runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listed = String::from_utf8(output.stdout).unwrap();
    let members = listed.lines().filter_map(|line| line.strip_suffix(kind)?.trim_end().split_once(' '));
    members.map(|(owner, name)| (Name::new(owner), Name::new(name))).collect()
}

#[test]
fn every_function_that_node_has_is_modelled() {
    let (builtins, functions) = (builtins(), members(COMPLETE, "function"));
    assert!(functions.len() > 700);
    let is_missing = |&(owner, name): &(Name, Name)| {
        if let Some((class, _)) = owner.split_once(".prototype") {
            let ty = builtins.instance_type(Name::new(class));
            return builtins.method(&ty, name, Arity::ANY).is_none() && !UNMODELLED.contains(&&*name);
        }
        let path = format!("{owner}.{name}");
        builtins.member(owner, name).is_none()
            && builtins.function(&path, None).is_none()
            && builtins.own_getter(path.into()).is_none()
    };
    assert_eq!(functions.into_iter().filter(is_missing).collect::<Vec<_>>(), []);
}

/// Reading a function is harmless, and reading a module's data need not be.
#[test]
fn no_data_is_taken_for_a_function() {
    let (builtins, data) = (builtins(), members(WILD, "data"));
    assert!(data.len() > 40);
    let is_mistaken = |&(owner, name): &(Name, Name)| {
        let path = format!("{owner}.{name}");
        // These two are functions on some systems.
        !name.starts_with("lchmod") && builtins.resolve(&path).is_none() && builtins.member(owner, name).is_some()
    };
    assert_eq!(data.into_iter().filter(is_mistaken).collect::<Vec<_>>(), []);
}

#[test]
fn every_wildcard_has_an_effect_or_loses_the_trail() {
    let builtins = builtins();
    let has_effect = |&name: &&str| {
        builtins
            .body(Name::new(name))
            .instructions
            .iter()
            .any(|instruction| matches!(instruction.op, Op::Effect { .. }))
    };
    let (effectful, harmless): (Vec<_>, _) =
        builtins.models.names().filter(|name| name.ends_with(".*")).partition(has_effect);
    assert!(effectful.len() > 50);
    // It gives the same object for every name, whose wildcard for methods loses the trail.
    assert_eq!(harmless, ["get:made:trpc.Path.prototype.*"]);
}

#[test]
fn every_type_leads_to_methods() {
    let builtins = builtins();
    for name in builtins.models.names().filter_map(|name| name.strip_prefix("type:")) {
        let ty = builtins.declared_type(Name::new(name)).unwrap();
        assert!(builtins.namespaces.contains(&*format!("{ty}.prototype")), "{name}");
    }
}
