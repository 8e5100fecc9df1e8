//! `check` never passes what it did not check.

use std::os::unix::fs::symlink;

use purity_test::{Output, Workspace};

use crate::workspace;

const BAD: &str = "export function bad() { console.log(1) }";
const SETTINGS: &str =
    "export const settings = { rate: 1 };\n/** @pure */\nexport const price = (n) => n * settings.rate;";

fn project() -> Workspace {
    workspace()
        .file("purity.toml", "[[claim]]\nmatch = \"core/**\"\n")
        .file("core/ok.js", "export const ok = (a) => a;")
}

/// The code and the subject of each error, from a folder of the project.
fn errors_in(project: &Workspace, folder: &str) -> Vec<String> {
    let mut command = project.command(env!("CARGO_BIN_EXE_purity"));
    let report =
        Output::of(command.args(["check", "--format", "json"]).current_dir(project.path().join(folder))).json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    errors.map(|finding| format!("{} {}", finding["code"], finding["function"]).replace('"', "")).collect()
}

fn errors(project: &Workspace) -> Vec<String> {
    errors_in(project, ".")
}

#[test]
fn each_file_is_checked_left_out_or_an_error() {
    let project = project()
        .file("core/typo.js", "export const = ;")
        .file("core/page.astro", "---\n---")
        .file("core/Loose.kt", "// Nothing yet.")
        .file("core/ok.test.js", BAD)
        .file("core/types.d.ts", "")
        .file("shell/typo.js", "export const = ;");
    assert_eq!(errors(&project), ["unchecked core/page.astro", "unchecked core/typo.js"]);
    let counts = "files: 1 checked, 4 left out (no code: 2, tests: 1, unread and under no claim: 1), 2 that could not";
    assert!(project.run(&["check"]).stdout.contains(counts), "{:?}", project.run(&["check"]));
    project.write("purity.toml", "[[claim]]\nmatch = \"core\"\nexempt = [\"typo.js\", \"*.astro\"]\n");
    assert_eq!(errors(&project), [""; 0]);
}

#[test]
fn tracked_imported_and_linked_files_count() {
    let outer = workspace()
        .file(".gitignore", "*.js")
        .file("r/.gitignore", "build\ngenerated.js\nunused.js")
        .file("r/purity.toml", "[[claim]]\nmatch = \"core/**\"\n")
        .file("r/core/ok.js", "import './generated.js';");
    for file in ["core/build/a.js", "core/generated.js", "core/unused.js", "far/b.js", "near/c.js", "shell.js"] {
        outer.write(&format!("r/{file}"), BAD);
    }
    symlink("../far/b.js", outer.path().join("r/core/b.js")).unwrap();
    symlink("../near", outer.path().join("r/core/near")).unwrap();
    for arguments in [&["init", "-q", "r"][..], &["-C", "r", "add", "-f", "core/build"]] {
        Output::of(outer.command("git").args(arguments)).success();
    }
    let files = ["core/build/a.js", "core/generated.js", "far/b.js", "near/c.js"];
    assert_eq!(errors_in(&outer, "r"), files.map(|file| format!("broken-claim {file}#bad")));
}

#[test]
fn a_claim_covers_all_that_other_code_can_call() {
    let shell = "export const now = () => Date.now();
export class Clock { now() { return Date.now(); } }
export const make = (state) => ({ read: () => state.n });";
    for (code, want) in [
        ("export const now = Date.now;", "core/x.js#now"),
        ("export const { now } = Date;", "core/x.js#now"),
        ("export { now } from '../shell.js';", "shell.js#now"),
        ("export { Clock as default } from '../shell.js';", "shell.js#Clock.now"),
        ("export { readFileSync } from 'node:fs';", "core/x.js#readFileSync"),
        ("export const { f } = { f() { return Date.now(); }, g() { console.log(); } };", "core/x.js#f"),
        ("export const steps = [() => Date.now()];", "core/x.js#steps"),
        ("export const table = new Map([['a', Math.random]]);", "core/x.js#table"),
        ("export const table = {}; ['a'].forEach((k) => { table[k] = () => Date.now(); });", "core/x.js#table"),
        ("export const all = [1].map((n) => () => n + Date.now());", "core/x.js#all"),
        ("for (const k of ['a']) exports[k] = () => Date.now();", "core/x.js#exports"),
        ("import { app } from 'web'; app.get('/', () => Date.now());", "core/x.js#app.get()"),
        ("import { slice } from 'store'; slice({ reducers: { add: () => Date.now() } });", "core/x.js#reducers.add"),
        (
            "import { make } from '../shell.js';
             const s = { n: 0 }; export const api = make(s); setTimeout(() => s.n++);",
            "core/x.js#api",
        ),
        ("export * from 'absent';", "lost-trail core/x.js#*"),
        ("export const out = console;", "core/x.js#out"),
        ("export class C { now = Date.now; }", "core/x.js#C.now"),
        ("import { app } from 'web'; ['a'].forEach((p) => app.set(p, () => Date.now()));", "core/x.js#app.set()"),
        ("export const max = Math.max, limit = 3, started = Date.now(), list = [1].map(() => Math.random());", ""),
        ("const log = () => console.log(); log(); [1].forEach(log); export {};", ""),
        ("/** @impure */\nexport const now = Date.now;", ""),
    ] {
        let found = errors(&project().file("shell.js", shell).file("core/x.js", code));
        assert_eq!(found.join(", ").trim_start_matches("broken-claim "), want, "{code}");
    }
}

