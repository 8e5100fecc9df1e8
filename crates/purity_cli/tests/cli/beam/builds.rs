//! Finding the builds of Mix, rebar3 and Gleam, and noticing when they are out of date.

use std::fs::File;
use std::time::{Duration, SystemTime};

use purity_test::{Output, Workspace};

use super::{report, tool, verdicts};
use crate::workspace;

fn mix_exs(name: &str, settings: &str) -> String {
    format!(
        "defmodule {name}.MixProject do\n  use Mix.Project\n  def project, do: [version: \"1.0.0\", {settings}]\nend\n"
    )
}

/// Sets a file's time by whole seconds, which are all that build tools see.
fn date(project: &Workspace, name: &str, time: SystemTime) {
    File::options().write(true).open(project.path().join(name)).unwrap().set_modified(time).unwrap();
}

fn umbrella() -> Workspace {
    let member = |name: &str| mix_exs(name, &format!(r#"app: :{}, build_path: "../../_build""#, name.to_lowercase()));
    let project = workspace()
        .file("mix.exs", mix_exs("All", r#"apps_path: "apps""#))
        .file("apps/one/mix.exs", member("One"))
        .file("apps/one/lib/one.ex", "defmodule One do\n  def f, do: self()\nend\n")
        .file("apps/two/mix.exs", member("Two"))
        .file("apps/two/lib/two.ex", "defmodule Two do\n  def f, do: One.f()\nend\n");
    tool(&project, "mix compile");
    project
}

fn later() -> SystemTime {
    SystemTime::now() + Duration::from_secs(5)
}

#[test]
fn a_mix_project_from_unbuilt_to_stale_to_released() {
    let project = workspace()
        .file("mix.exs", mix_exs("Shop", r#"app: :shop, deps: [{:clock, path: "deps/clock"}]"#))
        .file("deps/clock/mix.exs", mix_exs("Clock", "app: :clock"))
        .file("deps/clock/lib/clock.ex", "defmodule Clock do\n  def now, do: System.os_time()\nend\n")
        .file("lib/shop.ex", "defmodule Shop do\n  def stamp(x), do: {\"#{x}\", Clock.now()}\nend\n");
    let unbuilt = project.run(&[]);
    assert_eq!(unbuilt.status, 2);
    assert!(unbuilt.stderr.contains("run `mix compile`"), "{}", unbuilt.stderr);

    tool(&project, "mix release");
    let built = report(&project, &[]);
    assert_eq!((verdicts(&built), &*built.stderr), (vec!["Shop.stamp/1 impure".to_owned()], ""));
    let function = &built.json()["functions"][0];
    assert_eq!((&function["file"], &function["line"]), (&"lib/shop.ex".into(), &2.into()));
    assert_eq!(function["effects"][0]["chain"][1]["file"], "deps/clock/lib/clock.ex");
    assert_eq!(verdicts(&report(&project, &["--no-deps"])), ["Shop.stamp/1 unknown"]);
    assert_eq!(verdicts(&report(&project, &["_build/dev/rel/shop"])), ["Clock.now/0 impure", "Shop.stamp/1 impure"]);

    date(&project, "lib/shop.ex", later());
    assert_eq!(project.run(&["check"]).status, 0, "a file that was only touched is up to date");

    project.write("lib/shop.ex", "defmodule Shop do\n  def stamp(x), do: x\nend\n");
    project.write("lib/new.ex", "defmodule New do\nend\n");
    let warnings = report(&project, &[]).stderr;
    assert!(warnings.contains("lib/shop.ex has changed since the last build; run `mix compile`"), "{warnings}");
    assert!(warnings.contains("lib/new.ex is missing from the last build"), "{warnings}");
    assert_eq!(project.run(&["check"]).status, 1);
    tool(&project, "mix compile");
    assert_eq!(project.run(&["check"]).status, 0);
}

#[test]
fn an_umbrella_lists_every_application_and_a_member_only_itself() {
    let project = umbrella();
    let all = report(&project, &[]);
    assert_eq!(verdicts(&all), ["One.f/0 impure", "Two.f/0 impure"]);
    assert_eq!(all.json()["functions"][1]["file"], "apps/two/lib/two.ex");
    assert_eq!(verdicts(&report(&project, &["apps/two"])), ["Two.f/0 impure"]);
}

#[test]
fn the_rebar3_recipe_fails_and_then_passes() {
    let source =
        |body| format!("-module(shop).\n-export([fee/1]).\n-pure_fun_annotated([{{fee, 1}}]).\nfee(X) -> {body}.\n");
    let project = workspace()
        .file("rebar.config", r#"{post_hooks, [{compile, "\"$PURITY_BIN\" check"}]}."#)
        .file("src/shop.app.src", r#"{application, shop, [{vsn, "1"}]}."#)
        .file("src/shop.erl", source("put(last, X)"));
    assert!(project.run(&[]).stderr.contains("run `rebar3 compile`"));
    let failed = purity_test::Output::of(project.command("rebar3").arg("compile"));
    assert!(failed.status != 0 && failed.stdout.contains("src/shop.erl:4"), "{failed:?}");

    project.write("src/shop.erl", source("X * 2"));
    date(&project, "_build/default/lib/shop/ebin/shop.beam", SystemTime::now() - Duration::from_mins(1));
    assert!(report(&project, &[]).stderr.contains("src/shop.erl has changed since the last build"));
    tool(&project, "rebar3 compile");
    assert_eq!(verdicts(&report(&project, &[])), ["shop:fee/1 pure"]);
}

#[test]
fn a_changed_header_makes_the_modules_that_use_it_out_of_date() {
    let source = "-module(shop).\n-export([fee/0]).\n-pure_fun_annotated([{fee, 0}]).\n-include(\"outer.hrl\").\n\
                  -ifdef(NEVER).\n-include(\"unused.hrl\").\n-endif.\nfee() -> ?FEE.\n";
    let tools = [
        ("rebar.config", String::new(), "rebar3 compile", "_build/default/lib/shop/ebin/shop.beam"),
        ("mix.exs", mix_exs("Shop", "app: :shop"), "mix compile", "_build/dev/lib/shop/ebin/shop.beam"),
        ("README", String::new(), "erlc +debug_info -I include src/shop.erl", "shop.beam"),
    ];
    for (manifest, settings, compile, beam) in tools {
        let project = workspace()
            .file(manifest, settings)
            .file("src/shop.app.src", r#"{application, shop, [{vsn, "1"}]}."#)
            .file("src/shop.erl", source)
            .file("include/outer.hrl", "-include(\"fee.hrl\").\n")
            .file("include/fee.hrl", "-define(FEE, 1).\n")
            .file("include/unused.hrl", "");
        let minutes_ago = |minutes| SystemTime::now() - Duration::from_mins(minutes);
        project.files().iter().for_each(|file| date(&project, file, minutes_ago(2)));
        tool(&project, compile);
        date(&project, beam, minutes_ago(1));

        project.write("include/unused.hrl", "% Changed.\n");
        project.run(&["check"]).success();
        project.write("include/fee.hrl", "-define(FEE, 2).\n");
        let stale = project.run(&["check"]);
        assert!(stale.status == 1 && stale.stdout.contains("includes include/fee.hrl, which has changed"), "{stale:?}");
        tool(&project, compile);
        project.run(&["check"]).success();
    }
}

#[test]
fn a_changed_source_outside_lib_is_noticed() {
    let project = workspace()
        .file("mix.exs", mix_exs("Shop", r#"app: :shop, elixirc_paths: ["web"]"#))
        .file("web/shop.ex", "defmodule Shop do\n  def fee, do: 1\nend\n");
    tool(&project, "mix compile");
    project.write("web/shop.ex", "defmodule Shop do\n  def fee, do: self()\nend\n");
    date(&project, "web/shop.ex", later());
    assert!(report(&project, &[]).stderr.contains("web/shop.ex has changed since the last build"));
}

#[test]
fn sources_alone_get_advice() {
    let project = workspace().file("shop.ex", "defmodule Shop do\nend\n");
    for path in [".", "shop.ex"] {
        let output = project.run(&[path]);
        assert!(output.status == 2 && output.stderr.contains("has sources and no `.beam` files"), "{output:?}");
    }
}

/// Debian has no Gleam, so this lays out by hand what `gleam build` leaves.
#[test]
fn a_gleam_build_is_found() {
    let generated = "build/dev/erlang/shop/_gleam_artefacts/shop@cart.erl";
    let project = workspace()
        .file("gleam.toml", "name = \"shop\"\n")
        .file("src/shop/cart.gleam", "pub fn double(x) {\n  x * 2\n}\n");
    assert!(project.run(&[]).stderr.contains("run `gleam build`"));
    project.write(
        generated,
        "-module(shop@cart).\n-export([double/1]).\n-file(\"src/shop/cart.gleam\", 2).\ndouble(X) -> X * 2.\n",
    );
    project.write("build/dev/erlang/shop/ebin/shop.app", "");
    tool(&project, &format!("erlc -o build/dev/erlang/shop/ebin {generated}"));
    let function = &report(&project, &[]).json()["functions"][0];
    assert_eq!((&function["id"], &function["line"]), (&"shop@cart:double/1".into(), &1.into()));
    assert_eq!((&function["language"], &function["file"]), (&"gleam".into(), &"src/shop/cart.gleam".into()));
}

#[test]
fn all_that_a_mix_build_was_made_from_counts() {
    let source = "defmodule P do
  @external_resource \"lib/t.txt\"
  @n Application.compile_env(:p, :n)
  def f, do: @n + 1
end";
    let project = workspace()
        .file("mix.exs", mix_exs("P", "app: :p, build_per_environment: false"))
        .file("config/config.exs", "import Config\nconfig :p, n: 1\n")
        .file("lib/t.txt", "")
        .file("lib/p.ex", source);
    let with_target = |program: &str, arguments: &[&str]| {
        Output::of(project.command(program).args(arguments).env("MIX_TARGET", "rpi4"))
    };
    let check = || with_target(env!("CARGO_BIN_EXE_purity"), &["check"]);
    with_target("mix", &["compile"]).success();
    check().success();
    for name in ["lib/t.txt", "config/config.exs"] {
        project.write(name, project.read(name) + "\n");
        date(&project, name, later());
        assert!(check().stdout.contains(&format!("uses {name}, which has changed")), "{:?}", check());
        date(&project, name, SystemTime::UNIX_EPOCH);
    }
    project.write("lib/p.ex", source.replace("+ 1", "+ 2"));
    date(&project, "lib/p.ex", SystemTime::UNIX_EPOCH);
    assert!(check().stdout.contains("run `mix compile --force`"), "{:?}", check());
}

#[test]
fn a_claim_in_an_umbrella_fails_from_the_root_and_from_its_application() {
    let project = umbrella().file("apps/two/purity.toml", "[[claim]]\nmatch = \"lib/**\"\n");
    let check = |folder| {
        Output::of(project.command(env!("CARGO_BIN_EXE_purity")).arg("check").current_dir(project.path().join(folder)))
    };
    for folder in [".", "apps/two"] {
        assert!(check(folder).stdout.contains("checked 1 claim: 1 error"), "{:?}", check(folder));
    }
    project.write("apps/one/lib/one.ex", "defmodule One do\nend\n");
    assert!(check("apps/two").stdout.contains("one.ex` has changed"), "{:?}", check("apps/two"));
}

#[test]
fn rebar3_says_where_its_applications_are() {
    let project = workspace()
        .file("rebar.config", "{project_app_dirs, [\"services/*\"]}.\n")
        .file("services/a/src/a.app.src", "{application, a, [{vsn, \"1\"}]}.\n")
        .file("services/a/src/a.erl", "-module(a).\n-export([f/0]).\nf() -> self().\n");
    tool(&project, "rebar3 compile");
    assert_eq!(verdicts(&report(&project, &[])), ["a:f/0 impure"]);
}
