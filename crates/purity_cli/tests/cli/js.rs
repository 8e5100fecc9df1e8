//! JavaScript and TypeScript.

use std::path::Path;

use purity_test::Workspace;
use serde_json::{Value, json};

use crate::workspace;

macro_rules! suites {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            workspace().markdown(include_str!(concat!("../suites/js/", stringify!($name), ".md"))).assert_verdicts();
        }
    )*};
}

suites!(aliasing branches builtins collaborators computed decorators libraries modules packages objects reach receivers routes state tables types);

fn folder(path: &str) -> Workspace {
    workspace().folder(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
}

fn report(project: &Workspace, arguments: &[&str]) -> Value {
    project.run(&[&["report", "--format", "json"], arguments].concat()).success().json()
}

/// One field of each item in a list.
fn column(items: &Value, field: &str) -> Vec<Value> {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn findings(project: &Workspace) -> Vec<String> {
    let describe =
        |finding: &Value| format!("{} {} {}", finding["severity"], finding["code"], finding["line"]).replace('"', "");
    project.run(&["check", "--format", "json"]).json()["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn cases() {
    folder("tests/cases/js").assert_verdicts();
}

#[test]
fn claims() {
    folder("tests/cases/js-claims").assert_claims();
    workspace().markdown(include_str!("../suites/js/claims.md")).assert_claims();
}

#[test]
fn the_example_keeps_its_claims() {
    let shop = folder("../../examples/shop");
    assert_eq!(report(&shop, &[])["summary"], json!({ "pure": 4, "conditional": 2, "impure": 3, "unknown": 0 }));
    assert_eq!(findings(&shop), [""; 0]);
}

#[test]
fn functions_are_listed_by_the_names_that_they_go_by() {
    let source = "export class Cart {
          constructor() {}
          get size() {}
          set size(n) {}
          #secret() {}
          static of = () => [].map(() => 0);
        }
        function Shade() { function inner() {} }
        Shade.prototype.darker = function () {};
        export default { convert: { km() {} } };
        console.log();";
    let functions = &report(&workspace().file("a.js", source), &[])["functions"];
    let listed: Vec<_> = column(functions, "id")
        .iter()
        .zip(column(functions, "public"))
        .map(|(id, public)| format!("{id} {public}"))
        .collect();
    let wanted = [
        "<module> false",
        "Cart.constructor true",
        "Cart.size true",
        "Cart.size@4 true",
        "Cart.#secret false",
        "Cart.of true",
        "Shade false",
        "Shade.inner false",
        "Shade.darker false",
        "convert.km true",
    ];
    assert_eq!(listed.iter().map(|line| line.replace('"', "").replace("a.js#", "")).collect::<Vec<_>>(), wanted);
}

#[test]
fn the_wrapped_functions_of_a_bundle_keep_their_own_verdicts() {
    let wrap = "const wrap = (f) => (x) => f(x);\nconst double = wrap((x) => x * 2);\n";
    let many: Vec<_> = (0..50).map(|n| format!("export const f{n} = wrap(double);")).collect();
    let last = "\n// want four: pure\nexport const four = () => f7(2);\n// want now: impure time\nexport const now = wrap(Date.now);";
    workspace().file("bundle.js", [wrap, &many.join("\n"), last].concat()).assert_verdicts();
}

#[test]
fn sources_follow_gitignore_and_a_named_package_is_the_project() {
    let function = "export function f() {}";
    let project = workspace()
        .file(".gitignore", "dist\nnode_modules\n")
        .file("dist/built.js", function)
        .file("src/café menu.ts", function)
        .file("src/types.d.ts", "export declare function g(): void;")
        .file("node_modules/tool/dist/index.js", function);
    assert_eq!(column(&report(&project, &[])["functions"], "file"), ["src/café menu.ts"]);
    assert_eq!(
        column(&report(&project, &["node_modules/tool"])["functions"], "file"),
        ["node_modules/tool/dist/index.js"]
    );
}

#[test]
fn packages_are_followed_unless_told_otherwise() {
    let project = workspace()
        .file("src/a.js", "import { one } from 'near'; import { two } from 'far';\nexport const a = () => one();\nexport const b = () => two();")
        .file("node_modules/near/index.js", "exports.one = () => 1;")
        .file("vendor/far/index.js", "exports.two = () => 2;");
    let verdicts = |flags: &[&str]| column(&report(&project, &[&["src"], flags].concat())["functions"], "verdict");
    assert_eq!(verdicts(&[]), ["pure", "unknown"]);
    assert_eq!(verdicts(&["--deps", "vendor"]), ["pure", "pure"]);
    assert_eq!(verdicts(&["--no-deps"]), ["unknown", "unknown"]);
}

#[test]
fn a_syntax_error_is_placed_and_makes_importers_unknown() {
    let project = workspace()
        .file("bad.js", "export const é = 1;\nexport const é2 = (;")
        .file("good.js", "import { é } from './bad.js';\nexport const f = () => é;\nexport const g = () => 1;");
    let report = report(&project, &[]);
    assert_eq!(column(&report["functions"], "verdict"), ["unknown", "pure"]);
    let reason = report["skipped"][0]["reason"].as_str().unwrap();
    assert!(reason.starts_with("syntax error at line 2, column 20"), "{reason}");
}

#[test]
fn deep_nesting_is_refused_and_long_sums_are_not() {
    let nested =
        |open: &str, close: &str| format!("export const f = () => {}1{};", open.repeat(30_000), close.repeat(30_000));
    let project = workspace()
        .file("arrays.js", nested("[", "]"))
        .file("arrows.js", nested("x => ", ""))
        .file("calls.js", nested("", ".a()").replace("=> 1", "=> f"))
        .file("huge.js", "(".repeat(1_000_000))
        .file("not.js", nested("!", ""))
        .file("sum.js", nested("1 + ", ""));
    let report = report(&project, &[]);
    assert_eq!(column(&report["functions"], "file"), ["sum.js"]);
    let reasons = column(&report["skipped"], "reason");
    assert!(
        reasons.len() == 5 && reasons.iter().all(|reason| reason.as_str().unwrap().starts_with("nests more than")),
        "{reasons:?}"
    );
}

#[test]
fn a_file_is_read_as_it_was_saved() {
    let source = "#!/usr/bin/env node\n// café\nexport function f() {\n  return Date.now();\n}\n";
    let clean = report(&workspace().file("a.js", source), &[]);
    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n")).into_bytes();
    let latin1 = source.chars().map(|c| u8::try_from(c).unwrap()).collect();
    for saved in [windows, latin1] {
        assert_eq!(report(&workspace().file("a.js", saved), &[]), clean);
    }
}

#[test]
fn the_configuration_describes_functions_imports_and_globals() {
    let known = r#"[known]
        "a.js#log" = "pure"
        "absent#each" = { conditional = [1] }
        "bridge.ask" = { impure = ["network"] }"#;
    let source = "import { each } from 'absent';
        const log = () => console.log();
        // want quiet: pure
        export const quiet = () => each(log);
        // want loud: impure random
        export const loud = () => each(Math.random);
        // want ask: impure network
        export const ask = () => bridge.ask();
        // want tell: unknown
        export const tell = () => bridge.tell();";
    workspace().file("purity.toml", known).file("a.js", source).assert_verdicts();
}

#[test]
fn what_bundlers_take_on_trust_is_checked_with_warnings() {
    let project = workspace()
        .file("package.json", r#"{ "sideEffects": ["./setup.js"] }"#)
        .file("a.js", "/* @__NO_SIDE_EFFECTS__ */\nexport const now = () => Date.now();\n/*#__NO_SIDE_EFFECTS__*/\nexport function log() {\n  console.log();\n}")
        .file("b.js", "export const table = new Map();\ntable.set(1, Date.now());\n\n\n\n\nglobalThis.loaded = true;")
        .file("setup.js", "console.log();");
    assert_eq!(findings(&project), ["warning broken-claim 5", "warning broken-claim 7"]);
}

#[test]
fn a_claim_covers_the_reducers_that_a_builder_is_given() {
    let source = "/** @pureModule */
        import { createSlice } from '@reduxjs/toolkit';
        const slice = createSlice({
          extraReducers(builder) {
            builder.addCase('counted', (state) => { state.count++; });
            builder.addCase('stamped', (state) => { state.at = Date.now(); });
          },
        });
        export default slice.reducer;";
    let project = workspace()
        .file("node_modules/@reduxjs/toolkit/package.json", r#"{ "name": "@reduxjs/toolkit", "version": "2.0.0" }"#)
        .file("node_modules/@reduxjs/toolkit/index.js", "export function createSlice() {}")
        .file("slice.js", source);
    assert_eq!(findings(&project), ["error broken-claim 6"]);
}

#[test]
fn a_result_that_is_thrown_away_is_a_warning_unless_the_call_may_throw() {
    let source = "const double = (n: number) => n * 2;
        function check(n: number) { if (n < 0) throw new RangeError(); return n; }
        const validate = (n: number) => check(n);
        export function f(text: string, list: number[]) {
          text.trim();
          list.concat(1);
          double(1);
          validate(1);
          JSON.parse(text);
          list.push(1);
          list.map((n) => console.log(n));
          double.call(null, 1);
          check.call(null, 1);
          validateAll(list);
          new Account().verify();
        }
        const validateAll = (list: number[]) => list.map(check);
        class Account {
          verify() { return this.refuse(); }
          refuse() { throw new RangeError(); }
        }";
    let warned = [5, 6, 7].map(|line| format!("warning discarded-result {line}"));
    assert_eq!(findings(&workspace().file("a.ts", source)), warned);
}

#[test]
fn a_suggestion_joins_the_comment_that_is_there() {
    let before = "\u{feff}export const a = () => 1, b = () => 2;
/** Short. */
export function c() {}
export class D {
  /**
   * Long.
   */
  e() {}
  f() {}
  g() { console.log(); }
}
";
    let after = "\u{feff}/** @pure */
export const a = () => 1, /** @pure */ b = () => 2;
/** Short. @pure */
export function c() {}
export class D {
  /**
   * Long.
   * @pure
   */
  e() {}
  /** @pure */
  f() {}
  g() { console.log(); }
}
";
    let project = workspace().file("a.js", before);
    for _ in 0..2 {
        project.run(&["suggest", "--write"]).success();
        assert_eq!(project.read("a.js"), after);
    }
    assert!(project.run(&["check"]).success().stdout.contains("checked 5 claims"));
}
