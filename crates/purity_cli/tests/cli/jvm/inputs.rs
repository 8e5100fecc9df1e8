//! Jars, class paths and damaged files.

use std::fs;

use purity_test::{Output, Workspace};

use super::{TESTS, function, jar, report, tool};
use crate::workspace;

/// `app` calls `Lib.twice`, which is in `lib`.
fn app_and_library() -> Workspace {
    let project = workspace()
        .file("Lib.java", "public class Lib { public static int twice(int n) { return 2 * n; } }")
        .file("App.java", "public class App { public static int run() { return Lib.twice(1); } }");
    tool(&project, "javac -d lib Lib.java");
    tool(&project, "javac -d app -cp lib App.java");
    project
}

#[test]
fn a_missing_class_is_named_with_the_cure() {
    let project = app_and_library();
    let output = project.run(&["report", "app", "--format", "json"]).success();
    assert_eq!(function(&output.json(), "run")["verdict"], "unknown");
    assert!(
        output.stderr.contains("Lib` (1 verdict); pass their jars, or a class path, with --deps"),
        "{}",
        output.stderr
    );
}

#[test]
fn dependencies_may_be_folders_jars_or_a_class_path() {
    let project = app_and_library();
    jar(&project, "jars/deep/lib.jar", "lib .");
    let class_path = std::env::join_paths(["nowhere.jar", "jars/deep/*"]).unwrap();
    for deps in ["lib", "jars", "jars/deep/lib.jar", class_path.to_str().unwrap()] {
        let found = report(&project, &["app", "--deps", deps]);
        assert_eq!(
            (&function(&found, "run")["verdict"], &found["summary"]["pure"]),
            (&"pure".into(), &2.into()),
            "{deps}"
        );
    }
}

#[test]
fn an_application_archive_is_followed_into_its_libraries() {
    for (archive, folder) in [("boot.jar", "BOOT-INF"), ("web.war", "WEB-INF")] {
        let project = app_and_library();
        tool(&project, &format!("javac -d root/{folder}/classes -cp lib App.java"));
        jar(&project, &format!("root/{folder}/lib/lib.jar"), "lib .");
        jar(&project, archive, "root .");
        let found = report(&project, &[archive]);
        assert_eq!((&function(&found, "run")["verdict"], &found["summary"]["pure"]), (&"pure".into(), &2.into()));
        assert_eq!(function(&report(&project, &[archive, "--no-deps"]), "run")["verdict"], "unknown");
    }
}

#[test]
fn a_multi_release_jar_gives_its_newest_classes() {
    let project = workspace()
        .file("old/A.java", "public class A { public static long f() { return 0; } }")
        .file("new/A.java", "public class A { public static long f() { return System.nanoTime(); } }");
    tool(&project, "javac --release 8 -d old old/A.java");
    tool(&project, "javac --release 11 -d new new/A.java");
    tool(&project, "jar --create --file a.jar -C old A.class --release 11 -C new A.class");
    assert_eq!(function(&report(&project, &["a.jar"]), "f")["verdict"], "impure");
}

#[test]
fn a_dependencys_collections_count_by_contract_unless_they_are_seen() {
    let library = "public class Rows implements Iterable<String>, Runnable, Api {
        public java.util.Iterator<String> iterator() { System.out.println(); return null; }
        public void run() { System.out.println(); } public int size() { run(); return 0; } public void close() { } }
        interface Api { int size(); void close(); }";
    let app = "class App {
        static int any(Iterable<String> all) { int n = 0; for (String s : all) n++; return n; }
        static int seen() { return any(new Rows()); }
        static int api(Api api) { return api.size(); } }";
    let project = workspace().file("Rows.java", library).file("App.java", app);
    tool(&project, "javac -d lib Rows.java");
    tool(&project, "javac -d app -cp lib App.java");
    let found = report(&project, &["app", "--deps", "lib"]);
    assert_eq!(["any", "seen", "api"].map(|name| &function(&found, name)["verdict"]), ["pure", "impure", "impure"]);
    assert!(function(&found, "any")["assumes"].to_string().contains("contracts"));
}

