//! The `Line` chunk: where each `line` instruction points.

use super::reader::Reader;

#[derive(Default)]
pub(crate) struct Lines {
    locations: Vec<Location>,
    /// The names of files 1 and up. File 0 is `MODULE.erl`.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Location {
    pub file: u32,
    pub line: u32,
}

impl Lines {
    pub(super) fn read(mut reader: Reader) -> Option<Self> {
        reader.take(12)?;
        let (location_count, file_count) = (reader.u32()?, reader.u32()?);
        let mut file = 0;
        let locations = reader.repeat(location_count, |reader| {
            loop {
                match reader.tagged()? {
                    (1, line) => return Some(Location { file, line }),
                    (2, next) if next <= file_count => file = next,
                    _ => return None,
                }
            }
        })?;
        let files = reader.repeat(file_count, |reader| {
            let length = reader.u16()?;
            Some(String::from_utf8_lossy(reader.take(length.into())?).into_owned())
        })?;
        Some(Self { locations, files })
    }

    pub fn get(&self, index: u32) -> Option<Location> {
        self.locations.get(index.checked_sub(1)? as usize).copied().filter(|location| location.line > 0)
    }
}
