//! Java and Kotlin.

mod builds;
mod claims;
mod inputs;

use purity_test::{Output, Workspace};
use serde_json::Value;

use crate::workspace;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// Runs one of the JDK's tools, given as words.
#[track_caller]
fn tool(project: &Workspace, command: &str) {
    let mut words = command.split_whitespace();
    Output::of(project.command(words.next().unwrap()).args(words)).success();
}

#[track_caller]
fn jar(project: &Workspace, path: &str, contents: &str) {
    project.write(path, "");
    tool(project, &format!("jar cf {path} -C {contents}"));
}

#[track_caller]
fn report(project: &Workspace, arguments: &[&str]) -> Value {
    project.run(&[&["report", "--format", "json"], arguments].concat()).success().json()
}

#[track_caller]
fn function<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found = report["functions"].as_array().unwrap().iter().find(|function| function["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {report}"))
}

#[test]
fn cases() {
    workspace().folder(format!("{TESTS}/cases/jvm")).compiled().assert_verdicts();
}

macro_rules! suites {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let page = include_str!(concat!("../../suites/jvm/", stringify!($name), ".md"));
            workspace().markdown(page).compiled().assert_verdicts();
        }
    )*};
}

suites!(aliases caches collaborators designs dispatch fields flags libraries listing models overrides registry routes state subclasses world writers);

#[test]
fn java_8_class_files_get_the_same_verdicts() {
    let project = workspace().folder(format!("{TESTS}/cases/jvm"));
    tool(&project, "javac --release 8 -d old Aliases.java World.java");
    tool(&project, "javac -d new Aliases.java World.java");
    let verdicts = |classes| {
        let functions = report(&project, &[classes])["functions"].as_array().unwrap().clone();
        functions.iter().map(|function| format!("{} {}", function["id"], function["verdict"])).collect::<Vec<_>>()
    };
    assert_eq!(verdicts("old"), verdicts("new"));
}

#[test]
fn ids_visibility_and_what_is_left_out() {
    let source = "package a.b;
        public class Cart {
            static int made = 1;
            public record Line(int n) { }
            enum Size { S }
            protected int total(int n, String[] names) { Runnable r = () -> { }; return n; }
            static class Hidden { @lombok.Generated Hidden() { } public void f() { } @lombok.Generated void g() { } }
        }";
    let marker = "package lombok; public @interface Generated { }";
    let project = workspace().file("a/b/Cart.java", source).file("lombok/Generated.java", marker).compiled();
    let found = project.analyse(&["report", "--format", "json"]).json();
    let functions = found["functions"].as_array().unwrap();
    let ids = |public: bool| -> Vec<_> {
        let chosen = functions.iter().filter(|function| function["public"] == public);
        chosen.map(|function| function["id"].as_str().unwrap().trim_start_matches("a.b.Cart")).collect()
    };
    assert_eq!(ids(true), [".<init>()", ".total(int,java.lang.String[])", "$Line.<init>(int)", "$Line.n()"]);
    assert_eq!(
        ids(false),
        [".<clinit>()", "$Hidden.<init>()", "$Hidden.f()", "$Size.<init>(java.lang.String,int)", "$Size.<clinit>()"]
    );
    assert_eq!(
        (&function(&found, "total")["file"], &function(&found, "total")["line"]),
        (&"a/b/Cart.java".into(), &6.into())
    );
}

#[test]
fn the_configuration_settles_a_native_method() {
    let source = "class A { static native int crc(int n); static int f() { return crc(1); } }";
    let project = workspace().file("A.java", source).compiled();
    assert_eq!(function(&report(&project, &["out"]), "f")["verdict"], "unknown");
    project.write("purity.toml", "[known]\n\"A.crc(int)\" = \"pure\"\n");
    assert_eq!(function(&report(&project, &["out"]), "f")["verdict"], "pure");
}
