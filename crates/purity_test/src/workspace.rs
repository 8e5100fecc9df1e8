//! A scratch project to run `purity` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace {
    binary: PathBuf,
    folder: TempDir,
    /// What to pass to `purity` to analyse it.
    target: &'static [&'static str],
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Runs a program to its end. A missing one fails the test, and says how to get it.
    pub fn of(command: &mut Command) -> Self {
        let program = command.get_program().display().to_string();
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("cannot run {program} ({error}): `scripts/test` installs it"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

impl Workspace {
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        let folder = tempfile::Builder::new().prefix("purity tést ").tempdir().unwrap();
        Self { binary: binary.into(), folder, target: &[] }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Copies in all that a folder holds.
    pub fn folder(self, source: impl AsRef<Path>) -> Self {
        for name in files_below(source.as_ref()) {
            self.write(&name, fs::read(source.as_ref().join(&name)).unwrap());
        }
        self
    }

    /// Writes each fenced block that names a file after its language, as in `js cart.js`.
    /// Blocks that name the same file are joined.
    pub fn markdown(self, page: &str) -> Self {
        for block in page.split("\n```").skip(1).step_by(2) {
            let (info, code) = block.split_once('\n').unwrap_or((block, ""));
            if let Some(name) = info.split_whitespace().nth(1) {
                let earlier = fs::read_to_string(self.path().join(name)).unwrap_or_default();
                self.write(name, format!("{earlier}{code}\n"));
            }
        }
        self
    }

    pub fn files(&self) -> Vec<String> {
        files_below(self.path())
    }

    /// Compiles its Elixir, Erlang and Java files into `out`.
    pub fn compiled(mut self) -> Self {
        let files = self.files();
        let compilers: [(_, _, &[_]); 3] = [
            (".ex", "elixirc", &["-o", "out"]),
            (".erl", "erlc", &["-o", "out"]),
            (".java", "javac", &["-encoding", "UTF-8", "-d", "out"]),
        ];
        for (ending, compiler, options) in compilers {
            let sources: Vec<_> = files.iter().filter(|name| name.ends_with(ending)).collect();
            if !sources.is_empty() {
                fs::create_dir_all(self.path().join("out")).unwrap();
                Output::of(self.command(compiler).args(options).args(sources)).success();
                self.target = &["out", "--sources", "."];
            }
        }
        self
    }

    /// A program that runs in the workspace, and finds `purity` through `PURITY_BIN`.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path())
            .env("PURITY_BIN", &self.binary)
            .env("LC_ALL", "C.UTF-8")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs `purity` with exactly these arguments.
    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(self.command(&self.binary).args(arguments))
    }

    /// Runs `purity` on the sources or, once [`Self::compiled`], on the build.
    pub fn analyse(&self, arguments: &[&str]) -> Output {
        self.run(&[arguments, self.target].concat())
    }
}

fn files_below(root: &Path) -> Vec<String> {
    let mut files = Vec::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            if entry.file_type().unwrap().is_dir() {
                folders.push(entry.path());
            } else {
                files.push(entry.path().strip_prefix(root).unwrap().to_string_lossy().into_owned());
            }
        }
    }
    files.sort();
    files
}
