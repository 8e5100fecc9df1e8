//! Rules, and annotations for bundlers.

use purity_test::Workspace;

use crate::workspace;

const AGE: &str = "import 'react';\nexport const Age = ({ at }) => <p>{Date.now() - at}</p>;\n";

fn findings(project: &Workspace) -> Vec<String> {
    let all = project.run(&["check", "--format", "json"]).json();
    let describe =
        |it: &serde_json::Value| format!("{} {} {}", it["severity"], it["rule"], it["file"]).replace('"', "");
    all["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn javascript() {
    workspace().markdown(include_str!("../suites/js/rules.md")).assert_claims();
}

#[test]
fn jvm() {
    workspace().markdown(include_str!("../suites/jvm/rules.md")).compiled().assert_claims();
}

#[test]
fn beam() {
    workspace().markdown(include_str!("../suites/beam/rules.md")).compiled().assert_claims();
}

#[test]
fn the_nearest_configuration_sets_the_level() {
    let project = workspace().file("a.jsx", AGE).file("strict/b.jsx", AGE).file("old/c.jsx", AGE);
    project.write("strict/purity.toml", "[rules]\nreact = 'error'");
    project.write("old/purity.toml", "[rules]\nreact = 'off'");
    assert_eq!(findings(&project), ["warning react a.jsx", "error react strict/b.jsx"]);
    project.run(&["check", "--write-baseline"]).success();
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn a_rule_needs_its_framework() {
    assert_eq!(findings(&workspace().file("a.jsx", AGE.replace("import 'react';", ""))), [""; 0]);
}

#[test]
fn a_cause_that_many_components_reach_is_one_finding() {
    let labels: Vec<_> = (0..8).map(|n| format!("export const Label{n} = () => <p>{{word()}}</p>;")).collect();
    let source = format!("import 'react';\nconst word = () => document.title;\n{}", labels.join("\n"));
    let text = workspace().file("a.jsx", source).run(&["check"]).success().stdout;
    assert!(text.contains("7 more lines") && text.contains("0 errors, 1 warning"), "{text}");
}

#[test]
fn a_misspelt_rule_or_call_fails() {
    let project = workspace().file("a.jsx", AGE).file("purity.toml", "[rules]\nraect = 'error'");
    let output = project.run(&["check"]);
    assert!(output.status == 2 && output.stderr.contains("purity.toml:2: there is no rule `raect`"), "{output:?}");
    project.write("purity.toml", "[[rule]]\nname = 'retry'\ncall = 'a.jsx#retry'\nargument = 1");
    let output = project.run(&["check"]);
    assert!(output.status == 1 && output.stdout.contains("the rule `retry` holds nothing"), "{output:?}");
}

#[test]
fn only_true_annotations_are_written() {
    // `F` and `C` stand where a function and a call are to be marked.
    let marked = "const seen = [];
        F export const twice = (text) => `${text}${text}`;
        export function remember(text) { seen.push(text); return text; }
        export function demand(text) { if (!text) throw new Error('empty'); return text; }
        export const run = (step) => step();
        export const echo = C twice(C twice('a')), started = C Date.now(), names = C new Set([1]);
        export const loud = C twice('b').toUpperCase(), kept = remember(C twice('c'));
        const local = [];
        export const length = local.push(1), late = run(() => local.push(2));
        demand('d');
        try { new RegExp('('); } catch {}";
    let project = workspace().file("a.mjs", marked.replace("F ", "").replace("C ", ""));
    project.run(&["suggest", "--bundler", "--write"]).success();
    let written = project.read("a.mjs").replace("/* @__NO_SIDE_EFFECTS__ */", "F").replace("/*#__PURE__*/", "C");
    assert_eq!(written, marked);
    assert!(project.run(&["suggest", "--bundler"]).success().stdout.contains("no annotations to add"));
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn modules_that_act_when_they_load_are_named() {
    let project = workspace().file("calm.mjs", "export const names = new Set(['a']);");
    assert!(project.run(&["suggest", "--bundler"]).stdout.contains("would be true"));
    project.write("loud.mjs", "export const a = 1;\nconsole.log(a);");
    project.write("styled.mjs", "import './look.css';");
    project.write("look.css", "");
    let obstacles = project.run(&["suggest", "--bundler", "--format", "json"]).json()["side_effects"].clone();
    let files: Vec<_> = obstacles.as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect();
    assert_eq!(files, ["loud.mjs", "styled.mjs"]);
}