#[test]
fn damaged_files_are_named_and_the_rest_is_analysed() {
    let project = app_and_library().file("broken.jar", "PK not a jar");
    let class = fs::read(project.path().join("lib/Lib.class")).unwrap();
    project.write("app/Lib.class", &class[..class.len() / 2]);
    let found = report(&project, &["app", "broken.jar"]);
    let skipped: Vec<_> = found["skipped"].as_array().unwrap().iter().map(|skipped| &skipped["file"]).collect();
    assert_eq!(skipped, ["app/Lib.class", "broken.jar"]);
    assert_eq!(function(&found, "run")["verdict"], "unknown");
}

#[test]
fn a_damaged_class_may_hold_a_writer_or_an_implementation() {
    let source = "class A { static int rate = 1; private static int own = 1;
        interface Tax { int on(); int off(); } record Flat(int on, int off) implements Tax { }
        static int rate() { return rate; } static int own() { return own; } static int tax(Tax tax) { return tax.on(); } }";
    let project = workspace().file("A.java", source).compiled();
    let verdicts = || {
        let found = report(&project, &["out"]);
        ["rate", "tax", "own"].map(|name| function(&found, name)["verdict"].clone())
    };
    assert_eq!(verdicts(), ["pure"; 3]);
    project.write("out/B.class", "not a class");
    assert_eq!(verdicts(), ["unknown", "unknown", "pure"]);
}

#[test]
fn a_class_that_two_folders_hold_is_not_taken_for_its_twin() {
    let project = workspace()
        .file(
            "a/Ids.java",
            "class Ids { static long next() { return 0; } } class A { long a() { return Ids.next(); } }",
        )
        .file("b/Ids.java", "class Ids { static long next() { return System.nanoTime(); } }")
        .file("b/B.java", "class B { long b() { return Ids.next(); } }");
    tool(&project, "javac -d one a/Ids.java");
    tool(&project, "javac -d two b/Ids.java b/B.java");
    let found = report(&project, &["one", "two"]);
    assert_eq!(["a", "b"].map(|name| &function(&found, name)["verdict"]), ["pure", "unknown"]);
}

#[test]
fn an_entry_that_inflates_too_far_is_refused() {
    let project = app_and_library().file("app/Huge.class", vec![0; 65 << 20]);
    jar(&project, "app.jar", "app .");
    let found = report(&project, &["app.jar"]);
    assert_eq!(found["skipped"][0]["file"], "app.jar!/Huge.class");
    assert_eq!(found["skipped"][0]["reason"], "it inflates to more than 64 MiB");
}

#[test]
fn the_sizes_that_an_archive_states_are_limited_and_held_to() {
    let project = app_and_library().file("odd/Odd.class", vec![0; 1 << 20]);
    jar(&project, "odd.jar", "odd .");
    let mut bytes = fs::read(project.path().join("odd.jar")).unwrap();
    let size_at = bytes.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap() + 24;
    for (size, reason) in
        [(3u32 << 30, "it inflates to more than 2048 MiB"), (100, "File is larger than its declared uncompressed size")]
    {
        bytes[size_at..][..4].copy_from_slice(&size.to_le_bytes());
        project.write("odd.jar", &bytes);
        assert_eq!(report(&project, &["app", "odd.jar"])["skipped"][0]["reason"], reason);
    }
}

#[test]
fn no_damage_to_a_class_ends_the_run() {
    let project = workspace().folder(format!("{TESTS}/cases/jvm")).compiled();
    let originals: Vec<_> = project.files().into_iter().filter(|file| file.starts_with("out/")).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..20 {
        for file in &originals {
            let mut bytes = fs::read(project.path().join(file)).unwrap();
            // Every other round spares the constant pool, so that the damage reaches the code.
            let from = if round % 2 == 0 { 0 } else { bytes.len() * 2 / 3 };
            for _ in 0..random.usize(..3) {
                let at = random.usize(from..bytes.len());
                bytes[at] = random.u8(..);
            }
            project.write(&format!("damaged/{file}"), bytes);
        }
        project.run(&["report", "damaged"]).success();
        assert!(project.run(&["check", "damaged"]).status < 2);
    }
}

#[test]
fn a_wrong_java_home_is_explained() {
    let project = app_and_library();
    let output = Output::of(project.command(env!("CARGO_BIN_EXE_purity")).arg("app").env("JAVA_HOME", "lib"));
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("set JAVA_HOME to a JDK"), "{}", output.stderr);
}
