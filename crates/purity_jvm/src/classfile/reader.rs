//! Big-endian numbers from the bytes of an attribute.

use super::{Damaged, Decoded};

const TRUNCATED: Damaged = Damaged::Content("an attribute ends too soon");

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn take(&mut self, count: usize) -> Decoded<&'a [u8]> {
        let taken = self.bytes[self.at..].get(..count).ok_or(TRUNCATED)?;
        self.at += count;
        Ok(taken)
    }

    pub fn skip(&mut self, count: usize) -> Decoded<()> {
        self.take(count).map(drop)
    }

    fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| TRUNCATED)
    }

    pub fn u8(&mut self) -> Decoded<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Decoded<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn i32(&mut self) -> Decoded<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// An index into the pool, and two bytes that say nothing more.
    pub fn padded_index(&mut self) -> Decoded<u16> {
        self.array().map(|[high, low, _, _]| u16::from_be_bytes([high, low]))
    }

    /// A four-byte length and that many bytes.
    pub fn sized(&mut self) -> Decoded<&'a [u8]> {
        let length = usize::try_from(self.i32()?).map_err(|_| TRUNCATED)?;
        self.take(length)
    }
}
