//! When the job cannot be done.

use crate::workspace;

#[test]
fn an_empty_folder_is_an_error() {
    let output = workspace().run(&[]);
    assert_eq!((output.status, output.stdout.as_str()), (2, ""));
    assert!(output.stderr.contains("found no .beam, .class"), "{}", output.stderr);
}

#[test]
fn a_missing_path_is_named() {
    let output = workspace().run(&["report", "nowhere"]);
    assert_eq!((output.status, output.stderr.as_str()), (2, "error: nowhere does not exist\n"));
}
