//! Files that are not the project's own program: its tests, its tools' configuration, and other people's code.

use std::path::Path;

use crate::{has_extension, read_text};

const TEST_FOLDERS: [&str; 12] = [
    "androidTest",
    "commonTest",
    "jvmTest",
    "test",
    "tests",
    "spec",
    "e2e",
    "cypress",
    "__tests__",
    "__mocks__",
    "__fixtures__",
    "__snapshots__",
];
const TEST_MARKS: [&str; 7] = [".test.", ".spec.", "_test.", "-test.", "-spec.", ".cy.", ".stories."];
const CONFIGURATION_MARKS: [&str; 2] = [".config.", ".conf."];
const CONFIGURATION_NAMES: [&str; 6] = ["gulpfile.", "gruntfile.", "plopfile.", "webpack.", "setuptests.", "jest."];
const VENDORED_FOLDERS: [&str; 6] = ["vendor", "vendored", "third_party", "third-party", "bower_components", "webjars"];

/// No smaller file is worth leaving out for its long lines.
const SMALLEST_MINIFIED: u64 = 4096;
const LONGEST_MEAN_LINE: usize = 400;

/// Each folder that a build tool fills, and the file beside it that shows the tool.
const OUTPUTS: [(&str, &str); 7] = [
    ("_build", "mix.exs"),
    ("_build", "rebar.config"),
    ("deps", "mix.exs"),
    ("target", "pom.xml"),
    ("build", "build.gradle"),
    ("build", "build.gradle.kts"),
    ("build", "gleam.toml"),
];

/// Why a file is left out, if it is. Only the part of its path below `root` counts.
pub(crate) fn reason(file: &Path, root: &Path) -> Option<&'static str> {
    let below = file.strip_prefix(root).ok()?;
    let name = below.file_name()?.to_string_lossy().to_lowercase();
    let folders = || below.parent().into_iter().flatten().map(|folder| folder.to_string_lossy());
    let is_test = folders().any(|it| TEST_FOLDERS.contains(&&*it))
        || name.starts_with("test.")
        || TEST_MARKS.iter().any(|mark| name.contains(mark));
    let is_configuration = name.starts_with('.')
        || folders().any(|it| it.starts_with('.') || it == "buildSrc")
        || CONFIGURATION_NAMES.iter().any(|start| name.starts_with(start))
        || CONFIGURATION_MARKS.iter().any(|mark| name.contains(mark)) && !folders().any(|it| it == "src");
    let is_vendored = folders().any(|it| VENDORED_FOLDERS.contains(&&*it)) || has_version(&name);
    let may_be_minified =
        || has_extension(file, &["js", "mjs", "cjs"]) && file.metadata().is_ok_and(|it| it.len() > SMALLEST_MINIFIED);
    let reason = match () {
        () if is_test => "tests",
        () if is_configuration => "tools' configuration",
        () if is_vendored => "vendored",
        () if name.contains(".min.") => "minified",
        () if is_made_or_fetched(file, root) => "made or fetched by a build",
        () if may_be_minified() => {
            return read_text(file).ok().filter(|text| is_minified(text) && !has_claim(text)).map(|_| "minified");
        }
        () => return None,
    };
    let is_claimed = has_extension(file, crate::js::EXTENSIONS) && read_text(file).is_ok_and(|text| has_claim(&text));
    (!is_claimed).then_some(reason)
}

fn has_claim(text: &str) -> bool {
    text.contains("@pure") || text.contains("@Pure")
}

pub(crate) fn is_made_or_fetched(file: &Path, root: &Path) -> bool {
    file.ancestors().take_while(|&folder| folder != root).any(|folder| {
        let is_filled = |(name, sign): &(&str, &str)| folder.ends_with(name) && folder.with_file_name(sign).is_file();
        folder.ends_with("node_modules") || OUTPUTS.iter().any(is_filled)
    })
}

/// As in `jquery-2.1.4.js`.
fn has_version(name: &str) -> bool {
    let version =
        name.rsplit_once('-').and_then(|(_, end)| end.rsplit_once('.')).map(|(version, _)| version.split('.'));
    version
        .is_some_and(|mut numbers| numbers.clone().count() == 3 && numbers.all(|number| number.parse::<u16>().is_ok()))
}

fn is_minified(text: &str) -> bool {
    text.len() / text.lines().count().max(1) > LONGEST_MEAN_LINE && text.matches("function").count() > 20
}
