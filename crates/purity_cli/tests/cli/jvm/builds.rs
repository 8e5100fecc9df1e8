//! Maven and Gradle projects. The layouts are made by hand, since `purity` never runs a build.

use purity_test::{Output, Workspace};
use serde_json::Value;

use super::{function, jar, tool};
use crate::workspace;

const APP: &str = "package app; public class App { public static long run() { return lib.Lib.now(); } }";

/// `lib.jar` needs `base.jar`, which reads the clock.
fn with_libraries(lib_folder: &str, base_folder: &str) -> Workspace {
    let project = workspace()
        .file(".src/Base.java", "package base; public class Base { public static long now() { return System.nanoTime(); } }")
        .file(".src/Lib.java", "package lib; public class Lib { public static long now() { return base.Base.now(); } }")
        .file(
            &format!("{lib_folder}/lib-2.0.pom"),
            "<project><groupId>org.x</groupId><artifactId>lib</artifactId><version>2.0</version><dependencies>
               <dependency><groupId>${project.groupId}</groupId><artifactId>base</artifactId><version>1.0</version></dependency>
             </dependencies></project>",
        );
    tool(&project, "javac -d .classes .src/Base.java .src/Lib.java");
    jar(&project, &format!("{lib_folder}/lib-2.0.jar"), ".classes lib");
    jar(&project, &format!("{base_folder}/base-1.0.jar"), ".classes base");
    project
}

fn run_at_home(project: &Workspace, arguments: &[&str]) -> Output {
    let mut command = project.command(env!("CARGO_BIN_EXE_purity"));
    Output::of(command.args(arguments).env("HOME", project.path()).env_remove("GRADLE_USER_HOME"))
}

fn report_at_home(project: &Workspace, path: &str) -> Value {
    run_at_home(project, &["report", path, "--format", "json"]).success().json()
}

fn maven_project() -> Workspace {
    let parent = "<parent><groupId>org.me</groupId><artifactId>all</artifactId><version>1</version></parent>";
    let module = |name: &str, group: &str, needs: &str| {
        format!(
            "\u{feff}<project xmlns=\"http://maven.apache.org/POM/4.0.0\">{parent}<artifactId>{name}</artifactId><dependencies>\r
               <dependency><groupId>{group}</groupId><artifactId>{needs}</artifactId></dependency>\r
             </dependencies></project>"
        )
    };
    let project = with_libraries(".m2/repository/org/x/lib/2.0", ".m2/repository/org/x/base/1.0")
        .file(".m2/repository/org/x/lib/3.0/lib-3.0.jar", "not the managed version")
        .file(
            "pom.xml",
            "<project><groupId>org.me</groupId><artifactId>all</artifactId><version>1</version>
               <modules><module>core</module><module>web</module></modules>
               <properties><lib.version>2.0</lib.version></properties>
               <dependencyManagement><dependencies>
                 <dependency><groupId>org.x</groupId><artifactId>lib</artifactId><version>${lib.version}</version></dependency>
               </dependencies></dependencyManagement></project>",
        )
        .file("core/pom.xml", module("core", "org.x", "lib"))
        .file("web/pom.xml", module("web", "org.me", "core"))
        .file("core/src/main/java/app/App.java", APP)
        .file("core/src/test/java/AppTest.java", "class AppTest { void test() { } }")
        .file("web/src/main/java/Web.java", "class Web { long serve() { return app.App.run(); } }");
    tool(&project, "javac -cp .classes -d core/target/classes core/src/main/java/app/App.java");
    tool(&project, "javac -d core/target/test-classes core/src/test/java/AppTest.java");
    tool(&project, "javac -cp core/target/classes -d web/target/classes web/src/main/java/Web.java");
    project
}

#[test]
fn maven_modules_and_their_dependencies_are_found() {
    let project = maven_project();
    let found = report_at_home(&project, ".");
    assert_eq!(function(&found, "serve")["effects"][0]["class"], "time");
    assert_eq!(function(&found, "run")["file"], "core/src/main/java/app/App.java");
    assert_eq!(found["functions"].as_array().unwrap().len(), 4, "tests and dependencies are not listed");
    let alone = report_at_home(&project, "web");
    assert_eq!(
        (&function(&alone, "serve")["effects"][0]["class"], &alone["summary"]["impure"]),
        (&"time".into(), &1.into())
    );
}

#[test]
fn a_stale_or_incomplete_build_cannot_pass() {
    let project = maven_project();
    run_at_home(&project, &["check"]).success();
    project.write("core/src/main/java/app/App.java", APP);
    project.write("core/src/main/java/app/New.java", "package app; class New { }");
    let output = run_at_home(&project, &["check"]);
    assert_eq!(output.status, 1);
    assert!(
        output.stdout.contains("newer than its classes") && output.stdout.contains("has no class files"),
        "{output:?}"
    );
    tool(
        &project,
        "javac -cp .classes -d core/target/classes core/src/main/java/app/App.java core/src/main/java/app/New.java",
    );
    run_at_home(&project, &["check"]).success();
}

#[test]
fn an_unbuilt_project_says_what_to_run() {
    let output = workspace().file("pom.xml", "<project/>").file("src/main/java/A.java", "class A { }").run(&[]);
    assert_eq!(
        (output.status, output.stderr.as_str()),
        (2, "error: src/main has not been compiled: run `mvn compile`\n")
    );
}

