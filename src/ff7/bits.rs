//! Reading a clip's stream, most significant bit first, from memory or from a device.

use core::slice;

/// Where a stream's bytes come from.
pub(super) trait ByteSource {
    /// The next two bytes as a big-endian number. Past the stream's end they are zeros.
    fn next_pair(&mut self) -> u32;

    /// The bytes not yet supplied; negative once zeros have been.
    fn bytes_left(&self) -> i32;

    /// Runs a hot loop, on a local copy if that lets the compiler leave out stores.
    #[inline(always)]
    fn in_registers(&mut self, work: impl FnOnce(&mut Self)) {
        work(self);
    }
}

/// A stream in memory.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Memory<'a> {
    pairs: slice::Iter<'a, [u8; 2]>,
    zeros_supplied: i32,
}

/// Up to 31 bits on top of a word, then a single 1 that marks their end, then zeros.
///
/// The marker stands in for a count, which would cost a register and an instruction at every
/// step. It also lets a run of 0 bits be skipped unchecked, since the run ends at the marker.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Window(u32);

impl<'a> Memory<'a> {
    /// If the length is odd, the first byte starts in the window, so that only pairs are left.
    #[inline]
    pub(super) fn open(stream: &'a [u8]) -> (Self, Window) {
        let (odd, pairs) = stream.as_rchunks();
        let window = match odd {
            &[byte] => Window(u32::from(byte) << 24 | Window::EMPTY.0 >> 8),
            _ => Window::EMPTY,
        };
        let (pairs, zeros_supplied) = (pairs.iter(), 0);
        (
            Self {
                pairs,
                zeros_supplied,
            },
            window,
        )
    }
}

impl ByteSource for Memory<'_> {
    #[inline(always)]
    fn next_pair(&mut self) -> u32 {
        if let Some(&[high, low]) = self.pairs.next() {
            return u32::from(high) << 8 | u32::from(low);
        }
        self.zeros_supplied = self.zeros_supplied.wrapping_add(2);
        0
    }

    #[inline(always)]
    fn bytes_left(&self) -> i32 {
        (size_of_val(self.pairs.as_slice()) as i32).wrapping_sub(self.zeros_supplied)
    }

    #[inline(always)]
    fn in_registers(&mut self, work: impl FnOnce(&mut Self)) {
        let mut copy = self.clone();
        work(&mut copy);
        *self = copy;
    }
}

impl Window {
    pub(super) const EMPTY: Self = Self(1 << 31);

    /// The next bits, on top of a word.
    #[inline(always)]
    pub(super) const fn peek(self) -> u32 {
        self.0
    }

    /// Whether the next bit is surely 0. An empty window says no.
    #[inline(always)]
    pub(super) const fn starts_with_zero(self) -> bool {
        self.0 >> 31 == 0
    }

    /// Makes sure of 16 bits.
    #[inline(always)]
    pub(super) fn top_up(&mut self, input: &mut impl ByteSource) {
        if self.is_low() {
            *self = self.refilled(input);
        }
    }

    /// As [`top_up`](Self::top_up), in less code and a little more time.
    #[inline(always)]
    pub(super) fn top_up_by_call(&mut self, input: &mut impl ByteSource) {
        #[inline(never)]
        fn call(window: Window, input: &mut impl ByteSource) -> Window {
            window.refilled(input)
        }
        if self.is_low() {
            *self = call(*self, input);
        }
    }

    #[inline(always)]
    const fn is_low(self) -> bool {
        self.0 << 16 == 0
    }

    #[inline(always)]
    fn refilled(self, input: &mut impl ByteSource) -> Self {
        let marked_pair = input.next_pair() << 1 | 1;
        let marker = self.0 & self.0.wrapping_neg();
        // Multiplying shifts by the marker's place, with no need to count zeros.
        Self(self.0 ^ marker | marked_pair.wrapping_mul(marker >> 16))
    }

    /// Drops bits that the window holds.
    #[inline(always)]
    pub(super) const fn skip(&mut self, count: u32) {
        self.0 = self.0.wrapping_shl(count);
    }

    /// Takes 1 to 16 bits that the window holds, as two's complement.
    #[inline(always)]
    pub(super) const fn take(&mut self, count: u32) -> i16 {
        let value = self.0.cast_signed().wrapping_shr(count.wrapping_neg());
        self.skip(count);
        value as i16
    }

    /// Takes the bits that are left after a `shift` down: 32 less that many, which it holds.
    #[inline(always)]
    pub(super) const fn take_down(&mut self, shift: u32) -> u32 {
        let bits = self.0.wrapping_shr(shift);
        self.0 = self.0.rotate_right(shift) ^ bits;
        bits
    }

    /// Reads 1 to 16 bits as two's complement.
    #[inline(always)]
    pub(super) fn read(&mut self, count: u32, input: &mut impl ByteSource) -> i16 {
        self.top_up_by_call(input);
        self.take(count)
    }

    /// The bits of the stream not yet read; negative once more were read than it has.
    pub(super) fn bits_left(self, input: &impl ByteSource) -> i32 {
        let held = 31 - self.0.trailing_zeros().cast_signed();
        input.bytes_left().wrapping_mul(8).wrapping_add(held)
    }
}