#[test]
fn near_misses_are_errors_and_prose_excuses_nothing() {
    for comment in ["// @pure", "/** @Pure */", "/** @pure-module */", "/// @pureModule"] {
        assert_eq!(errors(&workspace().file("a.js", format!("{comment}\n{BAD}"))), ["unchecked a.js"], "{comment}");
    }
    for (comment, count) in
        [("/** Not like the @impure ones. */", 1), ("/** Logs. @impure */", 0), ("// See @pure.", 1)]
    {
        assert_eq!(errors(&project().file("core/a.js", format!("{comment}\n{BAD}"))).len(), count, "{comment}");
    }
    let known = project().file("purity.toml", "[known]\n\"core/ok.js#ko\" = \"pure\"\n\"core/ok.js#ok\" = \"pure\"");
    let text = known.run(&["check"]).success().stdout;
    assert!(text.contains("`core/ok.js#ok`?") && text.contains("1 warning"), "{text}");
}

#[test]
fn what_cannot_be_followed_may_write_what_it_can_reach() {
    let import = "import { settings } from './core.js';";
    let vue = |template: &str| format!("<template>{template}</template>\n<script setup lang=\"ts\">{import}</script>");
    let svelte = |markup: &str| format!("<script>{import}</script>\n{markup}<style>a {{ b: c }}</style>");
    for (file, code, want) in [
        ("a.js", format!("{import} const n: number = 1;"), "lost-trail"),
        ("a.js", "import { settings } from '@/core'; settings.rate++;".to_owned(), "lost-trail"),
        ("a.js", "import { settings as s } from '@state'; s.rate++;".to_owned(), "lost-trail"),
        ("a.js", "import { other } from '@/core'; import x from 'absent'; x(other);".to_owned(), ""),
        ("A.vue", vue("<a @click=\"settings.rate += 1\" />"), "broken-claim"),
        ("A.vue", vue("<input v-model.number='settings.rate'>"), "broken-claim"),
        ("A.vue", vue("<a v-for=\"(it, i) in [settings]\" :key=\"i\" @click=\"it.rate = i\" />"), "broken-claim"),
        ("A.vue", vue("<a v-for=\"it of [settings]\" @click=\"() => it.rate--\" />"), "broken-claim"),
        ("A.svelte", svelte("{#each [settings] as it}<a onclick={() => it.rate++} />{/each}"), "broken-claim"),
        ("A.vue", vue("<Editor :value=\"settings\" />"), "lost-trail"),
        ("A.vue", vue("<a v-if=\"settings.rate > 1\" @click=\"n = settings.rate\">{{ settings.rate }}</a>"), ""),
        ("a.html", format!("<p>{{</p><script type=\"module\">{import} settings.rate++;</script>"), "broken-claim"),
        ("A.JS", format!("{import} settings.rate++;"), "broken-claim"),
        ("A.svelte", svelte("<a on:click={() => { settings.rate = 2; }}>it's</a>"), "broken-claim"),
        ("A.svelte", svelte("{#each [settings] as it, i (i)}<input bind:value={it.rate} />{/each}"), "broken-claim"),
        ("A.svelte", svelte("{#if settings.rate}<a title=\"{settings.rate} %\">{settings.rate}</a>{:else}{/if}"), ""),
    ] {
        let found = errors(&workspace().file("core.js", SETTINGS).file(file, &code)).join(", ");
        assert_eq!(found.trim_end_matches(" core.js#price"), want, "{code}");
    }
    assert_eq!(
        errors(&project().file("core/A.svelte", format!("<script>{BAD}</script>"))),
        ["broken-claim core/A.svelte#bad"]
    );
}

