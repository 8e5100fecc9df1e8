use std::collections::BTreeMap;
use std::process::Command;

use purity_ir::{Access, Name};

use super::Builtins;

/// Prints the owner and the name of each function of the built-ins that it is given.
const LIST_MEMBERS: &str = r"
    for (const path of process.argv.slice(1)) {
      const isModule = path.startsWith('node:');
      const object = isModule ? require(path) : path.split('.').reduce((parent, name) => parent[name], globalThis);
      for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
        if (typeof value === 'function' && name !== 'constructor' && !name.startsWith('_')) console.log(`${path} ${name}`);
      }
    }";

const COMPLETE: &str = "Array Array.prototype ArrayBuffer ArrayBuffer.prototype Atomics BigInt BigInt.prototype \
    Boolean.prototype DataView.prototype Date Date.prototype Error Error.prototype Function.prototype Intl JSON Map \
    Map.prototype Math Number Number.prototype Object Object.prototype Promise Promise.prototype Proxy Reflect \
    RegExp.prototype Set.prototype String String.prototype Symbol Symbol.prototype WeakMap.prototype WeakRef.prototype \
    WeakSet.prototype URL URL.prototype URLSearchParams.prototype console process \
    node:child_process node:crypto node:fs node:http node:net node:os node:path node:querystring node:timers node:zlib";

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

#[test]
fn every_function_that_node_has_is_modelled() {
    let output =
        Command::new("node").args(["-e", LIST_MEMBERS]).args(COMPLETE.split_whitespace()).output().expect("node runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let members = String::from_utf8(output.stdout).unwrap();
    assert!(members.lines().count() > 500);

    let builtins = builtins();
    let is_missing = |(owner, name): &(&str, &str)| {
        let path = format!("{owner}.{name}");
        builtins.member(Name::new(owner), Name::new(name)).is_none()
            && builtins.function(&path, None).is_none()
            && builtins.accessor(&path, Access::Get).is_none()
            && !UNMODELLED.contains(name)
    };
    let missing: Vec<_> = members.lines().filter_map(|line| line.split_once(' ')).filter(is_missing).collect();
    assert_eq!(missing, []);
}
