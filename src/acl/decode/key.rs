//! Finding the stored key at or before a sample.

use super::number::part;
use crate::Position;
use crate::acl::layout::Layout;
use crate::acl::tables::Tables;
use crate::acl::words::RECORD_LEN;

/// One frame of an interval of 2, 3, … frames, out of 2³². A key mask allows none longer than 31.
static FRAME_FRACTIONS: [i32; 30] = {
    let mut table = [0; 30];
    let (mut unfilled, mut len): (&mut [i32], _) = (&mut table, 2);
    while let [entry, later @ ..] = unfilled {
        *entry = (u32::MAX / len).cast_signed();
        (unfilled, len) = (later, len + 1);
    }
    table
};

/// Where one stored key and the slots of its segment lie in the bytes of the [`Tables`].
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::acl) struct Key {
    pub(super) interval: Interval,
    /// What tells its segment from the others, even once a stream has moved the slots.
    pub(super) segment: usize,
    pub(in crate::acl) widths_at: usize,
    pub(in crate::acl) ranges_at: usize,
    /// The byte in which the key starts.
    pub(in crate::acl) at: usize,
    /// The bit, counted from there, at which each kind starts.
    pub(super) bits: [u32; 3],
}

/// The samples from one stored key up to the next. There are several if keys were stripped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::acl) struct Interval {
    pub(super) start: u32,
    pub(super) end: u32,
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
    /// Finds the keys on either side of `at`. After the last comes the first if the clip loops, else
    /// the last again.
    #[inline(never)]
    pub(in crate::acl) fn locate([from, to]: &mut [Self; 2], tables: &Tables<'_>, at: Position) {
        let layout = &mut Layout::default();
        from.find(tables, at.frame(), layout);
        let next = match from.interval.end {
            end if end < tables.header.sample_count => end,
            _ if tables.header.format.wraps() => 0,
            _ => from.interval.start,
        };
        to.find(tables, next, layout);
    }

    /// Becomes the last key at or before `sample`, one of the clip's. Takes logarithmic time,
    /// unless the sample lies in the segment of `layout`, which becomes that of this key.
    #[inline(never)]
    fn find(&mut self, tables: &Tables<'_>, sample: u32, layout: &mut Layout) {
        let interval = &mut self.interval;
        (interval.start, interval.end) = (sample, sample.wrapping_add(1));
        if tables.header.is_plain() {
            self.at = sample as usize * tables.header.bone_count * RECORD_LEN;
            return;
        }
        if !(layout.first_sample..layout.end_sample).contains(&sample) {
            tables.read_layout(segment_of(tables, sample), layout);
        }
        self.segment = layout.header_at;
        while interval.start > layout.first_sample && layout.is_stripped(interval.start) {
            interval.start -= 1;
        }
        while interval.end < layout.end_sample && layout.is_stripped(interval.end) {
            interval.end += 1;
        }
        let bit = layout.bit_of(layout.keys_before(interval.start));
        (self.widths_at, self.ranges_at) = (layout.widths_at, layout.ranges_at);
        self.at = bit as usize / 8;
        self.bits = layout.kind_starts.map(|start| start.wrapping_add(bit % 8));
    }
}

fn segment_of(tables: &Tables<'_>, sample: u32) -> usize {
    let (mut segment, mut beyond) = (0, tables.header.segment_count);
    while segment + 1 < beyond {
        let middle = (segment + beyond) / 2;
        if tables.segment_start(middle) <= sample {
            segment = middle;
        } else {
            beyond = middle;
        }
    }
    segment
}
