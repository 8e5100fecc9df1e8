//! `check` and `suggest`.

use std::fs;

use purity_test::Workspace;

use super::{cases, erlang, tool, verdicts};
use crate::workspace;

/// Each finding's severity, code and function.
fn findings(project: &Workspace) -> Vec<String> {
    let output = project.analyse(&["check", "--format", "json"]).json();
    let words = |finding: &serde_json::Value| {
        ["severity", "code", "function"].map(|key| finding[key].as_str().unwrap()).join(" ")
    };
    let mut findings: Vec<_> = output["findings"].as_array().unwrap().iter().map(words).collect();
    findings.sort();
    findings
}

fn module(attributes: &str, functions: &str) -> Workspace {
    workspace().file("m.erl", format!("-module(m).\n-export([f/0]).\n{attributes}\n{functions}\n")).compiled()
}

#[test]
fn in_erlang() {
    cases("beam-claims").assert_claims();
}

#[test]
fn in_elixir() {
    workspace().markdown(include_str!("../../suites/beam/claims.md")).compiled().assert_claims();
}

#[test]
fn a_faulty_claim_is_never_passed_in_silence() {
    for (attributes, functions, expected) in [
        ("-pure_fun_annotated([{f, 0, [tiem]}]).", "f() -> 1.", "error unknown-class m:f/0"),
        ("-pure_fun_annotated([{f, 0, [time]}]).", "f() -> 1.", "warning needless-waiver m:f/0"),
        (
            "-pure_fun_module(true).\n-pure_fun_annotated([{f, 0, [time]}]).",
            "f() -> now().",
            "error widened-waiver m:f/0",
        ),
        ("-pure_fun_annotated([{f, 1}]).", "f() -> 1.", "error unchecked m:f/1"),
        ("-pure_fun_annotated([f]).", "f() -> 1.", "error unchecked m"),
        ("-pure_fun_module([{unless, [time]}]).", "f() -> 1.", "error unchecked m"),
        ("-pure_fun_anotated([{f, 0}]).", "f() -> 1.", "error unchecked m.erl"),
        ("-pure_fun_annotated([{unused, 0}]).", "f() -> 1.\nunused() -> 2.", "warning unchecked m:unused/0"),
    ] {
        let found = findings(&module(attributes, functions));
        assert!(found.iter().any(|finding| finding == expected), "{attributes}: {found:?}");
    }
}

