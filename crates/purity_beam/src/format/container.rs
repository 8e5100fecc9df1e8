//! The chunks of a `.beam` file.

use std::borrow::Cow;
use std::ops::Range;

use flate2::bufread::GzDecoder;

use super::reader::{Reader, inflate};
use super::{Damage, unpack};

pub(crate) struct Container<'a> {
    bytes: Cow<'a, [u8]>,
    chunks: Vec<([u8; 4], Range<usize>)>,
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Damage> {
        let gzipped = file.starts_with(&[0x1f, 0x8b]);
        let bytes = if gzipped { Cow::Owned(inflate(GzDecoder::new(file))?) } else { Cow::Borrowed(file) };
        let mut reader = Reader(&bytes);
        let (Some(b"FOR1"), Some(size), Some(b"BEAM")) = (reader.take(4), reader.u32(), reader.take(4)) else {
            return Err(Damage::NotBeam);
        };
        let mut chunks = Vec::new();
        while bytes.len() - reader.0.len() < size as usize + 8 {
            let id: [u8; 4] = reader.array().ok_or_else(|| Damage::Truncated("last".to_owned()))?;
            let chunk = reader.u32().and_then(|length| reader.take(length as usize));
            let length = chunk.ok_or_else(|| Damage::Truncated(id.escape_ascii().to_string()))?.len();
            let end = bytes.len() - reader.0.len();
            chunks.push((id, end - length..end));
            reader.take(length.next_multiple_of(4) - length);
        }
        Ok(Self { bytes, chunks })
    }

    pub fn chunk(&self, id: &str) -> Option<&[u8]> {
        let (_, range) = self.chunks.iter().find(|(name, _)| name == id.as_bytes())?;
        Some(&self.bytes[range.clone()])
    }

    /// The term that holds the module's syntax tree.
    pub fn debug_info(&self) -> Option<Cow<'_, [u8]>> {
        unpack(self.chunk("Dbgi")?).ok()
    }

    pub(super) fn required<T>(&self, id: &'static str, read: impl FnOnce(Reader) -> Option<T>) -> Result<T, Damage> {
        read(Reader(self.chunk(id).ok_or(Damage::Missing(id))?)).ok_or(Damage::Malformed(id))
    }

    pub(super) fn optional<T: Default>(
        &self,
        id: &'static str,
        read: impl FnOnce(Reader) -> Option<T>,
    ) -> Result<T, Damage> {
        if self.chunk(id).is_none_or(<[u8]>::is_empty) { Ok(T::default()) } else { self.required(id, read) }
    }
}
