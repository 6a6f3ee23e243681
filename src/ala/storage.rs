//! Bytes at an offset, from memory or a device: what parsing and sampling are written against.

use crate::Error;
use bytemuck::{Pod, Zeroable};

/// `N` little-endian words. They stay bytes until they are used, which spares a small core's registers.
pub(super) type Key<const N: usize> = [[u8; 2]; N];

/// The lanes below this number are the pools, in the order of `Channel::ALL`.
pub(super) const POOL_LANES: u32 = 3;

/// A column of keys in a table with a row for each frame, or for each eight in a track of bits.
/// In format 1 the table has no other column.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    /// The offset of the first row in the file.
    pub(super) start: u32,
    /// Bytes in a row.
    pub(super) stride: u32,
    /// Bytes before the key in its row.
    pub(super) column: u32,
    /// The number of the table. A stream buffers each lane apart.
    pub(super) lane: u32,
}

impl Track {
    /// Cannot wrap for the rows that the file has.
    #[inline]
    pub(super) fn row_offset(&self, row: u32) -> u32 {
        self.start.wrapping_add(row.wrapping_mul(self.stride))
    }
}

/// A file. Chunk lengths have 31 bits, so offsets are `u32` on every target.
pub(super) trait Storage {
    type Error: From<Error>;

    /// The `N` bytes at `offset`: a chunk header or a short field.
    fn array<const N: usize>(&mut self, offset: u32) -> Result<&[u8; N], Self::Error>;

    /// The bytes from `row` of `track`, through the row after it at least.
    fn rows(&mut self, track: &Track, row: u32) -> Result<&[u8], Self::Error>;
}

impl Storage for &[u8] {
    type Error = Error;

    #[inline]
    fn array<const N: usize>(&mut self, offset: u32) -> Result<&[u8; N], Error> {
        let bytes = self.get(offset as usize..).and_then(<[u8]>::first_chunk);
        bytes.ok_or(truncated(offset))
    }

    #[inline]
    fn rows(&mut self, track: &Track, row: u32) -> Result<&[u8], Error> {
        let offset = track.row_offset(row);
        self.get(offset as usize..).ok_or(truncated(offset))
    }
}

pub(super) const fn truncated(offset: u32) -> Error {
    Error::Truncated {
        offset: offset as usize,
    }
}

/// The first `N` 16-bit words of `bytes`.
#[inline]
pub(super) fn key<const N: usize>(bytes: &[u8]) -> Option<&Key<N>> {
    bytes.as_chunks().0.first_chunk()
}

/// The first `N` little-endian 32-bit words of `bytes`: integers, or the bits of floats.
#[inline]
pub(super) fn longs<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    Some(
        bytes
            .as_chunks()
            .0
            .first_chunk()?
            .each_ref()
            .map(|long| u32::from_le_bytes(*long)),
    )
}
