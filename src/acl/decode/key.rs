//! Finding the two stored keys around a position.

use crate::acl::segment::Layout;
use crate::acl::tables::Tables;
use crate::acl::{Kind, words::Word};
use crate::{Error, Position};
use core::num::NonZeroU32;

/// Where one stored key and the slots of its segment lie in the bytes of the [`Tables`].
#[derive(Clone, Copy, Debug)]
pub(in crate::acl) struct Key {
    pub(in crate::acl) sample: u32,
    pub(in crate::acl) segment: usize,
    pub(in crate::acl) widths_at: usize,
    pub(super) widths_len: usize,
    /// The byte in which the key starts.
    pub(in crate::acl) at: usize,
    /// The same byte in the tracks, for errors. It differs once a stream has loaded the key.
    pub(super) origin: usize,
    /// The bit, counted from that byte, at which each kind starts.
    pub(super) kind_starts: [u32; 3],
}

/// The frames from one stored key up to the next. There are several if keys were stripped.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::acl) struct Interval {
    first: u32,
    len: u32,
}

/// Two keys, and the frames between them.
#[derive(Clone, Copy, Debug)]
pub(in crate::acl) struct Span {
    pub(in crate::acl) keys: [Key; 2],
    pub(super) interval: Interval,
}

impl Interval {
    pub(super) fn contains(self, at: Position) -> bool {
        at.frame().wrapping_sub(self.first) < self.len
    }

    /// How far `at` is from the first key to the second, out of 2³².
    pub(super) fn fraction(self, at: Position) -> u32 {
        /// An interval lies within a key mask, so its length has at most this many bits.
        const LEN_BITS: u32 = 5;
        let Some(len) = NonZeroU32::new(self.len).filter(|len| len.get() > 1) else {
            return at.fraction();
        };
        let frames = at.frame().wrapping_sub(self.first);
        ((frames << (32 - LEN_BITS) | at.fraction() >> LEN_BITS) / len) << LEN_BITS
    }
}

impl Span {
    /// The span that holds `sample`, which is one of the clip's. Takes logarithmic time.
    #[inline(never)]
    pub(in crate::acl) fn find(tables: &Tables<'_>, sample: u32) -> Result<Self, Error> {
        let is_reached = |start: &Word| u32::from_le_bytes(*start) <= sample;
        let segment = tables
            .segment_starts()?
            .partition_point(is_reached)
            .saturating_sub(1);
        let mut layout = tables.layout(segment)?;
        let (number, interval) = stored_at_or_before(&layout, sample);
        let from = Key::new(&layout, segment, number, interval.first);
        let next = interval.first.wrapping_add(interval.len);
        let is_last = next == tables.header.sample_count;
        let to = if next.wrapping_sub(layout.first_sample) < layout.sample_count {
            Key::new(&layout, segment, number.wrapping_add(1), next)
        } else if is_last && !tables.header.format.wraps() {
            from
        } else {
            let segment = if is_last { 0 } else { segment + 1 };
            layout = tables.layout(segment)?;
            Key::new(&layout, segment, 0, layout.first_sample)
        };
        Ok(Self {
            keys: [from, to],
            interval,
        })
    }
}

/// The number in its segment of the last key at or before `sample`, and the interval it starts.
fn stored_at_or_before(layout: &Layout, sample: u32) -> (u32, Interval) {
    let mut number = sample.wrapping_sub(layout.first_sample);
    let mut interval = Interval {
        first: sample,
        len: 1,
    };
    if let Some(mask) = layout.key_mask {
        let mut so_far = mask.wrapping_shr(31_u32.wrapping_sub(number));
        let mut to_come = mask.wrapping_shl(number) << 1;
        number = so_far.count_ones().wrapping_sub(1);
        while so_far != 0 && so_far & 1 == 0 {
            so_far >>= 1;
            interval.first = interval.first.wrapping_sub(1);
            interval.len += 1;
        }
        while to_come != 0 && to_come >> 31 == 0 {
            to_come <<= 1;
            interval.len += 1;
        }
    }
    (number, interval)
}

impl Key {
    fn new(layout: &Layout, segment: usize, number: u32, sample: u32) -> Self {
        let bit = number.wrapping_mul(layout.key_bits);
        let at = layout.keys_at.wrapping_add(bit as usize / 8);
        let start = |kind| layout.kind_start(kind).wrapping_add(bit % 8);
        Self {
            sample,
            segment,
            widths_at: layout.widths_at,
            widths_len: layout.widths_len,
            at,
            origin: at,
            kind_starts: [
                start(Kind::Rotation),
                start(Kind::Translation),
                start(Kind::Scale),
            ],
        }
    }
}