#[test]
fn gradle_dependencies_are_read_from_scripts_and_catalogs() {
    let cache = ".gradle/caches/modules-2/files-2.1/org.x";
    let project = with_libraries(&format!("{cache}/lib/2.0/0a"), &format!("{cache}/base/1.0/0b"))
        .file("src/main/java/app/App.java", APP)
        .file(
            "gradle/libs.versions.toml",
            "[versions]\nx = \"2.0\"\n[libraries]\nx-lib = { module = \"org.x:lib\", version.ref = \"x\" }\n\
             [bundles]\nall = [\"x-lib\"]",
        );
    tool(&project, "javac -cp .classes -d build/classes/java/main src/main/java/app/App.java");
    for (line, verdict) in [
        ("implementation 'org.x:lib:2.0'", "impure"),
        ("api(\"org.x:lib:$version\")", "impure"),
        ("implementation group: 'org.x', name: 'lib', version: '2.0'", "impure"),
        ("implementation(libs.x.lib)", "impure"),
        ("implementation(libs.bundles.all)", "impure"),
        ("testImplementation 'org.x:lib:2.0'", "unknown"),
    ] {
        project.write("build.gradle", format!("dependencies {{\n  {line}\n}}\n"));
        assert_eq!(function(&report_at_home(&project, "."), "run")["verdict"], verdict, "{line}");
    }
}

#[test]
fn versions_are_settled_as_the_build_does_or_not_at_all() {
    let cache = ".m2/repository/org/x";
    let project = with_libraries(&format!("{cache}/lib/2.0"), &format!("{cache}/base/1.0"))
        .file(".old/Base.java", "package base; public class Base { public static long now() { return 0; } }")
        .file("src/main/java/app/App.java", APP);
    tool(&project, "javac -d .old .old/Base.java");
    jar(&project, &format!("{cache}/base/0.9/base-0.9.jar"), ".old base");
    tool(&project, "javac -cp .classes -d build/classes/java/main src/main/java/app/App.java");
    let verdict = || function(&report_at_home(&project, "."), "run")["verdict"].clone();
    project.write("build.gradle", "implementation 'org.x:base:0.9'\nimplementation 'org.x:lib:2.0'");
    assert_eq!(verdict(), "impure");
    let layout = "<build><outputDirectory>${project.basedir}/build/classes/java/main</outputDirectory></build>";
    for (version, want) in [("0.9", "pure"), ("[1.0]", "impure"), ("[0.9,2)", "unknown")] {
        let needs = |name, version| {
            format!(
                "<dependency><groupId>org.x</groupId><artifactId>{name}</artifactId>
                 <version>{version}</version></dependency>"
            )
        };
        let (base, lib) = (needs("base", version), needs("lib", "2.0"));
        project.write("pom.xml", format!("<project>{layout}<dependencies>{base}{lib}</dependencies></project>"));
        assert_eq!(verdict(), want, "{version}");
    }
    assert!(run_at_home(&project, &[]).stderr.contains("`org.x:base`"));
    project.write(".mvn/maven.config", "-Dmaven.repo.local=elsewhere");
    assert!(run_at_home(&project, &[]).stderr.contains("cannot find `lib`"));
}

#[test]
fn each_source_answers_to_its_own_classes() {
    let project = maven_project().file("web/src/main/java/Empty.java", "// Soon.");
    run_at_home(&project, &["check"]).success();
    project.write("core/src/main/java/app/App.java", APP);
    project.write("core/src/main/java/app/New.java", "package app; class New { }");
    tool(&project, "javac -d core/target/classes core/src/main/java/app/New.java");
    project.write("core/src/main/kotlin/More.kt", "fun more() = 1");
    std::fs::remove_dir_all(project.path().join("web/target")).unwrap();
    for path in [".", "core"] {
        let text = run_at_home(&project, &["check", path]).stdout;
        let faults = ["App.java` is newer", "More.kt` has no class", "web/src/main` has not been compiled"];
        assert!(faults.iter().all(|fault| text.contains(fault)), "{text}");
    }
}

#[test]
fn gradles_other_output_folders_are_found() {
    let android = "build/intermediates/javac/debug/compileDebugJavaWithJavac/classes";
    for folder in ["build/classes/groovy/main", "build/classes/scala/main", "build/tmp/kotlin-classes/debug", android] {
        let project = workspace().file("build.gradle", "").file("src/main/java/A.java", "class A { }");
        tool(&project, &format!("javac -d {folder} src/main/java/A.java"));
        assert!(run_at_home(&project, &["check"]).success().stdout.starts_with("files: 1 checked"), "{folder}");
    }
}

/// Maven really runs here, to fetch Kotlin's compiler and library.
#[test]
fn kotlin() {
    let project = workspace().folder(format!("{}/cases/kotlin", super::TESTS));
    tool(&project, "mvn --batch-mode --quiet kotlin:compile");
    project.assert_verdicts();
    let found = super::report(&project, &[]);
    assert_eq!(function(&found, "traced")["language"], "kotlin");
    assert_eq!(function(&found, "traced")["effects"][0]["chain"][0]["line"], 50, "an inlined call is at its own line");
    assert!(!found.to_string().contains("\"name\":\"component1\""), "what a data class is given is not listed");
    let ids = found["functions"].as_array().unwrap().iter().map(|function| function["id"].as_str().unwrap());
    let generated: Vec<_> =
        ids.filter(|id| id.contains("Badge.") || id.contains("greeting") || id.contains("Suspend")).collect();
    assert_eq!(generated, ["shop.Badge.<init>(shop.Named)", "shop.Named$DefaultImpls.greeting(shop.Named)"]);
}
