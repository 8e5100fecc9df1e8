//! `suggest --write` adds claims, and changes nothing else.

use std::fmt::Write;

use crate::workspace;

/// Each ends a line or not, and looks like a comment or not.
const BEFORE: [&str; 14] = [
    "const a_ = 'src/**'\nconst b_ = /^\\s*/\n",
    "const t_ = `/** ${1}\n*/`\n",
    "const j_ = <a>/** */</a>;",
    "// @ts-expect-error\n",
    "/** Documented. */\n// eslint-disable-next-line no-undef\n",
    "/* istanbul ignore next */ ",
    "/** @ts-ignore */\n",
    "/**\n * Long, é.\n */\n",
    "/** Short. */ ",
    "/**/",
    "// Ends like a comment */\n",
    "/*#__NO_SIDE_EFFECTS__*/\n",
    "\n\t",
    "",
];
const DECLARATIONS: [&str; 6] = [
    "export function f_(x) { return x }\n",
    "export const f_ = (x) => x, g_ = (x) => x;",
    "export class C_ { m() { return 1 } }\n",
    "export const o_ = { m: () => 1,\n  n() { return Date.now() } };\n",
    "export async function* f_() {}\n",
    "export const now_ = () => Date.now()\n",
];

fn without_claims(text: &str) -> String {
    let claims = ["/** @pureModule */", "/** @pure */", "* @pure\n", "@pure "];
    claims.iter().fold(text.replace('\r', ""), |text, claim| text.replace(claim, "")).split_whitespace().collect()
}

#[test]
fn no_token_changes_and_no_directive_leaves_its_line() {
    let (project, mut random) = (workspace(), fastrand::Rng::with_seed(1));
    let source = |_| {
        let mut text = String::from(["", "\u{feff}", "#!/usr/bin/env node\n", "// Licence.\n\n"][random.usize(..4)]);
        for number in 0..random.usize(1..5) {
            let parts = [BEFORE[random.usize(..BEFORE.len())], DECLARATIONS[random.usize(..DECLARATIONS.len())]];
            let _ = write!(
                text,
                "{}",
                parts.concat().replace("_ ", &format!("{number} ")).replace("_(", &format!("{number}("))
            );
        }
        if random.bool() { text.replace('\n', "\r\n") } else { text }
    };
    let sources: Vec<_> = (0..300).map(source).collect();
    sources.iter().enumerate().for_each(|(number, text)| project.write(&format!("{number}.jsx"), text));
    let written = project.run(&["suggest", "--write"]).success();
    assert_eq!(written.stderr, "");
    for (number, old) in sources.iter().enumerate() {
        let new = project.read(&format!("{number}.jsx"));
        assert_eq!(without_claims(&new), without_claims(old), "{new}");
        let lines: Vec<_> = new.lines().collect();
        for pair in lines.windows(2).filter(|pair| pair[0].contains("@ts-") || pair[0].contains("-next-line")) {
            assert!(pair[1].contains("export "), "{new}");
        }
    }
    let checked = project.run(&["check", "--format", "json"]).success().json();
    assert!(checked["summary"]["claims"].as_u64() > Some(500), "{checked}");
    assert_eq!(project.run(&["suggest"]).stdout, "no claims to add\n");
}

#[test]
fn a_module_whose_functions_all_qualify_gets_one_claim() {
    let project = workspace()
        .file("a.js", "// Licence.\n\n/** Adds. */\nexport const f = (x) => x, g = (x) => x;\n")
        .file("b.js", "export const f = (x) => x;\nexport const now = Date.now;\n");
    project.run(&["suggest", "--write"]).success();
    assert!(
        project
            .read("a.js")
            .starts_with("// Licence.\n/** @pureModule */\n\n/** Adds. */\nexport const f = (x) => x, g")
    );
    assert!(project.read("b.js").starts_with("/** @pure */\nexport"));
}

#[test]
fn other_peoples_files_and_odd_bytes_are_left_as_they_are() {
    let code = "export const f = (x) => x;";
    let project =
        workspace().file("node_modules/p/x.js", code).file("a.js", [b"// caf\xe9\n\n", code.as_bytes()].concat());
    std::os::unix::fs::symlink("node_modules/p/x.js", project.path().join("x.js")).unwrap();
    project.run(&["suggest", "--write"]).success();
    assert_eq!(project.read("node_modules/p/x.js"), code);
    assert!(std::fs::read(project.path().join("a.js")).unwrap().starts_with(b"// caf\xe9\n/** @pureModule */\n"));
}
