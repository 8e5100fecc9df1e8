//! Users' files as text.

use std::path::Path;
use std::{fs, io};

const MAX_TEXT_BYTES: u64 = 256 << 20;

/// The text of a file, without its byte-order mark. Bytes that make no sense become U+FFFD.
pub fn read_text(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("is not a regular file"));
    }
    if metadata.len() > MAX_TEXT_BYTES {
        return Err(io::Error::other(format!("is larger than {} MB", MAX_TEXT_BYTES >> 20)));
    }
    Ok(decode(&fs::read(path)?))
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Finds the line that an offset is on.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn at(&self, offset: usize) -> u32 {
        u32::try_from(self.0.partition_point(|&end| end < offset) + 1).unwrap_or(u32::MAX)
    }
}
