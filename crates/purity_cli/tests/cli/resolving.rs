//! Imports lead to the code that will run.

use crate::workspace;

const STALE: &str = "export const rate = () => 1;";
const FRESH: &str = "export const rate = () => Math.random();";

fn user(specifier: &str) -> String {
    format!("import {{ rate }} from '{specifier}';\n// want price: impure random\nexport const price = () => rate();")
}

#[test]
fn typescript_wins_over_its_output() {
    workspace().file("a.ts", user("./b.js")).file("b.js", STALE).file("b.ts", FRESH).assert_verdicts();
}

#[test]
fn a_workspace_package_is_followed_to_its_source() {
    for (manifest, specifier, source) in [
        (r#""main": "dist/index.js""#, "core", "src/index.ts"),
        (r#""exports": { "./*": { "import": "./dist/esm/*.mjs" } }"#, "core/rates", "src/rates/index.ts"),
        (r#""exports": "./compiled/main.js""#, "core", "src/main.ts"),
    ] {
        let project = workspace()
            .file(".gitignore", "dist\ncompiled")
            .file("core/package.json", format!(r#"{{ "name": "core", {manifest} }}"#))
            .file("core/tsconfig.json", r#"{ "compilerOptions": { "outDir": "compiled" } }"#)
            .file(&format!("core/{source}"), FRESH)
            .file("app/a.ts", user(specifier));
        project.assert_verdicts();
        let built = project
            .file("core/dist/index.js", STALE)
            .file("core/compiled/main.js", STALE)
            .file("node_modules/.keep", "");
        std::os::unix::fs::symlink("../core", built.path().join("node_modules/core")).unwrap();
        built.assert_verdicts();
    }
}

#[test]
fn packages_are_resolved_as_node_does() {
    for manifest in [
        r#"{ "main": "a.mjs", "module": "b.mjs" }"#,
        r#"{ "exports": { "module-sync": "./a.mjs", "default": "./b.mjs" } }"#,
    ] {
        let project = workspace().file("node_modules/p/package.json", manifest).file("a.js", user("p"));
        project.file("node_modules/p/a.mjs", FRESH).file("node_modules/p/b.mjs", STALE).assert_verdicts();
    }
}

#[test]
fn what_stands_in_the_way_is_named() {
    for (file, text, named) in [
        ("package.json", "{ \"name\": \"x\", }", "cannot read package.json"),
        ("tsconfig.json", "{ \"compilerOptions\": ", "cannot read tsconfig.json"),
        (".pnp.cjs", "", "Plug'n'Play"),
    ] {
        let project = workspace().file("package.json", r#"{ "dependencies": { "p": "1" } }"#).file("a.ts", user("p"));
        let warnings = project.file(file, text).run(&[]).success().stderr;
        assert!(warnings.contains(named), "{warnings}");
    }
}
