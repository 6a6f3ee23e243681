//! Little-endian words, and the tables that are made of them.

use super::Fault;
use crate::Error;
use crate::bytes::Reader;

/// A little-endian `u32` or `f32` at any address.
pub(super) type Word = [u8; 4];

/// An offset, a parent or a segment start that is absent.
pub(super) const NONE: u32 = u32::MAX;

pub(super) const SIGN: u32 = 1 << 31;
pub(super) const FLOAT_TWO: u32 = 0x4000_0000;
pub(super) const FLOAT_FOUR: u32 = 0x4080_0000;
pub(super) const FLOAT_INFINITY: u32 = 0x7F80_0000;

/// The word at `index`, or 0 past the end.
pub(super) fn word(words: &[Word], index: usize) -> u32 {
    words.get(index).map_or(0, |word| u32::from_le_bytes(*word))
}

/// The `count` words at `offset`.
pub(super) fn words_at(bytes: &[u8], offset: usize, count: usize) -> Result<&[Word], Error> {
    Reader::new(bytes).ahead(offset)?.records(count)
}

/// Checks that the magnitudes of `floats`, which lie at `offset`, are below the float `limit`.
pub(super) fn check_floats(floats: &[Word], offset: usize, limit: u32) -> Result<(), Error> {
    let is_bad = |float: &Word| u32::from_le_bytes(*float) & !SIGN >= limit;
    match floats.iter().position(is_bad) {
        Some(index) => Err(Fault::BadFloat.at(offset.wrapping_add(4 * index))),
        None => Ok(()),
    }
}

/// The floats of a whole transform: four of rotation, then translation and scale.
pub(super) type Record = [Word; 10];

/// Checks that a `record` at `offset` is finite, and that its rotation fits.
pub(super) fn check_record(record: &Record, offset: usize) -> Result<(), Error> {
    check_floats(record.get(..4).unwrap_or_default(), offset, FLOAT_TWO)?;
    check_floats(record, offset, FLOAT_INFINITY)
}

/// The bytes before the first NUL, if there is one.
pub(super) fn until_nul(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(..bytes.iter().position(|&byte| byte == 0)?)
}

/// Where the fields of one entry lie in a table.
///
/// Rotation tables are planar: they take four entries at a time, and hold the first field of each,
/// then the second, and so on. The others hold entry after entry, which is a group of one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) first: usize,
    pub(super) stride: usize,
}

impl Entry {
    pub(super) const GROUP: usize = 4;

    /// Entry `index` of the `count` in a table with `fields` to an entry.
    #[inline]
    pub(super) fn new(planar: bool, index: usize, count: usize, fields: usize) -> Self {
        let lane = if planar { index % Self::GROUP } else { 0 };
        let group_start = index - lane;
        let left = count.wrapping_sub(group_start);
        Self {
            first: group_start.wrapping_mul(fields).wrapping_add(lane),
            stride: if planar { left.min(Self::GROUP) } else { 1 },
        }
    }

    /// The place of `field` in the table.
    #[inline]
    pub(super) fn field(self, field: usize) -> usize {
        self.first.wrapping_add(field.wrapping_mul(self.stride))
    }
}
