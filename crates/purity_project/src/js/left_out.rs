//! Files that are not the project's own program: its tests, its tools' configuration, and other people's code.

use std::path::Path;

use memchr::memmem;

const TEST_FOLDERS: [&str; 9] =
    ["test", "tests", "spec", "e2e", "cypress", "__tests__", "__mocks__", "__fixtures__", "__snapshots__"];
const TEST_MARKS: [&str; 7] = [".test.", ".spec.", "_test.", "-test.", "-spec.", ".cy.", ".stories."];
const CONFIGURATION_MARKS: [&str; 2] = [".config.", ".conf."];
const CONFIGURATION_NAMES: [&str; 5] = ["gulpfile.", "gruntfile.", "webpack.", "setuptests.", "jest."];
const VENDORED_FOLDERS: [&str; 6] = ["vendor", "vendored", "third_party", "third-party", "bower_components", "webjars"];

/// No smaller file is worth leaving out for its long lines.
const SMALLEST_MINIFIED: usize = 4096;
const LONGEST_MEAN_LINE: usize = 400;

/// `below` is the part of its path under the folder that was named. A file that holds a claim stays in.
pub(super) fn is_left_out(file: &Path, below: &Path) -> bool {
    let Some(name) = below.file_name().map(|name| name.to_string_lossy().to_lowercase()) else { return false };
    let folders = || below.parent().into_iter().flatten().map(|folder| folder.to_string_lossy());
    let is_test = folders().any(|it| TEST_FOLDERS.contains(&&*it))
        || name.starts_with("test.")
        || TEST_MARKS.iter().any(|mark| name.contains(mark));
    let is_configuration = name.starts_with('.')
        || folders().any(|it| it.starts_with('.'))
        || CONFIGURATION_NAMES.iter().any(|start| name.starts_with(start))
        || CONFIGURATION_MARKS.iter().any(|mark| name.contains(mark)) && !folders().any(|it| it == "src");
    let is_vendored =
        folders().any(|it| VENDORED_FOLDERS.contains(&&*it)) || name.contains(".min.") || has_version(&name);
    let is_suspect = is_test || is_configuration || is_vendored;
    let may_be_minified = || {
        crate::has_extension(file, &["js", "mjs", "cjs"])
            && file.metadata().is_ok_and(|it| it.len() > SMALLEST_MINIFIED as u64)
    };
    (is_suspect || may_be_minified())
        && std::fs::read(file)
            .map_or(is_suspect, |text| (is_suspect || is_minified(&text)) && memmem::find(&text, b"@pure").is_none())
}

/// As in `jquery-2.1.4.js`.
fn has_version(name: &str) -> bool {
    let version =
        name.rsplit_once('-').and_then(|(_, end)| end.rsplit_once('.')).map(|(version, _)| version.split('.'));
    version
        .is_some_and(|mut numbers| numbers.clone().count() == 3 && numbers.all(|number| number.parse::<u16>().is_ok()))
}

fn is_minified(text: &[u8]) -> bool {
    text.len() / (1 + memchr::memchr_iter(b'\n', text).count()) > LONGEST_MEAN_LINE
        && memmem::find_iter(text, b"function").count() > 20
}
