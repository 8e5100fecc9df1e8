//! Awkward file systems, extreme programs and interruptions. Each ends with the right answer or a clear message.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use purity_test::Output;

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
fn links_that_fork_and_meet_again_are_not_multiplied() {
    let project = workspace().file("40/a.js", PURE);
    for level in 0..40 {
        project.write(&format!("{level}/README"), "");
        for link in ["left", "right"] {
            symlink(format!("../{}", level + 1), project.path().join(format!("{level}/{link}"))).unwrap();
        }
    }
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
        (PURE.to_owned(), format!("/** @pureModule */\n\n{PURE}"))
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

#[test]
fn a_cycle_of_20_000_functions_shares_what_one_of_them_does() {
    let link = |n| {
        format!("function f{n}(x) {{ {} f{}(x); }}", if n == 12_345 { "x.seen = 1;" } else { "" }, (n + 1) % 20_000)
    };
    let project = workspace().file("a.js", (0..20_000).map(link).collect::<Vec<_>>().join("\n"));
    assert!(project.run(&[]).success().stdout.contains("20000 impure"));
}

#[test]
fn ctrl_c_stops_suggestions_between_two_files() {
    let project = workspace();
    let names: Vec<_> = (1000..4000).map(|number| format!("{number}.js")).collect();
    for name in &names {
        project.write(name, PURE);
    }
    let mut command = project.command(env!("CARGO_BIN_EXE_purity"));
    let mut purity = command.args(["suggest", "--write"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // A shell stands ready, so that the signal comes right after the first file.
    let watch = format!(
        "until read -r line <1000.js && [ \"$line\" = '/** @pureModule */' ]; do :; done; kill -INT {}",
        purity.id()
    );
    let mut watcher = project.command("sh").args(["-c", &watch]).spawn().unwrap();
    let message = std::io::read_to_string(purity.stderr.take().unwrap()).unwrap();
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(purity.wait().unwrap().code(), Some(130), "{message}");

    assert_eq!(project.files(), names, "no draft is left");
    let written = names.iter().take_while(|name| project.read(name) == format!("/** @pureModule */\n\n{PURE}")).count();
    assert!(names[written..].iter().all(|name| project.read(name) == PURE));
    assert!(message.contains(&format!("stopped after {written} of 3000 files")), "{message}");
}

#[test]
fn ctrl_c_while_observing_keeps_the_results_and_leaves_nothing_behind() {
    let script = "require('./a.js').one(); process.kill(process.ppid, 'SIGINT');";
    let project = workspace().file("a.js", "exports.one = () => 1;\n");
    let scratch = workspace();
    let mut command = project.command(env!("CARGO_BIN_EXE_purity"));
    let output = Output::of(command.args(["observe", "--", "node", "-e", script]).env("TMPDIR", scratch.path()));
    assert!(output.status == 130 && output.stdout.contains("1 held"), "{output:?}");
    assert_eq!((fs::read_dir(scratch.path()).unwrap().count(), project.files()), (0, vec!["a.js".to_owned()]));
}

#[test]
fn configuration_in_utf_16_is_read() {
    let bytes: Vec<_> = "\u{feff}[[claim]]\nmatch = 'a.js'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let output = workspace().file("a.js", PURE).file("purity.toml", bytes).run(&["check"]);
    assert!(output.status == 0 && output.stdout.contains("checked 1 claim"), "{output:?}");
}
