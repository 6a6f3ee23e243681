//! Little-endian words, and the tables that are made of them.
//!
//! A word at any address takes ten instructions to load on a small core, so code that is not hot
//! calls these functions instead of inlining them.

use super::Fault;
use crate::Error;

/// A little-endian `u32` or `f32` at any address.
pub(super) type Word = [u8; 4];

/// The bytes in the ten floats of a whole transform: rotation, translation and scale.
pub(super) const RECORD_LEN: usize = 40;

/// An offset, a parent or a segment start that is absent.
pub(super) const NONE: u32 = u32::MAX;

/// The exponent fields of floats from 2 on, from 4 on, and of those that are not finite.
pub(super) const EXPONENT_OF_TWO: u32 = 128;
pub(super) const EXPONENT_OF_FOUR: u32 = 129;
pub(super) const EXPONENT_OF_INFINITY: u32 = 255;

/// The word at `offset`, or 0 past the end.
#[inline(never)]
pub(super) fn word_at(bytes: &[u8], offset: usize) -> u32 {
    match bytes.get(offset..) {
        Some(&[a, b, c, d, ..]) => u32::from_le_bytes([a, b, c, d]),
        _ => 0,
    }
}

/// The `count` words at `offset`, or as many of them as there are.
#[inline(never)]
pub(super) fn words_at(bytes: &[u8], offset: usize, count: usize) -> &[Word] {
    let (words, _) = bytes.get(offset..).unwrap_or_default().as_chunks();
    words.get(..count).unwrap_or(words)
}

/// Checks that there are `count` words at `offset`.
#[inline]
pub(super) fn require_words(bytes: &[u8], offset: usize, count: usize) -> Result<(), Error> {
    if words_at(bytes, offset, count).len() == count {
        Ok(())
    } else {
        Err(Error::Truncated { offset })
    }
}

/// Checks that there are `count` floats at `offset`, with exponent fields below `limit`.
#[inline(never)]
pub(super) fn check_floats(
    bytes: &[u8],
    offset: usize,
    count: usize,
    limit: u32,
) -> Result<(), Error> {
    require_words(bytes, offset, count)?;
    let mut offsets = (0..count).map(|index| offset + 4 * index);
    match offsets.find(|&offset| exponent(word_at(bytes, offset)) >= limit) {
        Some(offset) => Err(Fault::BadFloat.at(offset)),
        None => Ok(()),
    }
}

/// The exponent field of the float with these `bits`.
#[inline]
pub(super) fn exponent(bits: u32) -> u32 {
    bits << 1 >> 24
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
    pub(super) fn new(is_planar: bool, index: usize, count: usize, fields: usize) -> Self {
        let (lane, group) = if is_planar {
            (index % Self::GROUP, Self::GROUP)
        } else {
            (0, 1)
        };
        let group_start = index - lane;
        Self {
            first: group_start * fields + lane,
            stride: count.wrapping_sub(group_start).min(group),
        }
    }

    /// The place of `field` in the table.
    #[inline]
    pub(super) fn field(self, field: usize) -> usize {
        self.first + field * self.stride
    }
}
