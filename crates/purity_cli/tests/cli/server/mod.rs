//! `purity server`, driven as an editor drives it.

mod editor;

use purity_test::{Output, Workspace};
use serde_json::{Value, json};

use self::editor::Editor;
use crate::workspace;

const CART: &str = "import { rate } from './tax';\n/** @pure */\nexport const total = (n: number) => n * rate();\n";
const TAX: &str = "export const rate = () => 2;\n";
const CLOCK: &str = "export const rate = () => Date.now();\n";

fn shop() -> Workspace {
    workspace().file("cart.ts", CART).file("tax.ts", TAX)
}

fn open(project: &Workspace, arguments: &[&str], files: &[&str]) -> Editor {
    let mut editor = Editor::start(project, arguments, &Value::Null);
    for file in files {
        editor.write(file, &project.read(file));
    }
    editor
}

#[test]
fn an_unsaved_edit_in_one_file_renews_another_as_check_would() {
    let project = shop();
    let mut editor = open(&project, &[], &["cart.ts", "tax.ts"]);
    assert_eq!(editor.hints("cart.ts"), ["2:47 pure"]);
    editor.write("tax.ts", CLOCK);
    assert_eq!(editor.hints("cart.ts"), ["2:47 time"]);
    let finding = editor.diagnostics("cart.ts", 1).remove(0);
    assert_eq!(
        finding["range"],
        json!({ "start": { "line": 2, "character": 40 }, "end": { "line": 2, "character": 44 } })
    );
    assert_eq!(finding["relatedInformation"][1]["location"]["uri"], editor.uri("tax.ts"));

    project.write("tax.ts", CLOCK);
    let checked = &project.run(&["check", "--format", "json"]).json()["findings"][0];
    assert_eq!((&finding["code"], &checked["line"]), (&checked["code"], &json!(3)));
    editor.write("tax.ts", TAX);
    editor.diagnostics("cart.ts", 0);
    editor.quit();
}

#[test]
fn hover_links_the_chain_of_a_function_and_of_a_call() {
    let project = shop().file("tax.ts", CLOCK).file(
        "odd.js",
        "export const all = { '[x](http://a)'() { Date.now(); } };\nexport const f = () => all['[x](http://a)']();",
    );
    let mut editor = open(&project, &[], &["cart.ts", "odd.js"]);
    let link = format!("({}#L1)", editor.uri("tax.ts"));
    let (function, call) = (editor.hover("cart.ts", 2, "total"), editor.hover("cart.ts", 2, "rate"));
    assert!(function.starts_with("total is impure") && function.contains(&link), "{function}");
    assert!(call.starts_with("This call is not pure") && call.contains(&link), "{call}");
    assert!(editor.hover("odd.js", 1, "f").contains(r"\[x\]("));
}

#[test]
fn rules_are_diagnostics_too() {
    let view = "import React from 'react';\nexport const Now = () => <p>{Date.now()}</p>;\n";
    let project = workspace().file("now.jsx", view);
    let finding = open(&project, &[], &["now.jsx"]).diagnostics("now.jsx", 1).remove(0);
    assert_eq!((&finding["code"], &finding["severity"]), (&json!("react"), &json!(2)));
}

#[test]
fn a_syntax_error_keeps_the_last_hints_and_moves_them() {
    let project = shop();
    let mut editor = open(&project, &[], &["cart.ts", "tax.ts"]);
    assert_eq!(editor.hints("tax.ts"), ["0:28 pure"]);
    editor.write("tax.ts", &format!("function (\n{TAX}"));
    assert_eq!([editor.hints("tax.ts"), editor.hints("cart.ts")], [["1:28 pure"], ["2:47 pure"]]);
}

#[test]
fn only_the_last_of_many_edits_counts() {
    let project = shop();
    let mut editor = open(&project, &[], &["tax.ts"]);
    (0..201).for_each(|edit| editor.write("tax.ts", if edit % 2 == 0 { CLOCK } else { TAX }));
    assert_eq!(editor.hints("tax.ts"), ["0:37 time"]);
}

#[test]
fn actions_write_what_suggest_does_and_edit_waivers() {
    let source = "const clé = '😀';\r\nexport const fee = (n) => n;\r\n/** é😀. @pure */ export const now = () => clé + Date.now();\r\n";
    let project = workspace().file("a.js", source);
    let mut editor = open(&project, &[], &["a.js"]);
    assert_eq!(editor.hints("a.js"), ["1:28 pure", "2:60 time"]);
    assert_eq!(editor.diagnostics("a.js", 1)[0]["range"]["start"]["line"], 2);
    editor.apply("a.js", 1, "Claim");
    project.run(&["suggest", "--write"]).success();
    assert_eq!(editor.text("a.js"), project.read("a.js"));

    editor.apply("a.js", 3, "Waive time");
    let waived = editor.text("a.js").to_owned();
    assert!(waived.contains("/** é😀. @pure except: time */"), "{waived}");
    editor.diagnostics("a.js", 0);
    editor.write("a.js", &waived.replace("Date.now()", "1"));
    editor.apply("a.js", 3, "Remove the waiver of time");
    assert!(editor.text("a.js").contains("/** é😀. @pure */"));
}

