//! Finding the stored key at or before a sample.

use super::number::part;
use crate::Position;
use crate::acl::tables::Tables;

/// One frame of an interval of 2, 3, … frames, out of 2³². A key mask allows none longer than 31.
static FRAME_FRACTIONS: [i32; 30] = {
    let mut table = [0; 30];
    let (mut unfilled, mut len) = (table.as_mut_slice(), 2);
    while let [entry, later @ ..] = unfilled {
        *entry = (u32::MAX / len).cast_signed();
        (unfilled, len) = (later, len + 1);
    }
    table
};

/// Where one stored key and the slots of its segment lie in the bytes of the [`Tables`].
#[derive(Clone, Copy, Debug)]
pub(in crate::acl) struct Key {
    pub(in crate::acl) interval: Interval,
    pub(in crate::acl) segment: usize,
    pub(in crate::acl) widths_at: usize,
    pub(in crate::acl) ranges_at: usize,
    /// The bit at which each kind starts.
    pub(in crate::acl) bits: [u32; 3],
}

/// The samples from one stored key up to the next. There are several if keys were stripped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::acl) struct Interval {
    start: u32,
    end: u32,
}

impl Interval {
    pub(super) fn contains(self, at: Position) -> bool {
        (self.start..self.end).contains(&at.frame())
    }

    /// How far `at` is from the start to the end, out of 2³².
    #[inline(never)]
    pub(super) fn fraction(self, at: Position) -> u32 {
        let len = self.end.wrapping_sub(self.start) as usize;
        let Some(&frame) = FRAME_FRACTIONS.get(len.wrapping_sub(2)) else {
            return at.fraction();
        };
        let whole = at
            .frame()
            .wrapping_sub(self.start)
            .wrapping_mul(frame.cast_unsigned());
        whole.wrapping_add_signed(part(frame, at.fraction()))
    }
}

impl Key {
    /// The keys on either side of `at`. After the last comes the first if the clip loops, else the
    /// last again.
    #[inline(never)]
    pub(in crate::acl) fn around(tables: &Tables<'_>, at: Position) -> [Self; 2] {
        let from = Self::find(tables, at.frame());
        let next = match from.interval.end {
            end if end < tables.header.sample_count => end,
            _ if tables.header.format.wraps() => 0,
            _ => from.interval.start,
        };
        [from, Self::find(tables, next)]
    }

    /// The last key at or before `sample`, which is one of the clip's. Takes logarithmic time.
    #[inline(never)]
    fn find(tables: &Tables<'_>, sample: u32) -> Self {
        let (mut segment, mut beyond) = (0, tables.header.segment_count);
        while segment + 1 < beyond {
            let middle = (segment + beyond) / 2;
            if tables.segment_start(middle) <= sample {
                segment = middle;
            } else {
                beyond = middle;
            }
        }
        let layout = tables.layout(segment);
        let mut interval = Interval {
            start: sample,
            end: sample.wrapping_add(1),
        };
        while interval.start > layout.first_sample && layout.is_stripped(interval.start) {
            interval.start -= 1;
        }
        while interval.end < layout.end_sample && layout.is_stripped(interval.end) {
            interval.end += 1;
        }
        let bit = layout.bit_of(layout.keys_before(interval.start));
        Self {
            interval,
            segment,
            widths_at: layout.widths_at,
            ranges_at: layout.ranges_at,
            bits: layout.kind_starts.map(|start| start.wrapping_add(bit)),
        }
    }
}