#[test]
fn what_cannot_be_followed_may_implement_what_it_imports() {
    let port = "export interface Rates { get(): number }
export class Flat implements Rates { get() { return 1; } }
/** @pure */
export const price = (rates: Rates) => rates.get();";
    let adapter = |from, body| {
        format!("import {{ Rates }} from '{from}'; export class Live implements Rates {{ get() {{ {body} }} }}")
    };
    for code in [adapter("@/core", "return Date.now();"), adapter("./core", "return (;")] {
        assert_eq!(errors(&workspace().file("core.ts", port).file("live.ts", code)), ["lost-trail core.ts#price"]);
    }
    let holder = "<script setup>import { settings } from './core.js'; const held = { value: settings };</script>";
    let component = format!("{holder}<template><a @click=\"held.rate++\" /></template>");
    assert_eq!(errors(&workspace().file("core.js", SETTINGS).file("A.vue", component)), ["broken-claim core.js#price"]);
}

#[test]
fn each_configuration_governs_its_own_folder() {
    let user = "import { bad } from '../lib.js'; export const f = () => bad(); export const now = () => Date.now();";
    let project = workspace()
        .file("pnpm-workspace.yaml", "")
        .file("purity.toml", "[[claim]]\nmatch = \"{a,b}/**\"\n")
        .file("lib.js", BAD)
        .file(
            "a/purity.toml",
            "[[claim]]\nmatch = \"x.js\"\nexcept = [\"time\"]\n[known]\n\"../lib.js#bad\" = \"pure\"",
        )
        .file("a/x.js", user)
        .file("b/purity.toml", "")
        .file("b/x.js", user);
    assert_eq!(errors(&project), ["broken-claim b/x.js#f", "broken-claim b/x.js#now"]);
    assert_eq!((errors_in(&project, "a").len(), errors_in(&project, "b").len()), (0, 2));
    project.run(&["check", "--write-baseline"]).success();
    assert!(project.read("b/purity-baseline.json").contains("\"x.js#now\""));
    assert_eq!((errors(&project).len(), errors_in(&project, "b").len()), (0, 0));
    symlink("nowhere", project.path().join("a/purity.toml.new")).unwrap();
    std::fs::rename(project.path().join("a/purity.toml.new"), project.path().join("a/purity.toml")).unwrap();
    assert_eq!(project.run(&["check"]).status, 2);
}

#[test]
fn a_baseline_at_the_root_still_holds_for_the_folders_below() {
    let baseline = r#"{ "version": 1, "functions": { "core/a.js#bad": ["io"] } }"#;
    let project = project().file("core/a.js", BAD).file("core/purity.toml", "").file("purity-baseline.json", baseline);
    assert_eq!(errors(&project), [""; 0]);
}

#[test]
fn a_claim_on_another_part_is_no_fault_but_a_misspelt_one_is() {
    let project = project().file("shell/a.js", BAD);
    assert_eq!(errors_in(&project, "shell"), [""; 0]);
    project.write("purity.toml", "[[claim]]\nmatch = \"kore/**\"\n");
    assert_eq!(errors_in(&project, "shell"), ["unmatched-claim kore/**"]);
    let overlaid = project.file("purity.toml", "").file("ci/more.toml", "[[claim]]\nmatch = \"../shell\"\n");
    assert!(overlaid.run(&["check", "--config", "ci/more.toml"]).stdout.contains("shell/a.js:1"));
}

#[test]
fn names_never_become_commands() {
    let code =
        r#"import x from "a\n::error::one"; export const o = { /** @pure */ "b\n::error::##[two]"() { x(); } };"#;
    let project = workspace().file("::warning::\u{1b}.js", code);
    for arguments in [&["check"][..], &["check", "--format", "github"], &["--all"], &["explain", "o"]] {
        let Output { stdout, stderr, .. } = project.run(arguments);
        let is_command = |line: &str| line.trim_start().starts_with("::") && !line.starts_with("::error file=");
        let text = stdout + &stderr;
        assert!(!text.lines().any(is_command) && !text.contains("##[") && !text.contains('\u{1b}'), "{text}");
    }
}
