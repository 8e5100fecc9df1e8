//! `check` and `suggest`, whatever the language: configuration, baselines and formats.

use std::path::Path;

use purity_check::Code;
use purity_test::{Output, Workspace};
use serde_json::json;

use crate::workspace;

const REGION: &str = "[[claim]]\nmatch = \"src/core/**\"\nexcept = [\"time\"]\n";
const PRICES: &str = "export const now = () => Date.now();\nexport const roll = () => Math.random();\n";

fn project() -> Workspace {
    workspace()
        .file("purity.toml", REGION)
        .file("src/core/prices.js", PRICES)
        .file("src/shell.js", "export const say = () => console.log();")
}

/// The code and line of each finding.
fn findings(project: &Workspace) -> Vec<String> {
    let report = project.run(&["check", "--format", "json"]).json();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| format!("{} {}", finding["code"].as_str().unwrap(), finding["line"]))
        .collect()
}

fn docs(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)).unwrap()
}

#[test]
fn a_region_needs_no_annotations_and_means_the_same_from_any_folder() {
    let project = project();
    assert_eq!(findings(&project), ["broken-claim 2"]);
    let below = Output::of(
        project.command(env!("CARGO_BIN_EXE_purity")).arg("check").current_dir(project.path().join("src/core")),
    );
    assert_eq!(below.status, 1);
    assert!(below.stdout.ends_with("checked 2 claims: 1 error, 0 warnings\n"), "{}", below.stdout);
}

#[test]
fn faults_in_claims_give_one_finding_each() {
    for (code, want) in [
        ("/** @pure except: tiem */\nexport const f = () => Date.now();", &["unknown-class 1"][..]),
        ("/** @pure except: io */\nexport const f = () => 1;", &["needless-waiver 1"]),
        ("/** @pureModule */\n\n/** @pure except: time */\nexport const f = () => Date.now();", &["widened-waiver 4"]),
        ("/** @pureModule */\n\n/** @pure except: time */\nexport const f = () => 1;", &["widened-waiver 3"]),
        ("/** @pureModule */\n\n/** @impure */\nexport const f = () => Date.now();", &[]),
        ("/** @pure */\nexport const f = () => [Date.now(), Math.random()];", &["broken-claim 2"]),
        ("/** @pure except: unknown */\nexport const f = (code) => eval(code);", &[]),
    ] {
        assert_eq!(findings(&workspace().file("a.js", code)), want, "{code}");
    }
}

#[test]
fn a_claim_that_matches_nothing_or_covers_an_unreadable_file_fails() {
    assert_eq!(findings(&project().file("purity.toml", "\n[[claim]]\nmatch = \"src/kore/**\"")), ["unmatched-claim 3"]);
    assert!(
        findings(&project().file("src/core/new.js", "export const = ;"))
            .iter()
            .any(|finding| finding.starts_with("unchecked"))
    );
}

#[test]
fn zero_claims_are_not_mistaken_for_success() {
    let text = workspace().file("a.js", "export const f = () => 1;").run(&["check"]).success().stdout;
    assert!(text.contains("checked 0 claims") && text.contains("purity suggest"), "{text}");
}

#[test]
fn bad_configuration_names_its_line_and_the_nearest_name() {
    for (config, want) in [
        ("[[claim]]\nmatch = \"a\"\nexcpet = []", "purity.toml:3: unknown key `excpet`; did you mean `except`?"),
        (
            "[[claim]]\nmatch = \"a\"\nexcept = [\"randon\"]",
            "purity.toml:3: unknown class `randon`; did you mean `random`?",
        ),
        ("\u{feff}\r\npresets = [\"ekto\"]\r\n", "purity.toml:2: unknown preset `ekto`; did you mean `ecto`?"),
        ("[known]\nf = \"puer\"", "purity.toml:2: unknown behaviour `puer`; did you mean `pure`?"),
        ("[known]\nf = { impure = [] }", "purity.toml:2: invalid value: empty list, expected at least one item"),
    ] {
        let output = project().file("purity.toml", config).run(&["check"]);
        assert_eq!((output.status, output.stderr), (2, format!("error: {want}\n")));
    }
}

