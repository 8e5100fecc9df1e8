//! Awkward file systems. Each ends with the right answer or a clear message.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::workspace;

const PURE: &str = "export const one = () => 1;\n";

#[test]
fn a_symlink_loop_is_not_followed_for_ever() {
    let project = workspace().file("src/a.js", PURE);
    symlink("..", project.path().join("src/up")).unwrap();
    symlink("self.beam", project.path().join("src/self.beam")).unwrap();
    assert!(project.run(&[]).success().stdout.ends_with("(1 functions)\n"));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_rest_is_analysed() {
    // Permissions do not stop root, but a link to nowhere stops everybody.
    for name in ["gone.js", "gone.beam", "Gone.class"] {
        let project = workspace().file("a.js", PURE);
        symlink("nowhere", project.path().join(name)).unwrap();
        let report = project.run(&["--format", "json"]).success().json();
        assert_eq!((&report["skipped"][0]["file"], &report["summary"]["pure"]), (&name.into(), &1.into()));
    }
}

#[test]
fn a_named_pipe_is_not_waited_on() {
    let project = workspace().file("a.js", PURE);
    assert!(
        project.command("mkfifo").args(["pipe.js", "pipe.beam", "Pipe.class", "pipe.jar"]).status().unwrap().success()
    );
    assert!(project.run(&[]).success().stdout.ends_with("(1 functions)\n"));
}

#[test]
fn suggestions_keep_permissions_and_leave_read_only_files_alone() {
    let project = workspace().file("tool.js", PURE).file("locked.js", PURE);
    for (name, mode) in [("tool.js", 0o750), ("locked.js", 0o444)] {
        fs::set_permissions(project.path().join(name), Permissions::from_mode(mode)).unwrap();
    }
    let output = project.run(&["suggest", "--write"]);
    assert!(output.status == 2 && output.stderr.contains("locked.js: it is read-only"), "{output:?}");
    assert_eq!(
        (project.read("locked.js"), project.read("tool.js")),
        (PURE.to_owned(), format!("/** @pure */\n{PURE}"))
    );
    assert_eq!(project.path().join("tool.js").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_chain_of_100_000_calls_is_followed_to_its_end() {
    let links: Vec<_> = (0..100_000).map(|n| format!("function f{n}() {{ f{}(); }}", n + 1)).collect();
    let project = workspace().file("a.js", format!("{}\nfunction f100000() {{ console.log(); }}", links.join("\n")));
    let text = project.run(&["explain", "f0"]).success().stdout;
    assert!(text.contains("goes through 99961 more calls to console.log"), "{text}");
}
