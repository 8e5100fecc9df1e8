//! Files from each OTP version, and files that are stripped, archived or damaged.

use std::fs;
use std::path::{Path, PathBuf};

use purity_test::{Output, Workspace};

use super::{erlang, report, tool, verdicts};
use crate::workspace;

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../purity_beam/tests/fixtures")
}

#[test]
fn each_otp_version_gives_the_same_verdicts() {
    let extras = [(25, None), (26, None), (27, None), (28, Some("fields.ex")), (29, Some("native_records.erl"))];
    for (version, extra) in extras {
        let project = workspace().folder(fixtures().join(format!("otp{version}")));
        for source in extra.into_iter().chain(["formats.erl"]) {
            project.write(source, fs::read(fixtures().join(source)).unwrap());
        }
        project.assert_verdicts();
    }
}

#[test]
fn the_installed_elixir_reads_fields_likewise() {
    workspace().file("fields.ex", fs::read(fixtures().join("fields.ex")).unwrap()).compiled().assert_verdicts();
}

fn caller_and_callee() -> Workspace {
    let project = workspace()
        .file("caller.erl", "-module(caller). -export([f/0, g/1]). f() -> callee:f(). g(L) -> ordsets:size(L).")
        .file("callee.erl", "-module(callee). -export([f/0]). f() -> self().");
    tool(&project, "erlc caller.erl callee.erl");
    project
}

const INTACT: [&str; 3] = ["callee:f/0 impure", "caller:f/0 impure", "caller:g/1 pure"];

#[test]
fn stripped_and_gzipped_files_are_read() {
    let project = caller_and_callee();
    erlang(&project, r#"{ok, _} = beam_lib:strip_files(["caller.beam", "callee.beam"])"#);
    assert_eq!(fs::read(project.path().join("callee.beam")).unwrap()[..2], [0x1f, 0x8b]);
    assert_eq!(verdicts(&report(&project, &[])), INTACT);
}

#[test]
fn archives_are_read_and_a_damaged_one_is_named() {
    let project = caller_and_callee().file("torn.ez", "PK");
    erlang(&project, r#"{ok, _} = zip:create("app.ez", ["callee.beam"]), ok = file:delete("callee.beam")"#);
    let output = report(&project, &[]);
    assert_eq!(verdicts(&output), INTACT);
    assert_eq!(output.json()["skipped"][0]["file"], "torn.ez");
}

#[test]
fn a_damaged_file_is_named_and_its_callers_are_unknown() {
    let project = caller_and_callee();
    let intact = fs::read(project.path().join("callee.beam")).unwrap();
    let code = intact.windows(4).position(|id| id == b"Code").unwrap();
    let mut from_the_future = intact.clone();
    from_the_future[code + 28] = 250;
    for (bytes, reason) in [
        (&intact[..code + 30], "ends inside the Code chunk"),
        (&from_the_future[..], "uses opcode 250, which OTP 25 to 29 do not emit"),
        (b"", "is not a BEAM file"),
    ] {
        project.write("callee.beam", bytes);
        let output = report(&project, &[]);
        assert_eq!(verdicts(&output), ["caller:f/0 unknown", "caller:g/1 pure"]);
        assert_eq!(output.json()["skipped"], serde_json::json!([{ "file": "callee.beam", "reason": reason }]));
    }
}

#[test]
fn one_file_depends_on_its_neighbours() {
    let project = caller_and_callee();
    assert_eq!(verdicts(&report(&project, &["caller.beam"])), INTACT[1..]);
    assert_eq!(verdicts(&report(&project, &["caller.beam", "--no-deps"]))[0], "caller:f/0 unknown");
}

#[test]
fn with_no_runtime_it_says_once_what_it_could_not_follow() {
    let project = caller_and_callee();
    let mut command = project.command(env!("CARGO_BIN_EXE_purity"));
    let output = Output::of(command.args(["report", "--format", "json"]).env("PATH", "")).success();
    assert_eq!(verdicts(&output), ["callee:f/0 impure", "caller:f/0 impure", "caller:g/1 unknown"]);
    assert_eq!(output.stderr.matches("warning").count(), 1);
    assert!(output.stderr.contains("`ordsets` (1 verdict); Erlang/OTP was not found"), "{}", output.stderr);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_ends() {
    let project = caller_and_callee();
    for link in ["ebin", "again"] {
        std::os::unix::fs::symlink(".", project.path().join(link)).unwrap();
    }
    assert_eq!(verdicts(&report(&project, &["--deps", "."])), INTACT);
}
