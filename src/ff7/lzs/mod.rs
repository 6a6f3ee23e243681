//! The compression around most PlayStation files: LZSS with a 4 KB window.

#[cfg(feature = "embedded-io")]
mod reader;

#[cfg(feature = "embedded-io")]
pub use reader::Reader;

use crate::{Error, bytes};

/// How far back a copy can reach.
pub const WINDOW_LEN: usize = 4096;
/// The packer's ring starts this far before its end: the length of the longest copy.
const LONGEST_COPY: usize = 18;
const SHORTEST_COPY: usize = 3;

/// Whether the count at the start of `file` is that of the bytes after it.
pub fn recognize(file: &[u8]) -> bool {
    let mut reader = bytes::Reader::new(file);
    (reader.u32_le()).is_ok_and(|len| len != 0 && len as usize == reader.rest().len())
}

/// The length that [`unpack`] needs, which no file stores. Time is linear in the packed length.
///
/// # Errors
/// [`Error::Truncated`].
pub fn unpacked_len(packed: &[u8]) -> Result<usize, Error> {
    Ok(items(packed)?.fold(0, |len: usize, item| len.saturating_add(item.len())))
}

/// Unpacks into the front of `buffer`, and returns that part. Bytes past the stated count are
/// ignored. Time is linear in the unpacked length.
///
/// # Errors
/// [`Error::Truncated`] or [`Error::BufferTooSmall`].
pub fn unpack<'b>(packed: &[u8], buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    let mut len = 0_usize;
    for item in items(packed)? {
        let distance = item.distance(len);
        for _ in 0..item.len() {
            let byte = match item {
                Item::Literal(byte) => byte,
                // Before the start, the window holds zeros.
                Item::Copy(_) => *buffer.get(len.wrapping_sub(distance)).unwrap_or(&0),
            };
            let Some(place) = buffer.get_mut(len) else {
                let needed = unpacked_len(packed)?;
                return Err(Error::BufferTooSmall { needed });
            };
            *place = byte;
            len += 1;
        }
    }
    Ok(buffer.get(..len).unwrap_or_default())
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Item {
    Literal(u8),
    Copy([u8; 2]),
}

/// The flags of a group not yet used, lowest first, under a 1 that marks their end.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Flags(u16);

impl Item {
    fn len(self) -> usize {
        match self {
            Self::Literal(_) => 1,
            Self::Copy([_, high]) => usize::from(high & 0xF) + SHORTEST_COPY,
        }
    }

    /// How far back a copy starts, 1 to 4,096, when `unpacked` bytes precede it.
    fn distance(self, unpacked: usize) -> usize {
        let Self::Copy([low, high]) = self else {
            return 0;
        };
        let ring = usize::from(low) | usize::from(high >> 4) << 8;
        unpacked.wrapping_sub(LONGEST_COPY + ring + 1) % WINDOW_LEN + 1
    }
}

impl Flags {
    const USED_UP: Self = Self(1);

    /// Reads an item, unless the input ends first.
    fn next_item(&mut self, mut next_byte: impl FnMut() -> Option<u8>) -> Option<Item> {
        if self.0 == Self::USED_UP.0 {
            self.0 = 0x100 | u16::from(next_byte()?);
        }
        let is_literal = self.0 & 1 != 0;
        self.0 >>= 1;
        Some(if is_literal {
            Item::Literal(next_byte()?)
        } else {
            Item::Copy([next_byte()?, next_byte()?])
        })
    }
}

fn items(packed: &[u8]) -> Result<impl Iterator<Item = Item>, Error> {
    let mut reader = bytes::Reader::new(packed);
    let len = reader.u32_le()? as usize;
    let mut stream = reader.take(len)?.iter().copied();
    let mut flags = Flags::USED_UP;
    Ok(core::iter::from_fn(move || {
        flags.next_item(|| stream.next())
    }))
}
