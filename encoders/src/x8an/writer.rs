//! Big-endian output, with offsets that are filled in once they are known.

use super::Fault;
use crate::Error;
use alloc::vec::Vec;
use ossicle::math::sgl::Fixed;

pub(super) const END_WORD: [u8; 4] = [0xFF; 4];

/// A clip, a chunk or a model, whose offsets count from its own start.
#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

/// A word that is to hold the offset of something not yet written.
pub(super) struct Pointer(usize);

impl Writer {
    pub(super) fn offset(&self) -> usize {
        self.0.len()
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Writes the elements, and gives the offset of the first.
    pub(super) fn array<const N: usize>(
        &mut self,
        elements: impl IntoIterator<Item = [u8; N]>,
    ) -> usize {
        let start = self.offset();
        self.0.extend(elements.into_iter().flatten());
        start
    }

    pub(super) fn halves(&mut self, halves: impl IntoIterator<Item = u16>) -> usize {
        self.array(halves.into_iter().map(u16::to_be_bytes))
    }

    /// Writes counts or offsets. [`finish`](Self::finish) refuses output too long for them.
    pub(super) fn words(&mut self, words: impl IntoIterator<Item = usize>) {
        self.array(words.into_iter().map(|word| (word as u32).to_be_bytes()));
    }

    pub(super) fn fixed(&mut self, values: impl IntoIterator<Item = Fixed>) -> usize {
        self.array(values.into_iter().map(Fixed::to_be_bytes))
    }

    pub(super) fn align(&mut self, multiple: usize, filling: u8) {
        self.0
            .resize(self.offset().next_multiple_of(multiple), filling);
    }

    pub(super) fn pointer(&mut self) -> Pointer {
        Pointer(self.array([[0; 4]]))
    }

    /// Points `pointer` at what is written next.
    pub(super) fn resolve(&mut self, Pointer(word): Pointer) {
        let offset = self.offset() as u32;
        self.0[word..][..4].copy_from_slice(&offset.to_be_bytes());
    }

    pub(super) fn finish(self) -> Result<Vec<u8>, Error> {
        u32::try_from(self.offset()).map_err(|_| Fault::TooLarge)?;
        Ok(self.0)
    }
}
