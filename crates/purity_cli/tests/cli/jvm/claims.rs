//! Annotations, suggestions and discarded results.

use purity_test::Workspace;

use super::TESTS;
use crate::workspace;

const IMPORT: &str = "import org.checkerframework.dataflow.qual.*;";

fn with_annotations() -> Workspace {
    workspace().markdown(include_str!("../../suites/jvm/annotations.md"))
}

/// The lines of the findings of one severity.
fn lines(project: &Workspace, flags: &[&str], severity: &str) -> Vec<u64> {
    let found = project.analyse(&[&["check", "--format", "json"], flags].concat()).json();
    let chosen = found["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == severity);
    chosen.map(|finding| finding["line"].as_u64().unwrap()).collect()
}

#[test]
fn cases() {
    with_annotations().folder(format!("{TESTS}/cases/jvm-claims")).compiled().assert_claims();
}

#[test]
fn promises() {
    with_annotations().markdown(include_str!("../../suites/jvm/promises.md")).compiled().assert_claims();
}

#[test]
fn each_option_believes_only_what_it_says() {
    let source = format!(
        "{IMPORT} class A {{ int n; int getNext() {{ return n++; }} void reset() {{ n = 0; }}
            @Pure int getter() {{ return getNext(); }}
            @SideEffectFree void changes() {{ reset(); }}
            @Deterministic long observes() {{ return System.nanoTime(); }}
            @SideEffectFree void assigns() {{ n = 1; }}
            @SuppressWarnings(\"purity\") @SideEffectFree void excused() {{ n = 1; }} }}"
    );
    let project = with_annotations().file("A.java", source).compiled();
    for (flags, broken) in [
        (&[][..], &[2, 3, 4, 5][..]),
        (&["--assume-pure-getters"], &[3, 4, 5]),
        (&["--assume-side-effect-free"], &[2, 4, 5]),
        (&["--assume-deterministic"], &[2, 3, 5]),
        (&["--assume-pure"], &[5]),
        (&["--ignore-suppressions"], &[2, 3, 4, 5, 6]),
    ] {
        assert_eq!(lines(&project, flags, "error"), broken, "{flags:?}");
    }
}

#[test]
fn the_jdks_promises_do_not_bind_a_project_without_annotations() {
    let source = "class A { int n; @Override public int hashCode() { return n++; } }";
    workspace().file("A.java", source).compiled().analyse(&["check"]).success();
}

#[test]
fn a_result_that_is_thrown_away_is_a_warning() {
    let source = "import java.util.*; class A { static int checked(int n) { if (n < 0) throw new Error(); return n; }
        void f(String s, List<String> xs, java.math.BigDecimal d) {
            s.trim();
            d.add(d);
            xs.add(s);
            Objects.requireNonNull(s);
            Integer.parseInt(s);
            checked(1);
            try { s.charAt(3); } catch (RuntimeException e) { }
            new StringBuilder().append(s);
        } }";
    assert_eq!(lines(&workspace().file("A.java", source).compiled(), &[], "warning"), [3, 4]);
}

#[test]
fn suggestions_are_the_strongest_that_every_override_keeps() {
    let source = "package a;\r\n\r\nimport java.util.List;\r\n\r\nclass A {\r\n\tint n;\r\n\t/** Doubles. */\r\n\
        \t@Deprecated\r\n\tstatic int twice(int é) {\r\n\t\treturn 2 * é;\r\n\t}\r\n\
        \tString name() { return \"a\" + n; }\r\n\tint size() { return 0; }\r\n\
        \tstatic class B extends A { int size() { return n++; } }\r\n}\r\n";
    let project = with_annotations().file("a/A.java", source).compiled();
    project.analyse(&["suggest", "--write"]).success();
    let imports = "List;\r\nimport org.checkerframework.dataflow.qual.Pure;\r\nimport org.checkerframework.dataflow.qual.SideEffectFree;";
    let expected = source
        .replace("List;", imports)
        .replace("@Deprecated", "@Pure\r\n\t@Deprecated")
        .replace("String name", "@SideEffectFree\r\n\tString name");
    assert_eq!(project.read("a/A.java"), expected);
}

#[test]
fn what_is_written_compiles_and_passes_and_is_not_written_again() {
    let project = with_annotations().folder(format!("{TESTS}/cases/jvm")).compiled();
    project.analyse(&["suggest", "--write"]).success();
    let project = project.compiled();
    project.analyse(&["check"]).success();
    assert!(project.read("Shapes.java").contains("@Pure\n    static double totalArea"));
    assert_eq!(project.analyse(&["suggest"]).success().stdout, "no claims to add\n");
}