#[test]
fn a_baseline_accepts_old_findings_wherever_they_move_and_no_new_ones() {
    let project = project();
    project.run(&["check", "--write-baseline"]).success();
    let baseline: serde_json::Value = serde_json::from_str(&project.read("purity-baseline.json")).unwrap();
    assert_eq!(baseline, json!({ "version": 1, "functions": { "src/core/prices.js#roll": ["random"] } }));

    project.write("src/core/prices.js", format!("\n\n{PRICES}"));
    assert_eq!(findings(&project), [""; 0]);
    project.write("src/core/prices.js", PRICES.replace("Math.random()", "console.log(Math.random())"));
    assert_eq!(findings(&project), ["broken-claim 2"]);
    project.write("src/core/prices.js", PRICES.replace("Math.random()", "4"));
    assert_eq!(findings(&project), ["stale-baseline 4"]);
}

#[test]
fn writing_a_baseline_for_part_of_a_project_keeps_the_rest() {
    let project = project().file("src/core/tax.js", "export const loud = () => console.log();");
    project.run(&["check", "--write-baseline"]).success();
    let whole = project.read("purity-baseline.json");
    project.run(&["check", "--write-baseline", "--only", "tax.js"]).success();
    project.run(&["check", "--write-baseline", "src/core/prices.js"]).success();
    assert_eq!(project.read("purity-baseline.json"), whole);
}

#[test]
fn a_baseline_that_cannot_be_read_is_never_overwritten() {
    for text in ["<<<<<<< HEAD", r#"{ "version": 2, "entries": [] }"#] {
        let project = project().file("purity-baseline.json", text);
        let output = project.run(&["check", "--write-baseline"]);
        assert!(output.status == 2 && output.stderr.contains("purity-baseline.json"), "{output:?}");
        assert_eq!(project.read("purity-baseline.json"), text);
    }
}

#[test]
fn suggestions_keep_line_endings_pass_the_check_and_are_written_once() {
    let project =
        workspace().file("a.js", "\u{feff}export const é = (x) => x;\r\n\r\nexport const now = () => Date.now();\r\n");
    project.run(&["suggest", "--write"]).success();
    let written = project.read("a.js");
    assert_eq!(
        written,
        "\u{feff}/** @pure */\r\nexport const é = (x) => x;\r\n\r\nexport const now = () => Date.now();\r\n"
    );
    assert!(project.run(&["check"]).success().stdout.contains("checked 1 claim:"));
    assert_eq!(project.run(&["suggest", "--write"]).success().stdout, "no claims to add\n");
    assert_eq!((project.read("a.js"), project.files()), (written, vec!["a.js".to_owned()]));
}

#[test]
fn annotations_and_sarif_treat_names_as_text() {
    let project = workspace().file("a,b 100%.js", "/** @pure */\nexport const f = (xs) => xs.push(1);");
    let annotation = project.run(&["check", "--format", "github"]).stdout;
    assert!(annotation.starts_with("::error file=a%2Cb 100%25.js,line=2,title=purity broken-claim::"), "{annotation}");
    assert_eq!(annotation.lines().count(), 3);

    let result = &project.run(&["check", "--format", "sarif"]).json()["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%20100%25.js");
    assert!(result["message"]["text"].as_str().unwrap().contains(r"argument 1\[\]"), "{result}");
    assert_eq!(
        result["codeFlows"][0]["threadFlows"][0]["locations"][0]["location"]["physicalLocation"]["region"]["startLine"],
        2
    );
}

#[test]
fn each_code_has_a_section_in_the_docs() {
    let page = docs("findings.md");
    let sections: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(sections, Code::ALL.iter().map(|code| code.name()).collect::<Vec<_>>());
}

#[test]
fn the_schema_in_the_docs_is_current() {
    assert_eq!(
        docs("purity.schema.json"),
        workspace().run(&["schema"]).success().stdout,
        "run `purity schema > docs/purity.schema.json`"
    );
}

#[test]
fn completions_know_the_commands() {
    assert!(workspace().run(&["completions", "bash"]).success().stdout.contains("--write-baseline"));
}
