//! What users read, pinned on small look-alikes of real applications.

use std::path::Path;

use crate::workspace;

#[track_caller]
fn assert_page(name: &str) {
    workspace().assert_console(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
}

#[test]
fn a_react_application() {
    assert_page("tests/suites/output/notes.md");
}

#[test]
fn a_java_domain() {
    assert_page("tests/suites/output/shipping.md");
}

#[test]
fn an_elixir_application() {
    assert_page("tests/suites/output/blog.md");
}

#[test]
fn the_manuals_examples_have_the_verdicts_in_their_comments() {
    for page in ["verdicts", "javascript", "jvm", "beam"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/{page}.md"));
        workspace().markdown(&std::fs::read_to_string(path).unwrap()).compiled().assert_verdicts();
    }
}

#[test]
fn the_readme() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    workspace().folder(root.join("examples/shop")).assert_console(&root.join("README.md"));
}

#[test]
fn a_terminal_gets_a_summary_of_a_large_project_and_a_pipe_gets_the_list() {
    let source: Vec<_> = (0..100).map(|n| format!("export const at{n} = () => Date.now();")).collect();
    let project = workspace().file("a.js", source.join("\n"));
    let on_terminal = |flags: &str| {
        let spawn = "import os, pty, sys; pty.spawn([os.environ['PURITY_BIN'], *sys.argv[1:]])";
        purity_test::Output::of(project.command("python3").args(["-c", spawn]).args(flags.split_whitespace())).stdout
    };
    let lists = |text: String| text.matches("depends on the clock").count();
    assert_eq!([on_terminal(""), on_terminal("--all"), project.run(&[]).stdout].map(lists), [0, 100, 100]);
    assert!(on_terminal("").contains("0 pure, 0 conditional, 100 impure, 0 unknown (100 functions)"));
}

#[test]
fn explain_takes_a_function_of_the_platform() {
    let project = workspace().file("a.erl", "-module(a).").compiled();
    let text = project.analyse(&["explain", "lists:foldl/3"]).success().stdout;
    assert!(text.contains("pure if the fun given as argument 1 is pure"), "{text}");
}

#[test]
fn many_files_that_are_skipped_for_one_reason_get_one_warning() {
    let project = workspace().file("a.js", "export const f = () => 1;");
    (0..9).for_each(|n| project.write(&format!("page{n}.mdx"), "import { f } from './a.js';"));
    let warnings = project.run(&[]).success().stderr;
    assert_eq!(warnings, "warning: skipped page0.mdx and 8 more files: `.mdx` files are not read\n");
}