#[test]
fn claims_that_are_not_in_the_build_cannot_pass() {
    let project = module("-pure_fun_module(true).", "f() -> 1.");
    assert_eq!(findings(&project), [""; 0]);
    erlang(&project, r#"{ok, _} = beam_lib:strip("out/m.beam")"#);
    project.write("later.erl", "-module(later).\n-pure_fun_module(true).\n");
    assert_eq!(findings(&project), ["error unchecked later.erl", "error unchecked m.erl"]);
}

#[test]
fn the_configuration_teaches_it_about_libraries() {
    let known = "presets = [\"ecto\"]\n[known]\n\"Cache.get/1\" = { impure = [\"ets\"] }\n\"money:add/2\" = \"pure\"\n\
                 \"Fold.run/2\" = { conditional = [2] }\n\"Ecto.UUID.generate/0\" = \"pure\"\n";
    let source = r"
        defmodule Taught do
          def cached(key), do: Cache.get(key)
          def sum(a), do: :money.add(a, a)
          def folded(xs, step), do: Fold.run(xs, step)
          def printed(xs), do: Fold.run(xs, &IO.puts/1)
          def changeset(user, params), do: user |> Ecto.Changeset.cast(params, [:name]) |> Ecto.Changeset.validate_required([:name])
          def audited(changeset), do: Ecto.Changeset.validate_change(changeset, :name, &IO.inspect({&1, &2}))
          def queried(repo), do: Ecto.Adapters.SQL.query(repo, [], [])
          def overruled, do: Ecto.UUID.generate()
          def untaught, do: Gettext.get_locale()
        end";
    let project = workspace().file("purity.toml", known).file("taught.ex", source).compiled();
    let found = verdicts(&project.analyse(&["report", "--format", "json"]));
    let found: Vec<_> = found.iter().map(|line| line.split_once(' ').unwrap().1).collect();
    assert_eq!(found, ["impure", "pure", "conditional", "impure", "pure", "impure", "impure", "pure", "unknown"]);
}

#[test]
fn a_discarded_result_is_a_warning_unless_the_call_is_there_to_throw() {
    let elixir = r"
        defmodule Drops do
          def put(map), do: (Map.put(map, :a, 1); map)
          def trim(text), do: (String.trim(text); text)
          def local(n), do: (pair(n); n)
          def on_purpose(text), do: (_ = String.trim(text); text)
          def validated(map), do: (Map.fetch!(map, :a); positive(map.a); map)
          def tried(text), do: (try do: (String.trim(text); :ok), rescue: (_ -> :error))
          def drained(stream), do: (Stream.run(stream); :ok)
          def printed(text), do: (IO.puts(text); text)
          def mapped(xs, n), do: (Enum.map(xs, &(&1 + n)); IO.puts(n))
          def each_printed(xs), do: (Enum.map(xs, &IO.puts/1); xs)
          def each_called(xs, call), do: (Enum.map(xs, &call.(&1)); xs)
          defp pair(n), do: {n, n}
          defp positive(n), do: if(n > 0, do: {:ok, n}, else: throw(:negative))
        end";
    let erlang = "-module(drops). -export([f/1, g/1]).
                  f(L) -> lists:reverse(L), L.
                  g(L) -> _ = lists:reverse(L), L.";
    let project = workspace().file("drops.ex", elixir).file("drops.erl", erlang).compiled();
    tool(&project, "erlc +debug_info -o out drops.erl");
    let expected = ["Drops.local/1", "Drops.mapped/2", "Drops.put/1", "Drops.trim/1", "drops:f/1"];
    assert_eq!(findings(&project), expected.map(|id| format!("warning discarded-result {id}")));
}

#[test]
fn suggestions_compile_pass_and_are_written_once() {
    let elixir = "defmodule Fees do\r\n  @doc \"Café.\"\r\n  def fee(a, rate \\\\ 2), do: a * rate\r\n\r\n  def now, do: self()\r\nend\r\n";
    let erlang =
        "-module(fees). % Fees.\n-export([fee/1, 'end'/0, me/0]).\nfee(A) -> A.\n'end'() -> 1.\nme() -> self().\n";
    let project = workspace().file("fees.ex", elixir).file("fees.erl", erlang).compiled();
    project.analyse(&["suggest", "--write"]).success();
    let written = (project.read("fees.ex"), project.read("fees.erl"));
    assert!(written.0.contains("  @pure_fun_annotated {:fee, 2}\r\n  def fee("), "{}", written.0);
    assert!(written.1.contains("-pure_fun_annotated([{'end', 0}]).\n"), "{}", written.1);

    fs::remove_dir_all(project.path().join("out")).unwrap();
    let project = project.compiled();
    assert!(project.analyse(&["check"]).success().stdout.contains("4 claims"));
    project.analyse(&["suggest", "--write"]).success();
    assert_eq!((project.read("fees.ex"), project.read("fees.erl")), written);
}

#[test]
fn a_source_in_latin_1_gets_its_suggestions() {
    let source = b"%% coding: latin-1\n%% Caf\xe9\n-module(cafe).\n-export([name/0]).\nname() -> \"\xe9\".\n";
    let project = workspace().file("cafe.erl", source).compiled();
    project.analyse(&["suggest", "--write"]).success();
    assert!(project.compiled().analyse(&["check"]).success().stdout.contains("checked 1 claim"));
}

#[test]
fn a_known_function_that_its_module_lacks_is_named() {
    let project = workspace()
        .file("shop.erl", "-module(shop).\n-export([fee/0]).\nfee() -> 1.\n")
        .file("purity.toml", "[known]\n\"shop:fee\" = { impure = [\"io\"] }\n\"lists:sum/1\" = \"pure\"\n");
    assert_eq!(
        project.compiled().analyse(&["report"]).stderr,
        "warning: `[known]` names `shop:fee`, which the project neither has nor calls; did you mean `shop:fee/0`?\n"
    );
}
