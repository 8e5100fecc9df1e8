//! Asking git which files it tracks.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::text::decode;

/// The files below a folder of the repository whose top is `top`.
pub(super) fn tracked_below(top: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !top.join(".git/index").exists() && !top.join(".git").is_file() {
        return Ok(Vec::new());
    }
    // With no monitor, listing runs nothing that the repository names, so it may well be another user's.
    let settings = ["-c", "core.fsmonitor=false", "-c", "safe.directory=*"];
    let mut git = Command::new("git");
    git.args(settings).args(["ls-files", "-z", "--recurse-submodules"]).current_dir(folder);
    // A hook has these set for the top of its own repository.
    let output = git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE").output()?;
    if !output.status.success() {
        return Err(io::Error::other(decode(&output.stderr).trim().to_owned()));
    }
    Ok(decode(&output.stdout).split_terminator('\0').map(|name| folder.join(name)).collect())
}
