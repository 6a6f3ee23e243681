//! Little-endian words and tables, appended to a growing buffer.

use super::Fault;
use crate::Error;
use alloc::vec::Vec;

/// An absent offset, or the parent of a root.
pub(super) const NONE: u32 = u32::MAX;
/// Tables of rotations are interleaved in groups of this many, for SIMD.
pub(super) const GROUP_LEN: usize = 4;

/// Bytes being written.
#[derive(Default)]
pub(super) struct Buffer(pub Vec<u8>);

impl Buffer {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.0.extend(bytes);
    }

    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.bytes(words.into_iter().flat_map(u32::to_le_bytes));
    }

    pub fn floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        self.words(floats.into_iter().map(f32::to_bits));
    }

    pub fn zeros(&mut self, count: usize) {
        self.0.resize(self.len() + count, 0);
    }

    pub fn align(&mut self, alignment: usize) {
        self.0.resize(self.len().next_multiple_of(alignment), 0);
    }

    /// Appends `name` and a NUL.
    pub fn name(&mut self, name: &[u8]) -> Result<(), Error> {
        if name.contains(&0) {
            return Err(Fault::NulInName.into());
        }
        self.bytes(name.iter().copied().chain([0]));
        Ok(())
    }

    /// Overwrites the words from `offset` on.
    pub fn patch(&mut self, offset: usize, words: impl IntoIterator<Item = u32>) {
        for (bytes, word) in self.0[offset..].as_chunks_mut().0.iter_mut().zip(words) {
            *bytes = word.to_le_bytes();
        }
    }
}

/// A count, size or offset as the format stores it.
pub(super) fn word(number: usize) -> Result<u32, Error> {
    u32::try_from(number).map_err(|_| Fault::TooLarge.into())
}

/// The first `field_count` fields of each entry. Each group of `group_len` entries gives all its
/// first fields, then all its second fields, and so on.
pub(super) fn interleaved<T: Copy, const N: usize>(
    entries: &[[T; N]],
    field_count: usize,
    group_len: usize,
) -> impl Iterator<Item = T> {
    entries.chunks(group_len).flat_map(move |group| {
        (0..field_count).flat_map(move |field| group.iter().map(move |entry| entry[field]))
    })
}