#[test]
fn a_waiver_joins_the_others_in_a_long_comment() {
    let source =
        "/**\n * Stamps.\n * @pure except: io, for now\n */\nexport const f = () => console.log(Date.now());\n";
    let project = workspace().file("a.js", source.replace(", for now", " for now"));
    let mut editor = open(&project, &[], &["a.js"]);
    editor.apply("a.js", 4, "Waive time");
    assert_eq!(editor.text("a.js"), source.replace(", for now", ", time for now"));
}

#[test]
fn configuration_and_baselines_are_picked_up_and_a_failure_is_a_message() {
    let project = workspace().file("tax.ts", CLOCK);
    let mut editor = open(&project, &[], &["tax.ts"]);
    editor.diagnostics("tax.ts", 0);
    project.write("purity.toml", "[[claim]");
    editor.until(|editor| editor.shown.first().filter(|message| message.contains("purity.toml")).cloned());
    assert_eq!(editor.hints("tax.ts"), ["0:37 time"]);
    project.write("purity.toml", "[[claim]]\nmatch = 'tax.ts'");
    editor.diagnostics("tax.ts", 1);
    project.run(&["check", "--write-baseline"]).success();
    editor.diagnostics("tax.ts", 0);
    editor.quit();
}

#[test]
fn hints_can_be_turned_off_and_on() {
    let project = shop();
    let mut editor = Editor::start(&project, &[], &json!({ "inlayHints": false }));
    editor.write("tax.ts", TAX);
    assert_eq!(editor.hints("tax.ts"), [""; 0]);
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "purity": { "inlayHints": true } } }));
    assert_eq!(editor.hints("tax.ts"), ["0:28 pure"]);
}

/// `source` has one function, on its second line, in which `1` is replaced by `clock`.
#[track_caller]
fn follows_the_build(file: &str, source: &str, clock: &str) {
    let project = workspace().file(file, source).compiled();
    let mut editor = open(&project, &["out", "--sources", "."], &[file]);
    let label = |editor: &mut Editor| {
        editor.hints(file).pop().map(|hint| format!("{}{}", &hint[..1], &hint[hint.find(' ').unwrap()..]))
    };
    assert_eq!(label(&mut editor).unwrap(), "1 pure");
    let edited = format!("\n{}", source.replace('1', clock));
    editor.write(file, &edited);
    assert!(label(&mut editor).unwrap().ends_with(" pure (out of date)"));
    project.write(file, &edited);
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri(file) } }));
    assert!(label(&mut editor).unwrap().ends_with(" pure (out of date)"));
    let _rebuilt = project.compiled();
    editor.until(|editor| label(editor).filter(|label| label == "2 time"));
}

#[test]
fn java_is_out_of_date_until_it_is_built() {
    follows_the_build("A.java", "class A {\n  static long f() { return 1; }\n}\n", "System.nanoTime()");
}

#[test]
fn elixir_is_out_of_date_until_it_is_built() {
    follows_the_build("a.ex", "defmodule A do\n  def f, do: 1\nend\n", ":erlang.monotonic_time()");
}

#[test]
fn elixir_gets_findings_and_waivers() {
    let source = "defmodule A do\n  use Purity\n  @pure_fun true\n  def f, do: :erlang.monotonic_time()\nend\n";
    let library = include_str!("../../../../../integrations/mix/lib/purity.ex");
    let project = workspace().file("purity.ex", library).file("a.ex", source).compiled();
    let mut editor = open(&project, &["out", "--sources", "."], &["a.ex"]);
    assert_eq!(editor.diagnostics("a.ex", 1)[0]["range"]["start"]["line"], 3);
    editor.apply("a.ex", 3, "Waive time");
    assert_eq!(editor.text("a.ex"), source.replace("true", "except: [:time]"));
}

#[test]
fn neovim_shows_a_finding_in_unsaved_text() {
    let script = "
        local client = vim.lsp.start_client({ cmd = { vim.env.PURITY_BIN, 'server' }, root_dir = vim.fn.getcwd() })
        vim.lsp.buf_attach_client(0, client)
        vim.api.nvim_buf_set_lines(0, 2, 3, true, { 'export const total = () => \"é😀\" + Math.random();' })
        vim.wait(120000, function() return #vim.diagnostic.get(0) > 0 end)
        local found = vim.diagnostic.get(0)[1]
        io.stdout:write(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col), ': ', found.message)";
    let project = shop().file("drive.lua", script);
    let arguments = ["--headless", "--clean", "-n", "cart.ts", "-c", "luafile drive.lua", "-c", "qall!"];
    let output = Output::of(project.command("nvim").args(arguments).env("XDG_CACHE_HOME", project.path()));
    assert!(output.stdout.starts_with("random: `total` is marked `@pure`, but it uses randomness"), "{output:?}");
}
