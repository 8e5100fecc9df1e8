//! A verdict rests on the whole project, whatever is asked and however large the code.

use purity_test::{Output, Workspace};
use serde_json::Value;

use crate::workspace;

#[track_caller]
fn function(project: &Workspace, name: &str, path: &str) -> Value {
    project.run(&["report", "--format", "json", "--only", name, path]).success().json()["functions"][0].clone()
}

#[test]
fn a_folder_sees_the_writers_in_the_rest_of_its_package() {
    let project = workspace()
        .file("package.json", "{}")
        .file(
            "src/core/fees.mjs",
            "export const fees = { flat: 2 };\n/** @pure */\nexport const fee = () => fees.flat;",
        )
        .file(
            "src/shell/admin.mjs",
            "import { fees } from '../core/fees.mjs';\nexport const waive = () => { fees.flat = 0; };",
        );
    let fee = function(&project, "fee", "src/core");
    assert_eq!(fee["effects"][0]["written_at"]["file"], "src/shell/admin.mjs");
    assert_eq!(project.run(&["check", "src/core"]).status, 1);
}

#[test]
fn a_maven_module_sees_the_writers_in_the_rest_of_its_build() {
    let pom = |name: &str, rest: &str| {
        format!("<project><groupId>g</groupId><artifactId>{name}</artifactId><version>1</version>{rest}</project>")
    };
    let project = workspace()
        .file("pom.xml", pom("all", "<modules><module>core</module><module>admin</module></modules>"))
        .file("core/pom.xml", pom("core", ""))
        .file("admin/pom.xml", pom("admin", ""))
        .file("core/src/main/java/Fees.java", "class Fees { static int flat = 2; static int fee() { return flat; } }")
        .file("admin/src/main/java/Admin.java", "class Admin { void waive() { Fees.flat = 0; } }");
    for (module, class) in [("core", "Fees"), ("admin", "Admin")] {
        let (classes, source) = (format!("{module}/target/classes"), format!("{module}/src/main/java/{class}.java"));
        Output::of(project.command("javac").args(["-cp", "core/target/classes", "-d", &classes, &source])).success();
    }
    assert_eq!(function(&project, "Fees.fee", "core")["effects"][0]["written_at"]["function"], "Admin.waive()");
}

#[test]
fn a_member_of_an_umbrella_sees_the_implementations_in_the_others() {
    let mix = |name: &str, keys: &str| {
        format!(
            "defmodule {name}.MixProject do\n  use Mix.Project\n  def project, do: [version: \"1.0.0\", {keys}]\nend\n"
        )
    };
    let member = |name: &str| mix(name, &format!(r#"app: :{}, build_path: "../../_build""#, name.to_lowercase()));
    let loud = r#"defmodule Loud do
          defstruct []
          defimpl Inspect, do: def(inspect(_, _), do: IO.gets(""))
        end"#;
    let project = workspace()
        .file("mix.exs", mix("All", r#"apps_path: "apps""#))
        .file("apps/core/mix.exs", member("Core"))
        .file("apps/core/lib/core.ex", "defmodule Core do\n  def show(it), do: inspect(it)\nend\n")
        .file("apps/shell/mix.exs", member("Shell"))
        .file("apps/shell/lib/loud.ex", loud);
    Output::of(project.command("mix").arg("compile").env_remove("MIX_ENV")).success();
    for path in [".", "apps/core"] {
        assert_eq!(function(&project, "Core.show/1", path)["verdict"], "impure", "for {path}");
    }
}

#[test]
fn a_writer_that_grows_still_writes_whatever_is_waived_elsewhere() {
    for size in [1, 60, 500] {
        let parts: Vec<_> = (0..size).map(|n| format!("p{n}: {{ of: given.p{n} }}")).collect();
        let source = format!(
            "const fees = {{ flat: 2 }};
             function wire(given) {{ console.log(); return {{ fees, {} }}; }}
             export function waive(given) {{ wire(given).fees.flat = 0; }}
             /** @pure */
             export const fee = () => fees.flat;",
            parts.join(", ")
        );
        let project = workspace().file("fees.mjs", source);
        assert_eq!(project.run(&["check"]).status, 1, "at {size}");
        project.write("log.mjs", "/** @pure except: io */\nexport const log = () => console.log();");
        assert_eq!(project.run(&["check"]).status, 1, "at {size}, with a waiver");
    }
}

#[test]
fn a_module_in_a_value_that_is_too_large_to_keep_is_not_taken_on_trust() {
    let keys: Vec<_> = (0..40).map(|n| format!("k{n}: given.k{n}")).collect();
    let source = format!(
        "defmodule Store do\n  @callback put(term) :: term\nend
         defmodule Nowhere do\n  @behaviour Store\n  def put(it), do: it\nend
         defmodule Screen do\n  def put(it), do: IO.inspect(it)\nend
         defmodule App do
           def setup(given), do: %{{store: Screen, {}}}
           # want keep: impure io | unknown
           def keep(given), do: setup(given).store.put(1)
         end",
        keys.join(", ")
    );
    workspace().file("app.ex", source).compiled().assert_verdicts();
}

#[test]
fn a_global_that_only_users_could_write_is_named_as_an_assumption() {
    let source = "const given = { n: 1 }, hidden = { n: 2 };
        export function adjust(change) { change(given); }
        export const readGiven = () => given.n;
        export const readHidden = () => hidden.n;";
    let project = workspace().file("a.mjs", source);
    assert_eq!(function(&project, "readGiven", ".")["assumes"][0], "the project's users do not change given in a.mjs");
    assert_eq!(function(&project, "readHidden", ".")["assumes"], Value::Array(Vec::new()));
}

#[test]
fn a_read_of_state_shows_the_way_from_the_global_to_the_write() {
    let source = "const fees = { flat: 2 };
        const clear = (table) => { table.flat = 0; };
        export const waive = () => clear(fees);
        export const fee = () => fees.flat;";
    let read = &function(&workspace().file("a.mjs", source), "fee", ".")["effects"][0];
    assert_eq!((&read["route"][0]["line"], &read["written_at"]["line"]), (&3.into(), &2.into()));
}
