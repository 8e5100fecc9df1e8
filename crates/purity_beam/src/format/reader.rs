//! A cursor over bytes. Each read gives `None` past the end.

use std::io::Read;

use super::{Damage, MAX_BYTES};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    #[inline]
    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// Reads `count` items. The count is not trusted with an allocation.
    pub fn repeat<T>(&mut self, count: u32, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::with_capacity(count.min(256) as usize);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }

    /// The compact encoding of operands: a tag from 0 to 7, and a number.
    /// A number that is negative or needs over 32 bits comes out as `u32::MAX`.
    #[inline]
    pub fn tagged(&mut self) -> Option<(u8, u32)> {
        let first = self.u8()?;
        let value = if first & 0x08 == 0 {
            u32::from(first >> 4)
        } else if first & 0x10 == 0 {
            u32::from(first & 0xe0) << 3 | u32::from(self.u8()?)
        } else {
            self.long_number(first)?
        };
        Some((first & 7, value))
    }

    fn long_number(&mut self, first: u8) -> Option<u32> {
        let length = match first >> 5 {
            7 if *self.0.first()? >= 0xf8 => return None,
            7 => (self.tagged()?.1 as usize).checked_add(9)?,
            short => usize::from(short) + 2,
        };
        let bytes = self.take(length)?;
        let value = bytes.iter().try_fold(0_u32, |value, &byte| value.checked_mul(256)?.checked_add(byte.into()));
        Some(value.filter(|_| bytes[0] < 0x80).unwrap_or(u32::MAX))
    }
}

pub(super) fn inflate(decoder: impl Read) -> Result<Vec<u8>, Damage> {
    let mut bytes = Vec::new();
    let length = decoder.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|_| Damage::Compression)?;
    if length as u64 > MAX_BYTES { Err(Damage::TooLarge) } else { Ok(bytes) }
}
