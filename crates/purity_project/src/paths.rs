//! Paths as users see them.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

static WORKING_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// Relative to the working directory where it lies below it, and with forward slashes.
pub fn display_path(path: &Path) -> String {
    let shown = path.strip_prefix(&*WORKING_DIRECTORY).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    shown.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A text file without its byte-order mark. Bytes that are not UTF-8 become U+FFFD.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    let bytes = std::fs::read(path)?;
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
        return Err(std::io::Error::other("it is in UTF-16; save it as UTF-8"));
    }
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known))
}
