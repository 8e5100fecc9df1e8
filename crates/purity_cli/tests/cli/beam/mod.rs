//! Elixir, Erlang and Gleam.

mod builds;
mod claims;
mod extremes;
mod formats;
mod libraries;

use std::path::{Path, PathBuf};

use purity_test::{Output, Workspace};
use serde_json::Value;

use crate::workspace;

fn cases(name: &str) -> Workspace {
    workspace().folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)).compiled()
}

fn tool(project: &Workspace, command: &str) -> Output {
    let words: Vec<_> = command.split(' ').collect();
    Output::of(project.command(words[0]).args(&words[1..]).env_remove("MIX_ENV")).success()
}

fn erlang(project: &Workspace, expression: &str) -> String {
    Output::of(project.command("erl").args(["-noshell", "-eval", &format!("{expression}, halt().")])).success().stdout
}

/// Each function's id and verdict, as in `shop:total/1 pure`.
fn verdicts(output: &Output) -> Vec<String> {
    let report = output.json();
    let line =
        |function: &Value| format!("{} {}", function["id"].as_str().unwrap(), function["verdict"].as_str().unwrap());
    report["functions"].as_array().unwrap().iter().map(line).collect()
}

fn report(project: &Workspace, arguments: &[&str]) -> Output {
    project.run(&[&["report", "--format", "json"], arguments].concat()).success()
}

#[test]
fn a_shop() {
    cases("beam").assert_verdicts();
}

#[test]
fn protocols_with_effects() {
    cases("beam-dispatch").assert_verdicts();
}

#[test]
fn values() {
    workspace().markdown(include_str!("../../suites/beam/values.md")).compiled().assert_verdicts();
}

#[test]
fn funs_in_fields() {
    workspace().markdown(include_str!("../../suites/beam/fields.md")).compiled().assert_verdicts();
}

#[test]
fn dispatch() {
    workspace().markdown(include_str!("../../suites/beam/dispatch.md")).compiled().assert_verdicts();
}

#[test]
fn modules() {
    workspace().markdown(include_str!("../../suites/beam/modules.md")).compiled().assert_verdicts();
}

#[test]
fn branches() {
    workspace().markdown(include_str!("../../suites/beam/branches.md")).compiled().assert_verdicts();
}

#[test]
fn models() {
    workspace().markdown(include_str!("../../suites/beam/models.md")).compiled().assert_verdicts();
}

#[test]
fn a_setting_that_the_project_changes_is_no_constant() {
    let source = "defmodule Settings do
  def start, do: {URI.default_port(\"gopher\", 70), Inspect.Opts.default_inspect_fun(fn _, _ -> \"?\" end)}
  # want port: impure ets
  def port(text), do: URI.parse(text).port
  # want shown: impure persistent_term
  def shown(term), do: inspect(term)
end
";
    workspace().file("settings.ex", source).compiled().assert_verdicts();
}

#[test]
fn showing_a_date_asks_the_projects_calendars() {
    let source = "defmodule Lunar do
  @behaviour Calendar
  def date_to_string(_, _, _), do: System.get_env(\"MOON\")
  # want shown: impure system
  def shown(date), do: inspect(date)
end
";
    workspace().file("lunar.ex", source).compiled().assert_verdicts();
}

#[test]
fn any_module_that_is_used_as_a_value_may_be_a_calendar() {
    let calendar = "defmodule Lunar do
  def date_to_string(_, _, _), do: System.get_env(\"MOON\")
end
";
    let user = |calendar: &str, verdict: &str| {
        format!(
            "defmodule Diary do
  def first, do: %Date{{year: 1, month: 1, day: 1, calendar: {calendar}}}
  # want shown: {verdict}
  def shown(date), do: inspect(date)
  # want written: {verdict}
  def written(date), do: Date.to_string(date)
end
"
        )
    };
    for user in [user("Lunar", "impure system"), user("Calendar.ISO", "pure")] {
        workspace().file("lunar.ex", calendar).file("diary.ex", &user).compiled().assert_verdicts();
    }
}

#[test]
fn disguises() {
    workspace().markdown(include_str!("../../suites/beam/disguises.md")).compiled().assert_verdicts();
}

#[test]
fn a_field_that_might_be_a_function_is_listed_as_assumed() {
    let source =
        "defmodule Dots do\n  def now, do: :os.timestamp()\n  def a(x), do: x.now\n  def b(x), do: x.other\nend\n";
    let report = workspace().file("dots.ex", source).compiled().analyse(&["report", "--format", "json"]).json();
    for function in &report["functions"].as_array().unwrap()[1..] {
        assert!(function["assumes"].to_string().contains("without parentheses"), "{function}");
    }
}

#[test]
fn a_generated_parser_is_charged_with_its_tokenizer_only_where_it_is_given_one() {
    let grammar =
        "Nonterminals sum. Terminals int '+'. Rootsymbol sum.\nsum -> int : 1.\nsum -> int '+' sum : 1 + '$3'.\n";
    let user = "-module(user_of).\n-export([given/1, asked/0]).\n\
                % want given: pure\ngiven(Tokens) -> sums:parse(Tokens).\n\
                % want asked: impure io\nasked() -> sums:parse_and_scan({io, scan_erl_exprs, [prompt]}).\n";
    let project = workspace().file("sums.yrl", grammar).file("user_of.erl", user);
    tool(&project, "erlc sums.yrl");
    project.compiled().assert_verdicts();
}

#[test]
fn idioms() {
    workspace().markdown(include_str!("../../suites/beam/idioms.md")).compiled().assert_verdicts();
}

#[test]
fn library() {
    workspace().markdown(include_str!("../../suites/beam/library.md")).compiled().assert_verdicts();
}

#[test]
fn every_native_function_of_the_core_has_a_model() {
    let project = workspace();
    let folders = erlang(&project, r#"[io:format("~s~n", [code:lib_dir(A)]) || A <- [erts, stdlib, kernel, crypto]]"#);
    let folders: Vec<_> = folders.lines().map(|folder| PathBuf::from(folder).join("ebin")).collect();
    let report = report(&project, &folders.iter().map(|folder| folder.to_str().unwrap()).collect::<Vec<_>>()).json();
    let functions = report["functions"].as_array().unwrap();
    let is_native = |function: &&Value| {
        function["lost"]
            .as_array()
            .unwrap()
            .iter()
            .any(|lost| lost["origin"] == function["id"] && lost["class"] == "unknown")
    };
    assert_eq!(
        functions.iter().filter(is_native).map(|function| function["id"].to_string()).collect::<Vec<_>>(),
        ["\"erlang:nif_error/1\"", "\"erlang:nif_error/2\""],
        "only the stubs' own marker should be unknown"
    );
    assert!(functions.iter().any(|function| function["id"] == "erlang:now/0"));
    assert_eq!(report["skipped"], serde_json::json!([]));
}
