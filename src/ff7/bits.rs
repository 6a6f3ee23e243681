//! Reading a clip's stream, most significant bit first, from memory or from a device.

/// Where a stream's bytes come from.
pub(super) trait Supply {
    /// The next two bytes, the first on top. Past the stream's end they are zeros.
    fn next_pair(&mut self) -> u16;

    /// The bytes not yet supplied; negative once zeros have been.
    fn bytes_left(&self) -> i32;
}

/// A stream in memory.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Memory<'a> {
    rest: &'a [u8],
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
    pub(super) const fn new(stream: &'a [u8]) -> Self {
        Self {
            rest: stream,
            zeros_supplied: 0,
        }
    }

    #[cold]
    #[inline(never)]
    fn last_pair(&mut self) -> u16 {
        let last = core::mem::take(&mut self.rest).first();
        self.zeros_supplied = self
            .zeros_supplied
            .wrapping_add(if last.is_some() { 1 } else { 2 });
        last.map_or(0, |&byte| u16::from(byte) << 8)
    }
}

impl Supply for Memory<'_> {
    #[inline(always)]
    fn next_pair(&mut self) -> u16 {
        let [high, low, rest @ ..] = self.rest else {
            return self.last_pair();
        };
        self.rest = rest;
        u16::from(*high) << 8 | u16::from(*low)
    }

    #[inline(always)]
    fn bytes_left(&self) -> i32 {
        (self.rest.len() as i32).wrapping_sub(self.zeros_supplied)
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

    /// Whether it holds fewer than 16 bits.
    #[inline(always)]
    pub(super) const fn is_low(self) -> bool {
        self.0 << 16 == 0
    }

    /// Adds 16 bits to a window that [is low](Self::is_low).
    #[inline(always)]
    pub(super) fn refill(&mut self, supply: &mut impl Supply) {
        let marker = self.0 & self.0.wrapping_neg();
        let marked_pair = u32::from(supply.next_pair()) << 1 | 1;
        // Multiplying shifts by the marker's place, with no need to count zeros.
        self.0 = self.0 ^ marker | marked_pair.wrapping_mul(marker >> 16);
    }

    /// Makes sure of 16 bits.
    #[inline(always)]
    pub(super) fn top_up(&mut self, supply: &mut impl Supply) {
        if self.is_low() {
            self.refill(supply);
        }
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

    /// Reads 1 to 16 bits as two's complement.
    #[inline(always)]
    pub(super) fn read(&mut self, count: u32, supply: &mut impl Supply) -> i16 {
        self.top_up(supply);
        self.take(count)
    }

    /// The bits of the stream not yet read; negative once more were read than it has.
    pub(super) fn bits_left(self, supply: &impl Supply) -> i32 {
        let held = 31 - self.0.trailing_zeros().cast_signed();
        supply.bytes_left().wrapping_mul(8).wrapping_add(held)
    }
}
