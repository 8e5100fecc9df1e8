//! `report` and `explain`, whatever the language.

use std::process::Stdio;

use purity_test::{Output, Workspace};
use serde_json::json;

use crate::workspace;

const CORE: &str = "\
export const fee = (amount) => amount * 0.03;
export const settle = (amount, round) => round(amount);
export function charge(amount) {
  log(amount);
}
export const ask = () => host.ask();
function log(text) {
  console.log(text);
}
";

const COUNT: &str = "1 pure, 1 conditional, 2 impure, 1 unknown (5 functions)\n";

fn project() -> Workspace {
    workspace().file("core.js", CORE)
}

#[track_caller]
fn listed(flags: &[&str]) -> Vec<String> {
    let text = project().run(flags).success().stdout;
    assert!(text.ends_with(COUNT), "{text}");
    text.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split(' ').next()?.to_owned())).collect()
}

#[test]
fn the_default_report_lists_what_needs_attention() {
    let lines = "\
core.js
  settle  pure if what it calls on argument 2 is pure
  charge  impure: performs I/O (console.log) via log
";
    assert_eq!(project().run(&[]).success().stdout, format!("{lines}\n{COUNT}"));
}

#[test]
fn flags_list_more_and_never_change_the_count() {
    assert_eq!(listed(&["--unknown"]), ["settle", "charge", "ask"]);
    assert_eq!(listed(&["--private"]), ["settle", "charge", "log"]);
    assert_eq!(listed(&["report", "--all"]), ["fee", "settle", "charge", "ask"]);
    assert_eq!(listed(&["--only", "fee", "--only", "l*"]), ["fee", "log"]);
}

#[test]
fn json_gives_the_chain() {
    let report = project().run(&["--format", "json"]).success().json();
    let chain = [("core.js#charge", 4), ("core.js#log", 8)]
        .map(|(id, line)| json!({ "function": id, "file": "core.js", "line": line }));
    assert_eq!(report["functions"][2]["effects"], json!([{ "class": "io", "origin": "console.log", "chain": chain }]));
    assert_eq!(report["functions"][3]["side_effect_free"], json!(null));
    assert_eq!(report["summary"], json!({ "pure": 1, "conditional": 1, "impure": 2, "unknown": 1 }));
}

#[test]
fn explain_shows_source_lines_and_what_would_settle_a_lost_trail() {
    let text = project().run(&["explain", "charge"]).success().stdout;
    assert!(text.contains("4 |   log(amount);") && text.contains("2. reaches console.log"), "{text}");
    assert!(project().run(&["explain", "ask"]).success().stdout.contains("= help: "));
}

#[test]
fn a_typo_gets_a_near_name() {
    let output = project().run(&["explain", "chrage"]);
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("did you mean `core.js#charge`?"), "{}", output.stderr);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_text() {
    let windows = workspace().file("core.js", format!("\u{feff}{}", CORE.replace('\n', "\r\n")));
    assert_eq!(windows.run(&["explain", "*"]).success().stdout, project().run(&["explain", "*"]).stdout);
}

#[test]
fn names_cannot_drive_the_terminal() {
    let project = workspace().file("a.js", "export const all = { '\\u001b[2J'() { console.log('\u{1b}[2J'); } };");
    for arguments in [&["--all"][..], &["explain", "a.js"]] {
        let text = project.run(arguments).success().stdout;
        assert!(text.contains("[2J") && !text.contains('\u{1b}'), "{text:?}");
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_does_not_hide_a_failure() {
    let project = workspace().file("a.js", "/** @pure */\nexport const now = () => Date.now();");
    for (command, status) in [("report", 0), ("check", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Output::of(project.command(env!("CARGO_BIN_EXE_purity")).arg(command).stdout(Stdio::from(writer)));
        assert_eq!((output.status, output.stderr.as_str()), (status, ""));
    }
}
